"""The four workspaces, the panels' headers, the command search, and the first sight of a run."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from neurolab.core.folders import data_folder
from neurolab.gui.shell.workspaces import WORKSPACES
from neurolab.gui.widgets.basic import Text
from scripts._clipping import cut_off

SAMPLES = Path(__file__).parents[1] / "samples"
FIRST_SIGHT = {"Experiment", "World", "Weights", "Neurons", "Fitness"}


def on_screen(user):
    """Return the titles of the panels that are in front."""
    QApplication.processEvents()
    docks = user.window.docks.widgets
    return {title for title, dock in docks.items() if not dock.visibleRegion().isEmpty()}


def offered(user):
    """Return the titles of the current workspace's panels, including those behind tabs."""
    return {title for title, dock in user.window.docks.widgets.items() if not dock.isHidden()}


def header_of(user, title):
    return user.window.docks.widgets[title].header


def search_results(user, words):
    search = user.window.search
    search.query.setText(words)
    items = map(search.results.topLevelItem, range(search.results.topLevelItemCount()))
    return [item.text(0) for item in items]


def test_a_click_on_a_slider_takes_its_handle_there_in_one_edit(user):
    gravity = user.find("Gravity slider", "Experiment")
    end = QPoint(gravity.width() - 2, gravity.height() // 2)
    user.qtbot.mouseClick(gravity, Qt.MouseButton.LeftButton, pos=end)
    assert gravity.value() == gravity.maximum()
    assert user.text("Experiment").splitlines()[-2] == "Gravity\xa0•"
    user.undo()
    assert user.text("Experiment").splitlines()[-2:] == ["Gravity", "10 m/s²"]


def test_a_new_run_shows_a_large_world_and_three_sliders_that_mark_changes(user):
    assert on_screen(user) == FIRST_SIGHT
    picture = user.find("World", "World")
    assert picture.width() * picture.height() >= 1366 * 740 / 3
    sliders = ["Population size", "100", "Mutation size", "0.6", "Gravity", "10 m/s²"]
    assert user.text("Experiment").splitlines()[1:] == sliders
    user.qtbot.keyClick(user.find("Gravity slider", "Experiment"), Qt.Key.Key_Up)
    assert user.text("Experiment").splitlines()[-2:] == ["Gravity\xa0•", "11 m/s²"]
    user.find_command("wind")
    user.qtbot.keyClicks(QApplication.focusWidget(), "3\r")
    marked = [line for line in user.text("Experiment").splitlines() if line.endswith("•")]
    assert marked == ["Gravity (m/s²)\xa0•", "Wind (m/s²)\xa0•"]
    user.push("‹ Main settings", "Experiment")
    assert user.button("All settings, 1 changed ›", "Experiment")
    user.undo()
    user.undo()
    assert user.text("Experiment").splitlines()[1:] == sliders


def test_each_workspace_offers_what_suits_the_world_above_the_timeline(user):
    def everything_offered():
        titles = set()
        for name, button in user.window.header.workspaces.items():
            if button.isEnabled():
                user.go_to(name)
                assert "Fitness" in on_screen(user)
                titles |= offered(user)
        return titles

    special = {"Fly", "Draw", "Race", "Fit", "Code", "Map", "State space", "Surgery"}
    assert everything_offered() & special == {"Fly", "State space", "Surgery"}
    user.open_bundled("curve-fit")
    assert everything_offered() & special == {"Fit", "Surgery"}
    user.open_bundled("circuit-switch")
    assert {"Circuit", "State space"} <= on_screen(user)
    assert not user.window.header.workspaces["Evolve"].isEnabled()
    assert everything_offered() & special == {"State space"}


def test_tabs_change_panels_and_any_panel_can_be_maximised(user):
    user.click(header_of(user, "Weights").tabs["Network"])
    assert on_screen(user) == FIRST_SIGHT - {"Weights"} | {"Network"}
    user.click(header_of(user, "Network").maximise)
    assert on_screen(user) == {"Network", "Fitness"}
    assert user.panel("Network").width() > 1300
    user.qtbot.keyClick(user.window, Qt.Key.Key_Escape)
    assert on_screen(user) == FIRST_SIGHT - {"Weights"} | {"Network"}
    user.find_command("surgery")
    assert user.window.header.workspaces["Understand"].isChecked()
    user.find_command("study")
    assert on_screen(user) == {"Study", "Study results", "Fitness"}
    user.click(header_of(user, "Study").tabs["Compare"])
    assert on_screen(user) == {"Compare", "Fitness"}
    user.go_to("Evolve")
    assert "Network" in on_screen(user)


def close_panel(user, title):
    """Choose Close from the menu of a panel's header."""
    next(each for each in header_of(user, title).actions() if each.text() == "Close").trigger()
    user.window.tick()


def test_a_maximised_panel_stays_so_on_the_projector_and_gives_way_when_closed(user):
    user.click(header_of(user, "Weights").maximise)
    for _ in ("enter", "leave"):
        user.press("Projector")
        assert on_screen(user) == {"Weights", "Fitness"}
    close_panel(user, "Weights")
    assert on_screen(user) == FIRST_SIGHT - {"Weights"} | {"Network"}


def test_type_has_its_usual_size_again_after_the_projector(user):
    user.go_to("Understand")
    user.go_to("Evolve")
    buttons = [header_of(user, "Surgery").tabs["Surgery"], user.window.welcome.learn.button]
    user.press("Choose an Experiment")
    sizes = [each.font().pointSizeF() for each in buttons]
    user.press("Projector")
    assert all(each.font().pointSizeF() > max(sizes) for each in buttons)
    user.press("Projector")
    assert [each.font().pointSizeF() for each in buttons] == sizes


def test_a_workspace_with_every_panel_closed_says_how_to_get_them_back(user):
    def is_advised():
        labels = user.window.docks.findChildren(Text)
        return any("Reset Workspace" in each.text() and each.isVisible() for each in labels)

    for title in offered(user) - {"Fitness"}:
        assert not is_advised()
        close_panel(user, title)
    assert is_advised()
    user.press("Reset Workspace")
    user.window.tick()
    assert on_screen(user) == FIRST_SIGHT
    assert not is_advised()


def test_the_search_shows_a_panel_from_the_welcome_screen(user):
    user.press("Choose an Experiment")
    user.find_command("weights")
    assert on_screen(user) == FIRST_SIGHT


def test_all_settings_stay_on_show_when_a_setting_brings_other_panels(user):
    user.push("All settings ›", "Experiment")
    user.choose(user.panel("Experiment").kinds["optimizer"], "map-elites")
    user.until(lambda: "Map" in offered(user))
    assert user.button("‹ Main settings", "Experiment").isVisible()


def test_preferences_of_the_first_release_open_in_the_first_sight(user):
    user.quit()
    shutil.copy(SAMPLES / "37768b5/window.ini", data_folder())
    user.launch()
    assert on_screen(user) == FIRST_SIGHT


def test_the_search_finds_everything_that_the_released_window_had(user):
    user.press("Find a Command")
    lines = (SAMPLES / "f2820c5/window.txt").read_text("utf-8").splitlines()
    missing = []
    for line in lines[1:]:
        old_name, _, new_name = line.partition(" -> ")
        if (new_name or old_name) not in search_results(user, new_name or old_name)[:6]:
            missing.append(line)
    assert len(lines) > 100
    assert missing == []
    assert search_results(user, "Lander: fuel against precision") == ["lander-front"]
    assert search_results(user, "no such thing") == []
    user.qtbot.keyClick(user.window.search, Qt.Key.Key_Escape)


@pytest.mark.parametrize("name", ["lander-champion", "walker-champion", "two-spirals-champion"])
def test_no_label_is_cut_off_at_1366_by_768(user, name):
    window, faults = user.window, []
    user.open_bundled(name)
    for height in (740, 768):
        for view in [*WORKSPACES, "welcome"]:
            window.resize(1366, height)
            window.welcome.appear() if view == "welcome" else window.docks.go_to(view)
            for _ in range(4):
                window.tick()
                QApplication.processEvents()
            for _ in range(4):  # a text that has just arrived takes a few rounds to get its room
                QApplication.processEvents()
            faults += [(view, height, fault) for fault in cut_off(window, 1366, height)]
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
