"""Plays a user's world step by step as ordinary Python, where it is not compiled."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np

from neurolab.core.chance import ChanceAtStartError, ChanceError
from neurolab.core.state_changes import StateChange
from neurolab.core.trajectory import Trajectory
from neurolab.usercode.patrol import patrolling
from neurolab.worlds.environment import Environment
from neurolab.worlds.own import kernels
from neurolab.worlds.own.episode import Episode
from neurolab.worlds.own.outline import Outline
from neurolab.worlds.own.program import Play, WorldProgram
from neurolab.worlds.own.trial import actions_in

FAILED = " failed"  # a result that no measure can be called: 0 unless the user's code raised


class PlainEnvironment(Environment):
    """A user's class, as the stepped evaluator drives it."""

    def __init__(self, program: WorldProgram, outline: Outline) -> None:
        self._program, self._results = program, outline.results
        self._seeds_modules = outline.edition > 1 or outline.compiled
        self._patrol: Callable[[], None] | None = None  # without one, every call is traced

    @contextmanager
    def in_worker(self) -> Iterator[None]:
        """Stop runaway code by periodic interrupts, in place of the much slower tracing."""
        try:
            with patrolling(self._program.script) as self._patrol:
                yield
        finally:
            self._patrol = None

    def reset(self, start: np.ndarray, genes: np.ndarray) -> None:
        program, self._start = self._program, start
        self._episode = Episode(
            program.script,
            program.settings,
            seed_of(start),
            is_watched=self._patrol is None,
            seeds_modules=self._seeds_modules,
        )

    @contextmanager
    def without_chance(self, start: np.ndarray, genes: np.ndarray) -> Iterator[None]:
        self.reset(start, genes)
        if self._episode.has_met_chance:
            raise ChanceAtStartError
        yield
        if self._episode.has_met_chance:
            raise ChanceError

    def sense(self) -> Sequence[float]:
        if not self._episode.has_ended:  # the last frame keeps the senses before it
            self._senses = self._episode.readings()
        return self._senses

    def step(self, actions: np.ndarray) -> bool:
        if self._patrol:
            self._patrol()
        self._episode.step(actions)
        return self._episode.has_ended

    def score(self) -> Mapping[str, float]:
        return self.score_agents()[0]

    def score_agents(self) -> Sequence[Mapping[str, float]]:
        results, script = self._episode.scores(), self._program.script
        if results[0].keys() != set(self._results):
            advice = f"Always return {', '.join(self._results)}."
            raise script.mistake(script.return_line("score"), "score's keys have changed.", advice)
        return [each | {FAILED: 0.0} for each in results]

    def change(self, change: StateChange) -> None:
        layout, world = self._program.layout, self._episode.world
        field, place = layout.places[layout.names.index(change.name)]
        if not np.isnan(old := field.numbers_in(world)[place]):
            field.put(world, place, change.applied_to(old))

    def state(self) -> np.ndarray:
        numbers = self._program.layout.numbers_in(self._episode.world)
        return np.concatenate([[self._episode.has_ended], numbers, self._start[-3:]])


def play_of(trajectory: Trajectory) -> Play:
    return seed_of(trajectory.states[0]), actions_in(trajectory)[:-1].astype(float)


def seed_of(state: np.ndarray) -> int:
    return int(state[-3]) * kernels.SEED_HALF + int(state[-2])
