"""Remembering which bundled lessons the user has finished."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from neurolab.lab.lessons.lesson import bundled_lessons

_KEY = "finished lessons"


class FinishedLessons:
    """The bundled lessons whose last answer the user has reached, kept in the preferences."""

    def __init__(self, preferences: QSettings) -> None:
        self._preferences = preferences

    def __contains__(self, path: Path) -> bool:
        return path.stem in self._names

    def add(self, path: Path) -> None:
        if path in bundled_lessons().values() and path not in self:
            self._preferences.setValue(_KEY, [*self._names, path.stem])
            self._preferences.sync()

    @property
    def _names(self) -> list[str]:
        names: Any = self._preferences.value(_KEY, [], list)
        return list(names)
