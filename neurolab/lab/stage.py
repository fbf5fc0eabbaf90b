"""What is on show, and its replay."""

from dataclasses import replace
from functools import partial

from neurolab.lab.background import Background
from neurolab.lab.player import Player
from neurolab.lab.subject import Replay, Subject

_SECONDS_FOR_A_CURVE = 0.15


class Stage:
    def __init__(self) -> None:
        self.player = Player()
        self.subject: Subject | None = None  # ahead of `replay` while that is being recorded
        self.replay: Replay | None = None
        self._recorder: Background[Replay] = Background("replay")
        self._rewind = True
        self._seconds_shown = 0.0

    @property
    def busy(self) -> bool:
        return self._recorder.busy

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

    def show(self, subject: Subject, rewind: bool = True) -> None:
        self._rewind = subject.is_animated and (rewind or (self.busy and self._rewind))
        self.subject, self._seconds_shown = subject, 0.0
        self._recorder.start(partial(Replay.of, subject))

    def show_episode(self, episode: int) -> None:
        if self.subject and self.subject.is_animated:
            self.show(replace(self.subject, episode=episode % len(self.subject.episodes)))

    def tick(self, seconds: float) -> None:
        self._seconds_shown += seconds
        if self.replay and self.replay.subject.is_animated:
            self.player.advance(seconds)
        if replay := self._recorder.take():
            self.replay = replay
            self.player.load(
                len(replay.track), replay.subject.experiment.world.playback, self._rewind
            )

    def close(self) -> None:
        self._recorder.close()
