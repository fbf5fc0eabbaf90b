"""The Probe panel, which scores the shown brain while one or two quantities are varied."""

import math

from PySide6.QtCore import QPointF

from neurolab.analysis.probe import ProbeResult, Quantity
from neurolab.core.measures import NOT_APPLICABLE, Measure
from neurolab.core.rounding import rounded
from neurolab.core.shapes import Dots, Shape
from neurolab.engine.experiment import Experiment
from neurolab.figures.probes import probe_scene
from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.brain.job_button import JobButton
from neurolab.gui.panels.brain.sweep_row import SweepRow
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.views.plots import Legend
from neurolab.gui.widgets.arranging import ChartFrame, ControlRow
from neurolab.gui.widgets.basic import Text, button, column
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.lab.probing.ranges import offered_quantities, usual_sweeps
from neurolab.worlds.capabilities import Supervised, Task

_HINT = "Choose what to vary, and press Probe. One quantity gives a curve, and two give a map."


class ProbePanel(Panel):
    """Plots the brain's score as one quantity (a curve) or two (a heatmap) are varied.

    A click on the plot replays the brain with the values at that point.
    """

    title = "Probe"
    about = "how the score depends on one thing, or two"
    export_kinds = ("probe",)
    needs_episode = True

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Task.of(experiment.world) is not None and not Supervised.of(experiment.world)

    def build(self) -> None:
        lab = self.lab
        self._offered: list[Quantity] = []
        self.rows = [SweepRow(lab, is_second) for is_second in (False, True)]
        self.job = JobButton(lab, lab.prober.probing, "Probe", "Score every point", self._start)
        self.measure = ChoiceField({}, "Measure shown")
        self.back = button("Back", "Leave this point", lab.prober.leave_point)
        self.view, self.legend = PlotView(self.theme, "Probe"), Legend(self.theme)
        self.view.clicked.connect(lambda place: lab.attempt(self._replay, place))
        self.legend.setProperty("type_size", "small")
        self.footnote = Text(faint=True, wrap=True, elastic=True, size="small")
        controls = [each.controls for each in self.rows]
        controls.append(ControlRow(self.job, self.measure, self.back))
        self.setLayout(column(ChartFrame(controls, self.view, [self.legend, self.footnote])))

    def why_empty(self) -> str:
        replay = self.lab.playback.replay
        if replay and not Task.of(replay.agent.experiment.world):
            return "This world has no task, so there is no score to probe."
        return super().why_empty()

    def refresh(self) -> None:
        prober = self.lab.prober
        self._offer_quantities()
        self.job.refresh()
        result, point = prober.result, prober.replayed_point
        shown = self._shown()
        self.measure.setVisible(shown is not None)
        self.back.setVisible(point is not None)
        caption = prober.label_for(result.probe.agent) if result else _HINT
        if self.is_stale("chart", shown, caption):
            scene = probe_scene(*shown) if shown else None
            self.view.present(scene, caption)
            self.legend.show_entries(scene.key if scene else ())
            self.legend.setVisible(bool(scene and scene.key))
        if self.is_stale("point", shown, point):
            self._mark(shown, point)

    def export_choices(self) -> dict[str, object]:
        return {"probe": self._shown()}

    def _shown(self) -> tuple[ProbeResult, Measure] | None:
        if (result := self.lab.prober.result) is None:
            return None
        probe = result.probe
        varied = [sweep.quantity for sweep in probe.sweeps]
        if self.is_stale("measures", probe.measures, varied, survives_restyle=True):
            self.measure.offer({name: each.label for name, each in probe.measures.items()})
            self.measure.show_value(probe.measure().name)
        return result, probe.measure(self.measure.currentData())

    def _offer_quantities(self) -> None:
        playback = self.lab.playback
        if playback.replay is None or playback.replay.agent is not playback.agent:
            return
        if self.lab.prober.replayed_point is not None:
            return
        experiment = playback.replay.agent.experiment
        if self.is_stale("brain", playback.replay, playback.selected_part, survives_restyle=True):
            self._offered = offered_quantities(experiment, playback.selected_part)
        offered = self._offered
        if self.is_stale("rows", offered, experiment.conditions.has_lesion, survives_restyle=True):
            sweeps = usual_sweeps(playback.replay)
            for place, each in enumerate(self.rows):
                each.offer(offered)
                each.show_sweep(sweeps[place] if place < len(sweeps) else None)

    def _mark(
        self, shown: tuple[ProbeResult, Measure] | None, point: tuple[float, ...] | None
    ) -> None:
        marks: list[Shape] = []
        words = f"{shown[0].note}. Click a point to replay it." if shown else ""
        if shown and point in shown[0].probe.points:
            result, measure = shown
            score = result.scores[measure.name][result.probe.points.index(point)]
            marks = [Dots([(*point, score)[:2]], "bad", 16.0, symbol="ring")]
            reading = f"{measure.label} {NOT_APPLICABLE if math.isnan(score) else rounded(score)}"
            words = f"With {result.probe.describe(point)}: {reading}. {words}"
        self.view.show_moving(marks)
        self.footnote.setText(words)

    def _start(self) -> None:
        self.lab.prober.probe([sweep for each in self.rows if (sweep := each.sweep())])

    def _replay(self, place: QPointF) -> None:
        self.lab.prober.replay_nearest(self.view.to_world(place))
