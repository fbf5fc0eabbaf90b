"""Beer's continuous-time recurrent neural network (CTRNN)."""

from neurolab.brains.ctrnn.brain import Ctrnn

__all__ = ["Ctrnn"]
