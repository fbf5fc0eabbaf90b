"""A user's world as the engine sees it. Its source is inert text until the user trusts it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import ValidationError, create_model

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.keyboard import Keyboard
from neurolab.core.listing import FIRST_WORDS
from neurolab.core.measures import Measure
from neurolab.core.ports import Ports
from neurolab.core.rounding import at_a_glance, percent
from neurolab.core.seeding import uniform
from neurolab.core.settings import Settings, as_table
from neurolab.core.shapes import Gauge, Outcome, Scene
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.usercode.data_files import note_folder
from neurolab.usercode.sources import USE_OWN_FILE, Sources
from neurolab.usercode.trust import trust
from neurolab.worlds.base import CompiledWorld, SteppedWorld
from neurolab.worlds.capabilities import Flyable, Headline, Programmed, Task
from neurolab.worlds.environment import Environment
from neurolab.worlds.own import kernels
from neurolab.worlds.own.base import World
from neurolab.worlds.own.drawing import EpisodePicture, ghosts_of
from neurolab.worlds.own.environment import FAILED, PlainEnvironment, play_of, seed_of
from neurolab.worlds.own.keys import keyboard_for
from neurolab.worlds.own.loading import read, read_afresh
from neurolab.worlds.own.outline import Outline
from neurolab.worlds.own.program import WorldProgram, keep_to_python, prepare
from neurolab.worlds.own.script import WorldError
from neurolab.worlds.own.seeded_trials import SeededTrials
from neurolab.worlds.own.small_runs import small_run_episodes
from neurolab.worlds.own.with_agents import WithAgents
from neurolab.worlds.plain_scenes import notice, plot_over_time

_pictures: WeakKeyDictionary[Trajectory, EpisodePicture] = WeakKeyDictionary()


class OwnWeights(Settings):
    """The one fitness term, since the user's `score` gives the whole fitness."""

    fitness: float = 1.0

    def table(self) -> dict[str, Any]:
        return {}


class OwnWorld(Programmed, Task, Flyable, CompiledWorld, SteppedWorld):
    """A world that a user wrote as a plain Python class.

    Each source gets its own subclass, which has that class's settings.
    """

    kind = "python"
    title = "Your own world"
    version = 1
    is_offered = False
    starts_are_seeds = True
    fitness_weights = OwnWeights
    mechanics = kernels.MECHANICS
    failure = FAILED
    scratch_rows: ClassVar[int] = kernels.SCRATCH_ROWS
    outline: ClassVar[Outline]

    @classmethod
    def of_sources(cls, sources: Sources) -> "OwnWorld":
        """Run a world's code, which the user must have chosen to do. Raise for any mistake."""
        if FIRST_WORDS in sources.main.partition("\n")[0]:
            raise NeurolabError(
                f"{sources.file}: is an exported brain, not a world. Import it in your own program."
                " To open a brain here, save it as a preset."
            )
        trust(sources.code)
        script, outline = read_afresh(sources)
        for each in outline.settings:
            if fault := _name_fault(each.name, outline):
                raise script.mistake(script.line_of(each.name), fault, "Choose another name.")
        return _class_for(replace(script.sources, folder=None), outline)()

    @classmethod
    def parse(cls, values: Any, section: str = "world") -> Any:
        values = as_table(values, section)
        if cls is not OwnWorld:
            return super().parse(values, section)
        sources, text = Sources.take_from(values, section), values.pop("outline", None)
        values.pop("sha256", None)  # only for people to read; trust depends on the code itself
        if not isinstance(text, str):
            raise NeurolabError(
                f"{section}: a Python world needs its source, file and outline. Open its .py file,"
                " and save a preset from that."
            )
        try:
            outline = Outline.model_validate_json(text)
        except ValidationError as error:
            raise NeurolabError(
                f"{section}.outline: is damaged: {error.errors()[0]['msg']}"
            ) from None
        return _class_for(sources, outline).parse(values, section)

    def table(self) -> dict[str, Any]:
        return super().table() | {
            "file": self.file,
            "sha256": self.source_files.sha256,
            "outline": self.outline.model_dump_json(),
            **self.source_files.table(),
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OwnWorld) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def would_compile(self) -> bool:
        return "_prepared" not in vars(self) and self.is_trusted

    def with_code_of(self, other: Programmed) -> Programmed:
        new, changes, declared = other, self.model_dump(exclude_defaults=True), type(self)()
        by_rule = small_run_episodes(declared.steps * self.outline.agent_count)
        is_by_rule = not self.is_compiled and self.episodes == by_rule
        if is_by_rule and other.episodes != declared.episodes:  # the edit states its own number
            changes.pop("episodes", None)
        for name, value in changes.items():
            with suppress(NeurolabError):  # the setting has gone, or no longer allows this value
                new = new.changed(**{name: value})
        return new

    @property
    def why_not_runnable(self) -> str:
        if not self.is_trusted:
            return self._request_for_consent("world")
        return str(self._prepared) if isinstance(self._prepared, WorldError) else ""

    @property
    def program(self) -> WorldProgram:
        """The world made ready to run. The first use compiles it."""
        if not self.is_trusted:
            raise NeurolabError(self.why_not_runnable)
        if isinstance(self._prepared, WorldError):
            raise self._prepared
        return self._prepared

    @property
    def is_compiled(self) -> bool:  # type: ignore[override]
        """Whether the world runs compiled. Asking compiles it, if it is allowed to run."""
        is_unknown = not self.outline.compiled or self.why_not_runnable
        return self.outline.compiled if is_unknown else self.program.is_compiled

    @property
    def is_exact(self) -> bool:  # type: ignore[override]
        return self.is_compiled

    @property
    def test_episodes(self) -> int:  # type: ignore[override]
        return (CompiledWorld if self.is_compiled else SteppedWorld).test_episodes

    @property
    def compiling_notice(self) -> str:
        return "" if self.would_compile or self.why_not_runnable else self.program.notice

    @property
    def why_replays_may_differ(self) -> str:
        if self.outline.edition > 1 or not self.outline.compiled or not self.is_trusted:
            return ""
        return (
            "An earlier neurolab compiled this world, and could give it another meaning than Python"
            " does. The run's curves and champion are as they were then, and it now runs as Python"
            " would."
        )

    def check(self) -> None:
        """Do nothing, since the kernels name no rows and `prepare` checks the sizes."""

    @property
    def ports(self) -> Ports:
        return Ports(self.outline.sensors, self.outline.actuators, self.outline.time_step)

    @property
    def keyboard_controls(self) -> Keyboard:
        return keyboard_for(self.source_files, self.outline.actuators, bool(self.outline.agents))

    @property
    def result_names(self) -> tuple[str, ...]:
        return *self.outline.results, FAILED

    @property
    def state_names(self) -> tuple[str, ...]:
        return () if self.why_not_runnable else (" ended", *self.program.layout.names)

    @property
    def changeable_state(self) -> tuple[str, ...]:
        return tuple(name for name in self.state_names[1:] if name != "done")

    @property
    def state_rows(self) -> int:
        return len(self.state_names) + 3

    def starts(self, key: int, count: int) -> np.ndarray:
        """Return a row for each episode, which is all zeros except for the episode's seed."""
        starts = np.zeros((count, self.state_rows), np.float32)
        starts[:, -3:-1] = np.floor(uniform(key, count, 2) * kernels.SEED_HALF)
        return starts

    def at_half_step(self) -> "OwnWorld":
        """Halve the time step, a constant of the code, by running the code with one more line."""
        if "self.time_step" not in self.source_files.code:
            raise NeurolabError("this world's code never reads self.time_step")
        settings = self.lengthened(2).model_dump()
        name = self.program.script.world.__name__  # raises unless it is trusted
        sources = replace(self.source_files, main=f"{self.source}\n{name}.time_step /= 2\n")
        _admit(sources, self.program.script.data_files.folder)
        return _class_for(sources, read(sources)[1]).parse(settings)

    def lengthened(self, factor: int) -> "OwnWorld":
        return self.changed(steps=factor * self.steps)

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        holds = {name for name, value in results.items() if value and not np.isnan(value)}
        truths = [name.replace("_", " ") for name in self.outline.truths if name in holds]
        text = ", ".join([f"Fitness {at_a_glance(results['fitness'], 4)}", *truths])
        is_good = self.success in holds if self.outline.success else None
        return Outcome(text, is_good, gives_fitness=True)

    @property
    def why_no_success(self) -> str:
        is_named = self.success in (each.name for each in self.measures)
        return "" if is_named else "this world names none of its measures as its `success`"

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        if (truth := self.outline.success) not in self.outline.truths or np.isnan(scores[truth]):
            return super().headline(scores, episodes)
        score = f"{truth.replace('_', ' ').capitalize()} {percent(scores[truth])}"
        return Headline(score, self.tested_in(episodes, link="of"))

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        return f"{self.describe_scores(measures)} in {episodes:,} unseen episodes"

    def format_measure(self, name: str, value: float) -> str:
        return f"{value:.1%}" if name in self.outline.truths else f"{value:.4g}"

    def check_picture(self, trajectory: Trajectory) -> None:
        """Raise WorldError for a mistake in `draw`, which `scene` would only display."""
        if self._has_draw:
            self._picture(trajectory).view()

    def prepare_scenes(self, trajectory: Trajectory, cancel: Cancel) -> None:
        if self._has_draw:
            with suppress(WorldError):  # `scene` shows the mistake
                self._picture(trajectory).view(cancel)

    def most_ghosts(self, trajectory: Trajectory, cancel: Cancel) -> int | None:
        if not self._has_draw:
            return 0  # the plot of its state has none
        try:
            return self._picture(trajectory).most_ghosts(cancel)
        except WorldError:
            return 0

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        if not self._has_draw:
            # A list that has changed its size is recorded as NaN from then on, and is not plotted.
            names = [name for name in self.changeable_state if np.isfinite(trajectory[name]).all()]
            moving = [name for name in names if np.ptp(trajectory[name])] or names
            curves = {name: trajectory[name] for name in moving}
            return plot_over_time(curves, self.timeline(trajectory).values, frame)
        try:
            picture = self._picture(trajectory)
            view, own = picture.view(), picture.shapes(frame)
            others = [self._picture(each).shapes(frame) for each in ghosts.trajectories]
        except WorldError as error:
            return notice(str(error))
        faint = ghosts_of(others, own)
        shapes = [each for each in own if not isinstance(each, Gauge)]
        gauges = tuple(each for each in own if isinstance(each, Gauge))
        return Scene(view, [*faint, *shapes], gauges)

    @property
    def _has_draw(self) -> bool:
        return self.program.script.world.draw is not World.draw

    @property
    def _identity(self) -> tuple[object, ...]:
        return self.source_files.sha256, self.ports, *self.model_dump().items()

    @cached_property
    def _prepared(self) -> WorldProgram | WorldError:
        assert self.is_trusted
        try:
            script, outline = read(self.source_files)
            if not outline.runs_like(self.outline):
                cause = "has other ports, settings or measures than this file says."
                raise script.mistake(None, cause, f"To use the code as it is, {USE_OWN_FILE}")
            return prepare(script, outline, self.model_dump())
        except WorldError as error:
            return error

    def _picture(self, trajectory: Trajectory) -> EpisodePicture:
        if trajectory not in _pictures:
            _pictures[trajectory] = EpisodePicture(
                self.program, trajectory, seed_of(trajectory.states[0])
            )
        return _pictures[trajectory]

    def constants(self) -> np.ndarray:
        assert self.program.constants is not None
        return self.program.constants

    @property
    def draws_at_start(self) -> bool:
        return self.program.draws_at_start

    def constants_for_one_call(
        self, constants: np.ndarray, is_recorded: bool, forbids_chance: bool
    ) -> np.ndarray:
        copy = constants.copy()
        flags = kernels.header_of(copy)
        flags[kernels.IS_RECORDED], flags[kernels.FORBIDS_CHANCE] = is_recorded, forbids_chance
        return copy

    def explain_failure(self, trajectory: Trajectory) -> None:
        self.program.account_for_failure(play_of(trajectory))

    def compare_with_python(self, trajectories: Sequence[Trajectory]) -> None:
        self.program.compare([play_of(each) for each in trajectories])

    def environment(self) -> Environment:
        return PlainEnvironment(self.program, self.outline)

    def worker_setup(self) -> Callable[[], None]:
        folder = self.program.script.data_files.folder  # raises unless it is trusted
        return partial(_set_up_worker, self.source_files, folder)


def _admit(sources: Sources, folder: Path | None) -> None:
    """Let this process run code that the user has agreed to, and tell it where the data is."""
    trust(sources.code, remember=False)
    if folder:
        note_folder(sources, folder, remember=False)


def _set_up_worker(sources: Sources, folder: Path | None) -> None:
    _admit(sources, folder)
    keep_to_python(sources.sha256)  # a worker is only ever asked to step a world


def _bases_for(outline: Outline) -> tuple[Any, ...]:
    """Return the base classes of a world, with one for each optional feature that it uses."""
    optional = ((SeededTrials, outline.trials), (WithAgents, outline.agents))
    return *(base for base, is_used in optional if is_used), OwnWorld


def _name_fault(name: str, outline: Outline) -> str:
    is_ours = any(hasattr(base, name) for base in _bases_for(outline))
    taken = ("file", "source", "sha256", "outline", "success", "is_compiled", "self")
    of_sources = ("source_files", "imported_modules", "data_sha256")
    if name in taken + of_sources or name.startswith("model_") or is_ours:
        return f"a setting cannot be called {name}, which the laboratory uses."
    return "" if name == name.lower() else f"a setting's name is in lower case, unlike {name}."


@lru_cache(64)
def _class_for(sources: Sources, outline: Outline) -> type[OwnWorld]:
    fields: dict[str, Any] = {}
    for each in outline.settings:
        if fault := _name_fault(each.name, outline):
            raise NeurolabError(f"world.outline: {fault}")
        fields[each.name] = each.field()
    made = create_model("OwnWorld", __base__=_bases_for(outline), __module__=__name__, **fields)
    made.source_files, made.source, made.file = sources, sources.main, sources.file
    made.outline, made.title = outline, outline.title
    made.measures = tuple(Measure(name, name.replace("_", " ")) for name in outline.results[1:])
    made.has_optional_measures = bool(made.measures)
    made.success = outline.success or FAILED
    made.replay_speed = min(max(1 / outline.time_step, 5.0), 200.0)
    return made
