"""An environment's keyword arguments, which a world keeps as one line of TOML."""

import inspect
import json
import re
import tomllib
from collections.abc import Callable, Mapping
from typing import Any

from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.settings import flat_table

_PREFIX = "arguments."
_MOST_CHARACTERS = 10_000
# `gymnasium.make` would take these for itself, or they would open a window for each episode.
_RESERVED = {
    "id": "open the other environment by its name",
    "max_episode_steps": "set world.steps",
    "disable_env_checker": "leave it out",
    "render_mode": "leave it out, since the World panel shows the environment's pictures",
}


def parse_arguments(text: str) -> dict[str, Any]:
    """Read text such as `is_slippery = false, map_name = "8x8"`."""
    if len(text) > _MOST_CHARACTERS:
        raise NeurolabError(f"world.arguments: must be at most {_MOST_CHARACTERS:,} characters")
    try:
        (arguments,) = tomllib.loads(f"arguments = {{{text}}}").values()
    except (ValueError, RecursionError):
        raise NeurolabError(
            f"world.arguments: cannot read {text!r:.60}. Write NAME = VALUE, with commas between"
            ' them and words in quotes, as in: is_slippery = false, map_name = "8x8"'
        ) from None
    for name in arguments.keys() & _RESERVED:
        raise NeurolabError(f"world.arguments.{name}: neurolab sets this, so {_RESERVED[name]}")
    return arguments


def arguments_in(table: dict[str, Any]) -> str:
    """Take the arguments out of a world's table, and return them as text in one fixed form.

    They may be given as text, as a table, or one at a time as `arguments.NAME`. An argument that
    is set to None is removed.
    """
    given = table.pop("arguments", None) or ""
    if not isinstance(given, str | Mapping):
        raise NeurolabError(f"world.arguments: write NAME = VALUE, not {given!r:.40}")
    arguments = parse_arguments(given if isinstance(given, str) else _pairs(given))
    for key in [key for key in table if key.startswith(_PREFIX)]:
        *path, name = key.removeprefix(_PREFIX).split(".")
        inner = arguments
        for part in path:
            if not isinstance(inner.get(part), dict):
                inner[part] = {}
            inner = inner[part]
        # A setting's key arrives in lower case.
        inner[next((each for each in inner if each.lower() == name), name)] = table.pop(key)
    text = _pairs(arguments)
    parse_arguments(text)
    return text


def arguments_among(settings: Mapping[str, Any]) -> str:
    """Return the arguments that some changes of settings give, as `arguments_in` does."""
    changes = flat_table(settings, "changes")
    return arguments_in({key.removeprefix("world."): value for key, value in changes.items()})


def matched_arguments(arguments: Mapping[str, Any], creator: Callable[..., Any]) -> dict[str, Any]:
    """Spell each argument as the environment's constructor does. Refuse one that it lacks."""
    names, takes_any = _parameters_of(creator)
    spellings, matched = {name.lower(): name for name in names}, {}
    for name, value in arguments.items():
        meant = name if name in names else spellings.get(name.lower())
        if meant is None and not takes_any:
            raise NeurolabError(no_such_argument(name, creator))
        if isinstance(names.get(meant or ""), bool) and not isinstance(value, int):
            raise NeurolabError(f"its argument {meant} must be true or false, not {value!r:.40}")
        matched[meant or name] = value
    return matched


def no_such_argument(name: str, creator: Callable[..., Any]) -> str:
    names, _ = _parameters_of(creator)
    return (
        f"it has no argument {name!r:.40}. {suggestion(name, names) if names else 'It takes none.'}"
    )


def _parameters_of(creator: Callable[..., Any]) -> tuple[dict[str, Any], bool]:
    """Return a constructor's parameters with their defaults, and whether it takes any others.

    A class that takes `**kwargs` usually hands them to its base class, so those are read too.
    """
    functions = [creator]
    if isinstance(creator, type):
        bases = creator.__mro__[:-1]
        functions = [vars(each)["__init__"] for each in bases if "__init__" in vars(each)]
    defaults: dict[str, Any] = {}
    takes_others = []
    for function in functions:
        try:
            parameters = inspect.signature(function).parameters.values()
        except (TypeError, ValueError):  # it is not written in Python
            return defaults, True
        for each in parameters:
            is_named = each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
            if is_named and each.name not in ("self", *_RESERVED):
                defaults.setdefault(each.name, each.default)
        takes_others.append(any(each.kind is each.VAR_KEYWORD for each in parameters))
        if not takes_others[-1]:
            break
    return defaults, any(takes_others)


def _pairs(table: Mapping[str, Any]) -> str:
    given = {str(name): value for name, value in table.items() if value is not None}
    return ", ".join(f"{_key(name)} = {_value(value)}" for name, value in given.items())


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return f"{{{_pairs(value)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, int | float):
        return repr(value)
    raise NeurolabError(
        f"world.arguments: a file cannot hold {value!r:.40}. Make the environment yourself, and"
        " pass it to neurolab.evolve_gymnasium."
    )
