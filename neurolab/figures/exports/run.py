"""Exports of any run: its fitness, its diversity, the champion's ancestors and the populations."""

from collections.abc import Sequence
from typing import NamedTuple

from neurolab.analysis.family import is_champion_bred
from neurolab.analysis.lineage import Census, Lineage
from neurolab.analysis.measure_curves import SUCCESS, BestBrainScores, MeasureCurve
from neurolab.core.measures import FITNESS as FITNESS_MEASURE
from neurolab.core.measures import Measure
from neurolab.core.shapes import Scene
from neurolab.figures import charts, families
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.files.tables.writer import Sheet, fitness_sheet


class FitnessOptions(NamedTuple):
    """What the timeline plots: other runs, the scripted controller, and any other measure."""

    overlays: Sequence[charts.Overlay] = ()
    pilot_fitness: float | None = None
    measure: Measure = FITNESS_MEASURE


def _options(source: ExportSource) -> FitnessOptions:
    return source.options.get("fitness") or FitnessOptions()


def _measure_curve(source: ExportSource, job: ExportJob) -> MeasureCurve | None:
    """Return the curve of the measure that is plotted in place of fitness, if there is one."""
    measure, scores = _options(source).measure, BestBrainScores(source.run)
    if measure == FITNESS_MEASURE:
        return None
    if measure != SUCCESS:
        scores.score_more(job.cancel, progress=job.progress)
    return scores.curve(measure)


def _fitness_scenes(source: ExportSource, job: ExportJob) -> list[Scene]:
    overlays, pilot_fitness, _ = _options(source)
    if curve := _measure_curve(source, job):
        return [charts.measure(curve, source.run, overlays)]
    task = source.run.eras[-1].experiment.task
    return [charts.fitness(task, source.run, overlays, pilot_fitness)]


def _fitness_table(source: ExportSource, job: ExportJob) -> Sheet:
    if (curve := _measure_curve(source, job)) is None:
        return fitness_sheet(source.run)
    header = ["generation", f"{curve.measure.axis_label} of the best on {curve.episodes}"]
    return header, zip(curve.generations.tolist(), curve.values.tolist(), strict=True)


def _censuses(source: ExportSource, job: ExportJob) -> Sequence[Census]:
    """Recompute every generation's individuals and parents, which a run does not store."""
    return source.once("censuses", lambda: Lineage.whole(source.run, job.cancel, job.progress))


FITNESS = Export(
    "fitness",
    _fitness_scenes,
    table=_fitness_table,
    needs_run=True,
    label=lambda source: _options(source).measure.label,
)
DIVERSITY = Export("diversity", lambda source, _: [charts.diversity(source.run)], needs_run=True)
FAMILY = Export(
    "family",
    scenes=lambda source, job: families.family_scenes(source.run, _censuses(source, job)),
    table=lambda source, job: families.family_sheet(source.run, _censuses(source, job)),
    needs_run=True,
    applies=lambda source: is_champion_bred(source.run),
)
POPULATION = Export(
    "population",
    scenes=lambda source, job: families.population_scenes(source.run, _censuses(source, job)),
    table=lambda source, job: families.population_sheet(_censuses(source, job)),
    needs_run=True,
)
