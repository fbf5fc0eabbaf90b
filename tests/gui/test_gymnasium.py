"""Gymnasium's environments in the window."""

from pathlib import Path

from PySide6.QtCore import Qt

from neurolab.core.shapes import Bitmap


def test_an_environment_is_picked_evolved_and_seen(user):
    def pick(dialog):
        user.qtbot.keyClicks(dialog.search, "nonesuch")
        user.qtbot.keyClick(dialog.search, Qt.Key.Key_Return)
        problems.append(dialog.problem.text())
        dialog.search.setText("frozenlake")
        user.qtbot.keyClick(dialog.search, Qt.Key.Key_Return)

    problems = []
    user.will_answer(pick)
    user.press("Open Gymnasium Environment")
    assert problems == ["No environment has that in its name."]
    assert user.title.startswith("FrozenLake-v1")
    user.evolve(generations=2)
    view = user.panel("World").view
    assert isinstance(view.scene.shapes[0], Bitmap)
    ice = view.grab().toImage().pixelColor(*map(int, view.to_pixels((160, 160))))
    assert ice.blue() > ice.red() > 150


def test_an_id_opens_as_no_file(user):
    user.start_opening(Path("gymnasium:CartPole-v1"))
    user.window.tick()
    assert user.title.startswith("CartPole-v1[*]")  # and not "gymnasium:CartPole-v1", as for a file
    assert user.window.documents.recent == []
