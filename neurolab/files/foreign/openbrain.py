"""OpenBrain's brains: N×N little-endian float64, row = to, with no header."""

import math
from pathlib import Path

import numpy as np

from neurolab.brains.matrix import MatrixBrain
from neurolab.core.errors import NeurolabError
from neurolab.core.settings import MAX_NEURONS
from neurolab.engine.experiment import Experiment
from neurolab.files.disk import read_bytes
from neurolab.files.preset import Origin, Preset
from neurolab.worlds.seeker import Seeker

_FEWEST_NEURONS = 12  # eight for the sensors, and four for the jets


def read(path: Path) -> Preset:
    content = read_bytes(path)
    neurons = math.isqrt(len(content) // 8)
    if len(content) != 8 * neurons**2 or not _FEWEST_NEURONS <= neurons <= MAX_NEURONS:
        raise NeurolabError(
            f"is not a preset, and has the wrong size for an OpenBrain brain: {len(content):,}"
            f" bytes is not 8·N² for any N from {_FEWEST_NEURONS} to {MAX_NEURONS}"
        )
    experiment = Experiment.parse(
        {
            "world": {"kind": Seeker.kind},
            "brain": {"kind": MatrixBrain.kind, "neurons": neurons, "signs": "synapse"},
            "optimizer": {"kind": "climber"},
            "run": {"generations": 4000, "validation_episodes": 320, "validate_every": 20},
        }
    )
    weights = np.frombuffer(content, "<f8").reshape(neurons, neurons)
    genes = experiment.network.space.join({"weights": weights})
    return Preset(
        path.name,
        "A brain from OpenBrain.",
        experiment,
        genes,
        Origin(note=f"Read from {path.name}."),
    )


def encode(preset: Preset) -> bytes:
    experiment = preset.experiment
    if not (isinstance(experiment.world, Seeker) and isinstance(experiment.brain, MatrixBrain)):
        raise NeurolabError(
            "an OpenBrain file holds only a matrix brain for the seeker. End the name in .toml"
            " for a preset."
        )
    return preset.genome().astype("<f8").tobytes()


def left_out(preset: Preset) -> list[str]:
    """Name the parts of a brain that the format has no place for."""
    return preset.experiment.conditions.brain_handicaps
