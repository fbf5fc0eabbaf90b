"""Translating expressions."""

import ast
import builtins
import math
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from neurolab.jit.python import syntax
from neurolab.jit.python.arithmetic import number_value
from neurolab.jit.python.attributes import Super, is_plain_tuple
from neurolab.jit.python.builder import (
    NOTHING,
    DeadEndError,
    Value,
    items_of,
    static,
    truth_value,
    tuple_value,
)
from neurolab.jit.python.frames import Binding, Bound, Closure, Frame, Function, Merge, Path
from neurolab.jit.python.intrinsics import Intrinsics
from neurolab.jit.python.kinds import MESSAGE, Maybe, Reference, UnsupportedError
from neurolab.jit.python.library.lists import list_of
from neurolab.jit.python.library.mappings import Dict, Record, Set
from neurolab.jit.python.library.sequences import Slice, walk

# These go through all of a generator at once, so it can be worked out in advance as a list.
_CONSUMERS = (sum, min, max, list, tuple, sorted, set, deque)
_STOPPERS = (any, all, next)
_WORDS = {
    ast.GeneratorExp: "keeps a generator for later",
    ast.Yield: "has a generator function",
    ast.YieldFrom: "has a generator function",
    ast.With: "has `with`",
    ast.Nonlocal: "has `nonlocal`",
    ast.ClassDef: "defines a class inside a function",
}


class Expressions(Intrinsics):
    """Adds expressions. Each kind of node has a method `_on_NAME`."""

    def visit(self, node: Any) -> Any:
        frame = self.frames[-1]
        outer, frame.node = frame.node, node
        if frame.function.is_users:
            self.place = frame.function.file, node.lineno
        if (translate := getattr(self, f"_on_{type(node).__name__}", None)) is None:
            raise UnsupportedError(
                f"it {_WORDS.get(type(node), 'has syntax that is not compiled')}"
            )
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
        yes, no = (
            [Path(block, dict(self.frame.variables))] if block else [] for block in self.fork(flag)
        )
        return yes, no

    def unpacked(self, value: Value, count: int) -> Sequence[Value]:
        """Return the items of a tuple, list or array that must have just that many."""
        if is_plain_tuple(value := self.present(value)):
            return items_of(value) if len(items_of(value)) == count else self.fail()
        items = self.call_python(walk, [value])
        length = self.call_special(items, "length")
        self.fail_if(self.truth(self.compare(ast.NotEq, length, number_value(count))))
        return [self.call_special(items, "item_at", number_value(at)) for at in range(count)]

    def briefly(self, node: ast.expr, is_nested: bool = False) -> Value:
        """Translate a value that is only read, so that a list display can become a tuple."""
        if not isinstance(node, ast.List) or any(
            isinstance(each, ast.Starred) for each in node.elts
        ):
            return self.visit(node)
        return tuple_value(
            [self.briefly(each, True) if is_nested else self.visit(each) for each in node.elts]
        )

    def closure_for(self, definition: syntax.Definition) -> Value:
        signature, outer = definition.args, self.frame.function
        positional = [*signature.posonlyargs, *signature.args]
        pairs = [
            *zip(
                positional[len(positional) - len(signature.defaults) :],
                signature.defaults,
                strict=True,
            ),
            *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
        ]
        defaults = {each.arg: self.visit(default) for each, default in pairs if default}
        function = Function(
            definition, outer.file, outer.names, outer.cells, outer.is_users, defaults
        )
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
            found = path.variables.get(name)
            binding = found.read(self) if isinstance(found, Merge) else found
            if binding and isinstance(binding.value.kind, Maybe):
                path.variables[name] = Binding(self.split_maybe(binding.value)[1])

    def _value_on(self, branches: Sequence[tuple[list[Path], Any]]) -> Value:
        """Follow each group of paths to the value of its expression, and bring them together."""
        frame, paths = self.frame, []
        for starts, outcome in branches:
            with suppress(DeadEndError):
                frame.arrive(self, starts)
                frame.variables[" "] = Binding(
                    outcome if isinstance(outcome, Value) else self.visit(outcome)
                )
                paths.append(frame.leave(self))
        frame.arrive(self, paths)
        return self._read(frame.variables.pop(" "))

    def _read(self, found: Binding | Merge | None) -> Value:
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
                self.visit(each.value)
        return Value(MESSAGE)

    def _on_Name(self, node: ast.Name) -> Value:
        frame: Frame | None = self.frame
        while frame:
            if node.id in syntax.local_names(frame.function.definition):
                return self._read(frame.variables.get(node.id))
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
        rest = syntax.remembered(
            node,
            "rest",
            lambda: (
                ast.copy_location(ast.BoolOp(node.op, node.values[1:]), node)
                if node.values[2:]
                else node.values[1]
            ),
        )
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
                right = (
                    self.briefly(operand)
                    if kind in (ast.In, ast.NotIn) and is_last
                    else self.visit(operand)
                )
                left, result = right, self.compare(kind, left, right)
                if is_last and not branches:
                    return result
                yes, no = (
                    ([], [self.frame.leave(self)]) if is_last else self.split(self.truth(result))
                )
                branches.append((no, result))
                self.frame.arrive(self, yes)
        return self._value_on(branches)

    def _on_Tuple(self, node: ast.Tuple) -> Value:
        return tuple_value(self._arguments(node.elts))

    def _on_List(self, node: ast.List) -> Value:
        if not any(isinstance(each, ast.Starred) for each in node.elts):
            return self.call_python(list_of, [self.visit(each) for each in node.elts])
        return self._filled(self.call_python(list_of, []), node.elts, "append", "extend")

    def _on_Set(self, node: ast.Set) -> Value:
        return self._filled(self.call_python(Set, []), node.elts, "add", "update")

    def _filled(self, made: Value, nodes: Sequence[ast.expr], one: str, several: str) -> Value:
        for each in nodes:
            is_starred = isinstance(each, ast.Starred)
            value = self.visit(each.value if isinstance(each, ast.Starred) else each)
            self.call_special(made, several if is_starred else one, value)
        return made

    def _on_Dict(self, node: ast.Dict) -> Value:
        if None in node.keys:
            raise UnsupportedError("it unpacks a dict with **")
        pairs = [
            (self.visit(key), self.visit(value))
            for key, value in zip(node.keys, node.values, strict=True)
        ]
        are_words = all(
            isinstance(key, ast.Constant) and isinstance(key.value, str) for key in node.keys
        )
        if not (pairs and are_words) or id(node) in self.inference.general_dicts:
            made = self.call_python(Dict, [])
            for key, value in pairs:
                self.set_item(made, key, value)
            return made
        made = self.new_instance(Record)
        assert isinstance(made.kind, Reference)
        order = tuple(dict.fromkeys(key.constant for key, _ in pairs))
        self.inference.note_keys(made.kind, {order}, {id(node)})
        for key, value in pairs:
            self.write_field(made, key.constant, value)
        return made

    def _on_Lambda(self, node: ast.Lambda) -> Value:
        return self.closure_for(node)

    def _on_ListComp(self, node: ast.ListComp) -> Value:
        return self._comprehension(node, "list")

    def _on_SetComp(self, node: ast.SetComp) -> Value:
        return self._comprehension(node, "set")

    def _on_DictComp(self, node: ast.DictComp) -> Value:
        return self._comprehension(node, "dict")

    def _comprehension(
        self, node: syntax.Comprehension, use: str, rest: Sequence[ast.expr] = ()
    ) -> Value:
        arguments = [self.briefly(node.generators[0].iter), *map(self.visit, rest)]
        return self.call(self.closure_for(syntax.loop_for(node, use)), arguments)

    def _on_Call(self, node: ast.Call) -> Value:
        callee = self.visit(node.func)
        target, nodes = callee.constant, node.args
        if (
            isinstance(node.func, ast.Name)
            and node.func.id == "print"
            and not isinstance(target, Closure)
        ):
            return self._print(node)
        if target is super:
            return self._super(node)
        if target is dict and node.keywords and not nodes:
            return self.visit(syntax.dict_for(node))
        arguments: list[Value] = []
        if nodes and (generator := self._generator_in(nodes[0])):
            if any(target is each for each in _STOPPERS):
                return self._comprehension(generator, target.__name__, nodes[1:])
            original = getattr(target, "__wrapped__", target)
            if any(original is each for each in _CONSUMERS) or getattr(
                target, "name", getattr(target, "__name__", "")
            ) in ("extend", "join"):
                arguments, nodes = [self._comprehension(generator, "list")], nodes[1:]
        is_numpy = self._is_from_numpy(target)
        arguments += self._arguments(nodes, callee, is_numpy)
        if any(each.arg is None for each in node.keywords):
            raise UnsupportedError("it unpacks a dict with **")
        keywords = {str(each.arg): self.visit(each.value) for each in node.keywords}
        if self.frame.function.is_users:
            self.place = self.frame.function.file, node.lineno
        return self.call(callee, arguments, keywords)

    def _is_from_numpy(self, target: Any) -> bool:
        module = str(getattr(target, "__module__", ""))
        return type(target).__name__ == "ufunc" or (
            module.startswith("numpy") and "random" not in module
        )

    def _generator_in(self, node: ast.expr) -> ast.GeneratorExp | None:
        match node:
            case ast.GeneratorExp():
                return node
            case ast.Call(ast.Name("map" | "filter") as name, [_, _], []):
                if (function := self.visit(name).constant) in (map, filter):
                    return syntax.generator_for(node, function is filter)
        return None

    def _arguments(
        self, nodes: Sequence[ast.expr], callee: Value = NOTHING, is_numpy: bool = False
    ) -> list[Value]:
        values: list[Value] = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                values.append(self.briefly(node, True) if is_numpy else self.visit(node))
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
            function, hidden = getattr(self._classes(target.instance)[0], target.name), 1
        elif isinstance(target, type):
            function, hidden = (
                getattr(target, "__new__" if issubclass(target, tuple) else "__init__"),
                1,
            )
        code = getattr(function, "__code__", None)
        if code is None or code.co_flags & 4 or function.__defaults__:
            raise UnsupportedError(
                "it unpacks a list with *, where the number of items is not plain"
            )
        return code.co_argcount - hidden

    def _print(self, node: ast.Call) -> Value:
        """Print nothing, but make the calls among the arguments, which may change the world."""
        waiting: list[ast.expr] = list(node.args)
        while waiting:
            match each := waiting.pop(0):
                case ast.JoinedStr(values=parts) | ast.Tuple(elts=parts):
                    waiting[:0] = parts
                case ast.FormattedValue(value=inner) | ast.Starred(value=inner):
                    waiting.insert(0, inner)
                case ast.BinOp(left, ast.Add() | ast.Mod(), right):
                    waiting[:0] = left, right
                case ast.Call(ast.Name("str" | "repr"), parts) | ast.Call(
                    ast.Attribute(ast.Constant()), parts
                ):
                    waiting[:0] = parts
                case _ if any(
                    isinstance(inner, ast.Call | ast.NamedExpr) for inner in ast.walk(each)
                ):
                    self.visit(each)
        return NOTHING

    def _super(self, node: ast.Call) -> Value:
        if node.args:
            cls, instance = map(self.visit, node.args)
            return static(Super(instance, cls.constant))
        function = self.frame.function
        first = syntax.parameters_of(function.definition)[0].arg
        return static(
            Super(self._read(self.frame.variables.get(first)), function.cells["__class__"])
        )


def attribute_name(node: ast.Attribute) -> str:
    if node.attr.startswith("__") and not node.attr.endswith("__"):
        raise UnsupportedError(f"it uses {node.attr}, a name that Python changes within a class")
    return node.attr
