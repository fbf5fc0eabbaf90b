"""David Ha's built-in slime as an opponent. Its weights are his, and are read from a given file.

The file is JSON with `weights` (7 rows of 8 readings and 7 previous outputs) and `biases`, from the
class BaselinePolicy in github.com/hardmaru/slimevolleygym.
"""

import json
from pathlib import Path

import numpy as np

from neurolab.brains.base import Brain, Network
from neurolab.core.ports import Ports
from neurolab.engine.lineups import Player
from neurolab.jit.kernels import step_kernel
from neurolab.jit.lane_math import tanh
from neurolab.jit.lanes import splat, where
from neurolab.jit.rows import Floats, Integers, Rows

_NEURONS, _READINGS, _THRESHOLD = 7, 8, 0.75
_COLUMNS = _READINGS + _NEURONS


@step_kernel
def _think(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, buttons: Rows
) -> None:
    for neuron in range(_NEURONS):
        total = splat(genes[_NEURONS * _COLUMNS + neuron])
        for reading in range(_READINGS):
            total += genes[neuron * _COLUMNS + reading] * senses[reading]
        for other in range(_NEURONS):
            total += genes[neuron * _COLUMNS + _READINGS + other] * memory[other]
        memory[_NEURONS + neuron] = tanh(total)
    for neuron in range(_NEURONS):
        memory[neuron] = memory[_NEURONS + neuron]
    for button in range(3):
        buttons[button] = where(memory[button] > _THRESHOLD, 1.0, 0.0)


class _Baseline(Brain):
    kind = "slime-baseline"
    title = "Ha's baseline"

    def connect(self, ports: Ports) -> Network:
        return Network.scripted(_think, _NEURONS * (_COLUMNS + 1), np.array([2 * _NEURONS]))


def baseline_player(path: Path) -> Player:
    stored = json.loads(path.read_text("utf-8"))
    genes = np.r_[np.ravel(stored["weights"]), stored["biases"]].astype(np.float32)
    return Player("Ha's baseline", _Baseline(), genes)
