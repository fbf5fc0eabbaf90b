"""A command imports only what it needs."""

import ast
import inspect
import json
import subprocess
import sys

import pytest

import neurolab
from neurolab import api
from neurolab.engine.experiment import REGISTRIES
from neurolab.files.bundled import bundled_presets, table_of

SCRIPT = """
import json, sys
from neurolab.cli import main
try:
    main(sys.argv[1:])
finally:
    print(json.dumps(list(sys.modules)))
"""
NOT_FOR_A_LANDER = (
    "PySide6 matplotlib scipy.special scipy.linalg numba.np.linalg ftfy filelock neurolab.analysis"
    " neurolab.worlds.creature neurolab.worlds.own.compiling neurolab.optimizers.neat"
)


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", "typer numpy"),
        ("presets", "numpy rich"),
        ("export --help", "numpy rich"),
        ("evolve lander --generations 2", NOT_FOR_A_LANDER),
    ],
)
def test_it_leaves_the_rest_alone(command, unwanted):
    output = subprocess.check_output([sys.executable, "-c", SCRIPT, *command.split()])
    assert not set(json.loads(output.splitlines()[-1])) & set(unwanted.split())


def test_every_name_that_loads_late_is_there():
    assert all(getattr(api, name).__name__.endswith(name) for name in api.__all__)
    assert "evolve" in dir(neurolab)
    for registry in REGISTRIES.values():
        assert [kind.kind for kind in registry.values()] == list(registry)


def test_editors_see_the_names_that_load_late():
    nodes = ast.walk(ast.parse(inspect.getsource(api)))
    imports = [n for n in nodes if isinstance(n, ast.ImportFrom) and n.module != "typing"]
    assert sorted(name.name for each in imports for name in each.names) == api.__all__


def test_the_list_of_presets_says_what_opening_them_does():
    for path in bundled_presets().values():
        table, preset = table_of(path), neurolab.load(path)
        listed = table["title"], table["description"], "genome" in table
        assert listed == (preset.title, preset.description, preset.genes is not None)
