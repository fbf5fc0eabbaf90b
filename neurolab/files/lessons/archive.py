"""A lesson's file, which is a zip of `lesson.toml` and the files that its steps name."""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from neurolab.core.errors import NeurolabError
from neurolab.files.disk import MAX_FILE_BYTES, read_bytes, read_text, write_bytes
from neurolab.files.preset import parse_toml

SUFFIX = ".nllesson"
SCRIPT = "lesson.toml"
# Every other file is named by its content, so steps share files, and no name leads elsewhere.
ATTACHMENT = re.compile(r"[0-9a-f]{20}\.(toml|npy|json|nlrun|png|jpg|data)")
MOST_FILES = 10_000
MOST_UNPACKED_BYTES = 300_000_000
_STEP_LINE = re.compile(r"^\s*(\[\[\s*step\s*\]\]|step\s*=\s*\[)", re.IGNORECASE | re.MULTILINE)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)
_CHUNK = 1 << 20


def is_packed(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def is_lesson(path: Path) -> bool:
    """Return whether a file is a packed lesson, or one that was written by hand."""
    if path.suffix.lower() != ".toml":
        return is_packed(path)
    with suppress(NeurolabError, OSError):  # the reader of presets says what is wrong
        text = read_text(path)
        return bool(_STEP_LINE.search(text)) and "step" in map(str.lower, parse_toml(text))
    return False


def attach(folder: Path, content: bytes, suffix: str) -> str:
    """Put a file in a lesson's folder, and return its name."""
    name = hashlib.sha256(content).hexdigest()[:20] + suffix
    if not (folder / name).exists():
        write_bytes(folder / name, content)
    return name


def pack(folder: Path, path: Path) -> None:
    """Write a lesson's folder as one file, in place of any that is there."""
    names = sorted(each.name for each in folder.iterdir() if ATTACHMENT.fullmatch(each.name))
    _check_size(len(names) + 1, sum((folder / name).stat().st_size for name in names))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in (SCRIPT, *names):  # a bare ZipInfo has no date and no owner
            content = (folder / name).read_bytes()
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    if (size := packed.tell()) > MAX_FILE_BYTES:
        raise NeurolabError(
            f"this lesson would have {size / 1e6:,.0f} MB, and the limit is"
            f" {MAX_FILE_BYTES // 10**6} MB. Divide it into two lessons."
        )
    write_bytes(path, packed.getvalue())


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """Yield the path of a packed lesson's script, in a temporary folder with its other files."""
    content = read_bytes(path)
    with TemporaryDirectory(prefix="neurolab-lesson-") as folder:
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                _extract(archive, Path(folder))
        except _DAMAGE:
            raise NeurolabError(
                "is not a lesson, or is damaged or cut short. Get another copy of it."
            ) from None
        yield Path(folder) / SCRIPT


def _extract(archive: zipfile.ZipFile, folder: Path) -> None:
    members = archive.infolist()
    _check_size(len(members), sum(each.file_size for each in members))
    if SCRIPT not in archive.namelist():
        raise NeurolabError(f"is not a lesson: it holds no {SCRIPT}")
    for member in members:
        if member.filename != SCRIPT and not ATTACHMENT.fullmatch(member.filename):
            continue
        # Other methods cannot be told to stop at the size that the zip declares.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NeurolabError("is compressed by a method other than deflate")
        with archive.open(member) as source, (folder / member.filename).open("wb") as target:
            while chunk := source.read(_CHUNK):
                target.write(chunk)


def _check_size(files: int, size: int) -> None:
    if files > MOST_FILES:
        raise NeurolabError(f"holds {files:,} files, and a lesson's limit is {MOST_FILES:,}")
    if size > MOST_UNPACKED_BYTES:
        raise NeurolabError(
            f"unpacks to {size / 1e6:,.0f} MB, and a lesson's limit is"
            f" {MOST_UNPACKED_BYTES // 10**6} MB"
        )
