"""The Play panel, in which the user plays a game against a brain."""

import math

from neurolab.engine.experiment import Experiment
from neurolab.engine.rivalry import roster_of
from neurolab.gui.panels.base import ViewControls
from neurolab.gui.panels.run.keyboard_panel import KeyboardPanel
from neurolab.gui.style import GAP
from neurolab.gui.views.scene_view import SceneView
from neurolab.gui.widgets.basic import Text, button, counter, padded, row
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.lab.human_match import HumanMatch, Opponent
from neurolab.worlds.capabilities import Flyable, Headline, MultiAgent


class PlayPanel(KeyboardPanel):
    """Lets the user play by keyboard, against the champion or any generation of the run."""

    title = "Play"
    about = "a match between you and a brain"
    control: HumanMatch

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return experiment.has_rivals and Flyable.of(experiment.world) is not None

    def build(self) -> None:
        self.take_keys_for(HumanMatch(self.lab))
        self.view = SceneView(self.theme, seconds_for_a_scene=math.inf)  # as in the Fly panel
        self.view.setAccessibleName("Your match")
        self.view.waiting_note = "Getting ready…"
        self.advice, self.tally = Text(wrap=True, elastic=True), Text(bold=True)
        self.tally.setContentsMargins(GAP, 0, GAP, 0)
        self.opponent, self.generation = ChoiceField({}, "Opponent"), counter("Its generation")
        self.opponent.edited.connect(self._choose)
        self.generation.valueChanged.connect(
            lambda number: self.control.choose("generation", number)
        )
        self.generation.editingFinished.connect(self.setFocus)
        another = button("New match", "Give up this match, and start another", self._next_match)
        choices = (Text("Against", faint=True), self.opponent, self.generation, self.speed, another)
        bar = row(self.advice, self.tally, *choices, grow=self.advice, margin=0)
        self.setLayout(padded(self.view, bar, grow=self.view))

    def view_controls(self) -> ViewControls:
        return {"opponent": self.opponent, "speed": self.speed}

    def close_down(self) -> None:
        self.control.close()

    def why_empty(self) -> str:
        if not self.suits(self.lab.document.experiment):
            return "This world is not a game that you can play against a brain. Volleyball is."
        reason = self.lab.document.experiment.why_not_runnable
        return super().why_empty() or (reason and f"This game cannot be played: {reason}")

    def refresh(self) -> None:
        control, lab = self.control, self.lab
        if self.is_stale("experiment", lab.document.preset, survives_restyle=True):
            control.leave()
        selected = lab.selection.selected
        if self.is_stale("timeline", selected, survives_restyle=True) and selected:
            control.choose("generation", selected)
        self.advance()
        self._show_choices()
        self.advice.setText(self._advice())
        won, lost = control.wins
        self.tally.setText(f"Won {won}, drawn {control.draws}, lost {lost}")
        if self.is_stale("view", control.yours, control.cursor.frame):
            self.view.show_replay(control.yours, control.cursor.frame, self._caption())
            self.view.hint = self.view.detail = ""
            self.view.headline = self._score()

    def _show_choices(self) -> None:
        control, length = self.control, self.lab.run.generations_done
        if self.is_stale("choices", control.choices, control.opponent):
            self.opponent.offer(control.choices)
            self.opponent.show_value(control.opponent)
        self.generation.setVisible(control.opponent == "generation")
        if not self.generation.hasFocus():
            self.generation.blockSignals(True)
            self.generation.setMaximum(max(length, 1))
            self.generation.setValue(control.generation)
            self.generation.blockSignals(False)

    def _caption(self) -> str:
        if self.control.yours is None:
            return ""
        side = roster_of(self.control.yours.agent.experiment).names[0]
        return f"You ({side}) against {self.control.opponent_name}"

    def _score(self) -> Headline | None:
        if (yours := self.control.yours) is None:
            return None
        frame = min(self.control.cursor.frame, len(yours.trajectory) - 1)
        score = MultiAgent.require(yours.agent.experiment.world).score_so_far(
            yours.trajectory, frame
        )
        return Headline(score, "") if score else None

    def _advice(self) -> str:
        if outcome := self.control.outcome:
            return f"{outcome.text[:1].upper()}{outcome.text[1:]}. Space starts another match."
        return self.keys_advice()

    def _choose(self, opponent: Opponent) -> None:
        self.control.choose(opponent)
        self.setFocus()

    def _next_match(self) -> None:
        self.prepare(1)
