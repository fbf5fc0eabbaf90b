"""The Study panel, in which the user designs a study and starts it."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFormLayout, QLineEdit, QProgressBar, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.core.settings import parse_value
from neurolab.core.text_lists import as_line
from neurolab.engine.experiment import REGISTRIES, Experiment
from neurolab.files.bundled import bundled_studies
from neurolab.files.library import load
from neurolab.files.preset import Preset
from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.study.variants import VariantList, VariantRow
from neurolab.gui.style import GAP, styled
from neurolab.gui.widgets.basic import Text, button, column, counter, padded, row, scrolling
from neurolab.gui.widgets.fields import ChoiceField, SwitchField
from neurolab.gui.widgets.forms import heading_of
from neurolab.studies.carried_settings import edited_settings, has_setting
from neurolab.studies.design import Study, StudyOptions, load_study, measures_of, word_for
from neurolab.studies.folder import DESIGN, holds_a_study
from neurolab.studies.older_studies import open_study
from neurolab.worlds.capabilities import Task

# The default study is small: two values, with enough seeds for a verdict even among six values.
_FIRST_VALUES, _FIRST_SEEDS = 2, 7


class StudyPanel(Panel):
    """Shows the form that describes a study, and its Start button."""

    title = "Study"
    needs_kernels = False
    about = "what to vary, over many runs"

    def build(self) -> None:
        attempt, examples = self.lab.attempt, bundled_studies()
        self.examples = ChoiceField({name: name for name in examples}, "Example studies")
        self.examples.setPlaceholderText("Examples")
        self.examples.setCurrentIndex(-1)
        self.examples.edited.connect(lambda name: attempt(self._open, examples[name]))
        self.introduction = Text(faint=True, wrap=True, elastic=True)
        self.keys = [
            ChoiceField({}, f"{ordinal} setting to vary") for ordinal in ("First", "Second")
        ]
        self.values = [QLineEdit(placeholderText="values, with commas between") for _ in self.keys]
        self.seeds, self.measure = counter("Seeds", 1, 1000), ChoiceField({}, "Measure")
        self.seeds.setValue(_FIRST_SEEDS)
        self.measure.edited.connect(partial(attempt, self._compare_by))
        self.is_lower_better = SwitchField("Lower is better")
        self.is_lower_better.edited.connect(lambda: attempt(self._judge_anew))
        self.variants = VariantList(partial(attempt, self._choose_start))
        self.variants.begun.connect(self._vary_nothing)
        form = QFormLayout()
        for line, (label, key, values) in enumerate(
            zip(("Vary", "and"), self.keys, self.values, strict=True)
        ):
            key.setSizeAdjustPolicy(key.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            key.edited.connect(partial(self._suggest, line))
            values.setAccessibleName(f"Values of the {key.accessibleName().lower()}")
            form.addRow(label, key)
            form.addRow("over", values)
        form.addRow("Seeds", self.seeds)
        form.addRow("Compare", self.measure)
        form.addRow("", self.is_lower_better)
        self.caution = Text(wrap=True, elastic=True)
        self.caution.setForegroundRole(QPalette.ColorRole.BrightText)
        self.start = button(
            "Start", "Run it, or go on with it", partial(attempt, self.start_or_stop)
        )
        styled(self.start, "primary")
        self.progress = QProgressBar(format="%v of %m runs")
        self.progress.setAccessibleName("Runs done")
        self.open = button("Open…", "A study file", partial(attempt, self._ask_and_open))
        opening = row(self.examples, self.open, margin=0)
        content = QWidget()
        layout = column(opening, self.introduction, form, self.variants)
        layout.setSpacing(GAP)
        layout.addStretch(1)
        content.setLayout(layout)
        area = scrolling(content)
        area.verticalScrollBar().rangeChanged.connect(  # so that a new variant comes into view
            lambda: area.ensureWidgetVisible(content.focusWidget() or self.examples)
        )
        foot = row(self.start, self.progress, grow=self.progress, margin=0)
        self.setLayout(padded(area, self.caution, foot, grow=area))
        self._opened: tuple[Study, Path | None] | None = None
        self._base = self.lab.document.preset
        # changes to the open preset made in the Experiment panel
        self._edits: dict[str, object] = {}

    def refresh(self) -> None:
        session, preset = self.study, self.lab.document.preset
        if self.is_stale("base", preset, survives_restyle=True) and not self._is_from_study(preset):
            self._opened = None
            self._edits = edited_settings(self.lab.document.opened.experiment, preset.experiment)
            self._offer(preset)
        texts = [field.currentData() for field in (*self.keys, self.measure)]
        texts += [field.text() for field in self.values]
        texts += [self.is_lower_better.isChecked(), *self.variants.contents()]
        if self.is_stale("caution", self._base, self.seeds.value(), *texts):
            self._show_caution()
        self.start.setText("Stop" if session.is_running else "Start")
        self.progress.setMaximum(len(session.folder.study.runs) if session.folder else 1)
        self.progress.setValue(len(session.folder.trials) if session.folder else -1)

    def _show_caution(self) -> None:
        caution, reason = "", self._base.experiment.why_not_evolvable
        with suppress(NeurolabError):  # the form may be half typed, and Start reports any error
            study = self._question()[0]
            caution = f"{study.why_no_verdict} {study.why_not_repeatable}".strip()
            reason = study.why_not_runnable
        if reason:
            caution = f"No study can be run: {reason}"
        self.caution.setText(caution)
        self.caution.setVisible(bool(caution))

    def _is_from_study(self, preset: Preset) -> bool:
        """Return whether the preset is one of the open study's runs.

        Opening such a run must not reset the form.
        """
        study = self.study.folder.study if self.study.folder else None
        return study is not None and preset.title in {
            f"{study.base.title}, {cell.label}" for cell in study.cells
        }

    def _offer(self, base: Preset, extra_keys: tuple[str, ...] = ()) -> None:
        experiment = base.experiment
        self._base = Preset(base.title, base.description, experiment)
        self.introduction.setText(
            f"Many seeds of “{base.title}”, with its present settings. Each run starts from"
            " random brains. Click a run's point to open it."
        )
        labels = {"optimizer.kind": "The kind of search", "brain.kind": "The kind of brain"} | {
            f"{section}.{each.name}": f"{each.label} ({heading_of(section).split()[0].lower()})"
            for section, settings in experiment.sections().items()
            for each in settings.describe()
        }
        offered = {
            key: labels.get(key, key)
            for key in (*extra_keys, *labels)
            if key != "run.seed" and not key.startswith("fine_tune")
            if base is not self.lab.document.preset or not self.lab.document.is_locked(key)
        }
        for line, field in enumerate(self.keys):
            chosen = field.currentData()
            field.offer({"": "nothing else"} | offered if line else offered | {"": "nothing"})
            if chosen in offered or chosen == "":
                field.show_value(chosen)
            else:
                self._suggest(line, field.currentData(), _FIRST_VALUES)
        self.measure.offer({name: name for name in measures_of(experiment)})
        task = Task.of(experiment.world)
        if task and task.ends_on_success:  # every champion then has a similar fitness
            self.measure.show_value("episodes")
        self._show_direction()

    def _show_direction(self, is_lower_better: bool = False) -> None:
        """Update the "Lower is better" switch, and disable it if the measure decides that."""
        name = self.measure.currentData()
        measure = measures_of(self._base.experiment).get(name)
        is_known = measure is not None and measure.is_lower_better
        self.is_lower_better.setChecked(is_lower_better or is_known)
        self.is_lower_better.setEnabled(name != "fitness" and not is_known)

    def _vary_nothing(self) -> None:
        for line, key in enumerate(self.keys):
            key.show_value("")
            self._suggest(line, "")

    def _choose_start(self, variant: VariantRow) -> None:
        kinds = "Presets and worlds (*.toml *.py *.nlrun)"
        if path := self.documents.paths.to_open("Start the variant from", kinds):
            variant.start_from(load(path).experiment, path)

    def _suggest(self, line: int, key: str, most: int | None = None) -> None:
        self.values[line].setText(_as_text(_values_to_try(self._base.experiment, key)[:most]))
        self.values[line].setEnabled(bool(key))

    def _ask_and_open(self) -> None:
        if path := self.documents.paths.to_open("Open a study", "Studies (*.toml)"):
            self._open(path)

    def _open(self, path: Path) -> None:
        """Load a study file into the form, with its results if it is in a study's folder."""
        has_results = path.name == DESIGN and holds_a_study(path.parent)
        with self.documents.worlds.asking_about_imports():
            study = open_study(path, path.parent) if has_results else load_study(path)
        self.study.show(study)
        self._opened = (study, None)
        self._offer(study.base, tuple(study.vary))
        for line, (key, values) in enumerate([*study.vary.items(), ("", []), ("", [])][:2]):
            self.keys[line].show_value(key)
            self.values[line].setText(_as_text(values))
            self.values[line].setEnabled(bool(key))
        self.seeds.setValue(study.terms.seeds)
        self.variants.show_variants(study.variants)
        self.measure.offer({name: name for name in study.measures})
        self.measure.show_value(study.terms.measure)
        self._show_direction(study.terms.lower_is_better)
        # Load the results last, so that the form stays filled in if the runs in the folder belong
        # to other settings.
        if has_results:
            self.study.show(study, path.parent)
            self._opened = (study, path.parent)

    def _compare_by(self, measure: str) -> None:
        self._show_direction()
        self._judge_anew()

    def _judged(self, terms: StudyOptions) -> StudyOptions:
        switch = self.is_lower_better
        is_lower_better = switch.isEnabled() and switch.isChecked()
        return terms.changed(measure=self.measure.currentData(), lower_is_better=is_lower_better)

    def _judge_anew(self) -> None:
        """Compare the open study's runs again, after the measure or "Lower is better" changed.

        Every run records all measures, so no run has to be repeated.
        """
        folder, was_busy = self.study.folder, self.study.is_running
        if folder and self.measure.currentData() in folder.study.measures:
            study = folder.study
            self.study.show(replace(study, terms=self._judged(study.terms)), folder.path)
            if was_busy:
                self.study.start()

    def start_or_stop(self) -> None:
        if self.study.is_running:
            self.study.task.cancel()
        elif self._opened:  # a study's file names its own world
            self._start()
        else:
            judging = self.measure.currentData(), self.is_lower_better.isChecked()
            self.documents.worlds.with_shown_code(partial(self._start_judged_by, *judging))

    def _start_judged_by(self, measure: str, is_lower_better: bool) -> None:
        """Start the study once its world's code has compiled, comparing the runs by `measure`.

        Both arguments are the choices that the user had made in the form before the compilation.
        """
        self.refresh()
        if self.measure.findData(measure) < 0:
            raise NeurolabError(f"The edited code has no measure {measure!r}. Choose another.")
        self.measure.show_value(measure)
        self._show_direction(is_lower_better)
        self._start()

    def _start(self) -> None:
        study, path = self._question()
        if reason := study.why_not_runnable:
            raise NeurolabError(reason)
        if not self._opened:  # a study's file has its own preset, which is no part of an assignment
            for cell in study.cells:
                self.lab.document.check_rules(cell.experiment)
        self.study.show(study, path)
        self.study.start()

    def _question(self) -> tuple[Study, Path | None]:
        """Return the study that the form describes, and its folder if it was opened from one."""
        vary = {
            key.currentData(): _from_text(values.text())
            for key, values in zip(self.keys, self.values, strict=True)
            if key.currentData()
        }
        variants, seeds = self.variants.variants(), self.seeds.value()
        opened, path = self._opened or (None, None)
        if opened and (opened.vary, opened.variants) == (vary, variants):
            return replace(opened, terms=self._judged(opened.terms).changed(seeds=seeds)), path
        terms = self._judged(StudyOptions()).changed(seeds=seeds)
        study = Study(self._base, vary, terms, variants=variants)
        return replace(study, shared=opened.shared if opened else self._edits_for(study)), None

    def _edits_for(self, study: Study) -> dict[str, object]:
        """Return the user's edits that apply to every run, like a study file's `[set]` table."""
        if any(variant.has_own_search for variant in study.variants):
            return {}
        return {
            key: value
            for key, value in self._edits.items()
            if all(has_setting(cell.experiment, key) for cell in study.cells)
        }


def _suits(experiment: Experiment, key: str, kind: str) -> bool:
    """Return whether this kind of brain or search is compatible and fast enough to suggest."""
    try:
        changed = experiment.changed({key: kind})
    except NeurolabError:
        return False
    return changed.optimizer.is_quick_in(changed.network.space)


def _values_to_try(experiment: Experiment, key: str) -> list[object]:
    """Suggest values of a setting to compare, based on its current value."""
    section, _, name = key.partition(".")
    if name == "kind":
        kinds = dict.fromkeys([getattr(experiment, section).kind, *REGISTRIES[section].offered()])
        return [kind for kind in kinds if _suits(experiment, key, kind)]
    if (settings := experiment.sections().get(section)) is None:
        return []
    described = next((each for each in settings.describe() if each.name == name), None)
    if described is None:
        return []
    value = getattr(settings, name)
    if described.type in (int, float) and value:
        nearby = [min(max(value * k, described.low), described.high) for k in (0.5, 1, 2)]
        return list(dict.fromkeys(map(described.type, nearby)))
    if key == "conditions.sensor_noise":
        return [0.0, 0.1, 0.3]
    if key == "conditions.sensors_off":
        return ["", *experiment.world.ports.sensors[:3]]
    if described.choices:
        return list(described.choices)
    if described.type is tuple:
        return list(dict.fromkeys(["", as_line(value)]))
    if described.type is bool:
        return [False, True]
    return [] if value is None else [value]


def _as_text(values: list[object]) -> str:
    """Join values with commas, or with semicolons if any value contains a comma."""
    words = list(map(word_for, values))
    if any("," in word for word in words):
        # the last semicolon marks the separator even for a single value
        return "; ".join(words) + ";"
    return ", ".join(words)


def _from_text(text: str) -> list[object]:
    return [
        parse_value(word.strip())
        for word in text.split(";" if ";" in text else ",")
        if word.strip()
    ]
