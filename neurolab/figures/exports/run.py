"""Exports of any run: its fitness, its diversity, the champion's ancestors and the populations."""

from collections.abc import Sequence
from typing import NamedTuple

from neurolab.analysis.family import is_champion_bred
from neurolab.analysis.lineage import Census, Lineage
from neurolab.core.shapes import Scene
from neurolab.figures import charts, families
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.files.tables.writer import fitness_sheet


class FitnessOptions(NamedTuple):
    """The curves of other runs, and the scripted controller's fitness, to draw for comparison."""

    overlays: Sequence[charts.Overlay] = ()
    pilot_fitness: float | None = None


def _fitness_scenes(source: ExportSource, job: ExportJob) -> list[Scene]:
    options = source.options.get("fitness") or FitnessOptions()
    return [charts.fitness(source.run.eras[-1].experiment.task, source.run, *options)]


def _censuses(source: ExportSource, job: ExportJob) -> Sequence[Census]:
    """Recompute every generation's individuals and parents, which a run does not store."""
    return Lineage.whole(source.run, job.cancel, job.progress)


FITNESS = Export(
    "fitness", _fitness_scenes, table=lambda source, _: fitness_sheet(source.run), needs_run=True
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
