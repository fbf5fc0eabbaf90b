"""A layered network in float64, one row of data at a time, with its gradient.

`sizes` is (neurons, inputs, layers), and then each layer's neurons and activation.
"""

import numpy as np

from neurolab.jit.kernels import Indices, Matrix64, Vector64, allocating_kernel, inline
from neurolab.jit.scalar_math import exp

ACTIVATIONS = ("linear", "relu", "sigmoid", "tanh")
LINEAR, RELU, SIGMOID, TANH, SOFTMAX = range(5)  # softmax is for an output layer of classes


@inline
def _activate(activation: int, x: float) -> float:
    if activation == RELU:
        return max(x, 0.0)
    if activation == SIGMOID:
        return 1.0 / (1.0 + exp(-x))
    if activation == TANH:
        return 2.0 / (1.0 + exp(-2.0 * x)) - 1.0
    return x


@inline
def _slope(activation: int, output: float) -> float:
    if activation == RELU:
        return 1.0 if output > 0.0 else 0.0
    if activation == SIGMOID:
        return output * (1.0 - output)
    if activation == TANH:
        return 1.0 - output * output
    return 1.0


@inline
def _softmax(values: Vector64) -> None:
    top, total = values[0], 0.0
    for value in values:
        top = max(top, value)
    for i in range(len(values)):
        values[i] = exp(values[i] - top)
        total += values[i]
    for i in range(len(values)):
        values[i] /= total


@inline
def _fill(genes: Vector64, sizes: Indices, inputs: Vector64, values: Vector64) -> None:
    """Run the network forward, filling `values` with the inputs and then each neuron's output."""
    gene, below, columns = 0, 0, sizes[1]
    for j in range(columns):
        values[j] = inputs[j]
    for layer in range(sizes[2]):
        neurons, activation = sizes[3 + 2 * layer], sizes[4 + 2 * layer]
        for i in range(neurons):
            total = genes[gene + neurons * columns + i]
            for j in range(columns):
                total += genes[gene + i * columns + j] * values[below + j]
            values[below + columns + i] = _activate(activation, total)
        gene, below, columns = gene + neurons * (columns + 1), below + columns, neurons
    if sizes[-1] == SOFTMAX:
        _softmax(values[below:])


@allocating_kernel
def forward(genes: Vector64, sizes: Indices, inputs: Matrix64) -> Matrix64:
    """Return a row of outputs for each row of inputs."""
    values, outputs = np.empty(sizes[1] + sizes[0]), np.empty((len(inputs), sizes[-2]))
    for row in range(len(inputs)):
        _fill(genes, sizes, inputs[row], values)
        for i in range(sizes[-2]):
            outputs[row, i] = values[i - sizes[-2]]
    return outputs


@allocating_kernel
def gradient(genes: Vector64, sizes: Indices, examples: Matrix64) -> Vector64:
    """Return the gradient of the mean squared error, or for softmax of the mean cross-entropy.

    Each row of `examples` has the inputs and then the targets.
    """
    slopes, outputs = np.zeros(len(genes)), sizes[-2]
    # Through softmax, cross-entropy has the slope of half the summed squared error.
    divisor = len(examples) * (2 if sizes[-1] == SOFTMAX else outputs)
    values, deltas = np.empty(sizes[1] + sizes[0]), np.empty(sizes[1] + sizes[0])
    for example in examples:
        _fill(genes, sizes, example, values)
        deltas.fill(0.0)
        for i in range(-outputs, 0):
            deltas[i] = 2.0 * (values[i] - example[i]) / divisor
        gene, first = len(genes), len(values)
        for layer in range(sizes[2] - 1, -1, -1):
            neurons, activation = sizes[3 + 2 * layer], sizes[4 + 2 * layer]
            columns = sizes[1 + 2 * layer]
            gene, first = gene - neurons * (columns + 1), first - neurons
            for i in range(neurons):
                error = deltas[first + i] * _slope(activation, values[first + i])
                slopes[gene + neurons * columns + i] += error
                for j in range(columns):
                    slopes[gene + i * columns + j] += error * values[first - columns + j]
                    deltas[first - columns + j] += error * genes[gene + i * columns + j]
    return slopes
