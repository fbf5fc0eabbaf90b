"""The generation on the grid: following a run, walking through its stages, and picking parents."""

from functools import partial

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine.evolution import Evolution
from neurolab.engine.generation import Generation
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Agent
from neurolab.lab.generations.board import Board, board_for, ranked, steps_after
from neurolab.lab.generations.recording import Recording
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.part import LabPart
from neurolab.lab.playback import Playback
from neurolab.lab.run_control import RunControl
from neurolab.lab.shown_individual import ShownIndividual
from neurolab.lab.time_cursor import TimeCursor
from neurolab.optimizers.steps import SearchStep

_TICKS_WATCHED = 3
_LONGEST_TURN = 8.0  # seconds that a generation stays while newer ones wait
_TURN_OF_A_PICTURE = 1.0


class GenerationGrid(LabPart):
    """The model of the Generation panel. It works only while that panel keeps calling `watch`."""

    board: Board | None
    problem: str  # why there is no board
    stage: int | None  # an index into `steps`, or None unless stages are being shown
    picked: frozenset[int]  # the ranks of the parents that the user has picked
    _walked: int  # the generation whose stages are being shown, or 0
    _asked: int  # the generation that was last given to the recorder
    _shown: tuple[int, int | None]  # the generation and stage that the board is for
    _seconds_shown: float

    def __init__(self, run: RunControl, selection: ShownIndividual, playback: Playback) -> None:
        self._run, self._selection, self._playback = run, selection, playback
        self._recorder: BackgroundJob[Recording] = BackgroundJob("grid")
        self.cursor = TimeCursor()
        self._watched = 0
        self._begin(None)

    @property
    def is_watched(self) -> bool:
        return self._watched > 0

    @property
    def busy(self) -> bool:
        """Whether episodes are being recorded, or the grid has yet to show the requested stage."""
        return self._recorder.busy or (self.stage is not None and self._shown != self._wanted)

    @property
    def steps(self) -> tuple[SearchStep, ...]:
        number = self._walked or (self.board.recording.generation.number if self.board else 0)
        return steps_after(self._evolution.history, number) if self._evolution and number else ()

    @property
    def why_no_picking(self) -> str:
        evolution, board = self._evolution, self.board
        if evolution is None or board is None:
            return "There is no generation to pick from yet."
        if not evolution.most_parents:
            return "This search has no parents to pick for its next generation."
        if self._walked and board.recording.generation.number != self._walked:
            return "These children have not been tried yet. Step on."
        if board.recording.generation.number != len(evolution.history):
            return "This generation already has children. Fork here, or go to the latest."
        return ""

    def watch(self) -> None:
        self._watched = _TICKS_WATCHED

    def advance(self) -> None:
        """Show the next stage of making a generation, such as ranking or selection.

        After the last stage comes the first stage of the next generation.
        """
        self._follow_run()
        if self.problem:  # there is nothing to walk through
            self._run.step()
        elif not self._run.has_begun:
            self._run.step()
            self._follow_run()
            self._walk(1, 0)
        elif self.stage is None:
            self._run.pause()
            self._walk(self._number_to_show, 0)
        elif self._shown == self._wanted:
            if self.stage + 1 < len(self.steps):
                self.go_to(self.stage + 1)
            else:
                self._walk(self._walked + 1, 0)

    def go_to(self, stage: int) -> None:
        """Show the stage that has this index in `steps`, evolving the next generation if needed."""
        if self.board is None:
            return
        number, step = self._walked or self.board.recording.generation.number, self.steps[stage]
        if self.stage is None:
            self._run.pause()
            self._walk(number, stage)
        if step.needs_next_generation and number == self._run.generations_done:
            if self.picked and self._evolution:
                self._run.pick_parents(self._recordings[number].generation, self.picked)
            self._run.step()
            self._selection.hold_still()
            self.picked, self.is_picking = frozenset(), False
        self.stage = stage

    def show_stage(self, number: int, title: str) -> None:
        """Show the stage with this title, in a generation that already has children."""
        self._follow_run()
        self._walk(number, 0)
        self.stage = next((at for at, step in enumerate(self.steps) if step.title == title), 0)

    def select(self, rank: int) -> None:
        """Show the brain of this rank in every panel."""
        if self.board:
            self._selection.shown_generation = self.board.recording.generation
            self._selection.show_brain(Agent.of_individual(self.board.recording.generation, rank))
            self._playback.cursor.playing = True

    def start_picking(self) -> None:
        """Pause the run to pick parents, from its latest generation unless another is selected."""
        self._run.pause()
        if self._run.has_begun:
            is_bred = self._walked and self._walked < self._run.generations_done
            number = self._walked + 1 if is_bred else self._number_to_show
            self._walk(number, 0)
            kinds = [step.kind for step in self.steps]
            self.stage = kinds.index("rank") if "rank" in kinds else 0
            self.is_picking = True

    def stop_picking(self) -> None:
        self.picked, self.is_picking = frozenset(), False

    def toggle_pick(self, rank: int) -> None:
        """Pick or unpick a parent. At the search's limit, a new pick replaces the lowest ranked."""
        if self.why_no_picking or self._evolution is None:
            raise NeurolabError(self.why_no_picking)
        others = sorted(self.picked - {rank})
        if rank not in self.picked:
            others = [*others[: self._evolution.most_parents - 1], rank]
        self.picked = frozenset(others)

    def breed(self) -> None:
        """Breed the next generation from the picked parents, and show the first stage of that."""
        if not self.picked:
            raise NeurolabError("click the tiles that are to be parents first")
        self.go_to(next(at for at, step in enumerate(self.steps) if step.needs_next_generation))

    def tick(self, seconds: float) -> None:
        self._follow_run()
        self._leave_walk_if_moved()
        if not self.is_watched:
            return
        self._watched -= 1
        if not self._run.has_begun:
            return
        self._seconds_shown += seconds
        self.cursor.playing = self._playback.cursor.playing
        self.cursor.speed = self._playback.cursor.speed
        self.cursor.advance(seconds)
        try:
            if recording := self._recorder.take():
                self._recordings[recording.generation.number] = recording
        except NeurolabError as error:
            self.problem, self.board, self._shown = str(error), None, (0, None)
            self._leave_walk()
        if self.stage is None:
            self._show_generation()
        else:
            self._show_stage()
        if (
            self.cursor.is_over
            and self.board
            and not self._recorder.busy
            and self.stage in (None, 0)
        ):
            self._rewind(self.board.recording)

    def close(self) -> None:
        self._recorder.close()

    @property
    def _wanted(self) -> tuple[int, int | None]:
        return self._walked, self.stage

    @property
    def _number_to_show(self) -> int:
        selection, latest = self._selection, self._run.generations_done
        if selection.is_live:
            return latest
        return min(selection.generation or latest, latest)

    def _begin(self, evolution: Evolution | None) -> None:
        self._recorder.cancel()
        self._evolution = evolution
        self._past = PastGenerations(evolution.history) if evolution else None
        self._recordings: dict[int, Recording] = {}
        self.board, self.problem, self.stage = None, "", None
        self.stop_picking()
        self._walked = self._asked = 0
        self._shown = (0, None)
        self._seconds_shown = 0.0

    def _follow_run(self) -> None:
        if self._run.evolution is not self._evolution:
            self._begin(self._run.evolution)

    def _walk(self, number: int, stage: int) -> None:
        if number != self._walked:
            self.stop_picking()
        self._walked, self.stage = number, stage
        if self._selection.generation != number or self._selection.is_live:
            self._selection.select(number)
        self._playback.cursor.playing = True

    def _leave_walk_if_moved(self) -> None:
        """Stop showing stages if the run has moved on, or the user selected another generation."""
        if self.stage is None or not self._run.has_begun:
            return
        selection, here = self._selection, (self._walked, self._walked + 1, None)
        if (self._run.runner.until or 0) > self._walked + 1:
            self._leave_walk()
            selection.go_live()
        elif selection.is_live and self.board is None:  # the first generation has just arrived
            selection.select(self._walked)
        elif selection.is_live or selection.generation not in here:
            self._leave_walk()

    def _leave_walk(self) -> None:
        self._walked, self.stage = 0, None
        self.stop_picking()

    def _show_generation(self) -> None:
        number, board = self._number_to_show, self.board
        if board and self._selection.is_live and self._run.running and self._shown[1] is None:
            is_still = not self.cursor.last_frame
            turn = _TURN_OF_A_PICTURE if is_still else _LONGEST_TURN
            has_ended = self.cursor.is_over and not is_still
            if not has_ended and self._seconds_shown < turn:
                return
        if self._selection.is_live and (self._recorder.busy or self._asked in self._recordings):
            is_unseen = self._shown != (self._asked, None) and self._run.running
            number = self._asked if is_unseen or self._recorder.busy else number
        if self._shown != (number, None) and (recording := self._recording(number)):
            self._present(Board(recording, ranked(recording)), (number, None))

    def _show_stage(self) -> None:
        if self._shown == self._wanted or (recording := self._recording(self._walked)) is None:
            return
        assert self._evolution and self.stage is not None
        self.stage = min(self.stage, len(self.steps) - 1)
        step, following = self.steps[self.stage], None
        if step.needs_next_generation and (following := self._recording(self._walked + 1)) is None:
            if not self._run.running and self._run.generations_done == self._walked:
                self.stage = 0  # the generation was cancelled, or failed
            return
        self._present(board_for(step, recording, following, self._evolution.history), self._wanted)
        if step.kind != "try":
            self.cursor.seek(self.cursor.last_frame)

    def _present(self, board: Board, shown: tuple[int, int | None]) -> None:
        self.board, self._shown, self.problem, self._seconds_shown = board, shown, "", 0.0
        near = (shown[0], shown[0] + 1)
        self._recordings = {
            number: recording for number, recording in self._recordings.items() if number in near
        }
        self._asked = self._asked if self._asked in near or self._recorder.busy else 0
        self._rewind(board.recording)

    def _rewind(self, recording: Recording) -> None:
        self.cursor.load(
            int(recording.last_frames.max(initial=0)) + 1, recording.world.replay_speed
        )

    def _recording(self, number: int) -> Recording | None:
        """Return the recorded episodes of a generation's individuals, or None until they are ready.

        Each recording is requested only once, so that a failure is reported only once.
        """
        is_there = number <= self._run.generations_done
        if number not in self._recordings and number != self._asked and is_there:
            assert self._evolution and self._past
            self._asked, self.problem = number, ""
            self._recorder.start(partial(_record, self._past, self._evolution.latest, number))
        return self._recordings.get(number)


def _record(
    past: PastGenerations, latest: Generation | None, number: int, cancel: Cancel
) -> Recording:
    if latest and latest.number == number:
        return Recording.of(latest, cancel)
    return Recording.of(past.generation(number, cancel), cancel)
