"""The numbers that a picture of a brain gives its synapses, at one moment of an episode."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from neurolab.brains.base import NO_GENE
from neurolab.core.errors import NeurolabError
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import History
from neurolab.engine.replay import Agent, Replay
from neurolab.figures.weight_scale import WeightScale

WeightView = Literal["now", "birth", "rates"]


@dataclass(frozen=True, eq=False)
class ShownWeights:
    """A brain's weights at a frame or at birth, or its learning rates, with their colour scale.

    Attributes:
        values: Laid out like the genome. For a brain that does not learn, it is the genome.
        caption: Says what the values are. It is empty for a brain that does not learn.
    """

    values: np.ndarray
    scale: WeightScale
    caption: str = ""
    are_rates: bool = False

    @classmethod
    def of(
        cls, replay: Replay, frame: int, view: WeightView = "now", history: History | None = None
    ) -> "ShownWeights":
        agent = replay.agent
        if view == "rates":
            scale = WeightScale.covering(_rates_by_gene(agent.unedited or agent))
            return cls(_rates_by_gene(agent), scale, "learning rates", are_rates=True)
        scale = WeightScale.of(agent, history)
        if not learns(agent.experiment):
            return cls(agent.genes, scale)
        frame = 0 if view == "birth" else frame
        moment = replay.axis.reading(frame) if frame else "birth"
        return cls(replay.genes_at(frame), scale, f"weights at {moment}")


def learns(experiment: Experiment) -> bool:
    """Return whether an experiment's brains change their weights during an episode."""
    return experiment.network.plasticity is not None


def _rates_by_gene(agent: Agent) -> np.ndarray:
    """Return an array like the genome, with each synapse's learning rate in place of its weight."""
    network = agent.experiment.network
    if network.plasticity is None:
        raise NeurolabError("this brain does not learn, so it has no learning rates")
    rates, genes = np.zeros_like(agent.genes), network.wiring.weights
    rates[genes[genes != NO_GENE]] = network.plasticity.rates(agent.genes)[genes != NO_GENE]
    return rates
