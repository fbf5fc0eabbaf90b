"""Buttons that open menus, and menus that are filled afresh each time they open."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton, QWidget

from neurolab.gui.widgets.basic import literal, tooltip


class MenuButton(QToolButton):
    """Opens a menu above itself. `fill` adds the menu's entries each time it opens."""

    def __init__(self, name: str, tip: str, fill: Callable[[QMenu], None]) -> None:
        super().__init__(autoRaise=True)
        self.setAccessibleName(name)
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.entries, self._fill = QMenu(self), fill
        self.clicked.connect(self._open)

    def show_choice(self, text: str) -> None:
        self.setText(f"{literal(text)} ▾")

    def _open(self) -> None:
        self.entries.clear()
        self._fill(self.entries)
        self.entries.popup(self.mapToGlobal(QPoint(0, -self.entries.sizeHint().height())))


def menu_button(text: str, tip: str, menu: QMenu) -> QPushButton:
    """Return an ordinary button that opens a menu below itself."""
    made = QPushButton(text)
    made.setAccessibleName(text)
    made.setToolTip(tooltip(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setMenu(menu)
    return made


def refilled_menu(parent: QWidget, fill: Callable[[QMenu], None]) -> QMenu:
    """Return a menu to which `fill` adds the entries each time it opens."""
    menu = QMenu(parent)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    return menu


def add_choice(menu: QMenu, text: str, is_chosen: bool, choose: Callable[[], object]) -> None:
    """Add an entry that is ticked if it is the current choice."""
    action = menu.addAction(literal(text), choose)
    action.setCheckable(True)
    action.setChecked(is_chosen)
