"""A world's files, run as modules."""

from typing import ClassVar, Self

from neurolab.usercode.script import CodeError, Script
from neurolab.usercode.sources import Sources
from neurolab.worlds.own.base import World


class WorldError(CodeError):
    """A mistake in a user's world."""


class WorldScript(Script[WorldError]):
    """A script whose main file defines a world. Making one runs the code."""

    base, noun, error = World, "world", WorldError
    called: ClassVar = {"self.score": "points", "self.step": "step_count", "self.sense": "reading"}

    def __init__(self, sources: Sources, original: "WorldScript | None" = None) -> None:
        super().__init__(sources, original)
        self.world: type[World] = self.defined

    def copy(self) -> Self:
        copy = super().copy()
        copy.world.sensors, copy.world.actuators = self.world.sensors, self.world.actuators
        return copy
