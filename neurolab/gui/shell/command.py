"""The types of row in the command table."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QMenu

# On macOS, Qt's Ctrl is Command and its Meta is Control. The system keeps these keys for switching
# applications, minimising, closing, and showing the desktop.
_MAC_KEYS = {"Ctrl+Tab": "Meta+Tab", "Ctrl+M": "Meta+M", "Ctrl+W": "Meta+W", "F11": "Ctrl+Meta+F"}


@dataclass(frozen=True)
class Command:
    """One thing that the user can do, with its menu entry, shortcut, help and icon."""

    text: str  # & marks the menu's access key
    keys: str
    tip: str
    run: Callable[[], object]
    icon: str = ""  # a name in Material Design Icons
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None
    visible: Callable[[], bool] = lambda: True
    current_text: Callable[[], str] = lambda: ""  # shown in place of `text`, unless it is empty
    is_for_sharing: bool = False  # whether the header's Share button lists it

    @property
    def shortcut(self) -> str:
        return _MAC_KEYS.get(self.keys, self.keys) if sys.platform == "darwin" else self.keys


@dataclass(frozen=True)
class Submenu:
    """A submenu whose entries are rebuilt each time it opens."""

    text: str
    fill: Callable[[QMenu], None]


Rows = list[Command | Submenu | None]  # None is a separator
