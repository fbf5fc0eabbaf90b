import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def test_a_clicked_point_is_played_tested_and_saved(user):
    user.open_bundled("lander-front")
    assert user.is_showing("Front")
    user.set_all({"optimizer.min_success": 0, "world.episodes": 2})
    user.evolve(8)
    panel = user.panel("Front")
    user.show_generation(5)
    user.until(lambda: panel.caption.text().startswith("Generation 5:"))
    front = panel.shown.view
    assert f"{len(front.points)} brains on the front" in panel.caption.text()
    user.click_at(panel.plot, front.points[-1])
    user.until(lambda: "In 32 episodes that it never met" in panel.detail.text())
    assert f"distance from the pad {front.points[-1, 1]:.3g} m" in panel.detail.text()
    np.testing.assert_array_equal(user.saved_preset().genes, front.genomes[-1])
    assert "Generation 5:" in user.text("Front")
    QTest.keyClick(panel.plot, Qt.Key.Key_Up)
    user.until(lambda: np.array_equal(user.genes(), front.genomes[-2]))
    assert user.panel("Fitness").controls.box.text() == "5"
    table = user.panel("Population").table
    user.until(lambda: "Generation 5: 100 brains" in user.text("Population"))
    assert not table.selectionModel().hasSelection()
    user.panel("Front")
    user.press("Later")
    user.until(lambda: panel.caption.text().startswith("Generation 6:"))
    assert "share of fuel left 0, distance from the pad 8 m" in user.text("Hypervolume")
