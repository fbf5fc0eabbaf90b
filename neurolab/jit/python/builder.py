"""Writing one LLVM function: its values, its blocks, and the ways in which it can give up."""

import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import reduce
from itertools import zip_longest
from typing import Any, NamedTuple, NoReturn

from neurolab.jit.python.kinds import (
    MESSAGE,
    NONE,
    TRUTH,
    WHOLE,
    Inference,
    Kind,
    Maybe,
    Number,
    Static,
    Tuple,
    UnsupportedError,
)

UNKNOWN: Any = object()  # the constant of a value that is not known until the code runs
LARGEST_EXACT = 2**53  # whole numbers up to this size are exact as floats
TOO_LARGE = "a whole number grows too large for compiled code"
RAISES = ""  # the reason for giving up where Python is expected to raise an error
_MOST_INSTRUCTIONS = 120_000


class Value(NamedTuple):
    """A value in compiled code: its static type (`kind`), and the LLVM operands that hold it."""

    kind: Kind
    parts: tuple[str, ...] = ()
    constant: Any = UNKNOWN
    items: "tuple[Value, ...] | None" = None  # of a tuple, where they are known one by one


class Failure(NamedTuple):
    """A point at which compiled code may stop, such as where Python would raise an error.

    The episode that was running is then played by ordinary Python instead.
    """

    place: tuple[str, int] | None
    reason: str


class DeadEndError(Exception):
    """The code that is being translated can go no further, since it always leaves or fails."""


@dataclass(eq=False)
class BasicBlock:
    """Instructions that run in a row. More may be added until the function is finished."""

    label: str
    lines: list[str]


def static(value: Any) -> Value:
    return Value(Static(value), (), value)


def number_text(machine: str, number: Any) -> str:
    if machine == "double":
        return f"0x{struct.pack('>d', number).hex()}"
    return str(int(number)) if machine != "i1" else "true" if number else "false"


def truth_value(flag: str) -> Value:
    return Value(TRUTH, (flag,), {"true": True, "false": False}.get(flag, UNKNOWN))


def _known_whole(value: Value) -> int | None:
    return value.constant if value.kind == WHOLE and type(value.constant) is int else None


def tuple_value(items: Sequence[Value], cls: type = tuple) -> Value:
    known = tuple(map(_known_whole, items)) if getattr(cls, "is_array", False) else ()
    kind = Tuple(tuple(item.kind for item in items), cls, known)
    return Value(kind, tuple(part for item in items for part in item.parts), items=tuple(items))


def items_of(value: Value) -> tuple[Value, ...]:
    if value.items is not None:
        return value.items
    assert isinstance(value.kind, Tuple)
    items, at = [], 0
    for kind, whole in zip_longest(value.kind.items, value.kind.known):
        if whole is not None:
            items.append(Value(kind, (str(whole),), whole))
        else:
            known = kind.value if isinstance(kind, Static) else UNKNOWN
            items.append(Value(kind, value.parts[at : at + len(kind.slots)], known))
        at += len(kind.slots)
    return tuple(items)


def zeros_of(kind: Kind) -> tuple[str, ...]:
    return ("zeroinitializer",) * len(kind.slots)


NOTHING = static(None)


class Builder:
    """Collects the instructions of one function."""

    def __init__(self, inference: Inference) -> None:
        self.inference = inference
        self.failures: dict[Failure, int] = {}  # each with its number, from 1
        self.place: tuple[str, int] | None = None  # the user's line that is being translated
        self.declarations: dict[str, str] = {}  # all that the function needs beside it, by name
        self._blocks: list[BasicBlock] = []
        self._jumps: dict[BasicBlock, BasicBlock] = {}
        self._variables: list[str] = []
        self._count = 0
        self.block = self.new_block()

    def new_block(self) -> BasicBlock:
        self._blocks.append(BasicBlock(f"b{len(self._blocks)}", []))
        return self._blocks[-1]

    def emit(self, instruction: str) -> str:
        """Add an instruction, and return the name of its result."""
        self._count += 1
        if self._count > _MOST_INSTRUCTIONS:
            raise UnsupportedError("the program is too large once its calls are written out")
        self.block.lines.append(f"%v{self._count} = {instruction}")
        return f"%v{self._count}"

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def variable(self, machine: str) -> str:
        """Return the address of a new local variable, which LLVM will keep in a register."""
        self._variables.append(f"%s{len(self._variables)} = alloca {machine}")
        return f"%s{len(self._variables) - 1}"

    def zero_at_start(self, slots: Sequence[str], addresses: Sequence[str]) -> None:
        """Give variables a harmless first value, since a path that never set them may copy them."""
        for slot, address in zip(slots, addresses, strict=False):
            self._variables.append(f"store {slot} zeroinitializer, ptr {address}")

    def intrinsic(self, name: str, result: str, *arguments: tuple[str, str]) -> str:
        """Call one of LLVM's own functions, given each argument's type and operand."""
        self.declarations[name] = f"declare {result} @{name}({', '.join(t for t, _ in arguments)})"
        call = f"call {result} @{name}({', '.join(' '.join(each) for each in arguments)})"
        if result != "void":
            return self.emit(call)
        self.do(call)
        return ""

    def jump_later(self, source: BasicBlock, target: BasicBlock) -> None:
        """End a block with a jump, once all other instructions have been added to it."""
        self._jumps[source] = target

    @contextmanager
    def at_end_of(self, holder: Any) -> Iterator[None]:
        """Add instructions to `holder.block`, which is replaced if they branch."""
        current, self.block = self.block, holder.block
        target = self._jumps.pop(holder.block, None)
        try:
            yield
        finally:
            holder.block, self.block = self.block, current
            if target:
                self._jumps[holder.block] = target

    def fork(self, flag: str) -> tuple[BasicBlock | None, BasicBlock | None]:
        """Branch on a flag. Return the true and false blocks, with None for an unreachable one."""
        if flag in ("true", "false"):
            return (self.block, None) if flag == "true" else (None, self.block)
        yes, no = self.new_block(), self.new_block()
        self.do(f"br i1 {flag}, label %{yes.label}, label %{no.label}")
        return yes, no

    def fail(self, reason: str = RAISES) -> NoReturn:
        self.do(f"br label %{self._failure_label(reason)}")
        raise DeadEndError

    def fail_if(self, flag: str, reason: str = RAISES) -> None:
        if flag == "true":
            self.fail(reason)
        if flag != "false":
            rest, failure = self.new_block(), self._failure_label(reason)
            self.do(f"br i1 {flag}, label %{failure}, label %{rest.label}, !prof !0")
            self.block = rest

    def negation(self, flag: str) -> str:
        return {"true": "false", "false": "true"}.get(flag) or self.emit(f"xor i1 {flag}, true")

    def both(self, one: str, other: str) -> str:
        if "false" in (one, other):
            return "false"
        if "true" in (one, other):
            return other if one == "true" else one
        return self.emit(f"and i1 {one}, {other}")

    def either(self, one: str, other: str) -> str:
        return self.negation(self.both(self.negation(one), self.negation(other)))

    def choose(
        self, flag: str, if_true: Callable[[], Value], if_false: Callable[[], Value]
    ) -> Value:
        """Translate two alternatives, and return the value of whichever the flag picks."""
        ends = []
        for block, alternative in zip(self.fork(flag), (if_true, if_false), strict=True):
            if block:
                self.block = block
                with suppress(DeadEndError):
                    value = alternative()
                    ends.append((self.block, value))
        return self.meet(ends)

    def meet(self, ends: Sequence[tuple[BasicBlock, Value]]) -> Value:
        """Join several blocks, and return the value from whichever of them was run."""
        if not ends:
            raise DeadEndError
        if len(ends) == 1:
            self.block, value = ends[0]
            return value
        values, target = [value for _, value in ends], self.new_block()
        kind = self.joined_kind(values)
        is_same = all(value == values[0] for value in values)
        addresses = [] if is_same else [self.variable(slot) for slot in kind.slots]
        for self.block, value in ends:
            if not is_same:
                self.store_parts(self.converted(value, kind), addresses)
            self.do(f"br label %{target.label}")
        self.block = target
        return values[0] if is_same else self.load_parts(kind, addresses)

    def joined_kind(self, values: Sequence[Value]) -> Kind:
        return reduce(self.inference.join, (value.kind for value in values))

    def store_parts(self, value: Value, addresses: Sequence[str], note: str = "") -> None:
        for slot, part, address in zip(value.kind.slots, value.parts, addresses, strict=True):
            self.do(f"store {slot} {part}, ptr {address}{note}")

    def load_parts(self, kind: Kind, addresses: Sequence[str], note: str = "") -> Value:
        pairs = zip(kind.slots, addresses, strict=True)
        parts = tuple(self.emit(f"load {slot}, ptr {address}{note}") for slot, address in pairs)
        return Value(kind, parts, kind.value if isinstance(kind, Static) else UNKNOWN)

    def converted(self, value: Value, kind: Kind) -> Value:
        """Emit code that converts a value to a more general type, such as int to int-or-None."""
        old = value.kind
        if old is kind or old == kind:
            return value
        if isinstance(kind, Maybe):
            if old == NONE:
                return Value(kind, ("false", *zeros_of(kind.inner)))
            flag, inner = self.split_maybe(value)
            return Value(kind, (flag, *self.converted(inner, kind.inner).parts))
        if kind == MESSAGE:
            return Value(kind)
        if isinstance(kind, Tuple):
            items = list(map(self.converted, items_of(value), kind.items))
            return tuple_value(items, kind.cls)._replace(kind=kind)
        assert isinstance(kind, Number) and isinstance(old, Number), (old, kind)
        if kind.machine == "double" and old.machine == "i64":
            self.require_exact(value)
        tag = value.parts[1] if len(value.parts) > 1 else str(min(old.tags))
        return Value(kind, (self.as_machine(value, kind.machine), tag))

    def split_maybe(self, value: Value) -> tuple[str, Value]:
        """Return whether a value is other than None, and what it is in that case."""
        if isinstance(value.kind, Maybe):
            inner = value.kind.inner
            known = inner.value if isinstance(inner, Static) else UNKNOWN
            return value.parts[0], Value(inner, value.parts[1:], known)
        return "false" if value.kind == NONE else "true", value

    def present(self, value: Value) -> Value:
        """Unwrap a value that may be None, with a check that stops the compiled code if it is."""
        if not isinstance(value.kind, Maybe | Static):
            return value
        flag, inner = self.split_maybe(value)
        self.fail_if(self.negation(flag))
        return inner

    def has_tag(self, number: Value, bits: int) -> str:
        assert isinstance(number.kind, Number)
        answers = {bool(tag & bits) for tag in number.kind.tags}
        if len(answers) == 1:
            return "true" if True in answers else "false"
        return self.emit(f"icmp ne i8 {self.emit(f'and i8 {number.parts[1]}, {bits}')}, 0")

    def as_machine(self, number: Value, machine: str) -> str:
        """Convert a number to the LLVM type `machine` (i1, i64 or double), and return the operand.

        Narrowing is not checked, so the caller must know that the number's Python type allows it.
        """
        assert isinstance(number.kind, Number)
        own, operand = number.kind.machine, number.parts[0]
        if own == machine:
            return operand
        if number.constant is not UNKNOWN:
            return number_text(machine, number.constant)
        if machine == "i1":
            test = "fcmp une double {}, 0.0" if own == "double" else "icmp ne i64 {}, 0"
            return self.emit(test.format(operand))
        if own == "double":
            return self.emit(f"fptosi double {operand} to i64")
        conversion = "zext" if machine == "i64" else "uitofp" if own == "i1" else "sitofp"
        return self.emit(f"{conversion} {own} {operand} to {machine}")

    def require_exact(self, number: Value) -> None:
        """Give up if a whole number is too large to be held exactly as a float."""
        if not (isinstance(number.kind, Number) and number.kind.machine == "i64"):
            return
        if number.constant is UNKNOWN or abs(number.constant) > LARGEST_EXACT:
            shifted = self.emit(f"add i64 {number.parts[0]}, {LARGEST_EXACT}")
            self.fail_if(self.emit(f"icmp ugt i64 {shifted}, {2 * LARGEST_EXACT}"), TOO_LARGE)

    def function_text(self, heading: str, failing: Callable[[int], str]) -> str:
        """Finish the function. `failing` gives the instruction that reports a failure's number."""
        lines = [f"{heading} {{", *self._variables, "br label %b0"]
        for block in self._blocks:
            lines += [f"{block.label}:", *block.lines]
            if block in self._jumps:
                lines.append(f"br label %{self._jumps[block].label}")
        for number in range(1, len(self.failures) + 1):
            lines += [f"failure{number}:", failing(number)]
        return "\n".join([*lines, "}"])

    def _failure_label(self, reason: str) -> str:
        number = self.failures.setdefault(Failure(self.place, reason), len(self.failures) + 1)
        return f"failure{number}"
