"""The keys that fly a user's world."""

import pytest

from neurolab.core.ports import Ports
from neurolab.usercode.sources import Sources
from neurolab.worlds.own.keys import keyboard_for


@pytest.mark.parametrize(
    ("actuators", "body", "held", "expected"),
    [
        ("flap", "pass", ["up"], [1]),
        ("right_wheel left_wheel", "pass", ["left"], [0, 1]),
        ("push", "f = 2 * push - 1", [], [0.5]),
        ("push", "f = 2 * push - 1", ["left"], [0]),
        ("gas steer brake", "f = (steer - 0.5) * 3", ["up", "right"], [1, 1, 0]),
        ("a b c d e f", "pass", ["2"], [0, 0, 0, 0, 0, 1]),
    ],
)
def test_held_keys_give_actions(actuators, body, held, expected):
    names = tuple(actuators.split())
    sources = Sources("w.py", f"def step(self, {', '.join(names)}):\n    {body}")
    actions = keyboard_for(sources, names).actions(held, Ports(("x",), names, 0.1))
    assert actions.tolist() == expected
