"""Running a compiled world. Every size is checked here, before a kernel runs."""

from dataclasses import replace
from functools import cached_property, partial
from itertools import accumulate, pairwise

import numpy as np

from neurolab.brains.base import Network, SparseKernels, pack_held
from neurolab.core.chance import ChanceAtStartError, ChanceError
from neurolab.core.state_changes import StateChange
from neurolab.core.trajectory import Poke
from neurolab.engine.episodes import in_lanes
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evaluators.rollout import Batch, Plan, rollout
from neurolab.engine.evaluators.scores import LENGTH, NOT_KEPT, RESULTS, Request
from neurolab.engine.evaluators.sensor_faults import NO_NOISE, NoiseTables, is_noisy
from neurolab.engine.evaluators.stepped import SteppedEvaluator
from neurolab.engine.evaluators.threads import share
from neurolab.engine.experiment import Experiment
from neurolab.jit.lanes import WIDTH
from neurolab.jit.rows import rows_after_scratch
from neurolab.worlds.base import CompiledWorld

_STEPS_PER_JOB = 256  # enough that taking a job costs little beside doing it
COST_ACROSS = 1.5  # of a step with a genome in each lane, whose weights take more loading
_COST_SPARSE = 3.0  # of a listed weight, beside one in a dense tile
_MAX_TOTALS = 2**20  # bounds the memory of one call
_NO_KEYS = np.empty(0, np.int64)
_NO_POKES = np.empty((0, 4), np.float32)


class CompiledEvaluator(Evaluator):
    """Runs a world's and a brain's kernels, on several threads.

    A vector holds sixteen episodes of one genome or, where episodes are few, sixteen genomes.
    """

    def __init__(self, experiment: Experiment, threads: int = 1, network: Network | None = None):
        super().__init__(experiment, threads, network)
        world, network = self.world, self.network
        assert isinstance(world, CompiledWorld)
        self._world, self._scratch_rows, self._failure = world, world.scratch_rows, world.failure
        self._constants, self._time_step = world.constants(), float(world.ports.time_step)
        self._weights = self._weights.astype(np.float32)
        memory_rows = network.memory_rows + (network.sparse.extra_rows if network.sparse else 0)
        rows = (self._neurons_at, memory_rows, len(self.result_names), self._outcome_size)
        _, results_at, outcome_at, sums_at = accumulate(rows)
        readings_at = sums_at + 2 * self._outcome_size
        self._is_noisy = is_noisy(self._faults)
        self._work_rows = readings_at + (len(self._faults) if self._is_noisy else 0)
        show_state, take_state = world.mechanics.show_state, world.mechanics.take_state
        self._plan = Plan(
            sense=world.mechanics.sense.address,
            advance=world.mechanics.advance.address,
            score=world.mechanics.score.address,
            show_state=show_state.address if show_state else 0,
            take_state=take_state.address if take_state else 0,
            wake=network.wake.address,
            think=network.think.address,
            actions=self._actions_at,
            senses=self._senses_at,
            memory=self._neurons_at,
            results=results_at,
            outcome=outcome_at,
            sums=sums_at,
            readings=readings_at if self._is_noisy else self._senses_at,
            steps=world.steps,
            silent_from=self._lesion_step if self._silenced else -1,
            silent_until=self._recovery_step if self._silenced else -1,
            blocks_per_job=-(-_STEPS_PER_JOB // world.steps),
            seed_row=-1 if network.seed_row is None else network.seed_row,
        )
        self._rollout = rollout.compiled  # here, and not in a helper thread
        self._seconds_per_block = world.steps * (network.space.size + 150) * 3e-10  # a rough guess
        self._idle_work: list[np.ndarray] = []
        self._noise_tables = NoiseTables(world.steps, len(world.ports.sensors))
        self._has_explained = False

    def _run(self, request: Request) -> np.ndarray:
        if not self._world.is_compiled:  # the compiled world was found to differ from its Python
            return self._run_in_python(request)
        sums = self._run_compiled(request)
        if request.forbids_chance or not self._has_failed(sums):
            return sums
        parts = (request.of_genomes(at, at + 1) for at in range(len(request.genomes)))
        return np.concatenate([self._run_alone(each).cumsum(1)[:, -1:] for each in parts])

    def _run_alone(self, request: Request) -> np.ndarray:
        """Run a single genome, falling back to Python if the compiled code gives up on it."""
        sums = self._run_compiled(request)
        if not self._has_failed(sums):
            return sums
        if not self._has_explained:
            self._explain(request)
            self._has_explained = True
        return self._run_in_python(request)

    def _run_in_python(self, request: Request) -> np.ndarray:
        return np.asarray(self._python_evaluator._run(request), np.float64)

    def _has_failed(self, sums: np.ndarray) -> bool:
        return bool(self._failure and sums[..., self._failure_column].any())

    @cached_property
    def _failure_column(self) -> int:
        return RESULTS + self.result_names.index(self._failure)

    @cached_property
    def _python_evaluator(self) -> SteppedEvaluator:
        own = self.network is self.experiment.network
        return SteppedEvaluator(self.experiment, self.threads, None if own else self.network)

    def _run_compiled(self, request: Request) -> np.ndarray:
        network, genomes = self.network, request.genomes
        if not len(genomes):
            return np.empty((0, 1, self._outcome_size))
        cost = min(_cost_if_sparse(network.sparse, genomes), 1.0) if network.sparse else 1.0
        may_go_across = network.runs_across_genomes and not len(request.frames)
        if may_go_across and _cost_across(len(genomes), len(request.episodes)) < cost:
            return self._run_across(request)
        return self._run_plan(self._sparse_plan if cost < 1 else self._plan, request)

    def _run_without_chance(self, request: Request) -> np.ndarray:
        if not self._world.is_compiled:
            return np.asarray(self._python_evaluator._run_without_chance(request), np.float64)
        if self._world.draws_at_start:
            raise ChanceAtStartError
        outcomes = self._run(request)
        # A real failure is taken for chance too, and is explained when all episodes are played.
        if self._has_failed(outcomes):
            raise ChanceError
        return outcomes

    def _run_across(self, request: Request) -> np.ndarray:
        """Run sixteen genomes in each SIMD vector, one episode at a time."""
        groups, count = in_lanes(request.genomes), len(request.episodes)
        found = np.zeros((len(groups), count * WIDTH, self._outcome_size), np.float32)
        flat, episodes = groups.reshape(len(groups), -1), request.episodes.in_every_lane
        across = replace(request, genomes=flat, episodes=episodes, outcomes=found, frames=NOT_KEPT)
        self._run_plan(self._plan_across, across)
        by_lane = found.reshape(len(groups), count, WIDTH, -1).swapaxes(1, 2)
        each = by_lane.reshape(len(groups) * WIDTH, count, -1)[: len(request.genomes)]
        if len(request.outcomes):
            request.outcomes[:] = each
        return np.ascontiguousarray(each, np.float64)

    @cached_property
    def _plan_across(self) -> Plan:
        wake, think = self.network.wake.across_genomes, self.network.think.across_genomes
        return self._plan._replace(wake=wake.address, think=think.address, blocks_per_job=1)

    @cached_property
    def _sparse_plan(self) -> Plan:
        sparse = self.network.sparse
        assert sparse
        return self._plan._replace(wake=sparse.wake.address, think=sparse.think.address)

    def _run_plan(self, plan: Plan, request: Request) -> np.ndarray:
        genomes, episodes, cancel = request.genomes, request.episodes, request.cancel
        blocks, is_recorded = episodes.blocks, len(request.frames) > 0
        if blocks.shape[1] != plan.actions:
            raise ValueError(f"starts of shape {blocks.shape} do not fit")
        jobs_each = -(-len(blocks) // plan.blocks_per_job)
        if len(genomes) > 1 and len(genomes) * jobs_each * self._outcome_size > _MAX_TOTALS:
            return self._run_in_halves(plan, request)
        held = held_later = pack_held(request.held, self.network)
        if self._silenced:
            held_later = pack_held(self._held_after_lesion(request.held), self.network)
        pokes = self._pack_pokes(episodes.pokes if is_recorded else ())
        keys = episodes.keys if self._needs_keys else _NO_KEYS
        constants = self._world.constants_for_one_call(
            self._constants, is_recorded, request.forbids_chance
        )
        totals = np.empty((len(genomes), jobs_each, self._outcome_size))
        sizes = self.network.sizes_for_one_call()
        batch = Batch(
            genomes, sizes, held, constants, self._weights, blocks,
            len(episodes.starts), self._time_step, np.zeros(1, np.int64), cancel.flag, totals,
            request.outcomes, request.frames, pokes, self._faults, keys, held_later,
        )  # fmt: skip
        seconds = len(genomes) * len(blocks) * self._seconds_per_block
        threads = min(self.threads, len(genomes) * jobs_each)
        share(partial(self._work, plan, batch), threads, seconds, cancel)
        self.network.check(sizes)
        return totals

    def _run_in_halves(self, plan: Plan, request: Request) -> np.ndarray:
        ends = 0, len(request.genomes) // 2, len(request.genomes)
        halves = (request.of_genomes(first, end) for first, end in pairwise(ends))
        return np.concatenate(
            [self._run_plan(plan, each).cumsum(1)[:, -1:].copy() for each in halves]
        )

    def _work(self, plan: Plan, batch: Batch) -> None:
        try:
            rows = self._idle_work.pop()
        except IndexError:
            rows = rows_after_scratch(self._work_rows, self._scratch_rows)
        noise = self._noise_tables.take() if self._is_noisy else NO_NOISE
        self._rollout(plan, batch, noise, rows)
        self._noise_tables.put_back(noise)
        self._rollout = rollout.unchecked  # the world's and the brain's arrays have now passed
        self._idle_work.append(rows)

    def _explain(self, request: Request) -> None:
        """Record an episode in which a genome fails, and have the world explain the failure."""
        genome, episodes, cancel = request.genomes, request.episodes, request.cancel
        outcomes = np.zeros((1, len(episodes), self._outcome_size), np.float32)
        self._run_compiled(Request(genome, episodes, cancel, request.held, outcomes, NOT_KEPT))
        failed = episodes.only(int(outcomes[0, :, self._failure_column].argmax()))
        frames = np.zeros((1, self.world.steps + 1, self._neurons_at), np.float32)
        self._run_compiled(Request(genome, failed, cancel, request.held, outcomes, frames))
        played = frames[0, : int(outcomes[0, 0, LENGTH]) + 1]
        self._world.explain_failure(self._trajectory(played, outcomes[0, 0]))

    def _pack_pokes(self, pokes: tuple[Poke, ...]) -> np.ndarray:
        """Pack all changes to the world's state into rows of (step, variable, factor, value).

        Those that the experiment's conditions set come first. Then come `pokes`, which the user
        made by hand.
        """
        if not (pokes or self._state_changes):
            return _NO_POKES
        poked = [(frame, StateChange(name, 0.0, value)) for frame, name, value in pokes]
        changes = [*self._state_changes, *poked]
        row_of = self.world.state_names.index
        rows = [(step, row_of(each.name), each.factor, each.value) for step, each in changes]
        return np.array(rows, np.float32)


def _cost_across(genomes: int, episodes: int) -> float:
    """Estimate the time to run sixteen genomes in each SIMD vector, one episode at a time.

    It is relative to the usual way, in which a vector holds sixteen episodes of one genome.
    """
    return COST_ACROSS * -(-genomes // WIDTH) * episodes / genomes


def _cost_if_sparse(sparse: SparseKernels, genomes: np.ndarray) -> float:
    """Estimate the sparse kernels' time relative to the dense ones, from a few of the genomes."""
    weights = genomes[:: 1 + len(genomes) // 4].take(sparse.skippable, axis=1)
    return _COST_SPARSE * np.count_nonzero(weights) / weights.size
