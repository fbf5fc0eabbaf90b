"""The commands of the View menu."""

from functools import partial

from neurolab.gui.shell.command import Command, Rows, Submenu
from neurolab.gui.shell.layouts import LAYOUTS
from neurolab.gui.shell.menus.parts import WindowParts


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
        *(
            Command(
                f"{name} Layout", layout.keys, layout.purpose, partial(parts.docks.use_layout, name)
            )
            for name, layout in LAYOUTS.items()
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
            on_projector=True,
        ),
        Command("&Reset Layout", "", "Put the panels back", parts.docks.reset),
        None,
        Submenu("Pa&nels", parts.docks.list_panels),
    ]
