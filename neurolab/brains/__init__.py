"""The kinds of network. To add one, write its file and list it here."""

from neurolab.brains.base import Brain
from neurolab.brains.ctrnn import Ctrnn
from neurolab.core.settings import Registry

BRAINS: Registry[Brain] = Registry("brain", Ctrnn)

__all__ = ["BRAINS", "Brain", "Ctrnn"]
