"""The Fitness panel, which is the timeline under every workspace."""

import numpy as np
from PySide6.QtCore import QPointF, QSize

from neurolab.core.measures import FITNESS
from neurolab.core.shapes import Scene
from neurolab.engine.milestones import Milestone, milestones
from neurolab.figures import charts
from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.timeline.controls import TimelineControls
from neurolab.gui.panels.timeline.heading import TimelineHeading
from neurolab.gui.panels.timeline.pin_button import PinButton
from neurolab.gui.panels.timeline.plot import TimelinePlot
from neurolab.gui.style import MARGIN
from neurolab.gui.widgets.basic import column, row, tooltip
from neurolab.worlds.capabilities import Task

_SECONDS_BETWEEN_REDRAWS = 0.4  # while evolving; a redraw takes time from the engine
_GRIP = 5  # pixels
_LOW_PLOT_HEIGHT = 54  # pixels; the strip adds three lines of text to this
_TALL_LINES = 12  # from this many lines of text in height, the strip shows the full chart
_HINT = "Click or drag to see a generation, and double-click to pin it. Scroll to zoom."


class FitnessPanel(Panel):
    """Plots the run over its generations, between the controls that evolve, browse and pin."""

    title = "Fitness"
    about = "the timeline: how well each generation did"
    export_kinds = ("fitness", "film")
    # No notice may cover Evolve, which also reloads mended code and takes up a finished drawing.
    needs_kernels = needs_world = needs_body = False

    def build(self) -> None:
        self.controls, self.heading = TimelineControls(self), TimelineHeading(self)
        self.plot = TimelinePlot(self.theme)
        self.plot.clicked.connect(self._click)
        self.plot.double_clicked.connect(self._pin_at)
        self.plot.dragged_to.connect(lambda point: self._select(round(self.plot.x_at(point))))
        self.plot.hovered.connect(self._explain)
        self._milestones: list[Milestone] = []
        self._pin_buttons: dict[str, PinButton] = {}
        middle = column(self.heading.layout, self.plot, grow=self.plot)
        layout = row(*self.controls.left, middle, self.controls.right, grow=self.plot)
        layout.setStretchFactor(middle, 1)
        layout.setContentsMargins(MARGIN, 0, MARGIN, 0)
        layout.setSpacing(MARGIN + 4)
        self.setLayout(layout)

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(30 * line, 3 * line + _LOW_PLOT_HEIGHT)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def refresh(self) -> None:
        lab = self.lab
        is_tall = self.height() >= _TALL_LINES * self.fontMetrics().height()
        self.controls.refresh()
        is_due = self.is_due("curves", _SECONDS_BETWEEN_REDRAWS)
        if is_due:
            self._show_curves(is_tall)
        self.heading.refresh(is_tall, is_typing=self.controls.box.hasFocus())
        shown = None if lab.why_nothing_runs else lab.selection.generation
        if (is_due or not lab.selection.is_live) and self.is_stale("marker", shown):
            self.plot.mark(shown)
        self._show_pins()

    def _show_curves(self, is_tall: bool) -> None:
        lab, history, timeline = self.lab, self.lab.run.history, self.lab.timeline
        last, measure = timeline.last_in_view, timeline.measure
        if self.is_stale("range", lab.run.evolution, last, measure, survives_restyle=True):
            self.plot.reset_zoom()
        task = None if lab.why_nothing_runs else Task.of(lab.document.experiment.world)
        overlays = lab.comparison.overlays_for(lab.document.experiment)
        pilot, zoom, bins = lab.scorer.pilot_fitness, self.plot.zoom, self.plot.width() // 3
        message = self._message(has_overlays=bool(overlays))
        run = (history and history.eras, lab.run.generations_done, measure, timeline.curve_version)
        view = (is_tall, message, lab.highlight, last, zoom, bins)
        if not self.is_stale("curves", task, overlays, pilot, run, view):
            return
        chart: Scene | None = None
        if task and history and measure != FITNESS and (curve := timeline.curve()):
            chart = charts.measure(curve, history, overlays, last, zoom, bins)
        elif task:
            chart = charts.fitness(
                task, history, overlays, None if message else pilot, last, zoom, bins
            )
        if chart:
            chart = chart if is_tall else charts.simplified(chart, also=lab.highlight.curve)
            chart = charts.emphasised(chart, lab.highlight.curve)
        self.plot.set_form(is_tall, message)
        self.plot.present(chart)
        self.heading.show_key(chart.key if chart and not message else ())
        self._milestones = milestones(history) if history and is_tall else []

    def _message(self, has_overlays: bool) -> str:
        """Return what the plot says in place of curves, or "" if it has some."""
        lab, experiment = self.lab, self.lab.document.experiment
        if lab.why_nothing_runs:
            return lab.why_nothing_runs
        if Task.of(experiment.world) is None:
            return "This world has no task, so there is nothing to evolve."
        if lab.run.has_begun or has_overlays or lab.highlight.curve:
            return ""
        if lab.run.running:
            return "Evolving the first generation…"
        if experiment.why_not_evolvable:
            return "There is no run to plot."
        if lab.document.preset.genes is not None:
            return "Press Evolve to go on from this brain."
        return "Press Evolve, and each generation appears here."

    def _show_pins(self) -> None:
        pins, plot, buttons = self.lab.pins, self.plot, self._pin_buttons
        has_axis = plot.chart.axes is not None
        if self.is_stale("pins", pins.all, has_axis):
            for letter in buttons.keys() - {pin.letter for pin in pins}:
                buttons[letter].setParent(None)
                buttons.pop(letter).deleteLater()
            for pin in pins:
                if pin.letter not in buttons:
                    compare = self.heading.show_compare
                    buttons[pin.letter] = PinButton(self.lab, self.theme, pin, compare)
                buttons[pin.letter].present(pin)
                if pin.generation and has_axis and buttons[pin.letter].parent() is not plot:
                    buttons[pin.letter].setParent(plot)
            unplaced = [pin for pin in pins if not (pin.generation and has_axis)]
            self.heading.hold([buttons[pin.letter] for pin in unplaced])
        span = tuple(plot.getViewBox().viewRange()[0])
        if self.is_stale("places", pins.all, has_axis, plot.is_tall, plot.data_box, span):
            plot.place([each for each in buttons.values() if each.parent() is plot])

    def _milestone_near(self, point: QPointF) -> Milestone | None:
        """Return the event marked on the chart within a few pixels of `point`, or None.

        The events, or milestones, are the first success, record scores and changes of settings.
        """

        def distance(mark: Milestone) -> float:
            height = charts.plotted(mark.score or 0, self.plot.chart.is_log)
            x, y = self.plot.to_pixels(np.array([mark.generation, height]))
            is_on_dot = self.lab.timeline.measure == FITNESS and abs(y - point.y()) <= _GRIP
            return float(abs(x - point.x())) if mark.score is None or is_on_dot else np.inf

        nearest = min(self._milestones, key=distance, default=None)
        return nearest if nearest and distance(nearest) <= _GRIP else None

    def _click(self, point: QPointF) -> None:
        mark = self._milestone_near(point)
        self._select(mark.generation if mark else round(self.plot.x_at(point)))

    def _pin_at(self, point: QPointF) -> None:
        self._click(point)
        if self.lab.run.has_begun:
            self.commands["Pin"].trigger()

    def _select(self, generation: int) -> None:
        if generation != self.lab.selection.selected and not self.lab.why_nothing_runs:
            self.lab.selection.select(generation)

    def _explain(self, point: QPointF) -> None:
        mark = self._milestone_near(point)
        self.plot.setToolTip(
            tooltip(f"Generation {mark.generation:,}: {mark.text}" if mark else _HINT)
        )
