"""Runs that were made in Python open in the window, and each part works or says why not."""

import re

import numpy as np
import pytest

import neurolab


def visit_every_panel(user):
    for title in user.panel_titles:
        user.panel(title).grab()
        user.qtbot.wait(10)


@pytest.fixture
def errors(user, monkeypatch):
    shown = []
    monkeypatch.setattr(user.window.messages, "show_error", shown.append)
    return shown


def test_a_run_that_cannot_go_on_here_says_why(user, errors, tmp_path):
    layers = [
        {"type": "input", "out_sx": 1, "out_sy": 1, "out_depth": 1},
        {"type": "regression", "num_neurons": 1},
    ]
    trainer = neurolab.GATrainer(neurolab.Net(layers), population_size=10)
    for _ in range(3):
        trainer.train(lambda net: -float(np.abs(net.forward([1.0])).sum()))
    trainer.save(path := tmp_path / "function.nlrun")
    user.open(path)
    user.push("Compare early, middle and latest", "Compare")
    visit_every_panel(user)
    assert errors == []
    user.until(lambda: "cannot be scored" in user.text("Compare"))
    assert "GATrainer.load" in user.text("Surgery")
    notice = user.panel("Neurons").notice
    assert notice.isVisible()
    assert "GATrainer.load" in notice.text()

    user.push("Start", "Study")
    for command in ("Evolve", "Step", "Fork Here", "Evolve from This Brain"):
        user.press(command)
    assert len(errors) == 5
    assert [error for error in errors if "GATrainer.load" not in str(error)] == []
    assert user.generations_done == 3

    user.open_bundled("lander")
    assert not user.panel("Neurons").notice.isVisible()


def test_a_gymnasium_run_is_analysed_and_goes_on(user, errors, tmp_path):
    path = tmp_path / "pole.nlrun"
    recurrent = {"brain.kind": "ctrnn", "neurons": 4, "population_size": 8}
    neurolab.evolve_gymnasium("CartPole-v1", generations=1, settings=recurrent, out=path)
    user.open(path)
    user.set("world.steps", 20)
    user.settle()
    visit_every_panel(user)
    words = "held at its attractor|holding it at rest"
    user.until(lambda: re.search(words, user.text("Attractors")))
    user.press("Step")
    user.until(lambda: user.generations_done == 2)
    assert errors == []
