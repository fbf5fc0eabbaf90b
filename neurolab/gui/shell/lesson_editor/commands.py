"""The window's commands that make a lesson. The editor is built when it is first needed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from neurolab.core.errors import NeurolabError
from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.documents import Documents
from neurolab.gui.shell.lesson_bar import LessonBar
from neurolab.gui.shell.lesson_editor.dialog import LessonEditor
from neurolab.gui.shell.lesson_editor.sharing import LessonSharing
from neurolab.gui.shell.lesson_extras import shares_screen_with_parent
from neurolab.lab.lab import Lab


class LessonMaking:
    """Opens the lesson editor, and keeps it off the projector because it shows speaker's notes."""

    def __init__(
        self,
        window: QWidget,
        lab: Lab,
        docks: Docks,
        documents: Documents,
        lessons: LessonBar,
    ) -> None:
        self._lab, self._docks, self._messages = lab, docks, documents.messages
        self.sharing = sharing = LessonSharing(window, documents)
        self._build: Callable[[], LessonEditor]
        self._build = partial(LessonEditor, window, lab, docks, documents, lessons, sharing)
        self._editor: LessonEditor | None = None

    @property
    def editor(self) -> LessonEditor:
        self._editor = self._editor or self._build()
        return self._editor

    def add_view(self) -> None:
        self.editor.add_view()
        draft = self.editor.draft
        self._lab.problems.remark = f"Added step {len(draft.steps)} to “{draft.name}”."
        self.show_editor()

    def show_editor(self) -> None:
        if not self._would_be_projected:
            self.editor.show()
            self.editor.raise_()
            self.editor.activateWindow()

    def ask_and_edit(self) -> None:
        if self.editor.ask_and_edit():
            self.show_editor()

    def refresh(self) -> None:
        if self._editor and self._editor.isVisible() and self._would_be_projected:
            self._editor.hide()

    def may_close(self) -> bool:
        """Write the draft. If that fails, ask the user, and return False if they cancel."""
        try:
            if self._editor:
                self._editor.flush()
                self._editor.draft.write()
        except NeurolabError as error:
            return self._messages.may_lose("Your lesson’s draft", str(error))
        return True

    def close(self) -> None:
        if self._editor:
            self._editor.hide()

    @property
    def _would_be_projected(self) -> bool:
        return self._docks.is_projected and shares_screen_with_parent(self.editor)
