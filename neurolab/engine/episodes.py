"""Sets of starting states, laid out for the rollout."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle, islice
from typing import TYPE_CHECKING

import numpy as np

from neurolab.core.trajectory import Poke
from neurolab.jit.lanes import WIDTH

if TYPE_CHECKING:
    from neurolab.engine.lineups import Lineup


@dataclass(frozen=True, eq=False)
class Episodes:
    """The starting states of a set of episodes, in which genomes are scored."""

    starts: np.ndarray  # (episodes, state rows)
    pokes: tuple[Poke, ...] = ()  # for a replay
    lineups: "tuple[Lineup, ...]" = ()  # who plays in each, where a world has several agents

    def __len__(self) -> int:
        return len(self.starts)

    def only(self, episode: int, pokes: tuple[Poke, ...] = ()) -> "Episodes":
        return Episodes(self.starts[[episode]], pokes, self.lineups and (self.lineups[episode],))

    def part(self, which: slice | np.ndarray | list[int]) -> "Episodes":
        """Return some of the episodes, each still with its own opponents."""
        numbers = np.arange(len(self))[which].tolist() if self.lineups else ()
        lineups = tuple(self.lineups[number] for number in numbers)
        return Episodes(self.starts[which], self.pokes, lineups)

    def against(self, lineups: "Sequence[Lineup]") -> "Episodes":
        """Return the same starts, which take these line-ups in turn."""
        if not lineups:
            return self
        return replace(self, lineups=tuple(islice(cycle(lineups), len(self))))

    @property
    def are_identical(self) -> bool:
        """Whether all starts are equal as numbers, so that 0 and -0 count as the same."""
        first = self.starts[0]
        # The last start nearly always differs, which saves comparing the rest in each generation.
        return self.starts[-1].tolist() == first.tolist() and bool((self.starts == first).all())

    @cached_property
    def keys(self) -> np.ndarray:
        """The random key of each episode's sensor noise, which is a hash of its starting state."""
        starts = np.ascontiguousarray(self.starts, "<f8")
        digests = (hashlib.blake2b(start.tobytes(), digest_size=8).digest() for start in starts)
        return np.frombuffer(b"".join(digests), "<i8").astype(np.int64)

    @cached_property
    def in_every_lane(self) -> "Episodes":
        """These episodes with each start repeated across a SIMD vector's sixteen lanes.

        This lets sixteen genomes play the same episode at once.
        """
        return replace(self, starts=self.starts.repeat(WIDTH, axis=0))

    @cached_property
    def blocks(self) -> np.ndarray:
        """The starting states packed for SIMD, as (blocks, state variables, lanes).

        A block has sixteen episodes, one in each lane. Spare lanes repeat the last start.
        """
        return in_lanes(self.starts)


def in_lanes(rows: np.ndarray) -> np.ndarray:
    """Pack rows for SIMD, sixteen to a block, as float32 (blocks, columns, lanes).

    Each row takes one lane. The last block is padded with copies of the last row.
    """
    padded = rows.take(np.arange(len(rows) + -len(rows) % WIDTH), axis=0, mode="clip")
    return np.ascontiguousarray(padded.reshape(-1, WIDTH, padded.shape[1]).swapaxes(1, 2), "f")
