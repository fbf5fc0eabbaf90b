import contextlib
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import neurolab
from benchmarks.crashes import CASES, survives_kills
from neurolab.core.errors import NeurolabError
from neurolab.engine import history as history_module
from neurolab.engine.archive import Archive
from neurolab.engine.evolution import Evolution
from neurolab.files import autosaves, run_file
from neurolab.files.run_file import RunFile
from neurolab.files.run_schema import Run

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def path(tmp_path):
    neurolab.evolve("lander", generations=20, out=tmp_path / "run.nlrun")
    return tmp_path / "run.nlrun"


def same(one, other):
    genes = [result.champion.genes.tobytes() for result in (one, other)]
    return genes[0] == genes[1] and one.statistics.tobytes() == other.statistics.tobytes()


@pytest.mark.parametrize("name", ["lander", "seeker", "curve-fit"])
def test_a_run_in_pieces_is_the_unbroken_run(tmp_path, name):
    neurolab.evolve(name, generations=7, out=tmp_path / "r.nlrun")
    neurolab.resume(tmp_path / "r.nlrun", generations=16)
    assert same(
        neurolab.resume(tmp_path / "r.nlrun", generations=37), neurolab.evolve(name, generations=37)
    )
    assert os.listdir(tmp_path) == ["r.nlrun"]


@pytest.mark.parametrize("case", CASES)
def test_a_killed_run_resumes_to_the_same_champion(tmp_path, case):
    assert survives_kills(CASES[case], tmp_path, kills=1)


def test_an_interrupted_run_still_gets_its_fine_tuning(tmp_path):
    def interrupt(generation, total, best):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        neurolab.evolve("curve-fit", fine_tune=50, out=tmp_path / "r.nlrun", progress=interrupt)
    whole = neurolab.evolve("curve-fit", fine_tune=50)
    assert same(neurolab.resume(tmp_path / "r.nlrun"), whole)
    assert same(neurolab.resume(tmp_path / "r.nlrun", generations=2000), whole)


def test_a_reader_follows_a_writer_through_thinning_and_steering(tmp_path, lander, monkeypatch):
    monkeypatch.setattr(history_module, "BESTS_BYTES", 20_000)
    monkeypatch.setattr(history_module, "CHECKPOINTS_BYTES", 3000)
    evolution = Evolution.start(lander.changed({"population_size": 10, "steps": 20}))
    writer = RunFile.create(tmp_path / "r.nlrun", Run("Mine", "", evolution.history))
    reader = RunFile.open(writer.path)
    for until in range(13, 400, 13):
        evolution.run(until)
        if until % 5 == 0:
            evolution.steer(evolution.experiment.changed({"gravity": until % 11}))
        writer.save()
        reader.catch_up()
        assert reader.run.history.statistics.tobytes() == evolution.history.statistics.tobytes()
        assert reader.run.preset.experiment == evolution.experiment
    for history in (reader.run.history, RunFile.open(writer.path).run.history):
        assert history.bests.items.keys() == evolution.history.bests.items.keys()
        assert history.checkpoints.items.keys() == evolution.history.checkpoints.items.keys()
        assert Archive(history).generation(301).number == 301
    with closing(sqlite3.connect(writer.path)) as database:
        assert database.execute("SELECT count(*) FROM memories").fetchone()[0] <= 3
    writer.release()


def test_a_run_is_never_overwritten_or_written_twice(path):
    before = path.read_bytes()
    with pytest.raises(NeurolabError, match="already exists"):
        neurolab.evolve("lander", out=path)
    with pytest.raises(NeurolabError, match="already has 20 generations"):
        neurolab.resume(path, generations=5)
    first = RunFile.open(path)
    first.claim()
    with pytest.raises(NeurolabError, match="another neurolab is writing"):
        neurolab.resume(path, generations=30)
    assert run_file.is_being_written(path)
    first.release()
    assert not run_file.is_being_written(path)
    assert path.read_bytes() == before


def test_a_cut_or_damaged_file_is_refused_or_read_right(path):
    whole, expected, rng = (
        path.read_bytes(),
        RunFile.open(path).run.history,
        np.random.default_rng(0),
    )
    for length in [
        0,
        50,
        4096,
        len(whole) - 4096,
        len(whole) - 1,
        *rng.integers(len(whole), size=10),
    ]:
        path.write_bytes(whole[:length])
        with pytest.raises(NeurolabError, match=r"run\.nlrun: .*cut short"):
            RunFile.open(path)
    for place in rng.integers(len(whole), size=150):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        with contextlib.suppress(NeurolabError):
            history = RunFile.open(path).run.history
            assert history.statistics.tobytes() == expected.statistics.tobytes()
            assert history.tip.memory["elite"].tobytes() == expected.tip.memory["elite"].tobytes()


def test_a_newer_format_is_refused_by_name(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(NeurolabError, match=r"run format 99.*newer neurolab"):
        neurolab.load(path)


def test_a_read_only_folder_can_be_read_but_not_resumed(path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root
    assert neurolab.load(path).genes is not None
    with pytest.raises(NeurolabError, match="read-only"):
        neurolab.resume(path, generations=30)


def test_a_full_disk_loses_nothing(path, full_disk):
    full_disk(path)
    result = neurolab.resume(path, generations=120)
    assert "the disk is full" in result.saving_failure
    assert len(RunFile.open(path).run.history) >= 20
    (rescue,) = autosaves.autosaves()
    assert str(rescue) in result.saving_failure
    assert same(neurolab.resume(rescue), neurolab.evolve("lander", generations=120))


def test_autosaves_are_bounded_and_saved_runs_are_never_pruned(path, monkeypatch):
    monkeypatch.setattr(autosaves, "MOST_RUNS", 3)
    run = RunFile.open(path).run
    autosaves.autosave_folder().mkdir()
    mine = Path(shutil.copy(path, autosaves.autosave_folder()))
    os.utime(mine, (0, 0))
    for _ in range(6):
        autosaves.create_autosave(run).release()
    autosaves.prune()
    assert len(autosaves.autosaves()) == 4
    monkeypatch.setattr(autosaves, "MOST_BYTES", 1)
    autosaves.prune()
    assert autosaves.autosaves()[1:] == [mine]


def test_files_of_format_1_open_whole(tmp_path):
    preset = neurolab.load(SAMPLES / "preset-1.toml")
    assert neurolab.evaluate(preset)["fitness"] == preset.origin.test_fitness
    copy = shutil.copy(SAMPLES / "run-1.nlrun", tmp_path)
    history = RunFile.open(Path(copy)).run.history
    archive = Archive(history)
    assert [archive.generation(n).checksum for n in range(1, 41)] == history.statistics[
        "checksum"
    ].tolist()
    assert [era.first for era in history.eras] == [1, 21, 31]
    assert len(neurolab.resume(copy, generations=45).statistics) == 45


def test_a_change_to_a_finished_run_is_refused(path):
    before = path.read_bytes()
    with pytest.raises(NeurolabError, match="is finished"):
        neurolab.resume(path, settings={"gravity": 3})
    assert path.read_bytes() == before
