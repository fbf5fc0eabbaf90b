"""The `neurolab predict` command."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from neurolab.cli.arguments import AsJson, File, Force, OwnCode, inputs_of
from neurolab.cli.console import report
from neurolab.cli.table_options import Reading
from neurolab.core.errors import NeurolabError

_MOST_NOTES = 20


def predict(
    file: File,
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="A row for each prediction.")],
    out: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Save the table with its predictions.")
    ] = None,
    force: Force = False,
    reading: Reading = Reading(),
    code: OwnCode = OwnCode(),
    as_json: AsJson = False,
) -> None:
    """Predict from the columns that the preset names, or with no header from the first ones."""
    from neurolab.files.disk import checked_destination
    from neurolab.files.library import load_without_rows
    from neurolab.files.tables.prediction import Predictor
    from neurolab.files.tables.reader import ReadOptions

    if out and out.suffix.lower() != ".csv":
        raise NeurolabError(f"{out}: the name must end in .csv")
    with checked_destination(out, force, inputs_of(file, table)):
        preset = code.load(file) if code.given() else load_without_rows(file)
        predictor = Predictor(preset)
        read = predictor.read(table, ReadOptions.parse(reading.given()))
        predictions = predictor.for_table(read)
        if out:
            predictions.save(out, read)
    notes = _grouped_notes(read.rows.lines.tolist(), predictions.notes)
    for note in (*read.notes, *notes):
        print(note, file=sys.stderr)
    values = predictions.values
    figures: dict[str, Any] = {"predictions": values, "notes": predictions.notes}
    if predictions.classes:
        figures["probabilities"] = predictions.chances.tolist()
    report(as_json, figures, f"Saved as {out}." if out else "\n".join(map(_line, values)))


def _line(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(repr, value))
    return "" if value is None else str(value)


def _grouped_notes(lines: Sequence[int], notes: Sequence[str | None]) -> list[str]:
    """Give each note once, with its rows, so that a common note does not hide the others."""
    from neurolab.files.tables.grid import row_list, rows_by_reason

    groups = rows_by_reason((line, note) for line, note in zip(lines, notes, strict=True) if note)
    texts = [f"{row_list(rows).capitalize()}: {note}" for note, rows in groups.items()]
    if hidden := sum(map(len, list(groups.values())[_MOST_NOTES:])):
        texts[_MOST_NOTES:] = [f"{hidden:,} more rows have notes."]
    return texts
