"""The commands of the Edit menu."""

from typing import Any, cast

from neurolab.gui.panels.run.code import CodePanel
from neurolab.gui.shell.command import Command, Rows
from neurolab.gui.shell.menus.parts import WindowParts
from neurolab.gui.shell.panel_pictures import PanelCopier
from neurolab.gui.widgets.basic import literal
from neurolab.lab.undo import Edit


def edit_menu(parts: WindowParts) -> Rows:
    history, copier = parts.lab.undo_history, PanelCopier(parts.window, parts.docks)

    def text(verb: str, edit: Edit[Any] | None) -> str:
        return f"&{verb} {literal(edit.name)}" if edit else ""

    return [
        Command(
            "&Undo Edit",
            "Ctrl+Z",
            "Undo the last edit",
            parts.documents.undo,
            enabled=lambda: history.next_undo is not None,
            current_text=lambda: text("Undo", history.next_undo),
        ),
        Command(
            "&Redo Edit",
            "Ctrl+Shift+Z",
            "Redo the edit that was last undone",
            parts.documents.redo,
            enabled=lambda: history.next_redo is not None,
            current_text=lambda: text("Redo", history.next_redo),
        ),
        None,
        Command(
            "&Copy Panel as a Picture",
            "Ctrl+Shift+C",
            "Copy the panel that you are in, to paste into a slide",
            copier.copy,
            enabled=lambda: not parts.welcome.isVisible(),
            current_text=lambda: f"&Copy Panel as a Picture ({copier.current})",
            is_for_sharing=True,
        ),
        Command(
            "&Find in Code…",
            "Ctrl+F",
            "Find words in the Python of your own world or brain",
            lambda: cast(CodePanel, parts.docks.bring_forward("Code")).find_bar.appear(),
            enabled=lambda: (
                parts.lab.shown_code.file is not None or bool(parts.lab.consent.withheld)
            ),
        ),
    ]
