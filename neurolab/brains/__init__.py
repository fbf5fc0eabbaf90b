"""The kinds of network. To add one, write its file and list it here."""

from neurolab.brains.base import Brain
from neurolab.core.registry import Registry

BRAINS: Registry[Brain] = Registry(
    "brain",
    Brain,
    {
        "ctrnn": "ctrnn:Ctrnn",
        "matrix": "matrix:MatrixBrain",
        "layered": "layered:Layered",
        "shortcut": "shortcut:Shortcut",
        "grown": "grown:Grown",
        "plastic": "plastic:Plastic",
        "python": "own.brain:OwnBrain",
    },
)
