"""Controls for a lesion that begins partway through an episode."""

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.engine.experiment import Experiment
from neurolab.gui.widgets.arranging import ControlRow
from neurolab.gui.widgets.basic import button, column
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.lab.lab import Lab

_TIP = "Apply the lesion in every episode, from the time cursor on. A probe can vary that time."


class TimedLesionRow(QWidget):
    """Controls that silence a neuron, cut a sensor or change the world from the time cursor on.

    The panel that owns the row must call `refresh` at every frame.
    """

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._lesions: dict[str, tuple[str, str]] = {}
        self._experiment: Experiment | None = None
        self.choice = ChoiceField({}, "Kind of timed lesion")
        self.choice.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.choice.setMinimumContentsLength(13)
        self.change = QLineEdit()
        self.change.setAccessibleName("Change of state")
        self.change.returnPressed.connect(lambda: lab.attempt(self._make))
        self.duration = QLineEdit()
        self.duration.setAccessibleName("Duration of the lesion")
        self.duration.setToolTip("How long the lesion lasts, in the world's own time.")
        self.duration.setPlaceholderText("to the end")
        self.duration.setMaximumWidth(7 * self.fontMetrics().height())
        self.duration.returnPressed.connect(lambda: lab.attempt(self._make))
        self.make = button("Apply from this moment", _TIP, lambda: lab.attempt(self._make))
        self.setLayout(column(ControlRow(self.choice, self.change, self.duration, self.make)))

    def refresh(self, is_wanted: bool) -> None:
        playback = self._lab.playback
        replay = playback.replay
        self.setVisible(bool(is_wanted and replay and replay.agent.is_animated))
        if replay is None or not replay.agent.is_animated:
            return
        if (experiment := replay.agent.experiment) is not self._experiment:
            self._experiment = experiment
            self._offer(experiment)
        kind, what = self._lesions[self.choice.currentData()]
        self.change.setVisible(not what)
        self.duration.setVisible(kind != "lesion_state")

    def _offer(self, experiment: Experiment) -> None:
        world, sensors = experiment.world, experiment.world.ports.sensors
        lesions = {words: ("lesion_state", each) for words, each in world.named_changes.items()}
        lesions["Cut every sensor"] = "lesion_sensors", "all"
        lesions |= {f"Cut {name}": ("lesion_sensors", name) for name in sensors}
        for name in experiment.network.wiring.neurons:
            lesions[f"Silence {name}"] = "lesion_neurons", name
        if names := world.changeable_state:
            lesions["Change the state:"] = "lesion_state", ""
            self.change.setPlaceholderText(f"{names[0]} = {names[0]} + 1")
        if lesions != self._lesions:
            self._lesions = lesions
            self.choice.offer({words: words for words in lesions})

    def _make(self) -> None:
        kind, what = self._lesions[self.choice.currentData()]
        typed = "" if kind == "lesion_state" else self.duration.text().strip()
        try:
            duration = float(typed) if typed else None
        except ValueError:
            raise NeurolabError(
                f"the duration must be a number, such as 0.5, and not {typed!r:.40}"
            ) from None
        self._lab.editor.lesion_from_cursor(kind, what or self.change.text(), duration)
