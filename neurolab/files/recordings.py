"""Recorded episodes of the bundled champions, which the welcome screen plays without kernels.

A recording holds a trajectory and no pictures, so the world's own code draws it.
`scripts/record_champions.py` writes the recordings.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neurolab.core.folders import bundled_folder
from neurolab.core.shapes import Scene
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.files.bundled import table_of
from neurolab.worlds import WORLDS
from neurolab.worlds.base import World

PRECISION = 2**-10  # Values are rounded to multiples of this, so whole numbers stay exact.
_LARGEST_PACKED = 2**19  # so that a change fits in four bytes
_ARRAYS = ("states", "actions", "senses")


@dataclass(frozen=True, eq=False)
class Recording:
    """One episode, and the world that draws it."""

    world: World
    trajectory: Trajectory

    def scene(self, frame: int) -> Scene:
        return self.world.scene(self.trajectory, frame, Ghosts([]))


def recording_path(champion: Path) -> Path:
    return bundled_folder("resources") / "recordings" / f"{champion.stem}.npz"


def read_recording(champion: Path) -> Recording:
    """Read the recording of the bundled champion whose preset is at this path."""
    with np.load(recording_path(champion)) as stored:
        trajectory = _trajectory_in(dict(stored), "")
    return Recording(WORLDS.parse(table_of(champion)["world"]), trajectory)


def write_recording(champion: Path, trajectory: Trajectory) -> None:
    """Store a trajectory as this champion's recording. The neurons' activity is left out."""
    np.savez_compressed(recording_path(champion), allow_pickle=False, **_arrays_of(trajectory, ""))


def _arrays_of(trajectory: Trajectory, prefix: str) -> dict[str, np.ndarray]:
    arrays = {name: _packed(getattr(trajectory, name)) for name in _ARRAYS}
    arrays["names"] = np.array([*trajectory.state_names, *trajectory.results])
    arrays["scores"] = np.array([trajectory.fitness, *trajectory.results.values()])
    if trajectory.survey is not None:
        arrays["survey"] = _packed(trajectory.survey)
    for index, other in enumerate(trajectory.showcase):
        arrays |= _arrays_of(other, f"{index}.")
    return {prefix + name: array for name, array in arrays.items()}


def _trajectory_in(arrays: dict[str, np.ndarray], prefix: str) -> Trajectory:
    states, actions, senses = (_unpacked(arrays[prefix + name]) for name in _ARRAYS)
    names = arrays[f"{prefix}names"].tolist()
    fitness, *results = arrays[f"{prefix}scores"].tolist()
    state_count = len(names) - len(results)
    survey = arrays.get(f"{prefix}survey")
    showcase: list[Trajectory] = []
    while f"{prefix}{len(showcase)}.states" in arrays:
        showcase.append(_trajectory_in(arrays, f"{prefix}{len(showcase)}."))
    return Trajectory(
        tuple(names[:state_count]),
        states,
        actions,
        senses,
        activity=np.empty((len(states), 0)),
        fitness=fitness,
        results=dict(zip(names[state_count:], results, strict=True)),
        survey=None if survey is None else _unpacked(survey),
        showcase=tuple(showcase),
    )


def _packed(values: np.ndarray) -> np.ndarray:
    """Return each variable's rounded changes from row to row, which compress well."""
    if not (np.abs(values) < _LARGEST_PACKED).all():
        return values
    changes = np.diff(np.round(values / PRECISION), axis=0, prepend=0).T
    fits_two_bytes = np.abs(changes).max(initial=0) < 2**15
    return np.ascontiguousarray(changes, np.int16 if fits_two_bytes else np.int32)


def _unpacked(changes: np.ndarray) -> np.ndarray:
    if changes.dtype.kind == "f":  # values that could not be packed
        return changes
    return np.ascontiguousarray(changes.T.cumsum(axis=0, dtype=np.int64) * PRECISION, np.float32)
