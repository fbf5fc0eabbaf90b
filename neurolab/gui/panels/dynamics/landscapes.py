"""The Landscapes panel, which maps a neuron's steady state against two sensors."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from neurolab.analysis.brain_dynamics import NO_DYNAMICS, Dynamics
from neurolab.core.errors import NeurolabError
from neurolab.engine.experiment import Experiment
from neurolab.engine.viewpoints import population_name
from neurolab.figures.shown_weights import learns
from neurolab.figures.state_scenes import landscape_map
from neurolab.gui.panels.base import Panel
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.views.plots import Legend
from neurolab.gui.widgets.arranging import ChartFrame, ControlRow, phrase
from neurolab.gui.widgets.basic import Text, button, column
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.lab.analyses.landscapes import COUNT, Survey, as_name, generations_of, seeds_of
from neurolab.worlds.capabilities import Task

_HINT = "Press Generations or Seeds to map where this neuron rests, for six brains."
_AT_BIRTH = "These maps use the weights at birth, before any learning."


class _Maps(QWidget):
    """Arranges the maps in as many columns as makes each of them most nearly square."""

    def __init__(self, views: list[PlotView]) -> None:
        super().__init__()
        self._views = views
        for view in views:
            view.setMinimumSize(0, 0)
            view.setParent(self)
        self.invitation = Text(_HINT, faint=True, wrap=True)
        self.invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.invitation.setParent(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invitation.setGeometry(self.rect())
        columns = max(
            (each for each in range(1, COUNT + 1) if COUNT % each == 0),
            key=lambda each: min(self.width() / each, self.height() * each / COUNT),
        )
        width, height = self.width() // columns, self.height() * columns // COUNT
        for index, view in enumerate(self._views):
            view.setGeometry(index % columns * width, index // columns * height, width, height)


class LandscapesPanel(Panel):
    """Shows one neuron's steady-state map for six generations, or for six seeds."""

    title = "Landscapes"
    runs_brain = True
    about = "where a neuron rests, for any input"

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Task.of(experiment.world) is not None and Dynamics.exists_for(experiment)

    def build(self) -> None:
        self.neuron = ChoiceField({}, "Neuron shown")
        self.sensors = [ChoiceField({}, f"Sensor {way}") for way in ("across", "up")]
        self.generations = button(
            "Generations", "Six of this run's", partial(self.lab.attempt, self._start, False)
        )
        self.seeds = button(
            "Seeds",
            "Evolve seeds 1 to 6, and draw their champions",
            partial(self.lab.attempt, self._start, True),
        )
        self.stop = button("Stop", "Keep those that are drawn", self.lab.landscapes.stop)
        self.views = [PlotView(self.theme, f"Landscape {i + 1}") for i in range(COUNT)]
        self.legend = Legend(self.theme)
        self.footnote = Text(faint=True, wrap=True, size="small")
        for part in (*self.views, self.legend):
            part.setProperty("type_size", "small")
        controls = ControlRow(
            self.neuron,
            phrase(Text("over", faint=True), *self.sensors),
            phrase(self.generations, self.seeds, self.stop),
        )
        self._maps = _Maps(self.views)
        self.setLayout(column(ChartFrame([controls], self._maps, [self.footnote, self.legend])))

    def refresh(self) -> None:
        landscapes, replay = self.lab.landscapes, self.lab.playback.replay
        if replay:
            wiring = replay.agent.experiment.network.wiring
            world = replay.agent.experiment.world
            if self.is_stale("choices", wiring.neurons, world.ports, survives_restyle=True):
                self.neuron.offer(dict(enumerate(wiring.neurons)))
                self.neuron.show_value(len(wiring.sensory))
                for field, sensor in zip(self.sensors, world.default_plot_sensors, strict=True):
                    field.offer(dict(enumerate(world.ports.sensors)))
                    field.show_value(min(sensor, len(world.ports.sensors) - 1))
        self.stop.setVisible(landscapes.busy)
        found, survey = landscapes.found[:], landscapes.survey
        if not self.is_stale("maps", survey, len(found), landscapes.busy):
            return
        self.legend.show_entries(())
        self.footnote.setText(_AT_BIRTH if found and learns(self.lab.document.experiment) else "")
        self._maps.invitation.setVisible(not (found or landscapes.busy))
        for index, view in enumerate(self.views):
            if survey and index < len(found):
                label, landscape = found[index]
                scene = landscape_map(landscape, survey.ranges, survey.names[:2], survey.names[2])
                view.present(scene, label)
                self.legend.show_entries(scene.key)
            else:
                view.present(None, "Working…" if landscapes.busy and index == len(found) else "")

    def _start(self, of_seeds: bool) -> None:
        lab = self.lab
        if lab.playback.replay is None or lab.analysis.dynamics is None:
            raise NeurolabError(NO_DYNAMICS)
        sensors = (self.sensors[0].currentData(), self.sensors[1].currentData())
        survey = Survey.around(lab.playback.replay, sensors, self.neuron.currentData())
        if not lab.playback.replay.agent.experiment.shares_genomes_with(lab.document.experiment):
            raise NeurolabError("the brain on show is not of these settings")
        experiment = lab.document.experiment
        agents = seeds_of(experiment) if of_seeds else generations_of(lab.run.history)
        name = population_name(lab.playback.replay.agent, experiment)
        lab.landscapes.start(survey, as_name(agents, name))
