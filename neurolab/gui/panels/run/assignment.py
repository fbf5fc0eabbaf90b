"""The Assignment panel, in which a student reads the brief, answers questions and hands in."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QProgressBar, QPushButton, QWidget

from neurolab.files.assignment import DESIGN, Assignment
from neurolab.files.hand_in import LONGEST_NAME
from neurolab.gui.panels.base import Panel
from neurolab.gui.style import GAP, MARGIN, styled
from neurolab.gui.widgets.basic import Text, column, padded, row, scrolling, tooltip
from neurolab.gui.widgets.forms import heading_of
from neurolab.lab.setting_edits import label_of

_ANSWER_LINES = 3
_BAR_STEPS = 1000


class AssignmentPanel(Panel):
    """Shows the open assignment, with a box for each answer and the budget that is left."""

    title = "Assignment"
    about = "the brief, your answers, and Hand In"
    needs_kernels = False
    needs_world = False
    needs_body = False
    needs_assignment = True

    def build(self) -> None:
        self.answers: list[QPlainTextEdit] = []
        self._area = scrolling(QWidget())
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.budget = Text(faint=True, wrap=True, elastic=True, size="small")
        self.bar = QProgressBar(maximum=_BAR_STEPS, textVisible=False)
        self.bar.setAccessibleName("Budget used")
        self.bar.setFixedHeight(6)
        self.student = QLineEdit(placeholderText="Your name", maxLength=LONGEST_NAME)
        self.student.setAccessibleName("Your name")
        self.student.textEdited.connect(self._take_name)
        self.hand_in = styled(QPushButton("Hand In…"), "accented")
        self.hand_in.setAccessibleName("Hand In")
        self.hand_in.setToolTip(tooltip("Make the one file that you give to your teacher"))
        self.hand_in.clicked.connect(lambda: self.commands["Hand In"].trigger())
        foot = row(self.student, self.hand_in, grow=self.student, margin=0)
        self.setLayout(layout := padded(self._area, self.budget, self.bar, foot, grow=self._area))
        layout.setContentsMargins(MARGIN, 2, MARGIN, MARGIN)

    def why_empty(self) -> str:
        if self.lab.document.assignment:
            return ""
        return "No assignment is open. The Learn menu lists some, and you can set your own."

    def next_step(self) -> str:
        return "Set an Assignment"

    def refresh(self) -> None:
        assignment, coursework = self.lab.document.assignment, self.lab.coursework
        assert assignment
        if self.is_stale("text", assignment, self.lab.document.openings, survives_restyle=True):
            self._area.setWidget(self._page_for(assignment))
        if self.is_stale("boxes", assignment, self.lab.document.openings):
            for box in self.answers:
                box.setFixedHeight(_ANSWER_LINES * self.fontMetrics().lineSpacing() + 2 * GAP)
        if self.student.text() != coursework.student:
            self.student.setText(coursework.student)
        self._show_budget(assignment.budget)

    def _page_for(self, assignment: Assignment) -> QWidget:
        layout = column(_selectable(assignment.brief.strip()))
        layout.setSpacing(GAP)
        layout.addWidget(Text(_freedoms_of(assignment), faint=True, wrap=True, elastic=True))
        self.answers = []
        for index, question in enumerate(assignment.questions):
            box = QPlainTextEdit(tabChangesFocus=True, placeholderText="Your answer")
            box.setPlainText(self.lab.coursework.answers[index])
            box.setAccessibleName(f"Answer {index + 1}")
            box.setAccessibleDescription(question)
            box.textChanged.connect(partial(self._take_answer, index))
            self.answers.append(box)
            layout.addWidget(_selectable(f"{index + 1}. {question}", bold=True))
            layout.addWidget(box)
        layout.addStretch(1)
        page = QWidget()
        page.setLayout(layout)
        return page

    def _show_budget(self, budget: int | None) -> None:
        self.budget.setVisible(budget is not None)
        self.bar.setVisible(budget is not None)
        if budget is None:
            return
        run = self.lab.run
        used = run.episodes_used
        ending = " It cannot go further." if run.has_begun and run.is_out_of_budget else ""
        self.budget.setText(f"This run has used {used:,} of {budget:,} episodes.{ending}")
        self.bar.setValue(min(_BAR_STEPS * used // budget, _BAR_STEPS))

    def _take_name(self, name: str) -> None:
        self.lab.coursework.student = name

    def _take_answer(self, index: int) -> None:
        self.lab.coursework.answers[index] = self.answers[index].toPlainText()


def _selectable(text: str, bold: bool = False) -> Text:
    label = Text(text, wrap=True, elastic=True, bold=bold)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def _freedoms_of(assignment: Assignment) -> str:
    """Return a sentence that lists what the student may change, as the forms name it."""

    def name_of(key: str) -> str:
        if key == DESIGN:
            return "the world's design"
        if "." in key:
            return label_of(assignment.experiment, key)
        return f"everything under {heading_of(key)}"

    if not assignment.may_change:
        return "The settings are locked."
    return f"You may change: {'; '.join(map(name_of, assignment.may_change))}."
