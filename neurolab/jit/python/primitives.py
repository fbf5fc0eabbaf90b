"""The few operations that the compiler provides itself. The library builds all others on them.

They exist only in compiled code, so their bodies here never run.
"""

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])

# A library function's argument with this annotation may be None at some times and not at others.
# Where any other argument is such a None, the compiled code gives up.
Item = Any

PRIMITIVES: set[Any] = set()
REPLACEMENTS: dict[Any, Any] = {}  # what compiled code calls in place of Python's own functions
SHARED: set[Any] = set()


def stands_for(*originals: Any) -> Callable[[_Function], _Function]:
    """Make compiled code call the decorated function wherever it would call one of these."""

    def register(function: _Function) -> _Function:
        REPLACEMENTS.update(dict.fromkeys(originals, function))
        return function

    return register


def shared(function: _Function) -> _Function:
    """Compile a function of floats once, and not anew at each call. It must never fail."""
    SHARED.add(function)
    return function


def _primitive(function: _Function) -> _Function:
    PRIMITIVES.add(function)
    return function


class Buffer:
    """A row of items in the heap. Its length is fixed, and no index is checked."""

    described_as = "a list"

    def __init__(self, count: int) -> None: ...
    def __getitem__(self, index: int) -> Any: ...
    def __setitem__(self, index: int, value: Any) -> None: ...


@_primitive
def give_up(reason: str) -> NoReturn:
    """Stop here when the code runs, and leave the episode to Python."""
    raise NotImplementedError


@_primitive
def unsupported(reason: str) -> NoReturn:
    """Refuse to compile the program, if this line can be reached at all."""
    raise NotImplementedError


@_primitive
def is_known(value: Any) -> Any:
    """Say whether a value is a constant."""


@_primitive
def is_number(value: Any) -> Any: ...


@_primitive
def has_tag(number: Any, bits: int) -> Any:
    """Say whether a number's tag has any of some bits, such as FLOAT or NUMPY."""


@_primitive
def as_float(number: Any) -> Any: ...


@_primitive
def as_int(number: Any) -> Any:
    """Return the whole part of a number, as one of Python's."""


@_primitive
def as_index(number: Any) -> Any:
    """Return a whole number as one of Python's. Any other value is an error."""


@_primitive
def as_numpy(number: Any) -> Any: ...


@_primitive
def as_single(number: Any) -> Any:
    """Round a number to NumPy's float32."""


@_primitive
def float_operation(name: str, *numbers: Any) -> Any:
    """Apply one of LLVM's exactly rounded functions of floats, such as sqrt or floor."""


@_primitive
def bits_of(number: Any) -> Any: ...


@_primitive
def float_from_bits(bits: Any) -> Any: ...


@_primitive
def wrapping(operation: str, one: Any, other: Any) -> Any:
    """Apply "add", "mul" or "lshr" to 64 bits, with no regard for signs or overflow."""


@_primitive
def zero_of(buffer: Any) -> Any:
    """Return NumPy's float zero if a buffer only ever holds floats, and else its whole zero."""


@_primitive
def letters_of(word: Any) -> Any:
    """Return a string's characters, as a constant list."""


@_primitive
def are_same(one: Any, other: Any) -> Any:
    """Compare two items as a list does, for which an object always equals itself."""


@_primitive
def holds_numbers(buffer: Any) -> Any: ...


@_primitive
def has_special(value: Any, name: str) -> Any:
    """Say whether a value's class has a method such as __contains__."""


@_primitive
def members_of(enumeration: Any) -> Any: ...


@_primitive
def parse_float(text: Any) -> Any:
    """Read a constant string, such as "inf", as a float."""


@_primitive
def copy_keys(original: Any, copy: Any) -> None:
    """Note that a dict with fixed keys has them in the same order as another."""


@_primitive
def needs_any_keys(record: Any) -> NoReturn:
    """Translate the program again, with this dict as one whose keys are not fixed."""
    raise NotImplementedError


@_primitive
def field_names(instance: Any, in_order: bool = False) -> Any:
    """Return the name of every field that an object may have, as a constant tuple."""


@_primitive
def has_field(instance: Any, name: str) -> Any: ...


@_primitive
def get_field(instance: Any, name: str) -> Any: ...


@_primitive
def set_field(instance: Any, name: str, value: Any) -> None: ...


@_primitive
def blank(cls: Any) -> Any:
    """Make an instance without calling its `__init__`."""


@_primitive
def assume_set(instance: Any, names: Any) -> None:
    """Promise that these fields are set in all the code that follows, which then runs faster."""


@_primitive
def empty_heap() -> None: ...


@_primitive
def get_root() -> Any:
    """Return the one object that lasts from each call of the compiled code to the next."""


@_primitive
def set_root(instance: Any) -> None: ...


@_primitive
def between_calls() -> None:
    """Collect garbage if it is due, and begin to count the turns of loops afresh.

    Objects may move, so only `get_root` can reach any afterwards.
    """
