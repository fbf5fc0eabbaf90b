"""A row of controls for the selected weight, neuron or sensor."""

from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from neurolab.brains.base import Element
from neurolab.brains.wiring.describing import describe_constraints
from neurolab.engine.replay import Agent, Replay
from neurolab.gui.panels.brain.wiring_menu import LeaveRun, WireButton
from neurolab.gui.style import styled
from neurolab.gui.widgets.basic import OneLine, button, row, tooltip
from neurolab.gui.widgets.fields import NumberField
from neurolab.lab.editing import is_lesioned
from neurolab.lab.lab import Lab

_TIPS = {
    "Cut": "Cut this in a copy of the brain, and see what happens to the score",
    "Silence": "Silence this neuron in a copy of the brain, and see what happens to the score",
    "Zero": "Set this to zero in a copy of the brain",
    "Restore": "Put this back as it was",
}


class ElementEditor(QStackedWidget):
    """Sets, cuts or restores the selected part of the brain.

    While nothing is selected, it shows the `idle` widgets in the same room, so that the picture
    above it never moves. The first of them takes the spare width.
    """

    def __init__(self, lab: Lab, leave_run: LeaveRun, *idle: QWidget) -> None:
        super().__init__()
        self._lab = lab
        self.name = OneLine(bold=True)
        self.value = NumberField.for_any("Value of the selection")
        self.value.setMinimumWidth(0)
        self.value.edited.connect(lambda value: lab.attempt(self._set, value))
        self.lesion = styled(button("Cut", "", lambda: lab.attempt(self._lesion)), "accented")
        self.wire = WireButton(lab, leave_run, self.refresh)
        self.done = styled(
            button("✕", "Select nothing", lambda: lab.playback.select(None)), "quiet"
        )
        self.done.setAccessibleName("Select nothing")
        for parts in (idle, (self.name, self.value, self.lesion, self.wire, self.done)):
            self.addWidget(page := QWidget())
            page.setLayout(row(*parts, grow=parts[0], margin=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @property
    def is_editing(self) -> bool:
        return self.currentIndex() == 1

    def refresh(self) -> None:
        """Show the controls for the selected part, or else the idle widgets."""
        element, agent = self._lab.playback.selected_part, self._lab.playback.agent
        self.setCurrentIndex(int(element is not None and agent is not None))
        if element is None or agent is None:
            return
        name, verb = self._lab.editor.name_of(element), _verb_for(element, agent)
        self.name.setText(name if element.kind == "gene" else f"{element.kind.title()} {name}")
        is_gene, is_tying = element.kind == "gene", self._lab.wiring.is_tying
        if is_gene and (replay := self._lab.playback.replay):
            self.name.setText(_inherited(replay, element.index) + name)
        if is_tying:
            self.name.setText(f"Click what to tie {name} to")
        rules = is_gene and describe_constraints(agent.experiment.network.space, element.index)
        self.wire.setAccessibleDescription(rules or "")
        self.wire.setVisible(self._lab.wiring.is_available and not is_tying)
        self.lesion.setVisible(bool(verb) and not is_tying)
        self.lesion.setText(verb)
        self.lesion.setAccessibleName(verb)
        self.lesion.setToolTip(tooltip(_TIPS.get(verb, "")))
        self.value.setVisible(element.kind != "sensor" and not is_tying)
        self.value.lineEdit().setPlaceholderText("" if is_gene else "clamp")
        self.value.setToolTip(tooltip("Type a new value" if is_gene else "Hold its output at this"))
        if not self.value.lineEdit().isModified():  # do not overwrite what the user is typing
            value = agent.genes[element.index] if is_gene else agent.held.get(element.index)
            self.value.show_value(None if value is None else float(f"{value:.4g}"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        # In a narrow panel, the name needs the room more than this button does.
        self.done.setVisible(self.width() > 20 * self.fontMetrics().height())
        super().resizeEvent(event)

    def _set(self, value: Any) -> None:
        if element := self._lab.playback.selected_part:
            editor = self._lab.editor
            if element.kind == "gene":
                editor.set_gene(element.index, value)
            else:
                editor.hold(element.index, value)

    def _lesion(self) -> None:
        element, agent = self._lab.playback.selected_part, self._lab.playback.agent
        if element and agent:
            editor = self._lab.editor
            (editor.restore if is_lesioned(agent, element) else editor.lesion)(element)
            self.refresh()


def _inherited(replay: Replay, gene: int) -> str:
    """Return the words that say what a gene sets, if it belongs to a weight that learns."""
    if (trace := replay.weight_trace(gene)) is None:
        return ""
    _, weights = trace
    return "Birth weight: " if weights[0] == replay.agent.genes[gene] else "Birth weight up to: "


def _verb_for(element: Element, agent: Agent) -> str:
    """Return the text of the button that removes or restores a part, or "" for no button."""
    network = agent.experiment.network
    if is_lesioned(agent, element):
        return "Restore"
    if element.kind == "neuron":
        return "Silence"
    if element.kind == "sensor":
        return "Cut" if agent.genes[network.wiring.genes_of_sensor(element.index)].any() else ""
    if not agent.genes[element.index]:
        return ""
    if element.index in network.wiring.connections:
        return "Cut" if network.space.can_be_cut(element.index) else ""
    low, high = network.space.bounds(element.index)
    return "Zero" if low <= 0 <= high else ""
