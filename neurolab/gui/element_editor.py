"""A line of controls for the selected weight, neuron or sensor."""

from typing import Any

from PySide6.QtWidgets import QWidget

from neurolab.gui.fields import NumberField
from neurolab.gui.widgets import Text, button, row
from neurolab.lab.lab import Lab

_LESIONS = {"gene": "Zero", "neuron": "Silence", "sensor": "Cut"}


class ElementEditor(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self.name = Text(elastic=True)
        self.value = NumberField.for_any("Value of the selection")
        self.value.lineEdit().setPlaceholderText("free")
        self.value.edited.connect(lambda value: lab.attempt(self._set, value))
        self.lesion = button("Silence", "Remove this from the brain's working", self._lesion)
        self.free = button(
            "Free", "Let this neuron follow its inputs again", lambda: self._set(None)
        )
        self.setLayout(row(self.name, self.value, self.lesion, self.free, grow=self.name, margin=3))
        self.setMinimumHeight(self.value.sizeHint().height() + 8)
        self._hint = self._reading = ""
        self.present("")

    def present(self, hint: str) -> None:
        """`hint` is shown while nothing is selected."""
        element, subject = self._lab.stage.selection, self._lab.stage.subject
        kind, self._hint = element.kind if element else "", hint
        self.value.setVisible(kind in ("gene", "neuron"))
        self.lesion.setVisible(bool(kind))
        self.free.setVisible(
            bool(element and subject and kind == "neuron" and element.index in subject.held)
        )
        if element and subject:
            name = self._lab.surgeon.name_of(element)
            self._hint = {"gene": name, "neuron": f"Clamp {name} at", "sensor": f"Sensor {name}"}[
                kind
            ]
            self.lesion.setText(_LESIONS[kind])
            if not self.value.lineEdit().isModified():  # not under the user's fingers
                is_gene = kind == "gene"
                self.value.show_value(
                    float(str(subject.genes[element.index]))
                    if is_gene
                    else subject.held.get(element.index)
                )
        self.read_out(self._reading)

    def read_out(self, reading: str) -> None:
        """What the mouse points at takes the name's place."""
        self._reading = reading
        self.name.setText(
            self._hint if self._lab.stage.selection and not reading else reading or self._hint
        )

    def _set(self, value: Any) -> None:
        if element := self._lab.stage.selection:
            surgeon = self._lab.surgeon
            (surgeon.set_gene if element.kind == "gene" else surgeon.hold)(element.index, value)

    def _lesion(self) -> None:
        if element := self._lab.stage.selection:
            self._lab.attempt(self._lab.surgeon.lesion, element)
