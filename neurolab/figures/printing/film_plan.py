"""The plan of a film of a whole run: which brain each frame shows, and at which step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from neurolab.core.cancel import Cancel, Progress
from neurolab.core.shapes import Dots, Line, Scene, Shape
from neurolab.engine.history import History
from neurolab.engine.milestones import milestones
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Agent, Replay
from neurolab.figures import charts, lineup
from neurolab.figures.printing.animation import steps_to_film
from neurolab.figures.printing.encoding import FRAMES_PER_SECOND

_EPISODES = 5  # of generations that are spaced by equal ratios, since most is learnt early
# Lengths in frames.
_LONGEST_EPISODE, _LONGEST_FINALE = 3 * FRAMES_PER_SECOND, 8 * FRAMES_PER_SECOND
_PAUSE = 14  # on an episode's outcome
_BETWEEN = 12  # in which the generations between two episodes pass
_TIME_LAPSE, _FRAMES_A_FIT = 60, 3  # the brains in a film with no episodes, and each one's frames


class FilmFrame(NamedTuple):
    """What one frame of the film shows."""

    generation: int  # how far the fitness curve has grown
    agent: Agent  # whose weights are shown
    caption: str
    score: str
    replay: Replay
    step: int
    speed: float = 1.0  # of the episode, as a multiple of real time


@dataclass(frozen=True, eq=False)
class RunFilm:
    """A run's best brains in turn, each from the same start, and then its champion."""

    frames: list[FilmFrame]
    curves: Scene  # the whole run's fitness

    @classmethod
    def of(
        cls, history: History, episode: int, pins: Sequence[int], cancel: Cancel, progress: Progress
    ) -> "RunFilm":
        """Record the film's episodes. The generations in `pins` are among them."""
        past, champion = PastGenerations(history), history.champion
        assert champion
        for number in pins:
            past.check(number)
        best = lineup.in_test_episodes(past, champion.generation, champion.genes)
        if best.is_animated:
            successes = [each.generation for each in milestones(history) if each.kind == "success"]
            numbers = {*_spaced(history, 1, len(history), _EPISODES + 1)[:-1], *successes, *pins}
        else:
            numbers = {*_spaced(history, 1, len(history), _TIME_LAPSE), *pins}
        if champion.generation == len(history):
            numbers.discard(len(history))
        frames: list[FilmFrame] = []
        for done, number in enumerate(sorted(numbers)):
            progress(done, len(numbers) + 1)
            agent, caption = lineup.tested_best(past, number, cancel), _name(history, number)
            replay = Replay.of(lineup.in_episode(agent, episode), cancel)
            score = lineup.score_in_words(agent, cancel) if best.is_animated else ""
            first = FilmFrame(number, agent, caption, score, replay, 0)
            frames += _chapter(past, frames, first, _LONGEST_EPISODE, cancel)
        caption = f"Champion, from {history.name_of(champion.generation)}"
        replay = Replay.of(lineup.in_episode(best, episode), cancel)
        score = lineup.score_in_words(best, cancel)
        finale = FilmFrame(len(history), best, caption, score, replay, 0)
        frames += _chapter(past, frames, finale, _LONGEST_FINALE, cancel)
        curves = charts.simplified(charts.fitness(history.eras[-1].experiment.task, history))
        return cls(frames, curves)

    def curves_up_to(self, generation: int) -> Scene:
        """Return the fitness chart as far as a generation, with a dot at each curve's end."""
        shapes: list[Shape] = []
        for line in (each for each in self.curves.shapes if isinstance(each, Line)):
            points = np.asarray(line.points)
            grown = points[points[:, 0] <= generation]
            shapes += [replace(line, points=grown), Dots(grown[-1:], line.ink, 2 + 2 * line.width)]
        return replace(self.curves, shapes=shapes, events=())


def _chapter(
    past: PastGenerations,
    earlier: Sequence[FilmFrame],
    first: FilmFrame,
    longest: int,
    cancel: Cancel,
) -> list[FilmFrame]:
    """Return the frames in which the generations pass up to `first`, and its episode plays."""
    if not first.agent.is_animated:
        return [first] * _FRAMES_A_FIT
    history, frames = past.history, []
    after = earlier[-1].generation if earlier else first.generation
    for number in _spaced(history, after, first.generation, _BETWEEN + 2):
        if after < number < first.generation:
            agent = past.agent(number, past.best(number, cancel))
            frames.append(FilmFrame(number, agent, _name(history, number), "", first.replay, 0))
    last, experiment = len(first.replay.trajectory) - 1, first.agent.experiment
    steps = steps_to_film(last, experiment, longest)
    speed = last / experiment.world.replay_speed * FRAMES_PER_SECOND / (len(steps) - 1)
    return frames + [first._replace(step=at, speed=speed) for at in steps + [last] * _PAUSE]


def _spaced(history: History, first: int, last: int, count: int) -> list[int]:
    """Return up to `count` generations in equal ratios, moved back to ones whose best is stored."""
    numbers = np.geomspace(first, last, count).round().astype(int).tolist()
    return sorted({history.stored_best_up_to(number) or number for number in numbers})


def _name(history: History, generation: int) -> str:
    return history.name_of(generation).capitalize()
