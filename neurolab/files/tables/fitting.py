"""Applying a preset to a user's table, and matching a table's columns to a network's."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from neurolab.core.errors import NeurolabError, located
from neurolab.files.preset import Preset, bundled_preset
from neurolab.files.tables.column import without_flags
from neurolab.files.tables.defaults import experiment_with
from neurolab.files.tables.linked import options_for, with_linked_table, with_rows_of
from neurolab.files.tables.missing import code_for_no_reading
from neurolab.files.tables.plan import Choices, FitData, Plan
from neurolab.files.tables.reader import ReadOptions, Table, read_table
from neurolab.files.tables.rows import WholeRows, link_to
from neurolab.files.tables.structure import check_splittable, find_split, row_keys
from neurolab.worlds.curve import Dataset, TableWorld
from neurolab.worlds.curve.classifier import two_spirals
from neurolab.worlds.curve.holdout import Holdout, RowKeys, SplitKind
from neurolab.worlds.curve.split import TEST, UNKNOWN, fingerprints
from neurolab.worlds.curve.variables import Variable, encode

_log = logging.getLogger("neurolab")


def curve_world(preset: Preset) -> TableWorld:
    world = preset.experiment.world
    if not isinstance(world, TableWorld):
        raise NeurolabError(
            f"{preset.title!r} does not fit data: its world is the {world.kind}. Try curve-fit."
        )
    return world


def with_dataset(
    preset: Preset, data: Dataset, name: str, keeps_brain: bool = False, account: str = ""
) -> Preset:
    """Return the preset's settings with other data, and no genome.

    `account` says how the data was read.
    """
    curve_world(preset)
    names, inputs = [each.name for each in data.variables], len(data.input_variables)
    description = f"Predicts {', '.join(names[inputs:])} from {', '.join(names[:inputs])}."
    experiment = experiment_with(preset.experiment, data, keeps_brain)
    return Preset(name, f"{description}\n{account}".strip(), experiment)


def awaits_table(preset: Preset) -> bool:
    """Say whether a preset has a network but no rows, so that opening a table keeps the network."""
    world = preset.experiment.world
    return isinstance(world, TableWorld) and world.lacks_episodes and preset.genes is not None


def options_of_fit(fit: Preset, path: Path, given: ReadOptions) -> ReadOptions:
    """Return the options for reading the table at `path` for a preset that fits a table.

    If the file has the name or the content of the preset's own table, the options that the preset
    stored fill in those not `given`. Otherwise `given` is returned unchanged.
    """
    return options_for(path, curve_world(fit).data.link, given)


def with_own_table(preset: Preset, path: Path) -> Preset | None:
    """Restore a saved preset's missing data rows from `path`, if that is its original table.

    Return None if it is another table, or if the preset is not missing any rows.
    """
    world = preset.experiment.world
    if not (isinstance(world, TableWorld) and world.data.link and world.data.lacks_linked_rows):
        return None
    moved = replace(world.data, link=world.data.link.changed(path=Path(path.name)))
    found = with_linked_table(with_rows_of(preset, moved), path.parent)
    return None if curve_world(found).lacks_episodes else replace(found, notice="")


def choices_of_fit(fit: Preset, table: Table) -> Choices | None:
    """Return the inputs, target and split of the preset `fit`, as column choices for `table`.

    Return None if the table lacks one of the preset's columns, or the preset has several targets.
    """
    data = curve_world(fit).data
    names = [each.name for each in data.variables]
    if len(names) != len(data.input_variables) + 1 or not (columns := _columns_named(table, names)):
        return None
    *inputs, target = columns
    marked = [
        at
        for at, variable in zip(columns, data.variables, strict=True)
        if variable.categories and table.columns[at].holds != "words"
    ]
    choices = Choices(inputs, target, set(marked) - {target}, classify=target in marked)
    kind, column = _split_like(data.holdout, table)
    return replace(choices, split=kind, split_column=column)


def _split_like(holdout: Holdout | None, table: Table) -> tuple[SplitKind | None, int | None]:
    """Return the kind of an earlier split, and its column in `table`.

    Both are None if no split was recorded, or if the table lacks its column.
    """
    column = table.find(holdout.column) if holdout and holdout.column else None
    if holdout is None or (holdout.column and column is None):
        return None, None
    return holdout.kind, column


def opened_over(preset: Preset, plan: Plan, read: FitData, all_rows: bool) -> Preset:
    """Return the preset for fitting a table that the user opens while `preset` is in the window.

    A fit's settings carry over, but not those made for the spirals. A network that came with no
    data is kept, if the table suits it.
    """
    world, notice = preset.experiment.world, ""
    if awaits_table(preset):
        # The dialog has shown how the rows will be split, so a random split counts as chosen.
        choices = replace(plan.choices, split="random") if plan.split == "random" else plan.choices
        try:
            return replace(with_genome_kept(preset, plan.table, choices, all_rows), notice="")
        except NeurolabError as error:
            reason = without_flags(str(error)).partition(" Rename its columns")[0]
            notice = f"The table has a new network, since it does not suit the old one. {reason}"
    if notice or not isinstance(world, TableWorld) or world.data.columns == two_spirals().columns:
        preset = bundled_preset("curve-fit")
    fit = with_dataset(preset, read.data, plan.table.path.stem, account=read.account)
    return replace(fit, notice=notice)


def with_genome_kept(preset: Preset, table: Table, choices: Choices, all_rows: bool) -> Preset:
    """Return the preset with a table's rows as its data, keeping its trained network.

    The rows are scaled in the same way as the data that the network was trained on.
    """
    old = curve_world(preset).data
    chosen = (choices.inputs, choices.target, choices.split, choices.split_column)
    if old.link and old.link.sha256 == table.sha256 and chosen == (None,) * 4 and not all_rows:
        # It is the fit's own table, so points that were moved or deleted by hand stay so.
        own = with_own_table(preset, table.path) if old.lacks_linked_rows else preset
        if own and table.options == ReadOptions.parse(old.link.reading):
            return own
    columns, rows = _rows_for_genome(table, old, choices)
    encoded = encode(old.variables, rows.values)
    with located(table.path):
        keys = _keys_for_genome(table, old, choices, columns, rows)
        if keys and not all_rows and (choices.split or choices.split_column is not None):
            check_splittable(keys)
        data = old.with_rows(encoded, all_rows, keys)
    unused = [name for at, name in enumerate(table.names) if at not in columns]
    left_out = tuple((name, "as the network has no input for it") for name in unused)
    link = link_to(table, columns).accounting_for(data.rows)
    data = replace(data, skipped_rows=rows.skipped, left_out=left_out, link=link)
    if old.link and old.link.drawn_rows and _is_version_of_table(table, encoded, old):
        for point in old.link.drawn_rows:
            data = data.with_row(None, point)
    if table.has_header:
        renamed = tuple(
            replace(variable, name=table.names[column])
            for column, variable in zip(columns, old.variables, strict=True)
        )
        names = sum((each.columns for each in renamed), ())
        data = replace(data, columns=names, encoding=renamed if old.encoding else ())
    claim = data.holdout.explanation if data.holdout and TEST in data.uses else ""
    account = "\n".join(filter(None, [*table.notes, claim, rows.account]))
    fitted = with_dataset(preset, data, table.path.stem, keeps_brain=True, account=account)
    origin, description = preset.origin, fitted.description
    if origin is None or origin.seed is None:
        description += " Its genome was trained elsewhere, perhaps on rows called unseen here."
    if origin:
        origin = origin.changed(test_fitness=None, test_summary="")
    return replace(
        fitted,
        description=description,
        genes=preset.genes,
        origin=origin,
        held=preset.held,
        notice=rows.slips,
    )


def tested_on(preset: Preset, path: Path, options: ReadOptions) -> Preset:
    """Return the preset with the table at `path` as its data, so as to score its network on it.

    Rows that the preset has not met before become test rows. Raises NeurolabError if the table has
    no test row.
    """
    old = curve_world(preset).data
    table = read_table(path, options=options_of_fit(preset, path, options))
    columns, rows = _rows_for_genome(table, old, Choices())
    encoded = encode(old.variables, rows.values)
    whole = old.with_linked_rows(encoded) if old.lacks_linked_rows else None
    if whole and (old.known_rows.uses_of(fingerprints(encoded)) != UNKNOWN).all():
        data = whole  # it is the fit's own table, so the scores are to be the same to the bit
    else:
        with located(table.path):
            keys = _keys_for_genome(table, old, Choices(), columns, rows)
            data = old.tested_on(encoded, keys or RowKeys())
        if TEST not in data.uses:
            raise NeurolabError(
                f"{table.path}: has no row that is unseen, so it cannot test this fit."
                f" {data.holdout.explanation if data.holdout else ''}".strip()
            )
        data = replace(data, skipped_rows=rows.skipped, holdout=data.holdout if keys else None)
    notice = "\n".join(filter(None, [*table.notes, rows.account, rows.slips]))
    return replace(with_rows_of(preset, data), notice=notice)


def _is_version_of_table(table: Table, rows: np.ndarray, data: Dataset) -> bool:
    """Say whether a table has the name of a fit's own table, or any of its rows."""
    has_its_name = data.link is not None and data.link.path.name == table.path.name
    return has_its_name or bool((data.known_rows.uses_of(fingerprints(rows)) != UNKNOWN).any())


def _rows_for_genome(table: Table, data: Dataset, choices: Choices) -> tuple[list[int], WholeRows]:
    """Match a table's columns to a network's, and read its rows as the network's own were read."""
    columns = _genome_columns(table, data, choices.inputs, choices.target)
    for column, variable in zip(columns, data.variables, strict=True):
        check_percent(table, column, variable, data)
    # A code such as -999 is not asked about again, if the network was trained on its like.
    ranges = data.variable_ranges
    trusted = [
        column
        for column, variable, (low, high) in zip(columns, data.variables, ranges, strict=True)
        if np.isfinite(low)
        and (code := code_for_no_reading(table.read(column, variable).values)) is not None
        and low <= code <= high
    ]
    return columns, WholeRows.read(table, columns, data.variables, [*choices.numbers, *trusted])


def _keys_for_genome(
    table: Table, data: Dataset, choices: Choices, columns: Sequence[int], rows: WholeRows
) -> RowKeys | None:
    """Return the keys by which a table's rows are split into training, validation and test.

    The split follows that of the genome's earlier data, unless the user chooses otherwise.

    Return None for a fit from before 0.3.0 that meets its own rows again, and keeps their split.
    """
    kind, column, holdout = choices.split, choices.split_column, data.holdout
    if kind is None and column is None:
        prints = fingerprints(encode(data.variables, rows.values))
        if holdout is None and (data.known_rows.uses_of(prints) != UNKNOWN).all():
            return None
        kind, column = _split_like(holdout, table)
        if kind and column is None:
            return row_keys(table, kind, None, rows.places)
    targets = columns[len(data.input_variables) :]
    keys = row_keys(table, *find_split(table, targets, kind, column), rows.places)
    if holdout and holdout.kind == "group" and keys.kind != "group" and choices.split is None:
        raise NeurolabError(
            f"has no column {holdout.column!r}, so the subjects that this fit has seen cannot be"
            " told from new ones. Add that column."
        )
    return keys


def check_percent(table: Table, index: int, variable: Variable, data: Dataset) -> None:
    """Refuse percentages that may be 100 times off: 12% reads as 12, but a workbook holds 0.12."""
    column = table.columns[index]
    if variable.kind not in ("number", "percent") or column.holds != "numbers":
        return
    if (column.unit == "%") == (variable.kind == "percent"):
        return
    ends = data.training_ranges[:, data.columns.index(variable.name)]
    fitted = np.abs(ends[np.isfinite(ends)]).max(initial=0)
    given = np.nanmax(np.abs(table.read(index, variable).values), initial=0)
    if variable.kind == "percent" and 0 < 100 * given <= max(100, 2 * fitted):
        problem = "may be a fraction, but the fit read percentages. Use a CSV file, with % signs."
    elif variable.kind == "number" and (fitted <= 2 or given > 10 * fitted):
        problem = "is a percentage, but the fit may have read fractions. Write 12% as 0.12."
    else:
        return
    with located(table.path):
        raise column.error(column.filled[0], problem)


def input_columns(table: Table, data: Dataset) -> list[int]:
    """Return the columns to predict from: by name, or with no header the first ones."""
    names = [each.name for each in data.input_variables]
    _refuse_stray_heading(table, names)
    if columns := _columns_named(table, names):
        return columns
    if table.has_header:
        raise _lacking(table, names, "Rename its columns, or delete its header to go by position.")
    if len(table.names) < len(names):
        raise NeurolabError(
            f"{table.path}: has {len(table.names)} columns, and needs {len(names)}:"
            f" {', '.join(names)}"
        )
    _log.warning("%s has no header, so it is taken to begin with %s", table.path, ", ".join(names))
    return list(range(len(names)))


def _genome_columns(
    table: Table, data: Dataset, inputs: Sequence[int] | None, target: int | None
) -> list[int]:
    """Return the table's columns in the network's order. Ones the user chose may have new names."""
    names, count = [each.name for each in data.variables], len(data.input_variables)
    input_names, target_names = names[:count], names[count:]
    if inputs is None:
        inputs = _columns_named(table, input_names)
    targets = _columns_named(table, target_names) if target is None else [target]
    if table.has_header and not (inputs and targets):
        needed = ([] if inputs else input_names) + ([] if targets else target_names)
        advice = "Rename its columns, or choose them in that order with --input and --target."
        raise _lacking(table, needed, advice)
    _refuse_stray_heading(table, names)
    targets = targets or list(range(len(table.names)))[-len(target_names) :]
    inputs = inputs or [at for at in range(len(table.names)) if at not in targets]
    columns = [*inputs, *targets]
    if len(columns) != len(names):
        raise NeurolabError(
            f"{table.path}: gives {len(columns)} columns, and this network needs"
            f" {len(names)}: {', '.join(names)}"
        )
    named = [table.find(name) for name in names]
    if set(named[:count]) == set(columns[:count]):  # the same inputs, in any order
        columns[:count] = [table.column(name) for name in input_names]
    for place, column in enumerate(columns):
        if columns.count(column) > 1:
            raise NeurolabError(f"{table.path}: {table.names[column]!r} is chosen twice")
        if table.has_header and column in named and column != named[place]:
            raise NeurolabError(
                f"{table.path}: {table.names[column]!r} would take the place of"
                f" {names[place]!r}, but this network's columns are"
                f" {', '.join(names)}"
            )
    return columns


def _refuse_stray_heading(table: Table, names: Sequence[str]) -> None:
    """Refuse a table whose text above the numbers may be a header that does not fit them."""
    if table.title and not names[0].startswith("column "):  # unless the fit had no header either
        raise NeurolabError(
            f"{table.path}: the line {table.title!r:.60} does not name its {len(table.names)}"
            f" columns. Give it a header with {', '.join(names)}, or delete that line."
        )


def _missing(table: Table, names: Sequence[str]) -> list[str]:
    """Return the names that match no column. One column cannot stand for both T and t."""
    found = [table.find(name) for name in names]
    return [
        name
        for name, column in zip(names, found, strict=True)
        if column is None or (found.count(column) > 1 and name not in table.names)
    ]


def _columns_named(table: Table, names: Sequence[str]) -> list[int]:
    """Return the column of each name, or an empty list if any of them is missing."""
    return [] if _missing(table, names) else [table.column(name) for name in names]


def _lacking(table: Table, names: Sequence[str], advice: str) -> NeurolabError:
    missing = ", ".join(map(repr, _missing(table, names)))
    return NeurolabError(
        f"{table.path}: has no column {missing}. This network needs {', '.join(names)}, and the"
        f" header has {', '.join(table.names):.200}. {advice}"
    )
