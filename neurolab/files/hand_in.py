"""Hand-ins: a student's champion and answers, with all that is needed to repeat the run."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError, check_keys, located
from neurolab.core.genes import genome_sha256
from neurolab.core.settings import MAX_POPULATION, Settings, as_table
from neurolab.engine.evolution import Evolution
from neurolab.engine.experiment import SECTIONS, TABLES, Experiment
from neurolab.engine.history import History
from neurolab.engine.stage_progress import upcoming_era
from neurolab.engine.stages import STAGE_TABLE
from neurolab.files import world_file
from neurolab.files.assignment import Assignment, RuleBreak, check_texts
from neurolab.files.champion import champion_preset
from neurolab.files.disk import read_text
from neurolab.files.preset import (
    HAND_IN_SECTION,
    Preset,
    format_preset,
    parse_genome,
    parse_tables,
    preset_of_tables,
    stored_tables,
)

MOST_SPANS = 2000
LONGEST_NAME = 200  # characters
_SPANS_KEY = "from_generation"


@dataclass(frozen=True, eq=False)
class RunSpan:
    """The generations of a handed-in run that share their settings, from generation `first`.

    Unlike an `Era`, it holds only what the student chose. What followed from that is recomputed.
    """

    first: int
    experiment: Experiment
    fine_tuning: bool = False
    parents: tuple[int, ...] = ()  # ranks in the generation before, if they were picked by hand


class _Heading(Settings):
    student: str
    assignment: str
    episodes: int = 0
    generations: int = 0
    genome_sha256: str = ""


@dataclass(frozen=True, eq=False)
class HandIn:
    """What a student hands in. Read from a file, all of it is only the student's claim.

    Attributes:
        preset: The champion with its settings. With no run, it has any brain that was on show.
        assignment: The title of the assignment.
        episodes: The training episodes that the run used.
        generations: The run's length, with steps of fine-tuning. It is 0 if there was no run.
        spans: The run's settings, from generation 1 and from each later change.
        ancestor: The genome that the run began from, or None if it began from random brains.
        is_edited: Whether the file's genome differs from the checksum that was saved with it.
    """

    preset: Preset
    student: str
    assignment: str
    questions: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()
    episodes: int = 0
    generations: int = 0
    spans: tuple[RunSpan, ...] = ()
    ancestor: np.ndarray | None = None
    is_edited: bool = False

    @classmethod
    def of_work(
        cls,
        assignment: Assignment,
        student: str,
        answers: tuple[str, ...],
        work: History | Preset,
    ) -> "HandIn":
        """Make a hand-in from a run that has begun and is not changing, or else from a preset."""
        check_texts(answers, "answers")
        student = " ".join(student.split())[:LONGEST_NAME]
        title = f"{student}: {assignment.title}"
        answers = (*answers, *[""] * len(assignment.questions))[: len(assignment.questions)]
        heading = student, assignment.title, assignment.questions, answers
        if isinstance(work, Preset):
            return cls(replace(work, title=title), *heading)
        eras = [era for era in work.eras if era.first <= len(work)]
        if len(eras) > MOST_SPANS:
            raise NeurolabError(
                f"this run was changed {len(eras):,} times, and a hand-in holds up to"
                f" {MOST_SPANS:,} changes. Fork it at an earlier generation."
            )
        spans = tuple(
            RunSpan(
                era.first,
                era.chosen,
                era.fine_tuning,
                tuple(era.picks.ranks.tolist()) if era.picks else (),
            )
            for era in eras
        )
        source = Preset(assignment.title, "", eras[-1].chosen, sliders=assignment.preset.sliders)
        preset = replace(champion_preset(source, work, None), title=title)
        return cls(preset, *heading, episodes_used(work), len(work), spans, eras[0].ancestor)

    def broken_rules(self, assignment: Assignment) -> list[RuleBreak]:
        """List how the champion's settings, or its run at any time, broke an assignment's rules."""
        breaks = {each.key: each for each in assignment.broken_rules(self.preset.experiment)}
        for span in self.spans:
            for each in assignment.broken_rules(span.experiment):
                when = RuleBreak(each.key, f"from generation {span.first:,}, {each}")
                breaks.setdefault(each.key, when)
        found = list(breaks.values())
        if assignment.budget is not None and self.episodes > assignment.budget:
            text = (
                f"the run used {self.episodes:,} episodes, and the budget is {assignment.budget:,}"
            )
            found.append(RuleBreak("budget", text))
        if not assignment.allows_ancestor(self.ancestor):
            text = "the run began from a brain that the assignment did not give"
            found.append(RuleBreak("ancestor", text))
        return found

    def repeat(
        self,
        most_episodes: int | None = None,
        threads: int | None = None,
        cancel: Cancel | None = None,
    ) -> History:
        """Evolve the run again from its seed, and return its history.

        Compare that history's champion with `preset.genes`. The run stops short rather than use
        more than `most_episodes`. A world whose code the user has not agreed to run is refused.
        """
        if not self.spans:
            raise NeurolabError("has no run to repeat")
        evolution = Evolution.start(self.spans[0].experiment, threads, self.ancestor)
        ends = [*(span.first - 1 for span in self.spans[1:]), self.generations]
        history, used = evolution.history, 0
        for span, last in zip(self.spans, ends, strict=True):
            evolution.steer(span.experiment, span.fine_tuning)
            evolution.check_runnable()
            if span.parents and evolution.latest:
                evolution.pick_parents(evolution.latest, span.parents)
            while len(history) < last:
                if most_episodes is not None and used + next_episodes(history) > most_episodes:
                    return history
                evolution.step(cancel)
                used += history.latest_statistics.episodes
        return history


def episodes_used(history: History) -> int:
    """Return the number of training episodes in a run, which is what a budget limits."""
    return int(history.statistics["episodes"].sum())


def next_episodes(history: History) -> int:
    """Return the number of training episodes that a run's next generation will use.

    Until two generations have run under the latest settings, this is the search's own estimate.
    """
    era = upcoming_era(history)
    if len(history) > era.first:
        return history.latest_statistics.episodes
    individuals = 1 if era.fine_tuning else era.experiment.optimizer.generation_size
    return individuals * era.episodes_per_genome


def read_hand_in(path: Path) -> HandIn:
    """Read a hand-in's file. No code in it is run."""
    with located(path):
        hand_in = parse_hand_in(read_text(path))
    world_file.look_for_data_beside(path, [hand_in.preset.experiment])
    return hand_in


def parse_hand_in(text: str) -> HandIn:
    return hand_in_of_tables(parse_tables(text))


def hand_in_of_tables(tables: dict[str, Any]) -> HandIn:
    """Build a hand-in from what `parse_tables` returned, which must have a `HAND_IN_SECTION`."""
    preset = preset_of_tables(tables)
    if HAND_IN_SECTION not in tables:
        raise NeurolabError("is a preset, and not a hand-in. Press Hand In to make one.")
    table = as_table(tables[HAND_IN_SECTION], HAND_IN_SECTION)
    with located(HAND_IN_SECTION):
        questions = check_texts(table.pop("questions", []), "questions")
        answers = check_texts(table.pop("answers", []), "answers")
        if len(answers) != len(questions):
            raise NeurolabError(f"answers: has {len(answers)}, for {len(questions)} questions")
        stored = as_table(table.pop(_SPANS_KEY, {}), _SPANS_KEY)
        heading = _Heading.parse(table)
        if min(heading.episodes, heading.generations) < 0:
            raise NeurolabError("episodes and generations cannot be negative")
        spans, ancestor = _parse_spans(stored, tables, preset.experiment, heading.generations)
    return HandIn(
        preset,
        heading.student[:LONGEST_NAME],
        heading.assignment,
        questions,
        answers,
        heading.episodes,
        heading.generations,
        spans,
        ancestor,
        heading.genome_sha256 not in ("", _checksum(preset)),
    )


def format_hand_in(hand_in: HandIn) -> str:
    final = stored_tables(hand_in.preset.experiment)
    spans = {str(span.first): _table_of(span, hand_in.preset, final) for span in hand_in.spans}
    if hand_in.ancestor is not None:
        network = hand_in.spans[0].experiment.for_genome(hand_in.ancestor).network
        spans["1"]["ancestor"] = network.space.split(hand_in.ancestor)
    table = {
        "student": hand_in.student,
        "assignment": hand_in.assignment,
        "questions": hand_in.questions,
        "answers": hand_in.answers,
        "episodes": hand_in.episodes,
        "generations": hand_in.generations,
        "genome_sha256": _checksum(hand_in.preset),
        _SPANS_KEY: spans,
    }
    return format_preset(hand_in.preset, more_sections={HAND_IN_SECTION: table})


def _checksum(preset: Preset) -> str:
    return "" if preset.genes is None else genome_sha256(preset.genes)


def _table_of(span: RunSpan, preset: Preset, final: dict[str, Any]) -> dict[str, Any]:
    """Return a span as its file holds it, with only the sections that differ from the preset's."""
    tables = stored_tables(span.experiment)
    table: dict[str, Any] = {
        section: tables.get(section, {})
        for section in SECTIONS
        if getattr(span.experiment, section) != getattr(preset.experiment, section)
        and (section in tables or section in final)
    }
    if span.experiment.stages != preset.experiment.stages:
        table[STAGE_TABLE] = tables.get(STAGE_TABLE, [])
    if span.fine_tuning:
        table["fine_tuning"] = True
    if span.parents:
        table["parents"] = np.array(span.parents)
    return table


def _parse_spans(
    stored: dict[str, Any], tables: dict[str, Any], final: Experiment, generations: int
) -> tuple[tuple[RunSpan, ...], np.ndarray | None]:
    """Return a run's spans in order, and its ancestor. `tables` are those that gave `final`."""
    if len(stored) > MOST_SPANS:
        raise NeurolabError(
            f"{_SPANS_KEY}: has more than {MOST_SPANS:,} tables, which is the limit"
        )
    if generations and "1" not in stored:
        raise NeurolabError(f"{_SPANS_KEY}.1: is missing")
    sections = {name: tables[name] for name in TABLES if name in tables}
    spans, ancestor = {}, None
    for key, values in stored.items():
        place = f"{_SPANS_KEY}.{key:.20}"
        table = as_table(values, place)
        with located(place):
            is_number = key.isascii() and key.isdigit() and len(key) < 12 and key[0] != "0"
            if not is_number or int(key) > generations:
                raise NeurolabError(f"is not one of the run's {generations:,} generations")
            genome = table.pop("ancestor", None) if key == "1" else None
            span = spans[int(key)] = _parse_span(int(key), table, sections, final)
            if genome is not None:
                ancestor = parse_genome(genome, span.experiment)
    return tuple(spans[first] for first in sorted(spans)), ancestor


def _parse_span(
    first: int, table: dict[str, Any], sections: dict[str, Any], final: Experiment
) -> RunSpan:
    check_keys(table, (*TABLES, "fine_tuning", "parents"), "key or section")
    fine_tuning, parents = table.pop("fine_tuning", False), table.pop("parents", [])
    if not isinstance(fine_tuning, bool):
        raise NeurolabError(f"fine_tuning: must be true or false, not {fine_tuning!r:.40}")
    if not isinstance(parents, list) or not all(
        type(rank) is int and 0 <= rank < MAX_POPULATION for rank in parents
    ):
        raise NeurolabError("parents: must be a list of ranks, such as [0, 3]")
    # A copy of `final` forgets the wiring of the champion, which a run must not start with.
    experiment = Experiment.parse(sections | table) if table else replace(final)
    return RunSpan(first, experiment, fine_tuning, tuple(parents))
