"""OpenBrain's search: random brains first, then small changes to the best."""

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.genes import GeneSpace, draw_gene
from neurolab.core.seeding import next_below, open_stream
from neurolab.core.settings import MAX_POPULATION, setting
from neurolab.jit.kernels import Indices, Matrix32, Matrix64, Vector32, kernel
from neurolab.optimizers.base import (
    NO_PARENT,
    Optimizer,
    Population,
    Ranking,
    SearchState,
    StateArray,
)
from neurolab.optimizers.steps import RANK, TRY, SearchStep

_RANDOM = "Random search"


class Climber(Optimizer):
    """Tries random brains until one succeeds, then hill-climbs by mutating the best."""

    kind = "climber"
    title = "Random, then small changes"
    founder_stages = (_RANDOM,)

    variations: int = setting(9, "How many variations meet the parent.", 1, MAX_POPULATION - 1)
    most_redraws: int = setting(
        40,
        "A variation redraws from one to this many genes.",
        1,
        10_000,
        label="Most genes changed",
    )
    luck_threshold: float = setting(
        0.025,
        "The random search ends once a brain succeeds in this share of its episodes.",
        0,
        1,
        label="Lucky enough at",
    )
    random_limit: int = setting(
        100,
        "If luck has not come after this many generations, vary the latest best.",
        1,
        1_000_000,
        rare=True,
        label="Most random rounds",
    )

    @property
    def generation_size(self) -> int:
        return self.variations + 1

    def describe_steps(self, stage: str) -> tuple[SearchStep, ...]:
        if stage == _RANDOM:
            return (
                TRY,
                RANK,
                SearchStep(
                    "cull", "Discard", "None was lucky enough, so all {size} are thrown away."
                ),
                SearchStep("breed", "Draw again", "{children} new brains get random genes."),
            )
        return (
            TRY,
            RANK,
            SearchStep(
                "cull", "Keep one", "Only the best is kept. The other {dropped} are thrown away."
            ),
            SearchStep("breed", "Copy", "It is copied {children} times, and stays to compete."),
            SearchStep(
                "mutate", "Vary", "The marked genes are drawn anew: about {mutations} in each."
            ),
        )

    @property
    def most_parents(self) -> int:
        return 1

    def with_parents(self, state: SearchState, genomes: np.ndarray) -> SearchState:
        return {"parent": genomes[0]}

    def state_arrays(self, space: GeneSpace) -> dict[str, StateArray]:
        return {
            "tries": StateArray(np.int64, (1,)),
            "parent": StateArray(np.float32, (space.size,)),
        }

    def begin(self, space: GeneSpace, ancestor: np.ndarray | None) -> SearchState:
        return {"tries": np.zeros(1, np.int64)} if ancestor is None else {"parent": ancestor}

    def ask(self, space: GeneSpace, state: SearchState, key: int, cancel: Cancel) -> Population:
        if "parent" not in state:
            return Population.of_founders(space.sample(key, self.generation_size, cancel), _RANDOM)
        # The parent comes last, so that a tie goes to a child and the search can drift.
        genomes, parent = np.empty((self.generation_size, space.size), np.float32), state["parent"]
        children, genomes[-1] = genomes[:-1], parent
        for rows in cancel.chunks(children):
            _vary(
                key,
                rows.start,
                space.rules,
                space.variable,
                self.most_redraws,
                parent,
                children[rows],
            )
        parents = np.zeros((len(genomes), 2), np.int64)
        parents[:, 1] = NO_PARENT
        return Population(genomes, parents, "Variations")

    def tell(self, state: SearchState, population: Population, ranking: Ranking) -> SearchState:
        best = ranking.order[0]
        if "parent" not in state:
            tries = state["tries"] + 1
            if ranking.success.max() < self.luck_threshold and tries[0] < self.random_limit:
                return {"tries": tries}
        return {"parent": population.genomes[best].copy()}


@kernel
def _vary(
    key: int,
    first: int,
    rules: Matrix64,
    variable: Indices,
    most: int,
    parent: Vector32,
    children: Matrix32,
) -> None:
    stream = open_stream(key, first)
    for child in children:
        for gene in range(len(parent)):
            child[gene] = parent[gene]
        for _ in range(1 + next_below(stream, most)):
            gene = variable[next_below(stream, len(variable))]
            child[gene] = draw_gene(stream, rules, gene)
