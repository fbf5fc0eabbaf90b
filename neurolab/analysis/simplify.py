"""Removing, by lesions, the neurons and synapses that a brain can spare."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, count, repeat

import numpy as np

from neurolab.analysis.circuit import Circuit
from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.core.seeding import key_for
from neurolab.engine.assessment import Assessment, assess
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evaluators.threads import default_threads
from neurolab.engine.replay import Agent

DEFAULT_TOLERANCE = 0.01
# The share of the tolerance that the first rounds may spend, so that the cheapest lesions go first.
_EARLY_ROUNDS = (0.1, 0.4)
_WORK_LEFT = 0.7  # roughly the share of the remaining work that is still left after each round
_ORDERING_SAMPLE = 16  # episodes that put the cuts in order
_DRAFTING_SAMPLE = 64  # episodes that choose the cuts of a group
_DRAFTING_SHARE = 0.08  # of all the episodes; a larger sample would save too little
_LEAST_GAIN = 0.01  # a round that cuts no more than this share of the synapses is the last
_LEAST_STEPS = 2048  # of a sample, since short episodes, such as a table's rows, cost so little
_OVERSPEND = 2.5  # how many times its aim an early round may turn out to spend
_DOUBT = 5  # a cut is not tried if the ordering puts its loss at this many times the aim
_FIRST_GROUP = 0.25  # the greatest share of a round's cuts that its first group may hold
_AT_ONCE = 16
_NO_CUT = np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Simplification:
    """A brain before and after it was simplified, with each one's score in the test episodes."""

    original: Circuit
    simplified: Circuit
    before: Assessment
    after: Assessment

    def describe_size(self) -> str:
        """Say how much is left, such as "30 of 120 synapses and 6 of 8 neurons"."""
        old, new = self.original, self.simplified
        return (
            f"{new.synapse_count:,} of {old.synapse_count:,} synapses and"
            f" {new.neuron_count:,} of {old.neuron_count:,} neurons"
        )


def simplify(
    agent: Agent,
    cancel: Cancel,
    progress: Progress = no_progress,
    tolerance: float = DEFAULT_TOLERANCE,
) -> Simplification:
    """Cut neurons and synapses, the least important first, until a round finds hardly any more.

    All the cuts together may lower the share of episodes that go well by `tolerance`, and the
    fitness by that share of its distance from the fitness with no synapses, or of the error, where
    fitness is an error and that is less. No weight is changed but to zero.
    Samples of the episodes propose cuts, and all the episodes confirm them. The test episodes play
    no part in the choice.
    """
    evaluator = evaluator_for(agent.experiment, default_threads())
    original = circuit = Circuit(agent.experiment, agent.genes)
    pruner = _Pruner(evaluator, original, agent.held, cancel)
    percent = 0
    for number, share in enumerate(chain(_EARLY_ROUNDS, repeat(1.0))):
        synapses = circuit.synapse_count
        for done in _round(pruner, share, tolerance):
            # The number of rounds is unknown, and progress must not fall when a group is retried.
            percent = max(percent, min(int(100 * (1 - _WORK_LEFT ** (number + done))), 99))
            progress(percent, 100)
        circuit = pruner.circuit
        if share == 1 and circuit.synapse_count >= (1 - _LEAST_GAIN) * synapses:
            break
    before, after = (
        assess(evaluator, each.genome, cancel=cancel, held=agent.held)
        for each in (original, circuit)
    )
    progress(100, 100)
    return Simplification(original, circuit, before, after)


def choosing_episodes(evaluator: Evaluator) -> Episodes:
    """Return the episodes that decide which lesions to keep. None of them is a test episode.

    They are new episodes, or for a table its training and validation rows.
    """
    world = evaluator.world
    if world.fixed_starts("validation") is None:
        return Episodes(world.starts(key_for(0, "simplify"), 2 * world.test_episodes))
    given = evaluator.training_episodes(1).starts, evaluator.validation_episodes().starts
    return Episodes(given[0] if np.array_equal(*given) else np.vstack(given))


class _Pruner:
    """Holds the circuit so far, and measures what further cuts would cost it.

    A loss is a pair: how much fitness and how much success a genome lacks beside the intact brain.
    Both are scaled so that they can be compared with the tolerance of `simplify`.
    """

    def __init__(
        self, evaluator: Evaluator, intact: Circuit, held: dict[int, float], cancel: Cancel
    ) -> None:
        self._evaluator, self._held, self._cancel = evaluator, held, cancel
        self._episodes, self._samples_taken = choosing_episodes(evaluator), count()
        self.circuit = intact
        total, least = len(self._episodes), _LEAST_STEPS // evaluator.world.steps
        self.ordering_size = min(max(_ORDERING_SAMPLE, least), total)
        drafting_size = min(_DRAFTING_SAMPLE, int(_DRAFTING_SHARE * total))
        self.drafting_size = max(drafting_size, self.ordering_size)
        self._intact = self._scores = self._score([_NO_CUT], self._episodes)[0]
        fitness = self._intact[0]
        scale = abs(fitness - self._score([intact.genes[intact.connected]], self._episodes)[0, 0])
        if evaluator.experiment.task.fitness_is_error:  # a close fit's error is far below that
            scale = min(scale, abs(fitness)) or scale
        self._scales = np.array([scale if 0 < scale < np.inf else 1.0, 1.0])

    def estimator(self, size: int) -> Callable[[list[np.ndarray]], np.ndarray]:
        """Return a function that estimates the loss after each of some cuts, until one is made.

        It plays a sample of the episodes, which is asked only what a cut changes, since the loss
        so far is known. Each estimator has another sample, so that no cuts are fitted to one.
        """
        total = len(self._episodes)
        places = (np.arange(size) * total // size + next(self._samples_taken)) % total
        sample = self._episodes.part(np.sort(places))
        bias = self._score([_NO_CUT], sample)[0] - self._scores
        return lambda cuts: self._losses(self._score(cuts, sample) - bias)

    def try_cutting(self, genes: np.ndarray, allowed: float) -> bool:
        """Cut these synapses if the loss in all the episodes is allowed. Return whether it is."""
        experiment, genome = self.circuit.experiment, self.circuit.genome
        genes = np.append(genes, Circuit(experiment, _without(genome, genes)).dead_ends())
        scores = self._score([genes], self._episodes)[0]
        if self._losses(scores).max() > allowed:
            return False
        self.circuit, self._scores = Circuit(experiment, _without(genome, genes)), scores
        return True

    def _losses(self, scores: np.ndarray) -> np.ndarray:
        losses = (self._intact - scores) / self._scales
        return np.where(np.isnan(losses), np.inf, losses)

    def _score(self, cuts: list[np.ndarray], episodes: Episodes) -> np.ndarray:
        """Return the circuit's fitness and success after each cut alone, as (cuts, 2)."""
        genomes = np.array([_without(self.circuit.genome, cut) for cut in cuts])
        scores = self._evaluator.score(genomes, episodes, self._cancel, self._held)
        return np.array([scores.fitness, self._evaluator.successes(scores)], float).T


def _round(pruner: _Pruner, share: float, tolerance: float) -> Iterator[float]:
    """Try removing the neurons, and then the synapses that are left. Yield how much is done.

    The round aims to bring the total loss to no more than `share` of the tolerance.
    """
    aim, allowed = share * tolerance, min(_OVERSPEND * share, 1) * tolerance
    for done in _cut_by_loss(pruner, _neuron_cuts(pruner.circuit), aim, allowed):
        yield 0.1 * done
    # Early rounds have many synapses that hardly matter, whose losses a sample cannot tell apart.
    # And an ordering that plays as many episodes as the drafting would only double the work.
    has_few_episodes = pruner.ordering_size == pruner.drafting_size
    cut_synapses = _cut_by_weight if share < 1 or has_few_episodes else _cut_by_loss
    for done in cut_synapses(pruner, _synapse_cuts(pruner.circuit), aim, allowed):
        yield 0.1 + 0.9 * done


def _cut_by_loss(
    pruner: _Pruner, cuts: list[np.ndarray], aim: float, allowed: float
) -> Iterator[float]:
    """Try the cuts in order of their estimated loss, the smallest first. Yield the share done."""
    estimate, losses = pruner.estimator(pruner.ordering_size), np.empty((len(cuts), 2))
    for first in range(0, len(cuts), _AT_ONCE):
        yield 0.3 * first / len(cuts)
        losses[first : first + _AT_ONCE] = estimate(cuts[first : first + _AT_ONCE])
    order = np.argsort(losses.sum(1), kind="stable")
    hopeful = [cuts[index] for index in order if losses[index].max() <= _DOUBT * aim]
    for done in _cut_in_groups(pruner, hopeful, aim, allowed):
        yield 0.3 + 0.7 * done


def _cut_by_weight(
    pruner: _Pruner, cuts: list[np.ndarray], aim: float, allowed: float
) -> Iterator[float]:
    """Try all the cuts, the weakest synapses first. Yield the share done."""
    strengths = abs(pruner.circuit.genome)
    return _cut_in_groups(pruner, sorted(cuts, key=lambda cut: strengths[cut].sum()), aim, allowed)


def _cut_in_groups(
    pruner: _Pruner, cuts: list[np.ndarray], aim: float, allowed: float
) -> Iterator[float]:
    """Make the cuts that are affordable, in order. Yield the share done.

    Cuts join a group while a sample puts the loss within `aim`, and the group is made if the loss
    in all the episodes is within `allowed`. Groups double in size after a success, and are halved
    after a failure. So the many synapses that hardly matter go in a few of those costly trials.
    """
    waiting, size = deque(cuts), max(int(_FIRST_GROUP * len(cuts)), 1)
    while waiting:
        estimate = pruner.estimator(pruner.drafting_size)
        group: list[np.ndarray] = []
        while waiting and len(group) < size:
            cut = waiting.popleft()
            is_new = pruner.circuit.genome[cut].any()
            if is_new and estimate([np.concatenate([*group, cut])]).max() <= aim:
                group.append(cut)
            yield 1 - len(waiting) / len(cuts)
        size *= 2
        while group and not pruner.try_cutting(np.concatenate(group), allowed):
            size = max(len(group) // 2, 1)
            if len(group) == 1:
                break
            waiting.extendleft(reversed(group[size:]))
            del group[size:]


def _neuron_cuts(circuit: Circuit) -> list[np.ndarray]:
    nodes = [node for node in np.flatnonzero(circuit.in_use).tolist() if node not in circuit.motors]
    return _within_constraints(circuit, [circuit.genes_of(node) for node in nodes])


def _synapse_cuts(circuit: Circuit) -> list[np.ndarray]:
    return _within_constraints(circuit, list(np.unique(circuit.genes[circuit.connected])[:, None]))


def _within_constraints(circuit: Circuit, cuts: list[np.ndarray]) -> list[np.ndarray]:
    """Add to each cut the synapses that are tied to it, and leave out any that cannot be cut."""
    space = circuit.experiment.network.space
    if not space.unconstrained:
        return cuts
    cuts = [np.array([tied for gene in cut for tied in space.tied_to(gene)], int) for cut in cuts]
    return [cut[space.can_be_cut(cut)] for cut in cuts]


def _without(genome: np.ndarray, genes: np.ndarray) -> np.ndarray:
    lesioned = genome.copy()
    lesioned[genes] = 0
    return lesioned
