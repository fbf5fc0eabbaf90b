"""A feed-forward network of fully connected layers."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np
from pydantic import field_validator

from neurolab.brains.backprop import ACTIVATIONS, RELU, SIGMOID, SOFTMAX, TANH, forward, gradient
from neurolab.brains.base import NO_GENE, Brain, Network, Wiring, hold, holding
from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.genes import GeneSpace, Part
from neurolab.core.listing import Assignment, Listing, weighing, zeros
from neurolab.core.ports import Ports
from neurolab.core.settings import setting
from neurolab.jit.dense import WIDE_REGISTERS, Four, add_eight, add_four, add_one
from neurolab.jit.kernels import inline, step_kernel
from neurolab.jit.lane_math import exp, sigmoid, tanh
from neurolab.jit.lanes import maximum, splat
from neurolab.jit.rows import Floats, Integers, Rows, shifted

Layer = tuple[int, str]  # a number of neurons, and their activation
MAX_NEURONS = 1024  # more than other brains may have, since layers are not all joined
_SMALL = 0.5
_LARGEST = 1e30  # nets from elsewhere may work in their data's own units


@inline
def softmax(outputs: Rows, count: int) -> None:
    top, total = outputs[0], splat(0.0)
    for i in range(count):
        top = maximum(outputs[i], top)
    for i in range(count):
        outputs[i] = exp(outputs[i] - top)
        total += outputs[i]
    for i in range(count):
        outputs[i] /= total


@inline
def _drive(
    weights: Floats, inputs: Rows, columns: int, out: Rows, neurons: int, is_rectified: bool
) -> None:
    """Set `out` to W @ inputs + biases, with ReLU if `is_rectified`.

    Separate passes for the biases and the ReLU would double the time.
    """
    biases, row = shifted(weights, neurons * columns), 0
    while WIDE_REGISTERS and row + 8 <= neurons:
        upper, lower = _four_biases(biases, row), _four_biases(biases, row + 4)
        upper, lower = add_eight(upper, lower, shifted(weights, row * columns), inputs, columns)
        _store(upper, out + row, is_rectified)
        _store(lower, out + (row + 4), is_rectified)
        row += 8
    while row + 4 <= neurons:
        sums = add_four(_four_biases(biases, row), shifted(weights, row * columns), inputs, columns)
        _store(sums, out + row, is_rectified)
        row += 4
    while row < neurons:
        total = add_one(splat(biases[row]), shifted(weights, row * columns), inputs, columns)
        out[row] = maximum(total, 0.0) if is_rectified else total
        row += 1


@inline
def _four_biases(biases: Floats, row: int) -> Four:
    first = shifted(biases, row)
    return splat(first[0]), splat(first[1]), splat(first[2]), splat(first[3])


@inline
def _store(sums: Four, out: Rows, is_rectified: bool) -> None:
    a, b, c, d = sums
    if is_rectified:
        a, b, c, d = maximum(a, 0.0), maximum(b, 0.0), maximum(c, 0.0), maximum(d, 0.0)
    out[0], out[1], out[2], out[3] = a, b, c, d


@step_kernel
def wake(genes: Floats, sizes: Integers, time_step: float, memory: Rows) -> None:
    """Do nothing, because a feed-forward network has no state to reset."""


@step_kernel
def think(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    inputs, columns, first = senses, sizes[1], 0
    for layer in range(sizes[2]):
        neurons, activation = sizes[3 + 2 * layer], sizes[4 + 2 * layer]
        outputs, biases = memory + first, shifted(genes, neurons * columns)
        _drive(genes, inputs, columns, outputs, neurons, activation == RELU)
        if activation == SIGMOID:
            for i in range(neurons):
                outputs[i] = sigmoid(outputs[i])
        elif activation == TANH:
            for i in range(neurons):
                outputs[i] = tanh(outputs[i])
        elif activation == SOFTMAX:
            softmax(outputs, neurons)
        hold(held, memory)
        genes, inputs, columns, first = shifted(biases, neurons), outputs, neurons, first + neurons
    for i in range(columns):
        actions[i] = inputs[i]


def _listing(
    layers: list[Layer],
    parts: Mapping[str, np.ndarray],
    held: Mapping[int, float],
    memory: np.ndarray,
) -> Listing:
    listing, inputs, first = Listing(), "senses", 0
    for number, (neurons, activation) in enumerate(layers, 1):
        layer, weights, biases = f"layer_{number}", f"WEIGHTS_{number}", f"BIASES_{number}"
        constants = {name: parts[name.lower()] for name in (weights, biases)}
        steps = [
            Assignment(
                f"{layer}[i] = {biases}[i]", (neurons,), f"Layer {number}: {neurons} {activation}."
            ),
            weighing(layer, weights, inputs, constants[weights].shape),
        ]
        own = {at - first: value for at, value in held.items() if 0 <= at - first < neurons}
        listing += Listing(constants, {layer: zeros(neurons)}, steps)
        listing += activation_listing(activation, layer, neurons)
        listing += Listing(steps=holding(own, layer))
        inputs, first = layer, first + neurons
    return listing + Listing(steps=[Assignment(f"actions[i] = {inputs}[i]", (layers[-1][0],))])


def activation_listing(activation: str, layer: str, neurons: int) -> Listing:
    each, neuron = (neurons,), f"{layer}[i]"
    if activation == "softmax":
        steps = [
            Assignment(f"top[0] = {layer}[0]"),
            Assignment(f"top[0] = fmax(top[0], {neuron})", each),
            Assignment(f"{neuron} = exponential({neuron} - top[0])", each),
            Assignment("total[0] = 0"),
            Assignment(f"total[0] += {neuron}", each),
            Assignment(f"{neuron} /= total[0]", each),
        ]
        return Listing(memory={"top": zeros(1), "total": zeros(1)}, steps=steps)
    if activation == "linear":
        return Listing()
    call = {"relu": "fmax({}, 0)", "sigmoid": "sigmoid({})", "tanh": "hyperbolic_tangent({})"}
    return Listing(steps=[Assignment(f"{neuron} = {call[activation].format(neuron)}", each)])


class Layered(Brain):
    """A feed-forward network of fully connected layers, with no memory."""

    kind = "layered"
    title = "Layered"
    added_later = ("initial_weights",)

    layers: str = setting(
        "12 relu, 8 sigmoid",
        "The hidden layers, as in: 12 relu, 8 sigmoid. Each is relu, sigmoid, tanh or linear.",
        label="Hidden layers",
    )
    output: Literal["linear", "relu", "sigmoid", "tanh"] = setting(
        "linear", "The last layer's activation. For classes it is always softmax.", rare=True
    )
    initial_weights: Literal["unit", "half", "small"] = setting(
        "unit",
        "The spread of a random brain's weights: 1, 0.5, or less where a neuron has many inputs.",
        rare=True,
    )

    @classmethod
    def of(cls, layers: list[Layer]) -> "Layered":
        """Build the settings from a list of all the layers, including the output layer."""
        output = "linear" if layers[-1][1] == "softmax" else layers[-1][1]
        return cls.parse({"layers": _as_text(layers[:-1]), "output": output}, "brain")

    @field_validator("layers")
    @classmethod
    def _tidy(cls, text: str) -> str:
        return _as_text(_hidden_layers(text))

    def all_layers(self, ports: Ports) -> list[Layer]:
        output = "softmax" if ports.are_classes else self.output
        return [*_hidden_layers(self.layers), (len(ports.actuators), output)]

    def connect(self, ports: Ports) -> Network:
        layers = self.all_layers(ports)
        widths = [len(ports.sensors), *(neurons for neurons, _ in layers)]
        count = sum(widths[1:])
        if count > MAX_NEURONS:
            raise NeurolabError(
                f"brain.layers: with the outputs, that is {count:,} neurons. The limit is"
                f" {MAX_NEURONS}."
            )
        space = GeneSpace(*self._parts(widths))
        # Sensors and neurons are numbered as one, and each layer is a block of that matrix.
        genes, edges = list(space.indices.values()), [0, *accumulate(widths)]
        matrix = np.full((edges[-1], edges[-1]), NO_GENE)
        for layer, weights in enumerate(genes[::2]):
            matrix[edges[layer + 1] : edges[layer + 2], edges[layer] : edges[layer + 1]] = weights
        hidden = [
            f"h{depth}.{i + 1}" for depth, width in enumerate(widths[1:-1], 1) for i in range(width)
        ]
        wiring = Wiring(
            neurons=(*hidden, *ports.actuators),
            synapses=matrix[widths[0] :, widths[0] :],
            inputs=matrix[widths[0] :, : widths[0]],
            properties={"bias": np.concatenate(genes[1::2])},
        )
        names = (*ACTIVATIONS, "softmax")
        codes = [number for neurons, name in layers for number in (neurons, names.index(name))]
        sizes = np.array([count, widths[0], len(layers), *codes], np.int64)
        return Network(
            space,
            wiring,
            wake,
            think,
            sizes,
            count,
            gradient,
            listing=partial(_listing, layers),
            runs_across_genomes=True,
            forward=forward,
        )

    def _parts(self, widths: list[int]) -> Iterator[Part]:
        for number, (columns, rows) in enumerate(pairwise(widths), 1):
            spreads = {"unit": 1.0, "half": 0.5, "small": _SMALL / math.sqrt(columns)}
            spread = spreads[self.initial_weights]
            for name, shape in (("weights", (rows, columns)), ("biases", (rows,))):
                yield Part(f"{name}_{number}", shape, low=-_LARGEST, high=_LARGEST, spread=spread)


def _hidden_layers(text: str) -> list[Layer]:
    layers = []
    for words in filter(None, map(str.strip, re.split("[,;]", text.lower()))):
        match = re.fullmatch(r"([1-9][0-9]{0,8})\s*([a-z]\w*)", words)
        if not match:
            raise ValueError(
                f"{words!r:.40} is not a number of neurons and an activation, such as 12 relu"
            )
        if match[2] not in ACTIVATIONS:
            raise ValueError(
                f"there is no activation {match[2]!r:.40}. {suggestion(match[2], ACTIVATIONS)}"
            )
        layers.append((int(match[1]), match[2]))
    return layers


def _as_text(layers: list[Layer]) -> str:
    return ", ".join(f"{neurons} {activation}" for neurons, activation in layers)
