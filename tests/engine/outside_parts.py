"""A brain and a search from outside the package. The guide's example is the world."""

import numpy as np

from neurolab.brains.base import NO_GENE, Brain, Network, Wiring, hold, wake_silent
from neurolab.core.genes import GeneSpace, Part
from neurolab.core.seeding import uniform
from neurolab.core.settings import setting
from neurolab.jit.kernels import step_kernel
from neurolab.jit.lane_math import sigmoid
from neurolab.jit.rows import Floats, Integers, Rows
from neurolab.optimizers.base import Optimizer, Population, StateArray


@step_kernel
def think(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    neurons, sensors = sizes[0], sizes[1]
    for i in range(neurons):
        memory[i] = genes[neurons * sensors + i]
        for j in range(sensors):
            memory[i] += genes[i * sensors + j] * senses[j]
        memory[i] = sigmoid(memory[i])
    hold(held, memory)
    for i in range(neurons):
        actions[i] = memory[i]


class Reflex(Brain):
    """Each actuator is wired straight to the sensors."""

    kind = "reflex"
    title = "Reflex"

    limit: float = setting(8.0, "The largest weight.", 1, 100)

    def connect(self, ports):
        neurons, sensors = len(ports.actuators), len(ports.sensors)
        space = GeneSpace(
            Part("weights", (neurons, sensors), low=-self.limit, high=self.limit),
            Part("biases", (neurons,), low=-self.limit, high=self.limit),
        )
        wiring = Wiring(
            ports.actuators,
            np.full((neurons, neurons), NO_GENE),
            space.indices["weights"],
            {"bias": space.indices["biases"]},
        )
        return Network(space, wiring, wake_silent, think, np.array([neurons, sensors]), neurons)


class Shrinking(Optimizer):
    """Tries points in a box around the best, and shrinks the box."""

    kind = "shrinking"
    title = "Shrinking box"

    tries: int = setting(20, "Individuals in a generation.", 2, 1000)
    shrink: float = setting(0.95, "The share of the box that is kept.", 0.1, 1)

    @property
    def generation_size(self):
        return self.tries

    def state_arrays(self, space):
        return {
            "centre": StateArray(np.float32, (space.size,)),
            "box": StateArray(np.float64, (1,)),
        }

    def begin(self, space, ancestor):
        centre = np.zeros(space.size, np.float32) if ancestor is None else ancestor
        return {"centre": centre, "box": np.ones(1)}

    def ask(self, space, state, key, cancel):
        offsets = state["box"] * (2 * uniform(key, self.tries, space.size) - 1)
        genomes = (state["centre"] + offsets).clip(*space.bounds(slice(None)))
        return Population.of_founders(genomes.astype(np.float32))

    def tell(self, state, population, ranking):
        return {"centre": population.genomes[ranking.order[0]], "box": state["box"] * self.shrink}
