"""The ways to search. To add one, write its file and list it here."""

from neurolab.core.settings import Registry
from neurolab.optimizers.base import Optimizer
from neurolab.optimizers.climber import Climber
from neurolab.optimizers.cma_es import CmaEs
from neurolab.optimizers.elite import EliteGA

OPTIMIZERS: Registry[Optimizer] = Registry("optimizer", EliteGA, Climber, CmaEs)

__all__ = ["OPTIMIZERS", "Climber", "CmaEs", "EliteGA", "Optimizer"]
