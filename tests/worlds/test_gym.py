import inspect
import sys
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec

import neurolab
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.replay import Replay
from neurolab.lab.preview import first_agent
from neurolab.studies.design import load_study
from neurolab.worlds.gym.actions import Actions
from neurolab.worlds.gym.registry import make_env
from neurolab.worlds.gym.spaces import Observations
from tests.marks import needs_box2d

SMALL = {"population_size": 6, "validation_episodes": 2, "steps": 30}


class Corridor(gymnasium.Env):
    """It cannot draw, and its actions begin at -1."""

    observation_space = spaces.Discrete(3, start=5)
    action_space = spaces.Discrete(2, start=-1)

    def __init__(self, divisor=1):
        self.divisor = divisor

    def reset(self, *, seed=None, options=None):
        return 6, {}

    def step(self, action):
        return 7, -action / self.divisor, False, False, {}


@pytest.fixture
def register(monkeypatch, tmp_path):
    imports = "import gymnasium\nfrom gymnasium import spaces\n"
    (tmp_path / "corridor.py").write_text(imports + inspect.getsource(Corridor))
    monkeypatch.syspath_prepend(tmp_path)

    def add(entry_point, **arguments):
        spec = EnvSpec("Corridor-v0", entry_point, max_episode_steps=4, kwargs=arguments)
        monkeypatch.setitem(gymnasium.registry, spec.id, spec)
        return "gymnasium:Corridor-v0"

    return add


def test_the_defaults_solve_cartpole_in_gymnasiums_own_loop():
    result = neurolab.evolve("gymnasium:cartpole-v1")
    assert result.reached_target
    assert "CartPole-v1" in result.champion.origin.test_summary
    assert neurolab.gymnasium_return(result.champion, episodes=20) >= 475


@pytest.mark.parametrize("name", ["FrozenLake-v1", "Blackjack-v1", "Pendulum-v1"])
def test_a_run_is_the_same_in_one_worker_in_two_and_in_this_process(name):
    options = {"generations": 2, "settings": SMALL}
    one, two = (neurolab.evolve(f"gymnasium:{name}", threads=n, **options) for n in (1, 2))
    assert one.statistics.tobytes() == two.statistics.tobytes()
    here = neurolab.evolve_gymnasium(gymnasium.make(name), **options)
    assert here.origin.test_fitness == one.test.fitness


@needs_box2d
@pytest.mark.filterwarnings("ignore:builtin type")  # from Box2D's bindings
def test_an_episode_does_not_depend_on_those_before_it():
    walker = neurolab.load("gymnasium:BipedalWalker-v3").experiment.changed({"world.steps": 80})
    evaluator = evaluator_for(walker)
    genomes, episodes = evaluator.network.space.sample(1, 4), evaluator.test_episodes(2)
    forwards = evaluator.score_each(genomes, episodes).values
    backwards = evaluator.score_each(genomes[::-1], episodes).values
    np.testing.assert_array_equal(forwards, backwards[::-1])


@pytest.mark.parametrize(
    "name",
    [
        "Acrobot-v1",
        "Blackjack-v1",
        "Pendulum-v1",
        pytest.param("LunarLander-v3", marks=needs_box2d),
    ],
)
@pytest.mark.filterwarnings("ignore:builtin type")
def test_an_environment_that_is_reused_plays_as_a_new_copy_does(name):
    experiment = neurolab.load(f"gymnasium:{name}").experiment.changed({"world.steps": 120})
    reused = evaluator_for(experiment, environment=experiment.world.environment())
    genomes, episodes = reused.network.space.sample(1, 3), reused.test_episodes(2)
    last = reused.record(genomes, episodes)[-1]
    new = evaluator_for(experiment, environment=experiment.world.environment())
    np.testing.assert_array_equal(last.senses, new.record(genomes[2:], episodes.only(1))[0].senses)


def test_observations_are_one_hot_or_scaled_by_their_bounds():
    assert Observations(Corridor.observation_space, True).senses(6).tolist() == [0, 1, 0]
    low, high = np.float32([[0, 0, 0, -np.inf, 2, -3e38], [0.5, 6, 200, 5, 2, 3e38]])
    box, observation = spaces.Box(low, high), [0.5, 6, 0, 4, 2, 9]
    assert Observations(box, True).senses(observation).tolist() == [1, 3, -10, 4, 2, 9]
    assert Observations(box, False).senses(observation).tolist() == observation


def test_an_unsupported_space_is_refused_by_name():
    with pytest.raises(NeurolabError, match="Text space"):
        Observations(spaces.Dict(words=spaces.Text(4)), True)
    with pytest.raises(NeurolabError, match="27,648 numbers"):
        Observations(spaces.Box(0, 255, (96, 96, 3), np.uint8), True)
    with pytest.raises(NeurolabError, match="Tuple space"):
        Actions(spaces.Tuple([spaces.Discrete(2)]))
    with pytest.raises(NeurolabError, match="unbounded Box"):
        Actions(spaces.Box(-np.inf, np.inf))


def test_an_id_never_imports_a_module(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "stowaway.py").write_text(f"open({str(tmp_path / 'marker')!r}, 'w').close()")
    neurolab.save("gymnasium:CartPole-v1", path := tmp_path / "pole.toml")
    path.write_text(path.read_text().replace("CartPole-v1", "stowaway:CartPole-v1"))
    neurolab.load(path)
    with pytest.raises(NeurolabError, match="cannot import a module"):
        neurolab.evolve(path)
    assert not (tmp_path / "marker").exists()


def test_a_preset_cannot_be_turned_to_another_environment():
    with pytest.raises(NeurolabError, match="open gymnasium:CartPole-v0"):
        neurolab.evolve("gymnasium:CartPole-v1", settings={"world.environment_id": "CartPole-v0"})


@pytest.mark.parametrize("entry_point", [Corridor, "corridor:Corridor"])
def test_an_environment_registered_here_evolves_and_is_plotted(register, entry_point):
    result = neurolab.evolve(register(entry_point), generations=2)
    assert result.test.fitness == 4
    assert Replay.of(result.champion.agent(), Cancel()).scene(0).axes


def test_a_mistake_in_an_environment_comes_with_its_line(register):
    with pytest.raises(NeurolabError, match=r"corridor.py, line \d+: ZeroDivisionError"):
        neurolab.evolve(register("corridor:Corridor", divisor=0))


def test_a_replay_shows_the_environments_own_pictures(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)  # only a worker may draw
    replay = Replay.of(first_agent(neurolab.load("gymnasium:CartPole-v1")), Cancel())
    for frame in (0, len(replay.trajectory) - 1):
        pixels = replay.scene(frame).shapes[0].pixels
        cart = np.flatnonzero(pixels[310].sum(1) < 30).mean()  # a row through the black cart
        metres = replay.trajectory.senses[frame, 0]
        assert cart == pytest.approx(300 + 125 * metres, abs=2)


def test_a_study_may_name_an_environment(tmp_path):
    text = 'format = 1\npreset = "gymnasium:FrozenLake-v1"\n[vary]\n"brain.neurons" = [4, 6]\n'
    (path := tmp_path / "study.toml").write_text(text)
    assert load_study(path).cells[1].experiment.world.environment_id == "FrozenLake-v1"


def test_mujoco_is_given_a_handler_of_warnings_unless_it_has_one(monkeypatch, caplog):
    handlers = [None]  # with none, MuJoCo writes MUJOCO_LOG.TXT in the current folder
    mujoco = SimpleNamespace(
        get_mju_user_warning=lambda: handlers[-1], set_mju_user_warning=handlers.append
    )
    monkeypatch.setitem(sys.modules, "mujoco", mujoco)
    for _ in range(2):
        make_env("CartPole-v1").close()
    _, handler = handlers
    handler("100% unstable")
    assert "100% unstable" in caplog.text
