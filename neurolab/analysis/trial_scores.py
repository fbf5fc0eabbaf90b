"""A brain's score and path in each of its world's trials."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.data_frames import frame_of_columns
from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.measures import measure_keys
from neurolab.core.seeding import key_for, uniform
from neurolab.core.trajectory import Trajectory
from neurolab.core.trials import TrialPlan, mean_of_each_trial
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evaluators.scores import Scores
from neurolab.engine.replay import Agent
from neurolab.worlds.capabilities import HasTrials

if TYPE_CHECKING:
    from pandas import DataFrame

TrialSet = Literal["training", "test"]
TIME = "time"
_MOST_PATHS = 120
_MOST_FRAMES = 400_000  # of all paths together


def trial_episodes(
    evaluator: Evaluator, which: str, count: int | None = None, seed: int = 0
) -> Episodes:
    """Return whole rounds of the training or the test trials: one, or enough for `count` episodes.

    Several rounds are played only if they can differ.
    """
    world = HasTrials.require(evaluator.world)
    if which not in ("training", "test"):
        raise NeurolabError(f'on: must be "training" or "test", not {which!r:.40}')
    if which == "test" and not world.trial_plan.test:
        raise NeurolabError("on: this world has no test_trials, so choose training")
    if which == "test" or not world.trial_plan.test:
        return evaluator.test_episodes(count, seed)
    if not (world.rounds_differ or evaluator.experiment.conditions.sensor_noise):
        return evaluator.training_episodes(1)
    key = key_for(seed, "training trials")
    return Episodes(world.starts_in_rounds("training", key, count or world.test_episodes))


def trials_in(agent: Agent) -> tuple[TrialPlan, np.ndarray]:
    """Return the trials of an agent's world, and the number of each of its episodes' trial."""
    world = HasTrials.require(agent.experiment.world)
    return world.trial_plan, world.trial_numbers(agent.episodes.starts)


def set_of(agent: Agent) -> TrialSet:
    """Return whether an agent's episodes play the training trials or the test trials."""
    plan, numbers = trials_in(agent)
    return "test" if numbers[0] >= len(plan.training) else "training"


def describe_episodes(agent: Agent) -> str:
    """Say what an agent's episodes are, as in "42 training trials"."""
    world, count = HasTrials.require(agent.experiment.world), len(agent.episodes)
    return world.describe_episodes(set_of(agent), count)


def describe_trial(agent: Agent) -> str:
    """Name the trial of an agent's episode, as in "Test trial: first 22, second 33"."""
    plan, numbers = trials_in(agent)
    return f"{set_of(agent).capitalize()} trial: {plan.label_of(numbers[agent.episode]):.120}"


@dataclass(frozen=True, eq=False)
class TrialScores:
    """A brain's scores in each trial, as `trials` returns them.

    Attributes:
        values: Each variable's value in each trial.
        scores: (trials,) for the fitness and for each measure. A trial that was played several
            times has its mean.
        fitness: The trials' fitness, combined as the world says.

    Example:
        found = neurolab.trials(neurolab.evolve("recall.py", generations=2))
        print(found.values["cue"], found.scores["fitness"])
    """

    agent: Agent
    scores: dict[str, np.ndarray]
    fitness: float

    @classmethod
    def of(cls, agent: Agent, each: Scores) -> "TrialScores":
        """Gather by trial an agent's scores in `each` of its episodes."""
        plan, numbers = trials_in(agent)
        task = agent.experiment.task
        by_episode = {"fitness": each.fitness[0]}
        by_episode |= {measure.name: each[measure.name][0] for measure in task.measures}
        means = mean_of_each_trial(np.array(list(by_episode.values())), numbers)
        fitness = float(plan.combined(each.fitness, numbers)[0])
        return cls(agent, dict(zip(by_episode, means, strict=True)), fitness)

    @classmethod
    def measured(cls, agent: Agent, cancel: Cancel) -> "TrialScores":
        each = agent.evaluator.score_each(agent.genes[None], agent.episodes, cancel, agent.held)
        return cls.of(agent, each)

    @cached_property
    def values(self) -> dict[str, list[Any]]:
        plan, numbers = trials_in(self.agent)
        return {name: plan.column(name, np.unique(numbers)) for name in plan.variables}

    @property
    def note(self) -> str:
        """A sentence that gives the combined fitness, and says which trials it is on."""
        rule = trials_in(self.agent)[0].rule_words
        return f"Fitness {self.fitness:.4g}: {rule} over {describe_episodes(self.agent)}"

    def columns(self) -> dict[str, list[Any]]:
        """Return a column for each variable, then for the fitness and for each measure."""
        names = [f"trial.{name}" if name in self.scores else name for name in self.values]
        columns = [*self.values.values(), *(each.tolist() for each in self.scores.values())]
        return dict(zip([*names, *measure_keys(self.scores, names)], columns, strict=True))

    def to_frame(self) -> "DataFrame":
        """Return a row for each trial, with its values and its scores."""
        return frame_of_columns(self.columns())

    def figures(self) -> dict[str, Any]:
        """Return what `neurolab trials --json` prints."""
        columns = self.columns()
        return {
            "on": set_of(self.agent),
            "combine": trials_in(self.agent)[0].combine,
            "fitness": self.fitness,
            "episodes": len(self.agent.episodes),
            "trials": [
                dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
            ],
        }

    def __repr__(self) -> str:
        return f"<TrialScores: {self.note}>"


@dataclass(frozen=True, eq=False)
class TrialPaths:
    """One recorded episode of each of some trials."""

    agent: Agent
    numbers: np.ndarray  # of the trials
    trajectories: Sequence[Trajectory]
    left_out: int  # trials that were asked for, but would crowd the picture

    @classmethod
    def of(cls, agent: Agent, cancel: Cancel, only_varying: str = "") -> "TrialPaths":
        """Record an agent's trials, or a random sample where there are too many.

        Args:
            only_varying: Keep to trials that differ in this variable alone from the one on show.
        """
        plan, numbers = trials_in(agent)
        places = np.unique(numbers, return_index=True)[1]
        for name in plan.variables if only_varying else ():
            if name != only_varying:
                shown = plan.values_of(numbers[agent.episode])[name]
                places = places[[each == shown for each in plan.column(name, numbers[places])]]
        most = max(min(_MOST_PATHS, _MOST_FRAMES // agent.experiment.world.steps), 2)
        kept = np.sort(places[uniform(key_for(0, "paths"), len(places)).argsort()[:most]])
        episodes = agent.episodes.part(kept)
        played = agent.evaluator.record(agent.genes[None], episodes, cancel, agent.held)
        return cls(agent, numbers[kept], played, len(places) - len(kept))

    @cached_property
    def quantities(self) -> list[str]:
        """The names of everything that can be put on an axis."""
        return list(quantities_of(self.agent, self.trajectories[0]))

    @property
    def usual_axes(self) -> tuple[str, str]:
        """The place (x, y) if the world has one, or else the state that differs most, over time."""
        state = self.agent.experiment.world.changeable_state
        if {"x", "y"} <= set(state):
            return "x", "y"

        # The last frame that all share, since a mere clock differs between episodes' own ends.
        frame = min(map(len, self.trajectories)) - 1

        def spread_at_end(name: str) -> float:
            ends = np.nan_to_num([float(each[name][frame]) for each in self.trajectories])
            return float(np.ptp(ends)) if name != TIME else -1.0

        return TIME, max(state, key=spread_at_end, default=self.quantities[1])

    def path(self, trajectory: Trajectory, axes: tuple[str, str]) -> np.ndarray:
        """Return two quantities in each frame of an episode, as (frames, 2)."""
        series = quantities_of(self.agent, trajectory)
        for name in axes:
            if name not in series:
                hint = suggestion(name, series)
                raise NeurolabError(f"there is nothing called {name!r:.40} to plot. {hint}")
        return np.c_[series[axes[0]], series[axes[1]]].astype(float)


def quantities_of(agent: Agent, trajectory: Trajectory) -> Mapping[str, np.ndarray]:
    """Return the time, the world's state, the neurons' outputs and the senses, by name."""
    world, neurons = agent.experiment.world, agent.experiment.network.wiring.neurons
    series = {TIME: world.timeline(trajectory).values}
    series |= {name: trajectory[name] for name in world.changeable_state if name != TIME}
    series |= {f"neuron {name}": trajectory.activity[:, at] for at, name in enumerate(neurons)}
    sensors = enumerate(world.ports.sensors)
    return series | {f"sensor {name}": trajectory.senses[:, at] for at, name in sensors}
