"""A labelled slider for one setting."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QWidget

from neurolab.gui.widgets.basic import Text, column, row, slider, tooltip
from neurolab.gui.widgets.forms import mark_changed
from neurolab.lab.sliders import Slider


class SettingSlider(QWidget):
    """Shows a setting's name and value above its slider. A drag is one edit, made on release."""

    edited = Signal(str, object)  # the setting's key, and its new value

    def __init__(self) -> None:
        super().__init__()
        self._shown: Slider | None = None
        self.label, self.reading = Text(wrap=True), Text(bold=True)
        self.slider = slider("")
        self.slider.setTracking(False)
        # If a drag took the focus, Space and the arrow keys would stop working on the timeline.
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.sliderMoved.connect(self._show_reading)
        self.slider.valueChanged.connect(self._commit)
        words = row(self.label, self.reading, grow=self.label, margin=0)
        self.setLayout(lines := column(words, self.slider))
        lines.setSpacing(3)

    def present(self, shown: Slider, is_changed: bool, is_locked: bool = False) -> None:
        self._shown, described = shown, shown.described
        label = f"{described.label} (locked)" if is_locked else described.label
        mark_changed(self.label, label, is_changed)
        self.setEnabled(not is_locked)
        self.slider.setAccessibleName(f"{described.label} slider")
        self.setToolTip(tooltip(described.help))
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(len(shown.stops) - 1)
            self.slider.setValue(shown.stops.index(shown.value))
        self._show_reading(self.slider.value())

    def _show_reading(self, stop: int) -> None:
        if shown := self._shown:
            self.reading.setText(f"{shown.stops[stop]:,.6g} {shown.described.unit}".strip())

    def _commit(self, stop: int) -> None:
        if shown := self._shown:
            self.edited.emit(shown.key, shown.stops[stop])
