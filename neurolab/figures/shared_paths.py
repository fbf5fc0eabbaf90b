"""Several brains' paths through one state space."""

from collections.abc import Sequence

import numpy as np

from neurolab.analysis.projection import Projection
from neurolab.core.shapes import Dots, Ink, Line, Scene, Shape
from neurolab.engine.replay import Replay

_MOST_POINTS = 1500  # of each line
_TIME = "time"


class SharedAxes:
    """The quantities that every one of some replays has, by names such as "sensor vy"."""

    def __init__(self, replays: Sequence[Replay]) -> None:
        self._series = [_series_of(replay) for replay in replays]
        neurons = {replay.agent.experiment.network.wiring.neurons for replay in replays}
        if len(neurons) == 1 and len(neurons.pop()) > 2:
            outputs = [replay.trajectory.activity for replay in replays]
            components = Projection.onto_components(np.vstack(outputs), 2)
            for series, each in zip(self._series, outputs, strict=True):
                series |= dict(zip(("component 1", "component 2"), components(each).T, strict=True))
        self.names = [name for name in self._series[0] if all(name in s for s in self._series)]

    @property
    def first_choice(self) -> tuple[str, str]:
        """The names across and up, until the user chooses. They are actuators if there are two."""
        names = [name for name in self.names if name != _TIME]
        return (names[0], names[1]) if len(names) > 1 else (_TIME, self.names[0])

    def paths(self, across: str, up: str) -> list[np.ndarray]:
        """Return each replay's path, as (frames, 2)."""
        pairs = (np.c_[series[across], series[up]].astype(float) for series in self._series)
        return [np.nan_to_num(pair).clip(-1e30, 1e30) for pair in pairs]


def paths_scene(paths: Sequence[np.ndarray], inks: Sequence[Ink], axes: tuple[str, str]) -> Scene:
    """Draw each path in its own colour, with a ring where it starts."""
    points = np.vstack(paths)
    low, high = points.min(0), points.max(0)
    margin = 0.06 * (high - low) + np.maximum(1e-6 * np.abs(high), 0.01)
    shapes: list[Shape] = []
    for path, ink in zip(paths, inks, strict=True):
        thinned = np.vstack([path[:: 1 + len(path) // _MOST_POINTS], path[-1]])
        shapes += [Line(thinned, ink, 1.5, 0.85), Dots(path[:1], ink, 6.0, symbol="ring")]
    (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
    return Scene((left, bottom, right, top), shapes, axes=axes)


def _series_of(replay: Replay) -> dict[str, np.ndarray]:
    """Return the outputs of the neurons, with the actuators' first, then the sensors and time."""
    experiment, trajectory = replay.agent.experiment, replay.trajectory
    ports = experiment.world.ports
    outputs = dict(zip(experiment.network.wiring.neurons, trajectory.activity.T, strict=True))
    motors = {name: outputs[name] for name in ports.actuators if name in outputs}
    readings = zip(ports.sensors, trajectory.senses.T, strict=True)
    senses = {f"sensor {name}": values for name, values in readings}
    return motors | outputs | senses | {_TIME: replay.axis.values}
