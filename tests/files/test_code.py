"""Exported Python and C, run as their users would, against the laboratory."""

import runpy
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import neurolab
from neurolab.brains import BRAINS
from neurolab.core.errors import NeurolabError
from neurolab.files.bundled import bundled_presets, table_of

AWKWARD = "a\"\"\" */ \\ ??/ ''' é\n#error x\\"
MAIN = r"""
#include <stdio.h>
#include "brain.c"
int main(void) {
    Brain brain;
    double inputs[INPUT_COUNT], outputs[OUTPUT_COUNT];
    brain_reset(&brain);
    fputs(TITLE, stderr);
    for (;;) {
        for (int i = 0; i < INPUT_COUNT; i++)
            if (scanf("%lf", inputs + i) != 1) return 0;
        brain_step(&brain, inputs, outputs);
        for (int i = 0; i < OUTPUT_COUNT; i++) printf("%.17g ", outputs[i]);
    }
}
"""


def in_python(preset, rows, folder):
    neurolab.save(preset, folder / "brain.py")
    module = runpy.run_path(str(folder / "brain.py"))
    assert module["TITLE"] == preset.title
    brain = module["Brain"]()
    brain.step(rows[-1])
    brain.reset()
    return np.array([brain.step(row) for row in rows])


def gcc(arguments, folder):
    if not shutil.which("gcc"):
        pytest.skip("needs gcc")
    strict = "-std=c99 -pedantic-errors -O2 -Wall -Wextra -Werror"
    subprocess.run(["gcc", *strict.split(), *arguments.split(), "-lm"], cwd=folder, check=True)


def in_c(preset, rows, folder):
    neurolab.save(preset, folder / "brain.c")
    (folder / "main.c").write_text(MAIN)
    gcc("main.c -o main", folder)
    numbers = " ".join(repr(float(number)) for row in rows for number in row)
    done = subprocess.run(
        [folder / "main"], input=numbers.encode(), capture_output=True, check=True
    )
    assert done.stderr.decode() == preset.title
    return np.array(done.stdout.split(), float).reshape(len(rows), -1)


@pytest.fixture(params=[in_python, in_c])
def run(request, tmp_path):
    return lambda preset, rows: request.param(replace(preset, title=AWKWARD), rows, tmp_path)


@pytest.mark.parametrize(
    ("held", "has_lesion"), [({}, False), ({1: 0.25, 17: 0.0}, False), ({1: 0.25}, True)]
)
@pytest.mark.parametrize("kind", [kind for kind in BRAINS if kind != "python"])  # it has no listing
def test_every_brain_acts_as_in_the_laboratory(run, kind, held, has_lesion):
    sizes = {"layers": "9 relu, 6 tanh, 5 sigmoid"} if kind == "layered" else {"neurons": 24}
    sizes = {"first_neurons": 20} if kind == "grown" else sizes
    preset = neurolab.load("lander")
    experiment = preset.experiment.changed({"brain.kind": kind, "gravity": 0.5, **sizes})
    if has_lesion:
        lesion = {"lesion_neurons": "left", "lesion_sensors": "vy", "lesion_time": 0.2}
        experiment = experiment.changed(lesion)
    space = experiment.network.space
    drawn = np.random.default_rng(3).normal(0, 2, space.size)  # strong enough for chaos
    if kind == "grown":  # its other genes say where the links are
        drawn = np.where(np.isin(range(space.size), space.variable), drawn / 4, space.centre)
    genes = drawn.clip(*space.bounds(np.arange(space.size))).astype(np.float32)
    preset = replace(preset, experiment=experiment, genes=genes, held=held)
    flight = neurolab.replay(preset)
    assert np.ptp(flight.actions, axis=0).max() > 0.01
    readings = flight.senses.copy()
    if has_lesion:  # the code has to ignore the sensor by itself
        readings[10:, experiment.world.ports.sensors.index("vy")] = 0.5
    assert np.abs(run(preset, readings.tolist()) - flight.actions).max() <= 1e-7


def test_a_timed_lesion_ends_in_exported_code(run):
    preset = neurolab.load("lander-champion")
    lesion = {"lesion_neurons": "main", "lesion_time": 0.2, "lesion_duration": 0.1}
    preset = preset.with_experiment(preset.experiment.changed(lesion))
    flight = neurolab.replay(preset)
    assert np.flatnonzero(flight.actions[:30, 0] == 0).tolist() == list(range(10, 15))
    assert np.abs(run(preset, flight.senses.tolist()) - flight.actions).max() <= 1e-7


@pytest.mark.parametrize(
    "name", [name for name, path in bundled_presets().items() if "genome" in table_of(path)]
)
def test_every_bundled_brain_is_valid_c99(tmp_path, name):
    neurolab.save(name, tmp_path / "brain.c")
    gcc("-c brain.c", tmp_path)


def test_a_bare_circuit_gives_its_neurons_outputs(run):
    circuit = neurolab.load("circuit-oscillator")
    traces = neurolab.replay(circuit)
    assert np.ptp(traces.activity, axis=0).min() > 0.3
    assert np.abs(run(circuit, [[1]] * len(traces)) - traces.activity).max() <= 1e-7


@pytest.mark.parametrize(
    ("grades", "codes"),
    [(["1", "2", "3", "5", "10"], [1, 2, 3, 5, 10]), (["1", "2", "3+"], [1, 2, 3])],
)
def test_a_category_that_is_a_number_is_given_as_that_number(run, tmp_path, grades, codes):
    lines = [
        f"{i % 7}.5,{grades[i % len(grades)]},{100 * (i % len(grades)) + i}" for i in range(60)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["size,grade,price", *lines]))
    table = neurolab.with_data("curve-fit", tmp_path / "t.csv", categories=["grade"])
    fit = neurolab.evolve(table, generations=2, fine_tune=20).champion
    (tmp_path / "new.csv").write_text("\n".join(["size,grade", *(f"5,{each}" for each in grades)]))
    expected = neurolab.predict(fit, tmp_path / "new.csv")
    assert run(fit, [[5, code] for code in codes])[:, 0] == pytest.approx(expected, rel=1e-5)


def test_a_category_that_the_fit_does_not_know_gets_no_prediction(tmp_path):
    lines = [f"{i % 7}.5,{1 + i % 3},{i}" for i in range(60)]
    (tmp_path / "t.csv").write_text("\n".join(["size,grade,price", *lines]))
    table = neurolab.with_data("curve-fit", tmp_path / "t.csv", categories=["grade"])
    fit = neurolab.evolve(table, generations=1, fine_tune=0).champion
    with pytest.raises(ValueError, match="grade must be one of"):
        in_python(fit, [[5, 0]], tmp_path)
    assert np.isnan(in_c(fit, [[5, 0], [5, 3]], tmp_path)[:, 0]).tolist() == [True, False]


def test_a_champion_ignores_the_sensors_that_are_off(run):
    preset = neurolab.load("lander-champion")
    preset = preset.with_experiment(preset.experiment.changed({"sensors_off": "fuel"}))
    flight = neurolab.replay(preset)
    readings = flight.senses + np.eye(7)[6]
    assert np.abs(run(preset, readings.tolist()) - flight.actions).max() <= 1e-7


@pytest.mark.parametrize("target", ["price", "sort"])
def test_a_fit_takes_and_gives_the_tables_own_values(run, tmp_path, target):
    colours = ["blue", "gr*/een", "red\\"]
    lines = [
        f"{1000 + 7 * i},{colours[i % 3]},{3 * i + i % 3 if target == 'price' else 'xyz'[i // 20]}"
        for i in range(60)
    ]
    (tmp_path / "t.csv").write_text("\n".join([f"size,colour,{target}", *lines]))
    table = neurolab.with_data("curve-fit", tmp_path / "t.csv")
    fit = neurolab.evolve(table, generations=2, fine_tune=20).champion
    words = fit.experiment.world.data.input_variables[1].categories
    rows = [[1000 + 50 * i, i % 3] for i in range(8)]
    expected = [neurolab.policy(fit)([size, words[place]]) for size, place in rows]
    assert run(fit, rows) == pytest.approx(np.array(expected), rel=1e-5, abs=1e-5)
    if (tmp_path / "brain.py").exists():
        brain = runpy.run_path(str(tmp_path / "brain.py"))["Brain"]()
        assert brain.step([1000, words[2]]) == brain.step([1000, 2])
        with pytest.raises(ValueError, match="colour must be one of"):
            brain.step([1000, "mauve"])


@pytest.mark.parametrize(("name", "words"), [("b.py", "not a world"), ("b.c", "another program")])
def test_opening_exported_code_says_what_it_is(tmp_path, name, words):
    neurolab.save("lander-champion", tmp_path / name)
    with pytest.raises(NeurolabError, match=words):
        neurolab.load(tmp_path / name)


@pytest.mark.parametrize("held", [{}, {4: 0.25}])
def test_a_network_that_grew_acts_as_in_the_laboratory(run, held):
    settings = {"optimizer.kind": "neat", "start": "random", "population_size": 10}
    preset = replace(
        neurolab.evolve("lander", generations=2, settings=settings).champion, held=held
    )
    flight = neurolab.replay(preset)
    assert np.ptp(flight.actions, axis=0).max() > 0.01
    assert np.abs(run(preset, flight.senses.tolist()) - flight.actions).max() <= 1e-7
