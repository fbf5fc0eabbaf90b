"""Fitness over the generations."""

import time

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from neurolab.core.thinning import extremes
from neurolab.engine.history import STATISTICS
from neurolab.gui.panels.base import Panel
from neurolab.gui.plots import Legend, Plot
from neurolab.gui.widgets import column, row

_SECONDS_BETWEEN_REDRAWS = 0.4  # while evolving; a redraw takes time from the engine
_INKS = {"median": "faint", "best": "accent", "validation": "flame"}


class FitnessPanel(Panel):
    title = "Fitness"

    def build(self) -> None:
        self.plot = Plot(self.theme, "Fitness plot")
        self.curves = {
            name: pg.PlotCurveItem(connect="finite")
            for name in ("lower_quartile", "upper_quartile", *_INKS)
        }
        self.band = pg.FillBetweenItem(self.curves["lower_quartile"], self.curves["upper_quartile"])
        self.pilot = pg.InfiniteLine(angle=0)
        self.marker = pg.InfiniteLine(angle=90)
        for item in (self.band, *(self.curves[name] for name in _INKS), self.pilot):
            self.plot.addItem(item)
        self.plot.addItem(self.marker, ignoreBounds=True)
        self.plot.getViewBox().sigRangeChangedManually.connect(
            lambda: self._drawn_from.pop("curves", None)
        )
        self.legend = Legend(self.theme)
        self.setLayout(column(self.plot, row(self.legend, grow=self.legend), grow=self.plot))
        self._redrawn = 0.0

    def refresh(self) -> None:
        lab = self.lab
        if self.is_stale("style", lab.examiner.pilot_fitness):
            self._style()
        if self.is_stale("run", lab.evolution, lab.goal):
            self.plot.setXRange(0, max(lab.goal, lab.generations_done), padding=0.01)
            self.plot.enableAutoRange(axis="y")
        is_due = not lab.running or time.monotonic() > self._redrawn + _SECONDS_BETWEEN_REDRAWS
        if is_due and self.is_stale("curves", lab.evolution, lab.generations_done):
            self._draw(
                lab.evolution.history.statistics if lab.evolution else np.empty(0, STATISTICS)
            )
            self._redrawn = time.monotonic()
        shown = lab.stage.replay.subject.generation if lab.stage.replay else None
        if self.is_stale("marker", shown):
            self.marker.setVisible(shown is not None)
            self.marker.setValue(shown or 0)

    def _style(self) -> None:
        theme, pilot = self.theme, self.lab.examiner.pilot_fitness
        self.plot.restyle()
        self.plot.name_axes("generation", "fitness")
        for name, ink in _INKS.items():
            self.curves[name].setPen(theme.colour(ink), width=1.5)
            self.curves[name].setSegmentedLineMode("on")
        self.band.setBrush(theme.colour("faint", 0.25))
        self.marker.setPen(theme.colour("text", 0.6))
        self.pilot.setPen(theme.colour("good"), style=Qt.PenStyle.DashLine)
        self.pilot.setVisible(pilot is not None)
        self.pilot.setValue(pilot or 0)
        entries = [
            ("━", "accent", "best"),
            ("━", "flame", "validation"),
            ("━", "faint", "median"),
            ("▆", "rule", "middle half"),
        ]
        if pilot is not None:
            entries.append(("╍", "good", "scripted pilot"))
        self.legend.show_entries(entries)

    def _draw(self, statistics: np.ndarray) -> None:
        """Only what is in view, and no more points than there are pixels."""
        left, right = self.plot.viewRange()[0]
        first = 0 if self.plot.getViewBox().autoRangeEnabled()[0] else max(int(left) - 2, 0)
        statistics = statistics[first : None if first == 0 else int(right) + 2]
        for name, curve in self.curves.items():
            known = np.flatnonzero(np.isfinite(statistics[name]))
            kept = known[extremes(statistics[name][known], self.plot.width() // 3)]
            curve.setData(first + kept + 1, statistics[name][kept])
