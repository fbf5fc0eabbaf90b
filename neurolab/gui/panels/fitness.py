"""Fitness over the generations."""

import time

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from neurolab.core.thinning import averages, extremes
from neurolab.engine.history import STATISTICS
from neurolab.gui.panels.base import Panel
from neurolab.gui.plots import Legend, Plot
from neurolab.gui.widgets import column, row
from neurolab.lab.milestones import Milestone, milestones

_SECONDS_BETWEEN_REDRAWS = 0.4  # while evolving; a redraw takes time from the engine
_INKS = {"median": "faint", "best": "accent", "validation": "flame"}
_MOST_LINES = 12


class FitnessPanel(Panel):
    title = "Fitness"

    def build(self) -> None:
        self.plot = Plot(self.theme, "Fitness plot")
        names = ("lower_quartile", "upper_quartile", *_INKS)
        self.curves = {name: pg.PlotCurveItem(connect="finite") for name in names}
        self.band = pg.FillBetweenItem(self.curves["lower_quartile"], self.curves["upper_quartile"])
        self.pilot, self.marker = pg.InfiniteLine(angle=0), pg.InfiniteLine(angle=90)
        self.records = pg.ScatterPlotItem(size=5, pen=None)
        for item in (self.band, *(self.curves[name] for name in _INKS), self.records, self.pilot):
            self.plot.addItem(item)
        self.plot.addItem(self.marker, ignoreBounds=True)
        self.lines: dict[Milestone, pg.InfiniteLine] = {}
        self.plot.getViewBox().sigRangeChangedManually.connect(
            lambda: self._drawn_from.pop("curves", None)
        )
        self.legend = Legend(self.theme)
        self.setLayout(column(self.plot, row(self.legend, grow=self.legend), grow=self.plot))
        self._redrawn = 0.0

    def refresh(self) -> None:
        lab = self.lab
        if self.is_stale("style", lab.examiner.pilot_fitness, self._is_error, self._curves_shown()):
            self._style()
        if self.is_stale("range", lab.evolution, last := self._last_in_view()):
            self.plot.setXRange(0, last, padding=0.01)
            self.plot.enableAutoRange(axis="y")
            self._drawn_from.pop("curves", None)
        is_due = not lab.running or time.monotonic() > self._redrawn + _SECONDS_BETWEEN_REDRAWS
        eras = lab.evolution.history.eras if lab.evolution else None
        if is_due and self.is_stale("curves", eras, lab.generations_done):
            statistics = (
                lab.evolution.history.statistics if lab.evolution else np.empty(0, STATISTICS)
            )
            self._draw(statistics)
            self._mark(milestones(lab.evolution.history) if lab.evolution else [])
            self._redrawn = time.monotonic()
        shown = lab.stage.subject.generation if lab.stage.subject else None
        if (is_due or not lab.director.is_live) and self.is_stale("marker", shown):
            self.marker.setVisible(shown is not None)
            self.marker.setValue(shown or 0)

    @property
    def _is_error(self) -> bool:
        return self.lab.experiment.world.fitness_is_error

    def _curves_shown(self) -> set[str]:
        is_redundant = self.lab.experiment.world.validates_on_training
        return set(self.curves) - ({"validation"} if is_redundant else set())

    def _heights(self, fitness: np.ndarray) -> np.ndarray:
        return np.log10(np.maximum(-fitness, 1e-15)) if self._is_error else fitness

    def _last_in_view(self) -> int:
        """A run with a target mostly ends long before its last generation."""
        lab, done = self.lab, self.lab.generations_done
        is_open_ended = lab.experiment.optimizer.target_fitness is not None
        if is_open_ended and not (lab.evolution and lab.evolution.era.fine_tuning):
            return max(min(lab.goal, 100 * 2 ** (done // 100).bit_length()), done)
        return max(lab.goal, done)

    def _style(self) -> None:
        theme, pilot = self.theme, self.lab.examiner.pilot_fitness
        self.plot.restyle()
        self.plot.name_axes("generation", "error = −fitness" if self._is_error else "fitness")
        self.plot.getAxis("left").setLogMode(self._is_error)
        for name, ink in _INKS.items():
            self.curves[name].setPen(theme.colour(ink), width=1.5)
            self.curves[name].setSegmentedLineMode("on")
        self.band.setBrush(theme.colour("faint", 0.25))
        self.marker.setPen(theme.colour("text", 0.6))
        self.pilot.setPen(theme.colour("good"), style=Qt.PenStyle.DashLine)
        self.pilot.setVisible(pilot is not None)
        self.pilot.setValue(pilot or 0)
        self._mark([])
        self._drawn_from.pop("curves", None)
        entries = [("━", ink, name) for name, ink in _INKS.items() if name in self._curves_shown()]
        entries += [("▆", "rule", "middle half"), ("•", "flame", "record")]
        self.legend.show_entries(entries + [("╍", "good", "scripted pilot")] * (pilot is not None))

    def _draw(self, statistics: np.ndarray) -> None:
        """Only what is in view, and no more points than there are pixels."""
        first, last = 0, len(statistics)
        if not self.plot.getViewBox().autoRangeEnabled()[0]:
            left, right = self.plot.viewRange()[0]
            first, last = max(int(left) - 2, 0), max(int(right) + 2, 0)
        for name, curve in self.curves.items():
            values = statistics[name][first : last if name in self._curves_shown() else 0]
            known = np.flatnonzero(np.isfinite(values))
            bins = self.plot.width() // 3
            if name in ("best", "validation"):
                kept = known[extremes(values[known], bins)]
                curve.setData(first + kept + 1, self._heights(values[kept]))
            else:  # their extremes would be a solid block of noise
                middles, means = averages(self._heights(values[known]), bins)
                curve.setData(first + known[middles.astype(int)] + 1, means)

    def _mark(self, marks: list[Milestone]) -> None:
        at = np.array([mark.generation for mark in marks if mark.kind == "record"], int)
        scores = (
            self.lab.evolution.history.statistics["validation"][at - 1]
            if self.lab.evolution
            else at
        )
        self.records.setData(at, self._heights(scores), brush=self.theme.colour("flame"))
        wanted = [mark for mark in marks if mark.kind != "record"][-_MOST_LINES:]
        for mark in self.lines.keys() - set(wanted):
            self.plot.removeItem(self.lines.pop(mark))
        for index, mark in enumerate(wanted):
            if mark not in self.lines:
                colour = self.theme.colour("good" if mark.kind == "success" else "faint")
                line = self.lines[mark] = pg.InfiniteLine(
                    mark.generation, pen=pg.mkPen(colour, style=Qt.PenStyle.DotLine)
                )
                text = mark.text[:32].replace("{", "{{").replace("}", "}}")
                line.label = pg.InfLineLabel(
                    line,
                    text,
                    position=0.1 + 0.16 * (index % 3),
                    color=colour,
                    fill=self.theme.colour("paper", 0.8),
                    anchors=[(0, 0.5), (1, 0.5)],
                )
                self.plot.addItem(line, ignoreBounds=True)
