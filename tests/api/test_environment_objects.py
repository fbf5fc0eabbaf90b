"""A brain that was evolved in an environment object is used again by passing that as `env`."""

import runpy

import gymnasium
import numpy as np
import pytest
from PIL import Image

import neurolab
from neurolab.core.errors import NeurolabError, NeurolabWarning

SMALL = {"population_size": 8, "validation_episodes": 2, "world.episodes": 1}


class Walk(gymnasium.Env):
    """Pays for each step towards the middle, and draws itself in red."""

    observation_space = gymnasium.spaces.Box(-2, 2, (1,))
    action_space = gymnasium.spaces.Box(-0.2, 0.2, (1,))
    render_mode = "rgb_array"

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place = self.np_random.uniform(-1, 1, 1).astype(np.float32)
        return self.place, {}

    def step(self, action):
        self.place = self.place + action
        return self.place, -abs(self.place), False, False, {}

    def render(self):
        return np.full((8, 8, 3), (255, 0, 0), np.uint8)


@pytest.fixture
def env():
    return gymnasium.wrappers.TimeLimit(Walk(), 4)


@pytest.fixture
def champion(env, tmp_path):
    return neurolab.evolve_gymnasium(env, generations=2, settings=SMALL, out=tmp_path / "a.nlrun")


def test_it_is_scored_replayed_and_analysed(champion, env):
    with pytest.raises(NeurolabError, match="`env`"):
        neurolab.evaluate(champion)
    assert neurolab.evaluate(champion, env=env)["fitness"] == champion.origin.test_fitness
    walk = neurolab.replay(champion, env=env)
    assert walk.fitness == pytest.approx(-np.abs(walk.senses[1:]).sum())
    assert walk.fitness == neurolab.evaluate(champion, env=env, episodes=1)["fitness"]
    probed = neurolab.probe(champion, "steps=2:6:2", env=env, episodes=1)
    longer = neurolab.replay(champion, env=env, settings={"steps": 6})
    assert probed.scores["fitness"][1] == pytest.approx(-np.abs(longer.senses[1:]).sum())
    tested = neurolab.evaluate(champion, env=env, episodes=3)["fitness"]
    assert neurolab.robustness(champion, env=env, episodes=3).fitness == tested
    small = neurolab.simplify(champion, env=env)
    assert neurolab.evaluate(small.preset, env=env)["fitness"] == small.figures["fitness"]
    with pytest.raises(NeurolabError, match="`env`"):  # the object is not kept after a call
        neurolab.replay(champion)


def test_its_run_is_exported_with_the_objects_own_pictures(champion, env, tmp_path):
    neurolab.export(tmp_path / "a.nlrun", tmp_path / "world.png", what="world", env=env)
    pixels = np.asarray(Image.open(tmp_path / "world.png").convert("RGB"))
    assert (pixels == (255, 0, 0)).all(2).mean() > 0.1


def test_a_wrong_object_is_refused(champion, env):
    with pytest.raises(NeurolabError, match="has 4 sensors and 2 actuators"):
        neurolab.evaluate(champion, env=gymnasium.make("CartPole-v1"))
    with pytest.raises(NeurolabError, match="expected an environment"):
        neurolab.evaluate(champion, env=Walk)
    with pytest.raises(NeurolabError, match="not made in a Gymnasium environment"):
        neurolab.evaluate("lander-champion", env=env)


def test_evolve_takes_the_object_itself_and_gives_the_whole_result(champion, env):
    result = neurolab.evolve(env, generations=2, settings=SMALL)
    np.testing.assert_array_equal(result.champion.genes, champion.genes)
    assert len(result.statistics) == 2
    with pytest.raises(NeurolabError, match="already an environment"):
        neurolab.evolve(env, env=Walk())


def test_a_search_that_keeps_many_brains_says_how_to_get_them(env):
    mapping = SMALL | {"optimizer.kind": "map-elites"}
    with pytest.warns(NeurolabWarning, match="call neurolab.evolve with"):
        neurolab.evolve_gymnasium(env, generations=1, settings=mapping)
    assert neurolab.evolve(env, generations=1, settings=mapping).elites()


def test_no_error_gives_advice_that_cannot_be_followed(champion):
    with pytest.raises(NeurolabError, match="trials"):  # it takes no `env`, and needs none
        neurolab.information(champion)
    with pytest.raises(NeurolabError, match="Pass one environment"):
        neurolab.evolve_gymnasium(gymnasium.make_vec("CartPole-v1", 2))


@pytest.mark.parametrize("reading", [np.nan, np.inf, -np.inf])
def test_exported_python_acts_as_the_laboratory_does_on_a_broken_reading(
    reading, champion, env, tmp_path
):
    neurolab.save(champion, tmp_path / "pilot.py", env=env)
    exported = runpy.run_path(str(tmp_path / "pilot.py"))["Brain"]()
    observation = np.array([reading], np.float32)
    action = neurolab.policy(champion, env)(observation)
    assert env.action_space.contains(action)
    np.testing.assert_allclose(exported.step(observation), action, atol=1e-6)
