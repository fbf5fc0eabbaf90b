"""Marking a class in the window: the marks, the entry on show, and the work in the background."""

from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path

from neurolab.core.cancel import Cancel, Progress
from neurolab.engine.race import Race
from neurolab.lab.document import Document
from neurolab.lab.jobs import BackgroundJob, BackgroundValue, ProgressJob
from neurolab.lab.part import LabPart
from neurolab.lab.playback import Playback
from neurolab.lab.time_cursor import TimeCursor
from neurolab.marking.marks import mark_class
from neurolab.marking.repeats import USUAL_SECONDS, RunCheck, repeat_run
from neurolab.marking.reports import write_grade_book
from neurolab.marking.results import ClassMarks, Mark
from neurolab.marking.rules import Rules


class Marking(LabPart):
    """Marks a class, and plays the selected entry. The marks stay when other work is opened.

    The entry plays on a clock of its own, so the open work is not disturbed.
    """

    reports_every_refusal = True

    def __init__(self, document: Document) -> None:
        self._document = document
        self.chosen_rules: Rules | None = None  # None stands for the open work
        self.source: Path | None = None  # the folder or zip that was last marked
        self.marks: ClassMarks | None = None
        self.selected: int | None = None  # an index into the marks, followed by the refusals
        self.opponent: int | None = None  # in a league, the mark that the selected entry plays
        self.playback, self.race_cursor = Playback(), TimeCursor()
        self.saved = ""  # a message about the file that was last written
        self._rules_file: Path | None = None
        self._marking: ProgressJob[tuple[Path, ClassMarks]] = ProgressJob("marking")
        self._saving: ProgressJob[str] = ProgressJob("class page")
        self._repeating: BackgroundJob[tuple[int, RunCheck]] = BackgroundJob("repeat")
        self._to_repeat: deque[int] = deque()  # the first is being repeated
        self._repeats_asked = 0
        self._race: BackgroundValue[Race] = BackgroundValue("class race")
        self._shown_race: Race | None = None

    @property
    def rules(self) -> Rules:
        """The rules of the next marking: those that the user chose, or else the open work's."""
        document = self._document
        return self.chosen_rules or Rules.of(document.assignment or document.preset)

    @property
    def activity(self) -> tuple[str, int, int] | None:
        """The name of the work in hand, how much of it is done, and the total; or None if idle."""
        if self._marking.busy:
            return "Marking", *self._marking.progress
        if self._saving.busy:
            return "Writing the page", *self._saving.progress
        if self._to_repeat:
            return "Repeating", self._repeats_asked - len(self._to_repeat), self._repeats_asked
        return None

    @property
    def selected_mark(self) -> Mark | None:
        """The selected entry's mark, or None if nothing or a refused file is selected."""
        marks = self.marks.marks if self.marks else ()
        is_marked = self.selected is not None and self.selected < len(marks)
        return marks[self.selected or 0] if is_marked else None

    def choose_rules(self, rules: Rules | None, file: Path | None = None) -> None:
        """Use other rules, or with None the open work's, and mark the same class again."""
        if rules:
            rules.check()
        self.chosen_rules, self._rules_file = rules, file
        if self.source:
            self.mark(self.source)

    def mark(self, source: Path) -> None:
        """Start marking a folder or a zip. The present marks stay until the new ones are ready."""
        self.cancel()
        rules = self.rules
        file = self._rules_file if self.chosen_rules else self._document.path

        def work(cancel: Cancel, progress: Progress) -> tuple[Path, ClassMarks]:
            return source, mark_class(rules, source, None, cancel, progress, file)

        self._marking.begin(work)

    def select(self, index: int | None, opponent: int | None = None) -> None:
        """Play an entry. In a league it meets `opponent`, or else the best of the others."""
        self.selected, self.opponent, self.playback.replay = index, None, None
        if not ((marks := self.marks) and (mark := self.selected_mark)):
            return
        if marks.league and mark.place:
            self.opponent = int(index == 0) if opponent is None else opponent
            self.playback.show(marks.league.match(mark.entry, marks.marks[self.opponent].entry))
        else:
            self.playback.show(marks.agent(mark))
        self.playback.cursor.playing = True

    def repeat(self, indices: Iterable[int]) -> None:
        """Queue these entries' runs to be repeated, one at a time."""
        if not self._to_repeat:
            self._repeats_asked = 0
        waiting = set(self._to_repeat)
        added = [index for index in indices if index not in waiting]
        self._to_repeat.extend(added)
        self._repeats_asked += len(added)

    def save_grade_book(self, path: Path) -> None:
        if self.marks:
            write_grade_book(path, self.marks)
            self.saved = f"Saved as {path.name}"

    def save_page(self, path: Path, with_answers: bool) -> None:
        if (marks := self.marks) is None:
            return

        def work(cancel: Cancel, progress: Progress) -> str:
            from neurolab.marking.page import class_page  # the window starts sooner without it

            class_page(marks, with_answers, cancel).write(path, cancel, progress)
            return f"Saved as {path.name}"

        self.saved = ""
        self._saving.begin(work)

    def race(self) -> Race | None:
        """Return the race of the selected entry and the leaders, or None until it has run."""
        marks, chosen = self.marks, self.selected_mark
        if marks is None or not marks.marks:
            return None
        sources = (marks.marks[0].entry, chosen and chosen.entry)
        race = self._race.get(sources, lambda cancel: marks.race(chosen, cancel))
        if race and race is not self._shown_race:
            self._shown_race = race
            self.race_cursor.load(race.frames, race.rules.world.replay_speed)
            self.race_cursor.playing = True
        return race

    def cancel(self) -> None:
        """Stop marking, repeating and writing. What is finished stays."""
        self.saved = ""
        self._to_repeat.clear()
        for job in self._jobs():
            job.cancel()

    def tick(self, seconds: float) -> None:
        if marked := self._marking.take():
            self.cancel()
            self.source, self.marks = marked
            self.select(0)
        self.saved = self._saving.take() or self.saved
        self._go_on_repeating()
        self.playback.tick(seconds)
        if self.selected_mark is None:
            self.playback.replay = None
        elif self.playback.cursor.is_over and not self.playback.busy:
            self.playback.cursor.playing = False
        if self.race_cursor.frame == self.race_cursor.last_frame:
            self.race_cursor.playing = False
        self.race_cursor.advance(seconds)

    def close(self) -> None:
        for job in self._jobs():
            job.close()
        self.playback.close()
        self._race.close()

    def _jobs(self) -> tuple[BackgroundJob, ...]:
        return self._marking, self._saving, self._repeating

    def _go_on_repeating(self) -> None:
        if self.marks is None or not self._to_repeat:
            return
        if not self._repeating.busy:
            self._repeating.start(_repeater(self.marks, self._to_repeat[0]))
            return
        try:
            result = self._repeating.take()
        except Exception:  # otherwise the same run would be started again at every frame
            self._to_repeat.popleft()
            raise
        if result:
            self._to_repeat.popleft()
            self.marks = self.marks.with_run_check(*result)


def _repeater(marks: ClassMarks, index: int) -> Callable[[Cancel], tuple[int, RunCheck]]:
    entry = marks.marks[index].entry
    return lambda cancel: (index, repeat_run(entry, marks.rules, USUAL_SECONDS, cancel))
