"""Settings are declared once, with bounds, units and help. Forms, files and docs follow from it."""

import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, Literal, Self, get_args, get_origin

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from neurolab.core.errors import NeurolabError, suggestion

MAX_NEURONS = 256
MAX_PORTS = 1024  # sensors, or actuators
MAX_POPULATION = 10_000
MAX_STEPS = 100_000
MAX_EPISODES = 10_000
MAX_GENERATIONS = 1_000_000


def setting(
    default: Any,
    help: str = "",
    low: float | None = None,
    high: float | None = None,
    unit: str = "",
    rare: bool = False,
    label: str = "",
    choices: Sequence[str] = (),
) -> Any:
    """Declare a setting of a class. It gets a field in the form, and a key for `--set`.

    Args:
        help: What the form says when you point at it.
        low, high: The least and the greatest value.
        rare: Keep it out of the form until it is asked for, or differs from its default.
        label: What the form calls it, if not by its name.
        choices: The words that it may be, where it is a word and not a number.

    Example:
        class Rover(neurolab.World):
            top_speed: float = neurolab.setting(2.0, "Of one wheel.", 0, 10, "m/s")
            ground: str = neurolab.setting("sand", "What it drives on.", choices=["sand", "ice"])
    """
    extra: dict[str, Any] = {"unit": unit, "rare": rare, "label": label}
    if choices:
        extra["choices"] = choices
    return Field(default, description=help, ge=low, le=high, json_schema_extra=extra)


@dataclass(frozen=True)
class Description:
    """One setting, as a form or a reference shows it."""

    name: str
    type: type
    default: Any
    help: str
    unit: str
    low: Any
    high: Any
    choices: tuple[str, ...]
    optional: bool
    rare: bool = False
    own_label: str = ""

    @property
    def label(self) -> str:
        return self.own_label or self.name.replace("_", " ").capitalize()

    @property
    def allowed(self) -> str:
        if self.low is None:
            return ", ".join(self.choices)
        low, high = (f"{bound:,}".removesuffix(".0") for bound in (self.low, self.high))
        return f"{low} to {high} {self.unit}".strip()


class Settings(BaseModel):
    """A frozen group of checked values. Declare each with `setting`."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, strict=True, defer_build=True
    )

    # Settings newer than a released file format. At their defaults they are left out of files, so
    # that the same experiment keeps the same text. Those defaults can then never change.
    added_later: ClassVar[tuple[str, ...]] = ()

    def table(self) -> dict[str, Any]:
        """Return the values as a preset stores them."""
        fields = type(self).model_fields
        usual = {name for name in self.added_later if getattr(self, name) == fields[name].default}
        return self.model_dump(exclude_none=True, exclude=usual)

    @classmethod
    def parse(cls, values: Any, section: str = "") -> Self:
        """Validate a user's values. Errors name the key, the cause and what is allowed."""
        values = as_table(values, section)
        for described in cls.describe():
            if described.choices and described.name in values:
                values[described.name] = _choice_meant(values[described.name], described.choices)
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise NeurolabError(cls._explain(error.errors()[0], section)) from None

    def changed(self, **changes: Any) -> Self:
        return self.parse({name: getattr(self, name) for name in type(self).model_fields} | changes)

    @classmethod
    @lru_cache(128)  # bounded, since each edit of a user's world makes a class
    def describe(cls) -> tuple[Description, ...]:
        """Return a description of each field that was declared with `setting`."""
        described = []
        for name, field in cls.model_fields.items():
            if not isinstance(field.json_schema_extra, dict):
                continue
            kind: Any = field.annotation
            options = get_args(kind)
            optional, is_choice = type(None) in options, get_origin(kind) is Literal
            limits = {
                k: getattr(m, k) for m in field.metadata for k in ("ge", "le") if hasattr(m, k)
            }
            described.append(
                Description(
                    name=name,
                    type=str if is_choice else options[0] if optional else kind,
                    default=field.default,
                    help=field.description or "",
                    unit=str(field.json_schema_extra["unit"]),
                    low=limits.get("ge"),
                    high=limits.get("le"),
                    choices=options if is_choice else (),
                    optional=optional,
                    rare=bool(field.json_schema_extra["rare"]),
                    own_label=str(field.json_schema_extra.get("label", "")),
                )
            )
        return tuple(described)

    @classmethod
    def _explain(cls, error: Any, section: str) -> str:
        key = ".".join(str(part) for part in (section, *error["loc"]) if part != "")
        found = f"{error['input']!r:.40}"
        if error["type"] == "extra_forbidden":
            cause = f"no such setting. {suggestion(str(error['loc'][-1]), cls.model_fields)}"
        elif error["type"] == "missing":
            cause = "is missing"
        elif error["type"] == "value_error":
            cause = str(error["ctx"]["error"])
        elif error["type"] in ("greater_than_equal", "less_than_equal"):
            allowed = {each.name: each.allowed for each in cls.describe()}[error["loc"][0]]
            cause = f"must be from {allowed}, not {found}"
        else:
            cause = f"{error['msg'].replace('Input should', 'must')}, not {found}"
        return f"{key}: {cause}" if key else cause


def as_table(values: Any, section: str) -> dict[str, Any]:
    """Return a copy of a table with its keys in lower case, since users type either case."""
    if not isinstance(values, Mapping):
        raise NeurolabError(f"{section}: must be a table of settings, not {values!r:.40}")
    table = {str(key).lower(): _plain(value) for key, value in values.items()}
    if len(table) < len(values):
        twice = next(key for key in values if key not in table and key.lower() in table)
        raise NeurolabError(f"{section}.{twice}: is given twice, in two cases".lstrip("."))
    return table


def flat_table(values: Any, section: str) -> dict[str, Any]:
    """Flatten nested tables to dotted keys such as world.gravity, which TOML reads as nested."""
    flat: dict[str, Any] = {}
    for key, value in as_table(values, section).items():
        if isinstance(value, Mapping):
            flat |= {f"{key}.{name}": each for name, each in as_table(value, key).items()}
        else:
            flat[key] = value
    return flat


def wholly_flat_table(values: Any, section: str) -> dict[str, Any]:
    """Flatten tables to any depth, as world.arguments.gravity needs, where no value is a table."""
    flat = flat_table(values, section)
    while any(isinstance(value, Mapping) for value in flat.values()):
        flat = flat_table(flat, section)
    return flat


def parse_value(text: str) -> Any:
    """Read a value as a user types it: a number, true, false, none, TOML or a bare word."""
    words = {"none": None, "true": True, "false": False}
    if text.lower() in words:
        return words[text.lower()]
    for read in (int, float, lambda value: tomllib.loads(f"value = {value}")["value"]):
        with suppress(ValueError):
            return read(text)
    return text


def _choice_meant(value: Any, choices: Sequence[str]) -> Any:
    """Return the choice that a user typed in any case, or the value itself if it is none of them.

    A choice such as "none" or "2" arrives as `parse_value` has read it.
    """
    if isinstance(value, str):
        matches = [each for each in choices if each.lower() == value.lower()]
        return value if value in matches or not matches else matches[0]
    return next((each for each in choices if repr(parse_value(each)) == repr(value)), value)


def _plain(value: Any) -> Any:
    """Convert a NumPy scalar to a Python number, so that sweeps over `np.arange` work."""
    return value.item() if isinstance(value, np.generic) else value


class Component(Settings):
    """A world, a brain or an optimizer: settings with behaviour, chosen by `kind`."""

    kind: ClassVar[str]
    title: ClassVar[str]
    is_offered: ClassVar[bool] = True  # in the form's list of kinds; if not, only files name it

    def table(self) -> dict[str, Any]:
        return {"kind": self.kind, **super().table()}
