"""The card that shows a lesson, and arranges the panels for each step."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QSizePolicy, QToolBar, QWidget

from neurolab.files.lessons.archive import SUFFIX
from neurolab.files.lessons.known import forget_lessons, known_lessons, remember_lesson
from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.documents import Documents
from neurolab.gui.shell.finished_lessons import FinishedLessons
from neurolab.gui.shell.lesson_extras import SpeakersNotes, StepPicture
from neurolab.gui.shell.view_controls import restore_controls
from neurolab.gui.shell.workspaces import Column, Plan, Stack
from neurolab.gui.style import GAP, MARGIN, set_style_property, styled
from neurolab.gui.widgets.basic import Text, button, column, literal, row, shortened
from neurolab.lab.lessons.lesson import Lesson, LessonStep, bundled_lessons, read_lesson
from neurolab.lab.lessons.player import LessonPlayer

LESSONS = f"Lessons (*{SUFFIX} *.toml)"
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
        documents.open_lesson = self.open
        self.picture, self.notes = StepPicture(), SpeakersNotes(self)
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
        lesser.insertWidget(2, self.notes.button)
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
        self._columns.insertWidget(2, self.picture)
        self._columns.setSpacing(2 * MARGIN)
        self._columns.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        card.setLayout(self._columns)
        self._content = QWidget()
        self._content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._content.setLayout(layout := column(card))
        layout.setContentsMargins(GAP, 0, GAP, GAP)
        self._content.setFixedHeight(0)  # until `_fit` measures it, or the window would grow
        self.addWidget(self._content)
        self._path: Path | None = None
        self._controls_set_for = 0  # the value of `LessonPlayer.setups` when they were
        self._shown = (0, "")
        self._asked_for_guess = 0  # the value of `LessonPlayer.setups` when it last did so
        self._fitted_for: tuple[object, ...] = ()
        self._panels: list[str] = []
        self.hide()

    def open(self, path: Path) -> None:
        with self._documents.worlds.asking_about_imports():
            lesson = read_lesson(path, self._docks.panels)
        if path not in bundled_lessons().values():
            remember_lesson(path, lesson.title)
        self.begin(lesson, 0, path)

    def begin(self, lesson: Lesson, index: int, path: Path | None = None) -> None:
        """Begin a lesson at a step. A lesson that is only being previewed has no path."""

        def begin() -> None:
            if self._documents.may_drop_work():
                self._path = path
                self._player.begin(lesson, index)

        self._when_compiled(lesson.steps[index], begin)

    def ask_and_open(self) -> None:
        if path := self._documents.paths.to_open("Open a lesson", LESSONS):
            self.open(path)

    def list_own(self, menu: QMenu) -> None:
        """Fill a menu with the lessons that the user has opened or saved."""
        for path, title in known_lessons().items():
            menu.addAction(literal(shortened(title, 60)), partial(self._documents.open, path))
        if menu.isEmpty():
            menu.addAction("Lessons that you open or save are listed here").setEnabled(False)
        else:
            menu.addSeparator()
            menu.addAction("Clear This List", forget_lessons)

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
                self._go_to(player.index + 1)

    def back(self) -> None:
        """Go back to this step's question, or to the previous step if it is already showing."""
        player = self._player
        if player.step and self._documents.may_drop_work():
            is_plain_view = player.step.view and not player.step.script.has_question
            index = player.index - 1 if player.phase == "asking" or is_plain_view else player.index
            self._go_to(max(index, 0))

    def end(self) -> None:
        self._player.end()
        self.refresh()

    def refresh(self, is_covered: bool = False) -> None:
        """Show the lesson's state. The card hides while the welcome screen covers the window."""
        player = self._player
        self.setVisible(player.lesson is not None and not is_covered)
        notes = player.step.script.notes if player.step else None
        self.notes.refresh(notes, self._docks.is_projected)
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
                self._docks.lesson_plan = _recorded_plan(player.step)
                self._docks.show_only(player.panels)
            if player.is_finished and self._path:
                self.finished.add(self._path)
        view = player.step.view if player.step and player.is_view_shown else None
        if view and self._controls_set_for != player.setups:
            self._controls_set_for = player.setups
            for title in view.controls.keys() & player.panels:
                restore_controls(self._docks.panels[title], view.controls[title])
        self._fit()

    def _go_to(self, index: int) -> None:
        player, lesson = self._player, self._player.lesson
        assert lesson

        def go() -> None:
            if player.lesson is lesson:
                player.go_to(index)

        if lesson.steps[index].view:
            self._when_compiled(lesson.steps[index], go)
        else:
            go()

    def _when_compiled(self, step: LessonStep, then: Callable[[], object]) -> None:
        self._documents.worlds.when_compiled(step.preset.experiment, then)

    def _show_words(self) -> None:
        player, step = self._player, self._player.step
        assert step and player.lesson
        script = step.script
        self.place.setText(f"{player.index + 1} of {len(player.lesson.steps)}")
        self.heading.setText(script.title)
        self.text.setText(script.text)
        self.question.setText(script.question)
        self.answer.setText(player.verdict or self._prediction())
        self.picture.present(step.picture, script.picture_text)
        forward = (
            "Show answer" if step.view and player.phase == "asking" else _FORWARD[player.phase]
        )
        self.forward_button.setText("Finish" if player.is_finished else forward)
        self._offer(script.choices if player.phase == "asking" else [])
        is_next_step = player.phase != "running" and not self.choices
        set_style_property(self.forward_button, "look", "primary" if is_next_step else None)

    def _fit(self) -> None:
        """Divide the width between the columns so that the card is as low as it can be.

        A toolbar does not grow to fit wrapped text, so this also sets the height.
        """
        width = self.window().width()
        sizes = self.window().size(), self.fontMetrics().height(), self.notes.button.isHidden()
        state = (self._shown, self.answer.text(), sizes)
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
        picture = self.picture.fit_into(width // 4, self.window().height() // 6)
        room -= picture.width() + self._columns.spacing() if picture.width() else 0

        def height_with(share: int) -> int:
            left = room * share // _SHARES - 1
            if left < self.heading.sizeHint().width() + self.place.sizeHint().width() + GAP:
                return self.window().height()
            left = min(left, room - self._choice_row.sizeHint().width())
            heights = (
                self._telling.heightForWidth(left),
                self._asking.heightForWidth(room - left - 2),
            )
            return max(*heights, buttons.height(), picture.height())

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


def _recorded_plan(step: LessonStep | None) -> Plan:
    return tuple(
        Column(width, tuple(Stack(height, (title,)) for height, title in panels))
        for width, panels in (step.view.arrangement if step and step.view else ())
        if panels
    )
