"""The docks that hold the panels, and their arrangement in the window."""

from collections import ChainMap
from itertools import pairwise

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QMainWindow,
    QMenu,
    QStyle,
    QStyleOptionDockWidget,
    QTabWidget,
)

from neurolab.gui.panels import PANEL_GROUPS
from neurolab.gui.panels.base import Context, Panel
from neurolab.gui.shell.layouts import LAYOUTS, Columns
from neurolab.gui.widgets.basic import capitalised
from neurolab.lab.problems import Problems

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Dock(QDockWidget):
    """A dock that holds one panel.

    Its title bar describes the panel, and omits the title if a tab already shows it.
    """

    def __init__(self, panel: Panel, window: QMainWindow) -> None:
        super().__init__(panel.title, window)
        self._window, self._panel = window, panel
        self.setObjectName(panel.title)
        self.setWidget(panel)

    def heading(self, width: int) -> str:
        """Return the panel's title and description, or the title alone if both exceed `width`.

        The title is left out where a tab already shows it.
        """
        title, about = self._panel.title, self._panel.about
        has_tab = any(not each.isHidden() for each in self._window.tabifiedDockWidgets(self))
        if has_tab:
            long, short = capitalised(about), ""
        else:
            long = f"{title}: {about}" if about else title
            short = title
        return long if self.fontMetrics().horizontalAdvance(long) <= width else short

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.isFloating():
            super().paintEvent(event)
            return
        bar = QStyleOptionDockWidget()
        self.initStyleOption(bar)
        words = self.style().subElementRect(QStyle.SubElement.SE_DockWidgetTitleBarText, bar, self)
        bar.title = self.heading(words.width())
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_DockWidgetTitle, bar, painter, self)


class Docks(QObject):
    """Holds every panel in a dock, arranges the docks, and refreshes the visible panels."""

    arranged = Signal()  # emitted when a named layout is applied

    def __init__(self, window: QMainWindow, context: Context) -> None:
        super().__init__(window)
        self._window = window
        kinds = [kind for group in PANEL_GROUPS.values() for kind in group]
        self.panels: dict[str, Panel] = {kind.title: kind(context) for kind in kinds}
        self.widgets = {title: Dock(panel, window) for title, panel in self.panels.items()}
        self.layout = "Watch"
        self.is_projected = False
        self._seen: set[str] = set()
        window.setDockNestingEnabled(True)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        for title, dock in self.widgets.items():
            dock.toggleViewAction().triggered.connect(dock.raise_)
            # A dock behind another's tab claims to be visible. Only this signal tells the truth.
            dock.visibilityChanged.connect(lambda seen, title=title: self._note(title, seen))

    def refresh(self, problems: Problems) -> None:
        for title in list(self._seen):
            problems.guard(self.panels[title].catch_up)

    def restyle(self) -> None:
        for panel in self.panels.values():
            panel.restyle()

    def export_choices(self) -> dict[str, object]:
        return dict(ChainMap(*(panel.export_choices() for panel in self.panels.values())))

    def export_kinds(self) -> list[str]:
        """Return the names of the exports that the visible panels offer, most prominent first.

        The layout's main chart comes first, and the other panels follow from largest to smallest.
        """
        seen = [panel for title, panel in self.panels.items() if title in self._seen]
        main = LAYOUTS[self.layout].main_chart
        seen.sort(key=lambda panel: (panel.title != main, -panel.width() * panel.height()))
        return [kind for panel in seen for kind in panel.export_kinds]

    def list_panels(self, menu: QMenu) -> None:
        for group, kinds in PANEL_GROUPS.items():
            menu.addMenu(group).addActions(
                [self.widgets[kind.title].toggleViewAction() for kind in kinds]
            )

    def raise_floating(self) -> None:
        for dock in self.widgets.values():
            if dock.isFloating() and dock.isVisible():
                dock.raise_()

    def focused(self) -> str:
        """Return the title of the panel that has the keyboard focus, or ""."""
        widget = self._window.focusWidget()
        return next(
            (title for title, dock in self.widgets.items() if widget and dock.isAncestorOf(widget)),
            "",
        )

    def focus_next(self) -> None:
        titles = [title for title, dock in self.widgets.items() if not dock.isHidden()]
        if titles:
            following = titles.index(self.focused()) + 1 if self.focused() in titles else 0
            self.bring_forward(titles[following % len(titles)]).setFocus()

    def close_down(self) -> None:
        for panel in self.panels.values():
            panel.close_down()

    def bring_forward(self, title: str) -> Panel:
        self.widgets[title].show()
        self.widgets[title].raise_()
        self.panels[title].catch_up()
        return self.panels[title]

    def reset(self) -> None:
        layout = LAYOUTS[self.layout]
        self._arrange((self.is_projected and layout.projected) or layout.columns)

    def restore(self, arrangement: QByteArray) -> None:
        """Restore a saved arrangement. Panels that it does not mention stay closed."""
        for dock in self.widgets.values():
            dock.hide()
        if not self._window.restoreState(arrangement):
            self.reset()

    def show_only(self, titles: list[str]) -> None:
        """Show only these panels: the first large and highlighted, and the others beside it."""
        first, *others = titles
        layout: Columns = [(0.56, [(1.0, [first])])]
        if others:
            layout.append((0.44, [(1 / len(others), [title]) for title in others]))
        self._arrange(layout)
        self.panels[first].point_at(True)

    def use_layout(self, name: str) -> None:
        self.layout = name
        self.reset()
        self.arranged.emit()

    def _arrange(self, layout: Columns) -> None:
        window, docks = self._window, self.widgets
        for panel in self.panels.values():
            panel.point_at(False)
        for dock in docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        heads = [docks[stacks[0][1][0]] for _, stacks in layout]
        for head in heads:
            window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, head, ACROSS)
        for _, stacks in layout:
            fronts = [docks[titles[0]] for _, titles in stacks]
            for above, below in pairwise(fronts):
                window.splitDockWidget(above, below, DOWN)
            for front, (_, titles) in zip(fronts, stacks, strict=True):
                for title in titles[1:]:
                    window.tabifyDockWidget(front, docks[title])
                for title in titles:
                    docks[title].show()
                front.raise_()
            window.resizeDocks(fronts, [int(share * window.height()) for share, _ in stacks], DOWN)
        middle = heads[len(heads) // 2]
        # Put the unused panels, closed, behind the middle column's first panel. The View menu opens
        # them there.
        for title in docks.keys() - _titles(layout):
            window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, docks[title])
            window.tabifyDockWidget(middle, docks[title])
            docks[title].hide()
        middle.raise_()
        # Otherwise a toolbar control would take the focus, and with it Space and the arrow keys.
        self.panels[heads[0].objectName()].setFocus()
        window.resizeDocks(heads, [int(share * window.width()) for share, _ in layout], ACROSS)

    def _note(self, title: str, seen: bool) -> None:
        if seen:
            self._seen.add(title)
        else:
            self._seen.discard(title)


def _titles(layout: Columns) -> set[str]:
    return {title for _, stacks in layout for _, titles in stacks for title in titles}
