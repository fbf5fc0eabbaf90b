"""A first try of a user's world as ordinary Python, which finds its state and its measures."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from types import MemberDescriptorType
from typing import Any

import numpy as np

from neurolab.core.seeding import key_for, uniform
from neurolab.worlds.own.base import World
from neurolab.worlds.own.episode import Episode, as_numbers, replay_closely
from neurolab.worlds.own.script import WorldError, WorldScript

_SECONDS = 2.0  # a slower episode is scored before its end
_DEEPEST, _MOST_PARTS = 2, 64  # of the objects and dicts whose numbers are recorded
_STEPS_PER_ACTION = 7  # so that random actions do not just cancel out


def random_actions(seed: int, steps: int, actuators: int) -> np.ndarray:
    """Return random actions as (steps, actuators), rounded to float32 as a brain's are."""
    held = uniform(key_for(seed, "trial"), steps // _STEPS_PER_ACTION + 1, actuators)
    return held.astype(np.float32).astype(float).repeat(_STEPS_PER_ACTION, axis=0)[:steps]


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


def _numbers_in(parts: Mapping[str, Any], depth: int = 0) -> dict[str, np.ndarray | None]:
    """Return the numbers under each name, with those of the objects within, such as bird.speed."""
    found: dict[str, np.ndarray | None] = {}
    for name, value in parts.items():
        found[name] = as_numbers(value)
        if depth < _DEEPEST and not isinstance(value, World) and (inner := parts_of(value)):
            found |= {f"{name}.{key}": each for key, each in _numbers_in(inner, depth + 1).items()}
    return found


@dataclass
class TrialEpisode:
    """What was seen in one episode of random actions."""

    seed: int
    actions: np.ndarray
    # Each attribute's numbers before and after every step, or None if it holds other things.
    states: list[dict[str, np.ndarray | None]] = field(default_factory=list)
    senses: list[np.ndarray] = field(default_factory=list)
    results: dict[str, Any] = field(default_factory=dict)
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
            actions = random_actions(seed, settings["steps"], len(script.world.actuators))
        trial = cls(seed, actions)
        try:
            with np.errstate(all="ignore"):
                trial._play(Episode(script, settings, seed))
        except WorldError as error:
            if error.has_earlier_cause:
                replay_closely(script, settings, seed, actions)
            raise
        return trial

    def _play(self, episode: Episode) -> None:
        deadline = time.monotonic() + _SECONDS
        for row in self.actions:
            self.states.append(_numbers_in(episode.state))
            self.senses.append(episode.sense())
            episode.step(row)
            if episode.has_ended or time.monotonic() > deadline:
                break
        self.states.append(_numbers_in(episode.state))
        self.results, self.is_whole = episode.score(), episode.has_ended
