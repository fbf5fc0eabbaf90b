"""Reading a race's entries, as a class hands them in. No code in them is ever run."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine.race import RaceEntry, Refusal
from neurolab.files.disk import file_name, read_text
from neurolab.files.preset import parse_preset, parse_toml
from neurolab.worlds.base import World

MOST_FILES = 500
_SUFFIXES = (".toml", ".txt")  # some editors add the second
_LONGEST_TITLE = 80  # characters


def read_entries(
    paths: Iterable[Path], world: World, cancel: Cancel | None = None
) -> list[RaceEntry | Refusal]:
    """Read the entries for a race in `world`. A folder stands for all files in it, at any depth."""
    entries: list[RaceEntry | Refusal] = []
    for path in paths:
        files = list(islice(_files_in(path), MOST_FILES + 1)) if os.path.isdir(path) else [path]
        if not files:
            raise NeurolabError(f"{path}: has no files. A race needs presets.")
        if len(files) > MOST_FILES:
            raise NeurolabError(f"{path}: has more than {MOST_FILES} files, which is the limit")
        for file in files:
            if cancel:
                cancel.check()
            name = _one_line(file.name if file == path else file.relative_to(path).as_posix())
            try:
                entries.append(_read(file, name, world))
            except NeurolabError as error:
                entries.append(Refusal(name, str(error)))
            except OSError as error:
                entries.append(Refusal(name, str(error.strerror or error)))
    return entries


def _files_in(folder: Path) -> Iterator[Path]:
    """Yield every file under a folder, except those that operating systems hide."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _read(path: Path, name: str, world: World) -> RaceEntry:
    if path.suffix.lower() not in _SUFFIXES:
        raise NeurolabError("is not a preset, whose name ends in .toml")
    text = read_text(path)
    # Another kind of world is not even built, since it may be a user's code.
    section = parse_toml(text).get("world")
    if isinstance(section, dict) and str(section.get("kind")).lower() != world.kind:
        raise NeurolabError(f"is not a {world.title.lower()}")
    preset = parse_preset(text)
    if preset.genes is None:
        raise NeurolabError("has no brain. Evolve it, and save the champion.")
    stem, title = name.removesuffix(path.suffix), _one_line(preset.title)[:_LONGEST_TITLE]
    if title and file_name(title) == stem:
        stem = title
    elif title and file_name(title) not in stem:  # a class's titles are often alike
        stem = f"{stem}: {title}"
    return RaceEntry(stem, preset.experiment, preset.genes, preset.held)


def _one_line(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
