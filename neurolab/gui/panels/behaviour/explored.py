"""The Explored panel, which plots the behaviour of every individual so far."""

from PySide6.QtWidgets import QWidget

from neurolab.engine.experiment import Experiment
from neurolab.figures.behaviour import Explored
from neurolab.gui.panels.base import Panel
from neurolab.gui.theme import Theme
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.views.plots import Legend
from neurolab.gui.widgets.basic import Text, column, padded, row


class _Side(QWidget):
    """One half of the Explored panel: a plot of the behaviours that one search has found."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.heading = Text(bold=True, elastic=True)
        self.caption = Text(faint=True, wrap=True, elastic=True)
        self.plot = PlotView(theme, name)
        self.setLayout(column(self.heading, self.caption, self.plot, grow=self.plot))

    def present(self, picture: Explored) -> None:
        self.heading.setText(picture.title)
        self.caption.setText(picture.caption)
        self.plot.present(picture.scene)


class ExploredPanel(Panel):
    """Plots every behaviour that the run's search has found so far.

    For comparison, a second plot can show those found by a search that selects on fitness alone.
    """

    title = "Explored"
    about = "where every brain ended up"
    export_kinds = ("explored",)

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return bool(experiment.search_measures)

    def build(self) -> None:
        self.sides = [_Side(self.theme, name) for name in ("Explored", "Explored under fitness")]
        self.legend, self.problem = Legend(self.theme), Text(wrap=True, elastic=True)
        both = QWidget()
        line = row(*self.sides, grow=self.sides[0], margin=0)
        line.setStretch(1, 1)
        both.setLayout(line)
        self.setLayout(padded(both, self.legend, self.problem, grow=both))

    def why_empty(self) -> str:
        if not self.lab.run.generations_done:
            return "This shows where every brain so far ended up. Press Evolve."
        if (pictures := self.lab.explorer.pictures()) is None:
            return "Going through the generations…"
        return "" if pictures.searches else f"There is nothing to show: {pictures.problem}"

    def refresh(self) -> None:
        pictures = self.lab.explorer.pictures()
        if not (pictures and pictures.searches and self.is_stale("pictures", pictures)):
            return
        self.sides[1].setVisible(len(pictures.searches) > 1)
        for side, picture in zip(self.sides, pictures.searches, strict=False):
            side.present(picture)
        self.legend.show_entries(pictures.searches[0].scene.key)
        self.problem.setVisible(bool(pictures.problem))
        self.problem.setText(f"Up to generation {pictures.generation:,} only: {pictures.problem}")
