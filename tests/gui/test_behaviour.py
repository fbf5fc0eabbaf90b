import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

import neurolab

LEFT = Qt.MouseButton.LeftButton


def pixel(view, place):
    view.grab()  # painting fits the scene to the view
    return QPoint(*view.to_pixels(place).round().astype(int).tolist())


def drag(user, start, end):
    view = user.panel("World").view
    first, last = pixel(view, start), pixel(view, end)
    user.qtbot.mousePress(view, LEFT, pos=first)
    user.qtbot.mouseMove(view, last)
    user.qtbot.mouseRelease(view, LEFT, pos=last)
    user.settle()
    return user.lab.document.experiment.world


def test_walls_are_drawn_and_undone_and_a_start_in_a_wall_is_refused(user):
    user.open_bundled("maze-hard")
    before = user.lab.document.experiment.world
    drawn = drag(user, (150, 70), (133, 31))
    assert drawn.walls[:-1] == before.walls
    assert drawn.walls[-1][:2] == pytest.approx((150, 70), abs=1)
    assert drawn.walls[-1][2:] == (133, 30)  # the end of another
    assert drag(user, (31, 20), (100, 20)).goal_x == pytest.approx(100, abs=1)
    user.press("Undo Edit")
    user.settle()
    assert drag(user, (36, 184), (56, 140)) == drawn
    assert "inside wall" in user.read_error()
    user.press("Undo Edit")
    assert user.lab.document.experiment.world == before


def test_novelty_is_shown_beside_fitness_at_any_generation(user):
    user.open_bundled("maze-hard")
    assert user.window.docks.layout == "Explore"
    user.evolve()
    novelty, fitness = user.panel("Explored").sides
    user.until(lambda: "solved" in novelty.caption.text())
    assert fitness.caption.text().startswith(f"{250 * user.lab.run.generations_done:,} tried, best")
    reached = [(side.plot.scene.shapes[0].cells >= 0).sum() for side in (novelty, fitness)]
    assert reached[0] > reached[1]
    user.lab.selection.select(2)
    user.until(lambda: novelty.caption.text().startswith("500 tried"))


def test_a_clicked_cell_is_played_and_saved(user, tmp_path):
    user.open_bundled("lander-map")
    user.evolve(12)
    panel = user.panel("Map")
    user.lab.selection.select(5)
    user.until(lambda: panel.caption.text().startswith("Generation 5:"))
    elites = panel.shown.view
    cell = elites.filled[len(elites.filled) // 2]
    centre = np.reshape(elites.grid.extent_of(cell), (2, 2)).mean(0)
    user.click(panel.plot, pixel(panel.plot, centre))
    user.settle()
    assert user.lab.playback.replay.trajectory.fitness == elites.fitness[cell]
    assert "This cell's best" in panel.detail.text()
    assert user.lab.explorer.selected == 5
    user.lab.saver.save(user.lab.saver.draft(), tmp_path / "cell.toml")
    assert neurolab.evaluate(tmp_path / "cell.toml")["fitness"] == elites.fitness[cell]


def test_a_played_cell_is_not_marked_on_another_grid(user):
    user.open_bundled("lander-map")
    user.evolve(6)
    panel = user.panel("Map")
    user.until(lambda: panel.caption.text().startswith("Generation 6:"))
    user.click(panel.plot, pixel(panel.plot, (0.1, -5)))
    user.until(lambda: "This cell's best" in panel.detail.text())
    grid = panel.shown.view.grid
    cell = user.lab.explorer.chosen_cell(grid)
    user.set("optimizer.columns", 49)
    user.evolve(8)
    user.until(lambda: panel.caption.text().startswith("Generation 8:"))
    assert user.lab.explorer.chosen_cell(grid) == cell
    assert cell in panel.shown.view.filled
    assert panel.detail.text().startswith("Click a cell")
