"""A row of controls for the selected weight, neuron or sensor."""

from typing import Any

from PySide6.QtWidgets import QWidget

from neurolab.gui.widgets.basic import Text, button, row
from neurolab.gui.widgets.fields import NumberField
from neurolab.lab.lab import Lab

_LESIONS = {"gene": "Zero", "neuron": "Silence", "sensor": "Cut"}
_HINTS = {"gene": "{}", "neuron": "Clamp {} at", "sensor": "Sensor {}"}


class ElementEditor(QWidget):
    """Sets, clamps or removes the selected part of the brain."""

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self.name = Text(elastic=True)
        self.value = NumberField.for_any("Value of the selection")
        self.value.lineEdit().setPlaceholderText("free")
        self.value.edited.connect(lambda value: lab.attempt(self._set, value))
        self.lesion = button("Silence", "Disable this part of the brain", self._lesion)
        self.free = button(
            "Free", "Let this neuron follow its inputs again", lambda: self._set(None)
        )
        self.setLayout(row(self.name, self.value, self.lesion, self.free, grow=self.name, margin=3))
        self.setMinimumHeight(self.value.sizeHint().height() + 8)
        self._hint = self._reading = ""
        self.present("")

    def present(self, hint: str) -> None:
        """Show the controls for the selected part, or show `hint` if nothing is selected."""
        element, agent = self._lab.playback.selected_part, self._lab.playback.agent
        kind, self._hint = element.kind if element else "", hint
        self.value.setVisible(kind in ("gene", "neuron"))
        self.lesion.setVisible(bool(kind))
        self.free.setVisible(
            bool(element and agent and kind == "neuron" and element.index in agent.held)
        )
        if element and agent:
            name = self._lab.editor.name_of(element)
            self._hint = _HINTS[kind].format(name)
            self.lesion.setText(_LESIONS[kind])
            if not self.value.lineEdit().isModified():  # do not overwrite what the user is typing
                # convert through text, or a float32's 0.1 would show as 0.1000000015
                if kind == "gene":
                    self.value.show_value(float(str(agent.genes[element.index])))
                else:
                    self.value.show_value(agent.held.get(element.index))
        self.read_out(self._reading)

    def read_out(self, reading: str) -> None:
        """Show `reading`, which describes what is under the mouse, in the editor's name label."""
        self._reading = reading
        self.name.setText(reading or self._hint)

    def _set(self, value: Any) -> None:
        if element := self._lab.playback.selected_part:
            editor = self._lab.editor
            if element.kind == "gene":
                editor.set_gene(element.index, value)
            else:
                editor.hold(element.index, value)

    def _lesion(self) -> None:
        if element := self._lab.playback.selected_part:
            self._lab.attempt(self._lab.editor.lesion, element)
