"""The Fit panel, which compares a fit with a simple baseline and describes its data."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from neurolab.engine.experiment import Experiment
from neurolab.files.tables.column import without_flags
from neurolab.gui.panels.base import Panel
from neurolab.gui.views.plots import ChartView, Legend
from neurolab.gui.widgets.basic import Text, column, padded, scrolling
from neurolab.lab.analyses.fits import FitReport, FitReporter
from neurolab.worlds.capabilities import Supervised

_SECONDS_BETWEEN_REPORTS = 0.5  # while evolving
_MOST_SCORES = 2


class FitPanel(Panel):
    """Shows scores on held-out rows, above the residuals or the confusion matrix."""

    title = "Fit"
    about = "how good the predictions are"
    export_kinds = ("residuals", "confusion")

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Supervised.of(experiment.world) is not None

    def build(self) -> None:
        self._reporter = FitReporter()
        self.report: FitReport | None = None
        self.heading = Text(elastic=True, bold=True)
        grid = QGridLayout()
        self.cells = [
            [Text(faint=row == 0, bold=row > 0 and at == 1, elastic=at > 1) for at in range(3)]
            for row in range(1 + _MOST_SCORES)
        ]
        for row, cells in enumerate(self.cells):
            for at, cell in enumerate(cells):
                grid.addWidget(cell, row, at)
                grid.setColumnStretch(at, at // 2)
        grid.setVerticalSpacing(0)
        grid.setHorizontalSpacing(10)
        self.caveat = Text(wrap=True)
        self.caveat.setForegroundRole(QPalette.ColorRole.BrightText)
        self.plot, self.legend = ChartView(self.theme, "Fit plot"), Legend(self.theme)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.notes = Text(faint=True, wrap=True)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        # Beside wrapped text, a layout would overlook the least height of the bare plot.
        content, frame = QWidget(), QWidget()
        frame.setLayout(column(self.plot))
        content.setLayout(
            padded(
                self.heading,
                grid,
                self.caveat,
                frame,
                self.legend,
                self.notes,
                grow=frame,
            )
        )
        self.setLayout(column(scrolling(content)))

    def why_empty(self) -> str:
        if (agent := self.lab.playback.agent) is None:
            return ""
        if (world := Supervised.of(agent.experiment.world)) is None:
            return "This world has no table to fit."
        return without_flags(world.why_no_episodes) if world.lacks_episodes else ""

    def next_step(self) -> str:
        return "Open Table"

    def refresh(self) -> None:
        agent = self.lab.playback.agent
        if agent is None or not self.is_due("report", _SECONDS_BETWEEN_REPORTS):
            return
        self.report = self._reporter.report(agent)
        if self.is_stale("notes", agent.evaluator):
            notes = Supervised.require(agent.experiment.world).data_notes()
            self.notes.setText("\n".join(notes))
        if self.is_stale("report", self.report):
            self._present(self.report)

    def close_down(self) -> None:
        self._reporter.close()

    def _present(self, report: FitReport | None) -> None:
        lines: list[tuple[str, str, str]] = []
        if report:
            lines = [(report.rows, "network", report.scorecard.baseline), *report.scorecard.scores]
        for row, cells in enumerate(self.cells):
            for at, cell in enumerate(cells):
                cell.setText(lines[row][at] if row < len(lines) else "")
                cell.setVisible(row < len(lines) or not report)
        self.heading.setText(report.agent.label if report else "Scoring…")
        self.caveat.setText(report.scorecard.caveat if report else "")
        self.caveat.setVisible(bool(self.caveat.text()))
        self.plot.present(report.chart if report else None)
        self.legend.show_entries(report.chart.key if report else ())
        # Make the plot tall enough to label every class. The panel scrolls if necessary.
        names = len(self.plot.chart.ticks[1])
        self.plot.setMinimumHeight(max(names + 4, 11) * self.fontMetrics().height())
