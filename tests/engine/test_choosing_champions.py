"""The mean as champion, the cost of a step, confirming a target, and the limit of steps."""

import numpy as np
import pytest

import neurolab
from neurolab.engine.evaluators.scores import LENGTH
from neurolab.engine.evolution import Evolution
from neurolab.engine.past_generations import PastGenerations
from neurolab.files.run.file import RunFile

MEAN = {"optimizer.kind": "cma", "validate_mean": True, "mirrored": True, "parents": 1}


def small_lander(**changes):
    preset = neurolab.load("lander")
    small = {"brain.kind": "shortcut", "population_size": 8, "world.episodes": 1}
    small |= {"validation_episodes": 4}
    return preset.with_experiment(preset.experiment.changed(small | changes))


def evolved(generations, **changes):
    evolution = Evolution.start(small_lander(**changes).experiment, threads=1)
    evolution.run(generations)
    return evolution


def test_the_champion_is_the_centre_of_the_next_generation():
    evolution = evolved(1, **MEAN | {"parents": 3})
    champion, evaluator = evolution.history.champion, evolution.evaluator
    assert not np.array_equal(champion.genes, evolution.latest.best)
    scores = evaluator.score(champion.genes[None], evaluator.validation_episodes())
    assert champion.validation == scores.fitness[0]
    evolution.step()  # mirrored pairs cancel, so their average is the distribution's mean
    centre = evolution.latest.population.genomes.mean(0)
    np.testing.assert_allclose(champion.genes, centre, rtol=1e-5, atol=1e-5)


def test_a_run_file_keeps_each_generations_mean(tmp_path):
    path, preset = tmp_path / "run.nlrun", small_lander(**MEAN)
    whole = neurolab.evolve(preset, generations=4)
    neurolab.evolve(preset, generations=2, out=path)
    assert neurolab.resume(path, generations=4).statistics.tobytes() == whole.statistics.tobytes()
    past = PastGenerations(RunFile.open(path).run.history)
    number = past.history.champion.generation
    assert past.generation(number).candidate.tobytes() == whole.champion.genes.tobytes()
    assert past.agent(3, past.best(3)).label == "Mean of generation 3"


def test_the_cost_of_a_step_changes_the_ranking_and_not_the_reported_fitness():
    plain, costly = evolved(1), evolved(1, step_cost=1000.0)
    generation = costly.latest
    assert generation.ranking.fitness.tolist() == plain.latest.ranking.fitness.tolist()
    lengths = generation.scores.values[generation.ranking.order, LENGTH].tolist()
    assert lengths == sorted(lengths) != sorted(lengths, reverse=True)
    assert generation.ranking.order.tolist() != plain.latest.ranking.order.tolist()
    assert costly.history.latest_statistics.median == plain.history.latest_statistics.median


def test_a_lucky_validation_does_not_end_the_run():
    def luck_of(seed):
        evolution = evolved(1, seed=seed, validation_episodes=1)
        evaluator, champion = evolution.evaluator, evolution.history.champion
        truth = evaluator.score(champion.genes[None], evaluator.test_episodes()).fitness[0]
        return min(champion.validation, evolution.history.latest_statistics.best) - truth, truth

    seed = max(range(12), key=luck_of)
    luck, truth = luck_of(seed)
    assert luck > 0
    lucky = {"seed": seed, "validation_episodes": 1, "target_fitness": float(truth + 0.9 * luck)}
    assert evolved(1, **lucky).reached_target
    checked = evolved(1, **lucky, confirming_episodes=200)
    assert checked.history.champion.validation == pytest.approx(truth, abs=0.5 * luck)
    easy = evolved(1, **lucky | {"target_fitness": float(truth - luck)}, confirming_episodes=200)
    assert easy.reached_target


def test_only_the_first_and_every_few_generations_are_validated():
    validation = evolved(11, validate_every=5, validate_first=2).history.statistics["validation"]
    assert (np.flatnonzero(np.isfinite(validation)) + 1).tolist() == [1, 2, 5, 10]


def test_a_run_that_ends_long_after_its_last_validation_says_so():
    preset = small_lander(validate_every=10, validate_first=1)
    notice = neurolab.evolve(preset, generations=7).notice
    assert "No generation after 1 could" in notice
    assert "Evolve it to generation 10," in notice
    assert neurolab.evolve(preset, generations=11).notice == ""


def test_a_run_stops_within_its_limit_of_steps_and_goes_on_under_a_higher_one(tmp_path):
    path = tmp_path / "run.nlrun"
    result = neurolab.evolve(small_lander(max_steps=30_000), out=path)
    assert result.stopped_by == "steps"
    assert 20_000 < result.statistics["steps"].sum() <= 30_000
    with pytest.raises(neurolab.NeurolabError, match=r"set run\.max_steps higher"):
        neurolab.resume(path, generations=500)
    longer = neurolab.resume(path, settings={"max_steps": 50_000})
    unbroken = neurolab.evolve(small_lander(max_steps=50_000))
    assert longer.statistics.tobytes() == unbroken.statistics.tobytes()


def test_a_run_that_ends_at_its_first_success_keeps_the_individual_that_succeeded():
    settings = {"optimizer.kind": "es", "brain.kind": "layered", "step_size": 1.0}
    result = neurolab.evolve("xor", seed=1, generations=50, settings=settings, threads=1)
    assert result.stopped_by == "target"
    assert neurolab.evaluate(result.champion)["solved"] == 1


def test_a_mean_must_reach_the_target_itself():
    wide = {"optimizer.kind": "es", "step_size": 2.0, "population_size": 64}
    first = evolved(1, **wide).history.latest_statistics
    assert first.validation < first.best
    assert not evolved(1, **wide, target_fitness=(first.validation + first.best) / 2).reached_target
    assert evolved(1, **wide, target_fitness=first.validation).reached_target


def test_a_map_shows_the_true_fitness_whatever_the_cost_of_a_step():
    settings = {"step_cost": 1.0, "population_size": 8, "world.episodes": 2}
    result = neurolab.evolve("lander-map", generations=1, settings=settings, threads=1)
    assert np.nanmax(result.map.fitness) == pytest.approx(result.statistics["best"][0])
