"""The commands of the Help menu."""

from functools import partial

from neurolab import __version__
from neurolab.gui.dialogs.messages import Button
from neurolab.gui.shell.command import Command, Rows
from neurolab.gui.shell.menus.parts import WindowParts


def help_menu(parts: WindowParts) -> Rows:
    about = f"neurolab {__version__}\nWatch small neural networks evolve. MIT licence."
    return [
        Command(
            "&Find a Command…",
            "Ctrl+K",
            "Search all commands, panels, settings and examples",
            parts.search.appear,
        ),
        Command(
            "&Help",
            "F1",
            "The manual, and what this panel shows",
            lambda: parts.help.explain_panel(
                "" if parts.welcome.isVisible() else parts.docks.focused()
            ),
        ),
        Command("&Tutorial", "", "Your first half hour", partial(parts.help.show_page, "Tutorial")),
        Command("&Shortcuts", "", "Every key", partial(parts.help.show_page, "Shortcuts")),
        Command("&Glossary", "", "What the words mean", partial(parts.help.show_page, "Glossary")),
        Command(
            "&About",
            "",
            "Version and licence",
            lambda: parts.messages.ask(about, Button.Ok, Button.Ok),
        ),
    ]
