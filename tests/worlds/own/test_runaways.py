"""Uncompiled code that would never end, or would use up the memory, is stopped at its line."""

import gc
import re
import sys
import tracemalloc

import pytest

import neurolab
from neurolab.engine.evaluators import evaluator_for
from neurolab.usercode import memory_guard, patrol, script, watch
from neurolab.worlds.own.script import WorldError

WORLD = """\
import sys
import time
from functools import partial

import numpy as np
from neurolab import World, shapes

LOG = []


class Tail:
    def __init__(self):
        self.parts = [0.5]


def count_to_ten():
    for number in range(10):
        pass


class Rover(World):
    sensors = ("x",)
    actuators = ("push",)
    steps = 400
    compiled = False

    def start(self):
        self.x, self.trail, self.tails = self.random.uniform(-1, 1), [0.5], [Tail()]
        self.trail.append(self.x)
        self.pushes, self.chain = 0, None

    def sense(self):
        return self.x

    def step(self, push):
        self.x += 0.01 * (push - 0.5)
        self.pushes += 1
        {step}

    def score(self):
        return -abs(self.x)

    def draw(self):
        {draw}
        return [shapes.Disc(self.x, 0, 1, "body")]
"""
# Each is bounded, at some hundreds of megabytes, so that a broken guard fails and does no harm.
GROWTHS = {
    "in one call": (
        "items = []\nfor _ in range(400):\n    time.sleep(0.002)\n"
        "    items.append(np.ones(100_000))  # here",
        "items seems to grow without end",
    ),
    "over an episode": (
        "time.sleep(0.002)\nself.trail.append(np.ones(100_000))  # here\ncount_to_ten()",
        "self.trail seems to grow without end",
    ),
    "by doubling": (
        "time.sleep(0.03)\nif self.pushes < 25:\n    self.trail = self.trail + self.trail  # here",
        "self.trail seems to grow without end",
    ),
    "in one operation a step": (
        "if self.pushes < 300:\n    self.trail += [0.5] * 200_000  # here",
        "self.trail seems to grow without end",
    ),
    "in a helper": (
        "time.sleep(0.002)\nself.tails[0].parts += [0.5] * 100_000  # here",
        r"self.tails\[…\].parts seems to grow",
    ),
    "in a module": (
        "time.sleep(0.002)\nif len(LOG) < 400:\n    LOG.append(np.ones(100_000))  # here",
        "LOG seems to grow without end",
    ),
    "in no list": (
        "for _ in range(500 * (self.chain is None)): self.chain = partial("
        "max, [self.chain, np.ones(100_000), time.sleep(0.002)])  # here",
        "memory seems to grow without end",
    ),
}
LOOPS = {
    "a loop": ("while self.x < 9:  # here\n    count_to_ten()", "for ever.* 50,000 turns"),
    "an inner loop": (
        "for _ in range(3):\n    while self.x < 9: pass  # here",
        "for ever.* 50,000 turns",
    ),
    "a slow loop": ("while self.x < 9:  # here\n    time.sleep(0.005)", "for ever.* seconds"),
    "recursion": ("def down(n):\n    return down(n + 1)  # here\ndown(0)", "keeps calling itself"),
    "unlimited recursion": (
        "sys.setrecursionlimit(10**6)\ndef down(n):\n    return down(n + 1)  # here\ndown(0)",
        "keeps calling itself",
    ),
}
RUNAWAYS = GROWTHS | LOOPS


@pytest.fixture(autouse=True)
def _low_limits(monkeypatch):
    monkeypatch.setattr(script, "MOST_LOOPS", 50_000)
    monkeypatch.setattr(memory_guard, "MOST_BYTES", 50_000_000)
    monkeypatch.setattr(watch, "_SECONDS_FOR_WHILE", 2)
    monkeypatch.setattr(patrol, "_SECONDS_UNTRACED", 0.1)
    limit = sys.getrecursionlimit()
    gc.collect()  # or what an earlier test left could be freed just as this one grows
    yield
    sys.setrecursionlimit(limit)


@pytest.fixture
def write(tmp_path):
    def write(step="pass", draw="pass"):
        step, draw = (code.replace("\n", "\n        ") for code in (step, draw))
        (tmp_path / "rover.py").write_text(WORLD.format(step=step, draw=draw), "utf-8")
        return tmp_path / "rover.py"

    return write


def under(condition, code):
    return f"{condition}\n{code}".replace("\n", "\n    ")


def assert_names_its_line(message, path, words):
    lines = path.read_text("utf-8").splitlines()
    line = next(number for number, text in enumerate(lines, 1) if "# here" in text)
    assert re.search(words, message)
    assert message.startswith(f"rover.py, line {line}: ")


def evaluator_as_in_a_worker(path):
    """Run a worker's code in this process, where the lowered limits hold."""
    experiment = neurolab.load(path).experiment
    evaluator = evaluator_for(experiment, environment=experiment.world.environment())
    evaluator._is_in_worker = True
    return evaluator


@pytest.mark.parametrize("name", RUNAWAYS)
def test_opening_stops_it(write, name):
    code, words = RUNAWAYS[name]
    with pytest.raises(WorldError) as caught:
        neurolab.load(path := write(code))
    assert_names_its_line(str(caught.value), path, words)


@pytest.mark.parametrize("name", ["in one call", "a loop", "recursion"])
def test_drawing_stops_it(write, name):
    code, words = RUNAWAYS[name]
    (problem,) = neurolab.check(path := write(draw=code))["problems"]
    assert_names_its_line(problem, path, words)


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_workers_patrol_stops_it(write, name):
    code, words = RUNAWAYS[name]
    evaluator = evaluator_as_in_a_worker(path := write(under("if LOG:", code)))
    evaluator.world.program.script.globals["LOG"].append("the trial is over")
    with pytest.raises(WorldError) as caught:
        evaluator.score(evaluator.network.space.sample(1, 1), evaluator.test_episodes(1))
    assert_names_its_line(str(caught.value), path, words)


def test_growth_is_seen_even_if_no_interrupt_gets_through(write, monkeypatch):
    """The interrupting thread can wait for the GIL for seconds, which this takes to the extreme."""
    monkeypatch.setattr(patrol._thread, "interrupt_main", lambda number: None)
    test_a_workers_patrol_stops_it(write, "over an episode")


def test_an_endless_loop_late_in_a_run_gets_its_line(write):
    path = write(under("if abs(self.x - self.trail[1]) > 1.2:", "while self.x < 9: pass  # here"))
    preset = neurolab.load(path)  # its trial's random actions never take it so far
    with pytest.raises(WorldError) as caught:
        neurolab.evolve(preset, threads=1)
    assert_names_its_line(str(caught.value), path, "for ever.* 2,000,000 turns")


def test_a_slow_call_and_a_large_table_are_let_be(write):
    slow = "self.table = np.ones(20_000_000)\nfor _ in range(60):\n    time.sleep(0.005)"
    traced = "self.x = 100.0 if self.pushes == 400 and sys.gettrace() else 0.0"
    steps = f"{under('if self.pushes == 2:', slow)}\ntime.sleep(0.0002)\n{traced}"
    evaluator = evaluator_as_in_a_worker(write(steps))
    scores = evaluator.score(evaluator.network.space.sample(1, 1), evaluator.test_episodes(1))
    assert scores.fitness.tolist() == [0]  # tracing ended with the slow call


def test_memory_stays_flat_over_many_episodes(write):
    evaluator = evaluator_as_in_a_worker(write("self.done = True"))
    genomes, episodes = evaluator.network.space.sample(1, 10), evaluator.test_episodes(100)
    evaluator.score(genomes, episodes)
    tracemalloc.start()
    try:
        for _ in range(5):
            evaluator.score(genomes, episodes)
        gc.collect()
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept < 8 * 5000  # less than one pointer for each episode
