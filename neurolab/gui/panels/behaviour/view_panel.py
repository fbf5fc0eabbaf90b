"""The base of panels that show one of a search's views, such as its map or its front."""

from typing import Any, ClassVar

from neurolab.engine.experiment import Experiment
from neurolab.gui.panels.base import Panel
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.views.plots import Legend
from neurolab.gui.widgets.basic import Text, padded
from neurolab.lab.generations.explorer import ShownView


class ViewPanel(Panel):
    """Keeps `shown` up to date with the search's view of the selected generation."""

    view_type: ClassVar[type[Any]]
    view_name: ClassVar[str]  # such as "map"
    search_name: ClassVar[str]  # of a search that has such a view
    shown: ShownView[Any] | None = None

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return cls.view_type in experiment.optimizer.view_types

    def why_empty(self) -> str:
        name = self.view_name
        if self.is_due("view", 0.1) or self.shown is None:
            self.shown = self.lab.explorer.view(self.view_type)
        if self.shown and self.shown.view:
            return ""
        if not self.suits(self.lab.document.experiment):
            return f"This search keeps no {name}. Choose {self.search_name} as the search."
        if not self.lab.run.generations_done:
            return f"The {name} fills in as a run goes on. Press Evolve."
        if self.shown and self.shown.problem:
            return f"There is no {name} to show: {self.shown.problem}"
        return f"No brain has a place on the {name} yet."


class BrainPickingPanel(ViewPanel):
    """A search's main picture, in which a click plays a brain that is then described below it."""

    @classmethod
    def leads(cls, experiment: Experiment) -> bool:
        return True

    def build(self) -> None:
        self.caption = Text(wrap=True, elastic=True)
        self.detail = Text(faint=True, wrap=True, elastic=True)
        self.plot, self.legend = PlotView(self.theme, self.title), Legend(self.theme)
        self.setLayout(padded(self.caption, self.plot, self.legend, self.detail, grow=self.plot))
