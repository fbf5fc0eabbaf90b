"""Records which code this user has agreed to run. No preset or run file can grant that trust."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from neurolab.core.folders import data_folder
from neurolab.usercode.sources import sha256_of

_agreed: set[Path] = set()  # in this process, in case the folder cannot be written


def is_trusted(source: str) -> bool:
    mark = _mark_for(source)
    with suppress(OSError):
        return mark in _agreed or mark.is_file()
    return False


def trust(source: str, remember: bool = True) -> None:
    """Record that the code may run. Call this only when the user has chosen to run it."""
    mark = _mark_for(source)
    _agreed.add(mark)
    if not remember:
        return
    with suppress(OSError):
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()


def _mark_for(source: str) -> Path:
    return _mark_in(data_folder(), source)


@lru_cache(32)  # the question is asked for every frame that is drawn
def _mark_in(folder: Path, source: str) -> Path:
    return folder / "trusted" / sha256_of(source)
