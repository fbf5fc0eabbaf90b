"""Two pinned brains in the same episodes, and other runs' curves for the fitness plot."""

from dataclasses import dataclass, replace

import numpy as np

from neurolab.analysis.pairing import PairedScore
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine.history import History
from neurolab.engine.replay import Replay, Subject
from neurolab.engine.simulator import Simulator
from neurolab.lab.background import Derived
from neurolab.lab.player import Player

MOST_OVERLAYS = 6


@dataclass(frozen=True, eq=False)
class Pair:
    """Both are in A's world, with A's fitness."""

    first: Subject
    second: Subject

    @property
    def difference(self) -> np.ndarray | None:
        """B's genes less A's, if the two have one layout."""
        ours, theirs = (subject.experiment.network.wiring for subject in (self.first, self.second))
        is_alike = ours.neurons == theirs.neurons and np.array_equal(ours.synapses, theirs.synapses)
        return self.second.genes - self.first.genes if is_alike else None


class Comparison:
    def __init__(self) -> None:
        self.pins: list[Subject | None] = [None, None]
        self.pair: Pair | None = None
        self.episode = 0
        self.player = Player()
        self.overlays: tuple[tuple[str, History], ...] = ()
        self._replays: Derived[list[Replay]] = Derived("pair")
        self._score: Derived[PairedScore] = Derived("paired-score")
        self._subjects: list[Subject] = []
        self._loaded: list[Replay] | None = None

    def pin(self, side: int, subject: Subject) -> None:
        """A brain for another kind of world takes the other pin's place too."""
        world = subject.experiment.world
        if world.lacks_episodes:
            raise NeurolabError("this network has no data to be compared on")
        if (other := self.pins[1 - side]) and not other.experiment.world.reads_like(world):
            self.pins[1 - side] = None
        self.pins[side] = subject
        first, second = self.pins
        self.pair = (
            Pair(_in_world_of(first, first), _in_world_of(first, second))
            if first and second
            else None
        )
        self.player.playing = True
        self.show_episode(0)

    def show_episode(self, episode: int) -> None:
        if self.pair:
            self.episode = episode % len(self.pair.first.episodes)
            self._subjects = [
                replace(each, episode=self.episode) for each in (self.pair.first, self.pair.second)
            ]

    def replays(self) -> list[Replay] | None:
        """Those of the episode before, until this one's are recorded."""
        if self.pair is None:
            self._loaded = None
            return None
        subjects = self._subjects
        replays = self._replays.get(
            (subjects,), lambda cancel: [Replay.of(each, cancel) for each in subjects]
        )
        if replays and replays is not self._loaded:
            self._loaded = replays
            self.player.load(
                max(len(replay.track) for replay in replays), subjects[0].experiment.world.playback
            )
        return self._loaded

    def score(self) -> PairedScore | None:
        if (pair := self.pair) is None:
            return None

        def work(cancel: Cancel) -> PairedScore:
            first, second = (
                each.simulator.score_each(
                    each.genes[None], each.episodes, cancel, each.held
                ).fitness[0]
                for each in (pair.first, pair.second)
            )
            return PairedScore.of(first, second)

        return self._score.get((pair,), work)

    def overlay(self, label: str, history: History) -> None:
        others = tuple(overlay for overlay in self.overlays if overlay[1] is not history)
        self.overlays = (*others, (label, history))[-MOST_OVERLAYS:]

    def overlays_for(self, world: str) -> tuple[tuple[str, History], ...]:
        return tuple(
            each for each in self.overlays if each[1].eras[0].experiment.world.kind == world
        )

    def clear_overlays(self) -> None:
        self.overlays = ()

    def tick(self, seconds: float) -> None:
        if (
            self._loaded
            and self._loaded[0].subject is self._subjects[0]
            and self._subjects[0].is_animated
        ):
            self.player.advance(seconds)
            if self.player.is_over:
                self.show_episode(self.episode + 1)

    def close(self) -> None:
        self._replays.close()
        self._score.close()


def _in_world_of(host: Subject, guest: Subject) -> Subject:
    simulator = Simulator(replace(host.experiment, brain=guest.experiment.brain))
    return replace(Subject.unseen(guest.label, simulator, guest.genes), held=guest.held)
