import numpy as np
import pytest

import neurolab


def drag(user, start, end):
    user.drag(user.panel("World").view, start, end)
    user.settle()


def saved_world(user):
    return user.saved_preset().experiment.world


def test_walls_are_drawn_and_undone_and_a_start_in_a_wall_is_refused(user):
    user.open_bundled("maze-hard")
    before = neurolab.load("maze-hard").experiment.world
    drag(user, (150, 70), (133, 31))
    drawn = saved_world(user)
    assert drawn.walls[:-1] == before.walls
    assert drawn.walls[-1][:2] == pytest.approx((150, 70), abs=1)
    assert drawn.walls[-1][2:] == (133, 30)  # the end of another
    drag(user, (31, 20), (100, 20))
    assert saved_world(user).goal_x == pytest.approx(100, abs=1)
    user.undo()
    user.settle()
    drag(user, (36, 184), (56, 140))
    assert "inside wall" in user.read_error()
    assert saved_world(user) == drawn
    user.undo()
    assert saved_world(user) == before


def test_novelty_is_shown_beside_fitness_at_any_generation(user):
    user.open_bundled("maze-hard")
    assert user.is_showing("Explored")
    user.evolve()
    novelty, fitness = user.panel("Explored").sides
    user.until(lambda: "solved" in novelty.caption.text())
    assert fitness.caption.text().startswith(f"{250 * user.generations_done:,} tried, best")
    reached = [(side.plot.scene.shapes[0].cells >= 0).sum() for side in (novelty, fitness)]
    assert reached[0] > reached[1]
    user.show_generation(2)
    user.until(lambda: novelty.caption.text().startswith("500 tried"))


def test_a_clicked_cell_is_played_and_saved(user):
    user.open_bundled("lander-map")
    user.evolve(12)
    panel = user.panel("Map")
    user.show_generation(5)
    user.until(lambda: panel.caption.text().startswith("Generation 5:"))
    elites = panel.shown.view
    cell = elites.filled[len(elites.filled) // 2]
    centre = np.reshape(elites.grid.extent_of(cell), (2, 2)).mean(0)
    user.click_at(panel.plot, centre)
    assert user.episode_fitness() == float(f"{elites.fitness[cell]:.4g}")
    assert "This cell's best" in panel.detail.text()
    assert neurolab.evaluate(user.saved_preset())["fitness"] == elites.fitness[cell]
    assert "Generation 5:" in user.text("Map")


def test_a_played_cell_is_not_marked_on_another_grid(user):
    user.open_bundled("lander-map")
    user.evolve(6)
    panel = user.panel("Map")
    user.until(lambda: panel.caption.text().startswith("Generation 6:"))
    user.click_at(panel.plot, (0.1, -5))
    user.until(lambda: "This cell's best" in panel.detail.text())
    elites, played = panel.shown.view, user.genes()
    (outline,) = panel.plot.moving
    corners = [*np.min(outline.points, 0), *np.max(outline.points, 0)]
    (cell,) = [each for each in elites.filled if np.allclose(elites.grid.extent_of(each), corners)]
    user.set("optimizer.columns", 49)
    user.evolve(8)
    user.until(lambda: panel.caption.text().startswith("Generation 8:"))
    np.testing.assert_array_equal(user.genes(), played)
    assert cell in panel.shown.view.filled
    assert panel.detail.text().startswith("Click a cell")
