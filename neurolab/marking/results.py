"""The results of marking a class: a score and flags for each entry, and the files refused."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from neurolab.core.cancel import Cancel
from neurolab.engine.assessment import Assessment
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.experiment import Experiment
from neurolab.engine.lineups import opponents_in_words
from neurolab.engine.race import MOST_LANES, Race, RaceEntry
from neurolab.engine.replay import Agent
from neurolab.files.assignment import RuleBreak
from neurolab.files.hand_in import HandIn
from neurolab.marking.entries import ClassEntry
from neurolab.marking.league import League, Standing
from neurolab.marking.repeats import RunCheck
from neurolab.marking.rules import Rules
from neurolab.marking.students import Student
from neurolab.marking.submissions import one_line
from neurolab.worlds.capabilities import HasTrials, Raceable, Supervised, Task

_REPEAT_LABELS = {
    "differs": "Run differs",
    "over budget": "Over budget",
    "unconfirmed": "Run unconfirmed",
}


class Flag(NamedTuple):
    """Something about an entry that the teacher should know: a short label, and a sentence."""

    label: str
    text: str


@dataclass(frozen=True, eq=False)
class Mark:
    """One entry's score under the teacher's rules."""

    entry: ClassEntry
    experiment: Experiment  # in which it was scored
    test: Assessment
    rule_changes: tuple[RuleBreak, ...]
    findings: tuple[Flag, ...] = ()  # flags other than those for rules and for the repeated run
    same_as: tuple[str, ...] = ()  # other entries' files, and bundled champions' names
    place: int | None = None  # None if the entry is replaced
    replaced_by: str = ""  # the file that counts, where the student handed in several
    run_check: RunCheck | None = None

    @property
    def flags(self) -> list[Flag]:
        phrases: dict[str, list[str]] = {}
        for each in self.rule_changes:
            label = "Over budget" if each.key == "budget" else "Rules changed"
            phrases.setdefault(label, []).append(each.text)
        flags = [Flag(label, _sentence("; ".join(texts))) for label, texts in phrases.items()]
        if (check := self.run_check) and check.verdict != "confirmed":
            flags.append(Flag(_REPEAT_LABELS[check.verdict], check.text))
        return [*flags, *self.findings]

    @property
    def labels(self) -> str:
        """The flags in a few words, such as "Rules changed, Late"."""
        return ", ".join(dict.fromkeys(flag.label for flag in self.flags))

    @property
    def score(self) -> str:
        """The score in a few words, such as "Lands 94%"."""
        return self.test.headline.score if self.test.headline else ""


class Unmarked(NamedTuple):
    """A file that got no mark, and the reason."""

    file: str
    student: Student | None  # as Moodle or Canvas named them
    reason: str
    work: HandIn | None = None  # if the file could be read, but has no brain

    @property
    def answers(self) -> tuple[str, ...]:
        return self.work.answers if self.work else ()

    @property
    def name(self) -> str:
        student, typed = self.student, one_line(self.work.student) if self.work else ""
        return student.name_beside(typed) if student else typed or self.file


@dataclass(frozen=True, eq=False)
class ClassMarks:
    """The marks of a whole class, with the best first and replaced entries last."""

    rules: Rules
    seed: int  # of the starts that every entry was scored on
    marks: tuple[Mark, ...]
    refused: tuple[Unmarked, ...]
    ignored: tuple[str, ...]  # files that are no entries, such as reports
    league: League | None = None  # where the world is a game, and at least two entries count

    @property
    def ranked(self) -> list[Mark]:
        """The marks that count, of which each student has one."""
        return [each for each in self.marks if each.place]

    @property
    def measure_names(self) -> list[str]:
        return list(self.marks[0].test.measures) if self.marks else []

    @property
    def starts_are_unseen(self) -> bool:
        """Whether the seed chose starts that no student could have known."""
        world = self.rules.experiment.world
        is_fixed = Task.of(world) is None or world.fixed_starts("test") is not None
        return not (is_fixed or all(each.test.repeats for each in self.marks))

    @property
    def starts_note(self) -> str:
        """A few sentences that say what the entries were scored on."""
        if self.league is None:
            return self._fitness_note
        opponents = opponents_in_words(self.agent(self.marks[0]).episodes.lineups)
        return (
            f"Each pair played {self.league.matches_per_pair} matches, from every side, and the"
            f" better over all of them gets 3 points, or 1 for a draw. Fitness is against"
            f" {opponents}. {self._fitness_note}"
        )

    def standing(self, mark: Mark) -> Standing | None:
        """Return an entry's row of the league table, or None if it played in no league."""
        return self.league.standing(mark.entry) if self.league and mark.place else None

    @property
    def _fitness_note(self) -> str:
        if not self.marks:
            return ""
        if Task.of(self.rules.experiment.world) is None:
            return "This world has no task to score, so only the answers can be marked."
        count = max(each.test.episodes for each in self.marks)
        if fit := Supervised.of(self.rules.experiment.world):
            return (
                f"Every entry was scored on the same {count:,} {fit.episodes_name('test')}. The"
                " rules hold those rows, so a student could have known them."
            )
        if trials := HasTrials.of(self.rules.experiment.world):
            return (
                f"Every entry was scored on the same {trials.describe_test(count)}. The rules list"
                " those trials, so a student could have known them."
            )
        if not self.starts_are_unseen:
            return (
                "This world has no unseen starts, so every entry was scored on starts that the"
                " students could train on."
            )
        return f"Every entry was scored on the same {count:,} new starts, from seed {self.seed}."

    @property
    def tally(self) -> str:
        """A count of the entries, such as "24 marked, 3 flagged, 1 refused"."""
        flagged = sum(bool(each.flags) for each in self.marks)
        others = {"flagged": flagged, "refused": len(self.refused)}
        counts = [f"{count:,} {word}" for word, count in others.items() if count]
        return ", ".join([f"{len(self.marks):,} marked", *counts])

    def with_run_check(self, index: int, check: RunCheck) -> "ClassMarks":
        checked = replace(self.marks[index], run_check=check)
        return replace(self, marks=(*self.marks[:index], checked, *self.marks[index + 1 :]))

    def agent(self, mark: Mark, episode: int = 0) -> Agent:
        """Return an entry's brain in one of the episodes that it was marked on."""
        evaluator, entry = evaluator_for(mark.experiment), mark.entry
        episodes, held = evaluator.test_episodes(seed=self.seed), entry.work.preset.held
        return Agent(
            entry.name, evaluator, entry.genes, episodes, episode, held=held, is_unseen=True
        )

    def race(self, chosen: Mark | None = None, cancel: Cancel | None = None) -> Race:
        """Race the entries that go furthest or highest, and `chosen`, on the marking's starts."""
        measure = Raceable.require(self.rules.experiment.world).race_measure.name
        leaders = sorted(self.ranked, key=lambda each: -each.test.measures[measure])
        others = [each for each in leaders if not chosen or each.entry is not chosen.entry]
        runners = [*filter(None, [chosen]), *others][:MOST_LANES]
        runners.sort(key=lambda each: each.entry.name)  # so that the lanes give nothing away
        entries = [
            RaceEntry(m.entry.name, m.experiment, m.entry.genes, m.entry.work.preset.held)
            for m in runners
        ]
        return Race.run(self.rules.experiment, entries, cancel, self.seed)


def _sentence(text: str) -> str:
    """Return a phrase as a sentence. A setting's key keeps its lower case."""
    is_key = "." in text.partition(" ")[0]
    return f"{text if is_key else text[:1].upper() + text[1:]}."
