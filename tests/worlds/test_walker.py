import numba
import numpy as np
import pytest

import neurolab
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Polygon
from neurolab.core.trajectory import Poke
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.replay import Replay
from neurolab.figures.traces import attractor_traces
from neurolab.jit.lane_math import slope_angle
from neurolab.jit.rows import rows_of
from tests.beer_models import EulerCtrnn, walk, walk_on_six


def evaluator_of(name, **settings):
    return evaluator_for(neurolab.load(name).experiment.changed(settings))


@numba.njit
def slope_angles(rises, runs):
    angles = np.empty_like(rises)
    for row in range(len(rises)):
        rows_of(angles)[row] = slope_angle(rows_of(rises)[row], rows_of(runs)[row])
    return angles


def test_a_slopes_angle_has_its_stated_accuracy():
    rng = np.random.default_rng(0)
    rises, runs = (10 ** rng.uniform(-2, 2, (2, 5000, 16))).astype("f")
    rises[::2] *= -1
    assert abs(slope_angles(rises, runs) - np.arctan2(rises, runs, dtype=float)).max() < 3e-7


@pytest.mark.parametrize(("sensor", "neurons"), [("off", 5), ("on", 3), ("on", 4)])
def test_random_circuits_walk_as_the_plain_model_does(sensor, neurons):
    evaluator = evaluator_of("walker", sensor=sensor, neurons=neurons, steps=1000)
    space, episodes = evaluator.network.space, evaluator.test_episodes()
    genomes = space.sample(1, 2000)
    speeds = evaluator.score(genomes, episodes)["speed"]
    order = speeds.argsort()
    for index in (*order[:2], *order[-6:], 0, 1):  # backwards, forwards, and any
        places, _ = walk(EulerCtrnn(space.split(genomes[index])), 1000, sensor == "on")
        (trajectory,) = evaluator.record(genomes[[index]], episodes)
        np.testing.assert_allclose(trajectory["x"], places, atol=0.02)
        assert speeds[index] == pytest.approx(places[-1] / 100, abs=2e-4)
    assert speeds.max() > 0.3


def test_the_champions_long_run_speed_holds_in_a_long_run_of_the_plain_model():
    champion = neurolab.load("walker-champion")
    parts = champion.experiment.network.space.split(champion.genes)
    places, stances = walk(EulerCtrnn(parts), 15_000)
    first, *_, last = np.flatnonzero(stances[1:] & ~stances[:-1])[2:]
    speed = (places[last] - places[first]) / (0.1 * (last - first))
    assert (len(parts["biases"]), champion.experiment.world.sensor) == (5, "off")
    assert speed > 0.6202
    assert neurolab.evaluate(champion)["long_run_speed"] == pytest.approx(speed, abs=0.001)


def circuit(tmp_path, biases):
    """Neurons with no synapses."""
    count = len(biases)
    numbers = [count, *[1] * count, *biases, *[1] * count, *[0] * count**2]
    (path := tmp_path / "circuit.ns").write_text(" ".join(map(str, numbers)))
    return path


def test_one_step_and_standing_still_has_no_long_run(tmp_path):
    found = neurolab.evaluate(neurolab.in_body(circuit(tmp_path, [16, 16, -16]), "walker"))
    assert found["speed"] == pytest.approx(27.5 / 220, abs=0.001)
    assert found["long_run_speed"] == 0


def test_a_walker_that_stops_has_no_long_run():
    evaluator, genes = evaluator_of("walker-champion"), neurolab.load("walker-champion").genes
    stuck = tuple(Poke(frame, "lead", -30.0) for frame in range(1200, 2200))
    stuck += tuple(Poke(frame, "speed", 0.0) for frame in range(1200, 2200))
    (trajectory,) = evaluator.record(genes[None], evaluator.test_episodes().only(0, stuck))
    assert trajectory["footfalls"][-1] >= 2
    assert trajectory.results["long_run_speed"] == 0


@pytest.mark.parametrize(("body", "neurons"), [("walker", 2), ("categoriser", 5), ("hexapod", 12)])
def test_a_circuit_with_too_few_neurons_is_refused(tmp_path, body, neurons):
    with pytest.raises(NeurolabError, match=r"cannot be put in .* needs at least \d+ neurons"):
        neurolab.in_body(circuit(tmp_path, [0] * neurons), body)


@pytest.mark.parametrize("name", ["walker", "categoriser"])
def test_a_champion_scores_the_same_through_a_ns_file(tmp_path, name):
    neurolab.save(f"{name}-champion", path := tmp_path / "champion.ns")
    before = neurolab.evaluate(f"{name}-champion", episodes=32)
    after = neurolab.evaluate(neurolab.in_body(path, name), episodes=32)
    del before["fitness"], after["fitness"]  # the fitness has other terms
    assert after == before


def test_an_unreliable_sensor_is_scored_both_ways():
    genomes = evaluator_of("walker").network.space.sample(2, 64)
    on, off, mixed = (
        evaluator.score(genomes, evaluator.test_episodes()).fitness
        for evaluator in (evaluator_of("walker", sensor=way) for way in ("on", "off", "unreliable"))
    )
    assert (on != off).any()
    np.testing.assert_allclose(mixed, (on + off) / 2)


def test_half_the_step_gives_nearly_the_same_walk():
    speed = neurolab.evaluate("walker-champion", settings={"time_step": 0.05, "steps": 4400})
    champion = neurolab.load("walker-champion")
    brain = EulerCtrnn(champion.experiment.network.space.split(champion.genes), 0.05)
    assert speed["speed"] == pytest.approx(walk(brain, 4400, h=0.05)[0][-1] / 220, abs=0.001)


def test_stance_and_swing_are_marked_and_each_stance_is_a_bar():
    replay = Replay.of(neurolab.load("walker-champion").agent(), Cancel())
    (trace,) = attractor_traces(replay, None)
    stances = [band for band in trace.bands() if band[2] == "stance"]
    assert {band[2] for band in trace.bands()} == {"stance", "swing"}
    (bars,) = [
        shape
        for shape in replay.scene(2200).shapes
        if isinstance(shape, Polygon) and shape.ink == stances[0][3]
    ]
    assert len(bars.points) == len(stances) >= 5


def test_six_legs_move_and_fall_as_the_plain_model_does():
    evaluator = evaluator_of("hexapod", steps=500)
    genomes = np.vstack(
        [neurolab.load("hexapod-champion").genes, evaluator.network.space.sample(0, 8)]
    )
    falls = []
    for trajectory in evaluator.record(genomes, evaluator.test_episodes(1)):
        angles = trajectory.senses[0].astype(float) * np.pi / 6
        places, fallen = walk_on_six(trajectory.actions[:-1], angles)
        np.testing.assert_allclose(trajectory["x"][1:], places, atol=0.02)
        assert (trajectory["fallen"][1:] == fallen).all()
        assert trajectory.results["upright"] == pytest.approx(1 - fallen.mean(), abs=1e-6)
        falls.append(fallen.mean())
    assert min(falls) < 0.1 < max(falls)


def test_its_cycle_has_the_period_of_a_stride_and_is_not_in_seconds():
    found = neurolab.analyze("walker-champion")
    foot_is_down = neurolab.replay("walker-champion").actions[:, 0] > 0.5
    footfalls = np.flatnonzero(foot_is_down[1:] & ~foot_is_down[:-1])
    period = found["cycles"][0]["period"]
    assert period == pytest.approx(0.1 * (footfalls[-1] - footfalls[-2]), abs=0.2)
    assert found["time_unit"] == "time units"
    assert f"period {period:.5g} time units" in found["summary"][0]
    assert "relies on its transients" not in found["held_at_attractor"]["summary"]


def test_a_circuit_that_does_not_fit_is_told_why_and_the_advice_works(tmp_path):
    path = tmp_path / "quick.ns"
    path.write_text("3  0.01 1 1  0 0 0  1 1 1  5 1 -1  5 1 1  1 1 1")
    with pytest.raises(NeurolabError, match="3 neurons cannot be shared among 6 parts"):
        neurolab.in_body(path, "hexapod")
    with pytest.raises(NeurolabError, match=r"time constant of 0\.01 is under half"):
        neurolab.in_body(path, "walker")
    for advice in ({"world.time_step": 0.01}, {"brain.update": "exponential"}):
        assert neurolab.evaluate(neurolab.in_body(path, "walker", settings=advice))["speed"] >= 0
