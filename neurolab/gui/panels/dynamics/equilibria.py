"""The Equilibria panel: the network's equilibria and cycles, with its sensors held constant."""

import numpy as np

from neurolab.analysis.attractors import PhasePortrait, describe_update
from neurolab.analysis.brain_dynamics import NO_DYNAMICS, Dynamics
from neurolab.core.rounding import rounded
from neurolab.core.systems import singular
from neurolab.engine.experiment import Experiment
from neurolab.gui.panels.base import Panel
from neurolab.gui.widgets.basic import Text, padded, tooltip
from neurolab.gui.widgets.frozen_sensors import FrozenSensors
from neurolab.gui.widgets.tables import DataColumn, DataTable

_MOST_SENTENCES = 4
_KINDS = {"stable": "resting point", "saddle": "tipping point", "source": "repelling point"}


class EquilibriaPanel(Panel):
    """Shows a table of the equilibria, below a summary of the other attractors."""

    title = "Equilibria"
    runs_brain = True
    about = "where activity can stand still"

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Dynamics.exists_for(experiment)

    def build(self) -> None:
        self.summary, self.table = Text(wrap=True, elastic=True), DataTable("Equilibria")
        self.sensors = FrozenSensors(self.lab.analysis.chosen_senses)
        self.setLayout(padded(self.sensors, self.summary, self.table, grow=self.table))

    def refresh(self) -> None:
        analysis = self.lab.analysis
        self.sensors.refresh(self.lab.playback.replay)
        dynamics, portrait = analysis.dynamics, analysis.portrait()
        is_searching = analysis.is_searching
        if not self.is_due("table", 0.15, always=True):
            return
        if self.is_stale("summary", dynamics, portrait, is_searching):
            waiting = "Searching…" if dynamics else NO_DYNAMICS
            summary = _summary(portrait, is_searching) if portrait else waiting
            self.summary.setText(f"{analysis.weights_note} {summary}".strip())
        if self.is_stale("table", dynamics, portrait):
            self.table.present(_columns(dynamics, portrait) if dynamics and portrait else [])
            self.table.setToolTip(tooltip(describe_update(portrait.system)) if portrait else "")


def _summary(portrait: PhasePortrait, is_searching: bool) -> str:
    search = "There are no others." if portrait.is_complete else "The search may have missed some."
    orbits = portrait.describe_orbits()
    if is_searching and not (portrait.stable or portrait.orbits):
        orbits = ["None is stable. Searching for its attractor…"]
    elif len(orbits) > _MOST_SENTENCES:
        orbits = [*orbits[: _MOST_SENTENCES - 1], f"In all, {len(portrait.orbits)} keep moving."]
    return " ".join([f"Equilibria now: {len(portrait.equilibria)}.", search, *orbits])


def _columns(dynamics: Dynamics, portrait: PhasePortrait) -> list[DataColumn]:
    found, names = portrait.equilibria, dynamics.experiment.network.wiring.neurons
    outputs = np.reshape([each.outputs for each in found], (len(found), len(names))).round(3)

    def eigenvalues(index: int) -> str:
        values = [value for value in found[index].eigenvalues[:12] if value.imag >= 0]
        return ", ".join(
            rounded(value.real) + (f" ± {rounded(value.imag)}i" if value.imag else "")
            for value in values
        )

    system = portrait.system
    per_time = singular(system.time_unit)
    heading = "Eigenvalues" if system.is_stepped else f"Eigenvalues (per {per_time})"
    rates = np.array([each.growth_rate for each in found])
    return [
        DataColumn("Kind", np.arange(len(found)), lambda index: _KINDS[found[index].kind]),
        *(
            DataColumn(names[neuron], outputs[:, neuron])
            for neuron in dynamics.motor_neurons or range(min(len(names), 8))
        ),
        DataColumn(heading, rates, eigenvalues),
    ]
