"""The page that shows a class its results. Flags, ids and refusals stay with the teacher."""

from neurolab.core.cancel import Cancel
from neurolab.core.measures import measure_text
from neurolab.engine.replay import Replay
from neurolab.figures.web.page import Page
from neurolab.figures.web.parts import Cell, Folded, Heading, Number, Part, Table, Text
from neurolab.figures.web.player import Clip, Player
from neurolab.figures.web.race_page import RacePlayer
from neurolab.marking.league_page import league_parts
from neurolab.marking.results import ClassMarks, Mark
from neurolab.worlds.capabilities import Raceable, Task

MOST_PLAYED = 6


def class_page(marks: ClassMarks, with_answers: bool, cancel: Cancel) -> Page:
    """Compose a page with the best entries' episodes, and a table of every student's score."""
    ranked, task = marks.ranked, Task.of(marks.rules.experiment.world)
    measures = task.reported_measures if task else []
    header = ["Place", "Name", "Fitness", *(each.axis_label for each in measures)]
    rows: list[list[Cell]] = [
        [
            mark.place,
            mark.entry.name,
            mark.test.fitness,
            *(_number(mark.test.measures[each.name]) for each in measures),
        ]
        for mark in ranked
    ]
    league = marks.league
    parts = league_parts(marks, league, cancel) if league else _best_episodes(marks, cancel)
    title = "Against the same opponents" if league else "Results"
    parts += [Heading(title), Table([name[:1].upper() + name[1:] for name in header], rows)]
    answering = [each for each in ranked if with_answers and any(each.entry.work.answers)]
    if answering:
        parts += [Heading("Answers"), *map(_answers_of, answering)]
    return Page(marks.rules.title, parts, marks.starts_note)


def _best_episodes(marks: ClassMarks, cancel: Cancel) -> list[Part]:
    """Return a player of the best entries: their race, or else their episodes from one start."""
    world, best = marks.rules.experiment.world, marks.ranked[:MOST_PLAYED]
    if not (best and Task.of(world)):
        return []
    if Raceable.of(world) and (race := marks.race(cancel=cancel)).finishers:
        return [Heading("The race"), RacePlayer(race)]
    clips = [
        Clip(Replay.of(marks.agent(m), cancel), f"{m.place}. {m.entry.name}", m.test.headline)
        for m in best
    ]
    return [Heading("The best entries"), Player(clips, side_by_side=True, shows_brain=False)]


def _number(value: float) -> Number:
    return Number(value, measure_text(value))


def _answers_of(mark: Mark) -> Folded:
    work = mark.entry.work
    pairs = zip(work.questions, work.answers, strict=True)
    parts = [part for asked, answer in pairs for part in (Text(asked, is_faint=True), Text(answer))]
    return Folded(mark.entry.name, parts)
