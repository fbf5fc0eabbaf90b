"""Environments with unusual spaces, rewards, limits, arguments and modules."""

import inspect
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

import neurolab
from neurolab.core.errors import NeurolabError, NeurolabWarning
from neurolab.engine.evaluators import evaluator_for
from neurolab.files.gymnasium import preset_of_env
from neurolab.worlds.gym import GymEnvironment
from neurolab.worlds.gym.actions import Actions

SMALL = {"population_size": 6, "validation_episodes": 2}
RELEASED = Path(__file__).parents[1] / "samples" / "f2820c5" / "gymnasium.toml"


class Counter(gymnasium.Env):
    """Pays the same for every step, never ends, and counts its steps in `info`."""

    observation_space = spaces.Box(-1, 1, (1,))
    action_space = spaces.Discrete(2)

    def __init__(self, Pay=1.0):
        self.pay = Pay

    def reset(self, *, seed=None, options=None):
        self.count = 0
        return self.observation_space.low, {}

    def step(self, action):
        self.count += 1
        info = {"count": self.count, "reward": True, "word": "no", "pair": [1, 2]}
        if self.count == 3:
            info["third"] = self.observation_space.high * 7
        return self.observation_space.low, self.pay, False, False, info


def scores_in(env, **settings):
    experiment = preset_of_env(env).experiment.changed(settings)
    evaluator = evaluator_for(experiment, environment=GymEnvironment(env, experiment.world))
    scores = evaluator.score(evaluator.network.space.sample(1, 1), evaluator.test_episodes(1))
    return {name: scores[name][0] for name in evaluator.result_names}


@pytest.fixture
def provider(tmp_path, monkeypatch):
    """A module in the current folder that registers Counter-v0, and notes that it has run."""
    (tmp_path / "counting.py").write_text(
        "import gymnasium\nfrom gymnasium import spaces\nopen('imported', 'w').close()\n"
        + inspect.getsource(Counter)
        + "gymnasium.register('Counter-v0', Counter, max_episode_steps=4)\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def forget():
        sys.modules.pop("counting", None)
        gymnasium.registry.pop("Counter-v0", None)
        (tmp_path / "imported").unlink(missing_ok=True)

    yield forget
    forget()


@pytest.mark.parametrize(
    ("low", "high", "dtype"), [(0, 1, np.int64), (-100, 100, np.int8), (0, 255, np.uint8)]
)
def test_each_whole_action_gets_an_equal_share_and_none_is_outside(low, high, dtype):
    actions, count = Actions(spaces.Box(low, high, (1,), dtype)), high - low + 1
    outputs = [np.nan, -9, *(np.arange(2 * count) + 0.5) / (2 * count), 1, 9]
    sent = [actions.action(np.array([each])).item() for each in outputs]
    assert sent == [low, low, *np.repeat(range(low, high + 1), 2), high, high]


def test_several_choices_and_switches_are_actions():
    choices, switches = spaces.MultiDiscrete([2, 3], start=[0, -1]), spaces.MultiBinary([1, 3])
    chosen = Actions(choices).action(np.array([0.1, 0.2, 0.9, 0.3, 0.9]))
    pressed = Actions(switches).action(np.array([0.4, 0.6, 3.0]))
    assert (chosen.tolist(), pressed.tolist()) == ([1, -1], [[0, 1, 1]])
    assert chosen in choices
    assert pressed in switches


def test_a_reward_of_one_element_is_a_number_and_a_vector_is_refused():
    assert scores_in(Counter(np.float32([[0.5]])), steps=6)["reward"] == 3
    with pytest.raises(NeurolabError, match="reward is a vector of 2 numbers"):
        neurolab.evolve_gymnasium(Counter(np.ones(2)))


def test_an_endless_environment_gets_a_limit_that_is_reported():
    with pytest.warns(NeurolabWarning, match="cut off after 1,000 steps"):
        champion = neurolab.evolve_gymnasium(Counter(), generations=1, episodes=1, settings=SMALL)
    assert champion.origin.test_fitness == 1000
    assert neurolab.gymnasium_return(champion, Counter(), episodes=1) == 1000


def test_an_episode_may_outlast_the_environments_own_limit():
    limited = gymnasium.wrappers.TimeLimit(Counter(), 5)
    assert [scores_in(limited)["reward"], scores_in(limited, steps=9)["reward"]] == [5, 9]
    pendulum = neurolab.load("gymnasium:Pendulum-v1").experiment.changed({"world.steps": 230})
    evaluator = evaluator_for(pendulum, environment=pendulum.world.environment())
    genomes = evaluator.network.space.sample(1, 1)
    assert evaluator.score(genomes, evaluator.test_episodes(1)).steps == 230


def test_numbers_in_info_are_measures():
    assert scores_in(Counter(2.0), steps=4) == {
        "reward": 8,
        "solved": 0,
        "count": 4,
        "world_reward": 1,
        "third": 7,
        "total_count": 10,
        "total_reward": 4,
        "total_third": 7,
    }
    assert np.isnan(scores_in(Counter(), steps=2)["third"])


def test_the_time_step_is_the_environments_and_seeds_fit_in_32_bits():
    worlds = [
        neurolab.load(f"gymnasium:{name}").experiment.world
        for name in ("CartPole-v1", "Pendulum-v1", "Acrobot-v1")
    ]
    assert [each.ports.time_step for each in worlds] == [0.02, 0.05, 0.2]
    seeds = worlds[0].starts(1, 1000)
    assert 10**6 < seeds.min() < seeds.max() < 2**31


def test_a_released_champion_keeps_its_seeds_limit_and_actions():
    world = neurolab.load(RELEASED).experiment.world
    assert world.starts(1, 100).min() >= 2**32
    assert not {"edition", "time_step", "arguments"} & world.table().keys()
    old = Actions(spaces.Box(-2, 2, (1,), np.int64), is_first_edition=True)
    assert [old.action(np.array([each])).item() for each in (0.1, 0.3, 0.7, 0.99)] == [-1, 0, 0, 1]


@pytest.mark.filterwarnings("ignore:.*out of date")
def test_a_target_can_be_reached():
    assert 195 < neurolab.load("gymnasium:CartPole-v0").experiment.optimizer.target_fitness <= 200


@pytest.mark.parametrize(
    "settings",
    [
        {"world.arguments.is_slippery": False, "world.arguments.map_name": "8x8"},
        {"world.arguments": {"is_slippery": False, "map_name": "8x8"}},
        {"arguments": "is_slippery=false,map_name='8x8'"},
    ],
)
def test_arguments_reach_the_environment_and_are_saved(settings, tmp_path):
    lake = neurolab.load("gymnasium:FrozenLake-v1")
    neurolab.save(lake.with_experiment(lake.experiment.changed(settings)), tmp_path / "lake.toml")
    world = neurolab.load(tmp_path / "lake.toml").experiment.world
    assert (world.arguments, world.sensors) == ('is_slippery = false, map_name = "8x8"', 64)
    assert len(world.make().unwrapped.P[0][0]) == 1  # a slippery step has three outcomes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("is_slipery = false", "no argument 'is_slipery'.*is_slippery"),
        ("is_slippery = 'no'", "must be true or false"),
        ("map_name = '9x9'", "KeyError: '9x9'"),
        ("is_slippery", "Write NAME = VALUE"),
        ("max_episode_steps = 5", "set world.steps"),
        (3, "write NAME = VALUE"),
    ],
)
def test_a_wrong_argument_is_refused_before_any_work(arguments, message, tmp_path):
    out = tmp_path / "lake.nlrun"
    with pytest.raises(NeurolabError, match=message):
        neurolab.evolve("gymnasium:FrozenLake-v1", settings={"arguments": arguments}, out=out)
    assert not out.exists()


def test_a_typed_module_is_imported_and_its_champion_is_evaluated(provider):
    settings = SMALL | {"world.arguments.Pay": 2.5}
    result = neurolab.evolve("gymnasium:counting:Counter-v0", generations=1, settings=settings)
    neurolab.save(result, "champion.toml")
    assert neurolab.load("gymnasium:Counter-v0").experiment.world.module == "counting"
    provider()
    assert neurolab.evaluate("champion.toml", episodes=2)["reward"] == 10
    with pytest.raises(NeurolabError, match="neither installed nor in the current folder"):
        neurolab.load("gymnasium:nonesuch:Counter-v0")


def test_a_file_imports_its_module_only_with_consent(provider, tmp_path, monkeypatch):
    neurolab.save("gymnasium:counting:Counter-v0", "theirs.toml")
    provider()
    monkeypatch.setenv("NEUROLAB_HOME", str(tmp_path / "another user"))
    theirs = Path("theirs.toml").read_text()
    Path("edited.toml").write_text(theirs.replace("[world]", '[world]\narguments = "Pay = 2"'))
    Path("study.toml").write_text('format = 1\npreset = "gymnasium:counting:Counter-v0"\n')
    neurolab.load("theirs.toml")
    variants = [{"name": "mine"}, {"name": "theirs", "preset": "edited.toml"}]
    for attempt in (
        lambda: neurolab.evolve("theirs.toml"),
        lambda: neurolab.load("edited.toml"),
        lambda: neurolab.study("study.toml", "results"),
        lambda: neurolab.study({"preset": "gymnasium:CartPole-v1", "variant": variants}, "results"),
    ):
        with pytest.raises(NeurolabError, match="not agreed to import"):
            attempt()
    assert not Path("imported").exists()
    neurolab.trust("edited.toml")
    assert neurolab.load("edited.toml").experiment.world.make().unwrapped.pay == 2


def test_the_defaults_follow_from_the_spaces_that_the_arguments_give():
    settings = SMALL | {"world.arguments.map_name": "8x8", "world.steps": 2}
    named = neurolab.evolve_gymnasium("FrozenLake-v1", generations=1, settings=settings)
    large = preset_of_env(gymnasium.make("FrozenLake-v1", map_name="8x8"))
    small = neurolab.load("gymnasium:FrozenLake-v1")
    spreads = [each.experiment.optimizer.step_size for each in (named, large, small)]
    assert spreads[0] == spreads[1] != spreads[2]
