"""The search over every command, panel, setting and example of the window."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import cast

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHeaderView,
    QLineEdit,
    QMainWindow,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
)

from neurolab.files.bundled import bundled_headings, bundled_presets
from neurolab.gui.panels import PANELS
from neurolab.gui.panels.run.experiment import ExperimentPanel
from neurolab.gui.shell.actions import CommandActions, plain_name
from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.documents import Documents
from neurolab.gui.style import GAP
from neurolab.gui.widgets.basic import Text, capitalised, column
from neurolab.gui.widgets.forms import heading_of
from neurolab.lab.lab import Lab

_KEYS_OF_THE_LIST = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


@dataclass(frozen=True)
class SearchResult:
    """Something that the search can find, and what choosing it does."""

    name: str
    place: str  # where the user would otherwise find it
    about: str
    choose: Callable[[], object]
    keys: str = ""
    is_enabled: bool = True

    def rank(self, words: list[str]) -> int | None:
        """Return how well this matches the typed words, where 0 is best, or None if it does not."""
        name = self.name.casefold()
        if not all(word in f"{name} {self.place} {self.about}".casefold() for word in words):
            return None
        if name.startswith(typed := " ".join(words)):
            return int(name != typed)
        return 2 if all(word in name for word in words) else 3


class CommandSearch(QFrame):
    """A pop-up in which the user types a few letters, and chooses from what matches."""

    def __init__(
        self,
        window: QMainWindow,
        lab: Lab,
        commands: CommandActions,
        docks: Docks,
        documents: Documents,
    ) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setObjectName("search")
        self._window, self._lab, self._commands = window, lab, commands
        self._docks, self._documents = docks, documents
        self._everything: list[SearchResult] = []
        self._found: list[SearchResult] = []
        self.query = QLineEdit(placeholderText="Type a command, a panel, a setting or an example")
        self.query.setAccessibleName("Find a command")
        self.query.textChanged.connect(self._list_matches)
        self.query.installEventFilter(self)
        self.results = QTreeWidget(columnCount=3)
        self.results.setHeaderHidden(True)
        self.results.setRootIsDecorated(False)
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.results.setUniformRowHeights(True)
        self.results.header().setStretchLastSection(False)
        self.results.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.results.itemClicked.connect(self._choose)
        self.results.currentItemChanged.connect(self._explain)
        self.about = Text(faint=True, wrap=True, elastic=True)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self.query, self.results, self.about, grow=self.results, margin=GAP))

    def appear(self) -> None:
        self._everything = [
            *self._menu_entries(),
            *self._panels(),
            *self._settings(),
            *self._examples(),
        ]
        line, window = self.fontMetrics().height(), self._window
        self.about.setFixedHeight(2 * line + 4)
        for index, lines in ((1, 12), (2, 7)):
            self.results.setColumnWidth(index, lines * line)
        self.resize(min(42 * line, window.width()), min(27 * line, window.height() - 4 * line))
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, 4 * line)))
        self.query.clear()
        self._list_matches()
        self.show()
        self.query.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if event.key() in _KEYS_OF_THE_LIST:
            QApplication.sendEvent(self.results, event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        else:
            return False
        return True

    def _menu_entries(self) -> Iterator[SearchResult]:
        commands = self._commands
        commands.refresh()
        for title in self._window.menuBar().actions():
            place = f"{plain_name(title.text())} menu"
            for action in commands.menus[plain_name(title.text())].actions():
                name = plain_name(action.text())
                if command := commands.rows.get(action):
                    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                    yield SearchResult(
                        name, place, command.tip, action.trigger, keys, action.isEnabled()
                    )
                elif submenu := commands.menus.get(name):
                    yield SearchResult(
                        name, place, "Choose from a list", partial(self._pop, submenu)
                    )

    def _panels(self) -> Iterator[SearchResult]:
        for title, kind in PANELS.items():
            show = partial(self._docks.bring_forward, title)
            yield SearchResult(title, "Panel", capitalised(kind.about), show)

    def _settings(self) -> Iterator[SearchResult]:
        for section, settings in self._lab.document.experiment.sections().items():
            place = f"{heading_of(section)} setting"
            for described in settings.describe():
                key = f"{section}.{described.name}"
                about = f"{described.help} In files: {key}."
                yield SearchResult(described.label, place, about, partial(self._show_setting, key))

    def _examples(self) -> Iterator[SearchResult]:
        for name, path in bundled_presets().items():
            open_it = partial(self._documents.open, path)
            title, _ = bundled_headings()[name]
            yield SearchResult(name, "Example", f"Open the bundled preset “{title}”", open_it)

    def _show_setting(self, key: str) -> None:
        cast(ExperimentPanel, self._docks.bring_forward("Experiment")).show_setting(key)

    def _pop(self, menu: QMenu) -> None:
        menu.popup(self.pos())

    def _list_matches(self) -> None:
        words = self.query.text().casefold().split()
        ranks = {each: each.rank(words) for each in self._everything}
        found = [each for each, rank in ranks.items() if rank is not None]
        # What was typed in full comes first even if it is disabled, or Enter would run another.
        self._found = sorted(
            found, key=lambda each: (ranks[each] != 0, not each.is_enabled, ranks[each])
        )
        self.results.clear()
        faint = self.palette().placeholderText()
        for each in self._found:
            item = QTreeWidgetItem(self.results, [each.name, each.place, each.keys])
            for index in range(1 if each.is_enabled else 0, 3):
                item.setForeground(index, faint)
        if first := self.results.topLevelItem(0):
            self.results.setCurrentItem(first)
        self._explain()

    def _current(self) -> SearchResult | None:
        row = self.results.currentIndex().row()
        return self._found[row] if 0 <= row < len(self._found) else None

    def _explain(self) -> None:
        if (result := self._current()) is None:
            self.about.setText("Nothing matches. Press Esc and then F1 to search the manual.")
        else:
            self.about.setText(result.about if result.is_enabled else f"Not now. {result.about}")

    def _choose(self) -> None:
        if (result := self._current()) and result.is_enabled:
            self.hide()
            self._lab.attempt(result.choose)
