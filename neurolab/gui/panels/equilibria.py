"""The equilibria and cycles of the whole network, with the sensors frozen at the cursor."""

import numpy as np

from neurolab.analysis.attractors import Portrait
from neurolab.analysis.brain_dynamics import NO_DYNAMICS, Dynamics
from neurolab.gui.panels.base import Panel
from neurolab.gui.tables import Column, DataTable
from neurolab.gui.widgets import Text, column, row


class EquilibriaPanel(Panel):
    title = "Equilibria"

    def build(self) -> None:
        self.summary, self.table = Text(wrap=True, elastic=True), DataTable("Equilibria")
        self.setLayout(column(row(self.summary, grow=self.summary), self.table, grow=self.table))

    def refresh(self) -> None:
        dynamics, portrait = self.lab.analyst.dynamics, self.lab.analyst.portrait()
        if self.is_due("table", 0.15, always=True) and self.is_stale("table", dynamics, portrait):
            self.summary.setText(
                _summary(portrait) if portrait else "Searching…" if dynamics else NO_DYNAMICS
            )
            self.table.present(_columns(dynamics, portrait) if dynamics and portrait else [])


def _summary(portrait: Portrait) -> str:
    search = (
        "There are no others."
        if portrait.is_complete
        else "A search from many starts may miss some."
    )
    cycles = [
        f" A cycle of period {cycle.period:.4g} {portrait.system.time_unit}."
        for cycle in portrait.cycles
    ]
    restless = " Some paths neither rest nor repeat." * bool(portrait.restless)
    return f"Equilibria now: {len(portrait.equilibria)}. {search}{''.join(cycles)}{restless}"


def _columns(dynamics: Dynamics, portrait: Portrait) -> list[Column]:
    found, names = portrait.equilibria, dynamics.experiment.network.wiring.neurons
    outputs = np.reshape([each.outputs for each in found], (len(found), len(names))).round(3)

    def eigenvalues(index: int) -> str:
        values = [value for value in found[index].eigenvalues[:12] if value.imag >= 0]
        return ", ".join(
            f"{value.real:.3g}" + (f" ± {value.imag:.3g}i" if value.imag else "")
            for value in values
        )

    return [
        Column("Kind", np.arange(len(found)), lambda index: found[index].kind),
        *(
            Column(names[neuron], outputs[:, neuron])
            for neuron in dynamics.motor_neurons or range(min(len(names), 8))
        ),
        Column(
            "Eigenvalues, the least stable first",
            np.array([each.eigenvalues[0].real for each in found]),
            eigenvalues,
        ),
    ]
