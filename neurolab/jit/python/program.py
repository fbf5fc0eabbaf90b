"""Translating a whole program to LLVM's assembly language."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from neurolab.jit.python.builder import DeadEndError, Failure, Value, number_text
from neurolab.jit.python.calls import Sources, shared_name
from neurolab.jit.python.constants import Constants
from neurolab.jit.python.heap import heap_definitions
from neurolab.jit.python.kinds import REAL, Inference, Kind, NotFixedError, UnsupportedError
from neurolab.jit.python.library import numpy_functions  # noqa: F401  # it registers its functions
from neurolab.jit.python.statements import Translator

ENTRY = "entry"
_MOST_TRANSLATIONS = 60
_STACK_FRAMES = 6000  # each call that is written out takes some twenty of Python's own


@dataclass(frozen=True)
class Translation:
    """A program as LLVM's assembly language.

    Its function `entry` takes the address of its memory and then its arguments. It returns 0, or
    else the number of the failure at which it gave up, counted from 1.
    """

    text: str
    failures: tuple[Failure, ...]


def translate(
    function: Any, known: Sequence[Any], given: Sequence[Kind], sources: Sources
) -> Translation:
    """Translate a function whose first arguments are `known`, and whose others are `given` later.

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
    heading = f"define i64 @{ENTRY}({', '.join(['ptr noalias %memory', *arguments])}) nounwind"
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
    layouts = [each for each in parts if each.startswith("%")]  # they must come before their uses
    others = [each for each in parts if not each.startswith("%")]
    return Translation(
        "\n".join([*layouts, *others, *declarations.values()]), tuple(translator.failures)
    )


def _settled(
    function: Any,
    known: Sequence[Any],
    given: Sequence[Kind],
    sources: Sources,
    result: str = "i64",
) -> tuple[Translator, list[str]]:
    """Translate a function until the kinds of all its places have settled."""
    general_dicts: set[int] = set()
    while True:
        try:
            return _settled_with(Inference(general_dicts), function, known, given, sources, result)
        except NotFixedError as error:
            if error.origins <= general_dicts:
                raise UnsupportedError("it uses a dict in two different ways") from None
            general_dicts |= error.origins


def _settled_with(
    inference: Inference,
    function: Any,
    known: Sequence[Any],
    given: Sequence[Kind],
    sources: Sources,
    result: str,
) -> tuple[Translator, list[str]]:
    keys: dict[object, int] = {}
    constants = Constants(inference, sources.own_classes)
    values = [Value(kind, (f"%argument{at}",)) for at, kind in enumerate(given)]
    for _ in range(_MOST_TRANSLATIONS):
        inference.has_changed = False
        translator = Translator(inference, constants, sources, keys)
        if sources.most_turns:
            translator.turns = translator.variable("i64")
            translator.do(f"store i64 0, ptr {translator.turns}")
        with suppress(DeadEndError):
            answer = translator.call_python(function, [*map(constants.value_of, known), *values])
            translator.do(
                f"ret {result} {translator.as_machine(answer, result) if result == 'double' else 0}"
            )
        if not inference.has_changed:
            return translator, [f"{each.kind.slots[0]} {each.parts[0]}" for each in values]
    raise UnsupportedError("the kinds of its values never settle")


@cache
def _shared(function: Any) -> tuple[str, dict[str, str], list[Any]]:
    """Return the text of a function of floats, its declarations, and the like that it calls."""
    given = [REAL] * function.__code__.co_argcount
    translator, arguments = _settled(function, [], given, Sources({}, lambda cls: False), "double")
    heading = f"define internal double @{shared_name(function)}({', '.join(arguments)}) nounwind"
    text = translator.function_text(
        heading, lambda _: f"ret double {number_text('double', float('nan'))}"
    )
    return text, translator.declarations, list(translator.shared_functions)
