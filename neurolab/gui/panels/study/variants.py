"""The Study panel's list of named variants."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.core.settings import parse_value
from neurolab.engine.experiment import Experiment
from neurolab.gui.widgets.basic import Text, button, column, row
from neurolab.studies.design import word_for
from neurolab.studies.variants import Variant

_BETWEEN_SETTINGS = re.compile(r"[,;]\s*(?=[\w.]+\s*=)")  # a value may have commas of its own


class VariantRow(QWidget):
    """Edits one variant of a study, which is one of the configurations that it compares.

    A variant has a name, its own settings, and optionally a preset or world to start from.
    """

    def __init__(
        self,
        variant: Variant,
        choose_start: Callable[["VariantRow"], object],
        remove: Callable[["VariantRow"], object],
    ) -> None:
        super().__init__()
        self.name = QLineEdit(variant.name, placeholderText="name")
        self.name.setAccessibleName("Name of the variant")
        self._given = variant.changes
        self._given_text = ", ".join(f"{k}={word_for(v)}" for k, v in variant.changes.items())
        self.settings = QLineEdit(self._given_text, placeholderText="as in gravity=5, neurons=6")
        self.settings.setAccessibleName("Settings of the variant")
        self.choose = button(
            "File…", "Start from another preset, or a world's .py", partial(choose_start, self)
        )
        self.remove = button("Remove", "Drop this variant", partial(remove, self))
        self._origin = Text(faint=True, elastic=True)
        heading = row(self.name, self.choose, self.remove, grow=self.name, margin=0)
        layout = column(heading, self._origin, self.settings)
        layout.setSpacing(2)
        self.setLayout(layout)
        self.start_from(variant.start, variant.path)

    def start_from(self, start: Experiment | None, path: Path | None) -> None:
        self.start, self._path = start, path
        self._origin.setText(f"From {path.name}" if path else "")
        self._origin.setVisible(path is not None)

    def variant(self) -> Variant:
        text = self.settings.text()
        changes = self._given if text == self._given_text else _parse_changes(text)
        return Variant(self.name.text().strip(), changes, self.start, self._path)


class VariantList(QWidget):
    """A list with a row for each variant, and a button that adds a variant."""

    begun = Signal()  # emitted when the first variants are added

    def __init__(self, choose_start: Callable[[VariantRow], object]) -> None:
        super().__init__()
        self.rows: list[VariantRow] = []
        self._choose_start = choose_start
        self.add = button("Add Variant", "Compare named sets of settings, or worlds", self._add_new)
        self._layout = column(row(self.add, margin=0))
        self._layout.setSpacing(8)
        self.setLayout(self._layout)

    def variants(self) -> tuple[Variant, ...]:
        return tuple(each.variant() for each in self.rows)

    def contents(self) -> list[object]:
        """Return every value that the user can edit, so that a change can be detected."""
        return [
            part
            for each in self.rows
            for part in (each.name.text(), each.settings.text(), each.start)
        ]

    def show_variants(self, variants: tuple[Variant, ...]) -> None:
        while self.rows:
            self._remove(self.rows[-1])
        for variant in variants:
            self._append(variant)

    def _add_new(self) -> None:
        if self.rows:
            self._append(Variant(f"variant {len(self.rows) + 1}"))
        else:
            self.show_variants((Variant("default"), Variant("mine")))
            self.begun.emit()
        self.rows[-1].settings.setFocus()

    def _append(self, variant: Variant) -> None:
        self.rows.append(VariantRow(variant, self._choose_start, self._remove))
        self._layout.insertWidget(len(self.rows) - 1, self.rows[-1])

    def _remove(self, gone: VariantRow) -> None:
        self.rows.remove(gone)
        self._layout.removeWidget(gone)
        gone.hide()
        gone.deleteLater()


def _parse_changes(text: str) -> dict[str, object]:
    changes = {}
    for words in filter(str.strip, _BETWEEN_SETTINGS.split(text.strip(" ,;"))):
        key, equals, value = (part.strip() for part in words.partition("="))
        if not equals:
            raise NeurolabError(f"variant: {words!r:.40} is not KEY=VALUE, such as gravity=5")
        changes[key.lower()] = parse_value(value)
    return changes
