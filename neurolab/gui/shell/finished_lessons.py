"""Remembering which lessons the user has finished."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from neurolab.lab.lessons.lesson import bundled_lessons

_KEY = "finished lessons"


class FinishedLessons:
    """The lessons whose last answer the user has reached, kept in the preferences."""

    def __init__(self, preferences: QSettings) -> None:
        self._preferences = preferences

    def __contains__(self, path: Path) -> bool:
        return _name_of(path) in self._names

    def add(self, path: Path) -> None:
        if path not in self:
            self._preferences.setValue(_KEY, [*self._names, _name_of(path)])
            self._preferences.sync()

    @property
    def _names(self) -> list[str]:
        names: Any = self._preferences.value(_KEY, [], list)
        return list(names)


def _name_of(path: Path) -> str:
    return path.stem if path in bundled_lessons().values() else str(path.resolve())
