"""Objects in memory: making them, and reading and writing their fields.

The caller provides one block of memory. It begins with a few words of bookkeeping, and the rest is
two halves. Objects are made by moving a pointer along one half. Between calls of the user's code,
when no local variable refers to any object, `collector` copies the reachable ones to the other.
"""

from neurolab.jit.programs import BOOKKEEPING_BYTES, HALF_BYTES
from neurolab.jit.python.arithmetic import Arithmetic
from neurolab.jit.python.builder import Value
from neurolab.jit.python.kinds import (
    NEVER,
    Inference,
    Kind,
    Maybe,
    Place,
    Reference,
    Static,
    Tuple,
    UnsupportedError,
    is_library_class,
)
from neurolab.jit.python.primitives import Buffer

CHANGES_CONSTANT = "it changes something that was made outside the episode, and that others share"
ITEM = "item"  # the one field of a buffer

# The bookkeeping words: the first free byte, the half in use, when to collect, the root object,
# and whether a chain of objects was too long to follow.
TOP, START, COLLECT_AT, ROOT, IS_TOO_DEEP = range(5)
_BOOKKEEPING = ", !tbaa !2"
_LEAST_BETWEEN_COLLECTIONS = 64 * 2**10  # bytes; little enough to stay in the processor's cache
_HEADER_FIELDS = 2  # where an object was copied to, and its class or a buffer's length


class LocalOnly:
    """The base of things, such as a lambda, that refer to local variables and cannot be stored."""


class Heap(Arithmetic):
    """The layer of the Python-to-LLVM translator that allocates objects and accesses their fields.

    The objects live in the block of memory that the compiled function receives as `%memory`.
    """

    def __init__(self, inference: Inference, half_bytes: int = HALF_BYTES) -> None:
        super().__init__(inference)
        self._half_bytes = half_bytes
        size = f"{half_bytes >> 20} MB" if half_bytes >> 20 else f"{half_bytes >> 10} kB"
        self._out_of_memory = f"it needs more than the {size} that compiled code may use"
        self.assumed_set: dict[Reference, frozenset[str]] = {}

    def new_object(self, kind: Reference, cls: type) -> Value:
        if kind in self.assumed_set:
            raise UnsupportedError(f"it makes another {cls.__name__}")
        size = self.size_of(f"%object{kind.root.number}", "1")
        address = self._allocate(size, is_cleared=_has_flags(cls))
        if len(kind.root.classes) > 1:
            self.do(f"store i64 {kind.root.classes.index(cls)}, ptr {self.second_word(address)}")
        return Value(kind, (address,))

    def new_buffer(self, kind: Reference, count: str) -> Value:
        self.inference.field(kind, ITEM)
        self.fail_if(self.emit(f"icmp ugt i64 {count}, {self._half_bytes}"), self._out_of_memory)
        # The collector follows every item, used or not.
        address = self._allocate(self.buffer_size(kind, count), is_cleared=holds_references(kind))
        self.do(f"store i64 {count}, ptr {self.second_word(address)}")
        return Value(kind, (address,))

    def class_number(self, instance: Value) -> str:
        """Return the index of an object's class among the classes that share its layout."""
        return self.emit(f"load i64, ptr {self.second_word(instance.parts[0])}")

    def has_field(self, instance: Value, name: str) -> str:
        kind = reference_kind(instance)
        if name not in kind.fields:
            return "false"
        if not self._needs_flag(kind, name):
            return "true"
        return self.emit(f"load i1, ptr {self._flag_address(instance, name)}")

    def read_field(self, instance: Value, name: str, index: str | None = None) -> Value:
        """Read a field, or with an `index` a buffer's item, which the caller has checked."""
        kind = reference_kind(instance)
        if name not in kind.fields or kind.fields[name].kind is NEVER:
            self.fail()
        self.fail_if(self.negation(self.has_field(instance, name)))
        place = kind.fields[name]
        return self.load_parts(
            place.kind, self.field_addresses(instance, name, index), _alias_note(place)
        )

    def write_field(
        self, instance: Value, name: str, value: Value, index: str | None = None
    ) -> None:
        _refuse_local_only(value.kind)
        self.inference.widen(self.inference.field(reference_kind(instance), name), value.kind)
        kind = reference_kind(instance)  # widening may have merged it with another
        self.inference.widen(place := kind.fields[name], value.kind)
        if kind.has_constants:
            self.fail_if(self.is_outside(instance.parts[0]), CHANGES_CONSTANT)
        value = self.converted(value, place.kind)
        self.store_parts(value, self.field_addresses(instance, name, index), _alias_note(place))
        if self._needs_flag(kind, name):
            self.do(f"store i1 true, ptr {self._flag_address(instance, name)}")

    def empty_heap(self) -> None:
        self.begin_half(self.emit(f"getelementptr i8, ptr %memory, i64 {BOOKKEEPING_BYTES}"))
        self.set_bookkeeping(ROOT, "null")
        self.set_bookkeeping(IS_TOO_DEEP, "null")
        self.plan_collection("0")

    def read_root(self) -> Value:
        if (kind := self.inference.place("root").kind) is NEVER:
            self.fail()
        return Value(kind, (self.bookkeeping(ROOT),))

    def write_root(self, value: Value) -> None:
        self.inference.widen(self.inference.place("root"), value.kind)
        self.set_bookkeeping(ROOT, value.parts[0])

    def collect_if_due(self) -> None:
        """Collect garbage if there is much of it. Any object in a local variable is then stale."""
        is_due = self.emit(f"icmp ugt ptr {self.bookkeeping(TOP)}, {self.bookkeeping(COLLECT_AT)}")
        due, rest = self.new_block(), self.new_block()
        self.do(f"br i1 {is_due}, label %{due.label}, label %{rest.label}, !prof !0")
        self.block = due
        is_too_deep = self.emit("call i1 @collect(ptr %memory)")
        self.fail_if(is_too_deep, "its objects form too long a chain")
        self.do(f"br label %{rest.label}")
        self.block = rest

    def _needs_flag(self, kind: Reference, name: str) -> bool:
        """Say whether the code must check and update the flag that shows if a field is set."""
        is_assumed = len(kind.classes) == 1 and name in self.assumed_set.get(kind, ())
        return _has_flags(kind.classes[0]) and not is_assumed

    def field_addresses(self, instance: Value, name: str, index: str | None) -> list[str]:
        kind = reference_kind(instance)
        at = f"i32 {_HEADER_FIELDS + list(kind.fields).index(name)}"
        path = f"%object{kind.number}, ptr {instance.parts[0]}, i64 0, {at}"
        path += "" if index is None else f", i64 {index}"
        slots = range(len(kind.fields[name].kind.slots))
        return [self.emit(f"getelementptr {path}, i32 {slot}") for slot in slots]

    def _flag_address(self, instance: Value, name: str) -> str:
        kind = reference_kind(instance)
        at = f"i32 {_HEADER_FIELDS + len(kind.fields)}, i64 {list(kind.fields).index(name)}"
        path = f"%object{kind.number}, ptr {instance.parts[0]}, i64 0, {at}"
        return self.emit(f"getelementptr {path}")

    def second_word(self, address: str) -> str:
        return self.emit(f"getelementptr i64, ptr {address}, i64 1")

    def size_of(self, machine: str, count: str) -> str:
        end = self.emit(f"getelementptr {machine}, ptr null, i64 {count}")
        return self.emit(f"ptrtoint ptr {end} to i64")

    def buffer_size(self, kind: Reference, count: str) -> str:
        items = self.size_of(_structure(kind.root.fields[ITEM].kind), count)
        return self.emit(f"and i64 {self.emit(f'add i64 {items}, {8 * _HEADER_FIELDS + 7}')}, -8")

    def _allocate(self, size: str, is_cleared: bool) -> str:
        address = self.bookkeeping(TOP)
        top = self.emit(f"getelementptr i8, ptr {address}, i64 {size}")
        end = self.emit(f"getelementptr i8, ptr {self.bookkeeping(START)}, i64 {self._half_bytes}")
        self.fail_if(self.emit(f"icmp ugt ptr {top}, {end}"), self._out_of_memory)
        self.set_bookkeeping(TOP, top)
        if is_cleared:
            arguments = ("ptr", address), ("i8", "0"), ("i64", size), ("i1", "false")
            self.intrinsic("llvm.memset.p0.i64", "void", *arguments)
        self.do(f"store ptr null, ptr {address}")  # the collector has not copied it
        return address

    def is_outside(self, address: str) -> str:
        """Return a flag that says whether an address is outside the heap, as a constant's is."""
        ends = [self.emit(f"ptrtoint ptr {each} to i64") for each in (address, "%memory")]
        offset = self.emit(f"sub i64 {ends[0]}, {ends[1]}")
        return self.emit(f"icmp uge i64 {offset}, {BOOKKEEPING_BYTES + 2 * self._half_bytes}")

    def bookkeeping(self, word: int) -> str:
        address = self.emit(f"getelementptr ptr, ptr %memory, i64 {word}")
        return self.emit(f"load ptr, ptr {address}{_BOOKKEEPING}")

    def set_bookkeeping(self, word: int, value: str) -> None:
        address = self.emit(f"getelementptr ptr, ptr %memory, i64 {word}")
        self.do(f"store ptr {value}, ptr {address}{_BOOKKEEPING}")

    def begin_half(self, start: str) -> None:
        self.set_bookkeeping(START, start)
        self.set_bookkeeping(TOP, start)

    def plan_collection(self, live_bytes: str) -> None:
        """Emit code that sets how much may be allocated before the next garbage collection.

        The allowance is about three times the live data, but at most half of the free space.
        """
        garbage = self.emit(f"mul i64 {live_bytes}, 3")
        more = self.emit(f"add i64 {garbage}, {_LEAST_BETWEEN_COLLECTIONS}")
        free = self.emit(f"lshr i64 {self.emit(f'sub i64 {HALF_BYTES}, {live_bytes}')}, 1")
        more = self.intrinsic("llvm.umin.i64", "i64", ("i64", more), ("i64", free))
        limit = self.emit(f"getelementptr i8, ptr {self.bookkeeping(TOP)}, i64 {more}")
        self.set_bookkeeping(COLLECT_AT, limit)


def layout_of(kind: Reference, length: int = 0) -> str:
    fields = [_structure(place.kind) for place in kind.fields.values()]
    if kind.classes[0] is Buffer:
        return f"{{ptr, i64, [{length} x {fields[0]}]}}"
    return f"{{{', '.join(['ptr', 'i64', *fields, f'[{len(fields)} x i1]'])}}}"


def _has_flags(cls: type) -> bool:
    """Say whether a class's instances need a flag for each field, to record that it has been set.

    Most classes of the compiler's own library need none, since they set all their fields at once.
    """
    return not is_library_class(cls) or getattr(cls, "has_optional_fields", False)


def _structure(kind: Kind) -> str:
    return f"{{{', '.join(kind.slots)}}}"


def reference_kind(instance: Value) -> Reference:
    assert isinstance(instance.kind, Reference)
    return instance.kind.root


def _alias_note(place: Place) -> str:
    return f", !tbaa !{2 * place.number + 2}"


def holds_references(kind: Reference) -> bool:
    return any("ptr" in place.kind.slots for place in kind.root.fields.values())


def _refuse_local_only(kind: Kind) -> None:
    if isinstance(kind, Static) and isinstance(kind.value, LocalOnly):
        raise UnsupportedError("it keeps a method or a local function in an attribute or a list")
    if isinstance(kind, Tuple):
        if getattr(kind.cls, "is_single_use", False):
            raise UnsupportedError(f"it keeps {kind.name}, which can be gone through only once")
        for item in kind.items:
            _refuse_local_only(item)
    if isinstance(kind, Maybe):
        _refuse_local_only(kind.inner)
