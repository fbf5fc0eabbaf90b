"""The `print` and `input` that a world's code is given."""

import io
import sys
from typing import Any

from neurolab.core.printed import PRINTED


def refuse_input(prompt: str = "") -> str:
    raise EOFError("a world cannot ask for input")


def print_aside(*values: Any, file: Any = None, flush: bool = False, **options: Any) -> None:
    """Print to the Code panel and to stderr, since stdout is kept for a command's results."""
    if file not in (None, sys.stdout, sys.stderr):
        print(*values, file=file, flush=flush, **options)
        return
    text = io.StringIO()
    print(*values, file=text, **options)
    PRINTED.add(text.getvalue())
    if stream := file or sys.stderr:  # a window that was started from a menu may have none
        print(text.getvalue(), end="", file=stream, flush=flush)
