"""The layered network's kernels keep the order of their sums, on which stored runs depend."""

import numpy as np
import pytest

from neurolab.brains.backprop import LINEAR, RELU, forward, gradient


def sum_in_order(terms, total=0.0):
    for term in terms:
        total = total + term
    return total


@pytest.mark.parametrize(("inputs", "hidden", "rows"), [(1, 1, 1), (9, 7, 131), (8, 4, 256)])
def test_every_sum_takes_its_terms_one_at_a_time(inputs, hidden, rows):
    random = np.random.default_rng(rows)
    shapes = [(hidden, inputs), hidden, (5, hidden), 5]
    first, biases, second, last_biases = parts = [random.normal(size=each) for each in shapes]
    genes = np.concatenate([part.ravel() for part in parts])
    sizes = np.array([hidden + 5, inputs, 2, hidden, RELU, 5, LINEAR])
    xs, ys = random.normal(size=(rows, inputs)), random.normal(size=(rows, 5))

    middle = np.maximum(sum_in_order(map(np.outer, xs.T, first.T), biases), 0)
    outputs = sum_in_order(map(np.outer, middle.T, second.T), last_biases)
    above = 2 * (outputs - ys) / (rows * 5)
    below = sum_in_order(map(np.outer, above.T, second)) * (middle > 0)
    terms = [map(np.outer, below, xs), below, map(np.outer, above, middle), above]
    slopes = np.concatenate([sum_in_order(each).ravel() for each in terms])

    np.testing.assert_array_equal(forward(genes, sizes, xs), outputs)
    np.testing.assert_array_equal(gradient(genes, sizes, np.hstack([xs, ys])), slopes)
