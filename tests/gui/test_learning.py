"""What the window shows of a brain that learns."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import neurolab
from neurolab.core.shapes import Label
from neurolab.gui.views.heatmap_layout import HeatmapCell


@pytest.fixture(scope="module")
def weights():
    """The champion's weights in its first test life, as [frame][to][from]."""
    return neurolab.replay("foods-champion").channels["weights"].values


def point_of_apple(heatmap):
    return heatmap.box_of(HeatmapCell(heatmap.table.blocks[0], 0, 0)).center().toPoint()


def apple_in(user):
    """Return the number that the heatmap gives for the synapse from apple to eat, and its words."""
    user.window.tick()
    heatmap = user.panel("Weights").heatmap
    reading = heatmap.describe(HeatmapCell(heatmap.table.blocks[0], 0, 0))
    number, _, words = reading.removeprefix("apple → eat: ").partition(" ")
    return pytest.approx(float(number), rel=0.01), words


def line_of(user, name):
    user.settle()
    return next(each for each in user.panel("Learning").view.scene.shapes if each.name == name)


def test_pictures_and_exports_follow_the_cursor(user, weights, tmp_path):
    user.open_bundled("foods-champion")
    user.seek(100)
    assert apple_in(user) == (weights[100, 0, 0], "(weights at step 100)")
    assert abs(weights[100, 0, 0] - weights[0, 0, 0]) > 0.5
    _, eat, *_ = csv.reader(user.export(tmp_path / "now.csv", "weights").splitlines())
    assert np.array(eat[1:9], float) == pytest.approx(weights[100, 0, :8], rel=1e-4)
    user.push("At birth", "Weights")
    assert apple_in(user) == (weights[0, 0, 0], "(weights at birth)")
    user.push("Learning rates", "Weights")
    rate = neurolab.gene("foods-champion", "plasticity of apple -> eat") ** 3
    assert apple_in(user) == (rate, "(learning rates)")
    _, eat, *_ = csv.reader(user.export(tmp_path / "rates.csv", "weights").splitlines())
    assert float(eat[1]) == pytest.approx(rate, rel=1e-4)

    heatmap = user.panel("Weights").heatmap
    user.click(heatmap, point_of_apple(heatmap))
    assert line_of(user, "apple → eat").points[:, 1] == pytest.approx(weights[:, 0, 0])
    assert user.panel("Weights").editor.name.text() == "Birth weight: apple → eat"
    rows = list(csv.DictReader(user.export(tmp_path / "life.csv", "learning").splitlines()))
    assert [float(row["apple → eat"]) for row in rows] == pytest.approx(weights[:, 0, 0], rel=1e-4)
    assert sum(float(row["reward"]) for row in rows) == 36  # 40 good meals, and 4 poisons tasted

    start = point_of_apple(heatmap)
    QTest.mousePress(heatmap, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(heatmap, start - QPoint(0, 10))
    QTest.mouseRelease(heatmap, Qt.MouseButton.LeftButton, pos=start - QPoint(0, 10))
    user.settle()
    born = line_of(user, "apple → eat").points[0, 1]
    assert 0 < born - weights[0, 0, 0] <= 1.001  # a tenth of the scale at most
    assert apple_in(user) == (born, "(weights at birth)")
    user.undo()
    user.settle()

    network, apple = user.panel("Network"), user.window.lab.playback.selected_part
    for frame in (0, 100):
        user.seek(frame)
        assert network.diagram.network.weights[apple.index] == weights[frame, 0, 0]


def test_learning_is_frozen_from_the_cursor_or_from_birth_and_resumed(user, weights):
    user.open_bundled("foods-champion")
    user.select_part("apple -> eat")
    panel = user.panel("Learning")
    user.click_at(panel.view, (20, 0))
    assert apple_in(user)[1] == "(weights at step 20)"
    user.choose(panel.freezing, "cursor")
    trace = line_of(user, "apple → eat").points[:, 1]
    assert trace[[0, -1]] == pytest.approx(weights[[0, 20], 0, 0])
    assert panel.freezing.currentText() == "Frozen from step 20"
    user.choose(panel.freezing, "birth")
    assert np.ptp(line_of(user, "apple → eat").points[:, 1]) == 0
    user.choose(panel.freezing, "on")
    assert line_of(user, "apple → eat").points[:, 1] == pytest.approx(weights[:, 0, 0])
    assert "edited" not in user.caption
    user.undo()
    user.until(lambda: panel.freezing.currentText() == "Frozen from birth")


def test_a_food_that_is_poisoned_in_mid_life_is_learned_again(user):
    user.open_bundled("foods-champion")
    user.seek(60)
    view = user.panel("World").view
    assert view.detail.startswith("Click a food to poison it")
    life = neurolab.replay("foods-champion")
    labels = [each for each in view.scene.shapes if isinstance(each, Label)]
    names = user.window.lab.document.experiment.world.ports.sensors[:8]
    good = next(
        each for each in labels if each.text in names and not life[f"poison_{each.text}"][0]
    )
    user.click_at(view, (good.x, good.y))
    user.select_part(f"{good.text} -> eat")
    trace = line_of(user, f"{good.text} → eat").points[:, 1]
    assert trace[60] > 0 > trace[-1]
    assert user.panel("Learning").view.scene.key[-1][2] == "you changed the world"


def test_equilibria_are_those_of_the_weights_at_the_cursor(user, weights):
    user.open_bundled("foods-champion")
    user.find_command("Equilibria")
    senses = neurolab.replay("foods-champion").senses
    learned = neurolab.with_genes("foods-champion", {"weights": weights[150, :, :10]})
    found = neurolab.analyze(learned, senses=senses[150])["equilibria"]
    expected = sorted(each["outputs"][0] for each in found)
    assert neurolab.analyze("foods-champion", step=150)["equilibria"] == found
    user.seek(150)
    table = user.panel("Equilibria").table

    def shown():
        return sorted(float(table.text(row, 1)) for row in range(table.model().rowCount()))

    user.until(lambda: shown() == pytest.approx(expected, abs=2e-3))
    assert "Weights are as at the time cursor." in user.text("Equilibria")


def test_a_fixed_brain_has_no_controls_for_learning(user):
    user.open_bundled("lander-champion")
    assert not any(each.isVisible() for each in user.panel("Weights").views.values())
    assert not user.is_showing("Learning")


def test_compare_and_landscapes_say_that_their_weights_are_inherited(user):
    user.open_bundled("foods")
    user.evolve(4)
    user.click(user.panel("Landscapes").generations)
    user.until(lambda: "use the weights at birth" in user.text("Landscapes"), seconds=90)
    user.go_to("Compare")
    user.push("Compare early, middle and latest", "Compare")
    columns = user.panel("Compare").columns
    user.until(lambda: all("Weights at birth" in each.changes.text() for each in columns[:2]))
    figure = neurolab.figure(neurolab.evolve("foods", generations=3), what="comparison")
    assert "weight at birth" in [axes.get_xlabel() for axes in figure.axes]


def test_a_run_does_not_wait_for_the_end_of_a_long_life(user):
    user.open_bundled("foods")
    lab = user.window.lab
    lab.evolve()
    user.until(lambda: lab.playback.replay.agent.generation)
    shown = lab.playback.agent.generation
    user.until(lambda: len(lab.run.history) > shown)
    lab.run.pause()
    user.until(lambda: not (lab.run.running or lab.playback.busy))
    assert lab.playback.agent.generation == shown
    lab.playback.cursor.playing = True
    lab.playback.tick(9.0)  # of the 40 seconds that a life lasts
    user.window.tick()
    assert shown < lab.playback.agent.generation
