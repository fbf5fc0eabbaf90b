"""The Population panel: the shown generation's individuals, and diversity over the run."""

import numpy as np
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from neurolab.core.rounding import rounded
from neurolab.engine.generation import Generation
from neurolab.figures import charts
from neurolab.gui.panels.base import Panel
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import CENTRE, Canvas
from neurolab.gui.views.plots import ChartView
from neurolab.gui.widgets.basic import Text, button, capitalised, padded, row
from neurolab.gui.widgets.tables import DataColumn, DataTable
from neurolab.optimizers.base import NO_PARENT
from neurolab.worlds.capabilities import Task

_MOST_CELLS = 250


class EpisodeStrip(Canvas):
    """A row of cells, one for each episode, coloured by success or failure."""

    chosen = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Episodes")
        self.setFixedHeight(self.line_height + 6)
        self.successes, self._current = np.empty(0, bool), 0

    def present(self, successes: np.ndarray, current: int) -> None:
        self.successes, self._current = successes[:_MOST_CELLS], current
        self.update()

    def draw(self, painter: QPainter) -> None:
        width = self.width() / max(len(self.successes), 1)
        gap = 1 if width > 5 else 0
        for episode, is_good in enumerate(self.successes):
            cell = QRectF(episode * width, 0, width - gap, self.height())
            opacity = 1.0 if episode == self._current else 0.5
            painter.fillRect(cell, self.theme.colour("good" if is_good else "bad", opacity))
            if width > 12:
                self.write(painter, cell, "✓" if is_good else "×", "text", CENTRE)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if len(self.successes):
            self.chosen.emit(int(event.position().x() / self.width() * len(self.successes)))


class PopulationPanel(Panel):
    """Shows a table of individuals, the shown brain's episodes, and the run's diversity."""

    title = "Population"
    about = "every brain of this generation"
    export_kinds = ("diversity",)

    def build(self) -> None:
        playback = self.lab.playback
        self.heading = Text(bold=True, wrap=True, elastic=True)
        self.table = DataTable("Individuals")
        self.table.chosen.connect(self.lab.selection.select_rank)
        self.episodes = EpisodeStrip(self.theme)
        self.episodes.chosen.connect(playback.show_episode)
        self.worst = button(
            "Worst episode",
            "Play the episode in which this brain scores least",
            playback.show_worst_episode,
        )
        self.plot = ChartView(self.theme, "Diversity")
        self.plot.setFixedHeight(8 * self.fontMetrics().height())
        self._strip_name = Text("Its episodes", faint=True)
        strip = row(self._strip_name, self.episodes, self.worst, grow=self.episodes, margin=0)
        self.setLayout(padded(self.heading, self.table, strip, self.plot, grow=self.table))

    def why_empty(self) -> str:
        if self.lab.run.has_begun:
            return ""
        if not self.lab.run.can_evolve:
            return "Nothing evolves here, so there is no population."
        if self.lab.document.preset.genes is not None:
            return "This preset holds one brain, without the population that it came from."
        return "There is no population until evolution begins."

    def refresh(self) -> None:
        lab = self.lab
        population, agent = lab.selection.shown_generation, lab.playback.agent
        problem = "" if population else lab.selection.population_problem
        if self.is_stale("table", population, lab.selection.generation, problem):
            self.table.present(_columns(population) if population else [])
            self.heading.setText(_heading(lab.selection.generation, population, problem))
        if self.is_stale("selection", population, agent):
            # No row is selected in a test episode, so that a click on any row plays its training.
            is_test = agent is not None and agent.is_unseen and agent.is_animated
            # A brain from a front or a map has no generation, and so no row.
            has_row = agent and population and agent.generation == population.number
            self.table.select(agent.rank if agent and has_row and not is_test else None)
        outcomes = lab.playback.outcomes()
        if agent and self.is_stale("episodes", outcomes, agent.episode, agent.is_animated):
            task = Task.of(agent.experiment.world)
            successes = outcomes[task.success][0] > 0 if outcomes and task else np.empty(0, bool)
            self.episodes.present(successes, agent.episode)
            for widget in (self._strip_name, self.episodes, self.worst):
                widget.setVisible(agent.is_animated)
        if self.is_due("diversity", 1.0) and self.is_stale(
            "diversity", lab.run.history, lab.run.generations_done
        ):
            self.plot.present(charts.diversity(lab.run.history, bins=200))


def _columns(generation: Generation) -> list[DataColumn]:
    order, experiment = generation.ranking.order, generation.evaluator.experiment
    parents, episodes = generation.population.parents[order], len(generation.episodes)
    successes = (generation.ranking.success[order] * episodes).round().astype(int)

    def parentage(rank: int) -> str:
        return (
            " × ".join(f"#{parent + 1}" for parent in parents[rank] if parent != NO_PARENT)
            or experiment.optimizer.parentless
        )

    terms = [
        _scores(f"Points for {name.replace('_', ' ')}", weight * generation.scores[name][order])
        for name, weight in experiment.fitness.model_dump().items()
        if weight
    ]
    return [
        DataColumn("Rank", np.arange(1, len(order) + 1)),
        _scores("Fitness", generation.ranking.fitness[order]),
        DataColumn(
            experiment.task.success.capitalize(),
            successes,
            lambda rank: f"{successes[rank]} of {episodes}",
        ),
        DataColumn("Parents", parents[:, 0], parentage),
        *terms,
    ]


def _scores(title: str, values: np.ndarray) -> DataColumn:
    return DataColumn(title, values, lambda rank: rounded(float(values[rank])))


def _heading(number: int | None, population: Generation | None, problem: str) -> str:
    if not number:
        return "The brain on show is not from this run."
    if population is None:
        return capitalised(problem) or f"Generation {number:,}: recomputing…"
    count = len(population.ranking.order)
    return f"Generation {number:,}: {count:,} {'brain' if count == 1 else 'brains'}"
