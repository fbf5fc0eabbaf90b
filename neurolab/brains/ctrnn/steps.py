"""A CTRNN's update in a world: as kernels, and as a listing for exported code.

`sizes` holds the counts of neurons, sensors and actuators, a flag for Euler's update, and a flag
for gains. For `think_listed`, each actuator's neuron follows. Then come each neuron's synapses and
inputs, each as a count followed by (gene, sender) pairs.
"""

from collections.abc import Mapping

import numpy as np

from neurolab.brains.base import NO_GENE, hold, holding
from neurolab.core.listing import Assignment, Listing, weighing, zeros
from neurolab.jit.dense import weigh
from neurolab.jit.kernels import declare_across_genomes, inline, step_kernel
from neurolab.jit.lane_math import sigmoid
from neurolab.jit.lanes import WIDTH, Lanes, fma, splat
from neurolab.jit.rows import Floats, Integers, Rows, numbers_of, shifted
from neurolab.jit.scalar_math import exp
from neurolab.jit.sparse_tiles import SparseTiles, fill_tiles, tiles_in, weigh_tiles

_IS_EULER, _HAS_GAINS, _MOTORS = 3, 4, 5


def sizes_for(
    synapses: np.ndarray, inputs: np.ndarray, motors: list[int], is_euler: bool, has_gains: bool
) -> np.ndarray:
    """Pack a CTRNN's dimensions and connections into the integer array that its kernels read.

    `synapses` and `inputs` hold gene indices, or NO_GENE where there is no connection.
    """
    sizes = [len(synapses), inputs.shape[1], len(motors), is_euler, has_gains, *motors]
    for rows in zip(synapses, inputs, strict=True):
        for genes in rows:
            senders = np.flatnonzero(genes != NO_GENE)
            sizes += [len(senders), *np.c_[genes[senders], senders].ravel().tolist()]
    return np.array(sizes, np.int64)


@inline
def _output(state: Lanes, biases: Floats, sizes: Integers, neuron: int) -> Lanes:
    if sizes[_HAS_GAINS]:
        return sigmoid((state + biases[neuron]) * biases[2 * sizes[0] + neuron])
    return sigmoid(state + biases[neuron])


@step_kernel
def wake(genes: Floats, sizes: Integers, time_step: float, memory: Rows) -> None:
    _wake(genes, sizes, time_step, memory)


@inline
def _wake(genes: Floats, sizes: Integers, time_step: float, memory: Rows) -> None:
    neurons, sensors = sizes[0], sizes[1]
    biases = shifted(genes, neurons * (neurons + sensors))
    outputs, states, leaks = memory, memory + neurons, memory + 2 * neurons
    for i in range(neurons):
        states[i] = 0.0
        outputs[i] = _output(splat(0.0), biases, sizes, i)
        leaks[i] = biases[neurons + i]  # the time constants follow the biases
        lanes = numbers_of(leaks + i)
        before, leak = 0.0, 0.0
        for lane in range(WIDTH):
            if lanes[lane] != before:
                before = lanes[lane]
                # By the exponential rule, a state never overshoots its drive, however small τ is.
                leak = time_step / before if sizes[_IS_EULER] else 1.0 - exp(-time_step / before)
            lanes[lane] = leak


@step_kernel
def think(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    """Advance a fully connected circuit with no gains by one step."""
    neurons = sizes[0]
    outputs, drives = memory, memory + 3 * neurons
    hold(held, outputs)  # `wake` does not apply the held outputs
    weigh(genes, outputs, neurons, drives, neurons, False)
    _finish_step(genes, sizes, held, senses, memory, actions)


@step_kernel
def wake_sparse(genes: Floats, sizes: Integers, time_step: float, memory: Rows) -> None:
    _wake(genes, sizes, time_step, memory)
    fill_tiles(_sparse_synapses(sizes, memory), genes, sizes[0], sizes[0])


@step_kernel
def think_sparse(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    """Advance a fully connected circuit by one step, skipping synapses whose weight is zero.

    No sensor is skipped, because a sensor might read infinity.
    """
    neurons = sizes[0]
    outputs, drives, synapses = memory, memory + 3 * neurons, _sparse_synapses(sizes, memory)
    hold(held, outputs)
    weigh_tiles(synapses, outputs, drives, neurons)
    _finish_step(genes, sizes, held, senses, memory, actions)


@inline
def _sparse_synapses(sizes: Integers, memory: Rows) -> SparseTiles:
    neurons = sizes[0]
    return tiles_in(memory + 4 * neurons, neurons, neurons)


@inline
def _finish_step(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    """Add the sensors' input to the recurrent drives, then update states, outputs and actions."""
    neurons, sensors, actuators = sizes[0], sizes[1], sizes[2]
    sensor_weights = shifted(genes, neurons * neurons)
    biases = shifted(sensor_weights, neurons * sensors)
    outputs, states = memory, memory + neurons
    leaks, drives = memory + 2 * neurons, memory + 3 * neurons

    weigh(sensor_weights, senses, sensors, drives, neurons, True)
    for i in range(neurons):
        state = fma(drives[i] - states[i], leaks[i], states[i])
        states[i], outputs[i] = state, sigmoid(state + biases[i])
    hold(held, outputs)
    for i in range(actuators):
        actions[i] = outputs[i]


@inline
def _add_listed(total: Lanes, genes: Floats, listed: Integers, senders: Rows) -> Lanes:
    for pair in range(listed[0]):
        total = fma(genes[listed[1 + 2 * pair]], senders[listed[2 + 2 * pair]], total)
    return total


@step_kernel
def think_listed(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    """Advance a circuit of any structure by one step, summing in the same order as `think`."""
    neurons, sensors, actuators = sizes[0], sizes[1], sizes[2]
    biases = shifted(genes, neurons * (neurons + sensors))
    outputs, states, leaks = memory, memory + neurons, memory + 2 * neurons

    hold(held, outputs)
    listed = shifted(sizes, _MOTORS + actuators)
    for i in range(neurons):
        drive = _add_listed(splat(0.0), genes, listed, outputs)
        listed = shifted(listed, 1 + 2 * listed[0])
        drive = _add_listed(drive, genes, listed, senses)
        listed = shifted(listed, 1 + 2 * listed[0])
        states[i] = fma(drive - states[i], leaks[i], states[i])
    for i in range(neurons):
        outputs[i] = _output(states[i], biases, sizes, i)
    hold(held, outputs)
    for i in range(actuators):
        actions[i] = outputs[sizes[_MOTORS + i]]


declare_across_genomes(wake, think, think_listed)


def listing(
    motors: list[int],
    parts: Mapping[str, np.ndarray],
    held: Mapping[int, float],
    memory: np.ndarray,
) -> Listing:
    """Describe one step of the circuit as statements, from which code is exported."""
    outputs, states, leaks, _ = memory.reshape(4, -1)
    each = (len(outputs),)
    constants = {name.upper(): parts[name] for name in parts if name != "time_constants"}
    if "gains" in parts:
        squashing = [
            Assignment("outputs[i] = states[i] + BIASES[i]", each),
            Assignment("outputs[i] = outputs[i] * GAINS[i]", each),
            Assignment("outputs[i] = sigmoid(outputs[i])", each),
        ]
    else:
        squashing = [Assignment("outputs[i] = sigmoid(states[i] + BIASES[i])", each)]
    return Listing(
        constants | {"LEAKS": leaks},
        {"outputs": outputs, "states": states, "drives": zeros(len(outputs))},
        [
            *holding(held, "outputs"),
            Assignment(
                "drives[i] = 0", each, "Each neuron is driven by every neuron and every sensor."
            ),
            weighing("drives", "WEIGHTS", "outputs", parts["weights"].shape),
            weighing("drives", "SENSOR_WEIGHTS", "senses", parts["sensor_weights"].shape),
            Assignment(
                "states[i] = fused(drives[i] - states[i], LEAKS[i], states[i])",
                each,
                "A state moves towards its drive, by a share that its time constant sets.",
            ),
            *squashing,
            *holding(held, "outputs"),
            *(Assignment(f"actions[{i}] = outputs[{neuron}]") for i, neuron in enumerate(motors)),
        ],
        activity="outputs",
    )
