"""The columns of a user's table, and how each becomes numbers for a network."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args

import numpy as np

from neurolab.core.errors import NeurolabError

Kind = Literal["number", "percent", "date", "category"]
DAYS_IN_A_YEAR = 365.2425


@dataclass(frozen=True)
class Variable:
    """One column of a table.

    Its values are numbers as written, dates as years (1970 + days since then / 365.2425), or
    places in `categories`. A network has one input or output for each category.
    """

    name: str
    kind: Kind = "number"
    categories: tuple[str, ...] = ()
    unit: str = field(default="", compare=False)  # how its cells were written, such as kg

    @classmethod
    def parse(cls, words: Any) -> Self:
        """Read a name and a kind, followed by its categories or by its unit."""
        is_text = isinstance(words, list) and all(isinstance(word, str) for word in words)
        if not (is_text and len(words) >= 2 and words[1] in get_args(Kind)):
            raise NeurolabError(
                f'variables: {words!r:.60} must be a name and a kind, such as ["size", "number"]'
            )
        name, kind, *categories = words
        if kind == "number" and len(categories) == 1:
            return cls(name, kind, unit=categories[0])
        if (kind == "category") != bool(categories) or len(set(categories)) < len(categories):
            raise NeurolabError(
                f"variables: {name!r:.40}: a category, and no other kind, lists its words once each"
            )
        return cls(name, kind, tuple(categories))

    def as_words(self) -> list[str]:
        return [self.name, self.kind, *self.categories, *filter(None, [self.unit])]

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of this variable's columns in the network."""
        return tuple(f"{self.name} = {each}" for each in self.categories) or (self.name,)

    def encode(self, values: np.ndarray) -> np.ndarray:
        """Convert values, (rows,), to the network's (rows, columns). Categories become one-hot."""
        if self.categories:
            return (values[:, None] == np.arange(len(self.categories))).astype(float)
        return values[:, None].astype(float)

    def decode(self, columns: np.ndarray) -> np.ndarray:
        """Convert the network's (rows, columns) to values, (rows,). The strongest category wins."""
        return columns.argmax(axis=1).astype(float) if self.categories else columns[:, 0]


def encode(variables: tuple[Variable, ...], values: np.ndarray) -> np.ndarray:
    """Convert a table with a column for each variable to the network's columns."""
    return np.hstack([each.encode(values[:, at]) for at, each in enumerate(variables)])
