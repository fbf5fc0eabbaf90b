"""Who plays whom in a world of several agents, and the settings by which a run picks rivals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from neurolab.brains.base import Brain
from neurolab.core.errors import NeurolabError, located
from neurolab.core.settings import Settings, setting
from neurolab.engine.conditions import Conditions
from neurolab.optimizers.base import Optimizer
from neurolab.worlds.capabilities import Roster

SCRIPTED_PLAYER = "the scripted player"


class _HasBrain(Protocol):
    """An `Experiment`, which cannot be imported here because it holds line-ups."""

    @property
    def brain(self) -> Brain: ...
    @property
    def conditions(self) -> Conditions: ...


class Rivals(Settings):
    """How a run picks the rivals that its individuals meet."""

    opponents: int = setting(
        4, "Rivals that each individual meets in a generation. They share its episodes.", 1, 64
    )
    hall_share: float = setting(
        0.5,
        "The share of those rivals that come from the hall of past champions. The others are"
        " among the best of the last generation.",
        0,
        1,
        label="Share from the hall",
    )
    hall_size: int = setting(
        32, "The most champions that the hall keeps, evenly spaced over the run.", 2, 256, rare=True
    )
    champion_of: str = setting(
        "",
        "The name of the agents whose scores are plotted and choose the champion. By default it is"
        " the first.",
        rare=True,
        label="Follow the agents called",
    )

    def followed_name(self, roster: Roster) -> int | None:
        """Return the number of the name that the champion plays, or None if it plays them all."""
        with located("rivals.champion_of"):
            number = roster.number_of(self.champion_of) if self.champion_of else 0
        return None if roster.self_play else number

    def check(self, roster: Roster, optimizer: Optimizer) -> None:
        self.followed_name(roster)
        if optimizer.needs_same_episodes:
            raise NeurolabError(
                f"optimizer.kind: {optimizer.title} compares results from different generations,"
                " but rivals change in every generation, so it cannot work in this world. Choose"
                " another search, such as elite."
            )


@dataclass(frozen=True, eq=False)
class Player:
    """A brain that plays all the agents of one name, beside the genome that is being scored.

    A player with no `genes` is the world's scripted player.
    """

    label: str
    brain: Brain | None = None  # None stands for the brain of the experiment that it plays in
    genes: np.ndarray | None = None
    held: Mapping[int, float] = field(default_factory=dict)  # neurons pinned to an output
    conditions: Conditions = field(default_factory=Conditions)  # on its sensors and neurons

    @classmethod
    def scripted(cls) -> "Player":
        return cls(SCRIPTED_PLAYER)

    @classmethod
    def of(
        cls,
        label: str,
        experiment: _HasBrain,
        genes: np.ndarray,
        held: Mapping[int, float] | None = None,
    ) -> "Player":
        """Make a player of a genome, with its experiment's brain and conditions."""
        genes = np.ascontiguousarray(genes, np.float32)
        return cls(label, experiment.brain, genes, held or {}, experiment.conditions)

    @property
    def is_scripted(self) -> bool:
        return self.genes is None


@dataclass(frozen=True, eq=False)
class Lineup:
    """The player of each name in one episode. None marks the genome that is being scored."""

    players: tuple[Player | None, ...]
    watched: int = 0  # the agent whose senses and neurons are recorded; the scored genome plays it

    @classmethod
    def of(cls, roster: Roster, name: int, players: Sequence[Player | None]) -> "Lineup":
        """Put the scored genome in the place of one name, among a player for each name."""
        seated = tuple(None if at == name else each for at, each in enumerate(players))
        return cls(seated, roster.first_agent(name))

    @cached_property
    def opponents(self) -> list[Player]:
        return list(dict.fromkeys(each for each in self.players if each))

    def fits(self, roster: Roster) -> bool:
        return (
            len(self.players) == len(roster.names)
            and 0 <= self.watched < len(roster.agents)
            and self.players[roster.name_numbers[self.watched]] is None
        )

    def without_brains(self) -> "Lineup":
        """Return a copy that can be pickled, whose players take their experiment's own brain."""
        players = tuple(each and replace(each, brain=None) for each in self.players)
        return replace(self, players=players)


def lineups_against(
    roster: Roster, opponents: Sequence[Player], name: int | None = None
) -> tuple[Lineup, ...]:
    """Return line-ups in which the scored genome meets each opponent, which plays all other names.

    The genome plays the name with the number `name`, or with None, every name in turn.
    """
    names = range(len(roster.names)) if name is None else [name]
    return tuple(
        Lineup.of(roster, each, [opponent] * len(roster.names))
        for opponent in opponents
        for each in names
    )


def opponents_in_words(lineups: Sequence[Lineup]) -> str:
    """Say who a test was against, as in "the scripted player" or "8 opponents"."""
    labels = list(dict.fromkeys(each.label for lineup in lineups for each in lineup.opponents))
    return labels[0] if len(labels) == 1 else f"{len(labels):,} opponents" if labels else ""
