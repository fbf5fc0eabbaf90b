"""Checks a compiled user's world by playing the same episodes as machine code and as Python."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from neurolab.jit.kernels import Matrix32, kernel
from neurolab.jit.lanes import WIDTH
from neurolab.jit.rows import aligned_rows, call, rows_after_scratch, rows_of
from neurolab.worlds.own import kernels
from neurolab.worlds.own.episode import Episode
from neurolab.worlds.own.script import WorldError, WorldScript

Play = tuple[int, np.ndarray]  # an episode's seed, and a row of all its actions for each step


@dataclass
class EpisodeAnswers:
    """What a world answered in one episode, as the float32 numbers that the engine is given."""

    senses: list[np.ndarray] = field(default_factory=list)
    results: np.ndarray | None = None  # a row for each agent, or None if the episode failed


def play_compiled(constants: np.ndarray, plays: Sequence[Play]) -> tuple[list[EpisodeAnswers], int]:
    """Play up to sixteen episodes as machine code. Return their records and a failure code.

    The code is 0 if nothing failed.
    """
    constants = constants.copy()
    header = kernels.header_of(constants)
    rows = rows_after_scratch(header[kernels.NUMBERS] + 4, kernels.SCRATCH_ROWS)
    lanes = [plays[lane % len(plays)] for lane in range(WIDTH)]
    rows[-3:-1] = np.transpose([divmod(seed, kernels.SEED_HALF) for seed, _ in lanes])
    senses, actions = aligned_rows(header[kernels.SENSORS]), aligned_rows(header[kernels.ACTUATORS])
    results = aligned_rows(header[kernels.AGENTS] * (header[kernels.RESULTS] + 1))
    all_actions = np.stack([each for _, each in lanes], axis=-1)
    frames, lengths = [], np.zeros(WIDTH, int)
    for step_actions in all_actions:
        lengths += rows[0] == 0
        _call(kernels.sense.address, constants, rows, senses)
        frames.append(senses.copy())
        actions[:] = step_actions
        _call(kernels.advance.address, constants, rows, actions)
        if rows[0].all():
            break
    _call(kernels.score.address, constants, rows, results)
    own = results.reshape(header[kernels.AGENTS], -1, WIDTH)[:, :-1]  # without the rows of failure
    records = [
        EpisodeAnswers([frame[:, lane] for frame in frames[: lengths[lane]]], own[..., lane])
        for lane in range(len(plays))
    ]
    return records, int(header[kernels.FAILURE])


def play_as_python(
    script: WorldScript, settings: Mapping[str, Any], play: Play, names: Sequence[str]
) -> EpisodeAnswers:
    """Play one episode as Python, and return its senses and results for comparison.

    There is no guard against endless loops, since compiled code has already finished the episode.
    """
    seed, actions = play
    record = EpisodeAnswers()
    # After a mistake the results stay None. Ordinary Python will meet it too, and report it.
    with suppress(WorldError), np.errstate(all="ignore"):
        episode = Episode(script, settings, seed, is_watched=False)
        for row in actions:
            record.senses.append(np.array(episode.readings(), np.float32))
            episode.step(row)
            if episode.has_ended:
                break
        results = episode.scores()
        if results[0].keys() == set(names):
            rows = [[each[name] for name in names] for each in results]
            record.results = np.array(rows, np.float32)
    return record


def first_difference(compiled: EpisodeAnswers, python: EpisodeAnswers) -> tuple[str, str] | None:
    """Return the first method whose answer differs and how it differs, or None if all agree."""
    for step, (ours, theirs) in enumerate(zip(compiled.senses, python.senses, strict=False)):
        if not np.array_equal(ours, theirs):
            return "sense", f"sense gave other numbers at step {step}"
    if len(compiled.senses) != len(python.senses):
        return "step", "an episode ended at another step"
    if compiled.results is None or python.results is None:
        return "score", "an episode failed"
    if not np.array_equal(compiled.results, python.results, equal_nan=True):
        return "score", "score gave other numbers"
    return None


@kernel
def _call(address: int, constants: Matrix32, state: Matrix32, ports: Matrix32) -> None:
    call(address, (rows_of(constants), rows_of(state), rows_of(ports)))
