"""A layered network in float64, a block of rows at a time, with its gradient.

`sizes` is (neurons, inputs, layers), and then each layer's neurons and activation.
"""

import numpy as np

from neurolab.jit.kernels import Indices, Matrix64, Vector64, allocating_kernel, inline
from neurolab.jit.scalar_math import exp

ACTIVATIONS = ("linear", "relu", "sigmoid", "tanh")
LINEAR, RELU, SIGMOID, TANH, SOFTMAX = range(5)  # softmax is for an output layer of classes
_BLOCK = 128  # rows of data; it changes the speed, and never the bits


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
def _add_product(totals: Matrix64, left: np.ndarray, right: Matrix64) -> None:
    """Add the matrix product of `left` and `right` to `totals`.

    Each total takes its terms one at a time and in order, so its bits are the same on every
    processor, which BLAS does not promise. The innermost loops run over separate totals, so they
    compile to SIMD. Two rows take four terms at each pass, to save trips to memory.
    """
    rows, terms = left.shape
    for k in range(0, terms - 3, 4):
        first, second, third, fourth = right[k], right[k + 1], right[k + 2], right[k + 3]
        for i in range(0, rows - 1, 2):
            upper, lower = totals[i], totals[i + 1]
            u0, u1, u2, u3 = left[i, k], left[i, k + 1], left[i, k + 2], left[i, k + 3]
            l0, l1 = left[i + 1, k], left[i + 1, k + 1]
            l2, l3 = left[i + 1, k + 2], left[i + 1, k + 3]
            for j in range(len(upper)):
                x0, x1, x2, x3 = first[j], second[j], third[j], fourth[j]
                upper[j] = upper[j] + u0 * x0 + u1 * x1 + u2 * x2 + u3 * x3
                lower[j] = lower[j] + l0 * x0 + l1 * x1 + l2 * x2 + l3 * x3
    for i in range(rows):
        terms_done = terms - terms % 4 if i < rows - rows % 2 else 0
        for k in range(terms_done, terms):
            factor = left[i, k]
            for j in range(totals.shape[1]):
                totals[i, j] += factor * right[k, j]


@inline
def _transpose(source: np.ndarray, target: Matrix64) -> None:
    """Fill `target` with the first columns of `source`, in strips that stay in the cache."""
    for start in range(0, len(source), 8):
        strip = source[start : start + 8]
        for i in range(len(target)):
            part = target[i, start : start + 8]
            for j in range(len(strip)):
                part[j] = strip[j, i]


@inline
def _fill(genes: Vector64, sizes: Indices, inputs: Matrix64, values: Matrix64) -> None:
    """Run the network forward on a block of examples.

    `values` gets a column for each example, with its inputs and then each neuron's output.
    """
    gene, below, columns = 0, 0, sizes[1]
    _transpose(inputs, values[:columns])
    for layer in range(sizes[2]):
        neurons, activation = sizes[3 + 2 * layer], sizes[4 + 2 * layer]
        first = below + columns
        totals = values[first : first + neurons]
        for i in range(neurons):
            totals[i].fill(genes[gene + neurons * columns + i])
        weights = genes[gene : gene + neurons * columns].reshape(neurons, columns)
        _add_product(totals, weights, values[below:first])
        for i in range(neurons):
            for row in range(len(inputs)):
                totals[i, row] = _activate(activation, totals[i, row])
        gene, below, columns = gene + neurons * (columns + 1), first, neurons
    if sizes[-1] == SOFTMAX:
        for row in range(len(inputs)):
            _softmax(values[below:, row])


@allocating_kernel
def forward(genes: Vector64, sizes: Indices, inputs: Matrix64) -> Matrix64:
    """Return a row of outputs for each row of inputs."""
    outputs = np.empty((len(inputs), sizes[-2]))
    for start in range(0, len(inputs), _BLOCK):
        block = inputs[start : start + _BLOCK]
        values = np.empty((sizes[1] + sizes[0], len(block)))
        _fill(genes, sizes, block, values)
        _transpose(values[-sizes[-2] :], outputs[start : start + _BLOCK])
    return outputs


@allocating_kernel
def gradient(genes: Vector64, sizes: Indices, examples: Matrix64) -> Vector64:
    """Return the gradient of the mean squared error, or for softmax of the mean cross-entropy.

    Each row of `examples` has the inputs and then the targets.
    """
    slopes, outputs = np.zeros(len(genes)), sizes[-2]
    # Through softmax, cross-entropy has the slope of half the summed squared error.
    divisor = len(examples) * (2 if sizes[-1] == SOFTMAX else outputs)
    for start in range(0, len(examples), _BLOCK):
        block = examples[start : start + _BLOCK]
        rows = len(block)
        values, deltas = np.empty((sizes[1] + sizes[0], rows)), np.zeros((sizes[0], rows))
        _fill(genes, sizes, block, values)
        activity = values[sizes[1] :]
        for i in range(-outputs, 0):
            for row in range(rows):
                deltas[i, row] = 2.0 * (activity[i, row] - block[row, i]) / divisor
        gene, first = len(genes), sizes[0]
        for layer in range(sizes[2] - 1, -1, -1):
            neurons, activation = sizes[3 + 2 * layer], sizes[4 + 2 * layer]
            columns = sizes[1 + 2 * layer]
            gene, first = gene - neurons * (columns + 1), first - neurons
            errors = deltas[first : first + neurons]
            for i in range(neurons):
                for row in range(rows):
                    errors[i, row] *= _slope(activation, activity[first + i, row])
                    slopes[gene + neurons * columns + i] += errors[i, row]
            incoming, weights = block, slice(gene, gene + neurons * columns)
            if layer:  # the inputs need no deltas
                incoming = np.empty((rows, columns))
                _transpose(activity[first - columns : first], incoming)
                outgoing = genes[weights].reshape(neurons, columns).T
                _add_product(deltas[first - columns : first], outgoing, errors)
            _add_product(slopes[weights].reshape(neurons, columns), errors, incoming)
    return slopes
