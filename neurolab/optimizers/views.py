"""The views that a search can give of its state, for the window and for exports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np

from neurolab.core.elite_map import EliteMap
from neurolab.core.front import Front
from neurolab.core.shapes import Scene


@dataclass(frozen=True, eq=False)
class Picture:
    """Charts that a search draws itself. The Search panel and the `search` export show them."""

    caption: str
    scenes: Sequence[Scene]  # one above the other
    table: tuple[Sequence[str], Sequence[Sequence[Any]]] | None = None  # header and rows, for CSV


@dataclass(frozen=True, eq=False)
class SpeciesHistory:
    """The species, and the size of the best network, in a sample of a search's generations."""

    generations: np.ndarray  # evenly spaced from the search's first, and ending with its latest
    hidden_neurons: np.ndarray  # of each generation's best
    links: np.ndarray  # of each generation's best
    members: np.ndarray  # rows of (generation, species' number, species' size)


View: TypeAlias = Picture | SpeciesHistory | EliteMap | Front
ViewType = TypeVar("ViewType", bound=View)
