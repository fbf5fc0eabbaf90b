"""The settings, genome and wiring of a network that learns."""

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from neurolab.brains.base import NO_GENE, Brain, Network, Plasticity, Wiring
from neurolab.brains.plastic.dynamics import FrozenRule
from neurolab.brains.plastic.listing import listing
from neurolab.brains.plastic.steps import (
    FREEZE_STEP,
    LARGEST_WEIGHT,
    RULE_TERMS,
    layout_of,
    think,
    wake,
)
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import GeneSpace, Part
from neurolab.core.ports import Ports
from neurolab.core.settings import MAX_NEURONS, setting

_NEVER = 2**40  # a step that no life reaches
_RANDOM_WEIGHT = 0.1  # the largest weight of a brain that is born at random
_LARGEST_PLASTICITY = 5.0
_TERMS = ("A", "B", "C", "D")


class Plastic(Brain):
    """A recurrent network whose weights change as it lives, by a rule that evolves.

    Each step adds m · rate · (A·pre·post + B·pre + C·post + D) to a weight, where m is the
    modulator's output. A synapse whose weight gene is 0 does not exist, and never learns.
    """

    kind = "plastic"
    title = "Learning (plastic)"

    neurons: int = setting(
        4,
        "How many neurons, not counting the modulator. Each actuator needs one of its own.",
        1,
        MAX_NEURONS - 1,
    )
    modulated: bool = setting(
        True,
        "Add a neuron that says when to learn, and which way. Without it, every step teaches.",
        label="Has a modulator",
    )
    birth_weights: Literal["genes", "random"] = setting(
        "genes",
        "Weights start from their genes, or are drawn within ±0.1 for each life, so that only the"
        " way of learning is inherited.",
        label="Weights at birth",
    )
    plasticity_scale: float = setting(
        0.5,
        "Scales how each synapse's plasticity is drawn and mutated. Its cube is the learning rate.",
        0.001,
        _LARGEST_PLASTICITY,
        rare=True,
    )

    def connect(self, ports: Ports) -> Network:
        if not ports.has_time:
            raise NeurolabError(
                "brain.kind: a plastic brain learns over time, so it cannot fit data. Use layered."
            )
        sensors, actuators, learners = len(ports.sensors), len(ports.actuators), self.neurons
        if learners < actuators:
            raise NeurolabError(
                f"brain.neurons: this world has {actuators} actuators, so it needs at least"
                f" {actuators} neurons, not {learners}"
            )
        count, is_random = learners + self.modulated, self.birth_weights == "random"
        sizes = np.array([count, sensors, actuators, learners, is_random, _NEVER], np.int64)
        space, at = self._space(sensors + learners), layout_of.py_func(sizes)  # type: ignore[attr-defined]
        wiring = self._wiring(space, ports)
        weight_rows = np.where(wiring.weights == NO_GENE, at.zero, at.weights + wiring.weights)
        return Network(
            space,
            wiring,
            wake,
            think,
            sizes,
            memory_rows=int(at.end),
            rule=partial(FrozenRule, actuators),
            listing=partial(listing, sizes),
            runs_across_genomes=True,
            channels={"weights": weight_rows},
            plasticity=Plasticity(LARGEST_WEIGHT, partial(_rates, wiring), _frozen),
            seed_row=int(at.seed) if is_random else None,
            has_signed_outputs=True,
        )

    def with_room_for(self, ports: Ports) -> Brain:
        return self.changed(neurons=max(self.neurons, len(ports.actuators)))

    def _space(self, senders: int) -> GeneSpace:
        learners, count = self.neurons, self.neurons + self.modulated
        # A weight that is drawn at birth has a gene only to give its range, and to be cut.
        is_drawn = (np.arange(count)[:, None] < learners) & (self.birth_weights == "random")
        limit, scale = LARGEST_WEIGHT, self.plasticity_scale
        return GeneSpace(
            Part(
                "weights", (count, senders), low=-limit, high=limit,
                centre=_RANDOM_WEIGHT * is_drawn, spread=0.5 * ~is_drawn, step=1.0 * ~is_drawn,
            ),
            Part(
                "plasticities", (learners, senders), low=-_LARGEST_PLASTICITY,
                high=_LARGEST_PLASTICITY, spread=scale / 2, step=scale,
            ),
            Part("rules", (learners, RULE_TERMS), low=-1, high=1, spread=0.5),
            Part("biases", (count,), low=-limit, high=limit, spread=0.5),
        )  # fmt: skip

    def _wiring(self, space: GeneSpace, ports: Ports) -> Wiring:
        genes, sensors, extra = space.indices, len(ports.sensors), int(self.modulated)
        hidden = [f"n{i + 1}" for i in range(self.neurons - len(ports.actuators))]
        weights = np.pad(genes["weights"], ((0, 0), (0, extra)), constant_values=NO_GENE)
        rules = np.pad(genes["rules"], ((0, extra), (0, 0)), constant_values=NO_GENE)
        plasticities = np.pad(genes["plasticities"], (0, extra), constant_values=NO_GENE)
        return Wiring(
            neurons=(*hidden, *ports.actuators, *["modulator"] * extra),
            synapses=weights[:, sensors:],
            inputs=weights[:, :sensors],
            properties={"bias": genes["biases"], **dict(zip(_TERMS, rules.T, strict=True))},
            synapse_properties={"plasticity": plasticities},
            modulators=(self.neurons,) * extra,
        )


def _rates(wiring: Wiring, genome: np.ndarray) -> np.ndarray:
    """Return each synapse's learning rate, with 0 where there is no synapse or it is fixed."""
    genes = wiring.synapse_properties["plasticity"]
    plasticity = np.where((genes != NO_GENE) & (genome[wiring.weights] != 0), genome[genes], 0)
    return np.asarray(plasticity * plasticity * plasticity)


def _frozen(network: Network, step: int) -> Network:
    sizes = network.sizes.copy()
    sizes[FREEZE_STEP] = step
    return replace(network, sizes=sizes, listing=partial(listing, sizes))
