"""Building the menus and shortcuts from the table of commands."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QMainWindow,
    QMenu,
    QTabBar,
    QWidget,
)

from neurolab.gui.shell.command import Command, Rows, Submenu
from neurolab.gui.theme import Theme
from neurolab.gui.widgets.basic import tooltip


class CommandActions:
    """The menus and QActions made from the command table. Index it by a command's name."""

    def __init__(
        self,
        window: QMainWindow,
        theme: Theme,
        attempt: Callable[[Callable[[], object]], None],
    ) -> None:
        self._window, self._theme, self._attempt = window, theme, attempt
        self.rows: dict[QAction, Command] = {}
        self.menus: dict[str, QMenu] = {}  # includes submenus
        self._named: dict[str, QAction] = {}

    def add_menus(self, table: Mapping[str, Rows]) -> None:
        for title, rows in table.items():
            menu = self.menus[plain_name(title)] = self._window.menuBar().addMenu(title)
            for row in rows:
                if row is None:
                    menu.addSeparator()
                elif isinstance(row, Submenu):
                    submenu = self.menus[plain_name(row.text)] = menu.addMenu(row.text)
                    submenu.aboutToShow.connect(partial(_refill, submenu, row))
                else:
                    menu.addAction(self._make(row))

    def lend_plain_keys(self, focused: QWidget | None) -> None:
        """Turn off the Space, Left and Right shortcuts while a control needs those keys.

        A control needs them if the user has moved the focus to it by keyboard.
        """
        is_control = isinstance(focused, QAbstractButton | QAbstractSlider | QComboBox | QTabBar)
        lends = is_control and not QApplication.mouseButtons()
        for action, command in self.rows.items():
            if command.keys in ("Space", "Left", "Right"):
                action.setShortcut(QKeySequence("" if lends else command.keys))

    def __getitem__(self, name: str) -> QAction:
        return self._named[name]

    def shortcuts_page(self) -> str:
        """Return the manual's page of keyboard shortcuts, in Markdown."""
        lines = [
            "# Shortcuts",
            "",
            "Look here for the key of a command. For any other command, press `Ctrl+K` and type its"
            " name.",
            "",
            "| Key | Command | What it does |",
            "|---|---|---|",
        ]
        for command in self.rows.values():
            keys = _key_names(command)
            if keys:
                lines.append(f"| `{keys}` | {plain_name(command.text)} | {command.tip} |")
        return "\n".join(lines)

    def refresh(self) -> None:
        for action, command in self.rows.items():
            action.setText(command.current_text() or command.text)
            action.setVisible(command.visible())
            action.setEnabled(command.enabled())
            if command.checked:
                action.setChecked(command.checked())

    def restyle(self) -> None:
        for action, command in self.rows.items():
            if command.icon:
                action.setIcon(self._theme.icon(command.icon))

    def _make(self, command: Command) -> QAction:
        action = QAction(command.text, self._window)
        action.setCheckable(command.checked is not None)
        action.setShortcut(QKeySequence(command.shortcut))
        keys = _key_names(command)
        action.setToolTip(tooltip(f"{command.tip} ({keys})" if keys else command.tip))
        action.triggered.connect(lambda: self._run(command))
        self._window.addAction(action)  # shortcuts work even where the menu bar is hidden
        self.rows[action] = command
        self._named[plain_name(command.text)] = action
        return action

    def _run(self, command: Command) -> None:
        # Commit any value that has been typed but not yet entered, before the command runs.
        if isinstance(field := QApplication.focusWidget(), QAbstractSpinBox | QLineEdit):
            field.clearFocus()
        self._attempt(command.run)
        self.refresh()


def plain_name(text: str) -> str:
    """Return a menu entry's text as the user reads it, without its access key or ellipsis."""
    return re.sub("&(.)", r"\1", text).rstrip("…")


def _key_names(command: Command) -> str:
    return QKeySequence(command.shortcut).toString(QKeySequence.SequenceFormat.NativeText)


def _refill(menu: QMenu, row: Submenu) -> None:
    for submenu in menu.findChildren(QMenu):
        submenu.deleteLater()
    menu.clear()
    row.fill(menu)
