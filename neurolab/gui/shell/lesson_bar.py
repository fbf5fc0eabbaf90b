"""The card that shows a lesson, and arranges the panels for each step."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy, QToolBar, QWidget

from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.documents import Documents
from neurolab.gui.shell.finished_lessons import FinishedLessons
from neurolab.gui.style import GAP, MARGIN, set_style_property, styled
from neurolab.gui.widgets.basic import Text, button, column, literal, row
from neurolab.lab.lessons.lesson import read_lesson
from neurolab.lab.lessons.player import LessonPlayer

_FORWARD = {"asking": "Run it", "running": "Hurry", "told": "Next"}
_GUESS_FIRST = "Choose your guess first, or press again to run without one."
_SHARES = 12  # the two columns of words divide their width into this many shares


class LessonBar(QToolBar):
    """Shows a lesson step's text, question and buttons."""

    def __init__(
        self, player: LessonPlayer, documents: Documents, docks: Docks, finished: FinishedLessons
    ) -> None:
        super().__init__("Lesson", movable=False)
        self.setObjectName("lesson")
        self._player, self._documents, self._docks = player, documents, docks
        self.finished = finished
        self.heading, self.place = Text(bold=True, elastic=True), Text(faint=True)
        self.text = Text(wrap=True, elastic=True)
        self.question = Text(wrap=True, elastic=True, bold=True)
        self.question.setForegroundRole(QPalette.ColorRole.Link)
        self.answer = Text(wrap=True, elastic=True)
        self.choices: list[QPushButton] = []
        self._choice_row = row(margin=0)
        self.forward_button = button("Run it", "Go on (Page Down)", self.go_on)
        self.back_button = button("Back", "Go to the step before (Page Up)", self.back)
        leave = button("End", "End the lesson, and keep what is on show", self.end)
        self.forward_button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        lesser = row(styled(self.back_button, "quiet"), styled(leave, "quiet"), margin=0)
        lesser.setSpacing(0)
        heading = row(self.place, self.heading, grow=self.heading, margin=0)
        self._telling = column(heading, self.text)
        self._asking = column(self.question, self._choice_row, self.answer)
        self._buttons = column(self.forward_button, lesser)
        card, self._columns = styled(QWidget(), "card"), QHBoxLayout()
        for part in (self._telling, self._asking, self._buttons):
            part.setSpacing(3)
            part.addStretch(1)
            self._columns.addLayout(part)
        self._columns.setSpacing(2 * MARGIN)
        self._columns.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        card.setLayout(self._columns)
        self._content = QWidget()
        self._content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._content.setLayout(layout := column(card))
        layout.setContentsMargins(GAP, 0, GAP, GAP)
        self._content.setFixedHeight(0)  # until `_fit` measures it, or the window would grow
        self.addWidget(self._content)
        self._path = Path()
        self._shown = (0, "")
        self._asked_for_guess = 0  # the value of `LessonPlayer.setups` when it last did so
        self._fitted_for: tuple[object, ...] = ()
        self._panels: list[str] = []
        self.hide()

    def open(self, path: Path) -> None:
        lesson = read_lesson(path, self._docks.panels)

        def begin() -> None:
            if self._documents.may_drop_work():
                self._path = path
                self._player.begin(lesson)

        self._documents.worlds.when_compiled(lesson.steps[0].preset.experiment, begin)

    def ask_and_open(self) -> None:
        if path := self._documents.paths.to_open("Open a lesson", "Lessons (*.toml)"):
            self.open(path)

    def evolve(self) -> None:
        """Carry out the Evolve command, which does not run past a lesson's question.

        Once the step has given its answer, or the user has changed it, the run is the user's own.
        """
        player = self._player
        if player.lesson is None or player.phase == "told" or not player.has_only_lesson_work:
            self._documents.evolve()
        elif player.phase == "running":
            player.resume()
        else:
            self.forward()

    def forward(self) -> None:
        """Go on, but first ask once for a guess. A class at the projector guesses aloud."""
        setups = self._player.setups
        if self.choices and not self._docks.is_projected and self._asked_for_guess != setups:
            self._asked_for_guess = setups
            self.answer.setText(_GUESS_FIRST)
            self.choices[0].setFocus(Qt.FocusReason.TabFocusReason)
        else:
            self.go_on()

    def go_on(self, choice: int | None = None) -> None:
        """Run the step with this guess, or hurry it, or go to the next step."""
        player = self._player
        if player.lesson is None:
            return
        if player.phase == "running":
            player.hurry()
        elif player.is_finished:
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

    def refresh(self, is_covered: bool = False) -> None:
        """Show the lesson's state. The card hides while the welcome screen covers the window."""
        player = self._player
        self.setVisible(player.lesson is not None and not is_covered)
        if player.lesson is None:
            if self._panels:
                self._panels = []
                self._offer([])
                self._docks.show_workspace()
            return
        if self._shown != (player.setups, player.phase):
            is_new_step, self._shown = (
                self._shown[0] != player.setups,
                (player.setups, player.phase),
            )
            self._show_words()
            if is_new_step or self._panels != player.panels:
                self._panels = player.panels
                self._docks.show_only(player.panels)
            if player.is_finished:
                self.finished.add(self._path)
        self._fit()

    def _show_words(self) -> None:
        player, step = self._player, self._player.step
        assert step and player.lesson
        script = step.script
        self.place.setText(f"{player.index + 1} of {len(player.lesson.steps)}")
        self.heading.setText(script.title)
        self.text.setText(script.text)
        self.question.setText(script.question)
        self.answer.setText(player.verdict or self._prediction())
        self.forward_button.setText("Finish" if player.is_finished else _FORWARD[player.phase])
        self._offer(script.choices if player.phase == "asking" else [])
        is_next_step = player.phase != "running" and not self.choices
        set_style_property(self.forward_button, "look", "primary" if is_next_step else None)

    def _fit(self) -> None:
        """Divide the width between the columns so that the card is as low as it can be.

        A toolbar does not grow to fit wrapped text, so this also sets the height.
        """
        width = self.window().width()
        state = (self._shown, self.answer.text(), width, self.fontMetrics().height())
        if state == self._fitted_for or not self.isVisible():
            return
        is_same_step = self._fitted_for[2:] == state[2:] and self._player.phase == "running"
        self._fitted_for = state
        self.answer.setVisible(bool(self.answer.text()))
        if is_same_step:  # the panels stay still while the step runs
            return
        for layout in (self._telling, self._asking, self._choice_row, self._buttons):
            layout.invalidate()
        buttons = self._buttons.sizeHint()
        room = width - 2 * (GAP + MARGIN + self._columns.spacing()) - buttons.width()

        def height_with(share: int) -> int:
            left = room * share // _SHARES - 1
            if left < self.heading.sizeHint().width() + self.place.sizeHint().width() + GAP:
                return self.window().height()
            left = min(left, room - self._choice_row.sizeHint().width())
            heights = (
                self._telling.heightForWidth(left),
                self._asking.heightForWidth(room - left - 2),
            )
            return max(*heights, buttons.height())

        evenest_first = sorted(range(3, _SHARES - 2), key=lambda share: abs(2 * share - _SHARES))
        share = min(evenest_first, key=height_with)
        self._columns.setStretch(0, share)
        self._columns.setStretch(1, _SHARES - share)
        self._content.setFixedHeight(min(height_with(share), self.window().height() // 3) + 3 * GAP)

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
            self.choices.append(choice := styled(QPushButton(literal(words)), "choice"))
            choice.clicked.connect(partial(self._choose, number))
            self._choice_row.insertWidget(number - 1, choice)
            choice.show()

    def _choose(self, number: int, is_checked: bool = False) -> None:
        self.go_on(number)
