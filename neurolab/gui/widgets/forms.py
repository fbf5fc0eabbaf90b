"""A form made from a class of settings."""

from collections.abc import Collection

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QPalette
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
        self.labels: dict[str, Text] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(0, 1)
        for line, described in enumerate(kind.describe()):
            field = self.fields[described.name] = field_for(described)
            field.edited.connect(lambda value, name=described.name: self.edited.emit(name, value))
            label = self.labels[described.name] = Text(
                _label_of(described), wrap=not isinstance(field, TextField)
            )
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
            if isinstance(field, TextField):  # a text field needs both columns
                grid.addLayout(row(label, field, grow=field, margin=0), line, 0, 1, 2)
            else:
                grid.addWidget(label, line, 0)
                grid.addWidget(field, line, 1)

    def show_values(
        self,
        settings: Settings,
        with_rare: bool = True,
        changed: Collection[str] = (),
        unlocked: Collection[str] | None = None,
    ) -> None:
        """Show the settings' values, and mark those whose names are in `changed`.

        If `unlocked` is given, the settings that it does not name are greyed out.
        """
        # In a form that is partly locked, the user must be able to find the free settings.
        notable = {*changed, *(unlocked if unlocked and len(unlocked) < len(self.fields) else ())}
        for described in self.kind.describe():
            name, value = described.name, getattr(settings, described.name)
            field, label = self.fields[name], self.labels[name]
            is_notable = field.hasFocus() or value != described.default or name in notable
            for widget in (label, field):
                widget.setVisible(with_rare or is_notable or not described.rare)
                widget.setEnabled(unlocked is None or name in unlocked)
            mark_changed(label, _label_of(described), name in changed)
            field.show_value(value)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.FocusIn) and isinstance(
            watched, QWidget
        ):
            self.explained.emit(watched.accessibleDescription())
        return False


def mark_changed(label: Text, text: str, is_changed: bool) -> None:
    """Show a setting's label, with a dot and the accent colour if the user has changed it."""
    label.setText(f"{text}\N{NO-BREAK SPACE}•" if is_changed else text)
    label.setForegroundRole(
        QPalette.ColorRole.Link if is_changed else QPalette.ColorRole.WindowText
    )


def _label_of(described: Description) -> str:
    return described.label + (f" ({described.unit})" if described.unit else "")


def heading_of(section: str) -> str:
    """Return the heading that the window shows for a section of the settings."""
    return _HEADINGS.get(section, section.replace("_", "-").capitalize())
