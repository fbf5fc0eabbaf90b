"""Finding where a class or a function was written, in a notebook's cell or in a script."""

import ast
import inspect
import linecache
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from types import FunctionType
from typing import Any

from neurolab.core.errors import NeurolabError

Node = ast.ClassDef | ast.FunctionDef | ast.Lambda


@dataclass(frozen=True)
class Definition:
    """The code that made a class or a function, and the global and enclosing names that it sees."""

    value: Any
    node: Node
    lines: list[str]  # of the whole cell or file
    visible: dict[str, Any]

    @property
    def line(self) -> int:
        return _first_line(self.node)

    @property
    def text(self) -> str:
        if isinstance(self.node, ast.Lambda):
            return ast.unparse(self.node)
        own = [line.rstrip("\n") for line in self.lines[self.line - 1 : self.node.end_lineno]]
        indent = own[0][: len(own[0]) - len(own[0].lstrip())]
        return "\n".join(line.removeprefix(indent) for line in own)

    @property
    def bases(self) -> list[ast.expr]:
        return self.node.bases if isinstance(self.node, ast.ClassDef) else []

    @cached_property
    def members(self) -> dict[str, ast.AST]:
        """The expression or the definition that the body of a class gives to each name."""
        members: dict[str, ast.AST] = {}
        for statement in self.node.body if isinstance(self.node, ast.ClassDef) else []:
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                members[statement.name] = statement
            elif isinstance(statement, ast.Assign):
                for target in statement.targets:
                    members |= _assigned(target, statement.value)
            elif isinstance(statement, ast.AnnAssign) and statement.value:
                members |= _assigned(statement.target, statement.value)
        return members

    def gives(self, name: str, value: Any) -> bool:
        """Check that running the class body again is sure to give an attribute this value."""
        node = self.members.get(name)
        if isinstance(node, ast.ClassDef):
            return inspect.isclass(value)
        has_decorators = bool(getattr(node, "decorator_list", ()))
        if function := function_in(value):
            is_decorated = has_decorators and "." in function.__qualname__
            return is_decorated or function in own_functions(self.value)
        if isinstance(node, ast.FunctionDef):
            return has_decorators
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("setting"):
            node = next(iter(node.args), None)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "evolved":
            return _gives_gene(node, value)
        if isinstance(node, ast.Name):
            return self.visible.get(node.id) is value
        if not isinstance(node, ast.expr) or _names_in(node):
            return False
        return repr(eval(ast.unparse(node), {})) == repr(value)  # it holds only literals

    def names_used(self) -> Iterator[tuple[str, Any, bool]]:
        """Yield each global or enclosing name that the code uses, with its value and a flag.

        The flag is True if the name is needed to run the definition itself, and False if it is used
        only inside a function's body.
        """
        later = {
            id(each)
            for function in ast.walk(self.node)
            if isinstance(function, ast.FunctionDef | ast.Lambda)
            for part in (function.body if isinstance(function.body, list) else [function.body])
            for each in ast.walk(part)
        }
        for each in _names_in(self.node):
            if each.id in self.visible and not _is_local(each, self.node):
                yield each.id, self.visible[each.id], id(each) not in later

    def submodules_used(self) -> Iterator[str]:
        """Yield names such as "scipy.linalg", which importing the package alone may not give."""
        for each in ast.walk(self.node):
            name = ast.unparse(each) if isinstance(each, ast.Attribute) else ""
            if name in sys.modules and inspect.ismodule(self.visible.get(name.partition(".")[0])):
                yield name


def _gives_gene(call: ast.Call, value: Any) -> bool:
    """Check that a call of `evolved` has only literal arguments, and that `value` is its result."""
    try:
        given = dict(zip(value._fields, map(ast.literal_eval, call.args), strict=False))
        given |= {each.arg: ast.literal_eval(each.value) for each in call.keywords}
        return bool(type(value)(**given) == value)
    except (AttributeError, TypeError, ValueError):
        return False


def function_in(member: Any) -> FunctionType | None:
    """Return the function behind a method, a property or a decorated function."""
    for holder in ("fget", "__func__", "func"):
        if isinstance(member, property | staticmethod | classmethod | cached_property):
            member = getattr(member, holder, member)
    member = inspect.unwrap(member) if callable(member) else member
    return member if isinstance(member, FunctionType) else None


def own_functions(value: Any) -> list[FunctionType]:
    """Return the functions that were written in the body of a class, or the function itself."""
    if not inspect.isclass(value):
        return [each for each in [function_in(value)] if each]
    functions = (function_in(each) for each in vars(value).values())
    return [
        each
        for each in functions
        if each
        and each.__code__.co_qualname.startswith(f"{value.__qualname__}.")
        and each.__globals__.get("__name__") == value.__module__
    ]


def definition_of(value: Any) -> Definition | None:
    """Find a definition by one of its functions, since `inspect` cannot find a notebook's class.

    Returns:
        None for a class that has no functions of its own.
    """
    functions = own_functions(value)
    if not functions:
        return None
    code = functions[0].__code__
    lines = linecache.getlines(code.co_filename)
    # A notebook's own commands, such as %time, are not Python.
    text = "".join("\n" if line.startswith(("%", "!")) else line for line in lines)
    try:
        nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, Node)]
    except SyntaxError:
        nodes = []
    found = [
        node
        for node in nodes
        if getattr(node, "name", "<lambda>") == value.__name__
        and _first_line(node) <= code.co_firstlineno <= (node.end_lineno or 0)
    ]
    if len(found) > 1 and value.__name__ == "<lambda>":
        places = [(line, at) for line, _, at, end in code.co_positions() if line and at and end]
        found = [node for node in found if all(_holds(node, place) for place in places)][-1:]
    if not found:
        raise NeurolabError(
            f"the source of {value.__name__} cannot be found. Define it in a file or a notebook's"
            " cell."
        )
    visible = dict(functions[0].__globals__)
    for function in functions:
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        for name, cell in cells:
            with suppress(ValueError):  # the variable has no value yet
                visible[name] = cell.cell_contents
    return Definition(value, found[0], lines, visible)


def _holds(node: Node, place: tuple[int, int]) -> bool:
    end = node.end_lineno or 0, node.end_col_offset or 0
    return (node.lineno, node.col_offset) <= place < end


def _first_line(node: Node) -> int:
    return min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", ()))])


def _assigned(target: ast.expr, value: ast.expr) -> dict[str, ast.AST]:
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        parts = (_assigned(*pair) for pair in zip(target.elts, value.elts, strict=False))
        return {name: node for part in parts for name, node in part.items()}
    if isinstance(target, ast.Name):
        return {target.id: value}
    return {name: ast.Pass() for name in _names_stored_in(target)}


def _names_in(node: ast.AST) -> list[ast.Name]:
    return [each for each in ast.walk(node) if isinstance(each, ast.Name)]


def _names_stored_in(node: ast.AST) -> list[str]:
    return [each.id for each in _names_in(node) if isinstance(each.ctx, ast.Store)]


def _is_local(name: ast.Name, definition: ast.AST) -> bool:
    """Check whether the function around a name has an argument or a variable of that name."""
    for function in ast.walk(definition):
        if isinstance(function, ast.FunctionDef | ast.Lambda) and name in _names_in(function):
            nodes = list(ast.walk(function))
            if any(isinstance(each, ast.Global) and name.id in each.names for each in nodes):
                return False
            arguments = [each.arg for each in nodes if isinstance(each, ast.arg)]
            return name.id in arguments or name.id in _names_stored_in(function)
    return isinstance(name.ctx, ast.Store)
