"""One brain's ancestors, and how the founders' families fared."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neurolab.analysis.lineage import FROM_FIRST, MUTATED, Census, Inheritance, parent_generation
from neurolab.brains.base import Element
from neurolab.core.cancel import Cancel
from neurolab.engine.generation import Generation
from neurolab.engine.history import History
from neurolab.engine.past_generations import PastGenerations
from neurolab.optimizers.base import NO_PARENT

_LEAPS = 5
_NAMED_FOUNDERS = 7
_MOST_COLUMNS = 300


@dataclass(frozen=True)
class Ancestor:
    """One individual in a line of descent, with its rank and fitness in one generation."""

    generation: int
    rank: int
    fitness: float
    is_survivor: bool  # it was born earlier
    mutations: int
    gain: float


@dataclass(frozen=True, eq=False)
class Family:
    """The ancestors of one generation's best individual."""

    line: list[Ancestor]  # from a founder on, through the parent that each takes after
    ranks: dict[int, np.ndarray]  # of all ancestors, through both parents, by generation

    @classmethod
    def of(cls, censuses: Sequence[Census], number: int) -> "Family":
        line, ranks = [], {}
        rank, living = 0, np.zeros(1, np.int32)
        while len(living):
            census = censuses[number - 1]
            ranks[number] = living
            if rank != NO_PARENT:
                line.append(
                    Ancestor(
                        number,
                        rank,
                        float(census.fitness[rank]),
                        bool(census.is_survivor[rank]),
                        int(census.mutations[rank]),
                        float(census.gains[rank]),
                    )
                )
                rank = int(census.parents[rank, 0])
            living = np.unique(census.parents[living])
            living, number = living[living != NO_PARENT], census.source
        return cls(line[::-1], dict(reversed(ranks.items())))

    @cached_property
    def births(self) -> list[Ancestor]:
        """The direct ancestors, leaving out the unchanged copies that survived a generation."""
        return [each for each in self.line if not each.is_survivor]

    @cached_property
    def leaps(self) -> list[Ancestor]:
        """The direct ancestors whose mutations gained most over their parents, greatest first."""
        gainers = [each for each in self.births if each.mutations and each.gain > 0]
        return sorted(gainers, key=lambda each: -each.gain)[:_LEAPS]


def has_parents(history: History, number: int) -> bool:
    """Return whether the search that made a generation breeds from parents at all."""
    search = history.era_of(number).experiment.optimizer
    return not (search.why_no_family or search.recombination_count(search.generation_size))


def is_champion_bred(history: History) -> bool:
    """Return whether a run's champion has a parent, without recomputing any generation."""
    if history.champion is None or (number := history.champion.generation) == 1:
        return False
    era = history.era_of(number)
    stage = next((name for first, name in reversed(history.stages) if first <= number), "")
    is_founder = stage in era.experiment.optimizer.founder_stages
    return era.fine_tuning or (has_parents(history, number) and not is_founder)


def why_no_parents(history: History, number: int) -> str:
    """Explain why a generation's best individual has no family tree to show."""
    search = history.era_of(number).experiment.optimizer
    if search.why_no_family:
        return search.why_no_family
    if not has_parents(history, number):
        return (
            f"{search.title} has no parents: it draws every brain afresh from a"
            f" {search.parentless}. Choose a search that breeds to see a family tree."
        )
    return "The best so far is a founder, with no parents. Evolve on, and a tree will grow."


@dataclass(frozen=True, eq=False)
class FounderShares:
    """The share of the population that descends from each of the most successful founders.

    It covers the generations until soon after one family has taken over.
    """

    generations: np.ndarray
    founders: list[int]  # as in a census, largest family first
    shares: np.ndarray  # (founders, generations)
    takeover: int | None  # from this generation on, there is one family

    @classmethod
    def of(cls, censuses: Sequence[Census], at_least: int = 10) -> "FounderShares":
        """Measure each leading founder's share of the population, generation by generation.

        A founder is an individual with no parents. `censuses` has each generation's record of
        parentage. The result spans `at_least` generations, if the run has that many.
        """
        last = censuses[-1].founders[0]
        mixed = next((each.number for each in censuses[::-1] if (each.founders != last).any()), 0)
        end = min(max(round(1.3 * mixed) + 1, at_least), len(censuses))
        numbers = np.unique(np.linspace(1, end, _MOST_COLUMNS).round().astype(int))
        columns = [censuses[number - 1].founders for number in numbers]
        sizes = Counter(np.concatenate(columns).tolist())
        founders = [code for code, size in sizes.most_common(_NAMED_FOUNDERS) if size > 1]
        shares = np.array([np.equal.outer(founders, column).mean(1) for column in columns]).T
        return cls(numbers, founders, shares, mixed + 1 if mixed < len(censuses) else None)


@dataclass(frozen=True)
class GeneChange:
    """A gene in which a child differs from the parent that gave it most of its genes."""

    gene: int
    name: str
    before: float
    after: float
    is_mutation: bool  # or else it is the other parent's


def gene_changes(
    past: PastGenerations, number: int, rank: int, cancel: Cancel
) -> tuple[Generation, list[GeneChange]]:
    """Return an individual's generation, and the genes in which it differs from its parent.

    Mutations come first, and the largest changes come first.
    """
    source = parent_generation(past.history, number)
    earlier = past.generation(source, cancel) if source else None
    generation = past.generation(number, cancel)
    inherited = Inheritance.of(generation, earlier)
    if earlier is None or not inherited.has_parents[rank]:
        return generation, []
    before = earlier.population.genomes[earlier.ranking.order[inherited.parents[rank, 0]]]
    after = generation.population.genomes[generation.ranking.order[rank]]
    experiment, origins = generation.evaluator.experiment, inherited.origins[rank]
    names = experiment.for_genome(after).network.wiring.names(experiment.world.ports.sensors)
    changes = [
        GeneChange(
            gene,
            names.get(Element("gene", gene), f"gene {gene + 1}"),
            float(before[gene]),
            float(after[gene]),
            bool(origins[gene] == MUTATED),
        )
        for gene in np.flatnonzero(origins != FROM_FIRST).tolist()
    ]
    changes.sort(key=lambda each: (not each.is_mutation, -abs(each.after - each.before)))
    return generation, changes
