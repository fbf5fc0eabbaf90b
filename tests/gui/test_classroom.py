import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QLineEdit,
    QTabBar,
    QWidget,
)

import neurolab
from neurolab.lab.lessons.lesson import bundled_lessons

Key = Qt.Key


def key(user, pressed):
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)
    user.qtbot.keyClick(user.window, pressed)
    user.window.tick()


@pytest.mark.parametrize("number", range(len(bundled_lessons())))
def test_a_lesson_runs_by_clicker_and_its_claims_hold(user, number):
    window, lesson_player = user.window, user.window.lesson_player
    window.welcome.appear()
    user.click(window.welcome.learn.numbers[number])
    user.until(lambda: lesson_player.lesson)  # its world may have to be compiled first
    window.tick()
    assert not window.welcome.isVisible()
    for index, step in enumerate(lesson_player.lesson.steps):
        assert (lesson_player.index, window.lessons.question.text()) == (
            index,
            step.script.question,
        )
        shown = {title for title, dock in window.docks.widgets.items() if dock.isVisible()}
        assert shown == {*step.script.panels, "Fitness"}
        if step.script.choices:
            key(user, Key.Key_PageDown)  # this asks for a guess
        key(user, Key.Key_PageDown)
        if lesson_player.phase == "running":
            key(user, Key.Key_PageDown)
        user.until(lambda: lesson_player.phase == "told", seconds=90)
        window.tick()
        assert step.script.claims
        assert step.broken_claims(lesson_player.readings) == [], lesson_player.readings
        assert window.lessons.question.text() == step.script.question
        assert window.lessons.answer.text() == lesson_player.verdict
        experiment = step.preset.experiment
        names = experiment.network.wiring.names(experiment.world.ports.sensors)
        if not step.later_removals:
            assert user.selected_part == (step.part and names[step.part])
        assert not re.search(r"[{}]|nan", lesson_player.verdict)
        key(user, Key.Key_PageDown)
    assert not window.lessons.isVisible()
    assert window.header.workspaces[window.docks.workspace].isChecked()
    window.welcome.appear()
    assert window.welcome.learn.numbers[number].text() == "✓"


def test_a_prediction_is_marked_and_page_up_goes_back(user):
    lesson_player, bar = user.window.lesson_player, user.window.lessons
    user.press("1. From crashes to landings")
    for choice, opening in ((0, "Right: Never."), (2, "The answer: Never.")):
        user.click(bar.choices[choice])
        user.until(lambda opening=opening: bar.answer.text().startswith(opening))
        key(user, Key.Key_PageUp)
        assert (lesson_player.phase, user.generations_done) == ("asking", 0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "mutation_rate",
            "mutation_rat",
            r"step 3 \(Without mutation\): mutation_rat: no such setting",
        ),
        ('["World"]', '["Wrold"]', r"step 1 .*Did you mean World"),
        ("answer = 3", "answer = 7", r"step 2 .*answer: must be the number of a choice"),
        ("{distance:.2f}", "{distanse:.2f}", r"step 4 .*Did you mean distance"),
        ('"landed > 0.8"', "\"__import__('os')\"", r"step 2 .*claims: .* is not like"),
        ("evolve = 1\n", "", r"step 1 .*has settings but no genome"),
        ("seconds = 30", 'remove = ["n99"]', r"step 2 .*nothing called 'n99'"),
        ('question = "Will evolution', 'qestion = "', r"step 4 .*question"),
        ('curve = "pilot"', 'curve = "pilto"', r"step 4 .*highlight: .*Did you mean pilot"),
        ('curve = "pilot"', 'code = "def step"', r"step 4 .*highlight: .*has no code"),
        ('preset = "lander"', 'template = "../x.py"', r"step 1 .*template: there is no"),
        ("evolve = 40", "evolve = forty", r"not valid TOML at step 2.evolve"),
    ],
)
def test_a_faulty_lesson_names_its_step(user, tmp_path, old, new, message):
    text = bundled_lessons()["From crashes to landings"].read_text("utf-8")
    (tmp_path / "mine.toml").write_text(text.replace(old, new, 1), "utf-8")
    user.will_answer(tmp_path / "mine.toml")
    user.press("Open Lesson")
    assert re.search(f"mine.toml: .*{message}", user.read_error())
    assert user.window.lesson_player.lesson is None


def test_projector_mode_comes_and_goes(user):
    window, size = user.window, QApplication.font().pointSizeF()
    key(user, Key.Key_F11)
    assert window.isFullScreen()
    assert window.status.verdict.font().pointSizeF() >= 1.25 * size
    assert window.docks.widgets["World"].width() > 0.4 * window.width()
    assert not user.find("Step", "Fitness").isVisible()
    key(user, Key.Key_Escape)
    user.until(user.find("Step", "Fitness").isVisible)
    assert QApplication.font().pointSizeF() == pytest.approx(size)
    assert window.docks.widgets["Experiment"].isVisible()


@pytest.mark.parametrize(("name", "row", "sign"), [("lander", "angle", -1), ("seeker", "vx", 1)])
def test_flying_by_hand_from_the_champions_start(user, name, row, sign):
    user.open_bundled(name)
    user.press("Fly It Yourself")
    panel = user.panel("Fly")
    control = panel.control
    control.cursor.speed = 1
    user.qtbot.keyPress(panel, Key.Key_Right)
    user.until(lambda: control.cursor.frame > 30)
    user.qtbot.keyRelease(panel, Key.Key_Right)
    control.cursor.speed = 50
    user.until(lambda: control.is_over)
    yours, rival = control.yours.trajectory, control.rival.trajectory
    np.testing.assert_array_equal(yours.states[0], rival.states[0])
    assert sign * (yours[row][30] - yours[row][0]) > 0.3
    user.until(lambda: panel.tally.text() == "You 0, the brain 1")
    assert f"{yours.fitness:.3g}" in panel.advice.text()


def test_a_tape_of_the_champions_actions_scores_what_it_scored(user):
    user.open_bundled("lander-champion")
    control = user.panel("Fly").control
    agent, actions = control.yours.agent, control.rival.trajectory.actions
    agent.genes[: actions.size] = actions.ravel()
    assert (
        agent.evaluator.score(agent.genes[None], agent.episodes.only(0)).fitness[0]
        == neurolab.replay("lander-champion").fitness
    )


def test_every_control_has_a_name(user):
    user.open_bundled("circuit-switch")
    for title in user.panel_titles:
        user.panel(title)
    nameless = [
        widget
        for widget in user.window.findChildren(QWidget)
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and widget.window() is user.window
        and not (widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()))
        and not isinstance(widget, QTabBar)
        and not widget.objectName().startswith("qt_")
        and not (isinstance(widget, QLineEdit) and isinstance(widget.parent(), QAbstractSpinBox))
        and not isinstance(widget.parent(), QTabBar | QLineEdit)
        and not widget.inherits("QTableCornerButton")
    ]
    assert [(type(each), type(each.parent())) for each in nameless] == []


def test_a_step_that_counts_switches_stays_on_its_episode(user):
    lesson_player = user.window.lesson_player
    user.window.welcome.learn.numbers[4].click()
    lesson_player.go_to(3)
    lesson_player.run()
    user.until(lambda: lesson_player.phase == "told")
    user.stop_clock()
    user.seek(-2)
    user.press("Play Episode")
    time = user.find("Time", "World")
    user.play_until(lambda: time.value() < time.maximum() - 1)  # an episode has begun
    assert user.find("Episode", "World").value() == 1


def test_the_projector_keeps_the_layout_and_can_be_flown_in(user):
    window = user.window
    user.press("Fly It Yourself")
    key(user, Key.Key_F11)
    panel = window.docks.panels["Fly"]
    assert panel.isVisible()
    user.until(lambda: panel.hasFocus() and panel.control.yours)
    user.qtbot.keyPress(QApplication.focusWidget(), Key.Key_Up)
    user.until(lambda: panel.control.cursor.frame > 2)
    user.go_to("Understand")
    key(user, Key.Key_Escape)
    assert window.docks.widgets["Circuit"].isVisible()
    assert not panel.isVisible()


def test_a_step_highlights_its_curve_and_clears_what_was_selected(user):
    player = user.window.lesson_player
    user.press("1. From crashes to landings")
    user.settle()
    user.select_part("right")
    assert user.selected_part == "right"
    player.go_to(3)
    user.until(lambda: "scripted controller" in user.fitness_curves())
    assert user.selected_part is None

    def widest():
        shapes = user.panel("Fitness").plot.chart.shapes
        return max(shapes, key=lambda shape: getattr(shape, "width", 0)).name

    assert widest() == "scripted controller"
    user.window.lessons.end()
    assert widest() != "scripted controller"


def test_a_step_picks_out_the_trace_that_it_speaks_of(user):
    user.press("4. Reading a brain")
    user.window.lesson_player.go_to(1)
    chart = user.window.docks.panels["Neurons"].chart
    user.until(lambda: chart.picked is not None and chart.traces[chart.picked].name == "left")
