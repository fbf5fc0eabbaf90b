"""The export of a tournament between a run's champions."""

from neurolab.analysis.arms_race import tournament_of_run
from neurolab.engine.tournament import Tournament
from neurolab.engine.viewpoints import population_name
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.figures.tournaments import tournament_scene, tournament_sheet


def _played(source: ExportSource, job: ExportJob) -> Tournament:
    name = population_name(source.replay.agent, source.run.eras[-1].chosen)
    return source.once("tournament", lambda: tournament_of_run(source.run, name, job.cancel))


TOURNAMENT = Export(
    "tournament",
    scenes=lambda source, job: [tournament_scene(_played(source, job))],
    table=lambda source, job: tournament_sheet(_played(source, job)),
    needs_run=True,
    needs_episode=True,
    applies=lambda source: source.run.eras[-1].chosen.has_rivals,
    aspect=0.85,
)
