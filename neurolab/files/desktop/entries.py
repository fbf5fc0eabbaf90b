"""Adding and removing the files and registry values that put neurolab in the desktop's menu.

The hash of each is recorded in a receipt, to tell them from ones that someone else wrote.
"""

import hashlib
import io
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from PIL import Image

from neurolab.core.errors import NeurolabError, located
from neurolab.core.folders import bundled_folder, data_folder
from neurolab.files.disk import write_bytes

SUMMARY = "Watch small neural networks evolve"
RUN_TITLE = "neurolab run"
RUN_TYPE = "application/x-neurolab-run"


class DesktopEntry(Protocol):
    """A file or a value in the registry, with what neurolab wants there."""

    @property
    def name(self) -> str: ...

    @property
    def content(self) -> bytes: ...

    def read(self) -> bytes | None:
        """Return the entry's present content, or None if it does not exist."""

    def write(self) -> None: ...

    def remove(self) -> None: ...


@dataclass(frozen=True)
class File:
    """An entry on disk. Removing it also removes empty folders, up to `own_folder`."""

    path: Path
    content: bytes
    is_program: bool = False
    own_folder: Path | None = None

    @property
    def name(self) -> str:
        return str(self.path)

    def read(self) -> bytes | None:
        with located(self.path):
            return self.path.read_bytes() if self.path.exists() else None

    def write(self) -> None:
        with located(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if self.path.is_symlink():  # what it points to is not ours to change
                self.path.unlink()
        write_bytes(self.path, self.content)
        if self.is_program:
            self.path.chmod(0o755)

    def remove(self) -> None:
        with located(self.path):
            self.path.unlink()
        with suppress(OSError):  # it is not empty
            for folder in self.path.parents:
                if self.own_folder and folder.is_relative_to(self.own_folder):
                    folder.rmdir()


def icon_as(image_format: str) -> bytes:
    """Return the icon in the format ICO or ICNS, each of which holds several sizes."""
    with Image.open(bundled_folder("resources") / "icon.png") as icon, io.BytesIO() as stream:
        icon.save(stream, image_format)
        return stream.getvalue()


def add(entries: Sequence[DesktopEntry], force: bool = False) -> list[str]:
    """Write the desktop entries, and return their names.

    Unless `force` is set, raise and write nothing if one exists that is not as neurolab wrote it.
    """
    receipt = _read_receipt()
    if not force and (others := [each.name for each in entries if _is_foreign(each, receipt)]):
        raise NeurolabError(
            f"{', '.join(others)}: already exists, and is not as neurolab wrote it."
            " Replace it with --force."
        )
    for entry in entries:
        entry.write()
        receipt[entry.name] = _digest(entry.content)
        File(_receipt_path(), json.dumps(receipt, indent=1).encode()).write()
    return [entry.name for entry in entries]


def remove(entries: Sequence[DesktopEntry], force: bool = False) -> tuple[list[str], list[str]]:
    """Remove the entries. Return the names removed, and those kept as someone else changed them."""
    receipt, removed, kept = _read_receipt(), [], []
    for entry in entries:
        if not force and _is_foreign(entry, receipt):
            kept.append(entry.name)
        elif entry.read() is not None:
            entry.remove()
            removed.append(entry.name)
    if not kept:
        _receipt_path().unlink(missing_ok=True)
    return removed, kept


def _is_foreign(entry: DesktopEntry, receipt: dict[str, str]) -> bool:
    found = entry.read()
    if found is None or found == entry.content:
        return False
    return _digest(found) != receipt.get(entry.name)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _receipt_path() -> Path:
    return data_folder() / "desktop.json"


def _read_receipt() -> dict[str, str]:
    try:
        return dict(json.loads(_receipt_path().read_bytes()))
    except (OSError, TypeError, ValueError):  # then nothing is known to be ours
        return {}
