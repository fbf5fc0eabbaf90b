"""Which neurons and synapses a CTRNN has, and which of them are copies of one another."""

from dataclasses import dataclass, replace

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.ports import Ports

ABSENT, FIXED = -1, -2  # in place of a label: no synapse, and one whose weight is always 1


@dataclass(frozen=True, eq=False)
class Structure:
    """A CTRNN's layout, as arrays of labels. Synapses or neurons with one label share a value."""

    names: tuple[str, ...]
    motors: list[int]  # the neuron of each actuator
    synapses: np.ndarray  # [to][from]
    inputs: np.ndarray  # [to][sensor]
    neurons: np.ndarray
    sensory: int = 0  # how many of the first neurons each take one sensor, and nothing else
    mirror: np.ndarray | None = None  # each neuron's opposite

    @property
    def is_sensory(self) -> np.ndarray:
        return np.arange(len(self.names)) < self.sensory

    def mirrored(self) -> "Structure":
        """Return the structure with left-right symmetry, in which mirrored parts share a label."""
        if (mirror := self.mirror) is None:
            raise NeurolabError("brain.symmetric: copies of one circuit cannot also be mirrored")
        return replace(
            self,
            synapses=np.minimum(self.synapses, self.synapses[mirror][:, mirror]),
            inputs=np.minimum(self.inputs, self.inputs[mirror][:, ::-1]),
            neurons=np.minimum(self.neurons, self.neurons[mirror]),
        )


def fully_connected(count: int, ports: Ports) -> Structure:
    """Connect every neuron to every neuron and sensor. The first neurons drive the actuators."""
    actuators = len(ports.actuators)
    _check_count(count, actuators, f"this world has {actuators} actuators, so it")
    return Structure(
        names=(*ports.actuators, *(f"n{i + 1}" for i in range(actuators, count))),
        motors=list(range(actuators)),
        synapses=_labels(count, count),
        inputs=_labels(count, len(ports.sensors)),
        neurons=np.arange(count),
        mirror=_reversed_within(actuators, count - actuators),
    )


def three_layers(count: int, ports: Ports) -> Structure:
    """Connect sensory neurons to interneurons, and those to each other and to motor neurons."""
    sensors, actuators = len(ports.sensors), len(ports.actuators)
    reason = f"with {sensors} sensory and {actuators} motor neurons, and one between, it"
    _check_count(count, sensors + actuators + 1, reason)
    first_motor = count - actuators
    exists = np.zeros((count, count), bool)
    exists[sensors:first_motor, :first_motor] = True
    exists[first_motor:, sensors:first_motor] = True
    between = (f"n{i + 1}" for i in range(sensors, first_motor))
    return Structure(
        names=(*ports.sensors, *between, *ports.actuators),
        motors=list(range(first_motor, count)),
        synapses=np.where(exists, _labels(count, count), ABSENT),
        inputs=np.where(np.eye(count, sensors), FIXED, ABSENT),
        neurons=np.r_[np.zeros(sensors, int), np.arange(sensors, count)],
        sensory=sensors,
        mirror=_reversed_within(sensors, first_motor - sensors, actuators),
    )


def copies(each: int, ports: Ports) -> Structure:
    """Give each body part a copy of one circuit, joining matching neurons of neighbouring parts."""
    parts = len(ports.parts)
    if not parts:
        raise NeurolabError("brain.structure: copies are for a body of like parts, such as legs")
    sensors, actuators = len(ports.sensors) // parts, len(ports.actuators) // parts
    _check_count(each, actuators, f"each of its parts has {actuators} actuators, so each")
    synapses = np.full((parts, each, parts, each), ABSENT)
    inputs = np.full((parts, each, parts, sensors), ABSENT)
    names: list[str] = []
    for part, name in enumerate(ports.parts):
        synapses[part, :, part], inputs[part, :, part] = _labels(each, each), _labels(each, sensors)
        names += ports.actuators[part * actuators : (part + 1) * actuators]
        names += (f"{name} n{i + 1}" for i in range(actuators, each))
    directions, own = sorted({direction for _, _, direction in ports.links}), np.arange(each)
    for sender, receiver, direction in ports.links:
        synapses[receiver, own, sender, own] = each * (each + directions.index(direction)) + own
    return Structure(
        names=tuple(names),
        motors=[part * each + i for part in range(parts) for i in range(actuators)],
        synapses=synapses.reshape(parts * each, -1),
        inputs=inputs.reshape(parts * each, parts * sensors),
        neurons=np.tile(own, parts),
    )


def originals(labels: np.ndarray) -> np.ndarray:
    """Return, for each entry, the flat index of the first entry that has the same label."""
    _, firsts, which = np.unique(labels.ravel(), return_index=True, return_inverse=True)
    return firsts[which].reshape(labels.shape)


def is_free(labels: np.ndarray) -> np.ndarray:
    """Return a mask of the genes that evolution varies: the first of each group that is tied.

    Genes with the same label are tied to one value. A negative label marks a fixed or absent one.
    """
    return (labels >= 0) & (originals(labels) == np.arange(labels.size).reshape(labels.shape))


def _labels(rows: int, columns: int) -> np.ndarray:
    return np.arange(rows * columns).reshape(rows, columns)


def _reversed_within(*sizes: int) -> np.ndarray:
    groups = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
    return np.concatenate([group[::-1] for group in groups])


def _check_count(count: int, least: int, reason: str) -> None:
    if count < least:
        raise NeurolabError(f"brain.neurons: {reason} needs at least {least} neurons, not {count}")
