"""The translation of each of the library's primitives, and of the built-ins that inspect values."""

import ast
import inspect
from collections.abc import Sequence
from enum import EnumType
from functools import reduce
from typing import Any

import numpy as np

from neurolab.jit.python import primitives
from neurolab.jit.python.arithmetic import OPERATORS, number_value
from neurolab.jit.python.attributes import ABSENT, is_plain_tuple, member_of
from neurolab.jit.python.builder import (
    NOTHING,
    UNKNOWN,
    Value,
    items_of,
    static,
    truth_value,
    tuple_value,
)
from neurolab.jit.python.calls import classes_of
from neurolab.jit.python.heap import ITEM, reference_kind
from neurolab.jit.python.kinds import (
    BOOL,
    FLOAT,
    INT,
    MESSAGE,
    NEVER,
    NUMPY,
    REAL,
    SINGLE,
    WHOLE,
    Maybe,
    Message,
    NotFixedError,
    Number,
    Record,
    Reference,
    Static,
    UnsupportedError,
    Word,
    is_library_class,
)
from neurolab.jit.python.operators import Operators

_INSPECTING = (len, isinstance, hasattr, getattr, setattr, type)
_KINDS_OF_OPERATORS = {function: kind for kind, function in OPERATORS.items()}
_TYPES_OF_TAGS: dict[int, type] = {
    FLOAT: float,
    INT: int,
    BOOL: bool,
    FLOAT | NUMPY: np.float64,
    INT | NUMPY: np.int64,
    BOOL | NUMPY: np.bool_,
    FLOAT | NUMPY | SINGLE: np.float32,
}


class Intrinsics(Operators):
    """The layer of the Python-to-LLVM translator for functions that the compiler provides itself.

    Each such function is translated by a method named `_do_NAME`.
    """

    turns: str = ""  # the variable that counts the turns of the user's loops

    def call_primitive(self, function: Any, arguments: Sequence[Value]) -> Value | None:
        if function in primitives.PRIMITIVES or function in _INSPECTING:
            translate = getattr(self, f"_do_{function.__name__}")
            code = translate.__code__  # its count of arguments includes `self`
            if not code.co_flags & inspect.CO_VARARGS and len(arguments) >= code.co_argcount:
                self.fail()
            return translate(*arguments) or NOTHING
        if function in (str, repr, format):
            is_conversion = function is str and len(arguments) == 1
            is_word = is_conversion and isinstance(arguments[0].kind, Word)
            return arguments[0] if is_word else Value(MESSAGE)
        if function in _KINDS_OF_OPERATORS and len(arguments) == 2:
            kind = _KINDS_OF_OPERATORS[function]
            apply = self.compare if issubclass(kind, ast.cmpop) else self.binary
            return apply(kind, arguments[0], arguments[1])
        return None

    _do_are_same = Operators.are_same
    _do_empty_heap = Operators.empty_heap
    _do_get_root = Operators.read_root
    _do_set_root = Operators.write_root

    def _do_give_up(self, reason: Value) -> None:
        self.fail(reason.constant)

    def _do_unsupported(self, reason: Value) -> None:
        self.refuse(reason.constant)

    def _do_is_known(self, value: Value) -> Value:
        return number_value(value.constant is not UNKNOWN)

    def _do_is_number(self, value: Value) -> Value:
        return number_value(isinstance(value.kind, Number))

    def _do_has_tag(self, number: Value, bits: Value) -> Value:
        return truth_value(self.has_tag(self._number(number), bits.constant))

    def _do_as_float(self, number: Value) -> Value:
        if (number := self._number(number)).constant is not UNKNOWN:
            return number_value(float(number.constant))
        return Value(REAL, (self.as_machine(number, "double"),))

    def _do_as_int(self, number: Value) -> Value:
        if isinstance((number := self._number(number)).constant, int):
            return number_value(int(number.constant))
        return Value(WHOLE, (self.truncate(number._replace(constant=UNKNOWN)),))

    def _do_as_index(self, number: Value) -> Value:
        operand = self.whole(number)
        return Value(WHOLE, (operand,)) if operand.startswith("%") else number_value(int(operand))

    def _do_as_numpy(self, number: Value) -> Value:
        number = self._number(number)
        assert isinstance(number.kind, Number)
        kind = Number(frozenset(tag | NUMPY for tag in number.kind.tags))
        if len(kind.tags) == 1:
            return Value(kind, number.parts[:1])
        return Value(kind, (number.parts[0], self.emit(f"or i8 {number.parts[1]}, {NUMPY}")))

    def _do_as_single(self, number: Value) -> Value:
        single = self.emit(f"fptrunc double {self._do_as_float(number).parts[0]} to float")
        kind = Number(frozenset({FLOAT | NUMPY | SINGLE}))
        return Value(kind, (self.emit(f"fpext float {single} to double"),))

    def _do_float_operation(self, name: Value, *numbers: Value) -> Value:
        operands = [("double", self._do_as_float(each).parts[0]) for each in numbers]
        if name.constant == "fmod":
            return Value(REAL, (self.emit(f"frem double {operands[0][1]}, {operands[1][1]}"),))
        return Value(REAL, (self.intrinsic(f"llvm.{name.constant}.f64", "double", *operands),))

    def _do_bits_of(self, number: Value) -> Value:
        return Value(WHOLE, (self.emit(f"bitcast double {number.parts[0]} to i64"),))

    def _do_float_from_bits(self, bits: Value) -> Value:
        return Value(REAL, (self.emit(f"bitcast i64 {bits.parts[0]} to double"),))

    def _do_wrapping(self, operation: Value, one: Value, other: Value) -> Value:
        operands = f"{self.whole(one)}, {self.whole(other)}"
        return Value(WHOLE, (self.emit(f"{operation.constant} i64 {operands}"),))

    def _do_zero_of(self, buffer: Value) -> Value:
        if (kind := reference_kind(buffer).fields[ITEM].kind) is NEVER:
            self.fail()
        assert isinstance(kind, Number)
        return number_value(0.0 if all(tag & FLOAT for tag in kind.tags) else 0, NUMPY)

    def _do_letters_of(self, word: Value) -> Value:
        return self.read_field(self.constants.spellings(), ITEM, word.parts[0])

    def _do_holds_numbers(self, buffer: Value) -> Value:
        if (kind := reference_kind(buffer).fields[ITEM].kind) is NEVER:
            self.fail("an array is made from a list that is always empty")
        return number_value(isinstance(kind.inner if isinstance(kind, Maybe) else kind, Number))

    def _do_has_special(self, value: Value, name: Value) -> Value:
        return number_value(self.has_method(value, name.constant))

    def _do_members_of(self, enumeration: Value) -> Value:
        return tuple_value([self.constants.value_of(each) for each in enumeration.constant])

    def _do_parse_float(self, text: Value) -> Value:
        if text.constant is UNKNOWN:
            raise UnsupportedError("it reads a number from text")
        try:
            return number_value(float(text.constant))
        except ValueError:
            self.fail()

    def _do_copy_keys(self, original: Value, copy: Value) -> None:
        source = reference_kind(original)
        self.inference.note_keys(reference_kind(copy), source.key_orders, source.origins)

    def _do_needs_any_keys(self, record: Value) -> None:
        raise NotFixedError(reference_kind(record))

    def _do_field_names(self, instance: Value, in_order: Value = NOTHING) -> Value:
        kind = reference_kind(instance)
        names: Sequence[str] = list(kind.fields)
        if in_order.constant:
            names = min(kind.key_orders)
            if len(kind.key_orders) > 1 or len(names) < len(kind.fields):
                raise NotFixedError(kind)
        return tuple_value([self.constants.value_of(name) for name in names])

    def _do_has_field(self, instance: Value, name: Value) -> Value:
        is_object = isinstance(instance.kind, Reference)
        return truth_value(self.has_field(instance, name.constant) if is_object else "false")

    def _do_get_field(self, instance: Value, name: Value) -> Value:
        return self.read_field(instance, name.constant)

    def _do_set_field(self, instance: Value, name: Value, value: Value) -> None:
        self.write_field(instance, name.constant, value)

    def _do_blank(self, cls: Value) -> Value:
        return self.new_instance(cls.constant)

    def _do_assume_set(self, instance: Value, names: Value) -> None:
        assert isinstance(instance.kind, Reference)
        self.assumed_set[instance.kind] = frozenset(each.constant for each in items_of(names))

    def _do_between_calls(self) -> None:
        self.collect_if_due()
        self.do(f"store i64 0, ptr {self.turns}")

    def _do_len(self, value: Value) -> Value:
        if is_plain_tuple(value := self.present(value)):
            return number_value(len(items_of(value)))
        if isinstance(value.constant, str | EnumType):
            return number_value(len(value.constant))
        return self.call_special(value, "__len__")

    def _do_isinstance(self, value: Value, classes: Value) -> Value:
        wanted = classes.constant
        if is_plain_tuple(classes):
            wanted = tuple(each.constant for each in items_of(classes))
        if wanted is UNKNOWN:
            raise UnsupportedError("it asks about a class that varies")
        is_present, value = self.split_maybe(value)
        if_none = self.both(self.negation(is_present), str(isinstance(None, wanted)).lower())
        answers = [
            any(issubclass(each, wanted) for each in (cls, *getattr(cls, "imitates", ())))
            for cls in self._possible_classes(value)
        ]

        def ask() -> Value:
            if len(set(answers)) == 1:
                return number_value(answers[0])
            numbers: Sequence[int]
            if isinstance(value.kind, Number):
                numbers, own = sorted(value.kind.tags), f"i8 {value.parts[1]}"
            else:
                numbers, own = range(len(answers)), f"i64 {self.class_number(value)}"
            matching = [at for at, is_it in zip(numbers, answers, strict=True) if is_it]
            tests = [self.emit(f"icmp eq {own}, {at}") for at in matching]
            return truth_value(reduce(self.either, tests))

        return self.choose(is_present, ask, lambda: truth_value(if_none))

    def _do_type(self, value: Value) -> Value:
        classes = self._possible_classes(self.present(value))
        if len(classes) > 1:
            raise UnsupportedError("it asks for the type of a value whose type varies")
        return static(getattr(classes[0], "imitates", classes)[0])

    def _do_hasattr(self, owner: Value, name: Value) -> Value:
        classes = classes_of(owner := self.present(owner))
        if isinstance(owner.kind, Record):
            raise UnsupportedError(f"it asks whether {owner.kind.name} has an attribute")
        answers = {member_of(cls, self._name(name)) is not ABSENT for cls in classes}
        if len(answers) != 1 or is_library_class(classes[0]) or not classes[0].__dictoffset__:
            raise UnsupportedError(f"it asks whether {owner.kind.name} has an attribute")
        return truth_value("true") if True in answers else self._do_has_field(owner, name)

    def _do_getattr(self, owner: Value, name: Value, default: Value | None = None) -> Value:
        has_it = self._do_hasattr(owner, name).parts[0] if default else "true"
        return self.choose(
            has_it, lambda: self.attribute(owner, self._name(name)), lambda: default or NOTHING
        )

    def _do_setattr(self, owner: Value, name: Value, value: Value) -> None:
        self.set_attribute(owner, self._name(name), value)

    def _name(self, name: Value) -> str:
        if not isinstance(name.constant, str):
            raise UnsupportedError("it reaches an attribute by a name that varies")
        return name.constant

    def _possible_classes(self, value: Value) -> list[type]:
        if isinstance(value.kind, Number):
            return [_TYPES_OF_TAGS[tag] for tag in sorted(value.kind.tags)]
        if isinstance(value.kind, Static):
            return [type(value.constant)]
        return [str] if isinstance(value.kind, Word | Message) else list(classes_of(value))

    def _number(self, value: Value) -> Value:
        if not isinstance((value := self.operand_value(value)).kind, Number):
            self.refuse(f"it uses {value.kind.name} in the place of a number")
        return value
