import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

import neurolab
from neurolab.gui.views.heatmap_layout import HeatmapCell

LEFT = Qt.MouseButton.LeftButton


def test_the_timeline_drives_every_panel_while_evolution_goes_on(user):
    user.evolve(30)
    user.pick_pace(0)
    user.press("Evolve")
    user.settle()
    user.click_at(user.panel("Fitness").plot, (25, -18))
    user.until(user.window.isActiveWindow)
    user.qtbot.keyClick(user.window, Qt.Key.Key_Left)
    user.settle()
    assert user.caption == "Best of generation 24"
    assert user.marked_generation == 24
    assert "Generation 24: 100 brains" in user.text("Population")
    best = neurolab.evolve("lander", generations=24).statistics["best"][23]
    assert user.table("Population")[0][1] == f"{best:.3g}"
    assert user.is_evolving
    user.until(lambda: user.generations_done > 30)
    user.press("Live")
    user.settle()
    assert int(user.caption.split()[-1]) > 30


def test_milestones_are_clickable_and_the_film_runs_to_the_end(user):
    user.evolve(24)
    user.until(user.milestones)
    (landing,) = user.milestones().values()
    plot = user.panel("Fitness").plot
    user.click(plot.viewport(), user.pixel(plot, (landing, -18)) + QPoint(3, 0))
    assert user.marked_generation == landing
    seen = set()
    user.stop_clock()
    user.pick("More", "Film")
    user.play_until(lambda: seen.add(user.caption) or not user.is_checked("Film"))
    assert len(seen) > 4
    assert user.marked_generation == 24


def test_any_individual_and_its_worst_episode(user):
    user.evolve(20)
    user.show_generation(12)
    panel = user.panel("Population")
    panel.table.horizontalHeader().setSortIndicator(1, Qt.SortOrder.AscendingOrder)
    user.click(
        panel.table.viewport(), panel.table.visualRect(panel.table.model().index(0, 1)).center()
    )
    user.push("Worst episode", "Population")
    user.settle()
    assert user.caption == "Rank 100 of generation 12"
    worst, each = user.episode_fitness(), []
    for episode in range(user.find("Episode", "World").maximum()):
        user.show_episode(episode + 1)
        each.append(user.episode_fitness())
    assert worst == min(each) < max(each)
    _, fitness, _, parents, *_ = user.table("Population")[0]
    assert float(fitness) == pytest.approx(np.mean(each), rel=5e-3)
    assert parents.startswith("#")


def test_surgery_edits_a_copy_with_undo_and_redo(user, tmp_path):
    user.evolve(40)
    record = user.champion_genes()
    weights, surgery = user.panel("Weights"), user.panel("Surgery")
    cell = (
        weights.heatmap.box_of(HeatmapCell(weights.heatmap.table.blocks[0], 0, 3))
        .center()
        .toPoint()
    )
    user.click(weights.heatmap, cell)
    user.type(weights.editor.value, 5)
    user.until(lambda: surgery.score.text() == "Lands 0%")
    assert surgery.edits.text() == "vy → main = 5"
    user.qtbot.mousePress(weights.heatmap, LEFT, pos=cell)
    for down in (20, 40):
        user.qtbot.mouseMove(weights.heatmap, cell + QPoint(0, down))
    user.qtbot.mouseRelease(weights.heatmap, LEFT, pos=cell + QPoint(0, 40))
    user.settle()
    assert len(surgery.edits.text().split("; ")) == 2
    assert user.genes()[67] < 5

    user.click(weights.heatmap, QPoint(int(weights.heatmap.places.first.left()) - 10, cell.y()))
    user.push("Silence", "Weights")
    assert not user.traces("neurons")["main"].any()
    user.will_answer(tmp_path / "edited.toml")
    user.press("Save Preset")
    assert neurolab.load(tmp_path / "edited.toml").held == {0: 0.0}
    for _ in range(3):
        user.push("Undo", "Surgery")
    user.settle()
    np.testing.assert_array_equal(user.genes(), record)
    user.redo()
    assert user.genes()[67] == 5
    np.testing.assert_array_equal(user.champion_genes(), record)


def test_a_saved_run_is_overlaid(user, tmp_path):
    neurolab.evolve("lander", generations=3, out=tmp_path / "young.nlrun")
    user.will_answer(tmp_path / "young.nlrun")
    user.press("Overlay Run")
    assert len(next(iter(user.fitness_curves().values()))) == 3


def test_steering_and_forking(user):
    user.evolve(10)
    user.set("world.gravity", 5)
    user.evolve()
    user.until(lambda: "gravity 5.0" in user.milestones())
    user.show_generation(6)
    user.press("Fork Here")
    user.until(lambda: user.generations_done == 6)
    assert user.setting("world.gravity") == "10"
    user.evolve()
    assert (
        user.champion_genes().tobytes()
        == neurolab.evolve("lander", generations=10).champion.genes.tobytes()
    )
    assert (
        len(user.fitness_curves().keys() - {"median", "best", "validation", "scripted controller"})
        == 1
    )


def test_a_run_starts_from_a_presets_genome(user):
    user.open_bundled("lander-champion")
    user.press("Evolve from This Brain")
    user.until(lambda: len(user.fitness_curves()["best"]))
    user.press("Pause")
    assert user.saved_history().statistics["best"][0] > 3


def test_the_world_can_be_poked(user):
    view = user.panel("World").view
    user.stop_clock()
    user.open_bundled("lander-champion")
    user.drag(view, view.scene.handles[0], (4, 7))
    user.settle()
    assert abs(view.scene.handles[0][0] - 4) < 0.1
    user.seek(50)
    before = user.traces("sensors")
    user.click_at(view, (-9, float(user.gauge("Height").removesuffix(" m"))))
    after = user.traces("sensors")
    assert all(np.array_equal(after[name][:50], before[name][:50]) for name in before)
    flight = neurolab.replay("lander-champion")
    speed_per_reading = flight["vx"][50] / flight.senses[50, list(before).index("vx")]
    assert (after["vx"][50] - before["vx"][50]) * speed_per_reading == pytest.approx(-2, abs=0.01)

    user.open_bundled("seeker-champion")
    user.seek(30)
    left, bottom, _, top = view.scene.view
    user.drag(view, view.scene.handles[0], (left + 50, (bottom + top) / 2))
    user.settle()
    assert user.find("Time", "World").value() == 30
    assert abs(view.scene.handles[0][0] - left - 50) < 20
    assert "poked" in view.detail


def test_edits_belong_to_their_own_brain_and_outlive_a_reset(user):
    user.evolve(9)
    for number, weight in ((8, "main -> main"), (5, "left -> main")):
        user.show_generation(number)
        user.set_weight(weight, -1.2345678)
    assert user.panel("Surgery").edits.text() == "left → main = -1.235"
    user.press("Reset")
    user.undo()
    user.settle()
    assert user.marked_generation is None
