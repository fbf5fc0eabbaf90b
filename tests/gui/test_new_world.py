"""The guide's example, added as a user would add it."""

import importlib.util
import json
import sys
from pathlib import Path

import pytest

from neurolab.cli import main
from neurolab.worlds import WORLDS

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "hoverer.py"


@pytest.fixture(autouse=True)
def hoverer(monkeypatch):
    specification = importlib.util.spec_from_file_location("hoverer", EXAMPLE)
    module = sys.modules["hoverer"] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    monkeypatch.setitem(WORLDS, "hoverer", module.Hoverer)


def test_one_short_file_brings_a_form_a_picture_presets_and_commands(user, tmp_path, capsys):
    assert len(EXAMPLE.read_text("utf-8").splitlines()) < 150
    user.choose(user.panel("Experiment").kinds["world"], "hoverer")
    user.set("world.gravity", 6)
    assert list(user.panel("Experiment").forms["fitness"].fields) == ["gap"]
    user.evolve(40)
    assert user.panel("World").view.scene.gauges[0].label == "Height"
    user.will_answer(tmp_path / "hover.toml")
    user.press("Save Preset")

    found = {}
    for command in ("evolve", "evaluate", "analyze"):
        with pytest.raises(SystemExit):
            main([command, str(tmp_path / "hover.toml"), "--json"])
        found[command] = json.loads(capsys.readouterr().out)
    assert found["evaluate"]["steady"] > 0.9
    assert found["evolve"]["genome_sha256"] == found["evaluate"]["genome_sha256"]
    assert found["analyze"]["equilibria"]
