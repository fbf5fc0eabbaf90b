"""Removing, by lesions, every neuron and synapse that a brain can spare."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, repeat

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
_USUAL_ROUNDS = 5
_SAMPLE = 128  # episodes that put the lesions in order
_HOPELESS = 0.15  # a lesion that costs this much more than the tolerance in the sample is not tried
_AT_ONCE = 16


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
    """Cut neurons and synapses, the least missed first, until none more can go.

    All the cuts together may lower the share of episodes that go well by `tolerance`, and the
    fitness by that share of its distance from the fitness with no synapses, or of the error, where
    fitness is an error and that is less. No weight is changed but to zero.
    The test episodes play no part in the choice.
    """
    evaluator = evaluator_for(agent.experiment, default_threads())
    original = circuit = Circuit(agent.experiment, agent.genes)
    scorer = _LesionScorer(evaluator, original, agent.held, cancel)
    for number, share in enumerate(chain(_EARLY_ROUNDS, repeat(1.0))):
        count = circuit.synapse_count
        for done, left in _round(scorer, circuit, share * tolerance):
            circuit = left
            progress(int(100 * (number + done)), 100 * max(_USUAL_ROUNDS, number + 1))
        if share == 1 and circuit.synapse_count == count:
            break
    before, after = (
        assess(evaluator, each.genome, cancel=cancel, held=agent.held)
        for each in (original, circuit)
    )
    progress(1, 1)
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


class _LesionScorer:
    """Measures how much worse a brain does with parts removed than it does intact.

    The losses are scaled so that they can be compared with the tolerance of `simplify`.
    """

    def __init__(
        self, evaluator: Evaluator, intact: Circuit, held: dict[int, float], cancel: Cancel
    ) -> None:
        self._evaluator, self._held, self._cancel = evaluator, held, cancel
        self.episodes = choosing_episodes(evaluator)
        self.sample = Episodes(self.episodes.starts[:: max(len(self.episodes) // _SAMPLE, 1)])
        self._intact = {
            each: self._score(intact.genome[None], each) for each in (self.episodes, self.sample)
        }
        blank = _without(intact.genome, intact.genes[intact.connected])
        fitness = self._intact[self.episodes][0, 0]
        scale = abs(fitness - self._score(blank[None], self.episodes)[0, 0])
        if evaluator.experiment.task.fitness_is_error:  # a close fit's error is far below that
            scale = min(scale, abs(fitness)) or scale
        self._scales = np.array([[scale if 0 < scale < np.inf else 1.0], [1.0]])

    def losses(self, genomes: np.ndarray, episodes: Episodes) -> np.ndarray:
        """Return each genome's loss of fitness and of success, as (2, genomes). NaN loses all."""
        losses = (self._intact[episodes] - self._score(genomes, episodes)) / self._scales
        return np.where(np.isnan(losses), np.inf, losses)

    def _score(self, genomes: np.ndarray, episodes: Episodes) -> np.ndarray:
        scores = self._evaluator.score(genomes, episodes, self._cancel, self._held)
        return np.array([scores.fitness, self._evaluator.successes(scores)], float)


def _round(
    scorer: _LesionScorer, circuit: Circuit, allowed: float
) -> Iterator[tuple[float, Circuit]]:
    """Try removing each neuron, then each synapse. Yield the progress and the circuit so far."""
    neurons = [
        circuit.genes_of(node)
        for node in np.flatnonzero(circuit.in_use).tolist()
        if node not in circuit.motors
    ]
    cuts = [*neurons, *np.unique(circuit.genes[circuit.connected])[:, None]]
    if (space := circuit.experiment.network.space).unconstrained:  # tied synapses go together
        cuts = [
            np.array([tied for gene in cut for tied in space.tied_to(gene)], int) for cut in cuts
        ]
        cuts = [cut[space.can_be_cut(cut)] for cut in cuts]
    costs = np.empty((2, len(cuts)))
    for first in range(0, len(cuts), _AT_ONCE):
        some = slice(first, first + _AT_ONCE)
        genomes = np.array([_without(circuit.genome, cut) for cut in cuts[some]])
        costs[:, some] = scorer.losses(genomes, scorer.sample)
        yield 0.3 * first / len(cuts), circuit
    is_synapse = np.arange(len(cuts)) >= len(neurons)
    order = [
        index
        for index in np.lexsort((costs.sum(0), is_synapse))
        if costs[:, index].max() <= allowed + _HOPELESS
    ]
    for done, index in enumerate(order, 1):
        if circuit.genome[cuts[index]].any():
            cut = Circuit(circuit.experiment, _without(circuit.genome, cuts[index]))
            genome = _without(cut.genome, cut.dead_ends())
            if scorer.losses(genome[None], scorer.episodes).max() <= allowed:
                circuit = Circuit(circuit.experiment, genome)
        yield 0.3 + 0.7 * done / len(order), circuit


def _without(genome: np.ndarray, genes: np.ndarray) -> np.ndarray:
    lesioned = genome.copy()
    lesioned[genes] = 0
    return lesioned
