"""Translating a whole program to LLVM's assembly language."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from neurolab.jit.python.builder import DeadEndError, Failure, Value, number_text
from neurolab.jit.python.calls import ProgramSources, shared_name
from neurolab.jit.python.collector import heap_definitions
from neurolab.jit.python.constants import ConstantPool
from neurolab.jit.python.kinds import REAL, Inference, Kind, NotFixedError, UnsupportedError
from neurolab.jit.python.library import (  # noqa: F401  # importing them registers their stand-ins
    array_joining,
    array_making,
    elementwise,
    linear_algebra,
    numpy_functions,
)
from neurolab.jit.python.statements import Translator

ENTRY = "entry"
_MOST_TRANSLATIONS = 60
_STACK_FRAMES = 6000  # each inlined call takes about twenty of Python's own stack frames


@dataclass(frozen=True)
class Translation:
    """A program as LLVM's assembly language.

    Its function `entry` takes the address of its memory and then its arguments. It returns 0, or
    else the number of the failure at which it gave up, counted from 1.
    """

    text: str
    failures: tuple[Failure, ...]


def translate(
    function: Any,
    known: Sequence[Any],
    given: Sequence[Kind],
    sources: ProgramSources,
    is_inner: bool = False,
) -> Translation:
    """Translate a Python function, with all that it calls, to LLVM's assembly language.

    `known` holds the values of its first arguments, which are fixed while compiling. `given` holds
    the types of the others, which are passed at run time. With `is_inner`, the function is called
    `one` and is always inlined, and the caller must add an `entry` that calls it.

    Raises:
        UnsupportedError: If it cannot be compiled with the meaning that it has in Python.
    """
    usual_limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual_limit, _STACK_FRAMES))
    try:
        translator, arguments = _settled(function, known, given, sources)
    except RecursionError:
        raise UnsupportedError("its code is nested too deeply") from None
    finally:
        sys.setrecursionlimit(usual_limit)
    parameters = ", ".join(["ptr noalias %memory", *arguments])
    heading = f"define i64 @{ENTRY}({parameters}) nounwind"
    if is_inner:
        heading = f"define internal i64 @one({parameters}) nounwind alwaysinline"
    parts = [
        translator.function_text(heading, lambda number: f"ret i64 {number}"),
        *heap_definitions(translator.inference, translator),
        *translator.constants.definitions(),
    ]
    declarations, waiting = dict(translator.declarations), list(translator.shared_functions)
    while waiting:
        if (name := shared_name(each := waiting.pop())) not in declarations:
            declarations[name], needed, called = _shared(each)
            declarations |= needed
            waiting += called
    parts.sort(key=lambda each: not each.startswith("%"))  # layouts must come before their uses
    return Translation("\n".join([*parts, *declarations.values()]), tuple(translator.failures))


def _settled(
    function: Any,
    known: Sequence[Any],
    given: Sequence[Kind],
    sources: ProgramSources,
    result: str = "i64",
) -> tuple[Translator, list[str]]:
    """Translate a function repeatedly, until the inferred types of its variables stop changing."""
    values = [Value(kind, (f"%argument{at}",)) for at, kind in enumerate(given)]

    def settle(inference: Inference) -> Translator:
        keys: dict[object, int] = {}
        constants = ConstantPool(inference, sources.own_classes)
        for _ in range(_MOST_TRANSLATIONS):
            inference.has_changed = False
            translator = Translator(inference, constants, sources, keys)
            if sources.most_turns:
                translator.turns = translator.variable("i64")
                translator.do(f"store i64 0, ptr {translator.turns}")
            arguments = [*map(constants.value_of, known), *values]
            with suppress(DeadEndError):
                answer = translator.call_python(function, arguments)
                returned = translator.as_machine(answer, result) if result == "double" else 0
                translator.do(f"ret {result} {returned}")
            if not inference.has_changed:
                return translator
        raise UnsupportedError("the kinds of its values never settle")

    parameters = [f"{each.kind.slots[0]} {each.parts[0]}" for each in values]
    general_dicts: set[int] = set()
    while True:
        try:
            return settle(Inference(general_dicts)), parameters
        except NotFixedError as error:
            if error.origins <= general_dicts:
                raise UnsupportedError("it uses a dict in two different ways") from None
            general_dicts |= error.origins


@cache
def _shared(function: Any) -> tuple[str, dict[str, str], list[Any]]:
    """Translate a function marked `@shared`, which is compiled once and not inlined.

    Return its LLVM text, the declarations that it needs, and the `@shared` functions it calls.
    """
    given = [REAL] * function.__code__.co_argcount
    translator, arguments = _settled(
        function, [], given, ProgramSources({}, lambda cls: False), "double"
    )
    heading = f"define internal double @{shared_name(function)}({', '.join(arguments)}) nounwind"
    nan = number_text("double", float("nan"))
    text = translator.function_text(heading, lambda _: f"ret double {nan}")
    return text, translator.declarations, list(translator.shared_functions)
