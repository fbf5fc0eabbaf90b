"""An editor for each type of setting. Each has a `show_value` method and an `edited` signal."""

import math
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
)

from neurolab.core.settings import Description
from neurolab.core.text_lists import as_line


class NumberField(QAbstractSpinBox):
    """A spin box that passes on whatever is typed, for the settings to validate.

    Qt's own spin boxes silently drop digits that are out of range.
    """

    edited = Signal(object)

    def __init__(self, described: Description) -> None:
        super().__init__()
        self._described = described
        self._value: Any = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.lineEdit().setPlaceholderText("none" if described.optional else "")
        self.editingFinished.connect(self._commit)

    @classmethod
    def for_any(cls, name: str) -> "NumberField":
        field = cls(Description(name, float, None, "", "", -1e6, 1e6, (), optional=False))
        field.setAccessibleName(name)
        field.setMinimumWidth(field.fontMetrics().horizontalAdvance("-0.00000000") + 26)
        return field

    def show_value(self, value: Any) -> None:
        self._value = value
        if self.lineEdit().selectedText() == self._as_text(value) != "":
            return  # the user is about to type over it
        self.lineEdit().setText(self._as_text(value))
        # Show the start of a number that is too long, so that its sign stays visible.
        self.lineEdit().setCursorPosition(0)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance("0000000") + 24, metrics.height() + 8)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        value, described = self._value or 0, self._described
        size = 1 if described.type is int else 10 ** (math.floor(math.log10(abs(value) or 1)) - 1)
        stepped = described.type(round(value + steps * size, 12))
        self.edited.emit(min(max(stepped, described.low), described.high))

    def event(self, event: QEvent) -> bool:
        return not _is_undo_for_window(event, self.lineEdit()) and super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._commit()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a field must not change it

    def _as_text(self, value: Any) -> str:
        return "" if value is None else f"{value:.10g}"

    def _commit(self) -> None:
        text = self.text().strip()
        if text == self._as_text(self._value):
            return
        self.show_value(self._value)  # show the old value until the change is accepted
        try:
            self.edited.emit(self._described.type(text) if text else None)
        except ValueError:
            self.edited.emit(text)


class ChoiceField(QComboBox):
    """A drop-down list of values, each with a title."""

    edited = Signal(object)

    def __init__(self, choices: dict[Any, str], name: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToContents)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.offer(choices)
        self.activated.connect(lambda: self.edited.emit(self.currentData()))

    def offer(self, choices: dict[Any, str]) -> None:
        self.clear()
        for value, title in choices.items():
            self.addItem(title[:40], value)
        self.setCurrentIndex(0)

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(self.findData(value))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Shorten a title that does not fit, which Qt would cut off in the middle of a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        whole, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(whole, option, field, self).width()
        middle = Qt.TextElideMode.ElideMiddle
        option.currentText = self.fontMetrics().elidedText(self.currentText(), middle, room + 3)
        if option.currentText == self.currentText():
            super().paintEvent(event)
            return
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(whole, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class SwitchField(QCheckBox):
    """A check box for a setting that is on or off."""

    edited = Signal(object)

    def __init__(self, text: str = "") -> None:
        super().__init__(text)
        self.clicked.connect(lambda: self.edited.emit(self.isChecked()))

    def show_value(self, value: Any) -> None:
        self.setChecked(value)


class TextField(QLineEdit):
    """A line of text that emits `edited` when the user finishes changing it."""

    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.editingFinished.connect(self._commit)

    def event(self, event: QEvent) -> bool:
        return not _is_undo_for_window(event, self) and super().event(event)

    def show_value(self, value: Any) -> None:
        self.setText(value)
        self.setCursorPosition(0)

    def _commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.edited.emit(self.text())


class ListField(TextField):
    """A line of text for a setting that is a list, whose entries are separated by commas."""

    def __init__(self) -> None:
        super().__init__()
        self.setMaxLength(2**31 - 1)  # Qt would silently cut a long list short
        self.setPlaceholderText("default")

    def show_value(self, value: Any) -> None:
        super().show_value(as_line(value))


Field = NumberField | ChoiceField | SwitchField | TextField


def _is_undo_for_window(event: QEvent, line: QLineEdit) -> bool:
    """Return whether a field should leave an Undo or Redo key to the window's Edit menu.

    A field keeps these keys only while it holds typing that has not been entered.
    """
    if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride):
        return False
    keys = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
    has_typing = line.isUndoAvailable() or line.isRedoAvailable()
    return any(event.matches(key) for key in keys) and not has_typing


def field_for(described: Description) -> Field:
    if described.choices:
        return ChoiceField({choice: choice for choice in described.choices})
    if described.type is bool:
        return SwitchField()
    if described.type is tuple:
        return ListField()
    if described.type is not str:
        return NumberField(described)
    field = TextField()
    field.setPlaceholderText("default" if described.default == "" else "")
    return field
