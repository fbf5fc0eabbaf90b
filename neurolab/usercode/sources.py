"""The files that make up a user's world: its code as text, and the hashes of its data files."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from neurolab.core.errors import NeurolabError

MAX_MODULES = 200
# This advice ends several errors. It names the commands, because `mark`, for one, has no --world.
USE_OWN_FILE = "open the .py file itself, or give it to evolve, resume or evaluate with --world."
Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Sources:
    """The code and data that a user's world is made of. Creating this record runs no code.

    Attributes:
        file: The name of the file that defines the world's class.
        main: The text of that file.
        modules: The path and the text of each module beside it that it imports.
        data: The path and the SHA-256 of each data file that it reads.
        folder: Where the user opened it, or None if it came in a preset or a run. The other paths
            are relative to this one, which is never saved.
    """

    file: str
    main: str
    modules: Pairs = ()
    data: Pairs = ()
    folder: Path | None = field(default=None, compare=False)

    @classmethod
    def take_from(cls, values: dict[str, Any], section: str) -> "Sources":
        """Build `Sources` from a preset's world table, removing the entries that it reads.

        Raise NeurolabError if they are missing or not valid.
        """
        main, file = values.pop("source", None), values.pop("file", None)
        if not (isinstance(main, str) and isinstance(file, str)):
            raise NeurolabError(
                f"{section}: a Python world needs its source, file and outline. Open its .py file,"
                " and save a preset from that."
            )
        modules = _pairs(values.pop("imported_modules", {}), f"{section}.imported_modules")
        for path, _ in modules:
            if not (path.endswith(".py") and all(map(str.isidentifier, path[:-3].split("/")))):
                raise NeurolabError(
                    f"{section}.imported_modules: {path!r:.60} is not the path of a module, such as"
                    " 'parts/wheel.py'"
                )
        data = _pairs(values.pop("data_sha256", {}), f"{section}.data_sha256")
        for path, _ in data:
            if PurePosixPath(path).is_absolute() or PureWindowsPath(path).anchor or "\0" in path:
                raise NeurolabError(
                    f"{section}.data_sha256: {path!r:.60} must be a path from the world's folder"
                )
        return cls(file, main, modules, data)

    def table(self) -> dict[str, Any]:
        """Return the code and the data files' hashes as preset entries, omitting empty ones."""
        extras = {"imported_modules": dict(self.modules), "data_sha256": dict(self.data)}
        return {"source": self.main} | {key: each for key, each in extras.items() if each}

    @cached_property
    def code(self) -> str:
        """All of the code as one text, which is what the user agrees to run."""
        if not self.modules:
            return self.main
        # No Python file holds a null character, so this cannot be mistaken for a single file.
        return "\0" + json.dumps([self.main, self.modules])

    @cached_property
    def sha256(self) -> str:
        """A hash of the code and the data. For a single file, it is the hash of that file."""
        return sha256_of(self.code + (json.dumps(self.data) if self.data else ""))

    @property
    def texts(self) -> Pairs:
        """The name and the text of every file of code, with the main file first."""
        return (self.file, self.main), *self.modules

    @property
    def listing(self) -> str:
        """All of the code as one text to read, so that no file can be overlooked."""
        if not self.modules:
            return self.main
        return "\n".join(
            f"# ===== File {number} of {len(self.texts)}: {name} =====\n{text}\n"
            for number, (name, text) in enumerate(self.texts, 1)
        )

    def changes_from(self, old: "Sources") -> list[str]:
        """Return the names of the files that differ from those of another version."""
        before, after = dict(old.modules + old.data), dict(self.modules + self.data)
        names = [name for name, content in after.items() if before.get(name) != content]
        if self.main != old.main:
            names.insert(0, self.file)
        return names or [name for name in before if name not in after]


def sha256_of(source: str) -> str:
    return hashlib.sha256(source.encode(errors="surrogatepass")).hexdigest()


def _pairs(table: Any, key: str) -> Pairs:
    if not (isinstance(table, dict) and all(isinstance(each, str) for each in table.values())):
        raise NeurolabError(f"{key}: must be a table with a text for each file's path")
    return tuple(sorted(table.items()))
