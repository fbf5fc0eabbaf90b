"""How a body and its ground are written in a preset: as lists of small tables."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import PlainSerializer, PlainValidator

from neurolab.core.errors import suggestion
from neurolab.worlds.creature.body import Bone, Joint, Muscle
from neurolab.worlds.creature.ground import Point

_MOST_PARTS = 1000  # far past any limit: longer lists are not even read
_LARGEST = 1000
_DECIMALS = 4
_WANTED = {
    bool: "true or false",
    int: "a part's number, such as 1",
    float: f"a number within ±{_LARGEST:,}",
}


def _read_parts(kind: Any, parts: Any) -> tuple[Any, ...]:
    """Read a list of parts of one kind, from a user's tables or lists or from ready-made parts."""
    name = kind.__name__.lower()
    if isinstance(parts, np.ndarray):
        parts = parts.tolist()
    if not isinstance(parts, list | tuple):
        raise ValueError(f"must be a list, with {_example(kind)} for each {name}")
    if len(parts) > _MOST_PARTS:
        raise ValueError(f"{len(parts):,} {name}s are far past the limit")
    return tuple(_read(kind, part, f"{name} {at + 1}") for at, part in enumerate(parts))


def _read(kind: Any, part: Any, name: str) -> Any:
    if isinstance(part, kind):
        part = _table(part)
    elif isinstance(part, list | tuple) and len(part) <= len(kind._fields):
        part = dict(zip(kind._fields, part, strict=False))
    if not isinstance(part, Mapping):
        raise ValueError(f"{name} must be like {_example(kind)}, not {part!r:.40}")
    values = {}
    for key, value in part.items():
        if key not in kind._fields:
            raise ValueError(
                f"{name} cannot have {key!r:.40}. {suggestion(str(key), kind._fields)}"
            )
        values[key] = _read_value(kind.__annotations__[key], value, f"{key} of {name}")
    if missing := [key for key in _required(kind) if key not in values]:
        raise ValueError(f"{name} has no {missing[0]}. It must be like {_example(kind)}.")
    return kind(**values)


def _read_value(wanted: type, value: Any, name: str) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if wanted is bool and type(value) is bool:
        return value
    if wanted is int and type(value) is int and abs(value) <= _LARGEST:
        return value - 1
    if wanted is float and type(value) in (int, float) and abs(value) <= _LARGEST:
        return round(float(value), _DECIMALS) + 0.0  # never -0.0
    raise ValueError(f"{name} must be {_WANTED[wanted]}, not {value!r:.40}")


def _table(part: Any) -> dict[str, Any]:
    """Write a part as a preset's table, which omits defaults and counts indices from 1."""
    return {
        key: value + 1 if type(part).__annotations__[key] is int else value
        for key, value in part._asdict().items()
        if value != part._field_defaults.get(key)
    }


def _required(kind: Any) -> list[str]:
    return [key for key in kind._fields if key not in kind._field_defaults]


def _example(kind: Any) -> str:
    first, second = _required(kind)
    return f"{{ {first} = 1, {second} = 2 }}"


_AS_TABLES = PlainSerializer(lambda parts: [_table(part) for part in parts])
Joints = Annotated[tuple[Joint, ...], PlainValidator(partial(_read_parts, Joint)), _AS_TABLES]
Bones = Annotated[tuple[Bone, ...], PlainValidator(partial(_read_parts, Bone)), _AS_TABLES]
Muscles = Annotated[tuple[Muscle, ...], PlainValidator(partial(_read_parts, Muscle)), _AS_TABLES]
Points = Annotated[tuple[Point, ...], PlainValidator(partial(_read_parts, Point)), _AS_TABLES]
