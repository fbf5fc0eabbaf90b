"""A study's tables and figure, which it replaces only if it wrote them itself."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from neurolab.core.errors import NeurolabError, located
from neurolab.files.disk import FORCE, check_destination, write_bytes

RESULTS, COMPARISONS, FIGURE = NAMES = ("results.csv", "comparisons.csv", "figure.png")
DESIGN = "study.toml"
_HASHES = ".outputs.json"


class Outputs:
    """Tells a study's own outputs from a user's files, by their hashes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def check(self, is_study: bool, force: bool, inputs: Iterable[Path]) -> None:
        own = self._own(is_study)
        for name in NAMES:
            path = self._folder / name
            if not force and self.was_edited(name):
                raise NeurolabError(
                    f"{path}: was edited after the study wrote it. Move it away, or replace it"
                    f" with {FORCE}."
                )
            check_destination(path, force or name in own, inputs)

    def was_edited(self, name: str) -> bool:
        listed, present = self._listed() or {}, self._hashes([name])
        return name in listed and name in present and listed[name] != present[name]

    def start_listing(self, is_study: bool) -> None:
        self._save(self._listed() or self._hashes(self._own(is_study)))

    def list_as_own(self, name: str) -> None:
        self._save((self._listed() or {}) | self._hashes([name]))

    def remove(self) -> None:
        for name in NAMES:
            with located(self._folder / name):
                (self._folder / name).unlink(missing_ok=True)

    def _own(self, is_study: bool) -> set[str]:
        present = self._hashes(NAMES)
        if (listed := self._listed()) is None:
            # Without the list, a finished study is known by having all of its outputs.
            return set(NAMES) if is_study and len(present) == len(NAMES) else set()
        return {name for name, digest in present.items() if listed.get(name) == digest}

    def _listed(self) -> dict[str, str] | None:
        try:
            return dict(json.loads((self._folder / _HASHES).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def _hashes(self, names: Iterable[str]) -> dict[str, str]:
        with located(self._folder):
            return {
                name: hashlib.sha256(path.read_bytes()).hexdigest()
                for name in names
                if (path := self._folder / name).is_file()
            }

    def _save(self, hashes: dict[str, str]) -> None:
        write_bytes(self._folder / _HASHES, json.dumps(hashes, sort_keys=True).encode())
