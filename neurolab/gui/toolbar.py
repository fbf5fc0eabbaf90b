"""The bar that runs an experiment."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QToolBar

from neurolab.files.library import bundled_presets
from neurolab.gui.actions import Actions
from neurolab.gui.docks import LAYOUTS, Docks
from neurolab.gui.documents import Documents
from neurolab.gui.fields import ChoiceField
from neurolab.gui.widgets import Text, slider, tooltip
from neurolab.lab.lab import Lab
from neurolab.lab.runner import PACES


class RunBar(QToolBar):
    def __init__(self, lab: Lab, actions: Actions, documents: Documents, docks: Docks) -> None:
        super().__init__("Toolbar", movable=False)
        self.setObjectName("toolbar")
        self._lab, self._docks = lab, docks
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setIconSize(QSize(20, 20))

        bundled = bundled_presets()
        self.presets = ChoiceField({name: name for name in bundled}, "Bundled presets")
        self.presets.setPlaceholderText("Presets")
        self.presets.setMaximumWidth(6 * self.fontMetrics().height())
        self.presets.view().setMinimumWidth(self.presets.view().sizeHintForColumn(0) + 20)
        self.presets.setToolTip(tooltip("Open a bundled preset"))
        self.presets.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.presets.edited.connect(lambda name: documents.open(bundled[name]))
        self.seed = Text()
        self.seed.setMinimumWidth(self.fontMetrics().horizontalAdvance(" Seed 00000 "))
        self.pace = slider("Pace", len(PACES) - 1)
        self.pace.setFixedWidth(84)
        self.pace.valueChanged.connect(
            lambda notch: lab.runner.shift_pace(notch - PACES.index(lab.runner.pace))
        )
        self.pace_label = Text(faint=True)
        self.pace_label.setMinimumWidth(self.fontMetrics().horizontalAdvance(" 00 min a run  "))

        self.addWidget(self.presets)
        self.addSeparator()
        self.addActions(
            [actions[name] for name in ("Evolve", "Pause", "Step", "Fine-tune", "Reset")]
        )
        self.addSeparator()
        self.addWidget(self.seed)
        self.addAction(actions["New Seed"])
        self.addSeparator()
        for widget in (Text(" Pace "), self.pace, self.pace_label):
            self.addWidget(widget)
        self.addAction(actions["Full Speed"])
        self.addSeparator()
        self.addActions([actions["Play Best"], actions["Live"]])
        self.layouts = ChoiceField({name: name for name in LAYOUTS}, "Layout")
        self.layouts.setToolTip(tooltip("Arrange the panels for a purpose"))
        self.layouts.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.layouts.edited.connect(docks.use_layout)
        self.addSeparator()
        self.addWidget(self.layouts)
        self._fine_tune = actions["Fine-tune"]

    def refresh(self) -> None:
        lab, runner = self._lab, self._lab.runner
        self._fine_tune.setVisible(lab.experiment.can_fine_tune)
        self.seed.setText(f" Seed {lab.experiment.run.seed}")
        self.pace.setValue(PACES.index(runner.pace))
        duration = f"{runner.pace / 60:.0f} min" if runner.pace >= 60 else f"{runner.pace:.0f} s"
        self.pace_label.setText(" no waiting" if runner.full_speed else f" {duration} a run")
        if not self.presets.view().isVisible():
            self.presets.setCurrentIndex(-1)
        if not self.layouts.view().isVisible():
            self.layouts.show_value(self._docks.layout)
