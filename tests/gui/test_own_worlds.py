"""A user's own world in the window: opening it, editing it, and consenting to run it."""

import shutil
from functools import lru_cache

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor

import neurolab
from neurolab.core.genes import genome_sha256
from neurolab.engine.milestones import milestones
from neurolab.files import user_library
from neurolab.worlds.own import loading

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


def open_file(user, path):
    openings = user.lab.document.openings
    user.window.documents.open(path)
    user.until(lambda: user.lab.document.openings > openings)
    user.settle()


def until_running(user, source):
    user.until(lambda: user.lab.document.experiment.world.source == source)
    user.settle()


def save_by_renaming(path, source):
    path.with_suffix(".tmp").write_text(source)
    path.with_suffix(".tmp").replace(path)


@pytest.fixture
def path(user, tmp_path):
    (path := tmp_path / "heater.py").write_text(SOURCE)
    open_file(user, path)
    return path


def test_new_world_saves_a_copy_and_shows_its_code(user, tmp_path):
    user.window.welcome.appear()
    user.will_answer(tmp_path / "mine.py")
    user.window.welcome.template_buttons[0].click()  # with no frame, in which it might finish
    assert "mine.py" in user.lab.compiling.status
    user.until(lambda: user.lab.document.preset.title == "Phototaxis")
    user.settle()
    editor = user.window.docks.panels["Code"].editor
    assert editor.isVisible()
    assert editor.toPlainText() == (tmp_path / "mine.py").read_text()


def test_evolve_waits_for_code_that_was_just_saved(user, path):
    user.lab.change({"generations": 2})
    user.press("Full Speed")
    user.lab.code.file.text = EDITED
    user.lab.code.save(path)
    user.window.commands["Evolve"].trigger()
    user.until(lambda: user.lab.run.finished)
    assert [era.experiment.world.source for era in user.lab.run.history.eras] == [EDITED]


def test_an_edit_keeps_the_run_and_is_marked_and_a_broken_one_changes_nothing(user, path):
    user.evolve(3)
    save_by_renaming(path, EDITED)
    until_running(user, EDITED)
    user.evolve()
    history, panel = user.lab.run.history, user.panel("Code")
    assert panel.editor.toPlainText() == EDITED
    assert (4, "edited heater.py") in [(each.generation, each.text) for each in milestones(history)]
    assert history.statistics["best"][2] <= 0 < 90 < history.statistics["best"][3]

    path.write_text(EDITED.replace("* heater", "* heeter"))
    user.until(lambda: panel.editor.marked_line == 18)
    assert "heeter" in panel.message.text()
    assert user.lab.document.experiment.world.source == EDITED


def test_typing_is_only_typing_and_ctrl_s_saves_the_code(user, path, qtbot):
    editor, cursor = user.panel("Code").editor, user.lab.playback.cursor
    editor.setFocus()
    editor.moveCursor(QTextCursor.MoveOperation.End)
    qtbot.keyClicks(editor, "def spare(a, b):")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.keyClicks(editor, "return 0.5")
    qtbot.keyClick(editor, Qt.Key.Key_PageDown)
    assert cursor.playing and not user.lab.run.running and user.window.documents.is_modified
    qtbot.keyClick(editor, Qt.Key.Key_S, CONTROL)
    assert path.read_text() == SOURCE + "def spare(a, b):\n    return 0.5"
    until_running(user, path.read_text())
    assert not user.window.documents.is_modified


def test_unsaved_code_is_neither_dropped_nor_written_unasked(user, path):
    panel = user.panel("Code")
    panel.editor.insertPlainText("# mine\n")
    path.write_text(EDITED)
    until_running(user, EDITED)
    assert panel.editor.toPlainText() == "# mine\n" + SOURCE
    user.will_answer("No")
    user.click(panel.save)
    user.will_answer("Cancel")
    assert not user.window.close()
    with pytest.raises(neurolab.NeurolabError, match="toml"):
        user.lab.saver.save(user.lab.saver.draft(), path)
    assert path.read_text() == EDITED
    user.click(panel.answer)
    assert panel.editor.toPlainText() == EDITED
    panel.editor.undo()
    assert panel.editor.toPlainText() == "# mine\n" + SOURCE


def test_new_ports_wait_until_the_user_lets_the_run_go(user, path):
    user.evolve(2)
    path.write_text(renamed := SOURCE.replace("too_warm", "warmth"))
    panel = user.panel("Code")
    user.until(panel.answer.isVisible)
    user.will_answer("Cancel")
    user.click(panel.answer)
    assert user.lab.run.generations_done == 2
    user.will_answer("Discard")
    user.click(panel.answer)
    until_running(user, renamed)
    assert not user.lab.run.has_begun


def test_a_setting_outlives_an_edit_and_one_that_breaks_the_world_is_refused(user, path):
    user.set("world.power", 0)
    assert "line 15" in user.read_error()
    user.set("world.power", 7)
    path.write_text(EDITED)
    until_running(user, EDITED)
    assert user.lab.document.experiment.world.power == 7


def test_a_file_that_will_not_open_can_be_mended_in_the_panel(user, tmp_path):
    (path := tmp_path / "heater.py").write_text(SOURCE.replace("start(self):", "start(self)"))
    user.window.documents.open(path)
    panel = user.window.docks.panels["Code"]
    user.until(lambda: panel.editor.marked_line == 11)
    path.write_text(SOURCE)
    user.until(panel.answer.isVisible)
    user.click(panel.answer)
    until_running(user, SOURCE)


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
    user.until(lambda: user.lab.run.finished)
    assert user.fitness_curves()["best"][0][1] > 90  # the saved code never scores above 0
    assert "not saved" in user.panel("Code").message.text()
    assert (panel.name.text(), path.read_text()) == ("heater.py*", SOURCE)
    user.click(panel.revert)
    until_running(user, SOURCE)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("* heater", "* heeter", "line 18"), ("too_warm", "t", "Start Afresh")],
)
def test_evolve_never_falls_back_on_the_code_before_an_edit(user, path, old, new, words):
    user.evolve(2)
    retype(user, old, new)
    user.press("Evolve")
    assert words in user.read_error()
    assert user.window.status.progress.text() == "Generation 2 of 2, finished"


def test_a_study_runs_the_unsaved_edit(user, path):
    user.set("run.generations", 1)
    retype(user, "-abs(", "100 - abs(")
    user.press("Study Layout")
    question, results = user.panel("Study"), user.panel("Study results")
    question.seeds.setValue(2)
    user.click(question.start)
    user.until(lambda: results.scores.chart.axes and len(results.scores.chart.handles) >= 2, 90)
    assert results.scores.chart.handles[:, 1].min() > 90
    assert path.read_text() == SOURCE


def open_broken(user, path):
    path.write_text(SOURCE.replace("start(self):", "start(self)"))
    user.window.documents.open(path)
    user.until(lambda: user.window.docks.panels["Code"].editor.marked_line == 11)


def test_a_broken_world_is_not_shown_beside_another_and_evolves_once_mended(user, tmp_path):
    open_broken(user, tmp_path / "heater.py")
    for title in ("World", "Fitness", "Weights", "Experiment"):
        notice = user.panel(title).notice
        assert notice.isVisible() and "heater.py has a mistake" in notice.text()
    assert user.window.windowTitle().startswith("heater.py")
    assert not user.window.status.verdict.text()
    assert not any(user.window.commands[name].isEnabled() for name in ("Step", "Save Preset"))
    user.press("Evolve")
    assert "line 11" in user.read_error()
    assert not user.lab.run.has_begun

    retype(user, "start(self)", "start(self):")
    user.press("Evolve")
    user.until(lambda: user.lab.run.has_begun)
    assert user.lab.run.history.eras[0].experiment.world.source == SOURCE
    assert not user.panel("World").notice.isVisible()


def test_closing_a_broken_world_brings_back_the_work_behind_it(user, path, tmp_path):
    user.evolve(2)
    open_broken(user, tmp_path / "other.py")
    user.click(user.panel("Code").put_away)
    assert user.panel("Code").name.text() == "heater.py"
    assert len(user.fitness_curves()["best"]) == 2
    path.write_text(EDITED)
    until_running(user, EDITED)


def test_check_tries_unsaved_code_and_leaves_the_world_alone(user, path):
    panel = user.panel("Code")
    panel.editor.replace_text(SOURCE.replace("self.power * heater", "1"))
    user.click(panel.check)
    user.until(lambda: "whatever the actions" in panel.message.text())
    assert user.lab.document.experiment.world.source == path.read_text() == SOURCE


def test_a_mistake_in_the_middle_of_a_run_is_told_once_with_its_line(user, path, qtbot):
    fault = "        if heater > 0.999:\n            self.degrees /= 0.0 * heater\n\n    def score"
    path.write_text(source := SOURCE.replace("\n    def score", fault))
    until_running(user, source)
    user.press("Full Speed")
    user.press("Evolve")
    assert "line 20" in user.read_error()
    user.until(lambda: not user.lab.run.running)
    qtbot.wait(300)  # for any second message
    assert not user.lab.run.running
    assert user.panel("Code").editor.marked_line == 20


def test_a_point_of_a_study_repeats_its_run_once_that_is_compiled(user, path, monkeypatch):
    user.press("Study Layout")
    question, results = user.panel("Study"), user.panel("Study results")
    user.click(question.variants.add)
    for each, power in zip(question.variants.rows, (5, 1), strict=True):
        each.settings.setText(f"power={power}, generations=2")
    question.seeds.setValue(2)
    user.click(question.start)
    user.until(lambda: results.scores.chart.axes and len(results.scores.chart.handles) == 4)
    assert results.heading.text() == "Heater: default against mine"
    results.scores.grab()
    monkeypatch.setattr(type(user.lab.document.experiment.world), "would_compile", True)
    place = results.scores.to_pixels(results.scores.chart.handles[3]).round().astype(int)
    user.click(results.scores.viewport(), QPoint(*place.tolist()))
    user.until(lambda: user.lab.run.finished and user.lab.document.experiment.world.power == 1)
    expected = user.window.study.folder.trials[1, 2]["genome_sha256"]
    assert genome_sha256(user.lab.run.champion.genes) == expected


def test_a_strangers_code_runs_only_after_consent(user, tmp_path, monkeypatch, qtbot):
    marker = tmp_path / "marker"
    head = f"# <b>plain</b>\nopen({str(marker)!r}, 'w').close()\n"
    (path := tmp_path / "heater.py").write_text(head + SOURCE)
    open_file(user, path)
    user.evolve(2)
    path.write_text(head + EDITED)
    until_running(user, head + EDITED)
    user.evolve()
    run, preset = tmp_path / "theirs.nlrun", tmp_path / "theirs.toml"
    user.lab.saver.save_run(run)
    user.lab.saver.save(user.lab.saver.draft(), preset)
    user.quit()

    marker.unlink()
    monkeypatch.setenv("NEUROLAB_HOME", str(tmp_path / "new home"))
    # Or else running the same source again would be answered from memory, and make no marker.
    monkeypatch.setattr(loading, "_slot", lru_cache(8)(loading._slot.__wrapped__))
    shutil.copy(preset, user_library.free_path("theirs"))
    user.launch()
    user.window.preferences.setValue("recent", [str(path), str(run), str(preset)])
    user.window.welcome.appear()
    for side in (0, 1):
        user.will_answer(preset)
        user.panel("Compare")._pin_file(side)
    (lesson := tmp_path / "lesson.toml").write_text(LESSON)
    user.window.lessons.open(lesson)
    user.settle()
    user.window.lessons.end()
    for file in (preset, run):
        open_file(user, file)
        assert user.window.docks.panels["Code"].editor.isVisible()
        for title in user.window.docks.panels:
            user.panel(title)
        user.lab.selection.select(1)
        qtbot.wait(150)
    assert len(user.fitness_curves()["best"]) == 4
    assert not user.panel("World").view.detail
    user.panel("Equilibria").sensors.value.setValue(0.75)
    assert np.array_equal(user.lab.analysis.senses, [0.75])
    panel = user.panel("Code")
    assert panel.editor.toPlainText() == head + EDITED
    user.choose(panel.versions, 1)
    assert panel.editor.toPlainText() == head + SOURCE
    assert not marker.exists()

    user.click(panel.answer)
    user.until(lambda: user.lab.playback.replay and len(user.lab.playback.replay.trajectory) > 1)
    assert marker.exists()
    user.lab.selection.select(1)
    user.until(lambda: user.lab.playback.replay.agent.experiment.world.source == head + SOURCE)
    user.panel("Compare")
    user.evolve()
    assert user.lab.run.generations_done == 6
    path.unlink()
    user.will_answer(tmp_path / "copy.py")
    user.click(user.panel("Code").save)
    assert (tmp_path / "copy.py").read_text() == head + EDITED
