"""Python's operators on numbers, and NumPy's where a number came from an array.

A whole number has 64 bits. Where Python's would grow beyond that, the code gives up.
"""

import ast
import operator
from contextlib import suppress
from functools import reduce
from typing import Any

from neurolab.jit.python.builder import TOO_LARGE, UNKNOWN, Builder, Value, number_text, static
from neurolab.jit.python.kinds import (
    BOOL,
    FLOAT,
    INT,
    NUMPY,
    SINGLE,
    Number,
    UnsupportedError,
    kind_with,
)

OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
# A power or a left shift of constants could be too large to work out while compiling.
_FOLDED = OPERATORS.keys() - {ast.Pow, ast.LShift}
_INSTRUCTIONS: dict[type, str] = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div"}
_BITWISE: dict[type, str] = {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"}
_ON_NUMPY_TRUTHS: dict[type, str] = _BITWISE | {ast.Add: "or", ast.Mult: "and"}
_COMPARISONS: dict[type, tuple[str, str]] = {
    ast.Eq: ("oeq", "eq"),
    ast.NotEq: ("une", "ne"),
    ast.Lt: ("olt", "slt"),
    ast.LtE: ("ole", "sle"),
    ast.Gt: ("ogt", "sgt"),
    ast.GtE: ("oge", "sge"),
}
_SMALLEST = -(2**63)


def number_value(number: bool | int | float, more_tags: int = 0) -> Value:
    """Return a number as a constant of compiled code.

    With `more_tags`, such as NUMPY, it is not marked as known while compiling, since only Python's
    own numbers take part in constant folding.
    """
    if isinstance(number, int) and not _SMALLEST <= number < -_SMALLEST:
        return static(number)
    tag = BOOL if isinstance(number, bool) else INT if isinstance(number, int) else FLOAT
    kind = kind_with(tag | more_tags)
    return Value(kind, (number_text(kind.machine, number),), UNKNOWN if more_tags else number)


class Arithmetic(Builder):
    """The layer of the Python-to-LLVM translator that emits operations on numbers."""

    def tagged(self, operand: str, tag: int, *sources: Value) -> Value:
        """Wrap an LLVM operand as a number of the type `tag`, such as FLOAT.

        The result is marked as a NumPy scalar if any of `sources`, from which it was computed, is
        one.
        """
        is_numpy = reduce(self.either, (self.has_tag(each, NUMPY) for each in sources), "false")
        if is_numpy in ("true", "false"):
            return Value(kind_with(tag | NUMPY * (is_numpy == "true")), (operand,))
        chosen = self.emit(f"select i1 {is_numpy}, i8 {tag | NUMPY}, i8 {tag}")
        return Value(kind_with(tag, tag | NUMPY), (operand, chosen))

    def whole(self, value: Value) -> str:
        """Return a value as a 64-bit number, where Python demands a whole one, as for an index."""
        value = self.present(value)
        if not isinstance(value.kind, Number):
            self.fail()
        is_numpy_truth = self.both(self.has_tag(value, BOOL), self.has_tag(value, NUMPY))
        self.fail_if(self.either(self.has_tag(value, FLOAT), is_numpy_truth))
        return self.as_machine(value, "i64")

    def calculate(self, kind: type, left: Value, right: Value) -> Value:
        """Apply a binary operator other than a power or a comparison."""
        if folded := folded_operation(kind, left, right):
            return folded
        _refuse_singles(left, right)
        has_float = self.either(self.has_tag(left, FLOAT), self.has_tag(right, FLOAT))
        are_truths = self.both(self.has_tag(left, BOOL), self.has_tag(right, BOOL))
        if kind is ast.Div:
            return self._divide(left, right, has_float)
        if kind not in _BITWISE:  # Python counts with truth values, and NumPy does logic with them
            are_truths = self.both(are_truths, self._has_numpy(left, right))
        return self.choose(
            has_float,
            lambda: self._on_floats(kind, left, right),
            lambda: self.choose(
                are_truths,
                lambda: self._on_truths(kind, left, right),
                lambda: self._on_wholes(kind, left, right),
            ),
        )

    def compare_numbers(self, kind: type, left: Value, right: Value) -> Value:
        if folded := folded_operation(kind, left, right):
            return folded
        _refuse_singles(left, right)
        machine = "double" if "double" in (left.kind.slots[0], right.kind.slots[0]) else "i64"
        if machine == "double":
            self.require_exact(left)
            self.require_exact(right)
        on_floats, on_wholes = _COMPARISONS[kind]
        test = f"fcmp {on_floats}" if machine == "double" else f"icmp {on_wholes}"
        a, b = self.as_machine(left, machine), self.as_machine(right, machine)
        return self.tagged(self.emit(f"{test} {machine} {a}, {b}"), BOOL, left, right)

    def negate(self, number: Value) -> Value:
        if number.constant is not UNKNOWN:
            return number_value(-number.constant)
        _refuse_singles(number)
        self.fail_if(self.both(self.has_tag(number, BOOL), self.has_tag(number, NUMPY)))
        return self.choose(
            self.has_tag(number, FLOAT),
            lambda: self.tagged(self.emit(f"fneg double {number.parts[0]}"), FLOAT, number),
            lambda: self._on_wholes(ast.Sub, number_value(0), number),
        )

    def invert(self, number: Value) -> Value:
        return self.choose(
            self.both(self.has_tag(number, BOOL), self.has_tag(number, NUMPY)),
            lambda: self._on_truths(ast.BitXor, number, number_value(True)),
            lambda: self.calculate(ast.BitXor, number, number_value(-1)),
        )

    def truncate(self, number: Value) -> str:
        """Return the whole part of a number, as `int` does."""
        if number.kind.slots[0] == "double":
            size = self.intrinsic("llvm.fabs.f64", "double", ("double", number.parts[0]))
            limit = number_text("double", 2.0**63)
            self.fail_if(self.emit(f"fcmp uge double {size}, {limit}"), TOO_LARGE)
        return self.as_machine(number, "i64")

    def _has_numpy(self, left: Value, right: Value) -> str:
        return self.either(self.has_tag(left, NUMPY), self.has_tag(right, NUMPY))

    def _divide(self, left: Value, right: Value, has_float: str) -> Value:
        if has_float != "true":  # Python divides whole numbers exactly, however large they are
            self.require_exact(left)
            self.require_exact(right)
        a, b = self.as_machine(left, "double"), self.as_machine(right, "double")
        if right.constant is UNKNOWN or not right.constant:
            is_zero = self.emit(f"fcmp oeq double {b}, 0.0")
            self.fail_if(self.both(is_zero, self.negation(self._has_numpy(left, right))))
        return self.tagged(self.emit(f"fdiv double {a}, {b}"), FLOAT, left, right)

    def _on_floats(self, kind: type, left: Value, right: Value) -> Value:
        a, b = self.as_machine(left, "double"), self.as_machine(right, "double")
        if kind in _INSTRUCTIONS:
            result = self.emit(f"f{_INSTRUCTIONS[kind]} double {a}, {b}")
        elif kind in (ast.Mod, ast.FloorDiv):
            result = self._float_quotient_and_remainder(a, b)[kind is ast.Mod]
        else:
            self.fail()
        return self.tagged(result, FLOAT, left, right)

    def _float_quotient_and_remainder(self, a: str, b: str) -> tuple[str, str]:
        """Follow the steps by which Python and NumPy both give `divmod` of two floats."""
        emit = self.emit

        def call(name: str, *operands: str) -> str:
            typed = (("double", each) for each in operands)
            return self.intrinsic(f"llvm.{name}.f64", "double", *typed)

        def select(flag: str, one: str, other: str) -> str:
            return emit(f"select i1 {flag}, double {one}, double {other}")

        self.fail_if(emit(f"fcmp oeq double {b}, 0.0"), "a number is divided by zero")
        rest = emit(f"frem double {a}, {b}")
        ratio = emit(f"fdiv double {emit(f'fsub double {a}, {rest}')}, {b}")
        has_rest = emit(f"fcmp une double {rest}, 0.0")
        signs = [emit(f"fcmp olt double {each}, 0.0") for each in (b, rest)]
        wraps = self.both(has_rest, emit(f"xor i1 {signs[0]}, {signs[1]}"))
        rest = select(wraps, emit(f"fadd double {rest}, {b}"), rest)
        ratio = select(wraps, emit(f"fsub double {ratio}, 1.0"), ratio)
        floor = call("floor", ratio)
        is_short = emit(f"fcmp ogt double {emit(f'fsub double {ratio}, {floor}')}, 0.5")
        floor = select(is_short, emit(f"fadd double {floor}, 1.0"), floor)
        zero = call("copysign", "0.0", emit(f"fdiv double {a}, {b}"))
        quotient = select(emit(f"fcmp une double {ratio}, 0.0"), floor, zero)
        return quotient, select(has_rest, rest, call("copysign", "0.0", b))

    def _on_truths(self, kind: type, left: Value, right: Value) -> Value:
        if kind not in _ON_NUMPY_TRUTHS:
            self.fail("NumPy's truth values are used as numbers")
        a, b = self.as_machine(left, "i1"), self.as_machine(right, "i1")
        return self.tagged(self.emit(f"{_ON_NUMPY_TRUTHS[kind]} i1 {a}, {b}"), BOOL, left, right)

    def _on_wholes(self, kind: type, left: Value, right: Value) -> Value:
        a, b = self.as_machine(left, "i64"), self.as_machine(right, "i64")
        if kind in _BITWISE:
            result = self.emit(f"{_BITWISE[kind]} i64 {a}, {b}")
        elif kind in _INSTRUCTIONS:
            name = f"llvm.s{_INSTRUCTIONS[kind]}.with.overflow.i64"
            pair = self.intrinsic(name, "{i64, i1}", ("i64", a), ("i64", b))
            self.fail_if(self.emit(f"extractvalue {{i64, i1}} {pair}, 1"), TOO_LARGE)
            result = self.emit(f"extractvalue {{i64, i1}} {pair}, 0")
        elif kind in (ast.Mod, ast.FloorDiv):
            result = self._whole_quotient_and_remainder(a, b)[kind is ast.Mod]
        elif kind in (ast.LShift, ast.RShift):
            result = self._shifted(a, b, kind is ast.LShift)
        else:
            self.fail()
        return self.tagged(result, INT, left, right)

    def _whole_quotient_and_remainder(self, a: str, b: str) -> tuple[str, str]:
        """Divide and round down, where the processor would round towards zero."""
        emit = self.emit
        self.fail_if(emit(f"icmp eq i64 {b}, 0"), "a number is divided by zero")
        self.fail_if(emit(f"icmp eq i64 {a}, {_SMALLEST}"), TOO_LARGE)
        quotient, rest = emit(f"sdiv i64 {a}, {b}"), emit(f"srem i64 {a}, {b}")
        signs_differ = emit(f"icmp slt i64 {emit(f'xor i64 {rest}, {b}')}, 0")
        wraps = self.both(emit(f"icmp ne i64 {rest}, 0"), signs_differ)
        less, more = emit(f"zext i1 {wraps} to i64"), emit(f"select i1 {wraps}, i64 {b}, i64 0")
        return emit(f"sub i64 {quotient}, {less}"), emit(f"add i64 {rest}, {more}")

    def _shifted(self, a: str, count: str, is_left: bool) -> str:
        self.fail_if(self.emit(f"icmp ugt i64 {count}, 63"), TOO_LARGE)
        result = self.emit(f"{'shl' if is_left else 'ashr'} i64 {a}, {count}")
        if is_left:
            back = self.emit(f"ashr i64 {result}, {count}")
            self.fail_if(self.emit(f"icmp ne i64 {back}, {a}"), TOO_LARGE)
        return result


def folded_operation(kind: type, left: Value, right: Value) -> Value | None:
    """Apply an operator to two constants while compiling. Return None if that is impossible."""
    if kind in _FOLDED and left.constant is not UNKNOWN and right.constant is not UNKNOWN:
        # After an error here, the compiled code gives up if it reaches the operation.
        with suppress(ArithmeticError, TypeError, ValueError):
            return number_value(OPERATORS[kind](left.constant, right.constant))
    return None


def _refuse_singles(*numbers: Value) -> None:
    for number in numbers:
        if isinstance(number.kind, Number) and any(tag & SINGLE for tag in number.kind.tags):
            raise UnsupportedError("it calculates with float32, and compiled code uses float64")
