"""The Circuit panel, which has a slider for every parameter and input of a CTRNN."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from neurolab.brains.base import NO_GENE, Element
from neurolab.core.rounding import rounded
from neurolab.engine.experiment import Experiment
from neurolab.gui.panels.base import Panel
from neurolab.gui.style import GAP
from neurolab.gui.widgets.basic import Text, padded, row, scrolling, slider
from neurolab.gui.widgets.fields import ChoiceField

_NOTCHES = 2000
_MOST_AT_ONCE = 4  # neurons; a larger circuit is shown a neuron at a time
_REACH = 10.0
_INPUT_REACH = 4.0
_DECADES = 2.0  # a time constant's slider spans this many powers of ten on each side of 1


class CircuitPanel(Panel):
    """Shows sliders for a brain whose neurons each have a bias and a time constant."""

    title = "Circuit"
    about = "a slider for every number"

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return {"bias", "τ"} <= experiment.network.wiring.properties.keys()

    def build(self) -> None:
        self.neuron = ChoiceField({}, "Neuron")
        self.hint = Text(faint=True, wrap=True, elastic=True, size="small")
        self.sliders: dict[int, QSlider] = {}
        self._readings: dict[int, Text] = {}
        # each gene's slider spans ± this value, or is logarithmic if it is None
        self._reaches: dict[int, float | None] = {}
        self._moved: int | None = None
        self._area = scrolling(QWidget())
        top = row(self.hint, self.neuron, grow=self.hint, margin=0)
        self.setLayout(padded(top, self._area, grow=self._area))

    def refresh(self) -> None:
        agent = self.lab.playback.agent
        if agent is None:
            return
        experiment, neurons = agent.experiment, agent.experiment.network.wiring.neurons
        if self.is_stale(
            "choices", neurons, experiment.world.ports, experiment.brain, survives_restyle=True
        ):
            self.neuron.offer(dict(enumerate(neurons)))
            self.redraw("sliders")
        if self.is_stale("sliders", self.neuron.currentData()):
            self._make_sliders(experiment)
            self.redraw("values")
        if self.is_stale("values", agent):
            for gene, control in self.sliders.items():
                value = float(agent.genes[gene])
                self._readings[gene].setText(
                    f"{value:z.2f}" if self._reaches[gene] else rounded(value, 2)
                )
                with QSignalBlocker(control):
                    control.setValue(_notch_for(value, self._reaches[gene]))

    def _make_sliders(self, experiment: Experiment) -> None:
        wiring, content = experiment.network.wiring, QWidget()
        is_circuit, count = self.suits(experiment), len(wiring.neurons)
        self.hint.setText(
            "Each move can be undone. τ is how slowly a neuron responds."
            if is_circuit
            else "These sliders are for a CTRNN. Edit this brain in Weights."
        )
        self.neuron.setVisible(is_circuit and count > _MOST_AT_ONCE)
        self.sliders, self._readings, self._reaches = {}, {}, {}
        grid = QGridLayout(content)
        grid.setVerticalSpacing(2)
        grid.setContentsMargins(0, 0, GAP // 2, 0)
        shown = [self.neuron.currentData()] if count > _MOST_AT_ONCE else range(count)
        for neuron in shown if is_circuit else ():
            self._reaches |= dict.fromkeys(wiring.inputs[neuron].tolist(), _INPUT_REACH)
            self._reaches |= {
                int(wiring.properties["bias"][neuron]): _REACH,
                int(wiring.properties["τ"][neuron]): None,
            }
            self._reaches |= dict.fromkeys(wiring.synapses[neuron].tolist(), _REACH)
        self._reaches.pop(NO_GENE, None)
        for line, gene in enumerate(self._reaches):
            name = wiring.names(experiment.world.ports.sensors)[Element("gene", gene)]
            control = self.sliders[gene] = slider(name, _NOTCHES)
            reading = self._readings[gene] = Text()
            reading.setMinimumWidth(self.fontMetrics().horizontalAdvance("-00.00"))
            reading.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            control.setSingleStep(5)
            low, high = experiment.network.space.bounds(gene)
            control.setEnabled(bool(low < high))
            control.valueChanged.connect(partial(self.lab.attempt, self._move, gene))
            control.sliderReleased.connect(self._end_drag)
            for place, widget in enumerate((Text(name), control, reading)):
                grid.addWidget(widget, line, place)
        grid.setRowStretch(len(self._reaches), 1)
        self._area.setWidget(content)

    def _move(self, gene: int, notch: int) -> None:
        is_dragged = self.sliders[gene].isSliderDown()
        value, agent = _value_at(notch, self._reaches[gene]), self.lab.playback.agent
        if agent and agent.experiment.network.space.unconstrained:
            value = float(np.clip(value, *agent.experiment.network.space.bounds(gene)))
        self.lab.editor.set_gene(gene, value, continues=is_dragged and self._moved == gene)
        self._moved = gene if is_dragged else None

    def _end_drag(self) -> None:
        self._moved = None


def _value_at(notch: int, reach: float | None) -> float:
    share = 2 * notch / _NOTCHES - 1  # from -1 to 1
    return share * reach if reach else 10 ** (share * _DECADES)


def _notch_for(value: float, reach: float | None) -> int:
    share = value / reach if reach else math.log10(value) / _DECADES
    return round(_NOTCHES * (1 + share) / 2)
