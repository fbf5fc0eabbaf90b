"""The Species panel, which plots the species and the size of the best network by generation."""

from functools import partial

from PySide6.QtCore import QPointF

from neurolab.engine.experiment import Experiment
from neurolab.figures import species
from neurolab.gui.panels.base import Panel
from neurolab.gui.views.plots import ChartView, Legend
from neurolab.gui.widgets.basic import Text, padded
from neurolab.optimizers.views import SpeciesHistory

_SECONDS_BETWEEN_REDRAWS = 0.4


class SpeciesPanel(Panel):
    """Shows charts of species and of network growth. A click or drag selects a generation."""

    title = "Species"
    about = "each colour is one, from birth to death"
    export_kinds = ("species",)

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return SpeciesHistory in experiment.optimizer.view_types

    def build(self) -> None:
        self.caption, self.limit = Text(wrap=True, elastic=True), Text(bold=True, wrap=True)
        self.bands = ChartView(self.theme, "Species plot")
        self.growth = ChartView(self.theme, "Growth plot")
        self.legend = Legend(self.theme)
        for plot in (self.bands, self.growth):
            plot.clicked.connect(partial(self._select, plot))
            plot.dragged_to.connect(partial(self._select, plot))
        layout = padded(self.caption, self.bands, self.growth, self.legend, self.limit)
        layout.setStretchFactor(self.bands, 3)
        layout.setStretchFactor(self.growth, 2)
        self.setLayout(layout)

    def why_empty(self) -> str:
        history = self.lab.run.history
        if history and species.species_of(history):
            return ""
        if SpeciesHistory in self.lab.document.experiment.optimizer.view_types:
            return "Species appear as a run goes on. Press Evolve."
        return "This search has no species. Choose NEAT as the search."

    def refresh(self) -> None:
        run, selection = self.lab.run, self.lab.selection
        is_due = self.is_due("charts", _SECONDS_BETWEEN_REDRAWS)
        if not (is_due or not selection.is_live) or not run.history:
            return
        if (found := species.species_of(run.history)) is None:
            return
        latest = int(found.generations[-1])
        if self.is_stale("zoom", run.history, survives_restyle=True):
            self.bands.reset_zoom()
            self.growth.reset_zoom()
        if is_due and self.is_stale("charts", run.history, latest):
            self.bands.present(species.species_chart(found))
            self.growth.present(species.growth_chart(found))
            self.legend.show_entries(self.growth.chart.key)
            self.limit.setText(run.history.notice)
            self.limit.setVisible(bool(self.limit.text()))
        if self.is_stale("marker", run.history, latest, selection.generation):
            self.bands.mark(selection.generation)
            self.growth.mark(selection.generation)
            self.caption.setText(species.describe_species(found, selection.generation or latest))

    def _select(self, plot: ChartView, point: QPointF) -> None:
        if (generation := round(plot.x_at(point))) != self.lab.selection.selected:
            self.lab.selection.select(generation)
