"""Controls for setting sensor values by hand, when no episode provides them."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from neurolab.engine.replay import Replay
from neurolab.gui.widgets.basic import Text, row
from neurolab.gui.widgets.fields import ChoiceField


class FrozenSensors(QWidget):
    """Lets the user choose a sensor and hold it at a value, which is written to `values`."""

    def __init__(self, values: dict[str, float]) -> None:
        super().__init__()
        self._values = values
        self._names: tuple[str, ...] = ()
        self.sensor = ChoiceField({}, "Sensor")
        self.value = QDoubleSpinBox(minimum=-1e6, maximum=1e6, singleStep=0.1, decimals=3)
        self.value.setAccessibleName("Frozen at")
        self.value.setKeyboardTracking(False)
        self.sensor.edited.connect(self._show_value)
        self.value.valueChanged.connect(self._set_value)
        self.setLayout(row(Text("Freeze"), self.sensor, Text("at"), self.value, margin=0))
        self.hide()

    def refresh(self, replay: Replay | None) -> None:
        names: tuple[str, ...] = ()
        if replay and replay.agent.evaluator.why_not_runnable:
            names = replay.agent.experiment.world.ports.sensors
        if names != self._names:
            self._names = names
            self.sensor.offer({name: name for name in names})
            self.setVisible(bool(names))
            self._show_value()

    def _show_value(self) -> None:
        with QSignalBlocker(self.value):
            self.value.setValue(self._values.get(self.sensor.currentData(), 0.0))

    def _set_value(self, value: float) -> None:
        self._values[self.sensor.currentData()] = value
