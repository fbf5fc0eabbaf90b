"""A study's folder, from which a stopped study can be resumed."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError, located
from neurolab.files.disk import FORCE, check_destination, check_path, read_text, write_bytes
from neurolab.files.preset import Preset, format_preset
from neurolab.studies.design import Study, load_study
from neurolab.studies.opponents import CommonOpponents
from neurolab.studies.outputs import DESIGN, Outputs
from neurolab.studies.records import Records, Run, RunResults, StoredRuns
from neurolab.studies.trial import RunResult
from neurolab.studies.workers import Workers

BASE = "base.toml"


def fingerprint(study: Study) -> str:
    """Return a hash that is equal for studies that differ only in seeds, title and measure."""
    text = format_preset(Preset("", "", study.base.experiment)) + json.dumps(
        study.vary, default=str
    )
    for variant, base in zip(study.variants, study.bases, strict=False):
        text += format_preset(Preset(variant.name, "", base))
    if not study.drops_settings and any(cell.lost for cell in study.cells):
        text += json.dumps([cell.lost for cell in study.cells], default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def holds_a_study(path: Path) -> bool:
    """Return whether a study wrote this folder.

    A study.toml beside a folder called runs is not enough, since a user may have made both.
    """
    runs = path / "runs"
    if not ((path / DESIGN).is_file() and runs.is_dir()):
        return False
    return any(runs.glob("cell-*-seed-*.json")) or not _visible_names(runs)


class StudyFolder:
    """Where a study's runs are kept. Making one checks the folder, and writes nothing.

    Only with `force` is anything replaced that the study did not write, or are runs of other
    settings dropped. The study's own inputs are never replaced.
    """

    def __init__(self, path: Path, study: Study, force: bool = False) -> None:
        self.path, self.study, self._force = path, study, force
        self.trials: RunResults = {}  # replaced, never changed, so that another thread may read it
        self.confirmed_cells: set[int] = set()
        self.outputs = Outputs(path)
        self._records = Records(path, study)
        self._opponents = CommonOpponents(study, path)
        self._stored = StoredRuns()
        with located(path):
            check_path(path)
            if path.exists() and not path.is_dir():
                raise NeurolabError("is a file, not a folder")
        self._descriptions_to_write()
        self.read()

    @property
    def needs_confirming(self) -> bool:
        return bool(self._runs_to_repeat())

    def check_outputs(self) -> None:
        """Raise if writing the outputs would replace a user's file, or results of more seeds."""
        if not self.path.exists():
            return
        self.outputs.check(self._is_a_study(), self._force, self.study.inputs)
        earlier = self._earlier_study()
        if earlier and earlier.terms.seeds > (seeds := self.study.terms.seeds):
            cause = f"holds a study of {earlier.terms.seeds} seeds, and this has {seeds}"
            self._refuse_unless_forced(cause, "Choose another folder, or replace its results with")

    def read(self) -> None:
        with located(self.path):
            self._stored = self._records.read()
        for words in self._stored.different.values():
            self._refuse_other_settings(words)
        self._show_stored()

    def confirm(self, workers: Workers, cancel: Cancel) -> None:
        """Check that runs stored without their settings belong to this study, by repeating some.

        Runs are repeated for each combination of settings, and must give the stored results again.
        """
        repeats = self._runs_to_repeat()
        agreeing = {cell for cell, _ in repeats}
        for run, trial in self._run_all(repeats, workers, cancel, lambda left: None):
            if "error" in trial:
                raise NeurolabError(f"{self.path}: a run cannot be repeated: {trial['error']}")
            if not self._is_repeat_of(run, trial):
                agreeing.discard(run[0])
                name = self._records.path_of(run).name
                self._refuse_other_settings(f"{BASE} and {DESIGN} do not give {name} again")
        self.take_as_confirmed(agreeing)

    def take_as_confirmed(self, cells: set[int]) -> None:
        self.confirmed_cells = self.confirmed_cells | cells
        self._show_stored()

    def complete(
        self, workers: Workers, cancel: Cancel, progress: Callable[[int, int], None]
    ) -> None:
        """Do the runs that are missing, and try failed ones again."""
        if reason := self.study.why_not_runnable:
            raise NeurolabError(reason)
        runs = self.study.runs
        with self._locked():
            self.read()
            self.confirm(workers, cancel)
            self._prepare()
            waiting = [run for run in runs if "figures" not in self.trials.get(run, {})]
            for run, trial in self._run_all(
                waiting, workers, cancel, lambda left: progress(len(runs) - left, len(runs))
            ):
                self._records.write(run, trial)
                self.trials = self.trials | {run: trial}
            progress(len(runs), len(runs))

    def _run_all(
        self, runs: Sequence[Run], workers: Workers, cancel: Cancel, on_left: Callable[[int], None]
    ) -> Iterator[tuple[Run, RunResult]]:
        waiting = list(reversed(runs))
        started: dict[Future[RunResult], Run] = {}
        while waiting or started:
            on_left(len(waiting) + len(started))
            for _ in range(min(workers.room() - len(started), len(waiting))):
                run = waiting.pop()
                started[workers.submit(self._opponents.preset_for(*run, cancel))] = run
            for future in wait(started, 0.2, FIRST_COMPLETED).done:
                cancel.check()
                if future.cancelled():
                    raise NeurolabError("the cluster dropped a run. Run the study again to go on.")
                yield started.pop(future), workers.result_of(future)
            cancel.check()

    def _show_stored(self) -> None:
        confirmed = {
            run: trial
            for run, trial in self._stored.unconfirmed.items()
            if run[0] in self.confirmed_cells or "error" in trial
        }
        self.trials = self._stored.matching | confirmed

    def _runs_to_repeat(self) -> list[Run]:
        """Choose the stored runs that `confirm` repeats to check which settings made them.

        For each unchecked combination of settings, they are its first run and its longest. The
        longest depends on the most settings.
        """
        lengths = {
            run: trial["figures"]["generations"]
            for run, trial in self._stored.unconfirmed.items()
            if "figures" in trial and run[0] not in self.confirmed_cells
        }
        longest = {run[0]: run for run in sorted(lengths, key=lengths.__getitem__)}
        oldest = {run[0]: run for run in sorted(lengths, reverse=True)}
        return sorted({*oldest.values(), *longest.values()})

    def _is_repeat_of(self, run: Run, trial: RunResult) -> bool:
        stored = self._stored.unconfirmed[run]
        experiment = self.study.cells[run[0]].experiment
        if not experiment.optimizer.is_exact or experiment.run.max_seconds:
            # Only its first generation is the same on every processor.
            return all(trial["curve"][name][0] == each[0] for name, each in stored["curve"].items())
        return all(trial[part] == stored[part] for part in ("genome_sha256", "curve"))

    def _refuse_other_settings(self, difference: str) -> None:
        remedy = "Undo the edit, choose another folder, or replace the runs with"
        self._refuse_unless_forced(f"its runs were made with other settings: {difference}", remedy)

    def _refuse_unless_forced(self, cause: str, remedy: str) -> None:
        if not self._force:
            raise NeurolabError(f"{self.path}: {cause}. {remedy} {FORCE}.")

    def _is_a_study(self) -> bool:
        with located(self.path):
            return holds_a_study(self.path)

    def _descriptions_to_write(self) -> dict[str, str]:
        """Return the text of each settings file that the folder needs, such as study.toml.

        Raises NeurolabError if writing them would replace another study or a user's files.
        """
        study = self.study
        presets = {BASE: study.base} | study.variant_presets()
        texts = {name: format_preset(preset) for name, preset in presets.items()}
        texts[DESIGN] = study.as_toml(BASE)
        if not self.path.exists():
            return texts
        earlier = self._earlier_study()
        if earlier and earlier.has_runs_of(study):
            is_users = self._was_edited(earlier) or earlier.terms.seeds > study.terms.seeds
            if earlier.terms == study.terms or (is_users and not self._force):
                return {}
            return {DESIGN: replace(earlier, terms=study.terms).as_toml(BASE)}
        if earlier:
            remedy = "Choose another folder, or replace it with"
            self._refuse_unless_forced("holds another study", remedy)
        for name in texts:
            check_destination(self.path / name, self._force, study.inputs)
        with located(self.path):
            others = _visible_names(self.path) - {"runs", "settings"}
        if others and not self._force:
            self.check_outputs()  # it names the file that is in the way
            raise NeurolabError(
                f"{self.path}: is not empty, and holds no study. Choose another folder, or use"
                f" {FORCE}."
            )
        return texts

    def _was_edited(self, earlier: Study) -> bool:
        with located(self.path / DESIGN):
            is_reworded = read_text(self.path / DESIGN) != earlier.as_toml(BASE)
        return is_reworded or self.outputs.was_edited(DESIGN)

    def _earlier_study(self) -> Study | None:
        if not self._is_a_study():
            return None
        try:
            return load_study(self.path / DESIGN, self.study.drops_settings)
        except NeurolabError:
            if self._force:
                return None
            raise

    def _prepare(self) -> None:
        """Bring the folder in line with the study, before any run is added to it."""
        texts = self._descriptions_to_write()
        stored = self._stored
        dropped = (stored.different.keys() | stored.unconfirmed.keys()) - self.trials.keys()
        self.outputs.start_listing(self._is_a_study())
        if self._force and (dropped or BASE in texts):
            self.outputs.remove()
        with located(self.path):
            for run in dropped:
                self._records.path_of(run).unlink()
            (self.path / "runs").mkdir(exist_ok=True)
        self._records.keep_settings()
        for name, text in texts.items():
            write_bytes(self.path / name, text.encode())
            self.outputs.list_as_own(name)
        for run in stored.unconfirmed.keys() & self.trials.keys():
            self._records.write(run, self.trials[run], stored.versions[run])

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with located(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.path / ".lock")
            try:
                lock.acquire(timeout=0)
            except Timeout:
                raise NeurolabError("another neurolab is running this study") from None
        try:
            yield
        finally:
            lock.release()


def _visible_names(folder: Path) -> set[str]:
    return {name for name in os.listdir(folder) if not name.startswith(".")}
