"""Objects in memory: making them, reading and writing their fields, and collecting garbage.

The caller provides one block of memory. It begins with a few words of bookkeeping, and the rest is
two halves. Objects are made by moving a pointer along one half. Between calls of the user's code,
when no local variable refers to any object, those that are still reachable are copied to the other.
"""

from neurolab.jit.programs import BOOKKEEPING_BYTES, HALF_BYTES, MEMORY_BYTES
from neurolab.jit.python.arithmetic import Arithmetic
from neurolab.jit.python.builder import Builder, Value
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

OUT_OF_MEMORY = f"it needs more than the {HALF_BYTES >> 20} MB that compiled code may use"
CHANGES_CONSTANT = "it changes something that was made outside the episode, and that others share"
ITEM = "item"  # the one field of a buffer

# The bookkeeping words: the first free byte, the half in use, when to collect, the root object,
# and whether a chain of objects was too long to follow.
_TOP, _START, _COLLECT_AT, _ROOT, _IS_TOO_DEEP = range(5)
_BOOKKEEPING = ", !tbaa !2"
_LEAST_BETWEEN_COLLECTIONS = 64 * 2**10  # bytes; little enough to stay in the processor's cache
_DEEPEST = 2000
_HEADER_FIELDS = 2  # where an object was copied to, and its class or a buffer's length


class LocalOnly:
    """The base of things, such as a lambda, that refer to local variables and cannot be stored."""


class Heap(Arithmetic):
    """Adds the operations on objects. The function's argument `%memory` is the block of memory."""

    def __init__(self, inference: Inference) -> None:
        super().__init__(inference)
        self.assumed_set: dict[Reference, frozenset[str]] = {}

    def new_object(self, kind: Reference, cls: type) -> Value:
        if kind in self.assumed_set:
            raise UnsupportedError(f"it makes another {cls.__name__}")
        size = self._size_of(f"%object{kind.root.number}", "1")
        address = self._allocate(size)
        if _has_flags(cls):
            self._clear(address, size)
        self.do(f"store ptr null, ptr {address}")
        if len(kind.root.classes) > 1:
            self.do(f"store i64 {kind.root.classes.index(cls)}, ptr {self._second_word(address)}")
        return Value(kind, (address,))

    def new_buffer(self, kind: Reference, count: str) -> Value:
        self.inference.field(kind, ITEM)
        self.fail_if(self.emit(f"icmp ugt i64 {count}, {HALF_BYTES}"), OUT_OF_MEMORY)
        size = self._buffer_size(kind, count)
        address = self._allocate(size)
        if _has_references(kind):  # the collector follows every item, used or not
            self._clear(address, size)
        self.do(f"store ptr null, ptr {address}")
        self.do(f"store i64 {count}, ptr {self._second_word(address)}")
        return Value(kind, (address,))

    def class_number(self, instance: Value) -> str:
        """Return the place of an object's class among those that share its layout."""
        return self.emit(f"load i64, ptr {self._second_word(instance.parts[0])}")

    def has_field(self, instance: Value, name: str) -> str:
        kind = _reference(instance)
        if name not in kind.fields:
            return "false"
        if not self._tracks(kind, name):
            return "true"
        return self.emit(f"load i1, ptr {self._flag_address(instance, name)}")

    def read_field(self, instance: Value, name: str, index: str | None = None) -> Value:
        """Read a field, or with an `index` a buffer's item, which the caller has checked."""
        kind = _reference(instance)
        if name not in kind.fields or kind.fields[name].kind is NEVER:
            self.fail()
        self.fail_if(self.negation(self.has_field(instance, name)))
        place = kind.fields[name]
        return self.load_parts(place.kind, self._addresses(instance, name, index), _note(place))

    def write_field(
        self, instance: Value, name: str, value: Value, index: str | None = None
    ) -> None:
        _refuse_local_only(value.kind)
        self.inference.widen(self.inference.field(_reference(instance), name), value.kind)
        kind = _reference(instance)  # widening may have merged it with another
        self.inference.widen(place := kind.fields[name], value.kind)
        if kind.has_constants:
            self.fail_if(self._is_outside(instance.parts[0]), CHANGES_CONSTANT)
        value = self.converted(value, place.kind)
        self.store_parts(value, self._addresses(instance, name, index), _note(place))
        if self._tracks(kind, name):
            self.do(f"store i1 true, ptr {self._flag_address(instance, name)}")

    def empty_heap(self) -> None:
        self._begin_half(self.emit(f"getelementptr i8, ptr %memory, i64 {BOOKKEEPING_BYTES}"))
        self._set_word(_ROOT, "null")
        self._set_word(_IS_TOO_DEEP, "null")
        self._plan_collection("0")

    def read_root(self) -> Value:
        if (kind := self.inference.place("root").kind) is NEVER:
            self.fail()
        return Value(kind, (self._word(_ROOT),))

    def write_root(self, value: Value) -> None:
        self.inference.widen(self.inference.place("root"), value.kind)
        self._set_word(_ROOT, value.parts[0])

    def collect_if_due(self) -> None:
        """Collect garbage if there is much of it. Any object in a local variable is then stale."""
        is_due = self.emit(f"icmp ugt ptr {self._word(_TOP)}, {self._word(_COLLECT_AT)}")
        due, rest = self.new_block(), self.new_block()
        self.do(f"br i1 {is_due}, label %{due.label}, label %{rest.label}, !prof !0")
        self.block = due
        self.fail_if(
            self.emit("call i1 @collect(ptr %memory)"), "its objects form too long a chain"
        )
        self.do(f"br label %{rest.label}")
        self.block = rest

    def _tracks(self, kind: Reference, name: str) -> bool:
        """Say whether a field has a flag that shows if it has been set, and that must be heeded."""
        is_assumed = len(kind.classes) == 1 and name in self.assumed_set.get(kind, ())
        return _has_flags(kind.classes[0]) and not is_assumed

    def _addresses(self, instance: Value, name: str, index: str | None) -> list[str]:
        kind = _reference(instance)
        at = f"i32 {_HEADER_FIELDS + list(kind.fields).index(name)}"
        path = f"%object{kind.number}, ptr {instance.parts[0]}, i64 0, {at}"
        path += "" if index is None else f", i64 {index}"
        slots = range(len(kind.fields[name].kind.slots))
        return [self.emit(f"getelementptr {path}, i32 {slot}") for slot in slots]

    def _flag_address(self, instance: Value, name: str) -> str:
        kind = _reference(instance)
        at = f"i32 {_HEADER_FIELDS + len(kind.fields)}, i64 {list(kind.fields).index(name)}"
        return self.emit(
            f"getelementptr %object{kind.number}, ptr {instance.parts[0]}, i64 0, {at}"
        )

    def _second_word(self, address: str) -> str:
        return self.emit(f"getelementptr i64, ptr {address}, i64 1")

    def _size_of(self, machine: str, count: str) -> str:
        end = self.emit(f"getelementptr {machine}, ptr null, i64 {count}")
        return self.emit(f"ptrtoint ptr {end} to i64")

    def _buffer_size(self, kind: Reference, count: str) -> str:
        items = self._size_of(_structure(kind.root.fields[ITEM].kind), count)
        return self.emit(f"and i64 {self.emit(f'add i64 {items}, {8 * _HEADER_FIELDS + 7}')}, -8")

    def _allocate(self, size: str) -> str:
        address = self._word(_TOP)
        top = self.emit(f"getelementptr i8, ptr {address}, i64 {size}")
        end = self.emit(f"getelementptr i8, ptr {self._word(_START)}, i64 {HALF_BYTES}")
        self.fail_if(self.emit(f"icmp ugt ptr {top}, {end}"), OUT_OF_MEMORY)
        self._set_word(_TOP, top)
        return address

    def _clear(self, address: str, size: str) -> None:
        arguments = ("ptr", address), ("i8", "0"), ("i64", size), ("i1", "false")
        self.intrinsic("llvm.memset.p0.i64", "void", *arguments)

    def _is_outside(self, address: str) -> str:
        ends = [self.emit(f"ptrtoint ptr {each} to i64") for each in (address, "%memory")]
        return self.emit(
            f"icmp uge i64 {self.emit(f'sub i64 {ends[0]}, {ends[1]}')}, {MEMORY_BYTES}"
        )

    def _word(self, word: int) -> str:
        address = self.emit(f"getelementptr ptr, ptr %memory, i64 {word}")
        return self.emit(f"load ptr, ptr {address}{_BOOKKEEPING}")

    def _set_word(self, word: int, value: str) -> None:
        address = self.emit(f"getelementptr ptr, ptr %memory, i64 {word}")
        self.do(f"store ptr {value}, ptr {address}{_BOOKKEEPING}")

    def _begin_half(self, start: str) -> None:
        self._set_word(_START, start)
        self._set_word(_TOP, start)

    def _plan_collection(self, live_bytes: str) -> None:
        """Wait for a few times as much garbage as there is live data, but leave room for a call."""
        more = self.emit(
            f"add i64 {self.emit(f'mul i64 {live_bytes}, 3')}, {_LEAST_BETWEEN_COLLECTIONS}"
        )
        free = self.emit(f"lshr i64 {self.emit(f'sub i64 {HALF_BYTES}, {live_bytes}')}, 1")
        more = self.intrinsic("llvm.umin.i64", "i64", ("i64", more), ("i64", free))
        self._set_word(
            _COLLECT_AT, self.emit(f"getelementptr i8, ptr {self._word(_TOP)}, i64 {more}")
        )


class Collector(Heap):
    """Writes one of the functions that copy live objects to the other half of memory."""

    def collecting_text(self) -> str:
        first = self.emit(f"getelementptr i8, ptr %memory, i64 {BOOKKEEPING_BYTES}")
        second = self.emit(f"getelementptr i8, ptr {first}, i64 {HALF_BYTES}")
        is_in_first = self.emit(f"icmp eq ptr {self._word(_START)}, {first}")
        start = self.emit(f"select i1 {is_in_first}, ptr {second}, ptr {first}")
        self._begin_half(start)
        for kind in _references_in(self.inference.place("root").kind):
            self._set_word(_ROOT, self._copy(kind, self._word(_ROOT), "0"))
        ends = [self.emit(f"ptrtoint ptr {each} to i64") for each in (self._word(_TOP), start)]
        self._plan_collection(self.emit(f"sub i64 {ends[0]}, {ends[1]}"))
        self.do(f"ret i1 {self.emit(f'icmp ne ptr {self._word(_IS_TOO_DEEP)}, null')}")
        return self.function_text("define internal i1 @collect(ptr %memory) noinline", str)

    def copying_text(self, kind: Reference) -> str:
        """Write the function that returns an object's new address, and copies it if need be."""
        self._return_if(self._is_outside("%old"), "%old")  # it is null, or a constant
        moved = self.emit("load ptr, ptr %old")
        self._return_if(self.emit(f"icmp ne ptr {moved}, null"), moved)
        too_deep, rest = self.fork(self.emit(f"icmp ugt i64 %depth, {_DEEPEST}"))
        assert too_deep and rest
        self.block = too_deep
        self._set_word(_IS_TOO_DEEP, "%old")
        self.do("ret ptr null")
        self.block, is_buffer = rest, kind.classes[0] is Buffer
        count = self.emit(f"load i64, ptr {self._second_word('%old')}")
        whole = f"%object{kind.number}"
        size = self._buffer_size(kind, count) if is_buffer else self._size_of(whole, "1")
        new = self._word(_TOP)
        self._set_word(_TOP, self.emit(f"getelementptr i8, ptr {new}, i64 {size}"))
        arguments = ("ptr", new), ("ptr", "%old"), ("i64", size), ("i1", "false")
        self.intrinsic("llvm.memcpy.p0.p0.i64", "void", *arguments)
        self.do(f"store ptr {new}, ptr %old")
        if is_buffer and _has_references(kind):
            self._follow_items(Value(kind, (new,)), count)
        else:
            for name in () if is_buffer else kind.fields:
                self._follow(Value(kind, (new,)), name, None)
            self.do(f"ret ptr {new}")
        heading = f"define internal ptr @copy{kind.number}(ptr %memory, ptr %old, i64 %depth)"
        return self.function_text(f"{heading} noinline", str)

    def _follow_items(self, buffer: Value, count: str) -> None:
        counter, loop = self.variable("i64"), self.new_block()
        self.do(f"store i64 0, ptr {counter}")
        self.do(f"br label %{loop.label}")
        self.block = loop
        index = self.emit(f"load i64, ptr {counter}")
        self._return_if(self.emit(f"icmp eq i64 {index}, {count}"), buffer.parts[0])
        self._follow(buffer, ITEM, index)
        self.do(f"store i64 {self.emit(f'add i64 {index}, 1')}, ptr {counter}")
        self.do(f"br label %{loop.label}")

    def _follow(self, instance: Value, name: str, index: str | None) -> None:
        held = _reference(instance).fields[name].kind
        if kinds := _references_in(held):
            addresses = self._addresses(instance, name, index)
            pointers = [at for at, slot in zip(addresses, held.slots, strict=True) if slot == "ptr"]
            for kind, address in zip(kinds, pointers, strict=True):
                new = self._copy(kind, self.emit(f"load ptr, ptr {address}"), "%depth")
                self.do(f"store ptr {new}, ptr {address}")

    def _copy(self, kind: Reference, address: str, depth: str) -> str:
        deeper = self.emit(f"add i64 {depth}, 1")
        return self.emit(f"call ptr @copy{kind.number}(ptr %memory, ptr {address}, i64 {deeper})")

    def _return_if(self, flag: str, address: str) -> None:
        leaving, rest = self.fork(flag)
        assert leaving and rest
        leaving.lines.append(f"ret ptr {address}")
        self.block = rest


def heap_definitions(inference: Inference, user: Builder) -> list[str]:
    """Return the layouts of a program's objects and its collector, once all kinds are settled."""
    layouts = [
        f"%object{kind.number} = type {layout_of(kind)}"
        for kind in inference.references
        if kind.root is kind
    ]
    kept: dict[int, Reference] = {}
    waiting = _references_in(inference.place("root").kind)
    while waiting:
        if (kind := waiting.pop()).number not in kept:
            kept[kind.number] = kind
            waiting += [each for at in kind.fields.values() for each in _references_in(at.kind)]
    writers = [Collector(inference) for _ in range(len(kept) + 1)]
    functions = [
        writers[-1].collecting_text(),
        *map(Collector.copying_text, writers, kept.values()),
    ]
    for writer in writers:
        user.declarations |= writer.declarations
    # These notes tell LLVM that a write to one field never changes another, or the bookkeeping.
    notes = ['!0 = !{!"branch_weights", i32 1, i32 2000}', '!1 = !{!"memory"}']
    for number in range(inference.place_count + 1):
        tag, node = 2 * number + 2, 2 * number + 3
        notes += [
            f"!{tag} = !{{!{node}, !{node}, i64 0}}",
            f'!{node} = !{{!"{number}", !1, i64 0}}',
        ]
    return [*layouts, *functions, *notes]


def layout_of(kind: Reference, length: int = 0) -> str:
    fields = [_structure(place.kind) for place in kind.fields.values()]
    if kind.classes[0] is Buffer:
        return f"{{ptr, i64, [{length} x {fields[0]}]}}"
    return f"{{{', '.join(['ptr', 'i64', *fields, f'[{len(fields)} x i1]'])}}}"


def _has_flags(cls: type) -> bool:
    """Say whether an instance may lack a field. The library sets all of its own at once."""
    return not is_library_class(cls) or getattr(cls, "has_optional_fields", False)


def _structure(kind: Kind) -> str:
    return f"{{{', '.join(kind.slots)}}}"


def _reference(instance: Value) -> Reference:
    assert isinstance(instance.kind, Reference)
    return instance.kind.root


def _note(place: Place) -> str:
    return f", !tbaa !{2 * place.number + 2}"


def _references_in(kind: Kind) -> list[Reference]:
    """Return the kind of object in each of a value's slots that holds an address."""
    if isinstance(kind, Tuple):
        return [each for item in kind.items for each in _references_in(item)]
    if isinstance(kind, Maybe):
        return _references_in(kind.inner)
    return [kind.root] if isinstance(kind, Reference) else []


def _has_references(kind: Reference) -> bool:
    return any("ptr" in place.kind.slots for place in kind.root.fields.values())


def _refuse_local_only(kind: Kind) -> None:
    if isinstance(kind, Static) and isinstance(kind.value, LocalOnly):
        raise UnsupportedError("it keeps a method or a local function in an attribute or a list")
    if isinstance(kind, Tuple):
        if getattr(kind.cls, "is_used_up", False):
            raise UnsupportedError(f"it keeps {kind.name}, which can be gone through only once")
        for item in kind.items:
            _refuse_local_only(item)
    if isinstance(kind, Maybe):
        _refuse_local_only(kind.inner)
