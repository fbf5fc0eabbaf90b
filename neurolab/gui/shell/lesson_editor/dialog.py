"""The lesson editor: the list of a draft's steps, beside the fields of the selected one."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeySequence, QPalette, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QMenu, QPushButton, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.files.disk import read_bytes
from neurolab.gui.dialogs.messages import Button
from neurolab.gui.dialogs.waiting import wait_for
from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.documents import Documents
from neurolab.gui.shell.lesson_bar import LESSONS, LessonBar
from neurolab.gui.shell.lesson_editor.form import StepForm
from neurolab.gui.shell.lesson_editor.recording import record_window
from neurolab.gui.shell.lesson_editor.sharing import LessonSharing
from neurolab.gui.style import GAP, MARGIN, styled
from neurolab.gui.widgets.basic import (
    Text,
    capitalised,
    column,
    link,
    literal,
    row,
    shortened,
    tooltip,
)
from neurolab.gui.widgets.menu_button import menu_button, refilled_menu
from neurolab.lab.lab import Lab
from neurolab.lab.lessons.draft import UNTITLED, LessonDraft, list_drafts
from neurolab.lab.lessons.lesson import Lesson, read_lesson

ADD_KEY = "F4"
_MS_BEFORE_WRITING = 400  # after a keystroke
_PICTURES = "Pictures (*.png *.jpg *.jpeg *.gif *.webp *.bmp)"
_KEPT = "The draft is kept by itself, also if you quit."
_EMPTY = f"Set up what the class should see in the main window, and then press {ADD_KEY}."


class LessonEditor(QDialog):
    """A dialog that stays open beside the window, while the user sets up one step after another."""

    def __init__(
        self,
        window: QWidget,
        lab: Lab,
        docks: Docks,
        documents: Documents,
        lessons: LessonBar,
        sharing: LessonSharing,
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Lesson Editor")
        self._lab, self._docks, self._documents = lab, docks, documents
        self._lessons, self._sharing = lessons, sharing
        self.draft = next(iter(list_drafts()), None) or LessonDraft()
        self._at = -1  # the step that the form shows
        self._typed: dict[str, Any] = {}  # changes to that step that are not in the draft yet
        self._work_before: Path | None = None  # the folder of the work that a preview replaced
        self._writing = QTimer(self, interval=_MS_BEFORE_WRITING, singleShot=True)
        self._writing.timeout.connect(partial(self.attempt, lambda: None))
        self.title = QLineEdit(placeholderText=UNTITLED)
        self.title.setAccessibleName("Lesson title")
        self.title.setProperty("type_size", "title")
        self.title.textEdited.connect(lambda: self._writing.start())
        self.steps = QListWidget()
        self.steps.setAccessibleName("Steps")
        self.steps.setSpacing(2)
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.setFixedWidth(14 * self.fontMetrics().height())
        self.steps.currentRowChanged.connect(lambda at: self.attempt(self._show_step, at))
        self.steps.itemDoubleClicked.connect(lambda: self.attempt(self._preview))
        self.add_button = self._button("Add This View", f"As a step ({ADD_KEY})", self._add_view)
        self.up = self._button("Up", "Move this step earlier", partial(self._move, -1))
        self.down = self._button("Down", "Move this step later", partial(self._move, 1))
        self.remove = self._button("Remove", "Remove this step", self._remove)
        self.put_back = self._link("Put back the removed step", "Undo Remove", self._put_back)
        self.form = StepForm(docks.panels, partial(self.attempt, self._choose_picture))
        self.form.edited.connect(self._note_typing)
        self.preview = self._button("Preview", "Show this step as a class sees it", self._preview)
        self.retake = self._button("Use This View", "Record this step’s view again", self._retake)
        self.back = self._link("Back to your work", "As before the preview", self._leave_preview)
        self.remark = Text(wrap=True, elastic=True)
        self.more = menu_button("More ▾", "Other lessons", refilled_menu(self, self._list_more))
        self.page_button = self._button("Export as Page…", "For the web", self._export_page)
        self.save_button = self._button("Save Lesson…", "One file to hand out", self._save)
        self._lay_out()
        QShortcut(QKeySequence(ADD_KEY), self, self.add_button.click)
        self._show_draft(len(self.draft.steps) - 1)

    def attempt(self, command: Callable[..., object], *arguments: Any) -> None:
        """Write what has been typed, and then run a command. A refusal is shown in the dialog."""
        try:
            self.flush()
            command(*arguments)
        except NeurolabError as error:
            self._show_draft(self._at)
            first, *more = str(error).splitlines()
            self._say(" ".join([capitalised(first), *more[:1]]), is_problem=True)
            if more:
                self._documents.messages.show_error(error)

    def flush(self) -> None:
        """Put what has been typed in the draft, and on the disk."""
        self._writing.stop()
        typed, self._typed = self._typed, {}
        try:
            if typed:
                self.draft.change(self._at, typed)
        finally:
            if self.title.isModified():
                self.title.setModified(False)
                self.draft.rename(self.title.text())

    def add_view(self) -> None:
        """Add what the window shows as the lesson's last step."""
        self.flush()
        preset, view, table = record_window(self._lab, self._docks)
        shown = self._lab.playback.agent  # in a game, this may be a rival of the view's brain
        assert shown
        table = {"title": shown.label.removesuffix(": press Evolve")} | table
        wait_for(partial(self.draft.add, preset, view, table))
        self._show_draft(len(self.draft.steps) - 1)
        self.form.title.selectAll()
        self.form.title.setFocus()

    def ask_and_edit(self) -> bool:
        """Begin a draft from a lesson's file, and return False if the user chose none."""
        if path := self._documents.paths.to_open("Edit a lesson", LESSONS):
            with self._documents.worlds.asking_about_imports():
                lesson = read_lesson(path, self._docks.panels)
            self._switch_to(LessonDraft.of_lesson(lesson))
        return path is not None

    def hideEvent(self, event: QHideEvent) -> None:
        self.attempt(lambda: None)

    def _lay_out(self) -> None:
        styled(self.add_button, "accented")
        order = row(self.up, self.down, self.remove, grow=self, margin=0)
        listing = column(self.steps, self.put_back, order, self.add_button, grow=self.steps)
        showing = row(self.preview, self.retake, self.back, margin=0)
        fields = column(self.form, showing, grow=self.form)
        body = row(listing, fields, grow=self, margin=0)
        body.setStretch(1, 1)
        body.setSpacing(2 * GAP)
        for layout in (listing, fields):
            layout.setSpacing(GAP)
        buttons = self.more, self.page_button, styled(self.save_button, "primary")
        foot = row(self.remark, *buttons, grow=self.remark, margin=0)
        self.setLayout(whole := column(self.title, body, foot, margin=MARGIN))
        whole.setStretch(1, 1)
        for each in self.findChildren(QPushButton):  # Enter in a field presses none of them
            each.setAutoDefault(False)
        self.resize(QSize(48, 34) * self.fontMetrics().height())

    def _button(self, text: str, tip: str, command: Callable[[], object]) -> QPushButton:
        made = QPushButton(text)
        made.setToolTip(tooltip(tip))
        made.clicked.connect(lambda: self.attempt(command))
        return made

    def _link(self, text: str, tip: str, command: Callable[[], object]) -> QPushButton:
        return link(text, tip, partial(self.attempt, command))

    def _show_draft(self, at: int) -> None:
        draft = self.draft
        if self.title.text() != draft.title:
            self.title.setText(draft.title)
        self.steps.blockSignals(True)
        self.steps.clear()
        self.steps.addItems([_entry(place, step) for place, step in enumerate(draft.steps)])
        self.steps.setCurrentRow(min(max(at, 0), len(draft.steps) - 1))
        self.steps.blockSignals(False)
        self._show_step(self.steps.currentRow())

    def _show_step(self, at: int) -> None:
        draft, self._at = self.draft, at
        step, picture = draft.steps[at] if at >= 0 else {}, b""
        with suppress(NeurolabError, OSError):  # saving or previewing says that it is missing
            picture = read_bytes(draft.folder / step["picture"]) if "picture" in step else b""
        self.form.present(step, picture)
        for control in (self.form, self.remove, self.preview, self.page_button, self.save_button):
            control.setEnabled(at >= 0)
        self.up.setEnabled(at > 0)
        self.down.setEnabled(0 <= at < len(draft.steps) - 1)
        self.retake.setEnabled("view" in step)
        self.put_back.setVisible(bool(draft.removed))
        self.back.setVisible(self._work_before is not None)
        self._say(_KEPT if draft.steps else _EMPTY)

    def _say(self, text: str, is_problem: bool = False) -> None:
        roles = QPalette.ColorRole
        self.remark.setForegroundRole(roles.BrightText if is_problem else roles.PlaceholderText)
        self.remark.setText(text)

    def _note_typing(self, changes: dict[str, Any]) -> None:
        self._typed |= changes
        self._writing.start()
        if "title" in changes:
            self.steps.item(self._at).setText(_entry(self._at, changes))
        if "picture" in changes:
            self.attempt(self._show_step, self._at)

    def _add_view(self) -> None:
        self._check_view()
        self.add_view()

    def _retake(self) -> None:
        self._check_view()
        wait_for(partial(self.draft.replace_view, self._at, *record_window(self._lab, self._docks)))
        self._show_step(self._at)
        self._say("This step now shows what the window shows.")

    def _check_view(self) -> None:
        if reason := self._lab.why_nothing_runs:
            raise NeurolabError(reason)
        if not self._docks.isVisible():
            raise NeurolabError("open an experiment in the main window first")

    def _move(self, by: int) -> None:
        self.draft.move(self._at, self._at + by)
        self._show_draft(self._at + by)

    def _remove(self) -> None:
        self.draft.remove(self._at)
        self._show_draft(self._at)

    def _put_back(self) -> None:
        self._show_draft(self.draft.put_back())

    def _choose_picture(self) -> None:
        if path := self._documents.paths.to_open("Choose a picture", _PICTURES):
            self.draft.set_picture(self._at, path)
            self._show_step(self._at)
        self.raise_()

    def _lesson(self) -> Lesson:
        try:
            return self.draft.lesson(self._docks.panels)
        except NeurolabError as error:
            raise NeurolabError(f"“{self.draft.name}”: {error}") from None

    def _preview(self) -> None:
        """Play the draft from the selected step, or that step alone if another has a fault."""
        try:
            lesson, index = self._lesson(), self._at
        except NeurolabError:
            lesson, index = self.draft.lesson(self._docks.panels, only=self._at), 0
        self._lab.work.flush()
        self._work_before = self._lab.work.folder or self._work_before
        self._lessons.begin(lesson, index)
        self._show_step(self._at)

    def _leave_preview(self) -> None:
        folder, self._work_before = self._work_before, None
        for record in self._documents.recent_work():
            if record.path.parent == folder:
                self._documents.continue_work(record)
        self._show_step(self._at)

    def _save(self) -> None:
        if path := self._sharing.save(self._lesson()):
            self._say(f"Saved {path.name}. That one file is the whole lesson.")

    def _export_page(self) -> None:
        self._sharing.export_page(self._lesson())

    def _list_more(self, menu: QMenu) -> None:
        def add(text: str, command: Callable[..., object], *arguments: Any) -> None:
            menu.addAction(text, lambda: self.attempt(command, *arguments))

        add("New Lesson", self._switch_to, LessonDraft())
        add("Edit a Lesson…", self.ask_and_edit)
        add("Delete This Draft…", self._delete)
        menu.addSection("Other drafts")
        for draft in list_drafts():
            if draft.folder != self.draft.folder:
                count = f"{len(draft.steps)} step" + "s" * (len(draft.steps) != 1)
                add(f"{literal(shortened(draft.name, 50))} ({count})", self._switch_to, draft)

    def _switch_to(self, draft: LessonDraft) -> None:
        self.flush()
        self.draft = draft
        self._show_draft(0)

    def _delete(self) -> None:
        question = f"Delete the draft “{self.draft.name}” for good? Files that you saved stay."
        buttons = Button.Yes | Button.Cancel
        if self._documents.messages.ask(question, buttons, Button.Cancel) == Button.Yes:
            self.draft.delete()
            self._switch_to(LessonDraft())


def _entry(place: int, step: dict[str, Any]) -> str:
    return f"{place + 1}.  {step.get('title', '')}"
