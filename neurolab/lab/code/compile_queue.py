"""Compiling users' worlds in the background, one after another."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.interrupt import interruptible
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.part import LabPart


@dataclass(frozen=True, eq=False)
class CompileTask:
    """A job for the queue. `work` runs in the background, then `done` or `failed` in a tick."""

    status: str
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[NeurolabError], object]

    def run(self, cancel: Cancel) -> Any:
        with interruptible(cancel):
            return self.work()


class CompileQueue(LabPart):
    """Runs tasks in order. Each begins only after the previous one has taken effect."""

    def __init__(self) -> None:
        self._job: BackgroundJob[Any] = BackgroundJob("compile")
        self._tasks: deque[CompileTask] = deque()
        self._when_done: Callable[[], object] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    @property
    def status(self) -> str:
        return self._tasks[0].status if self._tasks else ""

    def add(self, task: CompileTask) -> None:
        self._tasks.append(task)

    def then(self, action: Callable[[], object]) -> None:
        """Call `action` once every task has taken effect, unless a document is opened first."""
        self._when_done = action

    def tick(self, seconds: float) -> None:
        self.advance()

    def advance(self, patience: float = 0.0) -> None:
        """Start the first task, and apply its result if it is ready within `patience` seconds."""
        if not self._tasks:
            action, self._when_done = self._when_done, None
            if action:
                action()
            return
        task = self._tasks[0]
        if not self._job.busy:
            self._job.start(task.run)
        try:
            try:
                result = self._job.take(patience)
            finally:
                if not self._job.busy:
                    self._tasks.popleft()
            if not self._job.busy:
                task.done(result)
        except NeurolabError as error:
            task.failed(error)

    def open(self) -> None:
        self._tasks.clear()
        self._when_done = None
        self._job.cancel()

    def close(self) -> None:
        self._tasks.clear()
        self._job.close()
