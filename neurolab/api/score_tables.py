"""Scores as named columns, with a row for each genome or each episode."""

from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab.core.data_frames import frame_of_columns, require_pandas
from neurolab.core.errors import NeurolabError
from neurolab.core.measures import FITNESS, measure_keys, with_measures
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.scores import LENGTH, Scores
from neurolab.engine.evaluators.threads import default_threads
from neurolab.files.preset import Preset
from neurolab.worlds.capabilities import HasTrials, Task

if TYPE_CHECKING:
    from pandas import DataFrame


def named_scores(task: Task, scores: Scores) -> dict[str, np.ndarray]:
    """Return the fitness and each of the world's measures, with the signs that `evaluate` gives."""
    results: dict[str, Any] = {name: scores[name] for name in scores.result_names}
    measures = task.measured(results)
    return with_measures({FITNESS.name: scores.fitness}, measures)


def episode_frame(preset: Preset, episodes: int | None, seed: int) -> "DataFrame":
    """Play a preset's genome in the test episodes, and return a row for each of them."""
    require_pandas()
    genes, evaluator = preset.genome(), evaluator_for(preset.experiment, default_threads())
    world, tests = evaluator.world, evaluator.test_episodes(episodes, seed)
    task = Task.require(world)
    if not len(tests):
        raise NeurolabError(world.why_no_episodes)
    scores = evaluator.score_each(genes[None], tests, held=preset.held)
    measured = {
        name: values[0].astype(float) for name, values in named_scores(task, scores).items()
    }
    lengths = scores.values[0, :, LENGTH].astype(np.int64)
    columns: dict[str, Any] = with_measures(
        {"episode": np.arange(len(tests)), "steps": lengths}, measured
    )
    if has_trials := HasTrials.of(world):
        plan, numbers = has_trials.trial_plan, has_trials.trial_numbers(tests.starts)
        keys = measure_keys(plan.variables, columns)
        values = {key: plan.column(n, numbers) for key, n in zip(keys, plan.variables, strict=True)}
        columns = {"episode": columns["episode"]} | values | columns
    return frame_of_columns(columns)
