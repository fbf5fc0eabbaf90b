from neurolab.worlds.lander.world import Lander

__all__ = ["Lander"]
