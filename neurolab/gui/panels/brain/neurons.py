"""The Neurons panel, which plots the neurons, sensors or actuators over the episode."""

import time
from functools import partial

from neurolab.brains.base import Element
from neurolab.engine.channels import neuron_states
from neurolab.engine.replay import Replay
from neurolab.figures.traces import part_of, signal_traces, state_traces
from neurolab.gui.panels.base import Panel, ViewControls
from neurolab.gui.style import styled
from neurolab.gui.views.traces import StripChart
from neurolab.gui.widgets.basic import button, padded, row, scrolling

_GROUPS = {
    "neurons": "The output of each neuron",
    "state": "The variables inside each neuron",
    "sensors": "What the brain senses",
    "actuators": "What the brain does",
    "all": "Sensors, neurons and actuators together",
}
_ROOMY_ROW = 1.15  # in lines of text


class NeuronsPanel(Panel):
    """Shows a strip chart of the episode's signals, with the time cursor.

    Until the user chooses a group of signals, it shows them all if there is room, and otherwise
    the neurons. Selecting a neuron or a sensor brings its group forward.
    """

    title = "Neurons"
    about = "activity over time"
    export_kinds = ("traces",)
    needs_episode = True

    def build(self) -> None:
        self.chart = StripChart(self.theme)
        self.chart.sought.connect(self.lab.playback.cursor.seek)
        self.chart.named.connect(self._select_row)
        self._area = scrolling(self.chart)
        self._area.verticalScrollBar().valueChanged.connect(lambda: self.chart.update())
        self._chosen = ""  # the group that the user clicked
        self._followed = "neurons"  # the group that shows the selected part
        self._parts: list[Element | None] = []  # what each row of the chart stands for
        self.groups = {
            group: styled(button(group.title(), tip, partial(self._choose, group)), "segment")
            for group, tip in _GROUPS.items()
        }
        for choice in self.groups.values():
            choice.setCheckable(True)
            choice.setAutoExclusive(True)
            choice.setProperty("type_size", "small")
        self.groups["state"].hide()  # few brains have any
        choices = row(*self.groups.values(), margin=0)
        choices.setSpacing(0)
        self.setLayout(padded(self._area, choices, grow=self._area, spacing=2))

    def view_controls(self) -> ViewControls:
        return {**self.groups}

    def refresh(self) -> None:
        replay, cursor = self.lab.playback.replay, self.lab.playback.cursor
        if replay is None:
            return
        frame, part = cursor.frame, self.lab.playback.selected_part
        if self.is_stale("document", self.lab.document.openings, survives_restyle=True):
            self._chosen = ""
        if self.is_stale("part", part, survives_restyle=True):
            self._followed = "sensors" if part and part.kind == "sensor" else "neurons"
            is_in_state = self._chosen == "state" and self._followed == "neurons"
            if part and self._chosen not in ("", "all") and not is_in_state:
                self._chosen = self._followed
        group = self._group_for(replay)
        if self.is_stale("traces", replay, group):
            self._present(replay, group)
        if self.is_stale("picked", replay, group, part):
            self.chart.pick(self._parts.index(part) if part and part in self._parts else None)
        # During playback, update the numbers only five times a second, so that they can be read.
        is_moving = cursor.playing and frame < cursor.last_frame
        values_due = self.is_stale(
            "values", int(5 * time.monotonic()) if is_moving else frame, is_moving
        )
        if self.is_stale("cursor", frame, replay) or values_due:
            self.chart.move_cursor(frame, values_due)

    def _group_for(self, replay: Replay) -> str:
        experiment = replay.agent.experiment
        if self._chosen and _has_group(replay, self._chosen):
            return self._chosen
        ports = experiment.world.ports
        rows = len(ports.sensors) + len(experiment.network.wiring.neurons) + len(ports.actuators)
        has_room = (_ROOMY_ROW * rows + 2) * self.chart.line_height <= self._area.height()
        return "all" if has_room else self._followed

    def _present(self, replay: Replay, group: str) -> None:
        if group == "state":
            traces, count = state_traces(replay), replay.trajectory.activity.shape[1]
            self._parts = [Element("neuron", row % count) for row in range(len(traces))]
        else:
            signals, every_trace = replay.signals(), signal_traces(replay)
            rows = [row for row, signal in enumerate(signals) if group in ("all", signal.group)]
            self._parts = [part_of(signals[row]) for row in rows]
            traces = [every_trace[row] for row in rows]
        self.chart.present(traces, replay.axis)
        self.groups[group].setChecked(True)
        for name, choice in self.groups.items():
            choice.setVisible(_has_group(replay, name))

    def _choose(self, group: str) -> None:
        self._chosen = group

    def _select_row(self, row: int) -> None:
        self.lab.playback.select(self._parts[row])


def _has_group(replay: Replay, group: str) -> bool:
    if group == "state":
        return bool(neuron_states(replay.trajectory))
    return group != "actuators" or replay.trajectory.actions.shape[1] > 0
