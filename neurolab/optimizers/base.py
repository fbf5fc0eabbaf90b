"""The interface that every optimizer (search algorithm) implements.

An optimizer holds only settings. What it has learnt is its state: a dict of arrays that `tell`
returns and `ask` takes. Neither method modifies a state, so a run can be cancelled, saved or forked
at any generation.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any, ClassVar, TypeAlias

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.genes import GeneSpace
from neurolab.core.measures import Measure
from neurolab.core.settings import Component, setting
from neurolab.optimizers.steps import BREED, CULL, MUTATE, RANK, TRY, SearchStep
from neurolab.optimizers.views import View, ViewType

SearchState: TypeAlias = dict[str, np.ndarray]
NO_PARENT = -1
_NO_BEHAVIOUR = np.empty((0, 0))
RECORD = "record"  # the one array of a state that may hold a score; dropped when the rules change


@dataclass(frozen=True)
class StateArray:
    """The dtype and shape of one array in a search's state. None allows any size, or any shape."""

    type: type[np.generic]
    shape: tuple[int | None, ...] | None = None

    def fits(self, array: np.ndarray) -> bool:
        if array.dtype != self.type or self.shape is None:
            return array.dtype == self.type
        return array.ndim == len(self.shape) and all(
            size == wanted or (wanted is None and size > 0)
            for size, wanted in zip(array.shape, self.shape, strict=True)
        )


def misdeclared_array(state: SearchState, declared: Mapping[str, StateArray]) -> str | None:
    """Return the name of the first array that is undeclared or has the wrong dtype or shape."""
    for name, array in state.items():
        if not (name in declared and hasattr(array, "dtype") and declared[name].fits(array)):
            return name
    return None


@dataclass(eq=False, slots=True)
class Population:
    """The genomes of one generation, and where each came from."""

    genomes: np.ndarray  # (individuals, genes)
    parents: np.ndarray  # (individuals, 2): ranks in the generation before, or NO_PARENT
    stage: str = ""  # the search's current stage, if it has several
    notes: Any = None  # anything that `ask` needs to pass on to `tell`

    @classmethod
    def of_founders(cls, genomes: np.ndarray, stage: str = "") -> "Population":
        return cls(genomes, np.full((len(genomes), 2), NO_PARENT, np.int64), stage)

    def renumber_parents(self, ranks: np.ndarray) -> None:
        """Name each parent by its rank, where it was named by its index in `ranks`."""
        self.parents = np.where(self.parents == NO_PARENT, NO_PARENT, ranks[self.parents])


@dataclass(eq=False, slots=True)
class Ranking:
    """A population's scores, and its order from best to worst."""

    fitness: np.ndarray
    success: np.ndarray  # each individual's share of episodes that went well
    order: np.ndarray  # best first
    measures: tuple[Measure, ...] = ()  # the measures that the search chose
    behaviour: np.ndarray = field(default_factory=lambda: _NO_BEHAVIOUR)  # (individuals, measures)

    @classmethod
    def of(cls, fitness: np.ndarray, success: np.ndarray, later_wins: bool = False) -> "Ranking":
        """Rank by descending fitness. NaN ranks last, and a tie usually goes to the earlier."""
        if later_wins:
            return cls(fitness, success, len(fitness) - 1 - (-fitness[::-1]).argsort(kind="stable"))
        return cls(fitness, success, (-fitness).argsort(kind="stable"))


class Optimizer(Component):
    """A search algorithm: its settings, with the `begin`, `ask` and `tell` methods that run it."""

    # If results may differ between processors, a history stores the populations themselves.
    is_exact: ClassVar[bool] = True
    libraries: ClassVar[tuple[str, ...]] = ()  # packages whose versions a run records
    parentless: ClassVar[str] = "random"  # where an individual with no parents comes from
    needs_brain: ClassVar[str] = ""  # the only kind of brain that the search works on, if any
    why_no_family: ClassVar[str] = ""  # set if parents can come from older generations
    founder_stages: ClassVar[tuple[str, ...]] = ()  # stages in which no individual has parents
    # Whether it compares scores across generations, which must then all meet the same episodes.
    needs_same_episodes: ClassVar[bool] = False
    # Whether a run ends at its first success, in a world where that is all there is to achieve.
    stops_on_success: ClassVar[bool] = True
    # The types that `views` returns, so that their panels can be offered before a run begins.
    view_types: ClassVar[tuple[type[View], ...]] = ()

    target_fitness: float | None = setting(
        None,
        "Stop once a generation's best reaches this.",
        -1e9,
        1e9,
        rare=True,
        label="Stop at fitness",
    )

    @property
    @abstractmethod
    def generation_size(self) -> int: ...

    @property
    def ties_go_to_later(self) -> bool:
        """Whether, of two equally fit individuals, the later in the population ranks higher."""
        return False

    def library_versions(self) -> tuple[str, ...]:
        return tuple(f"{name} {version(name)}" for name in self.libraries)

    def check(self, space: GeneSpace) -> None:
        """Raise NeurolabError if this optimizer cannot search the given gene space."""

    def choose_measures(self, offered: Sequence[Measure]) -> tuple[Measure, ...]:
        """Choose the measures of behaviour that `tell` needs in addition to fitness.

        `offered` lists the world's measures, the most informative first. Raises NeurolabError if
        the search needs a measure that is not offered.
        """
        return ()

    def is_quick_in(self, space: GeneSpace) -> bool:
        """Return whether this search is fast enough in `space` to be suggested for a study."""
        return True

    def can_follow(self, other: "Optimizer") -> bool:
        """Return whether this optimizer can continue from a state that `other` produced."""
        return type(self) is type(other)

    def by_fitness(self) -> "Optimizer | None":
        """Return an optimizer that breeds like this one but selects by fitness, for comparison.

        Return None if this optimizer already selects by fitness.
        """
        return None

    def views(self, state: SearchState, measures: tuple[Measure, ...]) -> Sequence[View]:
        """Return displayable summaries of the search's state, such as NEAT's species history.

        `state` is one that `tell` returned.

        There is at most one view of each of `view_types`. `measures` are those that
        `choose_measures` chose.
        """
        return ()

    def view(
        self, wanted: type[ViewType], state: SearchState, measures: tuple[Measure, ...] = ()
    ) -> ViewType | None:
        """Return one displayable summary of the search's state, such as MAP-Elites' grid.

        `wanted` is the summary's class. Return None if `views` gives none of that class.
        """
        views = self.views(state, measures) if state else ()
        return next((view for view in views if isinstance(view, wanted)), None)

    def describe_steps(self, stage: str) -> tuple[SearchStep, ...]:
        """Describe, for students, the steps that lead from one generation to the next.

        `stage` is the `Population.stage` of the next generation.
        """
        return TRY, RANK, CULL, BREED, MUTATE

    def notice(self, state: SearchState) -> str:
        """Return a message for the user about the run so far, such as a limit that it has met."""
        return ""

    def recombination_count(self, size: int) -> int:
        """Return how many of the best of `size` individuals shape the next generation.

        This applies to searches such as CMA-ES, which recombine them into a distribution and so
        have no parents.
        """
        return 0

    @property
    def offers_mean(self) -> bool:
        """Whether `mean` is validated, and may become champion, in place of the best individual."""
        return False

    def mean(self, space: GeneSpace, state: SearchState) -> np.ndarray:
        """Return the genome at the centre of the distribution in a state that `tell` returned."""
        raise NotImplementedError

    @property
    def most_parents(self) -> int:
        """The most parents that a user may pick by hand. If not 0, implement `with_parents`."""
        return 0

    def with_parents(self, state: SearchState, genomes: np.ndarray) -> SearchState:
        """Return a state from which `ask` breeds only these genomes, naming each by its row."""
        raise NotImplementedError

    @abstractmethod
    def state_arrays(self, space: GeneSpace) -> dict[str, StateArray]:
        """Declare every array that the state may contain. Run files are checked against this."""

    @abstractmethod
    def begin(self, space: GeneSpace, ancestor: np.ndarray | None) -> SearchState:
        """Return the initial state. The first generation descends from `ancestor`, if given."""

    @abstractmethod
    def ask(self, space: GeneSpace, state: SearchState, key: int, cancel: Cancel) -> Population:
        """Breed the next population from `state`, taking all randomness from `key`.

        `key` is a signed 64-bit integer, as `uniform` and `normal` in `core.seeding` take it.
        """

    @abstractmethod
    def tell(self, state: SearchState, population: Population, ranking: Ranking) -> SearchState:
        """Return the state that follows from the scored population."""
