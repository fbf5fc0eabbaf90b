"""The Bifurcation panel, which shows how equilibria change with a sensor, bias or weight."""

from functools import partial
from typing import Any

from neurolab.analysis.brain_dynamics import NO_DYNAMICS, Dynamics
from neurolab.brains.base import NO_GENE, Element, Wiring
from neurolab.core.errors import NeurolabError
from neurolab.engine.experiment import Experiment
from neurolab.figures.dynamics.bifurcation import NOW_KEY, BifurcationView, usual_parameter
from neurolab.gui.panels.base import Panel, ViewControls
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.views.plots import Legend
from neurolab.gui.widgets.arranging import ChartFrame, ControlRow, phrase
from neurolab.gui.widgets.basic import Text, column, tooltip
from neurolab.gui.widgets.fields import ChoiceField, NumberField
from neurolab.worlds.capabilities import Task


class BifurcationPanel(Panel):
    """Shows a bifurcation diagram, with a choice of parameter, range and neuron."""

    title = "Bifurcation"
    runs_brain = True
    about = "how resting states move with one number"
    export_kinds = ("bifurcation",)

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Dynamics.exists_for(experiment)

    def build(self) -> None:
        self.parameter, self.neuron = ChoiceField({}, "Parameter"), ChoiceField({}, "Neuron shown")
        self.parameter.setToolTip(tooltip("To vary any weight, select it in Weights or Network."))
        self.parameter.edited.connect(lambda: self._fit_range())
        self.limits = [NumberField.for_any(f"{end} of the range") for end in ("Start", "End")]
        self._range = [-1.0, 1.0]
        for end, field in enumerate(self.limits):
            field.setMinimumWidth(0)
            field.edited.connect(partial(self.lab.attempt, self._set_limit, end))
        self._elements: list[Element] = []
        self.view, self.legend = PlotView(self.theme, "Bifurcation diagram"), Legend(self.theme)
        self.legend.setProperty("type_size", "small")
        controls = ControlRow(
            self.neuron,
            phrase(Text("as we vary", faint=True), self.parameter),
            phrase(
                Text("from", faint=True), self.limits[0], Text("to", faint=True), self.limits[1]
            ),
        )
        self.setLayout(column(ChartFrame([controls], self.view, [self.legend])))

    def refresh(self) -> None:
        playback, analysis = self.lab.playback, self.lab.analysis
        dynamics, replay = analysis.dynamics, playback.replay
        if dynamics is None or replay is None:
            if self.is_stale("diagram"):
                self.view.present(None, NO_DYNAMICS)
            return
        chosen, frame = self._chosen_view(dynamics), playback.cursor.frame
        found = analysis.bifurcations(chosen.parameter, chosen.low, chosen.high)
        caption = "Where the neuron can come to rest"
        if analysis.are_senses_moving:
            caption = "Where it can rest. Pause for the full curves."
        elif analysis.is_following_branches or found is None:
            caption = "Working out the curves…"
        caption = f"{analysis.weights_note} {caption}".strip()
        if self.is_stale("diagram", found, chosen, caption):
            scene = chosen.scene(dynamics.experiment, found) if found else None
            self.view.present(scene, caption)
            self.legend.show_entries((*scene.key, NOW_KEY) if scene else ())
        if self.is_stale("cursor", chosen, replay, frame):
            self.view.show_moving(chosen.marker(replay, frame))

    def view_controls(self) -> ViewControls:
        return {"parameter": self.parameter, "neuron": self.neuron}

    def export_choices(self) -> dict[str, object]:
        dynamics = self.lab.analysis.dynamics if self.lab.playback.replay else None
        return {"bifurcation": self._chosen_view(dynamics)} if dynamics else {}

    def _chosen_view(self, dynamics: Dynamics) -> BifurcationView:
        experiment, part = dynamics.experiment, self.lab.playback.selected_part
        wiring = experiment.network.wiring
        choices = wiring.labels, _biases(wiring), experiment.world.ports, part
        if self.is_stale("choices", *choices, survives_restyle=True):
            self._offer(dynamics, part)
        low, high = self._range
        element = self._elements[self.parameter.currentData()]
        return BifurcationView(element, low, high, self.neuron.currentData())

    def _offer(self, dynamics: Dynamics, selection: Element | None) -> None:
        wiring, world = dynamics.experiment.network.wiring, dynamics.experiment.world
        sensors = world.ports.sensors
        inputs = [Element("sensor", i) for i in range(len(sensors))]
        # Without a task the sensors are constant, so each weight from a sensor acts as an input.
        if Task.of(world) is None:
            inputs = [
                Element("gene", int(gene)) for gene in wiring.inputs.flat if gene != NO_GENE
            ] + inputs
        self._elements = inputs + _biases(wiring)
        is_parameter = (
            selection
            and selection.kind != "neuron"
            and selection.index not in wiring.properties.get("τ", ())
        )
        if selection and is_parameter and selection not in self._elements:
            self._elements.insert(0, selection)
        self.parameter.offer(
            {i: wiring.names(sensors)[each] for i, each in enumerate(self._elements)}
        )
        first = selection if selection and is_parameter else usual_parameter(dynamics.experiment)
        self.parameter.show_value(self._elements.index(first))
        self.neuron.offer(dict(enumerate(wiring.neurons)))
        self.neuron.show_value(
            selection.index
            if selection and selection.kind == "neuron"
            else next(iter(dynamics.motor_neurons), 0)
        )
        self._fit_range()

    def _fit_range(self) -> None:
        replay, element = self.lab.playback.replay, self._elements[self.parameter.currentData()]
        assert replay
        usual = BifurcationView.around(replay, element)
        self._range = [usual.low, usual.high]
        for field, value in zip(self.limits, self._range, strict=True):
            field.show_value(value)

    def _set_limit(self, end: int, value: Any) -> None:
        wanted = [value, self._range[1]] if end == 0 else [self._range[0], value]
        if not (isinstance(value, float) and -1e6 <= wanted[0] < wanted[1] <= 1e6):
            raise NeurolabError(
                f"the range must rise, within ±1e6, not run from {wanted[0]} to {wanted[1]}"
            )
        self._range = wanted
        self.limits[end].show_value(value)


def _biases(wiring: Wiring) -> list[Element]:
    genes = wiring.properties.get("bias", ())
    return [Element("gene", int(gene)) for gene in genes if gene != NO_GENE]
