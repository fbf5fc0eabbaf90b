"""Lesions from a chosen moment, and changes to the first state."""

from dataclasses import replace

import numpy as np
import pytest

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.core.state_changes import parse_changes
from neurolab.engine.evaluators import evaluator_for
from neurolab.files.preset import format_preset, parse_preset

COUNTER = """
import numpy as np
from neurolab import World

class Counter(World):
    sensors = ("one",)
    actuators = ("push",)
    time_step = 0.5
    steps = 10
    compiled = {}

    def start(self):
        self.x = self.random.uniform(5, 6)
        self.grid = np.zeros((2, 2))
        self.laps = 0

    def sense(self):
        return 1.0

    def step(self, push):
        self.x += self.time_step
        self.laps += 1

    def score(self):
        return dict(fitness=self.x, laps=self.laps, corner=self.grid[1, 0])
"""


@pytest.mark.parametrize(
    ("text", "new"),
    [("e=2", 2), ("e = 1 - e", -4), ("e=e+2.5", 7.5), ("e=-e", -5), ("e = -1e-1", -0.1)],
)
def test_a_change_is_arithmetic(text, new):
    assert parse_changes(text)[0].applied_to(5) == new


@pytest.mark.parametrize("text", ["x", "x=", "x=y", "=1", "x=2x", "x=nan", "x=1e99", "x=x*2"])
def test_other_changes_are_refused(text):
    with pytest.raises(NeurolabError, match="not a change of state"):
        neurolab.evaluate("lander-champion", settings={"start_state": text})


def test_a_lesion_from_the_start_is_a_whole_lesion():
    preset = neurolab.load("lander-champion")

    def score(source, **settings):
        return neurolab.evaluate(source, episodes=20, settings=settings)

    assert score(preset, lesion_sensors="vy") == score(preset, sensors_off="vy") != score(preset)
    assert score(preset, lesion_neurons="main") == score(replace(preset, held={0: 0.0}))
    assert score(preset, lesion_neurons="all", lesion_time=11.0) == score(preset)


def test_a_replay_is_whole_until_the_moment_and_is_what_is_scored():
    lesion = {"lesion_neurons": "left", "lesion_sensors": "x", "lesion_state": "vx = vx + 3"}
    lesion |= {"lesion_time": 0.6}
    whole, cut = (neurolab.replay("lander-champion", settings=each) for each in ({}, lesion))
    assert (cut.states[:30] == whole.states[:30]).all()
    assert (cut.activity[:30] == whole.activity[:30]).all()
    assert cut["vx"][30] == whole["vx"][30] + 3
    assert not cut.activity[30:, 1].any()
    assert not cut.senses[30:, 0].any()
    preset = neurolab.load("lander-champion")
    preset = parse_preset(format_preset(preset.with_experiment(preset.experiment.changed(lesion))))
    evaluator = evaluator_for(preset.experiment)
    for copies in (1, 16):  # an episode in each lane, and then a genome in each
        scores = evaluator.score(preset.genes[None].repeat(copies, 0), evaluator.test_episodes(1))
        assert (scores.fitness == cut.fitness).all()


@pytest.mark.parametrize("is_compiled", [True, False])
@pytest.mark.parametrize(("duration", "steps"), [(0, 0), (1.5, 3), (100, 7)])
def test_a_lesion_with_a_duration_ends(tmp_path, is_compiled, duration, steps):
    (path := tmp_path / "counter.py").write_text(COUNTER.format(is_compiled))
    preset = neurolab.load(path)
    preset = replace(preset, genes=np.ones(preset.experiment.network.space.size, np.float32))
    lesion = {"lesion_neurons": "push", "lesion_sensors": "one", "lesion_time": 2.0}
    played = neurolab.replay(preset, settings=lesion | {"lesion_duration": duration})
    works = [True] * 4 + [False] * steps + [True] * (7 - steps)
    assert (played.actions[:, 0] > 0).tolist() == (played.senses[:, 0] > 0).tolist() == works


@pytest.mark.parametrize("is_compiled", [True, False])
def test_a_users_world_is_changed_after_its_start_and_halves_its_step(tmp_path, is_compiled):
    (path := tmp_path / "counter.py").write_text(COUNTER.format(is_compiled))
    preset = neurolab.load(path)
    preset = replace(preset, genes=np.ones(preset.experiment.network.space.size, np.float32))
    settings = {"start_state": "x = 0, grid[1, 0] = 7", "lesion_time": 2.0}
    settings |= {"lesion_state": "x = 1 - x, laps = laps + 100", "lesion_neurons": "push"}
    found = neurolab.evaluate(preset, episodes=3, settings=settings)
    assert found == {"fitness": 1 - 2 + 3, "laps": 110, "corner": 7, "different_episodes": 1}
    pushes = neurolab.replay(preset, settings=settings).actions[:, 0]
    assert (pushes > 0).tolist() == [True] * 4 + [False] * 7
    with pytest.raises(NeurolabError, match="Did you mean laps"):
        neurolab.evaluate(preset, settings={"start_state": "lap = 1"})

    halved = replace(preset.experiment, world=preset.experiment.world.at_half_step())
    usual, fine = (
        neurolab.evaluate(replace(preset, experiment=each), episodes=3)
        for each in (preset.experiment, halved)
    )
    assert (fine["laps"], fine["fitness"]) == (20, pytest.approx(usual["fitness"]))
