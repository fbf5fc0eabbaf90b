import os
from contextlib import closing
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["NEUROLAB_CACHE"] = str(Path(__file__).parents[1] / ".test_cache")

import pytest

import neurolab
import neurolab.lab.lab  # it declares the kernels of the analyses
from neurolab.engine.experiment import REGISTRIES
from neurolab.figures.exports import EXPORTS
from neurolab.files.run import file as run_file
from neurolab.lab.precompile import Precompilation
from tests.leaks import no_leaks


def pytest_configure(config):
    """Compile on two cores at once, before any worker starts and any test's clock is running."""
    if hasattr(config, "workerinput"):
        return
    with closing(Precompilation(neurolab.load("lander").experiment)) as precompilation:
        precompilation.wait()


@pytest.fixture(autouse=True)
def _fail_on_leaks():
    with no_leaks():
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test away from the user's own settings and files."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("NEUROLAB_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def _forget_plugins():
    exports = set(EXPORTS)
    yield
    for name in EXPORTS.keys() - exports:
        del EXPORTS[name]
    for registry in REGISTRIES.values():
        registry.forget_plugins()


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
        def connect_without_room(opened, wait):
            database = connect(opened, wait)
            if opened == path:
                database.execute("PRAGMA max_page_count = 1")
            return database

        monkeypatch.setattr(run_file, "_connect", connect_without_room)

    return fill


@pytest.fixture(scope="session")
def qapp_cls():
    from neurolab.gui.application import Application

    return Application
