"""Fixed and chosen opponents: in charts, in the Python API and in studies."""

import numpy as np
import pytest

import neurolab
from benchmarks._chase import Chase, SteppedChase
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Line
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.replay import Agent
from neurolab.engine.viewpoints import seen_by
from neurolab.figures import charts
from neurolab.files.preset import Preset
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
