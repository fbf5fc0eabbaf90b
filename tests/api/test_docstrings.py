"""Every name of the Python API has an example, and it runs."""

import inspect
import shutil
import textwrap
from pathlib import Path

import pytest

import neurolab
from neurolab import api
from neurolab.core.folders import bundled_folder
from tests.manuals import DOCS, blocks

NAMES = [name for name in api.__all__ if not name.endswith("Error")]
LAYERS = [{"type": "input", "out_depth": 1}, {"type": "regression", "num_neurons": 1}]
STUDY = """
format = 1
preset = "lander"
seeds = 5
set = {generations = 2, population_size = 8}
vary = {mutation_size = [0.1, 0.5]}
"""


@pytest.mark.parametrize("name", NAMES)
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("prices.csv").write_text("area,price\n" + "".join(f"{i},{3 * i}\n" for i in range(40)))
    Path("mutation.toml").write_text(STUDY)
    shutil.copy(bundled_folder("resources") / "worlds" / "phototaxis.py", "my_world.py")
    Path("recall.py").write_text(blocks((DOCS / "trials.md").read_text("utf-8"), "python")[0])
    neurolab.evolve("lander", generations=2, out="moon.nlrun")
    _, _, example = inspect.getdoc(getattr(neurolab, name)).partition("Example:\n")
    assert "neurolab." in example
    exec(textwrap.dedent(example), {"neurolab": neurolab, "net": neurolab.Net(LAYERS)})
