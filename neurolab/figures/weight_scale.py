"""The colour scale of weights. A run has one, so that growing weights can be seen to grow."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from neurolab.brains.base import NO_GENE
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import History
from neurolab.engine.replay import Agent

_ROUND_LIMITS = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
_EXACT_BITS = 8  # every generation up to 2⁸ is read, and then 2⁷ more each time the run doubles
# For each history: how many generations have been read, and the largest weight among them.
_READ: WeakKeyDictionary[History, tuple[int, float]] = WeakKeyDictionary()


@dataclass(frozen=True)
class WeightScale:
    """A colour scale from `-limit` to `limit`. A weight beyond it gets the colour of its end."""

    limit: float
    is_of_run: bool = False

    @classmethod
    def of(cls, agent: Agent, history: History | None = None) -> "WeightScale":
        """Return the scale of the run if the agent is from it, or else a scale of the agent's own.

        Edits never change the scale, so that changing one weight leaves the others' colours alone.
        A brain that learns gets the whole range that its weights can reach.
        """
        if plasticity := agent.experiment.network.plasticity:
            return cls(plasticity.limit)
        if history and agent.generation is not None:
            return cls(run_limit(history), is_of_run=True)
        original = agent.unedited or agent
        return cls(genome_limit(original.experiment, original.genes))

    @classmethod
    def covering(cls, values: np.ndarray) -> "WeightScale":
        """Return a scale with a round limit that none of the values exceeds."""
        return cls(_rounded_up(_largest(values, np.arange(len(values)))))

    def describe(self) -> str:
        return f"±{self.limit:g}" + (", the same for the whole run" if self.is_of_run else "")


def genome_limit(experiment: Experiment, genome: np.ndarray) -> float:
    """Return a round number that no weight or bias of this genome exceeds."""
    return _rounded_up(_largest(genome, _coloured_genes(experiment)))


def run_limit(history: History) -> float:
    """Return a round number that covers the weights of the best brains of a run.

    The limit never falls as the run goes on. Each call reads only the generations that are new.
    """
    length, champion = len(history), history.champion
    if history.eras and (plasticity := history.eras[-1].experiment.network.plasticity):
        return plasticity.limit
    read, largest = _READ.get(history, (0, 0.0))
    if read < length and champion:
        experiment = history.eras[-1].experiment
        network = experiment.network
        # Where each genome has a wiring of its own, the weights are the genes that mutation varies.
        genes = network.space.variable if network.of_genome else _coloured_genes(experiment)
        stored = {history.stored_best_up_to(number) for number in _sampled(read, length)}
        bests = [history.stored_best(number) for number in stored if number]
        sizes = (_largest(best, genes) for best in (*bests, champion.genes) if best is not None)
        largest = max(largest, *sizes)
        _READ[history] = length, largest
    return _rounded_up(largest)


def _sampled(after: int, last: int) -> Iterator[int]:
    """Yield the generations to read: all the early ones, and then ever fewer."""
    number = after
    while True:
        stride = 1 << max(number.bit_length() - _EXACT_BITS, 0)
        number += stride - number % stride
        if number > last:
            return
        yield number


def _coloured_genes(experiment: Experiment) -> np.ndarray:
    blocks = experiment.network.wiring.blocks(experiment.world.ports.sensors)
    genes = np.concatenate([block.genes.ravel() for block in blocks if not block.unit])
    return genes[genes != NO_GENE]


def _largest(genome: np.ndarray, genes: np.ndarray) -> float:
    sizes = np.abs(genome[genes])
    return float(sizes.max(initial=0, where=np.isfinite(sizes)))


def _rounded_up(size: float) -> float:
    if size <= 0:
        return 1.0
    power = 10.0 ** math.floor(math.log10(size))
    limit = next(each * power for each in _ROUND_LIMITS if each * power >= size * (1 - 1e-6))
    return float(f"{limit:.2g}")
