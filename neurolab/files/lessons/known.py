"""The list of the lessons that this user has opened or saved, beside the bundled ones."""

import json
import os
from contextlib import suppress
from pathlib import Path

from neurolab.core.errors import NeurolabError
from neurolab.core.folders import data_folder
from neurolab.files.disk import write_bytes

_MOST = 40


def known_lessons() -> dict[Path, str]:
    """Return the titles of those lessons whose files are still there, by path, the latest first."""
    return {Path(path): title for path, title in _read().items() if os.path.isfile(path)}


def remember_lesson(path: Path, title: str) -> None:
    key = str(path.resolve())
    others = [each for each in _read().items() if each[0] != key]
    with suppress(OSError, NeurolabError):  # the lesson works without being listed
        data_folder().mkdir(parents=True, exist_ok=True)
        write_bytes(_list_path(), json.dumps(dict([(key, title), *others][:_MOST])).encode())


def forget_lessons() -> None:
    """Empty the list. The lessons' files stay where they are."""
    _list_path().unlink(missing_ok=True)


def _read() -> dict[str, str]:
    with suppress(OSError, ValueError, AttributeError):
        return {path: str(title) for path, title in json.loads(_list_path().read_bytes()).items()}
    return {}


def _list_path() -> Path:
    return data_folder() / "lessons.json"
