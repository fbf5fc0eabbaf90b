"""Saving a lesson as a file and as a page, from the window."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from neurolab.core.cancel import Cancel, Progress
from neurolab.files.disk import file_name
from neurolab.files.lessons.archive import SUFFIX
from neurolab.files.lessons.known import remember_lesson
from neurolab.files.lessons.own_data import has_own_rows, own_data_of
from neurolab.gui.dialogs.messages import Button
from neurolab.gui.dialogs.waiting import wait_for
from neurolab.gui.shell.documents import Documents
from neurolab.lab.jobs import ProgressJob
from neurolab.lab.lessons.draft import save_lesson
from neurolab.lab.lessons.lesson import Lesson
from neurolab.lab.lessons.page import lesson_page

_MOST_LISTED = 8
_SECONDS_BETWEEN_FRAMES = 0.03
_IN_A_FILE = (
    "Anyone who has the lesson could then read that. Without it, a fit shows its brain but no rows,"
    " scores or run, and a world cannot be played, unless your files are beside the lesson."
)
_ABOUT_NOTES = (
    "Include your speaker’s notes?\n\nAnyone who has the lesson could then read them. Choose Yes"
    " for a copy to present from, and No for one to hand out. The draft keeps them either way."
)
_ON_A_PAGE = "Anyone who sees the page could then read those rows from its pictures."


class LessonSharing:
    """Asks where a lesson is to go and whether the user's data may go with it, and writes it."""

    def __init__(self, window: QWidget, documents: Documents) -> None:
        self._window, self._documents = window, documents

    def save(self, lesson: Lesson) -> Path | None:
        """Return the path of the saved file, or None if the user cancelled."""
        experiments = [each for step in lesson.steps for each in step.experiments]
        data = [words for each in experiments for words in own_data_of(each)]
        if (includes_data := self._may_include(data, _IN_A_FILE)) is None:
            return None
        has_notes = any(step.script.notes.strip() for step in lesson.steps)
        if (includes_notes := has_notes and self._ask(_ABOUT_NOTES)) is None:
            return None
        if path := self._documents.paths.to_save("Save lesson", file_name(lesson.title), SUFFIX):
            wait_for(lambda: save_lesson(lesson, path, includes_data, includes_notes))
            remember_lesson(path, lesson.title)
        return path

    def export_page(self, lesson: Lesson) -> None:
        fits = [each for step in lesson.steps for each in step.experiments if has_own_rows(each)]
        rows = [words for each in fits for words in own_data_of(each)]
        if (includes_rows := self._may_include(rows, _ON_A_PAGE)) is None:
            return
        if path := self._documents.paths.to_save("Export lesson", file_name(lesson.title), ".html"):

            def write(cancel: Cancel, progress: Progress) -> None:
                lesson_page(lesson, includes_rows, cancel, progress).write(path, cancel, progress)

            self._with_progress(write)

    def _with_progress(self, work: Callable[[Cancel, Progress], None]) -> None:
        """Do slow work in the background, and return when it is done or the user cancels it."""
        dialog = QProgressDialog("Recording the lesson’s steps…", "Cancel", 0, 0, self._window)
        dialog.setWindowTitle("neurolab")
        dialog.setAutoReset(False)
        dialog.setModal(True)
        dialog.show()
        try:
            with closing(ProgressJob[None]("lesson page")) as job:
                job.begin(work)
                while job.busy and not dialog.wasCanceled():
                    dialog.setMaximum(job.progress[1])
                    dialog.setValue(job.progress[0])
                    QApplication.processEvents()
                    job.take(_SECONDS_BETWEEN_FRAMES)
        finally:
            dialog.hide()
            dialog.deleteLater()

    def _may_include(self, data: list[str], consequence: str) -> bool | None:
        """Ask whether the user's own data may go in. Return None if they cancel."""
        if not data:
            return False
        listed = "\n".join(list(dict.fromkeys(data))[:_MOST_LISTED])
        return self._ask(
            f"This lesson uses data of your own. Include it?\n\n{listed}\n\n{consequence}"
        )

    def _ask(self, question: str) -> bool | None:
        """Return whether the user answers Yes, or None if they cancel."""
        buttons = Button.Yes | Button.No | Button.Cancel
        answer = self._documents.messages.ask(question, buttons, Button.No)
        return None if answer == Button.Cancel else answer == Button.Yes
