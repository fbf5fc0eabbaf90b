"""Exports of a world with trials: each trial's path or scores, and the information in neurons."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from neurolab.analysis.information import Information, measure_information
from neurolab.analysis.trial_scores import TrialPaths, TrialScores, trials_in
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.figures.trials import information_scene, paths_note, paths_scene
from neurolab.files.tables.writer import Sheet
from neurolab.worlds.capabilities import HasTrials

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class PathChoices:
    """What the chart of overlaid trials shows. A choice that is left empty gets its usual value."""

    variable: str = ""  # that colours the paths
    across: str = ""
    up: str = ""
    only_varying: str = ""


@dataclass(frozen=True)
class InformationChoices:
    """A measurement that has already been made, or else what is to be measured."""

    found: Information | None = None
    variable: str | None = None
    neurons: tuple[str, ...] = ()


def _has_trials(source: ExportSource) -> bool:
    return HasTrials.of(source.replay.agent.experiment.world) is not None


def _draw_paths(figure: "Figure", source: ExportSource, job: ExportJob) -> None:
    from neurolab.figures.printing.pages import draw_with_note

    agent, choices = source.replay.agent, source.options.get("trials") or PathChoices()
    paths = source.once("paths", lambda: TrialPaths.of(agent, job.cancel, choices.only_varying))
    across, up = paths.usual_axes
    variable = choices.variable or trials_in(agent)[0].variables[0]
    scene = paths_scene(paths, variable, (choices.across or across, choices.up or up))
    draw_with_note(figure, scene, paths_note(paths), job.style.palette)


def _scores_sheet(source: ExportSource, job: ExportJob) -> Sheet:
    scores = source.once("trials", lambda: TrialScores.measured(source.replay.agent, job.cancel))
    columns = scores.columns()
    return list(columns), zip(*columns.values(), strict=True)


def _choices(source: ExportSource) -> InformationChoices:
    return source.options.get("information") or InformationChoices()


def _information(source: ExportSource, job: ExportJob) -> Information:
    agent, choices = source.replay.agent, _choices(source)
    return choices.found or source.once(
        "information",
        lambda: measure_information(
            agent, choices.variable, job.cancel, job.progress, neurons=choices.neurons
        ),
    )


def _draw_information(figure: "Figure", source: ExportSource, job: ExportJob) -> None:
    from neurolab.figures.printing.printer import draw_stack

    found = _information(source, job)
    scenes = [information_scene(found), *([information_scene(found, True)] if found.pairs else [])]
    draw_stack(figure, scenes, job.style.palette)
    figure.axes[0].set_title(found.note, fontsize="small", color=job.style.palette.faint)


TRIALS = Export(
    "trials",
    draw=_draw_paths,
    table=_scores_sheet,
    needs_episode=True,
    applies=_has_trials,
    arguments=("variable",),
    parse_options=lambda replay, variable="": PathChoices(variable),
)
INFORMATION = Export(
    "information",
    draw=_draw_information,
    table=lambda source, job: _information(source, job).sheet(),
    needs_episode=True,
    applies=_has_trials,
    arguments=("variable", "neurons"),
    parse_options=lambda replay, variable=None, neurons=(): InformationChoices(
        None, variable, tuple(neurons)
    ),
    agent=lambda source: (_choices(source).found or source.replay).agent,
    aspect=0.8,
)
