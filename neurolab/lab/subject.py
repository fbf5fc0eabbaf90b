"""One brain in one episode: what every panel shows."""

from dataclasses import dataclass, field

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.track import Axis, Crowd, Track
from neurolab.engine.episodes import Episodes
from neurolab.engine.evolution import Generation
from neurolab.engine.experiment import Experiment
from neurolab.engine.simulator import Simulator

MAX_GHOSTS = 20


@dataclass(frozen=True, eq=False)
class Subject:
    label: str
    simulator: Simulator
    genes: np.ndarray
    episodes: Episodes
    episode: int = 0
    generation: int | None = None  # where it belongs in the open run
    ghosts: np.ndarray = field(default_factory=lambda: np.empty((0, 0)))

    @property
    def experiment(self) -> Experiment:
        return self.simulator.experiment

    @classmethod
    def unseen(
        cls, label: str, simulator: Simulator, genes: np.ndarray, generation: int | None = None
    ) -> "Subject":
        """A brain in test episodes."""
        return cls(label, simulator, genes, simulator.test_episodes(), generation=generation)

    @classmethod
    def best_of(cls, generation: Generation, simulator: Simulator) -> "Subject":
        """A generation's best, in the episodes that scored it, among others of every rank."""
        others = generation.ranking.order[1:]
        ghosts = generation.brood.genomes[others[:: -(-len(others) // MAX_GHOSTS) or 1]]
        number, episodes = generation.number, simulator.training_episodes(generation.number)
        return cls(
            f"Best of generation {number:,}",
            simulator,
            generation.best,
            episodes,
            0,
            number,
            ghosts,
        )


@dataclass(frozen=True, eq=False)
class Replay:
    subject: Subject
    track: Track
    ghosts: Crowd
    axis: Axis

    @classmethod
    def of(cls, subject: Subject, cancel: Cancel) -> "Replay":
        record, episode = subject.simulator.record, subject.episodes.only(subject.episode)
        (track,) = record(subject.genes[None], episode, cancel)
        ghosts = (
            record(subject.ghosts, episode, cancel, with_brain=False) if len(subject.ghosts) else []
        )
        return cls(subject, track, Crowd(ghosts), subject.experiment.world.timeline(track))
