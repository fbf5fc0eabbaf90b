"""Lists of the kernels that an experiment needs, the slowest to compile first, for precompiling."""

from neurolab.core import genes, seeding
from neurolab.engine.evaluators import scores
from neurolab.engine.evaluators.rollout import rollout
from neurolab.engine.experiment import Experiment
from neurolab.jit.kernels import Kernel, kernels_in


def kernels_to_play(experiment: Experiment) -> list[Kernel]:
    """Return the kernels needed to play one episode of a random brain."""
    network = experiment.network
    shared = kernels_in(scores.__name__, genes.__name__, seeding.__name__)
    return [rollout, *experiment.world.kernels, network.think, network.wake, *shared]


def kernels_to_evolve(experiment: Experiment) -> list[Kernel]:
    return [*kernels_to_play(experiment), *kernels_in(type(experiment.optimizer).__module__)]
