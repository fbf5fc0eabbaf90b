"""The welcome screen: its cards, Continue, the lessons and Make."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from neurolab.files.bundled import bundled_presets
from neurolab.files.library import load
from neurolab.gui.shell.welcome.hill import height_at
from neurolab.lab.precompile import Precompilation
from neurolab.worlds.capabilities import Task

Key = Qt.Key


@pytest.fixture
def welcome(user):
    user.press("Choose an Experiment")
    return user.window.welcome


def choose(button, text):
    button.menu().aboutToShow.emit()
    next(each for each in button.menu().actions() if each.text().startswith(text)).trigger()


def test_every_world_with_a_task_has_a_card_that_plays_before_any_kernel_can_run(user, monkeypatch):
    monkeypatch.setattr(Precompilation, "progress_of", lambda *_: (0, 9))
    user.press("Choose an Experiment")
    cards, hill = user.window.welcome.cards, user.window.welcome.grid.hill
    worlds = [load(path).experiment.world for path in bundled_presets().values()]
    shown = [load(card.starter.path).experiment.world.kind for card in cards]
    assert sorted(shown) == sorted({world.kind for world in worlds if Task.of(world)})
    user.until(lambda: all(card.picture.scene for card in cards))
    first, start = cards[0].grab().toImage(), height_at(hill.genes).max()
    user.until(lambda: cards[0].grab().toImage() != first)
    while hill.generation < 12:
        hill.breed()
    assert height_at(hill.genes).max() > start


def test_a_card_opens_its_experiment_by_a_click_or_by_keys(user, welcome):
    window = user.window
    assert not (window.header.isVisible() or user.is_showing("Fitness"))
    user.click(welcome.cards[2], QPoint(20, welcome.cards[2].height() - 10))
    user.settle()
    assert user.title.startswith("Jet-pack seeker")
    assert user.caption.startswith("A random brain")
    assert window.header.isVisible()
    assert not (welcome.isVisible() or user.is_evolving)

    user.press("Choose an Experiment")
    user.until(window.isActiveWindow)
    for _ in range(40):
        if not welcome.cards[0].hasFocus():
            user.qtbot.keyClick(QApplication.focusWidget(), Key.Key_Tab)
            assert welcome.isAncestorOf(QApplication.focusWidget())
    for key in (Key.Key_Down, Key.Key_Up, Key.Key_Right, Key.Key_Return):
        user.qtbot.keyClick(QApplication.focusWidget(), key)
    user.until(lambda: user.title.startswith("Creature"))


def test_a_landing_is_one_click_away(user, welcome):
    user.stop_clock()
    user.click(welcome.cards[0].watch)
    user.play_until(lambda: user.panel("World").view.outcome)
    assert user.panel("World").view.outcome.text.startswith("Landed")
    assert not welcome.isVisible()


def test_selection_is_one_click_away(user, welcome):
    user.click(welcome.grid.selection)
    panel = user.window.docks.panels["Generation"]
    user.until(lambda: panel.tiles.board and not panel.notice.isVisible())
    assert panel.tiles.isVisible()


def test_a_new_maze_and_a_new_fit_can_be_drawn_at_once(user, welcome):
    user.click(welcome.make.maze)
    user.settle()
    assert user.is_showing("World")
    handles = len(user.scene().handles)
    user.drag(user.panel("World").view, (150, 40), (150, 140))
    user.until(lambda: len(user.scene().handles) == handles + 3)  # a middle and two ends

    user.press("Choose an Experiment")
    choose(welcome.make.fit, "Draw Points")
    user.settle()
    user.click_at(user.panel("World").view, (0, 2))
    user.until(lambda: len(user.scene().handles) == 5)


def test_a_finished_lesson_is_remembered_and_the_next_is_offered(user, welcome):
    assert welcome.learn.name.text() == "From crashes to landings"
    user.click(welcome.learn.button)
    player = user.window.lesson_player
    player.go_to(3)
    user.press("Choose an Experiment")
    assert welcome.learn.numbers[0].text() == "1"
    user.qtbot.keyClick(user.window, Key.Key_Escape)
    for _ in ("Run it", "Hurry"):
        user.click(user.window.lessons.forward_button)
    user.until(lambda: user.window.lessons.forward_button.text() == "Finish")
    user.quit()
    user.launch()
    user.press("Choose an Experiment")
    learn = user.window.welcome.learn
    assert [each.text() for each in learn.numbers[:2]] == ["✓", "2"]
    assert learn.name.text() == "You get what you select for"


def test_continue_offers_the_latest_work_and_links_to_the_earlier(user):
    for name in ("xor", "lander"):
        user.open_bundled(name)
        user.evolve(2)
    user.press("Choose an Experiment")
    user.click(user.window.welcome.work.button)  # the work that is open
    user.until(user.window.header.isVisible)
    user.quit()
    user.launch()
    user.press("Choose an Experiment")
    work = user.window.welcome.work
    assert work.name.text() == "Lunar lander"
    assert [link.text() for link in work.earlier] == ["XOR"]
    user.click(work.earlier[0])
    user.until(lambda: user.title.startswith("XOR") and user.generations_done == 2)
