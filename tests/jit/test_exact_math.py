import math

import numpy as np
import pytest

from neurolab.jit import exact_math

RANDOM = np.random.default_rng(0)
ANY = RANDOM.choice([-1, 1], 5000) * 10 ** RANDOM.uniform(-8, 2.5, 5000)
DOMAINS = {
    **dict.fromkeys(("sin", "cos", "atan", "exp", "expm1", "sinh", "cosh", "tanh"), ANY),
    **dict.fromkeys(("asin", "acos", "tan"), RANDOM.uniform(-1, 1, 5000)),
    **dict.fromkeys(("log", "log2", "log10", "log1p"), 10 ** RANDOM.uniform(-30, 30, 5000)),
}


@pytest.mark.parametrize("name", DOMAINS)
def test_functions_agree_with_math(name):
    found = [getattr(exact_math, name)(x) for x in DOMAINS[name].tolist()]
    expected = [getattr(math, name)(x) for x in DOMAINS[name]]
    np.testing.assert_allclose(found, expected, rtol=1e-13, atol=2e-15 * (name in ("sin", "cos")))


def test_angles_and_powers_agree_with_math():
    atan2, power = np.vectorize(exact_math.atan2), np.vectorize(exact_math.power)
    ys, xs = np.meshgrid(*[[0.0, -0.0, 1.0, -1.0, *ANY[:100]]] * 2)
    np.testing.assert_allclose(atan2(ys, xs), np.arctan2(ys, xs), rtol=1e-14)
    bases, exponents = abs(ANY), RANDOM.uniform(-4, 4, 5000)
    np.testing.assert_allclose(power(bases, exponents), bases**exponents, rtol=1e-13)
    assert power(np.array([-2.0, 10, 0, 9]), np.array([3.0, -2, 0, 0.5])).tolist() == [
        -8,
        0.01,
        1,
        3,
    ]


def test_results_that_are_cut_to_whole_numbers_are_cut_as_pythons_are():
    for n in range(1, 200):
        assert int(exact_math.power(float(n**3), 1 / 3)) == int((n**3) ** (1 / 3))
    for base in (2, 3, 5, 10):
        for n in range(1, 15):
            ratio = exact_math.log(float(base**n)) / exact_math.log(float(base))
            assert int(ratio) == int(math.log(base**n, base))
