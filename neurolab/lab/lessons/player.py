"""Taking a class through a lesson: set up, ask, run the real thing, and say what happened."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from neurolab.brains.base import Element
from neurolab.core.errors import NeurolabError
from neurolab.engine.replay import Agent
from neurolab.lab.highlight import Highlight
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.lab import Lab
from neurolab.lab.lessons.crowd import among_generation, among_random_brains
from neurolab.lab.lessons.lesson import Lesson, LessonStep
from neurolab.lab.lessons.readings import take_readings
from neurolab.lab.part import StoredPart
from neurolab.lab.runner import DEFAULT_PACE, PACES

Phase = Literal["asking", "running", "told"]


class LessonPlayer:
    """The open lesson, its step, and how far that step has come."""

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self.lesson: Lesson | None = None
        self.index = 0
        self.phase: Phase = "asking"
        self.choice: int | None = None  # the class's prediction, counted from 1
        self.readings: dict[str, float] = {}
        self.setups = 0  # goes up whenever a step is set up
        self._plan: Iterator[None] = iter(())
        self._showing: Iterator[None] | None = None  # brings a recorded view back
        self._measuring: BackgroundJob[dict[str, float]] = BackgroundJob("readings")
        self._lesson_work: tuple[object, ...] = ()
        self._lesson_pins: list[object] = []
        self._awaits_consent = False
        self._awaited_part: Element | None = None
        self._awaits_crowd = False
        self._opening = 0  # `Document.openings` when the lesson last opened a preset
        self._generations = 0  # how many the lesson itself has evolved
        lab.work.made_by_lesson, lab.work.is_in_lesson = self._parts_made, self._is_open

    @property
    def step(self) -> LessonStep | None:
        return self.lesson.steps[self.index] if self.lesson else None

    @property
    def panels(self) -> list[str]:
        if self.step is None:
            return []
        script = self.step.script
        if self._awaits_consent:
            return ["Code", "World"]
        return script.panels if self.phase == "asking" else script.then_panels

    @property
    def is_view_shown(self) -> bool:
        """Whether the step is a recorded view, and the lab now shows all of it."""
        return bool(self.step and self.step.view) and self._showing is None

    @property
    def is_finished(self) -> bool:
        """Whether the last step has given its answer."""
        steps = self.lesson.steps if self.lesson else []
        return self.phase == "told" and self.index + 1 == len(steps)

    @property
    def has_only_lesson_work(self) -> bool:
        """Whether the lesson made all the work in the lab, which is then not worth keeping."""
        return self._lesson_work == self._work()

    @property
    def verdict(self) -> str:
        step = self.step
        return step.verdict(self.readings, self.choice) if step and self.phase == "told" else ""

    def begin(self, lesson: Lesson, index: int = 0) -> None:
        self.lesson = lesson
        self.go_to(index)

    def end(self) -> None:
        self._measuring.cancel()
        self.lesson, self._plan, self._opening = None, iter(()), 0
        self._showing = None
        self._lab.highlight = Highlight()
        self._lab.run.runner.pace, self._lab.run.runner.full_speed = DEFAULT_PACE, False

    def go_to(self, index: int) -> None:
        """Set up a step. Each step stands alone, so they can be visited in any order."""
        assert self.lesson
        self._measuring.cancel()
        self.index, self.phase, self.choice, self._plan = index, "asking", None, iter(())
        self._open(step := self.lesson.steps[index])
        self._lab.playback.cursor.playing = False
        self._lab.run.runner.full_speed = False
        self._awaits_crowd = step.script.crowd
        self.setups, self._lesson_work = self.setups + 1, self._work()
        if step.view and not step.script.has_question:
            self.run()
        self._hide_telling_score()

    def run(self, choice: int | None = None) -> None:
        """Run the step with its own settings, discarding whatever the user tried meanwhile.

        A recorded view has nothing to run, so it only gives its answer.
        """
        step = self.step
        assert step
        if step.view:
            self.phase = "running" if step.readings_used else "told"
            self.choice, self._plan = choice, self._finish_view(step)
            return
        self._open(step)
        self.phase, self.choice, self._plan = "running", choice, self._carry_out(step)
        self._lesson_work = self._work()

    def hurry(self) -> None:
        """Finish the running step at full speed, even if the user has paused it."""
        self._lab.run.runner.full_speed = True
        self.resume()

    def resume(self) -> None:
        """Go on with the step's run if the user has paused it, but never beyond the step's end."""
        run = self._lab.run
        is_recorded = self.step and self.step.view
        if run.evolution and not (run.running or run.finished or is_recorded):
            run.evolve()

    def tick(self) -> None:
        if self.lesson and self._lab.document.openings != self._opening:  # the user has moved on
            self.end()
        if self.lesson:
            self._follow_consent()
            self._hide_telling_score()
            self._gather_crowd()
            self._select_part()
        if self.step and self.step.view:
            self._follow_view()
        elif self.phase == "running" and self.lesson:
            if (
                not self.has_only_lesson_work
            ):  # the user has taken over, so the text would not be true
                self.phase, self._plan = "asking", iter(())
                return
            try:
                next(self._plan, None)
            except NeurolabError:
                self.phase = "asking"
                raise
            self._lesson_work, self._generations = self._work(), self._lab.run.generations_done

    def close(self) -> None:
        self._measuring.close()

    def _open(self, step: LessonStep) -> None:
        lab = self._lab
        if step.view:
            step.view.open_in(lab, step.preset)
        else:
            lab.open(step.preset_to_run)
        self._showing = step.view.show_in(lab) if step.view else None
        self._opening, self._generations = lab.document.openings, lab.run.generations_done
        self._awaits_consent, self._lesson_pins = bool(lab.consent.withheld), []
        self._lab.highlight, self._lab.playback.selected_part = step.highlight, None
        self._awaited_part, self._awaits_crowd = step.part, False

    def _follow_consent(self) -> None:
        """Set the step up again, once the user has agreed to its code and that is compiled."""
        consent = self._lab.consent
        if self._awaits_consent and not (consent.withheld or consent.is_changing):
            self.go_to(self.index)

    def _follow_view(self) -> None:
        """Bring a recorded view back over a few frames, and afterwards carry out its plan."""
        try:
            if self._showing is None:
                next(self._plan, None)
                return
            if next(self._showing, "done"):
                self._showing = None
            self._lesson_pins = self._pins()
        except NeurolabError:
            self.phase = "asking"
            raise

    def _finish_view(self, step: LessonStep) -> Iterator[None]:
        assert step.view
        if step.script.play:
            self._lab.playback.cursor.playing = self._lab.comparison.cursor.playing = True
        if step.readings_used and not self._awaits_consent:
            yield from self._measure(step, step.view.agent())

    def _hide_telling_score(self) -> None:
        """Hide the score during a question, unless the step is to change the brain on show."""
        step = self.step
        assert step
        is_changed = step.edits or step.removals or step.later_removals
        is_telling = step.script.crowd or not (is_changed or step.script.evolve)
        hides = is_telling and self.phase == "asking" and self.has_only_lesson_work
        self._lab.highlight = replace(self._lab.highlight, hides_score=hides)

    def _gather_crowd(self) -> None:
        """Surround the step's random brain with others, once it is on show."""
        playback = self._lab.playback
        if self._awaits_crowd and playback.agent and not playback.is_outdated:
            self._awaits_crowd = False
            if playback.agent.is_placeholder:
                playback.show(among_random_brains(playback.agent))
                playback.cursor.playing = True  # they all begin in one place

    def _select_part(self) -> None:
        """Select the part that the step highlights, once the step's brain is on show."""
        playback = self._lab.playback
        if self._awaited_part and not (playback.is_outdated or playback.busy):
            playback.select(self._awaited_part)
            self._awaited_part = None

    def _is_open(self) -> bool:
        return self.lesson is not None and self._lab.document.openings == self._opening

    def _parts_made(self) -> tuple[StoredPart, ...]:
        """Return the parts of the lab that hold only what a lesson put there."""
        lab = self._lab
        is_running = self._is_open() and self.phase == "running"
        is_extended = not is_running and lab.run.generations_done > self._generations
        is_lessons = self.has_only_lesson_work and not is_extended
        pins = (lab.pins,) if self._pins() == self._lesson_pins else ()
        return (lab.document, lab.run, lab.editor, *pins) if is_lessons else ()

    def _pins(self) -> list[object]:
        return [(pin.letter, pin.given_name, pin.agent.identity) for pin in self._lab.pins]

    def _work(self) -> tuple[object, ...]:
        lab = self._lab
        return (
            lab.document.preset,
            lab.run.history,
            [each.identity for each in lab.editor.edited_brains],
        )

    def _carry_out(self, step: LessonStep) -> Iterator[None]:
        """Perform the step's actions, yielding whenever the lab needs more frames."""
        lab, script = self._lab, step.script
        lab.run.runner.pace = min(PACES, key=lambda pace: abs(pace - script.seconds))
        lab.run.runner.full_speed = False
        yield  # the lab makes the preset ready
        for is_wanted, start in (
            (script.evolve, lab.run.evolve),
            (script.fine_tune, lab.run.fine_tune),
        ):
            if is_wanted:
                start()
                while not lab.run.finished:
                    yield
        if lab.run.champion:
            lab.selection.play_best()
            champion, evolution = lab.playback.agent, lab.run.evolution
            if script.crowd and champion and evolution and evolution.latest:
                lab.selection.show_brain(among_generation(champion, evolution.latest))
        for gene, value in step.edits.items():
            lab.editor.set_gene(gene, value)
        for element in step.removals:
            lab.editor.lesion(element)
        if script.lesions:
            lab.editor.test_lesions()
        for element in step.later_removals:
            while lab.editor.lesion_progress:
                yield
            lab.editor.lesion(element)
            self._awaited_part = element
        lab.playback.cursor.playing, agent = True, lab.playback.agent
        assert agent
        if step.readings_used & {"switches", "most_attractors"}:
            lab.playback.show_episode(agent.episode)  # those readings describe only this episode
        if script.stage and lab.run.generations_done > 1:
            lab.grid.show_stage(lab.run.generations_done - 1, script.stage)
        yield from self._measure(step, agent)

    def _measure(self, step: LessonStep, agent: Agent) -> Iterator[None]:
        history = self._lab.run.history
        self._measuring.start(
            lambda cancel: take_readings(agent, history, step.readings_used, cancel)
        )
        while (readings := self._measuring.take()) is None:
            yield
        self.readings, self.phase = readings, "told"
