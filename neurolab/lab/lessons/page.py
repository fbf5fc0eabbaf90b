"""A lesson as a page for the web, with its questions and without its speaker's notes."""

from collections.abc import Iterator
from dataclasses import replace

from neurolab.analysis.arms_race import tournament_of_run
from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.core.errors import NeurolabError, located
from neurolab.engine.assessment import assess
from neurolab.engine.evolution import Evolution
from neurolab.engine.history import History
from neurolab.engine.lesioning import with_lesion
from neurolab.engine.replay import Agent, Replay
from neurolab.figures import charts
from neurolab.figures.tournaments import tournament_scene
from neurolab.figures.web.page import Page
from neurolab.figures.web.parts import Folded, Heading, Part, Picture, Question, Text
from neurolab.figures.web.player import Chart, Clip, Player
from neurolab.figures.weight_scale import WeightScale
from neurolab.files.ancestor import as_ancestor
from neurolab.lab.analyses.compared_brains import bring_together
from neurolab.lab.lessons.crowd import among_generation
from neurolab.lab.lessons.lesson import Lesson, LessonStep
from neurolab.lab.lessons.readings import take_readings
from neurolab.worlds.capabilities import Task

_BRAIN_PANELS = {"weights", "neurons", "network", "surgery", "circuit", "learning"}
_ON_THE_PAGE = {"world", "fitness", "compare", "weights", "neurons", "experiment", "tournament"}


def lesson_page(
    lesson: Lesson,
    includes_rows: bool = False,
    cancel: Cancel | None = None,
    progress: Progress = no_progress,
) -> Page:
    """Record every step of a lesson, and return its page. A step that evolves is run now."""
    parts: list[Part] = []
    for number, step in enumerate(lesson.steps, 1):
        progress(number - 1, len(lesson.steps))
        with located(f"step {number} ({step.script.title:.60})"):
            parts.append(Heading(f"{number}. {step.script.title}"))
            parts += _parts_of(step, cancel or Cancel())
    return Page(lesson.title, parts, includes_rows=includes_rows)


def _parts_of(step: LessonStep, cancel: Cancel) -> Iterator[Part]:
    script = step.script
    if reason := step.preset.experiment.why_not_runnable:
        raise NeurolabError(reason)
    yield Text(script.text)
    if step.picture:
        yield Picture(step.picture, script.picture_text or script.title)
    if step.view:
        agent, history = step.view.agent(), step.view.run.history if step.view.run else None
    else:
        agent, history = _outcome_of(step, cancel)
    readings = (
        take_readings(agent, history, step.readings_used, cancel) if step.readings_used else {}
    )
    shown = list(_pictures_of(step, agent, history, cancel))
    if step.view:  # its question is about what is on show
        yield from shown
    elif agent.unedited and script.has_question:  # it is about a change to this brain
        yield _player_of(step, agent.unedited, history, False, cancel)
    if script.has_question:
        right = script.answer - 1 if script.choices and script.answer else None
        yield Question(script.question, script.choices, right, step.verdict(readings))
    if not step.view:  # the outcome would give the answer away
        yield from [Folded("See what happens", shown)] if script.has_question else shown
    if not script.has_question:
        yield Text(step.verdict(readings))


def _pictures_of(
    step: LessonStep, agent: Agent, history: History | None, cancel: Cancel
) -> Iterator[Part]:
    titles = list(dict.fromkeys([*step.script.panels, *step.script.then_panels]))
    panels = {title.lower() for title in titles}
    pins = step.view.compared_pins() if step.view and "compare" in panels else []
    if pins:
        episode, frame = (step.view and step.view.compared_moment) or (0, 0)
        recorded = [(each.pin.name, each.record(episode, cancel)) for each in bring_together(pins)]
        clips = [Clip(replay, name) for name, replay in recorded if isinstance(replay, Replay)]
        if clips:
            yield Player(clips, side_by_side=True, paused_at=_pause_of(step, pins[0].agent, frame))
        yield from (Text(f"{name}: {why}") for name, why in recorded if isinstance(why, str))
    else:
        hides_score = step.view is not None and step.script.has_question
        yield _player_of(step, agent, history, hides_score, cancel)
    if history and len(history) > 1 and (step.script.evolve or "fitness" in panels):
        task = Task.of(agent.experiment.world)
        yield Chart(charts.fitness(task, history, last=len(history)), "The run")
    if history and "tournament" in panels and agent.experiment.has_rivals:
        yield Chart(tournament_scene(tournament_of_run(history, None, cancel)), "The tournament")
    if missing := [title for title in titles if title.lower() not in _ON_THE_PAGE]:
        yield Text(f"In neurolab, this step also shows: {', '.join(missing)}.", is_faint=True)


def _player_of(
    step: LessonStep, agent: Agent, history: History | None, hides_score: bool, cancel: Cancel
) -> Player:
    task, headline = Task.of(agent.experiment.world), None
    if task and not (task.lacks_episodes or hides_score):
        headline = assess(agent.evaluator, agent.genes, cancel=cancel, held=agent.held).headline
    clip = Clip(Replay.of(agent, cancel), "", headline, WeightScale.of(agent, history).limit)
    panels = map(str.lower, [*step.script.panels, *step.script.then_panels])
    pause = _pause_of(step, agent, step.view.frame) if step.view else None
    return Player([clip], shows_brain=not _BRAIN_PANELS.isdisjoint(panels), paused_at=pause)


def _pause_of(step: LessonStep, agent: Agent, frame: int) -> float | None:
    """Return the second at which a recorded step waits, or None if it plays at once."""
    waits = step.script.has_question or not step.script.play
    return frame / agent.experiment.world.replay_speed if waits and agent.is_animated else None


def _outcome_of(step: LessonStep, cancel: Cancel) -> tuple[Agent, History | None]:
    """Return the brain that a scripted step ends with, and its run if it has one."""
    script, preset, history = step.script, step.preset_to_run, None
    if script.evolve or script.fine_tune:
        ancestor = None if script.evolve else as_ancestor(preset).genome()
        evolution = Evolution.start(preset.experiment, ancestor=ancestor)
        evolution.check_runnable()
        if script.evolve:
            evolution.finish(cancel)
        if script.fine_tune:
            evolution.run(evolution.begin_fine_tuning(), cancel)
        history, champion = evolution.history, evolution.history.champion
        assert champion
        label = f"Champion, from {history.name_of(champion.generation)}"
        agent = Agent.unseen(label, evolution.evaluator, champion.genes, champion.generation)
        if script.crowd and evolution.latest:
            agent = among_generation(agent, evolution.latest)
    else:
        agent = preset.agent()
    original, genes = agent, agent.genes.copy()
    genes[list(step.edits)] = list(step.edits.values())
    agent = replace(agent, genes=genes)
    for part in (*step.removals, *step.later_removals):
        agent = with_lesion(agent, part)
    if agent.identity != original.identity:
        agent = replace(agent, label=f"{original.label}, edited", unedited=original)
    return agent, history
