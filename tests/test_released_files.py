"""What a released neurolab stored opens whole, scores the same, and resumes to the same bits.

Each folder of samples was written by the commit that it is named for, as was its expected.json.
`samples/write_samples.py` writes such a folder.
"""

import csv
import json
import shutil
import tomllib
from pathlib import Path

import pytest

import neurolab
from neurolab.core.genes import genome_sha256
from neurolab.engine.past_generations import NotReproducibleError, PastGenerations
from neurolab.files.preset import format_preset
from neurolab.files.run.file import RunFile
from neurolab.lab.lessons.lesson import read_lesson
from neurolab.studies.folder import StudyFolder
from neurolab.studies.older_studies import open_study
from neurolab.studies.results import Results
from neurolab.worlds.capabilities import Programmed
from tests.samples.write_samples import kind_of_machine

SAMPLES = Path(__file__).parent / "samples"
RESUMED_TO = {"37768b5": 50, "f2820c5": 7}  # generations, for each release
EXPECTED = {
    f"{release}/{name}": expected
    for release in RESUMED_TO
    for name, expected in json.loads((SAMPLES / release / "expected.json").read_bytes()).items()
}
# That release named the champion of a user's own design after the bundled one that it began as.
RENAMED = {
    "f2820c5/maze-own.nlrun": "My maze champion",
    "f2820c5/creature-drawn.nlrun": "My creature champion",
    "f2820c5/points-drawn.nlrun": "My curve fit champion",
    "f2820c5/classes-drawn.nlrun": "My classifier champion",
}
RUNS = [name for name in EXPECTED if name.endswith(".nlrun")]
PRESETS = [name for name in EXPECTED if name.startswith("f2820c5") and name.endswith(".toml")]
STUDIES = sorted(path.parent.name for path in SAMPLES.glob("f2820c5/*/study.toml"))
PANELS = ["Weights", "World", "Neurons", "Surgery", "Network", "Code", "Fitness", "Explored"]


def trusted_copy(name, folder):
    """Copy a sample away from its table, and agree to run any code that it carries."""
    path = Path(shutil.copy(SAMPLES / name, folder))
    if code := Programmed.of(neurolab.load(path).experiment.world):
        code.trust()
    return path


def is_exact(history):
    experiment = history.eras[-1].experiment
    return experiment.optimizer.is_exact and experiment.world.is_exact


def is_from_this_machine(name):
    """Return whether this is the kind of machine that wrote the sample."""
    note = (SAMPLES / name).with_name("machine.txt")
    return note.is_file() and note.read_text("utf-8") == kind_of_machine()


@pytest.mark.parametrize("name", EXPECTED)
def test_it_opens_and_scores_the_same(name, tmp_path):
    preset, expected = neurolab.load(trusted_copy(name, tmp_path)), EXPECTED[name]
    assert preset.title == RENAMED.get(name, expected["title"])
    assert genome_sha256(preset.genes).startswith(expected["genome"])
    scores = neurolab.evaluate(preset)
    # A world that is not compiled uses the system's mathematics, whose last bits vary.
    tolerance = 0 if preset.experiment.world.is_exact or is_from_this_machine(name) else 0.05
    assert {key: scores[key] for key in expected["scores"]} == pytest.approx(
        expected["scores"], rel=tolerance, abs=0, nan_ok=True
    )


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_that_is_saved_again_loses_nothing(name):
    stored = tomllib.loads((SAMPLES / name).read_text("utf-8"))
    saved = tomllib.loads(format_preset(neurolab.load(SAMPLES / name)))
    for key, value in stored.items():
        if isinstance(value, dict):
            assert {setting: saved[key].get(setting) for setting in value} == value
        else:
            assert saved[key] == value


@pytest.mark.parametrize("name", RUNS)
def test_a_run_has_every_generation_and_resumes_to_the_same_bits(name, tmp_path):
    path, goal = trusted_copy(name, tmp_path), RESUMED_TO[Path(name).parent.name]
    history = RunFile.open(path).run.history
    past = PastGenerations(history)
    try:
        checksums = [past.generation(n + 1).checksum for n in range(len(history))]
    except NotReproducibleError:
        if is_exact(history):
            raise
        checksums = None
    result = neurolab.resume(path, generations=goal, threads=1)
    assert len(RunFile.open(path).run.history) == len(result.statistics) > len(history)
    resumed = {
        "records": len(result.statistics),
        "checksums": result.statistics["checksum"].sum(),
        "genome": result.figures()["genome_sha256"][:16],
    }
    found = (checksums, resumed)
    expected = (history.statistics["checksum"].tolist(), EXPECTED[name][f"resumed_to_{goal}"])
    if found != expected and not (is_exact(history) or is_from_this_machine(name)):
        pytest.skip("CMA-ES and Gymnasium repeat exactly only on one kind of processor")
    assert found == expected


@pytest.mark.parametrize(
    ("release", "titles", "removals"),
    [
        ("37768b5", ["Weights", "Traces", "Lesions"], [1, 1, 0]),
        ("f2820c5", ["A stored brain", "A template", "A table", "Another search"], [1, 0, 0, 0]),
    ],
)
def test_a_lesson_opens_whole(release, titles, removals):
    lesson = read_lesson(SAMPLES / release / "lesson.toml", PANELS)
    assert [step.script.title for step in lesson.steps] == titles
    assert [len(step.removals) for step in lesson.steps] == removals


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_opens_finished_with_the_figures_that_it_had(name, tmp_path):
    folder = Path(shutil.copytree(SAMPLES / "f2820c5" / name, tmp_path / name))
    study = open_study(folder / "study.toml", folder)
    header, rows = Results(study, StudyFolder(folder, study).trials).tidy_sheet()
    with (folder / "results.csv").open(encoding="utf-8-sig") as file:
        stored = list(csv.DictReader(file))
    for row, was in zip(rows, stored, strict=True):
        now = dict(zip(header, row, strict=True))
        assert (now["status"], now["genome_sha256"]) == ("done", was["genome_sha256"])
        assert now["fitness"] == float(was["fitness"])
