"""Fixed and chosen opponents: in charts, in the Python API and in studies."""

import numpy as np
import pytest

import neurolab
from benchmarks._chase import Chase, SteppedChase
from neurolab.api.experiments import in_match
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Line
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.lineups import opponents_in_words
from neurolab.engine.replay import Agent
from neurolab.engine.viewpoints import seen_by, who_plays_whom
from neurolab.figures import charts
from neurolab.files.preset import Preset
from neurolab.files.run.file import RunFile
from neurolab.worlds import WORLDS
from tests.engine.test_rivals import chase, finished, modelled_scores, played


@pytest.fixture(autouse=True)
def _worlds():
    neurolab.register(Chase)
    neurolab.register(SteppedChase)


def test_a_brain_that_learns_is_recorded_as_it_played_from_any_point_of_view():
    evolution = finished(chase(generations=2, **{"brain.kind": "plastic"}))
    hunter = Agent.unseen("", evolution.evaluator, evolution.history.champion.genes)
    views = [played(seen_by(hunter, number)) for number in (0, 2)]
    assert views[0].states.tobytes() == views[1].states.tobytes()
    weights = views[1].channels["weights"]
    assert (weights.at(0) != weights.at(6)).any()
    stepped = hunter.experiment.changed({"world.kind": "stepped-chase"})
    again = Agent.unseen(
        "", evaluator_for(stepped.against(hunter.experiment.lineups)), hunter.genes
    )
    np.testing.assert_allclose(played(again).all_actions, views[0].all_actions, atol=1e-4)


def test_the_fitness_chart_plots_only_the_score_against_fixed_opponents():
    history = finished(chase()).history
    scene = charts.simplified(charts.fitness(chase().task, history))
    (line,) = (shape for shape in scene.shapes if isinstance(shape, Line))
    assert line.name == "against past champions"
    generations, scores = np.transpose(line.points)
    assert (scores == history.statistics["validation"][generations.astype(int) - 1]).all()


def test_a_champion_meets_a_chosen_opponent_as_any_of_its_agents():
    ours, theirs = (neurolab.evolve(Preset("", "", chase(generations=3)), seed=s) for s in (1, 2))
    hunter, prey = ours.champion.genes, theirs.history.champion.team[1]
    match = neurolab.replay(ours, against=theirs, agent="Prey 2", episode=5)
    expected = modelled_scores(match.states[0], [hunter, prey, prey])
    assert (match.agent, match.fitness) == (2, pytest.approx(expected[1:].mean(), abs=1e-5))
    hunting, fleeing = (neurolab.evaluate(ours, against=theirs, agent=a) for a in (None, "prey"))
    assert hunting["gap"] == pytest.approx(-fleeing["gap"], abs=1e-5)
    for options, message in (
        ({"against": "script"}, "has no scripted player"),
        ({"against": "volleyball-champion"}, "evolved for other agents or sensors"),
        ({"agent": "pray"}, "Did you mean prey"),
    ):
        with pytest.raises(NeurolabError, match=message):
            neurolab.evaluate(ours, **options)


def test_a_study_scores_every_run_against_the_champions_of_one_more_run(tmp_path):
    preset = Preset("Chase", "", chase(generations=4))
    design = {"preset": preset, "vary": {"hall_share": [0.0, 1.0]}, "seeds": 2}
    neurolab.study(design, out=tmp_path / "study")
    common = neurolab.evolve(preset, seed=0, settings={"hall_share": 0.0}).champion.experiment
    for member in neurolab.ensemble(tmp_path / "study"):
        champion = member.champion
        evaluator = evaluator_for(champion.experiment.against(common.lineups))
        expected = evaluator.score(champion.genes[None], evaluator.test_episodes()).fitness[0]
        assert champion.origin.test_fitness == expected == neurolab.evaluate(champion)["fitness"]


def test_an_opponent_is_never_followed_with_its_lesion_at_another_time():
    theirs = neurolab.evolve("volleyball", settings={"population_size": 6}, generations=1).champion
    cut = theirs.experiment.changed({"lesion_sensors": "all", "lesion_time": 1.0})
    match = {"against": theirs.with_experiment(cut), "settings": {"world.steps": 90}}
    match["settings"] |= {"lesion_state": "ball_vx = 0", "lesion_time": 1.0}
    left, right = (neurolab.replay(theirs, **match, agent=side) for side in ("left", "right"))
    assert left.states.tobytes() == right.states.tobytes()
    match["settings"] |= {"lesion_time": 2.0}
    with pytest.raises(NeurolabError, match="lesion at time 1 and the world changes at time 2"):
        neurolab.replay(theirs, **match, agent="right")


@pytest.mark.filterwarnings("ignore::neurolab.core.errors.NeurolabWarning")
def test_a_game_and_its_opponents_open_without_their_plugin(tmp_path):
    run, saved, again = tmp_path / "run.nlrun", tmp_path / "a.toml", tmp_path / "b.toml"
    result = neurolab.evolve(Preset("Chase", "", chase(generations=3)), out=run)
    neurolab.save(result, saved)
    WORLDS.forget_plugins()
    history = RunFile.open(run).run.history
    assert history.statistics.tobytes() == result.statistics.tobytes()
    assert (history.champion.team == result.history.champion.team).all()
    for kind in ("fitness", "weights"):
        neurolab.export(run, tmp_path / f"{kind}.csv", what=kind)
    with pytest.raises(NeurolabError, match="plug-in that is missing"):
        neurolab.export(run, tmp_path / "tournament.csv", what="tournament")
    neurolab.save(neurolab.load(saved), again)
    neurolab.register(Chase)
    assert neurolab.evaluate(again) == result.test.figures()


def test_an_opponent_with_the_same_title_is_named_by_its_file(tmp_path):
    ours = neurolab.load("volleyball-champion")
    neurolab.save(ours, tmp_path / "theirs.toml")
    match = in_match(ours, tmp_path / "theirs.toml", None)
    assert opponents_in_words(match.experiment.lineups) == "theirs.toml"
    assert in_match(ours, tmp_path / "theirs.toml", "right").title == "Theirs.toml"
    assert in_match(ours, tmp_path / "theirs.toml", "left").title == ours.title


def test_the_first_rivals_are_not_said_to_be_of_a_generation():
    first = Agent.of_individual(finished(chase(generations=1)).latest)
    assert who_plays_whom(first).endswith("against the prey of the starting team")
