"""Python's operators on values of any kind: truth, arithmetic, comparison and indexing."""

import ast
import dataclasses
import math
from collections.abc import Callable, Sequence
from functools import partial, reduce
from types import FunctionType

from neurolab.jit import exact_math
from neurolab.jit.python.arithmetic import OPERATORS, folded_operation, number_value
from neurolab.jit.python.attributes import Attributes, is_plain_tuple, member_of
from neurolab.jit.python.builder import (
    UNKNOWN,
    Value,
    items_of,
    truth_value,
    tuple_value,
)
from neurolab.jit.python.calls import classes_of
from neurolab.jit.python.heap import ITEM
from neurolab.jit.python.kinds import (
    BOOL,
    FLOAT,
    MESSAGE,
    NUMPY,
    REAL,
    Maybe,
    Member,
    Message,
    Number,
    Pointer,
    Reference,
    Static,
    Tuple,
    UnsupportedError,
    Word,
    is_library_class,
)
from neurolab.jit.python.library import builtins as library
from neurolab.jit.python.library.maths import power
from neurolab.jit.python.library.sequences import Slice
from neurolab.jit.python.primitives import Buffer

# The word in each operator's special methods, such as "add" for __add__, __radd__ and __iadd__.
_NAMES = {kind: each.__name__.rstrip("_") for kind, each in OPERATORS.items()}
_NAMES[ast.MatMult] = "matmul"
# For each ordering, the word in the method that is tried on the other operand.
_REFLECTED: dict[type, str] = {ast.Lt: "gt", ast.LtE: "ge", ast.Gt: "lt", ast.GtE: "le"}
_UNARY: dict[type, str] = {ast.USub: "__neg__", ast.UAdd: "__pos__", ast.Invert: "__invert__"}
_MOST_REPEATS = 10_000
_TRUE, _FALSE = truth_value("true"), truth_value("false")


def _is_huge(value: Value) -> bool:
    """Say whether a value is a constant int that needs more than 64 bits."""
    return isinstance(value.kind, Static) and type(value.constant) is int


def _constant_power(base: Value, exponent: Value) -> Value | None:
    """Work out a power such as 2**31 while compiling, unless it is an error or far too large."""
    if base.constant is UNKNOWN or exponent.constant is UNKNOWN:
        return None
    are_whole = isinstance(base.constant, int) and isinstance(exponent.constant, int)
    if are_whole and exponent.constant >= 0:
        return number_value(base.constant**exponent.constant) if exponent.constant < 1000 else None
    result = exact_math.power(float(base.constant), float(exponent.constant))
    return number_value(result) if math.isfinite(result) else None


class Operators(Attributes):
    """The layer of the Python-to-LLVM translator for operators on values of any type."""

    def truth(self, value: Value) -> str:
        """Return a flag that says whether `if` would take a value as true."""
        kind = value.kind
        if isinstance(kind, Number):
            return self.as_machine(value, "i1")
        if isinstance(kind, Static):
            return str(bool(kind.value)).lower()
        if isinstance(kind, Maybe):
            is_present, inner = self.split_maybe(value)
            answer = self.choose(is_present, lambda: truth_value(self.truth(inner)), lambda: _FALSE)
            return answer.parts[0]
        if isinstance(kind, Word | Message):
            return self.truth(self.compare(ast.NotEq, value, self.constants.value_of("")))
        for name in ("__bool__", "__len__"):
            if self.has_method(value, name):
                return self.truth(self.call_special(value, name))
        if isinstance(kind, Member):
            members = [number_value(bool(each)) for each in kind.enumeration]  # type: ignore[var-annotated]
            return self.pick(members, value.parts[0]).parts[0]
        return "false" if is_plain_tuple(value) and not items_of(value) else "true"

    def binary(self, kind: type, left: Value, right: Value, in_place: bool = False) -> Value:
        if _is_huge(left) or _is_huge(right):
            return self._with_huge(kind, left, right)
        left, right = self.operand_value(left), self.operand_value(right)
        if isinstance(left.kind, Number) and isinstance(right.kind, Number):
            if kind is ast.Pow:
                return _constant_power(left, right) or self.call_python(power, [left, right])
            return self.calculate(kind, left, right)
        name = _NAMES[kind]
        attempts = [(left, f"__i{name}__", right)] if in_place else []
        attempts += [(left, f"__{name}__", right), (right, f"__r{name}__", left)]
        if result := self._first_answer(attempts):
            return result
        if kind is ast.Add and is_plain_tuple(left) and is_plain_tuple(right):
            return tuple_value(items_of(left) + items_of(right))
        if kind is ast.Mult and is_plain_tuple(left) and type(right.constant) is int:
            if right.constant > _MOST_REPEATS:
                raise UnsupportedError(f"it repeats a tuple more than {_MOST_REPEATS:,} times")
            return tuple_value(items_of(left) * right.constant)
        are_constants = isinstance(left.constant, str) and right.constant is not UNKNOWN
        if are_constants and kind in (ast.Add, ast.Mult):
            return self.call_python(getattr(left.constant, f"__{name}__"), [right])
        is_text = [isinstance(each.kind, Word | Message) for each in (left, right)]
        if any(is_text):
            is_allowed = all(is_text) if kind is ast.Add else kind in (ast.Mod, ast.Mult)
            return Value(MESSAGE) if is_allowed else self.fail()
        raise UnsupportedError(f"it calculates with {left.kind.name} and {right.kind.name}")

    def unary(self, kind: type, operand: Value) -> Value:
        operand = self.operand_value(operand)
        if not isinstance(operand.kind, Number):
            return self.call_special(operand, _UNARY[kind])
        if kind is ast.UAdd:
            return self.calculate(ast.Mult, operand, number_value(1))
        return self.negate(operand) if kind is ast.USub else self.invert(operand)

    def compare(self, kind: type, left: Value, right: Value) -> Value:
        if kind in (ast.Is, ast.IsNot):
            same = self._either_none(left, right, self._are_identical).parts[0]
            return truth_value(same if kind is ast.Is else self.negation(same))
        if kind in (ast.In, ast.NotIn):
            found = self.truth(self.call_python(library.contains, [right, left]))
            return truth_value(found if kind is ast.In else self.negation(found))
        if _is_huge(left) or _is_huge(right):
            return self._with_huge(kind, left, right)
        if kind in (ast.Eq, ast.NotEq):
            return self._either_none(left, right, partial(self._equate, kind), kind is ast.NotEq)
        left, right = self.operand_value(left), self.operand_value(right)
        if isinstance(left.kind, Number) and isinstance(right.kind, Number):
            return self.compare_numbers(kind, left, right)
        name, reflected = f"__{_NAMES[kind]}__", f"__{_REFLECTED[kind]}__"
        self._refuse_generated_comparison(left, name)
        if result := self._first_answer([(left, name, right), (right, reflected, left)]):
            return result
        self._refuse_generated_comparison(right, reflected)
        if is_plain_tuple(left) and is_plain_tuple(right):
            return self._order_tuples(kind, items_of(left), items_of(right))
        reason = f"it asks which is the greater of {left.kind.name} and {right.kind.name}"
        raise UnsupportedError(reason)

    def get_item(self, owner: Value, index: Value) -> Value:
        owner = self.present(owner)
        if isinstance(owner.kind, Pointer):
            number = self.emit(f"load {owner.kind.element}, ptr {self._element(owner, index)}")
            if owner.kind.element == "float":
                number = self.emit(f"fpext float {number} to double")
            return Value(REAL, (number,))
        if classes_of(owner) == [Buffer]:
            return self.read_field(owner, ITEM, self.whole(index))
        if is_plain_tuple(owner):
            return self._tuple_item(items_of(owner), index)
        if isinstance(owner.kind, Static):
            raise UnsupportedError(f"it looks something up in {owner.kind.name}")
        return self.call_special(owner, "__getitem__", index)

    def set_item(self, owner: Value, index: Value, value: Value) -> None:
        owner = self.present(owner)
        if isinstance(owner.kind, Pointer):
            number = self.as_machine(value, "double")
            if owner.kind.element == "float":
                number = self.emit(f"fptrunc double {number} to float")
            self.do(f"store {owner.kind.element} {number}, ptr {self._element(owner, index)}")
        elif classes_of(owner) == [Buffer]:
            self.write_field(owner, ITEM, value, self.whole(index))
        else:
            self.call_special(owner, "__setitem__", index, value)

    def _with_huge(self, kind: type, left: Value, right: Value) -> Value:
        """Translate a binary operator where one operand is an integer constant of over 64 bits.

        Two constants are folded. Otherwise the constant becomes a float where that gives Python's
        result, and any other use raises UnsupportedError.
        """
        if folded := folded_operation(kind, left, right):
            return folded
        huge, other = (left, right) if _is_huge(left) else (right, left)
        is_comparison, size = issubclass(kind, ast.cmpop), huge.constant
        if isinstance(other.kind, Number) and abs(size) < 1e300:
            is_float = self.has_tag(other, FLOAT) == "true"
            if float(size) == size if is_comparison else is_float:
                rounded = number_value(float(size))
                one, two = (rounded if each is huge else each for each in (left, right))
                apply = self.compare if is_comparison else self.binary
                return apply(kind, one, two)
        raise UnsupportedError("a whole number here needs more than 64 bits")

    def _element(self, pointer: Value, index: Value) -> str:
        assert isinstance(pointer.kind, Pointer)
        at = self.whole(index)
        return self.emit(f"getelementptr {pointer.kind.element}, ptr {pointer.parts[0]}, i64 {at}")

    def operand_value(self, value: Value) -> Value:
        """Return a value to calculate with. For an IntEnum or a StrEnum, that is its `value`."""
        value = self.present(value)
        if isinstance(value.kind, Member) and issubclass(value.kind.enumeration, int | float | str):
            return self.attribute(value, "value")
        return value

    def whole(self, value: Value) -> str:
        return super().whole(self.operand_value(value))

    def _refuse_generated_comparison(self, owner: Value, name: str) -> None:
        """Refuse to compile a comparison method that a decorator generated, since it has no source.

        Using the reflected method in its place could give another answer for operands that tie.
        """
        for cls in classes_of(owner):
            member = member_of(cls, name)
            if isinstance(member, FunctionType) and not self._is_code(member):
                method = f"{cls.__name__}.{name}"
                raise UnsupportedError(f"it compares with {method}, which a decorator wrote")

    def _first_answer(self, attempts: Sequence[tuple[Value, str, Value]]) -> Value | None:
        """Call each (owner, method, operand) in turn, until one is not NotImplemented."""
        for owner, name, other in attempts:
            if self.has_method(owner, name):
                result = self.call_special(owner, name, other)
                if result.constant is not NotImplemented:
                    return result
        return None

    def _either_none(
        self,
        left: Value,
        right: Value,
        test: Callable[[Value, Value], Value],
        is_negated: bool = False,
    ) -> Value:
        """Compare two values by `test`, except that None is equal to None and to nothing else."""
        (has_left, a), (has_right, b) = self.split_maybe(left), self.split_maybe(right)

        def with_none() -> Value:
            differ = self.either(has_left, has_right)
            return truth_value(differ if is_negated else self.negation(differ))

        return self.choose(self.both(has_left, has_right), lambda: test(a, b), with_none)

    def _are_identical(self, left: Value, right: Value) -> Value:
        kinds = left.kind, right.kind
        if isinstance(kinds[0], Number) and isinstance(kinds[1], Number):
            if bool not in (type(left.constant), type(right.constant)):
                raise UnsupportedError("it compares numbers with `is`")
            flags = [
                self.both(self.has_tag(each, BOOL), self.negation(self.has_tag(each, NUMPY)))
                for each in (left, right)
            ]
            flags.append(self.truth(self.compare_numbers(ast.Eq, left, right)))
            return truth_value(reduce(self.both, flags))
        if type(kinds[0]) is not type(kinds[1]):
            return _FALSE
        if isinstance(kinds[0], Static):
            return truth_value(str(left.constant is right.constant).lower())
        if isinstance(kinds[0], Reference):
            return truth_value(self.emit(f"icmp eq ptr {left.parts[0]}, {right.parts[0]}"))
        if isinstance(kinds[0], Member):
            return self._same_number(left, right) if kinds[0] == kinds[1] else _FALSE
        if self.has_method(left, "is_same_object"):
            if not self.has_method(right, "is_same_object"):
                return _FALSE
            return self.call_special(left, "is_same_object", right)
        raise UnsupportedError(f"it compares {left.kind.name} with `is`")

    def _same_number(self, left: Value, right: Value) -> Value:
        if left.parts[0].isdecimal() and right.parts[0].isdecimal():
            return _TRUE if left.parts == right.parts else _FALSE
        return truth_value(self.emit(f"icmp eq i64 {left.parts[0]}, {right.parts[0]}"))

    def _equate(self, kind: type, left: Value, right: Value) -> Value:
        left, right = self.operand_value(left), self.operand_value(right)
        if isinstance(left.kind, Number) and isinstance(right.kind, Number):
            return self.compare_numbers(kind, left, right)
        if MESSAGE in (left.kind, right.kind):
            raise UnsupportedError(f"it reads {MESSAGE.name}")
        name = f"__{_NAMES[kind]}__"
        if result := self._first_answer([(left, name, right), (right, name, left)]):
            return result
        if kind is ast.NotEq:
            return truth_value(self.negation(self.truth(self._equate(ast.Eq, left, right))))
        for number, other in ((left, right), (right, left)):
            if isinstance(number.kind, Number) and isinstance(other.kind, Tuple | Reference):
                self.fail_if(self.has_tag(number, NUMPY), "a NumPy number is compared with a list")
        if isinstance(left.kind, Word) and isinstance(right.kind, Word):
            return self._same_number(left, right)
        if is_plain_tuple(left) and is_plain_tuple(right):
            return self._all_equal(items_of(left), items_of(right))
        if isinstance(left.kind, Reference) and isinstance(right.kind, Reference):
            return self._equate_objects(left, right)
        return self._are_identical(left, right)

    def _equate_objects(self, left: Value, right: Value) -> Value:
        classes = {*classes_of(left), *classes_of(right)}
        by_identity = [cls for cls in classes if member_of(cls, "__eq__") is object.__eq__]
        if len(by_identity) == len(classes) and not any(map(is_library_class, classes)):
            return self._are_identical(left, right)
        cls = classes.pop()
        share_a_class = set(classes_of(left)) & set(classes_of(right))
        if classes and not share_a_class and not is_library_class(cls):
            return _FALSE
        if classes or is_library_class(cls) or not dataclasses.is_dataclass(cls):
            raise UnsupportedError(f"it compares {left.kind.name} with {right.kind.name}")
        names = [each.name for each in dataclasses.fields(cls) if each.compare]
        ours, theirs = ([self.attribute(each, name) for name in names] for each in (left, right))
        return self._all_equal(ours, theirs)

    def _all_equal(self, left: Sequence[Value], right: Sequence[Value]) -> Value:
        if len(left) != len(right):
            return _FALSE
        if not left:
            return _TRUE
        first = self.truth(self.are_same(left[0], right[0]))
        return self.choose(first, lambda: self._all_equal(left[1:], right[1:]), lambda: _FALSE)

    def are_same(self, left: Value, right: Value) -> Value:
        """Compare two items as a list or a tuple does, for which an object always equals itself."""

        def compare(a: Value, b: Value) -> Value:
            is_one = "false"
            if isinstance(a.kind, Reference) and isinstance(b.kind, Reference):
                is_one = self._are_identical(a, b).parts[0]
            elif getattr(getattr(a.kind, "cls", None), "is_array", False):
                raise UnsupportedError("it looks for an array in a list")
            elif a.kind.slots[:1] == b.kind.slots[:1] == ("double",) and isinstance(a.kind, Number):
                # Python takes a NaN as itself but not as another, and nothing here tells which.
                nans = [self.emit(f"fcmp uno double {each.parts[0]}, 0.0") for each in (a, b)]
                self.fail_if(self.both(*nans), "a NaN is looked for in a list")
            return self.choose(
                is_one, lambda: _TRUE, lambda: truth_value(self.truth(self._equate(ast.Eq, a, b)))
            )

        return self._either_none(left, right, compare)

    def _order_tuples(self, kind: type, left: Sequence[Value], right: Sequence[Value]) -> Value:
        if not (left and right):
            return self.compare_numbers(kind, number_value(len(left)), number_value(len(right)))

        def by_first() -> Value:
            if isinstance(left[0].kind, Reference) and not self.has_method(left[0], "__lt__"):
                self.fail()  # as when two distances tie in a list of (distance, object)
            return self.compare(kind, left[0], right[0])

        is_tied = self.truth(self.are_same(left[0], right[0]))
        return self.choose(is_tied, lambda: self._order_tuples(kind, left[1:], right[1:]), by_first)

    def _tuple_item(self, items: Sequence[Value], index: Value) -> Value:
        if classes_of(index) == [Slice]:
            bounds = [each.constant for each in items_of(index)]
            if any(each is UNKNOWN for each in bounds):
                raise UnsupportedError("it slices a tuple at places that vary")
            return tuple_value(items[slice(*bounds)])
        at, count = self.whole(index), len(items)
        if not at.startswith("%"):
            return items[int(at)] if -count <= int(at) < count else self.fail()
        from_end = self.emit(f"add i64 {at}, {count}")
        at = self.emit(f"select i1 {self.emit(f'icmp slt i64 {at}, 0')}, i64 {from_end}, i64 {at}")
        self.fail_if(self.emit(f"icmp uge i64 {at}, {count}") if count else "true")
        return self.pick(items, at)
