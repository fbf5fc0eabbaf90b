"""Exports of a search over several objectives: its Pareto front, and that front's hypervolume."""

from neurolab.core.errors import NeurolabError
from neurolab.core.front import Front
from neurolab.engine.front_testing import FrontScores, assess_front
from neurolab.engine.past_generations import PastGenerations
from neurolab.figures import fronts
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.figures.exports.search import evolved_generation


def _has_front(source: ExportSource) -> bool:
    return Front in source.run.era_of(evolved_generation(source)).experiment.optimizer.view_types


def _front(source: ExportSource, job: ExportJob) -> Front:
    past, number = PastGenerations(source.run), evolved_generation(source)
    front = source.once("front", lambda: past.view_after(Front, number, job.cancel))
    if front is None:
        raise NeurolabError("this run has no front. That needs optimizer.kind = nsga2.")
    return front


def _tested(source: ExportSource, job: ExportJob) -> FrontScores | None:
    """Score the front in test episodes, or return None if its world cannot be run here."""
    front = _front(source, job)
    evaluator = PastGenerations(source.run).evaluator(evolved_generation(source))
    if evaluator.why_not_runnable:
        return None
    return source.once("front test", lambda: assess_front(evaluator, front, job.cancel))


FRONT = Export(
    "front",
    scenes=lambda source, job: [fronts.front_scene(_front(source, job), _tested(source, job))],
    table=lambda source, job: fronts.front_sheet(_front(source, job), _tested(source, job)),
    needs_run=True,
    applies=_has_front,
)
HYPERVOLUME = Export(
    "hypervolume",
    scenes=lambda source, job: [
        fronts.hypervolume_scene(_front(source, job), evolved_generation(source))
    ],
    table=lambda source, job: fronts.hypervolume_sheet(
        _front(source, job), evolved_generation(source)
    ),
    needs_run=True,
    applies=_has_front,
)
