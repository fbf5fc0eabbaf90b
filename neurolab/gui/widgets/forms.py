"""A form made from a class of settings."""

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from neurolab.core.settings import Description, Settings
from neurolab.gui.widgets.basic import Text, row, tooltip
from neurolab.gui.widgets.fields import Field, TextField, field_for

_HEADINGS = {"fitness": "Rewards and penalties", "optimizer": "Search"}


class Form(QWidget):
    """A form with a labelled field for each setting of one class."""

    edited = Signal(str, object)
    explained = Signal(str)  # the help text of the field that was hovered over or focused

    def __init__(self, kind: type[Settings]) -> None:
        super().__init__()
        self.kind = kind
        self.fields: dict[str, Field] = {}
        self._rare: list[tuple[Description, Text]] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(0, 1)
        for line, described in enumerate(kind.describe()):
            field = self.fields[described.name] = field_for(described)
            field.edited.connect(lambda value, name=described.name: self.edited.emit(name, value))
            unit = f" ({described.unit})" if described.unit else ""
            label = Text(described.label + unit, wrap=not isinstance(field, TextField))
            explanation = described.help + (
                f" Allowed: {described.allowed}." if described.allowed else ""
            )
            if described.own_label:
                explanation += f" In files: {described.name}."
            field.setAccessibleName(label.text())
            for widget in (label, field):
                widget.setToolTip(tooltip(explanation))
                widget.setAccessibleDescription(explanation)
                widget.installEventFilter(self)
            if described.rare:
                self._rare.append((described, label))
            if isinstance(field, TextField):  # a text field needs both columns
                grid.addLayout(row(label, field, grow=field, margin=0), line, 0, 1, 2)
            else:
                grid.addWidget(label, line, 0)
                grid.addWidget(field, line, 1)

    def show_values(self, settings: Settings, with_rare: bool = True) -> None:
        for described, label in self._rare:
            field = self.fields[described.name]
            is_shown = (
                with_rare
                or field.hasFocus()
                or getattr(settings, described.name) != described.default
            )
            label.setVisible(is_shown)
            field.setVisible(is_shown)
        for name, field in self.fields.items():
            field.show_value(getattr(settings, name))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.FocusIn) and isinstance(
            watched, QWidget
        ):
            self.explained.emit(watched.accessibleDescription())
        return False


def heading_of(section: str) -> str:
    """Return the heading that the window shows for a section of the settings."""
    return _HEADINGS.get(section, section.replace("_", "-").capitalize())
