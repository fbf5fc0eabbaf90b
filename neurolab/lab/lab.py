"""The parts of the window's model, wired together."""

import secrets
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Agent
from neurolab.files.preset import Preset
from neurolab.files.run.file import RunFile
from neurolab.files.run.schema import Run
from neurolab.files.work.folder import StoredWork
from neurolab.lab.analyses.comparison import Comparison
from neurolab.lab.analyses.dynamics import DynamicsAnalysis
from neurolab.lab.analyses.landscapes import Landscapes
from neurolab.lab.bodies.board import DrawingBoard
from neurolab.lab.bodies.line_up import LineUp
from neurolab.lab.code.brain_code import BrainCode
from neurolab.lab.code.compile_queue import CompileQueue
from neurolab.lab.code.consent import Consent
from neurolab.lab.code.world_code import WorldCode
from neurolab.lab.coursework import Coursework
from neurolab.lab.document import Document
from neurolab.lab.editing import BrainEditor
from neurolab.lab.generations.ancestry import Ancestry
from neurolab.lab.generations.explorer import Explorer
from neurolab.lab.generations.grid import GenerationGrid
from neurolab.lab.going_on import RunStarter
from neurolab.lab.highlight import Highlight
from neurolab.lab.marking import Marking
from neurolab.lab.notes import Notes
from neurolab.lab.part import EachTick, LabPart
from neurolab.lab.pins import Pins
from neurolab.lab.playback import Playback
from neurolab.lab.preview import first_agent
from neurolab.lab.probing.prober import Prober
from neurolab.lab.problems import Problems
from neurolab.lab.run_control import RunControl
from neurolab.lab.saving import Saver
from neurolab.lab.scoring import TestScorer
from neurolab.lab.settings_editor import SettingsEditor
from neurolab.lab.shown_individual import ShownIndividual
from neurolab.lab.timeline import Timeline
from neurolab.lab.tournament import ChampionsTournament
from neurolab.lab.window_view import WindowView
from neurolab.lab.wiring import WiringEditor
from neurolab.lab.work import Work


class Lab:
    """The model behind the main window: the open experiment, its run and the displayed brain.

    It creates a `LabPart` for each concern, advances them all at every frame, and carries out the
    commands that involve several of them.

    No kernel runs before the first `tick`, so the window can appear while kernels compile.
    """

    def __init__(self, preset: Preset) -> None:
        self.problems = Problems()
        self.document = Document(preset)
        self.undo_history = self.document.undo_history
        self.playback = Playback()
        self.selection = ShownIndividual(self.playback, lambda: self.run.finished)
        self.scorer = TestScorer(self.playback)
        self.editor = BrainEditor(self.playback, self.selection, self.undo_history)
        self.run: RunControl = RunControl(
            self.document,
            self.playback,
            self.selection,
            self.problems,
            lambda: self.work.keep_run(),
            self._after_reset,
        )
        self.starter = RunStarter(self.document, self.run, self.playback, self.problems)
        self.settings = SettingsEditor(self.document, self.playback, self.selection, self.use)
        self.wiring = WiringEditor(self.document, self.playback, self.problems, self._use_with)
        self.work: Work = Work(self.document, self.run, self.problems)
        self.notes, self.view = Notes(), WindowView(self.run.runner)
        self.drawing = DrawingBoard(self.document)
        self.line_up = LineUp(self.document)
        self.marking = Marking(self.document)
        self.saver = Saver(self.document, self.run, self.playback, self.scorer, self.drawing)
        self.coursework = Coursework(self.document, self.run, self.saver)
        self.grid = GenerationGrid(self.run, self.selection, self.playback)
        self.ancestry = Ancestry(self.run, self.selection, self.playback)
        self.explorer = Explorer(self.run, self.selection, self.playback)
        self.tournament = ChampionsTournament(self.run, self.selection, self.playback)
        self.pins = Pins(self.run, self.undo_history)
        self.timeline = Timeline(self.document, self.run, self.selection, self.playback, self.pins)
        self.comparison = Comparison(self.pins)
        self.highlight = Highlight()
        self.analysis = DynamicsAnalysis(self.playback)
        self.landscapes = Landscapes()
        self.prober = Prober(self.playback, self.selection)
        self.compiling = CompileQueue()
        self.code = WorldCode(self.document, self.compiling, self.use, self._has_brains)
        self.brain_code = BrainCode(self.document, self.compiling, self.use, self._has_brains)
        self.prefers_brain_code = False  # in the editor, where the world has code too
        self.consent = Consent(self.document, self.compiling, self._after_consent)
        # Each part sees what the parts before it have done in the same frame.
        self._parts: tuple[LabPart, ...] = (
            self.compiling,
            self.consent,
            self.code,
            self.brain_code,
            EachTick(self._notice_run_start),
            EachTick(self._open_fork),
            self.drawing,
            EachTick(self._follow_drawing),
            self.line_up,
            self.marking,
            EachTick(self._show_first_brain),
            self.run,
            self.starter,
            self.playback,
            self.selection,
            self.grid,
            self.ancestry,
            self.explorer,
            self.tournament,
            self.pins,
            self.timeline,
            self.comparison,
            self.scorer,
            self.analysis,
            self.editor,
            self.wiring,
            self.prober,
            self.landscapes,
            self.notes,
            self.coursework,
            self.view,
            self.work,
        )
        self.work.parts = [part for part in (self.document, *self._parts) if part.stored_as]
        self._was_running = False
        self.is_ready = False  # whether kernels can run without a wait, as a tick shows
        self._keeps_shown = False  # an edited brain stays on show through a change of settings
        self.open(preset)

    @property
    def shown_brain_fits(self) -> bool:
        """Whether the displayed brain's genome is compatible with the current settings.

        It is not if the brain is an edited copy, and the settings have since changed the layout of
        the genome.
        """
        agent = self.playback.agent
        if agent is None or self.playback.is_outdated:
            return True
        return agent.experiment.shares_genomes_with(self.document.experiment)

    @property
    def shown_code(self) -> WorldCode:
        """The code that the editor shows: the world's or the brain's."""
        is_wanted = self.code.file is None or (
            self.prefers_brain_code and self.code.is_of_open_world
        )
        return self.brain_code if self.brain_code.file and is_wanted else self.code

    @property
    def why_no_body(self) -> str:
        """The message to show in place of a body while a drawing is unfinished, or "".

        The open experiment still has the last body that could run. Unless a brain belongs to that
        body, the user has no reason to see the body or its score.
        """
        sketch = self.drawing.sketch
        if not (self.drawing.has_unapplied_edits and sketch and sketch.notes) or self._has_brains():
            return ""
        return "There is nothing to run until your drawing is finished."

    @property
    def why_nothing_runs(self) -> str:
        """The reason that running is blocked, or an empty string if it is not.

        It is blocked when the file in the code editor has not been loaded as a world, or when the
        body that the user is drawing is unfinished and there is no brain for the previous body.
        """
        return self.code.why_not_open or self.why_no_body

    def attempt(self, command: Callable[..., object], *arguments: Any) -> None:
        """Carry out a user's command. If it is refused, the reason goes to `problems`."""
        self.problems.attempt(command, *arguments)

    def open(self, preset: Preset, path: Path | None = None) -> None:
        """Open a preset as a new piece of work. `path` is the user's file that it came from."""
        self.work.leave()
        self.document.open(preset, path)
        self.problems.forget()
        for part in self._parts:
            part.open()
        self.playback.cursor.playing = preset.genes is not None

    def open_run(self, run: Run, file: RunFile | None = None) -> None:
        self.open(run.preset, file.path if file and not run.is_autosave else None)
        self.run.open_run(run, file)
        self.consent.open(run.history)

    def open_work(self, stored: StoredWork) -> None:
        self.open(self.work.preset_of(stored))
        if run := stored.state.run:
            self.run.open_run(run)
            self.consent.open(run.history)
        self.work.take_up(stored)

    def restarts(self, changes: Mapping[str, Any]) -> bool:
        """Return whether these changes would end the current run, or raise if they are invalid."""
        old = self.document.experiment
        return self.run.evolution is not None and not old.changed(changes).can_follow(old)

    def change(self, changes: Mapping[str, Any]) -> None:
        """Change settings by key, as one step of Undo."""
        self.settings.change(changes)

    def use(self, new: Experiment) -> None:
        """Switch to other settings, with no step of Undo. A run that cannot continue is dropped."""
        old, evolution = self.document.experiment, self.run.evolution
        if new == old:
            return
        self.document.check_usable(new)
        if evolution and new.can_follow(old):
            self.run.continue_with(new)
            self.document.use(new)
            self.scorer.score_pilot(new)
            self.editor.move_to(evolution.evaluator)
            self.selection.move_to(evolution.evaluator)
        else:
            is_editing = evolution is None and self._shows_edited_brain
            self.work.keep_run()
            self.document.use(new)
            self.run.reset()
            self._keeps_shown = is_editing and new.can_follow(old)

    def evolve(self) -> None:
        """Go on with the run. A new run goes on from the opened brain, or an edited one on show."""
        self._prepare_run()
        self.run.evolve()

    def step(self) -> None:
        """Evolve one generation, or show its next stage if the Generation panel is visible.

        A stage is one part of making a generation, such as ranking or selection.
        """
        self._prepare_run()
        if self.grid.is_watched:
            self.grid.advance()
        else:
            self.run.step()

    def new_seed(self) -> None:
        seed = self.document.experiment.run.seed
        self.change({"run.seed": (seed + 1 + secrets.randbelow(99_999)) % 100_000})

    @property
    def would_evolve_drawing(self) -> bool:
        """Whether Evolve would start a new run with the body on the drawing board."""
        return self.drawing.has_unapplied_edits and (
            self.drawing.is_watched or not self.run.has_begun
        )

    def apply_drawing(self) -> None:
        """Make the drawing the open world, and drop the run.

        The dropped run's curve stays on the plot, and its champion enters the race.
        """
        self.drawing.check()
        new = self.drawing.experiment()
        self.document.check_usable(new)
        self.overlay_run()
        self.enter_champion()
        self.run.reset()
        self.use(new)
        self.drawing.follow()

    def enter_champion(self) -> None:
        """Enter the run's champion in the race, or else the opened preset's brain, if any."""
        self.line_up.add_champion(self.run.champion)

    def overlay_run(self) -> None:
        if self.run.history:
            label = f"{self.document.preset.title}, seed {self.document.experiment.run.seed}"
            self.comparison.overlay(label, self.run.history)

    def tick(self, seconds: float) -> None:
        """Advance every part by one frame."""
        for part in self._parts:
            if part.reports_every_refusal:
                self.problems.guard(self.attempt, part.tick, seconds)
            else:
                self.problems.guard(part.tick, seconds)
            if part is self.consent:
                if self.consent.is_changing:
                    return  # the later parts use the world, and would wait for it to compile
                self.is_ready = True

    def wait_for_kernels(self) -> None:
        """Stand in for `tick` while the open experiment compiles.

        No new brain can be shown yet. One from the previous experiment is put away, so that the
        timeline does not mark its generation and no command acts on it.
        """
        self.is_ready = False
        if self.playback.is_outdated and not self._keeps_shown:
            self.playback.clear()

    def close(self) -> None:
        self.work.leave()
        for part in self._parts:
            part.close()

    @property
    def _shows_edited_brain(self) -> bool:
        return self.playback.agent is not None and bool(self.playback.agent.edits)

    def _prepare_run(self) -> None:
        is_current = self._keeps_shown or not self.playback.is_outdated
        is_edited = self._shows_edited_brain and is_current
        if is_edited and self.run.evolution is None:
            self.wiring.keep_simplified_shape()
        self.starter.prepare(self.playback.agent if is_edited else None)

    def _use_with(self, new: Experiment, brain: Agent | None) -> None:
        """Switch to another wiring, and keep this brain on show in place of a random one."""
        self.use(new)
        if brain:
            self.selection.show_brain(brain)
            self._keeps_shown = True

    def _notice_run_start(self) -> None:
        if self.run.running and not self._was_running:
            for code in (self.code, self.brain_code):
                code.forget_problems()  # so that the user is told if the same mistake stops it
        self._was_running = self.run.running

    def _follow_drawing(self) -> None:
        """Apply the drawing as soon as it can run, provided that no brain would be lost."""
        drawing = self.drawing
        is_free = not (self._has_brains() or self.run.running)
        if drawing.has_unapplied_edits and is_free and drawing.sketch and not drawing.sketch.notes:
            self.use(drawing.experiment())
            drawing.follow()

    def _has_brains(self) -> bool:
        has_genome = self.document.preset.genes is not None
        return self.run.has_begun or has_genome or bool(self.editor.edits)

    def _after_consent(self) -> None:
        """Rebuild the evaluators, now that the user has agreed to run the world's code."""
        self.run.rebuild_evaluator()
        self.editor.move_to(first_agent(self.document.preset).evaluator, anew=True)
        self.pins.renew()
        self.playback.is_outdated, self.playback.replay = True, None
        self.playback.cursor.playing, self._keeps_shown = True, False

    def _after_reset(self) -> None:
        self.playback.is_outdated = True
        self._keeps_shown = False
        self.editor.leave_run()

    def _open_fork(self) -> None:
        """Switch to a fork of the run, once it is ready.

        The old run's curve stays on the plot. Edited brains, points and the undo history are kept.
        """
        if (history := self.run.take_fork()) is None:
            return
        self.overlay_run()
        self.work.keep_run()
        preset, points = self.document.preset, self.document.edited_points
        fork = Run(f"{preset.title} fork", preset.description, history)
        self.document.branch(fork.preset)
        self.run.reset()
        self.run.open_run(fork)
        self.settings.restore(points)  # some may have been drawn after the forked generation

    def _show_first_brain(self) -> None:
        if not self.playback.is_outdated:
            return
        self.playback.is_outdated = False
        first, shown = first_agent(self.document.preset), self.playback.agent
        self.editor.move_to(first.evaluator)
        if self._keeps_shown and shown:
            self.selection.show_brain(shown.under(first.evaluator))
        else:
            self.playback.show(first)
        self.scorer.score_pilot(self.document.experiment)
