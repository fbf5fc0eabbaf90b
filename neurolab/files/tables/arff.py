"""Weka's ARFF files, which declare their columns above their rows."""

import csv
import io
import re

from neurolab.core.errors import NeurolabError
from neurolab.files.tables.grid import Grid, Rows, check_line_count

_RELATION = re.compile(r"\A(?:\s*%[^\n]*\n)*\s*@relation\b", re.IGNORECASE)
_DATA = re.compile(r"^[ \t]*@data\b.*\n?", re.IGNORECASE | re.MULTILINE)
_RELATIONAL = re.compile(r"^[ \t]*@end\b", re.IGNORECASE | re.MULTILINE)  # ends a nested table
_TEXT_TYPE = re.compile(
    r"^([ \t]*@attribute\s+(?:'[^'\n]*'|\"[^\"\n]*\"|\S+)\s+)(?:string|date)\b.*",
    re.IGNORECASE | re.MULTILINE,
)


def is_arff(text: str) -> bool:
    return bool(_RELATION.match(text))


def split_arff(text: str) -> Grid:
    """Split an ARFF file into cells, under the names that it declares.

    SciPy reads the declarations. Its reader of rows is not used, because that takes only ASCII,
    has no columns of free text, and cannot say in which line a fault lies.
    """
    from scipy.io import arff  # here, since it would slow every start

    check_line_count(text.count("\n"))
    if not (start := _DATA.search(text)):
        raise NeurolabError("is an ARFF file with no @data line")
    if _RELATIONAL.search(text, 0, start.end()):
        raise NeurolabError("is relational ARFF. Save the table as plain ARFF or CSV.")
    declarations = _TEXT_TYPE.sub(r"\1numeric", text[: start.end()])
    lines = [line.strip() for line in declarations.splitlines()]
    try:
        _, declared = arff.loadarff(io.StringIO("\n".join(lines) + "\n"))
    except (arff.ArffError, ValueError, NotImplementedError, StopIteration) as error:
        raise NeurolabError(f"is not an ARFF file that can be read ({error!s:.120})") from None
    rows = []
    for number, line in enumerate(text[start.end() :].split("\n"), len(lines) + 1):
        if line.lstrip().startswith("{"):
            raise NeurolabError(
                f"row {number} is sparse ARFF. Save the table as plain ARFF or CSV."
            )
        if not line.lstrip().startswith("%"):
            rows.append((number, _cells(line.strip())))
    nominal = frozenset(at for at, kind in enumerate(declared.types()) if kind == "nominal")
    names = [name.strip("'\"") for name in declared.names()]
    return Grid(Rows.of(rows), ",", names=names, category_columns=nominal)


def _cells(line: str) -> list[str]:
    quote = next((character for character in line if character in "'\""), "'")
    separator = "," if "," in line else "\t" if "\t" in line else " "
    style = {"delimiter": separator, "quotechar": quote, "escapechar": "\\"}
    try:
        return next(csv.reader([line], skipinitialspace=True, **style))  # type: ignore[arg-type]
    except csv.Error as error:
        raise NeurolabError(f"has a row that cannot be split into cells ({error})") from None
