"""The Front and Hypervolume panels, which show the best trade-offs and how they have grown."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from neurolab.core.front import Front
from neurolab.core.shapes import Dots
from neurolab.engine.front_testing import FrontScores
from neurolab.figures import fronts
from neurolab.gui.panels.behaviour.view_panel import BrainPickingPanel, ViewPanel
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.widgets.basic import Text, padded

_HINT = "Click a point to play its brain. Edit it or save it like any other."
_REACH = 24  # pixels from a click to its point
_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class _OfFront(ViewPanel):
    """A base for panels that show the Pareto front of the selected generation."""

    view_type, view_name, search_name = Front, "front", "NSGA-II"


class FrontPanel(_OfFront, BrainPickingPanel):
    """Shows a point for each brain that no other beats in everything. A click plays that brain."""

    title = "Front"
    about = "the best trade-offs between objectives"
    export_kinds = ("front",)

    def build(self) -> None:
        super().build()
        self.plot.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.plot.setToolTip("↑ and ↓ step along the front.")
        self.plot.clicked.connect(self._play_nearest)

    def refresh(self) -> None:
        shown = self.shown
        assert shown and shown.view
        front: Front = shown.view
        if self.is_stale("front", shown):
            scene = fronts.front_scene(front)
            self.plot.present(scene)
            self.legend.show_entries(scene.key)
            self.caption.setText(f"Generation {shown.generation:,}: {fronts.front_summary(front)}")
        index = self.lab.explorer.chosen_point(front)
        tested = None if index is None else self.lab.explorer.chosen_point_test()
        if self.is_stale("point", shown, index, tested):
            chosen = [] if index is None else [front.points[index : index + 1, :2]]
            self.plot.show_moving([Dots(each, "text", 14.0, symbol="ring") for each in chosen])
            self.legend.setVisible(index is None or len(front.objectives) > 2)
            self.detail.setText(_describe(front, index, tested))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        front = self.shown.view if self.shown else None
        if event.key() not in _STEPS or front is None or not len(front.points):
            super().keyPressEvent(event)
            return
        index = self.lab.explorer.chosen_point(front)
        step = _STEPS[Qt.Key(event.key())]
        self._play(0 if index is None else min(max(index + step, 0), len(front.points) - 1))

    def _play_nearest(self, click: QPointF) -> None:
        if self.shown and self.shown.view and len(self.shown.view.points):
            offsets = self.plot.to_pixels(self.shown.view.points[:, :2]) - (click.x(), click.y())
            distances = np.hypot(*offsets.T)
            if distances.min() <= _REACH:
                self._play(int(distances.argmin()))

    def _play(self, index: int) -> None:
        self.lab.attempt(self.lab.explorer.play_point, self.shown, index)


class HypervolumePanel(_OfFront):
    """Plots the area or volume that the front beats, by generation."""

    title = "Hypervolume"
    about = "how good the whole front is"
    export_kinds = ("hypervolume",)

    def build(self) -> None:
        self.plot = PlotView(self.theme, self.title)
        self.detail = Text(faint=True, wrap=True, elastic=True)
        self.setLayout(padded(self.plot, self.detail, grow=self.plot))

    def refresh(self) -> None:
        shown = self.shown
        assert shown and shown.view
        if self.is_stale("curve", shown):
            front: Front = shown.view
            self.plot.present(fronts.hypervolume_scene(front, shown.generation))
            size = "area" if len(front.objectives) == 2 else "volume"
            reference = fronts.describe_point(front.objectives, front.reference)
            self.detail.setText(
                f"The {size} that the front beats in training, measured from: {reference}."
            )


def _describe(front: Front, index: int | None, tested: FrontScores | None) -> str:
    if index is None:
        return _HINT if len(front.points) else "Until one does, fitness chooses the parents."
    words = f"In training: {fronts.describe_point(front.objectives, front.points[index])}."
    return words if tested is None else f"{words} {fronts.describe_test(front, tested, 0)}"
