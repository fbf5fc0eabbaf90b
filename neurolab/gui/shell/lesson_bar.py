"""The bar that shows a lesson, and arranges the panels for each step."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QToolBar, QWidget

from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.documents import Documents
from neurolab.gui.widgets.basic import Text, button, column, row
from neurolab.lab.lessons.lesson import read_lesson
from neurolab.lab.lessons.player import LessonPlayer

_FORWARD = {"asking": "Run it", "running": "Hurry", "told": "Next"}


class LessonBar(QToolBar):
    """Shows a lesson step's text, question and buttons."""

    def __init__(self, player: LessonPlayer, documents: Documents, docks: Docks) -> None:
        super().__init__("Lesson", movable=False)
        self.setObjectName("lesson")
        self._player, self._documents, self._docks = player, documents, docks
        self.heading, self.text = Text(elastic=True, bold=True), Text(wrap=True, elastic=True)
        self.question = Text(wrap=True, elastic=True)
        self.question.setForegroundRole(QPalette.ColorRole.Link)
        self.answer = Text(wrap=True, elastic=True)
        self.choices: list[QPushButton] = []
        self._choice_row = row(margin=0)
        self.back_button = button("Back", "The step before (Page Up)", self.back)
        self.forward_button = button("Run it", "Go on (Page Down)", self.forward)
        leave = button("End lesson", "Keep what is on show", self.end)
        content, layout = QWidget(), QHBoxLayout()
        for part, share in (
            (column(self.heading, self.text, grow=self.text, margin=2), 5),
            (column(self.question, self._choice_row, self.answer, grow=self.answer, margin=2), 6),
            (column(self.forward_button, self.back_button, leave, margin=2), 0),
        ):
            layout.addLayout(part, share)
        layout.setSpacing(18)
        layout.setContentsMargins(6, 0, 4, 0)
        content.setLayout(layout)
        for label in (self.text, self.question, self.answer):
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.addWidget(content)
        self._content, self._shown = content, (0, "")
        self._panels: list[str] = []
        self.hide()

    def open(self, path: Path) -> None:
        lesson = read_lesson(path, self._docks.panels)

        def begin() -> None:
            if self._documents.may_drop_work():
                self._player.begin(lesson)

        self._documents.worlds.when_compiled(lesson.steps[0].preset.experiment, begin)

    def ask_and_open(self) -> None:
        if path := self._documents.paths.to_open("Open a lesson", "Lessons (*.toml)"):
            self.open(path)

    def forward(self, choice: int | None = None) -> None:
        player = self._player
        if player.lesson is None:
            return
        if player.phase == "running":
            player.hurry()
        elif player.phase == "told" and player.index + 1 == len(player.lesson.steps):
            self.end()
        elif self._documents.may_drop_work():
            if player.phase == "asking":
                player.run(choice)
            else:
                player.go_to(player.index + 1)

    def back(self) -> None:
        """Go back to this step's question, or to the previous step if it is already showing."""
        player = self._player
        if player.lesson and self._documents.may_drop_work():
            index = player.index - 1 if player.phase == "asking" else player.index
            player.go_to(max(index, 0))

    def end(self) -> None:
        self._player.end()
        self.refresh()

    def refresh(self) -> None:
        player, step = self._player, self._player.step
        if step is None and not self.isHidden():
            self._docks.show_workspace()
        self.setVisible(step is not None)
        if step is None or player.lesson is None:
            return
        if self._shown != (player.setups, player.phase):
            if self._shown[0] != player.setups or self._panels != player.panels:
                self._panels = player.panels
                self._docks.show_only(player.panels)
            self._shown = (player.setups, player.phase)
            count = len(player.lesson.steps)
            self.heading.setText(f"{player.index + 1} of {count}: {step.script.title}")
            self.text.setText(step.script.text)
            self.question.setText(step.script.question)
            self.answer.setText(player.verdict or self._prediction())
            is_last = player.phase == "told" and player.index + 1 == count
            self.forward_button.setText("Finish" if is_last else _FORWARD[player.phase])
            self._offer(step.script.choices if player.phase == "asking" else [])
        # A toolbar does not grow to fit wrapped text, so set the height here.
        needed = self._content.heightForWidth(self._content.width())
        self._content.setFixedHeight(max(needed, int(5.6 * self.fontMetrics().height())))

    def _prediction(self) -> str:
        step, choice = self._player.step, self._player.choice
        if step and choice and self._player.phase == "running":
            return f"You said: {step.script.choices[choice - 1]}."
        return ""

    def _offer(self, choices: list[str]) -> None:
        while self.choices:
            self.choices[-1].hide()
            self.choices.pop().deleteLater()
        for number, words in enumerate(choices, 1):
            self.choices.append(choice := QPushButton(words.replace("&", "&&")))
            choice.clicked.connect(partial(self._choose, number))
            self._choice_row.insertWidget(number - 1, choice)

    def _choose(self, number: int, is_checked: bool = False) -> None:
        self.forward(number)
