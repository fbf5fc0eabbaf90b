"""The Neurons panel, which plots the sensors, neurons and actuators over the episode."""

import time

from neurolab.brains.base import Element
from neurolab.engine.replay import Replay
from neurolab.figures.traces import signal_traces
from neurolab.gui.panels.base import Panel
from neurolab.gui.views.traces import StripChart
from neurolab.gui.widgets.basic import column, scrolling


class NeuronsPanel(Panel):
    """Shows a strip chart of every signal in the episode, with the time cursor."""

    title = "Neurons"
    about = "activity over time"
    export_kinds = ("traces",)
    needs_episode = True

    def build(self) -> None:
        self.chart = StripChart(self.theme)
        self.chart.sought.connect(self.lab.playback.cursor.seek)
        area = scrolling(self.chart)
        area.verticalScrollBar().valueChanged.connect(lambda: self.chart.update())
        self.setLayout(column(area))

    def refresh(self) -> None:
        replay, cursor = self.lab.playback.replay, self.lab.playback.cursor
        frame = cursor.frame
        if replay and self.is_stale("traces", replay):
            self.chart.present(signal_traces(replay), replay.axis)
        part = self.lab.playback.selected_part
        if replay and self.is_stale("picked", replay, part):
            self.chart.pick(_row_of(part, replay))
        # During playback, update the numbers only five times a second, so that they can be read.
        is_moving = cursor.playing and frame < cursor.last_frame
        values_due = self.is_stale(
            "values", int(5 * time.monotonic()) if is_moving else frame, is_moving
        )
        if replay and (self.is_stale("cursor", frame) or values_due):
            self.chart.move_cursor(frame, values_due)


def _row_of(part: Element | None, replay: Replay) -> int | None:
    """Return the chart row of a selected sensor or neuron, or None for anything else."""
    rows = {(str(each.group), each.index): row for row, each in enumerate(replay.signals())}
    return rows.get((f"{part.kind}s", part.index)) if part else None
