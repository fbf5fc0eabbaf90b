"""The Experiment panel, which edits the experiment's settings."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QBoxLayout, QWidget

from neurolab.core.settings import Component, Settings
from neurolab.engine.experiment import REGISTRIES, SECTIONS
from neurolab.gui.panels.base import Panel
from neurolab.gui.widgets.basic import Text, column, row, scrolling
from neurolab.gui.widgets.fields import ChoiceField, SwitchField
from neurolab.gui.widgets.forms import Form, heading_of

_FIRST = ("brain", "optimizer", "fine_tune")  # the most used sections go at the top
_LONGEST_DESCRIPTION = 600  # characters
_HINT = "Point at a setting to read what it does."


class ExperimentPanel(Panel):
    """Shows a form for each section of the settings."""

    title = "Experiment"
    needs_kernels = False
    needs_body = False
    about = "what to evolve, and how"

    def build(self) -> None:
        self.description = Text(faint=True, wrap=True)
        self.forms: dict[str, Form] = {}
        self.kinds: dict[str, ChoiceField] = {}
        self._boxes: dict[str, QWidget] = {}
        self._slots: dict[str, QBoxLayout] = {}
        content = QWidget()
        sections = column(self.description, margin=6)
        for section in sorted(SECTIONS, key=lambda name: name not in _FIRST):
            box = self._boxes[section] = QWidget()
            self._slots[section] = column(self._heading(section))
            box.setLayout(self._slots[section])
            sections.addWidget(box)
        self.everything = SwitchField("Show every setting")
        self.everything.edited.connect(self._show_values)
        sections.addWidget(self.everything)
        sections.addStretch(1)
        content.setLayout(sections)
        self._area = scrolling(content)
        self.help = Text(_HINT, faint=True, wrap=True, elastic=True)
        self.setLayout(
            column(self._area, row(self.help, grow=self.help, margin=6), grow=self._area)
        )

    def refresh(self) -> None:
        if self.is_stale("values", self.lab.document.preset):
            self._show_values()
            self.help.setFixedHeight(4 * self.fontMetrics().height() + 4)

    def _heading(self, section: str) -> QBoxLayout:
        heading = Text(heading_of(section), bold=True)
        line = row(heading, grow=heading, margin=0)
        line.setContentsMargins(0, 6, 0, 4)
        if section in REGISTRIES:
            kinds = self.kinds[section] = ChoiceField({})
            kinds.setAccessibleName(heading.text())
            kinds.edited.connect(partial(self._change, section, "kind"))
            line.addWidget(kinds)
        return line

    def _show_values(self) -> None:
        description = self.lab.document.preset.description
        if len(description) > _LONGEST_DESCRIPTION:
            description = f"{description[:_LONGEST_DESCRIPTION].rsplit(' ', 1)[0]} …"
        self.description.setText(description)
        sections = self.lab.document.experiment.sections()
        for section, box in self._boxes.items():
            has_settings = section in sections and bool(sections[section].describe())
            box.setVisible(has_settings or section in REGISTRIES)
        for section, settings in sections.items():
            self._form_for(section, type(settings)).show_values(
                settings, self.everything.isChecked()
            )
            if isinstance(settings, Component):
                kinds = REGISTRIES[section].offered() | {settings.kind: settings.title}
                self.kinds[section].offer(kinds)
                self.kinds[section].show_value(settings.kind)

    def _form_for(self, section: str, kind: type[Settings]) -> Form:
        old = self.forms.get(section)
        if old and old.kind is kind:
            return old
        if old:
            self.help.setText("")
            old.hide()
            old.deleteLater()
        form = self.forms[section] = Form(kind)
        form.edited.connect(partial(self._change, section))
        form.explained.connect(self.help.setText)
        self._slots[section].addWidget(form)
        return form

    def _change(self, section: str, name: str, value: Any) -> None:
        self.lab.attempt(self.documents.change, {f"{section}.{name}": value})
        self._show_values()
