"""Translates Python's exceptions into a cause and advice that a beginner can act on."""

import builtins
import re
from collections.abc import Iterable
from difflib import get_close_matches
from types import FrameType

from neurolab.core import shapes
from neurolab.core.errors import NeurolabError
from neurolab.usercode.base import UserClass
from neurolab.usercode.data_files import DataFileError
from neurolab.usercode.randomness import Random
from neurolab.usercode.sources import USE_OWN_FILE

_IMPORTS = {
    "math": "import math",
    "np": "import numpy as np",
    "numpy": "import numpy",
    "Brain": "from neurolab import Brain",
    "evolved": "from neurolab import evolved",
    "sigmoid": "from neurolab import sigmoid",
    "World": "from neurolab import World",
    "setting": "from neurolab import setting",
    "shapes": "from neurolab import shapes",
}
_ADVICE: dict[type[BaseException], str] = {
    IndexError: "Indices go from 0 to one less than the length. Keep the index within those.",
    ZeroDivisionError: "Check the divisor first, or add a small number such as 1e-9 to it.",
    FloatingPointError: "Check for a zero divisor, or a number out of the function's range.",
    OverflowError: "A number has grown too large. Limit it, or use a smaller time_step.",
    MemoryError: "Make it smaller, or look for a list that grows without end.",
    RecursionError: "A function keeps calling itself. Use a loop.",
    ModuleNotFoundError: "Install it, or check its spelling. Put your own beside the world.",
    FileNotFoundError: "Put the file beside the world, and check the spelling of its name.",
    EOFError: 'Make it a setting, as in: speed = setting(2.0, "What it is.", 0, 10)',
    SystemExit: "To end an episode, set self.done = True.",
}
_SHAPES = "Disc, Line, Polygon, Dots, Label and Gauge"
_RANDOM_ADVICE = "It has random, uniform, normal, randint, choice and shuffle."


class StrayModuleError(ImportError):
    """An import would run a file that is not one of the world's. The argument is its name."""


class MisuseError(Exception):
    """A user's code breaks a rule of its base class. The arguments are the cause and advice."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, [each for each in known if each[:1] != "_"], n=1)
    return f"Did you mean {close[0]}?" if close else ""


def _advice_on_name(name: str, frame: FrameType) -> str:
    if (world := frame.f_locals.get("self")) and name in dir(world):
        return f"Did you mean self.{name}?"
    if name in _IMPORTS:
        return f"Put `{_IMPORTS[name]}` at the top of the file."
    known = [*frame.f_locals, *frame.f_globals, *vars(builtins)]
    return did_you_mean(name, known) or "Give it a value first."


def cause_of(error: BaseException, frame: FrameType | None) -> tuple[str, str]:
    """Return the cause of an error, and advice. `frame` is the user's innermost frame."""
    if isinstance(error, DataFileError | MisuseError):
        return error.args[0], error.args[1]
    if isinstance(error, StrayModuleError):
        cause = f"this would run {error.args[0]}, which is not one of this world's files."
        return cause, f"If you trust it, put it beside the world's .py file. Then {USE_OWN_FILE}"
    if isinstance(error, NameError) and error.name and frame:
        return f"there is nothing called {error.name}.", _advice_on_name(error.name, frame)
    if isinstance(error, AttributeError) and error.name:
        if isinstance(error.obj, UserClass):
            advice = did_you_mean(error.name, dir(error.obj)) or "Give it its first value in start."
            return f"self.{error.name} has no value.", advice
        if isinstance(error.obj, Random):
            return f"self.random has no {error.name}.", _RANDOM_ADVICE
        if error.obj is shapes:
            return f"there is no shape called {error.name}.", f"The shapes are {_SHAPES}."
        return f"{error}.", did_you_mean(error.name, dir(error.obj)) or "Check its spelling."
    if isinstance(error, ModuleNotFoundError) and str(error.name).startswith("neurolab."):
        return (
            f"there is no module {error.name}.",
            "Write: from neurolab import World, setting, shapes",
        )
    if isinstance(error, NeurolabError) and frame and frame.f_code.co_name == "<module>":
        advice = 'Put calls of neurolab under `if __name__ == "__main__":`.'
        return "this line runs whenever the world is opened, and fails.", f"{advice} ({error})"
    words = f"{str(error).strip().rstrip('.'):.300}"
    if isinstance(error, ImportError):
        words = re.sub(r" \(.*\)$", "", words)  # the module's whole path
    if isinstance(error, ValueError) and words.startswith(("math domain", "expected a")):
        advice = "sqrt and log need a positive number, and asin and acos one from -1 to 1."
        return "a number is outside the range of this function.", advice
    if isinstance(error, ZeroDivisionError):
        words = "division by zero"
    if isinstance(error, MemoryError):
        words = words or "there is not enough memory"
    if isinstance(error, SystemExit):
        words = "the program was told to exit"
    if isinstance(error, TypeError) and "for ^" in words:
        return "^ is not a power in Python.", "Write x ** 2 for the square of x."
    for kind, advice in _ADVICE.items():
        if isinstance(error, kind):
            return f"{words or kind.__name__}.", advice
    return f"{type(error).__name__}: {words}.", "Correct this line, or what it is given."
