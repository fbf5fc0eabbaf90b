"""The tasks that brains are evolved for. To add one, write its file and list it here."""

from neurolab.core.settings import Registry
from neurolab.worlds.base import World
from neurolab.worlds.lander import Lander

WORLDS: Registry[World] = Registry("world", Lander)

__all__ = ["WORLDS", "Lander", "World"]
