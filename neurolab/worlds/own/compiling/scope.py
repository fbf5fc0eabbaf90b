"""What each name means inside one of a user's functions."""

import ast
import builtins
import inspect
from typing import Any

from neurolab.worlds.own.causes import did_you_mean, unknown_attribute, unknown_name
from neurolab.worlds.own.compiling.syntax import bound_names, is_super
from neurolab.worlds.own.layout import Field, Layout
from neurolab.worlds.own.script import Script, WorldError

NOTHING = object()  # the value of a name that has none until the function runs


class Scope:
    """Tells local names from the world's state, its class's members and the file's globals.

    `worlds` are the arguments that are given the world, such as `self`.
    """

    def __init__(
        self,
        script: Script,
        layout: Layout,
        function: Any,
        definition: ast.FunctionDef,
        worlds: frozenset[str],
    ) -> None:
        self._script, self._fields, self._function = script, layout.fields, function
        self.worlds = worlds
        self.locals = set(bound_names(definition))

    def is_world(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Name) and node.id in self.worlds

    def field_of(self, node: ast.AST) -> Field | None:
        if isinstance(node, ast.Attribute) and self.is_world(node.value):
            return self._fields.get(node.attr)
        return None

    def list_around(self, node: ast.AST) -> Field | None:
        while isinstance(node, ast.Subscript):
            node = node.value
        field = self.field_of(node)
        return field if field and field.is_list else None

    def is_list(self, node: ast.AST) -> bool:
        """Whether it is plainly a list: one written out, one in the state, or made from those."""
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            return self.is_list(node.left) and self.is_list(node.right)
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
            return self.is_list(node.value)
        field = self.field_of(node)
        return field.is_list if field else isinstance(node, ast.List | ast.ListComp)

    def member(self, node: ast.Attribute) -> Any:
        classes = self._script.world.__mro__
        if is_super(node.value):
            owner = next(each for each in classes if self._function in vars(each).values())
            classes = classes[classes.index(owner) + 1 :]
        for each in classes:
            if node.attr in vars(each):
                return vars(each)[node.attr]
        known = [*self._fields, *dir(self._script.world)]
        raise self.mistake(node, *unknown_attribute(node.attr, known))

    def resolve(self, node: ast.expr) -> Any:
        """What a global name, or a dotted name in a module or class, stands for."""
        if isinstance(node, ast.Name) and node.id not in self.locals:
            known = vars(builtins) | self._function.__globals__
            if node.id not in known:
                in_world = [*self._fields, *dir(self._script.world)]
                raise self.mistake(node, *unknown_name(node.id, [*self.locals, *known], in_world))
            return known[node.id]
        if isinstance(node, ast.Attribute):
            owner = self.resolve(node.value)
            if inspect.ismodule(owner) or inspect.isclass(owner):
                if not hasattr(owner, node.attr):
                    cause = f"{ast.unparse(node.value)} has no {node.attr}."
                    raise self.mistake(node, cause, did_you_mean(node.attr, dir(owner)))
                return getattr(owner, node.attr)
        return NOTHING

    def mistake(self, node: ast.AST, cause: str, advice: str) -> WorldError:
        code_name = self._function.__code__.co_filename
        return self._script.mistake(getattr(node, "lineno", None), cause, advice, code_name)
