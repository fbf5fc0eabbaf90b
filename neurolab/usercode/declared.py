"""The settings that a user's class declares, as files store them."""

import inspect
import math
from numbers import Real
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator
from pydantic.fields import FieldInfo

from neurolab.core.errors import NeurolabError
from neurolab.core.settings import Settings, setting
from neurolab.usercode.script import Script

TYPES = {"float": float, "int": int, "bool": bool, "str": str}
_MOST_CHOICES = 200
_WIDEST = 10**9  # the bounds of a setting that has none


class Declared(Settings):
    """One setting that a user's class declares."""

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
        return self

    def field(self) -> tuple[Any, Any]:
        """Return the annotation and the `setting` with which a class of settings declares this."""
        low, high = (None, None) if self.type in ("bool", "str") else (self.low, self.high)
        kind: Any = Literal[self.choices] if self.type == "str" else TYPES[self.type]
        return kind, setting(TYPES[self.type](self.default), self.help, low, high, self.unit)


def declared(script: Script, name: str, built_in: tuple[str, int] | None = None) -> Declared:
    """Describe one setting of a user's class, or raise an error that names its line.

    `built_in` is the help and the greatest value of a count that every such class has.
    """
    owner, line = script.defined, script.line_of(name)
    default, field = getattr(owner, name), owner._declared.get(name)
    if field and not built_in:
        choices = _choices_of(owner, name, field)
        if choices or isinstance(default, str):
            return _declared_word(script, name, field, choices)
    kind = "int" if built_in else _type_of(owner, name, default)
    if not isinstance(default, Real):
        cause = f"the setting {name} must be a number, True or False, or a word with choices."
        raise script.mistake(line, cause)
    low, high, help, unit = _terms(field, built_in)
    advice = 'Write it as: speed: float = setting(2.0, "What it is.", 0, 10, "m/s")'
    if not isinstance(field.description if field else "", str | None):
        cause = f"the setting {name} needs words of help before its least and greatest values."
        raise script.mistake(line, cause, advice)
    if low > high:
        cause = f"{name} cannot go from {low:,} to {high:,}."
        raise script.mistake(line, cause, "Give its least value first, and then its greatest.")
    if not low <= float(default) <= high or TYPES[kind](default) != default:
        words = "a whole number" if kind == "int" else "a number"
        raise script.mistake(line, f"{name} must be {words} from {low:,} to {high:,}.")
    values = {"type": kind, "default": TYPES[kind](default), "low": low, "high": high}
    return _parsed(script, name, values | {"help": help, "unit": unit}, advice)


def _declared_word(script: Script, name: str, field: FieldInfo, choices: Any) -> Declared:
    default, line = getattr(script.defined, name), script.line_of(name)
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


def _parsed(script: Script, name: str, values: dict[str, Any], advice: str) -> Declared:
    try:
        return Declared.parse({"name": name} | values)
    except NeurolabError as error:
        raise script.mistake(script.line_of(name), f"this setting's {error}.", advice) from None


def _choices_of(owner: type, name: str, field: FieldInfo) -> Any:
    """Return the choices that `setting` was given, or else those of a `Literal` annotation."""
    assert isinstance(field.json_schema_extra, dict)
    if "choices" in field.json_schema_extra:
        return field.json_schema_extra["choices"]
    hints = (inspect.get_annotations(each).get(name) for each in owner.__mro__)
    words = next((get_args(hint) for hint in hints if get_origin(hint) is Literal), ())
    return words if all(isinstance(each, str) for each in words) else ()


def _terms(field: FieldInfo | None, built_in: tuple[str, int] | None) -> tuple[Any, Any, Any, Any]:
    """Return a setting's least value, greatest value, help and unit."""
    if field is None:
        assert built_in
        return 1, built_in[1], built_in[0], ""
    limits = {}
    for rule in field.metadata:
        for side in ("ge", "le"):
            if isinstance(getattr(rule, side, None), Real):
                limits[side] = getattr(rule, side)
    low, high = limits.get("ge", -_WIDEST), limits.get("le", _WIDEST)
    if built_in:
        low, high = max(low, 1), min(high, built_in[1])
    assert isinstance(field.json_schema_extra, dict)
    return low, high, field.description or "", field.json_schema_extra["unit"]


def _type_of(owner: type, name: str, default: Any) -> str:
    """Return the name of a setting's type, from its annotation or else from its default."""
    for each in owner.__mro__:
        hint = inspect.get_annotations(each).get(name)
        if (words := getattr(hint, "__name__", hint)) in ("float", "int", "bool"):
            return words
    return "bool" if isinstance(default, bool) else "int" if isinstance(default, int) else "float"
