"""The base class of evaluators, which draw episodes, score genomes in them, and record them."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, chain
from typing import Self

import numpy as np

from neurolab.brains.base import Network
from neurolab.core.cancel import Cancel
from neurolab.core.chance import ChanceAtStartError, ChanceError
from neurolab.core.errors import NeurolabError
from neurolab.core.film import Film
from neurolab.core.seeding import key_for
from neurolab.core.state_changes import StateChange
from neurolab.core.trajectory import Trajectory
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators.scores import (
    FITNESS,
    LENGTH,
    NOT_KEPT,
    RESULTS,
    Held,
    Request,
    Scores,
    average_sums,
    average_where_applicable,
)
from neurolab.engine.experiment import Experiment
from neurolab.engine.lineups import Lineup
from neurolab.worlds.base import Purpose
from neurolab.worlds.capabilities import HasTrials

_RECORDING_BYTES = 64_000_000  # of the episodes that `fingerprints` records at once
_OUTCOMES_AT_ONCE = 2**22  # bounds the memory that optional measures take, in numbers


class Evaluator(ABC):
    """An experiment's world and brain, ready to run. Threads may share one."""

    precision: type[np.floating] = np.float32  # of one episode's outcome

    def __init__(self, experiment: Experiment, threads: int = 1, network: Network | None = None):
        self.experiment, self.threads = experiment, threads
        self.world = world = experiment.world
        self.network = network or experiment.network
        self.result_names = world.result_names
        self._outcome_size = RESULTS + len(self.result_names)
        weights = experiment.fitness.model_dump()
        self._weights = np.array([weights.get(name, 0) for name in self.result_names], float)
        # A frame is the world's state, then the actions, the senses and the neurons' outputs.
        sizes = (world.state_rows, len(world.ports.actuators), len(world.ports.sensors))
        self._actions_at, self._senses_at, self._neurons_at = accumulate(sizes)
        conditions = experiment.conditions
        self._faults = conditions.faults(world.ports)
        self._needs_keys = len(self._faults) > 0 or self.network.seed_row is not None
        self._lesion_step = conditions.lesion_step(world.ports)
        self._recovery_step = conditions.recovery_step(world.ports)
        neurons = self.network.wiring.neurons  # a scripted pilot has none to silence
        self._silenced = conditions.silenced(neurons) if neurons else {}
        self._fixed_episodes: dict[Purpose, Episodes | None] = {}
        self._trials = HasTrials.of(world)
        # The trials' plan, if a genome's fitness is not simply the mean over its episodes.
        plan = self._trials.trial_plan if self._trials else None
        self._combining = plan if plan and plan.combine != "mean" else None
        # Whether it is still worth trying if an episode can do without its seed.
        self._may_lack_chance = world.starts_are_seeds and not self._trials

    @property
    def why_not_runnable(self) -> str:
        return self.experiment.why_not_runnable

    @property
    def lineups(self) -> tuple[Lineup, ...]:
        """The line-ups of the tests. A world of one agent has none."""
        return ()

    def for_genome(self, genome: np.ndarray) -> Self:
        """Return an evaluator that scores alike, but records only the neurons of this genome."""
        if self.network.of_genome is None:
            return self
        experiment = self.experiment.for_genome(genome)
        if experiment is self.experiment:
            return self
        shaped = copy(self)
        shaped.experiment, shaped.network = experiment, experiment.network
        return shaped

    def against(self, lineups: Sequence[Lineup]) -> Self:
        """Return an evaluator whose tests are against these opponents, if the world has any."""
        experiment = self.experiment.against(lineups)
        if experiment is self.experiment:
            return self
        other = copy(self)
        other.experiment = experiment
        return other

    def training_episodes(self, generation: int) -> Episodes:
        if self._are_training_episodes_fixed:
            return self._first_training_episodes
        return self._episodes("training", self.experiment.run.seed, generation, self._per_genome)

    def validation_episodes(self) -> Episodes:
        return self._validation_episodes

    def test_episodes(self, count: int | None = None, seed: int = 0) -> Episodes:
        """Return the test episodes, which are not used in training.

        The run's seed plays no part.
        """
        return self._episodes("test", seed, 0, count or self.world.test_episodes)

    def score(
        self,
        genomes: np.ndarray,
        episodes: Episodes,
        cancel: Cancel | None = None,
        held: Held = None,
    ) -> Scores:
        """Return each genome's mean outcome, with its fitness combined as any trials ask."""
        return self._scores(
            Request(genomes, episodes, cancel or Cancel(), held, NOT_KEPT, NOT_KEPT)
        )

    def score_each(
        self,
        genomes: np.ndarray,
        episodes: Episodes,
        cancel: Cancel | None = None,
        held: Held = None,
    ) -> Scores:
        """Return each genome's outcome in each episode."""
        outcomes = np.empty((len(genomes), len(episodes), self._outcome_size), self.precision)
        request = Request(genomes, episodes, cancel or Cancel(), held, outcomes, NOT_KEPT)
        return Scores(self.result_names, outcomes, self._scores(request).steps)

    def successes(self, scores: Scores) -> np.ndarray:
        """Return the task's measure of success, with 0 where that measure does not apply."""
        values = scores[self.experiment.task.success]
        return np.nan_to_num(values) if self.world.has_optional_measures else values

    def record(
        self,
        genomes: np.ndarray,
        episodes: Episodes,
        cancel: Cancel | None = None,
        held: Held = None,
        with_brain: bool = True,
    ) -> list[Trajectory]:
        """Record a trajectory for each genome and episode, with the same code that scores them."""
        frames, outcomes = self._frames(genomes, episodes, cancel, held, with_brain)
        return [
            self._trajectory(played[: int(outcome[LENGTH]) + 1], outcome)
            for played, outcome in zip(chain(*frames), chain(*outcomes), strict=True)
        ]

    def record_answers(
        self,
        genomes: np.ndarray,
        episodes: Episodes,
        cancel: Cancel | None = None,
        held: Held = None,
        with_brain: bool = True,
    ) -> list[Trajectory]:
        """Record each genome's outputs on rows of data, as one trajectory with a frame a row."""
        frames, outcomes = self._frames(genomes, episodes, cancel, held, with_brain)
        return [
            self._trajectory(*pair) for pair in zip(frames[:, :, 0], outcomes.mean(1), strict=True)
        ]

    def play_if_repeated(
        self, genomes: np.ndarray, episodes: Episodes, cancel: Cancel, held: Held = None
    ) -> np.ndarray | None:
        """Play only the first episode, if all would go the same way for each of these genomes.

        Returns:
            The outcomes, (genomes, 1, outcome) in float64, or None if the episodes may differ.
        """
        if self.experiment.conditions.sensor_noise:  # each episode has noise of its own
            return None
        if episodes.are_identical:
            return self._run(Request(genomes, episodes.only(0), cancel, held, NOT_KEPT, NOT_KEPT))
        if not self._may_lack_chance or self.network.seed_row is not None:
            return None
        first = episodes.only(0)
        try:
            # One genome goes ahead, so that a world with chance wastes little on the attempt.
            outcomes = [
                self._run_without_chance(
                    Request(part, first, cancel, held, NOT_KEPT, NOT_KEPT, forbids_chance=True)
                )
                for part in np.split(genomes, [1])
                if len(part)
            ]
        except ChanceAtStartError:
            self._may_lack_chance = False
            return None
        except ChanceError:
            return None
        return np.concatenate(outcomes)

    def fingerprints(
        self, genes: np.ndarray, episodes: Episodes, cancel: Cancel, held: Held = None
    ) -> set[bytes]:
        """Play a genome in the episodes, and return a set with one hash for each distinct one.

        Two episodes have the same hash if their states, sensor readings and results are identical.
        """
        width = self._neurons_at + len(self.network.wiring.neurons)
        at_once = max(1, _RECORDING_BYTES // (4 * width * (self.world.steps + 1)))
        named = len(self.world.state_names)  # any further rows hold the episode's seed
        found = set()
        for first in range(0, len(episodes), at_once):
            some = episodes.part(slice(first, first + at_once))
            for played in self.record(genes[None], some, cancel, held):
                results = np.array(list(played.results.values()))
                parts = (played.states[:, :named], played.senses, results)
                found.add(hashlib.blake2b(b"".join(part.tobytes() for part in parts)).digest())
        return found

    def film(self, episodes: Episodes, trajectory: Trajectory, cancel: Cancel) -> Film | None:
        """Return rendered frames of a recorded episode, if the world renders its own."""
        return None

    def blank_trajectory(self) -> Trajectory:
        """Return one frame of zeros with no score, as a placeholder for a world that cannot run."""
        frame = np.zeros((1, self._neurons_at + len(self.network.wiring.neurons)), np.float32)
        return self._trajectory(frame, np.full(self._outcome_size, np.nan))

    @abstractmethod
    def _run(self, request: Request) -> np.ndarray:
        """Play genomes in episodes, and return float64 sums as (genomes, parts, outcome).

        An outcome is an episode's fitness, its length and the world's results.

        Each part sums a run of successive episodes.
        """

    @abstractmethod
    def _run_without_chance(self, request: Request) -> np.ndarray:
        """Play as `_run` does, but raise ChanceError if an episode may use a random number."""

    def _scores(self, request: Request) -> Scores:
        genomes, count = request.genomes, len(request.episodes.starts)
        if reason := self.why_not_runnable:
            raise NeurolabError(reason)
        if not count:
            raise NeurolabError(self.world.why_no_episodes)
        if genomes.ndim != 2 or genomes.shape[1] != self.network.space.size:
            raise ValueError(f"genomes of shape {genomes.shape} do not fit")
        request.genomes = np.ascontiguousarray(genomes, np.float32)
        means = np.empty((len(genomes), self._outcome_size))
        once = None
        if count > 1 and len(genomes) and not len(request.frames):
            once = self.play_if_repeated(
                request.genomes, request.episodes, request.cancel, request.held
            )
        if once is None and (self.world.has_optional_measures or self._combining):
            return Scores(self.result_names, means, self._combine_outcomes(request, means))
        if once is None:
            return Scores(
                self.result_names, means, average_sums(self._run(request), 1, count, means)
            )
        if len(request.outcomes):
            request.outcomes[:] = once
        return Scores(self.result_names, means, average_sums(once, count, count, means))

    def _combine_outcomes(self, request: Request, means: np.ndarray) -> int:
        """Fill `means` from each episode's outcome. Return the steps simulated.

        Sums will not do where a measure may be NaN, or where trials are not combined by a mean.
        """
        genomes, count = request.genomes, len(request.episodes)
        is_kept = len(request.outcomes) > 0
        at_once = len(genomes) if is_kept else _OUTCOMES_AT_ONCE // (count * self._outcome_size)
        at_once, steps = max(at_once, 1), 0
        for first in range(0, len(genomes), at_once):
            rows, part = slice(first, first + at_once), request
            if not is_kept:
                outcomes = np.empty((len(genomes[rows]), count, self._outcome_size), self.precision)
                part = replace(request, genomes=genomes[rows], outcomes=outcomes)
            steps += average_sums(self._run(part), 1, count, means[rows])
            if np.isnan(means[rows]).any():
                average_where_applicable(part.outcomes, means[rows])
            if self._trials and self._combining and not is_kept:
                numbers = self._trials.trial_numbers(request.episodes.starts)
                fitness = self._combining.combined(part.outcomes[..., FITNESS], numbers)
                means[rows, FITNESS] = fitness
                if "fitness" in self.result_names:
                    means[rows, RESULTS + self.result_names.index("fitness")] = fitness
        return steps

    def _held_after_lesion(self, held: Held) -> Held:
        return {**(held or {}), **self._silenced} if self._silenced else held

    @cached_property
    def _state_changes(self) -> list[tuple[int, StateChange]]:
        return self.experiment.conditions.state_changes(self.world)

    @cached_property
    def _are_training_episodes_fixed(self) -> bool:
        return (
            self.experiment.optimizer.needs_same_episodes
            or self._first_training_episodes is self._fixed_episodes["training"]
        )

    @cached_property
    def _first_training_episodes(self) -> Episodes:
        return self._episodes("training", self.experiment.run.seed, 1, self._per_genome)

    @property
    def _per_genome(self) -> int:
        return self._trials.episodes_in_training if self._trials else self.world.episodes

    @cached_property
    def _validation_episodes(self) -> Episodes:
        run = self.experiment.run
        return self._episodes("validation", run.seed, 0, run.validation_episodes)

    def _episodes(self, purpose: Purpose, seed: int, generation: int, count: int) -> Episodes:
        if purpose not in self._fixed_episodes:
            starts = self.world.fixed_starts(purpose)
            self._fixed_episodes[purpose] = None if starts is None else Episodes(starts)
        # Sensor noise makes each round of trials different, so a test then plays several.
        is_noisy_test = purpose == "test" and self.experiment.conditions.sensor_noise
        fixed = self._fixed_episodes[purpose]
        if fixed is not None and not (self._trials and is_noisy_test):
            return fixed
        key = key_for(seed, purpose, generation)
        if self._trials:
            return Episodes(self._trials.starts_in_rounds(purpose, key, count))
        return Episodes(self._drawn_starts(purpose, key, count))

    def _drawn_starts(self, purpose: Purpose, key: int, count: int) -> np.ndarray:
        return self.world.starts(key, count)

    def _frames(
        self,
        genomes: np.ndarray,
        episodes: Episodes,
        cancel: Cancel | None,
        held: Held,
        with_brain: bool,
    ) -> tuple[np.ndarray, np.ndarray]:
        counts, neurons = (len(genomes), len(episodes)), len(self.network.wiring.neurons)
        width = self._neurons_at + neurons if with_brain else self._senses_at
        frames = np.empty((*counts, self.world.steps + 1, width), np.float32)
        outcomes = np.empty((*counts, self._outcome_size), self.precision)
        flat = frames.reshape(-1, *frames.shape[2:])
        self._scores(Request(genomes, episodes, cancel or Cancel(), held, outcomes, flat))
        return frames, outcomes

    def _trajectory(self, played: np.ndarray, outcome: np.ndarray) -> Trajectory:
        parts = np.hsplit(played, [self._actions_at, self._senses_at, self._neurons_at])
        states, actions, senses, activity = parts
        results = dict(zip(self.result_names, outcome[RESULTS:].tolist(), strict=True))
        fitness = float(outcome[FITNESS])
        return Trajectory(
            self.world.state_names, states, actions, senses, activity, fitness, results
        )
