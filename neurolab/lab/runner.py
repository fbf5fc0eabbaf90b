"""Driving an evolution at a pace that can be watched."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from neurolab.core.cancel import Cancel
from neurolab.core.errors import CancelledError
from neurolab.engine.evolution import Evolution

PACES = (600.0, 300.0, 120.0, 60.0, 30.0, 15.0, 5.0)  # seconds for a whole run
DEFAULT_PACE = 60.0
_FINE_TUNING_SHARE = 0.2  # of the pace
_EARLY_EMPHASIS = 0.55  # under 1 lingers on the first generations, where most is learnt


def seconds_for(generation: int, generations: int, pace: float) -> float:
    """How long one generation lasts on screen, in a run of `pace` seconds."""
    number = min(generation, generations)
    return (
        pace
        * (number**_EARLY_EMPHASIS - (number - 1) ** _EARLY_EMPHASIS)
        / generations**_EARLY_EMPHASIS
    )


@dataclass(eq=False)
class _Job:
    evolution: Evolution
    until: int
    save: Callable[[bool], None]  # given True, only if a save is due
    cancel: Cancel = field(default_factory=Cancel)
    due: float = 0.0

    def __post_init__(self) -> None:
        self._had_reached_target = self.evolution.reached_target

    @property
    def has_just_reached_target(self) -> bool:
        return self.evolution.reached_target and not self._had_reached_target


class Runner:
    """One thread calls `serve`; another gives the orders."""

    def __init__(self, report: Callable[[Exception], None]) -> None:
        self.pace = DEFAULT_PACE
        self.full_speed = False
        self._report = report
        self._job: _Job | None = None
        self._is_closed = False
        self._orders = threading.Condition()
        self._working = threading.Lock()

    @property
    def running(self) -> bool:
        return self._job is not None

    @property
    def until(self) -> int | None:
        job = self._job
        return job.until if job else None

    def toggle_full_speed(self) -> None:
        self.full_speed = not self.full_speed

    def shift_pace(self, notches: int) -> None:
        """Positive is faster."""
        self.full_speed = False
        self.pace = PACES[min(max(PACES.index(self.pace) + notches, 0), len(PACES) - 1)]

    def start(self, evolution: Evolution, until: int, save: Callable[[bool], None]) -> None:
        self.stop()
        with self._orders:
            self._job = _Job(evolution, until, save)
            self._orders.notify()

    def stop(self) -> None:
        """Returns once the evolution is at rest. A generation that was under way is dropped."""
        with self._orders:
            if self._job:
                self._job.cancel.set()
            self._job = None
        with self._working:
            pass

    def close(self) -> None:
        self.stop()
        with self._orders:
            self._is_closed = True
            self._orders.notify()

    def serve(self) -> None:
        while True:
            with self._orders:
                self._orders.wait_for(lambda: self._job or self._is_closed)
                if (job := self._job) is None:
                    return
            with self._working:
                if not job.cancel.is_set():  # or `stop` has returned, and the run is not ours
                    self._work(job)
            with self._orders:
                if self._job is job:
                    self._job = None

    def _work(self, job: _Job) -> None:
        job.due = time.monotonic()
        try:
            job.evolution.run(job.until, job.cancel, after_each=lambda: self._linger(job))
        except CancelledError:
            pass
        except Exception as error:
            self._report(error)
        job.save(False)

    def _linger(self, job: _Job) -> None:
        job.save(True)
        number, era = len(job.evolution.history), job.evolution.era
        if era.fine_tuning:
            place, total, share = (
                number - job.evolution.history.search_began + 1,
                era.experiment.fine_tune.steps,
                _FINE_TUNING_SHARE,
            )
        else:
            place, total, share = number, era.experiment.run.generations, 1.0
        while number < job.until and not (self.full_speed or job.has_just_reached_target):
            job.cancel.check()
            ends = job.due + share * seconds_for(place, total, self.pace)
            if (left := ends - time.monotonic()) <= 0:
                # Make up for oversleeping, not slowness.
                job.due = max(ends, time.monotonic() - 0.1)
                return
            time.sleep(min(left, 0.01))
        job.due = time.monotonic()
