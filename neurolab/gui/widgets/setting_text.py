"""A line of text that holds several settings, such as "gravity=5, neurons=6"."""

import re
from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QLineEdit

from neurolab.core.errors import NeurolabError
from neurolab.core.settings import parse_value
from neurolab.studies.cells import word_for

_BETWEEN_SETTINGS = re.compile(r"[,;]\s*(?=[\w.]+\s*=)")  # a value may have commas of its own


class SettingsLine(QLineEdit):
    """Edits changes of settings as KEY=VALUE pairs."""

    def __init__(self, changes: dict[str, Any], name: str, example: str) -> None:
        self._given, self._given_text = changes, settings_text(changes)
        super().__init__(self._given_text, placeholderText=f"as in {example}")
        self.setAccessibleName(name)

    def changes(self) -> dict[str, Any]:
        """Return the settings that are typed. Values that were not edited keep all their digits."""
        if self.text() == self._given_text:
            return self._given
        changes = {}
        for words in filter(str.strip, _BETWEEN_SETTINGS.split(self.text().strip(" ,;"))):
            key, equals, value = (part.strip() for part in words.partition("="))
            if not equals:
                raise NeurolabError(f"{words!r:.40} is not KEY=VALUE, such as gravity=5")
            changes[key.lower()] = parse_value(value)
        return changes


def settings_text(changes: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={word_for(value)}" for key, value in changes.items())
