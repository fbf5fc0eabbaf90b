import os
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["NEUROLAB_CACHE"] = str(Path(__file__).parents[1] / ".test_cache")

import pytest

import neurolab.lab.precompile
from neurolab.core.kernels import compile_all
from neurolab.files import run_file


@pytest.fixture(scope="session", autouse=True)
def compiled():
    compile_all()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test away from the user's own settings and files."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("NEUROLAB_HOME", str(folder))
    return folder


@pytest.fixture
def lander():
    return neurolab.load("lander").experiment


@pytest.fixture
def champion():
    return neurolab.load("lander-champion")


@pytest.fixture
def full_disk(monkeypatch):
    """`full_disk(path)` stops that run file from growing, with SQLite's own error."""
    connect = run_file._connect

    def fill(path):
        def connect_without_room(opened):
            database = connect(opened)
            if opened == path:
                database.execute("PRAGMA max_page_count = 1")
            return database

        monkeypatch.setattr(run_file, "_connect", connect_without_room)

    return fill
