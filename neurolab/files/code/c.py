"""A brain as one file of C99."""

import string
from collections.abc import Iterable
from typing import Any

import numpy as np

from neurolab.core.listing import FIRST_WORDS, Assignment
from neurolab.files.code.program import Program, array_items, codes_name
from neurolab.files.preset import Preset

_PLAIN = frozenset((string.ascii_letters + string.digits + " _-+=.,:;()[]<>%'").encode())
_LONGEST_STRING = 4095  # bytes; a C99 compiler need not accept a longer literal
_MATHS = """\
/* The laboratory's own arithmetic, in 32 bits. A brain with memory would drift with any other. */
static inline float fused(float a, float b, float c) { return fmaf(a, b, c); }

static inline float exponential(float x) {
    x = fminf(fmaxf(x, -80), 80);
    float whole = fused(x, 1.442695f, 12583039) - 12583039; /* rounds to a whole number */
    float rest = fused(x, 1.442695f, -whole);
    float series = fused(fused(0.00132186725f, rest, 0.00967169794f), rest, 0.0555089295f);
    series = fused(fused(fused(series, rest, 0.24022238f), rest, 0.693146856f), rest, 1);
    return ldexpf(series, (int)whole);
}

static inline float sigmoid(float x) { return 1 / (1 + exponential(-fminf(fmaxf(x, -40), 40))); }

static inline float hyperbolic_tangent(float x) { return fused(sigmoid(x + x), 2, -1); }
"""
_IS_AMONG = """\
static int is_among(double value, const double *codes, int count) {
    for (int i = 0; i < count; i++)
        if (value == codes[i]) return 1;
    return 0;
}
"""


def encode(preset: Preset, env: Any = None) -> bytes:
    program = Program.of(preset, env)
    # C has no empty arrays, so they are left out, along with the loops that never reach them.
    constants, memory = (
        {name: each for name, each in arrays.items() if each.size}
        for arrays in (program.listing.constants, program.listing.memory)
    )
    steps = [step for step in program.listing.steps if all(step.loops)]
    lines = [
        f"/* {FIRST_WORDS} It is C99, and needs only math.h: link with -lm.",
        "",
        *(f"   {line}" for line in program.guide),
        "",
        '       #include "this_file.c"',
        "       Brain brain;",
        "       brain_reset(&brain);",
        "       brain_step(&brain, inputs, outputs);",
        "*/",
        "",
        "#include <math.h>",
        "",
        f"enum {{ INPUT_COUNT = {len(program.inputs)}, OUTPUT_COUNT = {len(program.outputs)} }};",
        f"const char *const TITLE = {_quoted(program.title)};",
        _words("INPUTS", program.inputs),
        _words("OUTPUTS", program.outputs),
        *(_words(f"CATEGORIES_OF_INPUT_{at}", words) for at, words in program.categories.items()),
    ]
    if program.time_step:
        lines.append(f"const double TIME_STEP = {program.time_step!r}; /* seconds */")
    lines += [
        "",
        *(
            f"static const {_declared(name, each)} = {_array(each, 0)};"
            for name, each in constants.items()
        ),
        "",
        _MATHS,
        *([_IS_AMONG] if program.categories else []),
        "typedef struct {",
        *(f"    {_declared(name, each)};" for name, each in memory.items()),
        "} Brain;",
        "",
        "void brain_reset(Brain *brain) {",
        "    static const Brain at_first = {",
        *(f"        {_array(each, 8)}, /* {name} */" for name, each in memory.items()),
        "    };",
        "    *brain = at_first;",
        "}",
        "",
        "void brain_step(Brain *brain, const double *inputs, double *results) {",
        *(f"    {_type(each)} *{name} = brain->{name};" for name, each in memory.items()),
        "",
        *(line for at, words in program.categories.items() for line in _check(at, len(words))),
        *(line for step in steps for line in _lines(step)),
        "}",
        "",
    ]
    return "\n".join(lines).encode("ascii")


def _check(place: int, count: int) -> list[str]:
    """Return code that gives no prediction for a category that the fit does not know."""
    return [
        f"    if (!is_among(inputs[{place}], {codes_name(place)}, {count})) {{",
        "        for (int i = 0; i < OUTPUT_COUNT; i++) results[i] = NAN;",
        "        return;",
        "    }",
    ]


def _lines(step: Assignment) -> list[str]:
    loops = [
        f"for (int {name} = 0; {name} < {count}; {name}++)"
        for name, count in zip("ij", step.loops, strict=False)
    ]
    comment = ["", f"    /* {step.comment} */"] if step.comment else []
    body = [*([f"if ({step.only_if})"] if step.only_if else []), *loops, f"{step.text};"]
    return comment + ["    " * depth + line for depth, line in enumerate(body, 1)]


def _quoted(text: str) -> str:
    """UTF-8, with octal escapes for all that could end a string or make a trigraph."""
    encoded = text.encode(errors="replace")[:_LONGEST_STRING]
    return '"' + "".join(chr(byte) if byte in _PLAIN else f"\\{byte:03o}" for byte in encoded) + '"'


def _words(name: str, words: Iterable[str]) -> str:
    return f"const char *const {name}[] = {{{', '.join(map(_quoted, words))}}};"


def _type(values: np.ndarray) -> str:
    return "float" if values.dtype == np.float32 else "double"


def _declared(name: str, values: np.ndarray) -> str:
    return f"{_type(values)} {name}" + "".join(f"[{size}]" for size in values.shape)


def _array(values: np.ndarray, indent: int) -> str:
    if values.ndim == 1 and not values.any():
        return "{0}"
    return f"{{{array_items(values, indent, _array)}}}"
