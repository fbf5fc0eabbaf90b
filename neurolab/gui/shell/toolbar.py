"""The main toolbar, with the controls that run an experiment."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QFontMetrics
from PySide6.QtWidgets import QApplication, QToolBar, QWidget

from neurolab.files.bundled import bundled_presets
from neurolab.gui.shell.actions import CommandActions
from neurolab.gui.shell.command import ToolbarGroup
from neurolab.gui.shell.documents import Documents
from neurolab.gui.widgets.basic import Text, slider, tooltip
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.lab.lab import Lab
from neurolab.lab.runner import PACES, seconds_for_run


class RunBar(QToolBar):
    """A toolbar with the command table's buttons, the list of presets, the seed and the pace."""

    def __init__(self, lab: Lab, actions: CommandActions, documents: Documents) -> None:
        super().__init__("Toolbar", movable=False)
        self.setObjectName("toolbar")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._lab = lab

        bundled, metrics = bundled_presets(), self.fontMetrics()
        self.presets = ChoiceField({name: name for name in bundled}, "Open a bundled preset")
        self.presets.setPlaceholderText("Presets")
        self.presets.setMaxVisibleItems(len(bundled))
        self.presets.view().setMinimumWidth(self.presets.view().sizeHintForColumn(0) + 20)
        self.presets.edited.connect(lambda name: documents.open(bundled[name]))
        self.seed, self.pace_label = Text(), Text(faint=True)
        self.pace = slider("Pace", len(PACES) - 1)
        self.pace.setFixedWidth(80)
        self.pace.valueChanged.connect(
            lambda notch: lab.run.runner.shift_pace(notch - PACES.index(lab.run.runner.pace))
        )
        self.pace_label.setMinimumWidth(metrics.horizontalAdvance(" 00 min a run "))
        for control in (self.presets, self.pace):
            control.setToolTip(tooltip(control.accessibleName()))
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        # The command table says which buttons follow these widgets.
        groups: dict[ToolbarGroup, list[QWidget]] = {
            "run": [],
            "seed": [self.seed],
            "pace": [Text(" Pace "), self.pace, self.pace_label],
            "timeline": [],
        }
        rows, presets = actions.rows.items(), self.addWidget(self.presets)
        self._full: list[QAction] = [presets]
        for group, widgets in groups.items():
            self._full.append(self.addSeparator())
            self._full += [self.addWidget(widget) for widget in widgets]
            self._full += [action for action, command in rows if command.toolbar == group]
        self._simple = [presets, *(action for action, command in rows if command.on_projector)]
        self.set_simple(False)

    def set_simple(self, is_simple: bool) -> None:
        for action in self.actions():
            self.removeAction(action)
        self.addActions(self._simple if is_simple else self._full)

    def restyle(self) -> None:
        line = QFontMetrics(QApplication.font()).height()
        self.setIconSize(QSize(line + 2, line + 2))
        self.presets.setMaximumWidth(6 * line)

    def refresh(self) -> None:
        lab, runner = self._lab, self._lab.run.runner
        self.seed.setText(f" Seed {lab.document.experiment.run.seed} ")
        self.pace.setValue(PACES.index(runner.pace))
        seconds = seconds_for_run(lab.document.experiment, runner.pace)
        duration = f"{seconds / 60:.0f} min" if seconds >= 60 else f"{seconds:.0f} s"
        self.pace_label.setText(" no waiting" if runner.full_speed else f" {duration} a run")
        if not (self.presets.view().isVisible() or self.presets.hasFocus()):
            self.presets.show_value(None)
