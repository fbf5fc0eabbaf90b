from dataclasses import replace

import numpy as np
import pytest
from numba.core import event

import neurolab
from benchmarks._creature_checks import drift_in, places_in, random_body, stretch_in
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Line
from neurolab.core.trajectory import Ghosts, Poke
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators import evaluator_for
from neurolab.files.preset import format_preset, parse_preset
from neurolab.jit.kernels import all_kernels
from neurolab.worlds.creature import Body, Bone, Joint, Muscle
from neurolab.worlds.creature.body import DEFAULT, MAX_JOINTS
from neurolab.worlds.creature.ground import heights
from tests.creature_model import simulate

CHAMPIONS = [
    name
    for name in neurolab.presets()
    if name.startswith("creature") and name.endswith("-champion")
]
STURDY = replace(DEFAULT, joints=tuple(joint._replace(fragile=False) for joint in DEFAULT.joints))
SLED = Body(  # a low, rigid triangle
    (Joint(0, 0), Joint(1, 0), Joint(0.5, 0.2)),
    (Bone(0, 1), Bone(1, 2), Bone(0, 2)),
    (Muscle(1, 2),),
)


def evaluator_of(body, **changes):
    neurons = {"neurons": max(8, len(body.muscles))}
    return evaluator_for(
        neurolab.load("creature").experiment.changed(body.settings() | neurons | changes)
    )


def trials(body, count=4, **changes):
    """Of random brains, with weights large enough to thrash."""
    evaluator = evaluator_of(body, sensor_scale=4.0, **changes)
    return evaluator.record(evaluator.network.space.sample(5, count), evaluator.test_episodes(1))


def limp_trial(body, start=None, **changes):
    """With every muscle held at its drawn length. `start` is added to each joint's first state."""
    evaluator = evaluator_of(body, wobble=0.0, **changes)
    starts, names = evaluator.test_episodes(1).starts.copy(), evaluator.world.state_names
    for name, value in (start or {}).items():
        starts[:, [names.index(f"{name}_{at + 1}") for at in range(len(body.joints))]] += value
    held = dict.fromkeys(range(len(body.muscles)), 0.5)
    return evaluator.record(evaluator.network.space.sample(1, 1), Episodes(starts), held=held)[0]


def ramp(slope):
    return {"task": "cross", "ground": [[-100, -100 * slope], [100, 100 * slope]]}


@pytest.mark.parametrize("slope", [0, 0.2])
@pytest.mark.parametrize("body", [STURDY, random_body(np.random.default_rng(1), 6, 7, 4)])
def test_it_matches_a_plain_model(body, slope):
    (trial,) = trials(body, 1, steps=30, **(ramp(slope) if slope else {}))
    places = places_in(trial, body)
    tensions = np.array([trial[f"activation_{n + 1}"][0] for n in range(len(body.muscles))])
    expected, work = simulate(body, places[0], tensions, trial.actions[:-1], slope=slope)
    assert abs(expected[-1] - places[0]).max() > 0.1
    np.testing.assert_allclose(places[1:], expected, atol=0.002)
    assert trial.results["energy"] == pytest.approx(work, rel=0.01)


@pytest.mark.parametrize("changes", [{"friction": 0.0}, {"gravity": 0.0, "friction": 0.0}])
def test_no_brain_moves_a_body_with_nothing_to_push_on(changes):
    uneven = random_body(np.random.default_rng(2), 9, 12, 6)
    for body in (STURDY, uneven):
        for trial in trials(body, **changes):
            assert trial.results["energy"] > 1
            assert drift_in(trial, body) < 0.001


@pytest.mark.parametrize("changes", [{}, ramp(0.15)])
def test_a_body_at_rest_does_not_creep(changes):
    places = places_in(limp_trial(STURDY, steps=1200, **changes), STURDY)
    assert abs(places[1200] - places[600]).max() < 0.001


def test_a_sled_slides_as_coulomb_says():
    trial = limp_trial(SLED, steps=180, friction=0.2, **ramp(-0.5))
    sin, cos = np.array([0.5, 1]) / np.hypot(0.5, 1)
    speeds = 3 * trial.senses[:, 2]
    assert speeds[180] - speeds[120] == pytest.approx(9.81 * (sin - 0.2 * cos) * cos, rel=0.01)


def test_a_step_stops_what_slides_into_it_and_bears_what_lands_on_it():
    step = {"task": "cross", "ground": [[2, 0], [2, 0.5]], "friction": 0.0, "steps": 120}
    assert limp_trial(SLED, {"vx": 2}, **step)["x_2"].max() == pytest.approx(2, abs=0.002)
    landed = limp_trial(SLED, {"x": 2.6, "y": 1}, **step)
    assert landed["y_1"][-1] == pytest.approx(0.5, abs=0.002)


def test_a_toss_is_measured_as_galileo_says():
    evaluator = evaluator_of(SLED, wobble=0.0, task="jump", steps=60)
    tossed = tuple(Poke(10, f"vy_{n}", 4.0) for n in (1, 2, 3))
    episode = evaluator.test_episodes(1).only(0, tossed)
    (trial,) = evaluator.record(evaluator.network.space.sample(1, 1), episode, held={0: 0.5})
    assert trial.fitness == trial.results["height"] == pytest.approx(16 / (2 * 9.81), rel=0.01)
    assert trial.results["air_time"] == pytest.approx(8 / 9.81, abs=0.04)


def test_the_drop_at_the_start_is_no_jump():
    results = limp_trial(SLED, {"y": 0.3}, steps=14).results  # just short of the ground
    assert results["height"] == results["air_time"] == 0


def test_a_fragile_joint_ends_the_trial_as_it_touches():
    pole = Body(
        (Joint(0, 0), Joint(0.2, 0.5), Joint(0.6, 0.8, fragile=True)),
        (Bone(0, 1), Bone(1, 2)),
        (Muscle(0, 1),),
    )
    trial = limp_trial(pole)
    assert trial.results["fell"] == 1
    assert np.flatnonzero(trial["touch_3"]).tolist() == [len(trial) - 1]


def test_it_senses_its_tilt_speed_stretch_and_clock():
    trial = limp_trial(SLED, steps=90, clock=2.0, **ramp(0.3))
    senses = dict(zip(evaluator_of(SLED).world.ports.sensors, trial.senses.T, strict=True))
    assert senses["tilt"][-1] / senses["upright"][-1] == pytest.approx(0.3, abs=0.005)
    assert [senses[f"touch_{n}"][-1] for n in (1, 2, 3)] == [1, 1, 0]
    np.testing.assert_allclose(senses["clock_sin"], np.sin(np.arange(91) * np.pi / 15), atol=1e-4)
    (trial,) = trials(STURDY, 1, clock=0.0, steps=60)
    spans = np.diff(STURDY.muscle_ends(places_in(trial, STURDY)), axis=-2)[..., 0, :]
    stretch = np.linalg.norm(spans, axis=-1) / np.linalg.norm(spans[0], axis=-1) - 1
    np.testing.assert_allclose(0.3 * trial.senses[:, 4:8], stretch, atol=1e-4)
    assert trial.senses.shape[1] == 4 + 4 + 7


def test_random_bodies_stay_finite_and_above_random_ground():
    random = np.random.default_rng(3)
    for joints in (3, 5, 8, 13, 21, MAX_JOINTS):
        body = random_body(random, joints, min(2 * joints - 3, 80), joints)
        x = np.repeat(np.arange(-6.0, 7), 2)[random.random(26) < 0.7]
        ground = np.c_[x, np.cumsum(random.choice([-0.3, 0.1, 0.3], len(x)))]
        world = evaluator_of(body, ground=ground).world
        for trial in trials(body, 2, task="cross", ground=ground, steps=200):
            x, y = np.moveaxis(places_in(trial, body), -1, 0)
            lowest = np.minimum(heights(world.ground, x - 0.02), heights(world.ground, x + 0.02))
            assert np.isfinite(trial.states).all()
            assert stretch_in(trial, body) < 0.05
            assert (y > lowest - 0.02).all()


def test_editing_a_body_compiles_no_new_kernel():
    trials(DEFAULT, 1, steps=5)
    kernels = all_kernels()
    larger = random_body(np.random.default_rng(2), 12, 15, 9)
    with event.install_recorder("numba:compiler_lock") as compiler:  # held to load one, too
        for body in (STURDY, SLED, larger):
            trials(body, 1, steps=5)
        trials(SLED, 1, steps=5, **ramp(0.2))
    assert not compiler.buffer
    assert all_kernels() == kernels


def test_a_genome_scores_the_same_bits_in_any_company():
    evaluator = evaluator_of(DEFAULT, task="cross", steps=200, ground=[[0.6, 0], [0.6, 0.1]])
    genomes, episodes = evaluator.network.space.sample(2, 40), evaluator.test_episodes(1)
    alone = [trial.fitness for trial in evaluator.record(genomes, episodes)]
    assert evaluator.score(genomes, episodes).fitness.tolist() == alone


@pytest.mark.parametrize("name", CHAMPIONS)
def test_a_champion_has_a_gait_that_survives_half_the_step(name):
    champion = neurolab.load(name)
    experiment, body = champion.experiment, champion.experiment.world.body
    evaluator, genes = evaluator_for(experiment), champion.genes[None]
    finer = evaluator_for(replace(experiment, world=experiment.world.at_half_step()))
    distance, at_half = (
        e.score(genes, e.test_episodes(16))["distance"][0] for e in (evaluator, finer)
    )
    assert distance > 4 * body.size
    assert 0.8 * distance < at_half != distance
    (trial,) = evaluator.record(genes, evaluator.test_episodes(1))
    assert stretch_in(trial, body) < 0.05
    stretches = trial.senses[:, 4 : 4 + len(body.muscles)]
    power = (abs(np.fft.rfft(stretches - stretches.mean(0), axis=0)) ** 2).sum(1)
    assert power[np.fft.rfftfreq(len(trial), 1 / 60) > 5].sum() < 0.1 * power.sum()
    assert neurolab.load(name.removesuffix("-champion")).experiment.world == experiment.world


def with_joint(at, **changes):
    joints = list(DEFAULT.joints)
    joints[at] = joints[at]._replace(**changes)
    return replace(DEFAULT, joints=tuple(joints))


def with_more(**parts):
    return replace(
        DEFAULT, **{name: (*getattr(DEFAULT, name), *more) for name, more in parts.items()}
    )


@pytest.mark.parametrize(
    ("body", "part", "at", "words"),
    [
        (Body(), "body", 0, "no joints"),
        (replace(DEFAULT, muscles=()), "body", 0, "no muscle"),
        (with_more(joints=[Joint(1, 1)]), "joint", 7, "Joint 8 is loose"),
        (
            with_more(joints=[Joint(1, 1), Joint(2, 1)], bones=[Bone(7, 8)]),
            "joint",
            7,
            "loose piece",
        ),
        (with_joint(6, x=0.15, y=0.3), "bone", 6, "Bone 7 has no length"),
        (with_more(bones=[Bone(1, 0)]), "bone", 7, "same joints as bone 1"),
        (with_more(bones=[Bone(1, 9)]), "bone", 7, "no such joint"),
        (with_more(muscles=[Muscle(1, -1)]), "muscle", 4, "no such bone"),
        (with_more(muscles=[Muscle(1, 1)]), "muscle", 4, "Muscle 5 is too short"),
        (with_more(muscles=[Muscle(1, 4, 900)]), "muscle", 4, "900 N"),
        (with_joint(2, mass=0), "joint", 2, "0 kg"),
        (with_joint(4, fragile=True), "joint", 4, "stands on it"),
        (with_joint(2, x=9), "joint", 2, "limit is 5 m"),
        (with_more(joints=[Joint(0, 2)] * 34), "joint", 40, "Joint 41 is past the limit"),
    ],
)
def test_a_fault_points_at_its_part_and_stops_a_run(body, part, at, words):
    fault = body.faults[0]
    assert (fault.part, fault.at) == (part, at)
    assert words in fault.text
    with pytest.raises(NeurolabError, match=words):
        neurolab.evolve("creature", generations=1, settings=body.settings())


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"joints": "many"}, "world.joints: must be a list"),
        ({"joints": [{"x": 1}]}, "joint 1 has no y"),
        ({"joints": [{"x": 1, "y": float("nan")}]}, "y of joint 1 must be a number"),
        ({"joints": [{"x": 1, "y": 1, "mas": 2}]}, "mass"),
        ({"bones": [[1, 2], [1.5, 2]]}, "first of bone 2 must be a part's number"),
        ({"muscles": [7]}, "muscle 1 must be like"),
        ({"ground": [[1, 0], [0, 1]]}, "cannot overhang"),
        ({"ground": [[1, 0], [1, 1], [1, 0]]}, "point 3 is the third"),
        ({"ground": [[x, 0] for x in range(61)]}, "limit is 60"),
    ],
)
def test_a_bad_table_is_refused(changes, words):
    with pytest.raises(NeurolabError, match=words):
        neurolab.load("creature").experiment.changed(changes)


@pytest.mark.parametrize("body", [Body(), with_joint(2, x=-1 / 3, y=2 / 3, mass=4 / 3)])
def test_a_body_is_saved_even_if_unfinished(body):
    preset = neurolab.load("creature")
    preset = preset.with_experiment(preset.experiment.changed(body.settings()))
    assert parse_preset(format_preset(preset)).experiment == preset.experiment


@pytest.mark.parametrize(
    "settings",
    [
        {"brain": "layered"},
        {"brain": "matrix", "neurons": 40},
        {"optimizer": "neat"},
        {"optimizer": "novelty"},
        {"optimizer": "map-elites"},
        {"optimizer": "cma", "task": "jump"},
    ],
)
def test_any_brain_and_search_drives_it(settings):
    result = neurolab.evolve("creature", generations=2, settings=settings | {"steps": 90})
    experiment = result.champion.experiment
    assert result.test.fitness > 0
    assert set(experiment.world.ports.actuators) <= set(experiment.network.wiring.neurons)


def test_starts_are_called_unseen_only_if_they_differ():
    for wobble, words, different in ((1.0, "unseen starts", 5), (0.0, "one training start", 1)):
        result = neurolab.evolve("creature", generations=1, settings={"wobble": wobble, "steps": 9})
        assert words in result.test.summary
        assert len(np.unique(result.champion.experiment.world.starts(1, 5), axis=0)) == different


def test_each_miniature_follows_its_own_creature():
    champion = neurolab.load("creature-champion")
    evaluator = evaluator_for(champion.experiment)
    genomes = np.r_[champion.genes[None], evaluator.network.space.sample(1, 1)]
    played = evaluator.record(genomes, evaluator.test_episodes(1))
    shapes = evaluator.world.miniatures(Ghosts(played), 300)
    *_, last_bone = (shape for shape in shapes if isinstance(shape, Line))
    for drawn, trial in zip(last_bone.points, played, strict=True):
        frame = min(300, len(trial) - 1)
        expected = places_in(trial, DEFAULT)[frame, 5:] - (trial["x"][frame], 0)
        np.testing.assert_allclose(drawn, expected, atol=1e-5)
