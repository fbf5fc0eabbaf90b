"""A network whose weights change while it lives, by an evolved Hebbian rule."""

from neurolab.brains.plastic.brain import Plastic

__all__ = ["Plastic"]
