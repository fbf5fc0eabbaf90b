"""Imports the module that registers an environment, once the user has agreed to that.

Importing a module runs its code. The user agrees by typing gymnasium:MODULE:ID, or with `--trust`.
The agreement covers the module's name and the place where it lies, so it does not pass to a file
of the same name that arrives beside someone else's preset.
"""

import importlib
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec

from neurolab.core.errors import NeurolabError
from neurolab.usercode.trust import is_trusted, trust

_is_agreeing = ContextVar("is_agreeing", default=False)
_ask: ContextVar[Callable[[str], bool] | None] = ContextVar("ask", default=None)


@contextmanager
def agreeing_to_imports(agrees: bool = True) -> Iterator[None]:
    """Within this block, import the modules that environments need, and remember the agreement.

    Use it only for a name that the user has typed, or a file that the user has chosen to trust.
    """
    token = _is_agreeing.set(agrees)
    try:
        yield
    finally:
        _is_agreeing.reset(token)


@contextmanager
def asking_about_imports(ask: Callable[[str], bool]) -> Iterator[None]:
    """Within this block, ask once about each module that a file cannot be read without.

    Args:
        ask: Takes a module's name with its place, and returns whether the user agrees.
    """
    token = _ask.set(cache(ask))
    try:
        yield
    finally:
        _ask.reset(token)


def _user_agrees(module: str, place: str) -> bool:
    if (ask := _ask.get()) is None or may_import(module):
        return False
    token = _ask.set(None)  # the window goes on working behind its question
    try:
        return ask(f"{module} ({place})")
    finally:
        _ask.reset(token)


def check_module_name(module: str) -> None:
    if not all(part.isidentifier() for part in module.split(".")):
        raise NeurolabError(
            f"{module!r:.60} is not the name of a Python module. Write it as you would after"
            " `import`, with no folder and no .py."
        )


def place_of(module: str) -> str:
    """Return the file or folder of a module's top package, or "" if there is none. No code runs."""
    package = module.partition(".")[0]
    spec = _installed(package) or _in_current_folder(package)
    if spec is None:
        return ""
    return spec.origin or next(iter(spec.submodule_search_locations or ()), package)


def may_import(module: str) -> bool:
    return is_trusted(_agreement(module))


def agree_to_import(module: str, remember: bool = True) -> None:
    if place_of(module):
        trust(_agreement(module), remember)


def import_provider(module: str, environment_id: str) -> None:
    """Import the module that registers an environment, or raise an error that says why not."""
    if not (place := place_of(module)):
        raise NeurolabError(
            f"{environment_id:.60} needs the Python module {module!r:.60}, which is neither"
            " installed nor in the current folder. Install its package where neurolab is"
            " installed, or start neurolab in the folder that holds it."
        )
    if _is_agreeing.get() or _user_agrees(module, place):
        agree_to_import(module)
    if not may_import(module):
        raise NeurolabError(
            f"{environment_id:.60} needs the Python module {module!r:.60} ({place}), which you have"
            " not agreed to import. Importing it runs its code. If you trust it, add --trust, or"
            f" open gymnasium:{module:.60}:{environment_id:.60} yourself once."
        )
    if not _installed(module.partition(".")[0]):
        sys.path.append(os.getcwd())  # last, so that the folder's files hide no installed module
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            importlib.import_module(module)
    except (Exception, SystemExit) as error:  # a module's own code may raise anything
        raise NeurolabError(
            f"the module {module!r:.60} cannot be imported: {type(error).__name__}: {error}"
        ) from error


def _agreement(module: str) -> str:
    return f"import {module} from {place_of(module)}"


def _installed(package: str) -> ModuleSpec | None:
    with suppress(ValueError):  # a script's `__main__` has no specification
        return find_spec(package)
    return None


def _in_current_folder(package: str) -> ModuleSpec | None:
    with suppress(OSError):  # the folder has been deleted
        return PathFinder.find_spec(package, [os.getcwd()])
    return None
