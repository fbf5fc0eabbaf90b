"""Opening a study whose folder may hold runs of neurolab 0.2.0 or earlier.

Those versions dropped a study's settings wherever it changed a kind. A stored study keeps the
runs that it has, so it is read as it was read then, and it says what was dropped. They also had
other defaults for `gymnasium:ID`, so such a study keeps the presets that its folder holds.
"""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError, located
from neurolab.files.gymnasium import environment_id_in
from neurolab.files.library import read_any
from neurolab.files.preset import Preset
from neurolab.studies.carried_settings import with_full_keys
from neurolab.studies.cells import Cell, word_for
from neurolab.studies.design import (
    Study,
    read_study_table,
    study_of_table,
    variant_file_name,
)
from neurolab.studies.folder import BASE, holds_a_study
from neurolab.studies.outputs import DESIGN
from neurolab.studies.records import Records, RunResults
from neurolab.studies.results import Results

_OLDER_VERSION = "0.1.0"  # what both 0.1.0 and 0.2.0 wrote into their files
_MOST_LISTED = 4  # settings, in a caveat
_KEPT_DEFAULTS = (
    "An older neurolab began this study, so it keeps the brain and search that a Gymnasium"
    " environment had then. For the present defaults, run the study into another folder."
)


def open_study(source: str | Path, folder: Path, force: bool = False) -> Study:
    """Load a study, reading its file as an older neurolab did if that made the folder's runs.

    The study's `caveat` then warns of anything that the older version did differently.

    Args:
        force: Read it as a new study if that gives other runs, which then replace the stored ones.
    """
    table, path = read_study_table(source)
    kept = None if force else _with_older_environments(table, folder)

    def read(drops_settings: bool = False) -> Study:
        with located(path):
            return study_of_table(dict(kept or table), path, drops_settings)

    older, trials = _with_older_runs(read, folder)
    kept_caveat = _KEPT_DEFAULTS if kept else ""
    if older is None:
        return replace(read(), caveat=kept_caveat) if kept else read()
    cells = [older.cells[index] for index in sorted({cell for cell, _ in trials})]
    is_faulty = any(cell.lost for cell in cells)
    if is_faulty and force:
        return read()
    caveats = [kept_caveat]
    if is_faulty:
        caveats.append(_describe_dropped(cells))
    elif older.inputs[0].resolve() == (folder / DESIGN).resolve():
        caveats.append(_describe_perhaps_dropped(older, cells))
    if _has_ties(Results(older, trials)):
        caveats.append(
            "Some scores tie, so a p-value may differ from the one that the older neurolab gave."
            " It is now the standard test."
        )
    study = older if is_faulty else read()
    return replace(study, caveat=" ".join(filter(None, caveats)))


def _with_older_environments(table: dict[str, Any], folder: Path) -> dict[str, Any] | None:
    """Return a study's keys with each `gymnasium:ID` replaced by the older preset in its folder.

    Return None if there is nothing to replace.
    """
    table, is_changed = deepcopy(table), False
    variants = table["variant"] if isinstance(table.get("variant"), list) else []
    files = [BASE, *map(variant_file_name, range(len(variants)))]
    for entry, file in zip([table, *variants], files, strict=True):
        name = environment_id_in(entry.get("preset")) if isinstance(entry, dict) else None
        if name and (stored := _older_preset(folder, file, name)):
            entry["preset"], is_changed = stored, True
    return table if is_changed else None


def _older_preset(folder: Path, file: str, environment_id: str) -> Preset | None:
    """Return a preset in a study's folder, if an older neurolab made it for this environment."""
    with suppress(NeurolabError, OSError):
        if holds_a_study(folder):
            preset = read_any(folder / file)
            world = preset.experiment.world.table()
            if world.get("environment_id") == environment_id and world.get("edition", 1) == 1:
                return preset
    return None


def _with_older_runs(
    read: Callable[[bool], Study], folder: Path
) -> tuple[Study | None, RunResults]:
    """Return the study as an older version read it, with the runs that such a version made."""
    # Any mistake in the file or the folder is reported when the study is read in the usual way.
    with suppress(NeurolabError, OSError):
        if holds_a_study(folder):
            older = read(True)
            stored = Records(folder, older).read()
            trials = {
                run: trial
                for run, trial in (stored.matching | stored.unconfirmed).items()
                if stored.versions[run] == _OLDER_VERSION
            }
            if trials and not stored.different:
                return older, trials
    return None, {}


def _describe_dropped(cells: list[Cell]) -> str:
    dropped = [
        f"{cell.label!r} ran without {key} = {word_for(value)}"
        for cell in cells
        for key, value in cell.lost.items()
    ]
    return (
        "An older neurolab made these runs, and dropped some of the study's settings:"
        f" {_listed(dropped)}. The figures are kept as they were, but the comparison is not the one"
        " that was asked for. To make that one, run the study into another folder."
    )


def _describe_perhaps_dropped(study: Study, cells: list[Cell]) -> str:
    """Return a warning that lists the settings that an older neurolab may have dropped, or "".

    It reset them when the kind of brain or optimizer changed. The folder does not say which of them
    the study's `[set]` table had asked for.
    """
    base, variants = study.base.experiment, {each.name: each for each in study.variants}
    reset = []
    for cell in cells:
        variant = variants[cell.values[0]] if variants else None
        start = variant.start_beside(base) if variant else base
        named = with_full_keys(variant.changes if variant else {}, cell.base)
        named |= with_full_keys(cell.changes, cell.experiment)
        for section in ("brain", "optimizer"):
            before, after = getattr(start, section), getattr(cell.experiment, section)
            if before.kind == after.kind:
                continue
            own, values = before.model_dump(exclude_defaults=True), after.model_dump()
            # Values that were chosen come first, as the likeliest to have been in [set].
            for name, value in (own | before.model_dump()).items():
                is_reset = values[name] != value if name in values else name in own
                if is_reset and (key := f"{section}.{name}") not in named:
                    reset.append(f"{cell.label!r} ran without {key} = {word_for(value)}")
    if not reset:
        return ""
    return (
        f"An older neurolab made these runs, and dropped [set] where a kind changed:"
        f" {_listed(reset)}. If the original study had such a setting under [set], run that file"
        " again into another folder."
    )


def _has_ties(results: Results) -> bool:
    pooled = (np.r_[results.scores(a), results.scores(b)] for a, b in results.study.pairs)
    return any(1 < len(np.unique(scores)) < len(scores) for scores in pooled)


def _listed(items: list[str]) -> str:
    more = len(items) - _MOST_LISTED
    return "; ".join(items[:_MOST_LISTED]) + (f"; and {more} more" if more > 0 else "")
