"""The Code panel, which edits the Python source of a user's world or brain."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QWidget

from neurolab.engine.experiment import Experiment
from neurolab.gui.panels.base import Panel
from neurolab.gui.style import GAP, MARGIN
from neurolab.gui.widgets.basic import Text, button, column, row
from neurolab.gui.widgets.code_editor import CodeEditor
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.gui.widgets.find_bar import FindBar
from neurolab.lab.code.source_file import SourceFile

Wrap = QPlainTextEdit.LineWrapMode
_NO_CODE = "This world is built in. File ▸ New World or New Neuron starts code of your own."
_MOST_MISTAKE = 900  # characters
_PRINTED_LINES = 7


class CodePanel(Panel):
    """Shows a code editor, with any question for the user above it and any error below it."""

    title = "Code"
    needs_kernels = False
    needs_world = False
    needs_body = False
    about = "the Python of your own world or brain"

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return bool(experiment.user_code)

    def build(self) -> None:
        attempt, files = self.lab.attempt, self.documents.worlds
        self._shown: tuple[SourceFile | None, str] = (None, "")
        self._is_filling = False
        self.editor = CodeEditor(self.theme)
        self.editor.textChanged.connect(self._take_text)
        self.editor.save_pressed.connect(lambda: attempt(files.save))
        self.setFocusProxy(self.editor)
        self.find_bar = FindBar(self.editor)
        find = button("Find", "Find words in the code (Ctrl+F)", self.find_bar.appear)
        self.name = Text(bold=True, elastic=True)
        self.versions = ChoiceField({}, "Version of the code")
        self.part = ChoiceField({False: "World", True: "Brain"}, "Code to edit")
        self.part.activated.connect(self._choose_part)
        self.save = button("Save", "Save and run this code (Ctrl+S)", lambda: attempt(files.save))
        self.save_as = button("Save As…", "To a .py file", lambda: attempt(files.save_as))
        self.revert = button(
            "Revert", "Go back to the saved code", lambda: self.lab.shown_code.revert()
        )
        self.check = button(
            "Check", "Look for mistakes, without saving", lambda: self.lab.shown_code.check()
        )
        self.put_away = button(
            "Close", "Go back to the experiment that was open", lambda: attempt(files.close_broken)
        )
        self.question, self.answer = Text(wrap=True), QPushButton("Run This Code")
        self.answer.clicked.connect(lambda: attempt(self._answer))
        self._banner = QWidget()
        self._banner.setLayout(row(self.question, self.answer, grow=self.question, margin=MARGIN))
        self.message = Text(wrap=True, elastic=True)
        self.message.setMargin(GAP)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.slowness = Text(wrap=True, elastic=True)
        self.slowness.setMargin(GAP)
        self.slowness.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._buttons = (self.check, self.revert, self.save, self.save_as)
        tools = row(
            self.name, self.part, self.versions, find, *self._buttons, self.put_away, grow=self.name
        )
        tools.setContentsMargins(MARGIN, 0, MARGIN, GAP // 2)
        self.output = QPlainTextEdit(readOnly=True, lineWrapMode=Wrap.NoWrap)
        self.output.setAccessibleName("What your code has printed")
        self._printed = QWidget()
        self._printed.setLayout(
            column(Text("Printed by your code", bold=True), self.output, margin=GAP)
        )
        above, below = (
            (tools, self._banner, self.find_bar),
            (self._printed, self.slowness, self.message),
        )
        self.setLayout(column(*above, self.editor, *below, grow=self.editor))

    def refresh(self) -> None:
        code, file = self.lab.shown_code, self.lab.shown_code.file
        withheld = self.lab.consent.withheld if code.is_of_open_world else []
        if self.is_stale("style"):
            self.editor.restyle()
            self.output.setFont(self.editor.font())
            self.output.setFixedHeight(_PRINTED_LINES * self.output.fontMetrics().lineSpacing())
        if self.is_stale("versions", *withheld, survives_restyle=True):
            self.versions.offer({index: each.label for index, each in enumerate(withheld)})
            self.versions.setVisible(len(withheld) > 1)
        if withheld:
            sources = withheld[self.versions.currentData() or 0].code.source_files
            self._show_text(None, sources.listing)
            self.name.setText(", ".join(name for name, _ in sources.texts))
        else:
            self._show_text(file, file.text if file else "")
            self.name.setText(file.name + ("*" if file.is_modified else "") if file else "")
        is_editable = file is not None and not (withheld or self._is_locked)
        if self.is_stale("editable", is_editable):
            self.editor.setReadOnly(not is_editable)
            # Code that awaits consent must not be able to hide beyond the right edge.
            self.editor.setLineWrapMode(Wrap.NoWrap if is_editable else Wrap.WidgetWidth)
            for each in self._buttons:
                each.setVisible(is_editable)
        has_both = self.lab.code.file and self.lab.brain_code.file and code.is_of_open_world
        self.part.setVisible(bool(has_both and not withheld))
        self.part.setCurrentIndex(int(code is self.lab.brain_code))
        self.put_away.setVisible(not code.is_of_open_world)
        self.revert.setEnabled(code.is_modified)
        self.check.setEnabled(not self.lab.compiling.busy)
        self._show_question(len(withheld))
        self._show_printed(is_relevant=file is not None and not withheld)
        self._show_message(is_withheld=bool(withheld))

    @property
    def _is_locked(self) -> bool:
        """Whether an assignment locks the code. Code that differs stays open, to be put back."""
        code = self.lab.shown_code
        return self.lab.document.is_locked(code.locked_by) and not code.has_unapplied_code

    def _choose_part(self, index: int) -> None:
        self.lab.prefers_brain_code = bool(index)

    def _show_text(self, file: SourceFile | None, text: str) -> None:
        if (file, text) == self._shown:
            return
        self._is_filling = True
        if file and file is self._shown[0]:
            self.editor.replace_text(text)
        else:
            self.editor.setPlainText(text)
        self._shown, self._is_filling = (file, text), False
        self.redraw("mark")

    def _show_printed(self, is_relevant: bool) -> None:
        """Follow the world's output, unless the user has scrolled back or is selecting some."""
        printed, bar = self.lab.code.printed, self.output.verticalScrollBar()
        is_held = bar.value() < bar.maximum() or self.output.textCursor().hasSelection()
        is_held = is_held and (self.output.hasFocus() or self.output.underMouse())
        if not is_held and self.is_stale("printed", printed.changes):
            self.output.setPlainText(printed.text.removesuffix("\n"))
        if not is_held:
            bar.setValue(bar.maximum())
        self._printed.setVisible(is_relevant and not self.output.document().isEmpty())

    def _take_text(self) -> None:
        file, shown = self._shown
        if file and not self._is_filling:
            # Unlike toPlainText, toRawText keeps no-break spaces.
            text = self.editor.document().toRawText().replace("\u2029", "\n")
            if text != shown:  # Qt also signals a change when only the highlighting changes
                file.text, self._shown = text, (file, text)

    def _show_question(self, withheld: int) -> None:
        code, question, answer = self.lab.shown_code, "", ""
        if withheld:
            question = (
                "This file holds Python code that you have not run before. Code can do anything"
                " that you can on this computer, so run it only if you trust it."
            )
            answer = "Run This Code" if withheld == 1 else f"Run All {withheld} Versions"
        elif code.waiting and not code.is_of_open_world:
            question, answer = "This world works now.", "Open It"
        elif code.waiting:
            question, answer = code.why_waiting, "Start Afresh"
        elif code.file and code.file.has_conflict and code.is_modified:
            question = "Another program has changed the file. Your edits here are not saved."
            answer = "Show the File's Code"
        self._banner.setVisible(bool(question))
        if question:
            self.question.setText(question)
            self.answer.setText(answer)

    def _answer(self) -> None:
        if self.lab.consent.withheld and self.lab.code.is_of_open_world:
            self.lab.consent.agree()
        elif self.lab.shown_code.waiting:
            self.documents.worlds.take_waiting()
        else:
            self.lab.shown_code.revert()

    def _show_message(self, is_withheld: bool) -> None:
        code, status = self.lab.shown_code, self.lab.compiling.status
        mistake = "" if status else code.mistake[:_MOST_MISTAKE]
        role = QPalette.ColorRole.BrightText if mistake else QPalette.ColorRole.PlaceholderText
        self.message.setForegroundRole(role)
        self.message.setText(status or mistake or ("" if is_withheld else self._remark()))
        self.message.setVisible(bool(self.message.text()))
        self.slowness.setText("" if status or mistake else code.compiling_notice)
        self.slowness.setVisible(bool(self.slowness.text()))
        pointed_at, uncompiled = self.lab.highlight.code_line, code.uncompiled_line
        if self.is_stale("mark", mistake, pointed_at, uncompiled, self.editor.height()):
            is_same_text = code.file is not None and not (code.file.has_conflict or is_withheld)
            if mistake:
                self.editor.mark_line(code.mistake_line if is_same_text else None)
            elif pointed_at:
                self.editor.mark_line(pointed_at, "good")
            else:
                self.editor.mark_line(uncompiled, "flame")

    def _remark(self) -> str:
        code = self.lab.shown_code
        if code.file is None:
            return _NO_CODE
        if self._is_locked:
            return "The assignment locks this code."
        if code.remark:
            return code.remark
        if code.waiting:
            return ""
        if code.has_unapplied_code:
            return (
                f"The {code.noun} does not run this code yet. Save it, or press Evolve to try it."
            )
        if code.is_modified:
            return f"The {code.noun} runs these edits, but its file does not have them yet."
        if code.file.path is None:
            return "This code came inside a preset or a run. Save it as a .py file to work on it."
        return f"Save, here or in any editor, and the {code.noun} follows."
