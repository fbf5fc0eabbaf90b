"""The rows of a table that a fit can use, and an account of the others."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.files.tables.column import Fault, Reading
from neurolab.files.tables.grid import row_list, rows_by_reason
from neurolab.files.tables.missing import code_for_no_reading
from neurolab.files.tables.reader import Table
from neurolab.worlds.curve import Variable
from neurolab.worlds.curve.table_link import TableLink

_MOST_REASONS = 6


@dataclass(frozen=True, eq=False)
class WholeRows:
    """The rows that have a value in every chosen column."""

    values: np.ndarray  # (rows, variables)
    places: np.ndarray  # of these rows among the table's
    skipped: int
    account: str  # says which rows were skipped and why, without quoting any cell
    slips: str  # quotes some of the cells that could not be read

    @classmethod
    def read(
        cls,
        table: Table,
        columns: Sequence[int],
        variables: Sequence[Variable],
        trusted: Collection[int],
    ) -> Self:
        """Read some columns of a table, and keep the rows that have a value in all of them.

        Raise if a numeric column seems to use a code such as -999 for missing values, unless that
        column is in `trusted`.
        """
        readings = [table.read(at, each) for at, each in zip(columns, variables, strict=True)]
        faults: dict[int, Fault] = {}
        for at, variable, reading in zip(columns, variables, readings, strict=True):
            faults = reading.faults | faults
            if variable.kind in ("number", "percent") and at not in trusted:
                _refuse_codes(table, at, reading)
        by_line = {table.rows.lines.item(row): fault for row, fault in sorted(faults.items())}
        if len(faults) == len(table.rows):
            reasons = _listed({line: fault.in_full for line, fault in by_line.items()})
            raise NeurolabError(f"{table.path}: has no row that can be used ({reasons})")
        places = np.delete(np.arange(len(table.rows)), list(faults))
        reasons = _listed({line: fault.problem for line, fault in by_line.items()})
        slips = {line: each.in_full for line, each in by_line.items() if len(set(each)) > 1}
        return cls(
            np.column_stack([each.values for each in readings])[places],
            places,
            len(faults),
            f"Skipped {len(faults):,} of {len(table.rows):,} rows ({reasons})." if faults else "",
            f"Cells that could not be read: {_listed(slips)}." if slips else "",
        )


def link_to(table: Table, columns: Sequence[int]) -> TableLink:
    """Return the record by which a preset finds these columns of a table again."""
    return TableLink(
        path=table.path.resolve(),
        sha256=table.sha256,
        columns=[column + 1 for column in columns],
        reading=table.options.stated(),
    )


def _listed(reasons: dict[int, str]) -> str:
    lines = rows_by_reason(reasons.items())
    listed = [f"{row_list(rows)}: {reason}" for reason, rows in list(lines.items())[:_MOST_REASONS]]
    return "; ".join(listed) + ("; and others" if len(lines) > _MOST_REASONS else "")


def _refuse_codes(table: Table, at: int, reading: Reading) -> None:
    if (code := code_for_no_reading(reading.values)) is None:
        return
    lines = table.rows.lines[reading.values == code].tolist()
    raise NeurolabError(
        f"{table.path}: {row_list(lines)}, column {at + 1} ({table.names[at]}): {code:.10g} looks"
        f" like a code for no reading. Mark it as missing (--missing {code:.10g}), or keep it as a"
        f" number (--number {table.names[at]!r})."
    )
