"""A class from a notebook is saved as it is now, with everything from other cells that it uses."""

import linecache
import sys
from types import ModuleType

import pytest

import neurolab
from neurolab.usercode.notebook import sources_of_class
from neurolab.worlds.own.script import WorldScript

DRONE = """
class Drone(World):
    sensors, actuators, steps, compiled = ("x",), ("push",), 4, False
    gravity: float = setting(10.0, "Down.", 0, 19, "m/s²")

    def start(self):
        self.x = 0.0

    def sense(self):
        return self.x

    def step(self, push):
        self.x += 1

    def score(self):
        return self.x * self.gravity
"""


@pytest.fixture
def notebook(monkeypatch, tmp_path):
    """Return a function that runs cells as IPython does, and gives the notebook's variables."""
    module = ModuleType("notebook")
    monkeypatch.setitem(sys.modules, "notebook", module)
    monkeypatch.chdir(tmp_path)

    def run(*cells):
        for cell in cells:
            name = f"<cell-{abs(hash(cell))}>"
            entry = len(cell), None, cell.splitlines(keepends=True), name
            monkeypatch.setitem(linecache.cache, name, entry)
            exec(compile(cell, name, "exec"), vars(module))
        return module

    run("from neurolab import World, setting", DRONE)
    return run


def score_of(world):
    episode = world()
    episode.start()
    for _ in range(episode.steps):
        episode.step(0.5)
    return episode.score()


HELPERS = """
import enum, collections, math
from dataclasses import dataclass, field
from typing import NamedTuple

class Mode(enum.Enum):
    SLOW = 2
    FAST = 3

class Spot(NamedTuple):
    x: float
    y: float = 5.0

Pair = collections.namedtuple("Pair", "a b")

@dataclass(frozen=True)
class Cargo:
    mass: float = 7.0
    boxes: list = field(default_factory=lambda: [11, 13])

class Rotor:
    def __init__(self, size):
        self.size = size

    @property
    def lift(self):
        return self.size * SPARE.size

class Units:
    METRE = 19
"""
USES_HELPERS = """
SPARE, START, HOME, LOAD = Rotor(17), Mode.FAST, Spot(23), Cargo(29)

class Heavy(Drone):
    def score(self):
        parts = Mode.SLOW.value, START.value, Spot(1).y, Cargo().mass, *Cargo().boxes
        return math.prod([*parts, Rotor(1).lift, Units.METRE, HOME.x, LOAD.mass, Pair(1, 31).b])
"""


@pytest.mark.parametrize(
    ("cells", "name", "expected"),
    [
        (["Drone.steps = 6", "Drone.gravity = 2.0"], "Drone", 12),
        (["class Moon(Drone):\n    gravity = setting(1.5, 'Down.', 0, 19)"], "Moon", 6),
        (["class Moon(Drone):\n    pass", "Drone.steps = 5"], "Moon", 50),
        (["def twice(self, push):\n    self.x += 2", "Drone.step = twice"], "Drone", 80),
        (["Drone.score = lambda self: -self.x"], "Drone", -4),
        (
            ["class Drone(Drone):\n    def score(self):\n        return super().score() + 1"],
            "Drone",
            41,
        ),
        (
            ["N = 2\nclass Short(Drone):\n    steps = N\n    def draw(self): pass", "N = 9"],
            "Short",
            20,
        ),
        ([HELPERS, USES_HELPERS], "Heavy", 200560490130),  # the product of the primes up to 31
    ],
)
def test_the_saved_class_scores_as_the_live_one(notebook, cells, name, expected):
    live = getattr(notebook(*cells), name)
    saved = WorldScript(sources_of_class(live)).world
    assert (score_of(saved), score_of(live)) == (expected, expected)


def test_a_run_uses_a_subclass_and_a_later_change(notebook):
    moon = notebook("class Moon(Drone):\n    gravity = setting(1.5)", "Drone.steps = 8").Moon
    champion = neurolab.evolve(moon, generations=1, threads=1).champion
    assert neurolab.evaluate(champion, episodes=2)["fitness"] == 12


def test_the_path_of_the_notebook_is_not_saved(notebook, tmp_path):
    (tmp_path / "goal.txt").write_text("3")
    cell = f"GOAL = {str(tmp_path / 'goal.txt')!r}"
    later = "from pathlib import Path\nDrone.score = lambda self: float(Path(GOAL).read_text())"
    sources = sources_of_class(notebook(cell, later).Drone)
    assert str(tmp_path) not in sources.main
    assert score_of(WorldScript(sources).world) == 3
