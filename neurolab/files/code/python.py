"""A brain as one Python file."""

from typing import Any

import numpy as np

from neurolab.core.listing import FIRST_WORDS, Adapter, Assignment
from neurolab.files.code.program import Program, array_items
from neurolab.files.preset import Preset

_MATHS = """\
# The laboratory's own arithmetic, in 32 bits. A brain with memory would drift with any other.
def fmin(a, b):
    return b if b < a or a != a else a  # as in C, a NaN gives way to the other number


def fmax(a, b):
    return b if b > a or a != a else a


def single(x):
    return array("f", [x])[0]


def fused(a, b, c):
    return single(single(a) * single(b) + single(c))


def exponential(x):
    x = fmin(fmax(x, -80), 80)
    whole = fused(x, 1.442695, 12583039) - 12583039  # rounds to a whole number
    rest, series = fused(x, 1.442695, -whole), 0.00132186725
    for term in (0.00967169794, 0.0555089295, 0.24022238, 0.693146856, 1):
        series = fused(series, rest, term)
    return series * 2**whole


def sigmoid(x):
    return single(1 / single(1 + exponential(-fmin(fmax(x, -40), 40))))


def hyperbolic_tangent(x):
    return fused(sigmoid(x + x), 2, -1)
"""
_READ_CATEGORIES = """\
        inputs = list(inputs)
        for place, words in CATEGORIES.items():
            if inputs[place] in words:
                inputs[place] = CODES[place][words.index(inputs[place])]
            elif inputs[place] not in CODES[place]:
                raise ValueError(f"{INPUTS[place]} must be one of {words}")"""
_SPACES = """\
def flattened(values):
    values = values.tolist() if hasattr(values, "tolist") else values
    if isinstance(values, (list, tuple)):
        return [number for part in values for number in flattened(part)]
    return [values]


def shaped(numbers, shape):
    if not shape:
        return numbers[0]
    size = len(numbers) // shape[0]
    return [shaped(numbers[at : at + size], shape[1:]) for at in range(0, len(numbers), size)]

"""


def encode(preset: Preset, env: Any = None) -> bytes:
    program = Program.of(preset, env)
    listing, adapter = program.listing, program.adapter
    lines = [
        f'"""{FIRST_WORDS} It needs nothing but Python.',
        "",
        *program.guide,
        "",
        "    brain = Brain()",
        "    outputs = brain.step(inputs)",
        '"""',
        "",
        "from array import array",
        *(["from math import trunc"] if adapter and adapter.action_is_whole else []),
        "",
        f"TITLE = {program.title!a}",
        f"INPUTS = {program.inputs!a}",
        f"OUTPUTS = {program.outputs!a}",
    ]
    if program.categories:
        words = {place: tuple(each) for place, each in program.categories.items()}
        codes = {place: tuple(each.values()) for place, each in program.categories.items()}
        lines.append(f"CATEGORIES = {words!a}  # give the word, or its code")
        lines.append(f"CODES = {codes!a}")
    if program.time_step:
        lines.append(f"TIME_STEP = {program.time_step!r}  # seconds")
    lines += [
        "",
        "",
        "class Brain:",
        "    def __init__(self):",
        "        self.reset()",
        "",
        "    def reset(self):",
        *(f"        self.{name} = {_array(each, 8)}" for name, each in listing.memory.items()),
        "",
        "    def step(self, inputs):",
        *([f"        inputs = {_observation(adapter)}"] if adapter else []),
        "        if len(inputs) != len(INPUTS):",
        '            raise ValueError(f"give {len(INPUTS)} inputs: {INPUTS}")',
        *([_READ_CATEGORIES] if program.categories else []),
        *(f"        {name} = self.{name}" for name in listing.memory),
        "        results = [0.0] * len(OUTPUTS)",
        "",
        *(line for step in listing.steps for line in _lines(step)),
        f"        return {_action(adapter) if adapter else 'results'}",
        "",
        "",
        *([_SPACES] if adapter else []),
        _MATHS,
        "",
        *(f"{name} = {_array(each, 0)}" for name, each in listing.constants.items()),
        "",
    ]
    return "\n".join(lines).encode("ascii")


def _observation(adapter: Adapter) -> str:
    """Return an expression for the numbers of an observation, in the order of its space."""
    parts = ("inputs" + "".join(f"[{key!a}]" for key in keys) for keys in adapter.observation_parts)
    return f"flattened([{', '.join(parts)}])"


def _action(adapter: Adapter) -> str:
    """Return an expression for the results in the shape and the type of an action."""
    numbers = "[int(each) for each in results]" if adapter.action_is_whole else "results"
    return f"shaped({numbers}, {adapter.action_shape})"


def _lines(step: Assignment) -> list[str]:
    loops = [
        f"for {name} in range({count}):" for name, count in zip("ij", step.loops, strict=False)
    ]
    comment = ["", f"        # {step.comment}"] if step.comment else []
    body = [*([f"if {step.only_if}:"] if step.only_if else []), *loops, step.text]
    return comment + ["    " * depth + line for depth, line in enumerate(body, 2)]


def _array(values: np.ndarray, indent: int) -> str:
    if values.ndim == 2:
        return f"[{array_items(values, indent, _array)}]"
    kind = "f" if values.dtype == np.float32 else "d"
    if not values.any():
        return f'array("{kind}", [0.0] * {len(values)})'
    return f'array("{kind}", [{array_items(values, indent, _array)}])'
