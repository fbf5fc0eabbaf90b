"""The weights and learning rates of CMA-ES, as Hansen's `cma` package chooses them."""

import warnings
from dataclasses import dataclass
from functools import lru_cache

import numpy as np


@dataclass(frozen=True, eq=False)
class Rates:
    """The constants of one search. Comments give their symbols in Hansen's tutorial."""

    size: int  # λ
    parent_weights: np.ndarray  # w, of the best μ, which move the mean
    shaping_ranks: np.ndarray  # the ranks that reshape the covariance
    shaping_weights: np.ndarray  # w, of those ranks; the worst may have negative weights
    first_shaping_weights: np.ndarray  # `cma` rounds the first generation's differently
    effective_parents: float  # μ_eff, which gives a random step of the mean a variance of 1
    shape_path_rate: float  # c_c
    spread_path_rate: float  # c_σ
    spread_damping: float  # d_σ
    rank_one_rate: float  # c_1
    rank_mu_rate: float  # c_μ
    random_path_length: float  # E‖N(0, I)‖
    generations_per_decomposition: float


@lru_cache(32)
def rates_for(genes: int, size: int, parents: int | None, mirrored: bool) -> Rates:
    """Return the constants for a population of `size`. `parents` is half of it unless given."""
    with warnings.catch_warnings(action="ignore"):
        import cma  # slow to import, and most runs never need it

        options = {
            "popsize": size,
            "CMA_mu": parents,
            # The worst individual is often the mirror image of the best. A negative weight on it
            # would take back what the best had taught the covariance.
            "CMA_active": not mirrored,
            "CMA_mirrors": 0,
            "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,
            "randn": None,
            "seed": np.nan,  # leaves NumPy's global generator alone
            "verbose": -9,
        }
        strategy = cma.CMAEvolutionStrategy(np.zeros(genes), 1.0, options)
    weights = strategy.sp.weights
    learning = strategy.sm.parameters(mueff=weights.mueff, lam=weights.lambda_)
    later = np.array(weights, float)
    weights.finalize_negative_weights(genes, learning["c1"], learning["cmu"])
    ranks = np.flatnonzero(later) if parents or mirrored else np.arange(size)
    return Rates(
        size=size,
        parent_weights=np.array(weights.positive_weights, float),
        shaping_ranks=ranks,
        shaping_weights=later[ranks],
        first_shaping_weights=np.array(weights, float)[ranks],
        effective_parents=_among_pairs(weights.mueff, size) if mirrored else weights.mueff,
        shape_path_rate=strategy.sp.cc,
        spread_path_rate=strategy.adapt_sigma.cs,
        spread_damping=strategy.adapt_sigma.damps,
        rank_one_rate=learning["c1"],
        rank_mu_rate=learning["cmu"],
        random_path_length=cma.utilities.math.Mh.chiN(genes),
        generations_per_decomposition=strategy.sm.lazy_update_gap,
    )


def _among_pairs(effective_parents: float, size: int) -> float:
    """Correct μ_eff for mirrored pairs.

    The steps of two parents cancel if they are a pair. Without this correction, the paths would be
    too short under random selection, and the spread would shrink for no reason.
    """
    squares = 1 / effective_parents
    chance_of_pair = 2 * (size // 2) / (size * (size - 1))
    return 1 / (squares - (1 - squares) * chance_of_pair)
