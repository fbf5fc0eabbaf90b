"""Groups of options that are declared once, and that a command takes as one parameter."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any


@dataclass(frozen=True)
class OptionGroup:
    """The base class of groups. Each field of a subclass is one option, annotated as for Typer."""

    def given(self) -> dict[str, Any]:
        """Return the options that the user gave, by name."""
        usual = vars(type(self)())
        return {name: value for name, value in vars(self).items() if value not in (usual[name], [])}


def with_groups_expanded(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command so that Typer sees the options of each group as ordinary parameters."""
    parameters: list[inspect.Parameter] = []
    groups = {}
    for name, parameter in inspect.signature(command).parameters.items():
        if isinstance(parameter.default, OptionGroup):
            groups[name] = type(parameter.default)
            parameters.extend(inspect.signature(groups[name]).parameters.values())
        else:
            parameters.append(parameter)

    @wraps(command)
    def expanded(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{each.name: values.pop(each.name) for each in fields(group)})
        command(**values)

    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return expanded
