"""A slider whose handle goes to where the user clicks, as a media player's does."""

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSlider, QStyle, QStyleOptionSlider


class JumpSlider(QSlider):
    """A horizontal slider. Qt's own would move only a small step towards the click."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        handle, point = self._handle(), event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and not handle.contains(point):
            offset, span = point.x() - handle.width() // 2, self.width() - handle.width()
            self.setSliderDown(True)  # so that the jump and a drag after it are one edit
            self.setSliderPosition(
                QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), offset, span)
            )
            # Qt begins a drag only on the handle, which may have snapped to a stop some way off.
            on_handle = QPointF(self._handle().center())
            pressed = event.button(), event.buttons(), event.modifiers()
            event = QMouseEvent(event.type(), on_handle, event.globalPosition(), *pressed)
        super().mousePressEvent(event)

    def _handle(self) -> QRect:
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        return self.style().subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, self
        )
