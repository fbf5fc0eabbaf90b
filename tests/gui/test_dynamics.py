from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

import neurolab
from neurolab.core.shapes import Dots, Line, Raster


def diamonds(view):
    return [
        shape.points[0].tolist()
        for shape in view.moving
        if isinstance(shape, Dots) and shape.symbol == "diamond"
    ]


def test_one_cursor_moves_the_lander_the_traces_and_the_attractors(user):
    user.open_bundled("lander-champion")
    user.go_to("Understand")
    space, timeline = user.panel("State space"), user.panel("Attractors")
    user.seek(0)
    user.until(lambda: diamonds(space.view))
    first = diamonds(space.view)
    user.click_at(space.view, space.picture.path[20])
    user.until(lambda: diamonds(space.view) != first)
    assert user.panel("World").playback_bar.slider.value() == timeline.chart.frame == 20
    user.until(lambda: "attractors explain its behaviour" in timeline.verdict.text())
    assert [trace.name for trace in timeline.chart.traces] == [
        "engine",
        "heading for",
        "resting points",
        "distance to go",
    ]
    assert space.view.scene.axes[0].startswith("component 1 (")

    user.choose(space.space, "actuators")
    user.until(lambda: "other neurons stay" in space.footnote.text())
    assert space.view.scene.axes == ("main", "left")
    user.push("Many episodes", "State space")
    user.push("3D", "State space")
    before = space.picture.projection.axes
    user.qtbot.mousePress(space.view, Qt.MouseButton.LeftButton, pos=QPoint(50, 50))
    user.qtbot.mouseMove(space.view, QPoint(90, 70))
    user.until(
        lambda: (
            len(space.view.scene.shapes) > 24
            and not np.allclose(space.picture.projection.axes, before)
        )
    )


def test_the_bench(user):
    user.open_bundled("circuit-nine-equilibria")
    space, table = user.panel("State space"), user.panel("Equilibria").table
    user.until(lambda: table.model().rowCount() == 9)
    assert not user.is_enabled("Evolve")
    user.until(lambda: "repelling" in space.legend.text())
    user.push("Basins", "State space")
    user.until(lambda: isinstance(space.view.scene.shapes[0], Raster))
    user.click_at(space.view, (0.7, 0.75))

    def shows_the_path_from_there():
        paths = [np.asarray(shape.points) for shape in space.view.moving if isinstance(shape, Line)]
        ends = [path[[0, -1]] for path in paths if path.ndim == 2 and len(path)]
        return any(np.allclose(each, [(0.7, 0.75), (0.969, 0.883)], atol=0.01) for each in ends)

    user.until(shows_the_path_from_there)
    user.until(lambda: user.panel("Bifurcation").view.scene)

    circuit = user.panel("Circuit")
    assert len(circuit.sliders) == 10
    circuit.sliders[0].setValue(1100)  # n1 no longer holds itself up
    user.until(lambda: table.model().rowCount() == 3)
    user.panel("State space")
    user.until(lambda: "tipping" in space.legend.text() and "repelling" not in space.legend.text())
    user.undo()
    user.until(lambda: table.model().rowCount() == 9)


def test_landscapes_of_generations_and_of_seeds(user):
    user.evolve(12)
    panel = user.panel("Landscapes")
    for control, last in ((panel.generations, "Generation 12"), (panel.seeds, "Seed 6")):
        user.click(control)
        user.until(lambda last=last: panel.views[5].caption == last, seconds=90)
    assert panel.views[0].scene.axes == ("height", "vy")
    user.open_bundled("double-pole")
    assert [view.scene for view in user.panel("Landscapes").views] == [None] * 6


def test_a_layered_network_shows_its_hidden_activity(user):
    user.open_bundled("curve-fit")
    space = user.panel("State space")
    assert "no dynamics" in space.footnote.text()
    assert len(space.view.scene.shapes) > 10


@pytest.mark.filterwarnings("ignore:ring.ns")
def test_a_ring_shows_its_cycle_and_what_was_ignored(user, tmp_path):
    (tmp_path / "ring.ns").write_text("3 1 1 1 6 6 6 1 1 1 0 -12 0 0 0 -12 -12 0 0 0.75")
    user.start_opening(tmp_path / "ring.ns")
    box = user.window.messages.error_box
    user.until(box.isVisible)
    assert "ignored what follows the last weight: '0.75'" in box.text()
    box.accept()
    summary = user.panel("Equilibria").summary
    user.until(lambda: "A cycle of period 3.52" in summary.text())


def test_a_shared_input_shows_a_pitchfork(user):
    oscillator = neurolab.load("circuit-oscillator")
    user.open_preset(replace(oscillator, genes=np.array([0, -6, -6, 0, 1, 1, 0, 0, 1, 1], "f")))
    panel = user.panel("Bifurcation")
    user.until(lambda: panel.view.scene)
    user.choose(panel.parameter, 2)
    panel.limits[0].edited.emit(-3.0)
    user.until(
        lambda: (
            panel.view.scene
            and "splits in three (pitchfork)" in [name for *_, name in panel.view.scene.key]
        )
    )
    assert panel.parameter.currentText() == "input"
