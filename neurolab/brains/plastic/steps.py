"""A plastic network's kernels.

A step first changes each weight, from the activity of the step before. It then updates the hidden
neurons, the actuators' neurons and the modulator, each group from the newest outputs.

The genome holds the weights, the plasticities, each learning neuron's rule, and the biases. A row
of weights has the sensors first, and then every neuron but the modulator.
"""

from typing import Any, NamedTuple

from numba.extending import overload

from neurolab.brains.base import hold
from neurolab.core.seeding import uniform_at
from neurolab.jit.kernels import declare_across_genomes, inline, step_kernel
from neurolab.jit.lane_math import clamp
from neurolab.jit.lanes import WIDTH, Lanes, fma, splat, where
from neurolab.jit.rows import Floats, Integers, Rows, RowsType, numbers_of, shifted

LARGEST_WEIGHT = 10.0
LARGEST_SENSE = 1e6  # so that no product overflows, and a rate of 0 always changes nothing
RULE_TERMS = 4
NEURONS, SENSORS, ACTUATORS, LEARNERS, IS_BORN_RANDOM, FREEZE_STEP = range(6)  # places in `sizes`


class Layout(NamedTuple):
    """The first row of each part of a plastic network's memory, after the neurons' outputs."""

    now: int  # what each synapse carries: the senses, and then the outputs
    before: int  # the same, one step earlier
    age: int  # in steps
    seed: int  # of the weights at birth
    spare: int
    zero: int
    weights: int
    rates: int
    end: int


@inline
def layout_of(sizes: Integers) -> Layout:
    neurons, senders = sizes[NEURONS], sizes[SENSORS] + sizes[LEARNERS]
    age = neurons + 2 * senders
    weights = age + 4
    rates = weights + neurons * senders
    end = rates + sizes[LEARNERS] * senders
    return Layout(neurons, neurons + senders, age, age + 1, age + 2, age + 3, weights, rates, end)


def _shaped_like(genes: Any, rows: Rows) -> Any:
    """View rows as room for values that depend on the genes alone.

    Where all lanes share one genome, each value takes one number and not a row. That halves the
    memory that a step goes through.
    """


@overload(_shaped_like)
def _compile_shaped_like(genes, rows):  # type: ignore[no-untyped-def]  # numba compares signatures
    if isinstance(genes, RowsType):
        return lambda genes, rows: rows
    return lambda genes, rows: numbers_of(rows)


@inline
def _squash(drive: Lanes) -> Lanes:
    """Return a curve close to tanh, which is exactly 0 at 0 and reaches ±1 at ±3."""
    x = clamp(drive, -3.0, 3.0)
    square = x * x
    return x * (square + 27.0) / fma(square, 9.0, 27.0)


@step_kernel
def wake(genes: Floats, sizes: Integers, time_step: float, memory: Rows) -> None:
    at, senders = layout_of(sizes), sizes[SENSORS] + sizes[LEARNERS]
    synapses, learning = sizes[NEURONS] * senders, sizes[LEARNERS] * senders
    weights, spare, seeds = memory + at.weights, memory + at.spare, numbers_of(memory + at.seed)
    rates = _shaped_like(genes, memory + at.rates)
    for row in range(at.seed):
        memory[row] = 0.0
    memory[at.zero] = 0.0
    for synapse in range(synapses):
        weights[synapse] = genes[synapse]
    for synapse in range(learning):
        plasticity = splat(genes[synapses + synapse])
        exists = abs(weights[synapse]) > 0.0
        spare[0] = where(exists, plasticity * plasticity * plasticity, 0.0)
        rates[synapse] = _shaped_like(genes, spare)[0]
        if sizes[IS_BORN_RANDOM]:
            for lane in range(WIDTH):
                numbers_of(spare)[lane] = 2.0 * uniform_at(int(seeds[lane]), synapse) - 1.0
            weights[synapse] *= spare[0]


@step_kernel
def think(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    neurons, sensors, learners = sizes[NEURONS], sizes[SENSORS], sizes[LEARNERS]
    at, senders, hidden = layout_of(sizes), sensors + learners, learners - sizes[ACTUATORS]
    outputs, now, before = memory, memory + at.now, memory + at.before
    weights, rates = memory + at.weights, _shaped_like(genes, memory + at.rates)
    rules = shifted(genes, (neurons + learners) * senders)
    biases = shifted(rules, RULE_TERMS * learners)

    hold(held, outputs)
    for i in range(sensors):
        before[i] = now[i]
        now[i] = clamp(senses[i], -LARGEST_SENSE, LARGEST_SENSE)
    for i in range(learners):
        before[sensors + i] = now[sensors + i] = outputs[i]
    is_learning = 0 < numbers_of(memory + at.age)[0] <= sizes[FREEZE_STEP]
    memory[at.age] += 1.0
    modulation = outputs[learners] if neurons > learners else splat(1.0)

    for group in range(2):
        first, end = (hidden, learners) if group else (0, hidden)
        for i in range(first, end):
            own, drive = weights + i * senders, splat(biases[i])
            if is_learning:
                rule, post = shifted(rules, RULE_TERMS * i), outputs[i]
                slope = modulation * fma(rule[0], post, rule[1])
                offset = modulation * fma(rule[2], post, rule[3])
                own_rates = shifted(rates, i * senders)
                for j in range(senders):
                    weight = fma(own_rates[j], fma(slope, before[j], offset), own[j])
                    own[j] = weight = clamp(weight, -LARGEST_WEIGHT, LARGEST_WEIGHT)
                    drive = fma(weight, now[j], drive)
            else:
                drive = _add_synapses(drive, own, now, senders)
            outputs[i] = drive
        for i in range(first, end):  # in a loop of their own, the slow divisions overlap
            outputs[i] = _squash(outputs[i])
        hold(held, outputs)
        for i in range(first, end):
            now[sensors + i] = outputs[i]
    if neurons > learners:
        drive = _add_synapses(splat(biases[learners]), weights + learners * senders, now, senders)
        outputs[learners] = _squash(drive)
        hold(held, outputs)
    for i in range(learners - hidden):
        actions[i] = fma(outputs[hidden + i], 0.5, 0.5)


@inline
def _add_synapses(drive: Lanes, weights: Rows, signals: Rows, count: int) -> Lanes:
    for j in range(count):
        drive = fma(weights[j], signals[j], drive)
    return drive


declare_across_genomes(wake, think)
