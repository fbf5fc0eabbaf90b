"""The compiled loops keep the noise that they draw. It must be the noise that Python would draw."""

import numpy as np
import pytest

import neurolab
from neurolab.core.seeding import normal_at, uniform_at_python
from neurolab.engine.evaluators import evaluator_for, sensor_faults

DEVIATION = 0.3


def evaluator_with(name, conditions, threads=1):
    """Return an evaluator, and a genome that ignores its senses, so that noise alters no flight."""
    experiment = neurolab.load(name).experiment.changed(conditions)
    return evaluator_for(experiment, threads), np.zeros((1, experiment.network.space.size), "f")


def with_noise_in_python(readings, key):
    noise = [normal_at(uniform_at_python(key, place)) for place in range(readings.size)]
    return (readings.astype(float) + DEVIATION * np.reshape(noise, readings.shape)).astype("f")


# The smaller tables have one slot that keeps only some steps, and one that keeps none.
@pytest.mark.parametrize("table_bytes", [2**23, 30_000, 1])
@pytest.mark.parametrize("name", ["lander", "volleyball"])
def test_each_reading_gets_its_own_noise_however_much_is_kept(name, table_bytes, monkeypatch):
    monkeypatch.setattr(sensor_faults, "_TABLE_BYTES", table_bytes)
    clean, genome = evaluator_with(name, {})
    first, second = clean.world.ports.sensors[:2]
    lesion = {"lesion_sensors": second, "lesion_time": 0.2, "lesion_duration": 0.2}
    noisy, _ = evaluator_with(name, {"sensor_noise": DEVIATION, "sensors_off": first} | lesion)
    cut_from = round(0.2 / clean.world.ports.time_step)
    episodes = clean.test_episodes(19)
    expected = {}
    for number in (0, 15, 18):
        (played,) = clean.record(genome, episodes.only(number))
        senses = with_noise_in_python(played.senses[:80], int(episodes.keys[number]) ^ played.agent)
        senses[:, 0] = senses[cut_from : 2 * cut_from, 1] = 0
        expected[number] = senses
    for _ in range(2):
        both_genomes = noisy.record(genome.repeat(2, 0), episodes)
        for number, senses in expected.items():
            assert np.array_equal(both_genomes[number].senses[:80], senses)
            assert np.array_equal(both_genomes[19 + number].senses[:80], senses)


@pytest.mark.parametrize("name", ["lander-champion", "volleyball-champion"])
def test_a_score_does_not_depend_on_what_was_played_before(name, monkeypatch):
    used, _ = evaluator_with(name, {"sensor_noise": DEVIATION}, threads=2)
    random = np.random.default_rng(1)
    genes, episodes = neurolab.load(name).genome(), used.test_episodes(200)
    genomes = genes + random.normal(0, 0.2, (20, len(genes))).astype("f")
    choices = [
        (genomes[: random.choice([1, 3, 20])], episodes.part(slice(first, first + count)))
        for first, count in zip(random.choice([0, 16, 150], 8), [1, 16, 40, 17] * 2, strict=True)
    ]
    found = [used.score_each(*choice).fitness for choice in choices]
    monkeypatch.setattr(sensor_faults, "_TABLE_BYTES", 1)
    forgetful, _ = evaluator_with(name, {"sensor_noise": DEVIATION})
    for choice, fitness in zip(choices, found, strict=True):
        assert np.array_equal(forgetful.score_each(*choice).fitness, fitness)


@pytest.mark.parametrize(
    ("steps", "sensors", "agents"), [(10**7, 7, 1), (500, 2000, 16), (1, 1, 1)]
)
def test_a_table_of_noise_is_small_for_any_world(steps, sensors, agents):
    table = sensor_faults.NoiseTables(steps, sensors).take(agents)
    assert table.normals.nbytes <= 2**23
    assert len(table.normals) >= agents
