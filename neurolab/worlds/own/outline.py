"""The description of a user's world that files store, so that they open without running code."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from numbers import Real
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from neurolab.core.errors import NeurolabError
from neurolab.core.settings import MAX_EPISODES, MAX_PORTS, MAX_STEPS, Settings
from neurolab.core.trials import TrialPlan
from neurolab.usercode.causes import did_you_mean
from neurolab.usercode.declared import Declared, declared
from neurolab.worlds.capabilities import Roster
from neurolab.worlds.own.base import World
from neurolab.worlds.own.listed_agents import (
    EXAMPLE,
    LONGEST_NAME,
    accepts,
    agents_of,
    has_scripted_player,
)
from neurolab.worlds.own.listed_trials import trials_of
from neurolab.worlds.own.script import WorldScript
from neurolab.worlds.own.small_runs import states_episodes
from neurolab.worlds.own.trial import TrialEpisode

_TAKEN_MEASURES = ("episodes", "generations", "genome_sha256")
_BUILT_IN = {
    "episodes": ("Fresh starts that each individual meets in a generation.", MAX_EPISODES),
    "steps": ("The longest that an episode may last.", MAX_STEPS),
}
_ROUNDS_HELP = "How many times each individual plays each trial in a generation."
_FOR_AGENTS = {  # each method's argument in a world that lists agents, and what it is
    "sense": ("agent", "the agent's number"),
    "step": ("actions", "one list, in which actions[agent] has a number for each actuator"),
    "score": ("agent", "the agent's number"),
    "scripted": ("agent", "the agent's number"),
}
# What an outline leaves out when it is stored, so that it reads as earlier versions wrote it.
_ABSENT = (
    ("edition", 1),
    ("trials", None),
    ("agents", None),
    ("self_play", False),
    ("has_scripted_player", False),
)
AgentName = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME)]
Names = Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_PORTS)]


class Outline(Settings):
    """A world's ports, settings and measures."""

    name: str
    title: str
    description: str
    sensors: Names
    actuators: Names
    time_step: Annotated[float, Field(gt=0, le=1e6)]
    compiled: bool
    settings: Annotated[tuple[Declared, ...], Field(max_length=200)]
    results: Names  # the fitness, then the measures
    truths: tuple[str, ...]  # the measures that are true or false
    success: str
    # An outline from 0.2.0 or earlier says nothing here. Such a world, if it was not compiled, goes
    # on drawing from the real `random` modules, so that its runs can be replayed.
    edition: Literal[1, 2] = 1
    trials: TrialPlan | None = None
    agents: tuple[AgentName, ...] | None = None
    self_play: bool = False
    has_scripted_player: bool = False

    @model_serializer(mode="wrap")
    def _as_first_written(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: each for key, each in dump(self).items() if (key, each) not in _ABSENT}

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.results[0] != "fitness":
            raise ValueError('must begin with "fitness"')
        if not _BUILT_IN.keys() <= {each.name for each in self.settings}:
            raise ValueError("its settings lack steps or episodes")
        for each in self.settings:
            most = _BUILT_IN[each.name][1] if each.name in _BUILT_IN else 0
            if most and (each.type != "int" or each.low < 1 or each.high > most):
                raise ValueError(f"{each.name} must be a whole number from 1 to {most:,}")
        if not set(self.truths) <= set(self.results):
            raise ValueError("its truths are not among its results")
        if self.success and self.success not in self.results:
            raise ValueError("its success is not one of its results")
        try:
            _ = self.roster
        except NeurolabError as error:
            raise ValueError(str(error)) from None
        return self

    @property
    def roster(self) -> Roster | None:
        """The agents that the world lists, or None if it lists none."""
        return None if self.agents is None else _roster(self.agents, self.self_play)

    @property
    def agent_count(self) -> int:
        return len(self.agents) if self.agents else 1

    @classmethod
    def of(cls, script: WorldScript) -> "Outline":
        """Describe a world by inspecting its class and playing one episode.

        Raises WorldError if the class is incomplete, or fails in that episode.
        """
        world = script.world
        ports = {side: _port_names(script, side) for side in ("sensors", "actuators")}
        _check_methods(script)
        if not (isinstance(world.time_step, Real) and 0 < world.time_step <= 1e6):
            advice = "Give the seconds in one step, such as 0.05."
            raise script.mistake(script.line_of("time_step"), "time_step must be above 0.", advice)
        settings = tuple(
            declared(script, name, _BUILT_IN.get(name)) for name in _BUILT_IN | world._declared
        )
        if trials := trials_of(script):
            settings = tuple(_with_rounds(each, world) for each in settings)
        results = TrialEpisode.of(script, {each.name: each.default for each in settings}).results
        _check_measures(script, list(results[0]))
        roster = agents_of(script)
        return cls(
            name=world.__name__,
            title=str(world.title or world.__name__),
            description=" ".join(str(world.__doc__ or script.globals["__doc__"] or "").split()),
            **ports,
            time_step=float(world.time_step),
            compiled=bool(world.compiled),
            settings=settings,
            results=tuple(results[0]),
            truths=tuple(name for name in results[0] if _is_truth(each[name] for each in results)),
            success=world.success,
            edition=2,
            trials=trials.plan if trials else None,
            agents=roster.agents if roster else None,
            self_play=bool(roster and roster.self_play),
            has_scripted_player=has_scripted_player(script),
        )

    def runs_like(self, other: "Outline") -> bool:
        """Return whether two outlines agree in ports, time step, results, settings and the like."""
        return self._shape() == other._shape() and self._trial_shape() == other._trial_shape()

    def _trial_shape(self) -> object:
        """Describe the trials without their values, whose last bits may depend on the computer."""
        plan = self.trials
        return plan and (plan.variables, len(plan.training), len(plan.test), plan.combine)

    def _shape(self) -> tuple[object, ...]:
        settings = [(each.name, each.type) for each in self.settings]
        ports = self.sensors, self.actuators, self.time_step
        return ports, self.compiled, self.results, settings, self.roster, self.has_scripted_player


_roster = lru_cache(64)(Roster)  # a roster keeps what it has worked out


def _is_truth(values: Iterable[Any]) -> bool:
    """Return whether a measure is true or false, given its value for each agent."""
    applicable = [each for each in values if each == each]
    return bool(applicable) and all(isinstance(each, bool | np.bool_) for each in applicable)


def _with_rounds(each: Declared, world: type[World]) -> Declared:
    """Make `episodes` count rounds of the trials, of which there is one unless the class says."""
    if each.name != "episodes" or "episodes" in world._declared:
        return each
    default = each.default if states_episodes(world) else 1
    return each.model_copy(update={"default": default, "help": _ROUNDS_HELP})


def _port_names(script: WorldScript, side: str) -> tuple[str, ...]:
    names, line = getattr(script.world, side), script.line_of(side)
    if isinstance(names, str) and names and "," not in names:  # ("eye") lacks its comma
        names = (names,)
    is_list = isinstance(names, Sequence) and not isinstance(names, str)
    if not (is_list and names and all(isinstance(name, str) and name for name in names)):
        advice = f'Write their names in the class, as in: {side} = ("left", "right")'
        raise script.mistake(line, f"the world needs a list of its {side}.", advice)
    if len(names) > MAX_PORTS:
        raise script.mistake(line, f"there are {len(names):,} {side}. The limit is {MAX_PORTS:,}.")
    if len(set(names)) < len(names):
        raise script.mistake(line, f"two {side} have one name.", "Give each its own.")
    setattr(script.world, side, tuple(names))
    return tuple(names)


def _check_methods(script: WorldScript) -> None:
    world = script.world
    for name in ("start", "sense", "step", "score", "draw", "__init__"):
        method = getattr(world, name)
        if method is getattr(World, name):
            if name in ("draw", "__init__"):
                continue
            similar = did_you_mean(name, vars(world).keys() - vars(World).keys())
            line = script.line_of(similar.removeprefix("Did you mean ").rstrip("?"))
            extra = f", {_FOR_AGENTS[name][0]}" if name in _FOR_AGENTS and agents_of(script) else ""
            raise script.mistake(
                line,
                f"the world has no {name} method.",
                f"Add `def {name}(self{extra}):`, or correct its name.",
            )
        _check_arguments(script, name)
    if has_scripted_player(script):
        _check_arguments(script, "scripted")


def _check_arguments(script: WorldScript, name: str) -> None:
    world = script.world
    arguments: Sequence[str] = ()
    method, wanted = getattr(world, name), "self alone"
    if agents_of(script) and name in _FOR_AGENTS:
        argument, meaning = _FOR_AGENTS[name]
        arguments, wanted = (argument,), f"self and {meaning}, since the world lists agents"
    elif name == "step":
        arguments, wanted = world.actuators, "self, and one argument for each actuator"
    if accepts(method, len(arguments)):
        return
    advice = f"Write `def {name}({', '.join(['self', *arguments]):.200}):`."
    if name in ("sense", "score") and not arguments and accepts(method, 1):
        advice += f" For several agents, list them in the class, and not as a setting: {EXAMPLE}"
    raise script.mistake(script.line_of(name), f"{name} must take {wanted}.", advice)


def _check_measures(script: WorldScript, names: list[str]) -> None:
    if taken := [name for name in names if name in _TAKEN_MEASURES or not name.strip()]:
        cause = f"a measure cannot be called {taken[0]!r}."
        raise script.mistake(script.return_line("score"), cause, "Choose another name.")
    if script.world.success and script.world.success not in names:
        cause = "success must be the name of a measure that score returns."
        raise script.mistake(script.line_of("success"), cause, f"Choose from {', '.join(names)}.")
