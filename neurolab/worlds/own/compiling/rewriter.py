"""One of a user's functions, rewritten as a plain function of a record, which Numba can compile.

It gains a first argument, the world's record. Lines keep their numbers, so that an
error points into the user's own file.
"""

import ast
import builtins
import copy
import inspect
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab.jit.records import array_in, fitting
from neurolab.worlds.own.causes import RANDOM_ADVICE
from neurolab.worlds.own.compiling import replacements, runtime
from neurolab.worlds.own.compiling.outside import NOT_COMPILED, OutsideError, compiled_form
from neurolab.worlds.own.compiling.scope import NOTHING, Scope
from neurolab.worlds.own.compiling.syntax import (
    WORLD,
    as_list,
    bound_names,
    is_super,
    replaced_after_start,
    statement_at,
    the_record,
)
from neurolab.worlds.own.layout import Field, not_set_in_start
from neurolab.worlds.own.script import MOST_LOOPS

if TYPE_CHECKING:
    from neurolab.worlds.own.compiling.translate import Translation

_UNSUPPORTED = {
    ast.Try: "try",
    ast.With: "with",
    ast.Global: "global",
    ast.Lambda: "lambda",
    ast.Yield: "yield",
    ast.YieldFrom: "yield",
    ast.ClassDef: "a class inside a method",
    ast.Import: "an import inside a method",
    ast.ImportFrom: "an import inside a method",
    ast.Delete: "del",
    ast.Match: "match",
    ast.JoinedStr: "formatted text",
    ast.Set: "a set",
    ast.SetComp: "a set",
    ast.DictComp: "a dict",
}
_COUNT_A_TURN = (f"{WORLD}._turns_ += 1", f"if {WORLD}._turns_ > {MOST_LOOPS}: raise ValueError")


class Rewriter(ast.NodeTransformer):
    """Rewrites one function, and has `whole` translate those that it calls."""

    def __init__(
        self,
        whole: "Translation",
        function: Any,
        definition: ast.FunctionDef,
        worlds: frozenset[str],
    ) -> None:
        self._whole, self._script, self._fields = whole, whole.script, whole.layout.fields
        self._definition = copy.deepcopy(definition)
        self._scope = Scope(whole.script, whole.layout, function, definition, worlds)
        self._temporaries = 0

    def rewritten(self) -> ast.FunctionDef:
        definition = self.visit(self._definition)
        definition.args.posonlyargs = []
        definition.args.args.insert(0, ast.arg(WORLD))
        return definition

    def visit(self, node: ast.AST) -> Any:
        if words := _UNSUPPORTED.get(type(node)):
            raise self._scope.mistake(node, f"{words} cannot be compiled.", NOT_COMPILED)
        result = super().visit(node)
        for each in result if isinstance(result, list) else [result]:
            if not hasattr(each, "lineno"):
                ast.copy_location(each, node)
        return result

    # Statements

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        if node is not self._definition:
            raise self._scope.mistake(
                node, "a function inside another cannot be compiled.", "Move it out."
            )
        arguments = node.args
        arguments.args = arguments.posonlyargs + arguments.args
        for argument in ast.walk(arguments):
            if isinstance(argument, ast.arg):
                argument.annotation = None
        node.decorator_list, node.returns = [], None
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        is_print = (
            isinstance(node.value, ast.Call) and getattr(node.value.func, "id", "") == "print"
        )
        return ast.Pass() if is_print else self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> Any:
        """The episode is played again as Python, which gives the real exception."""
        return ast.Raise(ast.Name("ValueError", ast.Load()))

    def visit_Assert(self, node: ast.Assert) -> Any:
        return ast.Assert(self.visit(node.test))

    def visit_For(self, node: ast.For) -> Any:
        node.iter = as_list(node.iter)
        return self._counted(node)

    def visit_While(self, node: ast.While) -> Any:
        return self._counted(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        if node.value is None:
            return ast.Pass()
        return self.visit(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_Assign(self, node: ast.Assign) -> Any:
        stores: list[ast.stmt] = []
        is_to_part = isinstance(node.targets[0], ast.Subscript)
        value = self._detached(as_list(node.value) if is_to_part else node.value)
        targets = [self._target(each, stores) for each in node.targets]
        return [ast.Assign(targets, value), *stores]

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        target, field = node.target, self._scope.field_of(node.target)
        if field and field.shape and not isinstance(node.op, ast.Pow | ast.MatMult):
            array = self._temporary()
            return [
                ast.Assign([ast.Name(array, ast.Store())], self._array(field)),
                ast.AugAssign(
                    ast.Name(array, ast.Store()),
                    node.op,
                    self._fitting(field, self.visit(node.value)),
                ),
            ]
        is_state = isinstance(target, ast.Attribute) or self._scope.list_around(target)
        if is_state or isinstance(node.op, ast.Pow | ast.MatMult):
            before = copy.deepcopy(target)
            before.ctx = ast.Load()
            value = ast.copy_location(ast.BinOp(before, node.op, node.value), node)
            return self.visit(ast.copy_location(ast.Assign([target], value), node))
        return self.generic_visit(node)

    # Expressions

    def visit_Name(self, node: ast.Name) -> Any:
        if node.id in self._scope.locals:
            return node
        return self._outside(node, self._scope.resolve(node))

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if not self._scope.is_world(node.value):
            value = self._scope.resolve(node)
            return self.generic_visit(node) if value is NOTHING else self._outside(node, value)
        if field := self._fields.get(node.attr):
            return self._array(field) if field.shape else node
        if node.attr == "random":
            return the_record()
        member = self._scope.member(node)
        if isinstance(member, property):
            return self._call_own(node, member.fget, [node.value], [])
        if callable(member):
            advice = f"Did you mean self.{node.attr}()?"
            raise self._scope.mistake(node, f"self.{node.attr} is a method, not a value.", advice)
        return self._outside(node, member)

    def visit_Call(self, node: ast.Call) -> Any:
        callee = node.func
        if isinstance(callee, ast.Attribute) and (
            self._scope.is_world(callee.value) or is_super(callee.value)
        ):
            member = self._scope.member(callee)
            if isinstance(member, staticmethod):
                return self._call_own(node, member.__func__, node.args, node.keywords)
            me = ast.Name(min(self._scope.worlds), ast.Load())
            return self._call_own(node, member, [me, *node.args], node.keywords)
        function = self._scope.resolve(callee)
        if function is NOTHING and isinstance(callee, ast.Attribute):
            return self._method_call(node, callee)
        if self._script.definition_of(function):
            return self._call_own(node, function, node.args, node.keywords)
        if any(function is each for each in (enumerate, zip, sum, min, max, sorted)):
            node.args = list(map(as_list, node.args))
        if any(function is each for each in (bool, int, float)):  # elsewhere they are a dtype
            return ast.Call(callee, list(map(self.visit, node.args)), [])
        if function is dict and not node.args:
            keys: list[ast.expr | None] = [ast.Constant(each.arg) for each in node.keywords]
            values = [each.value for each in node.keywords]
            return self.visit(ast.copy_location(ast.Dict(keys, values), node))
        if (function is tuple or function is list) and len(node.args) == 1:
            return self.visit(self._listed(node.args[0]))
        return self.generic_visit(node)

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> Any:
        """As a function with a plain loop. Around a comprehension, Numba drops stores to arrays."""
        items, own = self._temporary(), set(bound_names(node))
        self._scope.locals.add(items)
        add = ast.Attribute(ast.Name(items, ast.Load()), "append", ast.Load())
        body: ast.stmt = ast.Expr(ast.Call(add, [node.elt], []))
        for each in reversed(node.generators):
            for condition in reversed(each.ifs):
                body = ast.If(condition, [body], [])
            body = ast.copy_location(ast.For(each.target, each.iter, [body], []), node)
        used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        names = [WORLD, *sorted(used & self._scope.locals - own)]
        function = statement_at(
            node, f"def listed({', '.join(names)}): {items} = []; return {items}"
        )
        function.body.insert(1, self.visit(ast.fix_missing_locations(body)))
        return self._call(
            self._whole.define(function), *(ast.Name(each, ast.Load()) for each in names)
        )

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        return self.visit_ListComp(node)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        if isinstance(node.op, ast.Add) and self._scope.is_list(node):
            # A list in the state is kept as an array, which + would add up instead of joining.
            node.left, node.right = self._listed(node.left), self._listed(node.right)
        self.generic_visit(node)
        if isinstance(node.op, ast.MatMult):
            return self._call(replacements.dot, node.left, node.right)
        if not isinstance(node.op, ast.Pow):
            return node
        if ast.dump(node.right) == ast.dump(ast.Constant(2)):
            return self._call(replacements.square, node.left)
        if isinstance(node.right, ast.UnaryOp):  # 10 ** -3 is not a whole number
            node.right = self._call(float, node.right)
        return self._call(replacements.power, node.left, node.right)

    def visit_Dict(self, node: ast.Dict) -> Any:
        """The dict that `score` returns becomes an array, with infinity for what it lacks."""
        results = self._whole.results
        given = {
            getattr(key, "value", None): each
            for key, each in zip(node.keys, node.values, strict=True)
        }
        if not given.keys() <= set(results):
            cause = "a dict cannot be compiled, except for the one that score returns."
            advice = f"That one always has the keys {', '.join(results)}. {NOT_COMPILED}"
            raise self._scope.mistake(node, cause, advice)
        values = [
            self.visit(given[name]) if name in given else ast.Constant(np.inf) for name in results
        ]
        return self._call(runtime.results, ast.Tuple(values, ast.Load()))

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if isinstance(node.slice, ast.Constant) and node.slice.value in self._whole.results:
            node.slice = ast.Constant(self._whole.results.index(node.slice.value))
        return self.generic_visit(node)

    # The world's state

    def _array(self, field: Field) -> ast.expr:
        return self._call(array_in, the_record(), ast.Constant(field.name))

    def _fitting(self, field: Field, value: ast.expr) -> ast.expr:
        if field.kind is float:
            return value
        return self._call(fitting, the_record(), ast.Constant(field.name), value)

    def _target(self, node: ast.expr, stores: list[ast.stmt]) -> ast.expr:
        """A place for a value. State gets it from there, by a statement added to `stores`."""
        if isinstance(node, ast.Tuple | ast.List):
            return ast.Tuple([self._target(each, stores) for each in node.elts], ast.Store())
        field = self._scope.field_of(node) or self._scope.list_around(node)
        if field is None:
            if isinstance(node, ast.Attribute) and self._scope.is_world(node.value):
                raise not_set_in_start(self._script, node.lineno, node.attr, self._whole.layout)
            return self.visit(node)
        name = self._temporary()
        value = self._fitting(field, ast.Name(name, ast.Load()))
        if isinstance(node, ast.Attribute) and field.shape:
            stores.append(ast.Expr(self._call(runtime.fill, self._array(field), value)))
        else:
            stores.append(ast.Assign([self.visit(node)], value))
        return ast.Name(name, ast.Store())

    def _detached(self, node: ast.expr) -> ast.expr:
        """`old = self.a; self.a = new` must leave `old` alone, though state is kept in place."""
        if isinstance(node, ast.Tuple):
            return ast.Tuple([self._detached(each) for each in node.elts], ast.Load())
        field, value = self._scope.field_of(node), self.visit(node)
        if field and field.shape and field.name in replaced_after_start(self._script):
            return ast.Call(ast.Attribute(value, "copy", ast.Load()), [], [])
        return value

    # Calls, and names from outside the function

    def _method_call(self, node: ast.Call, callee: ast.Attribute) -> ast.expr:
        arguments = [self.visit(each) for each in node.args]
        keywords = [self.visit(each) for each in node.keywords]
        if callee.attr in ("uniform", "normal"):
            self.visit(callee.value)  # raises for a generator of the user's own
            call = self._call(getattr(runtime, callee.attr), the_record(), *arguments)
            call.keywords = keywords
            return call
        if getattr(callee.value, "attr", "") == "random":
            raise self._scope.mistake(node, f"self.random has no {callee.attr}.", RANDOM_ADVICE)
        if callee.attr == "dot":
            return self._call(replacements.dot, self.visit(callee.value), *arguments)
        return ast.Call(self.visit(callee), arguments, keywords)

    def _call_own(
        self, node: ast.expr, function: Any, arguments: list[ast.expr], keywords: list[ast.keyword]
    ) -> ast.expr:
        worlds: Iterable[str] = ()
        if self._script.definition_of(function):
            signature = inspect.signature(function)
            try:
                has_stars = any(isinstance(each, ast.Starred) for each in arguments)
                bind = signature.bind_partial if has_stars else signature.bind
                given = bind(*arguments, **{each.arg or "": each.value for each in keywords})
            except TypeError as error:
                advice = f"It is defined as {function.__name__}{signature}."
                raise self._scope.mistake(node, f"{error}.", advice) from None
            worlds = (name for name, each in given.arguments.items() if self._scope.is_world(each))
        name = self._whole.function(function, frozenset(worlds), node.lineno)
        arguments = [the_record(), *map(self.visit, arguments)]
        return ast.Call(ast.Name(name, ast.Load()), arguments, list(map(self.visit, keywords)))

    def _outside(self, node: ast.expr, value: Any) -> ast.expr:
        try:
            value = compiled_form(ast.unparse(node), value)
        except OutsideError as error:
            raise self._scope.mistake(node, *error.args) from None
        if value is None or isinstance(value, bool | int | float | str):
            return ast.Constant(value)
        if getattr(builtins, getattr(node, "id", ""), None) is value:
            return node
        return ast.Name(self._whole.name_for(value), ast.Load())

    def _call(self, function: Any, *arguments: ast.expr) -> ast.Call:
        return ast.Call(ast.Name(self._whole.name_for(function), ast.Load()), list(arguments), [])

    def _listed(self, values: ast.expr) -> ast.expr:
        """As `[item for item in values]`."""
        item = self._temporary()
        self._scope.locals.add(item)
        loop = ast.comprehension(ast.Name(item, ast.Store()), values, [], 0)
        return ast.copy_location(ast.ListComp(ast.Name(item, ast.Load()), [loop]), values)

    def _counted(self, loop: ast.For | ast.While) -> ast.stmt:
        self.generic_visit(loop)
        loop.body[:0] = [statement_at(loop, text) for text in _COUNT_A_TURN]
        return loop

    def _temporary(self) -> str:
        self._temporaries += 1
        return f"_part_{self._temporaries}"
