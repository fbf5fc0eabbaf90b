"""An exported Gymnasium brain, driven in the real environment, scores as the laboratory says."""

import ctypes
import runpy
from dataclasses import replace

import numpy as np
import pytest

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.files.gymnasium import preset_of_env
from tests.files.test_code import gcc

gymnasium = pytest.importorskip("gymnasium")
spaces = gymnasium.spaces
EPISODES = 3


class Mixed(gymnasium.Env):
    """Has every kind of observation, and a reward that changes with every number of an action."""

    observation_space = spaces.Dict(
        [
            ("z", spaces.Discrete(3, start=-1)),
            ("a", spaces.Tuple([spaces.Box(-5, 9, (2, 2)), spaces.MultiBinary(2)])),
            ("m", spaces.MultiDiscrete([2, 3], start=[4, 0])),
        ]
    )

    def __init__(self, action_space):
        self.action_space = action_space

    def reset(self, seed=None, options=None):
        self.observation_space.seed(seed)
        self.steps = 0
        return self.observation_space.sample(), {}

    def step(self, action):
        assert np.shape(action) == self.action_space.shape
        self.steps += 1
        reward = np.ravel(action).astype(float) @ np.arange(1, np.size(action) + 1)
        return self.observation_space.sample(), reward * self.steps, self.steps == 20, False, {}


def in_python(folder, env):
    brain = runpy.run_path(str(folder / "brain.py"))["Brain"]()
    return brain.reset, brain.step


def numbers_of(observation):
    if isinstance(observation, dict | tuple):
        parts = observation.values() if isinstance(observation, dict) else observation
        return [number for part in parts for number in numbers_of(part)]
    return np.ravel(observation).tolist()


def in_c(folder, env):
    gcc("-shared -fPIC brain.c -o brain.so", folder)
    library, brain = ctypes.CDLL(str(folder / "brain.so")), (ctypes.c_double * 10_000)()

    def step(observation):
        inputs, action = np.array(numbers_of(observation), float), np.zeros(env.action_space.shape)
        library.brain_step(brain, inputs.ctypes, action.ctypes)
        return action

    return lambda: library.brain_reset(brain), step


def mean_return(env, reset, step):
    returns = []
    for seed in range(EPISODES):
        (observation, _), total, is_over = env.reset(seed=seed), 0.0, False
        reset()
        while not is_over:
            action = np.asarray(step(observation), env.action_space.dtype)[()]
            observation, reward, has_ended, is_cut_off, _ = env.step(action)
            total, is_over = total + float(reward), has_ended or is_cut_off
        returns.append(total)
    return np.mean(returns)


def random_brain(preset):
    return replace(preset, genes=preset.experiment.network.space.sample(5, 1)[0])


@pytest.mark.parametrize("language", [in_python, in_c])
@pytest.mark.parametrize(
    "name", ["MountainCarContinuous-v0", "Pendulum-v1", "CartPole-v1", "Taxi", "Blackjack-v1"]
)
def test_a_brain_scores_the_same_in_its_environment(tmp_path, language, name):
    name = max(each for each in gymnasium.registry if each.startswith(name))
    brain, env = random_brain(neurolab.load(f"gymnasium:{name}")), gymnasium.make(name)
    for file in ("brain.py", "brain.c"):
        neurolab.save(brain, tmp_path / file)
    expected = neurolab.gymnasium_return(brain, episodes=EPISODES)
    assert mean_return(env, *language(tmp_path, env)) == expected


@pytest.mark.parametrize("language", [in_python, in_c])
@pytest.mark.parametrize(
    "actions",
    [
        spaces.Discrete(4, start=-2),
        spaces.Box(-3, 0.7, (2, 2)),
        spaces.Box(-3, 0.7, (2,), np.float64),
        spaces.Box(-20, 9, (2,), np.int32),
        spaces.MultiDiscrete([[2, 3], [4, 2]], start=[[0, -1], [5, 0]]),
        spaces.MultiBinary(3),
    ],
    ids=str,
)
def test_every_kind_of_space_is_converted_as_in_the_laboratory(tmp_path, language, actions):
    env = Mixed(actions)
    brain = random_brain(preset_of_env(env))
    for file in ("brain.py", "brain.c"):
        neurolab.save(brain, tmp_path / file, env=env)
    expected = neurolab.gymnasium_return(brain, env, episodes=EPISODES)
    assert mean_return(env, *language(tmp_path, env)) == expected


def test_an_environment_that_no_file_holds_is_asked_for(tmp_path):
    brain = random_brain(preset_of_env(Mixed(spaces.Discrete(2))))
    with pytest.raises(NeurolabError, match="hand it in again as `env`"):
        neurolab.save(brain, tmp_path / "brain.py")
