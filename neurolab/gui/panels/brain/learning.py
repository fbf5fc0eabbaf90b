"""The Learning panel, which plots a plastic brain's weights against time, below its rewards."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from neurolab.core.shapes import Line
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Replay
from neurolab.figures.learning import DOES_NOT_LEARN, WeightHistory, reward_scene
from neurolab.figures.shown_weights import learns
from neurolab.gui.panels.base import Panel
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import RIGHT
from neurolab.gui.views.lettering import Lettering
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.views.plots import Legend
from neurolab.gui.widgets.arranging import ChartFrame, ControlRow
from neurolab.gui.widgets.basic import column, tooltip
from neurolab.gui.widgets.fields import ChoiceField

_FREEZING = {"on": "Learning is on", "birth": "Freeze from birth", "cursor": "Freeze from now"}
_FREEZING_TIP = (
    "Stop the weights from changing, in a copy of the brain, and see what happens to the score."
    " Now is the time cursor."
)
_STRIP_LINES = 1.6  # the height of the rewards, in lines of text


class _TimeChart(PlotView):
    """A chart that reports each place at which the mouse is pressed or dragged."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.scene and event.buttons():
            self.clicked.emit(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass


class _RewardStrip(_TimeChart):
    """A low chart with no ticks, which shares the time axis of the chart below it."""

    def __init__(self, theme: Theme, below: PlotView) -> None:
        super().__init__(theme, "Rewards over time")
        self.setMinimumSize(0, 0)
        self._below = below

    def plot_box(self) -> QRectF:
        below = self._below.plot_box()
        return QRectF(below.left(), 0, below.width(), self.height())

    def _draw_still_parts(self, painter: QPainter) -> None:
        assert self.scene
        self.draw_shapes(painter, self.scene.shapes)
        place = QRectF(0, 0, self.plot_box().left() - 4, self.height())
        Lettering.small(self.font()).write(
            painter, place, "reward", self.theme.colour("faint"), RIGHT
        )


class LearningPanel(Panel):
    """Plots every weight over the episode, with a control that freezes learning.

    The chart shows the time cursor, and a click or a drag moves it.
    """

    title = "Learning"
    about = "how the weights change during a life"
    export_kinds = ("learning",)
    needs_episode = True

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return learns(experiment)

    @classmethod
    def leads(cls, experiment: Experiment) -> bool:
        return learns(experiment)

    def build(self) -> None:
        self.freezing = ChoiceField(_FREEZING, "Freeze learning")
        self.freezing.setToolTip(tooltip(_FREEZING_TIP))
        self.freezing.edited.connect(lambda choice: self.lab.attempt(self._freeze, choice))
        self.view, self.legend = _TimeChart(self.theme, "Weights over time"), Legend(self.theme)
        self.view.setMinimumHeight(0)
        self.view.setToolTip(tooltip("Click a synapse in Weights or Network to pick out its line."))
        self.rewards = _RewardStrip(self.theme, self.view)
        self.legend.setProperty("type_size", "small")
        for chart in (self.rewards, self.view):
            chart.clicked.connect(self._seek)
        charts = QWidget()
        charts.setLayout(column(self.rewards, self.view, grow=self.view))
        self.setLayout(column(ChartFrame([ControlRow(self.freezing)], charts, [self.legend])))

    def why_empty(self) -> str:
        replay = self.lab.playback.replay
        if replay and not learns(replay.agent.experiment):
            return f"There is nothing to show: {DOES_NOT_LEARN}"
        return super().why_empty()

    def export_choices(self) -> dict[str, object]:
        return {"learning": self.lab.playback.selected_part}

    def refresh(self) -> None:
        playback = self.lab.playback
        if (replay := playback.replay) is None:
            return
        if self.is_stale("charts", replay, playback.selected_part):
            history, rewards = WeightHistory.of(replay), reward_scene(replay)
            self.view.present(scene := history.scene(playback.selected_part))
            self.legend.show_entries(scene.key)
            self.note = history.describe()
            self.rewards.present(rewards)
            self.rewards.setVisible(rewards is not None)
            self.rewards.setFixedHeight(round(_STRIP_LINES * self.rewards.line_height))
            self.redraw("cursor")
        self._show_freezing(replay)
        if self.is_stale("cursor", playback.cursor.frame):
            now = replay.axis.values[playback.cursor.frame]
            for chart in (self.rewards, self.view):
                _, bottom, _, top = chart.scene.view if chart.scene else (0, 0, 0, 0)
                chart.show_moving([Line([(now, bottom), (now, top)], "text")])

    def _show_freezing(self, replay: Replay) -> None:
        """Make the control say whether the brain on show learns, and until when."""
        experiment = (self.lab.playback.agent or replay.agent).experiment
        frozen = experiment.conditions.freeze_step(experiment.world.ports)
        if not self.is_stale("freezing", frozen):
            return
        if frozen is None:
            self.freezing.offer(_FREEZING)
            return
        is_within = frozen < len(replay.trajectory)
        moment = replay.axis.reading(frozen) if is_within else "after this episode"
        state = {"frozen": f"Frozen from {moment if frozen else 'birth'}"}
        self.freezing.offer(state | _FREEZING | {"on": "Let it learn"})

    def _freeze(self, choice: str) -> None:
        self.redraw("freezing")
        frames = {"on": None, "birth": 0, "cursor": self.lab.playback.cursor.frame}
        if choice in frames:
            self.lab.editor.freeze_learning(frames[choice])

    def _seek(self, place: QPointF) -> None:
        if replay := self.lab.playback.replay:
            distances = abs(replay.axis.values - self.view.to_world(place)[0])
            self.lab.playback.cursor.seek(int(distances.argmin()))
