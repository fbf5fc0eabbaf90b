"""A student's work on the open assignment: their name, their answers and the hand-in."""

from pathlib import Path

from neurolab.files.assignment import Assignment
from neurolab.files.disk import write_bytes
from neurolab.files.formats import check_preset_name
from neurolab.files.hand_in import HandIn, format_hand_in
from neurolab.lab.document import Document
from neurolab.lab.part import LabPart, PartState
from neurolab.lab.run_control import RunControl
from neurolab.lab.saving import Saver
from neurolab.lab.stored_brains import preset_from, state_of_preset


class Coursework(LabPart):
    """Holds the student's name and answers, and stores them with the assignment.

    The assignment itself is in the `Document`, which enforces its locks.
    """

    stored_as = "assignment"

    def __init__(self, document: Document, run: RunControl, saver: Saver) -> None:
        self._document, self._run, self._saver = document, run, saver
        self.open()

    @property
    def work_summary(self) -> str:
        return "answers" if any(answer.strip() for answer in self.answers) else ""

    @property
    def holds_work(self) -> bool:
        return bool(self.work_summary or self.student.strip())

    def open(self) -> None:
        self.student = ""
        self.answers: list[str] = []

    def begin(self, assignment: Assignment) -> None:
        """Start on an assignment, whose preset the lab has just opened."""
        self._document.assignment = assignment
        self.answers = [""] * len(assignment.questions)

    def stored_state(self) -> PartState:
        if (assignment := self._document.assignment) is None:
            return {}
        return {
            "preset": state_of_preset(assignment.preset),
            "brief": assignment.brief,
            "questions": assignment.questions,
            "may_change": assignment.may_change,
            "budget": assignment.budget,
            "student": self.student,
            "answers": tuple(self.answers),
        }

    def restore_state(self, state: PartState) -> None:
        if not state:
            return
        rules = (state[key] for key in ("brief", "questions", "may_change", "budget"))
        self.begin(Assignment(preset_from(state["preset"]), *rules))
        self.student = str(state["student"])
        self.answers = [str(state["answers"][index]) for index in range(len(self.answers))]

    def hand_in(self) -> HandIn:
        """Pause the run, and return what would be handed in now.

        That is the run's champion or, if there is no run, the brain on show.
        """
        assignment = self._document.assignment
        assert assignment
        self._run.pause()
        work = self._run.history or self._saver.draft().preset
        return HandIn.of_work(assignment, self.student, tuple(self.answers), work)

    def warnings_about(self, hand_in: HandIn) -> list[str]:
        """Return a sentence for each thing that the student may want to put right first."""
        assignment = self._document.assignment
        assert assignment
        blank = [str(number) for number, text in enumerate(hand_in.answers, 1) if not text.strip()]
        warnings = []
        if len(blank) == 1:
            warnings.append(f"Question {blank[0]} has no answer.")
        elif blank:
            warnings.append(f"Questions {', '.join(blank[:-1])} and {blank[-1]} have no answers.")
        if hand_in.preset.genes is None and self._run.can_evolve:
            warnings.append("There is no brain to mark, because you have not pressed Evolve.")
        return warnings + [
            f"A rule is broken: {each}." for each in hand_in.broken_rules(assignment)
        ]

    @staticmethod
    def write(hand_in: HandIn, path: Path) -> None:
        check_preset_name(path)
        write_bytes(path, format_hand_in(hand_in).encode(errors="replace"))
