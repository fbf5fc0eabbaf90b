"""Widgets that arrange their contents to suit a panel of any shape."""

from PySide6.QtCore import QEvent, QRect, QSize
from PySide6.QtWidgets import QSizePolicy, QWidget

from neurolab.gui.style import GAP, MARGIN
from neurolab.gui.widgets.basic import row

_SPACING = 4  # between two lines of controls
_ARRANGING = (QEvent.Type.LayoutRequest, QEvent.Type.Resize, QEvent.Type.Show)
_SIDE_LINES = 14  # the width of the column beside a chart, in lines of text
_LEAST_SHARE = 0.58  # of the height, that a chart keeps before the words below it are left out


def phrase(*parts: QWidget) -> QWidget:
    """Return a widget that keeps a few controls and their labels together on one line."""
    whole = QWidget()
    whole.setLayout(row(*parts, grow=parts[-1], margin=0))
    return whole


class ControlRow(QWidget):
    """A row of controls that goes on to further lines where it does not fit on one."""

    def __init__(self, *controls: QWidget) -> None:
        super().__init__()
        self._controls = controls
        for control in controls:
            control.setParent(self)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        return max((box.bottom() + 1 for box in self._places(width).values()), default=0)

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.heightForWidth(self.width()))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(10_000))

    def event(self, event: QEvent) -> bool:
        if event.type() in _ARRANGING:
            for control, box in self._places(self.width()).items():
                control.setGeometry(box)
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)

    def _places(self, width: int) -> dict[QWidget, QRect]:
        sizes = {each: each.sizeHint() for each in self._controls if each.isVisibleTo(self)}
        height = max((size.height() for size in sizes.values()), default=0)
        places, x, y = {}, 0, 0
        for control, size in sizes.items():
            wanted = min(max(size.width(), control.minimumWidth()), width)
            if x and x + wanted > width:
                x, y = 0, y + height + _SPACING
            places[control] = QRect(x, y, wanted, height)
            x += wanted + GAP
        return places


class ChartFrame(QWidget):
    """Holds a chart with its controls and its words, so that the chart is never a sliver.

    In a wide panel, the controls and words go beside the chart. Otherwise the controls go above it
    and the words below. Words that have no room are left out, beginning with the last.
    """

    def __init__(self, controls: list[ControlRow], chart: QWidget, words: list[QWidget]) -> None:
        super().__init__()
        self._controls, self._chart, self._words = controls, chart, words
        self._tallest: dict[tuple[QWidget, int], int] = {}
        for part in (*controls, chart, *words):
            part.setParent(self)

    def minimumSizeHint(self) -> QSize:
        return QSize(220, 170)

    def sizeHint(self) -> QSize:
        return QSize(420, 360)

    def free_room(self) -> None:
        """Give the chart any room that the words no longer need.

        Until then they keep the most that they have needed, so that the chart does not jump.
        """
        self._tallest.clear()
        self._arrange()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self._tallest.clear()
        if event.type() in _ARRANGING:
            self._arrange()
        return super().event(event)

    def _arrange(self) -> None:
        room = self.rect().adjusted(MARGIN, 2, -MARGIN, -GAP // 2)
        side = _SIDE_LINES * self.fontMetrics().height()
        is_beside = room.width() - side >= 1.05 * room.height()
        column = room.adjusted(room.width() - side, 0, 0, 0) if is_beside else QRect(room)
        for controls in self._controls:
            height = controls.heightForWidth(column.width())
            controls.setGeometry(column.left(), column.top(), column.width(), height)
            column.setTop(column.top() + height + _SPACING * (height > 0))
        least = 0 if is_beside else min(_LEAST_SHARE * room.height(), room.width())
        heights = [self._height_of(words, column.width()) for words in self._words]
        for at in reversed(range(len(heights))):
            if sum(heights) > column.height() - least:
                heights[at] = 0
        if is_beside:
            self._chart.setGeometry(room.adjusted(0, 0, -side - GAP, 0))
            top = column.top() + _SPACING
        else:
            self._chart.setGeometry(column.adjusted(0, 0, 0, -sum(heights)))
            top = column.bottom() + 1 - sum(heights)
        for words, height in zip(self._words, heights, strict=True):
            words.setGeometry(column.left(), top, column.width(), height)
            top += height

    def _height_of(self, words: QWidget, width: int) -> int:
        if not words.isVisibleTo(self):
            return 0
        needed = words.heightForWidth(width) + _SPACING
        self._tallest[words, width] = max(self._tallest.get((words, width), 0), needed)
        return self._tallest[words, width]
