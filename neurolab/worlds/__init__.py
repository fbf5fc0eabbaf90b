"""The tasks that brains are evolved for. To add one, write its file and list it here."""

from neurolab.core.settings import Registry
from neurolab.worlds.base import World
from neurolab.worlds.bench import Bench
from neurolab.worlds.curve import CurveFit
from neurolab.worlds.lander import Lander
from neurolab.worlds.seeker import Seeker

WORLDS: Registry[World] = Registry("world", Lander, Seeker, CurveFit, Bench)

__all__ = ["WORLDS", "Bench", "CurveFit", "Lander", "Seeker", "World"]
