"""The commands of the View menu."""

from functools import partial

from neurolab.gui.shell.command import Command, Rows, Submenu
from neurolab.gui.shell.menus.parts import WindowParts
from neurolab.gui.shell.workspaces import WORKSPACES
from neurolab.lab.time_cursor import TimeCursor


def view_menu(parts: WindowParts) -> Rows:
    theme, lab, docks = parts.theme, parts.lab, parts.docks

    def cursor() -> TimeCursor:
        """Return the comparison's clock if that is what the user is watching, or else World's."""
        comparison = lab.comparison
        is_compared = comparison.is_watched and comparison.clock is not None
        if is_compared and (docks.focused() == "Compare" or not docks.widgets["World"].isVisible()):
            return comparison.cursor
        return lab.playback.cursor

    return [
        Command(
            "&Play Episode",
            "Space",
            "Play or pause the episode",
            lambda: cursor().toggle(),
            checked=lambda: cursor().playing,
        ),
        Command("Frame &Back", ",", "One step back", lambda: cursor().seek(cursor().frame - 1)),
        Command("Frame &Forward", ".", "One step on", lambda: cursor().seek(cursor().frame + 1)),
        None,
        Command(
            "&Dark Theme",
            "Ctrl+D",
            "Dark or light",
            lambda: theme.set_dark(not theme.is_dark),
            checked=lambda: theme.is_dark,
        ),
        Command(
            "Li&ght Theme",
            "",
            "Dark text on white",
            lambda: theme.set_dark(False),
            checked=lambda: not theme.is_dark,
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
