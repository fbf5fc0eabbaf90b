"""Attributes and methods, looked up as Python would, but while the code is compiled."""

import dataclasses
import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any

from neurolab.jit.python.builder import (
    NOTHING,
    UNKNOWN,
    Value,
    items_of,
    number_text,
    static,
    tuple_value,
)
from neurolab.jit.python.calls import Calls, Keywords, classes_of, is_frozen, name_of
from neurolab.jit.python.frames import Bound
from neurolab.jit.python.kinds import (
    MESSAGE,
    REAL,
    WORD,
    Member,
    Number,
    Record,
    Reference,
    Static,
    Tuple,
    UnsupportedError,
    Word,
    is_library_class,
)
from neurolab.jit.python.library.builtins import (
    NumberMethods,
    TupleMethods,
    WordMethods,
    reformatted,
)
from neurolab.jit.python.library.mappings import FixedKeyDict

ABSENT: Any = object()
_REFORMATTING = ("upper", "lower", "title", "capitalize", "center", "ljust", "rjust", "zfill")


@dataclasses.dataclass(eq=False)
class Super:
    """What `super()` gives: an object, and the class after which its attributes are looked for."""

    instance: Value
    after: type


def member_of(cls: type, name: str, after: type | None = None) -> Any:
    """Return what a class or one of its bases defines under a name, or ABSENT."""
    bases = cls.__mro__
    if after:
        bases = bases[bases.index(after) + 1 :] if after in bases else ()
    return next((vars(base)[name] for base in bases if name in vars(base)), ABSENT)


def is_plain_tuple(value: Value) -> bool:
    return isinstance(value.kind, Tuple) and issubclass(value.kind.cls, tuple)


class Attributes(Calls):
    """The layer of the Python-to-LLVM translator for attribute access and method calls."""

    def attribute(self, owner: Value, name: str) -> Value:
        owner = self.present(owner)
        if isinstance(owner.kind, Static):
            return self._static_attribute(owner.kind.value, name)
        if isinstance(owner.kind, Word) and owner.constant is not UNKNOWN:
            return self._static_attribute(owner.constant, name)
        if owner.kind in (WORD, MESSAGE) and name in _REFORMATTING:
            return static(reformatted)
        if isinstance(owner.kind, Record):
            if name in owner.kind.fields:
                return Value(REAL, (self.emit(f"load double, ptr {self._field(owner, name)}"),))
            if name in (constants := dict(owner.kind.constants)):
                return self.constants.value_of(constants[name])
        self._check_access(owner, name)
        if isinstance(owner.kind, Tuple) and name in (names := _field_names(owner.kind.cls)):
            return items_of(owner)[names.index(name)]
        enumeration = owner.kind.enumeration if isinstance(owner.kind, Member) else None
        if enumeration is not None and not self._is_code(member_of(enumeration, name)):
            members: list[Any] = list(enumeration)
            if not all(hasattr(each, name) for each in members):
                self.fail()
            values = [self.constants.value_of(getattr(each, name)) for each in members]
            return self.pick(values, owner.parts[0])
        return self._for_each_class(
            owner, name, lambda member, _: self._look_up(owner, name, member)
        )

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        owner = self.present(owner)
        if isinstance(owner.kind, Static):
            raise UnsupportedError("it changes a class or a module, which all episodes share")
        if isinstance(owner.kind, Record):
            self._set_field(owner, name, value)
            return
        classes = classes_of(owner)
        if self.frame.function.is_users and (not classes or is_library_class(classes[0])):
            raise UnsupportedError(f"it sets .{name} of {owner.kind.name}")
        if not isinstance(owner.kind, Reference) or all(map(is_frozen, classes)):
            self.fail()

        def write(member: Any, cls: type) -> Value:
            if isinstance(member, property):
                if member.fset is None:
                    self.fail()
                self.call_python(member.fset, [owner, value])
            elif hasattr(member, "__get__") and not isinstance(member, MemberDescriptorType):
                raise UnsupportedError(f".{name} is both an attribute and a method")
            elif member is ABSENT and not is_library_class(cls) and not cls.__dictoffset__:
                self.fail()  # its __slots__ lack the name
            else:
                self.write_field(owner, name, value)
            return NOTHING

        self._for_each_class(owner, name, write)

    def _field(self, record: Value, name: str) -> str:
        assert isinstance(record.kind, Record)
        at = record.kind.fields.index(name)
        return self.emit(f"getelementptr double, ptr {record.parts[0]}, i64 {at}")

    def _set_field(self, record: Value, name: str, value: Value) -> None:
        assert isinstance(record.kind, Record)
        if isinstance(member := member_of(record.kind.cls, name), property) and member.fset:
            self.call_python(member.fset, [record, value])
            return
        value = self.present(value)
        if name not in record.kind.writable or not isinstance(value.kind, Number):
            self.fail()
        number = self.as_machine(value, "double")
        size = self.intrinsic("llvm.fabs.f64", "double", ("double", number))
        limit = number_text("double", record.kind.largest)
        self.fail_if(self.emit(f"fcmp uge double {size}, {limit}"))
        self.do(f"store double {number}, ptr {self._field(record, name)}")

    def has_method(self, owner: Value, name: str) -> bool:
        """Say whether any of a value's classes has compilable code under a name such as __add__."""
        return any(self._is_code(member_of(cls, name)) for cls in classes_of(owner))

    def call_special(self, owner: Value, name: str, *arguments: Value) -> Value:
        return self.call_method(Bound(owner, name), arguments, {})

    def call_method(self, method: Bound, arguments: Sequence[Value], keywords: Keywords) -> Value:
        owner, name = method.instance, method.name

        def call(member: Any, cls: type) -> Value:
            if member is object.__init__ and not (arguments or keywords):
                return NOTHING
            if isinstance(member, classmethod):
                return self.call_python(member.__func__, [static(cls), *arguments], keywords)
            if isinstance(member, FunctionType):
                if name == "__init__" and not self._is_code(member):
                    made_by = next(each for each in cls.__mro__ if vars(each).get(name) is member)
                    if dataclasses.is_dataclass(made_by):
                        return self.initialise_dataclass(made_by, owner, arguments, keywords)
                return self.call_python(member, [owner, *arguments], keywords)
            if member is ABSENT and not is_library_class(cls):
                self.fail()
            return self.refuse(f"it uses {name} on {owner.kind.name}")

        return self._for_each_class(owner, name, call, method.after)

    def pick(self, values: Sequence[Value], index: str) -> Value:
        """Emit code that selects `values[index]`, for an index that is known to be in range."""
        if index.isdecimal():
            return values[int(index)]
        kind = self.joined_kind(values)
        rows = [self.converted(each, kind).parts for each in values]
        addresses = []
        for slot, column in zip(kind.slots, zip(*rows, strict=True), strict=True):
            machine = f"[{len(column)} x {slot}]"
            if any(part.startswith("%") for part in column):
                table = self.variable(machine)
                for at, part in enumerate(column):
                    address = self.emit(f"getelementptr {slot}, ptr {table}, i64 {at}")
                    self.do(f"store {slot} {part}, ptr {address}")
            else:
                literal = f"{machine} [{', '.join(f'{slot} {part}' for part in column)}]"
                table = f"@t{hashlib.sha256(literal.encode()).hexdigest()[:16]}"
                self.declarations[table] = f"{table} = internal constant {literal}"
            addresses.append(self.emit(f"getelementptr {slot}, ptr {table}, i64 {index}"))
        return self.load_parts(kind, addresses)

    def _is_code(self, member: Any) -> bool:
        """Say whether a class's member is a method or a property that can be compiled."""
        function = getattr(member, "fget" if isinstance(member, property) else "__func__", member)
        if not isinstance(function, FunctionType):
            return False
        return function in self.sources.replacements or self.function_for(function) is not None

    def _static_attribute(self, thing: Any, name: str) -> Value:
        if isinstance(thing, Super):
            owner = thing.instance
            return self._for_each_class(
                owner,
                name,
                lambda member, _: self._bound(owner, name, member, thing.after),
                thing.after,
            )
        is_namespace = isinstance(thing, type | str | ModuleType | FunctionType)
        if self.frame.function.is_users and not is_namespace:
            raise UnsupportedError(f"it uses {name_of(type(thing))}")
        if (found := getattr(thing, name, ABSENT)) is ABSENT:
            self.fail()
        if isinstance(thing, type) and isinstance(member := member_of(thing, name), classmethod):
            return static(_ClassMethod(member.__func__, thing))
        return self.constants.value_of(found)

    def call_python(
        self, target: Any, arguments: Sequence[Value], keywords: Keywords | None = None
    ) -> Value:
        if isinstance(target, _ClassMethod):
            return self.call_python(target.function, [static(target.cls), *arguments], keywords)
        if target is dataclasses.replace and len(arguments) == 1:
            return self._replaced(self.present(arguments[0]), keywords or {})
        return super().call_python(target, arguments, keywords)

    def _replaced(self, instance: Value, changes: Keywords) -> Value:
        classes: list[Any] = classes_of(instance)
        if len(classes) != 1 or not dataclasses.is_dataclass(classes[0]):
            raise UnsupportedError("it calls replace on something that is not always one dataclass")
        names = [each.name for each in dataclasses.fields(classes[0]) if each.init]
        kept = {name: self.attribute(instance, name) for name in names if name not in changes}
        return self.call_python(classes[0], [], kept | dict(changes))

    def _check_access(self, owner: Value, name: str) -> None:
        """Let the user's code reach only what the real list, array or string would offer."""
        cls = next(iter(self.method_classes(owner)), None)
        if cls is None or not (self.frame.function.is_users and hasattr(cls, "imitates")):
            return
        if not any(hasattr(real, name) for real in cls.imitates):
            self.fail()
        if member_of(cls, name) is ABSENT:
            raise UnsupportedError(f"it uses .{name} of {owner.kind.name}")

    def method_classes(self, owner: Value) -> list[type]:
        """Return the classes in which a value's methods are looked up."""
        if owner.kind == MESSAGE:
            raise UnsupportedError(f"it reads {owner.kind.name}")
        if isinstance(owner.kind, Number | Word):
            return [NumberMethods if isinstance(owner.kind, Number) else WordMethods]
        if isinstance(owner.kind, Tuple) and owner.kind.cls is tuple:
            return [TupleMethods]
        return classes_of(owner)

    def _for_each_class(
        self, owner: Value, name: str, act: Callable[[Any, type], Value], after: type | None = None
    ) -> Value:
        """Act on the member of that name, for whichever class the object has when the code runs."""
        classes = list(self.method_classes(owner))
        members = [member_of(cls, name, after) for cls in classes]
        if not classes:
            self.fail()
        if all(each is members[0] for each in members) and not isinstance(members[0], classmethod):
            return act(members[0], classes[0])
        number = self.class_number(owner) if len(classes) > 1 else "0"

        def from_class(at: int) -> Value:
            if at == len(classes) - 1:
                return act(members[at], classes[at])
            is_it = self.emit(f"icmp eq i64 {number}, {at}")
            return self.choose(
                is_it, lambda: act(members[at], classes[at]), lambda: from_class(at + 1)
            )

        return from_class(0)

    def _look_up(self, owner: Value, name: str, member: Any) -> Value:
        has_fields = isinstance(owner.kind, Reference) and classes_of(owner) != [FixedKeyDict]
        if not has_fields or isinstance(member, property):
            return self._bound(owner, name, member)
        return self.choose(
            self.has_field(owner, name),
            lambda: self.read_field(owner, name),
            lambda: self._bound(owner, name, member),
        )

    def _bound(self, owner: Value, name: str, member: Any, after: type | None = None) -> Value:
        """Return what a class's member is, when it is reached through one of its objects."""
        if member is ABSENT or isinstance(member, MemberDescriptorType):
            self.fail()
        if isinstance(member, property):
            return self.call_python(member.fget, [owner])
        if isinstance(member, staticmethod):
            return static(member.__func__)
        is_tuple_method = is_plain_tuple(owner) and name in ("_replace", "index", "count")
        if is_tuple_method and not self._is_code(member):
            return static(_TupleMethod(owner, name))
        if isinstance(member, FunctionType | classmethod) or member is object.__init__:
            return static(Bound(owner, name, after))
        if isinstance(member, cached_property) or hasattr(member, "__get__"):
            raise UnsupportedError(f"it uses .{name} of {owner.kind.name}")
        return self.constants.value_of(member)

    def call(
        self, callee: Value, arguments: Sequence[Value], keywords: Keywords | None = None
    ) -> Value:
        if not isinstance(method := callee.constant, _TupleMethod):
            return super().call(callee, arguments, keywords)
        if method.name != "_replace":
            return self.call_python(vars(TupleMethods)[method.name], [method.instance, *arguments])
        (cls,) = classes_of(method.instance)
        items = dict(zip(_field_names(cls), items_of(method.instance), strict=True))
        if arguments or not (keywords or {}).keys() <= items.keys():
            self.fail()
        return tuple_value(list((items | dict(keywords or {})).values()), cls)


@dataclasses.dataclass(frozen=True)
class _ClassMethod:
    function: Any
    cls: type


class _TupleMethod(Bound):
    """A method of a named tuple that Python itself provides."""


def _field_names(cls: type) -> Sequence[str]:
    if dataclasses.is_dataclass(cls):
        return [each.name for each in dataclasses.fields(cls)]
    return getattr(cls, "_fields", ())
