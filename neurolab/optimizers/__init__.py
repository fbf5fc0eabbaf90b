"""The ways to search. To add one, write its file and list it here."""

from neurolab.core.registry import Registry
from neurolab.optimizers.base import Optimizer

OPTIMIZERS: Registry[Optimizer] = Registry(
    "optimizer",
    Optimizer,
    {
        "elite": "elite:EliteGA",
        "climber": "climber:Climber",
        "cma": "cma_es:CmaEs",
        "es": "evolution_strategy:EvolutionStrategy",
        "neat": "neat:Neat",
        "novelty": "novelty:NoveltySearch",
        "map-elites": "map_elites:MapElites",
        "nsga2": "nsga2:Nsga2",
    },
)
