"""Translating call expressions, with the built-ins that need their arguments' syntax."""

import ast
from collections import deque
from types import FunctionType
from typing import Any

from neurolab.jit.python import syntax
from neurolab.jit.python.attributes import Super
from neurolab.jit.python.builder import (
    NOTHING,
    Value,
    static,
)
from neurolab.jit.python.calls import classes_of
from neurolab.jit.python.displays import Displays
from neurolab.jit.python.frames import Bound
from neurolab.jit.python.kinds import UnsupportedError
from neurolab.jit.python.library.deques import Deque
from neurolab.jit.python.library.lists import List

# These go through all of a generator at once, so it can be worked out in advance as a list.
_CONSUMERS = (sum, min, max, list, tuple, sorted, set, deque)
_SHORT_CIRCUITING = (any, all, next)


class CallExpressions(Displays):
    """The layer of the Python-to-LLVM translator for call expressions, such as `f(x)`.

    It handles the syntax of the call. `Calls` translates the function that is called.
    """

    def _on_Call(self, node: ast.Call) -> Value:
        callee = self.visit(node.func)
        target, nodes = callee.constant, node.args
        if self._is_built_in_print(node.func, target):
            return self._print(node)
        if target is super:
            return self._super(node)
        if target is dict and node.keywords and not nodes:
            return self.visit(syntax.dict_for(node))
        arguments: list[Value] = []
        if nodes and (generator := self._generator_in(nodes[0])):
            if any(target is each for each in _SHORT_CIRCUITING):
                return self.comprehension(generator, target.__name__, map(self.visit, nodes[1:]))
            if _is_extend(target) and len(nodes) == 1 and not node.keywords:
                # Each item is added before the next is made, since the generator may read the list.
                return self.comprehension(generator, "extend", [target.instance])
            if _consumes_generator(target):
                arguments, nodes = [self.comprehension(generator, "list")], nodes[1:]
        is_numpy = self._is_from_numpy(target)
        arguments += self.visit_arguments(nodes, callee, is_numpy)
        if any(each.arg is None for each in node.keywords):
            raise UnsupportedError("it unpacks a dict with **")
        keywords = {str(each.arg): self.visit(each.value) for each in node.keywords}
        if self.frame.function.is_users:
            self.place = self.frame.function.file, node.lineno
        return self.call(callee, arguments, keywords)

    def _is_built_in_print(self, callee: ast.expr, target: Any) -> bool:
        """Say whether a call is of `print`, and not of the user's own function of that name."""
        if not (isinstance(callee, ast.Name) and callee.id == "print"):
            return False
        if isinstance(target, FunctionType):
            return self.function_for(target) is None
        return target is print

    def _is_from_numpy(self, target: Any) -> bool:
        module = str(getattr(target, "__module__", ""))
        is_ufunc = type(target).__name__ == "ufunc"
        return is_ufunc or (module.startswith("numpy") and "random" not in module)

    def _generator_in(self, node: ast.expr) -> ast.GeneratorExp | None:
        match node:
            case ast.GeneratorExp():
                return node
            case ast.Call(ast.Name("map" | "filter") as name, [_, _], []):
                if (function := self.visit(name).constant) in (map, filter):
                    return syntax.generator_for(node, function is filter)
        return None

    def _print(self, node: ast.Call) -> Value:
        """Print nothing, but evaluate the arguments, which may change the world or raise errors."""
        for each in [*node.args, *(keyword.value for keyword in node.keywords)]:
            self._visit_printed(each)
        return NOTHING

    def _visit_printed(self, node: ast.expr) -> None:
        """Evaluate something whose value is only printed, so that more forms of it compile."""
        match node:
            case ast.Attribute(ast.Name("sys"), "stdout" | "stderr"):
                pass
            case ast.Starred(several) if generator := self._generator_in(several):
                self.comprehension(generator, "list")
            case ast.Starred(several):
                self.visit(several)
            case ast.Tuple(parts) | ast.List(parts):
                for each in parts:
                    self._visit_printed(each)
            case ast.BinOp(ast.Constant(str()), ast.Mod(), values):
                self._visit_printed(values)
            case ast.Call(ast.Attribute(ast.Constant(str()), "format")):
                self._print(node)
            case _:
                self.visit(node)

    def _super(self, node: ast.Call) -> Value:
        if node.args:
            cls, instance = map(self.visit, node.args)
            return static(Super(instance, cls.constant))
        function = self.frame.function
        first = syntax.parameters_of(function.definition)[0].arg
        instance = self.read_variable(self.frame.variables.get(first))
        return static(Super(instance, function.cells["__class__"]))


def _is_extend(target: Any) -> bool:
    """Say whether something is the `extend` method of a list or a deque."""
    is_named = isinstance(target, Bound) and target.name == "extend"
    return is_named and classes_of(target.instance) in ([List], [Deque])


def _consumes_generator(target: Any) -> bool:
    original = getattr(target, "__wrapped__", target)
    is_join = isinstance(getattr(target, "__self__", None), str) and target.__name__ == "join"
    return is_join or any(original is each for each in _CONSUMERS)
