"""A world may list several agents. Scores are checked against the class, run as plain Python."""

import math
from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest

import neurolab
from neurolab.core.errors import NeurolabError, NeurolabWarning
from neurolab.core.ports import Ports
from neurolab.core.trajectory import Ghosts
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.lineups import Player, lineups_against
from neurolab.files.preset import format_preset, parse_preset
from neurolab.files.world_file import preset_of_source, template_preset
from neurolab.usercode.sources import Sources
from neurolab.worlds.capabilities import MultiAgent
from neurolab.worlds.own.environment import seed_of
from neurolab.worlds.own.keys import keyboard_for

TAG = """\
import math
from neurolab import World, setting, shapes


class Runner:
    def __init__(self, x):
        self.x, self.effort = x, 0.0


class Tag(World):
    agents = ("hunter", "prey", "prey")
    sensors, actuators = ("gap", "place"), ("left", "right")
    steps = 6
    # more

    def start(self):
        self.runners = [Runner(self.random.uniform(-1, 1)) for _ in self.agents]

    def sense(self, agent):
        x = self.runners[agent].x
        return self.runners[0 if agent else 1].x - x, x

    def step(self, actions):
        for agent, runner in enumerate(self.runners):
            left, right = actions[agent]
            runner.x += 0.3 * (right - left)
            runner.effort += left + right

    def score(self, agent):
        gap = abs(self.sense(agent)[0])
        effort = self.runners[agent].effort if agent != 1 else math.nan
        return {"fitness": gap if agent else -gap, "effort": effort, "near": gap < 0.5}

    def draw(self):
        return [shapes.Disc(each.x, 0, 0.1, "body") for each in self.runners]
"""
SCRIPTED = """
    def scripted(self, agent):
        return 2 * self.sense(agent)[0], self.random.random()
"""
SMALL = {"population_size": 8, "episodes": 4, "validation_episodes": 4}
MOVED = {"lesion_state": "runners[2].x = 7", "lesion_time": 0.1}
BOTH_WAYS = pytest.mark.parametrize("compiled", [True, False])


def tag(*lines, compiled=True, source=TAG):
    more = "\n    ".join([*lines, f"compiled = {compiled}"])
    preset = preset_of_source(source.replace("# more", more), "tag.py")
    assert preset.experiment.world.is_compiled == compiled
    return preset


def by_hand(preset, seed, genomes):
    """Play one episode with no help from the engine. None stands for the scripted player."""
    namespace = {}
    exec(preset.experiment.world.source, namespace)
    world = namespace["Tag"](seed)
    brains = [
        None if genes is None else neurolab.policy(replace(preset, genes=genes))
        for genes in genomes
    ]
    world.start()
    for _ in range(world.steps):
        senses = [world.sense(agent) for agent in range(len(brains))]
        actions = [
            brain(senses[agent]) if brain else world.scripted(agent)
            for agent, brain in enumerate(brains)
        ]
        world.step(np.clip(actions, 0, 1).tolist())
    return world


@BOTH_WAYS
def test_each_agent_has_its_own_brain_and_clones_share_a_score(compiled):
    preset = tag(compiled=compiled, source=TAG + SCRIPTED)
    experiment = preset.experiment
    roster, (own, other) = experiment.world.agent_roster, experiment.network.space.sample(3, 2)
    for opponent in (Player.of("other", experiment, other), Player.scripted()):
        for name, agents in enumerate(([0], [1, 2])):
            evaluator = evaluator_for(experiment.against(lineups_against(roster, [opponent], name)))
            for played in evaluator.record(own[None], evaluator.test_episodes(2)):
                genomes = [own if agent in agents else opponent.genes for agent in range(3)]
                world = by_hand(preset, seed_of(played.states[0]), genomes)
                scores = [world.score(agent) for agent in agents]
                fitness = fmean(each["fitness"] for each in scores)
                assert played.fitness == pytest.approx(fitness, abs=1e-5)
                assert played.results["effort"] == pytest.approx(scores[-1]["effort"], abs=1e-5)
                places = pytest.approx([each.x for each in world.runners], abs=1e-5)
                assert [played[f"runners[{at}].x"][-1] for at in range(3)] == places
                scene = experiment.world.scene(played, 6, Ghosts([]))
                assert [each.x for each in scene.shapes] == places


@BOTH_WAYS
def test_a_timed_change_moves_one_agent_and_the_picture_shows_it(compiled):
    champion = neurolab.evolve(tag(compiled=compiled), generations=1, settings=SMALL).champion
    usual = neurolab.replay(champion)
    moved = neurolab.replay(champion, settings=MOVED)
    assert moved["runners[2].x"][2] == 7
    np.testing.assert_array_equal(moved["runners[1].x"], usual["runners[1].x"])
    drawn = champion.experiment.world.scene(moved, 4, Ghosts([])).shapes[2]
    assert drawn.x == pytest.approx(moved["runners[2].x"][4], abs=1e-5)


@pytest.mark.parametrize(
    ("line", "compiled"),
    [("", True), ("", False), ("self_play = True", True), ('agents = ["ant"] * 3', True)],
)
def test_a_run_is_the_same_on_any_threads_and_after_a_stop(tmp_path, line, compiled):
    preset, path = tag(line, compiled=compiled), tmp_path / "tag.nlrun"
    whole = neurolab.evolve(preset, generations=5, threads=1, settings=SMALL)
    neurolab.evolve(preset, generations=3, threads=2, settings=SMALL, out=path)
    resumed = neurolab.resume(path, generations=5, threads=2)
    assert resumed.statistics.tobytes() == whole.statistics.tobytes()
    assert neurolab.evaluate(parse_preset(format_preset(whole.champion))) == whole.test.figures()


@pytest.mark.parametrize("title", ["Hunter and prey", "Swarm", "Rock, paper, scissors"])
def test_a_template_compiles_to_what_its_class_does_in_python(title):
    experiment = template_preset(title).experiment
    assert experiment.world.is_compiled
    evaluator, namespace = evaluator_for(experiment), {}
    (played,) = evaluator.record(experiment.network.space.sample(1, 1), evaluator.test_episodes(1))
    exec(experiment.world.source, namespace)
    world = namespace[experiment.world.outline.name](seed_of(played.states[0]))
    world.start()
    own = world.agents[played.agent]
    for senses, everyone in zip(played.senses[:-1], played.all_actions.tolist(), strict=False):
        np.testing.assert_allclose(senses, world.sense(played.agent), atol=1e-4)
        actions = [
            everyone[agent] if name == own else world.scripted(agent)
            for agent, name in enumerate(world.agents)
        ]
        world.step(np.clip(actions, 0, 1).tolist())
    assert played.fitness == pytest.approx(world.score(played.agent)["fitness"], abs=1e-4)
    assert len(experiment.world.scene(played, 1, Ghosts([])).shapes) > 5


def test_every_trial_is_played_against_every_opponent():
    source = TAG.replace("self.random.uniform(-1, 1)) for _", 'self.trial["apart"] * at) for at, _')
    source = source.replace("_ in self.agents", "_ in enumerate(self.agents)")
    preset = tag('trials = [{"apart": 0.2}, {"apart": 0.9}]', 'combine = "min"', source=source)
    experiment = preset.experiment
    own, *others = experiment.network.space.sample(5, 3)
    players = [Player.of("other", experiment, genes) for genes in others]
    evaluator = evaluator_for(
        experiment.against(lineups_against(experiment.world.agent_roster, players, 0))
    )

    def fitness(trial, genes):
        text = source.replace('self.trial["apart"]', str(trial))
        return by_hand(tag(compiled=False, source=text), 0, [own, genes, genes]).score(0)["fitness"]

    expected = min(fmean(fitness(apart, genes) for genes in others) for apart in (0.2, 0.9))
    scored = evaluator.score(own[None], evaluator.test_episodes()).fitness[0]
    assert scored == pytest.approx(expected, abs=1e-5)
    run = neurolab.evolve(preset, generations=2, settings={"population_size": 8})
    assert np.isfinite(run.statistics["best"]).all()


def test_a_class_from_a_notebook_keeps_its_agents():
    class Pull(neurolab.World):
        agents = ("left", "right")
        sensors, actuators, steps = ("rope",), ("pull",), 5

        def start(self):
            self.agents = [0.0, 0.0]  # the name is free for state, too

        def sense(self, agent):
            return self.agents[agent] - self.agents[1 - agent]

        def step(self, actions):
            self.agents = [old + new for old, (new,) in zip(self.agents, actions, strict=True)]

        def score(self, agent):
            return self.sense(agent)

    Pull.self_play = True
    result = neurolab.evolve(Pull, generations=8, settings=SMALL)
    roster = result.champion.experiment.world.agent_roster
    assert (roster.agents, roster.self_play) == (("left", "right"), True)
    assert neurolab.replay(result.champion).actions.mean() > 0.6


def test_a_file_shows_its_agents_without_running_code():
    text = format_preset(tag("self_play = True", source=TAG + SCRIPTED))
    world = parse_preset(text.replace("import math", "raise SystemExit")).experiment.world
    assert "have not agreed" in world.why_not_runnable
    assert world.agent_roster.labels == ("hunter", "prey 1", "prey 2")
    assert world.agent_roster.self_play and world.pilot


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("def sense(self, agent):", "def sense(self):", "sense must take self and the agent's"),
        ("def score(self, agent):", "def score(self):", "score must take self and the agent's"),
        ("def score(self, agent):", "def score(self, a, b):", "Write `def score(self, agent):`"),
        ("def step(self, actions):", "def step(self, left, right):", "actions[agent] has a number"),
        ("def draw(self):", "def scripted(self):", "scripted must take self and the agent's"),
        ('agents = ("hunter", "prey", "prey")', "agents = 3", "a name for each agent, but it is 3"),
        ('agents = ("hunter", "prey", "prey")', 'agents = ("ant",) * 65', "The limit is 64"),
        ("if agent != 1 else", 'if agent != "prey" else', "agent is the agent's number"),
        ("# more", 'self_play = "yes"', "self_play must be True or False"),
        ("# more", 'agents, self_play = ("ant", "ant"), True', "cannot be each other's rivals"),
        (
            "return self.runners[0 if agent else 1].x - x, x",
            "return (x, x) if agent < 2 else x",
            "sense(2) returns 1 number, but `sensors` names 2",
        ),
        (
            'return {"fitness": gap if agent else -gap, "effort": effort, "near": gap < 0.5}',
            'return {"fitness": gap, "fled": 1} if agent else -gap',
            "score(1) returns fitness, fled, but score(0) returns fitness",
        ),
    ],
)
def test_a_mistake_gets_its_line_and_its_cause(old, new, cause):
    line = TAG[: TAG.index(old)].count("\n") + 1
    with pytest.raises(NeurolabError) as raised:
        preset_of_source(TAG.replace(old, new), "tag.py")
    assert f"tag.py, line {line}: " in str(raised.value)
    assert cause in str(raised.value)


def test_a_world_that_forgets_to_list_its_agents_is_told_how():
    with pytest.raises(
        NeurolabError, match=r"(?s)line 19: sense must take self alone.*agents = \("
    ):
        preset_of_source(TAG.replace("    agents =", "    names ="), "tag.py")


@BOTH_WAYS
def test_a_late_mistake_of_one_agent_gets_its_line(compiled):
    late = "return self.runners[0 if agent else 1].x - x, x / (agent < 2 or x < 0.99)"
    source = TAG.replace("return self.runners[0 if agent else 1].x - x, x", late)
    settings = SMALL | {"episodes": 200}  # the few that are tried on opening do not meet it
    with pytest.raises(NeurolabError, match="line 22: division by zero"):
        neurolab.evolve(tag("", compiled=compiled, source=source), generations=1, settings=settings)


def test_a_difference_in_the_last_agents_score_is_noticed(monkeypatch):
    from neurolab.worlds.own.episode import Episode

    def one_more(episode, scores=Episode.scores):
        *others, last = scores(episode)
        return [*others, last | {"fitness": last["fitness"] + 1}]

    monkeypatch.setattr(Episode, "scores", one_more)
    with pytest.warns(NeurolabWarning, match="score gave other numbers"):
        assert not preset_of_source(TAG + "# differs\n", "tag.py").experiment.world.is_compiled


def test_check_names_the_side_that_cannot_change_its_fitness():
    assert neurolab.check(tag(source=TAG + SCRIPTED)) == {
        "ok": True,
        "compiled": True,
        "problems": [],
    }
    idle = tag(compiled=False, source=TAG.replace("0.3 * (right", "(agent == 0) * (right"))
    (problem,) = neurolab.check(idle)["problems"]
    assert "the fitness of prey was the same whatever its actions" in problem


@pytest.mark.parametrize(
    ("declaration", "start", "expected"),
    [
        ('agents = setting(3, "How many.", 1, 9)', "self.agents", 3),
        ('self_play = setting(True, "Whether.")', "self.self_play", 1),
        ('agents = ("fox", "hen")', "len(self.agents)", 2),
        ("agents, self_play = 4, True", "self.agents", 4),
        ("agents = []", "len(self.agents) + 5; self.agents = [1.0]; self.self_play = True", 5),
    ],
)
def test_a_world_of_one_agent_may_use_the_names_for_itself(declaration, start, expected):
    source = f"""\
from neurolab import World, setting
class Alone(World):
    sensors, actuators, steps, compiled = ("x",), ("push",), 2, False
    {declaration}
    def start(self): self.x = {start}
    def sense(self): return self.x
    def step(self, push): pass
    def score(self): return self.x
"""
    experiment = preset_of_source(source, "alone.py").experiment
    assert not MultiAgent.of(experiment.world)
    assert '"agents":' not in experiment.world.table()["outline"]
    evaluator = evaluator_for(experiment, environment=experiment.world.environment())
    genomes = experiment.network.space.sample(1, 1)
    assert math.isclose(evaluator.score(genomes, evaluator.test_episodes(1)).fitness[0], expected)


@pytest.mark.parametrize(
    "body",
    [
        "steer, _ = actions[agent]; self.x += 2 * steer - 1",
        "self.x += actions[agent][0] - 0.5",
        "for agent, (a, b) in enumerate(actions): self.x += 1 - 2 * a",
    ],
)
def test_an_action_that_is_centred_gets_two_keys(body):
    names, sources = ("turn", "run"), Sources("w.py", f"def step(self, actions):\n    {body}")
    keyboard, ports = keyboard_for(sources, names, True), Ports(("x",), names, 0.1)
    assert keyboard.actions([], ports).tolist() == [0.5, 0]
    assert keyboard.actions(["left", "up"], ports).tolist() == [0, 1]
