"""What a study sets holds for every run, and what an older version stored is kept."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.studies import trial
from neurolab.studies.design import load_study
from neurolab.studies.folder import fingerprint

RELEASED = Path(__file__).parents[1] / "samples" / "f2820c5"
KINDS = 'vary = { optimizer.kind = ["elite", "neat"] }\n'


@pytest.fixture(autouse=True)
def no_drawing(monkeypatch):
    """Skip the figure, which takes longer than these studies."""
    monkeypatch.setattr(
        "neurolab.api.studies.write_figure", lambda path, *rest: path.write_text("a figure")
    )


@pytest.fixture
def write(tmp_path):
    def write_study(text, preset="lander", seeds=1):
        (tmp_path / "s.toml").write_text(
            f'format = 1\npreset = "{preset}"\nseeds = {seeds}\n{text}'
        )
        return tmp_path / "s.toml"

    return write_study


def run(source, folder, **options):
    return neurolab.study(source, folder, warn=lambda text: None, **options)


def column(folder, name):
    with (folder / "results.csv").open(encoding="utf-8-sig") as file:
        return [row[name] for row in csv.DictReader(file)]


def forbid_runs(monkeypatch):
    monkeypatch.setattr(trial, "run_trial", lambda *given: pytest.fail("a run was made again"))


def test_searches_of_equal_size_are_compared_fairly(write, tmp_path, monkeypatch):
    path = write("set = { generations = 15, population_size = 10 }\n" + KINDS, seeds=7)
    found = run(path, out := tmp_path / "out")
    assert found["comparisons"][0]["better"] is None
    assert len(set(column(out, "episodes"))) == 1
    settings = {"optimizer.kind": "neat", "population_size": 10}
    alone = neurolab.evolve("lander", seed=7, generations=15, settings=settings)
    assert column(out, "genome_sha256")[-1] == alone.figures()["genome_sha256"]
    forbid_runs(monkeypatch)
    assert run(path, out) == run(out / "study.toml", out) == found


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ('set.population_size = 10\nvariant = [{ name = "a", set.optimizer = "neat" }]', [10]),
        (KINDS + 'variant = [{ name = "a", set.population_size = 12 }]', [12, 12]),
        (
            KINDS + "set.population_size = 10\n"
            'variant = [{ name = "a", set.optimizer.population_size = 12 }, { name = "b" }]',
            [12, 12, 10, 10],
        ),
        (
            'set.population_size = 10\nvariant = [{ name = "a", preset = "lander-two-phase",'
            ' set.optimizer.kind = "cma" }]',
            [10],
        ),
        (
            'set.population_size = 10\nvary = { optimizer = ["cma"], population_size = [6, 8] }',
            [6, 8],
        ),
    ],
)
def test_a_setting_outlives_a_change_of_kind_unless_a_later_one_names_it(write, text, sizes):
    study = load_study(write(text))
    assert [cell.experiment.optimizer.population_size for cell in study.cells] == sizes


def test_settings_of_the_brain_and_the_conditions_hold_too(write):
    text = 'set.neurons = 19\nvary.brain.kind = ["ctrnn", "matrix"]'
    assert [cell.experiment.brain.neurons for cell in load_study(write(text)).cells] == [19, 19]
    text = """measure = "generations"
set = { sensor_noise = 0.2, steps = 70 }
variant = [{ name = "a", set.world.kind = "double-pole" }]"""
    (cell,) = load_study(write(text)).cells
    assert (cell.experiment.conditions.sensor_noise, cell.experiment.world.steps) == (0.2, 70)


@pytest.mark.parametrize(
    ("preset", "text", "words"),
    [
        ("lander", "set.neurons = 4\n" + KINDS, "brain.neurons: is set for the runs of 'neat'"),
        ("lander", 'set.brain = "matrix"\n' + KINDS, "brain.kind: is set for the runs of 'neat'"),
        (
            "lander",
            'set.mutation_size = 1\nvariant = [{ name = "a", set.optimizer.kind = "cma" }]',
            "optimizer.mutation_size: is set for the runs of 'a'",
        ),
        ("two-spirals", "set.fine_tune.steps = 5\n" + KINDS, "fine_tune.steps: is set for"),
        ("lander", "set.seed = 4\n" + KINDS, "seed: cannot be set"),
        ("lander", "vary = { gravity = [1], world.gravity = [2, 3] }", "are the same setting"),
    ],
)
def test_a_setting_that_cannot_hold_is_refused_by_name(write, tmp_path, preset, text, words):
    with pytest.raises(NeurolabError, match=words):
        run(write(text, preset), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("key", ["automatic", "fine_tune.automatic"])
def test_fine_tuning_can_be_turned_off_for_all(write, key):
    study = load_study(write(f"set.{key} = false\n{KINDS}", "two-spirals"))
    assert [cell.experiment.fine_tune.automatic for cell in study.cells] == [False, False]


def test_setting_the_presets_own_value_makes_another_study(write, tmp_path):
    size = neurolab.load("lander").experiment.optimizer.population_size
    before = load_study(path := write("set.generations = 1\n" + KINDS))
    run(path, tmp_path / "out")
    write(f"set = {{ generations = 1, population_size = {size} }}\n{KINDS}")
    assert fingerprint(load_study(path)) != fingerprint(before)
    with pytest.raises(NeurolabError, match="holds another study"):
        run(path, tmp_path / "out")


@pytest.mark.parametrize("text", [KINDS, 'set.optimizer = "neat"\nvary.link_rate = [0.1, 0.2]\n'])
def test_a_table_under_neat_is_found_finished(write, tmp_path, monkeypatch, text):
    path = write(f"set.generations = 2\n{text}", "two-spirals")
    found = run(path, tmp_path / "out")
    forbid_runs(monkeypatch)
    assert run(path, tmp_path / "out") == found


@pytest.fixture
def released(tmp_path):
    def copy(name):
        folder = Path(shutil.copytree(RELEASED / name, tmp_path / name))
        return Path(shutil.copy(RELEASED / f"{name}.toml", tmp_path)), folder

    return copy


@pytest.mark.parametrize("name", ["study-dropped-set", "study-dropped-variant"])
@pytest.mark.parametrize("from_folder", [False, True])
def test_a_stored_study_that_dropped_a_setting_keeps_its_figures_and_says_so(
    released, monkeypatch, name, from_folder
):
    path, folder = released(name)
    before, said = column(folder, "fitness"), []
    forbid_runs(monkeypatch)
    found = neurolab.study(folder / "study.toml" if from_folder else path, folder, warn=said.append)
    assert column(folder, "fitness") == before
    assert "neat' ran without optimizer.population_size = 10" in found["caveat"]
    assert found["caveat"] in said


def test_a_stored_study_goes_on_as_it_began_until_it_is_forced(released):
    path, folder = released("study-dropped-set")
    before = column(folder, "genome_sha256")
    (folder / "runs" / "cell-2-seed-2.json").unlink()
    run(path, folder)
    assert column(folder, "genome_sha256") == before
    assert json.loads((folder / "runs" / "cell-2-seed-2.json").read_text())["neurolab"] != "0.1.0"
    assert run(path, folder)["caveat"]

    run(path, folder, force=True)
    assert len(set(column(folder, "episodes"))) == 1
    assert run(path, folder)["caveat"] is run(folder / "study.toml", folder)["caveat"] is None


def test_a_stored_variant_of_another_kind_says_what_it_may_have_dropped(released):
    _, folder = released("study-dropped-set")
    # The same runs, as an older version stored them for two variants.
    (folder / "study.toml").write_text(
        'format = 1\npreset = "base.toml"\nseeds = 2\n'
        'variant = [{ name = "GA" }, { name = "grown", set.optimizer.kind = "neat" }]'
    )
    caveat = run(folder / "study.toml", folder)["caveat"]
    assert "'grown' ran without optimizer.population_size = 10" in caveat


def test_a_stored_study_that_dropped_nothing_has_no_caveat(released, monkeypatch):
    forbid_runs(monkeypatch)
    shutil.copy(
        RELEASED / "table-regression.toml", (stored := released("study-table-neat"))[0].parent
    )
    assert run(*stored)["caveat"] is None


def test_a_stored_study_with_tied_scores_says_that_its_test_has_changed(released):
    path, folder = released("study-variants")
    for record_path in folder.glob("runs/*.json"):
        record = json.loads(record_path.read_text())
        record["result"]["figures"]["landed"] = record["seed"] / 2
        record_path.write_text(json.dumps(record))
    assert "Some scores tie" in run(path, folder)["caveat"]
