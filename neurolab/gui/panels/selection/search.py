"""The panel for the charts that a search draws of its own state."""

from neurolab.engine.experiment import Experiment
from neurolab.gui.panels.base import Panel
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.views.plots import Legend
from neurolab.gui.widgets.basic import Text, padded
from neurolab.lab.generations.explorer import ShownView
from neurolab.optimizers.views import Picture


class SearchPanel(Panel):
    """Shows the charts that the search algorithm draws of its state at the selected generation."""

    title = "Search"
    about = "the search's own picture of its progress"
    export_kinds = ("search",)
    shown: ShownView[Picture] | None = None

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Picture in experiment.optimizer.view_types

    def build(self) -> None:
        self.caption, self.legend = Text(wrap=True, elastic=True), Legend(self.theme)
        self.plots: list[PlotView] = []
        self._stack = padded(self.caption, self.legend)
        self.setLayout(self._stack)

    def why_empty(self) -> str:
        if self.is_due("picture", 0.2) or self.shown is None:
            self.shown = self.lab.explorer.view(Picture)
        if self.shown and self.shown.view:
            return ""
        if Picture not in self.lab.document.experiment.optimizer.view_types:
            return "This search draws no picture of its own. A search from a plug-in may."
        if self.shown and self.shown.problem:
            return f"There is no picture to show: {self.shown.problem}"
        return "The search's picture appears as a run goes on."

    def refresh(self) -> None:
        shown = self.shown
        assert shown and shown.view
        if not self.is_stale("picture", shown):
            return
        scenes = shown.view.scenes
        while len(self.plots) < len(scenes):
            self.plots.append(PlotView(self.theme, f"Search plot {len(self.plots) + 1}"))
            self._stack.insertWidget(len(self.plots), self.plots[-1], 1)
            self.plots[-1].lower()  # so that it never covers the panel's notice
        for index, plot in enumerate(self.plots):
            plot.setVisible(index < len(scenes))
        for plot, scene in zip(self.plots, scenes, strict=False):
            plot.present(scene)
        self.legend.show_entries(tuple(entry for scene in scenes for entry in scene.key))
        self.caption.setText(f"Generation {shown.generation:,}: {shown.view.caption}")
