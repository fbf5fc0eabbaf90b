"""Tables as pandas DataFrames. Only this module imports pandas, and only when one is asked for."""

from collections.abc import Iterable, Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any

from neurolab.core.errors import NeurolabError

if TYPE_CHECKING:
    from pandas import DataFrame


def frame_of_rows(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> "DataFrame":
    """Return a DataFrame of these rows. For a CSV file's `Sheet`, call `frame_of_rows(*sheet)`.

    An empty cell among numbers becomes a missing value, so that its column stays numeric.
    """
    pandas, table = require_pandas(), [list(row) for row in rows]
    for column in range(len(header)):
        texts = [row for row in table if isinstance(row[column], str)]
        if len(texts) < len(table) and not any(row[column] for row in texts):
            for row in texts:
                row[column] = None
    return pandas.DataFrame(table, columns=list(header))


def frame_of_columns(columns: Mapping[str, Any]) -> "DataFrame":
    """Return a DataFrame with a copy of each named column."""
    return require_pandas().DataFrame(dict(columns), copy=True)


def require_pandas() -> ModuleType:
    """Import pandas, or say how to install it. Call this before slow work that ends in a table."""
    try:
        import pandas
    except ImportError:
        raise NeurolabError(
            "a DataFrame needs pandas, which is not installed. Install it with: pip install pandas"
        ) from None
    return pandas
