"""The Python API. Every name here is also `neurolab.<name>`."""

from neurolab.api.data import predict, with_data
from neurolab.api.experiments import Result, evaluate, evolve, presets, replay, save
from neurolab.api.net import Net
from neurolab.api.trainers import GATrainer, SGDTrainer
from neurolab.core.errors import NeurolabError
from neurolab.files.library import load
from neurolab.files.preset import Preset

__all__ = [
    "GATrainer",
    "Net",
    "NeurolabError",
    "Preset",
    "Result",
    "SGDTrainer",
    "evaluate",
    "evolve",
    "load",
    "predict",
    "presets",
    "replay",
    "save",
    "with_data",
]
