"""The welcome screen, the layouts and their tabs, and empty panels."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from neurolab.core.folders import data_folder
from neurolab.files.bundled import bundled_presets
from neurolab.files.library import load
from neurolab.files.run import autosaves
from neurolab.files.run.file import RunFile
from neurolab.gui.shell.layouts import LAYOUTS
from neurolab.gui.shell.welcome.hill import height_at
from neurolab.gui.widgets.basic import Text
from neurolab.lab.precompile import Precompilation
from neurolab.worlds.capabilities import Task
from scripts._clipping import cut_off


def open_panels(user):
    return {title for title, dock in user.window.docks.widgets.items() if not dock.isHidden()}


def click_tab(user, name):
    tabs = user.window.layout_tabs.tabs
    user.click(tabs, tabs.tabRect(list(LAYOUTS).index(name)).center())


def offered_tabs(user):
    tabs = user.window.layout_tabs.tabs
    return {tabs.tabText(index) for index in range(tabs.count()) if tabs.isTabVisible(index)}


def test_tabs_arrange_the_panels_and_follow_the_world(user):
    click_tab(user, "Fly")
    assert open_panels(user) == {"Fly"}
    assert "Fit" not in offered_tabs(user)
    user.open_bundled("curve-fit")
    assert "Fit" in open_panels(user) & offered_tabs(user)
    assert "Fly" not in offered_tabs(user)


def test_a_panel_says_what_it_shows_and_has_its_title_once(user):
    docks = user.window.docks
    assert all(panel.about for panel in docks.panels.values())
    assert docks.widgets["World"].heading(999) == "World: the brain at work"
    assert docks.widgets["World"].heading(60) == "World"
    assert "Experiment" not in docks.widgets["Experiment"].heading(999)  # its tab says so


def test_an_arrangement_of_the_first_release_is_restored(user):
    user.quit()
    shutil.copy(Path(__file__).parents[1] / "samples/37768b5/window.ini", data_folder())
    user.launch()
    window = user.window
    inspect = {"Population", "Experiment", "World", "Compare", "Weights", "Network", "Surgery"}
    assert open_panels(user) == inspect | {"Neurons", "Attractors"}
    assert window.layout_tabs.y() > window.toolbar.geometry().bottom()
    assert window.layout_tabs.isVisible()
    assert not window.lessons.isVisible()
    user.window.docks.bring_forward("Generation")
    assert not window.docks.widgets["Generation"].isFloating()
    click_tab(user, "Selection")
    assert window.docks.panels["Generation"].width() > window.width() / 2


def test_selection_is_one_click_from_the_welcome_screen(user):
    user.window.welcome.appear()
    user.window.tick()
    user.click(user.window.welcome.selection_button)
    panel = user.window.docks.panels["Generation"]
    user.until(lambda: panel.tiles.board and not panel.notice.isVisible())
    assert panel.tiles.isVisible()
    assert not user.window.welcome.isVisible()


def test_every_world_with_a_task_has_a_card_and_they_move(user):
    welcome = user.window.welcome
    worlds = [load(path).experiment.world for path in bundled_presets().values()]
    shown = [load(card.starter.path).experiment.world.kind for card in welcome.cards]
    assert sorted(shown) == sorted({world.kind for world in worlds if Task.of(world)})
    assert max(len(card.starter.description) for card in welcome.cards) < 100  # three lines
    welcome.appear()
    picture = welcome.cards[0].picture
    user.until(lambda: picture.scene)
    first = picture.grab().toImage()
    user.until(lambda: picture.grab().toImage() != first)


def test_layout_tabs_close_ranks_when_some_go(user):
    tabs = user.window.layout_tabs.tabs
    for name in ("creature", "seeker"):
        user.window.welcome._open(bundled_presets()[name], evolves=False)
        user.window.tick()
        boxes = [tabs.tabRect(index) for index in range(tabs.count()) if tabs.isTabVisible(index)]
        assert [box.left() for box in boxes[1:]] == [box.right() + 1 for box in boxes[:-1]]
        assert boxes[-1].right() < tabs.width()


def test_the_hill_is_climbed_before_any_kernel_can_run(user, monkeypatch):
    monkeypatch.setattr(Precompilation, "progress_of", lambda *_: (0, 9))
    assert user.panel("Equilibria").notice.text() == "Getting ready…"
    user.window.welcome.appear()
    hill = user.window.welcome.hill
    first, start = hill.grab().toImage(), height_at(hill.genes).max()
    user.until(lambda: hill.grab().toImage() != first)
    while hill.generation < 12:
        hill.breed()
    assert height_at(hill.genes).max() > start


def test_an_empty_panel_offers_the_next_step(user):
    user.open_bundled("lander-champion")
    notice = user.panel("Population").notice
    assert "one brain" in notice.text()
    user.click(notice.button)
    user.until(lambda: user.generations_done and not notice.isVisible())
    user.open_bundled("circuit-switch")
    user.click(user.panel("Population").notice.button)
    assert user.window.welcome.isVisible()
    for panel in user.window.docks.panels.values():
        assert user.window.commands[panel.next_step()]


def test_autosaves_are_listed_by_experiment_time_and_score(user):
    user.evolve(3)
    user.until(lambda: [len(RunFile.open(p).run.history) for p in autosaves.autosaves()] == [3])
    champion = RunFile.open(autosaves.autosaves()[0]).run.history.champion
    (autosaves.autosave_folder() / "damaged.nlrun").write_text("not a run")
    menu = user.window.commands.menus["Open Autosaved Run"]
    menu.aboutToShow.emit()
    run, damaged = sorted(action.text() for action in menu.actions())
    score = f"{champion.validation:.3g}"
    assert re.match(rf"Lunar lander, seed 1, .* \d\d:\d\d: 3 generations, fitness {score}", run)
    assert damaged == "damaged"


@pytest.mark.parametrize("name", ["lander-champion", "walker-champion", "two-spirals-champion"])
def test_no_label_is_cut_off_at_1366_by_768(user, name):
    window, faults = user.window, []
    user.open_bundled(name)
    experiment = load(name).experiment
    views = [title for title, layout in LAYOUTS.items() if layout.is_offered(experiment)]
    for height in (740, 768):
        for view in [*views, "welcome"]:
            window.resize(1366, height)
            window.welcome.appear() if view == "welcome" else window.docks.use_layout(view)
            for _ in range(4):
                window.tick()
                QApplication.processEvents()
            for _ in range(4):  # a text that has just arrived takes a few rounds to get its room
                QApplication.processEvents()
            faults += [(view, height, fault) for fault in cut_off(window, 1366, height)]
        assert window.welcome.grid.height() <= window.welcome.grid.parent().height()  # no scrolling
        window.projector.toggle()
        if window.projector.is_on:  # as on such a screen, whatever this one's size
            window.showNormal()
            window.theme.set_scale(768 / 560)
    assert faults == []


def test_a_label_without_room_is_noticed(user):
    label = Text("Far too long for its room")
    label.setParent(user.window)
    label.resize(30, 30)
    label.show()
    assert cut_off(user.window, 1366, 740) == ["label 'Far too long for its room'"]


def test_a_world_that_is_still_compiling_has_no_score_and_is_not_flown(user, monkeypatch):
    user.until(lambda: user.verdict)
    with monkeypatch.context() as patch:
        patch.setattr(Precompilation, "progress_of", lambda *_: (0, 9))
        user.start_opening(bundled_presets()["seeker"])
        user.window.tick()
        assert user.verdict == ""
        assert user.panel("Fly").control.yours is None  # that would hold the window up
    user.until(lambda: user.panel("Fly").control.yours)


def test_a_layout_that_does_not_suit_the_first_experiment_is_not_restored(user):
    user.open_bundled("lander-map")
    assert "Map" in open_panels(user)
    user.quit()
    user.launch()
    assert "Map" not in open_panels(user)


@pytest.mark.parametrize("word", ["lander ", "月"])
def test_a_long_description_is_shortened_with_or_without_spaces(user, word):
    user.open_preset(replace(load("lander"), description=word * 700))
    shown = user.panel("Experiment").description
    user.until(lambda: shown.text().endswith(f"{word.strip()} …"))
    assert 590 < len(shown.text()) < 610
