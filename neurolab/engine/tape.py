"""Scoring a person's recorded actions with the same kernels that score a brain."""

import numpy as np

from neurolab.brains.base import Network
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.experiment import Experiment
from neurolab.jit.kernels import step_kernel
from neurolab.jit.rows import Floats, Integers, Rows, numbers_of


@step_kernel
def _play_tape(
    tape: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    """Act as a brain that outputs a person's recorded actions (`tape`) for the current step.

    Its one neuron counts the steps.
    """
    first = int(numbers_of(memory)[0]) * sizes[1]
    for i in range(sizes[1]):
        actions[i] = tape[first + i]
    memory[0] += 1.0


def tape_evaluator(experiment: Experiment) -> Evaluator:
    """Return an evaluator whose genomes are recorded actions: (steps + 1, actuators), flattened."""
    world = experiment.world
    count = len(world.ports.actuators)
    network = Network.scripted(_play_tape, (world.steps + 1) * count, np.array([1, count]))
    return evaluator_for(experiment, network=network)
