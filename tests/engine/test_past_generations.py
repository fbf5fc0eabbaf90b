import numpy as np
import pytest

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.engine import history as history_module
from neurolab.engine.evolution import Evolution
from neurolab.engine.milestones import milestones
from neurolab.engine.past_generations import PastGenerations

STEERING = {
    "lander": [
        {"mutation_size": 0.2, "population_size": 30},
        {"gravity": 4},
        {"optimizer.kind": "cma"},
    ],
    "seeker": [
        {"steps": 300},
        {"variations": 3},
        {"optimizer.kind": "elite", "population_size": 8},
    ],
    "curve-fit": [{"held_out": 0.2}, "fine-tune", {"mutation_rate": 0.3}],
}


def steered(name, last=48):
    """A run whose settings change every twelve generations, and each generation as it was."""
    evolution = Evolution.start(neurolab.load(name).experiment.changed({"target_fitness": None}))
    generations = []
    for change in [{}, *STEERING[name]]:
        if len(generations) < last:
            is_tuning = change == "fine-tune"
            evolution.steer(evolution.experiment.changed({} if is_tuning else change), is_tuning)
            evolution.run(
                min(len(generations) + 12, last),
                after_each=lambda: generations.append(evolution.latest),
            )
    return evolution, generations


@pytest.mark.parametrize("name", STEERING)
@pytest.mark.parametrize("budget", [10**8, 6000])
def test_any_past_individual_replays_with_its_score(name, budget, monkeypatch):
    monkeypatch.setattr(history_module, "BESTS_BYTES", budget)
    monkeypatch.setattr(history_module, "STATES_BYTES", budget)
    evolution, generations = steered(name)
    assert sum(genes.nbytes for genes in evolution.history.since(0).bests.values()) <= budget
    past, rng = PastGenerations(evolution.history), np.random.default_rng(0)
    for number in rng.permutation(48)[:14].tolist():
        original, recalled = generations[number], past.generation(number + 1)
        individual = rng.integers(len(original.population.genomes))
        each = recalled.evaluator.score_each(
            recalled.population.genomes[[individual]], recalled.episodes
        )
        assert each.fitness.astype(float).mean() == pytest.approx(
            original.ranking.fitness[individual], rel=1e-12
        )
        np.testing.assert_array_equal(recalled.ranking.fitness, original.ranking.fitness)
        np.testing.assert_array_equal(past.best(number + 1), original.best)


@pytest.mark.parametrize("name", STEERING)
@pytest.mark.parametrize("number", [5, 24, 30])
def test_a_fork_goes_on_as_the_run_would_have(name, number):
    fork, (plain, _) = (
        Evolution(PastGenerations(steered(name)[0].history).fork(number)),
        steered(name, number),
    )
    for evolution in (fork, plain):
        evolution.run(number + 5)
    assert fork.history.statistics.tobytes() == plain.history.statistics.tobytes()
    assert fork.history.champion.genes.tobytes() == plain.history.champion.genes.tobytes()


def test_scores_under_other_rules_are_never_ranked_together(lander):
    evolution = Evolution.start(lander)
    evolution.run(40)
    evolution.steer(lander.changed({"mutation_size": 30}))
    evolution.run(41)
    easy = evolution.history.champion
    evolution.steer(evolution.experiment.changed({"gravity": 30}))
    evolution.run(43)
    assert evolution.history.champion.generation > 41
    assert evolution.history.champion.validation < easy.validation
    marks = [
        (mark.generation, mark.text)
        for mark in milestones(evolution.history)
        if mark.kind != "record"
    ]
    assert marks[0][1] == "First landing"
    assert marks[1:] == [(41, "mutation size 30.0"), (42, "gravity 30.0")]


def test_a_change_that_is_taken_back_leaves_no_trace(lander):
    evolution = Evolution.start(lander)
    evolution.run(2)
    evolution.steer(lander.changed({"gravity": 3}))
    evolution.steer(lander.changed({"generations": 7}))
    assert len(evolution.history.eras) == 1
    with pytest.raises(NeurolabError, match="cannot change during a run"):
        evolution.steer(lander.changed({"neurons": 9}))


def test_a_mismatch_is_never_shown_as_history(lander):
    evolution = Evolution.start(lander)
    evolution.run(4)
    evolution.history.statistics["checksum"][2] += 1
    with pytest.raises(NeurolabError, match="generation 3 comes out differently"):
        PastGenerations(evolution.history).generation(4)
