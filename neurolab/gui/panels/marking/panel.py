"""The Marking panel: a class's marks beside the selected entry, or beside the class's race."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QMessageBox, QProgressBar, QWidget

from neurolab.core.rounding import rounded
from neurolab.engine.viewpoints import who_plays_whom
from neurolab.files.disk import file_name
from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.marking.table import EntryDetails, MarksTable
from neurolab.gui.style import GAP, styled
from neurolab.gui.views.scene_view import SceneView
from neurolab.gui.widgets.basic import (
    OneLine,
    Text,
    button,
    column,
    padded,
    row,
    shortened,
)
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.gui.widgets.playback_bar import PlaybackBar, TimeBar
from neurolab.marking.results import ClassMarks, Mark, Unmarked
from neurolab.marking.rules import read_rules
from neurolab.worlds.capabilities import Headline, Raceable
from neurolab.worlds.plain_scenes import notice

Button = QMessageBox.StandardButton
_INVITATION = (
    "Choose the folder or the zip that your class handed in, as Moodle or Canvas gave it.\n\nEvery"
    " entry is scored afresh under the rules of “{}”. Only code that you agreed to is run."
)
_ASK_ABOUT_ANSWERS = "Put the students' answers on the page, where the whole class can read them?"


class MarkingPanel(Panel):
    """Marks the entries in a folder or a zip, and shows any one of them."""

    title = "Marking"
    about = "score what a class has handed in"
    needs_kernels = False
    needs_world = False
    needs_body = False

    def build(self) -> None:
        lab, marking = self.lab, self.lab.marking
        commands: dict[str, tuple[str, Callable[[], object]]] = {
            "Folder…": ("Mark every entry in a folder", self._mark_folder),
            "Zip…": ("Mark every entry in a zip, as from Moodle or Canvas", self._mark_zip),
            "Rules…": ("Take the rules from an assignment's or a preset's file", self._ask_rules),
            "Use the Open Work": (
                "Take the rules from the open assignment or experiment",
                partial(marking.choose_rules, None),
            ),
            "Cancel": ("Stop this work", marking.cancel),
            "Repeat All": ("Evolve every entry's run again from its seed", self._repeat_all),
            "Save CSV…": ("Save a table for a grade book", self._save_grade_book),
            "Save Page…": (
                "Save a web page with the results and the best episodes",
                self._save_page,
            ),
            "Repeat the Run": (
                "Evolve this run again from its seed, to check its brain and its budget",
                self._repeat_selected,
            ),
        }
        self.buttons = buttons = {
            name: button(name, tip, partial(lab.attempt, command))
            for name, (tip, command) in commands.items()
        }
        self.status, self.progress = OneLine(faint=True, elastic=True), QProgressBar()
        self.progress.setAccessibleName("Progress of the marking")
        self.invitation = Text(faint=True, wrap=True)
        self.invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table, self.results = MarksTable(self.theme), QWidget()
        self.table.chosen.connect(partial(lab.attempt, marking.select))
        self.footnote = Text(faint=True, wrap=True, elastic=True, size="small")
        halves = row(
            column(self.table, self.footnote, grow=self.table),
            self._build_entry_side(),
            grow=self.table,
            margin=0,
        )
        halves.setStretch(0, 5)
        halves.setStretch(1, 4)
        halves.setSpacing(2 * GAP)
        self.results.setLayout(halves)
        sources = ("Folder…", "Zip…", "Rules…", "Use the Open Work")
        outputs = ("Cancel", "Repeat All", "Save CSV…", "Save Page…")
        top = row(
            *(buttons[name] for name in sources),
            self.status,
            self.progress,
            *(buttons[name] for name in outputs),
            grow=self.status,
            margin=0,
        )
        layout = padded(top, self.invitation, self.results, grow=self.results)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _build_entry_side(self) -> QWidget:
        marking, side = self.lab.marking, QWidget()
        self.view, self.details = SceneView(self.theme), EntryDetails(self.theme)
        self.view.setAccessibleName("The selected entry")
        self.view.setMinimumSize(120, 60)
        self.bar = PlaybackBar(self.theme, marking.playback.cursor, marking.playback.show_episode)
        self.race_bar = TimeBar(self.theme, marking.race_cursor)
        tips = {"Entry": "Watch the selected entry", "Race": "Race it against the leaders"}
        self.views = {
            name: styled(button(name, tip, lambda: None), "segment") for name, tip in tips.items()
        }
        self._view_group = QButtonGroup(self)
        for each in self.views.values():
            each.setCheckable(True)
            self._view_group.addButton(each)
        self.views["Entry"].setChecked(True)
        self.name = OneLine(bold=True, elastic=True)
        self.opponent = ChoiceField({}, "Opponent")
        self.opponent.edited.connect(
            lambda index: self.lab.attempt(marking.select, marking.selected, index)
        )
        controls = (self.name, self.opponent, *self.views.values(), self.buttons["Repeat the Run"])
        heading = row(*controls, grow=self.name, margin=0)
        layout = column(heading, self.view, self.bar, self.race_bar, self.details)
        layout.insertSpacing(1, GAP // 2)
        layout.setStretchFactor(self.view, 5)
        layout.setStretchFactor(self.details, 3)
        side.setLayout(layout)
        return side

    def refresh(self) -> None:
        marking = self.lab.marking
        marks = marking.marks
        self._show_controls(marks)
        self.invitation.setVisible(marks is None)
        self.results.setVisible(marks is not None)
        if marks is None:
            self.invitation.setText(_INVITATION.format(shortened(marking.rules.title, 80)))
            return
        if self.is_stale("table", marks):
            self.note = marks.tally
            self.footnote.setText(marks.starts_note)
            self.table.show_marks(marks)
        if self.is_stale("entry", marks, marking.selected, marking.opponent):
            self._show_details(marks, marking.selected)
        can_race = Raceable.of(marks.rules.experiment.world) is not None and bool(marks.marks)
        is_race = can_race and self.views["Race"].isChecked()
        for each in self.views.values():
            each.setVisible(can_race)
        self.race_bar.setVisible(is_race)
        self.bar.setVisible(not is_race and marking.selected_mark is not None)
        if is_race:
            self._show_race()
        else:
            self._show_episode()

    def _show_controls(self, marks: ClassMarks | None) -> None:
        marking, buttons = self.lab.marking, self.buttons
        activity = marking.activity
        rules = marks.rules if marks and not activity else marking.rules
        source = f" · {marking.source.name}" if marks and marking.source else ""
        scope = " (not an assignment)" if rules.is_plain_preset else ""
        self.status.setText(marking.saved or f"Rules: {rules.title}{scope}{source}")
        self.progress.setVisible(activity is not None)
        if activity:
            name, done, total = activity
            self.progress.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 30)
            self.progress.setMaximum(max(total, 1))
            self.progress.setValue(done)
            self.progress.setFormat(f"{name}: {done:,} of {total:,}" if total else f"{name}…")
        buttons["Cancel"].setVisible(activity is not None)
        buttons["Use the Open Work"].setVisible(marking.chosen_rules is not None)
        buttons["Repeat the Run"].setEnabled(marking.selected_mark is not None)
        for name in ("Repeat All", "Save CSV…", "Save Page…"):
            buttons[name].setVisible(marks is not None and activity is None)

    def _show_details(self, marks: ClassMarks, selected: int | None) -> None:
        names = [*(each.entry.name for each in marks.marks), *(r.name for r in marks.refused)]
        self.table.select(selected)
        self.name.setText("" if selected is None else names[selected])
        rows: list[Mark | Unmarked] = [*marks.marks, *marks.refused]
        self.details.show_entry(None if selected is None else rows[selected])
        opponent = self.lab.marking.opponent
        others = {at: each for at, each in enumerate(marks.ranked) if at != selected}
        self.opponent.offer(
            {at: f"against {shortened(each.entry.name, 20)}" for at, each in others.items()}
        )
        self.opponent.show_value(opponent)
        self.opponent.setVisible(opponent is not None)

    def _show_episode(self) -> None:
        playback, mark = self.lab.marking.playback, self.lab.marking.selected_mark
        self.bar.refresh(playback.replay)
        if self.is_stale("picture", playback.replay, playback.cursor.frame, mark):
            self.view.headline = self._headline_of(mark) if mark else None
            self.view.waiting_note = "Getting ready…" if mark else "This file was not scored."
            players = who_plays_whom(playback.replay.agent) if playback.replay else ""
            self.view.show_replay(playback.replay, playback.cursor.frame, players)
            self.view.hint = ""  # the mouse can change nothing here

    def _headline_of(self, mark: Mark) -> Headline | None:
        """Return the entry's score or, in a league, its result against the opponent on show."""
        marks, opponent = self.lab.marking.marks, self.lab.marking.opponent
        if not (marks and marks.league) or opponent is None:
            return mark.test.headline
        margin = marks.league.margin(mark.entry, marks.marks[opponent].entry)
        result = f"{'Won' if margin > 0 else 'Lost'} by {rounded(abs(margin))}"
        basis = f"as a mean of their {marks.league.matches_per_pair} matches"
        return Headline(result if margin else "Drawn", basis)

    def _show_race(self) -> None:
        race, cursor = self.lab.marking.race(), self.lab.marking.race_cursor
        step = race.rules.world.ports.time_step if race else 0.0
        self.race_bar.show_time(*(f"{at * step:.1f} s" for at in (cursor.frame, cursor.last_frame)))
        if self.is_stale("picture", race, cursor.frame):
            self.view.headline = None
            self.view.show_replay(None, 0, "")
            has_runners = race is not None and bool(race.finishers)
            self.view.scene = (
                race.scene(cursor.frame) if race and has_runners else notice("Lining up…")
            )

    def _mark_folder(self) -> None:
        self._mark(self.documents.paths.folder_to_open("Mark a folder"))

    def _mark_zip(self) -> None:
        self._mark(self.documents.paths.to_open("Mark a zip", "Zip files (*.zip);;All files (*)"))

    def _mark(self, source: Path | None) -> None:
        if source:
            marking = self.lab.marking
            start = partial(self.lab.attempt, marking.mark, source)
            self.documents.worlds.when_compiled(marking.rules.experiment, start)

    def _ask_rules(self) -> None:
        kinds = "Assignments and presets (*.toml);;All files (*)"
        if path := self.documents.paths.to_open("Choose the rules", kinds):
            rules = read_rules(path)
            choose = partial(self.lab.attempt, self.lab.marking.choose_rules, rules, path)
            self.documents.worlds.when_compiled(rules.experiment, choose)

    def _repeat_all(self) -> None:
        if marks := self.lab.marking.marks:
            self.lab.marking.repeat(at for at, each in enumerate(marks.marks) if not each.run_check)

    def _repeat_selected(self) -> None:
        if (selected := self.lab.marking.selected) is not None:
            self.lab.marking.repeat([selected])

    def _ask_where(self, title: str, word: str, suffix: str) -> Path | None:
        marks = self.lab.marking.marks
        name = f"{file_name(marks.rules.title)}-{word}" if marks else word
        return self.documents.paths.to_save(title, name, suffix)

    def _save_grade_book(self) -> None:
        if path := self._ask_where("Save for a grade book", "marks", ".csv"):
            self.lab.marking.save_grade_book(path)

    def _save_page(self) -> None:
        marks = self.lab.marking.marks
        if marks is None or not (path := self._ask_where("Save a page", "results", ".html")):
            return
        with_answers = any(any(each.entry.work.answers) for each in marks.ranked) and (
            self.documents.messages.ask(_ASK_ABOUT_ANSWERS, Button.Yes | Button.No, Button.No)
            == Button.Yes
        )
        self.lab.marking.save_page(path, with_answers)
