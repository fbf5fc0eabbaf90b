"""Which of a world's several agents the panels follow."""

from dataclasses import replace

from neurolab.engine.replay import Agent, identity_of
from neurolab.engine.viewpoints import seen_by, why_not_seen_by

# What the window knows about a brain, and a line-up does not.
_PROVENANCE = (
    *("label", "generation", "rank", "cut", "unedited"),
    *("edits", "lineage", "own_settings", "is_placeholder"),
)


class Viewpoint:
    """Remembers the agent that the user chose, and turns each new match to that agent's view."""

    def __init__(self) -> None:
        self.chosen: int | None = None  # an agent's number; None follows the run's own brain
        self._home: Agent | None = None  # the brain that came with the match on show
        self._seen: Agent | None = None  # the brain that was last put in its place
        self._left: dict[bytes, Agent] = {}  # the brains of this match that were on show

    def applied_to(self, agent: Agent) -> Agent:
        """Return the chosen agent of a new match, or `agent` if the chosen one has no brain."""
        self._home, self._seen, self._left = agent, None, {}
        if self.chosen is None or why_not_followed(agent, self.chosen):
            return agent
        return self._turned(agent, self.chosen)

    def choose(self, shown: Agent, number: int) -> Agent:
        """Follow another agent from now on, and return it in the same match if it can be."""
        if self._home is None or not self._is_turned_to(shown):
            self._home, self._left = shown, {}
        seen = self._turned(shown, number)
        self.chosen = None if number == self._home.watched else number
        return seen

    def home_of(self, shown: Agent) -> Agent:
        """Return the brain that came with a match, if `shown` stands in for it, or else `shown`."""
        is_stand_in = self.chosen is not None and self._is_turned_to(shown) and not shown.edits
        return self._home if self._home and is_stand_in and shown.generation is None else shown

    def _is_turned_to(self, shown: Agent) -> bool:
        seen = self._seen
        return seen is not None and (seen.unedited or seen).genes is (shown.unedited or shown).genes

    def _turned(self, shown: Agent, number: int) -> Agent:
        seen = seen_by(_with_brain_for(shown, number), number)
        former = self._left.get(_key_of(seen))
        self._left[_key_of(shown)] = shown
        if former and former.episode == seen.episode and _rivals_of(former) == _rivals_of(seen):
            seen = seen_by(replace(former, pokes=seen.pokes), number)  # with its own tests again
        elif former:
            seen = replace(seen, **{name: getattr(former, name) for name in _PROVENANCE})
        self._seen = seen
        return seen


def why_not_followed(agent: Agent, number: int) -> str:
    """Return the reason that an agent has a brain in none of these episodes, or "" if it has."""
    return why_not_seen_by(_with_brain_for(agent, number), number)


def _with_brain_for(agent: Agent, number: int) -> Agent:
    """Move on to the next episode in which a brain plays an agent, if a script does in this one."""
    count = len(agent.episodes)
    for step in range(len(set(agent.episodes.lineups))):  # the episodes take the line-ups in turn
        moved = replace(agent, episode=(agent.episode + step) % count, pokes=()) if step else agent
        if not why_not_seen_by(moved, number):
            return moved
    return agent


def _key_of(agent: Agent) -> bytes:
    """Return a key for a brain and its side. In self-play, one brain may play both sides."""
    sides = bytes(each is None for each in agent.lineup.players) if agent.lineup else b""
    return identity_of(agent.genes, agent.held) + sides


def _rivals_of(agent: Agent) -> list[object]:
    players = agent.lineup.opponents if agent.lineup else []
    return [
        each.genes is None or (identity_of(each.genes, each.held), each.conditions)
        for each in players
    ]
