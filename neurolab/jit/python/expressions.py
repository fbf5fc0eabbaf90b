"""Translating expressions."""

import ast
import builtins
import inspect
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from neurolab.jit.python import syntax
from neurolab.jit.python.arithmetic import number_value
from neurolab.jit.python.attributes import is_plain_tuple
from neurolab.jit.python.builder import (
    NOTHING,
    DeadEndError,
    Value,
    items_of,
    static,
    truth_value,
    tuple_value,
)
from neurolab.jit.python.frames import Binding, Bound, Closure, Frame, Merge, Path, binding_on
from neurolab.jit.python.intrinsics import Intrinsics
from neurolab.jit.python.kinds import MESSAGE, Maybe, UnsupportedError
from neurolab.jit.python.library.builtins import check_format
from neurolab.jit.python.library.sequences import Slice, walk

_RESULT = " "  # a name that no variable can have, for the value of a conditional expression
_REFUSALS = {
    ast.GeneratorExp: "keeps a generator for later",
    ast.Yield: "has a generator function",
    ast.YieldFrom: "has a generator function",
    ast.With: "has `with`",
    ast.Nonlocal: "has `nonlocal`",
    ast.ClassDef: "defines a class inside a function",
}


class Expressions(Intrinsics):
    """The layer of the Python-to-LLVM translator for expressions.

    Each class of syntax node is translated by a method named `_on_NAME`.
    """

    def visit(self, node: Any) -> Any:
        frame = self.frames[-1]
        outer, frame.node = frame.node, node
        if frame.function.is_users:
            self.place = frame.function.file, node.lineno
        if (translate := getattr(self, f"_on_{type(node).__name__}", None)) is None:
            reason = _REFUSALS.get(type(node), "has syntax that is not compiled")
            raise UnsupportedError(f"it {reason}")
        result = translate(node)
        frame.node = outer
        return result

    def decide(self, test: ast.expr) -> tuple[list[Path], list[Path]]:
        """Translate a condition, and return the paths on which it is true and false."""
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return self.decide(test.operand)[::-1]
        if isinstance(test, ast.BoolOp):
            goes_on = 0 if isinstance(test.op, ast.And) else 1
            settled: list[Path] = []
            going = [self.frame.leave(self)]
            for operand in test.values:
                sides: tuple[list[Path], list[Path]] = [], []
                with suppress(DeadEndError):
                    self.frame.arrive(self, going)
                    sides = self.decide(operand)
                going, settled = sides[goes_on], settled + sides[1 - goes_on]
            return (settled, going) if goes_on else (going, settled)
        yes, no = self.split(self.truth(self.visit(test)))
        self._narrow(test, yes, no)
        return yes, no

    def split(self, flag: str) -> tuple[list[Path], list[Path]]:
        """Branch on a flag, and return the paths on which it is true and false."""
        variables = self.frame.variables
        yes, no = ([Path(block, dict(variables))] if block else [] for block in self.fork(flag))
        return yes, no

    def unpacked(self, value: Value, count: int) -> Sequence[Value]:
        """Return the items of a tuple, list or array that must have just that many."""
        if is_plain_tuple(value := self.present(value)):
            return items_of(value) if len(items_of(value)) == count else self.fail()
        items = self.call_python(walk, [value])
        length = self.call_special(items, "length")
        self.fail_if(self.truth(self.compare(ast.NotEq, length, number_value(count))))
        return [self.call_special(items, "item_at", number_value(at)) for at in range(count)]

    def visit_read_only(self, node: ast.expr, is_nested: bool = False) -> Value:
        """Translate a value that is only read, so that a list display can become a tuple."""
        if not isinstance(node, ast.List) or syntax.has_star(node.elts):
            return self.visit(node)
        items = [
            self.visit_read_only(each, True) if is_nested else self.visit(each)
            for each in node.elts
        ]
        return tuple_value(items)

    def closure_for(self, definition: syntax.Definition) -> Value:
        signature, outer = definition.args, self.frame.function
        positional = [*signature.posonlyargs, *signature.args]
        with_defaults = positional[len(positional) - len(signature.defaults) :]
        pairs = [
            *zip(with_defaults, signature.defaults, strict=True),
            *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
        ]
        defaults = {each.arg: self.visit(default) for each, default in pairs if default}
        function = replace(outer, definition=definition, defaults=defaults)
        return static(Closure(function, self.frame))

    def _narrow(self, test: ast.expr, yes: list[Path], no: list[Path]) -> None:
        """Note that a variable is not None, on the paths where a condition has shown that."""
        match test:
            case ast.Name(id=name):
                paths = yes
            case ast.Compare(
                ast.Name(id=name) | ast.NamedExpr(ast.Name(id=name)),
                [ast.Is() | ast.IsNot() as test_kind],
                [ast.Constant(None)],
            ):
                paths = no if isinstance(test_kind, ast.Is) else yes
            case _:
                return
        for path in paths:
            binding = binding_on(path, name, self)
            if binding and isinstance(binding.value.kind, Maybe):
                path.variables[name] = Binding(self.split_maybe(binding.value)[1])

    def _value_on(self, branches: Sequence[tuple[list[Path], Any]]) -> Value:
        """Translate the branches of a conditional expression, and merge their results into one.

        Each branch pairs the control-flow paths that reach it with its expression or its value.
        """
        frame, paths = self.frame, []
        for starts, outcome in branches:
            with suppress(DeadEndError):
                frame.arrive(self, starts)
                value = outcome if isinstance(outcome, Value) else self.visit(outcome)
                frame.variables[_RESULT] = Binding(value)
                paths.append(frame.leave(self))
        frame.arrive(self, paths)
        return self.read_variable(frame.variables.pop(_RESULT))

    def read_variable(self, found: Binding | Merge | None) -> Value:
        binding = found.read(self) if isinstance(found, Merge) else found
        if binding is None:
            self.fail()
        self.fail_if(self.negation(binding.is_set))
        return binding.value

    def _on_Constant(self, node: ast.Constant) -> Value:
        if isinstance(node.value, complex | bytes):
            raise UnsupportedError(f"it uses {type(node.value).__name__} values")
        return self.constants.value_of(node.value)

    def _on_JoinedStr(self, node: ast.JoinedStr) -> Value:
        for each in node.values:
            if isinstance(each, ast.FormattedValue):
                value = self.visit(each.value)
                match each.format_spec:
                    case ast.JoinedStr([ast.Constant(str(spec))]) if each.conversion == -1:
                        self._check_format(value, spec)
                    case ast.JoinedStr() as nested:
                        self.visit(nested)
        return Value(MESSAGE)

    def _check_format(self, value: Value, spec: str) -> None:
        """Give up where Python would reject a format, as in `f"{0.5:d}"`."""
        if not self.has_method(self.present(value), "__format__"):
            allowed = [number_value(_can_format(sample, spec)) for sample in (1, 1.0, "")]
            self.call_python(check_format, [value, *allowed])

    def _on_Name(self, node: ast.Name) -> Value:
        """Return the value of a local, enclosing, global or built-in name."""
        frame: Frame | None = self.frame
        while frame:
            if node.id in syntax.local_names(frame.function.definition):
                return self.read_variable(frame.variables.get(node.id))
            frame = frame.outer
        function = self.frame.function
        built_in = function.names.get("__builtins__", builtins)
        for names in (function.cells, function.names, getattr(built_in, "__dict__", built_in)):
            if node.id in names:
                return self.constants.value_of(names[node.id])
        return self.fail()

    def _on_NamedExpr(self, node: ast.NamedExpr) -> Value:
        if "_items_" in self.frame.variables:
            raise UnsupportedError("it has := inside a comprehension")
        self.bind(self.frame, node.target.id, value := self.visit(node.value))
        return value

    def _on_Attribute(self, node: ast.Attribute) -> Value:
        return self.attribute(self.visit(node.value), attribute_name(node))

    def _on_Subscript(self, node: ast.Subscript) -> Value:
        owner = self.visit(node.value)
        return self.get_item(owner, self.visit(node.slice))

    def _on_Slice(self, node: ast.Slice) -> Value:
        bounds = (node.lower, node.upper, node.step)
        return tuple_value([self.visit(each) if each else NOTHING for each in bounds], Slice)

    def _on_BinOp(self, node: ast.BinOp) -> Value:
        left = self.visit(node.left)
        return self.binary(type(node.op), left, self.visit(node.right))

    def _on_UnaryOp(self, node: ast.UnaryOp) -> Value:
        operand = self.visit(node.operand)
        if isinstance(node.op, ast.Not):
            return truth_value(self.negation(self.truth(operand)))
        return self.unary(type(node.op), operand)

    def _on_BoolOp(self, node: ast.BoolOp) -> Value:
        first = self.visit(node.values[0])
        rest = syntax.without_first_operand(node)
        yes, no = self.split(self.truth(first))
        if isinstance(node.op, ast.And):
            return self._value_on([(no, first), (yes, rest)])
        return self._value_on([(yes, self.split_maybe(first)[1]), (no, rest)])

    def _on_IfExp(self, node: ast.IfExp) -> Value:
        yes, no = self.decide(node.test)
        return self._value_on([(yes, node.body), (no, node.orelse)])

    def _on_Compare(self, node: ast.Compare) -> Value:
        left = self.visit(node.left)
        branches: list[tuple[list[Path], Value]] = []
        with suppress(DeadEndError):
            for kind, operand in zip(map(type, node.ops), node.comparators, strict=True):
                is_last = operand is node.comparators[-1]
                is_searched = is_last and kind in (ast.In, ast.NotIn)
                right = self.visit_read_only(operand) if is_searched else self.visit(operand)
                left, result = right, self.compare(kind, left, right)
                if is_last and not branches:
                    return result
                # The chain goes on only after a true comparison that is not its last.
                yes, no = self.split("false" if is_last else self.truth(result))
                branches.append((no, result))
                self.frame.arrive(self, yes)
        return self._value_on(branches)

    def _on_Tuple(self, node: ast.Tuple) -> Value:
        return tuple_value(self.visit_arguments(node.elts))

    def _on_Lambda(self, node: ast.Lambda) -> Value:
        return self.closure_for(node)

    def visit_arguments(
        self, nodes: Sequence[ast.expr], callee: Value = NOTHING, is_numpy: bool = False
    ) -> list[Value]:
        """Translate the arguments of a call or the items of a tuple, unpacking any with *."""
        values: list[Value] = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                values.append(self.visit_read_only(node, True) if is_numpy else self.visit(node))
            elif is_plain_tuple(several := self.present(self.visit(node.value))):
                values += items_of(several)
            else:
                values += self.unpacked(several, self._arity(callee) - len(nodes) + 1)
        return values

    def _arity(self, callee: Value) -> int:
        """Say how many arguments a function takes, so that a list can be unpacked into them."""
        target = callee.constant
        if getattr(target, "__wrapped__", target) in (math.hypot, math.atan2):
            return 2
        function, hidden = target, 0
        if isinstance(target, Bound):
            function, hidden = getattr(self.method_classes(target.instance)[0], target.name), 1
        elif isinstance(target, type):
            constructor = "__new__" if issubclass(target, tuple) else "__init__"
            function, hidden = getattr(target, constructor), 1
        code = getattr(function, "__code__", None)
        if code is None or code.co_flags & inspect.CO_VARARGS or function.__defaults__:
            reason = "it unpacks a list with *, where the number of items is not plain"
            raise UnsupportedError(reason)
        return code.co_argcount - hidden


def _can_format(sample: object, spec: str) -> bool:
    try:
        format(sample, spec)
    except ValueError:
        return False
    return True


def attribute_name(node: ast.Attribute) -> str:
    if node.attr.startswith("__") and not node.attr.endswith("__"):
        raise UnsupportedError(f"it uses {node.attr}, a name that Python changes within a class")
    return node.attr
