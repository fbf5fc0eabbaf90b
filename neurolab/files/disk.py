"""Reading text, and writing so that a failure leaves the old file whole."""

import io
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from pathlib import Path

from neurolab.core.errors import NeurolabError, located

MAX_FILE_BYTES = 100_000_000
FORCE = "--force (force=True in Python)"
Stamp = tuple[int, int]
# The outputs of the work in hand, each with the stamp that it had when the work began.
_watched: ContextVar[dict[Path, Stamp | None]] = ContextVar("watched")


def check_path(path: Path) -> None:
    """Refuse a path that no file can have, such as a name that is too long. It need not exist."""
    try:
        path.stat()
    except FileNotFoundError:
        pass
    except OSError as error:
        raise NeurolabError(error.strerror or str(error)) from None
    except ValueError:
        raise NeurolabError("has a character that a file's name cannot have") from None


def read_bytes(path: Path) -> bytes:
    check_path(path)
    if path.exists() and not path.is_file():
        raise NeurolabError("is a folder or a device, not a file")
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise NeurolabError(
            f"has {size / 1e6:,.0f} MB, and the limit is {MAX_FILE_BYTES // 10**6} MB"
        )
    return path.read_bytes()


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path))[0]


def decode_text(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return a file's text with plain line ends, and the encoding that it was read in."""
    import ftfy  # slow to import, and a bundled preset does not need it

    if not encoding and content.isascii():  # ftfy's guess is slow on a long file
        encoding = "utf-8"
    try:
        text, used = (content.decode(encoding), encoding) if encoding else ftfy.guess_bytes(content)
    except LookupError:
        raise NeurolabError(f"{encoding!r:.30} is not the name of an encoding") from None
    except ValueError:
        problem = f"is not written in {encoding}" if encoding else "is not a text file"
        raise NeurolabError(f"{problem}, or is cut short") from None
    text = text.removeprefix("\ufeff")
    if "\0" in text:
        raise NeurolabError("is not a text file")
    if not text or text.isspace():
        raise NeurolabError("is empty")
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True), used


def check_format(found: object, known: int) -> None:
    """Raise unless a file's `format` is the known one. `found` is None if the file has none."""
    if found is None:
        raise NeurolabError(f"format: is missing. Begin the file with: format = {known}")
    if isinstance(found, str):
        raise NeurolabError(f"format: must be the number {known}, with no quotes")
    if found != known:
        raise NeurolabError(
            f"format: must be {known}, not {found!r:.20}. A newer neurolab may read a later one."
        )


def check_writable(path: Path) -> None:
    """Refuse a destination before any long work goes into it."""
    with located(path):
        check_path(path)
        if not path.absolute().parent.is_dir():
            raise NeurolabError(f"cannot be saved, as there is no folder {path.parent}")
        if path.exists() and not path.is_file():
            raise NeurolabError("cannot be saved, as it is a folder or a device")
        if not all(os.access(p, os.W_OK) for p in (path, path.absolute().parent) if p.exists()):
            raise NeurolabError("cannot be saved, as it or its folder is read-only")


def check_destination(path: Path, force: bool = False, inputs: Iterable[Path] = ()) -> None:
    """Check a command's output path, before the work starts.

    A file that exists is replaced only with `force`, and never if it is one of the `inputs`.
    """
    check_writable(path)
    if not path.exists():
        return
    if any(os.path.exists(source) and path.samefile(source) for source in inputs):
        raise NeurolabError(f"{path}: is an input, so it cannot be replaced. Choose another name.")
    if not force:
        raise NeurolabError(
            f"{path}: already exists. Choose another name, or replace it with {FORCE}."
        )


@contextmanager
def checked_destination(
    path: Path | None, force: bool = False, inputs: Iterable[Path] = ()
) -> Iterator[None]:
    """Apply `check_destination` now, and keep watching the path during the work inside."""
    if path is None:
        yield
        return
    with watching(path):  # first, so that no file can appear unnoticed just after the check
        check_destination(path, force, inputs)
        yield


@contextmanager
def watching(*paths: Path) -> Iterator[None]:
    """Protect any file that another program writes to these paths during the work inside.

    Permission to write a path covers only what was there when it was given. If `replacing` finds
    anything else there, it leaves that alone, saves its own file under a free name, and raises.
    """
    stamps = {}
    for path in paths:
        with located(path):
            check_path(path)
            stamps[path.resolve()] = _stamp_if_present(path)
    token = _watched.set(stamps | _watched.get({}))
    try:
        yield
    finally:
        _watched.reset(token)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write, which replaces `path` once it is complete."""
    check_writable(path)
    target = path.resolve()
    temporary = target.with_name(f".{secrets.token_hex(6)}{path.suffix[:16]}")
    with located(f"{path}: could not be saved"):
        try:
            yield temporary
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
            if not _move_into_place(temporary, target):
                raise NeurolabError(
                    "another program wrote that file in the meantime, so it is left as it is. This"
                    f" result is in {_move_beside(temporary, target)}"
                )
        finally:
            temporary.unlink(missing_ok=True)


def _move_into_place(temporary: Path, target: Path) -> bool:
    """Return False, and move nothing, if the target is being watched and has changed."""
    watched, present = _watched.get({}), _stamp_if_present(target)
    if target in watched:
        if present is None:
            return _move_unless_taken(temporary, target)
        if present != watched[target]:
            return False
    if present is not None:
        shutil.copymode(target, temporary)
    temporary.replace(target)
    return True


def _move_beside(temporary: Path, target: Path) -> Path:
    """Give the file the first free name of the form NAME-2.toml, and return that name."""
    names = (target.with_stem(f"{target.stem}-{number}") for number in count(2))
    return next(name for name in names if _move_unless_taken(temporary, name))


def _move_unless_taken(temporary: Path, target: Path) -> bool:
    """Take a free name in one step, so that only one of two programs can get it."""
    try:
        try:
            target.hardlink_to(temporary)
        except OSError:  # the name is taken, or the file system has no hard links, as FAT has none
            target.touch(exist_ok=False)
            temporary.replace(target)
    except FileExistsError:
        return False
    return True


def _stamp_if_present(path: Path) -> Stamp | None:
    try:
        return stamp_of(path)
    except FileNotFoundError:
        return None


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def stamp_of(path: Path) -> Stamp:
    """Return a file's modification time and size, by which a change to it is noticed."""
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def file_name(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "untitled"
