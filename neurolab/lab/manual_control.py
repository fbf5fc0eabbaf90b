"""Flying by hand against a brain, from the same start and through the same kernels."""

from dataclasses import replace

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.replay import Agent, Replay
from neurolab.engine.tape import tape_evaluator
from neurolab.files.bundled import bundled_presets
from neurolab.files.library import load
from neurolab.lab.lab import Lab
from neurolab.lab.time_cursor import TimeCursor
from neurolab.worlds.base import World
from neurolab.worlds.capabilities import Flyable


class ManualControl:
    """Lets the user fly an episode with the keyboard.

    Whenever the pressed keys change, the whole episode is simulated again, as if those keys stayed
    pressed until its end.
    """

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self.cursor = TimeCursor()
        self.cursor.speed = 0.5
        self.keys: set[str] = set()
        self.yours: Replay | None = None
        self.rival: Replay | None = None
        self.wins = [0, 0]  # yours, and the brain's
        self._tape = np.empty((0, 0), np.float32)
        self._is_counted = False

    @property
    def is_over(self) -> bool:
        return self.yours is not None and self.cursor.frame >= len(self.yours.trajectory) - 1

    def prepare(self, episode: int) -> None:
        """Set up a flight against the champion, or alone if there is no brain to fly against."""
        experiment = self._lab.document.experiment
        Flyable.require(experiment.world)
        if reason := experiment.world.why_not_runnable:
            raise NeurolabError(reason)
        rival = self._rival()
        experiment = rival.experiment if rival else experiment
        evaluator = tape_evaluator(experiment)
        you = Agent.unseen("You", evaluator, self._new_tape(experiment.world))
        if rival:
            rival = replace(rival, episode=episode % len(rival.episodes))
            you = replace(rival, label="You", evaluator=evaluator, genes=you.genes, held={})
        self.rival = Replay.of(rival, Cancel()) if rival else None
        self._begin(replace(you, episode=episode % len(you.episodes)))

    def leave(self) -> None:
        self.yours = self.rival = None
        self.wins, self.cursor.playing = [0, 0], False

    def tick(self, seconds: float) -> None:
        if not (self.yours and self.cursor.playing):
            return
        if not self.is_over:
            world, frame = self.yours.agent.experiment.world, self.cursor.frame
            actions = Flyable.require(world).keyboard_controls.actions(self.keys, world.ports)
            if not np.array_equal(actions, self._tape[frame]):
                self._tape[frame:] = actions
                self.cursor.playing = False  # playback stays paused if the world's code fails
                self.yours = Replay.of(self.yours.agent, Cancel())
                self.cursor.playing = True
        self.cursor.advance(seconds)
        if self.is_over and not self._is_counted:
            self._is_counted = True
            self._count_result()
        if self.is_over and self.cursor.frame >= len((self.rival or self.yours).trajectory) - 1:
            self.cursor.playing = False

    def _new_tape(self, world: World) -> np.ndarray:
        """Start a recording in which no key is pressed, and return it as a genome."""
        self._tape = np.zeros((world.steps + 1, len(world.ports.actuators)), np.float32)
        self._tape[:] = Flyable.require(world).keyboard_controls.actions((), world.ports)
        return self._tape.reshape(-1)

    def _begin(self, you: Agent) -> None:
        """Show the first frame of the user's episode, and wait for a key."""
        world = you.experiment.world
        self.yours, self._is_counted = Replay.of(you, Cancel()), False
        self.cursor.load(world.steps + 1, world.replay_speed)
        self.cursor.playing = False

    def _count_result(self) -> None:
        if self.yours and self.rival:
            you_won = self.yours.trajectory.fitness > self.rival.trajectory.fitness
            self.wins[0 if you_won else 1] += 1

    def _rival(self) -> Agent | None:
        """Return the run's champion, or else the preset's brain, or else a bundled champion."""
        lab, experiment = self._lab, self._lab.document.experiment
        if lab.run.evolution and lab.run.champion:
            return Agent.unseen("The champion", lab.run.evolution.evaluator, lab.run.champion.genes)
        bundled = bundled_presets().get(f"{experiment.world.kind}-champion")
        preset = (
            load(bundled) if bundled and lab.document.preset.genes is None else lab.document.preset
        )
        if preset.genes is not None:
            evaluator = evaluator_for(preset.experiment.under_rules_of(experiment))
            return replace(Agent.unseen(preset.title, evaluator, preset.genes), held=preset.held)
        return None
