"""Setting, opening and handing in assignments, from the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.files.assignment import (
    Assignment,
    bundled_assignments,
    format_assignment,
    read_assignment,
)
from neurolab.files.bundled import table_of
from neurolab.files.disk import file_name, write_bytes
from neurolab.files.formats import check_preset_name
from neurolab.files.preset import Preset
from neurolab.files.work.records import list_work
from neurolab.gui.dialogs.assignment import AssignmentDialog
from neurolab.gui.dialogs.choices import PathChooser, accepted
from neurolab.gui.dialogs.hand_in import HandInDialog
from neurolab.gui.shell.world_files import WorldFiles
from neurolab.gui.widgets.basic import literal
from neurolab.lab.lab import Lab


class AssignmentFiles:
    """The part of `Documents` that handles assignments and hand-ins.

    Args:
        may_drop_work: Saves the open work. False if that fails and the user cancels.
        remember: Adds a file to the recent ones.
    """

    def __init__(
        self,
        window: QWidget,
        lab: Lab,
        paths: PathChooser,
        worlds: WorldFiles,
        may_drop_work: Callable[[], bool],
        remember: Callable[[Path], None],
    ) -> None:
        self._window, self._lab, self._paths, self._worlds = window, lab, paths, worlds
        self._may_drop_work, self._remember = may_drop_work, remember
        # What the teacher last wrote in the dialog, and for which of the document's openings.
        self._last_set: tuple[int, Assignment] | None = None

    def open(self, path: Path) -> None:
        assignment = read_assignment(path)
        self._worlds.when_compiled(assignment.experiment, partial(self._show, assignment, path))

    def list_bundled(self, menu: QMenu) -> None:
        for path in bundled_assignments().values():
            menu.addAction(
                literal(table_of(path)["title"]), partial(self._lab.attempt, self.open, path)
            )

    def ask_and_set(self) -> None:
        """Turn the open work into an assignment's file. The work itself stays as it is."""
        self._worlds.with_shown_code(self._ask_and_set)

    def ask_and_hand_in(self) -> None:
        coursework = self._lab.coursework
        draft = coursework.hand_in()
        dialog = accepted(HandInDialog(self._window, draft, coursework.warnings_about(draft)))
        if dialog is None:
            return
        coursework.student = dialog.name.text()
        hand_in = coursework.hand_in()
        name = file_name(f"{hand_in.student} {hand_in.assignment}")
        if path := self._paths.to_save("Hand in", name, ".toml"):
            coursework.write(hand_in, path)
            self._lab.problems.remark = f"Saved {path}. Give that file to your teacher."

    def _show(self, assignment: Assignment, path: Path) -> None:
        if not self._may_drop_work():
            return
        self._lab.open(assignment.preset)
        self._lab.coursework.begin(assignment)
        if _has_earlier_answers(assignment):
            self._lab.problems.remark = (
                "This is a fresh start. Your earlier answers are in File ▸ Your Work."
            )
        if notice := assignment.preset.notice:
            self._lab.problems.add(NeurolabError(notice))
        if path not in bundled_assignments().values():
            self._remember(path)

    def _ask_and_set(self) -> None:
        lab, document = self._lab, self._lab.document
        shown = lab.saver.draft().preset
        experiment = shown.experiment if shown.genes is None else document.experiment
        heading = document.preset.heading_without_brain(experiment.world)
        settings = Preset(*heading, experiment, sliders=document.preset.sliders)
        with_brain = None if shown.genes is None else shown
        dialog = accepted(AssignmentDialog(self._window, settings, with_brain, self._first_draft()))
        if dialog is None:
            return
        assignment = dialog.assignment
        self._last_set = document.openings, assignment
        if path := self._paths.to_save("Save the assignment", file_name(assignment.title), ".toml"):
            check_preset_name(path)
            write_bytes(path, format_assignment(assignment).encode(errors="replace"))
            self._remember(path)
            lab.problems.remark = f"Saved {path.name}. Open it to see what students will see."

    def _first_draft(self) -> Assignment:
        """Return what fills the dialog: the assignment last set, the open one, or a blank."""
        lab, document = self._lab, self._lab.document
        if self._last_set and self._last_set[0] == document.openings:
            return self._last_set[1]
        if document.assignment:
            return document.assignment
        # A brain that the teacher has evolved is the solution, so it is not offered at first.
        genes = None if lab.run.has_begun else document.preset.genes
        preset = Preset(lab.work.name, "", document.experiment, genes)
        return Assignment(preset, may_change=("run.seed",))


def _has_earlier_answers(assignment: Assignment) -> bool:
    """Return whether stored work has answers, and goes by this assignment's title."""
    return any(
        assignment.title in f"{each.name} {each.summary}" and "answers" in each.summary.lower()
        for each in list_work()
    )
