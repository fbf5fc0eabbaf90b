"""The menus, shortcuts and help all come from the command table."""

from neurolab.gui.shell import menus
from neurolab.gui.shell.command import Command


def test_one_row_brings_a_menu_entry_a_key_and_help(user, monkeypatch):
    calls, rows_of = [], menus.run_menu
    row = Command("&Wave", "Ctrl+U", "Say hello", lambda: calls.append(1))
    monkeypatch.setattr(menus, "run_menu", lambda parts: [*rows_of(parts), row])
    user.quit()
    user.launch()
    window = user.window
    action = window.commands["Wave"]
    assert action in window.commands.menus["Run"].actions()
    assert action.shortcut().toString() == "Ctrl+U"
    assert "| Wave | Say hello |" in window.commands.shortcuts_page()
    user.press("Wave")
    assert calls == [1]


def test_a_submenu_lists_its_entries_once_however_often_it_opens(user):
    closable = [title for title in user.panel_titles if title != "Fitness"]  # the timeline stays
    for title, panels in (("Panels", closable), ("Export Panel as PNG", user.panel_titles)):
        menu = user.window.commands.menus[title]
        for _ in range(2):
            menu.aboutToShow.emit()
        groups = [action.menu() for action in menu.actions() if action.menu()] or [menu]
        listed = [action.text() for group in groups for action in group.actions()]
        assert listed == panels
