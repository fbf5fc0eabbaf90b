"""A teacher sets an assignment in the window, and students do it and hand it in."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

import neurolab
from neurolab.files.assignment import read_assignment
from neurolab.files.hand_in import read_hand_in
from tests.gui.driver import named_in


def tick(user, tree, key):
    tree.setCurrentItem(tree.items_by_key[key])
    user.qtbot.keyClick(tree, Qt.Key.Key_Space)


def set_assignment(user, path, *keys):
    """Set the open work as an assignment, with a budget of five generations of ten landers."""

    def fill_in(dialog):
        named_in("Title", dialog).selectAll()
        for name, text in {
            "Title": "Small landers",
            "Brief": "Land <b>gently</b>.",
            "Questions": "What did you change?",
            "Budget of episodes for a run": "800",
        }.items():
            user.qtbot.keyClicks(named_in(name, dialog), text)
        user.qtbot.keyClick(dialog.questions, Qt.Key.Key_Return)
        user.qtbot.keyClicks(dialog.questions, "Why?")
        for key in keys:
            tick(user, dialog.ticks, key)
        dialog.accept()

    user.set("optimizer.population_size", 10)
    user.will_answer(fill_in, path)
    user.press("Set an Assignment")


def hand_in(user, folder):
    """Press Hand In, keep the suggested name, and return the file and the dialog's words."""
    seen = []

    def read(dialog):
        assert dialog.focusWidget() is dialog.name
        seen.append(f"{dialog.contents.text()}\n{dialog.warnings.text()}")
        dialog.accept()

    def keep_name(dialog):
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        seen.append(folder / Path(field.text()).name)
        dialog.setDirectory(str(folder))
        field.setText(str(seen[-1]))
        dialog.accept()

    user.will_answer(read, keep_name)
    user.push("Hand In…", "Assignment")
    return seen[1], seen[0]


def test_a_student_keeps_the_rules_and_continues_later(user, tmp_path):
    assert not user.is_showing("Assignment")
    assert not user.menu_entry("File ▸ Hand In").isVisible()
    keys = "fitness", "optimizer.mutation_rate", "brain.kind", "brain.neurons"
    set_assignment(user, path := tmp_path / "task.toml", *keys)
    freed = read_assignment(path).may_change
    assert {"fitness", "optimizer.mutation_rate", "run.seed", "brain.biases"} < set(freed)
    assert not {"brain", "brain.neurons", "optimizer"} & set(freed)

    user.open(path)
    assert user.is_showing("Assignment")
    assert "Land <b>gently</b>." in user.text("Assignment")
    user.type(user.find("Your name", "Assignment"), "Student 1")
    user.qtbot.keyClicks(user.find("Answer 1", "Assignment"), "Nothing at all")
    user.evolve()
    assert user.progress == "Generation 5 of 200, stopped: the budget is used up"
    user.press("Evolve")
    assert "used 800 of the assignment's 800 episodes" in user.read_error()

    user.relaunch()
    assert "used 800 of 800 episodes" in user.text("Assignment")
    assert user.find("Answer 1", "Assignment").toPlainText() == "Nothing at all"
    assert not user._field("world.gravity").isEnabled()
    assert not user._field("optimizer.kind").isEnabled()
    assert user._field("optimizer.mutation_rate").isEnabled()
    entry, words = hand_in(user, tmp_path)
    assert "800 episodes" in words
    assert words.endswith("Question 2 has no answer.")
    assert entry.name == "student-1-small-landers.toml"
    assert read_hand_in(entry).answers == ("Nothing at all", "")

    champion = user.champion_genes()
    user.open(entry)
    assert (user.genes() == champion).all()
    assert not user.is_showing("Assignment")
    assert user._field("world.gravity").isEnabled()


def test_an_assignment_is_set_handed_in_three_times_and_marked(user, tmp_path):
    (folder := tmp_path / "class").mkdir()
    set_assignment(user, rules := tmp_path / "task.toml")
    eased = tmp_path / "eased.toml"
    eased.write_text(rules.read_text("utf-8").replace("gravity = 10.0", "gravity = 2.0"), "utf-8")
    entries = {}
    for number, source in enumerate((rules, rules, eased), 1):
        user.open(source)
        user.type(user.find("Your name", "Assignment"), name := f"Student {number}")
        user.qtbot.keyClicks(user.find("Answer 2", "Assignment"), f"Reason {number}")
        user.set("run.seed", 10 + number)
        user.evolve()
        entries[name] = hand_in(user, folder)[0]

    user.open(rules)
    user.press("Mark a Class")
    user.will_answer(folder)
    user.push("Folder…", "Marking")
    user.until(lambda: user.table("Marking"))
    user.push("Repeat All", "Marking")
    user.until(lambda: all(row[5] for row in user.table("Marking")))
    rows = user.table("Marking")
    assert {row[1]: (row[4], row[5]) for row in rows} == {
        "Student 1": ("", "Confirmed"),
        "Student 2": ("", "Confirmed"),
        "Student 3": ("Rules changed", "Confirmed"),
    }
    # The eased entry is scored under the teacher's gravity. The marking's starts are its own.
    for row in rows:
        champion = neurolab.load(entries[row[1]])
        fair = champion.with_experiment(champion.experiment.changed({"gravity": 10.0}))
        shown = float(row[3].replace("−", "-"))
        assert shown == pytest.approx(neurolab.evaluate(fair)["fitness"], rel=0.15)
    table = user.find("Marks", "Marking")
    user.click(table.viewport(), table.visualRect(table.model().index(0, 1)).center())
    details = user.find("Flags and answers", "Marking").toPlainText()
    assert f"2. Why?\nReason {rows[0][1][-1]}" in details


def test_a_ready_assignment_opens_from_the_learn_menu(user):
    user.menu_entry("Learn ▸ Assignments ▸ 1a. A small population").trigger()
    user.settle()
    assert "You may change: Population size; Seed." in user.text("Assignment")
    assert "Gravity (locked)" in user.text("Experiment")


def test_opening_an_assignment_again_says_where_the_answers_are(user, tmp_path):
    set_assignment(user, path := tmp_path / "task.toml")
    user.open(path)
    said = []
    user.window.statusBar().messageChanged.connect(said.append)
    user.qtbot.keyClicks(user.find("Answer 1", "Assignment"), "Nothing at all")
    assert not any("earlier answers" in each for each in said)
    user.open(path)
    user.until(lambda: any("earlier answers are in File ▸ Your Work" in each for each in said))
    user.press("Add This View as a Step")
    (step,) = user.window.lesson_making.editor.draft.steps
    assert "Assignment" not in step["panels"]
