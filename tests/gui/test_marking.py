"""Marking a class in the window."""

import csv
import shutil

import neurolab
from neurolab.core.shapes import Label
from neurolab.engine.evolution import Evolution
from neurolab.files.assignment import Assignment, format_assignment
from neurolab.files.bundled import bundled_presets
from neurolab.files.hand_in import HandIn, format_hand_in

NAME, FLAGS, RUN = 1, 4, 5  # the table's columns


def mark_folder(user, folder):
    user.will_answer(folder)
    user.push("Folder…", "Marking")
    user.until(lambda: user.table("Marking"))


def click_row(user, name):
    table, names = user.find("Marks", "Marking"), [row[NAME] for row in user.table("Marking")]
    cell = table.model().index(names.index(name), NAME)
    user.click(table.viewport(), table.visualRect(cell).center())


def test_a_teacher_marks_reads_repeats_and_saves(user, tmp_path):
    assignment = Assignment(neurolab.load("lander"), "Land.", ("Why?",), ("seed", "optimizer"))
    (rules := tmp_path / "rules.toml").write_text(format_assignment(assignment), "utf-8")
    (folder := tmp_path / "class").mkdir()
    for number, changes in enumerate([{}, {"gravity": 2}], 1):
        changes |= {"run.seed": 1 + number, "population_size": 8}
        evolution = Evolution.start(assignment.experiment.changed(changes), 1)
        evolution.run(2)
        answers = (f"<b>Because</b> {number}",)
        work = HandIn.of_work(assignment, f"Student {number}", answers, evolution.history)
        (folder / f"{number}.toml").write_text(format_hand_in(work), "utf-8")
    (folder / "damaged.toml").write_text("format =", "utf-8")

    user.open_bundled("seeker")
    user.go_to("Compare")
    assert not user.is_showing("Marking")
    user.press("Mark a Class")
    user.will_answer(rules)
    user.push("Rules…", "Marking")
    mark_folder(user, folder)
    flags = {row[NAME]: row[FLAGS] for row in user.table("Marking")}
    assert flags == {"Student 1": "", "Student 2": "Rules changed", "damaged.toml": "Refused"}

    click_row(user, "Student 2")
    details = user.find("Flags and answers", "Marking").toPlainText()
    assert "world.gravity is 2.0, not 10.0" in details
    assert "1. Why?\n<b>Because</b> 2" in details
    user.until(lambda: user.find("The selected entry", "Marking").scene)
    user.push("Repeat the Run", "Marking")
    user.until(lambda: any(row[RUN] for row in user.table("Marking")))
    assert {row[NAME]: row[RUN] for row in user.table("Marking")}["Student 2"] == "Confirmed"

    user.will_answer(tmp_path / "marks.csv")
    user.push("Save CSV…", "Marking")
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["name"] for row in csv.DictReader(file)} == flags.keys()
    user.will_answer(page := tmp_path / "page.html", "No")
    user.push("Save Page…", "Marking")
    user.until(lambda: "Saved as page.html" in user.text("Marking"))
    assert "Student 1" in page.read_text("utf-8")
    assert "Because" not in page.read_text("utf-8")


def test_a_class_of_creatures_can_be_watched_as_a_race(user, tmp_path):
    for number, name in enumerate(("creature-champion", "creature-worm-champion"), 1):
        shutil.copy(bundled_presets()[name], tmp_path / f"Student {number}.toml")
    user.open_bundled("creature")
    user.press("Mark a Class")
    mark_folder(user, tmp_path)
    user.push("Race", "Marking")

    def lanes():
        scene = user.find("The selected entry", "Marking").scene
        texts = [each.text for each in scene.shapes if isinstance(each, Label)] if scene else []
        return [text.partition("  ")[0] for text in texts if "Student" in text]

    user.until(lambda: lanes() == ["Student 1", "Student 2"])
