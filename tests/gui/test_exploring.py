import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt

import neurolab
from neurolab.brains.base import Element
from neurolab.gui.views.heatmap import HeatmapCell

LEFT = Qt.MouseButton.LeftButton


def place_on_plot(user, generation, height=-18):
    plot = user.panel("Fitness").plot
    plot.grab()
    return plot.viewport(), QPointF(*plot.to_pixels((generation, height))).toPoint()


def drag(user, widget, start, end):
    user.qtbot.mousePress(widget, LEFT, pos=start)
    user.qtbot.mouseMove(widget, (start + end) / 2)
    user.qtbot.mouseMove(widget, end)
    user.qtbot.mouseRelease(widget, LEFT, pos=end)
    user.settle()


def test_the_timeline_drives_every_panel_while_evolution_goes_on(user):
    user.evolve(30)
    user.window.toolbar.pace.setValue(0)
    user.press("Evolve")
    user.settle()
    user.click(*place_on_plot(user, 25))
    user.until(user.window.isActiveWindow)
    user.qtbot.keyClick(user.window, Qt.Key.Key_Left)
    user.settle()
    assert user.panel("World").view.caption == "Best of generation 24"
    assert user.panel("Fitness").plot.marker.value() == 24
    population = user.panel("Population")
    assert population.heading.text() == "Generation 24: 100 brains"
    assert population.table.text(0, 1) == f"{user.lab.run.history.statistics['best'][23]:.4g}"
    assert user.lab.run.running
    user.until(lambda: user.lab.run.generations_done > 30)
    user.press("Live")
    user.settle()
    assert user.lab.playback.replay.agent.generation > 30


def test_milestones_are_clickable_and_the_film_runs_to_the_end(user):
    user.evolve(24)
    user.until(lambda: user.panel("Fitness").plot.chart.events)
    (landing,) = user.panel("Fitness").plot.chart.events
    widget, place = place_on_plot(user, landing.x)
    user.click(widget, place + QPoint(3, 0))
    assert user.lab.selection.generation == landing.x
    seen = set()
    user.stop_clock()
    user.click(user.panel("Fitness").film)
    user.play_until(
        lambda: seen.add(user.panel("World").view.caption) or not user.lab.selection.is_filming
    )
    assert len(seen) > 4
    assert user.lab.selection.generation == 24


def test_any_individual_and_its_worst_episode(user):
    user.evolve(20)
    user.lab.selection.select(12)
    user.settle()
    panel = user.panel("Population")
    panel.table.horizontalHeader().setSortIndicator(1, Qt.SortOrder.AscendingOrder)
    user.click(
        panel.table.viewport(), panel.table.visualRect(panel.table.model().index(0, 1)).center()
    )
    user.click(panel.worst)
    user.settle()
    assert user.panel("World").view.caption == "Rank 100 of generation 12"
    user.until(user.lab.playback.outcomes)
    each = user.lab.playback.outcomes().fitness[0]
    assert user.lab.playback.replay.trajectory.fitness == each.min()
    assert panel.table.text(0, 1) == f"{each.mean():.4g}"
    assert panel.table.text(0, 3).startswith("#")


def test_surgery_edits_a_copy_with_undo_and_redo(user, tmp_path):
    user.evolve(40)
    user.press("Play Best")
    user.settle()
    record = user.lab.run.champion.genes.copy()
    weights, surgery = user.panel("Weights"), user.panel("Surgery")
    cell = weights.heatmap.box_of(HeatmapCell(weights.heatmap._blocks[0], 0, 3)).center().toPoint()
    user.click(weights.heatmap, cell)
    user.type(weights.editor.value, 5)
    user.until(lambda: surgery.score.text().startswith("Edited, it lands 0.0%"))
    assert surgery.edits.text() == "vy → main = 5"
    drag(user, weights.heatmap, cell, cell + QPoint(0, 40))
    assert len(user.lab.editor.edits) == 2
    assert user.lab.playback.replay.agent.genes[67] < 5

    user.click(weights.heatmap, QPoint(30, cell.y()))
    user.click(weights.editor.lesion)
    user.settle()
    assert not user.lab.playback.replay.trajectory.activity[:, 0].any()
    user.will_answer(tmp_path / "edited.toml")
    user.press("Save Preset")
    assert neurolab.load(tmp_path / "edited.toml").held == {0: 0.0}
    for _ in range(3):
        user.click(surgery.undo)
    user.settle()
    np.testing.assert_array_equal(user.lab.playback.replay.agent.genes, record)
    user.press("Redo Edit")
    assert user.lab.playback.agent.genes[67] == 5
    np.testing.assert_array_equal(user.lab.run.champion.genes, record)


def test_lesions_and_the_diagram_share_the_heatmaps_selection(user):
    user.open_bundled("lander-champion")
    surgery = user.panel("Surgery")
    user.click(surgery.test)
    user.until(lambda: surgery.table.model().rowCount() == 135)
    surgery.table.selectRow(0)
    assert user.lab.playback.selected_part == user.lab.editor.lesions[0].element
    network = user.panel("Network")
    place = network.diagram.network.centres[3]
    centre = complex(*network.diagram.to_pixels((place.real, place.imag)))
    user.click(network.diagram, QPoint(int(centre.real), int(centre.imag)))
    assert user.lab.playback.selected_part == Element("sensor", 3)
    assert user.panel("Weights").editor.name.text() == "Sensor vy"
    user.click(user.panel("Weights").editor.lesion)
    assert not user.lab.playback.agent.genes[64:120].reshape(8, 7)[:, 3].any()
    user.will_answer("Cancel")
    assert not user.window.close()


def test_two_brains_meet_the_same_starts(user, tmp_path, champion):
    neurolab.evolve("lander", generations=3, out=tmp_path / "young.nlrun")
    user.open_bundled("lander-champion")
    panel = user.panel("Compare")
    user.click(panel.pin_buttons[0])
    user.will_answer(tmp_path / "young.nlrun")
    user.click(panel.file_buttons[1])
    user.until(lambda: panel.verdict.text().startswith("A is better") and panel.views[1].scene)
    assert f"A {champion.origin.test_fitness:.4g}" in panel.verdict.text()
    first, second = user.lab.comparison.replays()
    np.testing.assert_array_equal(first.trajectory.states[0], second.trajectory.states[0])
    assert panel.heatmap.isVisible()
    user.will_answer(tmp_path / "young.nlrun")
    user.press("Overlay Run")
    assert len(next(iter(user.fitness_curves().values()))) == 3


def test_steering_and_forking(user):
    user.evolve(10)
    user.set("world.gravity", 5)
    user.evolve()
    user.until(
        lambda: "gravity 5.0" in [mark.text for mark in user.panel("Fitness").plot.chart.events]
    )
    user.lab.selection.select(6)
    user.press("Fork Here")
    user.until(lambda: user.lab.run.generations_done == 6)
    assert user.panel("Experiment").forms["world"].fields["gravity"].text() == "10"
    user.evolve()
    assert (
        user.lab.run.champion.genes.tobytes()
        == neurolab.evolve("lander", generations=10).champion.genes.tobytes()
    )
    assert (
        len(user.fitness_curves().keys() - {"median", "best", "validation", "scripted controller"})
        == 1
    )


def test_a_run_starts_from_a_presets_genome(user):
    user.open_bundled("lander-champion")
    user.press("Evolve from This Brain")
    user.until(lambda: user.lab.run.generations_done)
    assert user.lab.run.history.statistics["best"][0] > 3


def test_the_world_can_be_poked(user):
    view, playback = user.panel("World").view, user.lab.playback
    user.stop_clock()

    def pixel(point):
        view.grab()
        return QPoint(*view.to_pixels(point).round().astype(int).tolist())

    user.open_bundled("lander-champion")
    drag(user, view, pixel(view.scene.handles[0]), pixel((4, 7)))
    assert abs(playback.replay.trajectory["x"][0] - 4) < 0.1
    playback.cursor.seek(50)
    user.settle()
    before = playback.replay.trajectory
    user.click(view, pixel((-9, before["y"][50])))
    user.settle()
    np.testing.assert_array_equal(playback.replay.trajectory.states[:50], before.states[:50])
    assert abs(playback.replay.trajectory["vx"][50] - before["vx"][50] + 2) < 0.01

    user.open_bundled("seeker-champion")
    playback.cursor.seek(30)
    user.settle()
    left, bottom, _, top = view.scene.view
    drag(user, view, pixel(view.scene.handles[0]), pixel((left + 50, (bottom + top) / 2)))
    assert abs(playback.replay.trajectory["target_x"][30] - left - 50) < 20
    assert "poked" in view.detail


def test_edits_belong_to_their_own_brain_and_outlive_a_reset(user):
    user.evolve(9)
    for number, gene in ((8, 0), (5, 1)):
        user.lab.selection.select(number)
        user.settle()
        user.lab.editor.set_gene(gene, -1.2345678)
    assert user.panel("Surgery").edits.text() == "left → main = -1.235"
    user.press("Reset")
    user.press("Undo Edit")
    user.settle()
    assert not user.panel("Fitness").plot.marker.isVisible()
