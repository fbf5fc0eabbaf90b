"""Turning a brain in its world into a dynamical system that can be analysed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.systems import Rule, System
from neurolab.core.trajectory import Trajectory
from neurolab.engine.channels import with_learned_weights
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Agent

NO_DYNAMICS = "This kind of brain has no dynamics to analyse. Choose one with memory."


@dataclass(frozen=True, eq=False)
class Dynamics:
    """One evolved brain as a dynamical system, from which its attractors can be found.

    It joins a genome, its experiment, and any neurons that are held at a fixed output.
    """

    experiment: Experiment
    genes: np.ndarray
    held: dict[int, float]

    @classmethod
    def of(cls, agent: Agent) -> "Dynamics | None":
        """Return an agent's dynamics, or None if its kind of brain has no update rule.

        Raises NeurolabError if the rule is a user's code that cannot be run.
        """
        if not cls.exists_for(agent.experiment):
            return None
        if reason := agent.experiment.brain.why_not_runnable:
            raise NeurolabError(reason)
        return cls(agent.experiment, agent.genes.astype(float), agent.held)

    @staticmethod
    def exists_for(experiment: Experiment) -> bool:
        return experiment.network.rule is not None

    @property
    def motor_neurons(self) -> list[int]:
        return self._rule.motor_neurons

    def with_gene(self, gene: int, value: float) -> "Dynamics":
        genes = self.genes.copy()
        genes[gene] = value
        return replace(self, genes=genes)

    def in_frame(self, trajectory: Trajectory, frame: int) -> "Dynamics":
        """Return the dynamics with the weights that the brain had learned by a frame, if any."""
        genes = with_learned_weights(self.genes, self.experiment.network.wiring, trajectory, frame)
        return self if genes is self.genes else replace(self, genes=genes)

    def frozen_at(self, senses: np.ndarray) -> System:
        """Return the dynamical system that the brain is while its sensors keep these values."""
        return self._rule.frozen_at(senses)

    def states(self, trajectory: Trajectory) -> np.ndarray:
        """Return the brain's state in each frame of a trajectory."""
        return self._rule.states(trajectory)

    @cached_property
    def _rule(self) -> Rule:
        network = self.experiment.network
        assert network.rule
        parts = {name: self.genes[genes] for name, genes in network.space.indices.items()}
        return network.rule(parts, self.held)
