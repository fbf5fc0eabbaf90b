"""The export of a comparison: the window's pins, or some generations of a run."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase
from typing import TYPE_CHECKING, NamedTuple

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import series
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Agent, Replay
from neurolab.figures import lineup
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.figures.lineup import MOST_COMPARED, LinedUpBrain
from neurolab.figures.weight_scale import run_limit

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from neurolab.figures.printing.animation import Clip
    from neurolab.figures.printing.comparison import ComparisonPicture


class PinnedBrains(NamedTuple):
    """The brains that the window compares."""

    first: Agent
    line_up: Callable[[], Sequence[LinedUpBrain]]  # may compile a world, so not for the GUI thread


class ComparisonOptions(NamedTuple):
    """What to compare, and how. With no brains and no generations, three of the run's are taken."""

    pinned: PinnedBrains | None = None
    generations: tuple[int, ...] = ()
    shows_differences: bool = False
    path_axes: tuple[str, str] | None = None
    episode: int | None = None  # None is the test episode of the brain on show
    moment: float = 1.0  # the share of the longest episode that has passed, in a figure


def _parse(
    replay: Replay, pins: Sequence[int] = (), differences: bool = False
) -> ComparisonOptions:
    if len(generations := tuple(dict.fromkeys(pins))) > MOST_COMPARED:
        raise NeurolabError(
            f"pins: a comparison has at most {MOST_COMPARED} brains, not {len(generations)}"
        )
    return ComparisonOptions(generations=generations, shows_differences=differences)


def _options(source: ExportSource) -> ComparisonOptions:
    return source.options.get("comparison") or ComparisonOptions()


def _brains(source: ExportSource, cancel: Cancel) -> Sequence[LinedUpBrain]:
    options = _options(source)
    if options.pinned:
        return options.pinned.line_up()
    if not source.history:
        raise NeurolabError("comparison needs a run, not a preset. Evolve with --out.")
    history, past = source.run, PastGenerations(source.run)
    numbers = options.generations or lineup.early_middle_and_latest(len(history))
    agents = [lineup.tested_best(past, number, cancel) for number in numbers]
    rules = agents[0].experiment.rules
    return [
        LinedUpBrain(
            ascii_uppercase[place],
            history.name_of(number).capitalize(),
            series(place + 1),
            agent.under(agents[0].evaluator).against(agents[0].evaluator.lineups),
            "A",
            run_limit(history),
            "" if agent.experiment.rules == rules else "Tested under A’s settings.",
        )
        for place, (number, agent) in enumerate(zip(numbers, agents, strict=True))
    ]


def _picture(source: ExportSource, job: ExportJob) -> "ComparisonPicture":
    from neurolab.figures.printing.comparison import ComparisonPicture

    options, cancel = _options(source), job.cancel
    episode = options.episode
    if episode is None:
        episode = lineup.shared_episode(source.replay.agent)

    def play() -> ComparisonPicture:
        brains = _brains(source, cancel)
        replays = [Replay.of(lineup.in_episode(each.agent, episode), cancel) for each in brains]
        scores = [lineup.score_in_words(each.agent, cancel) for each in brains]
        return ComparisonPicture(
            brains, replays, scores, options.shows_differences, options.path_axes
        )

    return source.once("comparison", play)


def _draw(figure: "Figure", source: ExportSource, job: ExportJob) -> None:
    _picture(source, job).draw(figure, job.style.palette, _options(source).moment)


def _animate(source: ExportSource, job: ExportJob) -> "Clip":
    heading = source.title if job.heading is None else job.heading
    return _picture(source, job).clip(heading, job.style.palette)


def _first_agent(source: ExportSource) -> Agent:
    pinned = _options(source).pinned
    return pinned.first if pinned else source.replay.agent


COMPARISON = Export(
    "comparison",
    draw=_draw,
    animate=_animate,
    applies=lambda source: bool(_options(source).pinned or source.history),
    arguments=("pins", "differences"),
    parse_options=_parse,
    agent=_first_agent,
    title=lambda source: source.title,
    aspect=0.5625,
)
