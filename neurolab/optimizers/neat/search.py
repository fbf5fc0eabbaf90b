"""NEAT's settings and its generation loop: speciation, and each species' share of the children."""

from typing import Literal

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import HIGH, LOW, GeneSpace
from neurolab.core.links import LinkSpace
from neurolab.core.measures import Measure
from neurolab.core.settings import MAX_POPULATION, setting
from neurolab.optimizers.base import RECORD, Population, Ranking, SearchState, StateArray
from neurolab.optimizers.genetic import GeneticSearch
from neurolab.optimizers.neat import chronicle
from neurolab.optimizers.neat.breeding import (
    MOST_RANDOM_NEURONS,
    REFUSED,
    Rates,
    breed,
    grow_at_random,
    new_innovations,
)
from neurolab.optimizers.neat.species import MOST_SPECIES, allot, draw_members, speciate
from neurolab.optimizers.steps import RANK, TRY, SearchStep
from neurolab.optimizers.views import SpeciesHistory

_NEXT_SPECIES = 2  # an index into the counters, after NEXT_INNOVATION and REFUSED
_NUMBER, _MEMBERS, _PARENTS = range(3)  # the columns of the table of species
_BACKWARDS = 0.3
_THRESHOLD_STEP = 1.1
_AT_LIMIT = "size limit reached"
_ARRAYS = {
    # Species come in the order of their best members, and so do their parents.
    "species": StateArray(np.int64, (None, 3)),
    "shares": StateArray(np.float64, (None,)),  # of the next generation
    "ranks": StateArray(np.int64, (None,)),  # of the parents
    "counters": StateArray(np.int64, (3,)),
    "threshold": StateArray(np.float64, (1,)),  # as a multiple of the setting
    # Each species' best fitness and the generations since. The last row is the whole population's.
    RECORD: StateArray(np.float64, (None, 2)),
}


class Neat(GeneticSearch):
    """NEAT grows networks by adding neurons and links, and protects new topologies in species."""

    kind = "neat"
    title = "NEAT"
    needs_brain = "grown"
    view_types = (SpeciesHistory,)

    population_size: int = setting(150, "Individuals in each generation.", 2, MAX_POPULATION)
    growth: bool = setting(True, "Whether mutations add neurons and links.", label="Networks grow")
    species: bool = setting(
        True, "Whether networks compete mostly with others like them.", label="Keep species"
    )
    mating: bool = setting(True, "Whether most children have two parents.", label="Two parents")
    mutation_size: float = setting(0.5, "The most that a weight is nudged by.", 0, 100)
    neuron_rate: float = setting(
        0.03, "The chance that a child gains a neuron.", 0, 1, label="New neuron chance"
    )
    link_rate: float = setting(
        0.3, "The chance that any other child gains a link.", 0, 1, label="New link chance"
    )
    weight_rate: float = setting(
        0.8,
        "The chance that a child which gains neither has its weights mutated.",
        0,
        1,
        rare=True,
        label="Mutation chance",
    )
    mating_rate: float = setting(
        0.75, "The chance that a child has two parents.", 0, 1, rare=True, label="Two-parent chance"
    )
    weight_limit: float = setting(
        8.0, "The largest that a weight becomes.", 0.01, 1e6, rare=True, label="Largest weight"
    )
    breeding_share: float = setting(
        0.2,
        "The share of each species that has children.",
        0,
        1,
        rare=True,
        label="Share that breeds",
    )
    species_threshold: float = setting(
        3.0,
        "The distance within which a network joins a species. Each unshared link counts 1.",
        0.01,
        1000,
        rare=True,
        label="Width of a species",
    )
    weight_distance: float = setting(
        0.4,
        "What the mean difference in shared weights adds to a distance.",
        0,
        100,
        rare=True,
        label="Weights count for",
    )
    target_species: int = setting(
        10,
        "The threshold is adjusted to give about this many species. 0 keeps it fixed.",
        0,
        MOST_SPECIES,
        rare=True,
        label="Species wanted",
    )
    species_patience: int = setting(
        15,
        "A species dies after this many generations with no record.",
        1,
        100_000,
        rare=True,
        label="Extinct if stuck for",
    )
    population_patience: int = setting(
        20,
        "After this many generations with no record at all, only the best two species breed.",
        1,
        100_000,
        rare=True,
        label="Cull if all stuck for",
    )
    start: Literal["minimal", "random"] = setting(
        "minimal",
        "Whether the first networks are all alike, or have 1 to 10 random hidden neurons.",
        rare=True,
        label="First networks",
    )

    def check(self, space: GeneSpace) -> None:
        if not isinstance(space, LinkSpace):
            raise NeurolabError(
                f"brain.kind: NEAT grows its own networks, so the brain must be {self.needs_brain}."
                " For another brain, choose another search first."
            )

    def is_quick_in(self, space: GeneSpace) -> bool:
        return isinstance(space, LinkSpace)  # elsewhere it would change the brain too

    def describe_steps(self, stage: str) -> tuple[SearchStep, ...]:
        among = "of each species" if self.species else "few"
        cull = f"The best {among} become parents: {{kept}} in all. The other {{dropped}} do not."
        breed = "{children} children take their shape from one parent"
        breed += ", the fitter, and their weights from both." if self.mating else "."
        mutate = "Weights are nudged at random"
        mutate += ", and a few children gain a link or a neuron." if self.growth else "."
        return (
            TRY,
            RANK,
            SearchStep("cull", "Cull", cull),
            SearchStep("breed", "Breed", breed),
            SearchStep("mutate", "Mutate", mutate),
        )

    def notice(self, state: SearchState) -> str:
        if "counters" not in state or not state["counters"][REFUSED]:
            return ""
        return (
            f"Networks reached the size limit, which stopped {state['counters'][REFUSED]:,}"
            " mutations. For larger ones, start again with a higher brain.max_new_neurons and"
            " brain.max_new_links."
        )

    def views(self, state: SearchState, measures: tuple[Measure, ...]) -> list[SpeciesHistory]:
        return chronicle.views_of(state)

    def state_arrays(self, space: GeneSpace) -> dict[str, StateArray]:
        genomes = StateArray(np.float32, (None, space.size))
        return _ARRAYS | chronicle.ARRAYS | {"parents": genomes, "representatives": genomes}

    def begin(self, space: GeneSpace, ancestor: np.ndarray | None) -> SearchState:
        newest = space.split(space.centre if ancestor is None else ancestor)["innovations"].max()
        state = {"counters": np.array([int(newest) + 1, 0, 1], np.int64)}
        return state if ancestor is None else state | {"picked": ancestor[None].copy()}

    def ask(self, space: GeneSpace, state: SearchState, key: int, cancel: Cancel) -> Population:
        assert isinstance(space, LinkSpace)
        _check_state(space, state)
        size, rates, counters = self.population_size, self._rates(space), state["counters"].copy()
        if "picked" in state or "parents" in state:
            population = Population(
                np.empty((size, space.size), np.float32), np.empty((size, 2), np.int64)
            )
            innovations, families = new_innovations(size, counters), self._families(state)
            genomes, pedigree = population.genomes, population.parents
            breed(key, space.room, rates, innovations, *families, genomes, pedigree)
        else:
            population = Population.of_founders(space.sample(key, size, cancel))
            if self.start == "random":
                innovations = new_innovations(3 * MOST_RANDOM_NEURONS * size, counters)
                grow_at_random(~key, space.room, rates, innovations, population.genomes)
        population.stage = _AT_LIMIT if counters[REFUSED] else ""
        population.notes = space, key, counters
        return population

    def tell(self, state: SearchState, population: Population, ranking: Ranking) -> SearchState:
        space, key, counters = population.notes
        genomes, order, counters = population.genomes, ranking.order, counters.copy()
        old = state.get("representatives", genomes[:0])
        scale = float(state["threshold"][0]) if self.target_species and len(old) else 1.0
        if self.species:
            threshold = scale * self.species_threshold
            labels = speciate(space.room, self.weight_distance, threshold, genomes, old)[order]
        else:
            labels = np.zeros(len(order), np.int64)

        # From here on, species are in the order of their best members.
        best_ranks = np.unique(labels, return_index=True)[1]
        best_ranks.sort()
        alive, count = labels[best_ranks], len(best_ranks)
        places = np.empty(len(old) + count, np.int64)
        places[alive] = np.arange(count)
        belongs = places[labels]
        sizes, ranks = np.bincount(belongs), belongs.argsort(kind="stable")
        firsts = sizes.cumsum() - sizes

        is_old = alive < len(old)
        numbers = counters[_NEXT_SPECIES] + alive - len(old)
        records = np.zeros((count + 1, 2))
        records[:, 0] = -np.inf
        if len(old):
            numbers[is_old] = state["species"][alive[is_old], _NUMBER]
        if RECORD in state:
            records[:-1][is_old], records[-1] = state[RECORD][alive[is_old]], state[RECORD][-1]
        counters[_NEXT_SPECIES] += count - np.count_nonzero(is_old)

        fitness = ranking.fitness[order]
        shares = np.bincount(belongs, _offspring_weights(fitness)) / sizes
        self._apply_patience(records, fitness[np.append(best_ranks, 0)], shares)
        parents = np.minimum((self.breeding_share * sizes).astype(np.int64) + 1, sizes)
        bred = ranks[np.arange(len(ranks)) < np.repeat(firsts + parents, sizes)]
        if self.target_species and self.species and count != self.target_species:
            step = _THRESHOLD_STEP if count > self.target_species else 1 / _THRESHOLD_STEP
            scale = min(max(scale * step, 0.1), 100.0)
        return {
            "parents": genomes.take(order[bred], 0),
            "ranks": bred,
            "species": np.array([numbers, sizes, parents]).T.copy(),
            "shares": shares,
            "representatives": genomes.take(order[ranks[firsts + draw_members(key, sizes)]], 0),
            "counters": counters,
            "threshold": np.array([scale]),
            RECORD: records,
        } | chronicle.extended(state, space.sizes_of(genomes[order[0]]), numbers, sizes)

    def _rates(self, space: LinkSpace) -> Rates:
        return Rates(
            mating=self.mating_rate if self.mating else 0.0,
            weights=self.weight_rate,
            new_link=self.link_rate if self.growth else 0.0,
            new_neuron=self.neuron_rate if self.growth else 0.0,
            backwards=_BACKWARDS if space.is_recurrent else 0.0,
            nudge=self.mutation_size,
            weight_limit=self.weight_limit,
        )

    def _families(self, state: SearchState) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the parents, their ranks, and each species' (members, parents, children)."""
        if "picked" in state:
            count = len(state["picked"])
            species = np.array([[count, count, self.population_size]], np.int64)
            return state["picked"], np.arange(count, dtype=np.int64), species
        species = np.empty_like(state["species"])
        species[:, :2] = state["species"][:, _MEMBERS:]
        species[:, 2] = allot(state["shares"], self.population_size)
        return state["parents"], state["ranks"], species

    def _apply_patience(self, records: np.ndarray, best: np.ndarray, shares: np.ndarray) -> None:
        """Update each species' best fitness, and give stagnant species no share of the children."""
        is_record = best > records[:, 0]
        records[is_record, 0] = best[is_record]
        records[:, 1] = np.where(is_record, 0, records[:, 1] + 1)
        shares[1:][records[1:-1, 1] >= self.species_patience] = 0  # never the best one
        if records[-1, 1] >= self.population_patience:
            shares[2:], records[-1, 1] = 0, 0
        shares /= shares.cumsum()[-1]


def _offspring_weights(fitness: np.ndarray) -> np.ndarray:
    """Return the weights by which children are shared out: fitness, or rank if any is negative.

    `fitness` is sorted with the best first.
    """
    if fitness[-1] >= 0 and 1e-100 < fitness[0] < 1e100:
        return fitness
    return np.arange(len(fitness), 0, -1.0)


def _check_state(space: LinkSpace, state: SearchState) -> None:
    """Reject an inconsistent state, which may come from a file. Kernels check no bounds."""
    is_sound = "counters" in state and state["counters"][0] > 0
    if is_sound and "parents" in state:
        is_sound = _ARRAYS.keys() - {RECORD} <= state.keys() and "representatives" in state
    if is_sound and "parents" in state:
        counts, shares = state["species"][:, _PARENTS], state["shares"]
        is_sound = (
            len(counts) == len(shares) == len(state["representatives"]) <= MOST_SPECIES
            and (RECORD not in state or len(state[RECORD]) == len(counts) + 1)
            and 0 < counts.min() <= counts.max() <= MAX_POPULATION
            and counts.sum() == len(state["parents"]) == len(state["ranks"])
            and 0 <= shares.min() <= shares.max() <= 1
            and shares[0] > 0
        )
    if is_sound and (genomes := state.get("picked", state.get("parents"))) is not None:
        rules, shapes = space.rules[space.room.links :], genomes[:, space.room.links :]
        is_sound = ((shapes.min(0) >= rules[:, LOW]) & (shapes.max(0) <= rules[:, HIGH])).all()
    if not is_sound:
        raise NeurolabError("this run is damaged: its species and parents do not fit together")
