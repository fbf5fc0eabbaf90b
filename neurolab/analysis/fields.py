"""Flow, nullclines and basins on the plane of two neurons, and landscapes over two sensors."""

from dataclasses import dataclass

import contourpy
import numpy as np

from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.equilibria import Equilibrium
from neurolab.core.cancel import Cancel
from neurolab.core.systems import System

NO_BASIN = -1


@dataclass(frozen=True, eq=False)
class Plane:
    """A slice of state space in which two neurons vary, and the others stay as in `state`."""

    system: System
    state: np.ndarray
    neurons: tuple[int, int]

    @property
    def is_exact(self) -> bool:
        return self.system.size == 2

    def states(self, outputs: np.ndarray) -> np.ndarray:
        """Return the whole network's state for each pair of the two neurons' outputs."""
        pair, whole = list(self.neurons), np.full((len(outputs), self.system.size), 0.5)
        whole[:, pair] = outputs
        return self._whole(self.system.states_like(self.state, whole)[:, pair])

    def arrows(self, count: int = 13) -> tuple[np.ndarray, np.ndarray]:
        """Return a grid of points on the plane, and the direction of the flow at each."""
        places = _grid((np.arange(count) + 0.5) / count)
        return places, self.system.drift(self.states(places))[:, self.neurons]

    def nullclines(self, count: int = 121) -> list[list[np.ndarray]]:
        """Return, for each of the two neurons, every curve on which its state does not change."""
        pair, ticks = list(self.neurons), self.system.ticks(count)
        across, up = ticks[:, pair].T
        # Among states, since outputs cannot tell apart the places where a neuron saturates.
        places = np.stack(np.meshgrid(across, up), axis=-1)
        pull = self.system.pull(self._whole(places.reshape(-1, 2))).reshape(
            len(up), len(across), -1
        )
        return [
            [
                self.system.outputs(self._whole(np.asarray(line)))[:, pair]
                for line in contourpy.contour_generator(across, up, pull[..., neuron]).lines(0.0)
            ]
            for neuron in pair
        ]

    def basins(self, attractors: list[Equilibrium], cancel: Cancel, count: int = 48) -> np.ndarray:
        """Return a grid [up][across] of the index of the attractor reached from each point."""
        basins = np.full((count, count), NO_BASIN)
        for row, places in enumerate(np.split(_grid((np.arange(count) + 0.5) / count), count)):
            cancel.check()
            ends, is_rest = self.system.relax(self.states(places))
            for index, attractor in enumerate(attractors):
                basins[row, is_rest & (np.abs(ends - attractor.state).max(1) < 1e-3)] = index
        return basins

    def _whole(self, pairs: np.ndarray) -> np.ndarray:
        """Return the whole network's state for each pair of the two neurons' states."""
        states = np.tile(self.state, (len(pairs), 1))
        states[:, list(self.neurons)] = pairs
        return states


@dataclass(frozen=True, eq=False)
class Field:
    """The arrows and nullclines on a plane."""

    plane: Plane
    places: np.ndarray
    drift: np.ndarray
    nullclines: list[list[np.ndarray]]

    @classmethod
    def on(cls, plane: Plane) -> "Field":
        return cls(plane, *plane.arrows(), plane.nullclines())


@dataclass(frozen=True, eq=False)
class Landscape:
    """The output at which one neuron comes to rest, as a function of two sensors."""

    output: np.ndarray  # [up][across]: where one neuron comes to rest; NaN where it does not
    is_bistable: np.ndarray  # where that depends on which way the upward sensor was moving


def landscape(
    dynamics: Dynamics,
    senses: np.ndarray,
    sensors: tuple[int, int],
    ranges: np.ndarray,
    neuron: int,
    cancel: Cancel,
    count: int = 32,
) -> Landscape:
    """Map a neuron's resting output over a grid of two sensors' values.

    The second sensor is swept up and then down at each value of the first, to show hysteresis.

    `ranges` has the least and greatest value of each of the two sensors.
    """
    across, up = (np.linspace(low, high, count) for low, high in ranges)
    outputs, senses = np.empty((2, count, count)), senses.astype(float)
    for column in range(count):
        cancel.check()
        senses[sensors[0]] = across[column]
        state = dynamics.frozen_at(senses).spread(1)[0]
        nudge = np.random.default_rng(0).normal(0, 0.01, len(state))
        for sweep, rows in enumerate((range(count), reversed(range(count)))):
            for row in rows:
                senses[sensors[1]] = up[row]
                system = dynamics.frozen_at(senses)
                (state,), (is_rest,) = system.relax(state)
                # A state that is carried along can stay balanced on an unstable equilibrium.
                if is_rest and not system.is_stable(state):
                    (state,), (is_rest,) = system.relax(state + nudge)
                    is_rest = is_rest and system.is_stable(state)
                outputs[sweep, row, column] = system.outputs(state)[neuron] if is_rest else np.nan
    return Landscape(outputs.mean(0), np.abs(outputs[0] - outputs[1]) > 0.02)


def _grid(ticks: np.ndarray) -> np.ndarray:
    return np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
