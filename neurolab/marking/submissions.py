"""Lists the files in a class's folder or zip, and in any zips inside. None is unpacked to disk."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path, PureWindowsPath

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError, located
from neurolab.core.text import printable
from neurolab.files.disk import MAX_FILE_BYTES, check_path, read_bytes

MOST_FILES = 20_000
MOST_UNPACKED_BYTES = 500_000_000  # of one zip, together with the zips inside it
_DEEPEST_ZIP = 3  # a student's zip, in a download, in a zip of several downloads
_TOO_MANY = f"has more than {MOST_FILES:,} files, which is the limit"
_LONGEST_LIST = 1000 * MOST_FILES  # bytes, of a zip's list of members
_LONGEST_ENDING = 22 + 2**16  # bytes, of a zip's last record with its comment
_ZIP_SUFFIX = ".zip"
_LITTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|~\$.*", re.IGNORECASE)
_IS_ENCRYPTED, _HAS_UTF8_NAME = 0x1, 0x800  # bits of a zip member's flags
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError)

_Opener = Callable[[], io.RawIOBase | io.BytesIO]


@dataclass(frozen=True, eq=False)
class SubmittedFile:
    """One file that a class handed in. A zip that was refused is one too, with its `fault`."""

    name: str  # its path from the class's folder, through any zips, with / between the parts
    read: Callable[[], bytes] = bytes
    modified: float = 0.0  # in seconds since 1970
    fault: str = ""


@dataclass
class _Allowance:
    """How many more bytes a zip, and the zips inside it, may unpack to."""

    left: int = MOST_UNPACKED_BYTES


class _ReopenedFile(io.RawIOBase):
    """A file that is open only during each read, so that many zips need no memory or handles."""

    def __init__(self, path: Path) -> None:
        self._path, self._position, self._size = path, 0, path.stat().st_size

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("it is too short")
        self._position = position
        return position

    def read(self, size: int = -1) -> bytes:
        with self._path.open("rb") as file:
            file.seek(self._position)
            content = file.read(min(size, self._size))
        self._position += len(content)
        return content


def submitted_files(source: Path, cancel: Cancel) -> list[SubmittedFile]:
    """List the files in a folder or a zip, without those that operating systems leave behind.

    Any other file stands for itself. A fault in `source` is raised, but one in a zip inside it
    is only recorded, so that the other students are still marked.
    """
    with located(source):
        check_path(source)
        if source.is_dir():
            found = _files_in_folder(source, cancel)
        elif not source.exists():
            raise NeurolabError("no such folder or file")
        elif source.suffix.lower() == _ZIP_SUFFIX:
            found = _files_in_zip(partial(_open_on_disk, source), "", _Allowance(), 1, cancel)
        else:
            found = iter([_file_on_disk(source, source.name)])
        if not (files := _within_limit(found)):
            raise NeurolabError("has no files to mark")
    return files


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _within_limit(found: Iterator[SubmittedFile]) -> list[SubmittedFile]:
    """List files, but raise as soon as there are more than `MOST_FILES`."""
    files = list(islice(found, MOST_FILES + 1))
    if len(files) > MOST_FILES:
        raise NeurolabError(_TOO_MANY)
    return files


def _files_in_folder(folder: Path, cancel: Cancel) -> Iterator[SubmittedFile]:
    for parent, folders, names in os.walk(folder):
        cancel.check()
        folders[:] = sorted(name for name in folders if not _LITTER.fullmatch(name))
        for path in (Path(parent, name) for name in sorted(names) if not _LITTER.fullmatch(name)):
            file = _file_on_disk(path, path.relative_to(folder).as_posix())
            if path.suffix.lower() == _ZIP_SUFFIX:
                yield from _inner_zip(
                    partial(_open_on_disk, path), file.name, _Allowance(), 1, cancel
                )
            else:
                yield file


def _file_on_disk(path: Path, name: str) -> SubmittedFile:
    modified = path.stat().st_mtime if os.path.exists(path) else 0.0
    return SubmittedFile(one_line(name), partial(read_bytes, path), modified)


def _open_on_disk(path: Path) -> io.RawIOBase:
    if not path.is_file():
        raise NeurolabError("is not a file")
    return _ReopenedFile(path)


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> io.BytesIO:
    return io.BytesIO(_unpack(archive, member))


def _inner_zip(
    opener: _Opener, name: str, allowance: _Allowance, depth: int, cancel: Cancel
) -> list[SubmittedFile]:
    """List the files of a zip that is in the class's folder or zip, or else record its fault."""
    try:
        if depth > _DEEPEST_ZIP:
            raise NeurolabError(f"is inside {_DEEPEST_ZIP} other zips, which is too deep")
        files = _within_limit(_files_in_zip(opener, f"{name}/", allowance, depth, cancel))
    except NeurolabError as error:
        return [SubmittedFile(name, fault=str(error))]
    return files or [SubmittedFile(name, fault="is a zip with no files in it")]


def _files_in_zip(
    opener: _Opener, prefix: str, allowance: _Allowance, depth: int, cancel: Cancel
) -> Iterator[SubmittedFile]:
    """Check a zip by its list of members alone, and then yield them."""
    cancel.check()
    with _zip_faults_explained():
        file = opener()
        if _size_of_list(file) > _LONGEST_LIST:  # Python would take long to read it
            raise NeurolabError(_TOO_MANY)
        archive = zipfile.ZipFile(file)
    if len(members := archive.infolist()) > MOST_FILES:
        raise NeurolabError(_TOO_MANY)
    paths = [_path_of(member) for member in members]
    size = sum(member.file_size for member in members)
    _check_size(size, allowance.left)
    allowance.left -= size
    for parts, member in sorted(zip(paths, members, strict=True), key=lambda pair: pair[0]):
        is_folder = member.filename.endswith(("/", "\\"))
        if is_folder or not parts or any(map(_LITTER.fullmatch, parts)):
            continue
        name = one_line(prefix + "/".join(parts))
        if name.lower().endswith(_ZIP_SUFFIX):
            inner = partial(_open_member, archive, member)
            yield from _inner_zip(inner, name, allowance, depth + 1, cancel)
        else:
            yield SubmittedFile(name, partial(_unpack, archive, member), _time_of(member))


def _size_of_list(file: io.RawIOBase | io.BytesIO) -> int:
    """Return the bytes in a zip's list of members, as its last record says, or 0 if it does not."""
    file.seek(max(file.seek(0, os.SEEK_END) - _LONGEST_ENDING, 0))
    _, found, record = (file.read(_LONGEST_ENDING) or b"").rpartition(b"PK\x05\x06")
    size = record[8:12]
    return int.from_bytes(size, "little") if found and size != b"\xff" * 4 else 0


def _check_size(size: int, left: int) -> None:
    if size > left:
        together = "" if size > MOST_UNPACKED_BYTES else " for it and the zip around it together"
        raise NeurolabError(
            f"unpacks to {size / 1e6:,.0f} MB, and the limit is {MOST_UNPACKED_BYTES // 10**6} MB"
            f"{together}. If you trust it, unpack it yourself and mark the folder."
        )


def _path_of(member: zipfile.ZipInfo) -> tuple[str, ...]:
    """Return the parts of a member's path. Raise if it leads out of the zip's own folder."""
    name = member.filename
    if not member.flag_bits & _HAS_UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8, and does not say so
            name = name.encode("cp437").decode("utf-8")
    path = PureWindowsPath(name)  # which takes both kinds of slash, and knows drives
    if path.anchor or ".." in path.parts:
        raise NeurolabError(f"has a file that would unpack outside its folder: {name!r:.80}")
    return path.parts


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _IS_ENCRYPTED:
        raise NeurolabError("is locked with a password")
    # Python unpacks the other methods with no limit on how much comes out at once.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NeurolabError("is compressed in an unusual way. Unpack the zip yourself.")
    if member.file_size > MAX_FILE_BYTES:
        raise NeurolabError(
            f"unpacks to {member.file_size / 1e6:,.0f} MB, and the limit for one file is"
            f" {MAX_FILE_BYTES // 10**6} MB"
        )
    with _zip_faults_explained(), archive.open(member) as file:
        return file.read(member.file_size + 1)  # the size that the zip states may be false


def _time_of(member: zipfile.ZipInfo) -> float:
    with suppress(ValueError, OverflowError, OSError):
        return datetime(*member.date_time).timestamp()
    return 0.0


@contextmanager
def _zip_faults_explained() -> Iterator[None]:
    try:
        yield
    except _ZIP_FAULTS as error:
        raise NeurolabError(f"is damaged, or cannot be read as a zip ({error})") from None
