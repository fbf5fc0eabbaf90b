"""Settings and arrays in a piece of work. Each is a file that is named by its content's hash.

They can be large and seldom change, so they are kept out of the JSON that is rewritten often.
"""

import hashlib
import io
import re
from pathlib import Path
from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError, located
from neurolab.engine.experiment import Experiment
from neurolab.files.disk import write_bytes
from neurolab.files.preset import Preset, format_preset, parse_preset

NAME = re.compile(r"[0-9a-f]{20}\.(toml|npy)")
_KEY = "$file"


class AttachmentWriter:
    """Turns a part's state into plain JSON values, and writes the files that those refer to."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # By the object's id. The object is held too, so that no other can take its id.
        self._known: dict[int, tuple[object, str]] = {}
        self._used: dict[int, tuple[object, str]] = {}

    def write(self, state: Any) -> tuple[Any, set[str]]:
        """Return the state as JSON values, and the names of the files that it refers to."""
        self._used = {}
        plain = self._plain(state)
        self._known = self._used
        return plain, {name for _, name in self._used.values()}

    def _plain(self, value: Any) -> Any:
        if isinstance(value, Experiment | np.ndarray):
            return {_KEY: self._attach(value)}
        if isinstance(value, dict):
            return {key: self._plain(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self._plain(each) for each in value]
        return value.item() if isinstance(value, np.generic) else value

    def _attach(self, value: Experiment | np.ndarray) -> str:
        known = self._used.get(id(value)) or self._known.get(id(value))
        if known and (self._folder / known[1]).exists():
            name = known[1]
        else:
            content, suffix = _encode(value)
            name = _hash_of(content) + suffix
            if not (self._folder / name).exists():
                write_bytes(self._folder / name, content)
        self._used[id(value)] = value, name
        return name


class AttachmentReader:
    """Turns JSON values back into a part's state. Every list comes back as a tuple."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._values: dict[str, Experiment | np.ndarray] = {}

    @property
    def experiments(self) -> list[Experiment]:
        """Every experiment that has been read so far."""
        return [each for each in self._values.values() if isinstance(each, Experiment)]

    def read(self, value: Any) -> Any:
        if isinstance(value, dict):
            if _KEY in value:
                return self._load(str(value[_KEY]))
            return {key: self.read(each) for key, each in value.items()}
        return tuple(map(self.read, value)) if isinstance(value, list) else value

    def _load(self, name: str) -> Experiment | np.ndarray:
        if not NAME.fullmatch(name):
            raise NeurolabError(f"{name!r:.40} is not the name of one of its files")
        if name not in self._values:
            with located(name):
                content = (self._folder / name).read_bytes()
                if not name.startswith(_hash_of(content)):
                    raise NeurolabError("is damaged")
                if name.endswith(".toml"):
                    self._values[name] = parse_preset(content.decode()).experiment
                else:
                    self._values[name] = np.load(io.BytesIO(content), allow_pickle=False)
        return self._values[name]


def are_same(one: Any, other: Any) -> bool:
    """Return whether two states of a part would be stored alike."""
    if one is other:
        return True
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return type(one) is type(other) and one.tobytes() == other.tobytes()
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(are_same(one[key], other[key]) for key in one)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(are_same, one, other))
    return bool(one == other)


def _encode(value: Experiment | np.ndarray) -> tuple[bytes, str]:
    if isinstance(value, Experiment):
        return format_preset(Preset("", "", value), str).encode(errors="replace"), ".toml"
    content = io.BytesIO()
    np.save(content, value, allow_pickle=False)
    return content.getvalue(), ".npy"


def _hash_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]
