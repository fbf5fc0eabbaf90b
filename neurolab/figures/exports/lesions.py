"""The export that ranks a brain's parts by the fitness that is lost without each."""

from dataclasses import replace

import numpy as np

from neurolab.analysis.lesions import KIND_NAMES, Lesion, rank_lesions
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Line, Polygon, Scene, Shape, box, series
from neurolab.figures.axes import chart
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.files.tables.writer import Sheet
from neurolab.worlds.capabilities import Task

_MOST_BARS = 20
_LONGEST_NAME = 32


def _can_be_scored(source: ExportSource) -> bool:
    task = Task.of(source.replay.agent.experiment.world)
    return task is not None and not task.lacks_episodes


def _ranking(source: ExportSource, job: ExportJob) -> list[Lesion]:
    """Return the ranking that the window has already made, or else make one."""
    if not _can_be_scored(source):
        raise NeurolabError("lesions cannot be ranked, because this brain has no test to take")
    if known := source.options.get("lesions"):
        return list(known[1])
    agent = source.replay.agent
    return source.once("lesions", lambda: rank_lesions(agent, job.cancel, job.progress))


def _chart(source: ExportSource, job: ExportJob) -> list[Scene]:
    """Draw a bar for each of the most costly lesions, with the greatest at the top."""
    lesions = _ranking(source, job)
    shown = lesions[:_MOST_BARS][::-1]
    losses = np.nan_to_num([lesion.loss for lesion in shown], posinf=0, neginf=0)
    shapes: list[Shape] = []
    for index, (kind, name) in enumerate(KIND_NAMES.items()):
        rows = [row for row, lesion in enumerate(shown) if lesion.element.kind == kind]
        if bars := [box(0, row - 0.36, losses[row], row + 0.36) for row in rows]:
            shapes.append(Polygon(bars, series(index), name=name))
    bottom, top = -0.6, len(shown) - 0.4
    shapes.append(Line([(0, bottom), (0, top)], "faint"))
    count = f": the top {len(shown)} of {len(lesions):,} lesions" * (len(shown) < len(lesions))
    scene = chart(shapes, (f"fitness lost{count}", "without"))
    left, _, right, _ = scene.view
    return [
        replace(
            scene,
            view=(left if losses.min() < 0 else 0, bottom, right, top),
            ticks=((), tuple(lesion.name[:_LONGEST_NAME] for lesion in shown)),
            key=tuple(("▆", ink, name) for _, ink, name in scene.key),
        )
    ]


def _table(source: ExportSource, job: ExportJob) -> Sheet:
    return ["rank", "without", "kind", "fitness lost"], [
        (rank, lesion.name, KIND_NAMES[lesion.element.kind], lesion.loss)
        for rank, lesion in enumerate(_ranking(source, job), 1)
    ]


# Its option is a brain and that brain's ranking, where the Surgery panel shows one.
LESIONS = Export(
    "lesions",
    scenes=_chart,
    table=_table,
    needs_episode=True,
    applies=_can_be_scored,
    agent=lambda source: (source.options.get("lesions") or [source.replay.agent])[0],
    label=lambda source: "ranking of lesions",
)
