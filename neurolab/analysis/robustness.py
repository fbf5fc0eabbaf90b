"""Whether a behaviour survives half the step, a longer trial, sensor noise and jittered weights.

A brain that learns is also given a life ten times as long.

Fitness may have any sign and scale, so it is judged by its lead over the same brain with every
connection cut, in the same episodes.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.core.data_frames import frame_of_rows
from neurolab.core.errors import NeurolabError
from neurolab.core.seeding import key_for, normal
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.threads import default_threads
from neurolab.engine.experiment import Experiment
from neurolab.engine.repeats import find_repeats
from neurolab.engine.replay import Agent
from neurolab.worlds.capabilities import HasTrials

if TYPE_CHECKING:
    from pandas import DataFrame

KEPT = 0.9
SENSOR_NOISE = 0.05
JITTER = 0.05
_JITTERED_COPIES = 50
RULE = (
    f"A check holds if the brain keeps {KEPT:.0%} of its lead in fitness over a copy with every"
    f" connection cut, and {KEPT:.0%} of its successes."
)


@dataclass(frozen=True)
class Check:
    """The result of one robustness check: whether a behaviour survives a change such as noise.

    A check that does not apply to the experiment has only a `note`.
    """

    name: str
    fitness: float | None
    holds: bool | None
    note: str

    @property
    def verdict(self) -> str:
        return {True: "holds", False: "fails", None: "does not apply"}[self.holds]


@dataclass(frozen=True)
class Robustness:
    """The results of the robustness checks, as `robustness` returns them.

    Attributes:
        fitness: The fitness with nothing changed.
        checks: Each has a `name`, a `fitness`, whether it `holds`, and a `note` that says why.
        summary: The verdict, in words.

    Example:
        found = neurolab.robustness("lander-champion", episodes=100)
        print([check.name for check in found.checks if not check.holds])
    """

    fitness: float
    checks: list[Check]
    summary: str

    def __repr__(self) -> str:
        return f"<Robustness: {self.summary}>"

    def to_frame(self) -> "DataFrame":
        """Return a pandas DataFrame with a row for each check."""
        return frame_of_rows(*self.sheet())

    def sheet(self) -> tuple[list[str], list[tuple[object, ...]]]:
        """Return a header, and a row for each check."""
        return ["check", "fitness", "usual_fitness", "holds", "note"], [
            (each.name, each.fitness, self.fitness, each.holds, each.note) for each in self.checks
        ]


class _Score(NamedTuple):
    fitness: float
    lead: float
    success: float


def check_robustness(
    agent: Agent,
    cancel: Cancel,
    progress: Progress = no_progress,
    episodes: int | None = None,
    seed: int = 0,
) -> Robustness:
    usual, genes = agent.experiment, agent.genes
    task, world, threads = usual.task, usual.world, default_threads()
    disconnected = genes.copy()
    disconnected[usual.network.wiring.connections] = 0.0
    count = len(agent.evaluator.test_episodes(episodes, seed))
    # Trials are combined into one fitness, so a copy's share must be whole rounds of them.
    round_size = len(trials.trial_plan.test_numbers) if (trials := HasTrials.of(world)) else 1

    def score(experiment: Experiment, copies: np.ndarray) -> _Score:
        """Score copies of a genome. If there are enough episodes, each copy plays a share."""
        evaluator = evaluator_for(experiment, threads)
        tests = evaluator.test_episodes(episodes, seed)
        jobs = [(copies, tests)]
        rounds = np.arange(len(tests)) // round_size
        if count // round_size >= len(copies):
            shares = (tests.part(rounds % len(copies) == first) for first in range(len(copies)))
            jobs = list(zip(copies[:, None], shares, strict=True))
        scored = [evaluator.score(genomes, own, cancel, agent.held) for genomes, own in jobs]
        means = [(each.fitness.mean(), evaluator.successes(each).mean()) for each in scored]
        fitness, success = np.average(means, 0, [len(own) for _, own in jobs]).tolist()
        floor = float(evaluator.score(disconnected[None], tests, cancel, agent.held).fitness[0])
        return _Score(fitness, fitness - floor, success)

    alone, growth = genes[None], 2 if task.fitness_grows_with_time else 1
    changes: list[tuple[str, Callable[[], Experiment], np.ndarray, int]] = [
        ("half the step", lambda: replace(usual, world=world.at_half_step()), alone, 1),
        ("a longer trial", lambda: replace(usual, world=world.lengthened(2)), alone, growth),
        ("sensor noise", lambda: _with_noise(usual), alone, 1),
        ("jittered weights", lambda: usual, _jittered(agent, seed), 1),
    ]
    if usual.network.plasticity:  # weights that learn may drift away, long after any bred life
        name, factor = "a life ten times as long", 10 if task.fitness_grows_with_time else 1
        changes.append((name, lambda: replace(usual, world=world.lengthened(10)), alone, factor))
    progress(0, len(changes) + 1)
    before, checks = score(usual, alone), list[Check]()
    for name, changed, copies, factor in changes:
        progress(len(checks) + 1, len(changes) + 1)
        try:
            experiment = changed()
        except NeurolabError as why_not:
            checks.append(Check(name, None, None, str(why_not)))
        else:
            checks.append(_judged(name, before, score(experiment, copies), factor))
    progress(len(changes) + 1, len(changes) + 1)
    repeats = find_repeats(agent.evaluator, genes, episodes, seed, cancel, agent.held)
    where = repeats.describe(count) if repeats else f"{count:,} {task.episodes_name('test')}"
    if count == 1 and not repeats:
        where = "its one trial"
    summary = f"Unchanged, its fitness is {before.fitness:.4g} in {where}."
    return Robustness(before.fitness, checks, summary)


def _judged(name: str, before: _Score, after: _Score, growth: int) -> Check:
    if not before.lead > 0:
        return Check(name, after.fitness, False, "even unchanged, it has no lead to keep")
    lead = after.lead / (growth * before.lead)
    note = f"keeps {lead:z.1%} of its lead" + (" for the time" if growth > 1 else "")
    holds = lead >= KEPT
    if before.success > 0:
        note += f", and {after.success / before.success:.1%} of its successes"
        holds = holds and after.success >= KEPT * before.success
    return Check(name, after.fitness, holds, note)


def _with_noise(experiment: Experiment) -> Experiment:
    if not experiment.world.ports.has_time:
        raise NeurolabError("a table has no sensors to disturb")
    noise = float(np.hypot(experiment.conditions.sensor_noise, SENSOR_NOISE))
    return replace(experiment, conditions=experiment.conditions.changed(sensor_noise=noise))


def _jittered(agent: Agent, seed: int) -> np.ndarray:
    """Return copies of a genome with each weight scaled at random, so that zeros stay zero."""
    weights = np.unique(agent.experiment.network.wiring.connections)
    copies = np.tile(agent.genes, (_JITTERED_COPIES, 1))
    copies[:, weights] *= 1 + JITTER * normal(key_for(seed, "jitter"), len(copies), len(weights))
    return copies
