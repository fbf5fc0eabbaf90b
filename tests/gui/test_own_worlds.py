"""A user's own world in the window: opening it, editing it, and consenting to run it."""

import shutil
from functools import lru_cache

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor

import neurolab
from neurolab.core.genes import genome_sha256
from neurolab.files import user_library
from neurolab.worlds.own import loading
from tests.gui.test_compare import add_brain

SOURCE = """\
from neurolab import World, setting


class Heater(World):
    sensors = ("too_warm",)
    actuators = ("heater",)
    steps = 20

    power: float = setting(5.0, "Of the heater.", 0, 10)

    def start(self):
        self.degrees = self.random.uniform(15, 25)

    def sense(self):
        return (self.degrees - 20) / self.power

    def step(self, heater):
        self.degrees += (self.power * heater - 2) * self.time_step

    def score(self):
        return -abs(self.degrees - 20)
"""
EDITED = SOURCE.replace("-abs(", "100 - abs(")
LESSON = """\
format = 1
title = "Theirs"

[[step]]
title = "A step"
text = "Look."
preset = "theirs.toml"
panels = ["World"]
question = "Will it work?"
choices = ["Yes", "No"]
answer = 1
result = "It did."
"""
CONTROL = Qt.KeyboardModifier.ControlModifier


def save_by_renaming(path, source):
    path.with_suffix(".tmp").write_text(source)
    path.with_suffix(".tmp").replace(path)


@pytest.fixture
def path(user, tmp_path):
    (path := tmp_path / "heater.py").write_text(SOURCE)
    user.open(path)
    return path


def test_new_world_saves_a_copy_and_shows_its_code(user, tmp_path):
    user.window.welcome.appear()
    user.will_answer(tmp_path / "mine.py")
    templates = user.window.welcome.make.world.menu()
    templates.aboutToShow.emit()
    templates.actions()[1].trigger()  # with no frame, in which it might finish
    user.window.status.refresh()
    assert "mine.py" in user.progress
    user.until(lambda: user.title.startswith("mine"))
    assert user.saved_preset().title == "Phototaxis"
    assert user.is_showing("Code")
    editor = user.panel("Code").editor
    assert editor.toPlainText() == (tmp_path / "mine.py").read_text()


def test_evolve_waits_for_code_that_was_just_saved(user, path):
    user.set("run.generations", 2)
    user.press("Full Speed")
    user.panel("Code").editor.replace_text(EDITED)
    user.button("Save", "Code").click()  # with no frame, in which it might compile
    user.menu_entry("Run ▸ Evolve").trigger()
    user.until_finished()
    assert [era.experiment.world.source for era in user.saved_history().eras] == [EDITED]


def test_an_edit_keeps_the_run_and_is_marked_and_a_broken_one_changes_nothing(user, path):
    user.evolve(3)
    save_by_renaming(path, EDITED)
    user.until_code_runs(EDITED)
    user.evolve()
    assert user.milestones()["edited heater.py"] == 4
    best = dict(user.fitness_curves()["best"])
    assert best[3] <= 0 < 90 < best[4]
    panel = user.panel("Code")
    assert panel.editor.toPlainText() == EDITED

    path.write_text(EDITED.replace("* heater", "* heeter"))
    user.until(lambda: panel.editor.marked_line == 18)
    assert "heeter" in panel.message.text()
    assert user.saved_preset().experiment.world.source == EDITED


def test_typing_is_only_typing_and_ctrl_s_saves_the_code(user, path, qtbot):
    editor = user.panel("Code").editor
    editor.setFocus()
    editor.moveCursor(QTextCursor.MoveOperation.End)
    qtbot.keyClicks(editor, "def spare(a, b):")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.keyClicks(editor, "return 0.5")
    qtbot.keyClick(editor, Qt.Key.Key_PageDown)
    user.window.tick()
    assert user.is_checked("Play Episode") and not user.is_evolving
    assert "heater.py*" in user.text("Code")
    qtbot.keyClick(editor, Qt.Key.Key_S, CONTROL)
    assert path.read_text() == SOURCE + "def spare(a, b):\n    return 0.5"
    user.until_code_runs(path.read_text())
    assert "heater.py*" not in user.text("Code")


def test_unsaved_code_is_neither_dropped_nor_written_unasked(user, path):
    panel = user.panel("Code")
    panel.editor.insertPlainText("# mine\n")
    path.write_text(EDITED)
    user.until_code_runs(EDITED)
    assert panel.editor.toPlainText() == "# mine\n" + SOURCE
    user.will_answer("No")
    user.push("Save", "Code")
    user.will_answer(path, "Yes")
    user.press("Save Preset As")
    assert "toml" in user.read_error()
    assert path.read_text() == EDITED
    user.push("Show the File's Code", "Code")
    assert panel.editor.toPlainText() == EDITED
    panel.editor.undo()
    assert panel.editor.toPlainText() == "# mine\n" + SOURCE


def test_new_ports_wait_until_the_user_lets_the_run_go(user, path):
    user.evolve(2)
    path.write_text(renamed := SOURCE.replace("too_warm", "warmth"))
    user.until(lambda: "the brain no longer fits" in user.text("Code"))
    assert user.generations_done == 2
    user.push("Start Afresh", "Code")
    user.until_code_runs(renamed)
    assert user.progress == "Ready"


def test_a_setting_outlives_an_edit_and_one_that_breaks_the_world_is_refused(user, path):
    user.set("world.power", 0)
    assert "line 15" in user.read_error()
    user.set("world.power", 7)
    path.write_text(EDITED)
    user.until_code_runs(EDITED)
    assert user.setting("world.power") == "7"


def test_a_file_that_will_not_open_can_be_mended_in_the_panel(user, tmp_path):
    (path := tmp_path / "heater.py").write_text(SOURCE.replace("start(self):", "start(self)"))
    user.start_opening(path)
    panel = user.window.docks.panels["Code"]
    user.until(lambda: panel.editor.marked_line == 11)
    path.write_text(SOURCE)
    user.push("Open It", "Code")
    user.until_code_runs(SOURCE)


def retype(user, old, new):
    editor = user.panel("Code").editor
    editor.moveCursor(QTextCursor.MoveOperation.Start)
    assert editor.find(old)
    user.qtbot.keyClicks(editor, new)


@pytest.mark.parametrize("command", ["Evolve", "Step"])
def test_an_unsaved_edit_is_what_evolves_and_the_file_stays(user, path, command):
    user.set("run.generations", 1)
    retype(user, "-abs(", "100 - abs(")
    panel = user.panel("Code")
    assert "does not run this code yet" in panel.message.text()
    user.press(command)
    user.until_finished()
    assert user.fitness_curves()["best"][0][1] > 90  # the saved code never scores above 0
    assert "its file does not have them" in user.panel("Code").message.text()
    assert (panel.name.text(), path.read_text()) == ("heater.py*", SOURCE)
    user.push("Revert", "Code")
    user.until_code_runs(SOURCE)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("* heater", "* heeter", "line 18"), ("too_warm", "t", "Start Afresh")],
)
def test_evolve_never_falls_back_on_the_code_before_an_edit(user, path, old, new, words):
    user.evolve(2)
    retype(user, old, new)
    user.press("Evolve")
    assert words in user.read_error()
    assert user.progress == "Generation 2 of 2, finished"


def test_a_study_runs_the_unsaved_edit(user, path):
    user.set("run.generations", 1)
    retype(user, "-abs(", "100 - abs(")
    user.find_command("Study")
    question, results = user.panel("Study"), user.panel("Study results")
    question.seeds.setValue(2)
    user.push("Start", "Study")
    user.until(lambda: results.scores.chart.axes and len(results.scores.chart.handles) >= 2, 90)
    assert results.scores.chart.handles[:, 1].min() > 90
    assert path.read_text() == SOURCE


def open_broken(user, path):
    path.write_text(SOURCE.replace("start(self):", "start(self)"))
    user.start_opening(path)
    user.until(lambda: user.window.docks.panels["Code"].editor.marked_line == 11)


def test_a_broken_world_is_not_shown_beside_another_and_evolves_once_mended(user, tmp_path):
    open_broken(user, tmp_path / "heater.py")
    for title in ("World", "Weights", "Experiment"):
        notice = user.panel(title).notice
        assert notice.isVisible() and "heater.py has a mistake" in notice.text()
    assert "heater.py has a mistake" in user.text("Fitness")
    assert user.title.startswith("heater.py")
    assert not user.verdict
    assert not any(user.is_enabled(name) for name in ("Step", "Save Preset"))
    user.press("Evolve")
    assert "line 11" in user.read_error()
    assert not user.saved_label  # as it would be by a run

    retype(user, "start(self)", "start(self):")
    user.press("Evolve")
    user.until(lambda: user.generations_done)
    assert user.saved_history().eras[0].experiment.world.source == SOURCE
    assert not user.panel("World").notice.isVisible()


def test_closing_a_broken_world_brings_back_the_work_behind_it(user, path, tmp_path):
    user.evolve(2)
    open_broken(user, tmp_path / "other.py")
    user.push("Close", "Code")
    assert user.panel("Code").name.text() == "heater.py"
    assert len(user.fitness_curves()["best"]) == 2
    path.write_text(EDITED)
    user.until_code_runs(EDITED)


def test_check_tries_unsaved_code_and_leaves_the_world_alone(user, path):
    panel = user.panel("Code")
    panel.editor.replace_text(SOURCE.replace("self.power * heater", "1"))
    user.push("Check", "Code")
    user.until(lambda: "whatever the actions" in panel.message.text())
    assert user.saved_preset().experiment.world.source == path.read_text() == SOURCE


def test_a_mistake_in_the_middle_of_a_run_is_told_once_with_its_line(user, path, qtbot):
    fault = "        if heater > 0.999:\n            self.degrees /= 0.0 * heater\n\n    def score"
    path.write_text(source := SOURCE.replace("\n    def score", fault))
    user.until_code_runs(source)
    user.press("Full Speed")
    user.press("Evolve")
    assert "line 20" in user.read_error()
    user.until(lambda: not user.is_evolving)
    qtbot.wait(300)  # for any second message
    assert not user.is_evolving
    assert user.panel("Code").editor.marked_line == 20


def test_a_point_of_a_study_repeats_its_run_once_that_is_compiled(user, path, monkeypatch):
    user.find_command("Study")
    question, results = user.panel("Study"), user.panel("Study results")
    user.click(question.variants.add)
    for each, power in zip(question.variants.rows, (5, 1), strict=True):
        each.settings.setText(f"power={power}, generations=2")
    question.seeds.setValue(2)
    user.push("Start", "Study")
    user.until(lambda: results.scores.chart.axes and len(results.scores.chart.handles) == 4)
    assert results.heading.text() == "Heater: default against mine"
    monkeypatch.setattr(type(neurolab.load(path).experiment.world), "would_compile", True)
    user.click_at(results.scores, results.scores.chart.handles[3])
    user.until(lambda: user.setting("world.power") == "1")
    user.until_finished()
    expected = user.window.study.folder.trials[1, 2]["genome_sha256"]
    assert genome_sha256(user.champion_genes()) == expected


def test_a_strangers_code_runs_only_after_consent(user, tmp_path, monkeypatch, qtbot):
    marker = tmp_path / "marker"
    head = f"# <b>plain</b>\nopen({str(marker)!r}, 'w').close()\n"
    (path := tmp_path / "heater.py").write_text(head + SOURCE)
    user.open(path)
    user.evolve(2)
    path.write_text(head + EDITED)
    user.until_code_runs(head + EDITED)
    user.evolve()
    run, preset = tmp_path / "theirs.nlrun", tmp_path / "theirs.toml"
    user.will_answer(run)
    user.press("Save Run As")
    user.will_answer(preset)
    user.press("Save Preset")
    user.quit()

    marker.unlink()
    monkeypatch.setenv("NEUROLAB_HOME", str(tmp_path / "new home"))
    # Or else running the same source again would be answered from memory, and make no marker.
    monkeypatch.setattr(loading, "_slot", lru_cache(8)(loading._slot.__wrapped__))
    shutil.copy(preset, user_library.free_path("theirs"))
    user.launch()
    user.window.preferences.setValue("recent", [str(path), str(run), str(preset)])
    user.will_answer(preset)
    add_brain(user, "From a Preset or a Run…")
    user.until(lambda: "not agreed to run" in user.text("Compare"))
    user.will_answer(path)
    add_brain(user, "From a Preset or a Run…")
    assert "holds no brain" in user.read_error()
    user.window.welcome.appear()
    (lesson := tmp_path / "lesson.toml").write_text(LESSON)
    user.window.lessons.open(lesson)
    user.settle()
    user.window.lessons.end()
    for file in (preset, run):
        user.open(file)
        assert user.is_showing("Code")
        for title in user.panel_titles:
            user.panel(title)
        if file is run:
            user.show_generation(1)
        qtbot.wait(150)
    assert len(user.fitness_curves()["best"]) == 4
    assert not user.panel("World").view.detail
    user.until(lambda: user.table("Equilibria"))
    at_zero = user.table("Equilibria")
    user.find("Frozen at", "Equilibria").setValue(0.75)
    user.until(lambda: user.table("Equilibria") not in ([], at_zero))
    panel = user.panel("Code")
    assert panel.editor.toPlainText() == head + EDITED
    user.choose(panel.versions, 1)
    assert panel.editor.toPlainText() == head + SOURCE
    assert not marker.exists()

    user.push("Run All 2 Versions", "Code")
    user.until(lambda: user.find("Time", "World").maximum() > 0)
    assert marker.exists()
    user.show_generation(1)
    assert user.saved_preset().experiment.world.source == head + SOURCE
    user.panel("Compare")
    user.evolve()
    assert user.generations_done == 6
    path.unlink()
    user.will_answer(tmp_path / "copy.py")
    user.push("Save", "Code")
    assert (tmp_path / "copy.py").read_text() == head + EDITED
