"""A brain to be shown, and the recording of its episode that the panels draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.film import Film
from neurolab.core.shapes import Scene
from neurolab.core.trajectory import Axis, Ghosts, Poke, Trajectory
from neurolab.engine.channels import with_channels, with_learned_weights
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators import evaluator_under
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evolution import Generation
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import History
from neurolab.engine.lineups import Lineup
from neurolab.worlds.capabilities import Supervised
from neurolab.worlds.plain_scenes import notice

SignalGroup = Literal["sensors", "neurons", "actuators"]

MAX_GHOSTS = 20


def identity_of(genes: np.ndarray, held: Mapping[int, float]) -> bytes:
    """Return a key that is equal for two brains of one layout only if they are identical."""
    return genes.tobytes() + repr(sorted(held.items())).encode()


def _evenly_spaced(ranked: np.ndarray, most: int | None) -> np.ndarray:
    """Split ranked items into `most` equal groups, and return the middle item of each.

    The first item of each would make a single ghost the runner-up, which the best brain often
    hides. If `most` is None, all the items are returned.
    """
    count = len(ranked) if most is None else min(most, len(ranked))
    return ranked[(2 * np.arange(count) + 1) * len(ranked) // (2 * count)]


@dataclass(frozen=True, eq=False)
class Agent:
    """A brain, the episodes that it is shown in, and where it came from."""

    label: str
    evaluator: Evaluator
    genes: np.ndarray
    episodes: Episodes
    episode: int = 0
    generation: int | None = None  # its generation in the open run, if it has one
    ghosts: np.ndarray = field(default_factory=lambda: np.empty((0, 0)))
    rank: int = 0  # in that generation
    held: dict[int, float] = field(default_factory=dict)  # neurons pinned to an output
    cut: dict[int, float] = field(default_factory=dict)  # the weight that each cut synapse had
    pokes: tuple[Poke, ...] = ()
    is_unseen: bool = False  # its episodes are test episodes
    unedited: "Agent | None" = None  # the original, if this is an edited copy
    edits: tuple[str, ...] = ()  # a description of each edit
    lineage: object = None  # shared by the versions that one line of edits makes
    # Settings, by key, that the agent keeps in any world: a timed lesion, or a point of a probe.
    own_settings: Mapping[str, object] = field(default_factory=dict)
    is_placeholder: bool = False  # a random brain, for a preset that has no genome

    def __post_init__(self) -> None:
        object.__setattr__(self, "evaluator", self.evaluator.for_genome(self.genes))

    @property
    def experiment(self) -> Experiment:
        return self.evaluator.experiment

    @property
    def lineup(self) -> Lineup | None:
        """Who plays in the episode on show, where the world has several agents."""
        lineups = self.episodes.lineups
        return lineups[self.episode] if lineups else None

    @property
    def watched(self) -> int:
        """The number of the world's agent whose senses and neurons a replay records."""
        return self.lineup.watched if self.lineup else 0

    @cached_property
    def identity(self) -> bytes:
        settings = repr(self.own_settings).encode() if self.own_settings else b""
        return identity_of(self.genes, self.held) + settings

    def is_wired_like(self, other: "Agent") -> bool:
        """Return whether each neuron and gene has the same role in both agents."""
        ours, theirs = self.experiment, other.experiment
        return ours.shares_genomes_with(theirs) and ours.network.wiring.matches(
            theirs.network.wiring
        )

    def is_champion_of(self, history: History) -> bool:
        champion = history.champion
        return champion is not None and self.identity == identity_of(champion.genes, {})

    @classmethod
    def unseen(
        cls, label: str, evaluator: Evaluator, genes: np.ndarray, generation: int | None = None
    ) -> "Agent":
        """Make an agent that plays the test episodes, which training never meets."""
        return cls(
            label,
            evaluator,
            genes,
            evaluator.test_episodes(),
            generation=generation,
            is_unseen=True,
        )

    @classmethod
    def of_individual(cls, generation: Generation, rank: int = 0) -> "Agent":
        """Make an agent that replays the individual at `rank` in a generation.

        A sample of the other individuals become its ghosts, which are drawn faintly beside it.
        """
        number = generation.number
        order = generation.ranking.order
        genomes = generation.population.genomes
        others = np.delete(order, rank)
        ghosts = genomes[others[:: -(-len(others) // MAX_GHOSTS) or 1]]
        label = f"{f'Rank {rank + 1}' if rank else 'Best'} of generation {number:,}"
        genes = genomes[order[rank]].copy()
        return cls(label, generation.evaluator, genes, generation.episodes, 0, number, ghosts, rank)

    def titled(self, title: str) -> str:
        """Return the agent's label, prefixed with the title of its experiment."""
        label = self.label.removesuffix(": press Evolve")
        return label if label.startswith(title) else f"{title}: {label[:1].lower()}{label[1:]}"

    def under(self, evaluator: Evaluator, anew: bool = False) -> "Agent":
        """Return this agent under the world, fitness and conditions of `evaluator`, if it fits.

        With `anew`, the agent takes `evaluator` even if those settings are unchanged.
        """
        old, new = self.experiment, evaluator.experiment
        if not new.shares_genomes_with(old):
            return self
        if old.lineups:  # it keeps its opponents, and its place among them
            evaluator = evaluator.against(old.lineups)
        own = evaluator_under(evaluator, self.own_settings)
        if old.rules == own.experiment.rules and not anew:
            return self
        if self.is_unseen or self.generation is None:
            episodes = evaluator.test_episodes()
        else:
            episodes = evaluator.training_episodes(self.generation)
        return replace(
            self,
            evaluator=own,
            episodes=episodes,
            episode=0,
            pokes=(),
            unedited=self.unedited and self.unedited.under(evaluator, anew),
        )

    def against(self, lineups: Sequence[Lineup]) -> "Agent":
        """Return this agent from the same starts, with other line-ups. With none, return itself."""
        if not lineups:
            return self
        evaluator, episodes = self.evaluator.against(lineups), self.episodes.against(lineups)
        return replace(self, evaluator=evaluator, episodes=episodes)

    @property
    def is_animated(self) -> bool:
        """Whether the agent has an episode that plays over time. A fit to data has none."""
        return self.experiment.world.ports.has_time and not self.evaluator.why_not_runnable


@dataclass(frozen=True, eq=False)
class Signal:
    """One sensor's, neuron's or actuator's value in every frame."""

    group: SignalGroup
    index: int
    name: str
    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Replay:
    """An agent's recorded episode, with the ghosts: other individuals drawn faintly beside it."""

    agent: Agent
    trajectory: Trajectory
    ghosts: Ghosts
    axis: Axis
    film: Film | None = None

    @classmethod
    def of(cls, agent: Agent, cancel: Cancel) -> "Replay":
        evaluator, genome = agent.evaluator, agent.genes[None]
        if evaluator.why_not_runnable:
            blank = evaluator.blank_trajectory()
            return cls(agent, blank, Ghosts([]), evaluator.world.timeline(blank))
        supervised = Supervised.of(evaluator.world)
        if (sweep := supervised.sweep() if supervised else None) is None:
            record = evaluator.record
            episodes = agent.episodes.only(agent.episode, agent.pokes)
        else:
            record, episodes = evaluator.record_answers, Episodes(sweep)
        (trajectory,) = record(genome, episodes, cancel, agent.held)
        if sweep is None:
            trajectory = trajectory.up_to(evaluator.world.longest_replay)
            trajectory = with_channels(
                trajectory, evaluator, agent.genes, episodes, agent.held, cancel
            )
        if sweep is not None and len(agent.episodes):
            scores = evaluator.score(genome, agent.episodes, cancel, agent.held)
            trajectory = replace(
                trajectory, fitness=float(scores.fitness[0]), results=scores.results(0)
            )
        if supervised and (survey := supervised.survey()) is not None:
            (surveyed,) = record(genome, Episodes(survey), cancel, agent.held, with_brain=False)
            trajectory = replace(trajectory, survey=surveyed.actions)
        if (starts := evaluator.world.showcase()) is not None:
            others = record(genome, Episodes(starts), cancel, agent.held, with_brain=False)
            trajectory = replace(trajectory, showcase=tuple(others))
        ghosts = []
        if len(agent.ghosts) and (most := evaluator.world.most_ghosts(trajectory, cancel)) != 0:
            ghosts = record(_evenly_spaced(agent.ghosts, most), episodes, cancel, with_brain=False)
        return cls(
            agent,
            trajectory,
            Ghosts([ghost.up_to(len(trajectory)) for ghost in ghosts]),
            evaluator.world.timeline(trajectory),
            evaluator.film(episodes, trajectory, cancel),
        )

    @classmethod
    def to_watch(cls, agent: Agent, cancel: Cancel) -> "Replay":
        """Record a replay, and do now the slow work that its first scene would otherwise do."""
        replay = cls.of(agent, cancel)
        if not agent.evaluator.why_not_runnable:
            agent.experiment.world.prepare_scenes(replay.trajectory, cancel)
        return replay

    def scene(self, frame: int) -> Scene:
        if reason := self.agent.evaluator.why_not_runnable:
            return notice(reason)
        if self.film:
            return self.film.scene(frame)
        return self.agent.experiment.world.scene(self.trajectory, frame, self.ghosts)

    @cached_property
    def system_outputs(self) -> np.ndarray:
        """The neurons' outputs in each frame, on the scale on which attractors are drawn."""
        return self.agent.experiment.network.system_outputs(self.trajectory.activity)

    def genes_at(self, frame: int) -> np.ndarray:
        """Return the agent's genome, with the weights that it had learned by a frame."""
        wiring = self.agent.experiment.network.wiring
        return with_learned_weights(self.agent.genes, wiring, self.trajectory, frame)

    def weight_trace(self, gene: int) -> tuple[np.ndarray, np.ndarray] | None:
        """Return some frames and a synapse's weight in each, or None if that was not recorded."""
        weights = self.trajectory.channels.get("weights")
        places = np.argwhere(self.agent.experiment.network.wiring.weights == gene)
        if weights is None or not len(places):
            return None
        return weights.frames, weights.values[:, *places[0]]

    def signals(self) -> list[Signal]:
        experiment, trajectory = self.agent.experiment, self.trajectory
        ports, neurons = experiment.world.ports, experiment.network.wiring.labels
        groups: list[tuple[SignalGroup, tuple[str, ...], np.ndarray]] = [
            ("sensors", ports.sensors, trajectory.senses),
            ("neurons", neurons, trajectory.activity),
            ("actuators", ports.actuators, trajectory.actions),
        ]
        return [
            Signal(group, index, name, values[:, index])
            for group, names, values in groups
            for index, name in enumerate(names)
        ]
