import sys

import gymnasium
import numpy as np
import pytest

import neurolab
from tests.marks import needs_box2d

pytestmark = pytest.mark.filterwarnings("ignore:builtin type")  # from Box2D's bindings


@pytest.mark.parametrize("name", ["lander", "seeker", "double-pole-blind"])
def test_a_policy_is_the_brain_that_was_scored(name):
    champion = neurolab.evolve(name, generations=3).champion
    trajectory, policy = neurolab.replay(champion), neurolab.policy(champion)
    for _ in range(2):
        policy.reset()
        np.testing.assert_array_equal(
            [policy(senses) for senses in trajectory.senses[:60]], trajectory.actions[:60]
        )
    with pytest.raises(neurolab.NeurolabError, match="observation"):
        policy(np.zeros(20))


@needs_box2d
def test_the_bundled_lander_flies_in_gymnasium():
    assert neurolab.gymnasium_return("lander-champion") >= 280


@needs_box2d
def test_a_default_lander_solves_gymnasium_with_no_training_there():
    assert neurolab.gymnasium_return(neurolab.evolve("lander"), episodes=20) >= 200


def test_a_brain_evolves_on_cartpole_and_is_saved(tmp_path):
    champion = neurolab.evolve_gymnasium(
        "CartPole-v1", generations=15, settings={"target_fitness": 500, "population_size": 20}
    )
    neurolab.save(champion, tmp_path / "c.toml")
    assert neurolab.gymnasium_return(tmp_path / "c.toml", "CartPole-v1", episodes=10) > 400


@pytest.mark.parametrize("as_object", [False, True])
def test_a_gymnasium_run_is_saved_and_resumes_to_the_same_bits(tmp_path, as_object):
    env = gymnasium.make("CartPole-v1", max_episode_steps=40) if as_object else "CartPole-v1"
    options = {"settings": {"population_size": 8, "steps": 40}, "episodes": 1}
    unbroken = neurolab.evolve_gymnasium(env, generations=6, **options)
    neurolab.evolve_gymnasium(env, generations=3, out=tmp_path / "c.nlrun", **options)
    if as_object:
        with pytest.raises(neurolab.NeurolabError, match="hand it in again"):
            neurolab.resume(tmp_path / "c.nlrun", generations=6)
    resumed = neurolab.resume(tmp_path / "c.nlrun", generations=6, env=env if as_object else None)
    assert resumed.champion.genes.tobytes() == unbroken.genes.tobytes()
    assert len(resumed.statistics) == 6


def test_a_gymnasium_replay_is_what_the_environment_does():
    champion = neurolab.evolve_gymnasium("CartPole-v1", generations=1, episodes=1)
    trajectory = neurolab.replay(champion)
    env = gymnasium.make("CartPole-v1")
    pilot = neurolab.policy(champion, env)
    seed = int(champion.agent().episodes.starts[0, 0])
    observation, _ = env.reset(seed=seed)
    for senses in trajectory.senses[:-1]:
        np.testing.assert_allclose(senses * [1, 1, np.radians(24), 1], observation, rtol=1e-5)
        observation, *_ = env.step(pilot(observation))
    assert trajectory.fitness == len(trajectory) - 1


def test_box_actions_stay_in_their_box():
    env = gymnasium.make("Pendulum-v1")
    small = {"neurons": 2, "steps": 20, "validation_episodes": 2}
    champion = neurolab.evolve_gymnasium(env, generations=1, episodes=1, settings=small)
    assert env.action_space.contains(neurolab.policy(champion, env)(env.reset(seed=0)[0]))
    with pytest.raises(neurolab.NeurolabError, match="only a lander"):
        neurolab.gymnasium_return("seeker-champion")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(neurolab.NeurolabError, match="gymnasium extra"):
        neurolab.gymnasium_return("lander-champion")


def test_without_box2d_the_reason_is_given(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("gymnasium.envs.box2d")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "Box2D", None)
    with pytest.raises(neurolab.NeurolabError, match="needs Box2D, which has no wheel"):
        neurolab.gymnasium_return("lander-champion")
    with pytest.raises(neurolab.NeurolabError, match="needs Box2D, which has no wheel"):
        neurolab.load("gymnasium:BipedalWalker-v3")
