"""Optional interfaces of worlds that score a brain: tasks, fits to data, and races."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from neurolab.core.measures import FITNESS, Measure
from neurolab.core.rounding import at_a_glance
from neurolab.core.shapes import Outcome, Scene
from neurolab.core.trajectory import Trajectory
from neurolab.worlds.base import Purpose, World
from neurolab.worlds.capabilities.base import Capability

_MOST_IN_SUMMARY = 4  # measures


class Headline(NamedTuple):
    """A brain's test result in a few words, and a phrase that says what it was measured on."""

    score: str  # such as "Lands 100%"
    basis: str  # such as "of 1,000 starts that it never met"


class Task(Capability):
    """An interface for worlds that score a brain, so that brains can be evolved in them."""

    why_not = "has no task, so a brain cannot be scored or evolved in it"

    measures: ClassVar[tuple[Measure, ...]] = ()
    success: ClassVar[str]  # the result that is 1 where an episode went well, and else 0
    first_success: ClassVar[str] = ""  # the name of the milestone of a run's first success
    ends_on_success: ClassVar[bool] = False  # a run stops once its best always succeeds
    fitness_grows_with_time: ClassVar[bool] = False  # twice the trial should earn twice as much
    fitness_is_error: ClassVar[bool] = False  # never positive, and best seen on a log scale

    @abstractmethod
    def outcome(self, results: Mapping[str, float]) -> Outcome:
        """Describe in words how one episode ended."""

    @abstractmethod
    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        """Describe a brain's test results as the rest of a sentence that starts "the champion"."""

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        """Describe a brain's test results at a glance, with numbers that are rounded for people.

        `scores` holds the fitness and the reported measures.
        """
        return Headline(f"Fitness {at_a_glance(scores['fitness'])}", self.tested_in(episodes))

    def tested_in(self, episodes: int, noun: str = "episode", link: str = "in") -> str:
        """Return a headline's basis, such as "in 100 episodes that it never met"."""
        if episodes == 1 and not self.tests_are_unseen:
            return f"{link} the one {noun} that it was bred on"
        nouns = noun if episodes == 1 else f"{noun}s"
        history = "never met" if self.tests_are_unseen else "was bred on"
        return f"{link} {episodes:,} {nouns} that it {history}"

    def describe_scores(self, measures: Mapping[str, float]) -> str:
        """List the first few measures as a phrase such as 'scores 0.9 for "landed"'.

        Unlike `summary`, this does not say which episodes they were measured on.
        """
        scores = [
            f'nothing for "{name}" (it never applied)'
            if math.isnan(value)
            else f'{self.format_measure(name, value)} for "{name}"'
            for name, value in list(measures.items())[:_MOST_IN_SUMMARY]
        ]
        if not scores:
            return "was tested"
        *others, last = scores
        return f"scores {', '.join(others)} and {last}" if others else f"scores {last}"

    def format_measure(self, name: str, value: float) -> str:
        return f"{value:.4g}"

    @property
    def reported_measures(self) -> list[Measure]:
        """The measures that every test reports."""
        return [measure for measure in self.measures if measure.is_reported]

    @property
    def behaviour_measures(self) -> tuple[Measure, ...]:
        """Results that say what a brain did, and not how well, such as where it ended up."""
        return ()

    def behaviour_scenery(self) -> Scene | None:
        """Draw the world as a backdrop for a plot of behaviours, or return None.

        This applies where the first two `behaviour_measures` are the x and y of a place.
        """
        return None

    @property
    def offered_measures(self) -> tuple[Measure, ...]:
        """The measures that a search may explore, with those that best tell brains apart first."""
        own = sorted(self.measures, key=lambda measure: measure.name == self.success)
        if len(terms := self.fitness_weights.model_fields) == 1:
            own = [replace(each, repeats_fitness=each.name in terms) for each in own]
        return *self.behaviour_measures, *own, FITNESS

    @property
    def usual_target(self) -> float | None:
        """The fitness at which a run stops whatever its search, if the task itself declares one."""
        return None

    def measured(self, means: Mapping[str, float]) -> dict[str, float]:
        """Compute every measure from the means of the episodes' results."""
        return {each.name: each.from_result(means[each.name]) for each in self.measures}

    @property
    def lacks_episodes(self) -> bool:
        return False

    @property
    def validates_on_training(self) -> bool:
        """Whether training scores can serve as validation scores, since they involve no luck."""
        return False

    @property
    def tests_are_unseen(self) -> bool:
        """Whether the test episodes played no part in breeding or choosing a champion.

        Where this is true, `engine/repeats.py` still checks it against the episodes themselves.
        """
        return not self.validates_on_training

    def count_different(self, starts: np.ndarray) -> int:
        """Count the different episodes that begin with these starting states."""
        return len(set(map(tuple, starts.tolist())))

    @property
    def why_no_success(self) -> str:
        """The reason that no episode can count as a success, or "" if one can."""
        return ""

    @property
    def validates_target(self) -> bool:
        """Whether validation scores decide when the target is reached and fine-tuning stops."""
        return False

    @property
    def fitness_label(self) -> str:
        """The label of the axis on which a run's training and validation scores are plotted."""
        if not self.fitness_is_error:
            return "fitness"
        return "training error" if self.validates_on_training else "error"

    @property
    def pace_shares(self) -> tuple[float, float]:
        """The time that evolution and fine-tuning each take on screen, as two fractions.

        They are fractions of the pace, which is the duration that the user chose for watching a
        run.
        """
        return 1.0, 0.2

    def episodes_name(self, purpose: Purpose) -> str:
        """Return a phrase such as "test episodes", which says what a score was measured on."""
        is_seen = purpose == "test" and not self.tests_are_unseen
        return "training episodes" if is_seen else f"{purpose} episodes"


@dataclass(frozen=True, eq=False)
class Answers:
    """The actual and predicted values of the first target: numbers, or indices into `classes`."""

    target: str
    classes: tuple[str, ...]
    actual: np.ndarray
    predicted: np.ndarray


@dataclass(frozen=True)
class Scorecard:
    """A fit's scores beside those of a simple baseline rule, as text."""

    baseline: str  # the rule's name; empty if no rows are unseen
    scores: tuple[tuple[str, str, str], ...]  # a name, the brain's score, and the rule's
    caveat: str = ""


class Supervised(Task):
    """An interface for worlds in which a brain learns to predict the targets in a table of data.

    Each episode is one row of inputs and targets, so there is a gradient and nothing to play.
    """

    why_not = "does not fit data. Try curve-fit."

    @abstractmethod
    def examples(self, purpose: Purpose) -> np.ndarray:
        """Return the scaled training, validation or test rows, as (rows, inputs + targets)."""

    @abstractmethod
    def sweep(self) -> np.ndarray:
        """Return the inputs at which a network is run in order to plot its predictions.

        Each is given as the initial state of an episode.
        """

    def survey(self) -> np.ndarray | None:
        """Return extra inputs, besides `sweep`, whose predictions the plot needs, or None.

        The predictions for them become the trajectory's `survey`.
        """
        return None

    @abstractmethod
    def states_of(self, scaled: np.ndarray) -> np.ndarray:
        """Convert scaled rows of data to initial states, with one episode for each row."""

    @abstractmethod
    def answers(self, examples: np.ndarray, outputs: np.ndarray) -> Answers:
        """Convert a brain's outputs for some examples to the data's own units or classes."""

    @abstractmethod
    def scorecard(self, measures: Mapping[str, float]) -> Scorecard:
        """Build the table that compares a brain's test scores with a simple baseline's.

        `measures` must include those from `fit_measures`.
        """

    @abstractmethod
    def data_notes(self) -> list[str]:
        """Return a line on how the rows were used, and lines on how the columns were used."""

    @abstractmethod
    def fit_measures(
        self, training: Mapping[str, np.ndarray], test: Mapping[str, np.ndarray]
    ) -> dict[str, float]:
        """Compute the statistics that are reported beside the measures, from each row's results."""

    @abstractmethod
    def data_figures(self) -> dict[str, Any]:
        """Describe the fitted data: its `inputs`, its `target`, and the number of `rows`."""


class RaceLane(NamedTuple):
    """One runner's trial in a race."""

    name: str
    world: World
    trajectory: Trajectory
    ink: str


class Raceable(Task):
    """An interface for worlds in which brains, each with its own body, can race each other."""

    why_not = "has no races. Try creature."

    @property
    @abstractmethod
    def race_measure(self) -> Measure:
        """The result that decides a race. The greatest wins."""

    @property
    @abstractmethod
    def race_rules(self) -> str:
        """The rules of the race, in a few words."""

    @abstractmethod
    def with_runner(self, entry: Self) -> Self:
        """Return a world with these race rules, and the body and senses of the world `entry`."""

    @abstractmethod
    def race_progress(self, trajectory: Trajectory, frame: int) -> float:
        """Return the value of `race_measure` that a runner has reached by one frame."""

    @abstractmethod
    def race_scene(self, lanes: Sequence[RaceLane], frame: int) -> Scene:
        """Draw one frame of a race, with the first lane at the top."""
