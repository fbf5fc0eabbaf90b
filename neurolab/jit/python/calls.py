"""Calling functions and classes. Each call is inlined, and has its own local kinds."""

import ast
import dataclasses
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from enum import EnumType
from types import FunctionType
from typing import Any, Generic, NoReturn

from neurolab.jit.exact_math import SHARED, exp, expm1, tanh
from neurolab.jit.programs import HALF_BYTES
from neurolab.jit.python import primitives, syntax
from neurolab.jit.python.builder import (
    NOTHING,
    UNKNOWN,
    DeadEndError,
    Value,
    static,
    tuple_value,
)
from neurolab.jit.python.constants import ConstantPool
from neurolab.jit.python.frames import Binding, Bound, Closure, Frame, Function
from neurolab.jit.python.heap import Heap
from neurolab.jit.python.kinds import (
    MESSAGE,
    NONE,
    REAL,
    Inference,
    Maybe,
    Reference,
    Static,
    UnsupportedError,
    is_library_class,
)
from neurolab.jit.python.library import builtins as library
from neurolab.jit.python.library.lists import List
from neurolab.jit.python.primitives import Buffer

Keywords = Mapping[str, Value]
_DEEPEST_CALL = 80
_CUSTOM_ACCESS = ("__new__", "__getattr__", "__getattribute__", "__setattr__")


@dataclasses.dataclass(frozen=True)
class ProgramSources:
    """Where a program's code comes from.

    Attributes:
        user_trees: The syntax tree of each of the user's files, by the name that its code bears.
        own_classes: Says whether a class is defined in those files or in the `library_files`.
        library_files: Modules, beside the compiler's own, whose functions may be compiled.
        replacements: What to call in place of functions that cannot be compiled.
        most_turns: How many turns the user's loops may take between calls of `between_calls`.
        heap_bytes: The room for objects. Only with the usual room can garbage be collected.
        inlines_exp: Inline `exp` and `tanh`, though they are `@shared`, so that loops vectorise.
    """

    user_trees: Mapping[str, ast.Module]
    own_classes: Callable[[type], bool]
    library_files: frozenset[str] = frozenset()
    replacements: Mapping[Any, Any] = dataclasses.field(default_factory=dict)
    most_turns: int = 0
    heap_bytes: int = HALF_BYTES
    inlines_exp: bool = False


class Calls(Heap, ABC):
    """The layer of the Python-to-LLVM translator that calls functions and classes, by inlining.

    Its subclasses translate the statements in a function's body.
    """

    def __init__(
        self,
        inference: Inference,
        constants: ConstantPool,
        sources: ProgramSources,
        keys: dict[object, int],
    ) -> None:
        super().__init__(inference, sources.heap_bytes)
        self.constants, self.sources, self._keys = constants, sources, keys
        self.frames: list[Frame] = []
        self._functions: dict[FunctionType, Function | None] = {}
        self.shared_functions: dict[Any, str] = {}  # those that are called, with their LLVM names

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @abstractmethod
    def run_body(self, definition: syntax.Definition) -> Value:
        """Translate a function's body, and return what it gives if it runs to its end."""

    @abstractmethod
    def call_method(
        self, method: Bound, arguments: Sequence[Value], keywords: Keywords
    ) -> Value: ...

    @abstractmethod
    def call_primitive(self, function: Any, arguments: Sequence[Value]) -> Value | None:
        """Translate a function that the compiler provides itself. Return None for any other."""

    def key_for(self, purpose: object) -> int:
        """Return a number that identifies this point of the program, in this inlined call.

        Type inference translates the program repeatedly, and the number is the same in every pass.
        """
        if not self.frames:
            return -1
        point = (self.frame.node, purpose)
        count = self.frame.counts[point] = self.frame.counts.get(point, 0) + 1
        return self._keys.setdefault((self.frame.key, point, count), len(self._keys))

    def refuse(self, reason: str) -> NoReturn:
        """Raise UnsupportedError to say that the program cannot be compiled, for this reason.

        In a library function that was passed None, emit a failure at run time instead.
        """
        frame = self.frame
        if not frame.function.is_users and frame.was_given_none:
            self.fail()
        raise UnsupportedError(reason)

    def call(
        self, callee: Value, arguments: Sequence[Value], keywords: Keywords | None = None
    ) -> Value:
        callee, keywords = self.present(callee), keywords or {}
        if not isinstance(callee.kind, Static):
            return self.call_method(Bound(callee, "__call__"), arguments, keywords)
        target = callee.kind.value
        if isinstance(target, Bound):
            return self.call_method(target, arguments, keywords)
        if isinstance(target, Closure):
            if target.outer.has_returned:
                reason = "it calls a function that another function made and returned"
                raise UnsupportedError(reason)
            return self.inline_call(target.function, arguments, keywords, target.outer)
        return self.call_python(target, arguments, keywords)

    def call_python(
        self, target: Any, arguments: Sequence[Value], keywords: Keywords | None = None
    ) -> Value:
        """Call one of Python's own objects: a function, a class or a built-in."""
        keywords, original = keywords or {}, target
        if isinstance(target, Hashable):
            if not keywords and (result := self.call_primitive(target, arguments)):
                return result
            replacements = self.sources.replacements
            target = replacements.get(target, target)
            target = primitives.REPLACEMENTS.get(target, target)
            if target in SHARED and self.frames and not self._is_inlined(target):
                return self._call_shared(target, arguments)
        if isinstance(target, type):
            return self._construct(target, arguments, keywords)
        if isinstance(target, FunctionType) and (function := self.function_for(target)):
            return self.inline_call(function, arguments, keywords, name=name_of(original))
        if isinstance(getattr(target, "__self__", None), str):
            return self._fold(target, arguments, keywords)
        raise UnsupportedError(f"it calls {name_of(target)}")

    def _is_inlined(self, shared: Any) -> bool:
        return self.sources.inlines_exp and shared in (exp, expm1, tanh)

    def function_for(self, function: FunctionType) -> Function | None:
        """Return a function's definition, or None if its source is not among the program's."""
        if function not in self._functions:
            self._functions[function] = self._read_function(function)
        return self._functions[function]

    def _read_function(self, function: FunctionType) -> Function | None:
        code, file = function.__code__, function.__code__.co_filename
        is_users = file in self.sources.user_trees
        is_ours = function.__globals__.get("__name__", "").startswith("neurolab.jit.")
        if not (is_users or is_ours or file in self.sources.library_files):
            return None
        tree = self.sources.user_trees[file] if is_users else syntax.tree_of_file(file)
        if (definition := syntax.definition_in(tree, code)) is None:
            raise UnsupportedError("it calls one of several lambdas that share a line")
        positional = code.co_varnames[: code.co_argcount]
        defaults = dict(zip(positional[::-1], (function.__defaults__ or ())[::-1], strict=False))
        defaults |= function.__kwdefaults__ or {}
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        return Function(
            definition,
            file,
            function.__globals__,
            {name: cell.cell_contents for name, cell in cells},
            is_users,
            {name: self.constants.value_of(value) for name, value in defaults.items()},
        )

    def inline_call(
        self,
        function: Function,
        arguments: Sequence[Value],
        keywords: Keywords,
        outer: Frame | None = None,
        name: str = "",
    ) -> Value:
        """Translate a function's body at this point, and return the value of the call."""
        definition = function.definition
        callers = (each.function.definition for each in self.frames)
        is_recursive = function.is_users and definition in callers
        if is_recursive or len(self.frames) > _DEEPEST_CALL:
            raise UnsupportedError("a function calls itself")
        frame = Frame(self.key_for(definition), function, outer=outer)
        self._bind(frame, arguments, keywords, name)
        place = self.place
        self.frames.append(frame)
        try:
            with suppress(DeadEndError):
                value = self.run_body(definition)
                frame.returns.append((self.block, value))
            return self.meet(frame.returns)
        except UnsupportedError as error:
            error.place = error.place or self.place
            raise
        finally:
            self.frames.pop()
            self.place, frame.has_returned = place, True

    def new_instance(self, cls: type) -> Value:
        """Make an object with no fields set. A user's class has one layout for all its objects."""
        if not is_library_class(cls):
            self._check_class(cls)
        key = self.key_for(cls) if is_library_class(cls) else cls
        return self.new_object(self.inference.reference(key, cls), cls)

    def _bind(
        self, frame: Frame, arguments: Sequence[Value], keywords: Keywords, name: str
    ) -> None:
        function = frame.function
        signature, parameters = function.definition.args, syntax.parameters_of(function.definition)
        if signature.kwarg:
            raise UnsupportedError("a function takes ** keywords")
        count = len(parameters) - len(signature.kwonlyargs)
        positional = [each.arg for each in parameters[:count]]
        given = dict(zip(positional, arguments, strict=False))
        names = {each.arg for each in parameters}
        values = function.defaults | given | dict(keywords)
        has_too_many = len(arguments) > count and not signature.vararg
        if has_too_many or values.keys() != names or given.keys() & keywords.keys():
            if function.is_users:
                self.fail()
            name = name or getattr(function.definition, "name", "a function")
            reason = f"it calls {name} with arguments that compiled code does not take"
            raise UnsupportedError(reason)
        for each in parameters:
            value = values[each.arg]
            if not function.is_users:
                keeps_none = getattr(each.annotation, "id", "") == "Item"
                if isinstance(value.kind, Maybe) and not keeps_none:
                    value = self.present(value)
                is_given = each.arg in given or each.arg in keywords
                is_required = each.arg not in function.defaults
                frame.was_given_none |= is_given and is_required and value.kind == NONE
            self.bind(frame, each.arg, value)
        if signature.vararg:
            self.bind(frame, signature.vararg.arg, tuple_value(arguments[count:]))

    def bind(self, frame: Frame, name: str, value: Value) -> None:
        cls = getattr(value.kind, "cls", None)
        if frame.function.is_users and getattr(cls, "is_single_use", False) and name != "_items_":
            reason = f"it keeps {value.kind.name}, which can be gone through only once"
            raise UnsupportedError(reason)
        frame.variables[name] = Binding(value)

    def _call_shared(self, function: Any, arguments: Sequence[Value]) -> Value:
        name = self.shared_functions.setdefault(function, shared_name(function))
        numbers = ", ".join(f"double {self.as_machine(each, 'double')}" for each in arguments)
        return Value(REAL, (self.emit(f"call double @{name}({numbers})"),))

    def _fold(self, method: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
        """Call a method of a constant string now, since compiled code cannot make new strings."""
        if keywords or any(each.constant is UNKNOWN for each in arguments):
            if method.__name__ == "join" and list(map(classes_of, arguments)) == [[List]]:
                self.call_python(library.check_joined, arguments)
            if method.__name__ in ("join", "format", "__add__", "__mod__", "__mul__"):
                return Value(MESSAGE)
            if hasattr(library.WordMethods, method.__name__):
                word = self.constants.value_of(method.__self__)
                return self.call_method(Bound(word, method.__name__), arguments, keywords)
            raise UnsupportedError(f"it calls {method.__name__} on text, with a value that varies")
        given = [each.constant for each in arguments]
        key = ("folded", method.__self__, method.__name__, repr(given))  # 1 and 1.0 must differ
        try:
            return self.constants.value_once(key, lambda: method(*given))
        except (TypeError, ValueError, LookupError):
            self.fail()

    def _construct(self, cls: type, arguments: Sequence[Value], keywords: Keywords) -> Value:
        if cls is Buffer:
            kind = self.inference.reference(self.key_for(cls), cls)
            return self.new_buffer(kind, self.whole(arguments[0]))
        if isinstance(cls, EnumType):
            return self.call_python(library.member_with_value, [static(cls), *arguments])
        if is_library_class(cls) and dataclasses.is_dataclass(cls):
            return tuple_value(arguments, cls)
        if issubclass(cls, tuple) and hasattr(cls, "_fields"):
            if "__new__" in vars(cls) and "_fields" not in vars(cls):
                raise UnsupportedError(f"{cls.__name__} has its own __new__")
            return tuple_value(list(self._named(cls, arguments, keywords).values()), cls)
        instance = self.new_instance(cls)
        self.call_method(Bound(instance, "__init__"), arguments, keywords)
        return instance

    def initialise_dataclass(
        self, cls: Any, instance: Value, arguments: Sequence[Value], keywords: Keywords
    ) -> Value:
        """Translate the `__init__` that `dataclass` generated, which has no source."""
        fields = dataclasses.fields(cls)
        given = self._named(cls, arguments, keywords, {each.name: each for each in fields})
        if not given.keys() <= {each.name for each in fields}:
            raise UnsupportedError(f"{cls.__name__} has an InitVar")
        for field in fields:
            if field.name in given:
                self.write_field(instance, field.name, given[field.name])
            elif field.default_factory is not dataclasses.MISSING:
                self.write_field(instance, field.name, self.call_python(field.default_factory, []))
            elif field.default is not dataclasses.MISSING:
                self.write_field(instance, field.name, self.constants.value_of(field.default))
        if hasattr(cls, "__post_init__"):
            self.call_method(Bound(instance, "__post_init__"), [], {})
        return NOTHING

    def _named(
        self, cls: type, arguments: Sequence[Value], keywords: Keywords, fields: object = None
    ) -> dict[str, Value]:
        """Match arguments to the fields of a named tuple, with its defaults, or of a dataclass."""
        try:
            bound = inspect.signature(cls).bind(*arguments, **keywords)
        except TypeError:
            self.fail()
        if fields is None:
            bound.apply_defaults()
        return {name: self.constants.as_value(each) for name, each in bound.arguments.items()}

    def _check_class(self, cls: type) -> None:
        for base in cls.__mro__[:-1]:
            if base in (ABC, Generic):
                continue
            if not self.sources.own_classes(base):
                raise UnsupportedError(f"it uses {name_of(base)}")
            for name in _CUSTOM_ACCESS:
                if name in vars(base) and not (name == "__setattr__" and is_frozen(base)):
                    raise UnsupportedError(f"{base.__name__} has its own {name}")
        if inspect.isabstract(cls):
            self.fail()


def is_frozen(cls: type) -> bool:
    return bool(getattr(getattr(cls, "__dataclass_params__", None), "frozen", False))


def shared_name(function: Any) -> str:
    return f"shared.{function.__name__}"


def name_of(thing: Any) -> str:
    """Name a function or a class as a user would know it, such as np.linalg.solve."""
    name = getattr(thing, "__qualname__", None) or getattr(thing, "__name__", type(thing).__name__)
    module = str(getattr(thing, "__module__", None) or "builtins")
    if module == "builtins" or not module[0].isalpha() or module.startswith("neurolab"):
        return str(name)
    return f"{module.replace('numpy', 'np')}.{name}"


def classes_of(value: Value) -> list[type]:
    """Return the classes that an object, a tuple or a member of an enumeration may have."""
    if isinstance(value.kind, Reference):
        return value.kind.root.classes
    cls = getattr(value.kind, "cls", None) or getattr(value.kind, "enumeration", None)
    return [cls] if cls else []
