"""Small questions about Python's syntax trees, and pieces to build them from."""

import ast
from collections.abc import Iterable
from typing import Any

from neurolab.worlds.own.script import Script

WORLD = "_world_"  # the argument that holds the episode's record


def statement_at(place: ast.AST, text: str) -> Any:
    statement = ast.parse(text).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement


def the_record() -> ast.Name:
    return ast.Name(WORLD, ast.Load())


def as_list(node: ast.expr) -> ast.expr:
    """A loop can go through a list that mixes whole numbers with others, but not such a tuple."""
    if isinstance(node, ast.Tuple):
        return ast.copy_location(ast.List(node.elts, ast.Load()), node)
    return node


def is_super(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "super"


def bound_names(definition: ast.AST) -> Iterable[str]:
    for node in ast.walk(definition):
        if isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def replaced_after_start(script: Script) -> set[str]:
    """The attributes that a method other than `start` gives a new value with `=`."""
    nodes = [node for tree in script.trees.values() for node in ast.walk(tree)]
    methods = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    return {
        node.attr
        for method in methods
        if method.name != "start"
        for statement in ast.walk(method)
        if isinstance(statement, ast.Assign)
        for node in ast.walk(statement)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
    }
