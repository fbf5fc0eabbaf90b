import numpy as np
import pytest

import neurolab
from neurolab.engine.evaluators import evaluator_for, pilot_evaluator
from tests import models


@pytest.mark.parametrize("neurons", [3, 8, 9, 33])
@pytest.mark.parametrize("episodes", [1, 17, 100])
def test_kernels_agree_with_the_plain_model(lander, neurons, episodes):
    evaluator = evaluator_for(lander.changed({"neurons": neurons}))
    space, starts = evaluator.network.space, evaluator.test_episodes(episodes)
    (genes,) = space.sample(neurons, 1)
    genes[space.indices["weights"]] *= min(1, 8 / neurons)  # chaos would magnify rounding
    each = evaluator.score_each(genes[None], starts)
    flights = [
        models.fly_lander(models.Ctrnn(space.split(genes)), *start[1:7])
        for start in starts.starts.astype(float)
    ]
    np.testing.assert_allclose(each.fitness[0], [flight[0] for flight in flights], atol=2e-3)
    assert each.steps == sum(len(flight[2]) - 1 for flight in flights)
    assert evaluator.score(genes[None], starts).fitness[0] == pytest.approx(
        each.fitness.astype(float).mean(), rel=1e-12
    )


def test_the_champion_flies_the_same_path_in_the_plain_model(champion, lander):
    champion = champion.with_experiment(lander)  # the model has the default fitness
    for episode in range(5):
        trajectory = neurolab.replay(champion, episode=episode)
        brain = models.Ctrnn(champion.experiment.network.space.split(champion.genes))
        fitness, landed, path = models.fly_lander(brain, *trajectory.states[0, 1:7].astype(float))
        assert landed
        assert trajectory.fitness == pytest.approx(fitness, abs=1e-3)
        np.testing.assert_allclose(trajectory.path("x", "y"), path, atol=1e-3)


def test_free_fall_takes_the_textbook_time(lander):
    evaluator = evaluator_for(lander.changed({"thrust": 0, "start_speed": 0}))
    genes = np.zeros((1, 136), "f")
    genes[0, -8:] = 1
    (trajectory,) = evaluator.record(genes, evaluator.test_episodes(1))
    assert 0.02 * (len(trajectory) - 1) == pytest.approx(
        np.sqrt(2 * trajectory["y"][0] / 10), abs=0.03
    )
    assert evaluator.world.outcome(trajectory.results).text.startswith("Crashed at 1")


def test_engines_stop_with_the_fuel(champion):
    experiment = champion.experiment.changed({"fuel_seconds": 0.2})
    trajectory = neurolab.replay(champion.with_experiment(experiment))
    empty = np.flatnonzero(trajectory["fuel"] == 0)
    assert len(empty) > 5
    assert not trajectory["burn"][empty[1:]].any()


def test_the_scripted_pilot_proves_the_world_solvable(lander):
    pilot = pilot_evaluator(lander)
    assert pilot.score(np.empty((1, 0)), pilot.test_episodes())["landed"][0] >= 0.99


def test_fitness_is_the_weighted_sum_of_the_terms(champion):
    weights = {"landed": 1.5, "speed": 0, "angle": -2, "spin": 4, "fuel": 7, "distance": 0.25}
    experiment = champion.experiment.changed({f"fitness.{k}": v for k, v in weights.items()})
    trajectory = neurolab.replay(champion.with_experiment(experiment))
    costs = {"speed", "angle", "spin", "distance"}  # reported as sizes, and subtracted
    assert trajectory.fitness == pytest.approx(
        sum((-w if k in costs else w) * trajectory.results[k] for k, w in weights.items())
    )


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_default_run_learns_to_land(seed):
    assert neurolab.evolve("lander", seed=seed).figures()["landed"] >= 0.98
