"""Opening a study whose folder may hold runs of neurolab 0.2.0 or earlier.

Those versions dropped a study's settings wherever it changed a kind. A stored study keeps the
runs that it has, so it is read as it was read then, and it says what was dropped.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.studies.carried_settings import with_full_keys
from neurolab.studies.cells import Cell, word_for
from neurolab.studies.design import Study, load_study
from neurolab.studies.folder import holds_a_study
from neurolab.studies.outputs import DESIGN
from neurolab.studies.records import Records, RunResults
from neurolab.studies.results import Results

_OLDER_VERSION = "0.1.0"  # what both 0.1.0 and 0.2.0 wrote into their files
_MOST_LISTED = 4  # settings, in a caveat


def open_study(source: str | Path, folder: Path, force: bool = False) -> Study:
    """Load a study, reading its file as an older neurolab did if that made the folder's runs.

    The study's `caveat` then warns of anything that the older version did differently.

    Args:
        force: Read it as a new study if that gives other runs, which then replace the stored ones.
    """
    older, trials = _with_older_runs(source, folder)
    if older is None:
        return load_study(source)
    cells = [older.cells[index] for index in sorted({cell for cell, _ in trials})]
    is_faulty = any(cell.lost for cell in cells)
    if is_faulty and force:
        return load_study(source)
    caveats = []
    if is_faulty:
        caveats.append(_describe_dropped(cells))
    elif older.inputs[0].resolve() == (folder / DESIGN).resolve():
        caveats.append(_describe_perhaps_dropped(older, cells))
    if _has_ties(Results(older, trials)):
        caveats.append(
            "Some scores tie, so a p-value may differ from the one that the older neurolab gave."
            " It is now the standard test."
        )
    study = older if is_faulty else load_study(source)
    return replace(study, caveat=" ".join(filter(None, caveats)))


def _with_older_runs(source: str | Path, folder: Path) -> tuple[Study | None, RunResults]:
    """Return the study as an older version read it, with the runs that such a version made."""
    # Any mistake in the file or the folder is reported when the study is read in the usual way.
    with suppress(NeurolabError, OSError):
        if holds_a_study(folder):
            older = load_study(source, drops_settings=True)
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
