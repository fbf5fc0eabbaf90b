"""The settings with which a Gymnasium environment opens."""

import runpy

import numpy as np
import pytest

import neurolab
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators import evaluator_for
from neurolab.files.gymnasium import preset_of_env

gymnasium = pytest.importorskip("gymnasium")


class Body(gymnasium.Env):
    """Pays `bonus` for each step, a little more by chance, and far more for a strong action."""

    def __init__(self, sensors=3, bonus=0.0):
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (sensors,))
        self.action_space = gymnasium.spaces.Box(2, 6, (4,))
        self.bonus = bonus

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return np.zeros(self.observation_space.shape, np.float32), {}

    def step(self, action):
        reward = self.bonus + 0.01 * self.np_random.random() + 100 * abs(action[0] - 4)
        return np.zeros(self.observation_space.shape, np.float32), reward, False, False, {}


def defaults_for(limit=5, **options):
    return preset_of_env(gymnasium.wrappers.TimeLimit(Body(**options), limit)).experiment


def test_the_defaults_do_not_depend_on_the_name():
    named = neurolab.load("gymnasium:Pendulum-v1").experiment
    nameless = gymnasium.wrappers.TimeLimit(type(gymnasium.make("Pendulum-v1").unwrapped)(), 200)
    found = preset_of_env(nameless).experiment
    assert (found.brain, found.optimizer, found.run) == (named.brain, named.optimizer, named.run)
    assert found.world.episodes == named.world.episodes == 2
    assert found.run.max_steps == 2_000_000


@pytest.mark.parametrize(("bonus", "cost"), [(5.0, 4.5), (-0.005, 0), (-1.0, 0)])
def test_most_of_a_reward_for_staying_alive_is_left_out_of_the_ranking(bonus, cost):
    assert defaults_for(bonus=bonus).run.step_cost == cost


def test_more_sensors_get_a_smaller_spread_and_too_many_for_cma_get_another_search():
    searches = [defaults_for(sensors=count).optimizer for count in (1, 8, 17, 300)]
    assert [each.step_size for each in searches] == [3, 0.39, 0.06, 0.03]
    assert [each.kind for each in searches] == ["cma", "cma", "cma", "es"]
    assert all(each.offers_mean for each in searches)


def test_exported_python_normalises_raw_observations_as_the_laboratory_does(tmp_path):
    small = {"population_size": 16, "validation_episodes": 2, "steps": 20}
    champion = neurolab.evolve_gymnasium("Pendulum-v1", generations=2, settings=small, threads=1)
    assert champion.experiment.network.space.split(champion.genes)["sensor_deviations"].all()
    neurolab.save(champion, tmp_path / "brain.py")
    brain = runpy.run_path(str(tmp_path / "brain.py"))["Brain"]()
    env, total = gymnasium.make("Pendulum-v1"), 0.0
    observation, _ = env.reset(seed=7)
    for _ in range(20):
        observation, reward, *_ = env.step(np.float32(brain.step(observation)))
        total += reward
    scored = evaluator_for(champion.experiment).score(champion.genes[None], Episodes(np.c_[7.0]))
    assert total == pytest.approx(scored.fitness[0], rel=1e-9)


def test_a_stage_cannot_wait_for_success_without_a_reward_threshold():
    experiment = preset_of_env(gymnasium.make("Pendulum-v1")).experiment
    stages = {"stages": [{"until": {"success": 1}}]}
    with pytest.raises(neurolab.NeurolabError, match="has no reward threshold"):
        experiment.changed(stages)
    assert experiment.changed(stages | {"solved_at": -200}).stages
