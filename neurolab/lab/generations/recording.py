"""The individuals that the grid shows, each recorded in the generation's first episode."""

import time
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.shapes import Outcome, Scene
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.engine.episodes import Episodes
from neurolab.engine.generation import Generation
from neurolab.engine.replay import Agent, Replay
from neurolab.worlds.base import World
from neurolab.worlds.capabilities import Miniature

MAX_TILES = 150
MAX_FRAMES = 3000
RECORDING_SECONDS = 5.0  # individuals that are not recorded by then show their genes
_AT_ONCE = 10


@dataclass(frozen=True, eq=False)
class Recording:
    """One episode for each individual of a generation, or for evenly spaced ranks of it."""

    generation: Generation
    ranks: list[int]
    trajectories: list[Trajectory]  # for the first ranks, as many as there was time to record

    @classmethod
    def of(cls, generation: Generation, cancel: Cancel) -> "Recording":
        evaluator, order = generation.evaluator, generation.ranking.order
        ranks = np.linspace(0, len(order) - 1, min(len(order), MAX_TILES)).round().astype(int)
        genomes, world = generation.population.genomes[order[ranks]], evaluator.world
        trajectories: list[Trajectory] = []
        deadline = time.monotonic() + RECORDING_SECONDS
        at_once = _AT_ONCE if world.is_compiled else 2
        for first in range(0, len(ranks), at_once):
            if evaluator.why_not_runnable or time.monotonic() >= deadline:
                break
            some = genomes[first : first + at_once]
            if world.ports.has_time:
                needs_senses = Miniature.of(world) is None
                played = evaluator.record(
                    some, generation.episodes.only(0), cancel, None, needs_senses
                )
                for each in played:
                    trajectories.append(each.up_to(min(world.longest_replay, MAX_FRAMES)))
                    world.prepare_scenes(trajectories[-1], cancel)
                    if time.monotonic() >= deadline:
                        break
            else:
                unscored = Episodes(generation.episodes.starts[:0])
                agents = (Agent("", evaluator, genes, unscored) for genes in some)
                trajectories += [Replay.of(agent, cancel).trajectory for agent in agents]
        return cls(generation, ranks.tolist(), trajectories)

    @property
    def world(self) -> World:
        return self.generation.evaluator.world

    @cached_property
    def everyone(self) -> Ghosts:
        return Ghosts(self.trajectories)

    @cached_property
    def last_frames(self) -> np.ndarray:
        """The index of each trajectory's last frame. It is 0 for a fit, which has one picture."""
        if not self.world.ports.has_time:
            return np.zeros(len(self.trajectories), int)
        return np.array([len(each) - 1 for each in self.trajectories], int)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        task = self.generation.evaluator.experiment.task
        has_time = self.world.ports.has_time
        return [task.outcome(each.results) for each in self.trajectories] if has_time else []

    def fitness(self, rank: int) -> float:
        ranking = self.generation.ranking
        return float(ranking.fitness[ranking.order[rank]])

    def genes(self, rank: int) -> np.ndarray:
        return self.generation.population.genomes[self.generation.ranking.order[rank]]

    def scene(self, member: int, frame: int) -> Scene:
        return self.world.scene(self.trajectories[member], frame, Ghosts([]))
