"""ConvNetJS's JSON, for networks of fully connected layers."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from neurolab.brains.backprop import ACTIVATIONS
from neurolab.brains.layered import Layer, Layered
from neurolab.core.errors import NeurolabError, located
from neurolab.core.genes import as_array
from neurolab.core.ports import numbered
from neurolab.engine.experiment import Experiment
from neurolab.files.disk import read_text
from neurolab.files.preset import Origin, Preset
from neurolab.worlds.curve import Dataset, TableWorld, Variable, world_for
from neurolab.worlds.curve.dataset import check_size

# ConvNetJS knows no scaling, so it is folded into the weights. This key, which ConvNetJS ignores,
# lets it be taken out again.
_SCALING = "neurolab"
_NAMING = ("columns", "targets", "variables")
Parts = dict[str, np.ndarray]


def read(path: Path) -> Preset:
    return from_json(read_text(path), path.stem)


def encode(preset: Preset) -> bytes:
    return json.dumps(to_json(preset)).encode()


def from_json(
    source: str | dict[str, Any], title: str = "Net", in_data_units: bool = False
) -> Preset:
    try:
        document = json.loads(source) if isinstance(source, str) else source
    except (ValueError, RecursionError) as error:
        raise NeurolabError(f"is not valid JSON, and may be cut short: {error}") from None
    if not (isinstance(document, dict) and isinstance(document.get("layers"), list)):
        raise NeurolabError('is not a ConvNetJS network: it has no list of "layers"')
    inputs, layers, parts = _read_layers(document["layers"])
    data = default_data(inputs, layers[-1])
    if not in_data_units and isinstance(scaling := document.get(_SCALING), dict):
        with located(_SCALING):
            data = Dataset.parse(scaling | {"rows": []})
            outputs, activation = layers[-1]
            expected = inputs, outputs, activation == "softmax"
            if (data.inputs, data.targets, bool(data.classes)) != expected:
                raise NeurolabError("its columns do not match the network's inputs and outputs")
        parts = _rescaled(parts, -data.centres / data.scales, 1 / data.scales, data.inputs)
    experiment = experiment_for(layers, data)
    genes = experiment.network.space.join(parts)
    return Preset(
        title,
        "A network from ConvNetJS.",
        experiment,
        genes,
        Origin(note="Read from ConvNetJS's JSON."),
    )


def default_data(inputs: int, last_layer: Layer) -> Dataset:
    """Return the classic x·sin x data if it fits the network, or else a table with no rows."""
    outputs, activation = last_layer
    check_size(0, inputs + outputs)
    variables = [Variable(name) for name in numbered("x", inputs)]
    if activation == "softmax":
        if outputs < 2:
            raise NeurolabError("a softmax layer needs two or more classes")
        variables.append(Variable("class", "category", tuple(map(str, range(outputs)))))
        return replace(Dataset.of_variables(variables, np.empty((0, inputs + 1))), split=None)
    if inputs == outputs == 1:
        return Dataset.x_sin_x()
    names = numbered("x", inputs) + numbered("y", outputs)
    return Dataset.unscaled(names, np.empty((0, len(names))), outputs)


def experiment_for(layers: list[Layer], data: Dataset) -> Experiment:
    """Return an experiment that fits these layers with the settings of David Ha's GATrainer."""
    return Experiment.parse(
        {
            "world": {"kind": world_for(data).kind, "data": data},
            "brain": Layered.of(layers).table(),
            "optimizer": {
                "mutation_size": 0.02,
                "crossover": "one-point",
                "mutate_elite": True,
                "burst_generations": 10,
                "target_fitness": -0.03,
            },
            "run": {"generations": 2000},
        }
    )


def to_json(preset: Preset) -> dict[str, Any]:
    world, brain = preset.experiment.world, preset.experiment.brain
    if world.ports.has_time or not isinstance(brain, Layered):
        raise NeurolabError("ConvNetJS's JSON holds only a layered network that fits data")
    all_layers = brain.all_layers(world.ports)
    output = all_layers[-1][1]
    plain = default_data(len(world.ports.sensors), all_layers[-1])
    data = world.data if isinstance(world, TableWorld) else plain
    parts = preset.experiment.network.space.split(preset.genome().astype(float))
    if output != "linear" and (
        data.centres[data.inputs :].any() or (data.scales[data.inputs :] != 1).any()
    ):
        raise NeurolabError(f"ConvNetJS cannot scale a {output} output. Use a linear one.")
    parts = _rescaled(parts, data.centres, data.scales, data.inputs)
    layers = [_layer("input", data.inputs)]
    for number, (neurons, activation) in enumerate(all_layers, 1):
        weights, biases = parts[f"weights_{number}"], parts[f"biases_{number}"]
        details = {"num_inputs": weights.shape[1], "l1_decay_mul": 0, "l2_decay_mul": 1}
        volumes = {"filters": list(map(_volume, weights)), "biases": _volume(biases)}
        layers.append(_layer("fc", neurons, **details, **volumes))
        if activation not in ("linear", "softmax"):
            layers.append(_layer(activation, neurons))
    loss = "softmax" if output == "softmax" else "regression"
    layers.append(_layer(loss, data.targets, num_inputs=data.targets))
    if data == plain:
        return {"layers": layers}
    scaling = {key: value for key, value in data.table().items() if key in _NAMING}
    scaling |= {"centres": data.centres.tolist(), "scales": data.scales.tolist()}
    return {"layers": layers, _SCALING: scaling}


def unsupported(number: int, kind: object) -> NeurolabError:
    return NeurolabError(
        f"layer {number} is a {kind!r:.40} layer, which is not supported there. A network is an"
        " input layer, then fc layers with relu, sigmoid or tanh, then perhaps a regression or"
        " softmax layer."
    )


def _read_layers(entries: list[Any]) -> tuple[int, list[Layer], Parts]:
    inputs, parts = 0, {}
    layers: list[Layer] = []
    for number, entry in enumerate(entries, 1):
        try:
            kind = entry["layer_type"]
            if kind == "input" and number == 1:
                inputs = int(entry["out_depth"] * entry.get("out_sx", 1) * entry.get("out_sy", 1))
            elif kind == "fc" and inputs > 0:
                shape = len(entry["filters"]), layers[-1][0] if layers else inputs
                layers.append((shape[0], "linear"))
                with located(f"layer {number}"):
                    parts[f"weights_{len(layers)}"] = as_array(
                        list(map(_numbers, entry["filters"])), shape
                    )
                    parts[f"biases_{len(layers)}"] = as_array(_numbers(entry["biases"]), shape[:1])
            elif kind in (*ACTIVATIONS, "softmax") and layers and layers[-1][1] == "linear":
                if kind == "softmax" and number < len(entries):
                    raise unsupported(number, kind)
                layers[-1] = (layers[-1][0], kind)
            elif not (kind == "regression" and number == len(entries)):
                raise unsupported(number, kind)
        except KeyError as error:
            raise NeurolabError(f"layer {number} has no {error}") from None
        except (TypeError, ValueError, OverflowError):
            raise NeurolabError(f"layer {number} is not laid out as ConvNetJS saves it") from None
    if not layers:
        raise NeurolabError("has no fc layer")
    return inputs, layers, parts


def _numbers(volume: dict[str, Any]) -> Any:
    """Return the values of a ConvNetJS `Vol`, its array type, as a list.

    JavaScript writes a typed array to JSON as an object keyed by index, not as a list.
    """
    values = volume["w"]
    return [values[str(i)] for i in range(len(values))] if isinstance(values, dict) else values


def _volume(values: np.ndarray) -> dict[str, Any]:
    return {
        "sx": 1,
        "sy": 1,
        "depth": len(values),
        "w": {str(i): w for i, w in enumerate(values.tolist())},
    }


def _layer(kind: str, depth: int, **details: Any) -> dict[str, Any]:
    return {"out_depth": depth, "out_sx": 1, "out_sy": 1, "layer_type": kind, **details}


def _rescaled(parts: Parts, centres: np.ndarray, scales: np.ndarray, inputs: int) -> Parts:
    """Fold scaling into a network's weights, so that it takes and gives unscaled values.

    The given network works on (value - centres) / scales.
    """
    parts, last = dict(parts), len(parts) // 2
    parts["weights_1"] = parts["weights_1"] / scales[:inputs]
    parts["biases_1"] = parts["biases_1"] - parts["weights_1"] @ centres[:inputs]
    parts[f"weights_{last}"] = parts[f"weights_{last}"] * scales[inputs:, None]
    parts[f"biases_{last}"] = parts[f"biases_{last}"] * scales[inputs:] + centres[inputs:]
    return parts
