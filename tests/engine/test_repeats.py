"""Episodes that repeat are found from the episodes themselves, reported, and played only once."""

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

import neurolab
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.base import Evaluator

ALL_THE_SAME = "every episode is the training episode"
SMALL = {"population_size": 20, "validation_episodes": 20}
TANK = """
import random

from neurolab import World, setting


class Tank(World):
    sensors, actuators = ("error",), ("valve",)
    steps, compiled = 30, {compiled}
    spread: float = setting(0.0, "Of the first level.", 0, 1)

    def start(self):
        self.level, self.clock = {start}, 0

    def sense(self):
        return -self.level

    def step(self, valve):
        self.clock += 1
        self.level += 0.1 * (valve - 0.5)
        if {when}:
            self.level += {gust}

    def score(self):
        return {score}
"""
# Each has its own kind of chance, which a look at the first steps of one brain would miss.
WITH_CHANCE = {
    "late": {"when": "self.clock == 29"},
    "for some brains": {"when": "valve < 0.3"},
    "rare": {"when": "self.clock == 9 and self.random.uniform() < 0.02"},
    "in the score": {"score": "self.random.normal() - abs(self.level)"},
}


@pytest.fixture(params=[True, False], ids=["compiled", "plain"])
def tank(request, tmp_path):
    def load(**parts):
        usual = {"start": "0.8", "when": "False", "score": "-abs(self.level)"}
        usual |= {"gust": "self.random.normal()", "compiled": request.param}
        (path := tmp_path / "tank.py").write_text(TANK.format(**usual | parts))
        return neurolab.load(path)

    return load


def evolved_both_ways(monkeypatch, source, settings=SMALL):
    """Return a run, and the steps that it takes to play every copy. The two must agree."""
    result = neurolab.evolve(source, generations=3, settings=settings, threads=1)
    with monkeypatch.context() as patch:
        patch.setattr(Evaluator, "play_if_repeated", lambda *_: None)
        whole = neurolab.evolve(source, generations=3, settings=settings, threads=1)
    names = [name for name in whole.statistics.dtype.names if name != "steps"]
    np.testing.assert_equal(result.statistics[names].tolist(), whole.statistics[names].tolist())
    assert result.test == whole.test
    return result, whole.figures()["steps"]


@pytest.mark.parametrize("start", ["0.8", "self.random.uniform(0.8, 0.8 + self.spread)"])
def test_a_world_with_no_chance_says_so_and_plays_one_episode(tank, monkeypatch, start):
    result, _ = evolved_both_ways(monkeypatch, tank(start=start))
    assert result.statistics["steps"].tolist() == [(20 + 1) * 30] * 3  # the best is validated
    assert ALL_THE_SAME in result.test.summary
    assert ALL_THE_SAME in result.champion.origin.test_summary
    assert ALL_THE_SAME in neurolab.robustness(result, episodes=20).summary
    assert neurolab.evaluate(result, episodes=1)["different_episodes"] == 1
    evaluator = evaluator_for(result.champion.experiment)
    assert evaluator.score(result.champion.genes[None], evaluator.test_episodes()).steps == 30


@pytest.mark.parametrize("kind", WITH_CHANCE)
def test_chance_that_is_easy_to_miss_is_still_played(tank, monkeypatch, kind):
    result, _ = evolved_both_ways(monkeypatch, tank(**WITH_CHANCE[kind]), SMALL | {"episodes": 16})
    assert result.statistics["steps"][0] > 20 * 16 * 30
    # A champion that keeps its valve open never meets the gusts that other brains do.
    avoids_chance = kind == "for some brains" and neurolab.replay(result).actions.min() >= 0.3
    assert (ALL_THE_SAME in result.test.summary) == avoids_chance


def test_the_shared_generators_count_as_chance(tank, monkeypatch):
    world = tank(compiled=False, when="self.clock == 29", gust="random.random()")
    assert "unseen" in evolved_both_ways(monkeypatch, world)[0].test.summary


def test_sensor_noise_makes_episodes_differ(tank, monkeypatch):
    result, steps = evolved_both_ways(monkeypatch, tank(), SMALL | {"sensor_noise": 0.1})
    assert result.figures()["steps"] == steps
    assert "unseen" in result.test.summary


def test_a_handful_of_starts_are_counted(tank, monkeypatch):
    world = tank(start="0.2 * int(self.random.uniform(1, 5))")
    result, _ = evolved_both_ways(monkeypatch, world)
    assert "only 4 in" in result.test.summary
    assert "unseen" not in result.test.summary
    assert neurolab.evaluate(result, episodes=2)["different_episodes"] > 1


def test_equal_scores_in_different_episodes_are_unseen(tank):
    result = neurolab.evolve(tank(start="self.random.uniform()", score="1.0"), generations=1)
    assert "unseen" in result.test.summary
    assert "different_episodes" not in result.figures()


def test_a_built_in_world_plays_identical_starts_once(monkeypatch):
    settings = SMALL | {"wobble": 0, "steps": 30}
    result, steps = evolved_both_ways(monkeypatch, "creature", settings)
    assert 3 * result.figures()["steps"] == steps
    assert result.test.episodes == 1


@pytest.mark.parametrize("name", ["xor", "double-pole", "maze-hard", "walker"])
def test_a_fixed_start_is_said_to_be_the_training_start(name):
    result = neurolab.evolve(name, generations=1)
    assert "training" in result.test.summary
    assert "different_episodes" in result.figures()


class Counted(gymnasium.Wrapper):
    episodes = 0

    def reset(self, **options):
        self.episodes += 1
        return super().reset(**options)


class Gusty(gymnasium.Env):
    observation_space, action_space = spaces.Box(-9, 9, (1,)), spaces.Discrete(2)

    def __init__(self, gust):
        self.gust = gust

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.seed_was_odd = bool(np.random.default_rng(seed).integers(2))
        return np.zeros(1, "f"), {}

    def step(self, action):
        return np.zeros(1, "f"), action + float(self.gust(self, action)), False, False, {}


def run_in(env):
    counted, settings = Counted(env), SMALL | {"steps": 10}
    champion = neurolab.evolve_gymnasium(counted, generations=2, episodes=8, settings=settings)
    return champion, counted.episodes


def test_an_environment_whose_draws_never_matter_plays_one_episode():
    champion, episodes = run_in(gymnasium.make("FrozenLake-v1", is_slippery=False))
    assert ALL_THE_SAME in champion.origin.test_summary
    assert episodes < 100  # in place of over 2 × (20 × 8 + 20) + 100


def test_an_environment_by_name_does_so_in_its_workers(monkeypatch):
    name = next(name for name in gymnasium.registry if name.startswith("CliffWalking-"))
    settings = SMALL | {"steps": 20, "episodes": 2}
    result, steps = evolved_both_ways(monkeypatch, f"gymnasium:{name}", settings)
    assert ALL_THE_SAME in result.test.summary
    assert result.figures()["steps"] * 2 < steps


@pytest.mark.parametrize(
    "gust",
    [
        lambda env, action: env.np_random.random() < 0.001,
        lambda env, action: action and env.np_random.random() * 2,
        lambda env, action: action and env.np_random.integers(3),
        lambda env, action: env.seed_was_odd,
    ],
)
def test_an_environment_with_hidden_chance_is_played_in_full(gust):
    assert run_in(Gusty(gust))[1] > 2 * 20 * 8


@pytest.mark.parametrize("name", ["CartPole-v1", "Blackjack-v1", "FrozenLake-v1"])
def test_trying_an_environment_without_chance_leaves_it_as_it_was(name, monkeypatch):
    tried = run_in(gymnasium.make(name))[0]
    monkeypatch.setattr(Evaluator, "play_if_repeated", lambda *_: None)
    assert tried.genes.tobytes() == run_in(gymnasium.make(name))[0].genes.tobytes()


def test_a_slippery_lake_is_played_in_full():
    champion, episodes = run_in(gymnasium.make("FrozenLake-v1"))
    assert episodes > 2 * 20 * 8
    assert ALL_THE_SAME not in champion.origin.test_summary


def test_a_probe_and_a_study_say_where_episodes_repeat(tank, tmp_path):
    champion = neurolab.evolve(tank(), generations=1, settings=SMALL)
    probed = neurolab.probe(champion, "sensor_noise=0:0.2:3", episodes=20)
    assert "repeats training episodes at 1 of the points" in probed.note
    assert probed.episodes == 20
    (tmp_path / "study.toml").write_text(
        'format = 1\npreset = "tank.py"\nseeds = 4\n[set]\ngenerations = 1\npopulation_size = 10\n'
        "[vary]\nsensor_noise = [0, 0.1]\n"
    )
    found = neurolab.study(tmp_path / "study.toml", tmp_path / "out")
    assert found["why_not_unseen"].startswith("In 4 of the runs, the test repeats")
