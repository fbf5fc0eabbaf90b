"""The quick way through an uncompiled step accepts and refuses what the thorough way does."""

import math

import numpy as np
import pytest

from neurolab.usercode.siblings import sources_in
from neurolab.worlds.own.episode import Episode
from neurolab.worlds.own.script import WorldError, WorldScript

WORLD = """\
from decimal import Decimal
from fractions import Fraction

import numpy as np
from neurolab import World


class Echo(World):
    sensors = ("one", "two")
    actuators = ("a", "b", "c", "d", "e")

    def start(self):
        pass

    def sense(self):
        return {answer}

    def step(self, *actions):
        self.actions = actions

    def score(self):
        return 0
"""


def episode_of(answer):
    script = WorldScript(sources_in(None, "echo.py", WORLD.format(answer=answer)))
    return Episode(script, {"steps": 5}, seed=1, is_watched=False)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("0.1, True", [0.1, 1]),
        ("[np.float32(0.5), np.int8(-3)]", [0.5, -3]),
        ("np.array([True, False])", [1, 0]),
        ("9e29, -9e29", [9e29, -9e29]),
        ("np.array(2.0), 1", [2, 1]),
    ],
)
def test_any_kind_of_number_may_be_sensed(answer, expected):
    assert list(episode_of(answer).readings()) == expected


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("1.0, 2.0, 3.0", "3 numbers"),
        ("1.0", "1 number,"),
        ("1.0, np.nan", r"NaN \(not a number\) for two"),
        ("np.array([np.inf, np.nan])", "too large a number for one"),
        ("1e30, 0", "too large a number for one"),
        ("10**400, 0", r"returns \(1000"),
        ("Decimal(1), Fraction(1)", r"returns \(Decimal"),
        ("np.ones(1), np.ones(1)", r"returns \(array"),
        ("np.ones((2, 1))", "returns array"),
        ("{1.0, 2.0}", "returns {"),
        ("1 / 0, 0", "division by zero"),
    ],
)
def test_anything_else_gets_its_line(answer, words):
    with pytest.raises(WorldError, match=f"echo.py, line 16: .*{words}"):
        episode_of(answer).readings()


def test_actions_are_held_between_0_and_1():
    episode = episode_of("0, 0")
    episode.step(np.array([-2.0, 0.25, 7.0, math.nan, math.inf]))
    assert episode.world.actions == (0.0, 0.25, 1.0, 0.0, 1.0)
