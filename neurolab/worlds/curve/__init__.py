from neurolab.worlds.curve.dataset import Dataset
from neurolab.worlds.curve.world import CurveFit

__all__ = ["CurveFit", "Dataset"]
