"""The Fitness panel, which plots fitness over the generations."""

import numpy as np
from PySide6.QtCore import QPointF

from neurolab.engine.milestones import Milestone, milestones
from neurolab.figures import charts
from neurolab.gui.panels.base import Panel
from neurolab.gui.views.plots import ChartView, Legend
from neurolab.gui.widgets.basic import button, column, row, tooltip
from neurolab.worlds.capabilities import Task

_SECONDS_BETWEEN_REDRAWS = 0.4  # while evolving; a redraw takes time from the engine
_GRIP = 5  # pixels
_HINT = "Click or drag to see a generation; the arrow keys move by one. Scroll to zoom."


class FitnessPanel(Panel):
    """Shows the fitness chart. A click on the chart selects a generation."""

    title = "Fitness"
    needs_kernels = False
    about = "how well each generation did"
    export_kinds = ("fitness",)

    def build(self) -> None:
        self.plot = ChartView(self.theme, "Fitness plot")
        self.plot.clicked.connect(self._click)
        self.plot.dragged_to.connect(lambda point: self._select(round(self.plot.x_at(point))))
        self.plot.hovered.connect(self._explain)
        self._milestones: list[Milestone] = []
        self.legend = Legend(self.theme)
        self.film = button("Film", "Play through the generations", self.lab.selection.toggle_film)
        self.film.setCheckable(True)
        self.setLayout(
            column(
                self.plot, row(self.legend, self.film, grow=self.legend, margin=2), grow=self.plot
            )
        )

    def refresh(self) -> None:
        lab, history = self.lab, self.lab.run.history
        overlays = lab.comparison.overlays_for(lab.document.experiment)
        pilot, last = lab.scorer.pilot_fitness, self._last_in_view()
        if self.is_stale("range", lab.run.evolution, last, survives_restyle=True):
            self.plot.reset_zoom()
        is_due = self.is_due("curves", _SECONDS_BETWEEN_REDRAWS)
        zoom, bins = self.plot.zoom, self.plot.width() // 3
        sources = (
            self._task,
            history and history.eras,
            lab.run.generations_done,
            overlays,
            pilot,
            lab.highlight,
        )
        if is_due and self.is_stale("curves", *sources, last, zoom, bins):
            chart = charts.fitness(self._task, history, overlays, pilot, last, zoom, bins)
            self.plot.present(charts.emphasised(chart, lab.highlight.curve))
            self.legend.show_entries(chart.key)
            self._milestones = milestones(history) if history else []
        shown = lab.selection.generation
        if (is_due or not lab.selection.is_live) and self.is_stale("marker", shown):
            self.plot.mark(shown)
        self.film.setEnabled(bool(history))
        self.film.setChecked(lab.selection.is_filming)

    def _milestone_near(self, point: QPointF) -> Milestone | None:
        """Return the event marked on the chart within a few pixels of `point`, or None.

        The events, or milestones, are the first success, record scores and changes of settings.
        """

        def distance(mark: Milestone) -> float:
            height = charts.plotted(mark.score or 0, self.plot.chart.is_log)
            x, y = self.plot.to_pixels(np.array([mark.generation, height]))
            is_level = mark.score is None or abs(y - point.y()) <= _GRIP
            return float(abs(x - point.x())) if is_level else np.inf

        nearest = min(self._milestones, key=distance, default=None)
        return nearest if nearest and distance(nearest) <= _GRIP else None

    def _click(self, point: QPointF) -> None:
        mark = self._milestone_near(point)
        self._select(mark.generation if mark else round(self.plot.x_at(point)))

    def _select(self, generation: int) -> None:
        if generation != self.lab.selection.selected:
            self.lab.selection.select(generation)

    def _explain(self, point: QPointF) -> None:
        mark = self._milestone_near(point)
        self.plot.setToolTip(
            tooltip(f"Generation {mark.generation:,}: {mark.text}" if mark else _HINT)
        )

    @property
    def _task(self) -> Task | None:
        return Task.of(self.lab.document.experiment.world)

    def _last_in_view(self) -> int:
        """Return the last generation that the horizontal axis should show.

        A run that can stop early usually does, so its axis grows in doublings as the run goes on.
        """
        lab, done = self.lab, self.lab.run.generations_done
        is_open_ended = lab.document.experiment.optimizer.target_fitness is not None or (
            self._task and self._task.ends_on_success
        )
        if (evolution := lab.run.evolution) and evolution.era.fine_tuning:
            if evolution.has_stalled:
                return done
            experiment = evolution.experiment
            is_open_ended = experiment.fine_tune.patience > 0 and experiment.task.validates_target
        if is_open_ended:
            return max(min(lab.run.goal, 100 * 2 ** (done // 100).bit_length()), done)
        return max(lab.run.goal, done)
