"""Flow, nullclines and basins on the plane of two neurons, and landscapes over two sensors."""

from dataclasses import dataclass

import contourpy
import numpy as np

from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.systems import Equilibrium, System
from neurolab.core.cancel import Cancel

NO_BASIN = -1


@dataclass(frozen=True, eq=False)
class Plane:
    """Two neurons' outputs vary, and all other neurons stay as they are in `state`."""

    system: System
    state: np.ndarray
    neurons: tuple[int, int]

    @property
    def is_exact(self) -> bool:
        return self.system.size == 2

    def states(self, outputs: np.ndarray) -> np.ndarray:
        """For pairs of outputs."""
        pair, whole = list(self.neurons), np.full((len(outputs), self.system.size), 0.5)
        whole[:, pair] = outputs
        states = np.tile(self.state, (len(outputs), 1))
        states[:, pair] = self.system.states_for(whole)[:, pair]
        return states

    def arrows(self, count: int = 13) -> tuple[np.ndarray, np.ndarray]:
        """Places, and the drift there."""
        places = _grid((np.arange(count) + 0.5) / count)
        return places, self.system.drift(self.states(places))[:, self.neurons]

    def nullclines(self, count: int = 121) -> list[list[np.ndarray]]:
        """For each of the two neurons, every curve on which it is still."""
        # Even in the state, not the output: whole branches lie within 1e-3 of the edges.
        ticks = np.unique(
            np.r_[
                1 / (1 + np.exp(-np.linspace(-20, 20, count // 2))), np.linspace(0.01, 0.99, count)
            ]
        )
        drift = self.system.drift(self.states(_grid(ticks))).reshape(len(ticks), len(ticks), -1)
        edges = np.broadcast_to(ticks * (1 - ticks), drift.shape[:2])  # drift fades towards them
        return [
            [
                np.asarray(line)
                for line in contourpy.contour_generator(
                    ticks, ticks, drift[..., neuron] / fading
                ).lines(0.0)
            ]
            for neuron, fading in zip(self.neurons, (edges, edges.T), strict=True)
        ]

    def basins(self, attractors: list[Equilibrium], cancel: Cancel, count: int = 48) -> np.ndarray:
        """[up][across]: the index of the attractor that the whole network reaches from there."""
        basins = np.full((count, count), NO_BASIN)
        for row, places in enumerate(np.split(_grid((np.arange(count) + 0.5) / count), count)):
            cancel.check()
            ends, is_rest = self.system.relax(self.states(places))
            for index, attractor in enumerate(attractors):
                basins[row, is_rest & (np.abs(ends - attractor.state).max(1) < 1e-3)] = index
        return basins


@dataclass(frozen=True, eq=False)
class Landscape:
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
    """Sweeps one sensor up and down, for each value of the other. `ranges` has a row each."""
    across, up = (np.linspace(low, high, count) for low, high in ranges)
    outputs, senses = np.empty((2, count, count)), senses.astype(float)
    for column, senses[sensors[0]] in enumerate(across):
        cancel.check()
        state = dynamics.frozen_at(senses).spread(1)
        for sweep, rows in enumerate((range(count), reversed(range(count)))):
            for row in rows:
                senses[sensors[1]] = up[row]
                system = dynamics.frozen_at(senses)
                state, is_rest = system.relax(state)
                outputs[sweep, row, column] = (
                    system.outputs(state)[0, neuron] if is_rest[0] else np.nan
                )
    return Landscape(outputs.mean(0), np.abs(outputs[0] - outputs[1]) > 0.02)


def _grid(ticks: np.ndarray) -> np.ndarray:
    return np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
