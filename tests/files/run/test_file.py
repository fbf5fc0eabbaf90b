import contextlib
import os
import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import neurolab
from benchmarks.crashes import CASES, survives_kills
from neurolab.core.errors import NeurolabError
from neurolab.engine import history as history_module
from neurolab.engine.evolution import Evolution
from neurolab.engine.past_generations import PastGenerations
from neurolab.files.run import autosaves
from neurolab.files.run import file as run_file
from neurolab.files.run.file import RunFile
from neurolab.files.run.schema import Run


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
    monkeypatch.setattr(history_module, "STATES_BYTES", 3000)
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
        assert reader.run.preset.experiment == evolution.history.era_of(until).experiment
    for history in (reader.run.history, RunFile.open(writer.path).run.history):
        read, written = history.since(0), evolution.history.since(0)
        assert read.bests.keys() == written.bests.keys()
        assert read.states.keys() == written.states.keys()
        assert PastGenerations(history).generation(301).number == 301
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
            assert (
                history.checkpoint.state["elite"].tobytes()
                == expected.checkpoint.state["elite"].tobytes()
            )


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


def test_pruning_thins_old_autosaves_and_keeps_what_cannot_be_recomputed(tmp_path, monkeypatch):
    long = neurolab.evolve("lander", generations=300, out=tmp_path / "long.nlrun")
    neurolab.evolve("lander", generations=1, out=tmp_path / "tiny.nlrun")
    oldest = autosaves.create_autosave(RunFile.open(tmp_path / "long.nlrun").run)
    oldest.release()
    size = oldest.path.stat().st_size
    mine = Path(shutil.copy(tmp_path / "long.nlrun", autosaves.autosave_folder()))
    os.utime(mine, (0, 0))
    monkeypatch.setattr(autosaves, "MOST_BYTES", 1)
    for _ in range(35):
        autosaves.create_autosave(RunFile.open(tmp_path / "tiny.nlrun").run).release()
    assert autosaves.autosaves()[35:] == [oldest.path, mine]
    assert mine.read_bytes() == (tmp_path / "long.nlrun").read_bytes()
    assert oldest.path.stat().st_size < size / 2
    history = RunFile.open(oldest.path).run.history
    assert PastGenerations(history).generation(101).checksum == long.statistics["checksum"][100]
    assert same(
        neurolab.resume(oldest.path, generations=305), neurolab.evolve("lander", generations=305)
    )


def test_a_reader_in_another_program_never_stops_a_run(path, monkeypatch):
    monkeypatch.setattr(run_file, "_SECONDS_BETWEEN_SAVES", 0)
    with closing(sqlite3.connect(path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM summary").fetchone()
        result = neurolab.resume(
            path, generations=60, progress=lambda done, total, best: done > 40 and reader.rollback()
        )
    assert not result.saving_failure
    assert len(RunFile.open(path).run.history) == 60


def test_sqlite_gets_a_plain_name_and_never_creates_a_file(tmp_path, monkeypatch):
    """A URI fails for Windows network paths, whose server it takes for an authority."""
    connect, names = sqlite3.connect, []
    monkeypatch.setattr(
        sqlite3, "connect", lambda name, **more: names.append(name) or connect(name, **more)
    )
    neurolab.evolve("lander", generations=2, out=(path := tmp_path / "50% #1.nlrun"))
    file = RunFile.open(path)
    assert not any(str(name).startswith("file:") for name in names)
    file.claim()
    path.unlink()
    with pytest.raises(NeurolabError, match="is gone"):
        file.save()
    file.release()
    assert not path.exists()


def test_a_run_can_be_saved_and_read_while_it_grows(tmp_path, lander, monkeypatch):
    monkeypatch.setattr(history_module, "BESTS_BYTES", 30_000)
    monkeypatch.setattr(history_module, "STATES_BYTES", 10_000)
    evolution = Evolution.start(lander.changed({"population_size": 4, "steps": 2}), threads=1)
    history = evolution.history
    writer = RunFile.create(tmp_path / "r.nlrun", Run("Mine", "", history))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(1) as thread:
        growing = thread.submit(evolution.run, 1500)
        while not growing.done():
            writer.save()
            for copy in (RunFile.open(writer.path).run.history, history.snapshot()):
                update = copy.since(0)
                stride = update.strides.bests
                assert list(update.bests) == list(range(stride, len(copy) + 1, stride))
                assert copy.statistics.tobytes() == history.statistics[: len(copy)].tobytes()
    sys.setswitchinterval(interval)
    growing.result()
    writer.release()


def test_a_change_to_a_finished_run_is_refused(path):
    before = path.read_bytes()
    with pytest.raises(NeurolabError, match="is finished"):
        neurolab.resume(path, settings={"gravity": 3})
    assert path.read_bytes() == before
