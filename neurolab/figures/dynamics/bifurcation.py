"""The bifurcation picture: what is varied, over which range, and where the brain is now."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab.analysis.bifurcation import Bifurcations
from neurolab.analysis.circuit import motor_neurons
from neurolab.brains.base import Element
from neurolab.core.shapes import Dots, Line, Scene, Shape
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Replay
from neurolab.figures.state_scenes import bifurcation_diagram
from neurolab.files.tables.writer import Sheet
from neurolab.worlds.capabilities import Task

NOW_KEY = ("•", "text", "now")


def usual_parameter(experiment: Experiment) -> Element:
    """Choose the parameter to vary by default: one of the sensors that the world plots.

    A world with no task has constant sensors, so there the first input weight is chosen.
    """
    world, inputs = experiment.world, experiment.network.wiring.inputs
    if Task.of(world) is None and inputs.size and inputs.flat[0] >= 0:
        return Element("gene", int(inputs.flat[0]))
    return Element("sensor", min(world.default_plot_sensors[1], len(world.ports.sensors) - 1))


@dataclass(frozen=True)
class BifurcationView:
    """The sensor or gene that a bifurcation diagram varies, its range, and the neuron shown."""

    parameter: Element
    low: float
    high: float
    neuron: int

    @classmethod
    def around(cls, replay: Replay, parameter: Element | None = None) -> "BifurcationView":
        """Return a default view, which shows the first motor neuron.

        The range covers a sensor's readings in this episode, or surrounds a gene's value.
        """
        experiment, genes = replay.agent.experiment, replay.agent.genes
        parameter = parameter or usual_parameter(experiment)
        if parameter.kind == "sensor":
            values, margin = replay.trajectory.senses[:, parameter.index], 1.0
        else:
            values, margin = genes[[parameter.index]], 4.0 if Task.of(experiment.world) else 1.5
            if trace := replay.weight_trace(parameter.index):
                _, values = trace
        low = max(round(float(values.min()) - margin, 1), -1e6)
        high = min(round(float(values.max()) + margin, 1), 1e6)
        return cls(parameter, low, high, next(iter(motor_neurons(experiment, genes)), 0))

    def scene(self, experiment: Experiment, found: Bifurcations) -> Scene:
        shown = f"output of {experiment.network.wiring.neurons[self.neuron]}"
        return bifurcation_diagram(found, self.neuron, (self._name(experiment), shown))

    def value_at(self, replay: Replay, frame: int) -> float:
        is_sensor = self.parameter.kind == "sensor"
        values = replay.trajectory.senses[frame] if is_sensor else replay.genes_at(frame)
        return float(values[self.parameter.index])

    def marker(self, replay: Replay, frame: int) -> list[Shape]:
        """Mark the parameter's value and the neuron's output at this frame."""
        value, output = self.value_at(replay, frame), replay.system_outputs[frame, self.neuron]
        return [Line([(value, -1), (value, 2)], "faint"), Dots([(value, output)], "text", 9.0)]

    def sheet(self, experiment: Experiment, found: Bifurcations) -> Sheet:
        """Tabulate the diagram with every neuron's output. A branch's points share a number."""
        rows: list[tuple[Any, ...]] = []
        for number, branch in enumerate(found.branches, 1):
            points = np.c_[branch.values, branch.outputs].tolist()
            rows += [
                ("stable" if is_stable else "unstable", number, *point)
                for is_stable, point in zip(branch.is_stable, points, strict=True)
            ]
        rows += [(each.kind, "", each.value, *each.outputs) for each in found.specials]
        for value, least, most in found.cycles:
            rows += [("oscillation low", "", value, *least), ("oscillation high", "", value, *most)]
        outputs = [f"output of {name}" for name in experiment.network.wiring.neurons]
        return ["part", "branch", self._name(experiment), *outputs], rows

    def _name(self, experiment: Experiment) -> str:
        return experiment.network.wiring.names(experiment.world.ports.sensors)[self.parameter]
