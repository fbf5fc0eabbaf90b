"""Copying a panel for a slide, and the Export dialog's preview."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def pixels_of(image):
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
    return rows[..., :3].astype(int)


def test_a_panel_is_copied_sharply_by_its_key_or_its_menu(user, qtbot):
    user.open_bundled("lander-champion")
    panel, clipboard = user.panel("Weights"), QApplication.clipboard()
    user.window.activateWindow()
    panel.setFocus()
    user.until(user.window.isActiveWindow)
    user.window.tick()
    shared = [action.text() for action in user.window.header.share.menu().actions()]
    assert "&Copy Panel as a Picture (Weights)" in shared
    qtbot.keyClick(panel, Qt.Key.Key_C, CONTROL | SHIFT)
    copied, on_screen = clipboard.image(), panel.grab().toImage()
    assert copied.size() == panel.size() * 3
    large, small = pixels_of(copied), pixels_of(on_screen)
    cells = large.reshape(len(small), 3, -1, 3, 3)
    assert np.abs(cells.mean((1, 3)) - small).mean() < 8
    assert (cells.std((1, 3)) > 20).mean() > 0.005  # it has detail that the screen lacks

    view = user.panel("World").view
    corner = view.rect().bottomLeft()
    QApplication.sendEvent(view, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, corner, corner))
    menu = QApplication.activePopupWidget()
    user.click(menu, menu.actionGeometry(menu.actions()[0]).center())
    assert clipboard.image().size() == user.panel("World").size() * 3

    user.click(user.panel("Fitness").plot.viewport(), button=Qt.MouseButton.RightButton)
    menu = QApplication.activePopupWidget()
    assert [action.text() for action in menu.actions()] == ["Copy as a Picture"]
    menu.close()
    clipboard.clear()


def test_the_preview_follows_the_choices(user, tmp_path):
    def summary_says(dialog, words):
        user.until(lambda: words in dialog.preview.summary.text())

    def look(dialog):
        try:
            picture = dialog.preview.picture
            summary_says(dialog, "16 × 9.9 cm, 1,889 × 1,171 pixels")
            assert picture.image.pixelColor(0, 0).name() == "#ffffff"
            user.choose(dialog.form.fields["background"], "dark")
            user.until(lambda: picture.image.pixelColor(0, 0).lightness() < 60)
            user.choose(dialog.format, ".csv")
            summary_says(dialog, "2 rows")
            assert dialog.preview.table.isVisible()
            assert [dialog.preview.table.text(row, 0) for row in range(2)] == ["1", "2"]
            user.choose(dialog.kind, "world")
            summary_says(dialog, "cm")
            user.choose(dialog.format, ".mp4")
            summary_says(dialog, "One frame of")
            assert picture.isVisible()
            seen.append(True)
        finally:
            dialog.reject()

    seen = []
    user.evolve(2)
    user.will_answer(look)
    user.press("Export")
    assert seen

    user.press("Compare Workspace")
    user.push("Compare early, middle and latest", "Compare")
    user.push("Show differences", "Compare")
    user.type(user.find("Name of B", "Compare"), "<b>$x$")
    figure = user.export(tmp_path / "c.svg", "comparison")
    assert all(words in figure for words in ("Generation 1", "&lt;b&gt;$x$", "change from A"))


def test_export_offers_the_ranking_of_lesions_that_was_just_made(user):
    def offered():
        kinds = []
        user.will_answer(lambda dialog: (kinds.append(dialog.kind.currentText()), dialog.reject()))
        user.press("Export")
        return kinds[0]

    user.open_bundled("foods-champion")
    surgery = user.panel("Surgery")
    surgery.test.setFocus()
    assert offered() != "Ranking of lesions"
    user.push("Test every lesion", "Surgery")
    user.until(lambda: surgery.table.model().rowCount())
    assert offered() == "Ranking of lesions"
