"""A user's own neuron: its meaning, its dynamics, its mistakes, and consent to run it."""

import math
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

import neurolab
from benchmarks.own_brain import CTRNN, WITH_EXP, in_python
from neurolab import Brain, evolved, sigmoid
from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.fields import Plane
from neurolab.brains.own import program
from neurolab.core.errors import NeurolabError, NeurolabWarning
from neurolab.core.folders import data_folder
from neurolab.engine.evaluators import evaluator_for
from neurolab.figures.printing.provenance import provenance
from neurolab.files.assignment import Assignment
from neurolab.files.brain_file import brain_templates
from neurolab.files.world_file import template_preset
from neurolab.jit.sigmoid import quick_exp
from neurolab.usercode import trust
from neurolab.usercode.exact_python import BRAIN_MATHS

STEP = "self.potential += self.leak * (drive - self.potential)"
SMALL = {"population_size": 12, "world.episodes": 2, "world.steps": 20, "validation_episodes": 2}
RATE = 0.25


def champion(source=CTRNN):
    return in_python(neurolab.load("lander-champion"), source)


def with_step(*lines):
    return CTRNN.replace(STEP, "\n        ".join([*lines, STEP]))


def flight(preset):
    return neurolab.replay(preset, settings={"world.steps": 40})


def forget_consent():
    shutil.rmtree(data_folder() / "trusted")
    trust._agreed.clear()


def test_sigmoid_is_the_logistic_function():
    for x in np.random.default_rng(1).uniform(-50, 50, 500):
        assert sigmoid(x) == pytest.approx(1 / (1 + math.exp(-x)), rel=1e-13)
    assert (sigmoid(1e9), sigmoid(0), round(sigmoid(-1e9), 300)) == (1, 0.5, 0)


def test_a_brains_exp_is_pythons_and_has_the_same_bits_when_compiled():
    for x in np.random.default_rng(1).uniform(-700, 700, 500):
        assert quick_exp(x) == pytest.approx(math.exp(x), rel=1e-13)
    exact = BRAIN_MATHS(math)
    assert (exact.exp(0), exact.exp(-1e9), exact.exp(-math.inf)) == (1, 0, 0)
    assert math.isnan(exact.exp(math.nan))
    with pytest.raises(OverflowError):
        exact.exp(710)
    # Columns of float64 show the last bits, which an episode's float32 would round away.
    made = champion(WITH_EXP).experiment.brain.program
    biases = np.random.default_rng(2).uniform(-40, 40, 64)
    outputs = made.started(made.link(0.02, is_double=True), np.stack((biases, np.ones(64))))[0]
    assert made.is_compiled
    assert outputs.tolist() == [1 / (1 + exact.exp(-bias)) for bias in biases]


@pytest.mark.parametrize("source", [CTRNN, WITH_EXP], ids=["sigmoid", "exp"])
@pytest.mark.parametrize("held", [{}, {4: 0.25}])
def test_a_ctrnn_in_python_flies_as_the_built_in_one(source, held):
    ours, theirs = (
        replace(each, held=held) for each in (champion(source), neurolab.load("lander-champion"))
    )
    assert ours.experiment.brain.program.is_compiled
    assert flight(ours).activity == pytest.approx(flight(theirs).activity, abs=1e-4)


def test_a_ctrnn_in_python_has_beers_nine_equilibria():
    circuit = neurolab.load("circuit-nine-equilibria")
    ours, theirs = (
        neurolab.analyze(each)["equilibria"] for each in (in_python(circuit, CTRNN), circuit)
    )
    assert len(ours) == 9
    for wanted in theirs:
        (found,) = [each for each in ours if np.allclose(each["state"], wanted["state"], atol=1e-6)]
        assert found["kind"] == wanted["kind"]
        # One step of 0.02 s multiplies a nudge by 1 + (1 - exp(-0.02)) × its rate.
        factors = 1 - math.expm1(-0.02) * np.array(wanted["eigenvalues"])[:, 0]
        assert sorted(np.array(found["eigenvalues"])[:, 0]) == pytest.approx(sorted(factors))


def test_a_neuron_that_excites_itself_and_tires_oscillates():
    circuit = neurolab.load("circuit-switch")
    preset = neurolab.with_brain(
        circuit.with_experiment(circuit.experiment.changed({"neurons": 1})), "tiring"
    )
    parts = {
        "weights": [[6.0]],
        "sensor_weights": [[0.0]],
        "bias": [-1.0],
        "tau": [0.05],
        "tiring": [4.0],
    }
    preset = replace(preset, genes=preset.experiment.network.space.join(parts))
    found, output = neurolab.analyze(preset), neurolab.replay(preset).activity[:, 0]
    (equilibrium,), (cycle,) = found["equilibria"], found["cycles"]
    assert equilibrium["state"] == pytest.approx([3, 0.5]) and equilibrium["kind"] != "stable"
    rises = np.flatnonzero((output[:-1] < 0.5) & (output[1:] >= 0.5))[2:]
    assert cycle["period"] == pytest.approx(0.02 * np.diff(rises).mean(), rel=0.01)


def test_a_plane_has_the_outputs_that_it_shows():
    preset = neurolab.with_brain("lander", "tiring")
    genes = preset.experiment.network.space.sample(1, 1)[0].astype(float)
    system = Dynamics(preset.experiment, genes, {}).frozen_at(np.zeros(7))
    places = np.array([[0.1, 0.8], [0.6, 0.3]])
    states = Plane(system, np.full(16, 0.7), (1, 4)).states(places)
    assert system.outputs(states)[:, [1, 4]] == pytest.approx(places)


def test_an_assignment_that_locks_the_brain_locks_its_code():
    rules = Assignment(champion(), "Evolve it.", (), ("run.seed",), None)
    assert not rules.broken_rules(champion().experiment)
    assert [each.key for each in rules.broken_rules(champion(WITH_EXP).experiment)] == [
        "brain.kind"
    ]


def test_the_spiking_template_follows_a_numpy_model():
    preset = neurolab.with_brain("lander", "spiking")
    space = preset.experiment.network.space
    preset = replace(preset, genes=space.sample(5, 1)[0])
    played, parts, step = (
        flight(preset),
        space.split(preset.genes),
        preset.experiment.world.ports.time_step,
    )
    voltage, pulse = np.zeros((2, 8))
    for senses, activity in zip(played.senses, played.activity, strict=True):
        drive = parts["weights"] @ pulse + parts["sensor_weights"] @ senses + parts["current"]
        voltage += -np.expm1(-step / parts["tau"]) * (drive - voltage)
        pulse += -np.expm1(-step / 0.06) * ((voltage >= 1) - pulse)
        voltage[voltage >= 1] = 0
        assert activity == pytest.approx(pulse, abs=1e-5)
    assert played.activity.max() > 0.2


def test_a_replay_records_each_neurons_state():
    preset = neurolab.with_genes(neurolab.with_brain("lander", "tiring"), {"sensor_weights": 0.5})
    frame, genes = flight(preset).to_frame(), neurolab.genome_parts(preset)
    inside = (
        frame["potential of n5"] + genes["bias"][4] - genes["tiring"][4] * frame["fatigue of n5"]
    )
    assert frame["neuron n5"].to_numpy() == pytest.approx(1 / (1 + np.exp(-inside)), abs=1e-6)
    assert np.ptp(frame["fatigue of n5"]) > 0.05
    assert "fatigue" in [axes.get_ylabel() for axes in neurolab.figure(preset, "traces").axes]


def test_a_genome_scores_the_same_alone_and_among_sixteen():
    evaluator = evaluator_for(neurolab.with_brain("lander", "tiring").experiment)
    genomes, episode = evaluator.network.space.sample(1, 32), evaluator.test_episodes(1)
    alone = [evaluator.score(each[None], episode).fitness[0] for each in genomes]
    assert evaluator.score(genomes, episode).fitness.tolist() == alone


@pytest.mark.parametrize(
    ("lines", "notice"),
    [
        (["drive = sum([drive * share for share in (0.5, 0.5)])"], ""),
        (["import fractions"], "line 15: this brain is not compiled"),
        (
            ["try: 1 / (drive < 0.3)", "except ZeroDivisionError: pass"],
            "line 15: compiled code cannot",
        ),
        (["spare = [drive] * 1000"], "more than the 3 kB"),
    ],
)
def test_python_does_what_compiled_code_cannot(lines, notice, recwarn):
    found = flight(champion(with_step(*lines))).activity
    assert found == pytest.approx(flight(champion()).activity, abs=1e-6)
    told = [str(each.message) for each in recwarn if each.category is NeurolabWarning]
    assert [notice in each for each in told] == ([True] if notice else [])


def test_a_difference_in_a_champions_test_stops_compiling(monkeypatch):
    preset = champion(f"{CTRNN}# to be miscompiled\n")
    brain = preset.experiment.brain
    monkeypatch.setattr(brain.program._exact_script.defined, "output", lambda self: 0.5)
    monkeypatch.setattr(program, "_differing", {})
    with pytest.warns(NeurolabWarning, match="line 17: compiled code does not agree"):
        neurolab.evaluate(preset, episodes=2, settings={"world.steps": 10})
    assert not brain.is_exact


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(drive -", "(driv -", "line 15: there is nothing called driv"),
        ("self.potential +=", "self.potentail =", "line 15: self.potentail is not in the neuron's"),
        ("self.potential +=", "self.bias +=", "line 15: self.bias is a gene"),
        ("return sigmoid", "self.potential = sigmoid", "line 18: output may not change"),
        ("return sigmoid(self.potential + self.bias)", "return [1]", "line 18: the output must be"),
        ("evolved(-100, 100)", "evolved(5, -5)", "line 7: the gene bias needs its least value"),
        ("evolved(1e-6,", "evolved(0,", "line 8: the gene tau is on a logarithmic scale"),
        ('{"potential": 0.0}', '("potential",)', "line 9: the brain needs a state"),
        ("def step(self, drive)", "def step(self)", "line 14: step must take self and drive"),
        ("def output", "def ouput", "line 17: the brain has no output method"),
        (STEP, "import random; self.potential = random.random()", "could not be replayed"),
        # These show only in an episode.
        (STEP, "self.potential = 1e3 * self.potential + 1", "line 15: self.potential has become"),
        (STEP, "self.potential = math.sqrt(2.5 - drive)", "line 15: a number is outside"),
        (STEP, "while drive > 9: pass", "line 15: this loop"),
    ],
)
def test_a_mistake_gets_its_line(old, new, message, monkeypatch):
    monkeypatch.setattr("neurolab.usercode.script.MOST_LOOPS", 1000)
    with pytest.raises(NeurolabError, match=re.escape(message)):
        preset = champion(CTRNN.replace(old, new))
        flight(replace(preset, genes=np.abs(5 * preset.genes)))


class Sluggish(Brain):
    neurons = 4
    bias = evolved(-2, 2)
    state = {"level": 0.0}

    def step(self, drive):
        self.level += RATE * (drive - self.level)

    def output(self):
        return sigmoid(self.level + self.bias)


@pytest.mark.parametrize("world", ["own", "gymnasium"])
def test_a_class_evolves_in_any_world_and_its_run_resumes(world, tmp_path):
    preset = template_preset("Cart and pole") if world == "own" else "gymnasium:CartPole-v1"
    options = {"brain": Sluggish, "settings": SMALL, "threads": 1}
    whole = neurolab.evolve(preset, generations=2, **options)
    neurolab.evolve(preset, generations=1, out=tmp_path / "a.nlrun", **options)
    resumed = neurolab.resume(tmp_path / "a.nlrun", generations=2, threads=1)
    assert resumed.statistics.tobytes() == whole.statistics.tobytes()
    parts = whole.champion.experiment.network.space.split(whole.champion.genes)
    played = neurolab.replay(whole.champion)
    drive = (
        parts["weights"] @ [*map(sigmoid, parts["bias"])]
        + parts["sensor_weights"] @ played.senses[0]
    )
    assert played.activity[0] == pytest.approx(
        [*map(sigmoid, RATE * drive + parts["bias"])], abs=1e-6
    )


def test_the_number_of_neurons_that_a_class_states_gives_way_only_to_wiring_by_hand():
    lander = neurolab.load("lander")

    def neurons_of(brain, **settings):
        preset = lander.with_experiment(lander.experiment.changed({"neurons": 6} | settings))
        return neurolab.with_brain(preset, brain).experiment.brain.neurons

    assert neurons_of(Sluggish) == 4
    assert neurons_of(Sluggish, wiring=["n6 -> main"]) == neurons_of("tiring") == 6


def test_wiring_by_hand_applies():
    wiring = {"brain.wiring": ["vy -> main"], "brain.constraints": ["tiring of main = 2"]}
    best = neurolab.evolve(
        "lander", brain="tiring", generations=2, settings=SMALL | wiring
    ).champion
    parts = best.experiment.network.space.split(best.genes)
    assert np.count_nonzero(parts["sensor_weights"]) == 1 and not parts["weights"].any()
    assert parts["tiring"][best.experiment.network.wiring.neurons.index("main")] == 2


def test_a_file_runs_its_brain_only_with_consent(tmp_path):
    mark, folder = tmp_path / "ran", tmp_path / "class"
    folder.mkdir()
    neurolab.save(
        champion(f"{CTRNN}\nopen({str(mark)!r}, 'w').close()\n"), path := folder / "a.toml"
    )
    mark.unlink()
    forget_consent()
    program._read.cache_clear()
    (study := tmp_path / "study.toml").write_text(
        'format = 1\npreset = "class/a.toml"\n[vary]\nneurons = [4, 5]\n'
    )
    for use in (
        neurolab.evaluate,
        neurolab.evolve,
        neurolab.analyze,
        neurolab.policy,
        neurolab.replay,
    ):
        with pytest.raises(NeurolabError, match="have not agreed"):
            use(path)
    with pytest.raises(NeurolabError, match="have not agreed"):
        neurolab.study(study, tmp_path / "out")
    assert "have not agreed" in str(neurolab.mark("lander", folder)["refused"])
    for what in ("weights", "network"):
        neurolab.export(path, tmp_path / f"{what}.svg", what=what)
    assert not mark.exists()
    neurolab.trust(path)
    assert neurolab.evaluate(path, episodes=16)["landed"] > 0.9 and mark.exists()


def test_a_preset_names_a_file_that_the_user_has_checked(tmp_path):
    source = brain_templates()["Neurons that tire"].read_text("utf-8") + "# mine\n"
    (tmp_path / "mine.py").write_text(source, "utf-8")
    (path := tmp_path / "a.toml").write_text(
        'format = 1\n[brain]\nfile = "mine.py"\nrecovery = 3.0\n'
    )
    with pytest.raises(NeurolabError, match=r"neurolab check mine\.py"):
        neurolab.load(path)
    assert neurolab.check(tmp_path / "mine.py") == {"ok": True, "compiled": True, "problems": []}
    brain = neurolab.load(path).experiment.brain
    assert (brain.source, brain.recovery) == (source, 3)


def test_exports_leave_the_code_out_or_say_why_not(tmp_path):
    assert "potential" not in provenance(champion().experiment)
    with pytest.raises(NeurolabError, match=r"neurolab\.policy"):
        neurolab.save(champion(), tmp_path / "brain.c")
