"""A linear map from sensors to actuators, with one layer of tanh neurons beside it."""

import math
from collections.abc import Mapping
from functools import partial

import numpy as np

from neurolab.brains.base import NO_GENE, Brain, Network, Wiring, hold, holding, wake_silent
from neurolab.brains.layered import activation_listing, softmax
from neurolab.brains.normaliser import Normaliser, normalise, normaliser_parts, normalising_listing
from neurolab.core.genes import GeneSpace, Part
from neurolab.core.listing import Assignment, Listing, weighing, zeros
from neurolab.core.ports import Ports
from neurolab.core.settings import MAX_NEURONS, setting
from neurolab.jit.dense import add_one
from neurolab.jit.kernels import step_kernel
from neurolab.jit.lane_math import tanh
from neurolab.jit.lanes import fma, splat
from neurolab.jit.rows import Floats, Integers, Rows, shifted

# The entries of `sizes`, after the number of neurons.
_SENSORS, _HIDDEN, _ACTUATORS, _NORMALISES, _ARE_CLASSES = range(1, 6)


@step_kernel
def think(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    sensors, hidden, actuators = sizes[_SENSORS], sizes[_HIDDEN], sizes[_ACTUATORS]
    direct_weights, inputs, outputs = genes, senses, memory + hidden
    biases = shifted(direct_weights, actuators * sensors)
    hidden_weights = shifted(biases, actuators)
    hidden_biases = shifted(hidden_weights, hidden * sensors)
    output_weights = shifted(hidden_biases, hidden)
    if sizes[_NORMALISES]:
        inputs = outputs + actuators
        normalise(shifted(output_weights, actuators * hidden), senses, sensors, inputs)
    for i in range(hidden):
        weights = shifted(hidden_weights, i * sensors)
        memory[i] = tanh(add_one(splat(hidden_biases[i]), weights, inputs, sensors))
    hold(held, memory)
    for i in range(actuators):
        total = add_one(splat(biases[i]), shifted(direct_weights, i * sensors), inputs, sensors)
        total = add_one(total, shifted(output_weights, i * hidden), memory, hidden)
        outputs[i] = total if sizes[_ARE_CLASSES] else fma(total, 0.5, 0.5)
    if sizes[_ARE_CLASSES]:
        softmax(outputs, actuators)
    hold(held, memory)
    for i in range(actuators):
        actions[i] = outputs[i]


def _listing(
    sizes: np.ndarray,
    parts: Mapping[str, np.ndarray],
    held: Mapping[int, float],
    memory: np.ndarray,
) -> Listing:
    sensors, hidden, actuators = sizes[[_SENSORS, _HIDDEN, _ACTUATORS]].tolist()
    listing, inputs, each = Listing(), "senses", (actuators,)
    if sizes[_NORMALISES]:
        listing, inputs = normalising_listing(parts, "normalised"), "normalised"
    listing += Listing(
        {"DIRECT_WEIGHTS": parts["direct_weights"], "BIASES": parts["biases"]},
        {"motors": zeros(actuators)},
        [
            Assignment("motors[i] = BIASES[i]", each, "The shortcut from sensors to actuators."),
            weighing("motors", "DIRECT_WEIGHTS", inputs, (actuators, sensors)),
        ],
    )
    if hidden:
        names = ("hidden_weights", "hidden_biases", "output_weights")
        steps = [
            Assignment("hidden[i] = HIDDEN_BIASES[i]", (hidden,), "The hidden neurons."),
            weighing("hidden", "HIDDEN_WEIGHTS", inputs, (hidden, sensors)),
            *activation_listing("tanh", "hidden", hidden).steps,
            *holding({at: value for at, value in held.items() if at < hidden}, "hidden"),
            weighing("motors", "OUTPUT_WEIGHTS", "hidden", (actuators, hidden)),
        ]
        constants = {name.upper(): parts[name] for name in names}
        listing += Listing(constants, {"hidden": zeros(hidden)}, steps)
    if sizes[_ARE_CLASSES]:
        listing += activation_listing("softmax", "motors", actuators)
    else:
        comment = "A sum of zero is the middle of an actuator's range."
        listing += Listing(
            steps=[Assignment("motors[i] = fused(motors[i], 0.5, 0.5)", each, comment)]
        )
    held_motors = {at - hidden: value for at, value in held.items() if at >= hidden}
    return listing + Listing(
        steps=[*holding(held_motors, "motors"), Assignment("actions[i] = motors[i]", each)]
    )


class Shortcut(Brain):
    """A feed-forward network whose sensors reach the actuators directly and through tanh neurons.

    An actuator gets 0.5 plus half of its sum, so sums from -1 to 1 span its range of 0 to 1.
    """

    kind = "shortcut"
    title = "Shortcut"

    neurons: int = setting(
        8,
        "The tanh neurons beside the direct weights. With 0, the brain is linear.",
        0,
        MAX_NEURONS,
        label="Hidden neurons",
    )
    normalise: bool = setting(
        True,
        "Centre and scale each sensor by its mean and deviation in the run so far.",
        label="Normalise sensors",
    )

    def connect(self, ports: Ports) -> Network:
        sensors, hidden, actuators = len(ports.sensors), self.neurons, len(ports.actuators)
        normalises = self.normalise and ports.has_time  # a table's columns are scaled already
        shapes = {"direct_weights": (actuators, sensors), "biases": (actuators,)}
        if hidden:
            shapes |= {"hidden_weights": (hidden, sensors), "hidden_biases": (hidden,)}
            shapes |= {"output_weights": (actuators, hidden)}
        spread = 1 / math.sqrt(sensors + hidden + 1)  # so that a random brain's sums are near ±1
        space = GeneSpace(
            *(Part(name, shape, spread=spread) for name, shape in shapes.items()),
            *(normaliser_parts(sensors) if normalises else ()),
        )
        count = hidden + actuators
        sizes = np.array(
            [count, sensors, hidden, actuators, normalises, ports.are_classes], np.int64
        )
        return Network(
            space,
            self._wiring(space.indices, ports),
            wake_silent,
            think,
            sizes,
            count + sensors,
            listing=partial(_listing, sizes),
            normaliser=Normaliser.in_space(space) if normalises else None,
        )

    def _wiring(self, genes: Mapping[str, np.ndarray], ports: Ports) -> Wiring:
        hidden = self.neurons
        names = (*(f"h{i + 1}" for i in range(hidden)), *ports.actuators)
        synapses = np.full((len(names), len(names)), NO_GENE)
        inputs, biases = genes["direct_weights"], genes["biases"]
        if hidden:
            synapses[hidden:, :hidden] = genes["output_weights"]
            inputs = np.vstack([genes["hidden_weights"], inputs])
            biases = np.concatenate([genes["hidden_biases"], biases])
        return Wiring(names, synapses, inputs, {"bias": biases})
