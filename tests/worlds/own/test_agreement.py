"""A compiled world does what its class does as ordinary Python."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import neurolab
from neurolab.core.folders import bundled_folder
from neurolab.core.trajectory import Ghosts
from neurolab.engine.evaluators import evaluator_for
from neurolab.files.preset import format_preset, parse_preset
from neurolab.worlds.own.base import Random
from neurolab.worlds.own.environment import seed_of

TEMPLATES = bundled_folder("resources") / "worlds"
ALL_FILES = sorted([*TEMPLATES.glob("*.py"), *(Path(__file__).parent / "examples").glob("*.py")])
# Worlds with several agents are compared with Python in test_agents.py.
FILES = [path for path in ALL_FILES if "    agents = " not in path.read_text("utf-8")]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_step_agrees_with_plain_python(path):
    experiment = neurolab.load(path).experiment
    evaluator = evaluator_for(experiment)
    genomes = evaluator.network.space.sample(1, 3)
    world_class = runpy.run_path(path)[experiment.world.outline.name]
    for trajectory in evaluator.record(genomes, evaluator.test_episodes(3)):
        world = world_class()
        world.random = Random(seed_of(trajectory.states[0]))
        world.start()
        for senses, actions in zip(trajectory.senses[:-1], trajectory.actions, strict=False):
            assert not world.done
            np.testing.assert_allclose(senses, world.sense(), rtol=1e-5, atol=1e-6)
            world.step(*actions.tolist())
        assert world.done or len(trajectory) == world.steps + 1
        score = world.score()
        for name, value in (score if isinstance(score, dict) else {"fitness": score}).items():
            assert trajectory.results[name] == pytest.approx(float(value), rel=1e-5, abs=1e-6)
        scene = experiment.world.scene(trajectory, len(trajectory) // 2, Ghosts([trajectory]))
        assert scene.shapes and not any(
            isinstance(each, neurolab.shapes.Label) for each in scene.shapes
        )


def test_a_run_is_the_same_on_any_threads_and_after_a_stop(tmp_path):
    path, changes = TEMPLATES / "phototaxis.py", {"top_speed": 3.0}
    whole = neurolab.evolve(path, generations=8, threads=1, settings=changes)
    neurolab.evolve(path, generations=3, threads=2, settings=changes, out=tmp_path / "a.nlrun")
    resumed = neurolab.resume(tmp_path / "a.nlrun", generations=8, threads=2)
    assert resumed.statistics.tobytes() == whole.statistics.tobytes()
    assert neurolab.evaluate(parse_preset(format_preset(whole.champion))) == whole.test.figures()
    assert neurolab.evolve(path, generations=1).statistics[0] != whole.statistics[0]


def test_without_compiling_it_scores_and_draws_the_same(tmp_path):
    source = (TEMPLATES / "phototaxis.py").read_text("utf-8")
    (tmp_path / "plain.py").write_text(source + "\n    compiled = False\n", "utf-8")
    compiled = neurolab.evolve(TEMPLATES / "phototaxis.py", generations=5).champion
    plain = neurolab.with_world(compiled, tmp_path / "plain.py")
    assert not plain.experiment.world.is_compiled
    scores = [neurolab.evaluate(each, episodes=5) for each in (compiled, plain)]
    assert scores[1] == pytest.approx(scores[0], abs=1e-4)
    robots = [
        each.experiment.world.scene(neurolab.replay(each), 20, Ghosts([])).shapes[1]
        for each in (compiled, plain)
    ]
    assert robots[0].x == pytest.approx(robots[1].x, abs=1e-4)


def test_a_setting_may_size_the_state():
    class Row(neurolab.World):
        sensors, actuators = ("first",), ("last",)
        cells = neurolab.setting(3, "In the row.", 1, 9)

        def start(self):
            self.row = np.zeros(self.cells)

        def sense(self):
            return self.row[0]

        def step(self, last):
            self.row[-1] = last

        def score(self):
            return self.row[-1]

    evolved = neurolab.evolve(Row, generations=1, settings={"cells": 7})
    assert neurolab.replay(evolved)["row[6]"][-1] > 0


GOAL = np.array([1.5, -1.0])


def gap(x):
    return abs(x - GOAL[0])


def test_a_class_from_a_notebook_takes_what_it_uses_with_it():
    gain = 2.0

    class Slider(neurolab.World):
        sensors, actuators, steps = ("x",), ("push",), 40

        def start(self):
            self.x = 0.0

        def sense(self):
            return np.tanh(self.x)

        def step(self, push):
            self.x += gain * (push - 0.5) * self.time_step

        def score(self):
            return -gap(self.x)

    champion = neurolab.evolve(Slider, generations=20).champion
    assert neurolab.evaluate(parse_preset(format_preset(champion)))["fitness"] > -0.01
    assert "def test" not in champion.experiment.world.source
