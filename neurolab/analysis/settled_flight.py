"""Scoring a brain whose state is moved to its attractor at every step.

If the score remains, attractors explain the behaviour. If it falls, the brain lives on transients.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.timeline import Timeline
from neurolab.brains.base import Network
from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.core.errors import NeurolabError
from neurolab.engine.assessment import Assessment, assess
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evaluators.compiled import CompiledEvaluator
from neurolab.engine.evaluators.compiled_matches import CompiledMatches
from neurolab.engine.evaluators.scores import (
    FITNESS,
    NOT_KEPT,
    Request,
    Scores,
    average_where_applicable,
)
from neurolab.jit.kernels import step_kernel
from neurolab.jit.lanes import WIDTH, any_lane, maximum, splat
from neurolab.jit.rows import Floats, Integers, Rows, call, shifted
from neurolab.worlds.capabilities import HasTrials

EPISODES = 128
_STRIDE = 16  # inner steps between looks at whether it has settled
_MOST_STRIDES = 100
_WAKE, _THINK, _MEMORY_ROWS, _INNER_SIZES = range(4)


@dataclass(frozen=True)
class SettledFlight:
    """A brain's results in the same episodes, running freely and held at its attractor."""

    free: Assessment
    settled: Assessment
    share_kept: float  # of its successes, or for a count such as targets, of that

    def describe(self, timeline: Timeline) -> str:
        """Say whether the brain's behaviour comes from its attractors or from its transients.

        `timeline` has the attractors that the brain headed for when it ran normally.
        """
        if timeline.is_restless and self.share_kept < 0.9:
            return "Its state keeps moving, so holding it at rest tells nothing about transients."
        if np.isnan(self.share_kept):
            verdict = "It fails either way, so this tells nothing"
        elif self.share_kept >= 0.9:
            verdict = "Its attractors explain its behaviour"
        else:
            verdict = "It relies on its transients" + (" in part" if self.share_kept >= 0.5 else "")
        return (
            f"{verdict}: held at its attractor it {self.settled.summary}, with fitness"
            f" {self.settled.fitness:.3g}; free, it {self.free.summary}, with"
            f" {self.free.fitness:.3g}."
        )


@step_kernel
def _wake(genes: Floats, sizes: Integers, time_step: float, memory: Rows) -> None:
    call(sizes[_WAKE], (genes, shifted(sizes, _INNER_SIZES), time_step, memory))
    for row in range(sizes[_MEMORY_ROWS]):
        memory[sizes[_MEMORY_ROWS] + row] = 0.0


@step_kernel
def _think(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    earlier = memory + sizes[_MEMORY_ROWS]
    inner = shifted(sizes, _INNER_SIZES)
    for _ in range(_MOST_STRIDES):
        for _ in range(_STRIDE):
            call(sizes[_THINK], (genes, inner, held, senses, memory, actions))
        change = splat(0.0)
        for row in range(sizes[_MEMORY_ROWS]):
            change, earlier[row] = maximum(abs(memory[row] - earlier[row]), change), memory[row]
        if not any_lane(change > 1e-3):
            break
    # One more makes the count odd, so that a neuron that flickers goes on flickering.
    call(sizes[_THINK], (genes, inner, held, senses, memory, actions))


class _BlockByBlock(Evaluator):
    """Scores a block of episodes at a time, so that it can report its progress."""

    progress: Progress

    def score(
        self,
        genomes: np.ndarray,
        episodes: Episodes,
        cancel: Cancel | None = None,
        held: Mapping[int, float] | None = None,
    ) -> Scores:
        totals, outcomes, steps = [], [], 0
        for first in range(0, len(episodes), WIDTH):
            self.progress(first, len(episodes))
            block = episodes.part(slice(first, first + WIDTH))
            outcomes.append(np.empty((len(genomes), len(block), self._outcome_size), np.float32))
            request = Request(genomes, block, cancel or Cancel(), held, outcomes[-1], NOT_KEPT)
            scores = self._scores(request)
            totals.append(scores.values * len(block))
            steps += scores.steps
        means = np.sum(totals, axis=0) / len(episodes)
        if self.world.has_optional_measures:
            average_where_applicable(np.concatenate(outcomes, axis=1), means)
        if trials := HasTrials.of(self.world):  # their fitness is combined, and need not be a mean
            fitness = np.concatenate(outcomes, axis=1)[..., FITNESS]
            numbers = trials.trial_numbers(episodes.starts)
            means[:, FITNESS] = trials.trial_plan.combined(fitness, numbers)
        return Scores(scores.result_names, means, steps)


class _SlowEvaluator(_BlockByBlock, CompiledEvaluator):
    """Reports its progress in a compiled world of one agent."""


class _SlowMatches(_BlockByBlock, CompiledMatches):
    """Reports its progress in a compiled world of several agents."""


def why_not_held(dynamics: Dynamics) -> str:
    """Return the reason that a brain cannot be held at its attractor, or "" if it can."""
    if dynamics.experiment.network.plasticity:
        return "A brain that learns is not held at its attractor, since that would change it."
    return ""


def fly_settled(
    dynamics: Dynamics, cancel: Cancel, episodes: int = EPISODES, progress: Progress = no_progress
) -> SettledFlight:
    """Score a brain normally, and again with its state run to rest before every action.

    The sensors are held fixed while it settles. Comparing the two scores shows whether the
    behaviour depends on transients or only on attractors.
    """
    if reason := why_not_held(dynamics):
        raise NeurolabError(reason)
    experiment, genes = dynamics.experiment, dynamics.genes.astype(np.float32)
    if experiment.world.steps > experiment.world.longest_replay:  # settling at every step is slow
        experiment = experiment.changed({"world.steps": experiment.world.longest_replay})
    network = experiment.network
    header = [network.wake.address, network.think.address, network.memory_rows]
    sizes = np.r_[header, network.sizes]
    rows, guard = 2 * network.memory_rows, network.guard
    settling = Network(network.space, network.wiring, _wake, _think, sizes, rows, guard=guard)
    slow = evaluator_for(experiment, network=settling)
    if experiment.world.is_compiled:
        slow = (_SlowMatches if experiment.roster else _SlowEvaluator)(experiment, network=settling)
        slow.progress = progress
    free = assess(evaluator_for(experiment), genes, episodes, cancel=cancel, held=dynamics.held)
    settled = assess(slow, genes, episodes, cancel=cancel, held=dynamics.held)
    before, after = (next(iter(each.measures.values()), 0.0) for each in (free, settled))
    return SettledFlight(free, settled, after / before if before > 0.1 else np.nan)
