"""A quiet button that opens a menu."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QToolButton

from neurolab.gui.widgets.basic import tooltip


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
        self.setText(f"{text.replace('&', '&&')} ▾")

    def _open(self) -> None:
        self.entries.clear()
        self._fill(self.entries)
        self.entries.popup(self.mapToGlobal(QPoint(0, -self.entries.sizeHint().height())))


def add_choice(menu: QMenu, text: str, is_chosen: bool, choose: Callable[[], object]) -> None:
    """Add an entry that is ticked if it is the current choice."""
    action = menu.addAction(text.replace("&", "&&"), choose)
    action.setCheckable(True)
    action.setChecked(is_chosen)
