"""The World panel, which animates the episode and lets the user interact with it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from neurolab.brains.base import Element
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Replay
from neurolab.figures.shown_weights import learns
from neurolab.gui.panels.base import Panel
from neurolab.gui.style import MARGIN
from neurolab.gui.views.plots import Legend
from neurolab.gui.views.scene_editor import SceneEditor
from neurolab.gui.widgets.agent_bar import AgentBar
from neurolab.gui.widgets.basic import button, column, row
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.gui.widgets.playback_bar import PlaybackBar
from neurolab.lab.verdict import VerdictReader
from neurolab.worlds.capabilities import Drawable, Editable, Flyable, MultiAgent, Rewarded, Task

_ROOMY = 30  # lines of text; in a narrower panel, a button would hide who plays whom


class WorldPanel(Panel):
    """Shows the current episode, with its playback controls."""

    title = "World"
    about = "the brain at work"
    export_kinds = ("world",)

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Task.of(experiment.world) is not None

    def build(self) -> None:
        playback = self.lab.playback
        self.view = SceneEditor(self.theme)
        self.view.grabbed.connect(lambda: playback.cursor.seek(playback.cursor.frame))
        self.view.edited.connect(lambda *edit: self.lab.attempt(self._edit, *edit))
        self.view.drawn.connect(
            lambda *ends: self.lab.attempt(self.lab.settings.draw_line, *ends, self._brush)
        )
        self.view.picked.connect(lambda line: self.lab.attempt(self._pick, line))
        self._verdicts = VerdictReader(self.lab)
        self.playback_bar = PlaybackBar(self.theme, playback.cursor, playback.show_episode)
        self.playback_bar.menu.addAction("Play the Worst Start", playback.show_worst_episode)
        self.legend, self.brush = Legend(self.theme), ChoiceField({}, "What a click adds")
        self.brush.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._key_bar = QWidget()
        self.legend.setProperty("type_size", "small")
        keys = row(self.legend, self.brush, grow=self.legend)
        keys.setContentsMargins(MARGIN, MARGIN // 2, MARGIN, 0)
        self._key_bar.setLayout(keys)
        self._key_bar.hide()
        self.play = button(
            "Play It Yourself", "By keyboard (Ctrl+Y)", lambda: self.show_panel("Play")
        )
        self.agents = AgentBar(lambda at: self.lab.attempt(self.lab.selection.watch, at), self.play)
        bars = (self._key_bar, self.agents, self.playback_bar)
        self.setLayout(column(self.view, *bars, grow=self.view))

    def refresh(self) -> None:
        replay, frame = self.lab.playback.replay, self.lab.playback.cursor.frame
        self.playback_bar.refresh(replay)
        if (headline := self._verdicts.read().headline) != self.view.headline:
            self.view.headline = headline
            self.view.update()
        if replay and self.is_stale("agents", replay, self.width()):
            self.agents.present(replay.agent)
            experiment = replay.agent.experiment
            is_game = experiment.has_rivals and Flyable.of(experiment.world) is not None
            self.play.setVisible(is_game and self.width() > _ROOMY * self.fontMetrics().height())
        if replay and self.is_stale("picture", replay, frame, self.lab.playback.selected_part):
            self.view.show_replay(replay, frame, replay.agent.label)
            self._explain_picture(replay)
            self._show_actuators(replay, frame)
            self._show_agents(replay, frame)
            editable = Editable.of(replay.agent.experiment.world)
            self._show_key(editable.brushes if editable else ())
        editable = Editable.of(replay.agent.experiment.world) if replay else None
        self.view.draws_lines = editable is not None and editable.brush_draws_lines(self._brush)

    @property
    def _brush(self) -> int:
        return self.brush.currentData() or 0

    def _explain_picture(self, replay: Replay) -> None:
        """Say in the footer what the ghosts are, or what a click in the world would do."""
        view, agent = self.view, replay.agent
        if not (agent.is_animated and view.detail):
            return
        is_new = self.lab.document.preset.genes is None and not self.lab.run.has_begun
        if replay.ghosts.trajectories:
            view.detail += " · The faint ones are other brains"
        elif is_new and view.hint and Editable.of(agent.experiment.world):
            view.detail = view.hint
        elif view.hint and Rewarded.of(agent.experiment.world) and learns(agent.experiment):
            # Seeing a brain learn again is the point of such a world, so the hint stays on show.
            view.detail = view.detail if agent.pokes else view.hint

    def _show_actuators(self, replay: Replay, frame: int) -> None:
        """Make the actuators clickable, and highlight the one whose neuron is selected."""
        self.view.lines = self.view.picked_line = None
        drawable = Drawable.of(replay.agent.experiment.world)
        if drawable is None or not replay.agent.is_animated:
            return
        motors, part = _motor_neurons(replay), self.lab.playback.selected_part
        self.view.lines = drawable.actuator_lines(replay.trajectory, frame)
        self.view.picked_line = motors.index(part) if part in motors else None
        self.view.hint = "Click a muscle to select its neuron."

    def _show_agents(self, replay: Replay, frame: int) -> None:
        """Make the agents clickable, where the world says where they are."""
        world = MultiAgent.of(replay.agent.experiment.world) if replay.agent.is_animated else None
        if world and (lines := world.agent_lines(replay.trajectory, frame)) is not None:
            self.view.lines = lines
            self.view.hint = self.view.hint or "Click an agent to see its brain."

    def _pick(self, line: int | None) -> None:
        """Follow the agent that was clicked, or select the neuron of the actuator that was."""
        playback = self.lab.playback
        if playback.replay is None:
            return
        if playback.replay.agent.lineup is None:
            playback.select(None if line is None else _motor_neurons(playback.replay)[line])
        elif line is not None:
            self.lab.selection.watch(line)

    def _show_key(self, brushes: tuple[str, ...]) -> None:
        """Show the legend, and the choice of what the mouse draws, below the world's picture.

        There they have room to wrap.
        """
        key = self.view.scene.key if self.view.scene else ()
        self.view.shows_key = False
        if self.is_stale("key", key, brushes):
            self.legend.show_entries(key)
            self._key_bar.setVisible(bool(key or brushes))
        if self.is_stale("brushes", brushes, survives_restyle=True):
            self.brush.offer({at: f"Draw {name[:24]}" for at, name in enumerate(brushes)})
            self.brush.setVisible(bool(brushes))

    def _edit(self, handle: int | None, place: tuple[float, float] | None) -> None:
        agent = self.lab.playback.agent
        if agent and Editable.of(agent.experiment.world):
            self.lab.settings.edit_point(handle, place, self._brush)
        elif place:
            self.lab.playback.poke(handle, *place)


def _motor_neurons(replay: Replay) -> list[Element]:
    """Return each actuator's neuron. Every kind of brain names that neuron after it."""
    experiment = replay.agent.experiment
    neurons = experiment.network.wiring.neurons
    return [Element("neuron", neurons.index(name)) for name in experiment.world.ports.actuators]
