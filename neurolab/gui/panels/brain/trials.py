"""The Trials panel, which lists a world's trials and overlays the brain's paths in them."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from neurolab.analysis.trial_scores import (
    TrialPaths,
    TrialScores,
    set_of,
    trial_episodes,
    trials_in,
)
from neurolab.core.shapes import Dots, Line
from neurolab.core.trials import value_text
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Agent, Replay
from neurolab.figures.axes import finite_points
from neurolab.figures.exports.trials import PathChoices
from neurolab.figures.trials import paths_note, paths_scene
from neurolab.gui.panels.base import Panel, ViewControls
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.views.plots import Legend
from neurolab.gui.widgets.arranging import ChartFrame, ControlRow, phrase
from neurolab.gui.widgets.basic import Text, column, padded, row
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.gui.widgets.tables import DataColumn, DataTable
from neurolab.lab.jobs import BackgroundValue
from neurolab.worlds.capabilities import HasTrials

_NO_TRIALS = "This world lists no trials. A world of your own can: see Trials in the manual."


class TrialsBasedPanel(Panel):
    """A base for panels that need an episode in a world that lists its trials."""

    needs_episode = True

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return HasTrials.of(experiment.world) is not None

    def why_empty(self) -> str:
        replay = self.lab.playback.replay
        if replay and not self.suits(replay.agent.experiment):
            return _NO_TRIALS
        return super().why_empty()


class TrialsPanel(TrialsBasedPanel):
    """Lists the trials with the shown brain's scores, above a chart of its paths in them.

    Choosing a row plays that trial.
    """

    title = "Trials"
    about = "each trial's score and path"
    export_kinds = ("trials",)

    def build(self) -> None:
        self._paths: BackgroundValue[TrialPaths] = BackgroundValue("trial-paths")
        self._drawn: Replay | None = None
        self.which = ChoiceField({}, "Trials listed")
        self.which.edited.connect(lambda which: self.lab.attempt(self._play_set, which))
        self.summary = Text(faint=True, wrap=True, elastic=True, size="small")
        self.table = DataTable("Trials", "Scoring…")
        self.table.chosen.connect(self.lab.playback.show_episode)  # the first round is in order
        self.overlay = ChoiceField({}, "Trials overlaid")
        self.colour = ChoiceField({}, "Variable that colours the paths")
        self.up, self.across = ChoiceField({}, "Quantity up"), ChoiceField({}, "Quantity across")
        self.view, self.legend = PlotView(self.theme, "Paths of the trials"), Legend(self.theme)
        self.legend.setProperty("type_size", "small")
        overlay, colour, against = (
            Text(words, faint=True) for words in ("Overlay", "Colour by", "against")
        )
        controls = [
            ControlRow(phrase(overlay, self.overlay), phrase(colour, self.colour)),
            ControlRow(self.up, phrase(against, self.across)),
        ]
        listing, parts = QWidget(), QSplitter(Qt.Orientation.Vertical)
        top = row(self.which, self.summary, grow=self.summary, margin=0)
        listing.setLayout(padded(top, self.table, grow=self.table))
        parts.addWidget(listing)
        parts.addWidget(ChartFrame(controls, self.view, [self.legend]))
        parts.setSizes([200, 340])
        self.setLayout(column(parts))

    def view_controls(self) -> ViewControls:
        return {
            "overlay": self.overlay,
            "colour": self.colour,
            "across": self.across,
            "up": self.up,
        }

    def refresh(self) -> None:
        playback = self.lab.playback
        if (replay := playback.replay) is None or replay.agent is not playback.agent:
            return
        agent = replay.agent
        if self.is_stale("plan", trials_in(agent)[0], survives_restyle=True):
            self._offer_variables(agent)
        self._list_scores(agent)
        self._draw_paths(replay)

    def export_choices(self) -> dict[str, object]:
        if self._drawn is None or self._drawn is not self.lab.playback.replay:
            return {}  # the panel is hidden, and its choices may be of another world
        fields = (self.colour, self.across, self.up, self.overlay)
        return {"trials": PathChoices(*(each.currentData() or "" for each in fields))}

    def close_down(self) -> None:
        self._paths.close()

    def _offer_variables(self, agent: Agent) -> None:
        plan = trials_in(agent)[0]
        self.which.offer({"training": "Training", "test": "Test"})
        self.which.setVisible(bool(plan.test))
        self.colour.offer({name: name for name in plan.variables})
        self.overlay.offer({"": "all trials"} | {name: f"every {name}" for name in plan.variables})

    def _list_scores(self, agent: Agent) -> None:
        outcomes = self.lab.playback.outcomes()
        if outcomes is None:
            return
        if self.is_stale("scores", outcomes):
            scores = TrialScores.of(agent, outcomes)
            self.which.show_value(set_of(agent))
            self.summary.setText(scores.note)
            self.table.present(_columns(scores))
        if self.is_stale("row", outcomes, agent.episode):
            self.table.select(agent.episode % self.table.model().rowCount())

    def _draw_paths(self, replay: Replay) -> None:
        agent, varying = replay.agent, self.overlay.currentData() or ""
        choice = (varying, agent.episode if varying else 0)
        paths = self._paths.get(
            (agent.evaluator, agent.identity, agent.episodes, choice),
            partial(TrialPaths.of, agent, only_varying=varying),
        )
        if paths is None:
            return
        if self.is_stale("quantities", paths.quantities, survives_restyle=True):
            for field, name in zip((self.across, self.up), paths.usual_axes, strict=True):
                field.offer({each: each for each in paths.quantities})
                field.show_value(name)
        variable, axes = (
            self.colour.currentData(),
            (self.across.currentData(), self.up.currentData()),
        )
        if self.is_stale("paths", paths, variable, axes):
            scene = paths_scene(paths, variable, axes)
            self.view.present(scene, paths_note(paths))
            self.legend.show_entries(scene.key)
        self._drawn, frame = replay, self.lab.playback.cursor.frame
        if self.is_stale("cursor", paths, replay, axes, frame):
            path = paths.path(replay.trajectory, axes)
            here = finite_points(path[frame : frame + 1])
            self.view.show_moving([Line(finite_points(path), "text", 2.0), Dots(here, "text", 8.0)])

    def _play_set(self, which: str) -> None:
        if agent := self.lab.playback.agent:
            episodes, is_test = trial_episodes(agent.evaluator, which), which == "test"
            self.lab.selection.show_brain(
                replace(agent, episodes=episodes, episode=0, pokes=(), is_unseen=is_test)
            )


def _columns(scores: TrialScores) -> list[DataColumn]:
    def of_variable(name: str, values: list[object]) -> DataColumn:
        return DataColumn(name, np.array(values), lambda at: value_text(scores.values[name][at]))

    variables = [of_variable(name, values) for name, values in scores.values.items()]
    return variables + [DataColumn(name, values) for name, values in scores.scores.items()]
