"""Races: brains with bodies of their own, scored afresh under one set of rules."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Scene, series
from neurolab.core.trajectory import Trajectory
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import History
from neurolab.engine.past_generations import PastGenerations
from neurolab.worlds.base import World
from neurolab.worlds.capabilities import Raceable, RaceLane

MOST_LANES = 6  # in a picture; every entry is scored
_LONGEST_NAME = 40  # characters, in a picture


@dataclass(frozen=True, eq=False)
class RaceEntry:
    """A competitor in a race: a brain, and the experiment whose world supplies its body."""

    name: str
    experiment: Experiment
    genes: np.ndarray
    held: Mapping[int, float] = field(default_factory=dict)


class Refusal(NamedTuple):
    """A competitor that cannot take part in a race: its name, and the reason."""

    name: str
    reason: str


@dataclass(frozen=True, eq=False)
class Finisher:
    """One entry's result in a race. Entries that tie share a place."""

    entry: RaceEntry
    number: int  # in the line-up, from 0
    world: World
    score: float  # the mean of the measure that decides the race
    means: dict[str, float]  # of each of the world's results, over all the starts
    typical_start: int  # the start, counted from 0, whose trial came nearest to `score`
    trajectory: Trajectory  # of that trial
    lesion: str  # a description of any timed lesion that the entry ran with
    place: int = 0


class Standing(NamedTuple):
    """An entry's place at one moment of a race, or 0 before the start, and its score in words."""

    finisher: Finisher
    place: int
    words: str


@dataclass(frozen=True, eq=False)
class Race:
    """A contest between brains under one set of rules, ranked by their means in test episodes.

    Each competitor has a typical trial, which is shown in its lane of the picture.
    """

    rules: Experiment
    finishers: list[Finisher]  # the winner first
    refusals: list[Refusal]

    @classmethod
    def run(
        cls,
        rules: Experiment,
        entries: Iterable[RaceEntry | Refusal],
        cancel: Cancel | None = None,
        seed: int = 0,
    ) -> "Race":
        """Run the race, on the test episodes that `seed` chooses."""
        Raceable.require(rules.world)
        finishers, refusals = [], []
        for number, entry in enumerate(entries):
            if isinstance(entry, Refusal):
                refusals.append(entry)
                continue
            try:
                finishers.append(_finisher(rules, entry, number, cancel, seed))
            except NeurolabError as error:
                refusals.append(Refusal(entry.name, str(error)))
        placed = [
            replace(each, place=1 + sum(other.score > each.score for other in finishers))
            for each in finishers
        ]
        return cls(rules, sorted(placed, key=lambda each: each.place), refusals)

    @property
    def world(self) -> Raceable:
        return Raceable.require(self.rules.world)

    @property
    def starts(self) -> int:
        """How many trials each entry ran."""
        return _count_of_starts(self.rules)

    @property
    def ranking_note(self) -> str:
        """A sentence that says what the order is based on."""
        if self.starts == 1:
            return "Every start is the same, so one trial decides."
        return f"Ranked by the mean of {self.starts:,} starts."

    @property
    def lanes_note(self) -> str:
        """A caption that says how the competitors are ranked, and which trial is shown of each."""
        shown = " Each lane shows a typical trial: the one nearest to that entry's mean."
        return self.ranking_note + (shown if self.starts > 1 else "")

    @property
    def frames(self) -> int:
        return max((len(each.trajectory) for each in self.finishers), default=1)

    @property
    def verdict(self) -> str:
        winners = [each for each in self.finishers if each.place == 1]
        if len(winners) != 1:
            return f"{len(winners)} tie for first place" if winners else ""
        return f"{_shortened(winners[0].entry.name)} wins"

    def score_text(self, finisher: Finisher) -> str:
        return f"{finisher.score:z.2f} {self.world.race_measure.unit}"

    def result_of(self, finisher: Finisher) -> str:
        """Describe a competitor's mean score, and how the trial that is shown of it ended."""
        text = self.world.outcome(finisher.trajectory.results).text
        if self.starts > 1:
            shown = f"Trial {finisher.typical_start + 1}, on show: {text[:1].lower()}{text[1:]}"
            text = f"Mean {self.score_text(finisher)}\n{shown}"
        return f"{text}, with {finisher.lesion}" if finisher.lesion else text

    def standings(self, frame: int) -> list[Standing]:
        """Return the order at one frame, which gives nothing away about the rest of the race.

        It follows the trials on show until the last frame, where it is the race's result.
        """
        if frame >= self.frames - 1:
            return [Standing(each, each.place, self.result_of(each)) for each in self.finishers]
        unit = self.world.race_measure.unit
        so_far = {each: self.world.race_progress(each.trajectory, frame) for each in self.finishers}
        if frame == 0:
            return [Standing(each, 0, "Ready") for each in sorted(so_far, key=lambda f: f.number)]
        order = sorted(so_far, key=lambda each: (-so_far[each], each.number))
        return [
            Standing(each, place, f"{so_far[each]:z.2f} {unit} so far")
            for place, each in enumerate(order, 1)
        ]

    def scene(self, frame: int, chosen: Sequence[Finisher] = ()) -> Scene:
        """Draw one frame of the `chosen` finishers, or else the best, in line-up order."""
        shown = sorted((chosen or self.finishers)[:MOST_LANES], key=lambda each: each.number)
        lanes = [
            RaceLane(_shortened(each.entry.name), each.world, each.trajectory, series(lane))
            for lane, each in enumerate(shown)
        ]
        return self.world.race_scene(lanes, frame)


def generations_of(history: History, cancel: Cancel | None = None) -> list[RaceEntry]:
    """Return race entries for the best of a few generations, spaced geometrically over a run."""
    past = PastGenerations(history)
    numbers = np.geomspace(1, len(history), MOST_LANES - 1).round().tolist() if history else []
    return [
        RaceEntry(
            f"Generation {number:,}",
            history.era_of(number).experiment,
            past.best(number, cancel),
        )
        for number in dict.fromkeys(map(int, numbers))
    ]


def _count_of_starts(rules: Experiment) -> int:
    course = Raceable.require(rules.world)
    trials_differ = course.tests_are_unseen or rules.conditions.sensor_noise
    return course.test_episodes if trials_differ else 1


def _finisher(
    rules: Experiment, entry: RaceEntry, number: int, cancel: Cancel | None, seed: int
) -> Finisher:
    course, own = Raceable.require(rules.world), entry.experiment.world
    if not isinstance(own, type(course)):
        raise NeurolabError(f"is not a {course.title.lower()}")
    world = course.with_runner(own)
    conditions = rules.conditions.with_brain_lesion_of(entry.experiment.conditions)
    experiment = replace(
        entry.experiment, world=world, fitness=rules.fitness, conditions=conditions
    )
    evaluator = evaluator_for(experiment).for_genome(entry.genes)
    genomes, starts = entry.genes[None], evaluator.test_episodes(_count_of_starts(rules), seed)
    trials, measure = evaluator.score_each(genomes, starts, cancel, entry.held), course.race_measure
    means = {name: float(trials[name].mean(dtype=float)) for name in trials.result_names}
    if not math.isfinite(score := means[measure.name]):
        raise NeurolabError(f"its {measure.label} is not a number")
    # The trial nearest to the mean, so that the lanes finish in about the order of the ranking.
    typical = int(np.abs(trials[measure.name][0] - score).argmin())
    (shown,) = evaluator.record(genomes, starts.only(typical), cancel, entry.held, with_brain=False)
    lesion = conditions.describe_lesion()
    return Finisher(entry, number, world, score, means, typical, shown, lesion)


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
