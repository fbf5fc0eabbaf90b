"""Gymnasium's environments in the window."""

import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

import neurolab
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


def test_arguments_are_typed_on_opening_and_changed_in_the_form(user):
    def pick(dialog):
        user.qtbot.keyClicks(dialog.search, "frozenlake-v1")
        user.qtbot.keyClicks(dialog.arguments, "slippery = false")
        user.qtbot.keyClick(dialog.arguments, Qt.Key.Key_Return)
        problems.append(dialog.problem.text())
        dialog.arguments.setText("is_slippery=false")
        user.qtbot.keyClick(dialog.arguments, Qt.Key.Key_Return)

    problems = []
    user.will_answer(pick)
    user.press("Open Gymnasium Environment")
    assert "no argument 'slippery'" in problems[0]
    user.set("world.arguments", "map_name='8x8'")
    assert user._field("world.arguments").text() == 'map_name = "8x8"'
    user.undo()
    assert user._field("world.arguments").text() == "is_slippery = false"


def test_a_files_module_is_imported_once_the_user_agrees(user, tmp_path, monkeypatch):
    def answer(button):
        def click(box):
            questions.append(box.text())
            box.button(button).click()

        return click

    questions, path = [], tmp_path / "theirs.toml"
    (tmp_path / "their_module.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    neurolab.save("gymnasium:FrozenLake-v1", path)
    path.write_text(path.read_text().replace("[world]", '[world]\nmodule = "their_module"'))
    user.will_answer(answer(QMessageBox.StandardButton.No))
    user.open(path)
    user.until(lambda: questions)
    assert "their_module.py" in questions[0]
    assert "their_module" not in sys.modules
    user.will_answer(answer(QMessageBox.StandardButton.Yes))
    user.evolve(generations=1)
    assert isinstance(user.panel("World").view.scene.shapes[0], Bitmap)
    assert sys.modules.pop("their_module")


def test_an_id_opens_as_no_file(user):
    user.start_opening(Path("gymnasium:CartPole-v1"))
    user.window.tick()
    assert user.title.startswith("CartPole-v1[*]")  # and not "gymnasium:CartPole-v1", as for a file
    assert user.window.documents.recent == []


def test_a_lesson_that_names_a_module_asks_before_importing_it(user, tmp_path, monkeypatch):
    def agree(box):
        asked.append((box.text(), "lessons_module" in sys.modules))
        box.button(QMessageBox.StandardButton.Yes).click()

    asked, path = [], tmp_path / "lesson.toml"
    (tmp_path / "lessons_module.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    step = 'title = "Ice"\ntext = "Go."\npreset = "gymnasium:lessons_module:FrozenLake-v1"'
    step += '\npanels = ["Weights"]\nevolve = 1'
    path.write_text(f'format = 1\ntitle = "Theirs"\n[[step]]\n{step}\n')
    user.will_answer(agree)
    user.start_opening(path)
    user.until(lambda: "FrozenLake-v1" in user.title)
    ((question, was_imported),) = asked
    assert "lessons_module.py" in question
    assert not was_imported
    assert sys.modules.pop("lessons_module")
