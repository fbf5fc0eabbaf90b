"""Reading TOML that holds long lists of numbers, such as the rows of a table.

`tomllib` is written in Python, and takes seconds over them. Such a list is nearly always JSON too,
with the same meaning, and `json` reads it many times as fast.
"""

import json
import re
import secrets
import tomllib
from contextlib import suppress
from typing import Any

_LONG_LIST = re.compile(r"^(\w+ = )(\[[-+0-9.e, \n\[\]]{1000,}\])$", re.MULTILINE)


def load_toml(text: str) -> dict[str, Any]:
    """Return or raise whatever `tomllib.loads` would."""
    lists: dict[str, list[Any]] = {}

    def set_aside(found: re.Match[str]) -> str:
        numbers, ticket = found[2], secrets.token_hex(16)
        if numbers.endswith("],\n]"):  # JSON allows no comma after the last row
            numbers = numbers.removesuffix(",\n]") + "]"
        lists[ticket] = json.loads(numbers)
        return f'{found[1]}"{ticket}"'

    with suppress(ValueError, RecursionError):  # an error is raised below, with its true line
        tables = tomllib.loads(_LONG_LIST.sub(set_aside, text))
        _put_back(tables, lists)
        if not lists:  # one that is left over was part of a string
            return tables
    return tomllib.loads(text)


def _put_back(table: dict[str, Any], lists: dict[str, list[Any]]) -> None:
    """Move each list from `lists` to wherever its ticket stands in a table or an inner one."""
    for key, value in table.items():
        if isinstance(value, str) and value in lists:
            table[key] = lists.pop(value)
        for inner in value if isinstance(value, list) else [value]:
            if isinstance(inner, dict):
                _put_back(inner, lists)
