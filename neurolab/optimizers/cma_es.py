"""Hansen's covariance matrix adaptation (CMA-ES).

The `cma` package chooses the constants. Its strategy object changes as it learns, so the update is
written here as a pure function. The arithmetic is in the package's order, and gives its bits.
"""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import GeneSpace
from neurolab.core.seeding import normal
from neurolab.core.settings import setting
from neurolab.optimizers.base import RECORD, Optimizer, Population, Ranking, SearchState, StateArray
from neurolab.optimizers.cma_covariance import Covariance
from neurolab.optimizers.cma_rates import Rates, rates_for
from neurolab.optimizers.mirroring import mirrored_normal
from neurolab.optimizers.steps import RANK, TRY, SearchStep

MAX_GENES = 1200  # the covariance matrix grows with the square, and decomposing it with the cube
_SLOW_FROM_GENES = 300
_LARGEST_GROWTH = 1e9  # of the spread, beyond which the covariance takes over some of its scale
# The names that run files give to the two evolution paths.
_SHAPE_PATH, _SPREAD_PATH = "pc", "adapt_sigma.ps"
# The entries of a state's "counts". The generations are counted twice, as `cma` counts them.
_GENERATIONS, _EVALUATIONS, _UPDATES, _DECOMPOSITIONS, _LAST_DECOMPOSED = range(5)
_one_at_a_time = threading.Lock()
_thread_pools = cache(ThreadpoolController)  # made at first use


class CmaEs(Optimizer):
    """Draws each generation from a normal distribution whose shape it learns."""

    kind = "cma"
    title = "CMA-ES"
    is_exact = False  # BLAS and LAPACK choose their routines by processor
    libraries = ("cma",)
    parentless = "distribution"
    added_later = ("parents", "mirrored", "validate_mean")

    population_size: int | None = setting(
        None, "Individuals in each generation. None takes 4 + 3 ln(genes).", 4, 1000
    )
    step_size: float = setting(
        0.5, "The first spread, in mutations of size 1.", 1e-6, 100, label="First spread"
    )
    restart_after: int = setting(
        0,
        "Begin again after this many individuals with no record. With 0, the search begins again"
        " only when its spread has collapsed or exploded.",
        0,
        10_000_000,
        label="Restart if stuck for",
    )
    parents: int | None = setting(
        None,
        "How many of the best individuals move the mean. It is never more than half of them.",
        1,
        500,
        rare=True,
    )
    mirrored: bool = setting(
        False,
        "Draw individuals in pairs, on opposite sides of the mean.",
        rare=True,
        label="Mirrored pairs",
    )
    validate_mean: bool = setting(
        False,
        "Choose the champion among the cloud's means, and not among its best individuals.",
        rare=True,
        label="Champion is a mean",
    )

    @property
    def offers_mean(self) -> bool:
        return self.validate_mean

    @property
    def generation_size(self) -> int:
        return self.population_size or 30

    def check(self, space: GeneSpace) -> None:
        if not 2 <= len(space.variable) <= MAX_GENES:
            raise NeurolabError(
                f"optimizer.kind: CMA-ES takes 2 to {MAX_GENES:,} genes, and this brain has"
                f" {len(space.variable):,}"
            )

    def is_quick_in(self, space: GeneSpace) -> bool:
        return 2 <= len(space.variable) < _SLOW_FROM_GENES

    def describe_steps(self, stage: str) -> tuple[SearchStep, ...]:
        move = "The cloud that brains are drawn from moves towards the best {kept}, and reshapes."
        draw = (
            "{children} new brains are drawn from the cloud. None has parents, and none survives."
        )
        if self.mirrored:
            draw = draw.replace("the cloud.", "the cloud, in opposite pairs.")
        return (
            TRY,
            RANK,
            SearchStep("cull", "Move the cloud", move),
            SearchStep("breed", "Draw", draw),
        )

    def recombination_count(self, size: int) -> int:
        return min(self.parents or size, size // 2)

    def state_arrays(self, space: GeneSpace) -> dict[str, StateArray]:
        genes = len(space.variable)
        return {
            "origin": StateArray(np.float32, (space.size,)),
            RECORD: StateArray(np.float64, (2,)),
            "restarts": StateArray(np.int64, (1,)),
            "counts": StateArray(np.int64, (5,)),
            "sigma": StateArray(np.float64, (1,)),
            **dict.fromkeys(("mean", _SHAPE_PATH, _SPREAD_PATH), StateArray(np.float64, (genes,))),
            "sigma_vec.scaling": StateArray(np.float64),  # earlier versions stored it; always 1
            **Covariance.state_arrays(genes),
        }

    def begin(self, space: GeneSpace, ancestor: np.ndarray | None) -> SearchState:
        return {"origin": space.centre if ancestor is None else ancestor}

    def ask(self, space: GeneSpace, state: SearchState, key: int, cancel: Cancel) -> Population:
        genes = len(space.variable)
        size = self._size_for(genes)
        parents = self.parents and self.recombination_count(size)
        rates = rates_for(genes, size, parents, self.mirrored)
        learnt = state if "counts" in state else self._first_distribution(genes)
        counts = learnt["counts"].copy()
        with _single_threaded_blas():
            covariance = Covariance.of(learnt, genes)
            if counts[_UPDATES] >= counts[_LAST_DECOMPOSED] + rates.generations_per_decomposition:
                covariance = covariance.decomposed()
                counts[_DECOMPOSITIONS] += 1
                counts[_LAST_DECOMPOSED] = counts[_UPDATES]
            draw = mirrored_normal if self.mirrored else normal
            steps = covariance.shaped(draw(key, rates.size, genes))
        offsets = np.ascontiguousarray(learnt["mean"] + learnt["sigma"][0] * steps)
        genomes = space.displaced(state["origin"], offsets)
        restarts = _restarts_in(state)
        population = Population.of_founders(genomes, f"Restart {restarts}" if restarts else "")
        population.notes = rates, learnt | {"counts": counts}, covariance, offsets
        return population

    def tell(self, state: SearchState, population: Population, ranking: Ranking) -> SearchState:
        rates, learnt, covariance, offsets = population.notes
        with _single_threaded_blas():
            learnt, covariance = _adapted(rates, learnt, covariance, offsets[ranking.order])
            sigma = learnt["sigma"].item()
            if sigma > _LARGEST_GROWTH * self.step_size:
                factor = sigma / covariance.matrix().diagonal().max().item() ** 0.5
                if factor > 1:
                    covariance = covariance.scaled(factor)
                    learnt["sigma"] = np.array([sigma / factor**0.5])
        best = ranking.fitness[ranking.order[0]]
        record, waited = state[RECORD].tolist() if RECORD in state else (-np.inf, 0)
        record, waited = (best, 0) if best > record else (record, waited + len(offsets))
        least, most = learnt["sigma"] * covariance.lengths[[0, -1]]
        restarts = _restarts_in(state)
        has_collapsed = not (1e-9 < most < 1e9 and most < 1e6 * least)
        if has_collapsed or 0 < self.restart_after <= waited:
            return {"origin": state["origin"], "restarts": np.array([restarts + 1], np.int64)}
        return {
            "origin": state["origin"],
            RECORD: np.array([record, waited]),
            **({"restarts": state["restarts"]} if restarts else {}),
            **learnt,
            **covariance.arrays,
        }

    def mean(self, space: GeneSpace, state: SearchState) -> np.ndarray:
        if "mean" not in state:  # the search is about to begin again
            return state["origin"]
        return space.displaced(state["origin"], state["mean"][None].copy())[0]

    def notice(self, state: SearchState) -> str:
        # A restart that the last generation called for has not happened yet.
        restarts = _restarts_in(state) - ("counts" not in state)
        if restarts <= 0:
            return ""
        times = "once" if restarts == 1 else f"{restarts:,} times"
        stuck = ", or it had set no record for a while" if self.restart_after else ""
        return (
            f"CMA-ES began again {times}, because its spread had collapsed or exploded{stuck}."
            " The champion is the best of the whole run."
        )

    def _size_for(self, genes: int) -> int:
        usual = 4 + int(3 * math.log(genes))
        return self.population_size or usual + (usual % 2 if self.mirrored else 0)

    def _first_distribution(self, genes: int) -> SearchState:
        return {
            "counts": np.zeros(5, np.int64),
            "sigma": np.array([self.step_size], float),
            **dict.fromkeys(("mean", _SHAPE_PATH, _SPREAD_PATH), np.zeros(genes)),
        }


def _adapted(
    rates: Rates, learnt: SearchState, covariance: Covariance, ranked: np.ndarray
) -> tuple[SearchState, Covariance]:
    """Move, rescale and reshape the distribution, given its samples in order from best to worst."""
    counts = learnt["counts"].copy()
    counts[[_GENERATIONS, _EVALUATIONS, _UPDATES]] += 1, len(ranked), 1
    generation, genes, sigma = counts.item(_GENERATIONS), ranked.shape[1], learnt["sigma"].item()
    mean = np.dot(rates.parent_weights, ranked[: len(rates.parent_weights)])
    shift = mean - learnt["mean"]

    # The spread grows if the mean's recent steps add up to more than a random walk's would.
    rate = rates.spread_path_rate
    whitened = np.dot(covariance.axes, covariance.along_axes(shift))
    whitened *= rates.effective_parents**0.5 / sigma
    spread_path = learnt[_SPREAD_PATH] * (1 - rate) + math.sqrt(rate * (2 - rate)) * whitened
    squared_length = np.sum(spread_path**2)
    growth = np.sqrt(squared_length) / rates.random_path_length - 1
    growth = min(max(growth * (rate / rates.spread_damping), -1), 1)

    # The shape's path pauses while the spread is growing fast, or the cloud would stretch too far.
    mean_square = squared_length / (1 - (1 - rate) ** (2 * generation)) / genes
    is_steady = mean_square - 1 < 1 + 4 / (genes + 1)
    rate, rank_one = rates.shape_path_rate, rates.rank_one_rate
    gain = (rate * (2 - rate) * rates.effective_parents) ** 0.5 / sigma if is_steady else 0.0
    shape_path = (1 - rate) * learnt[_SHAPE_PATH] + gain * shift
    path_weight = rank_one if is_steady else rank_one * (1 - rate * (2 - rate))

    # The covariance stretches along that path and the best steps, and shrinks along the worst.
    steps = (ranked[rates.shaping_ranks] - learnt["mean"]) / sigma
    vectors = np.vstack(((rank_one / (path_weight + 1e-23)) ** 0.5 * shape_path, steps))
    shaping = rates.first_shaping_weights if generation == 1 else rates.shaping_weights
    weights = np.concatenate(([path_weight], rates.rank_mu_rate * shaping))
    decay = 1 - _sum_in_order(weights)
    for row in np.flatnonzero(weights < 0):  # so that no variance can become negative
        length = _sum_in_order(covariance.along_axes(vectors[row]) ** 2) ** 0.5
        weights[row] *= genes / (length + 1e-9) ** 2
    return {
        "counts": counts,
        "sigma": np.array([sigma * np.exp(growth)]),
        "mean": mean,
        _SHAPE_PATH: shape_path,
        _SPREAD_PATH: spread_path,
    }, covariance.updated(decay, vectors, weights)


def _sum_in_order(numbers: np.ndarray) -> float:
    return numbers.cumsum()[-1]


def _restarts_in(state: SearchState) -> int:
    return int(state["restarts"][0]) if "restarts" in state else 0


@contextmanager
def _single_threaded_blas() -> Iterator[None]:
    """Hold BLAS to one thread, so that its sums have a fixed order. The limit is global."""
    with _one_at_a_time, _thread_pools().limit(limits=1):
        yield
