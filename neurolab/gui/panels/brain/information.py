"""The Information panel, which plots what the neurons tell about a trial variable over time."""

import numpy as np
from PySide6.QtCore import QPointF

from neurolab.analysis.information import Information
from neurolab.core.shapes import Line
from neurolab.figures.exports.trials import InformationChoices
from neurolab.figures.trials import information_scene
from neurolab.gui.panels.base import ViewControls
from neurolab.gui.panels.brain.job_button import JobButton
from neurolab.gui.panels.brain.trials import TrialsBasedPanel
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.views.plots import Legend
from neurolab.gui.widgets.arranging import ChartFrame, ControlRow, phrase
from neurolab.gui.widgets.basic import Text, column
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.worlds.capabilities import HasTrials

_HINT = "Choose a variable of the trials, and press Measure to see which neurons know it, and when."


class InformationPanel(TrialsBasedPanel):
    """Plots the bits that each neuron, or each pair, holds about a variable of the trials.

    The chart shows the time cursor, and a click moves it.
    """

    title = "Information"
    about = "which neurons know about the trial, and when"
    export_kinds = ("information",)

    def build(self) -> None:
        lab = self.lab
        self.variable = ChoiceField({}, "Variable asked about")
        self.variable.edited.connect(lambda: lab.attempt(self._measure))
        self.sources = ChoiceField({"neurons": "each neuron", "pairs": "each pair"}, "Curves shown")
        tip = "Play every trial, and estimate the information"
        self.job = JobButton(lab, lab.prober.measuring, "Measure", tip, self._measure)
        self.view, self.legend = PlotView(self.theme, "Information"), Legend(self.theme)
        self.view.clicked.connect(self._seek)
        self.legend.setProperty("type_size", "small")
        self.footnote = Text(faint=True, wrap=True, elastic=True, size="small")
        about, within = Text("About", faint=True), Text("in", faint=True)
        controls = ControlRow(phrase(about, self.variable), phrase(within, self.sources), self.job)
        self.setLayout(column(ChartFrame([controls], self.view, [self.legend, self.footnote])))

    def view_controls(self) -> ViewControls:
        return {"variable": self.variable, "sources": self.sources}

    def refresh(self) -> None:
        prober, playback = self.lab.prober, self.lab.playback
        if playback.replay is None:
            return
        world = HasTrials.require(playback.replay.agent.experiment.world)
        if self.is_stale("variables", world.trial_plan.variables, survives_restyle=True):
            self.variable.offer({name: name for name in world.trial_plan.variables})
        self.job.refresh()
        found, of_pairs = prober.information, self.sources.currentData() == "pairs"
        caption = prober.label_for(found.agent) if found else _HINT
        if self.is_stale("chart", found, of_pairs, caption):
            scene = information_scene(found, of_pairs) if found else None
            self.view.present(scene, caption)
            self.legend.show_entries(scene.key if scene else ())
        time = playback.cursor.frame * world.ports.time_step
        if self.is_stale("cursor", found, of_pairs, time):
            line = [Line([(time, 0), (time, 1.06 * found.entropy)], "text")] if found else []
            self.view.show_moving(line)
            self.footnote.setText(_reading(found, of_pairs, time) if found else "")

    def export_choices(self) -> dict[str, object]:
        variable = self.variable.currentData() if self.isVisible() else None
        return {"information": InformationChoices(self.lab.prober.information, variable)}

    def _measure(self) -> None:
        self.lab.prober.measure_information(self.variable.currentData())

    def _seek(self, place: QPointF) -> None:
        if replay := self.lab.playback.replay:
            step = replay.agent.experiment.world.ports.time_step
            self.lab.playback.cursor.seek(round(self.view.to_world(place)[0] / step))


def _reading(found: Information, of_pairs: bool, time: float) -> str:
    """Name the neuron or pair that tells most at the cursor, and say what was measured."""
    moment = np.abs(found.times - time).argmin()
    if not (names := found.pairs if of_pairs else found.neurons):
        return f"{found.note}."
    name = max(names, key=lambda each: found.bits[each][moment])
    bits, shuffled = found.bits[name][moment], found.shuffled[name][moment]
    most = f"{name} tells {bits:.2f} of {found.entropy:.2f} bits ({shuffled:.2f} if shuffled)"
    return f"At the cursor, {most if bits > shuffled else 'none is above chance'}. {found.note}."
