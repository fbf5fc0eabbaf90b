"""The record of a run: its settings, statistics and checkpoints. Generations count from 1."""

import math
import threading
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from neurolab.engine import hall
from neurolab.engine.eras import Era as Era
from neurolab.engine.eras import Picks as Picks
from neurolab.engine.eras import era_at as era_at
from neurolab.engine.eras import without_unrun_settings as without_unrun_settings
from neurolab.engine.lineups import Lineup
from neurolab.engine.rivalry import judging_lineups, showing_lineups
from neurolab.engine.thinned import ThinnedStore
from neurolab.optimizers.base import SearchState


class Statistics(NamedTuple):
    """One generation's summary. The first four fields describe its distribution of fitness."""

    best: float
    upper_quartile: float
    median: float
    lower_quartile: float
    validation: float  # of its best, or of the search's mean; NaN where it was not validated
    success: float  # the best one's share of episodes that went well
    diversity: float
    episodes: int  # training episodes, over all individuals
    steps: int  # simulated, with validation
    checksum: int


STATISTICS = np.dtype(
    [(name, "<i8" if kind is int else "<f8") for name, kind in Statistics.__annotations__.items()]
)
BESTS_BYTES = 64_000_000
STATES_BYTES = 48_000_000
POPULATIONS_BYTES = 256_000_000


@dataclass(eq=False, slots=True)
class Champion:
    """The genome with the best validation score since the scoring last changed."""

    team: np.ndarray  # its genome or, with several populations, that and the others' as rows
    generation: int
    validation: float

    @property
    def genes(self) -> np.ndarray:
        return first_of(self.team)


class Checkpoint(NamedTuple):
    """Everything needed to breed the next generation. It is replaced whole, never modified."""

    generation: int
    state: SearchState
    champion: Champion | None
    statistics: Statistics | None = None  # that generation's, where they are at hand


class Strides(NamedTuple):
    """How often a run's history stores best genomes, optimizer states and whole populations.

    Each is an interval in generations.
    """

    bests: int = 1
    states: int = 16
    populations: int = 1


@dataclass(frozen=True, eq=False)
class Update:
    """A consistent snapshot of what a history has recorded after generation `since`."""

    since: int
    eras: list[Era]
    checkpoint: Checkpoint
    statistics: np.ndarray
    stages: list[tuple[int, str]]
    seconds: float = 0.0
    libraries: tuple[str, ...] = ()
    strides: Strides = field(default_factory=Strides)
    bests: dict[int, np.ndarray] = field(default_factory=dict)
    states: dict[int, SearchState] = field(default_factory=dict)
    populations: dict[int, SearchState] = field(default_factory=dict)


class History:
    """A run's record, which threads may share.

    The stores are accessed only under the lock. Public attributes are replaced whole and never
    changed in place, so any one may be read at any time. `since` reads them all at one moment.
    """

    def __init__(self, eras: list[Era]) -> None:
        self.eras = eras
        self.checkpoint = Checkpoint(0, {}, None)
        self.stages: list[tuple[int, str]] = []  # where each named stage of the search began
        self.seconds = 0.0  # spent evolving
        self.libraries: tuple[str, ...] = ()  # such as "cma 4.6.0", where results depend on one
        self._lock = threading.Lock()
        self._statistics = np.empty(256, STATISTICS)
        first = Strides()
        self._bests: ThinnedStore[np.ndarray] = ThinnedStore(first.bests, BESTS_BYTES)
        self._states: ThinnedStore[SearchState] = ThinnedStore(first.states, STATES_BYTES)
        self._populations: ThinnedStore[SearchState] = ThinnedStore(
            first.populations, POPULATIONS_BYTES
        )

    def __len__(self) -> int:
        return self.checkpoint.generation

    @property
    def champion(self) -> Champion | None:
        return self.checkpoint.champion

    @property
    def statistics(self) -> np.ndarray:
        with self._lock:
            statistics, state = self._statistics[: len(self)], self.checkpoint.state
            return hall.restated(statistics, state, self._search_began_by(len(self)))

    @property
    def latest_statistics(self) -> Statistics:
        statistics = self.checkpoint.statistics
        return statistics or Statistics(*self.statistics[-1].tolist())

    @property
    def has_unrun_settings(self) -> bool:
        """Whether the settings were changed after the last generation."""
        eras = self.eras
        return len(without_unrun_settings(eras, len(self))) < len(eras)

    @property
    def fine_tuning_steps(self) -> int:
        ends = [*(era.first for era in self.eras[1:]), len(self) + 1]
        return sum(
            end - era.first for era, end in zip(self.eras, ends, strict=True) if era.fine_tuning
        )

    @property
    def evaluations(self) -> int:
        """How many genomes have been scored, leaving out validation."""
        eras, episodes = self.eras, self.statistics["episodes"]
        pieces = np.split(episodes, [era.first - 1 for era in eras[1:]])
        return sum(
            int(piece.sum()) // era.episodes_per_genome
            for era, piece in zip(eras, pieces, strict=True)
        )

    @property
    def notice(self) -> str:
        """The search's message for the user, or an empty string."""
        return self.eras[-1].experiment.optimizer.notice(self.checkpoint.state)

    @property
    def search_began(self) -> int:
        """The generation at which the present search, or fine-tuning, took over."""
        return next(era.first for era in reversed(self.eras) if era.restarts)

    @property
    def evolved(self) -> int:
        """The number of generations, not counting steps of fine-tuning."""
        return len(self) - self.fine_tuning_steps

    @property
    def goal(self) -> int:
        """The length at which the latest settings say to stop."""
        era = self.eras[-1]
        if era.fine_tuning:
            return self.search_began - 1 + era.experiment.fine_tune.steps
        return era.experiment.run.generations + self.fine_tuning_steps

    def last_evolved(self, number: int) -> int:
        """Return the last evolved generation at or before `number`, skipping fine-tuning steps."""
        while (era := self.era_of(number)).fine_tuning and era.first > 1:
            number = era.first - 1
        return number

    def name_of(self, generation: int) -> str:
        began = max(era.first for era in self.eras if era.restarts and era.first <= generation)
        is_step = self.era_of(generation).fine_tuning
        return (
            f"gradient step {generation - began + 1:,}" if is_step else f"generation {generation:,}"
        )

    def era_of(self, generation: int) -> Era:
        return era_at(self.eras, generation)

    def stored_best(self, generation: int) -> np.ndarray | None:
        team = self.stored_team(generation)
        return None if team is None else first_of(team)

    def stored_team(self, generation: int) -> np.ndarray | None:
        """Return a generation's best or, with several populations, a row for the best of each."""
        with self._lock:
            if self.champion and self.champion.generation == generation:
                return self.champion.team
            return self._bests.get(generation)

    @property
    def stored_generations(self) -> list[int]:
        """The generations whose best genomes are stored at regular intervals."""
        with self._lock:
            return list(self._bests.after(0))

    def lineups_of(self, generation: int) -> tuple[Lineup, ...]:
        """Return the opponents that a generation's best is tested against, where it has rivals."""
        experiment = self.era_of(generation).experiment
        if not experiment.has_rivals:
            return ()
        judges = judging_lineups(experiment, self.checkpoint.state)
        team = self.stored_team(generation)
        return judges if team is None else showing_lineups(experiment, judges, team, generation)

    def stored_best_up_to(self, generation: int) -> int | None:
        """Return the latest generation, at or before this one, whose best genome is stored."""
        with self._lock:
            return self._bests.latest(generation)

    def stored_population(self, generation: int) -> SearchState | None:
        with self._lock:
            return self._populations.get(generation)

    def state_up_to(self, generation: int, inclusive: bool = True) -> tuple[int, SearchState]:
        """Return the generation and state of the latest checkpoint at or before this generation.

        Unless `inclusive`, the checkpoint is an earlier one, from which this generation is bred.
        """
        with self._lock:
            start = self._search_began_by(generation)
            stored = self._states.latest(generation if inclusive else generation - 1)
            if stored is None or stored < start:
                return start - 1, {}
            return stored, self._states[stored]

    def append(
        self,
        statistics: Statistics,
        best: np.ndarray,
        state: SearchState,
        stage: str,
        population: SearchState | None = None,
    ) -> None:
        """Record a generation. Pass `population` if not every machine could recompute it."""
        with self._lock:
            before, era = self.checkpoint, self.eras[-1]
            number, champion = before.generation + 1, before.champion
            if number > len(self._statistics):
                self._statistics = np.resize(self._statistics, 2 * number)
            self._statistics[number - 1] = statistics
            validation = statistics.validation
            is_first = era.rescores and era.first == number
            if champion is None or is_first or _beats(validation, champion.validation):
                champion = Champion(best, number, validation)
            if leader := hall.STANDINGS in state and hall.new_leader(
                state, number, self.contest_began_by(number)
            ):
                champion = Champion(*leader)
            if stage != (self.stages[-1][1] if self.stages else ""):
                self.stages = [*self.stages, (number, stage)]
            self._bests.offer(number, best)
            if population is not None and not era.experiment.optimizer.is_exact:
                # Only a fork needs such a search's past states, and CMA-ES's can be very large.
                self._states.limit_rate(state, population)
            self._states.offer(number, state)
            if population is not None:
                self._populations.offer(number, population)
            self.checkpoint = Checkpoint(number, state, champion, statistics)

    def contest_began_by(self, generation: int) -> int:
        """Return the earliest generation whose best could be the champion at this generation."""
        return max(era.first for era in self.eras if era.rescores and era.first <= generation)

    def _search_began_by(self, generation: int) -> int:
        return max((e.first for e in self.eras if e.restarts and e.first <= generation), default=1)

    def note_libraries(self, libraries: tuple[str, ...]) -> None:
        self.libraries = tuple(dict.fromkeys((*self.libraries, *libraries)))

    def since(self, generation: int = 0) -> Update:
        with self._lock:
            stores = (self._bests, self._states, self._populations)
            return Update(
                since=generation,
                eras=self.eras,
                checkpoint=self.checkpoint,
                statistics=self._statistics[generation : len(self)],
                stages=self.stages,
                seconds=self.seconds,
                libraries=self.libraries,
                strides=Strides(*(store.stride for store in stores)),
                bests=self._bests.after(generation),
                states=self._states.after(generation),
                populations=self._populations.after(generation),
            )

    def apply(self, update: Update) -> None:
        """Append the newer generations that another history, or a run file, has recorded."""
        with self._lock:
            length = update.checkpoint.generation
            assert update.since == len(self) == length - len(update.statistics)
            if length > len(self._statistics):
                self._statistics = np.resize(self._statistics, length + length // 8)
            self._statistics[update.since : length] = update.statistics
            self._bests.extend(update.bests, update.strides.bests, length)
            self._states.extend(update.states, update.strides.states, length)
            self._populations.extend(update.populations, update.strides.populations, length)
            self.eras, self.stages = update.eras, update.stages
            self.seconds, self.libraries = update.seconds, update.libraries
            self.checkpoint = update.checkpoint

    def snapshot(self) -> "History":
        """Return a copy that does not change as the run goes on."""
        copy = History([])
        copy.apply(self.since(0))
        return copy


def first_of(team: np.ndarray) -> np.ndarray:
    """Return the genome of the population that a run follows, from a generation's `team`."""
    return team if team.ndim == 1 else team[0]


def _beats(score: float, record: float) -> bool:
    """Return whether `score` is better than `record`, with NaN ranking last."""
    return score > record or (math.isnan(record) and not math.isnan(score))
