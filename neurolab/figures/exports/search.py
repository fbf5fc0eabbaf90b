"""Exports of a search: its species, its map of elites, its own picture, and what it explored."""

from typing import TYPE_CHECKING

from neurolab.core.elite_map import EliteMap
from neurolab.core.errors import NeurolabError
from neurolab.engine.exploration import Exploration, first_comparable
from neurolab.engine.past_generations import PastGenerations
from neurolab.figures import behaviour, species
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.files.tables.writer import Sheet
from neurolab.optimizers.views import Picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def evolved_generation(source: ExportSource) -> int:
    """Return the last evolved generation at or before the selected one."""
    return source.run.last_evolved(source.generation or len(source.run))


def _has_map(source: ExportSource) -> bool:
    return EliteMap in source.run.eras[-1].experiment.optimizer.view_types


def _elite_map(source: ExportSource, job: ExportJob) -> EliteMap:
    elites = PastGenerations(source.run).view_after(
        EliteMap, evolved_generation(source), job.cancel
    )
    if elites is None and _has_map(source):
        raise NeurolabError("this run's map has no brains at this generation. Choose a later one.")
    if elites is None:
        raise NeurolabError("this run has no map. That needs optimizer.kind = map-elites.")
    return elites


def _picture(source: ExportSource, job: ExportJob) -> Picture:
    picture = PastGenerations(source.run).view_after(
        Picture, evolved_generation(source), job.cancel
    )
    if picture is None:
        raise NeurolabError(
            source.run.eras[-1].experiment.missing_plugins
            or "this run has no search picture. Only a plug-in's search draws one."
        )
    return picture


def _picture_sheet(source: ExportSource, job: ExportJob) -> Sheet:
    if (table := _picture(source, job).table) is None:
        raise NeurolabError("this search's picture has no table. Export it as a figure.")
    return table


def _exploration(source: ExportSource, job: ExportJob) -> Exploration:
    last = evolved_generation(source)
    exploration = Exploration(source.run, first_comparable(source.run, last))
    while exploration.last < last:
        exploration.extend(job.cancel)
    return exploration


def _draw_map(figure: "Figure", source: ExportSource, job: ExportJob) -> None:
    from neurolab.figures.printing.printer import draw_scene

    elites, colours = _elite_map(source, job), job.style.palette
    cells, bar = figure.subplots(1, 2, width_ratios=(30, 1))
    draw_scene(cells, behaviour.elite_map(elites), colours)
    draw_scene(bar, behaviour.fitness_bar(elites), colours)
    cells.set_title(behaviour.map_summary(elites), loc="left", fontsize="small")


def _draw_explored(figure: "Figure", source: ExportSource, job: ExportJob) -> None:
    from neurolab.figures.printing.printer import draw_scene

    exploration = _exploration(source, job)
    pictures = behaviour.explored(exploration, exploration.last)
    sides = figure.subplots(1, len(pictures), squeeze=False)[0]
    key = f"Generation {exploration.first:,} is violet, {exploration.last:,} yellow; ○ fittest"
    for axes, picture in zip(sides, pictures, strict=True):
        left, bottom, right, top = picture.scene.view
        draw_scene(axes, picture.scene, job.style.palette, aspect=(top - bottom) / (right - left))
        axes.set_title(f"{picture.title}: {picture.caption}\n{key}", loc="left", fontsize="x-small")


def _coverage_sheet(source: ExportSource, job: ExportJob) -> Sheet:
    progress = _elite_map(source, job).progress
    before = evolved_generation(source) - int(progress[-1, 0])
    rows = ((before + int(age), *rest) for age, *rest in progress)
    return ["generation", "coverage", "total quality"], rows


SPECIES = Export(
    "species",
    scenes=lambda source, _: species.species_scenes(source.run),
    table=lambda source, _: species.species_sheet(source.run),
    needs_run=True,
    applies=lambda source: species.species_of(source.run) is not None,
)
EXPLORED = Export(
    "explored",
    draw=_draw_explored,
    table=lambda source, job: behaviour.explored_sheet(_exploration(source, job)),
    needs_run=True,
)
MAP = Export(
    "map",
    draw=_draw_map,
    table=lambda source, job: behaviour.map_sheet(_elite_map(source, job)),
    needs_run=True,
    applies=_has_map,
)
PICTURE = Export(
    "search",
    scenes=lambda source, job: _picture(source, job).scenes,
    table=_picture_sheet,
    needs_run=True,
    applies=lambda source: Picture in source.run.eras[-1].experiment.optimizer.view_types,
)
COVERAGE = Export(
    "coverage",
    scenes=lambda source, job: behaviour.map_progress(
        _elite_map(source, job), evolved_generation(source)
    ),
    table=_coverage_sheet,
    needs_run=True,
    applies=_has_map,
)
