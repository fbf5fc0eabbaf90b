"""The Study results panel, which fills in as the study's runs finish."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout, QTabWidget, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.figures.printing.style import FIGURES, Style
from neurolab.files.disk import file_name
from neurolab.files.tables.writer import write_csv
from neurolab.gui.panels.base import Panel
from neurolab.gui.views.plots import ChartView, Legend
from neurolab.gui.widgets.basic import Text, button, capitalised, column, padded, row
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.gui.widgets.tables import DataColumn, DataTable
from neurolab.studies import scenes
from neurolab.studies.champions import kept_champion
from neurolab.studies.records import Run
from neurolab.studies.results import Results

_GRIP = 8  # pixels


class StudyResultsPanel(Panel):
    """Shows a study's fitness curves, final scores and pairwise comparisons."""

    title = "Study results"
    needs_kernels = False
    needs_world = False
    needs_body = False
    about = "which setting did best"

    def build(self) -> None:
        self.heading = Text(bold=True, elastic=True)
        self.caution = Text(wrap=True, elastic=True)
        self.caution.setForegroundRole(QPalette.ColorRole.BrightText)
        self.caution.hide()
        self.along = ChoiceField(
            {"evaluations": "By episodes played", "generations": "By generations"}, "Curves along"
        )
        self.weights = ChoiceField({}, "Fitness function of the curves")
        self.weights.hide()
        self.curves, self.scores, self.map = (
            ChartView(self.theme, name) for name in ("Median curves", "Final scores", "Heatmap")
        )
        self.scores.clicked.connect(partial(self.lab.attempt, self._open_run))
        self.cells, self.pairs = DataTable("Combinations"), DataTable("Comparisons")
        tabs = self.tables = QTabWidget()
        tabs.setAccessibleName("Tables")
        tabs.addTab(self.pairs, "Comparisons")
        tabs.addTab(self.cells, "Success rates")
        tabs.addTab(self._champions_page(), "Champions")
        self.legend = Legend(self.theme)
        self.exports = [
            button(f"{name}…", f"Save the {what}", partial(self.lab.attempt, self._export, suffix))
            for name, what, suffix in (
                ("CSV", "runs as a tidy table", ".csv"),
                ("Figure", "plots for print", ".pdf"),
            )
        ]
        grid = QGridLayout()
        grid.setSpacing(2)
        grid.addWidget(self.curves, 0, 0)
        grid.addWidget(self.scores, 0, 1)
        below = row(tabs, self.map, grow=tabs, margin=0)
        below.setStretch(1, 1)
        layout = padded(
            row(self.heading, *self.exports, grow=self.heading, margin=0),
            self.caution,
            row(self.along, self.weights, self.legend, grow=self.legend, margin=0),
            grid,
            below,
        )
        layout.setStretchFactor(grid, 3)
        layout.setStretchFactor(below, 2)
        self.setLayout(layout)
        self._runs: list[tuple[int, int]] = []
        self._shown: Results | None = None

    def _champions_page(self) -> QWidget:
        self.champions = DataTable("Champions")
        self._listed: list[Run] = []
        open_it = partial(self.lab.attempt, self._open_champion)
        self.champions.doubleClicked.connect(lambda: open_it())
        self.open_champion = button("Open Champion", "Watch the selected run's champion", open_it)
        page = QWidget()
        page.setLayout(column(self.champions, row(self.open_champion), grow=self.champions))
        return page

    def why_empty(self) -> str:
        if self.study.folder:
            return ""
        return "A study evolves many runs, to see which setting does best. Choose what to vary."

    def next_step(self) -> str:
        return "Start Study"

    def refresh(self) -> None:
        if not self.is_due("results", 1.0 if self.study.task.busy else 0.0, always=True):
            return
        results = self._shown = self.study.results()
        groups = results.study.fitness_groups if results else {}
        if results and self.is_stale("weights", *groups, survives_restyle=True):
            self.weights.offer({label: label for label in groups})
            self.weights.setVisible(len(groups) > 1)
        along, weights = self.along.currentData(), self.weights.currentData()
        if not self.is_stale("results", results, along, weights):
            return
        self.heading.setText(results.title if results else "")
        caution = f"{results.why_failed}\n{results.caveat}".strip() if results else ""
        self.caution.setText(caution)
        self.caution.setVisible(bool(caution))
        for export in self.exports:
            export.setEnabled(bool(results and results.trials))
        self.map.setVisible(results is not None and len(results.study.axes) == 2)
        if results is None:
            self.curves.present(None)
            self.scores.present(None)
            self.legend.show_entries(())
            return
        if self.is_stale("axes", results.study, results.measure_label, along, weights):
            for view in (self.curves, self.scores, self.map):
                view.reset_zoom()
        curves = scenes.curves(results, along, groups[weights])
        self.curves.present(curves, "Medians, with 95% bootstrap bands")
        self.legend.show_entries(curves.key)
        points, self._runs = scenes.scores(results)
        self.scores.present(points, f"Each run's {results.measure_label}; × {results.worst_label}")
        if len(results.study.axes) == 2:
            self.map.present(scenes.heatmap(results), f"Median {results.measure_label}")
        self.cells.present(_cell_columns(results))
        self.pairs.present(_pair_columns(results))
        self._list_champions(results)

    def _list_champions(self, results: Results) -> None:
        """List the finished runs, and keep the same one selected as more of them arrive."""
        selected = self._selected_run()
        self._listed = sorted(run for run, trial in results.trials.items() if "figures" in trial)
        self.champions.present(_champion_columns(results, self._listed))
        self.champions.select(self._listed.index(selected) if selected in self._listed else None)

    def _selected_run(self) -> Run | None:
        rows = self.champions.selectionModel().selectedRows()
        return self._listed[self.champions.record_at(rows[0].row())] if rows else None

    def _open_champion(self) -> None:
        """Open the selected run's champion. A run that did not keep one is evolved again."""
        if self._shown is None or (run := self._selected_run()) is None:
            raise NeurolabError("Select a run in the list first.")
        if champion := kept_champion(self._shown, *run):
            self.documents.open_brain(champion)
        elif self.documents.may_drop_work():
            self.documents.open_and_evolve(self._shown.preset_to_repeat(*run))
        self.show_panel("World")

    def _open_run(self, point: QPointF) -> None:
        """Open the run whose point was clicked, by evolving it again. Runs are deterministic."""
        scene = self.scores.chart
        if self._shown and self._runs and scene.handles is not None:
            distances = np.hypot(*(self.scores.to_pixels(scene.handles) - (point.x(), point.y())).T)
            preset = self._shown.preset_to_repeat(*self._runs[distances.argmin()])
            if distances.min() <= _GRIP and self.documents.may_drop_work():
                self.documents.open_and_evolve(preset)
                self.show_panel("World")

    def _export(self, suffix: str) -> None:
        if (results := self._shown) is None:
            return
        if path := self.documents.paths.to_save(
            "Export the study", file_name(results.title), suffix
        ):
            if suffix == ".csv":
                write_csv(path, results.tidy_sheet())
            elif path.suffix.lower() in FIGURES:
                scenes.write_figure(path, results, Style(), self.along.currentData())
            else:
                raise NeurolabError(f"{path}: the name must end in one of {', '.join(FIGURES)}")


def _champion_columns(results: Results, runs: list[Run]) -> list[DataColumn]:
    study = results.study
    scores = [results.score(results.trials[run]) for run in runs]
    return [
        DataColumn(
            ", ".join(study.axis_labels),
            np.arange(len(runs)),
            lambda index: study.cells[runs[index][0]].label,
        ),
        DataColumn("Seed", np.array([seed for _, seed in runs])),
        DataColumn(
            capitalised(results.measure_label),
            np.array(scores),
            lambda i: f"{scores[i]:.4g}" if np.isfinite(scores[i]) else results.worst_label,
        ),
    ]


def _cell_columns(results: Results) -> list[DataColumn]:
    cells = results.cell_summaries

    def successes(index: int) -> str:
        cell, (low, high) = cells[index], cells[index]["success_interval"]
        return f"{cell['successes']} of {cell['runs']} ({low:.0%} to {high:.0%})"

    def stops(index: int) -> str:
        return ", ".join(f"{why}: {runs}" for why, runs in cells[index]["stopped_by"].items())

    def median(index: int) -> str:
        return results.median_text(cells[index]["median"], 3)

    return [
        DataColumn(
            ", ".join(results.study.axis_labels),
            np.arange(len(cells)),
            lambda index: cells[index]["label"],
        ),
        DataColumn(
            f"Median {results.measure_label}", np.array([cell["median"] for cell in cells]), median
        ),
        DataColumn("Failed", np.array([cell["failed"] for cell in cells])),
        DataColumn("Successes", np.array([cell["successes"] for cell in cells]), successes),
        DataColumn("Stopped by", np.arange(len(cells)), stops),
    ]


def _pair_columns(results: Results) -> list[DataColumn]:
    pairs = results.summary()["comparisons"]

    def verdict(index: int) -> str:
        if results.why_no_verdict:
            return "too few seeds to tell"
        better = pairs[index]["better"]
        side = "A" if better == pairs[index]["first"] else "B"
        words = "no clear difference" if better is None else f"{side} is better"
        return words if results.is_finished else f"{words}, so far"

    return [
        DataColumn("Verdict", np.array([pair["better"] is None for pair in pairs]), verdict),
        DataColumn(
            "A against B",
            np.arange(len(pairs)),
            lambda i: "{first} against {second}".format(**pairs[i]),
        ),
        DataColumn(
            "Cliff's δ, B better than A (interval)",
            np.array([pair["effect"] for pair in pairs]),
            lambda i: "{effect:+.2f} ({low:+.2f} to {high:+.2f})".format(**pairs[i]),
        ),
        DataColumn(
            "p (Bonferroni)",
            np.array([pair["p"] for pair in pairs]),
            lambda i: f"{pairs[i]['p']:.2g}",
        ),
    ]
