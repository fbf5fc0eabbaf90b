"""The optional interface of worlds that hold several agents at once."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.trajectory import Trajectory
from neurolab.worlds.capabilities.tasks import Task

MAX_AGENTS = 64


@dataclass(frozen=True)
class Roster:
    """The name of each agent in a world. Agents of one name are clones, which share a genome.

    Each name has a population of its own. With `self_play`, one population plays every name.
    """

    agents: tuple[str, ...]
    self_play: bool = False

    def __post_init__(self) -> None:
        if not 1 <= len(self.agents) <= MAX_AGENTS:
            raise NeurolabError(
                f"agents: a world can hold from 1 to {MAX_AGENTS} agents, not {len(self.agents):,}"
            )
        if self.self_play and not self.has_rivals:
            raise NeurolabError(
                "self_play: agents of one name are clones, so they cannot be each other's rivals."
                ' Give each side a name of its own, as in agents = ("left", "right").'
            )

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The different names, in the order in which they first appear."""
        return tuple(dict.fromkeys(self.agents))

    @cached_property
    def name_numbers(self) -> tuple[int, ...]:
        """For each agent, the index of its name in `names`."""
        return tuple(map(self.names.index, self.agents))

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """What each agent is called on screen. Clones are numbered, as in "prey 2"."""
        return tuple(
            name if self.agents.count(name) == 1 else f"{name} {self.agents[:at].count(name) + 1}"
            for at, name in enumerate(self.agents)
        )

    @property
    def has_rivals(self) -> bool:
        return len(self.names) > 1

    @property
    def populations(self) -> int:
        return 1 if self.self_play else len(self.names)

    def number_of(self, name: str) -> int:
        """Return the index in `names` of a name that a user typed, in any case."""
        known = {each.lower(): at for at, each in enumerate(self.names)}
        known |= {each: at for at, each in enumerate(self.names)}
        if (number := known.get(name, known.get(name.lower()))) is None:
            raise NeurolabError(f"no agent is called {name!r:.40}. {suggestion(name, self.names)}")
        return number

    def first_agent(self, name_number: int) -> int:
        return self.name_numbers.index(name_number)


class MultiAgent(Task):
    """An interface for worlds in which several agents act at once, each with a brain of its own.

    The ports and the results are those of one agent. Kernels read and write them agent after agent,
    so that sensor `i` of an agent is row `agent * len(sensors) + i`. The world's `pilot`, if it has
    one, is a scripted player that can take any agent's place.
    """

    why_not = "world has only one agent. Try volleyball."

    @property
    @abstractmethod
    def agent_roster(self) -> Roster: ...

    def training_starts(self, key: int, count: int) -> np.ndarray:
        """Return starts to breed on. A game may make these matches shorter than a real one."""
        return self.starts(key, count)

    def agent_lines(self, trajectory: Trajectory, frame: int) -> np.ndarray | None:
        """Return a line across each agent, which a click can pick: (agents, 2, 2), or None.

        By default, an agent is found where the state has its `x[agent]` and `y[agent]`.
        """
        now, agents = trajectory.at(frame), range(len(self.agent_roster.agents))
        names = [(f"x[{agent}]", f"y[{agent}]") for agent in agents]
        if not all(x in now and y in now for x, y in names):
            return None
        return np.array([[(now[x], now[y])] * 2 for x, y in names])

    def score_so_far(self, trajectory: Trajectory, frame: int) -> str:
        """Return a game's score at one frame, such as "2 : 1", or "" if it keeps none."""
        return ""

    @property
    def validates_target(self) -> bool:
        return self.agent_roster.has_rivals  # a win over a weak rival proves nothing
