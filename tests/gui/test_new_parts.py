"""A world, a brain and a search from outside the package work with no edit to general code."""

import json
from pathlib import Path

import pytest

import neurolab
from docs.examples.hoverer import Hoverer
from neurolab.cli import main
from neurolab.engine.experiment import REGISTRIES
from tests.engine.outside_parts import Reflex, Shrinking

PARTS = {"world": Hoverer, "brain": Reflex, "optimizer": Shrinking}
KINDS = {f"{section}.kind": part.kind for section, part in PARTS.items()}


@pytest.fixture(autouse=True)
def registered(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for part in PARTS.values():
        neurolab.register(part)


def test_each_gets_its_form_and_the_world_its_picture(user, tmp_path):
    panel = user.panel("Experiment")
    for section, part in PARTS.items():
        user.set(f"{section}.kind", part.kind)
    for key, value in {"world.gravity": 6, "brain.limit": 9, "optimizer.tries": 30}.items():
        user.set(key, value)
    assert list(panel.forms["fitness"].fields) == ["gap"]
    user.evolve(40)
    assert user.panel("World").view.scene.gauges[0].label == "Height"
    user.will_answer(tmp_path / "hover.toml")
    user.press("Save Preset")
    saved = neurolab.load("hover.toml").experiment
    assert (saved.world.gravity, saved.brain.limit, saved.optimizer.tries) == (6, 9, 30)
    assert neurolab.evaluate("hover.toml")["steady"] > 0.9


def test_the_world_works_with_the_commands(capsys):
    def run(*words):
        with pytest.raises(SystemExit):
            main([*words, "--json"])
        return json.loads(capsys.readouterr().out)

    evolved = run("evolve", "lander", "--set", "world.kind=hoverer", "--champion", "hover.toml")
    assert run("evaluate", "hover.toml")["steady"] == evolved["steady"] > 0.9
    assert run("analyze", "hover.toml")["equilibria"]


def test_a_study_varies_their_settings():
    neurolab.save(neurolab.evolve("lander", settings=KINDS, generations=15), "base.toml")
    Path("box.toml").write_text(
        'format = 1\npreset = "base.toml"\nseeds = 6\n'
        "[vary]\noptimizer.shrink = [0.1, 0.95]\nworld.gravity = [5.0]\n"
    )
    hasty, patient = neurolab.study("box.toml", "out")["cells"]
    assert patient["median"] > hasty["median"]


@pytest.mark.parametrize("section", PARTS)
def test_a_run_without_its_plugin_shows_its_curves_and_what_to_install(user, tmp_path, section):
    neurolab.evolve("lander", settings=KINDS, generations=5, out="run.nlrun")
    REGISTRIES[section].forget_plugins()
    user.will_answer(tmp_path / "run.nlrun")
    user.press("Open")
    advice = f"{PARTS[section].kind!r} comes from a plug-in that is missing here. Install"
    assert advice in user.read_error()
    user.settle()
    assert len(user.fitness_curves()["best"]) == 5
    for title in user.window.docks.panels:
        user.panel(title)
    user.set("run.generations", 9)
    user.press("Evolve")
    assert advice in user.read_error()
