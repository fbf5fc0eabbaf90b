"""Compiling a function of one record into a loop over many, which LLVM can vectorise.

The records lie in columns: all values of the first field, then all of the second, and so on. The
loop copies one record to local variables, calls the function, and copies the changes back. So the
function touches no shared memory, and its branches and failures can become masks.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from neurolab.jit import exact_math
from neurolab.jit.programs import BOOKKEEPING_BYTES
from neurolab.jit.python.builder import number_text
from neurolab.jit.python.calls import ProgramSources
from neurolab.jit.python.heap import START, TOP
from neurolab.jit.python.kinds import Record
from neurolab.jit.python.primitives import as_float, float_operation
from neurolab.jit.python.program import ENTRY, Translation, translate
from neurolab.jit.scalar_math import _LN2
from neurolab.jit.sigmoid import WIDEST, power_of_two, quick_exp

# It lies on the stack, and a larger frame would need the system's help on Windows.
_HEAP_BYTES = 3 * 2**10
_LOOP, _ACCESSES = "!1000000", "!1000001"  # beyond the numbers of a translation's own notes
_VECTORS_AT_ONCE = 4
_EXP_FACTORS = tuple(1.0 / term for term in range(12, 0, -1))


def translate_over_columns(
    function: Any,
    known: Sequence[Any],
    views: Sequence[Record],
    element: str,
    sources: ProgramSources,
) -> Translation:
    """Translate `function(*known, *views)` into `entry(columns, count, shared)`.

    `entry` returns 0, or else the number of a failure. A record that fails is left as it was,
    except that its first field becomes NaN. In any other, the function must set that to a number.

    Args:
        views: Views of one record, which differ in what may be written. Their last field has no
            column, and is the number `shared`.
        element: The type of the columns' numbers, "float" or "double".

    Raises:
        UnsupportedError: If it cannot be compiled with the meaning that it has in Python.
    """
    exps = {math.exp: _exp_of_math, exact_math._exp: _exp_without_integers}
    replacements = {**sources.replacements, **exps}
    sources = replace(sources, replacements=replacements, heap_bytes=_HEAP_BYTES, inlines_exp=True)
    one = translate(function, known, views, sources, is_inner=True)
    body = one.text.partition("@one(")[2].partition("\n}")[0]
    loop = _entry_text(views, element, has_heap=body.count("%memory") > 1)
    return replace(one, text=f"{one.text}\n{loop}")


def _entry_text(views: Sequence[Record], element: str, has_heap: bool) -> str:
    """Write the loop over all records, and a second loop that finds why one of them failed.

    The first only marks failures, since choosing among their numbers would slow it by a third.
    """
    names = views[0].fields
    written = [at for at, name in enumerate(names) if any(name in v.writable for v in views)]
    narrow = "fptrunc" if element == "float" else "bitcast"
    lines = [
        f"define i64 @{ENTRY}(ptr %columns, i64 %count, double %shared) nounwind {{",
        "begin:",
        f"%memory = alloca [{BOOKKEEPING_BYTES + _HEAP_BYTES} x i8], align 16",
        *(f"%{loop}.record = alloca [{len(names)} x double]" for loop in "ab"),
        # If LLVM saw that a failed record is stored as it was, it would mask the store, and some
        # processors are very slow at that. Multiplying by a 1 that it cannot see prevents it.
        "%hidden_one = load volatile double, ptr @hidden_one",
        "br label %a",
        "a:",
        "%a.at = phi i64 [0, %begin], [%a.next, %a]",
        "%earlier = phi double [0.0, %begin], [%total, %a]",
        *_call_lines("a", views, element, has_heap),
    ]
    for at in written:
        otherwise = f"%a.old{at}" if at else number_text("double", float("nan"))
        lines += [
            f"%new{at} = load double, ptr %a.field{at}",
            f"%chosen{at} = select i1 %a.failed, double {otherwise}, double %new{at}",
            f"%kept{at} = fmul double %chosen{at}, %hidden_one",
            f"%narrow{at} = {narrow} double %kept{at} to {element}",
            f"store {element} %narrow{at}, ptr %a.place{at}, !llvm.access.group {_ACCESSES}",
        ]
    lines += [
        "%total = fadd reassoc double %earlier, %kept0",  # it is NaN once any record has failed
        "%a.next = add nuw nsw i64 %a.at, 1",
        "%a.goes_on = icmp slt i64 %a.next, %count",
        f"br i1 %a.goes_on, label %a, label %after, !llvm.loop {_LOOP}",
        "after:",
        "%has_failed = fcmp uno double %total, 0.0",
        "br i1 %has_failed, label %b, label %end",
        "b:",
        "%b.at = phi i64 [0, %after], [%b.next, %b]",
        *_call_lines("b", views, element, has_heap),
        "%is_marked = fcmp uno double %b.old0, 0.0",
        "%b.next = add nuw nsw i64 %b.at, 1",
        "br i1 %is_marked, label %end, label %b",
        "end:",
        "%answer = phi i64 [0, %after], [%b.failure, %b]",
        "ret i64 %answer",
        "}",
        "@hidden_one = internal constant double 1.0",
        f"{_ACCESSES} = distinct !{{}}",
        # Several vectors at once hide the latency of a long chain of arithmetic.
        f'{_LOOP} = distinct !{{{_LOOP}, !{{!"llvm.loop.parallel_accesses", {_ACCESSES}}},'
        f' !{{!"llvm.loop.interleave.count", i32 {_VECTORS_AT_ONCE}}}}}',
    ]
    return "\n".join(lines)


def _call_lines(loop: str, views: Sequence[Record], element: str, has_heap: bool) -> list[str]:
    """Write the instructions that copy a loop's current record, and call the function on it."""
    last, own = len(views[0].fields) - 1, f"%{loop}."
    widen = "fpext" if element == "float" else "bitcast"
    lines = [
        f"{own}field{at} = getelementptr double, ptr {own}record, i64 {at}"
        for at in range(last + 1)
    ]
    lines.append(f"store double %shared, ptr {own}field{last}")
    for at in range(last):
        lines += [
            f"{own}first{at} = mul nsw i64 %count, {at}",
            f"{own}column{at} = getelementptr inbounds {element}, ptr %columns, i64 {own}first{at}",
            f"{own}place{at} = getelementptr inbounds {element}, ptr {own}column{at}, i64 {own}at",
            f"{own}given{at} = load {element}, ptr {own}place{at}, !llvm.access.group {_ACCESSES}",
            f"{own}old{at} = {widen} {element} {own}given{at} to double",
            f"store double {own}old{at}, ptr {own}field{at}",
        ]
    if has_heap:  # nothing outlives a call, so each begins with an empty heap
        lines.append(f"{own}heap = getelementptr i8, ptr %memory, i64 {BOOKKEEPING_BYTES}")
        for word in (TOP, START):
            lines.append(f"{own}word{word} = getelementptr ptr, ptr %memory, i64 {word}")
            lines.append(f"store ptr {own}heap, ptr {own}word{word}")
    return [
        *lines,
        f"{own}failure = call i64 @one(ptr %memory{f', ptr {own}record' * len(views)})",
        f"{own}failed = icmp ne i64 {own}failure, 0",
    ]


def _exp_of_math(x: Any) -> float:
    """Stand in for `math.exp`. A result that may overflow is left to Python."""
    if as_float(x) > WIDEST:
        raise OverflowError
    return quick_exp(as_float(x))


def _exp_without_integers(x: float) -> float:
    """Give the bits of `scalar_math.exp`, for x within ±700, by operations that vectors have."""
    whole = float_operation("floor", x / _LN2 + 0.5)
    rest, series = x - whole * _LN2, 1.0
    for factor in _EXP_FACTORS:
        series = 1.0 + series * (rest * factor)
    return series * power_of_two(whole)
