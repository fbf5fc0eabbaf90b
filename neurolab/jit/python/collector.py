"""The garbage collector, which is written anew for the object layouts of each program."""

from neurolab.jit.programs import BOOKKEEPING_BYTES, HALF_BYTES
from neurolab.jit.python.builder import Builder, Value
from neurolab.jit.python.heap import (
    IS_TOO_DEEP,
    ITEM,
    ROOT,
    START,
    TOP,
    Heap,
    holds_references,
    layout_of,
    reference_kind,
)
from neurolab.jit.python.kinds import (
    Inference,
    Kind,
    Maybe,
    Reference,
    Tuple,
)
from neurolab.jit.python.primitives import Buffer

_DEEPEST = 2000  # the longest chain of objects that is followed, since copying is recursive


class Collector(Heap):
    """Writes one of the functions that copy live objects to the other half of memory."""

    def collecting_text(self) -> str:
        """Write the function that switches halves and copies all that the root object reaches."""
        first = self.emit(f"getelementptr i8, ptr %memory, i64 {BOOKKEEPING_BYTES}")
        second = self.emit(f"getelementptr i8, ptr {first}, i64 {HALF_BYTES}")
        is_in_first = self.emit(f"icmp eq ptr {self.bookkeeping(START)}, {first}")
        start = self.emit(f"select i1 {is_in_first}, ptr {second}, ptr {first}")
        self.begin_half(start)
        for kind in _references_in(self.inference.place("root").kind):
            self.set_bookkeeping(ROOT, self._copy(kind, self.bookkeeping(ROOT), "0"))
        ends = [self.emit(f"ptrtoint ptr {each} to i64") for each in (self.bookkeeping(TOP), start)]
        self.plan_collection(self.emit(f"sub i64 {ends[0]}, {ends[1]}"))
        self.do(f"ret i1 {self.emit(f'icmp ne ptr {self.bookkeeping(IS_TOO_DEEP)}, null')}")
        return self.function_text("define internal i1 @collect(ptr %memory) noinline", str)

    def copying_text(self, kind: Reference) -> str:
        """Write the function that returns an object's new address, and copies it if need be."""
        self._return_if(self.is_outside("%old"), "%old")  # it is null, or a constant
        moved = self.emit("load ptr, ptr %old")
        self._return_if(self.emit(f"icmp ne ptr {moved}, null"), moved)
        too_deep, rest = self.fork(self.emit(f"icmp ugt i64 %depth, {_DEEPEST}"))
        assert too_deep and rest
        self.block = too_deep
        self.set_bookkeeping(IS_TOO_DEEP, "%old")
        self.do("ret ptr null")
        self.block, is_buffer = rest, kind.classes[0] is Buffer
        count = self.emit(f"load i64, ptr {self.second_word('%old')}")
        whole = f"%object{kind.number}"
        size = self.buffer_size(kind, count) if is_buffer else self.size_of(whole, "1")
        new = self.bookkeeping(TOP)
        self.set_bookkeeping(TOP, self.emit(f"getelementptr i8, ptr {new}, i64 {size}"))
        arguments = ("ptr", new), ("ptr", "%old"), ("i64", size), ("i1", "false")
        self.intrinsic("llvm.memcpy.p0.p0.i64", "void", *arguments)
        self.do(f"store ptr {new}, ptr %old")
        if is_buffer and holds_references(kind):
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
        held = reference_kind(instance).fields[name].kind
        if kinds := _references_in(held):
            addresses = self.field_addresses(instance, name, index)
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
    functions = [writers[-1].collecting_text()]
    functions += map(Collector.copying_text, writers, kept.values())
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


def _references_in(kind: Kind) -> list[Reference]:
    """Return the kind of object in each of a value's slots that holds an address."""
    if isinstance(kind, Tuple):
        return [each for item in kind.items for each in _references_in(item)]
    if isinstance(kind, Maybe):
        return _references_in(kind.inner)
    return [kind.root] if isinstance(kind, Reference) else []
