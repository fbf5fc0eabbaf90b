import math

from neurolab.core.rounding import at_a_glance, percent, rounded


def test_numbers_keep_a_few_digits_and_large_ones_need_no_exponent():
    values = (0.012345, 87.654, 999.7, -12345.6, -0.0, math.inf)
    assert list(map(rounded, values)) == ["0.0123", "87.7", "1,000", "-12,346", "0", "inf"]


def test_a_headline_has_no_tiny_figures():
    values = (-8.85e-06, 0.0, 0.000123, -3.456)
    assert list(map(at_a_glance, values)) == ["about 0", "0", "0.000123", "-3.46"]


def test_a_share_is_never_rounded_to_all_or_nothing():
    shares = (0, 0.0001, 0.004, 0.472, 0.996, 0.99999, 1)
    assert list(map(percent, shares)) == ["0%", "0.1%", "0.4%", "47%", "99.6%", "99.9%", "100%"]
