"""Brains that a figure or a film shows side by side, or one after another."""

from dataclasses import dataclass, replace

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.shapes import Ink
from neurolab.engine.assessment import assess
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Agent
from neurolab.worlds.capabilities import Task

MOST_COMPARED = 4


@dataclass(frozen=True, eq=False)
class LinedUpBrain:
    """One column of a comparison."""

    letter: str
    name: str
    ink: Ink
    agent: Agent  # in the test episodes of the world where it is compared
    host: str  # the letter of the brain whose world that is
    limit: float  # the end of the colour scale that its weights need
    note: str = ""  # says so if that world is not its own


def early_middle_and_latest(last: int) -> tuple[int, ...]:
    """Return up to three generations of a run. Most is learnt early, so the middle one is too."""
    return tuple(dict.fromkeys((1, min(max(last // 4, 2), last), last)))


def tested_best(past: PastGenerations, number: int, cancel: Cancel) -> Agent:
    """Return a generation's best brain in the test episodes, which all generations share."""
    past.check(number)
    return in_test_episodes(past, number, past.best(number, cancel))


def in_test_episodes(past: PastGenerations, number: int, genes: np.ndarray) -> Agent:
    agent = past.agent(number, genes)
    return replace(agent, episodes=agent.evaluator.test_episodes(), is_unseen=True)


def in_episode(agent: Agent, episode: int) -> Agent:
    return replace(agent, episode=episode % max(len(agent.episodes), 1))


def shared_episode(shown: Agent) -> int:
    """Return the test episode that a brain is shown in, or the first if it is in training."""
    return shown.episode if shown.is_unseen else 0


def score_in_words(agent: Agent, cancel: Cancel) -> str:
    """Return a brain's test score in a few words, such as "Lands 97%", or "" if it has none."""
    task = Task.of(agent.experiment.world)
    if task is None or task.lacks_episodes or agent.evaluator.why_not_runnable:
        return ""
    headline = assess(agent.evaluator, agent.genes, cancel=cancel, held=agent.held).headline
    return headline.score if headline else ""
