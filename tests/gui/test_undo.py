"""The Edit menu: one history for every kind of edit."""

from PySide6.QtCore import QPoint, Qt

from tests.gui.test_own_worlds import SOURCE

CONTROL = Qt.KeyboardModifier.ControlModifier


def edit_menu(user):
    """Return the Edit menu's Undo and Redo entries that can be chosen, by their text."""
    user.settle()
    entries = user.window.commands.menus["Edit"].actions()
    return {
        each.text().replace("&", ""): each
        for each in entries
        if each.isEnabled() and each.text().startswith(("&Undo", "&Redo"))
    }


def choose(user, text):
    edit_menu(user)[text].trigger()
    user.settle()


def field(user, section, name):
    user.panel("Experiment").all_settings.click()
    return user.panel("Experiment").forms[section].fields[name]


def test_the_menu_names_each_edit_and_takes_them_back_in_order(user):
    user.open_bundled("curve-fit")
    assert not edit_menu(user)
    view, seed = user.panel("World").view, field(user, "run", "seed").text()
    points = len(view.scene.handles)
    user.click(view, view.rect().center() + QPoint(0, 40))
    user.set("run.seed", 77)
    assert list(edit_menu(user)) == ["Undo Change Seed"]

    choose(user, "Undo Change Seed")
    assert (field(user, "run", "seed").text(), len(view.scene.handles)) == (seed, points + 1)
    assert list(edit_menu(user)) == ["Undo Add Point", "Redo Change Seed"]
    choose(user, "Undo Add Point")
    assert len(view.scene.handles) == points

    choose(user, "Redo Add Point")
    choose(user, "Redo Change Seed")
    assert (field(user, "run", "seed").text(), len(view.scene.handles)) == ("77", points + 1)
    user.find_command("lander")
    assert not edit_menu(user)


def test_a_field_keeps_ctrl_z_only_for_typing_that_is_not_entered(user):
    gravity = field(user, "world", "gravity")
    original = gravity.text()
    gravity.setFocus()
    user.type(gravity, 3)
    user.settle()
    user.qtbot.keyClick(gravity, Qt.Key.Key_End)
    user.qtbot.keyClicks(gravity, "5")
    user.qtbot.keyClick(gravity, Qt.Key.Key_Z, CONTROL)
    assert (gravity.text(), list(edit_menu(user))) == ("3", ["Undo Change Gravity"])

    user.type(gravity, 4)
    user.settle()
    user.qtbot.keyClick(gravity, Qt.Key.Key_Z, CONTROL)
    assert "Redo Change Gravity" in edit_menu(user)
    assert gravity.text() == "3"
    choose(user, "Undo Change Gravity")
    assert gravity.text() == original


def test_an_undo_that_ends_the_run_keeps_it(user):
    user.set("run.generations", 2)
    user.set("run.seed", 77)
    user.evolve()
    choose(user, "Undo Change Seed")
    assert field(user, "run", "seed").text() == "1"
    (earlier,) = user.menu_entry("File ▸ Earlier Runs").menu().actions()
    assert "2 generations, seed 77" in earlier.text()


def test_undoing_a_setting_keeps_code_that_was_edited_since(user, tmp_path):
    (path := tmp_path / "heater.py").write_text(SOURCE)
    user.open(path)
    user.set("world.power", 7)
    user.until(lambda: "Undo Change Power" in edit_menu(user))
    path.write_text(SOURCE.replace("Of the heater.", "Its strength."))
    user.until(lambda: "Its strength." in field(user, "world", "power").toolTip())

    editor = user.panel("Code").editor
    editor.setFocus()
    user.qtbot.keyClicks(editor, "#")
    user.qtbot.keyClick(editor, Qt.Key.Key_Z, CONTROL)
    assert "#" not in editor.toPlainText()
    choose(user, "Undo Change Power")
    user.until(lambda: field(user, "world", "power").text() == "5")
    assert "Its strength." in field(user, "world", "power").toolTip()
