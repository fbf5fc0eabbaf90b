"""The Library: the user's own presets, wherever they were saved, and the bundled ones."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import tomli_w

from neurolab.core.errors import NeurolabError, located
from neurolab.core.folders import data_folder
from neurolab.files.bundled import bundled_presets
from neurolab.files.disk import file_name, read_text, write_bytes
from neurolab.files.formats import read_any, write_as
from neurolab.files.preset import Preset, parse_preset, parse_toml

OWN_GROUP = "Yours"
_ELSEWHERE = "presets_elsewhere.json"  # the paths of presets that were saved in other folders
_HEADING_BYTES = 20_000


@dataclass(frozen=True, eq=False)
class LibraryEntry:
    """A preset in the library, or a file there that cannot be read."""

    path: Path
    is_own: bool
    preset: Preset | None
    problem: str = ""  # why it cannot be read
    modified: int = 0  # the file's time, in nanoseconds

    @property
    def title(self) -> str:
        return self.preset.title if self.preset else self.path.name

    @property
    def is_elsewhere(self) -> bool:
        """Whether the user saved it outside the Library's folder, which only lists it."""
        return self.is_own and self.path.parent != library_folder()

    @property
    def group(self) -> str:
        """The heading that it is listed under."""
        if self.is_own or self.preset is None:
            return OWN_GROUP
        return self.preset.experiment.world.title

    @property
    def words(self) -> str:
        """All that a search looks through, in lower case."""
        parts = self.title, self.description, self.group, self.score, self.path.stem
        return " ".join(parts).casefold()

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
        words = [f"In {self.path.parent.name or self.path.parent}"] if self.is_elsewhere else []
        if origin and origin.generation:
            words.append(f"generation {origin.generation:,}, seed {origin.seed}")
        text = ", ".join(words)
        return text[:1].upper() + text[1:]


def library_folder() -> Path:
    return data_folder() / "presets"


def own_presets() -> list[Path]:
    return sorted(path for path in library_folder().glob("*") if path.suffix.lower() == ".toml")


def stamps() -> list[tuple[Path, int]]:
    """Return the path and modification time of each of the user's presets, the newest first."""
    found = []
    for path in (*own_presets(), *_saved_elsewhere()):
        with suppress(OSError, ValueError):
            found.append((path, path.stat().st_mtime_ns))
    return sorted(found, key=lambda each: -each[1])


def entries(
    known: Iterable[LibraryEntry] = (),
    report: Callable[[list[LibraryEntry]], None] = lambda so_far: None,
) -> list[LibraryEntry]:
    """Return the user's presets, the newest first, and then the bundled ones world by world.

    A file that is unchanged since one of the `known` entries was made is not read again.
    `report` is given the list so far, each time that it grows.
    """
    unchanged = {(entry.path, entry.modified): entry for entry in known}
    files = [(*stamp, True) for stamp in stamps()]
    files += [(path, 0, False) for path in bundled_presets().values()]
    groups: dict[str, list[LibraryEntry]] = {}
    listed: list[LibraryEntry] = []
    for path, modified, is_own in files:
        entry = unchanged.get((path, modified)) or _entry(path, modified, is_own)
        groups.setdefault(entry.group, []).append(entry)
        report(listed := [each for group in groups.values() for each in group])
    return listed


def titles() -> dict[str, Path]:
    """Return the presets in the Library's folder by title, in lower case. Genomes are not read."""
    found = {}
    for path in own_presets():
        with suppress(OSError, ValueError, NeurolabError), path.open("rb") as file:
            heading = file.read(_HEADING_BYTES).decode(errors="replace")
            line = re.search(r"(?im)^title\s*=.*", heading)
            (title,) = parse_toml(line[0].strip()).values() if line else (path.stem,)
            found[str(title).casefold()] = path
    return found


def remember(path: Path) -> None:
    """List a preset that was saved anywhere. The Library goes without it if that fails."""
    if path.resolve().parent != library_folder().resolve():
        with suppress(NeurolabError):
            _list_elsewhere([*_saved_elsewhere(), path.resolve()])


def forget(path: Path) -> None:
    """Take a preset that was saved elsewhere out of the Library. Its file stays."""
    _list_elsewhere([each for each in _saved_elsewhere() if each != path])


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


def _saved_elsewhere() -> list[Path]:
    with suppress(OSError, ValueError, TypeError):
        return [Path(each) for each in json.loads((data_folder() / _ELSEWHERE).read_bytes())]
    return []


def _list_elsewhere(paths: list[Path]) -> None:
    with located(folder := data_folder()):
        folder.mkdir(parents=True, exist_ok=True)
    write_bytes(folder / _ELSEWHERE, json.dumps(list(dict.fromkeys(map(str, paths)))).encode())


def _entry(path: Path, modified: int, is_own: bool) -> LibraryEntry:
    try:
        return LibraryEntry(path, is_own, read_any(path, reads_rows=False), "", modified)
    except NeurolabError as error:
        return LibraryEntry(path, is_own, None, str(error), modified)
