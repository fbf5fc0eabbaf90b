"""The area in which docks are arranged, by a plan or by the user's hand."""

from collections.abc import Mapping
from itertools import pairwise

from PySide6.QtCore import QByteArray, QEvent, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow

from neurolab.gui.shell.workspaces import Plan
from neurolab.gui.widgets.basic import Text

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_SIDE = Qt.DockWidgetArea.LeftDockWidgetArea  # with no central widget, one side fills the area
# The area shows these cursors only over the gap between two docks.
_SPLITTING = (Qt.CursorShape.SplitHCursor, Qt.CursorShape.SplitVCursor)
_EMPTY = "No panel is open here. View ▸ Reset Workspace puts them back."


class DockArea(QMainWindow):
    """Arranges docks by a plan, and keeps the plan's proportions until the user moves something."""

    def __init__(self) -> None:
        super().__init__(dockNestingEnabled=True, animated=False)
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.plan: Plan = ()
        self.is_rearranged = False  # whether the user has moved, resized, opened or closed a dock
        self._docks: Mapping[str, QDockWidget] = {}
        self._advice = Text(_EMPTY, faint=True)
        self._advice.setParent(self)
        self._advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._advice.hide()

    def hold(self, docks: Mapping[str, QDockWidget]) -> None:
        self._docks = docks
        for dock in docks.values():
            dock.hide()
            dock.topLevelChanged.connect(self.note_rearranging)

    def advise_if_empty(self) -> None:
        """Say how to get the panels back, if every one of them is closed or floating."""
        docks = self._docks.values()
        self._advice.setVisible(all(dock.isHidden() or dock.isFloating() for dock in docks))

    def note_rearranging(self) -> None:
        self.is_rearranged = True

    def arrange(self, plan: Plan, saved: QByteArray | None = None) -> None:
        """Arrange the docks by a plan, or as the user had rearranged that plan."""
        docks, self.plan = self._docks, plan
        for dock in filter(self._has_place, docks.values()):
            if dock.isFloating():
                dock.setFloating(False)
            self.removeDockWidget(dock)
        heads = [docks[each.stacks[0].titles[0]] for each in plan]
        for head in heads:
            self.addDockWidget(_SIDE, head, _ACROSS)
        for each in plan:
            fronts = [docks[stack.titles[0]] for stack in each.stacks]
            for above, below in pairwise(fronts):
                self.splitDockWidget(above, below, _DOWN)
            for front, stack in zip(fronts, each.stacks, strict=True):
                for title in stack.titles[1:]:
                    self.tabifyDockWidget(front, docks[title])
                for title in stack.titles:
                    docks[title].show()
                front.raise_()
        self.is_rearranged = saved is not None and self.restoreState(saved)
        self.keep_proportions()

    def open(self, dock: QDockWidget) -> None:
        """Bring a dock to the front. One that the plan left out joins the widest column."""
        if not self._has_place(dock):
            self.addDockWidget(_SIDE, dock)
            if self.plan and not (main := self._docks[self.main_title]).isFloating():
                self.tabifyDockWidget(main, dock)
        dock.show()
        dock.raise_()

    def _has_place(self, dock: QDockWidget) -> bool:
        return self.dockWidgetArea(dock) != Qt.DockWidgetArea.NoDockWidgetArea

    @property
    def main_title(self) -> str:
        """The title of the first panel of the widest column."""
        return max(self.plan, key=lambda each: each.share).stacks[0].titles[0]

    def keep_proportions(self) -> None:
        """Give each dock its share of the area, unless the user has chosen the sizes."""
        if self.is_rearranged or not self.plan:
            return
        heads = []
        for each in self.plan:
            fronts = [self._docks[stack.titles[0]] for stack in each.stacks]
            heights = [int(stack.share * self.height()) for stack in each.stacks]
            self.resizeDocks(fronts, heights, _DOWN)
            heads.append(fronts[0])
        self.resizeDocks(heads, [int(each.share * self.width()) for each in self.plan], _ACROSS)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._advice.setGeometry(self.rect())
        self.keep_proportions()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress and self.cursor().shape() in _SPLITTING:
            self.note_rearranging()
        return super().event(event)
