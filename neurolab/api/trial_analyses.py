"""Looking at a brain trial by trial: its scores, its paths, and what its neurons tell."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from neurolab.analysis.information import Information, measure_information
from neurolab.analysis.trial_scores import TrialScores, trial_episodes
from neurolab.api.experiments import Options, Source, as_preset, files_of, tried_under
from neurolab.api.probes import runnable_agent
from neurolab.core.cancel import Cancel
from neurolab.engine.replay import Agent, Replay
from neurolab.figures.exports import choose_export
from neurolab.figures.exports.record import ExportJob, ExportSource
from neurolab.figures.exports.trials import InformationChoices, PathChoices
from neurolab.figures.printing.style import Style
from neurolab.files.disk import checked_destination
from neurolab.worlds.capabilities import HasTrials


def trials(
    source: Source,
    *,
    on: str | None = None,
    episodes: int | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    variable: str = "",
    across: str = "",
    up: str = "",
    force: bool = False,
) -> TrialScores:
    """Score a brain in each of the trials that its world lists.

    Args:
        on: "training" or "test". By default, the test trials if there are any.
        episodes, seed, settings: As for `evaluate`.
        out: Where to write a .csv table, or a .png, .svg or .pdf figure of the overlaid paths.
        variable: The trial variable that colours the paths. By default, the first.
        across, up: The figure's axes: "time", a part of the world's state, or a name such as
            "neuron n3" or "sensor eye".
        force: Replace a file that exists.

    Example:
        result = neurolab.evolve("recall.py", generations=2)
        print(neurolab.trials(result, on="training").note)
    """
    options = Options.parse({"episodes": episodes, "seed": seed})
    preset = tried_under(as_preset(source), settings)
    plan = HasTrials.require(preset.experiment.world).trial_plan
    with checked_destination(_path_for("trials", out), force, files_of(source)):
        agent, on = runnable_agent(preset), on or ("test" if plan.test else "training")
        played = trial_episodes(agent.evaluator, on, options.episodes, options.seed)
        agent = replace(agent, episodes=played, is_unseen=on == "test")
        found = TrialScores.measured(agent, Cancel())
        if out:
            _write("trials", Path(out), preset.title, agent, PathChoices(variable, across, up))
    return found


def information(
    source: Source,
    variable: str | None = None,
    *,
    on: str | None = None,
    neurons: Sequence[str] = (),
    episodes: int | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Information:
    """Estimate how much each neuron, and each pair, tells about a trial variable at every moment.

    Args:
        variable: One of the names in the world's trials. By default, the first.
        on: "training" or "test". By default, whichever has more trials.
        neurons: Keep to the neurons of these names.
        episodes: How many to record where chance plays a part. By default 4,000, or 1,000 in a
            world that is not compiled. Otherwise each trial is played once.
        seed, settings: As for `evaluate`.
        out: Where to write a .csv table, or a .png, .svg or .pdf figure.
        force: Replace a file that exists.

    Example:
        result = neurolab.evolve("recall.py", generations=2)
        print(neurolab.information(result, "cue").bits["n2 + n3"])
    """
    options = Options.parse({"episodes": episodes, "seed": seed})
    preset = tried_under(as_preset(source), settings)
    HasTrials.require(preset.experiment.world)
    with checked_destination(_path_for("information", out), force, files_of(source)):
        found = measure_information(
            runnable_agent(preset),
            variable,
            Cancel(),
            progress,
            on=on,
            neurons=[neurons] if isinstance(neurons, str) else neurons,
            episodes=options.episodes,
            seed=options.seed,
        )
        if out:
            _write("information", Path(out), preset.title, found.agent, InformationChoices(found))
    return found


def _path_for(export: str, out: str | Path | None) -> Path | None:
    """Return `out` as a path, or raise at once if the export cannot be written in its format."""
    if not out:
        return None
    choose_export(Path(out), export)
    return Path(out)


def _write(export: str, path: Path, title: str, agent: Agent, choices: object) -> None:
    source = ExportSource(title, Replay.of(agent, Cancel()), options={export: choices})
    choose_export(path, export).write(source, ExportJob(path, Style(), Cancel()))
