"""OpenBrain's network: the genome is one matrix, and each step is a ← clamp(W a, 0, 1)."""

from collections.abc import Mapping
from functools import partial
from typing import Literal

import numpy as np

from neurolab.brains.base import (
    NO_GENE,
    Brain,
    Network,
    SparseKernels,
    Wiring,
    hold,
    holding,
    wake_silent,
)
from neurolab.brains.matrix_dynamics import MatrixRule
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import UNIFORM, GeneSpace, Part
from neurolab.core.listing import Assignment, Listing, weighing, zeros
from neurolab.core.ports import Ports
from neurolab.core.settings import MAX_NEURONS, setting
from neurolab.jit.dense import weigh
from neurolab.jit.kernels import declare_across_genomes, inline, step_kernel
from neurolab.jit.lane_math import clamp
from neurolab.jit.lanes import minimum, where
from neurolab.jit.rows import Floats, Integers, Rows, shifted
from neurolab.jit.sparse_tiles import SparseTiles, fill_tiles, rows_for_tiles, tiles_in, weigh_tiles

_FADED = 1e-20  # fading activity would become denormal, which is very slow on some processors


# `sizes` is the counts of neurons, sensory neurons and actuators; then each sensory neuron's sensor
# and sign. Memory has the neurons' activity, their drives, and for a sparse genome its matrix.


@step_kernel
def think(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    neurons, sensory = sizes[0], sizes[1]
    activity, drives = memory, memory + neurons
    _sense_and_act(sizes, held, senses, activity, actions)
    weigh(shifted(genes, sensory * neurons), activity, neurons, drives, neurons - sensory, False)
    _update(sizes, held, drives, activity)


@step_kernel
def wake_sparse(genes: Floats, sizes: Integers, time_step: float, memory: Rows) -> None:
    neurons, sensory = sizes[0], sizes[1]
    for neuron in range(neurons):
        memory[neuron] = 0.0
    weights = shifted(genes, sensory * neurons)
    fill_tiles(_sparse_weights(sizes, memory), weights, neurons - sensory, neurons)


@step_kernel
def think_sparse(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    neurons, sensory = sizes[0], sizes[1]
    activity, drives = memory, memory + neurons
    _sense_and_act(sizes, held, senses, activity, actions)
    weigh_tiles(_sparse_weights(sizes, memory), activity, drives, neurons - sensory)
    _update(sizes, held, drives, activity)


@inline
def _sparse_weights(sizes: Integers, memory: Rows) -> SparseTiles:
    neurons = sizes[0]
    return tiles_in(memory + 2 * neurons, neurons, neurons)


@inline
def _sense_and_act(
    sizes: Integers, held: Floats, senses: Rows, activity: Rows, actions: Rows
) -> None:
    sensory, actuators, sources = sizes[1], sizes[2], shifted(sizes, 3)
    for i in range(sensory):
        sensor, sign = sources[2 * i], sources[2 * i + 1]
        activity[i] = clamp(senses[sensor] * sign, 0.0, 1.0)
    hold(held, activity)
    for i in range(actuators):  # read before the update, so they act one step late
        actions[i] = activity[sensory + i]


@inline
def _update(sizes: Integers, held: Floats, drives: Rows, activity: Rows) -> None:
    neurons, sensory = sizes[0], sizes[1]
    for i in range(neurons - sensory):
        activity[sensory + i] = where(drives[i] > _FADED, minimum(drives[i], 1.0), 0.0)
    hold(held, activity)


declare_across_genomes(wake_silent, think)


def _listing(
    sources: list[tuple[int, int]],
    actuators: int,
    parts: Mapping[str, np.ndarray],
    held: Mapping[int, float],
    memory: np.ndarray,
) -> Listing:
    sensory = len(sources)
    weights = parts["weights"][sensory:]
    each = (len(weights),)
    sensing = [
        Assignment(
            f"activity[{neuron}] = fmin(fmax({'-' if sign < 0 else ''}senses[{sensor}], 0), 1)",
            comment="" if neuron else "The first neurons are the sensors, two for a signed one.",
        )
        for neuron, (sensor, sign) in enumerate(sources)
    ]
    return Listing(
        {"WEIGHTS": weights},
        {"activity": zeros(weights.shape[1]), "drives": zeros(len(weights))},
        [
            *sensing,
            *holding(held, "activity"),
            Assignment(
                f"actions[i] = activity[{sensory} + i]",
                (actuators,),
                "The next are the actuators, which act one step late.",
            ),
            Assignment("drives[i] = 0", each, "All but the sensors are driven by every neuron."),
            weighing("drives", "WEIGHTS", "activity", weights.shape),
            Assignment(
                f"activity[{sensory} + i] = fmin(fmax(drives[i], 0), 1) * (drives[i] > {_FADED})",
                each,
            ),
            *holding(held, "activity"),
        ],
        activity="activity",
    )


class MatrixBrain(Brain):
    """One matrix of weights. The first neurons are the sensors, and the next the actuators."""

    kind = "matrix"
    title = "Matrix"

    neurons: int = setting(
        32, "How many neurons, with those of sensors and actuators.", 2, MAX_NEURONS
    )
    signs: Literal["neuron", "synapse"] = setting(
        "neuron", "Whether a whole neuron excites or inhibits, or each synapse has its own sign."
    )
    actuator_neurons: Literal["inhibit", "excite"] = setting(
        "inhibit",
        "What they do to other neurons. Ones that inhibit cannot latch themselves on.",
        rare=True,
    )
    inhibitory_share: float = setting(
        0.25, "The share of hidden neurons that inhibit.", 0, 1, label="Share that inhibit"
    )
    sparsity: float = setting(
        0.9, "The chance that a newly drawn weight is zero.", 0, 1, label="Share of zero weights"
    )

    def connect(self, ports: Ports) -> Network:
        if not ports.has_time:
            raise NeurolabError(
                "brain.kind: a matrix brain acts over time, so it cannot fit data. Use layered."
            )
        # Activity is never negative, so a signed sensor takes two neurons.
        sources = [
            (index, sign)
            for index, name in enumerate(ports.sensors)
            for sign in ((1,) if name in ports.unsigned else (1, -1))
        ]
        names = [f"{'+' if sign > 0 else '−'}{ports.sensors[index]}" for index, sign in sources]
        names += ports.actuators
        count, hidden = self.neurons, self.neurons - len(names)
        if hidden < 0:
            raise NeurolabError(
                f"brain.neurons: this world's sensors and actuators need at least {len(names)}"
                f" neurons, not {count}"
            )
        names += [f"n{i + 1}" for i in range(len(names), count)]

        is_typed = self.signs == "neuron"
        inhibits = np.arange(count) >= count - round(self.inhibitory_share * hidden)
        inhibits[len(sources) : count - hidden] = self.actuator_neurons == "inhibit"
        low, high = (np.where(inhibits, -1, 0), np.where(inhibits, 0, 1)) if is_typed else (-1, 1)
        listens = np.arange(count)[:, None] >= len(sources)  # sensors overwrite the other rows
        weights = Part(
            "weights", (count, count), UNIFORM, low, high,
            zero_share=np.where(listens, self.sparsity, 1), step=0.5 * listens,
        )  # fmt: skip
        space = GeneSpace(weights)
        wiring = Wiring(
            neurons=tuple(names),
            synapses=np.where(listens, space.indices["weights"], NO_GENE),
            inputs=np.empty((count, 0), np.int64),
            signs=tuple(np.where(inhibits, -1, 1).tolist()) if is_typed else (),
            sensory=tuple(index for index, _ in sources),
        )
        sizes = np.array([count, len(sources), len(ports.actuators), *np.ravel(sources)], np.int64)
        rule = partial(MatrixRule, sources, len(ports.actuators))
        return Network(
            space,
            wiring,
            wake_silent,
            think,
            sizes,
            memory_rows=2 * count,
            rule=rule,
            runs_across_genomes=True,
            sparse=SparseKernels(
                wake_sparse, think_sparse, rows_for_tiles(count, count), wiring.connections
            ),
            listing=partial(_listing, sources, len(ports.actuators)),
        )
