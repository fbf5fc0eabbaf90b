"""The Map and Coverage panels, which show a MAP-Elites map and its growth."""

from PySide6.QtCore import QPointF

from neurolab.core.elite_map import EliteMap
from neurolab.core.rounding import rounded
from neurolab.core.shapes import Line, box
from neurolab.figures import behaviour
from neurolab.gui.panels.behaviour.view_panel import BrainPickingPanel, ViewPanel
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.widgets.basic import padded

_HINT = "Click a cell to play its brain. Edit it or save it like any other."


class _OfMap(ViewPanel):
    """A base for panels that show the map of elites of the selected generation."""

    view_type, view_name, search_name = EliteMap, "map", "MAP-Elites"


class MapPanel(_OfMap, BrainPickingPanel):
    """Shows a cell for each kind of behaviour, coloured by fitness. A click plays its brain."""

    title = "Map"
    about = "the best brain of each kind"
    export_kinds = ("map",)

    def build(self) -> None:
        super().build()
        self.plot.clicked.connect(lambda point: self.lab.attempt(self._play, point))

    def refresh(self) -> None:
        shown = self.shown
        assert shown and shown.view
        elites = shown.view
        cell = self.lab.explorer.chosen_cell(elites.grid)
        if self.is_stale("map", shown):
            scene = behaviour.elite_map(elites)
            self.plot.present(scene)
            self.legend.show_entries(scene.key)
            self.caption.setText(
                f"Generation {shown.generation:,}: {behaviour.map_summary(elites)}"
            )
        if self.is_stale("cell", shown, cell):
            if cell is None or cell not in elites.filled:
                self.plot.show_moving([])
                self.detail.setText(_HINT)
            else:
                corners = box(*elites.grid.extent_of(cell))
                self.plot.show_moving([Line([*corners, corners[0]], "text", 2.5)])
                self.detail.setText(_describe(elites, cell))

    def _play(self, point: QPointF) -> None:
        if self.shown and self.shown.view:
            self.lab.explorer.play_cell(self.shown, *self.plot.to_world(point))


class CoveragePanel(_OfMap):
    """Plots the share of the map that is filled, and its total quality, by generation."""

    title = "Coverage"
    about = "how full the map is, and how good"
    export_kinds = ("coverage",)

    def build(self) -> None:
        self.plots = [PlotView(self.theme, name) for name in ("Coverage", "Total quality")]
        self.setLayout(padded(*self.plots))

    def refresh(self) -> None:
        shown = self.shown
        assert shown and shown.view
        if self.is_stale("curves", shown):
            scenes = behaviour.map_progress(shown.view, shown.generation)
            for plot, scene in zip(self.plots, scenes, strict=True):
                plot.present(scene)


def _describe(elites: EliteMap, cell: int) -> str:
    places = zip(elites.grid.measures, elites.behaviour[cell], strict=True)
    words = [f"{each.label} {rounded(value)} {each.unit}".strip() for each, value in places]
    return f"This cell's best: {', '.join(words)}, fitness {rounded(elites.fitness[cell])}."
