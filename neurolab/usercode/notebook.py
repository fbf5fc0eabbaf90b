"""The source of a class that was defined in a notebook or a script, with all that it uses.

The text must rebuild the class as it is now, without running anything else in the notebook again.
"""

import ast
import dataclasses
import enum
import inspect
import math
import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.usercode.base import UserClass
from neurolab.usercode.cells import Definition, definition_of, function_in, own_functions
from neurolab.usercode.class_text import class_text, plain_attributes
from neurolab.usercode.siblings import sources_in
from neurolab.usercode.sources import Sources


def sources_of_class(world: type) -> Sources:
    """Return a whole file that defines the class, with the modules beside it that it imports."""
    namespace = vars(sys.modules[world.__module__]) if world.__module__ in sys.modules else {}
    functions = own_functions(world)
    file = Path(functions[0].__code__.co_filename if functions else namespace.get("__file__", ""))
    is_file = file.suffix == ".py" and not file.stem.isdecimal()  # a cell has a number for a name
    folder = (file.parent if is_file else Path.cwd()).resolve()
    gathered = _Gathered(world.__module__, folder)
    gathered.define(world)
    return sources_in(folder, file.name if is_file else world.__name__, gathered.text())


class _TooEarlyError(Exception):
    """A statement needs a class that is still waiting for the names that its methods use."""


class _UnsavableError(NeurolabError):
    """A value cannot be written as source code."""


class _Gathered:
    """Collects the statements of the generated file, each after those that it needs."""

    def __init__(self, module: str, folder: Path) -> None:
        self._module, self._folder = module, folder
        self._known: set[str] = set()
        self._defined: list[Any] = []
        self._unfinished: list[Any] = []
        self._postponed: list[tuple[str, Any]] = []
        self._values: list[str] = []  # imports, and constants that need no definition
        self._statements: list[tuple[int, str]] = []  # with the line that each began on, or 0
        self._definitions_used = 0

    def text(self) -> str:
        """Join the statements. Each keeps its line number if it can, so that errors are right."""
        line = max(line for line, _ in self._statements)
        separator = "\n" if not line or len(self._values) < line - 1 else "; "
        text = separator.join(self._values) + "\n"
        for line, statement in self._statements:
            room = line - 1 - text.count("\n")
            if line and room == -1:  # the imports took the first line of its cell
                statement = _without_first_gap(statement)
            text += "\n" * max(room, 0) + statement + "\n"
        return text

    def define(self, value: Any) -> None:
        """Add a class or a function under its own name, after everything that it uses."""
        if any(value is each for each in self._unfinished):
            raise _TooEarlyError
        if any(value is each for each in self._defined):
            return
        self._unfinished.append(value)
        try:
            definition = definition_of(value)
            if definition:
                self._add_names_in(definition, value)
                self._statements.append((definition.line, definition.text))
            else:
                self._statements.append((0, class_text(value, self._expression)))
        finally:
            self._unfinished.pop()
        self._defined.append(value)
        self._known.add(value.__name__)
        if definition and inspect.isclass(value):
            self._add_later_changes(value, definition, value.__name__)
        postponed, self._postponed = self._postponed, []
        for name, each in postponed:
            self._add_when_possible(name, each)

    def _add_names_in(self, definition: Definition, value: Any) -> None:
        # A base class may have lost its name to a later one, as in `class Drone(Drone)`.
        for node, base in zip(definition.bases, getattr(value, "__bases__", ()), strict=False):
            if isinstance(node, ast.Name) and node.id == base.__name__ and self._is_ours(base):
                self.define(base)
        for name, each, is_needed_now in definition.names_used():
            if each is not value:
                add = self._add if is_needed_now else self._add_when_possible
                add(name, each)
        for module in definition.submodules_used():
            self._add_import(f"import {module}")

    def _add_when_possible(self, name: str, value: Any) -> None:
        try:
            self._add(name, value)
        except _TooEarlyError:
            self._postponed.append((name, value))

    def _add(self, name: str, value: Any) -> None:
        """Add the statement that gives a global name its value."""
        if name in self._known or name == "__file__":
            return
        own_name, used = getattr(value, "__name__", ""), self._definitions_used
        if inspect.ismodule(value):
            self._add_import(f"import {own_name}" + ("" if own_name == name else f" as {name}"))
        elif self._is_ours(value) and own_name == name:
            self.define(value)
        elif not self._is_ours(value) and (module := _module_with(value)):
            self._add_import(f"from {module} import {own_name} as {name}")
            is_users = inspect.isclass(value) and issubclass(value, UserClass)
            if (
                is_users
                and UserClass not in value.__bases__
                and (definition := definition_of(value))
            ):
                self._add_later_changes(value, definition, name)
        else:
            statement = f"{name} = {self._expression(value, name)}"
            if used == self._definitions_used:
                self._values.append(statement)
            else:
                self._statements.append((0, statement))
        self._known.add(name)

    def _add_import(self, statement: str) -> None:
        if statement not in self._values:
            self._values.append(statement)

    def _add_later_changes(self, owner: type, definition: Definition, name: str) -> None:
        """Add a statement for each attribute that was set or deleted after the class was made."""
        for attribute, value in plain_attributes(owner).items():
            if definition.gives(attribute, value):
                continue
            try:
                expression = self._expression(value, f"{name}.{attribute}")
            except (_UnsavableError, _TooEarlyError):
                if attribute in definition.members:  # the class's own code will make it again
                    continue
                raise
            self._statements.append((0, f"{name}.{attribute} = {expression}"))
        if issubclass(owner, UserClass):
            for attribute in sorted(definition.members.keys() - vars(owner).keys()):
                if not attribute.startswith("__"):
                    self._statements.append((0, f"del {name}.{attribute}"))

    def _is_ours(self, value: Any) -> bool:
        is_definition = inspect.isclass(value) or inspect.isfunction(inspect.unwrap(value))
        return is_definition and value.__module__ == self._module

    def _expression(self, value: Any, name: str) -> str:
        """Return code that makes a value again. An error calls the value by `name`."""

        def each_of(values: Any) -> Iterator[str]:
            return (self._expression(each, name) for each in values)

        kind = type(value)
        if isinstance(value, str | Path) and (beside := self._path_beside(value)):
            return beside
        if kind is float and not math.isfinite(value):
            return f"float('{value}')"
        if value is None or kind in (bool, int, float, complex, str, bytes, range):
            return repr(value)
        if isinstance(value, np.ndarray):
            numbers = self._expression(value.tolist(), name)
            return f"__import__('numpy').array({numbers}, {str(value.dtype)!r})"
        if isinstance(value, np.generic):
            return self._expression(value.item(), name)
        if kind in (list, tuple):
            items = "".join(f"{each}, " for each in each_of(value))
            return f"[{items}]" if kind is list else f"({items})"
        if kind in (set, frozenset):
            return f"{kind.__name__}([{', '.join(sorted(each_of(value)))}])"
        if kind is deque:
            return f"{self._expression(deque, name)}([{', '.join(each_of(value))}], {value.maxlen})"
        if isinstance(value, dict):
            pairs = zip(each_of(value), each_of(value.values()), strict=True)
            return "{" + ", ".join(f"{key}: {each}" for key, each in pairs) + "}"
        if isinstance(value, Path):
            return f"__import__('pathlib').Path({value.as_posix()!r})"
        if kind in (staticmethod, classmethod, property):
            parts = (value.fget, value.fset) if kind is property else (function_in(value),)
            return f"{kind.__name__}({', '.join(each_of(parts))})"
        if self._is_ours(value):
            return self._reference_to(value)
        if module := _module_with(value):
            if module != "builtins":
                self._add(value.__name__, value)
            return value.__name__
        if isinstance(value, enum.Enum):
            return f"{self._expression(kind, name)}({self._expression(value.value, name)})"
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return f"{self._expression(kind, name)}({', '.join(each_of(value))})"
        if dataclasses.is_dataclass(kind) or (self._is_ours(kind) and kind.__bases__ == (object,)):
            return self._instance(value, name)
        raise _UnsavableError(
            f"the world uses {name}, a {kind.__name__}, which cannot be saved with its source."
            " Make it inside the class, or put the world in a .py file."
        )

    def _reference_to(self, value: Any) -> str:
        """Return code for one of the notebook's own classes or functions."""
        self._definitions_used += 1
        if isinstance(value, FunctionType) and value.__name__ == "<lambda>":
            definition = definition_of(value)
            assert definition
            self._add_names_in(definition, value)
            return f"({definition.text})"
        self.define(value)
        return value.__name__

    def _instance(self, value: Any, name: str) -> str:
        """Return code for an object with the same attributes, without calling its `__init__`."""
        if any(value is each for each in self._unfinished):
            raise _UnsavableError(
                f"the world uses {name}, which holds itself, so it cannot be saved with its source."
                " Make it inside the class, or put the world in a .py file."
            )
        self._unfinished.append(value)
        try:
            slots = {each: getattr(value, each) for each in getattr(value, "__slots__", ())}
            state = self._expression(getattr(value, "__dict__", {}) | slots, name)
        finally:
            self._unfinished.pop()
        kind = self._expression(type(value), name)
        if (0, _RESTORE) not in self._statements:
            self._statements.append((0, _RESTORE))
        self._definitions_used += 1
        return f"_restore({kind}, {state})"

    def _path_beside(self, value: str | Path) -> str:
        """Return code that rebuilds a path in the notebook's folder relative to `__file__`.

        This keeps the absolute path out of saved files. Return an empty string for any other path.
        """
        if len(self._folder.parts) < 2 or not Path(value).is_relative_to(self._folder):
            return ""
        rest = Path(value).relative_to(self._folder).as_posix()
        path = f"__import__('pathlib').Path(__file__).parent.joinpath({rest!r})"
        if isinstance(value, Path):
            return path
        return f"str({path})" + (" + '/'" if value.endswith(("/", "\\")) else "")


_RESTORE = """\
def _restore(kind, attributes):
    made = object.__new__(kind)
    for name, value in attributes.items():
        object.__setattr__(made, name, value)
    return made"""


def _module_with(value: Any) -> str:
    """Return the module from which a class or a function can be imported by its name, if any."""
    if not isinstance(name := getattr(value, "__name__", None), str):
        return ""
    owner = type(getattr(value, "__self__", None))  # `random.uniform` is a method of a generator
    own_module = getattr(value, "__module__", None)
    for module in (own_module, owner.__module__, "random", "numpy", "numpy.random"):
        if module and getattr(sys.modules.get(module), name, None) is value:
            return module
    return ""


def _without_first_gap(definition: str) -> str:
    """Remove the first blank line between statements, so that all below it move up by one."""
    lines, outer = definition.split("\n"), ast.parse(definition).body[0]
    for statement in getattr(outer, "body", []):
        above = statement.lineno - 2
        if above > 0 and not lines[above].strip():
            del lines[above]
            break
    return "\n".join(lines)
