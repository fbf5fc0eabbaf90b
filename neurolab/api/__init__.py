"""The Python API. Every name here is also `neurolab.<name>`."""

from neurolab.api.experiments import Result, evaluate, evolve, presets, replay, save
from neurolab.core.errors import NeurolabError
from neurolab.files.library import load
from neurolab.files.preset import Preset

__all__ = [
    "NeurolabError",
    "Preset",
    "Result",
    "evaluate",
    "evolve",
    "load",
    "presets",
    "replay",
    "save",
]
