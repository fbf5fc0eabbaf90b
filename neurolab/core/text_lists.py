"""Settings that hold a list of short texts, such as the synapses of a circuit."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator

MOST_ENTRIES = 300_000
LONGEST_ENTRY = 1000  # characters


def as_line(entries: Sequence[str] | bool | None) -> str:
    """Write such a setting on one line, in a form that the setting accepts."""
    if entries is None or isinstance(entries, bool):
        return "true" if entries else ""
    if any("," in entry for entry in entries):
        return "; ".join(entries) + ";"
    return ", ".join(entries) or "[]"


def _as_entries(value: Any) -> tuple[str, ...] | None:
    """Accept a list of texts, or one text whose entries end at semicolons or else at commas."""
    if isinstance(value, str):
        if value.strip() in ("", "[]"):
            return () if value.strip() else None
        parts = re.split("[;\n]" if ";" in value else "[,\n]", value)
        value = [part for part in parts if part.strip()]
    if value is None:
        return None
    if not isinstance(value, list | tuple):
        raise ValueError(f"must be a list of texts, not {value!r:.40}")
    if len(value) > MOST_ENTRIES:
        raise ValueError(f"has {len(value):,} entries, and the limit is {MOST_ENTRIES:,}")
    for entry in value:
        if not (isinstance(entry, str) and 0 < len(entry.strip()) <= LONGEST_ENTRY):
            raise ValueError(
                f"each entry must be a text of 1 to {LONGEST_ENTRY:,} characters, not {entry!r:.40}"
            )
    return tuple(entry.strip() for entry in value)


def _as_pairs(value: Any) -> tuple[str, ...] | bool:
    """Accept a switch, or pairs that are each written as "a <-> b" or as a list of two names."""
    if isinstance(value, str) and value.strip().lower() in ("true", "false"):
        value = value.strip().lower() == "true"
    if isinstance(value, bool):
        return value
    if isinstance(value, list | tuple):
        value = [" <-> ".join(each) if _is_two_names(each) else each for each in value]
    return _as_entries(value) or False


def _is_two_names(value: Any) -> bool:
    return isinstance(value, list | tuple) and [type(each) for each in value] == [str, str]


TextList = Annotated[tuple[str, ...] | None, BeforeValidator(_as_entries)]
Pairs = Annotated[tuple[str, ...] | bool, BeforeValidator(_as_pairs)]
