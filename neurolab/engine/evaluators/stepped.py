"""Running a world that is a Python object, one step at a time."""

import pickle
import random
import warnings
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property, lru_cache, partial

import numpy as np

from neurolab.brains.base import Network
from neurolab.core.cancel import Cancel
from neurolab.core.chance import ChanceAtStartError, ChanceError, shared_generators_state
from neurolab.core.errors import NeurolabError
from neurolab.core.film import Film
from neurolab.core.registry import providers_of
from neurolab.core.trajectory import Trajectory
from neurolab.engine.conditions import disturbed
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evaluators.processes import run_in_workers
from neurolab.engine.evaluators.scores import FITNESS, LENGTH, RESULTS, Held, Request
from neurolab.engine.experiment import Experiment
from neurolab.engine.stepper import BrainStepper
from neurolab.usercode.trust import trust
from neurolab.worlds.base import SteppedWorld
from neurolab.worlds.capabilities import Filmed
from neurolab.worlds.environment import Environment

_JOBS_PER_WORKER = 16  # episodes differ in length, and small jobs even that out
_SEEDS_COMPARED = 16


class SteppedEvaluator(Evaluator):
    """Steps a Python `Environment` and a brain's kernel alternately.

    Episodes are played in `threads` worker processes. An `environment` that is passed in replaces
    the world's own, and stays in this process. That serves objects that a file cannot hold, such as
    a fitness function.
    """

    precision = np.float64

    def __init__(
        self,
        experiment: Experiment,
        threads: int = 1,
        network: Network | None = None,
        environment: Environment | None = None,
    ) -> None:
        super().__init__(experiment, threads, network)
        self._given = environment
        self._idle: list[Environment] = []
        self._is_portable = environment is None and network is None
        self._is_in_worker = False
        self._has_compared_seeds = False

    @property
    def why_not_runnable(self) -> str:
        if self._given:
            return self.experiment.missing_plugins or self.experiment.brain.why_not_runnable
        return self.experiment.why_not_runnable

    def film(self, episodes: Episodes, trajectory: Trajectory, cancel: Cancel) -> Film | None:
        """Render an episode in a worker, where a library's drawing cannot disturb the window."""
        filmed = Filmed.of(self.world)
        if filmed and filmed.films_in_this_process:
            return filmed.film(episodes.starts[0], trajectory, cancel)
        if not (filmed and self._recipe):
            return None
        job = partial(_film_job, self._recipe, episodes.starts[0], trajectory)
        try:
            return run_in_workers([job], 1, cancel)[0]
        except NeurolabError:  # it cannot draw here, and the world's own scene will do
            return None

    @cached_property
    def _recipe(self) -> bytes | None:
        """The pickle from which a worker builds its evaluator, or None if none can be used."""
        assert isinstance(self.world, SteppedWorld)
        if not self._is_portable or (setup := self.world.worker_setup()) is None:
            return None
        if None in (providers := providers_of(self.experiment.parts)):
            return None
        BrainStepper.compile(self.network)  # once, and not in every worker
        # Pickled twice, since `setup` may unpickle only once its plug-in has been imported.
        trusted = [each.source_files.code for each in self.experiment.user_code if each.is_trusted]
        return pickle.dumps(
            (type(self), providers, pickle.dumps(setup), self.experiment.tables(), trusted)
        )

    def _run(self, request: Request) -> np.ndarray:
        if not len(request.outcomes):
            shape = (len(request.genomes), len(request.episodes), self._outcome_size)
            request = replace(request, outcomes=np.empty(shape))
        _ = self._state_changes  # a mistake in them is raised here, and not in a worker
        guard = self.network.guard
        if self._recipe and not (guard and guard.has_differed):  # a worker would compile it again
            self._play_in_workers(self._recipe, request)
        else:
            self._play_here(request)
        outcomes = request.outcomes
        outcomes[..., FITNESS] = 0.0
        for term in np.flatnonzero(self._weights):
            outcomes[..., FITNESS] += self._weights[term] * outcomes[..., RESULTS + term]
        return outcomes

    def _run_without_chance(self, request: Request) -> np.ndarray:
        outcomes = self._run(request)
        if not self._has_compared_seeds:
            # Python code may have a source of chance that nothing here watches. So, once, episodes
            # with different seeds must really come out the same.
            genes, seeds = request.genomes[0], self.test_episodes(_SEEDS_COMPARED)
            cancel, held = request.cancel, request.held
            if len(self.fingerprints(genes, seeds, cancel, held)) > 1:
                raise ChanceAtStartError
            seeded = self.score(genes[None], seeds.only(0), cancel, held)
            if not np.array_equal(seeded.values[0], outcomes[0, 0], equal_nan=True):
                raise ChanceAtStartError
            self._has_compared_seeds = True
        return outcomes

    def _play_in_workers(self, recipe: bytes, request: Request) -> None:
        genomes, episodes, frames = request.genomes, request.episodes, request.frames
        parts = _parts(len(genomes), len(episodes), self.threads)
        width, held = frames.shape[2] if len(frames) else 0, dict(request.held or {})
        play = partial(_play_job, recipe, held, width, request.forbids_chance)
        jobs = [partial(play, genomes[rows], episodes.part(columns)) for rows, columns in parts]
        places = np.arange(len(genomes) * len(episodes)).reshape(len(genomes), len(episodes))
        answers = run_in_workers(jobs, self.threads, request.cancel)
        for part, (found, records) in zip(parts, answers, strict=True):
            request.outcomes[part] = found
            for place, record in zip(places[part].flat, records, strict=False):
                frames[place, : len(record)] = record

    def _play_here(self, request: Request) -> None:
        episodes, frames = request.episodes, request.frames
        held, cancel = request.held, request.cancel
        genomes, names = request.genomes, self.result_names
        is_stepped = self.world.steps > 0 or len(frames) > 0  # a fitness function takes no steps
        brain = None
        if is_stepped and len(genomes):
            brain = BrainStepper(self.network, self.world.ports, genomes[0], held)
        with (
            self._environment() as environment,
            environment.in_worker() if self._is_in_worker else nullcontext(),
        ):
            for index, genes in enumerate(genomes):
                if brain:
                    brain.load(genes)
                for episode, start in enumerate(episodes.starts):
                    record = frames[index * len(episodes) + episode] if len(frames) else None
                    cancel.check()
                    outcome = request.outcomes[index, episode]
                    key = int(episodes.keys[episode]) if self._needs_keys else 0
                    with self._episode(environment, start, genes, request):
                        outcome[LENGTH] = (
                            self._play(environment, brain, held, key, cancel, record)
                            if brain
                            else 0
                        )
                        results = environment.score()
                    outcome[RESULTS:] = [results[name] for name in names]

    def _episode(
        self, environment: Environment, start: np.ndarray, genes: np.ndarray, request: Request
    ) -> AbstractContextManager[None]:
        """Begin an episode, and return the context in which to play it."""
        if self._is_in_worker and environment.uses_shared_generators:
            _seed_shared_generators(start)
        if request.forbids_chance:
            return _without_chance(environment, start, genes)
        environment.reset(start, genes)
        return nullcontext()

    def _play(
        self,
        environment: Environment,
        brain: BrainStepper,
        held: Held,
        key: int,
        cancel: Cancel,
        record: np.ndarray | None,
    ) -> int:
        """Play one episode, and return its length.

        `record` also gets the frame after the last step.
        """
        brain.reset(key)
        if self._silenced:  # the last episode's lesion is undone
            brain.hold(held)
        # A simple world's step takes 2 µs, so the loop looks up nothing that it need not.
        sense, think, advance = environment.sense, brain.__call__, environment.step
        steps, changes, has_faults = self.world.steps, self._state_changes, len(self._faults) > 0
        lesion_step = self._lesion_step if self._silenced else None
        recovery_step = self._recovery_step if self._silenced else None
        cancelled = cancel.flag.data
        length, has_ended = 0, not steps
        while not has_ended or record is not None:
            for step, change in changes:
                if step == length:
                    environment.change(change)
            if length == lesion_step:
                brain.hold(self._held_after_lesion(held))
            if length == recovery_step:
                brain.hold(held)
            senses = sense()
            if has_faults:
                senses = disturbed(senses, self._faults, key, length)
            actions = think(senses)
            if record is not None:
                frame = np.concatenate([environment.state(), actions, senses, brain.outputs])
                record[length] = frame[: record.shape[1]]
                if has_ended:
                    break
            if cancelled[0]:
                cancel.check()
            length += 1
            has_ended = advance(actions) or length == steps
        return length

    @contextmanager
    def _environment(self) -> Iterator[Environment]:
        """Lend an environment that no other thread is using. It is discarded after an error."""
        if self._given:
            yield self._given
            return
        assert isinstance(self.world, SteppedWorld)
        try:
            environment = self._idle.pop()
        except IndexError:
            environment = self.world.environment()
        yield environment
        self._idle.append(environment)


@contextmanager
def _without_chance(
    environment: Environment, start: np.ndarray, genes: np.ndarray
) -> Iterator[None]:
    """Wrap an episode so that it raises ChanceError if it uses a random number.

    Both the environment's own generator and those of `random` and `np.random` are watched.
    """
    before = shared_generators_state()
    with environment.without_chance(start, genes):
        if shared_generators_state() != before:
            raise ChanceAtStartError
        yield
    if shared_generators_state() != before:
        raise ChanceError


def _parts(genomes: int, episodes: int, workers: int) -> list[tuple[slice, slice]]:
    """Split the work into jobs, each a slice of the genomes and a slice of the episodes."""
    jobs = 1 if workers == 1 else workers * _JOBS_PER_WORKER
    size = max(1, genomes * episodes // jobs)
    rows, columns = max(1, size // episodes), min(size, episodes)
    return [
        (slice(row, row + rows), slice(column, column + columns))
        for row in range(0, genomes, rows)
        for column in range(0, episodes, columns)
    ]


def _seed_shared_generators(start: np.ndarray) -> None:
    """Seed `random` and `np.random` from the start, so an episode is the same in any worker."""
    seed = zlib.crc32(start.tobytes())
    random.seed(seed)
    np.random.seed(seed)


@lru_cache(4)
def _evaluator_in_worker(recipe: bytes) -> SteppedEvaluator:
    kind, providers, setup, tables, trusted = pickle.loads(recipe)
    for code in trusted:
        trust(code, remember=False)
    for provider in providers:
        provider.register()
    pickle.loads(setup)()
    evaluator = kind(Experiment.parse(tables))
    evaluator._is_in_worker = True
    with warnings.catch_warnings(action="ignore"):  # the parent has said if it does not compile
        _ = evaluator.experiment.brain.why_not_runnable
    return evaluator


def _play_job(
    recipe: bytes,
    held: Held,
    width: int,
    forbids_chance: bool,
    genomes: np.ndarray,
    episodes: Episodes,
    cancel: Cancel,
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Play episodes in a worker. Return the outcomes and, if `width` is not 0, the frames."""
    evaluator = _evaluator_in_worker(recipe)
    outcomes = np.zeros((len(genomes), len(episodes), evaluator._outcome_size))
    count = len(genomes) * len(episodes) if width else 0
    frames = np.empty((count, evaluator.world.steps + 1, width), np.float32)
    evaluator._play_here(Request(genomes, episodes, cancel, held, outcomes, frames, forbids_chance))
    lengths = outcomes[..., LENGTH].astype(int).flat
    return outcomes, [each[: length + 1] for each, length in zip(frames, lengths, strict=False)]


def _film_job(
    recipe: bytes, start: np.ndarray, trajectory: Trajectory, cancel: Cancel
) -> Film | None:
    world = Filmed.require(_evaluator_in_worker(recipe).world)
    _seed_shared_generators(start)
    return world.film(start, trajectory, cancel)
