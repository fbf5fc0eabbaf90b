"""Local variables, and what becomes of them where several paths through a function meet.

A variable is merged only when it is read. So a name that is used for a list in one loop and for a
number in the next needs no kind that could hold both.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from neurolab.jit.python.builder import BasicBlock, Builder, DeadEndError, Value
from neurolab.jit.python.heap import LocalOnly
from neurolab.jit.python.kinds import NEVER, Kind, Place


class Binding(NamedTuple):
    """A variable's value, and a flag that says whether it has been given one."""

    value: Value
    is_set: str = "true"


Variables = dict[str, "Binding | Merge"]


@dataclass(eq=False)
class Path:
    """One way of arriving somewhere: the block that it ends with, and its variables there."""

    block: BasicBlock
    variables: Variables


@dataclass(eq=False)
class Meeting:
    """A point in a function where control flow joins, such as after an `if` or at a loop's head.

    At a loop's head, the paths that jump back are added later.
    """

    block: BasicBlock  # in which the merged variables are loaded
    paths: list[Path]
    merges: list["Merge"] = field(default_factory=list)


@dataclass(eq=False)
class Merge:
    """A local variable where control flow joins, whose value depends on the path that was taken.

    It plays the part of a phi node.
    """

    name: str
    meeting: Meeting
    place: Callable[[], Place] | None = None  # at a loop's head, it holds the kinds of all turns
    _binding: Binding | None = None
    _addresses: list[str] = field(default_factory=list)  # of the value's slots, and then its flag
    _is_read: bool = False

    def read(self, builder: Builder) -> Binding | None:
        """Return the merged variable, or None if no path has set it."""
        if self._is_read:
            return self._binding
        paths = list(self.meeting.paths)
        # At a loop's head, only the first path cannot lead back to this same merge.
        entering = paths[:1] if self.place else paths
        found = [binding_on(path, self.name, builder) for path in entering]
        if self._is_read:  # reading a path has led round a loop to here
            return self._binding
        self._is_read = True
        values = [each.value for each in found if each]
        if self.place:
            for value in values:
                builder.inference.widen(self.place(), value.kind)
            kind = self.place().kind
        else:
            kind = builder.joined_kind(values) if values else NEVER
        is_always_set = all(each and each.is_set == "true" for each in found)
        self._load(builder, kind, is_always_set)
        self.meeting.merges.append(self)
        for path in paths:
            self.receive(builder, path)
        return self._binding

    def receive(self, builder: Builder, path: Path) -> None:
        """Emit code at the end of an incoming path to store its value in the merged variable."""
        binding = binding_on(path, self.name, builder)
        if binding and self.place:
            builder.inference.widen(self.place(), binding.value.kind)
        if self._binding is None:
            return
        kind = self._binding.value.kind
        with builder.at_end_of(path):
            is_set = binding.is_set if binding else "false"
            builder.do(f"store i1 {is_set}, ptr {self._addresses[-1]}")
            # If the kind has just widened, this translation will be done again in any case.
            if binding and builder.inference.join(kind, binding.value.kind) == kind:
                builder.store_parts(builder.converted(binding.value, kind), self._addresses[:-1])

    def _load(self, builder: Builder, kind: Kind, is_always_set: bool) -> None:
        if kind is NEVER:
            return
        self._addresses = [builder.variable(slot) for slot in (*kind.slots, "i1")]
        with builder.at_end_of(self.meeting):
            if not is_always_set:
                builder.zero_at_start(kind.slots, self._addresses)
            value = builder.load_parts(kind, self._addresses[:-1])
            flag = self._addresses[-1]
            is_set = "true" if is_always_set else builder.emit(f"load i1, ptr {flag}")
        self._binding = Binding(value, is_set)


def binding_on(path: Path, name: str, builder: Builder) -> Binding | None:
    found = path.variables.get(name)
    return found.read(builder) if isinstance(found, Merge) else found


@dataclass(eq=False)
class Loop:
    """The control-flow paths that reach a `break` or a `continue` in the loop being translated."""

    breaks: list[Path] = field(default_factory=list)
    continues: list[Path] = field(default_factory=list)


@dataclass(eq=False)
class Frame:
    """One call of a function that is being inlined."""

    key: int  # the same for this call in every translation
    function: "Function"
    variables: Variables = field(default_factory=dict)
    returns: list[tuple[BasicBlock, Value]] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)
    outer: "Frame | None" = None  # of the function in which this one was defined
    counts: dict[object, int] = field(default_factory=dict)
    node: ast.AST | None = None  # the expression or statement that is being translated
    has_returned: bool = False
    was_given_none: bool = False  # in the place of something that the library needs

    def leave(self, builder: Builder) -> Path:
        """Return the current path, so that translation can continue from it later."""
        return Path(builder.block, dict(self.variables))

    def arrive(self, builder: Builder, paths: list[Path]) -> None:
        """Continue translating at the point where some paths meet."""
        if not paths:
            raise DeadEndError
        if len(paths) == 1:
            builder.block, self.variables = paths[0].block, paths[0].variables
            return
        meeting = self._meeting(builder, paths)
        self.variables = {}
        for name in dict.fromkeys(name for path in paths for name in path.variables):
            first = paths[0].variables.get(name)
            is_same = first and all(_is_same(path.variables.get(name), first) for path in paths)
            self.variables[name] = first if first and is_same else Merge(name, meeting)

    def begin_loop(self, builder: Builder, places: dict[str, Callable[[], Place]]) -> Meeting:
        """Start translating a loop, and return the join point at its head.

        For each variable that the loop assigns, `places` gives the record of its inferred type.
        """
        head = self._meeting(builder, [self.leave(builder)])
        self.variables |= {name: Merge(name, head, place) for name, place in places.items()}
        return head

    def repeat_loop(self, builder: Builder, head: Meeting) -> None:
        """Jump back to the head of a loop."""
        path = self.leave(builder)
        builder.jump_later(path.block, head.block)
        head.paths.append(path)
        for merge in list(head.merges):
            merge.receive(builder, path)

    def _meeting(self, builder: Builder, paths: list[Path]) -> Meeting:
        meeting = Meeting(builder.new_block(), paths)
        for path in paths:
            builder.jump_later(path.block, meeting.block)
        builder.block = builder.new_block()
        builder.jump_later(meeting.block, builder.block)
        return meeting


def _is_same(one: Binding | Merge | None, other: Binding | Merge) -> bool:
    return one is other or (isinstance(one, Binding) and one == other)


@dataclass(eq=False)
class Function:
    """A function's definition, with all that its names may refer to."""

    definition: ast.FunctionDef | ast.Lambda
    file: str
    names: dict[str, Any]  # its module's globals
    cells: dict[str, Any]  # what it took from the function that made it, when that ran as Python
    is_users: bool  # or else it belongs to the compiler's library
    defaults: dict[str, Value]


@dataclass(eq=False)
class Closure(LocalOnly):
    """A lambda or a function that is defined inside another, whose variables it can read."""

    function: Function
    outer: Frame


@dataclass
class Bound(LocalOnly):
    """A method, with the object that it was taken from."""

    instance: Value
    name: str
    after: type | None = None  # for `super()`, the class after which the search begins
