"""Hansen's covariance matrix adaptation, through the `cma` package."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import GeneSpace
from neurolab.core.seeding import normal
from neurolab.core.settings import setting
from neurolab.optimizers.base import RECORD, Optimizer, Population, Ranking, SearchState, StateArray
from neurolab.optimizers.steps import RANK, TRY, SearchStep

MAX_GENES = 1200  # the covariance matrix grows with the square, and decomposing it with the cube
_SLOW_FROM_GENES = 300
# The attributes in which `cma` keeps what it learns. Each `ask` rebuilds the strategy from them,
# so that a resumed run cannot differ from an unbroken one, and nothing is pickled.
_ARRAYS = ("mean", "pc", "adapt_sigma.ps", "sm.C", "sm.B", "sm.D", "sigma_vec.scaling")
_COUNTS = ("countiter", "countevals", "sm.count_tell", "sm.count_eigen", "sm.last_update")
_one_at_a_time = threading.Lock()
_thread_pools = cache(ThreadpoolController)  # made at first use


class CmaEs(Optimizer):
    """Draws each generation from a normal distribution whose shape it learns."""

    kind = "cma"
    title = "CMA-ES"
    is_exact = False  # BLAS and LAPACK choose their routines by processor
    libraries = ("cma",)
    parentless = "distribution"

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
        return (
            TRY,
            RANK,
            SearchStep("cull", "Move the cloud", move),
            SearchStep("breed", "Draw", draw),
        )

    def recombination_count(self, size: int) -> int:
        return size // 2

    def state_arrays(self, space: GeneSpace) -> dict[str, StateArray]:
        return {
            "origin": StateArray(np.float32, (space.size,)),
            RECORD: StateArray(np.float64, (2,)),
            "restarts": StateArray(np.int64, (1,)),
            "counts": StateArray(np.int64, (len(_COUNTS),)),
            **dict.fromkeys((*_ARRAYS, "sigma"), StateArray(np.float64)),
        }

    def begin(self, space: GeneSpace, ancestor: np.ndarray | None) -> SearchState:
        return {"origin": space.centre if ancestor is None else ancestor}

    def ask(self, space: GeneSpace, state: SearchState, key: int, cancel: Cancel) -> Population:
        with _single_threaded_blas():
            strategy = self._rebuild(len(space.variable), state, key)
            offsets = strategy.ask()
        genomes = space.displaced(state["origin"], np.array(offsets))
        restarts = _restarts_in(state)
        population = Population.of_founders(genomes, f"Restart {restarts}" if restarts else "")
        population.notes = strategy, offsets
        return population

    def tell(self, state: SearchState, population: Population, ranking: Ranking) -> SearchState:
        strategy, offsets = population.notes
        with _single_threaded_blas():
            # CMA-ES uses only the ranks.
            strategy.tell(offsets, ranking.order.argsort().astype(float).tolist())
        best = ranking.fitness[ranking.order[0]]
        record, waited = state[RECORD].tolist() if RECORD in state else (-np.inf, 0)
        record, waited = (best, 0) if best > record else (record, waited + len(offsets))
        spreads = strategy.sigma * strategy.sm.D
        restarts = _restarts_in(state)
        has_collapsed = not (1e-9 < spreads.max() < 1e9 and spreads.max() < 1e6 * spreads.min())
        if has_collapsed or 0 < self.restart_after <= waited:
            return {"origin": state["origin"], "restarts": np.array([restarts + 1], np.int64)}
        learnt = {
            path: np.array(getattr(*_place(strategy, path)), float, ndmin=1, order="C")
            for path in (*_ARRAYS, "sigma")
        }
        counts = np.array([getattr(*_place(strategy, path)) for path in _COUNTS], np.int64)
        return {
            "origin": state["origin"],
            RECORD: np.array([record, waited]),
            "counts": counts,
            **({"restarts": state["restarts"]} if restarts else {}),
            **learnt,
        }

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

    def _rebuild(self, genes: int, state: SearchState, key: int) -> Any:
        import cma  # slow to import, and most runs never need it

        options = {
            "randn": lambda *shape: normal(key, *shape),
            "seed": np.nan,  # leaves NumPy's global generator alone
            "CMA_mirrors": 0,  # mirroring carries individuals over, outside our state
            "conditioncov_alleviate": False,  # changes coordinates, outside our state
            "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,  # other rules keep extra state
            "verbose": -9,
            **({"popsize": self.population_size} if self.population_size else {}),
        }
        strategy = cma.CMAEvolutionStrategy(np.zeros(genes), self.step_size, options)
        strategy.adapt_sigma.initialize(strategy)
        if "counts" in state:
            strategy.timer, strategy.mean_old = cma.utilities.utils.ElapsedWCTime(), strategy.mean
            strategy.sigma = float(state["sigma"][0])
            for path in _ARRAYS:
                setattr(*_place(strategy, path), state[path].copy() * np.ones(genes))
            for path, count in zip(_COUNTS, state["counts"].tolist(), strict=True):
                setattr(*_place(strategy, path), count)
        return strategy


def _restarts_in(state: SearchState) -> int:
    return int(state["restarts"][0]) if "restarts" in state else 0


def _place(strategy: Any, path: str) -> tuple[Any, str]:
    part, _, name = path.rpartition(".")
    return getattr(strategy, part) if part else strategy, name


@contextmanager
def _single_threaded_blas() -> Iterator[None]:
    """Hold BLAS to one thread, so that its sums have a fixed order. The limit is global."""
    with _one_at_a_time, _thread_pools().limit(limits=1), warnings.catch_warnings(action="ignore"):
        yield
