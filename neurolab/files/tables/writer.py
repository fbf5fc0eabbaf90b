"""Writing numbers as CSV, for other programs."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from neurolab.engine.history import History
from neurolab.engine.replay import Replay
from neurolab.engine.stage_progress import stage_spans
from neurolab.files.disk import replacing
from neurolab.files.tables.numbers import amount_in

Sheet = tuple[Sequence[str], Iterable[Sequence[Any]]]  # a header, and rows


def write_csv(path: Path, sheet: Sheet, decimal: str = ".") -> None:
    """Write a table. With a decimal comma, semicolons separate the cells."""
    header, rows = sheet
    # The byte-order mark is how Excel knows UTF-8.
    with (
        replacing(path) as temporary,
        temporary.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        writer = csv.writer(file, delimiter=";" if decimal == "," else ",")
        writer.writerow(map(cell_text, header))
        writer.writerows([cell_text(value, decimal) for value in row] for row in rows)


def statistics_sheet(statistics: np.ndarray) -> Sheet:
    names = [name for name in statistics.dtype.names or () if name != "checksum"]
    rows = ((n, *record) for n, record in enumerate(statistics[names].tolist(), 1))
    return ["generation", *names], rows


def fitness_sheet(history: History) -> Sheet:
    header, rows = statistics_sheet(history.statistics)
    if not (spans := stage_spans(history)):
        return header, rows
    stages = (span.name for span in spans for _ in range(span.first, span.last + 1))
    # The run may have gained generations since its statistics were read.
    staged = ((*row, stage) for row, stage in zip(rows, stages, strict=False))
    return [*header, "stage"], staged


def traces_sheet(replay: Replay) -> Sheet:
    signals = replay.signals()
    header = [replay.axis.label, *(f"{signal.group[:-1]} {signal.name}" for signal in signals)]
    return header, zip(
        replay.axis.values.round(12), *(signal.values for signal in signals), strict=True
    )


def cell_text(value: Any, decimal: str = ".") -> str:
    """Format one cell. Text that a spreadsheet would run is marked as text, and NaN is empty."""
    if isinstance(value, str):
        is_formula = value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if is_formula and not _is_amount(value) else value
    return "" if value != value else str(value).replace(".", decimal)


def _is_amount(text: str) -> bool:
    amount = amount_in(text)
    return amount is not None and not any(map(str.isalpha, amount.unit))
