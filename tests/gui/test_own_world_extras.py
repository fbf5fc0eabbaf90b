"""A user's world in the window: its other files, its words, its keyboard and what it prints."""

import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from neurolab.core.printed import MOST_LINES
from neurolab.gui.shell.panel_pictures import sharp_picture

WORLD = """\
import os
from neurolab import World, setting, shapes
from pipe import RATE
GOAL = float(open("goal.txt").read())

class Tank(World):
    sensors, actuators, steps, episodes, compiled = ("level",), ("valve",), 30, 2, {compiled}
    {member}

    def start(self):
        self.level = 0.0

    def sense(self):
        return self.level

    def step(self, valve):
        self.level += RATE * (2 * valve - 1)
        {step}

    def score(self):
        return {score}
"""


def write_tank(folder, compiled=False, member="", step="", score="GOAL + self.level"):
    (folder / "pipe.py").write_text("RATE = 1.0\n")
    (folder / "goal.txt").write_text("100")
    path = folder / "tank.py"
    path.write_text(WORLD.format(compiled=compiled, member=member, step=step, score=score))
    return path


def open_tank(user, folder, *parts, **named_parts):
    user.open(write_tank(folder, *parts, **named_parts))


def until_fitness(user, fitness):
    user.until(lambda: user.episode_fitness() == fitness)


def test_the_world_follows_its_module_and_its_data(user, tmp_path):
    open_tank(user, tmp_path, score="GOAL + RATE")
    until_fitness(user, 101)
    (tmp_path / "pipe.py").write_text("RATE = 20.0\n")
    until_fitness(user, 120)
    (tmp_path / "goal.txt").write_text("3000")
    until_fitness(user, 3020)
    panel = user.panel("Code")
    (tmp_path / "pipe.py").write_text("\nRATE = 1 / 0\n")
    user.until(lambda: panel.message.text().startswith("pipe.py, line 2: division by zero"))
    assert panel.editor.marked_line is None  # the editor shows tank.py


def test_consent_shows_every_file(user, tmp_path):
    open_tank(user, tmp_path)
    user.will_answer(preset := tmp_path / "theirs.toml")
    user.press("Save Preset")
    preset.write_text(preset.read_text().replace("RATE = 1.0", "RATE = 7.0"))
    user.open(preset)
    panel = user.panel("Code")
    assert panel.name.text() == "tank.py, pipe.py"
    assert "class Tank" in panel.editor.toPlainText()
    assert "pipe.py =====\nRATE = 7.0" in panel.editor.toPlainText()
    user.push("Run This Code", "Code")
    user.until(lambda: not user.button("Run This Code", "Code"))


def test_a_word_is_chosen_in_the_form(user, tmp_path):
    member = 'liquid = setting("oil", choices=["oil", "Water"])'
    open_tank(user, tmp_path, member=member, score="len(self.liquid)")
    boxes = user.panel("Experiment").findChildren(QComboBox)
    user.choose(next(box for box in boxes if box.currentText() == "oil"), "Water")
    until_fitness(user, 5)


@pytest.mark.parametrize("compiled", [False, True])
def test_flying_alone_before_there_is_a_champion(user, tmp_path, compiled):
    open_tank(user, tmp_path, compiled)
    user.press("Fly It Yourself")
    panel = user.panel("Fly")
    user.until(lambda: "← and → lower and raise valve" in panel.advice.text())
    panel.control.cursor.speed = 10
    user.qtbot.keyPress(panel, Qt.Key.Key_Left)
    user.until(lambda: panel.advice.text().startswith("Fitness: 70."))


def test_the_code_panel_shows_the_end_of_what_workers_print(user, tmp_path):
    open_tank(user, tmp_path, step=f'print("<b>worker</b>", os.getpid() != {os.getpid()})')
    user.evolve(2)
    output = user.panel("Code").output
    user.until(lambda: output.toPlainText().endswith("<b>worker</b> True"))
    assert output.isVisible()
    assert output.toPlainText().startswith("…\n")
    assert output.blockCount() == MOST_LINES + 1


def test_a_picture_that_lags_catches_up_with_the_slider(user, tmp_path):
    draw = "def draw(self): return [shapes.Disc(len(getattr(self, 'log', '')), 0, 1, 'body')]"
    open_tank(user, tmp_path, member=draw, step="self.log = getattr(self, 'log', '') + '.'")
    panel, cursor = user.panel("World"), user.window.lab.playback.cursor
    panel.view.seconds_for_a_scene = 0  # so that it gains one step at a time
    user.until(lambda: cursor.last_frame == 30)
    for frame in (25, 24, 3):
        cursor.seek(frame)
        user.until(lambda frame=frame: panel.view.scene and panel.view.scene.shapes[0].x == frame)
    cursor.seek(20)
    panel.refresh()
    assert panel.view.scene.shapes[0].x == 4
    sharp_picture(panel)
    assert panel.view.scene.shapes[0].x == 20  # a copy does not wait for later frames


def test_the_last_world_is_not_shown_under_a_slow_ones_name(user, tmp_path):
    """The world waits for a file, but only in the worker that records its episode."""
    panel, gate = user.panel("World"), tmp_path / "gate"
    user.until(lambda: panel.view.scene)
    is_held = f"os.getpid() != {os.getpid()} and not os.access({str(gate)!r}, os.F_OK)"
    path = write_tank(tmp_path, step=f"while {is_held}: __import__('time').sleep(0.01)")
    user.start_opening(path)
    user.until(lambda: user.window.lab.document.preset.title == "Tank" and panel.notice.isVisible())
    assert user.window.lab.playback.replay is None
    gate.touch()
    user.until(lambda: not panel.notice.isVisible())


def test_the_camera_glides_when_a_key_changes_the_flight(user, tmp_path):
    open_tank(
        user, tmp_path, member="def draw(self): return [shapes.Disc(self.level, 0, 1, 'body')]"
    )
    user.press("Fly It Yourself")
    panel = user.panel("Fly")
    user.until(lambda: "valve" in panel.advice.text())
    user.qtbot.keyPress(panel, Qt.Key.Key_Right)
    panel.refresh()
    assert panel.views[0].scene.view[2] < 10  # the disc will end at 30
    user.until(lambda: panel.views[0].scene.view[2] > 20)


@pytest.mark.filterwarnings("ignore::neurolab.core.errors.NeurolabWarning")
def test_the_code_panel_says_which_line_is_not_compiled(user, tmp_path):
    open_tank(user, tmp_path, compiled=True, step="self.level += len(os.sep.encode())")
    panel = user.panel("Code")
    user.until(panel.slowness.isVisible)
    assert panel.slowness.text().startswith("tank.py, line 18: this world is not compiled")
    assert "times as slow" in panel.slowness.text()
    (mark,) = panel.editor.extraSelections()
    assert "encode" in mark.cursor.block().text()
    path = tmp_path / "tank.py"
    path.write_text(path.read_text().replace("len(os.sep.encode())", "1"))
    user.until_code_runs(path.read_text())
    assert user.saved_preset().experiment.world.is_compiled
    user.until(lambda: not (panel.slowness.isVisible() or panel.editor.extraSelections()))


def test_find_goes_from_match_to_match_and_wraps_around(user, tmp_path):
    open_tank(user, tmp_path)
    user.press("Find in Code")
    field, editor = user.find("Find in the code", "Code"), user.find("Code", "Code")
    lines = editor.toPlainText().splitlines()
    expected = [number for number, line in enumerate(lines, 1) if "rate" in line.lower()]
    user.qtbot.keyClicks(field, "rate")
    found = []
    for _ in range(3):
        assert editor.textCursor().selectedText() == "RATE"
        found.append(editor.textCursor().blockNumber() + 1)
        user.qtbot.keyClick(field, Qt.Key.Key_Return)
    assert found == [*expected, expected[0]]
    user.qtbot.keyClicks(field, "x")
    assert "Not found" in user.text("Code")
    user.qtbot.keyClick(field, Qt.Key.Key_Escape)
    assert not field.isVisible()
