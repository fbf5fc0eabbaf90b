"""Eight foods, of which four are poisonous."""

from neurolab.worlds.foods.world import Foods

__all__ = ["Foods"]
