"""Two pinned brains in the same episodes, and other runs' curves for the fitness plot."""

from dataclasses import dataclass, replace

import numpy as np

from neurolab.analysis.pairing import PairedScore
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import History
from neurolab.engine.repeats import find_repeats
from neurolab.engine.replay import Agent, Replay
from neurolab.lab.jobs import BackgroundValue
from neurolab.lab.part import LabPart
from neurolab.lab.time_cursor import TimeCursor
from neurolab.worlds.capabilities import Programmed, Task

MOST_OVERLAYS = 6


@dataclass(frozen=True, eq=False)
class Pair:
    """Two pinned brains, A and B. Both run in A's world, with A's fitness."""

    first: Agent
    second: Agent

    @property
    def difference(self) -> np.ndarray | None:
        """B's genes minus A's, or None if the two genomes have different layouts."""
        ours, theirs = (agent.experiment.network.wiring for agent in (self.first, self.second))
        is_alike = ours.matches(theirs) and len(self.first.genes) == len(self.second.genes)
        return self.second.genes - self.first.genes if is_alike else None


class Comparison(LabPart):
    """Holds two brains that the user pinned to compare, and scores them on the same episodes.

    It also holds the other runs whose curves are overlaid on the fitness plot.
    """

    def __init__(self) -> None:
        self.pins: list[Agent | None] = [None, None]
        self.pair: Pair | None = None
        self.episode = 0
        self.cursor = TimeCursor()
        self.overlays: tuple[tuple[str, History], ...] = ()
        self._replays: BackgroundValue[list[Replay]] = BackgroundValue("pair")
        self._score: BackgroundValue[PairedScore] = BackgroundValue("paired-score")
        self._agents: list[Agent] = []
        self._loaded: list[Replay] | None = None

    def pin(self, side: int, agent: Agent) -> None:
        """Pin a brain as A (side 0) or B (side 1). Unpin the other if its world is incompatible."""
        world = agent.experiment.world
        if (task := Task.of(world)) and task.lacks_episodes:
            raise NeurolabError("this network has no data to be compared on")
        if (other := self.pins[1 - side]) and not other.experiment.world.reads_like(world):
            self.pins[1 - side] = None
        self.pins[side] = agent
        first, second = self.pins
        self.pair = (
            Pair(_in_world_of(first, first), _in_world_of(first, second))
            if first and second
            else None
        )
        self.cursor.playing = True
        self.show_episode(0)

    def renew(self) -> None:
        """Give each pinned brain a new evaluator if the user now trusts its world's code."""
        for side, agent in enumerate(self.pins):
            if agent and (world := Programmed.of(agent.experiment.world)) and world.is_trusted:
                self.pin(side, agent.under(evaluator_for(agent.experiment), anew=True))

    def show_episode(self, episode: int) -> None:
        if self.pair:
            self.episode = episode % len(self.pair.first.episodes)
            self._agents = [
                replace(each, episode=self.episode) for each in (self.pair.first, self.pair.second)
            ]

    def replays(self) -> list[Replay] | None:
        """Return the pair's replays. Until an episode is recorded, return the previous ones."""
        if self.pair is None:
            self._loaded = None
            return None
        agents = self._agents
        replays = self._replays.get(
            (agents,), lambda cancel: [Replay.of(each, cancel) for each in agents]
        )
        if replays and replays is not self._loaded:
            self._loaded = replays
            self.cursor.load(
                max(len(replay.trajectory) for replay in replays),
                agents[0].experiment.world.replay_speed,
            )
        return self._loaded

    def score(self) -> PairedScore | None:
        pair = self.pair
        if pair is None or pair.first.evaluator.why_not_runnable:
            return None

        def work(cancel: Cancel) -> PairedScore:
            first, second = (
                each.evaluator.score_each(
                    each.genes[None], each.episodes, cancel, each.held
                ).fitness[0]
                for each in (pair.first, pair.second)
            )
            found = [
                find_repeats(each.evaluator, each.genes, cancel=cancel, held=each.held)
                for each in (pair.first, pair.second)
            ]
            # If either brain meets new episodes, then the comparison does.
            repeats = [each for each in found if each]
            most_varied = max(repeats, key=lambda each: each.different) if all(found) else None
            return PairedScore.of(first, second, most_varied)

        return self._score.get((pair,), work)

    def overlay(self, label: str, history: History) -> None:
        others = tuple(overlay for overlay in self.overlays if overlay[1] is not history)
        self.overlays = (*others, (label, history))[-MOST_OVERLAYS:]

    def overlays_for(self, experiment: Experiment) -> tuple[tuple[str, History], ...]:
        """Return the overlaid runs of this experiment's task, labelled if their fitness differs."""
        shown = []
        for label, history in self.overlays:
            theirs = history.eras[-1].experiment
            if (theirs.world.kind, theirs.world.title) == (
                experiment.world.kind,
                experiment.world.title,
            ):
                note = "" if theirs.fitness == experiment.fitness else " (another fitness)"
                shown.append((label + note, history))
        return tuple(shown)

    def clear_overlays(self) -> None:
        self.overlays = ()

    def tick(self, seconds: float) -> None:
        if (
            self._loaded
            and self._loaded[0].agent is self._agents[0]
            and self._agents[0].is_animated
        ):
            self.cursor.advance(seconds)
            if self.cursor.is_over:
                self.show_episode(self.episode + 1)

    def close(self) -> None:
        self._replays.close()
        self._score.close()


def _in_world_of(host: Agent, guest: Agent) -> Agent:
    evaluator = evaluator_for(replace(host.experiment, brain=guest.experiment.brain))
    return replace(Agent.unseen(guest.label, evaluator, guest.genes), held=guest.held)
