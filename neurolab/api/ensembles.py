"""A study's champions, and any analysis of all of them as one table."""

import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurolab.api.ensemble_analyses import Analysis, Row, analysis_for, rows_of
from neurolab.api.studies import check_runnable
from neurolab.core.cancel import Cancel
from neurolab.core.data_frames import frame_of_rows, require_pandas
from neurolab.core.errors import NeurolabError, NeurolabWarning, check_keys, located
from neurolab.files.gymnasium import agreeing_to_imports
from neurolab.files.preset import Preset
from neurolab.files.tables.writer import Sheet
from neurolab.studies.champions import evolve_champion_again, kept_champion
from neurolab.studies.folder import StudyFolder, holds_a_study
from neurolab.studies.older_studies import open_study
from neurolab.studies.outputs import DESIGN
from neurolab.studies.results import Results, ended_before_final_stage
from neurolab.studies.workers import local_workers

if TYPE_CHECKING:
    from pandas import DataFrame

Progress = Callable[[int, int], None]


@dataclass(frozen=True, eq=False)
class Member:
    """One champion of an ensemble, with the run that it came from."""

    champion: Preset = field(repr=False)
    settings: dict[str, Any]  # the run's variant and varied settings, by the study's names for them
    seed: int
    validation: float  # the score by which its run chose it
    is_bred_for_task: bool = field(default=True, repr=False)  # False if its run ended in a stage

    @property
    def label(self) -> str:
        return _label(self.settings, self.seed)


@dataclass(frozen=True, eq=False)
class Ensemble:
    """The champions of a study's runs, as `ensemble` returns them.

    Loop over it for each run's `champion` (a `Preset`), `settings`, `seed` and `validation` score.

    Example:
        neurolab.study({"preset": "lander", "seeds": 2, "set": {"generations": 2}}, "two")
        for run in neurolab.ensemble("two"):
            neurolab.save(run.champion, f"seed-{run.seed}.toml")
    """

    members: tuple[Member, ...]

    def __len__(self) -> int:
        return len(self.members)

    def __iter__(self) -> Iterator[Member]:
        return iter(self.members)

    def __getitem__(self, index: int) -> Member:
        return self.members[index]

    def __repr__(self) -> str:
        return f"<Ensemble of {len(self):,} champions>"

    def where(self, values: Mapping[str, Any]) -> "Ensemble":
        """Return the champions whose runs had these values, such as {"variant": "mine"}."""
        runs = [each.settings | {"seed": each.seed} for each in self]
        check_keys(values, runs[0], "column in this study")
        kept = [
            member
            for member, run in zip(self, runs, strict=True)
            if all(run[key] == value for key, value in values.items())
        ]
        if not kept:
            raise NeurolabError(f"no champion's run had {dict(values)!r:.200}")
        return replace(self, members=tuple(kept))

    def best(self) -> Preset:
        """Return the champion with the best validation score, so that its test stays unseen."""
        first = self[0].champion.experiment
        if any(each.champion.experiment.rules != first.rules for each in self):
            raise NeurolabError(
                "these champions were scored under different rules, so none is the best. Choose"
                " among them with `where` first."
            )
        return max(self, key=lambda each: (each.is_bred_for_task, each.validation)).champion

    def table(
        self, analysis: str | Analysis = "evaluate", *arguments: Any, **options: Any
    ) -> "DataFrame":
        """Analyse every champion, and return one tidy DataFrame. This needs pandas.

        Args:
            analysis: "evaluate", "lesions", "robustness", "attractors", "probe", "simplify",
                "trials" or "information"; or a function of a `Preset` that returns a number, a
                dict, a list of dicts or a DataFrame.
            arguments, options: These are passed on to the analysis.
        """
        require_pandas()
        return frame_of_rows(*sheet_of(self.rows(analysis, *arguments, **options)))

    def rows(
        self, analysis: str | Analysis = "evaluate", *arguments: Any, **options: Any
    ) -> list[Row]:
        """Return what `table` does as a list of dicts, which needs no pandas."""
        return analysed(self, analysis, arguments, options)


def ensemble(
    folder: str | Path, *, trust: bool = False, progress: Progress = lambda done, total: None
) -> Ensemble:
    """Return the champions of a study's runs, to analyse together. The folder is not changed.

    A `NeurolabWarning` says how many runs failed or are still to do. A study that neurolab 0.2.0
    stored has no champions, so its runs are evolved again, and checked against what it recorded.

    Args:
        folder: The folder that `study` was given as `out`.
        trust: Agree to run the Python code that the study's presets carry.

    Example:
        neurolab.study({"preset": "lander", "seeds": 2, "set": {"generations": 2}}, "two")
        print(neurolab.ensemble("two").rows("evaluate", episodes=100, settings={"wind": 1}))
    """
    results = _results_in(Path(folder), trust)
    study = results.study
    done = sorted(run for run, trial in results.trials.items() if "figures" in trial)
    if not done:
        raise NeurolabError(f"{folder}: none of its runs has a champion yet. Run the study first.")
    if missing := len(study.runs) - len(done):
        _warn(f"{missing:,} of the study's {len(study.runs):,} runs failed or are still to do.")
    for caution in filter(None, (results.why_not_unseen, results.caveat)):
        _warn(caution)
    kept = {run: kept_champion(results, *run) for run in done}
    if lost := sum(champion is None for champion in kept.values()):
        _warn(f"{lost:,} runs have no stored champion, so they are being evolved again.")
    members: list[Member] = []
    for (cell, seed), champion in kept.items():
        settings = dict(zip(study.axes, study.cells[cell].values, strict=True))
        if champion is None:
            progress(len(members), len(done))
            with located(f"{folder}: {_label(settings, seed)}"):
                champion = evolve_champion_again(results, cell, seed, Cancel())
        trial = results.trials[cell, seed]
        validation, is_bred = trial["curve"]["validation"][-1], not ended_before_final_stage(trial)
        members.append(Member(champion, settings, seed, validation, is_bred))
    return Ensemble(tuple(members))


def analysed(
    champions: Ensemble,
    analysis: str | Analysis,
    arguments: tuple[Any, ...],
    options: Mapping[str, Any],
    progress: Progress = lambda done, total: None,
) -> list[Row]:
    """Run an analysis on each champion. Every row begins with its run's settings and seed."""
    declared, function = analysis_for(analysis)
    _check_options(declared, arguments, options)
    rows: list[Row] = []
    for done, member in enumerate(champions):
        progress(done, len(champions))
        run = member.settings | {"seed": member.seed}
        with located(member.label):
            found = rows_of(function(member.champion, *arguments, **options))
        rows += [run | {_free_name(name, run, row): row[name] for name in row} for row in found]
    progress(len(champions), len(champions))
    return rows


def sheet_of(rows: list[Row]) -> Sheet:
    """Return rows as a table with every column that any of them has. A missing cell is None."""
    header = list(dict.fromkeys(name for row in rows for name in row))
    return header, [[row.get(name) for name in header] for row in rows]


def _results_in(path: Path, trust: bool) -> Results:
    with located(path):
        if not holds_a_study(path):
            raise NeurolabError("holds no study. Give the folder that `study` wrote its runs to.")
    with agreeing_to_imports(trust):
        folder = StudyFolder(path, open_study(path / DESIGN, path))
    check_runnable(folder.study, path, trust)
    if folder.needs_confirming:
        with local_workers(None, cancel := Cancel()) as workers:
            folder.confirm(workers, cancel)
    return Results(folder.study, folder.trials)


def _check_options(
    analysis: Analysis, arguments: tuple[Any, ...], options: Mapping[str, Any]
) -> None:
    if "out" in options:
        raise NeurolabError(
            "out: every champion would write the same file. Save the table instead."
        )
    with suppress(ValueError):  # some functions that are written in C have no signature
        try:
            inspect.signature(analysis).bind(None, *arguments, **options)
        except TypeError as error:
            raise NeurolabError(f"this analysis cannot be called that way: {error}") from None


def _free_name(name: str, run: Row, row: Row) -> str:
    """Return an analysis's name for a column, with a prefix if the study has one of that name."""
    free = name
    while free in run or (free != name and free in row):
        free = f"result_{free}"
    return free


def _label(settings: Mapping[str, Any], seed: int) -> str:
    return ", ".join([*(f"{name} {value}" for name, value in settings.items()), f"seed {seed}"])


def _warn(text: str) -> None:
    warnings.warn(text, NeurolabWarning, stacklevel=3)
