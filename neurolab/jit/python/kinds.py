"""The kinds of value that compiled code tells apart, and how two kinds combine into one."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import EnumType
from functools import cache, cached_property
from typing import Any

# A number's tag says what Python would call it. NUMPY and SINGLE are added to one of the others.
FLOAT, INT, BOOL, NUMPY, SINGLE = 1, 2, 4, 8, 16


class UnsupportedError(Exception):
    """Some code cannot be compiled. The message says what it does, and follows "because"."""

    place: tuple[str, int] | None = None  # the file and line of the user's code


class NotFixedError(Exception):
    """A dict that was assumed to have fixed keys does not, so translation must begin again."""

    def __init__(self, record: "Reference") -> None:
        self.origins = record.root.origins


class Kind:
    """The static type of a value in compiled code: what is known about it before the code runs."""

    name = "nothing"

    @property
    def slots(self) -> tuple[str, ...]:
        """The LLVM types of the machine words that hold such a value."""
        return ()


@dataclass(frozen=True)
class Number(Kind):
    """A bool, int or float. A value whose type varies carries a tag that tells the type."""

    tags: frozenset[int]
    name = "a number"

    @cached_property
    def machine(self) -> str:
        if any(tag & FLOAT for tag in self.tags):
            return "double"
        return "i64" if any(tag & INT for tag in self.tags) else "i1"

    @cached_property
    def slots(self) -> tuple[str, ...]:
        return (self.machine, "i8") if len(self.tags) > 1 else (self.machine,)


@dataclass(frozen=True)
class Word(Kind):
    """A string, held as its index in the program's list of strings."""

    name = "text"
    slots = ("i64",)


@dataclass(frozen=True)
class Message(Kind):
    """A string that is put together as the code runs. It can be kept or printed, but not read."""

    name = "text that it has put together"


@dataclass(frozen=True)
class Member(Kind):
    """A member of an enumeration, held as its index in the enumeration."""

    enumeration: EnumType
    name = "a member of an enumeration"
    slots = ("i64",)


@dataclass(frozen=True)
class Tuple(Kind):
    """A fixed row of values: a tuple, a named tuple, or one of the library's value types."""

    items: tuple[Kind, ...]
    cls: type = tuple
    # For an array: each item that is always the same whole number, such as its length, or None.
    known: tuple[int | None, ...] = ()

    @property
    def name(self) -> str:  # type: ignore[override]
        return getattr(self.cls, "described_as", f"a tuple of {len(self.items)}")

    @cached_property
    def slots(self) -> tuple[str, ...]:
        return tuple(slot for item in self.items for slot in item.slots)


@dataclass(frozen=True)
class Maybe(Kind):
    """Either None, or a value of another kind."""

    inner: Kind

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.inner.name

    @cached_property
    def slots(self) -> tuple[str, ...]:
        return ("i1", *self.inner.slots)


@dataclass(frozen=True)
class Static(Kind):
    """One particular thing that needs no storage, such as None, a module or a function."""

    value: Any

    @property
    def name(self) -> str:  # type: ignore[override]
        return "a function" if callable(self.value) else f"a {type(self.value).__name__}"


@dataclass(frozen=True)
class Pointer(Kind):
    """The address of some numbers that the caller of the compiled code provides."""

    element: str  # "float" or "double"
    slots = ("ptr",)


@dataclass(frozen=True)
class Record(Kind):
    """An object of a user's class whose attributes are floats that the caller provides.

    It is not in the heap, so LLVM can keep its fields in registers.
    """

    cls: type
    fields: tuple[str, ...]
    writable: tuple[str, ...]
    constants: tuple[tuple[str, Any], ...]  # further attributes, which are known while compiling
    largest: float  # the code gives up if a field is set to a number that is not smaller
    slots = ("ptr",)

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"a {self.cls.__name__}"


@dataclass(eq=False)
class Place:
    """The inferred type of one variable or field of the program that is being compiled.

    Its `kind` is made more general until it can hold every value that is stored there.
    """

    number: int
    kind: Kind


@dataclass(eq=False)
class Reference(Kind):
    """An object in the heap, such as a list or an instance.

    Objects that may be stored in one place must have one layout. So when two such kinds are
    joined they are merged, and both then stand for their common `root`.
    """

    number: int
    classes: list[type]
    fields: dict[str, Place] = field(default_factory=dict)
    has_constants: bool = False  # some of these objects were made when the module was imported
    key_orders: set[tuple[str, ...]] = field(default_factory=set)  # of a dict with fixed keys
    origins: set[int] = field(default_factory=set)  # the `id` of whatever each such dict came from
    merged_into: "Reference | None" = None
    slots = ("ptr",)

    @property
    def root(self) -> "Reference":
        found = self
        while found.merged_into:
            found = found.merged_into
        return found

    @property
    def name(self) -> str:  # type: ignore[override]
        return getattr(self.classes[0], "described_as", f"a {self.classes[0].__name__}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reference) and self.root is other.root

    def __hash__(self) -> int:
        return 0  # merging changes what it is equal to


@cache
def kind_with(*tags: int) -> Number:
    return Number(frozenset(tags))


NEVER, NONE, WORD, MESSAGE = Kind(), Static(None), Word(), Message()
TRUTH, WHOLE, REAL = map(kind_with, (BOOL, INT, FLOAT))


def is_library_class(cls: type) -> bool:
    """Say whether a class belongs to the compiler's library, whose classes have `described_as`."""
    return hasattr(cls, "described_as")


class Inference:
    """The state of type inference: the types found so far for a program's variables and fields.

    The program is translated again and again, until a whole translation learns nothing new.
    """

    def __init__(self, general_dicts: Collection[int] = ()) -> None:
        self.general_dicts = general_dicts  # the origins of dicts whose keys are not fixed
        self.has_changed = False
        self.references: list[Reference] = []
        self.place_count = 0
        self._by_key: dict[object, Any] = {}

    def new_place(self) -> Place:
        self.place_count += 1
        return Place(self.place_count, NEVER)

    def place(self, key: object) -> Place:
        """Return the type record of the variable or field that `key` names, creating it if new."""
        if key not in self._by_key:
            self._by_key[key] = self.new_place()
        return self._by_key[key]

    def reference(self, key: object, cls: type) -> Reference:
        """Return the type of the heap objects that `key` names, creating it for `cls` if new."""
        if key not in self._by_key:
            self._by_key[key] = Reference(len(self.references), [cls])
            self.references.append(self._by_key[key])
        return self._by_key[key].root

    def field(self, reference: Reference, name: str) -> Place:
        fields = reference.root.fields
        if name not in fields:
            fields[name], self.has_changed = self.new_place(), True
        return fields[name]

    def note_keys(self, record: Reference, orders: set[tuple[str, ...]], origins: set[int]) -> None:
        """Record the possible key orders of a dict with fixed keys, and where it was made."""
        record.root.origins |= origins
        self.has_changed |= not orders <= record.root.key_orders
        record.root.key_orders |= orders

    def widen(self, place: Place, kind: Kind) -> None:
        # Joining may merge objects and so widen this very place, which is why it is joined again.
        wider = self.join(place.kind, kind)
        if wider != place.kind:
            place.kind, self.has_changed = self.join(place.kind, wider), True

    def join(self, one: Kind, other: Kind) -> Kind:
        """Return the narrowest kind that can hold values of both kinds."""
        if one is other or other is NEVER:
            return one
        if one is NEVER:
            return other
        if isinstance(one, Number) and isinstance(other, Number):
            return one if other.tags <= one.tags else Number(one.tags | other.tags)
        if one == other:
            return one
        if NONE in (one, other) or isinstance(one, Maybe) or isinstance(other, Maybe):
            return Maybe(self.join(_without_none(one), _without_none(other)))
        if MESSAGE in (one, other) and WORD in (one, other):
            return MESSAGE
        if isinstance(one, Tuple) and isinstance(other, Tuple) and _are_alike(one, other):
            pairs = zip(one.known, other.known, strict=True)
            known = tuple(ours if ours == theirs else None for ours, theirs in pairs)
            return Tuple(tuple(map(self.join, one.items, other.items)), one.cls, known)
        if isinstance(one, Reference) and isinstance(other, Reference):
            first, second = one.classes[0], other.classes[0]
            if first is second or not (is_library_class(first) or is_library_class(second)):
                return self._merged(one.root, other.root)
            for each in (one, other):
                if each.root.origins:
                    raise NotFixedError(each)
        if one.name == other.name:
            raise UnsupportedError(f"one place holds {one.name} that is not always the same one")
        raise UnsupportedError(f"one place holds both {one.name} and {other.name}")

    def _merged(self, kept: Reference, other: Reference) -> Reference:
        other.merged_into, self.has_changed = kept, True
        kept.classes += [cls for cls in other.classes if cls not in kept.classes]
        kept.has_constants |= other.has_constants
        kept.key_orders |= other.key_orders
        kept.origins |= other.origins
        for name, place in list(other.fields.items()):
            self.widen(self.field(kept, name), place.kind)
        return kept.root


def _without_none(kind: Kind) -> Kind:
    if isinstance(kind, Maybe):
        return kind.inner
    return NEVER if kind == NONE else kind


def _are_alike(one: Tuple, other: Tuple) -> bool:
    return len(one.items) == len(other.items) and one.cls is other.cls
