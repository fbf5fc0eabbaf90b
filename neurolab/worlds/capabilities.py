"""What some worlds can do and others cannot.

A world inherits the capabilities that it has. General code asks for one, and never for a world:

    if controls := Flyable.of(world): ...
    task = Task.require(world)  # raises a NeurolabError that says why not
"""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.film import Film
from neurolab.core.keyboard import Keyboard
from neurolab.core.listing import Adapter
from neurolab.core.measures import FITNESS, Measure
from neurolab.core.shapes import Dots, Line, Outcome, Polygon, Scene
from neurolab.core.trajectory import Ghosts, Poke, Trajectory
from neurolab.worlds.base import Purpose, World
from neurolab.worlds.burns import PHASES, phases_of
from neurolab.worlds.own.sources import Sources
from neurolab.worlds.sketch import Sketch

_MOST_IN_SUMMARY = 4  # measures


class Capability(World):
    """Something that a world may offer."""

    why_not: ClassVar[str]  # follows the title of a world that lacks it

    @classmethod
    def of(cls, world: World) -> Self | None:
        return world if isinstance(world, cls) else None

    @classmethod
    def require(cls, world: World) -> Self:
        if (found := cls.of(world)) is None:
            raise NeurolabError(f"the {world.title.lower()} {cls.why_not}")
        return found


class Task(Capability):
    """There is something to be good at, so brains can be evolved and scored."""

    why_not = "has no task to be evolved for"

    measures: ClassVar[tuple[Measure, ...]] = ()
    success: ClassVar[str]  # the result that is 1 where an episode went well, and else 0
    first_success: ClassVar[str] = ""  # the name of that milestone
    ends_on_success: ClassVar[bool] = False  # a run stops once its best always succeeds
    fitness_grows_with_time: ClassVar[bool] = False  # twice the trial should earn twice as much
    fitness_is_error: ClassVar[bool] = False  # never positive, and best seen on a log scale

    @abstractmethod
    def outcome(self, results: Mapping[str, float]) -> Outcome:
        """How one episode ended, in words."""

    @abstractmethod
    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        """The measures on test episodes, in words that follow "the champion"."""

    def describe_scores(self, measures: Mapping[str, float]) -> str:
        """Return the measures in words that follow "the champion", with no claim about episodes."""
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
        """Those that every test reports."""
        return [measure for measure in self.measures if measure.is_reported]

    @property
    def behaviour_measures(self) -> tuple[Measure, ...]:
        """Results that say what a brain did, and not how well, such as where it ended up."""
        return ()

    def behaviour_scenery(self) -> Scene | None:
        """A picture of the world, where its first two `behaviour_measures` are a place in it."""
        return None

    @property
    def offered_measures(self) -> tuple[Measure, ...]:
        """All that a search may explore, with those that tell brains apart best first."""
        own = sorted(self.measures, key=lambda measure: measure.name == self.success)
        return *self.behaviour_measures, *own, FITNESS

    def measured(self, means: Mapping[str, float]) -> dict[str, float]:
        """Every measure, from the means of the results."""
        return {each.name: each.from_result(means[each.name]) for each in self.measures}

    @property
    def lacks_episodes(self) -> bool:
        return False

    @property
    def validates_on_training(self) -> bool:
        """Whether training scores are comparable as they are, with no luck in them."""
        return False

    @property
    def tests_are_unseen(self) -> bool:
        """Whether the test episodes played no part in breeding or choosing a champion.

        Where this is true, `engine/repeats.py` still checks it against the episodes themselves.
        """
        return True

    @property
    def validates_target(self) -> bool:
        """Whether training is judged by validation: to reach a target, and to stop fine-tuning."""
        return False

    @property
    def fitness_label(self) -> str:
        """For the axis on which a run's training and validation scores are plotted."""
        if not self.fitness_is_error:
            return "fitness"
        return "training error" if self.validates_on_training else "error"

    @property
    def pace_shares(self) -> tuple[float, float]:
        """How much of the window's pace evolution takes, and how much fine-tuning does."""
        return 1.0, 0.2

    def episodes_name(self, purpose: Purpose) -> str:
        """What to call the episodes for a purpose, after "on"."""
        is_seen = purpose == "test" and not self.tests_are_unseen
        return "training episodes" if is_seen else f"{purpose} episodes"


@dataclass(frozen=True, eq=False)
class Answers:
    """The first target of some rows and a brain's predictions: numbers, or places in `classes`."""

    target: str
    classes: tuple[str, ...]
    actual: np.ndarray
    predicted: np.ndarray


@dataclass(frozen=True)
class Scorecard:
    """A fit's scores beside those of a simple rule, in words."""

    baseline: str  # the rule's name; empty if no rows are unseen
    scores: tuple[tuple[str, str, str], ...]  # a name, the brain's score, and the rule's
    caveat: str = ""


class Supervised(Task):
    """Each episode is one row of inputs and targets, so there is a gradient and nothing to play."""

    why_not = "does not fit data. Try curve-fit."

    @abstractmethod
    def examples(self, purpose: Purpose) -> np.ndarray:
        """(rows, inputs + targets), in the network's units."""

    @abstractmethod
    def sweep(self) -> np.ndarray:
        """The starts whose answers, in a row, make the picture of a fit."""

    def survey(self) -> np.ndarray | None:
        """Further starts that the picture needs. Their answers are the trajectory's `survey`."""
        return None

    @abstractmethod
    def states_of(self, scaled: np.ndarray) -> np.ndarray:
        """The starts for some examples."""

    @abstractmethod
    def answers(self, examples: np.ndarray, outputs: np.ndarray) -> Answers:
        """A brain's outputs for some examples, in the data's own terms."""

    @abstractmethod
    def scorecard(self, measures: Mapping[str, float]) -> Scorecard:
        """From the measures on the test rows, with `fit_measures`."""

    @abstractmethod
    def data_notes(self) -> list[str]:
        """A line on how the rows were used, and lines on how the columns were."""

    @abstractmethod
    def fit_measures(
        self, training: Mapping[str, np.ndarray], test: Mapping[str, np.ndarray]
    ) -> dict[str, float]:
        """Figures to report beside the measures, from each row's results."""

    @abstractmethod
    def data_figures(self) -> dict[str, Any]:
        """What it is fitted to: its `inputs` and `target`, and how many `rows`."""


class Flyable(Capability):
    """A person can take the brain's place, with the keyboard."""

    why_not = "cannot be flown by hand"

    @property
    @abstractmethod
    def keyboard_controls(self) -> Keyboard:
        """Which keys drive which actuators."""


class Pokable(Capability):
    """A person can reach into a replay. No score changes."""

    why_not = "cannot be poked"

    poking_hint: ClassVar[str]

    @abstractmethod
    def poked(
        self, trajectory: Trajectory, frame: int, handle: int | None, x: float, y: float
    ) -> list[Poke]:
        """What happens when a scene's handle is dragged to (x, y), or empty space is clicked."""


class Editable(Capability):
    """A person can change the world itself in its picture, with undo."""

    why_not = "cannot be edited in its picture"

    editing_hint: ClassVar[str]

    @property
    def brushes(self) -> tuple[str, ...]:
        """The kinds of thing that a click can add, where there is a choice."""
        return ()

    @abstractmethod
    def edited(
        self, handle: int | None, place: tuple[float, float] | None, brush: int = 0
    ) -> dict[str, Any]:
        """The settings that change when a handle is added (None), moved, or deleted (no place).

        `brush` is the place in `brushes` of what is added.
        """

    def brush_draws_lines(self, brush: int) -> bool:
        """Whether it adds by a drag, through `with_line`, and not by a click."""
        return False

    def with_line(
        self, start: tuple[float, float], end: tuple[float, float], brush: int = 0
    ) -> dict[str, Any]:
        """The settings that change when a line is dragged out. An end near a handle is on it."""
        raise NotImplementedError


class Muscled(Capability):
    """Each actuator is a line in its picture. A click on one selects the neuron that drives it."""

    why_not = "does not show its actuators"

    @abstractmethod
    def actuator_lines(self, trajectory: Trajectory, frame: int) -> np.ndarray:
        """(actuators, 2 ends, x and y)"""


class Drawable(Capability):
    """A person can draw its body from nothing, on the drawing board."""

    why_not = "has no body to draw"

    @abstractmethod
    def sketch(self) -> Sketch: ...


class Lane(NamedTuple):
    """One runner's trial in a race."""

    name: str
    world: World
    trajectory: Trajectory
    ink: str


class Raceable(Task):
    """Brains with bodies of their own can be lined up under this world's rules."""

    why_not = "has no races. Try creature."

    @property
    @abstractmethod
    def race_measure(self) -> Measure:
        """The result that decides a race. The greatest wins."""

    @property
    @abstractmethod
    def race_rules(self) -> str:
        """In a few words."""

    @abstractmethod
    def with_runner(self, entry: Self) -> Self:
        """These rules, with the entry's body and senses."""

    @abstractmethod
    def race_scene(self, lanes: Sequence[Lane], frame: int) -> Scene:
        """The first lane is at the top."""


class Phased(Capability):
    """An episode divides into named phases, such as stance and swing."""

    why_not = "has no phases"

    phased_part: ClassVar[str]  # what goes through them, such as "leg"
    phase_names: ClassVar[tuple[str, ...]]  # at most three

    @abstractmethod
    def phases(self, trajectory: Trajectory) -> np.ndarray:
        """A place in `phase_names` for each frame."""

    def phase_sequence(self, trajectory: Trajectory) -> list[str]:
        """The name of each stretch of one phase."""
        return [self.phase_names[phase] for phase, _ in groupby(self.phases(trajectory))]


class Powered(Phased):
    """The body has engines, so its phases are burning and coasting."""

    why_not = "has no engines"
    phased_part = "engine"
    phase_names = PHASES

    @abstractmethod
    def effort(self, trajectory: Trajectory) -> np.ndarray:
        """How hard the body is working in each frame, from 0 to 1."""

    def phases(self, trajectory: Trajectory) -> np.ndarray:
        return phases_of(self.effort(trajectory))


class Filmed(Capability):
    """A library of its own draws it. That happens in a worker process, after the episode."""

    why_not = "takes no pictures of itself"

    @abstractmethod
    def film(self, start: np.ndarray, trajectory: Trajectory, cancel: Cancel) -> Film | None:
        """Plays the trajectory's actions again. None if there are no true pictures to be had."""


Controller = Callable[[np.ndarray], np.ndarray]  # from one step's readings to its actions


class HasCounterpart(Capability):
    """Gymnasium has an environment like it, in which its brains can be tried."""

    why_not = "has no counterpart in Gymnasium: only a lander can fly in LunarLander-v3"

    counterpart_id: ClassVar[str]
    counterpart_options: ClassVar[Mapping[str, Any]]  # for `gymnasium.make`

    @abstractmethod
    def check_counterpart(self, env: Any) -> None:
        """Raises NeurolabError if `env` is any other environment."""

    @abstractmethod
    def counterpart_adapter(self, brain: Controller) -> Controller:
        """For one episode: the brain, with that environment's observations and actions."""


class HasSpaces(Capability):
    """It converts an environment's observations to senses, and a brain's outputs to actions."""

    why_not = "is not a Gymnasium environment"

    @abstractmethod
    def code_adapter(self, env: Any = None) -> Adapter:
        """Return those conversions for exported code. By default it makes its own environment."""


class Programmed(Capability):
    """It is a user's own code, which can be read and replaced, and which runs only on trust."""

    why_not = "is not written in a file of your own"

    source_files: ClassVar[Sources]
    source: ClassVar[str]  # the text of the main file
    file: ClassVar[str]  # the name alone, for messages

    @property
    def design_sha256(self) -> str:
        """The hash of its code and data. For a world of one file, it is that file's hash."""
        return self.source_files.sha256

    @property
    @abstractmethod
    def is_trusted(self) -> bool:
        """Whether this user has agreed to run this very code, in all of its files."""

    @property
    @abstractmethod
    def would_compile(self) -> bool:
        """Whether its next use may take seconds, because it is the first."""

    @property
    @abstractmethod
    def compiling_notice(self) -> str:
        """Says which line keeps it from running compiled, and what that costs; or else nothing."""

    @abstractmethod
    def compare_with_python(self, trajectories: Sequence[Trajectory]) -> None:
        """Play these compiled episodes again as Python. If any differs, stop compiling it."""

    @abstractmethod
    def trust(self, remember: bool = True) -> None:
        """Call only where the user has chosen to run it. Later processes may `remember` that."""

    @abstractmethod
    def with_code_of(self, other: "Programmed") -> "Programmed":
        """Return the other world, with the settings that were changed from this one's defaults."""


def effort_in(world: World, trajectory: Trajectory) -> np.ndarray | None:
    powered = Powered.of(world)
    return powered.effort(trajectory) if powered else None


class Miniature(Capability):
    """It draws a whole generation at once. Other worlds' tiles are drawn one by one, by `scene`."""

    why_not = "has no miniature"

    @abstractmethod
    def miniature_scenery(self) -> Scene:
        """What every tile shows, and its view."""

    @abstractmethod
    def miniatures(self, everyone: Ghosts, frame: int) -> list[Line | Polygon | Dots]:
        """What moves. Each shape has one copy, or one dot, for each individual."""
