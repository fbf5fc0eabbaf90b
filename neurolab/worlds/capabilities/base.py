"""The base class of capabilities, which are the optional interfaces of worlds."""

from typing import ClassVar, Self

from neurolab.core.errors import NeurolabError
from neurolab.worlds.base import World


class Capability(World):
    """The base class of the optional interfaces that a world implements by inheriting them.

    `of` returns a world if it has the interface, and otherwise None. `require` raises NeurolabError
    in place of returning None.
    """

    why_not: ClassVar[str]  # follows the title of a world that lacks it

    @classmethod
    def of(cls, world: World) -> Self | None:
        return world if isinstance(world, cls) else None

    @classmethod
    def require(cls, world: World) -> Self:
        if (found := cls.of(world)) is None:
            raise NeurolabError(f"the {world.title.lower()} {cls.why_not}")
        return found
