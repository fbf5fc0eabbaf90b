"""The few operations that the compiler provides itself. The library builds all others on them.

They exist only in compiled code, so their bodies here never run.
"""

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])

# A library function's parameter with this annotation accepts a value that is sometimes None.
# For any other parameter, the compiled code gives up when such a value turns out to be None.
Item = Any

PRIMITIVES: set[Any] = set()
REPLACEMENTS: dict[Any, Any] = {}  # what compiled code calls in place of Python's own functions


def stands_for(*originals: Any) -> Callable[[_Function], _Function]:
    """Make compiled code call the decorated function wherever it would call one of these."""

    def register(function: _Function) -> _Function:
        REPLACEMENTS.update(dict.fromkeys(originals, function))
        return function

    return register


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
    """Stop the compiled code at this call, so that ordinary Python plays the episode instead."""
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
    """Say whether a number's type has any of the flags in `bits`, such as FLOAT or NUMPY."""


@_primitive
def as_float(number: Any) -> Any: ...


@_primitive
def as_int(number: Any) -> Any:
    """Return the whole part of a number, as a Python int."""


@_primitive
def as_index(number: Any) -> Any:
    """Return a whole number as a Python int. Give up on any other value."""


@_primitive
def as_numpy(number: Any) -> Any:
    """Return the same number as NumPy's float64, int64 or bool."""


@_primitive
def as_single(number: Any) -> Any:
    """Round a number to NumPy's float32."""


@_primitive
def float_operation(name: str, *numbers: Any) -> Any:
    """Apply one of LLVM's exactly rounded functions of floats, such as sqrt or floor."""


@_primitive
def bits_of(number: Any) -> Any:
    """Return the 64 bits of a float as an int."""


@_primitive
def float_from_bits(bits: Any) -> Any: ...


@_primitive
def wrapping(operation: str, one: Any, other: Any) -> Any:
    """Apply "add", "mul" or "lshr" to 64 bits, with no regard for signs or overflow."""


@_primitive
def zero_of(buffer: Any) -> Any:
    """Return NumPy's 0.0 if a buffer only ever holds floats, and NumPy's 0 otherwise."""


@_primitive
def letters_of(word: Any) -> Any:
    """Return a string's characters, as a constant list."""


@_primitive
def are_same(one: Any, other: Any) -> Any:
    """Compare two items as a list does, for which an object always equals itself."""


@_primitive
def holds_numbers(buffer: Any) -> Any:
    """Say whether a buffer's items are numbers, and not lists, say."""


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
    """Promise that these fields are set in all the code that follows, to save checking them."""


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
