"""The user's own presets, kept in one folder beside the bundled ones."""

import re
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import tomli_w

from neurolab.core.errors import NeurolabError, located
from neurolab.core.folders import data_folder
from neurolab.files.bundled import bundled_presets
from neurolab.files.disk import file_name, read_text, write_bytes
from neurolab.files.formats import read_any, write_as
from neurolab.files.preset import Preset, parse_preset


@dataclass(frozen=True, eq=False)
class LibraryEntry:
    """A preset in the library, or a file there that cannot be read."""

    path: Path
    is_own: bool
    preset: Preset | None
    problem: str = ""  # why it cannot be read

    @property
    def title(self) -> str:
        return self.preset.title if self.preset else self.path.name

    @property
    def description(self) -> str:
        return self.preset.description if self.preset else self.problem

    @property
    def score(self) -> str:
        origin = self.preset.origin if self.preset else None
        return origin.test_summary[:1].upper() + origin.test_summary[1:] if origin else ""

    @property
    def provenance(self) -> str:
        origin = self.preset.origin if self.preset else None
        words = ["Yours" if self.is_own else "Bundled"]
        if origin and origin.generation:
            words.append(f"seed {origin.seed}, generation {origin.generation:,}")
        return ", ".join(words)


def library_folder() -> Path:
    return data_folder() / "presets"


def own_presets() -> list[Path]:
    return sorted(path for path in library_folder().glob("*") if path.suffix.lower() == ".toml")


def stamps() -> list[tuple[Path, int]]:
    """Return each of the user's presets' path and modification time, for detecting changes."""
    return [(path, path.stat().st_mtime_ns) for path in own_presets() if path.exists()]


def entries() -> list[LibraryEntry]:
    return [_entry(path, True) for path in own_presets()] + [
        _entry(path, False) for path in bundled_presets().values()
    ]


def free_path(title: str) -> Path:
    with located(folder := library_folder()):
        folder.mkdir(parents=True, exist_ok=True)
    names = (file_name(title) + (f"-{n}" if n > 1 else "") for n in count(1))
    return next(path for name in names if not (path := folder / f"{name}.toml").exists())


def duplicate(path: Path) -> Path:
    preset = read_any(path, reads_rows=False)
    copy = free_path(title := f"{preset.title} copy")
    write_as(copy, replace(preset, title=title))
    return copy


def rename(path: Path, title: str) -> None:
    """Change a preset's title. Only that line is rewritten, so the user's comments stay."""
    with located(path):
        text = re.sub(r"(?im)^title\s*=.*\n", "", read_text(path), count=1)
        text = re.sub(
            r"(?im)^\s*format\s*=.*\n?",
            lambda line: f"{line[0].rstrip()}\n{tomli_w.dumps({'title': title})}",
            text,
            count=1,
        )
        parse_preset(text)
    write_bytes(path, text.encode())


def delete(path: Path) -> None:
    with located(path):
        path.unlink()


def _entry(path: Path, is_own: bool) -> LibraryEntry:
    try:
        return LibraryEntry(path, is_own, read_any(path, reads_rows=False))
    except NeurolabError as error:
        return LibraryEntry(path, is_own, None, str(error))
