"""The tasks that brains are evolved for. To add one, write its file and list it here."""

from neurolab.core.settings import Registry
from neurolab.worlds.base import World
from neurolab.worlds.curve import CurveFit
from neurolab.worlds.lander import Lander
from neurolab.worlds.seeker import Seeker

WORLDS: Registry[World] = Registry("world", Lander, Seeker, CurveFit)

__all__ = ["WORLDS", "CurveFit", "Lander", "Seeker", "World"]
