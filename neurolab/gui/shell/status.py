"""The status bar, which shows the run's progress and the shown brain's score."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QStatusBar

from neurolab.gui.style import GAP, MARGIN
from neurolab.gui.widgets.basic import Text
from neurolab.lab.lab import Lab
from neurolab.lab.verdict import VerdictReader

_COMPILING = "Compiling for this computer. This happens once."


class Status(QStatusBar):
    """Shows the run's progress and speed, and the test score of the shown brain."""

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._verdicts = lab, VerdictReader(lab)
        self._sized_for = (0, 0, 0)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(GAP + MARGIN - 2, 0, GAP + MARGIN - 2, 0)
        self.progress = Text(faint=True, size="small")
        self.verdict = Text(faint=True, wrap=True, elastic=True, size="small")
        self.speed = Text(faint=True, size="small")
        self.progress.setMinimumWidth(
            self.fontMetrics().horizontalAdvance("Generation 0,000 of 0,000, finished")
        )
        self.progress.setContentsMargins(0, 0, 16, 0)
        self.compiling = QProgressBar(maximum=0)
        self.compiling.setMaximumSize(260, 6)
        self.compiling.setTextVisible(False)
        self.compiling.hide()
        self.compiling.setAccessibleName("Compiling")
        self.addWidget(self.progress)
        self.addWidget(self.compiling, 1)
        self.addWidget(self.verdict, 1)
        self.addPermanentWidget(self.speed)

    def show_compiling(self, done: int, total: int) -> None:
        self.progress.setText(_COMPILING)
        self.verdict.clear()  # the score belongs to the previous experiment
        self.compiling.setMaximum(total)
        self.compiling.setValue(done)
        self.compiling.show()

    def refresh(self, is_brain_visible: bool = True, awaits_kernel: bool = False) -> None:
        run = self._lab.run
        status = self._lab.compiling.status or (_COMPILING if awaits_kernel else "")
        self.compiling.setMaximum(0)
        self.compiling.setVisible(bool(status))
        is_open = self._lab.code.is_of_open_world
        self.progress.setText(status or (self._progress() if is_open else "No world is open"))
        if self._lab.consent.is_changing:
            return
        self.verdict.setText(self._verdicts.read().sentence if is_brain_visible else "")
        self._make_room()
        rate = run.evolution.steps_per_second if run.evolution and run.running and is_open else 0
        amount = f"{rate / 1e6:.1f} M" if rate >= 1e6 else f"{rate:,.0f}"
        self.speed.setText(f"{amount} steps/s" if rate else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        """Write a passing message in the place and the type of the labels that it hides."""
        left = self.contentsMargins().left() + 2
        right = self.speed.x() if self.speed.text() else self.width()
        with QPainter(self) as painter:
            painter.setFont(self.progress.font())
            painter.setPen(self.palette().windowText().color())
            words = painter.fontMetrics().elidedText(
                self.currentMessage(), Qt.TextElideMode.ElideRight, right - left
            )
            painter.drawText(
                left, 0, right - left, self.height(), Qt.AlignmentFlag.AlignVCenter, words
            )

    def _make_room(self) -> None:
        """Give a long score text a second line, and keep it so that the panels do not jump."""
        verdict, line = self.verdict, self.verdict.fontMetrics().height()
        situation = (self._lab.document.openings, self.width(), line)
        if situation != self._sized_for:
            self._sized_for, height = situation, line
        elif verdict.fontMetrics().horizontalAdvance(verdict.text()) > verdict.width():
            height = 2 * line
        else:
            return
        verdict.setFixedHeight(height + 2)

    def _progress(self) -> str:
        run = self._lab.run
        if not (run.has_begun or run.running or run.is_following):
            return "Ready"
        evolution, done = run.evolution, run.generations_done
        last = max(run.goal, done)
        state = ""
        if not run.running:
            state = ", finished" if run.finished else ", paused"
        if evolution and evolution.era.fine_tuning:
            before = evolution.history.search_began - 1
            place = f"Gradient step {done - before:,} of {last - before:,}"
        elif evolution and run.finished and evolution.reached_target:
            place, state = f"Generation {done:,}", " reached the target"
        else:
            place = f"Generation {done:,} of {last:,}"
        if evolution and run.finished and done < run.goal and not evolution.reached_target:
            is_stuck = evolution.has_stagnated or evolution.has_stalled
            limit = "steps" if evolution.is_out_of_steps else "time"
            state = ", stopped: no longer improving" if is_stuck else f", stopped: out of {limit}"
        if run.finished and run.is_out_of_budget and (done < run.goal or state == ", finished"):
            state = ", stopped: the budget is used up"
        if evolution and run.finished and evolution.era.stage is not None:
            state += " before the final stage"
        if self._lab.document.experiment.why_not_evolvable:
            state = ", cannot go on here"
        if run.is_following:
            state = ", following another program"
        return place + state
