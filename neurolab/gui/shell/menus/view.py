"""The commands of the View menu."""

from functools import partial

from neurolab.gui.shell.command import Command, Rows, Submenu
from neurolab.gui.shell.menus.parts import WindowParts
from neurolab.gui.shell.workspaces import WORKSPACES


def view_menu(parts: WindowParts) -> Rows:
    theme, cursor = parts.theme, parts.lab.playback.cursor
    return [
        Command(
            "&Play Episode",
            "Space",
            "Play or pause the episode",
            cursor.toggle,
            checked=lambda: cursor.playing,
        ),
        Command("Frame &Back", ",", "One step back", lambda: cursor.seek(cursor.frame - 1)),
        Command("Frame &Forward", ".", "One step on", lambda: cursor.seek(cursor.frame + 1)),
        None,
        Command(
            "&Dark Theme",
            "Ctrl+D",
            "Dark or light",
            lambda: theme.set_dark(not theme.is_dark),
            checked=lambda: theme.is_dark,
        ),
        None,
        *(_workspace_command(parts, name) for name in WORKSPACES),
        None,
        Command(
            "&Maximise Panel",
            "Ctrl+Shift+M",
            "Give the panel that you are in the whole window, or put the others back",
            parts.docks.toggle_maximised,
            checked=lambda: parts.docks.is_maximised,
        ),
        Command(
            "Next Pane&l", "Ctrl+Tab", "Move the keyboard to the next panel", parts.docks.focus_next
        ),
        Command(
            "Pro&jector",
            "F11",
            "Full screen, with large type",
            parts.projector.toggle,
            "projector-screen",
            checked=lambda: parts.projector.is_on,
        ),
        Command("&Reset Workspace", "", "Put the panels back", parts.docks.reset),
        None,
        Submenu("Pa&nels", parts.docks.list_panels),
    ]


def _workspace_command(parts: WindowParts, name: str) -> Command:
    workspace = WORKSPACES[name]
    return Command(
        f"{name} Workspace",
        workspace.keys,
        workspace.purpose,
        partial(parts.docks.go_to, name),
        enabled=lambda: workspace.suits(parts.lab.document.experiment),
        checked=lambda: parts.docks.workspace == name and not parts.docks.shows_lesson,
    )
