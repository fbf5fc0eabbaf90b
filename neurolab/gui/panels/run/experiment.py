"""The Experiment panel, which edits the experiment's settings."""

from collections.abc import Set
from functools import partial
from itertools import zip_longest
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QBoxLayout, QWidget

from neurolab.core.settings import Component, Settings
from neurolab.engine.experiment import REGISTRIES, SECTIONS
from neurolab.engine.stages import FINAL_STAGE
from neurolab.files.preset import MOST_SLIDERS
from neurolab.gui.dialogs.stages import edit_stages
from neurolab.gui.panels.base import Panel
from neurolab.gui.style import GAP, MARGIN
from neurolab.gui.widgets.basic import Text, column, link, row, scrolling
from neurolab.gui.widgets.fields import ChoiceField, SwitchField
from neurolab.gui.widgets.forms import Form, heading_of, mark_changed
from neurolab.gui.widgets.setting_slider import SettingSlider
from neurolab.gui.widgets.setting_text import settings_text
from neurolab.lab.setting_edits import changes_between
from neurolab.lab.sliders import sliders_for

_FIRST = ("brain", "optimizer", "fine_tune")  # the most used sections go at the top
_LONGEST_DESCRIPTION = 600  # characters
_HINT = "Point at a setting to read what it does."


class ExperimentPanel(Panel):
    """Shows the preset's three sliders or, one click away, a form for each section of settings."""

    title = "Experiment"
    needs_kernels = False
    needs_body = False
    has_details = True
    about = "what to evolve, and how"

    def build(self) -> None:
        self.description = Text(faint=True, wrap=True)
        self.stage = Text(wrap=True, elastic=True)
        edit = partial(self.lab.attempt, edit_stages, self, self.lab)
        self.edit_stages = link("Stages ›", "List and edit the stages", edit)
        self._stages = QWidget()
        self._stages.setLayout(column(self.stage, row(self.edit_stages, margin=0)))
        self.sliders = [SettingSlider() for _ in range(MOST_SLIDERS)]
        for each in self.sliders:
            each.edited.connect(self._change)
        self.all_settings = link(
            "All settings", "Show the other settings", partial(self.show_details, True)
        )
        self.fewer_settings = link(
            "‹ Main settings", "Show only the sliders", partial(self.show_details, False)
        )
        self._summary, self._details = QWidget(), QWidget()
        summary = column(*self.sliders, row(self.all_settings, margin=0))
        summary.setSpacing(MARGIN + 2)
        self._summary.setLayout(summary)

        self.forms: dict[str, Form] = {}
        self.kinds: dict[str, ChoiceField] = {}
        self._headings: dict[str, Text] = {}
        self._boxes: dict[str, QWidget] = {}
        self._slots: dict[str, QBoxLayout] = {}
        sections = column(row(self.fewer_settings, margin=0))
        sections.setSpacing(GAP)
        self.locks = Text("Grey settings are locked by the assignment.", faint=True, wrap=True)
        sections.addWidget(self.locks)
        for section in sorted(SECTIONS, key=lambda name: name not in _FIRST):
            box = self._boxes[section] = QWidget()
            self._slots[section] = column(self._heading(section))
            box.setLayout(self._slots[section])
            sections.addWidget(box)
        self.everything = SwitchField("Show the rare settings too")
        self.everything.edited.connect(self._show_values)
        sections.addWidget(self.everything)
        self._details.setLayout(sections)

        content = QWidget()
        content.setLayout(
            pages := column(self.description, self._stages, self._summary, self._details)
        )
        pages.setContentsMargins(MARGIN, GAP // 2, MARGIN, GAP)
        pages.setSpacing(MARGIN)
        pages.addStretch(1)
        self._area = scrolling(content)
        self.help = Text(_HINT, faint=True, wrap=True, elastic=True, size="small")
        self.help.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self.help.setContentsMargins(MARGIN, 0, MARGIN, GAP // 2)
        self.setLayout(column(self._area, self.help, grow=self._area))
        self.show_details(False)

    def refresh(self) -> None:
        evolution = self.lab.run.evolution
        stage = evolution.era.stage if evolution else 0
        if self.is_stale("stage", self.lab.document.preset, stage, evolution is None):
            self._show_stage(stage, has_run=evolution is not None)
        if self.is_stale("values", self.lab.document.preset, self.lab.document.opened):
            self._show_values()
            self.help.setFixedHeight(4 * self.help.fontMetrics().height() + GAP)

    def show_details(self, is_detailed: bool) -> None:
        self._summary.setVisible(not is_detailed)
        self._details.setVisible(is_detailed)
        self.help.setVisible(is_detailed)
        self.redraw("values")

    def show_setting(self, key: str) -> None:
        """Scroll to the field of a setting such as "world.gravity", and put the keyboard there."""
        section, _, name = key.partition(".")
        self.show_details(True)
        self.refresh()  # or the next frame would fill the field again, and undo its selection
        field = self.forms[section].fields[name]
        field.show()
        field.setFocus()
        self._show_values()  # a rare setting stays on show while it has the focus
        if hasattr(field, "selectAll"):
            field.selectAll()
        # The field has no place to scroll to until the form has been laid out.
        QTimer.singleShot(50, field, partial(self._area.ensureWidgetVisible, field, 0, 80))

    def _heading(self, section: str) -> QBoxLayout:
        heading = self._headings[section] = Text(heading_of(section), bold=True)
        line = row(heading, grow=heading, margin=0)
        line.setContentsMargins(0, 6, 0, 4)
        if section in REGISTRIES:
            kinds = self.kinds[section] = ChoiceField({})
            kinds.setAccessibleName(heading.text())
            kinds.edited.connect(partial(self._change, f"{section}.kind"))
            line.addWidget(kinds)
        return line

    def _show_stage(self, index: int | None, has_run: bool) -> None:
        """Say which settings a stage has in place of the ones that the panel shows."""
        stages = self.lab.document.experiment.stages
        self._stages.setVisible(bool(stages))
        if index is None or index >= len(stages):
            self.stage.setText(f"{FINAL_STAGE}: the settings below apply.")
            return
        stage = stages[index]
        changes = settings_text(stage.changes) or "the settings below"
        self.stage.setText(
            f"{'This run is' if has_run else 'A run begins'} in stage {index + 1} of"
            f" {len(stages) + 1}, “{stage.name}”, with {changes} until {stage.until.in_words}."
        )

    def _show_values(self) -> None:
        description = self.lab.document.preset.description
        if len(description) > _LONGEST_DESCRIPTION:
            description = f"{description[:_LONGEST_DESCRIPTION].rsplit(' ', 1)[0]} …"
        self.description.setText(description)
        document = self.lab.document
        changed = changes_between(document.opened.experiment, document.experiment).keys()
        self._show_sliders(changed)
        if not self._details.isHidden():  # forms are slow to make, so they wait until asked for
            self._show_forms(changed)
            # Otherwise the forms are squashed for a frame at each level of their nesting.
            for widget in (*self._boxes.values(), self._details):
                widget.updateGeometry()
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def _show_sliders(self, changed: Set[str]) -> None:
        document = self.lab.document
        free = document.assignment.may_change if document.assignment else ()
        shown = sliders_for(document.preset, document.opened.experiment, free)
        for widget, slider in zip_longest(self.sliders, shown):
            widget.setVisible(slider is not None)
            if slider:
                widget.present(slider, slider.key in changed, document.is_locked(slider.key))
        others = changed - {slider.key for slider in shown}
        # Another kind of brain or search is one change, whatever settings it brings along.
        new_parts = tuple(key.removesuffix("kind") for key in others if key.endswith(".kind"))
        count = len(new_parts) + sum(not key.startswith(new_parts) for key in others)
        self.all_settings.setText(f"All settings, {count} changed ›" if count else "All settings ›")

    def _show_forms(self, changed: Set[str]) -> None:
        document = self.lab.document
        sections = document.experiment.sections()
        self.locks.setVisible(document.assignment is not None)
        for section, box in self._boxes.items():
            has_settings = section in sections and bool(sections[section].describe())
            box.setVisible(has_settings or section in REGISTRIES)
        for section, settings in sections.items():
            is_new_kind = f"{section}.kind" in changed
            mark_changed(self._headings[section], heading_of(section), is_new_kind)
            names = [key.partition(".")[2] for key in changed if key.startswith(f"{section}.")]
            form = self._form_for(section, type(settings))
            free = [name for name in form.fields if not document.is_locked(f"{section}.{name}")]
            form.show_values(
                settings, self.everything.isChecked(), () if is_new_kind else names, free
            )
            if isinstance(settings, Component):
                kinds = REGISTRIES[section].offered() | {settings.kind: settings.title}
                self.kinds[section].offer(kinds)
                self.kinds[section].show_value(settings.kind)
                self.kinds[section].setEnabled(not document.is_locked(f"{section}.kind"))

    def _form_for(self, section: str, kind: type[Settings]) -> Form:
        old = self.forms.get(section)
        if old and old.kind is kind:
            return old
        if old:
            self.help.setText(_HINT)
            old.hide()
            old.deleteLater()
        form = self.forms[section] = Form(kind)
        form.edited.connect(lambda name, value: self._change(f"{section}.{name}", value))
        form.explained.connect(self.help.setText)
        self._slots[section].addWidget(form)
        form.show()
        return form

    def _change(self, key: str, value: Any) -> None:
        self.lab.attempt(self.documents.change, {key: value})
        self._show_values()
