"""The kernels that every user's brain shares. They take the weighted sums, and call its code.

A brain's memory is columns, each with a number for every neuron in every lane: the outputs, the
drives, and then those that `BrainOutline.numbers` names. `sizes` holds the counts below, each
actuator's neuron, and then the *link*, which says how to reach the user's code.
"""

import numpy as np

from neurolab.brains.base import hold
from neurolab.jit.columns import call_on_columns
from neurolab.jit.dense import weigh
from neurolab.jit.kernels import (
    Cube64,
    Indices,
    Matrix64,
    declare_across_genomes,
    inline,
    kernel,
    step_kernel,
)
from neurolab.jit.lane_math import clamp
from neurolab.jit.lanes import WIDTH, where
from neurolab.jit.programs import pointer_as
from neurolab.jit.rows import Floats, Integers, Rows, call, numbers_of, pointer_to, shifted

OUTPUTS, DRIVES, FIRST_NUMBER = range(3)  # columns
_NEURONS, _SENSORS, _ACTUATORS, _FIRST_GENE, _GENES, _MOTORS = range(6)
# The link begins with the address of each task's machine code, or 0 if Python is to do the task.
START, STEP, OUTPUT = range(3)
# PYTHON is the address of a callback. Nothing runs while FAULT is set, as it is in a blank link.
PYTHON, FAULT, TIME_STEP, IS_DOUBLE, IS_TOLERANT, LINK_SIZE = range(3, 9)
NOT_READY = -1
_LARGEST_DRIVE = 1e30


def sizes_for(
    neurons: int, sensors: int, motors: list[int], numbers: int, genes: int
) -> np.ndarray:
    """Pack a brain's dimensions and a blank link. The last `genes` of its `numbers` evolve."""
    link = np.zeros(LINK_SIZE, np.int64)
    link[FAULT] = NOT_READY
    counts = [neurons, sensors, len(motors), FIRST_NUMBER + numbers - genes, genes]
    return np.array([*counts, *motors, *link], np.int64)


@inline
def _apply(link: Integers, task: int, columns: Floats, count: int) -> None:
    """Do a task for `count` neurons. Python does it for any that machine code cannot finish."""
    if link[FAULT]:
        return
    failure = 0
    if link[task]:
        time_step = pointer_as(link, np.float64)[TIME_STEP]
        failure = call_on_columns(link[task], columns, count, time_step)
    if failure or not link[task]:
        call(link[PYTHON], (link, task, columns, count, failure))


@inline
def _link_in(sizes: Integers) -> Integers:
    return shifted(sizes, _MOTORS + sizes[_ACTUATORS])


@step_kernel
def wake(genes: Floats, sizes: Integers, time_step: float, memory: Rows) -> None:
    neurons = sizes[_NEURONS]
    own_genes = shifted(genes, neurons * (neurons + sizes[_SENSORS]))
    for row in range(sizes[_FIRST_GENE] * neurons):
        memory[row] = 0.0
    for row in range(sizes[_GENES] * neurons):
        memory[sizes[_FIRST_GENE] * neurons + row] = own_genes[row]
    _apply(_link_in(sizes), START, numbers_of(memory), neurons * WIDTH)


@step_kernel
def think(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    neurons = sizes[_NEURONS]
    outputs, drives = memory, memory + DRIVES * neurons
    hold(held, outputs)  # `wake` does not apply the held outputs
    weigh(genes, outputs, neurons, drives, neurons, False)
    weigh(shifted(genes, neurons * neurons), senses, sizes[_SENSORS], drives, neurons, True)
    # A lane whose episode has ended runs on, and its sensors may then read anything.
    for i in range(neurons):
        drives[i] = where(abs(drives[i]) < _LARGEST_DRIVE, drives[i], 0.0)
    _apply(_link_in(sizes), STEP, numbers_of(memory), neurons * WIDTH)
    hold(held, outputs)
    for i in range(sizes[_ACTUATORS]):
        actions[i] = clamp(outputs[sizes[_MOTORS + i]], 0.0, 1.0)


declare_across_genomes(wake, think)


@kernel
def apply_once(link: Indices, task: int, address: int, count: int) -> None:
    """Do a task for the columns at `address`, of either precision."""
    _apply(pointer_to(link), task, address, count)


@kernel
def run_frozen(
    link: Indices, weights: Matrix64, inputs: Matrix64, columns: Cube64, steps: int, path: Cube64
) -> None:
    """Step several copies of a circuit, each with constant inputs, in double precision.

    `columns` is (columns, copies, neurons). A copy in which a neuron fails ends with NaN outputs.
    If `path` is not empty, it gets the first copy's state after each step.
    """
    _, copies, neurons = columns.shape
    _apply(pointer_to(link), OUTPUT, pointer_to(columns), copies * neurons)
    for step in range(steps):
        failed = 0
        for copy in range(copies):
            for i in range(neurons):
                drive = inputs[copy, i]
                for j in range(neurons):
                    drive += weights[i, j] * columns[OUTPUTS, copy, j]
                columns[DRIVES, copy, i] = drive
            failed += np.isnan(columns[DRIVES, copy, 0])
        if failed == copies:
            return
        _apply(pointer_to(link), STEP, pointer_to(columns), copies * neurons)
        for variable in range(path.shape[1] if len(path) else 0):
            for i in range(neurons):
                path[step, variable, i] = columns[FIRST_NUMBER + variable, 0, i]
