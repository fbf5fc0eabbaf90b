"""A person's match against a brain, played through the same kernels as any other."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Outcome
from neurolab.engine.lineups import Lineup, Player, opponents_in_words
from neurolab.engine.replay import Agent
from neurolab.engine.rivalry import roster_of
from neurolab.engine.tape import tape_evaluator
from neurolab.engine.tournament import player_of
from neurolab.lab.jobs import BackgroundValue
from neurolab.lab.lab import Lab
from neurolab.lab.manual_control import ManualControl
from neurolab.worlds.capabilities import Task

Opponent = Literal["champion", "generation", "shown", "scripted"]
_TITLES: dict[Opponent, str] = {
    "champion": "The champion",
    "generation": "A generation",
    "shown": "The brain on show",
    "scripted": "The scripted player",
}
_SECONDS_TO_WAIT = 0.02  # long enough to fetch a stored champion within the frame


class HumanMatch(ManualControl):
    """Lets the user play the world's first name by keyboard, against the opponent they choose.

    A match that has begun keeps its opponent, even if the run finds a better champion meanwhile.
    """

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.cursor.speed = 1.0
        self.opponent: Opponent = "champion"
        self.generation = 1
        self.draws = 0
        self._episode = 0
        self._lineup: Lineup | None = None
        self._fetched: BackgroundValue[Lineup] = BackgroundValue("opponent")

    @property
    def choices(self) -> dict[Opponent, str]:
        """The opponents that there are, with their titles."""
        lab = self._lab
        lacks = {"generation": not lab.run.history, "scripted": not self._world_has_script}
        return {each: title for each, title in _TITLES.items() if not lacks.get(each)}

    @property
    def opponent_name(self) -> str:
        return opponents_in_words([self._lineup]) if self._lineup else ""

    @property
    def outcome(self) -> Outcome | None:
        """How the match ended for the user, or None while it goes on."""
        if not (self.yours and self.is_over):
            return None
        task = Task.require(self.yours.agent.experiment.world)
        return task.outcome(self.yours.trajectory.results)

    def choose(self, opponent: Opponent, generation: int | None = None) -> None:
        """Give up the match, and start a new tally against another opponent."""
        self.opponent, self.generation = opponent, generation or self.generation
        self.leave()

    def leave(self) -> None:
        super().leave()
        self.draws, self._lineup = 0, None

    def prepare(self, episode: int) -> None:
        """Give up the match. The next `tick` sets up another, from the start with this number."""
        self._episode, self.yours, self._lineup = episode, None, None
        self.cursor.playing = False

    def tick(self, seconds: float) -> None:
        has_begun = self.yours is not None and (self.cursor.playing or self.cursor.frame > 0)
        if not has_begun and (lineup := self._wanted_lineup()) and lineup is not self._lineup:
            self._lineup = lineup
            experiment = self._lab.document.experiment.against([lineup])
            you = Agent.unseen("You", tape_evaluator(experiment), self._new_tape(experiment.world))
            self._begin(replace(you, episode=self._episode % len(you.episodes)))
        super().tick(seconds)

    def close(self) -> None:
        self._fetched.close()

    def _count_result(self) -> None:
        good = self.outcome.good if self.outcome else None
        if good is None:
            self.draws += 1
        else:
            self.wins[0 if good else 1] += 1

    @property
    def _world_has_script(self) -> bool:
        return self._lab.document.experiment.world.pilot is not None

    def _wanted_lineup(self) -> Lineup | None:
        """Return who is to play the next match, or None while they are being fetched."""
        lab = self._lab
        experiment, history, shown = lab.document.experiment, lab.run.history, lab.playback.agent
        if self.opponent not in self.choices:
            self.opponent = "champion"
        roster, champion = roster_of(experiment), lab.run.champion
        number = self.generation if self.opponent == "generation" else None
        if self.opponent == "champion" and champion:
            number = champion.generation
        fetch: Callable[[Cancel], list[Player]]
        if history and number:
            key: object = history
            past = min(number, len(history))

            def fetch(cancel: Cancel) -> list[Player]:
                return [player_of(history, past, name) for name in roster.names]
        else:
            key = shown.identity if shown and self.opponent == "shown" else lab.document.preset

            def fetch(cancel: Cancel) -> list[Player]:
                return self._players_outside_run(shown)

        return self._fetched.get(
            (experiment, key, (self.opponent, number)),
            lambda cancel: Lineup.of(roster, 0, fetch(cancel)),
            _SECONDS_TO_WAIT,
        )

    def _players_outside_run(self, shown: Agent | None) -> list[Player]:
        """Return a player for each name: the script, the brain on show, or a saved champion."""
        roster = roster_of(self._lab.document.experiment)
        if self.opponent == "scripted":
            return [Player.scripted()] * len(roster.names)
        brain = (self._rival() if self.opponent == "champion" else None) or shown
        if brain is None:
            raise NeurolabError("there is no brain to play against yet")
        label = "a random brain" if brain.is_placeholder else brain.label
        own = Player.of(label, brain.experiment, brain.genes, brain.held)
        if roster.self_play or brain.lineup is None:
            return [own] * len(roster.names)
        return [each or own for each in brain.lineup.players]
