"""Any export as an object: its figure for matplotlib, or its table for pandas."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurolab.analysis.information import Information
from neurolab.analysis.probe import ProbeResult
from neurolab.analysis.trial_scores import TrialScores
from neurolab.api.experiments import Source
from neurolab.api.exports import export_source, given_arguments, has_run
from neurolab.api.given_env import takes_env
from neurolab.api.study_result import StudyResult
from neurolab.core.cancel import Cancel
from neurolab.core.data_frames import frame_of_rows, require_pandas
from neurolab.core.errors import NeurolabError, check_keys
from neurolab.engine.replay import Replay
from neurolab.figures.exports import all_exports, export_named
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.figures.exports.trials import INFORMATION, TRIALS, InformationChoices, PathChoices
from neurolab.figures.printing.style import Style
from neurolab.figures.probes import drawn_probe
from neurolab.studies.scenes import drawn_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


@takes_env
def figure(
    source: Source | ProbeResult | StudyResult | Information | TrialScores,
    what: str | None = None,
    *,
    generation: int | None = None,
    episode: int = 0,
    title: str | None = None,
    world: str | Path | None = None,
    env: Any = None,
    **options: Any,
) -> "Figure":
    """Return any figure that `export` can write, as a matplotlib figure. A notebook shows it.

    Args:
        source: As for `export`, or what `probe`, `study`, `trials` or `information` returned.
        what: Which figure, as for `export`. By default "fitness" for a run, and "weights" for a
            preset. For a probe, the measure to plot.
        generation, episode, title, world: As for `export`.
        options: Any other option of `export`, such as `neurons` or `width`. What `trials` returned
            takes its `variable`, `across` and `up`.
        env: A Gymnasium environment object to play in, such as the one that `evolve_gymnasium` got.

    Example:
        drawn = neurolab.figure("lander-champion", "traces", episode=3)
        drawn.axes[0].axvline(2.0, color="red")
        drawn.savefig("traces.pdf")
    """
    style = Style.parse({name: options.pop(name) for name in Style.model_fields if name in options})
    drawing: AbstractContextManager[Figure]
    job = ExportJob(Path("figure.png"), style, Cancel())
    if isinstance(source, ProbeResult | StudyResult | Information | TrialScores):
        own = ("variable", "across", "up") if isinstance(source, TrialScores) else ()
        unused = {"generation": generation, "episode": episode, "world": world}
        unused |= {"what": what} if not isinstance(source, ProbeResult) else {}
        given = [*options, *(name for name, value in unused.items() if value)]
        check_keys(given, ("title", *own, *Style.model_fields), "option for this figure")
        if isinstance(source, ProbeResult):
            drawing = drawn_probe(
                source, source.probe.measure(what), source.probe.agent.label, style
            )
        elif isinstance(source, StudyResult):
            drawing = drawn_figure(source.results, style, "evaluations")
        elif isinstance(source, Information):
            drawing = _drawn_for(source, INFORMATION, InformationChoices(source), job)
        else:
            drawing = _drawn_for(source, TRIALS, PathChoices(**options), job)
    else:
        record = _choose(source, what, "figure", lambda each: each.scenes or each.draw)
        arguments = given_arguments(record, options)
        shown = export_source(source, record, arguments, generation, episode, world)
        drawing = record.drawn(shown, job)
    with drawing as drawn:
        if title is not None:
            drawn.suptitle(title, x=0.01, ha="left")
        return drawn


def _drawn_for(
    found: Information | TrialScores, record: Export, choices: object, job: ExportJob
) -> AbstractContextManager["Figure"]:
    """Draw an export of the brain and the trials that an analysis used."""
    replay = Replay.of(found.agent, job.cancel)
    return record.drawn(
        ExportSource(found.agent.label, replay, options={record.name: choices}), job
    )


@takes_env
def table(
    source: Source,
    what: str | None = None,
    *,
    generation: int | None = None,
    episode: int = 0,
    world: str | Path | None = None,
    env: Any = None,
    **options: Any,
) -> "DataFrame":
    """Return any table that `export` can write as CSV, as a pandas DataFrame.

    Args:
        source, what, generation, episode, world, options: As for `export`.
        env: A Gymnasium environment object to play in, such as the one that `evolve_gymnasium` got.

    Example:
        print(neurolab.table("lander-champion", "network").head())
    """
    require_pandas()
    record = _choose(source, what, "table", lambda each: each.table)
    assert record.table
    arguments = given_arguments(record, options)
    shown = export_source(source, record, arguments, generation, episode, world)
    return frame_of_rows(*record.table(shown, ExportJob(Path("table.csv"), Style(), Cancel())))


def _choose(
    source: Source, what: str | None, noun: str, has_form: Callable[[Export], object]
) -> Export:
    """Return the named export, or else the first that suits the source and has the wanted form."""
    offered = [each for each in all_exports() if has_form(each)]
    if what is None:
        return next(each for each in offered if has_run(source) or not each.needs_run)
    if not has_form(record := export_named(str(what))):
        names = ", ".join(each.name for each in offered)
        raise NeurolabError(f"{what} has no {noun}. Choose from {names}.")
    return record
