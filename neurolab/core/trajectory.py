"""One recorded episode."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from neurolab.core.errors import suggestion


@dataclass(frozen=True, eq=False)
class Channel:
    """A variable of a brain over an episode, such as its weights while it learns.

    Attributes:
        frames: The frame of each sample. Every frame has one, unless that would take too much
            memory. The samples are then evenly spaced, and include the first and last frames.
        values: The samples, along the first axis.

    Example:
        weights = neurolab.replay("foods-champion").channels["weights"]
        print(weights.at(100) - weights.at(0))
    """

    frames: np.ndarray
    values: np.ndarray

    def at(self, frame: int) -> np.ndarray:
        """Return the latest sample at or before a frame."""
        return np.asarray(self.values[max(self._count_up_to(frame) - 1, 0)])

    def up_to(self, last_frame: int) -> "Channel":
        count = self._count_up_to(last_frame)
        return Channel(self.frames[:count], self.values[:count].copy())

    def _count_up_to(self, frame: int) -> int:
        return int(np.searchsorted(self.frames, frame, "right"))


@dataclass(frozen=True, eq=False)
class Trajectory:
    """A recorded episode, with one row of each array for each frame.

    `trajectory["x"]` is the world's x in every frame.
    """

    state_names: tuple[str, ...]
    states: np.ndarray
    actions: np.ndarray
    senses: np.ndarray
    activity: np.ndarray  # each neuron's output
    fitness: float
    results: dict[str, float]  # the world's terms, unweighted, and its measures
    survey: np.ndarray | None = None  # a fit's outputs for inputs that are not frames
    showcase: tuple["Trajectory", ...] = ()  # the same brain in the world's showcase of episodes
    # In a world with several agents, the actions, senses and activity are those of one of them.
    agent: int = 0
    all_actions: np.ndarray | None = None  # (frames, agents, actuators)
    channels: Mapping[str, Channel] = field(default_factory=dict)  # only where it is to be shown

    def __repr__(self) -> str:
        neurons = self.activity.shape[-1]
        return (
            f"<Trajectory: {len(self):,} frames, {neurons:,} neurons, fitness {self.fitness:.4g}>"
        )

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self.state_names:
            raise KeyError(f"{name}: no such state. {suggestion(name, self.state_names)}")
        return self.states[:, self.state_names.index(name)]

    def up_to(self, last_frame: int) -> "Trajectory":
        """Return the frames up to `last_frame`, still with the whole episode's results."""
        if last_frame >= len(self) - 1:
            return self
        arrays = {
            name: getattr(self, name)[: last_frame + 1].copy()
            for name in ("states", "actions", "senses", "activity", "all_actions")
            if getattr(self, name) is not None
        }
        channels = {name: each.up_to(last_frame) for name, each in self.channels.items()}
        return replace(self, channels=channels, **arrays)

    def path(self, across: str, up: str) -> np.ndarray:
        return self.states[:, [self.state_names.index(across), self.state_names.index(up)]]

    def at(self, frame: int) -> dict[str, float]:
        """Return the world's state in one frame. Past the end, return its final state."""
        state = self.states[min(frame, len(self) - 1)].tolist()
        return dict(zip(self.state_names, state, strict=False))


@dataclass(frozen=True, eq=False)
class Axis:
    """The quantity that a trajectory's frames are spread along, such as time."""

    name: str
    unit: str
    values: np.ndarray  # one for each frame

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def is_whole(self) -> bool:
        """Whether the axis counts things, such as steps."""
        return np.issubdtype(self.values.dtype, np.integer)

    def reading(self, frame: int) -> str:
        value = self.values[frame]
        return f"{value:.2f} {self.unit}" if self.unit else f"{self.name} {value:.5g}"


class Ghosts:
    """Other individuals' trajectories in the same episode, drawn faintly beside the one shown."""

    def __init__(self, trajectories: Sequence[Trajectory]) -> None:
        self.trajectories = trajectories
        self._names = trajectories[0].state_names if trajectories else ()
        self._ends = np.cumsum([len(trajectory) for trajectory in trajectories], dtype=np.int64)
        self._starts = np.r_[0, self._ends[:-1]]
        self._states = np.concatenate([each.states for each in trajectories] or [np.empty(0)])

    def __len__(self) -> int:
        return len(self.trajectories)

    def at(self, frame: int) -> dict[str, np.ndarray]:
        """Return each state variable in one frame, with one value for each individual."""
        states = self._states[np.minimum(self._starts + frame, self._ends - 1)]
        return dict(zip(self._names, states.T, strict=False))

    def trails(self, across: str, up: str, frames: np.ndarray) -> np.ndarray:
        """Return two state variables at the given frames, as (individuals, frames, 2)."""
        rows = np.minimum(self._starts[:, None] + frames.astype(int), self._ends[:, None] - 1)
        return self._states[rows[..., None], [self._names.index(across), self._names.index(up)]]


class Poke(NamedTuple):
    """A user's intervention in an episode: one state variable is set before a step."""

    frame: int
    name: str
    value: float
