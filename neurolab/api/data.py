"""Fitting a table, and predicting from one."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast, get_args

import numpy as np
from numpy.typing import ArrayLike

from neurolab.api.experiments import Source, as_preset
from neurolab.api.net import as_rows
from neurolab.core.errors import NeurolabError, NeurolabWarning
from neurolab.files.library import load_without_rows
from neurolab.files.preset import Preset
from neurolab.files.tables.fitting import options_of_fit, with_dataset, with_genome_kept
from neurolab.files.tables.plan import Choices, Plan
from neurolab.files.tables.prediction import Predictor
from neurolab.files.tables.reader import ReadOptions, read_table
from neurolab.worlds.curve.holdout import SplitKind


def with_data(
    source: Source,
    table: str | Path,
    *,
    inputs: Sequence[str] | None = None,
    target: str | None = None,
    keep_genome: bool = False,
    all_rows: bool = False,
    categories: Sequence[str] = (),
    numbers: Sequence[str] = (),
    classify: bool = False,
    sheet: str | None = None,
    header: bool | None = None,
    day_first: bool | None = None,
    decimal: str | None = None,
    missing: Sequence[str | float] = (),
    year_first: bool = False,
    encoding: str | None = None,
    split: str | None = None,
    group: str | None = None,
) -> Preset:
    """Return a copy of a preset that fits a table.

    60% of the rows are for training, 20% choose the champion, and 20% are kept unseen for the test.

    The preset's description says how every column was used, how the rows were split, and which
    were skipped. Its `notice` quotes any cells that could not be read.

    Args:
        table: A CSV or text file, or a workbook.
        inputs: Names of columns. By default, every usable column except the target.
        target: The column to predict. By default, the last.
        keep_genome: Keep the preset's genome. Columns are then matched to its own by name.
        all_rows: Train on every row. The error on unseen rows, `mse`, is then NaN.
        categories: Columns to read as categories, though they hold numbers.
        numbers: Columns to read as numbers, even where they look like ids or hold -999.
        classify: Take the target's values as classes. Words are always taken as classes.
        sheet: A workbook's sheet. By default, the first with a table.
        header: Whether the columns have names, where the reader gets that wrong.
        day_first: Whether 03/04/2025 is in April, where no date shows it.
        decimal: "." or ",", where no number shows it.
        missing: Further marks of a missing value, such as -999.
        year_first: Whether 25-04-03 is in 2025.
        encoding: Such as "cp949", for a text file that is neither Unicode nor Western.
        split: "random", "time" to hold out the latest rows, or "group" to hold out whole subjects.
            By default, the table's columns decide.
        group: The column that names the subjects, or with split="time" the one that has the times.

    Example:
        fit = neurolab.evolve(neurolab.with_data("curve-fit", "prices.csv", target="price"))
    """
    preset = as_preset(source)
    if split is not None and (split := str(split).lower()) not in get_args(SplitKind):
        raise NeurolabError(f"split: must be random, time or group, not {split!r:.20}")
    if all_rows and (split or group):
        raise NeurolabError("--all-rows holds out no rows, so it cannot take --split or --group")
    marks = tuple(map(str, _listed(missing)))
    options = ReadOptions(sheet, header, day_first, decimal, marks, encoding, year_first)
    if keep_genome and preset.genes is not None:
        options = options_of_fit(preset, Path(table), options)
    read = read_table(Path(table), options=options)
    choices = Choices(
        inputs=[read.column(name) for name in _listed(inputs)] if inputs else None,
        target=read.column(target) if target else None,
        categories=[read.column(name) for name in _listed(categories)],
        numbers=[read.column(name) for name in _listed(numbers)],
        classify=classify,
        split=cast(SplitKind | None, split),
        split_column=read.column(group) if group else None,
    )
    if keep_genome and preset.genes is not None:
        return with_genome_kept(preset, read, choices, all_rows)
    data, account, slips = Plan(read, choices).dataset(all_rows)
    return replace(with_dataset(preset, data, read.path.stem, account=account), notice=slips)


def predict(
    source: Source,
    inputs: str | Path | ArrayLike,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    day_first: bool | None = None,
    decimal: str | None = None,
    missing: Sequence[str | float] = (),
    year_first: bool = False,
    encoding: str | None = None,
) -> np.ndarray:
    """Predict the target of each row of a table or an array, in the data's own units.

    Args:
        inputs: An array of (rows, inputs), or a table's path. A table's columns are found by
            name, or by position if it has no header. Categories and dates are given as text.
        sheet, header, day_first, decimal, missing, year_first, encoding: How to read a table, as
            in `with_data`.

    Returns:
        An array of (rows,), or (rows, targets) for several targets. A classifier gives the
        classes' names. A row that cannot be predicted has NaN, or None for a class, and a warning
        says why.

    Example:
        print(neurolab.predict("curve-fit-champion", [[1.0], [2.5]]))
    """
    is_file = isinstance(source, str | Path)
    predictor = Predictor(load_without_rows(str(source)) if is_file else as_preset(source))
    if isinstance(inputs, str | Path):
        marks = tuple(map(str, _listed(missing)))
        options = ReadOptions(sheet, header, day_first, decimal, marks, encoding, year_first)
        found = predictor.for_table(predictor.read(Path(inputs), options))
    elif all(each.kind == "number" for each in predictor.inputs):
        rows = as_rows(inputs, len(predictor.inputs), "inputs")
        if not np.isfinite(rows).all():
            raise NeurolabError("inputs: must be finite numbers")
        found = predictor.for_values(rows)
    else:
        cells = as_rows(inputs, len(predictor.inputs), "inputs", object)
        found = predictor.for_rows([["" if c is None else str(c) for c in row] for row in cells])
    lacking = np.flatnonzero(np.isnan(found.outputs).any(axis=1))
    if len(lacking):
        warnings.warn(
            f"No prediction for {len(lacking):,} of {len(found.notes):,} rows. In the first,"
            f" {found.notes[lacking[0]]}.",
            NeurolabWarning,
            stacklevel=2,
        )
    if found.classes:
        return np.array(found.values, object)
    return found.outputs[:, 0] if len(found.targets) == 1 else found.outputs


def _listed(values: Any) -> list[Any]:
    """Return the values as a list. A single name or number becomes a list of one."""
    return [values] if isinstance(values, str | int | float) else list(values)
