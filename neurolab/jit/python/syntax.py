"""Questions about syntax trees, and the loops that comprehensions stand for."""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

Definition = ast.FunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# For each use of a comprehension: what comes first, what is done with each value, and the answer.
_LOOP_PARTS = {
    "list": ("[]", "_result_.append(_value_)", "_result_"),
    "set": ("{*()}", "_result_.add(_value_)", "_result_"),
    "dict": ("{}", "_result_[_value_[0]] = _value_[1]", "_result_"),
    "any": ("None", "if _value_: return True", "False"),
    "all": ("None", "if not _value_: return False", "True"),
    "next": ("None", "return _value_", "_rest_[0]"),
    "extend": ("_rest_[0]", "_result_.append(_value_)", "None"),
}


def remembered(node: ast.AST, name: str, make: Any) -> Any:
    """Return `make()`, which is worked out only once for a node and then kept on it."""
    notes = vars(node).setdefault("_notes", {})
    if name not in notes:
        notes[name] = make()
    return notes[name]


@cache
def tree_of_file(path: str) -> ast.Module:
    return ast.parse(Path(path).read_text("utf-8"))


def definition_in(tree: ast.Module, code: CodeType) -> Definition | None:
    """Find the definition that some code was compiled from, unless several could be meant."""

    def index() -> dict[tuple[str, int], list[Definition]]:
        found: dict[tuple[str, int], list[Definition]] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef):
                first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                found.setdefault((node.name, first), []).append(node)
            elif isinstance(node, ast.Lambda):
                found.setdefault(("<lambda>", node.lineno), []).append(node)
        return found

    matches = remembered(tree, "definitions", index).get((code.co_name, code.co_firstlineno), [])
    return matches[0] if len(matches) == 1 else None


def assigned_names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Yield the names that some code gives values to, leaving out those of inner functions."""
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.FunctionDef | ast.MatchAs) and node.name:
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        if not isinstance(node, _SCOPES):
            yield from assigned_names(ast.iter_child_nodes(node))


def parameters_of(definition: Definition) -> list[ast.arg]:
    arguments = definition.args
    return [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]


def local_names(definition: Definition) -> frozenset[str]:
    def find() -> frozenset[str]:
        body = definition.body if isinstance(definition.body, list) else [definition.body]
        parameters = [*parameters_of(definition), *filter(None, [definition.args.vararg])]
        return frozenset([*assigned_names(body), *(each.arg for each in parameters)])

    return remembered(definition, "locals", find)


def loop_for(node: Comprehension, use: str) -> ast.FunctionDef:
    """Rewrite a comprehension as a function whose argument is its outermost iterable."""

    def write() -> ast.FunctionDef:
        first, turn, answer = _LOOP_PARTS[use]
        text = f"def loop(_items_, *_rest_):\n _result_ = {first}\n {turn}\n return {answer}"
        function = ast.parse(text).body[0]
        assert isinstance(function, ast.FunctionDef)
        for each in ast.walk(function):
            ast.copy_location(each, node)
        value: ast.expr
        if isinstance(node, ast.DictComp):
            value = ast.Tuple([node.key, node.value], ast.Load())
        else:
            value = node.elt
        assignment = ast.Assign([ast.Name("_value_", ast.Store())], value)
        body: list[ast.stmt] = [assignment, function.body[1]]
        for clause in reversed(node.generators):
            for test in reversed(clause.ifs):
                body = [ast.If(test, body, [])]
            items = ast.Name("_items_", ast.Load()) if clause is node.generators[0] else clause.iter
            body = [ast.For(clause.target, items, body, [])]
        function.body[1] = body[0]
        return ast.fix_missing_locations(function)

    return remembered(node, use, write)


def generator_for(call: ast.Call, is_filter: bool) -> ast.GeneratorExp:
    """Write `map(f, items)` or `filter(f, items)` as a generator expression."""

    def write() -> ast.GeneratorExp:
        function, items = call.args
        each = ast.Name("_each_", ast.Load())
        is_none = isinstance(function, ast.Constant) and function.value is None
        applied = each if is_none else ast.Call(function, [each], [])
        clause = ast.comprehension(ast.Name("_each_", ast.Store()), items, [applied] * is_filter, 0)
        made = ast.copy_location(ast.GeneratorExp(each if is_filter else applied, [clause]), call)
        return ast.fix_missing_locations(made)

    return remembered(call, "generator", write)


def dict_for(call: ast.Call) -> ast.Dict:
    """Write `dict(a=1)` with braces."""

    def write() -> ast.Dict:
        keys = [ast.Constant(each.arg) if each.arg else None for each in call.keywords]
        made = ast.Dict(list(keys), [each.value for each in call.keywords])
        return ast.fix_missing_locations(ast.copy_location(made, call))

    return remembered(call, "dict", write)


def has_star(nodes: Iterable[ast.expr]) -> bool:
    return any(isinstance(each, ast.Starred) for each in nodes)


def without_first_operand(node: ast.BoolOp) -> ast.expr:
    """Return `b or c` for `a or b or c`, and likewise for `and`."""
    if len(node.values) == 2:
        return node.values[1]
    rest = ast.BoolOp(node.op, node.values[1:])
    return remembered(node, "rest", lambda: ast.copy_location(rest, node))
