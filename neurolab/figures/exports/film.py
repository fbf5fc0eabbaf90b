"""The export of a film of a whole run."""

from typing import TYPE_CHECKING

from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.figures.lineup import shared_episode
from neurolab.figures.weight_scale import run_limit

if TYPE_CHECKING:
    from neurolab.figures.printing.animation import Clip


def _animate(source: ExportSource, job: ExportJob) -> "Clip":
    from neurolab.figures.printing.film_plan import RunFilm
    from neurolab.figures.printing.run_film import run_clip

    episode, pins = shared_episode(source.replay.agent), source.options.get("film") or ()
    film = source.once(
        "film", lambda: RunFilm.of(source.run, episode, pins, job.cancel, job.progress)
    )
    heading = source.title if job.heading is None else job.heading
    return run_clip(film, run_limit(source.run), heading, job.style.palette)


# Its option is the pinned generations, whose episodes are played as well as the usual ones.
FILM = Export(
    "film",
    animate=_animate,
    needs_run=True,
    arguments=("pins",),
    parse_options=lambda replay, pins=(): tuple(pins),
    label=lambda source: "film of the whole run",
)
