"""The few operations that the compiler provides itself. The library builds all others on them.

They exist only in compiled code, so their bodies here never run. Every function in this module
except `stands_for` is one, and `Intrinsics` has a method that translates it.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any, NoReturn, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])

# A library function's parameter with this annotation accepts a value that is sometimes None.
# For any other parameter, the compiled code gives up when such a value turns out to be None.
Item = Any

REPLACEMENTS: dict[Any, Any] = {}  # what compiled code calls in place of Python's own functions


def stands_for(*originals: Any) -> Callable[[_Function], _Function]:
    """Make compiled code call the decorated function wherever it would call one of these."""

    def register(function: _Function) -> _Function:
        REPLACEMENTS.update(dict.fromkeys(originals, function))
        return function

    return register


class Buffer:
    """A row of items in the heap. Its length is fixed, and no index is checked."""

    described_as = "a list"

    def __init__(self, count: int) -> None: ...
    def __getitem__(self, index: int) -> Any: ...
    def __setitem__(self, index: int, value: Any) -> None: ...


def give_up(reason: str) -> NoReturn:
    """Stop the compiled code at this call, so that ordinary Python plays the episode instead."""
    raise NotImplementedError


def unsupported(reason: str) -> NoReturn:
    """Refuse to compile the program, if this line can be reached at all."""
    raise NotImplementedError


def is_known(value: Any) -> Any:
    """Say whether a value is a constant."""


def is_number(value: Any) -> Any: ...


def has_tag(number: Any, bits: int) -> Any:
    """Say whether a number's type has any of the flags in `bits`, such as FLOAT or NUMPY."""


def as_float(number: Any) -> Any: ...


def as_int(number: Any) -> Any:
    """Return the whole part of a number, as a Python int."""


def as_index(number: Any) -> Any:
    """Return a whole number as a Python int. Give up on any other value."""


def as_numpy(number: Any) -> Any:
    """Return the same number as NumPy's float64, int64 or bool."""


def as_single(number: Any) -> Any:
    """Round a number to NumPy's float32."""


def float_operation(name: str, *numbers: Any) -> Any:
    """Apply one of LLVM's exactly rounded functions of floats, such as sqrt or floor."""


def bits_of(number: Any) -> Any:
    """Return the 64 bits of a float as an int."""


def float_from_bits(bits: Any) -> Any: ...


def wrapping(operation: str, one: Any, other: Any) -> Any:
    """Apply "add", "mul", "shl" or "lshr" to 64 bits, with no regard for signs or overflow."""


def zero_of(buffer: Any) -> Any:
    """Return NumPy's 0.0 if a buffer only ever holds floats, and NumPy's 0 otherwise."""


def letters_of(word: Any) -> Any:
    """Return a string's characters, as a constant list."""


def are_same(one: Any, other: Any) -> Any:
    """Compare two items as a list does, for which an object always equals itself."""


def holds_numbers(buffer: Any) -> Any:
    """Say whether a buffer's items are numbers, and not lists, say."""


def has_special(value: Any, name: str) -> Any:
    """Say whether a value's class has a method such as __contains__."""


def members_of(enumeration: Any) -> Any: ...


def parse_float(text: Any) -> Any:
    """Read a constant string, such as "inf", as a float."""


def copy_keys(original: Any, copy: Any) -> None:
    """Note that a dict with fixed keys has them in the same order as another."""


def needs_any_keys(record: Any) -> NoReturn:
    """Translate the program again, with this dict as one whose keys are not fixed."""
    raise NotImplementedError


def field_names(instance: Any, in_order: bool = False) -> Any:
    """Return the name of every field that an object may have, as a constant tuple."""


def has_field(instance: Any, name: str) -> Any: ...


def get_field(instance: Any, name: str) -> Any: ...


def set_field(instance: Any, name: str, value: Any) -> None: ...


def blank(cls: Any) -> Any:
    """Make an instance without calling its `__init__`."""


def assume_set(instance: Any, names: Any) -> None:
    """Promise that these fields are set in all the code that follows, to save checking them."""


def empty_heap() -> None: ...


def get_root() -> Any:
    """Return the one object that lasts from each call of the compiled code to the next."""


def set_root(instance: Any) -> None: ...


def between_calls() -> None:
    """Collect garbage if it is due, and begin to count the turns of loops afresh.

    Objects may move, so only `get_root` can reach any afterwards.
    """


PRIMITIVES = {each for each in globals().values() if isinstance(each, FunctionType)} - {stands_for}
