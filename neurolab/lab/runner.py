"""Driving an evolution at a pace that can be watched."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from neurolab.core.cancel import Cancel
from neurolab.core.errors import CancelledError
from neurolab.engine.evolution import Evolution
from neurolab.engine.experiment import Experiment
from neurolab.worlds.capabilities import Task

PACES = (600.0, 300.0, 120.0, 60.0, 30.0, 15.0, 5.0)  # seconds for a whole run
DEFAULT_PACE = 60.0
_EARLY_EMPHASIS = 0.55  # under 1 lingers on the first generations, where most is learnt


def seconds_for(generation: int, generations: int, pace: float) -> float:
    """Return how long one generation stays on screen, in a run that lasts `pace` seconds."""
    number = min(generation, generations)
    return (
        pace
        * (number**_EARLY_EMPHASIS - (number - 1) ** _EARLY_EMPHASIS)
        / generations**_EARLY_EMPHASIS
    )


def seconds_for_run(experiment: Experiment, pace: float) -> float:
    """Return how long a whole run lasts on screen, including any automatic fine-tuning."""
    if (task := Task.of(experiment.world)) is None:
        return pace
    evolving, tuning = task.pace_shares
    return pace * (evolving + tuning if experiment.fine_tune.automatic else evolving)


@dataclass(frozen=True, eq=False)
class _Job:
    evolution: Evolution
    until: int
    may_go_on: Callable[[], bool]  # asked before each generation
    cancel: Cancel = field(default_factory=Cancel)


class Runner:
    """Runs an evolution in a worker thread, at the pace that the user chose.

    The worker thread calls `serve`, and the window's thread calls the other methods. One lock
    guards the state that they share.
    """

    def __init__(self, report: Callable[[Exception], None]) -> None:
        self._report = report
        self._lock = threading.Condition()
        self._pace, self._full_speed = DEFAULT_PACE, False
        self.is_hurried = False  # ignore the pace until the run next pauses
        self._job: _Job | None = None
        self._is_working = self._is_closed = False

    @property
    def until(self) -> int | None:
        """The generation at which the run will stop, or None if it is not running."""
        with self._lock:
            return self._job.until if self._job else None

    @property
    def running(self) -> bool:
        return self.until is not None

    @property
    def pace(self) -> float:
        with self._lock:
            return self._pace

    @pace.setter
    def pace(self, seconds: float) -> None:
        with self._lock:
            self._pace = seconds
            self._lock.notify_all()

    @property
    def full_speed(self) -> bool:
        with self._lock:
            return self._full_speed

    @full_speed.setter
    def full_speed(self, is_on: bool) -> None:
        with self._lock:
            self._full_speed = is_on
            self._lock.notify_all()

    def toggle_full_speed(self) -> None:
        self.full_speed = not self.full_speed

    def shift_pace(self, notches: int) -> None:
        """Speed up the evolution by `notches` steps of `PACES`, or slow it down if negative."""
        self.full_speed = False
        self.pace = PACES[min(max(PACES.index(self.pace) + notches, 0), len(PACES) - 1)]

    def start(
        self, evolution: Evolution, until: int, may_go_on: Callable[[], bool] = lambda: True
    ) -> None:
        with self._lock:
            self.stop()
            self._job = _Job(evolution, until, may_go_on)
            self._lock.notify_all()

    def stop(self) -> None:
        """Stop the evolution, and wait until it has stopped. Drop any unfinished generation."""
        with self._lock:
            if self._job:
                self._job.cancel.set()
            self._job = None
            self._lock.notify_all()
            self._lock.wait_for(lambda: not self._is_working)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self.stop()

    def serve(self) -> None:
        while job := self._next_job():
            try:
                self._work(job)
            except CancelledError:
                pass
            except Exception as error:
                self._report(error)
            with self._lock:
                if self._job is job:
                    self._job = None
                self._is_working = False
                self._lock.notify_all()

    def _next_job(self) -> _Job | None:
        with self._lock:
            self._lock.wait_for(lambda: self._job or self._is_closed)
            self._is_working = self._job is not None
            return self._job

    def _work(self, job: _Job) -> None:
        evolution, began = job.evolution, time.monotonic()
        had_stopped = evolution.stopped_early

        def after_each() -> None:
            nonlocal began
            if not job.may_go_on():
                raise CancelledError
            has_just_stopped = evolution.stopped_early and not had_stopped
            if len(evolution.history) < job.until and not has_just_stopped:
                began = self._linger(job, began)

        if job.may_go_on():
            evolution.run(job.until, job.cancel, after_each)

    def _linger(self, job: _Job, began: float) -> float:
        """Wait out the newest generation's time on screen, and return when that time ended."""
        history, era = job.evolution.history, job.evolution.era
        place, total = len(history), era.experiment.run.generations
        share, tuning_share = era.experiment.task.pace_shares
        if era.fine_tuning:
            place -= history.search_began - 1
            total, share = era.experiment.fine_tune.steps, tuning_share
        with self._lock:
            while not (self._full_speed or self.is_hurried):
                job.cancel.check()
                ends = began + share * seconds_for(place, total, self._pace)
                if (left := ends - time.monotonic()) <= 0:
                    # Make up for oversleeping, not for slowness.
                    return max(ends, time.monotonic() - 0.1)
                self._lock.wait(left)
        return time.monotonic()
