"""What is on show, and its replay."""

from dataclasses import replace
from functools import partial

import numpy as np

from neurolab.brains.base import Element
from neurolab.engine.replay import Replay, Subject
from neurolab.engine.simulator import Scores
from neurolab.lab.background import Background, Derived
from neurolab.lab.player import Player

_SECONDS_FOR_A_CURVE = 0.15


class Stage:
    def __init__(self) -> None:
        self.player = Player()
        self.subject: Subject | None = None  # ahead of `replay` while that is being recorded
        self.replay: Replay | None = None
        self.selection: Element | None = None
        self._recorder: Background[Replay] = Background("replay")
        self._outcomes: Derived[Scores] = Derived("outcomes")
        self._rewind, self._at_end, self._repeats, self._wants_worst = True, False, False, False
        self._seconds_shown = 0.0

    @property
    def busy(self) -> bool:
        return self._recorder.busy or self._wants_worst

    @property
    def is_free(self) -> bool:
        """Whether what is on show has had its turn."""
        if self.busy or self.subject is None:
            return False
        return (
            self.player.is_over
            if self.subject.is_animated
            else self._seconds_shown > _SECONDS_FOR_A_CURVE
        )

    def show(self, subject: Subject, rewind: bool = True, at_end: bool = False) -> None:
        if self.subject and not subject.experiment.shares_genomes_with(self.subject.experiment):
            self.selection = None
        self._rewind = subject.is_animated and (rewind or (self._recorder.busy and self._rewind))
        self.subject, self._at_end, self._seconds_shown = subject, at_end, 0.0
        self._repeats, self._wants_worst = self._repeats and not rewind, False
        self._recorder.start(partial(Replay.of, subject))

    def select(self, element: Element | None) -> None:
        if (
            self.replay
            and self.subject
            and self.replay.subject.experiment.shares_genomes_with(self.subject.experiment)
        ):
            self.selection = element

    def show_episode(self, episode: int) -> None:
        """One that the user picked, which then repeats."""
        if self.subject and self.subject.is_animated:
            self.show(replace(self.subject, episode=episode % len(self.subject.episodes), pokes=()))
            self._repeats = True

    def show_worst_episode(self) -> None:
        self._wants_worst = self.subject is not None and self.subject.is_animated

    def go_on(self, to_next_episode: bool) -> None:
        """After an episode has had its turn."""
        if self.subject and self.subject.is_animated:
            repeats = self._repeats
            self.show_episode(self.subject.episode + (to_next_episode and not repeats))
            self._repeats = repeats

    def poke(self, handle: int | None, x: float, y: float) -> None:
        """Replay the episode with the user's hand in it. No score is touched."""
        replay = self.replay
        if replay is None or self.busy:
            return
        subject, frame = replay.subject, self.player.frame
        pokes = subject.experiment.world.poked(replay.track, frame, handle, x, y)
        if not pokes or (pokes[0].frame > 0 and frame == self.player.last_frame):
            return
        earlier = [poke for poke in subject.pokes if poke.frame <= pokes[0].frame]
        self.show(
            replace(subject, pokes=(*earlier, *pokes), ghosts=np.empty((0, 0))),
            rewind=pokes[0].frame < frame,
        )
        self.player.playing = True

    def outcomes(self) -> Scores | None:
        """How the brain on show fares in each of its episodes. None until that is known."""
        subject = self.subject
        if subject is None or not subject.is_animated:
            return None
        return self._outcomes.get(
            (subject.simulator, subject.genes, subject.held, subject.episodes),
            lambda cancel: subject.simulator.score_each(
                subject.genes[None], subject.episodes, cancel, subject.held
            ),
        )

    def tick(self, seconds: float) -> None:
        self._seconds_shown += seconds
        if self._wants_worst and (outcomes := self.outcomes()):
            self.show_episode(int(outcomes.fitness[0].argmin()))
        if self.replay and self.replay.subject.is_animated:
            self.player.advance(seconds)
        if replay := self._recorder.take():
            self.replay = replay
            self.player.load(
                len(replay.track), replay.subject.experiment.world.playback, self._rewind
            )
            if self._at_end and replay.subject.is_animated:
                self.player.seek(self.player.last_frame)

    def close(self) -> None:
        self._recorder.close()
        self._outcomes.close()
