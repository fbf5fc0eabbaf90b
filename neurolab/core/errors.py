"""The errors that users are meant to read."""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import Any


class NeurolabError(Exception):
    """Bad input or a failed operation. The message says what was wrong, where, and what to do."""


class NeurolabWarning(UserWarning):
    """The work was done, but the user should know something about it."""


class CancelledError(Exception):
    """The work was stopped on request, and changed nothing."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file name or a key in front of any error raised inside."""
    try:
        yield
    except NeurolabError as error:
        raise NeurolabError(f"{place}: {error}") from error
    except OSError as error:
        raise NeurolabError(f"{place}: {error.strerror or error}") from error


def suggestion(
    word: str, choices: Iterable[str], most: int = 60, spelling: Callable[[str], str] = str
) -> str:
    """Return a sentence that offers the closest choice, or lists up to `most` choices.

    Words are compared as `spelling` writes them, and offered as they are given.
    """
    by_spelling = {spelling(choice): choice for choice in choices}
    if close := get_close_matches(spelling(word), by_spelling, n=1):
        return f"Did you mean {by_spelling[close[0]]}?"
    return f"Choose from {', '.join(by_spelling.values())}." if len(by_spelling) <= most else ""


def check_keys(keys: Iterable[str], known: Collection[str], noun: str, advice: str = "") -> None:
    """Raise for the first key that is not `known`, and suggest one that is."""
    for key in keys:
        if key not in known:
            raise NeurolabError(f"{key}: no such {noun}. {suggestion(key, known)}{advice}")


def import_extra(module: str, extra: str) -> Any:
    """Import an optional dependency, or raise an error that says how to install it."""
    try:
        return import_module(module)
    except ImportError:
        raise NeurolabError(
            f"this needs neurolab's {extra} extra. scripts/run.py installs it by itself; or, in"
            f" neurolab's folder, run: {how_to_install(extra)}"
        ) from None


def how_to_install(extra: str) -> str:
    """Return the command that adds an extra, for the tool that installed neurolab."""
    if (Path(sys.prefix) / "uv-receipt.toml").exists():
        return f'uv tool install --python 3.13 ".[{extra}]"'
    return f'pip install ".[{extra}]"'
