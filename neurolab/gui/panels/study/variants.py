"""The Study panel's list of named variants."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from neurolab.core.errors import located
from neurolab.engine.experiment import Experiment
from neurolab.gui.widgets.basic import Text, button, column, row
from neurolab.gui.widgets.setting_text import SettingsLine
from neurolab.studies.variants import Variant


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
        self.settings = SettingsLine(
            variant.changes, "Settings of the variant", "gravity=5, neurons=6"
        )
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
        with located("variant"):
            changes = self.settings.changes()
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
