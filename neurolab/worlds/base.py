"""The base classes of worlds: `World`, and its compiled and stepped kinds."""

import hashlib
import math
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.ports import UNITLESS, Ports
from neurolab.core.settings import MAX_EPISODES, MAX_STEPS, Component, Settings, as_table, setting
from neurolab.core.shapes import Scene
from neurolab.core.trajectory import Axis, Ghosts, Poke, Trajectory
from neurolab.jit.kernels import StepKernel
from neurolab.jit.lanes import Lanes
from neurolab.jit.rows import Rows
from neurolab.worlds.environment import Environment

Purpose = Literal["training", "validation", "test"]


class State(Rows):
    """The base class of a compiled world's state variables. Its one row, `ended`, comes first."""

    ended: Lanes  # set above zero to end an episode; the engine scores it as it is then


@dataclass(frozen=True)
class Mechanics:
    """The compiled functions (kernels) that play a world, and the layouts of their arguments."""

    constants: type[Rows]
    state: type[State]
    results: type[Rows]  # the fitness terms, and the measures
    sense: StepKernel  # (constants, state, senses)
    advance: StepKernel  # (constants, state, actions)
    score: StepKernel  # (constants, state, results)
    pilot: StepKernel | None = None  # a scripted controller, with a brain's signature
    # If the true state is kept elsewhere, these copy it to the rows before a poke, and back after.
    show_state: StepKernel | None = None  # (constants, state)
    take_state: StepKernel | None = None

    def check(self, ports: Ports) -> None:
        """Raise NeurolabError if a kernel's arguments are not laid out as the world declares.

        Kernels check no bounds, so such a mismatch would read or write the wrong memory.
        """
        needed = {
            "constants": self.constants.names,
            "state": self.state.names,
            "sensors": ports.sensors,
            "actuators": ports.actuators,
            "results": self.results.names,
        }
        signatures: list[tuple[StepKernel, tuple[str, ...]]] = [
            (self.sense, ("constants", "state", "sensors")),
            (self.advance, ("constants", "state", "actuators")),
            (self.score, ("constants", "state", "results")),
        ]
        if self.pilot:
            signatures.append((self.pilot, ("", "", "", "sensors", "", "actuators")))
        for kernel, roles in signatures:
            if len(kernel.argument_types) != len(roles):
                raise NeurolabError(f"{kernel.name} must take {len(roles)} arguments")
            for layout, role in zip(kernel.argument_types, roles, strict=True):
                # Plain Rows, and the bare State, name no rows of their own.
                if role and layout not in (Rows, State) and layout.names != needed[role]:
                    raise NeurolabError(
                        f"{kernel.name} takes the {role} as ({', '.join(layout.names)}), but the"
                        f" world declares ({', '.join(needed[role])})"
                    )


def episodes_setting(default: int) -> Any:
    text = "Fresh starts that each individual meets in a generation. Sixteen cost as much as one."
    return setting(default, text, 1, MAX_EPISODES)


def steps_setting(default: int) -> Any:
    return setting(default, "The longest that an episode may last.", 1, MAX_STEPS)


def time_step_setting(default: float) -> Any:
    return setting(default, "Of both body and brain.", default / 20, default * 5, "s", rare=True)


class World(Component):
    """The base class of worlds. Each has ports for a brain, episodes, and a picture.

    A world inherits anything else that it can do from the classes in `capabilities`.
    """

    version: ClassVar[int]  # goes up whenever a genome would score differently
    is_compiled: ClassVar[bool]
    is_exact: ClassVar[bool] = True  # if not, a history stores the scores that it cannot recompute
    # If starts are seeds, two different starts may give the same episode. Only playing can tell.
    starts_are_seeds: ClassVar[bool] = False
    # An optional measure is NaN in an episode where it does not apply, and means leave it out.
    has_optional_measures: ClassVar[bool] = False
    test_episodes: ClassVar[int] = 1000  # the default number of episodes in a test
    fitness_weights: ClassVar[type[Settings]] = Settings  # one field for each term
    replay_speed: ClassVar[float] = 50.0  # steps a second on screen
    longest_replay: ClassVar[int] = MAX_STEPS  # later steps are scored, but not shown
    shows_ghosts: ClassVar[bool] = True
    default_plot_sensors: ClassVar[tuple[int, int]] = (0, 1)  # the axes of a landscape
    usual_probe: ClassVar[tuple[str, ...]] = ()  # the default probe, written as for `--vary`
    usual_probe_measure: ClassVar[str] = ""
    named_changes: ClassVar[Mapping[str, str]] = {}  # labelled state changes, for timed lesions
    public_fields: ClassVar[tuple[str, ...]] = ()  # not in the form, yet part of `public_table`
    design_settings: ClassVar[tuple[str, ...]] = ()  # in the form, yet part of `design_sha256`

    if TYPE_CHECKING:  # each world declares these with its own defaults
        episodes: int = 0
        steps: int = 0

    @property
    @abstractmethod
    def ports(self) -> Ports: ...

    @property
    @abstractmethod
    def result_names(self) -> tuple[str, ...]:
        """Names of the numbers that an episode ends with: the fitness terms and the measures."""

    @property
    @abstractmethod
    def state_names(self) -> tuple[str, ...]:
        """Names of the state variables that a trajectory records."""

    @property
    def state_rows(self) -> int:
        return len(self.state_names)

    @property
    def changeable_state(self) -> tuple[str, ...]:
        """Names of the state variables that can be set from outside during an episode."""
        return self.state_names[1:]  # the first says whether it has ended

    def check_changeable(self, name: str) -> None:
        if not (names := self.changeable_state):
            raise NeurolabError("this world keeps its state to itself, so none can be changed")
        if name not in names:
            raise NeurolabError(f"the state has no {name!r:.40}. {suggestion(name, names)}")

    @property
    def pilot(self) -> StepKernel | None:
        """A hand-written controller that can play in place of a brain, or None if there is none."""
        return None

    @property
    def kernels(self) -> list[StepKernel]:
        """The kernels that play this world's episodes."""
        return []

    @property
    def why_not_runnable(self) -> str:
        """The reason why episodes cannot be played here, or an empty string.

        Examples are an unfinished body, and code that the user has not agreed to run.

        Runs and brains still open when they cannot.
        """
        return ""

    @abstractmethod
    def starts(self, key: int, count: int) -> np.ndarray:
        """Return `count` initial conditions for episodes, drawn with the random key `key`.

        Each is one row, which holds the episode's first state or a seed that decides it.
        """

    @abstractmethod
    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene: ...

    def prepare_scenes(self, trajectory: Trajectory, cancel: Cancel) -> None:
        """Do any slow work that an episode's scenes share, before the window asks for one."""

    def most_ghosts(self, trajectory: Trajectory, cancel: Cancel) -> int | None:
        """Return how many other brains can be drawn beside this episode, or None for any number."""
        return None if self.shows_ghosts else 0

    def check(self) -> None:
        """Raise NeurolabError if the world's settings or parts do not fit together."""

    def fixed_starts(self, purpose: Purpose) -> np.ndarray | None:
        """Return the fixed initial conditions for training, validation or testing.

        Return None if the world draws them at random, through `starts`.
        """
        return None

    def showcase(self) -> np.ndarray | None:
        """Return the initial conditions of extra episodes to draw beside the main one, or None."""
        return None

    def reads_like(self, other: "World") -> bool:
        """Return whether both worlds' ports mean the same, so that a genome can carry over."""
        ours, theirs = self.ports, other.ports
        return replace(ours, time_step=theirs.time_step) == theirs

    def at_half_step(self) -> "World":
        """Return a world that plays the same trial in twice as many steps.

        The default works for any world whose physics obey a `time_step` setting. It raises
        NeurolabError, with the reason, if the step cannot be changed.
        """
        if (step := self.model_dump().get("time_step")) is None:
            raise NeurolabError("this world has no step that can be changed")
        return self.lengthened(2).model_copy(update={"time_step": step / 2})

    def lengthened(self, factor: int) -> "World":
        """Return a world whose episodes last `factor` times as long, or raise NeurolabError."""
        if not self.ports.has_time or "steps" not in type(self).model_fields:
            raise NeurolabError("this world has no length that can be changed")
        # A fresh copy, with nothing cached. It is only scored, so it may pass the limit of a form.
        return self.changed().model_copy(update={"steps": factor * self.steps})

    def timeline(self, trajectory: Trajectory) -> Axis:
        """Return the axis along which a trajectory's frames lie, which is usually time."""
        ports = self.ports
        unit = "" if ports.time_unit == UNITLESS else ports.time_unit
        return Axis("time", unit, np.arange(len(trajectory)) * ports.time_step)

    def table(self) -> dict[str, Any]:
        return {"kind": self.kind, "version": self.version} | super().table()

    def for_sharing(self) -> Self:
        """Return the world as a saved preset holds it, without what it can find in other files."""
        return self

    @property
    def why_replays_may_differ(self) -> str:
        """A known reason why a stored run's generations might not replay, or an empty string.

        For example, an earlier neurolab may have compiled a user's world with another meaning.
        """
        return ""

    @property
    def why_no_episodes(self) -> str:
        """The message for the user when there is no episode to score a brain on."""
        return "This world has no episodes."

    def public_table(self) -> dict[str, Any]:
        """Return the kind, the version and the settings that the form offers.

        Every other entry of `table` counts as the user's private design, including any that a
        world gains later.
        """
        public = {"kind", "version", *self.public_fields, *(each.name for each in self.describe())}
        return {key: value for key, value in self.table().items() if key in public}

    @property
    def design_sha256(self) -> str:
        """A hash of the world's design, such as its code, rows, walls or body."""
        settings = self.public_table().keys() - set(self.design_settings)
        digest = hashlib.sha256()
        for key, value in sorted(self.table().items()):
            if key not in {*settings, "link"}:  # where a table is kept is no part of a design
                is_array = isinstance(value, np.ndarray)
                digest.update(key.encode())
                digest.update(value.astype("<f8").tobytes() if is_array else ascii(value).encode())
        return digest.hexdigest()

    @classmethod
    def parse(cls, values: Any, section: str = "world") -> Any:
        values = as_table(values, section)
        version = values.pop("version", cls.version)
        if version != cls.version:
            raise NeurolabError(
                f"{section}.version: this needs version {version!r:.20} of the {cls.kind} world,"
                f" and this neurolab has version {cls.version}. Install a neurolab that has it."
            )
        return super().parse(values, section)


class CompiledWorld(World):
    """A world whose physics are kernels, which step sixteen episodes at once."""

    is_compiled = True
    mechanics: ClassVar[Mechanics]
    failure: ClassVar[str] = ""  # a result that is above 0 where its code went wrong

    @property
    def result_names(self) -> tuple[str, ...]:
        return self.mechanics.results.names

    @property
    def state_names(self) -> tuple[str, ...]:
        return self.mechanics.state.names

    @property
    def pilot(self) -> StepKernel | None:
        return self.mechanics.pilot

    @property
    def kernels(self) -> list[StepKernel]:
        return [each for each in vars(self.mechanics).values() if isinstance(each, StepKernel)]

    def check(self) -> None:
        self.mechanics.check(self.ports)

    def constants(self) -> np.ndarray:
        """Return the kernels' constants, which by default are the settings of the same names."""
        layout = self.mechanics.constants
        return layout.filled({name: getattr(self, name) for name in layout.names})

    @property
    def scratch_rows(self) -> int:
        """The number of unrecorded rows before the state, which kernels may work in."""
        return 0

    @property
    def draws_at_start(self) -> bool:
        """Whether an episode uses a random number before its first step.

        This matters only in a world whose initial conditions are given as seeds.
        """
        return True

    def constants_for_one_call(
        self, constants: np.ndarray, is_recorded: bool, forbids_chance: bool
    ) -> np.ndarray:
        """Return the constants, or a copy of them if the kernels write to them.

        With `forbids_chance`, an episode that needs a random number must end in its `failure`.
        """
        return constants

    def explain_failure(self, trajectory: Trajectory) -> None:
        """Raise the error in the world's code that made this recorded episode fail.

        An episode has failed when the result that `failure` names is above 0.

        If there is no mistake, return. A `SteppedWorld` then plays those episodes step by step.
        """
        raise NotImplementedError

    def new_states(self, count: int, **rows: Any) -> np.ndarray:
        """Return states shaped (count, state rows), with the named rows set and zeros elsewhere."""
        names = self.mechanics.state.names
        states = np.zeros((count, len(names)), np.float32)
        for name, values in rows.items():
            states[:, names.index(name)] = values
        return states


class SteppedWorld(World):
    """A world whose physics are a Python object, which takes one step at a time."""

    is_compiled = False
    is_exact = False  # it may use any library
    test_episodes = 100

    @property
    def state_names(self) -> tuple[str, ...]:
        return ()

    @property
    def changeable_state(self) -> tuple[str, ...]:
        return ()

    @abstractmethod
    def environment(self) -> Environment:
        """Create a new environment in which to play episodes."""

    def worker_setup(self) -> Callable[[], None] | None:
        """Return a picklable function that a worker process must call before it plays this world.

        Returning None keeps the world in this process.
        """
        return None


def shove(state: Mapping[str, float], frame: int, x: float, y: float, speed: float) -> list[Poke]:
    """Return the changes of velocity that push a body towards (x, y), by adding `speed`.

    `state` must have the body's x, y, vx and vy.
    """
    angle = math.atan2(y - state["y"], x - state["x"])
    return [
        Poke(frame, "vx", state["vx"] + speed * math.cos(angle)),
        Poke(frame, "vy", state["vy"] + speed * math.sin(angle)),
    ]
