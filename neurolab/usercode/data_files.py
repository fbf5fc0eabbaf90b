"""The data files that a world reads: noticing them, finding them again, and checking them.

A preset holds the path and the hash of each such file, and never its contents. A world may read a
file through any library, so the reads are noticed by an audit hook, which sees every `open`.
"""

import ast
import hashlib
import os
import site
import sys
import threading
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from types import FrameType
from typing import Any

from neurolab.core.errors import NeurolabError
from neurolab.core.folders import data_folder
from neurolab.usercode.sources import USE_OWN_FILE, Pairs, Sources

# The name of a script's `DataFiles` among its builtins, by which the hook knows the world's frames.
BUILTIN_NAME = "__data_files__"
_READERS = {"open", "load", "loadtxt", "genfromtxt", "fromfile", "loadmat", "imread", "isfile"}
_folders: dict[str, list[Path]] = {}  # where each world's data may be, by its hash, newest first
_tried: dict[Path, set[Path]] = {}  # the files that the worlds in each folder have tried to read
_in_hook = threading.local()


class DataFileError(Exception):
    """A world opened a file that it must not. The arguments are the cause and the advice."""


class DataFiles:
    """The files that one script has read, with their hashes."""

    def __init__(self, folder: Path | None, expected: Pairs) -> None:
        self.folder = folder
        self._hashes = dict(expected)
        self._written: set[Path] = set()
        self.places: dict[str, tuple[str, int]] = {}  # the code name and line that read each first
        _install_hook()

    @property
    def found(self) -> Pairs:
        """The path and hash of each file that was read. What the world writes is not its data."""
        written = {self._name_of(path) for path in self._written}
        return tuple(sorted(each for each in self._hashes.items() if each[0] not in written))

    def beside(self, path: Any) -> Any:
        """Return the path of the file of this name beside the world, if there is one."""
        if self.folder and isinstance(path, str | Path) and os.path.isfile(self.folder / path):
            return self.folder / path if isinstance(path, Path) else str(self.folder / path)
        if self.folder and isinstance(path, str | Path):
            _tried.setdefault(self.folder, set()).add(self.folder / path)
        return path

    def note_open(self, path: Path, flags: int, frame: FrameType) -> None:
        """Record the hash of a data file that the world opens for reading.

        Raise DataFileError if the file has changed since it was first read, or if it is Python code
        that should be imported.
        """
        if not _is_users(path, self.folder):
            return
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._written.add(path)
        if path in self._written:
            return
        name = self._name_of(path)
        if path.suffix in (".py", ".pyc") and not frame.f_globals["__file__"] == str(path):
            raise DataFileError(
                f"this reads {path.name} as a file, so that code would not travel with the world.",
                f"Put it beside the world, and write: import {path.name.partition('.')[0]}",
            )
        if path.suffix == ".py":  # a world may read its own text
            return
        if self.folder:
            _tried.setdefault(self.folder, set()).add(path)
        if (digest := sha256_of_file(path)) is None:
            return
        self.places.setdefault(name, (frame.f_code.co_filename, frame.f_lineno))
        if self._hashes.setdefault(name, digest) != digest:
            raise DataFileError(
                f"{name} has changed since this world was opened.",
                "That makes it another world. Open the .py file again, or put the old data back.",
            )

    def _name_of(self, path: Path) -> str:
        try:
            return Path(os.path.relpath(path, self.folder or Path.cwd())).as_posix()
        except ValueError:  # on Windows, no relative path leads to another drive
            return path.name


def with_paths_beside(tree: ast.Module) -> ast.Module:
    """Make the usual ways to read a file look beside the world before the current folder."""

    def beside(path: ast.expr) -> ast.expr:
        function = ast.Attribute(ast.Name(BUILTIN_NAME, ast.Load()), "beside", ast.Load())
        return ast.copy_location(ast.Call(function, [path], []), path)

    libraries = {
        (alias.asname or alias.name).partition(".")[0]
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    for call in [node for node in ast.walk(tree) if isinstance(node, ast.Call)]:
        function = call.func
        words = ast.unparse(function).split(".")
        if isinstance(function, ast.Attribute) and function.attr in ("read_text", "read_bytes"):
            function.value = beside(function.value)
        elif (
            (words == ["open"] or words[0] in libraries)
            and (words[-1] in _READERS or words[-1] in ("read_csv", "read_excel", "exists"))
            and call.args
            and not isinstance(call.args[0], ast.Starred)
        ):
            call.args[0] = beside(call.args[0])
    return ast.fix_missing_locations(tree)


def sha256_of_file(path: Path) -> str | None:
    """Return the hash of a file's contents, or None if it is not a file that can be read."""
    with suppress(OSError):
        if path.is_file():
            status = path.stat()
            return _hash(path, (status.st_mtime_ns, status.st_ctime_ns, status.st_size))
    return None


def files_tried_in(folder: Path) -> list[Path]:
    """Return the files that worlds in this folder have read, or have looked for in vain."""
    return list(_tried.get(folder, ()))


def holds_data(folder: Path, sources: Sources) -> bool:
    """Check that a folder has each of a world's data files, unchanged."""
    return all(sha256_of_file(folder / name) == digest for name, digest in sources.data)


def note_folder(sources: Sources, folder: Path, remember: bool = True) -> None:
    """Record a folder in which to look for a world's data files.

    With `remember`, a folder that holds the data is also saved to disk for later processes.
    """
    known = _folders.setdefault(sources.sha256, [])
    known[:] = [folder, *(each for each in known if each != folder)]
    if remember and holds_data(folder, sources):
        with suppress(OSError):
            _note_of(sources).parent.mkdir(parents=True, exist_ok=True)
            _note_of(sources).write_bytes(os.fsencode(folder))


def folder_of(sources: Sources) -> Path | None:
    """Return a world's folder, if it is known. Raise if its data is missing or has changed."""
    folders = [sources.folder] if sources.folder else []
    folders += _folders.get(sources.sha256, [])
    with suppress(OSError):
        folders.append(Path(os.fsdecode(_note_of(sources).read_bytes())))
    if not sources.data:
        return next(iter(folders), None)
    with suppress(OSError):
        folders.append(Path.cwd())
    for folder in folders:
        if holds_data(folder, sources):
            return folder
    for name, digest in sources.data:
        found = [sha256_of_file(folder / name) for folder in folders]
        if digest not in found and any(found):
            raise NeurolabError(
                f"its data file {name} has changed since this experiment was made, which makes it"
                f" another world. Put the old file back. To go on with the new one, {USE_OWN_FILE}"
            )
    missing = [name for name, _ in sources.data if not (folders and (folders[0] / name).exists())]
    raise NeurolabError(
        f"its data file {(missing or [sources.data[0][0]])[0]} is missing. A preset or a run holds"
        " a world's code, but not its data. Put the data file beside the preset or the run, and"
        " open that again."
    )


def _note_of(sources: Sources) -> Path:
    return data_folder() / "world_folders" / sources.sha256


@lru_cache(256)
def _hash(path: Path, stamp: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_users(path: Path, folder: Path | None) -> bool:
    """Tell a user's file from those that libraries read for themselves, such as fonts."""
    libraries = [Path(os.__file__).parent, Path(__file__).parents[2], *map(Path, _site_folders())]
    if any(path.is_relative_to(each) for each in libraries):
        return False
    if folder and path.is_relative_to(folder) and folder != Path.home():
        return True
    is_hidden = any(part.startswith(".") or part == "AppData" for part in path.parts[:-1])
    return not is_hidden and path.parts[1] not in ("proc", "sys", "dev", "etc", "usr", "Windows")


@cache
def _site_folders() -> list[str]:
    return [*site.getsitepackages(), site.getusersitepackages()]


@cache
def _install_hook() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or isinstance(arguments[0], int) or getattr(_in_hook, "is_busy", False):
        return
    frame: FrameType | None = sys._getframe().f_back
    importers = 0
    while frame and BUILTIN_NAME not in frame.f_builtins:
        importers += frame.f_code.co_name == "_find_and_load"
        if frame.f_code.co_name in ("getlines", "_compile_for_args"):
            return  # a warning is quoting its line, or Numba is reading its cache
        frame = frame.f_back
    if frame is None:
        return
    files: DataFiles = frame.f_builtins[BUILTIN_NAME]
    _in_hook.is_busy = True  # hashing the file opens it too
    try:
        path = Path(os.path.abspath(os.fsdecode(arguments[0])))
        # What a library reads while it is imported is its own affair. But `importlib` can also
        # reach a module beside the world without passing through the script's `__import__`.
        homes = (files.folder, Path.cwd())
        is_stray = path.suffix in (".py", ".pyc") and _module_folder(path) in homes
        if len(path.parts) > 1 and (not importers or (is_stray and importers == 1)):
            files.note_open(path, arguments[2], frame)
    finally:
        _in_hook.is_busy = False


def _module_folder(path: Path) -> Path:
    return path.parents[1] if path.parent.name == "__pycache__" else path.parent
