"""Building the network that a brain's settings describe."""

from neurolab.brains.base import Brain, Network
from neurolab.core.ports import Ports
from neurolab.core.registry import MissingPart
from neurolab.engine.conditions import Conditions


def network_of(brain: Brain, ports: Ports, conditions: Conditions) -> Network:
    """Build a brain's network for a world's sensors and actuators, with any wiring by hand."""
    network = brain.connect(ports)
    if network.plasticity and (freeze_step := conditions.freeze_step(ports)) is not None:
        network = network.plasticity.frozen(network, freeze_step)
    if not brain.hand_wiring or isinstance(brain, MissingPart):
        return network  # a stand-in's outline already has the wiring
    from neurolab.brains.wiring.build import wired_by_hand  # few commands need it

    return wired_by_hand(network, brain, ports)
