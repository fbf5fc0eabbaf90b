"""Writing out a class that has no methods, such as an enum, from what it holds now.

Python does not record where such a class was written, so its text cannot be looked up.
"""

import dataclasses
import enum
import inspect
from collections.abc import Callable, Iterator
from types import MemberDescriptorType
from typing import Any, NamedTuple, get_args

from pydantic.fields import FieldInfo

from neurolab.core.settings import setting

Expression = Callable[[Any, str], str]  # returns code for a value, given a name for it in errors
_SIMPLE_TYPES = ("bool", "int", "float", "str")
_NAMED_TUPLE_PARTS = ("_fields", "_field_defaults", "_make", "_replace", "_asdict")


def plain_attributes(owner: type) -> dict[str, Any]:
    """Return the attributes that the user gave a class, without those that Python generates."""
    if issubclass(owner, enum.Enum):
        return {}
    generated = {"_declared", "_abc_impl", "_is_protocol"}
    if issubclass(owner, tuple):
        generated |= {*getattr(owner, "_fields", ()), *_NAMED_TUPLE_PARTS}
    if dataclasses.is_dataclass(owner):
        generated |= {each.name for each in dataclasses.fields(owner)}
    return {
        name: value
        for name, value in vars(owner).items()
        if not (name in generated or isinstance(value, MemberDescriptorType))
        and not name.startswith(("__", f"_{owner.__name__}__"))
    }


def class_text(owner: type, expression: Expression) -> str:
    """Return a class statement that makes an equal class."""

    def code(value: Any) -> str:
        return expression(value, owner.__name__)

    decorator, bases, body = "", owner.__bases__, []
    if issubclass(owner, enum.Enum):
        body = [f"{name} = {code(each.value)}" for name, each in owner.__members__.items()]
    elif issubclass(owner, tuple) and "_fields" in vars(owner):
        bases, defaults = (NamedTuple,), vars(owner)["_field_defaults"]
        for name in vars(owner)["_fields"]:
            default = f" = {code(defaults[name])}" if name in defaults else ""
            body.append(f"{name}: {_type_of(owner, name) or 'object'}{default}")
    elif options := vars(owner).get("__dataclass_params__"):
        flags = ", ".join(f"{each}={getattr(options, each)}" for each in ("eq", "order", "frozen"))
        decorator = f"@{code(dataclasses.dataclass)}({flags})\n"
        body = list(_fields(owner, code))
    elif owner.__doc__:
        body = [repr(owner.__doc__)]
    for name, value in plain_attributes(owner).items():
        declared = getattr(owner, "_declared", {}).get(name)
        annotation = inspect.get_annotations(owner).get(name)
        text = _setting(declared, value, annotation, code) if declared else expression(value, name)
        hint = "" if decorator else _type_of(owner, name)
        body.append(f"{name}: {hint} = {text}" if hint else f"{name} = {text}")
    parents = ", ".join(code(each) for each in bases)
    lines = "\n".join(f"    {each}" for each in body or ["pass"])
    return f"{decorator}class {owner.__name__}({parents}):\n{lines}"


def _fields(owner: Any, code: Callable[[Any], str]) -> Iterator[str]:
    for each in dataclasses.fields(owner):
        if each.name not in inspect.get_annotations(owner):
            continue  # it is inherited
        usual = dataclasses.field()
        options = [
            f"{option}={code(getattr(each, option))}"
            for option in ("default", "default_factory", "init", "compare", "kw_only")
            if getattr(each, option) is not getattr(usual, option)
            and (option != "kw_only" or each.kw_only)
        ]
        value = f" = {code(dataclasses.field)}({', '.join(options)})" if options else ""
        yield f"{each.name}: {_type_of(owner, each.name) or 'object'}{value}"


def _setting(field: FieldInfo, default: Any, hint: Any, code: Callable[[Any], str]) -> str:
    extra = field.json_schema_extra
    assert isinstance(extra, dict)
    low, high = (
        next((getattr(rule, side) for rule in field.metadata if hasattr(rule, side)), None)
        for side in ("ge", "le")
    )
    arguments = [code(each) for each in (default, field.description, low, high, extra["unit"])]
    if choices := extra.get("choices") or get_args(hint):
        arguments.append(f"choices={code(choices)}")
    return f"{code(setting)}({', '.join(arguments)})"


def _type_of(owner: type, name: str) -> str:
    """Return an attribute's annotation if it is a simple type, and otherwise nothing."""
    hint = inspect.get_annotations(owner).get(name)
    words = getattr(hint, "__name__", hint)
    return words if words in _SIMPLE_TYPES else ""
