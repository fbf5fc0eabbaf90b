"""What is on show, and its replay."""

from dataclasses import replace
from functools import partial

from neurolab.lab.background import Background
from neurolab.lab.player import Player
from neurolab.lab.subject import Replay, Subject


class Stage:
    def __init__(self) -> None:
        self.player = Player()
        self.subject: Subject | None = None  # ahead of `replay` while that is being recorded
        self.replay: Replay | None = None
        self._recorder: Background[Replay] = Background("replay")
        self._rewind = True

    @property
    def busy(self) -> bool:
        return self._recorder.busy

    @property
    def episode_is_over(self) -> bool:
        return self.player.is_over and not self.busy

    def show(self, subject: Subject, rewind: bool = True) -> None:
        self._rewind = rewind or (self.busy and self._rewind)
        self.subject = subject
        self._recorder.start(partial(Replay.of, subject))

    def show_episode(self, episode: int) -> None:
        if self.subject:
            self.show(replace(self.subject, episode=episode % len(self.subject.episodes)))

    def tick(self, seconds: float) -> None:
        self.player.advance(seconds)
        if replay := self._recorder.take():
            self.replay = replay
            self.player.load(
                len(replay.track), replay.subject.experiment.world.playback, self._rewind
            )

    def close(self) -> None:
        self._recorder.close()
