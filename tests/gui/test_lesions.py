"""Cutting and restoring parts of a brain, and how each picture shows it."""

import numpy as np
from PySide6.QtCore import QPoint

from neurolab.core.shapes import Line
from neurolab.gui.views.heatmap_layout import HeatmapCell


def dashed_wires(diagram):
    lines = [shape for shape in diagram.scene.shapes if isinstance(shape, Line)]
    return sum(line.is_dashed and not np.allclose(*line.points[[0, -1]]) for line in lines)


def marked_traces(user):
    user.push("All", "Neurons")
    return {each.name: each.lesion for each in user.panel("Neurons").chart.traces if each.lesion}


def test_a_cut_synapse_is_marked_everywhere_and_can_be_restored(user, tmp_path):
    user.open_bundled("lander-champion")
    user.go_to("Understand")
    whole, caption, surgery = user.genes(), user.caption, user.panel("Surgery")
    diagram = user.panel("Network").diagram
    centres, heatmap = diagram.network.centres, user.panel("Weights").heatmap
    cell = HeatmapCell(heatmap.table.blocks[0], 0, 3)
    box = heatmap.box_of(cell)
    user.click(heatmap, box.center().toPoint())
    user.push("Cut", "Weights")
    user.until(lambda: surgery.score.text() == "Lands 0%" and "lands 99" in surgery.detail.text())
    world = user.panel("World").view
    user.until(lambda: world.headline.basis.startswith("Before your edit: lands 99"))
    user.settle()
    assert heatmap.box_of(HeatmapCell(heatmap.table.blocks[0], 0, 3)) == box
    centre = heatmap.grab().toImage().pixelColor(box.center().toPoint())
    assert centre.lightness() > 150 if user.window.theme.is_dark else centre.lightness() < 110
    assert marked_traces(user) == {"main": "vy → main cut"}
    user.panel("Network")
    assert dashed_wires(diagram) == 1
    np.testing.assert_array_equal(diagram.network.centres, centres)
    assert "cut or silenced" in user.export(tmp_path / "network.svg", "network")

    user.push("Restore", "Network")
    assert (user.genes().tobytes(), user.caption) == (whole.tobytes(), caption)
    assert dashed_wires(diagram) == 0
    assert user.button("Cut", "Network")


def test_a_cut_sensor_keeps_its_place_and_can_be_restored_after_quitting(user):
    user.open_bundled("lander-champion")
    diagram = user.panel("Network").diagram
    centres = diagram.network.centres
    user.click_at(diagram, (centres[3].real, centres[3].imag))
    assert user.selected_part == "vy"
    user.push("Cut", "Network")
    assert not user.genes()[64:120].reshape(8, 7)[:, 3].any()
    assert dashed_wires(diagram) == 8
    np.testing.assert_array_equal(diagram.network.centres, centres)
    assert user.panel("Neurons").groups["sensors"].isChecked()
    assert marked_traces(user) == {"vy": "cut"}

    user.relaunch()
    assert dashed_wires(user.panel("Network").diagram) == 8
    user.select_part("vy")
    user.push("Restore", "Weights")
    assert user.genes()[64:120].reshape(8, 7)[:, 3].all()


def test_each_row_of_the_ranking_is_tried_in_place_of_the_last(user):
    user.open_bundled("lander-champion")
    whole, surgery = user.genes(), user.panel("Surgery")
    user.push("Test every lesion", "Surgery")
    user.until(lambda: surgery.table.model().rowCount() == 135)
    names = [row[1] for row in user.table("Surgery")]
    for name, lesion in (("vy → main", "vy → main cut"), ("main", "silenced")):
        index = surgery.table.model().index(names.index(name), 1)
        surgery.table.scrollTo(index)
        user.click(surgery.table.viewport(), surgery.table.visualRect(index).center())
        user.settle()
        assert (user.selected_part, marked_traces(user)) == (name, {"main": lesion})
    assert surgery.edits.text() == "main silenced"
    np.testing.assert_array_equal(user.genes(), whole)
    user.push("Restore", "Surgery")
    user.settle()
    assert marked_traces(user) == {}
    assert not surgery.table.selectedIndexes()
    user.undo()
    user.settle()
    assert marked_traces(user) == {"main": "silenced"}
    chart = user.panel("Neurons").chart
    user.click(chart, QPoint(int(chart.plot_box.left()) - 15, 5))
    assert user.selected_part == "x"
