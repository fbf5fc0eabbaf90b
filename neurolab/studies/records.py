"""A study's runs on disk. Each names the settings that made it, which are kept beside it."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from neurolab import __version__
from neurolab.core.errors import NeurolabError, located
from neurolab.engine.experiment import Experiment
from neurolab.files.disk import read_text, write_bytes
from neurolab.files.preset import Preset, format_preset, parse_preset
from neurolab.studies.design import Study
from neurolab.studies.trial import RunResult

Run = tuple[int, int]  # a cell's index, and a seed
RunResults = dict[Run, RunResult]
_PARTS_OF_A_RESULT = {"figures", "reached_target", "test_success", "genome_sha256", "curve"}


@dataclass
class StoredRuns:
    """The runs in a folder, grouped by whether they were made with a study's settings."""

    matching: RunResults = field(default_factory=dict)
    unconfirmed: RunResults = field(default_factory=dict)  # their settings were not kept
    different: dict[Run, str] = field(default_factory=dict)  # what differs, in words
    versions: dict[Run, str] = field(default_factory=dict)  # of the neurolab that made each


class Records:
    """Reads and writes a file for each run of a study."""

    def __init__(self, folder: Path, study: Study) -> None:
        self._folder, self._study = folder, study

    @cached_property
    def _settings(self) -> list[str]:
        """For each combination of settings, the preset text of the experiment that it varies."""
        texts = {id(base): format_preset(Preset("", "", base)) for base in self._study.bases}
        return [texts[id(cell.base)] for cell in self._study.cells]

    def read(self) -> StoredRuns:
        """Read the stored runs. A file that cannot be read counts as a run that is still to do."""
        stored = StoredRuns()
        kept = self._kept_settings()

        @cache
        def difference(cell: int, preset: str, values: str) -> str:
            made_with = kept.get(preset, self._study.cells[cell].base)
            try:
                made_with = made_with.changed(json.loads(values))
            except NeurolabError:
                return "another setting was varied"
            return _difference(made_with, self._study.cells[cell].experiment)

        for run in self._study.runs:
            with suppress(OSError, ValueError, LookupError, TypeError):
                record = json.loads(self.path_of(run).read_bytes())
                trial, is_kept = record["result"], record["preset"] in kept
                if record["seed"] != run[1] or not self._is_whole(trial):
                    continue
                stored.versions[run] = record.get("neurolab", "")
                if words := difference(run[0], record["preset"], json.dumps(record["settings"])):
                    if "error" not in trial:
                        stored.different[run] = words
                elif is_kept:
                    stored.matching[run] = trial
                else:
                    stored.unconfirmed[run] = trial
        return stored

    def keep_settings(self) -> None:
        """Store the settings that the runs' files refer to. Call this before `write`."""
        for settings in set(self._settings):
            path = self._folder / _name_for(settings)
            with located(self._folder):
                path.parent.mkdir(exist_ok=True)
            write_bytes(path, settings.encode())

    def write(self, run: Run, trial: RunResult, version: str = __version__) -> None:
        cell, seed = run
        record = {
            "neurolab": version,
            "preset": _name_for(self._settings[cell]),
            "settings": self._study.cells[cell].changes,
            "seed": seed,
            "result": trial,
        }
        write_bytes(self.path_of(run), json.dumps(record).encode())

    def path_of(self, run: Run) -> Path:
        cell, seed = run
        return self._folder / "runs" / f"cell-{cell + 1}-seed-{seed}.json"

    def _is_whole(self, trial: Any) -> bool:
        if not isinstance(trial, dict):
            return False
        if "error" in trial:
            return True
        return trial.keys() >= _PARTS_OF_A_RESULT and self._study.terms.measure in trial["figures"]

    def _kept_settings(self) -> dict[str, Experiment]:
        """Return the stored settings, named by their hashes. No run matches an edited file."""
        kept = {}
        for path in self._folder.glob("settings/*.toml"):
            with suppress(OSError, NeurolabError):
                text = read_text(path)
                kept[_name_for(text)] = parse_preset(text).experiment
        return kept


def _name_for(settings: str) -> str:
    return f"settings/{hashlib.sha256(settings.encode()).hexdigest()[:16]}.toml"


def _difference(old: Experiment, new: Experiment) -> str:
    """Describe how two experiments differ, apart from the seed. Return "" if they do not."""
    old = old.changed({"run.seed": new.run.seed})
    if old == new:
        return ""
    if old.stages != new.stages:
        return "the stages have changed"
    old_tables = old.tables()
    for section, table in replace(new, stages=()).tables().items():
        for name, value in table.items():
            was = old_tables.get(section, {}).get(name)
            if isinstance(value, int | float | str) and was != value:
                return f"{section}.{name} was {was}, and is now {value}"
    return "the data or a setting has changed"
