"""The fields of one step in the lesson editor."""

from collections.abc import Callable, Collection
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QWidget,
)

from neurolab.gui.shell.lesson_extras import StepPicture
from neurolab.gui.style import GAP
from neurolab.gui.widgets.basic import Text, link, row, shortened
from neurolab.gui.widgets.menu_button import add_choice, menu_button, refilled_menu
from neurolab.lab.lessons.draft import StepTable
from neurolab.lab.lessons.lesson import MOST_PANELS

# The keys that this form shows, or that need no mention.
_KNOWN = {"title", "text", "picture", "picture_text", "notes", "question", "choices", "answer"}
_KNOWN |= {"result", "panels", "play", "view", "preset", "template"}


class _TextBox(QPlainTextEdit):
    """A box that asks for a few lines of height, and leaves Tab to move the focus."""

    def __init__(self, hint: str, lines: int) -> None:
        super().__init__(placeholderText=hint, tabChangesFocus=True)
        self._lines = lines

    def sizeHint(self) -> QSize:
        return QSize(20, self._lines + 1) * self.fontMetrics().height()

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class StepForm(QWidget):
    """Shows a step's words, picture and question, and reports the keys that the user changes."""

    edited = Signal(object)  # the new value of each key, or None to remove the key

    def __init__(self, panels: Collection[str], choose_picture: Callable[[], object]) -> None:
        super().__init__()
        self._all_panels, self._panels, self._is_filling = panels, list[str](), False
        self.title = self._line("title", "Step title", "")
        self.text = self._box("text", "Text", "What the class reads", 4)
        self.question = self._line("question", "Question", "Optional")
        self.choices = self._box("", "Choices", "One on each line. Optional.", 3)
        self.choices.textChanged.connect(self._change_choices)
        self.answer = QComboBox(placeholderText="Choose the right one")
        self.answer.setAccessibleName("Right choice")
        self.answer.activated.connect(lambda index: self._report(answer=index + 1))
        self.result = self._box("result", "Answer", "Shown once the class has guessed", 2)
        self.notes = self._box("notes", "Speaker’s notes", "Never shown on the projector", 2)
        self.picture_text = self._line("picture_text", "Picture’s description", "Describe it")
        self.thumbnail = StepPicture()
        self.add_picture = link("Add a picture…", "A PNG, JPEG, GIF or WebP file", choose_picture)
        self.remove_picture = link(
            "Remove", "Remove the picture", lambda: self._report(picture=None, picture_text=None)
        )
        self.panels = menu_button("Panels", "The step’s panels", refilled_menu(self, self._list))
        self.play = QCheckBox("Play the episode")
        self.play.setToolTip("Otherwise the step stays at the moment that you recorded")
        self.play.clicked.connect(lambda is_on: self._report(play=is_on))
        self.kept = Text(faint=True, wrap=True, elastic=True, size="small")
        picture = self.thumbnail, self.picture_text, self.add_picture, self.remove_picture
        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setSpacing(GAP)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Title", self.title)
        form.addRow("Text", self.text)
        form.addRow("Picture", row(*picture, grow=self.picture_text, margin=0))
        form.addRow("Shows", row(self.panels, self.play, grow=self.panels, margin=0))
        form.addRow("Question", self.question)
        form.addRow("Choices", self.choices)
        form.addRow("Right choice", self.answer)
        form.addRow("Answer", self.result)
        form.addRow("Speaker’s notes", self.notes)
        form.addRow("", self.kept)
        order = [self.title, self.text, *picture, self.panels, self.play, self.question]
        order += [self.choices, self.answer, self.result, self.notes]
        for earlier, later in pairwise(order):
            self.setTabOrder(earlier, later)

    def present(self, step: StepTable, picture: bytes) -> None:
        self._is_filling = True
        for key in ("title", "question", "picture_text"):
            getattr(self, key).setText(str(step.get(key, "")))
            getattr(self, key).setCursorPosition(0)
        for key in ("text", "result", "notes"):
            getattr(self, key).setPlainText(str(step.get(key, "")))
        self.choices.setPlainText("\n".join(choices := step.get("choices", [])))
        self._offer_answers(choices, step.get("answer", 0) - 1)
        self._is_filling = False
        self.thumbnail.present(picture, step.get("picture_text", ""))
        self.thumbnail.fit_into(5 * self.fontMetrics().height(), 2 * self.fontMetrics().height())
        for control in (self.picture_text, self.remove_picture):
            control.setVisible(bool(picture))
        self.add_picture.setText("Change…" if picture else "Add a picture…")
        self._show_panels(step.get("panels", []))
        self.play.setVisible("view" in step)
        self.play.setChecked(step.get("play", False))
        others = ", ".join(key for key in step if key not in _KNOWN)
        self.kept.setText(f"This step was written by hand. These keys stay as they are: {others}.")
        self._form.setRowVisible(self.kept, bool(others))

    def _line(self, key: str, name: str, hint: str) -> QLineEdit:
        made = QLineEdit(placeholderText=hint)
        made.setAccessibleName(name)
        made.textEdited.connect(lambda text: self._report(**{key: text}))
        return made

    def _box(self, key: str, name: str, hint: str, lines: int) -> QPlainTextEdit:
        made = _TextBox(hint, lines)
        made.setAccessibleName(name)
        if key:
            made.textChanged.connect(lambda: self._report(**{key: made.toPlainText()}))
        return made

    def _report(self, **changes: Any) -> None:
        if not self._is_filling:
            self.edited.emit(changes)

    def _change_choices(self) -> None:
        """Keep the right choice by its words, or by its place if those words are being changed."""
        if self._is_filling:
            return
        choices = list(filter(None, map(str.strip, self.choices.toPlainText().splitlines())))
        words, right = self.answer.currentText(), self.answer.currentIndex()
        if right >= 0 and choices[right : right + 1] != [words]:
            is_reworded = len(choices) == self.answer.count()
            right = choices.index(words) if words in choices else right if is_reworded else -1
        self._offer_answers(choices, right)
        self._report(choices=choices or None, answer=right + 1 or None)

    def _offer_answers(self, choices: list[str], right: int) -> None:
        self.answer.clear()
        self.answer.addItems(choices)
        self.answer.setCurrentIndex(right)
        self.answer.setEnabled(bool(choices))

    def _show_panels(self, panels: list[str]) -> None:
        titles = {title.lower(): title for title in self._all_panels}
        self._panels = [titles.get(name.lower(), name) for name in panels]
        self.panels.setText(f"{shortened(', '.join(self._panels), 44)} ▾")

    def _list(self, menu: QMenu) -> None:
        for title in dict.fromkeys([*self._panels, *sorted(self._all_panels)]):
            add_choice(menu, title, title in self._panels, partial(self._toggle, title))
            has_room = title not in self._panels and len(self._panels) < MOST_PANELS
            is_spare = title in self._panels and len(self._panels) > 1
            menu.actions()[-1].setEnabled(has_room or is_spare)

    def _toggle(self, title: str) -> None:
        others = [each for each in self._panels if each != title]
        self._show_panels(others if title in self._panels else [*others, title])
        self._report(panels=self._panels)
