"""The row of tabs that chooses a layout."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QTabBar, QToolBar

from neurolab.engine.experiment import Experiment
from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.layouts import LAYOUTS
from neurolab.gui.widgets.basic import Text, tooltip

_NAMES = list(LAYOUTS)


class _Tabs(QTabBar):
    """A tab bar drawn flat and underlined, to look different from the tabs of stacked panels."""

    def tabSizeHint(self, index: int) -> QSize:
        line = self.fontMetrics().height()
        return QSize(self.fontMetrics().horizontalAdvance(self.tabText(index)) + 2 * line, line + 9)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        with QPainter(self) as painter:
            for index in filter(self.isTabVisible, range(self.count())):
                box = self.tabRect(index)
                if index == self.currentIndex():
                    painter.fillRect(box, palette.mid() if self.hasFocus() else palette.base())
                    painter.fillRect(box.adjusted(0, box.height() - 3, 0, 0), palette.highlight())
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.tabText(index))


class LayoutTabs(QToolBar):
    """A toolbar with a tab for each layout that suits the experiment, and the layout's purpose."""

    def __init__(self, docks: Docks) -> None:
        super().__init__("Layouts", movable=False)
        self.setObjectName("layouts")
        self.toggleViewAction().setVisible(False)
        self._docks = docks
        self._shown: tuple[Experiment, str] | None = None
        self.tabs = _Tabs(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("Layouts")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for index, (name, layout) in enumerate(LAYOUTS.items()):
            self.tabs.addTab(name)
            self.tabs.setTabToolTip(index, tooltip(f"{layout.purpose} ({layout.keys})"))
        self.tabs.currentChanged.connect(self._choose)
        self.purpose = Text(faint=True)
        self.purpose.setIndent(16)
        self.addWidget(self.tabs)
        self.addWidget(self.purpose)

    def refresh(self, experiment: Experiment) -> None:
        current = self._docks.layout
        if self._shown and self._shown[0] is experiment and self._shown[1] == current:
            return
        self._shown = (experiment, current)
        with QSignalBlocker(self.tabs):
            for index, (name, layout) in enumerate(LAYOUTS.items()):
                is_offered = name == current or layout.is_offered(experiment)
                # Skip calls that change nothing, because they make Qt forget that an earlier call
                # moved the tabs.
                if is_offered != self.tabs.isTabVisible(index):
                    self.tabs.setTabVisible(index, is_offered)
            self.tabs.setCurrentIndex(_NAMES.index(current))
        self.tabs.resize(self.tabs.sizeHint())
        self.tabs.updateGeometry()
        self.purpose.setText(LAYOUTS[current].purpose)

    def _choose(self, index: int) -> None:
        is_by_keyboard = self.tabs.hasFocus()
        self._docks.use_layout(_NAMES[index])
        if is_by_keyboard:  # keep the focus, so that the arrow keys go on moving through the tabs
            self.tabs.setFocus()
