import pytest

from neurolab.lab.runner import DEFAULT_PACE, seconds_for


def test_the_default_run_lasts_a_minute_and_lingers_on_the_crashes():
    seconds = [seconds_for(generation, 200, DEFAULT_PACE) for generation in range(1, 201)]
    assert sum(seconds) == pytest.approx(60)
    assert sum(seconds[:8]) > 10  # a crash plays for under three seconds
