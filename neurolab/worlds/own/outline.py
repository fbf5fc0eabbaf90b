"""The description of a user's world that files store, so that they open without running code."""

import inspect
import math
from collections.abc import Sequence
from numbers import Real
from typing import Annotated, Any, Literal, Self, get_args, get_origin

import numpy as np
from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator
from pydantic.fields import FieldInfo

from neurolab.core.errors import NeurolabError
from neurolab.core.settings import MAX_EPISODES, MAX_PORTS, MAX_STEPS, Settings
from neurolab.worlds.own.base import World
from neurolab.worlds.own.causes import did_you_mean
from neurolab.worlds.own.script import WorldScript
from neurolab.worlds.own.trial import TrialEpisode

TYPES = {"float": float, "int": int, "bool": bool, "str": str}
_MOST_CHOICES = 200
_WIDEST = 10**9  # the bounds of a setting that has none
_TAKEN_MEASURES = ("episodes", "generations", "genome_sha256")
_BUILT_IN = {
    "episodes": ("Fresh starts that each individual meets in a generation.", MAX_EPISODES),
    "steps": ("The longest that an episode may last.", MAX_STEPS),
}
Names = Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_PORTS)]


class Declared(Settings):
    """One setting that a user's world declares."""

    name: Annotated[str, Field(pattern=r"^[^\W\d_]\w*$")]
    type: Literal["float", "int", "bool", "str"]
    default: bool | int | float | str
    help: str
    low: int | float
    high: int | float
    unit: str
    choices: Annotated[tuple[str, ...], Field(max_length=_MOST_CHOICES)] = ()

    @model_serializer(mode="wrap")
    def _without_empty_choices(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Omit an empty `choices` when saving, so that numeric settings keep their older format."""
        return {key: each for key, each in dump(self).items() if key != "choices" or each}

    @model_validator(mode="after")
    def _is_in_range(self) -> Self:
        if self.type == "str" or isinstance(self.default, str):
            if self.type != "str" or self.default not in self.choices:
                raise ValueError(f"{self.name} is not one of its own choices")
        elif not (math.isfinite(self.default) and self.low <= self.default <= self.high):
            raise ValueError(f"{self.name} is outside its own range")
        if self.name in _BUILT_IN:
            most = _BUILT_IN[self.name][1]
            if self.type != "int" or self.low < 1 or self.high > most:
                raise ValueError(f"{self.name} must be a whole number from 1 to {most:,}")
        return self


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

    @model_serializer(mode="wrap")
    def _as_first_written(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: each for key, each in dump(self).items() if (key, each) != ("edition", 1)}

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.results[0] != "fitness":
            raise ValueError('must begin with "fitness"')
        if not _BUILT_IN.keys() <= {each.name for each in self.settings}:
            raise ValueError("its settings lack steps or episodes")
        if not set(self.truths) <= set(self.results):
            raise ValueError("its truths are not among its results")
        if self.success and self.success not in self.results:
            raise ValueError("its success is not one of its results")
        return self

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
        settings = tuple(_declared(script, name) for name in _BUILT_IN | world._declared)
        results = TrialEpisode.of(script, {each.name: each.default for each in settings}).results
        _check_measures(script, list(results))
        return cls(
            name=world.__name__,
            title=str(world.title or world.__name__),
            description=" ".join(str(world.__doc__ or script.globals["__doc__"] or "").split()),
            **ports,
            time_step=float(world.time_step),
            compiled=bool(world.compiled),
            settings=settings,
            results=tuple(results),
            truths=tuple(
                name for name, each in results.items() if isinstance(each, bool | np.bool_)
            ),
            success=world.success,
            edition=2,
        )

    def runs_like(self, other: "Outline") -> bool:
        """Return whether two outlines agree in ports, time step, results and setting types."""
        return self._shape() == other._shape()

    def _shape(self) -> tuple[object, ...]:
        settings = [(each.name, each.type) for each in self.settings]
        return self.sensors, self.actuators, self.time_step, self.compiled, self.results, settings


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
            raise script.mistake(
                line,
                f"the world has no {name} method.",
                f"Add `def {name}(self):`, or correct its name.",
            )
        arguments = ["self", *(world.actuators if name == "step" else ())]
        try:
            inspect.signature(method).bind(*arguments)
        except (TypeError, ValueError):
            cause = f"{name} must take self alone."
            if name == "step":
                cause = "step must take self, and one argument for each actuator."
            advice = f"Write `def {name}({', '.join(arguments):.200}):`."
            raise script.mistake(script.line_of(name), cause, advice) from None


def _check_measures(script: WorldScript, names: list[str]) -> None:
    if taken := [name for name in names if name in _TAKEN_MEASURES or not name.strip()]:
        cause = f"a measure cannot be called {taken[0]!r}."
        raise script.mistake(script.return_line("score"), cause, "Choose another name.")
    if script.world.success and script.world.success not in names:
        cause = "success must be the name of a measure that score returns."
        raise script.mistake(script.line_of("success"), cause, f"Choose from {', '.join(names)}.")


def _declared(script: WorldScript, name: str) -> Declared:
    world, line = script.world, script.line_of(name)
    default, field = getattr(world, name), world._declared.get(name)
    if field and name not in _BUILT_IN:
        choices = _choices_of(world, name, field)
        if choices or isinstance(default, str):
            return _declared_word(script, name, field, choices)
    kind = "int" if name in _BUILT_IN else _type_of(world, name, default)
    if not isinstance(default, Real):
        cause = f"the setting {name} must be a number, True or False, or a word with choices."
        raise script.mistake(line, cause)
    low, high, help, unit = _terms(field, name)
    if low > high:
        cause = f"{name} cannot go from {low:,} to {high:,}."
        raise script.mistake(line, cause, "Give its least value first, and then its greatest.")
    if not low <= float(default) <= high or TYPES[kind](default) != default:
        words = "a whole number" if kind == "int" else "a number"
        raise script.mistake(line, f"{name} must be {words} from {low:,} to {high:,}.")
    values = {"type": kind, "default": TYPES[kind](default), "low": low, "high": high}
    advice = 'Write it as: speed: float = setting(2.0, "What it is.", 0, 10, "m/s")'
    return _parsed(script, name, values | {"help": help, "unit": unit}, advice)


def _declared_word(script: WorldScript, name: str, field: FieldInfo, choices: Any) -> Declared:
    default, line = getattr(script.world, name), script.line_of(name)
    advice = f'Write it as: {name}: str = setting("easy", "What it is.", choices=["easy", "hard"])'
    is_list = isinstance(choices, list | tuple | dict) and len(choices) > 0
    if not (is_list and all(isinstance(each, str) and each.strip() for each in choices)):
        cause = f"the setting {name} needs a list of words as its choices."
        raise script.mistake(line, cause, advice)
    words = tuple(dict.fromkeys(map(str.__str__, choices)))  # an enum's member becomes its value
    if len(words) > _MOST_CHOICES:
        raise script.mistake(line, f"{name} has too many choices. The limit is {_MOST_CHOICES}.")
    if default not in words:
        cause = f"{name} is {default!r:.40}, which is not one of its choices."
        raise script.mistake(line, cause, f"Choose from {', '.join(words):.200}.")
    values: dict[str, Any] = {"default": words[words.index(default)], "choices": words}
    values |= {"type": "str", "help": field.description, "low": 0, "high": 0, "unit": ""}
    return _parsed(script, name, values, advice)


def _parsed(script: WorldScript, name: str, values: dict[str, Any], advice: str) -> Declared:
    try:
        return Declared.parse({"name": name} | values)
    except NeurolabError as error:
        raise script.mistake(script.line_of(name), f"this setting's {error}.", advice) from None


def _choices_of(world: type[World], name: str, field: FieldInfo) -> Any:
    """Return the choices that `setting` was given, or else those of a `Literal` annotation."""
    assert isinstance(field.json_schema_extra, dict)
    if "choices" in field.json_schema_extra:
        return field.json_schema_extra["choices"]
    hints = (inspect.get_annotations(each).get(name) for each in world.__mro__)
    words = next((get_args(hint) for hint in hints if get_origin(hint) is Literal), ())
    return words if all(isinstance(each, str) for each in words) else ()


def _terms(field: FieldInfo | None, name: str) -> tuple[Any, Any, Any, Any]:
    """Return a setting's least value, greatest value, help and unit."""
    if field is None:
        return 1, _BUILT_IN[name][1], _BUILT_IN[name][0], ""
    limits = {}
    for rule in field.metadata:
        for side in ("ge", "le"):
            if isinstance(getattr(rule, side, None), Real):
                limits[side] = getattr(rule, side)
    low, high = limits.get("ge", -_WIDEST), limits.get("le", _WIDEST)
    if name in _BUILT_IN:
        low, high = max(low, 1), min(high, _BUILT_IN[name][1])
    assert isinstance(field.json_schema_extra, dict)
    return low, high, field.description or "", field.json_schema_extra["unit"]


def _type_of(world: type[World], name: str, default: Any) -> str:
    """Return the name of a setting's type, from its annotation or else from its default."""
    for each in world.__mro__:
        hint = inspect.get_annotations(each).get(name)
        if (words := getattr(hint, "__name__", hint)) in ("float", "int", "bool"):
            return words
    return "bool" if isinstance(default, bool) else "int" if isinstance(default, int) else "float"
