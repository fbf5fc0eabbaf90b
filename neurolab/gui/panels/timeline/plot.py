"""The timeline's plot: a chart over the generations, with pins along its foot."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent
from PySide6.QtWidgets import QApplication

from neurolab.gui.panels.timeline.pin_button import PinButton
from neurolab.gui.style import small_font
from neurolab.gui.theme import Theme
from neurolab.gui.views.plots import ChartView
from neurolab.gui.widgets.basic import Text

_ABOVE_AXIS = 2  # pixels between the pins and the horizontal axis


class TimelinePlot(ChartView):
    """A chart that has full axes while `is_tall`, and otherwise only a few small numbers."""

    double_clicked = Signal(QPointF)
    is_tall = False
    _has_message = False

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Fitness plot")
        self.setMinimumSize(120, 40)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.message = Text(faint=True, wrap=True)
        self.message.setParent(self)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    @property
    def data_box(self) -> QRectF:
        """The rectangle inside the axes, in pixels."""
        return self.viewportTransform().mapRect(self.getViewBox().sceneBoundingRect())

    def set_form(self, is_tall: bool, message: str) -> None:
        """Choose the full or the plain axes, and any message to show in place of curves."""
        self.message.setText(message)
        self.message.setVisible(bool(message))
        if (is_tall, bool(message)) != (self.is_tall, self._has_message):
            self.is_tall, self._has_message = is_tall, bool(message)
            self._restyle()

    def place(self, buttons: Sequence[PinButton]) -> None:
        """Put each pin under its generation. Pins that would overlap are moved apart.

        A pin's name is shown if it fits. While the plot is low, only names that the user gave are.
        """
        box = self.data_box
        self.message.setGeometry(box.toRect())
        placed = []
        for button in sorted(buttons, key=lambda each: each.pin.generation or 0):
            x = float(self.to_pixels((button.pin.generation or 0, 1))[0])
            button.setVisible(box.left() - 1 <= x <= box.right() + 1)
            if not button.isHidden():
                placed.append((button, x))
        side = placed[0][0].diameter if placed else 0
        self.event_margin = side and side + _ABOVE_AXIS
        lefts = _spread([max(x - side / 2, box.left()) for _, x in placed], side, self.width())
        taken = box.left()  # the right end of the previous pin
        for index, (button, _) in enumerate(placed):
            left, following = lefts[index], (*lefts, self.width())[index + 1]
            width = button.name_width if self.is_tall or button.pin.given_name else 0
            fits_after, fits_before = left + side + width <= following, left - width >= taken
            button.show_name("after" if fits_after else "before" if fits_before else None, width)
            start = left - width if fits_before and not fits_after else left
            button.move(round(start), round(box.bottom() - side - _ABOVE_AXIS))
            taken = start + button.width()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._is_pointing = True
            self.double_clicked.emit(event.position())

    def _restyle(self) -> None:
        super()._restyle()
        font = QApplication.font() if self.is_tall else small_font(QApplication.font())
        metrics = QFontMetrics(font)
        margins = (0, metrics.height() // 3, metrics.horizontalAdvance("000,"), 4 * self.is_tall)
        self.getPlotItem().layout.setContentsMargins(*margins)
        self.marker.setPen(self.theme.colour("text"), width=round(1.5 * self.theme.scale))
        for side, axis in self._axes.items():
            axis.showLabel(self.is_tall)
            axis.setTickFont(font)
            axis.setStyle(tickLength=-5 if self.is_tall else 0)
            if not self.is_tall:
                axis.setPen(self.theme.colour("rule" if side == "bottom" else "paper"))
        self._axes["bottom"].density = 1.0 if self.is_tall else 0.3
        self._axes["bottom"].setHeight(None if self.is_tall else metrics.height() + 2)
        if self._has_message:
            self._axes["left"].hide()
            self.getPlotItem().layout.setContentsMargins(metrics.height(), *margins[1:])


def _spread(lefts: Sequence[float], width: float, end: float) -> list[float]:
    """Move things of one width, whose left edges ascend, until none overlap or pass `end`."""
    spread: list[float] = []
    for left in lefts:
        spread.append(max(left, spread[-1] + width if spread else 0))
    return [min(left, end - (len(spread) - index) * width) for index, left in enumerate(spread)]
