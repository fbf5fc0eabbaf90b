"""A beginner's mistakes each get their file, line, cause and advice, and never a traceback."""

import linecache
import re

import pytest

import neurolab
from neurolab.worlds.own.script import WorldError

WORLD = """\
import math
import random

import numpy as np
from neurolab import World, setting, shapes


class Rover(World):
    sensors = ("x", "speed")
    actuators = ("push",)
    steps = 50
    grip: float = setting(1.0, "Of the wheels.", 0, 2)

    def start(self):
        self.x, self.speed, self.ticks = self.random.uniform(-1, 1), 0.0, 0
        self.marks = np.zeros(3)

    def sense(self):
        return self.x, self.speed

    def step(self, push):
        self.speed += self.grip * (push - 0.5)
        self.x += self.speed * self.time_step
        self.ticks += 1

    def score(self):
        return {"fitness": -abs(self.x)}

    def draw(self):
        return [shapes.Disc(self.x, 0, 1, "body")]
"""
LAST = "        self.ticks += 1"
# Random actions never keep pushing so hard, so only compiled code meets such a line.
RARELY = LAST + "\n        if self.speed > 15:\n            "
# What is replaced, by what, and words of the message. "# here" marks the line that it must name.
MISTAKES = [
    ("def sense(self):", "def sense(self)  # here", "expected ':'"),
    (LAST, "          self.ticks += 1  # here", "indent"),
    ("import math", "import maths  # here", "No module named 'maths'"),
    ("class Rover(World):", "class Rover:  # here", "inherits from World"),
    ('sensors = ("x", "speed")', "sensors = 2  # here", "list of its sensors"),
    ("    steps = 50", "    steps = 0.5  # here", "whole number"),
    ("0, 2)", "2, 3)  # here", "from 2 to 3"),
    ("def sense(self):", "def sence(self):  # here", "no sense method"),
    ("def step(self, push):", "def step(self, left, right):  # here", r"def step\(self, push\)"),
    ("def score(self):", "def score():  # here", "must take self"),
    ("return self.x, self.speed", "return self.x  # here", "1 number, but `sensors` names 2"),
    ("return self.x, self.speed", "return self.x, self.sped  # here", "Did you mean speed"),
    ("return self.x, self.speed", "return self.x, 'fast'  # here", "one number for each"),
    ('{"fitness": -abs(self.x)}', '{"fitnes": 1}  # here', 'no "fitness"'),
    ('return {"fitness": -abs(self.x)}', "return  # here", "returns nothing"),
    (LAST, "        self.x *= grip  # here", "Did you mean self.grip"),
    (LAST, "        self.x += math.sine(push)  # here", "Did you mean sin"),
    (LAST, "        self.marks[3] = push  # here", "out of bounds"),
    (LAST, "        self.x = push / self.ticks  # here", "division by zero"),
    (LAST, "        self.x = math.sqrt(-push)  # here", "outside the range"),
    (LAST, "        self.x = (-push) ** 0.5  # here", "complex"),
    (LAST, "        self.x = self.marks[0] / self.marks[1]  # here", "zero divisor"),
    (LAST, "        self.x = math.inf - math.inf  # here", "self.x becomes NaN"),
    (LAST, "        while not self.done:  # here\n            push += 1", "for ever"),
    ("import math", "from neurolab.shapes import Disc  # here", "Write: from neurolab import"),
    ("import math", "while True: pass  # here", "for ever"),
    ("import math", "size = input()  # here", "Make it a setting"),
    ("import math", "import sys; sys.exit(1)  # here", "told to exit"),
    ("import math", "import neurolab; neurolab.load('x.py')  # here", "__main__"),
    ("0, 2)", "2, 0)  # here", "least value first"),
    ('"Of the wheels.", 0, 2)', "0, 2)  # here", "needs words of help"),
    ("    steps = 50", "    steps = math.inf  # here", "whole number"),
    (LAST, "        self.x = push ^ 2  # here", r"x \*\* 2"),
    (
        LAST,
        RARELY + "self.x = Rover.dice.uniform()\n    dice = np.random.default_rng(1)  # here",
        "cannot be replayed",
    ),
    (LAST, "        exit()  # here", "self.done = True"),
    (LAST, RARELY + "self.x = self.sped  # here", "Did you mean speed"),
    (LAST, RARELY + "self.x = self.marks[push]  # here", "only integers"),
    (LAST, RARELY + "self.step(push)  # here", "calling itself"),
    (LAST, RARELY + "self.marks[self.ticks] = 1  # here", "out of bounds"),
    (LAST, RARELY + "self.x /= self.ticks - self.ticks  # here", "division by zero"),
    (LAST, RARELY + "self.x = math.log(-push)  # here", "outside the range"),
    (LAST, RARELY + "self.x = math.nan  # here", "self.x becomes NaN"),
    (LAST, RARELY + "while push > 0: push += 1  # here", "for ever"),
    ('"body")]', '"blue-ish")]  # here', "the colour 'blue-ish'"),
    (
        'shapes.Disc(self.x, 0, 1, "body")]',
        "shapes.Circle(0, 0, 1)]  # here",
        "The shapes are Disc",
    ),
]


@pytest.fixture(autouse=True)
def _few_turns(monkeypatch):
    """Tracing two million turns of a loop takes seconds."""
    monkeypatch.setattr("neurolab.usercode.script.MOST_LOOPS", 10_000)


@pytest.fixture
def write(tmp_path):
    def write(old="", new=""):
        assert old in WORLD
        (tmp_path / "rover.py").write_text(WORLD.replace(old, new))
        return tmp_path / "rover.py"

    return write


@pytest.mark.parametrize(
    ("old", "new", "words"), MISTAKES, ids=[each[1][-50:] for each in MISTAKES]
)
def test_a_mistake_gets_its_line(write, old, new, words):
    path = write(old, new)
    line = next(n for n, text in enumerate(path.read_text().splitlines(), 1) if "# here" in text)
    (problem,) = neurolab.check(path)["problems"]
    assert problem.startswith(f"rover.py, line {line}: ")
    assert re.search(words, problem)
    assert len(problem.splitlines()) <= 3


def test_a_failure_in_a_run_stops_it_with_its_line(write):
    path = write(LAST, RARELY + "self.marks[self.ticks] = 1")
    with pytest.raises(WorldError, match=r"rover\.py, line 26: index"):
        neurolab.evolve(path, threads=2)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        (LAST, "        self.latest_push = push"),
        (LAST, "        self.x += random.random() / 99 + np.random.normal() / 99"),
        (LAST, "        self.x += self.random.randint(0, 2) / 99"),
        (LAST, "        self.x += {1: 0.01}[1]"),
        ("np.zeros(3)", "'none'"),
        ("np.zeros(3)", "[]"),
        ("np.zeros(3)", "np.zeros(10_000)"),
    ],
)
def test_ordinary_python_is_no_mistake(write, old, new):
    assert neurolab.check(write(old, new)) == {"ok": True, "compiled": True, "problems": []}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("self.x, self.speed\n", "self.x, 500 * self.speed\n", "the sensor speed reaches"),
        ("(push - 0.5)", "0.01", "the same whatever the actions"),
    ],
)
def test_check_finds_what_would_keep_a_world_from_evolving(write, old, new, words):
    (problem,) = neurolab.check(write(old, new))["problems"]
    assert words in problem


def test_a_class_at_the_top_of_a_cell_gets_the_cells_line(monkeypatch):
    imports, rest = WORLD.replace("+= 1", "+= tick").split("class ")
    cell, names = "class " + rest, {"__name__": "__main__"}
    monkeypatch.setitem(linecache.cache, "7.py", (len(cell), None, cell.splitlines(True), "7.py"))
    exec(imports, names)
    exec(compile(cell, "7.py", "exec"), names)
    with pytest.raises(WorldError) as caught:
        neurolab.evolve(names["Rover"])
    first, code, _ = caught.value._render_traceback_()
    assert first.startswith(f"Rover, line {cell.splitlines().index('    ' + code) + 1}: ")
