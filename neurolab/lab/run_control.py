"""The open document's run: starting, pausing, steering and forking it."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.engine.evolution import Evolution
from neurolab.engine.experiment import Experiment
from neurolab.engine.generation import Generation
from neurolab.engine.history import Champion, History
from neurolab.engine.past_generations import PastGenerations
from neurolab.files.ancestor import as_ancestor
from neurolab.files.hand_in import episodes_used, next_episodes
from neurolab.files.run.autosaves import summarise
from neurolab.files.run.file import RunFile
from neurolab.files.run.schema import Run
from neurolab.lab.document import Document
from neurolab.lab.following import FollowedRun
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.part import LabPart, PartState
from neurolab.lab.playback import Playback
from neurolab.lab.problems import Problems
from neurolab.lab.runner import Runner
from neurolab.lab.shown_individual import ShownIndividual
from neurolab.worlds.capabilities import Task


class RunControl(LabPart):
    """Starts, pauses, resets and forks the evolutionary run of the open experiment.

    It holds the run, if there is one, and tells the `Runner` how far to evolve it.
    """

    stored_as = "run"

    def __init__(
        self,
        document: Document,
        playback: Playback,
        selection: ShownIndividual,
        problems: Problems,
        before_reset: Callable[[], None],
        after_reset: Callable[[], None],
    ) -> None:
        self._document, self._playback, self._selection = document, playback, selection
        self._before_reset, self._after_reset = before_reset, after_reset
        self.runner = Runner(problems.add)
        self.evolution: Evolution | None = None
        self.contents: Run | None = None  # the history with its title, as a run's file holds it
        self._source: FollowedRun | None = None  # until the user changes a run that they opened
        self.goal = document.experiment.run.generations
        self._wanted: int | None = None  # a generation to evolve to, from the next tick
        self._may_tune = False  # automatic fine-tuning follows Evolve, until any pause
        self._fork: BackgroundJob[History] = BackgroundJob("fork")

    @property
    def history(self) -> History | None:
        return self.evolution.history if self.evolution else None

    @property
    def generations_done(self) -> int:
        return len(self.history or ())

    @property
    def has_begun(self) -> bool:
        return self.generations_done > 0

    @property
    def champion(self) -> Champion | None:
        return self.history.champion if self.history else None

    @property
    def running(self) -> bool:
        return self.runner.running or self._wanted is not None or self._is_about_to_tune

    @property
    def _is_about_to_tune(self) -> bool:
        if not (self._may_tune and self.evolution) or self.runner.running or self._wanted:
            return False
        return self.evolution.is_due_for_tuning

    @property
    def is_following(self) -> bool:
        """Whether another program is writing the open run."""
        return self._source is not None and self._source.is_being_written

    @property
    def finished(self) -> bool:
        if self.evolution is None or self.running:
            return False
        if self.has_begun and self.is_out_of_budget:
            return True
        return self.generations_done >= self.goal or self.evolution.stopped_early

    @property
    def episodes_used(self) -> int:
        return episodes_used(history) if (history := self.history) else 0

    @property
    def is_out_of_budget(self) -> bool:
        """Whether one more generation would use more episodes than the assignment allows."""
        assignment, history = self._document.assignment, self.history
        if assignment is None or assignment.budget is None or history is None:
            return False
        return episodes_used(history) + next_episodes(history) > assignment.budget

    @property
    def can_evolve(self) -> bool:
        return Task.of(self._document.experiment.world) is not None and not self.is_following

    @property
    def can_fine_tune(self) -> bool:
        has_brain = self.champion is not None or self._document.preset.genes is not None
        return has_brain and self._document.experiment.can_fine_tune

    @property
    def work_summary(self) -> str:
        champion, seed = self.champion, self._document.experiment.run.seed
        return summarise(self.generations_done, seed, champion.validation) if champion else ""

    @property
    def holds_work(self) -> bool:
        return self.has_begun and self._source is None

    def stored_state(self) -> PartState:
        return {"generations": self.generations_done, "goal": self.goal}

    def restore_state(self, state: PartState) -> None:
        """Give the reopened run any settings that no generation has run under yet."""
        if self.evolution:
            if (settings := self._document.experiment) != self.evolution.experiment:
                self.evolution.steer(settings, self.evolution.era.fine_tuning)
            self.goal = int(state["goal"])

    def open(self) -> None:
        self.reset()

    def open_run(self, run: Run, file: RunFile | None = None) -> None:
        """Make an existing run the open one. `file` is the user's file that it was read from."""
        self._adopt(Evolution(run.history), run)
        self._source = FollowedRun(file) if file else None
        self.goal = run.history.goal
        self._playback.cursor.playing = True

    def check_runnable(self) -> None:
        if reason := self._document.experiment.why_not_evolvable:
            raise NeurolabError(reason)

    def rebuild_evaluator(self) -> None:
        """Give the run a new evaluator, after the user has agreed to run its world's code."""
        if self.evolution:
            with self.paused():
                self.evolution = Evolution(self.evolution.history)
                self._selection.begin(self.evolution)

    def evolve(self, *, at_once: bool = False) -> None:
        """Start or resume evolving. A finished run is extended by `run.generations` more.

        With `at_once`, the run goes at full speed until it stops. The user's pace is not changed.
        """
        self.check_runnable()
        experiment = self._document.experiment
        evolution = self._claim()
        self._check_budget()
        if evolution.is_complete_at(self.goal):
            self._steer(experiment, fine_tuning=False)
            self.goal = self.generations_done + experiment.run.generations
        self._start(self.goal)
        self._may_tune, self.runner.is_hurried = True, at_once

    def begin_from(self, ancestor: np.ndarray) -> None:
        """Set up a run whose first generation descends from this genome, if there is no run."""
        self._claim(ancestor)

    def fine_tune(self) -> None:
        self.check_runnable()
        self.pause()
        ancestor = None
        if self.champion is None:
            ancestor = as_ancestor(self._document.preset).genome()
            self.reset()
        self.goal = self._claim(ancestor).begin_fine_tuning(self._document.experiment)
        self._start(self.goal)

    def step(self) -> None:
        self.check_runnable()
        self.pause()
        self._claim()
        self._start(self.generations_done + 1)
        self._selection.await_next()

    def pick_parents(self, generation: Generation, ranks: Collection[int]) -> None:
        self.check_runnable()
        self.pause()
        self._claim().pick_parents(generation, ranks)

    def pause(self) -> None:
        self._wanted, self._may_tune, self.runner.is_hurried = None, False, False
        self.runner.stop()

    def reset(self) -> None:
        """Drop the run. It stays on disk, among the work's earlier runs."""
        self.pause()
        self._fork.cancel()
        self._before_reset()
        self.evolution = self.contents = self._source = None
        self.goal = self._document.experiment.run.generations
        self._selection.begin(None)
        self._after_reset()

    def continue_with(self, new: Experiment) -> None:
        """Use other settings from the next generation on."""
        assert self.evolution
        old = self.evolution.experiment
        self._steer(new, self.evolution.era.fine_tuning)
        if old.run.generations != new.run.generations or old.fine_tune.steps != new.fine_tune.steps:
            self.goal = self.evolution.history.goal
            if self._wanted:
                self._wanted = self.goal

    def fork(self) -> None:
        """Start copying the run up to the generation on show. `take_fork` returns the copy."""
        self.check_runnable()
        self.pause()
        if self.history and (number := self._selection.generation or self.generations_done):
            past = PastGenerations(self.history)
            self._fork.start(lambda cancel: past.fork(number, cancel))

    def take_fork(self) -> History | None:
        return self._fork.take()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Pause the evolution for the length of a `with` block, and then let it continue."""
        until, may_tune = self._wanted or self.runner.until, self._may_tune
        self.pause()
        try:
            yield
        finally:
            self._wanted = until if until and self.generations_done < until else None
            self._may_tune = may_tune

    def tick(self, seconds: float) -> None:
        if self.evolution is None or self.contents is None:
            return
        run, era = self.contents, self.evolution.era
        try:
            if self._source:
                self._source.tick()
        except (
            NeurolabError
        ):  # the file is gone, replaced or damaged, so the work must keep the run
            self._source = None
        if self._source and self.evolution.era is not era:  # another program changed the settings
            self._document.preset, self.goal = run.preset, run.history.goal
        if self._is_about_to_tune:
            self.fine_tune()
        if self._wanted is not None:
            until, self._wanted = self._wanted, None
            self.runner.start(self.evolution, until, lambda: not self.is_out_of_budget)

    def close(self) -> None:
        self.reset()
        self.runner.close()
        self._fork.close()

    def _check_budget(self) -> None:
        assignment, history = self._document.assignment, self.history
        if not (self.is_out_of_budget and assignment and history is not None):
            return
        advice = "Hand it in, or press Reset to try again" if history else "Make it smaller"
        raise NeurolabError(
            f"This run has used {self.episodes_used:,} of the assignment's {assignment.budget:,}"
            f" episodes, and its next generation needs {next_episodes(history):,}. {advice}."
        )

    def _start(self, until: int) -> None:
        self._check_budget()
        self._wanted = until
        self._playback.cursor.playing = True

    def _claim(self, ancestor: np.ndarray | None = None) -> Evolution:
        """Return the run, starting one if needed. Raise if another program is writing it."""
        if self.evolution:
            if self._source:
                self._source.check_finished()
            self._source = None
            return self.evolution
        preset = self._document.preset
        evolution = Evolution.start(preset.experiment, ancestor=ancestor)
        self._adopt(evolution, Run(preset.title, preset.description, evolution.history))
        return evolution

    def _adopt(self, evolution: Evolution, run: Run) -> None:
        self.evolution, self.contents = evolution, run
        self._selection.begin(evolution)

    def _steer(self, experiment: Experiment, fine_tuning: bool) -> None:
        with self.paused():
            self._claim().steer(experiment, fine_tuning)
