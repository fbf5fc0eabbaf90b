"""A study's results on disk, a file for each run, so that a stopped study goes on where it was."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from neurolab import __version__
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError, located
from neurolab.files.disk import write_bytes
from neurolab.files.preset import Preset, format_preset
from neurolab.studies.design import Study, load_study
from neurolab.studies.trial import Trial, failure
from neurolab.studies.workers import Workers

Trials = dict[tuple[int, int], Trial]  # by cell and seed
_DESIGN, _BASE = "study.toml", "base.toml"


def fingerprint(study: Study) -> str:
    """Equal for studies whose runs are the same, whatever their seeds, title and measure."""
    text = format_preset(Preset("", "", study.base.experiment)) + json.dumps(
        study.vary, default=str
    )
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class StudyFolder:
    def __init__(self, path: Path, study: Study) -> None:
        self.path, self.study = path, study
        self.trials: Trials = {}  # replaced, never changed, so that another thread may read it
        with located(path):
            if (path / _DESIGN).exists():
                earlier = load_study(path / _DESIGN)
                if (earlier.base.experiment, list(earlier.vary.items())) != (
                    study.base.experiment,
                    list(study.vary.items()),
                ) or not (path / "runs").is_dir():
                    raise NeurolabError("holds another study. Choose another folder.")
            elif path.exists() and any(
                not name.startswith(".") for name in os.listdir(path) if name not in ("runs", _BASE)
            ):
                raise NeurolabError("is not empty, and holds no study. Choose another folder.")

    def read(self) -> None:
        """A file that cannot be read counts as a run that is still to do."""
        trials = {}
        for run in self.study.runs:
            with suppress(OSError, ValueError, LookupError, TypeError):
                trials[run] = json.loads(self._path_of(*run).read_bytes())["result"]
        self.trials = trials

    def complete(
        self, workers: Workers, cancel: Cancel, progress: Callable[[int, int], None]
    ) -> None:
        """Do the runs that are missing, and try failed ones again."""
        with self._claimed():
            self.read()
            runs = self.study.runs
            waiting = [run for run in reversed(runs) if "figures" not in self.trials.get(run, {})]
            out: dict[Future[Trial], tuple[int, int]] = {}
            while waiting or out:
                progress(len(runs) - len(waiting) - len(out), len(runs))
                for _ in range(min(workers.room() - len(out), len(waiting))):
                    out[workers.submit(format_preset(self.study.preset_for(*waiting[-1])))] = (
                        waiting[-1]
                    )
                    waiting.pop()
                for future in wait(out, 0.2, FIRST_COMPLETED).done:
                    cancel.check()
                    if future.cancelled():
                        raise NeurolabError(
                            "the cluster dropped a run. Run the study again to go on."
                        )
                    error = future.exception()
                    self._record(out.pop(future), failure(error) if error else future.result())
                cancel.check()
            progress(len(runs), len(runs))

    @contextmanager
    def _claimed(self) -> Iterator[None]:
        with located(self.path):
            (self.path / "runs").mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.path / ".lock")
            try:
                lock.acquire(timeout=0)
            except Timeout:
                raise NeurolabError("another neurolab is running this study") from None
        try:
            write_bytes(self.path / _BASE, format_preset(self.study.base).encode())
            write_bytes(self.path / _DESIGN, self.study.as_toml(_BASE).encode())
            yield
        finally:
            lock.release()

    def _record(self, run: tuple[int, int], trial: Trial) -> None:
        settings = dict(zip(self.study.vary, self.study.cells[run[0]].values, strict=True))
        record = {
            "neurolab": __version__,
            "preset": _BASE,
            "settings": settings,
            "seed": run[1],
            "result": trial,
        }
        write_bytes(self._path_of(*run), json.dumps(record).encode())
        self.trials = self.trials | {run: trial}

    def _path_of(self, cell: int, seed: int) -> Path:
        return self.path / "runs" / f"cell-{cell + 1}-seed-{seed}.json"
