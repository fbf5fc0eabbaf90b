"""A first try of a user's world as ordinary Python, which finds its state and its measures."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from types import MemberDescriptorType
from typing import Any

import numpy as np

from neurolab.core.seeding import key_for, uniform
from neurolab.core.trajectory import Trajectory
from neurolab.worlds.own.base import World
from neurolab.worlds.own.episode import Episode, as_numbers, replay_closely
from neurolab.worlds.own.listed_agents import (
    ASK_SCRIPT,
    agent_count,
    agents_of,
    has_scripted_player,
)
from neurolab.worlds.own.script import WorldError, WorldScript

_SECONDS = 2.0  # a slower episode is scored before its end
_DEEPEST, _MOST_PARTS = 2, 64  # of the objects and dicts whose numbers are recorded
_STEPS_PER_ACTION = 7  # so that random actions do not just cancel out
_SCRIPTED_TURNS = 3  # a scripted player takes an agent's place for one in so many of its actions
EACH_ITEM = "[]"  # in a name such as ants.[].x, which stands for the x of each object in a list


def random_actions(
    script: WorldScript, seed: int, steps: int, uses_script: bool = True
) -> np.ndarray:
    """Return a row of random actions for each step, rounded to float32 as a brain's are.

    With `uses_script`, a world's scripted player has a turn now and then, so that it is tried too.
    """
    turns, agents = steps // _STEPS_PER_ACTION + 1, agent_count(script)
    actuators = len(script.world.actuators)
    held = uniform(key_for(seed, "trial"), turns, agents * actuators).astype(np.float32)
    if uses_script and has_scripted_player(script):
        is_scripted = np.add.outer(range(turns), range(agents)) % _SCRIPTED_TURNS == 1
        held[:, ::actuators][is_scripted] = ASK_SCRIPT
    return held.astype(float).repeat(_STEPS_PER_ACTION, axis=0)[:steps]


def actions_in(trajectory: Trajectory) -> np.ndarray:
    """Return a row for each frame, with the actions of every agent."""
    everyone = trajectory.all_actions
    return trajectory.actions if everyone is None else everyone.reshape(len(everyone), -1)


def parts_of(value: Any) -> dict[str, Any] | None:
    """Return the attributes of a world or of one of its objects, or the entries of a dict."""
    if isinstance(value, dict):
        is_named = all(isinstance(key, str) and key.isidentifier() for key in value)
        return value if is_named and len(value) <= _MOST_PARTS else None
    is_own = isinstance(value, World) or type(value).__module__.startswith("<world")
    if not is_own or isinstance(value, Enum):
        return None
    if hasattr(value, "__dict__"):
        return vars(value)
    members = [each for cls in type(value).__mro__ for each in vars(cls).items()]
    slots = [name for name, member in members if isinstance(member, MemberDescriptorType)]
    return {name: getattr(value, name) for name in slots if hasattr(value, name)} or None


def _numbers_in(
    parts: Mapping[str, Any], opens_lists: bool, depth: int = 0
) -> dict[str, np.ndarray | None]:
    """Return the numbers under each name, with those of the objects within, such as bird.speed.

    With `opens_lists`, those of the objects in a list are included too.
    """
    found: dict[str, np.ndarray | None] = {}
    for name, value in parts.items():
        found[name] = as_numbers(value)
        if depth >= _DEEPEST or isinstance(value, World):
            continue
        if inner := parts_of(value):
            within = _numbers_in(inner, opens_lists, depth + 1)
            found |= {f"{name}.{key}": each for key, each in within.items()}
        elif opens_lists and found[name] is None and type(value) in (list, tuple):
            found |= {f"{name}.{EACH_ITEM}.{key}": each for key, each in _stacked(value).items()}
    return found


def _stacked(items: Sequence[Any]) -> dict[str, np.ndarray | None]:
    """Return the numbers that all the objects in a list have, with a row for each object."""
    if not 0 < len(items) <= _MOST_PARTS or any(isinstance(each, World) for each in items):
        return {}
    parts = [parts_of(each) or {} for each in items]
    return {name: as_numbers([each.get(name) for each in parts]) for name in parts[0]}


@dataclass
class TrialEpisode:
    """What was seen in one episode of random actions."""

    seed: int
    actions: np.ndarray
    # Each attribute's numbers before and after every step, or None if it holds other things.
    states: list[dict[str, np.ndarray | None]] = field(default_factory=list)
    senses: list[np.ndarray] = field(default_factory=list)
    results: list[dict[str, Any]] = field(default_factory=list)  # of each agent
    is_whole: bool = False  # or else it was too slow to finish

    @classmethod
    def of(
        cls,
        script: WorldScript,
        settings: Mapping[str, Any],
        seed: int = 1,
        actions: np.ndarray | None = None,
    ) -> "TrialEpisode":
        if actions is None:
            actions = random_actions(script, seed, settings["steps"])
        trial = cls(seed, actions)
        try:
            with np.errstate(all="ignore"):
                # Agents are often a list of objects. Other worlds keep the record that they had.
                trial._play(Episode(script, settings, seed), opens_lists=bool(agents_of(script)))
        except WorldError as error:
            if error.has_earlier_cause:
                replay_closely(script, settings, seed, actions)
            raise
        return trial

    def _play(self, episode: Episode, opens_lists: bool) -> None:
        deadline = time.monotonic() + _SECONDS
        for row in self.actions:
            self.states.append(_numbers_in(episode.state, opens_lists))
            self.senses.append(episode.sense())
            episode.step(row)
            if episode.has_ended or time.monotonic() > deadline:
                break
        self.states.append(_numbers_in(episode.state, opens_lists))
        self.results, self.is_whole = episode.scores(), episode.has_ended
