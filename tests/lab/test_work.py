import json
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.engine.past_generations import PastGenerations
from neurolab.files.run.file import RunFile
from neurolab.files.work import folder, records
from neurolab.files.work.folder import read_work
from neurolab.lab.lab import Lab
from neurolab.optimizers import OPTIMIZERS


def contents(work):
    return {path.name: path.read_bytes() for path in work.iterdir() if path.name[0] != "."}


@pytest.fixture
def index(lab, driver):
    """The index of a piece of work with a run and notes, which no window has open."""
    driver.evolve(3)
    lab.notes.text = "mine"
    driver.open("lander")
    return records.list_work()[0].path


@pytest.mark.parametrize("name", [each for each in neurolab.presets() if "champion" in each])
def test_every_bundled_champion_comes_back_the_same(lab, name):
    lab.open(preset := neurolab.load(name))
    lab.work.rename("Mine")
    lab.work.leave()
    lab.open_work(read_work(records.list_work()[0].path))
    assert lab.document.experiment == preset.experiment
    np.testing.assert_array_equal(lab.document.preset.genes, preset.genes)


def test_a_second_window_works_on_a_copy(lab, driver):
    driver.evolve(3)
    lab.work.flush()
    (record,), before = records.list_work(), contents(lab.work.folder)
    with closing(Lab(neurolab.load("lander"))) as other:
        other.open_work(read_work(record.path))
        other.notes.text = "theirs"
    copy, _ = records.list_work()
    assert (copy.name, len(read_work(copy.path).state.run.history)) == ("Lunar lander copy", 3)
    for change in (records.delete, lambda each: records.rename(each, "x")):
        with pytest.raises(NeurolabError, match="open in another window"):
            change(record)
    assert contents(lab.work.folder) == before


@pytest.mark.parametrize(
    ("pattern", "damage", "message"),
    [
        ("work.json", lambda text: text[:-9], "work.json is damaged"),
        (
            "work.json",
            lambda text: text.replace(b'"format": 1', b'"format": 2'),
            "A newer neurolab",
        ),
        ("work.json", lambda text: text.replace(b'"held"', b'"gone"'), "settings are damaged"),
        ("*.toml", lambda text: text.replace(b"lander", b"seeker"), "toml: is damaged"),
    ],
)
def test_work_that_cannot_be_read_is_refused_and_left_alone(lab, index, pattern, damage, message):
    for path in index.parent.glob(pattern):
        path.write_bytes(damage(path.read_bytes()))
    before = contents(index.parent)
    with pytest.raises(NeurolabError, match=message):
        lab.open_work(read_work(index))
    assert len(records.list_work()) == 1
    assert contents(index.parent) == before


@pytest.mark.parametrize(
    ("pattern", "old", "new"),
    [
        ("*.nlrun", b"SQLite", b"broken"),
        ("work.json", b'"pace"', b'"gone"'),
        ("work.json", b'"goal": 3', b'"goal": 1e999'),
    ],
)
def test_work_that_is_partly_damaged_opens_as_a_copy(lab, driver, index, pattern, old, new):
    (path,) = index.parent.glob(pattern)
    path.write_bytes(path.read_bytes().replace(old, new))
    before = contents(index.parent)
    lab.open_work(read_work(index))
    (problem,) = lab.problems.take()
    assert "open as a copy" in str(problem)
    lab.notes.text += "!"
    lab.work.flush()
    assert read_work(lab.work.folder / index.name).state.parts["notes"] == {"text": "mine!"}
    assert contents(index.parent) == before


def test_a_part_that_this_neurolab_lacks_is_kept(lab, index):
    stored = json.loads(index.read_text())
    stored["parts"]["later"] = {"kept": 1}
    index.write_text(json.dumps(stored))
    lab.open_work(read_work(index))
    lab.work.flush()
    assert read_work(index).state.parts["later"] == {"kept": 1}


def test_files_that_nothing_needs_are_removed_but_not_an_earlier_runs(lab, driver):
    driver.evolve(2)
    lab.run.reset()
    for gravity in range(1, 6):
        lab.change({"world.gravity": gravity})
        lab.work.flush()
    assert len(list(lab.work.folder.glob("*.toml"))) == 3  # as opened, as run, and as it is now
    (earlier,) = records.earlier_runs(lab.work.folder)
    assert len(read_work(earlier.path).state.run.history) == 2


def test_a_run_that_is_reset_while_the_disk_fails_stays_an_earlier_run(lab, index, monkeypatch):
    def fail(path, content):
        raise NeurolabError("the disk is full")

    lab.open_work(read_work(index))
    with monkeypatch.context() as patch:
        patch.setattr(folder, "write_bytes", fail)
        lab.run.reset()
        lab.work.flush()
    assert "the disk is full" in str(*lab.problems.take())
    lab.work.flush()
    (earlier,) = records.earlier_runs(index.parent)
    assert len(read_work(earlier.path).state.run.history) == 3


def test_a_presets_sliders_outlast_continuing_and_putting_its_brain_away(lab):
    lab.open(replace(neurolab.load("lander-champion"), sliders=("world.gravity",)))
    lab.work.rename("Mine")
    lab.work.leave()
    lab.open_work(read_work(records.list_work()[0].path))
    assert lab.document.preset.sliders == ("world.gravity",)
    lab.document.drop_genome()
    assert lab.document.preset.sliders == ("world.gravity",)


def test_an_opened_run_is_kept_if_another_takes_its_files_place(lab, driver, tmp_path):
    mine = neurolab.evolve("lander", generations=2, out=(path := tmp_path / "r.nlrun"))
    neurolab.evolve("lander", generations=3, seed=9, out=tmp_path / "other.nlrun")
    file = RunFile.open(path)
    lab.open_run(file.run, file)
    (tmp_path / "other.nlrun").replace(path)
    driver.until(records.list_work)
    kept = read_work(records.list_work()[0].path).state.run.history
    assert kept.statistics.tobytes() == mine.statistics.tobytes()


def test_a_run_that_has_stopped_is_saved_however_slow_the_last_save_was(lab, driver, monkeypatch):
    monkeypatch.setattr("neurolab.files.run.file._SECONDS_BETWEEN_SAVES", 3600)
    for generation in (2, 4):  # the first save makes the file, and the second begins the wait
        driver.evolve(generation)
        lab.work.flush()
    driver.evolve(6)
    driver.until(lambda: not lab.work.is_behind, seconds=10)
    (path,) = lab.work.folder.glob("*.nlrun")
    assert len(RunFile.open(path).run.history) == 6


def test_a_full_disk_is_reported_once_and_stops_nothing(lab, driver, full_disk):
    driver.evolve(2)
    lab.work.flush()
    (path,) = lab.work.folder.glob("*.nlrun")
    full_disk(path)
    driver.evolve(60)
    for _ in range(3):
        lab.work.flush()
    (problem,) = lab.problems.take()
    assert "the disk is full" in str(problem)


@pytest.mark.parametrize("kind", list(OPTIMIZERS))
def test_a_run_goes_on_from_the_opened_brain_or_says_why_not(lab, driver, kind):
    driver.open("xor-champion" if kind == "neat" else "lander-champion")
    lab.change({"optimizer.kind": kind})
    genes = lab.document.preset.genes
    lab.step()
    driver.until(lambda: lab.run.has_begun and lab.problems.remark)
    genomes = PastGenerations(lab.run.history).generation(1).population.genomes
    is_kept = any(np.array_equal(each, genes) for each in genomes)
    assert is_kept == (kind not in ("cma", "es")) == ("may score less" not in lab.problems.remark)


def test_every_brain_of_a_run_that_went_on_says_so_when_it_is_saved(lab, driver):
    driver.open("lander-champion")
    lab.step()
    driver.until(lambda: lab.selection.shown_generation)
    for show in (lambda: lab.selection.select_rank(9), lab.selection.play_best):
        show()
        assert "began from another genome" in lab.saver.brain_draft().preset.origin.note


def test_a_new_run_goes_on_from_the_edited_brain_on_show(lab, driver):
    driver.open("lander-champion")
    lab.editor.set_gene(0, 0.5)
    lab.editor.hold(5, 0.0)
    lab.step()
    (era,) = lab.run.history.eras
    assert era.ancestor[0] == 0.5 and era.experiment.conditions.lesion_neurons.strip(", ") == "n6"
    driver.until(lambda: "until you clear Lesion neurons" in lab.problems.remark)
