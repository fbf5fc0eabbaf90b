"""Python with neurolab's own `math`, which is what a compiled world must agree with to the bit.

The system's `sin` and `**`, and the order in which NumPy adds numbers up, differ between computers.
Compiled worlds use ours, so that a seed gives the same run everywhere. Against the system's, a
chaotic world would seem to be miscompiled when it is not.
"""

import ast
import math
import operator
from collections.abc import Callable
from functools import reduce, wraps
from numbers import Real
from types import ModuleType
from typing import Any

import numpy as np

from neurolab.jit import exact_math as exact
from neurolab.jit.sigmoid import WIDEST, quick_exp

# A world's code calls these in place of some operators. They act only in an exact copy.
HOOKS: dict[str, Any] = {
    "_power_": operator.pow,
    "_matrix_product_": operator.matmul,
    "_exponent_": lambda exponent: exponent,
    "_summing_": lambda owner: owner,
}


class _WithHooks(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        hook = {ast.Pow: "_power_", ast.MatMult: "_matrix_product_"}.get(type(node.op))
        return _call(hook, node, node.left, node.right) if hook else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow):
            node.value = _call("_exponent_", node.value, node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr in _SUMMING:
            node.func.value = _call("_summing_", node.func.value, node.func.value)
        return node


def _call(hook: str, place: ast.expr, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(hook, ast.Load()), list(arguments), []), place)


def with_hooks(tree: ast.Module) -> ast.Module:
    return ast.fix_missing_locations(_WithHooks().visit(tree))


def _of_math(original: Any, own: Callable[..., float]) -> Any:
    @wraps(original)
    def call(*numbers: Any) -> float:
        original(*numbers)  # it raises the errors
        return own(*map(float, numbers))

    return call


def _of_numpy(own: Callable[..., float]) -> Any:
    def call(*arrays: Any) -> Any:
        if all(isinstance(each, Real) for each in arrays):
            return np.float64(own(*map(float, arrays)))
        each = np.frompyfunc(lambda *numbers: own(*map(float, numbers)), len(arrays), 1)
        return np.asarray(each(*arrays), float)[()]

    return call


def _log(x: float, base: float | None = None) -> float:
    return exact.log(x) if base is None else exact.log(x) / exact.log(base)


def _hypot(*sides: float) -> float:
    return math.sqrt(_sum((side * side for side in sides), 0.0))


def _dist(p: Any, q: Any) -> float:
    return _hypot(*(float(one) - float(other) for one, other in zip(p, q, strict=True)))


def _power(base: Any, exponent: Any) -> Any:
    usual = base**exponent
    if type(usual) is float and isinstance(base, Real) and isinstance(exponent, Real):
        return exact.power(float(base), float(exponent))
    if getattr(usual, "dtype", None) == np.float64:
        return _of_numpy(exact.power)(base, exponent)
    return usual


class _Exponent:
    """Wraps the right operand of **=, so that `exact.power` calculates the result."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __rpow__(self, base: Any) -> Any:
        return _power(base, self._value)

    def __array_ufunc__(self, ufunc: Any, method: str, base: Any, _: Any, out: Any = None) -> Any:
        result = _power(base, self._value)
        if out is None:
            return result
        np.copyto(out[0], result, casting="same_kind")
        return out[0]


def _sum(iterable: Any, start: Any = 0) -> Any:
    """Add from left to right. Python's own `sum` compensates for rounding from 3.12 on."""
    return reduce(operator.add, iterable, start)


def _array_sum(a: Any, axis: Any = None, keepdims: bool = False) -> Any:
    array = np.asarray(a)
    if array.dtype != np.float64 or not array.size:
        return np.sum(array, axis, keepdims=keepdims)
    total = np.cumsum(array, axis).take(-1, axis or 0) + 0.0
    return np.expand_dims(total, axis or 0) if keepdims else total


def _mean(a: Any, axis: Any = None, keepdims: bool = False) -> Any:
    array = np.asarray(a, float)
    return _array_sum(array, axis, keepdims) / (array.size if axis is None else array.shape[axis])


def _var(a: Any, axis: Any = None) -> Any:
    gaps = np.asarray(a, float) - _mean(a, axis, axis is not None)
    return _mean(gaps * gaps, axis)


def _std(a: Any, axis: Any = None) -> Any:
    return np.sqrt(_var(a, axis))


def _dot(a: Any, b: Any) -> Any:
    usual, left, right = np.dot(a, b), np.asarray(a), np.asarray(b)
    if usual.dtype != np.float64 or not (left.ndim and right.ndim):
        return usual
    if right.ndim == 1:
        return _array_sum(left * right, -1)
    return _array_sum(left[..., None] * right, -2)


def _matrix_product(a: Any, b: Any) -> Any:
    return _dot(a, b) if np.ndarray in (type(a), type(b)) else a @ b


def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    array = np.asarray(x, float)
    if ord is None or ord == 2:
        return np.sqrt(_array_sum(array * array, axis, keepdims))
    if ord == 1:
        return _array_sum(abs(array), axis, keepdims)
    return np.linalg.norm(x, ord, axis, keepdims)


_SUMMING = {"sum": _array_sum, "mean": _mean, "var": _var, "std": _std, "dot": _dot}


class _Summing:
    """A proxy for an array, whose summing methods add up in the same way as compiled code does."""

    def __init__(self, array: np.ndarray) -> None:
        self._array = array

    def __getattr__(self, name: str) -> Any:
        return lambda *arguments, **keywords: _SUMMING[name](self._array, *arguments, **keywords)


_EXACT: dict[Any, Any] = {
    **{
        getattr(math, name): _of_math(getattr(math, name), getattr(exact, name))
        for name in exact.UNARY
    },
    **{getattr(np, name): _of_numpy(getattr(exact, name)) for name in exact.UNARY},
    **{getattr(np, name): function for name, function in _SUMMING.items()},
    math.log: _of_math(math.log, _log),
    math.atan2: _of_math(math.atan2, exact.atan2),
    math.pow: _of_math(math.pow, exact.power),
    math.hypot: _of_math(math.hypot, _hypot),
    math.dist: _dist,
    np.arctan2: _of_numpy(exact.atan2),
    np.hypot: _of_numpy(_hypot),
    np.power: lambda base, exponent: _power(np.asarray(base)[()], np.asarray(exponent)[()]),
    np.matmul: _dot,
    np.linalg.norm: _norm,
}
_EXACT_BY_ID = {id(original): own for original, own in _EXACT.items()}
_MODULES = ("math", "numpy", "numpy.linalg")
_EXACT_BUILTINS = {
    "_power_": _power,
    "_matrix_product_": _matrix_product,
    "_exponent_": _Exponent,
    "_summing_": lambda owner: _Summing(owner) if type(owner) is np.ndarray else owner,
    "pow": _power,
    "sum": _sum,
    "print": lambda *values, **options: None,  # the user has seen all of it already
}

ExactMaths = Callable[[Any], Any]  # gives the exact form of a function or a module


def _exact_maths(by_id: dict[int, Any]) -> ExactMaths:
    modules: dict[int, ModuleType] = {}

    def exact_form(value: Any) -> Any:
        if not (isinstance(value, ModuleType) and value.__name__ in _MODULES):
            return by_id.get(id(value), value)
        if id(value) not in modules:
            module = modules[id(value)] = ModuleType(value.__name__)
            vars(module).update({name: exact_form(each) for name, each in vars(value).items()})
        return modules[id(value)]

    return exact_form


def _exp_of_brains(x: float) -> float:
    return exact.exp(x) if x > WIDEST else quick_exp(x)


WORLD_MATHS = _exact_maths(_EXACT_BY_ID)
BRAIN_MATHS = _exact_maths(_EXACT_BY_ID | {id(math.exp): _of_math(math.exp, _exp_of_brains)})


def make_exact(
    built_in: dict[str, Any], namespaces: list[dict[str, Any]], exact_form: ExactMaths
) -> None:
    """Replace maths functions in loaded modules with versions that match compiled code exactly.

    Constants that the modules have already computed stay as they are.
    """
    load = built_in["__import__"]
    built_in.update(_EXACT_BUILTINS, __import__=lambda *arguments: exact_form(load(*arguments)))
    for names in namespaces:
        names.update({name: exact_form(value) for name, value in names.items()})
