"""How much each neuron, and each pair of neurons, tells about a trial variable at every moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab.analysis.mutual_information import entropy, estimate
from neurolab.analysis.trial_scores import describe_episodes, set_of, trial_episodes, trials_in
from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.core.data_frames import frame_of_rows
from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.trials import TrialValue
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.threads import default_threads
from neurolab.engine.replay import Agent
from neurolab.worlds.capabilities import HasTrials

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_PAIRED = 16  # neurons
_EPISODES_COMPILED, _EPISODES_IN_PYTHON = 4_000, 1_000  # where rounds of the trials can differ
_MOST_VALUES, _GROUPS = 16, 8  # a number with more values than the first is put in so many groups
_MOST_WORDS = 64
_MOST_MOMENTS = 2_000
_MOST_NUMBERS = 50_000_000  # that are kept, and also that are recorded at once


@dataclass(frozen=True, eq=False)
class Information:
    """What a brain's neurons tell about a trial variable, as `information` returns it.

    Attributes:
        variable: The variable's name.
        times: (moments,), in the world's own time.
        bits: (moments,) for each neuron by its name, and for each pair by a name like "n3 + n4".
        shuffled: Likewise, the highest of ten estimates with the variable shuffled among the
            episodes. An estimate that is not above it may be chance.
        neurons, pairs: The keys of `bits`.
        entropy: The bits that there are to tell.

    Example:
        found = neurolab.information(neurolab.evolve("recall.py", generations=2), "cue")
        print(found.bits["n2"].max(), "of", found.entropy)
    """

    agent: Agent
    variable: str
    times: np.ndarray
    neurons: tuple[str, ...]
    pairs: tuple[str, ...]
    bits: dict[str, np.ndarray]
    shuffled: dict[str, np.ndarray]
    entropy: float
    remarks: tuple[str, ...] = ()  # on what was grouped or left out

    @property
    def note(self) -> str:
        """A sentence that says what was measured, and on which trials."""
        lesion = self.agent.experiment.conditions.describe_lesion()
        parts = [f"About {self.variable}, in {describe_episodes(self.agent)}", *self.remarks]
        return "; ".join([*parts, f"with {lesion}"] if lesion else parts)

    def sheet(self) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Return a header, and a row for each neuron or pair at each moment."""
        return ["time", "source", "kind", "bits", "shuffled"], [
            (time, name, "neuron" if name in self.neurons else "pair", bits, shuffled)
            for name in self.bits
            for time, bits, shuffled in np.c_[
                self.times, self.bits[name], self.shuffled[name]
            ].tolist()
        ]

    def to_frame(self) -> "DataFrame":
        """Return a row for each neuron or pair at each moment."""
        return frame_of_rows(*self.sheet())

    def figures(self) -> dict[str, Any]:
        """Return what `neurolab information --json` prints."""
        return {
            "variable": self.variable,
            "on": set_of(self.agent),
            "episodes": len(self.agent.episodes),
            "entropy": self.entropy,
            "times": self.times.tolist(),
            "neurons": {name: self.bits[name].tolist() for name in self.neurons},
            "pairs": {name: self.bits[name].tolist() for name in self.pairs},
            "shuffled": {name: each.tolist() for name, each in self.shuffled.items()},
            "note": self.note,
        }

    def __repr__(self) -> str:
        return f"<Information: {self.note}>"


def measure_information(
    agent: Agent,
    variable: str | None,
    cancel: Cancel,
    progress: Progress = no_progress,
    *,
    on: str | None = None,
    neurons: Sequence[str] = (),
    episodes: int | None = None,
    seed: int = 0,
) -> Information:
    """Record a brain in its world's trials, and estimate what its neurons tell about a variable.

    Args:
        variable: By default, the trials' first.
        on: "training" or "test". By default, whichever has more trials.
        neurons: Names of the neurons to keep to. By default, all.
    """
    world = HasTrials.require(agent.experiment.world)
    plan, evaluator = world.trial_plan, evaluator_for(agent.experiment, default_threads())
    on = on or ("test" if len(plan.test) > len(plan.training) else "training")
    count = episodes or (_EPISODES_COMPILED if world.is_compiled else _EPISODES_IN_PYTHON)
    played = trial_episodes(evaluator, on, count, seed)
    agent = replace(agent, evaluator=evaluator, episodes=played, episode=0, pokes=())
    variable = plan.variables[0] if variable is None else variable
    labels, remarks = _labels(variable, plan.column(variable, trials_in(agent)[1]))
    names = agent.experiment.network.wiring.neurons
    chosen = [_neuron_called(name, names) for name in dict.fromkeys(neurons or names)]

    def stage(first: int, share: int) -> Progress:
        return lambda done, total: progress(first + share * done // total, 100)

    frames, activity = _activity(agent, chosen, cancel, stage(0, 30))
    paired = np.sort(np.argsort(-activity.std(axis=2).mean(axis=0), kind="stable")[:MOST_PAIRED])
    if len(paired) < len(chosen):
        remarks.append(f"pairs are of the {MOST_PAIRED} neurons that vary most")
    pairs = list(combinations(paired.tolist(), 2))
    is_sample = world.rounds_differ or agent.experiment.conditions.sensor_noise > 0
    found = estimate(activity, labels, pairs, is_sample, cancel, stage(30, 70))
    progress(100, 100)
    singles = tuple(names[at] for at in chosen)
    doubles = tuple(f"{singles[one]} + {singles[other]}" for one, other in pairs)
    bits, shuffled = (
        dict(zip(singles + doubles, each.T, strict=True)) for each in (found.bits, found.shuffled)
    )
    times = (frames * world.ports.time_step).round(12)
    return Information(
        agent, variable, times, singles, doubles, bits, shuffled, entropy(labels), tuple(remarks)
    )


def _neuron_called(name: str, names: Sequence[str]) -> int:
    if name not in names:
        raise NeurolabError(f"there is no neuron called {name!r:.40}. {suggestion(name, names)}")
    return names.index(name)


def _labels(variable: str, values: list[TrialValue]) -> tuple[np.ndarray, list[str]]:
    """Return a variable's values as numbers from 0, with a remark if they had to be grouped."""
    distinct = list(dict.fromkeys(values))
    if len(distinct) < 2:
        raise NeurolabError(
            f"{variable} has the same value in all of these trials, so there is nothing to tell"
        )
    if any(isinstance(each, str) for each in distinct):
        if len(distinct) > _MOST_WORDS:
            raise NeurolabError(
                f"{variable} has {len(distinct):,} values that are not numbers. The limit is"
                f" {_MOST_WORDS}."
            )
        return np.array([distinct.index(each) for each in values]), []
    _, ranks = np.unique(np.array(values, float), return_inverse=True)
    if len(distinct) <= _MOST_VALUES:
        return ranks, []
    remark = f"its {len(distinct):,} values are put in {_GROUPS} groups"
    return ranks * _GROUPS // len(distinct), [remark]


def _activity(
    agent: Agent, neurons: list[int], cancel: Cancel, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Return the frames that are kept, and the outputs in them as (frames, neurons, episodes).

    An episode that has ended keeps its last outputs.
    """
    world, starts = agent.experiment.world, agent.episodes.starts
    most = min(_MOST_MOMENTS, max(_MOST_NUMBERS // (len(neurons) * len(starts)), 2))
    frames = np.arange(0, world.steps + 1, -(-(world.steps + 1) // most))
    blank = agent.evaluator.blank_trajectory()
    numbers = sum(each.size for each in (blank.states, blank.senses, blank.actions, blank.activity))
    at_once = max(min(_MOST_NUMBERS // (numbers * (world.steps + 1)), 256), 1)
    activity, longest = np.empty((len(frames), len(neurons), len(starts)), np.float32), 0
    for first in range(0, len(starts), at_once):
        progress(first, len(starts))
        some = Episodes(starts[first : first + at_once])
        recorded = agent.evaluator.record(agent.genes[None], some, cancel, agent.held)
        for episode, played in enumerate(recorded, first):
            activity[..., episode] = played.activity[frames.clip(max=len(played) - 1)][:, neurons]
            longest = max(longest, len(played))
    kept = np.searchsorted(frames, longest)
    return frames[:kept], activity[:kept]
