"""The dialog in which a teacher turns the open work into an assignment."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialogButtonBox,
    QLineEdit,
    QPlainTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from neurolab.core.errors import NeurolabError
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import Era
from neurolab.engine.stages import STAGES
from neurolab.files.assignment import ALWAYS_FREE, DESIGN, Assignment, design_of, without_link
from neurolab.files.preset import Preset
from neurolab.gui.dialogs.choices import Buttons, OkCancelDialog
from neurolab.gui.style import GAP, MARGIN
from neurolab.gui.widgets.basic import Text, column, row, tooltip
from neurolab.gui.widgets.forms import heading_of
from neurolab.worlds.capabilities import Programmed, Supervised, Task

_KEY = Qt.ItemDataRole.UserRole
_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_KIND_LABELS = {"brain": "The kind of brain", "optimizer": "The kind of search"}
_WIDTH, _HEIGHT = 48, 31  # lines of text


class AssignmentDialog(OkCancelDialog):
    """Asks for an assignment's brief, questions, free settings and budget.

    Args:
        settings: The starting preset, with no brain.
        with_brain: The starting preset if students are to get the brain on show, if there is one.
        earlier: An assignment whose text and rules fill the form at first.
    """

    assignment: Assignment  # set once the dialog is accepted

    def __init__(
        self, parent: QWidget, settings: Preset, with_brain: Preset | None, earlier: Assignment
    ) -> None:
        super().__init__(parent, "Set an Assignment")
        self._settings, self._with_brain = settings, with_brain
        self.title = QLineEdit(earlier.title)
        self.brief = QPlainTextEdit(tabChangesFocus=True)
        self.brief.setPlaceholderText("What should students do, and what should they hand in?")
        self.brief.setPlainText(earlier.brief)
        self.questions = QPlainTextEdit(tabChangesFocus=True)
        self.questions.setPlaceholderText("One on each line, if you have any")
        self.questions.setPlainText("\n".join(" ".join(each.split()) for each in earlier.questions))
        self.ticks = PermissionTree(settings.experiment, earlier)
        self.budget = QLineEdit(f"{earlier.budget:,}" if earlier.budget else "")
        self.budget.setPlaceholderText("No limit")
        self.gives_brain = QCheckBox("Students start with the brain on show")
        self.gives_brain.setChecked(with_brain is not None and earlier.preset.genes is not None)
        self.gives_brain.setEnabled(with_brain is not None)

        words = column(
            *_labelled("Title", self.title),
            *_labelled("Brief", self.brief),
            *_labelled("Questions", self.questions),
        )
        rules = column(*_labelled("Students may change", self.ticks), grow=self.ticks)
        if Task.of(settings.experiment.world):
            cost = Text(_cost_of(settings.experiment), faint=True, wrap=True, elastic=True)
            for widget in (*_labelled("Budget of episodes for a run", self.budget), cost):
                rules.addWidget(widget)
        rules.addWidget(self.gives_brain)
        sides = row(words, rules, grow=self, margin=0)
        sides.setSpacing(2 * MARGIN)
        for index, (side, share) in enumerate(((words, 5), (rules, 4))):
            side.setSpacing(GAP)
            sides.setStretch(index, share)
        self.arrange(sides, Text(_contents_of(settings), faint=True, wrap=True, elastic=True))
        if buttons := self.findChild(QDialogButtonBox):
            buttons.button(Buttons.Ok).setText("Save…")
        line = self.fontMetrics().height()
        self.resize(_WIDTH * line, _HEIGHT * line)
        self.brief.setFocus()

    def commit(self) -> None:
        title, brief = " ".join(self.title.text().split()), self.brief.toPlainText().strip()
        if not (title and brief):
            raise NeurolabError("An assignment needs a title and a brief.")
        digits = "".join(self.budget.text().replace(",", " ").replace("_", " ").split())
        if digits and not (digits.isdecimal() and len(digits) < 16 and int(digits)):
            raise NeurolabError("The budget must be a whole number above 0, or empty for no limit.")
        start = (self._with_brain if self.gives_brain.isChecked() else None) or self._settings
        budget, needed = int(digits) if digits else None, 0
        if Task.of(start.experiment.world):
            needed = _episodes_in_generation(start.experiment)
        if budget and budget < needed:
            raise NeurolabError(f"The budget is less than one generation's {needed:,} episodes.")
        questions = filter(None, map(str.strip, self.questions.toPlainText().splitlines()))
        preset = replace(start, title=title, experiment=without_link(start.experiment))
        self.assignment = Assignment(preset, brief, tuple(questions), self.ticks.ticked(), budget)


class PermissionTree(QTreeWidget):
    """A tick box for each setting under its section, and one for the world's design."""

    def __init__(self, experiment: Experiment, earlier: Assignment) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.items_by_key: dict[str, QTreeWidgetItem] = {}
        if design_of(experiment.world):
            self._add(self, DESIGN, _design_label(experiment), earlier.allows(DESIGN))
        for section, settings in experiment.sections().items():
            labels = {"kind": _KIND_LABELS[section]} if section in _KIND_LABELS else {}
            labels |= {each.name: each.label for each in settings.describe()}
            helps = {each.name: each.help for each in settings.describe()}
            keys = {name: key for name in labels if (key := f"{section}.{name}") not in ALWAYS_FREE}
            if not keys:
                continue
            group = self._add(self, section, heading_of(section), False)
            group.setFlags(group.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            for name, key in keys.items():
                item = self._add(group, key, labels[name], earlier.allows(key))
                item.setToolTip(0, tooltip(helps.get(name, "This frees its whole section.")))
            group.setExpanded(group.checkState(0) == Qt.CheckState.PartiallyChecked)
        if experiment.stages or earlier.allows(STAGES):
            self._add(self, STAGES, "The stages", earlier.allows(STAGES))
        self.itemChanged.connect(self._follow_kind)

    def ticked(self) -> tuple[str, ...]:
        """Return the ticked keys, with a section's name in place of all of its settings."""
        keys = [key for key, item in self.items_by_key.items() if item.checkState(0) == _TICKED]
        return tuple(key for key in keys if "." not in key or key.partition(".")[0] not in keys)

    def _add(
        self, parent: QTreeWidget | QTreeWidgetItem, key: str, label: str, is_ticked: bool
    ) -> QTreeWidgetItem:
        item = self.items_by_key[key] = QTreeWidgetItem(parent, [label])
        item.setData(0, _KEY, key)
        item.setCheckState(0, _TICKED if is_ticked else _CLEAR)
        return item

    def _follow_kind(self, item: QTreeWidgetItem) -> None:
        """Tick a kind only with its whole section, because a new kind resets every setting."""
        section, _, name = item.data(0, _KEY).partition(".")
        if not (name and section in _KIND_LABELS):
            return
        with QSignalBlocker(self):
            if item.checkState(0) == _CLEAR:
                self.items_by_key[f"{section}.kind"].setCheckState(0, _CLEAR)
            elif name == "kind":
                self.items_by_key[section].setCheckState(0, _TICKED)


def _labelled(name: str, widget: QWidget) -> Iterator[QWidget]:
    widget.setAccessibleName(name)
    yield Text(name, bold=True)
    yield widget


def _design_label(experiment: Experiment) -> str:
    if Programmed.of(experiment.world):
        return "The world's code"
    if Supervised.of(experiment.world):
        return "The rows of data"
    return "The world's design, such as a body or walls"


def _episodes_in_generation(experiment: Experiment) -> int:
    return experiment.optimizer.generation_size * Era(1, experiment).episodes_per_genome


def _cost_of(experiment: Experiment) -> str:
    each, generations = _episodes_in_generation(experiment), experiment.run.generations
    return f"A generation now uses {each:,}, so {generations:,} use {each * generations:,}."


def _contents_of(preset: Preset) -> str:
    """Say what the file will give away, and what else must be handed out with it."""
    world, words = preset.experiment.world, "You get one file to hand out, with these settings"
    if Supervised.of(world):
        return f"{words} and every row of the data, the unseen rows included."
    if (programmed := Programmed.of(world)) is None:
        return f"{words}."
    words += " and the world's code. Students are asked before it runs."
    if names := [name for name, _ in programmed.source_files.data]:
        words += f" Hand out {', '.join(names)} too, to be kept beside it."
    return words
