"""The Attractors panel, which shows the attractor that the brain approaches at each moment."""

from PySide6.QtWidgets import QWidget

from neurolab.analysis.brain_dynamics import NO_DYNAMICS, Dynamics
from neurolab.engine.experiment import Experiment
from neurolab.figures.traces import attractor_traces
from neurolab.gui.panels.base import Panel
from neurolab.gui.views.traces import StripChart
from neurolab.gui.widgets.basic import Text, column, padded, scrolling, tooltip

_HINT = (
    "An attractor is where the brain would end up if its sensors froze. A1, A2 and so on are its"
    " resting points: ▲ marks one that appears, and ▼ one that vanishes."
)


class AttractorsPanel(Panel):
    """Shows the episode's attractors as a strip chart, with a summary in words."""

    title = "Attractors"
    about = "where activity is heading"
    export_kinds = ("dynamics",)
    needs_episode = True

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Dynamics.exists_for(experiment)

    def build(self) -> None:
        self.chart = StripChart(self.theme, row_lines=1.1)
        self.chart.sought.connect(self.lab.playback.cursor.seek)
        self.chart.setToolTip(tooltip(_HINT))
        self.verdict = Text(wrap=True, elastic=True, size="small")
        content = QWidget()
        content.setLayout(padded(self.chart, self.verdict, grow=self.chart))
        self.setLayout(column(scrolling(content)))

    def refresh(self) -> None:
        playback, analysis = self.lab.playback, self.lab.analysis
        timeline = analysis.timeline()
        flight = analysis.settled_flight() if timeline else None
        if playback.replay and self.is_stale("chart", playback.replay, timeline):
            self.chart.present(attractor_traces(playback.replay, timeline), playback.replay.axis)
        if self.is_stale("verdict", analysis.dynamics, timeline, flight):
            words = [timeline.describe()] if timeline else []
            if timeline and analysis.weights_note:
                words.append("Each moment has the weights that were learned by then.")
            if timeline and flight:
                words.append(flight.describe(timeline))
            self.verdict.setText(
                " ".join(words)
                or ("Following the attractors…" if analysis.dynamics else NO_DYNAMICS)
            )
        if playback.replay and self.is_stale("cursor", playback.cursor.frame):
            self.chart.move_cursor(playback.cursor.frame)
