"""The export of a page for the web."""

from collections.abc import Sequence
from dataclasses import dataclass

from neurolab.core.errors import NeurolabError
from neurolab.engine.replay import Replay
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.figures.web.page import Page
from neurolab.figures.web.privacy import source_code
from neurolab.figures.web.run_page import RunPlayer, Stop
from neurolab.worlds.capabilities import Programmed, Supervised


@dataclass(frozen=True)
class PageOptions:
    """What a page holds besides its run's highlights."""

    includes_code: bool = False
    includes_rows: bool = False
    pins: Sequence[Stop] = ()


def _parse_options(
    replay: Replay, include_code: bool = False, include_rows: bool = False
) -> PageOptions:
    world = replay.agent.experiment.world
    if include_code and not Programmed.of(world):
        raise NeurolabError("include code: applies only to a world that you wrote in Python")
    if include_rows and not Supervised.of(world):
        raise NeurolabError("include rows: applies only to a fit to a table")
    return PageOptions(include_code, include_rows)


def _page(source: ExportSource, job: ExportJob) -> Page:
    """Show the run, unless the brain on show has been edited and so is no part of it."""
    agent, options = source.replay.agent, source.options.get("page") or PageOptions()
    history = None if agent.edits else source.history
    player = RunPlayer(agent, history, options.pins, source.generation if history else None)
    code = source_code(agent.experiment.world) if options.includes_code else []
    title = source.title if job.heading is None else job.heading
    return Page(title, [player, *code], includes_rows=options.includes_rows)


PAGE = Export(
    "page",
    page=_page,
    needs_episode=True,
    arguments=("include_code", "include_rows"),
    parse_options=_parse_options,
    label=lambda source: "web page",
)
