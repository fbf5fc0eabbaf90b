"""A layered network with an interface like that of ConvNetJS."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurolab.brains.backprop import forward
from neurolab.brains.layered import Layer, Layered
from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.seeding import key_for
from neurolab.engine.experiment import Experiment
from neurolab.files.foreign import convnetjs
from neurolab.files.preset import Preset

_SIZE_KEYS = ("out_sx", "out_sy", "out_depth")
_KEYS = ("type", *_SIZE_KEYS, "num_neurons", "num_classes", "activation", "drop_prob")


class Net:
    """A network from a list of layer definitions.

    Args:
        layer_defs: An "input" layer, any "fc" layers, and a "regression" layer, or a
            "softmax" layer with "num_classes", whose outputs are the classes' probabilities.
        seed: Chooses the initial weights.

    Example:
        net = neurolab.Net([
            {"type": "input", "out_sx": 1, "out_sy": 1, "out_depth": 1},
            {"type": "fc", "num_neurons": 12, "activation": "relu"},
            {"type": "regression", "num_neurons": 1},
        ])
        net.forward([[0.5], [0.7]])  # (rows, inputs) gives (rows, outputs)
    """

    def __init__(self, layer_defs: Sequence[Mapping[str, Any]], seed: int = 1) -> None:
        self._lay_out(*_parse(layer_defs))
        self.genes = self.experiment.network.space.sample(key_for(seed, "net"), 1)[0]

    @property
    def genes(self) -> np.ndarray:
        """Every weight and bias, layer by layer."""
        return self._genes

    @genes.setter
    def genes(self, genes: ArrayLike) -> None:
        values, size = np.array(genes, float), self.experiment.network.space.size
        if values.shape != (size,):
            raise NeurolabError(f"genes: this network has {size}, not shape {values.shape}")
        self._genes = values

    @property
    def is_classifier(self) -> bool:
        """Whether the last layer is a softmax."""
        return self.experiment.world.ports.are_classes

    def forward(self, inputs: ArrayLike) -> np.ndarray:
        """Compute the outputs for one row of inputs, or for each row of a 2-D array."""
        is_one = np.ndim(inputs) < 2 and np.size(inputs) == self.inputs
        outputs = forward(
            self._genes, self.experiment.network.sizes, as_rows(inputs, self.inputs, "inputs")
        )
        return outputs[0] if is_one else outputs

    def as_preset(self, title: str = "Net") -> Preset:
        """Return the network as a preset, which `neurolab.save` writes and the window opens."""
        return Preset(title, "", self.experiment, self._genes.astype(np.float32))

    def to_json(self) -> dict[str, Any]:
        """Return the network in the format of ConvNetJS's `toJSON` and `fromJSON`."""
        return convnetjs.to_json(replace(self.as_preset(), genes=self._genes))

    @classmethod
    def from_json(cls, source: str | dict[str, Any]) -> "Net":
        """Make a net from the output of ConvNetJS's `toJSON`, given as text or already parsed."""
        preset = convnetjs.from_json(source, in_data_units=True)
        net = cls.shaped_like(preset.experiment)
        net.genes = preset.genome()
        return net

    @classmethod
    def shaped_like(cls, experiment: Experiment) -> "Net":
        """Make a net with the layers of an experiment's brain, and with every gene zero."""
        brain, ports = experiment.brain, experiment.world.ports
        if not isinstance(brain, Layered):
            raise NeurolabError(f"a Net is layered, and this brain is of the kind {brain.kind!r}")
        net = cls.__new__(cls)
        net._lay_out(len(ports.sensors), brain.all_layers(ports))
        net.genes = np.zeros(net.experiment.network.space.size)
        return net

    def _lay_out(self, inputs: int, layers: list[Layer]) -> None:
        self.inputs, self.outputs = inputs, layers[-1][0]
        data = convnetjs.default_data(inputs, layers[-1])
        self.experiment = convnetjs.experiment_for(layers, data)


def as_rows(values: ArrayLike, width: int, name: str, dtype: type = float) -> np.ndarray:
    """Convert values to an array of shape (rows, width), or raise an error that names `name`.

    A flat list becomes one row, or one column if the width is 1. The result may share memory
    with `values`, so copy it before changing it.
    """
    try:
        rows: np.ndarray = np.require(
            np.atleast_1d(np.asarray(values, dtype)), None, ["C", "A", "W"]
        )
    except (TypeError, ValueError) as error:
        raise NeurolabError(f"{name}: must be numbers: {error}") from None
    if rows.ndim == 1:
        rows = rows[:, None] if width == 1 else rows[None]
    if rows.shape[1:] != (width,):
        shape = np.array(values, dtype).shape
        raise NeurolabError(f"{name}: rows must have length {width}, but the shape is {shape}")
    return rows


def _parse(layer_defs: Sequence[Mapping[str, Any]]) -> tuple[int, list[Layer]]:
    """Check layer definitions. Return the number of inputs, and the layers that follow them."""
    inputs, layers = 1, []
    for number, layer in enumerate(layer_defs, 1):
        kind = layer.get("type")
        unknown = [key for key in layer if key not in _KEYS]
        if unknown and kind in ("input", "fc", "regression", "softmax"):
            key = unknown[0]
            raise NeurolabError(f"layer {number}: no such key, {key}. {suggestion(key, _KEYS)}")
        if number == 1 and kind == "input":
            inputs = math.prod(_count(layer, key, number, 1) for key in _SIZE_KEYS)
        elif number > 1 and (kind == "fc" or (kind == "regression" and number == len(layer_defs))):
            if layer.get("drop_prob"):
                raise convnetjs.unsupported(number, "dropout")
            layers.append((_count(layer, "num_neurons", number), layer.get("activation", "linear")))
            if layers[-1][1] == "softmax":
                raise NeurolabError(f'layer {number}: softmax is a layer, with "num_classes"')
        elif kind == "softmax" and 1 < number == len(layer_defs):
            layers.append((_count(layer, "num_classes", number), "softmax"))
        else:
            raise convnetjs.unsupported(number, kind)
    if not layers:
        raise NeurolabError("a network needs an input layer, and an fc or regression layer")
    return inputs, layers


def _count(layer: Mapping[str, Any], key: str, number: int, default: int | None = None) -> int:
    value = layer.get(key, default)
    if not isinstance(value, int | np.integer) or value < 1:
        raise NeurolabError(f"layer {number}: {key} must be a whole number from 1, not {value!r}")
    return int(value)
