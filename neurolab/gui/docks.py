"""Panels as docks, and where they go."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget

from neurolab.gui.panels import PANELS
from neurolab.gui.panels.base import Context, Panel

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
# Columns from the left: a share of the width, and from the top each stack of tabs with its share.
Layout = list[tuple[float, list[tuple[float, list[str]]]]]
DEFAULT_LAYOUT: Layout = [
    (0.21, [(1.0, ["Experiment", "Library"])]),
    (0.46, [(0.63, ["World", "Compare"]), (0.37, ["Fitness"])]),
    (0.33, [(0.45, ["Weights", "Network"]), (0.55, ["Neurons", "Population", "Surgery"])]),
]


class Docks:
    def __init__(self, window: QMainWindow, context: Context) -> None:
        self._window = window
        self.panels: dict[str, Panel] = {kind.title: kind(context) for kind in PANELS}
        self.widgets = {title: QDockWidget(title, window) for title in self.panels}
        self._seen: set[str] = set()
        window.setDockNestingEnabled(True)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        for title, dock in self.widgets.items():
            dock.setObjectName(title)
            dock.setWidget(self.panels[title])
            # A dock behind another's tab says that it is visible; only this signal knows better.
            dock.visibilityChanged.connect(lambda seen, title=title: self._note(title, seen))

    def refresh(self) -> None:
        for title in list(self._seen):
            self.panels[title].refresh()

    def restyle(self) -> None:
        for panel in self.panels.values():
            panel.restyle()

    def raise_floating(self) -> None:
        for dock in self.widgets.values():
            if dock.isFloating() and dock.isVisible():
                dock.raise_()

    def close_down(self) -> None:
        for panel in self.panels.values():
            panel.close_down()

    def bring_forward(self, title: str) -> Panel:
        self.widgets[title].show()
        self.widgets[title].raise_()
        self.panels[title].refresh()
        return self.panels[title]

    def reset(self) -> None:
        self.arrange(DEFAULT_LAYOUT)

    def arrange(self, layout: Layout) -> None:
        window, docks = self._window, self.widgets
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
        window.resizeDocks(heads, [int(share * window.width()) for share, _ in layout], ACROSS)

    def _note(self, title: str, seen: bool) -> None:
        (self._seen.add if seen else self._seen.discard)(title)
