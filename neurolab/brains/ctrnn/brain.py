"""Beer's continuous-time recurrent network: τ dy/dt = -y + W σ(g (y + θ)) + S · senses."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from neurolab.brains.base import NO_GENE, Brain, Network, SparseKernels, Wiring
from neurolab.brains.ctrnn.dynamics import CtrnnRule
from neurolab.brains.ctrnn.genome import gene_space
from neurolab.brains.ctrnn.settings import CtrnnSettings
from neurolab.brains.ctrnn.steps import (
    listing,
    sizes_for,
    think,
    think_listed,
    think_sparse,
    wake,
    wake_sparse,
)
from neurolab.brains.ctrnn.structure import (
    ABSENT,
    FIXED,
    Structure,
    copies,
    fully_connected,
    three_layers,
)
from neurolab.core.errors import NeurolabError
from neurolab.core.ports import Ports
from neurolab.core.settings import MAX_NEURONS
from neurolab.jit.sparse_tiles import rows_for_tiles

_STRUCTURES = {"full": fully_connected, "three-layer": three_layers, "copies": copies}


class Ctrnn(CtrnnSettings):
    """A continuous-time recurrent network, whose leaky neurons have biases and time constants."""

    kind = "ctrnn"
    title = "With memory (CTRNN)"

    def connect(self, ports: Ports) -> Network:
        if not ports.has_time:
            raise NeurolabError(
                "brain.kind: a CTRNN acts over time, so it cannot fit data. Use layered."
            )
        structure = self._structure(ports)
        space = gene_space(self, structure, ports)
        genes = space.indices
        synapses = np.where(structure.synapses == ABSENT, NO_GENE, genes["weights"])
        inputs = np.where(structure.inputs == ABSENT, NO_GENE, genes["sensor_weights"])
        properties = {"bias": genes["biases"], "τ": genes["time_constants"]}
        if has_gains := "gains" in genes:
            properties["gain"] = genes["gains"]
        is_euler, is_dense = self.update == "euler", self.structure == "full" and not has_gains
        extra_rows = rows_for_tiles(*synapses.shape)
        sparse = SparseKernels(wake_sparse, think_sparse, extra_rows, synapses.ravel())
        return Network(
            space,
            Wiring(structure.names, synapses, inputs, properties),
            wake,
            think if is_dense else think_listed,
            sizes_for(synapses, inputs, structure.motors, is_euler, has_gains),
            memory_rows=4 * len(structure.names),
            rule=partial(CtrnnRule, ports, structure.motors, is_euler),
            listing=partial(listing, structure.motors),
            runs_across_genomes=True,
            sparse=sparse if is_dense else None,
        )

    def with_room_for(self, ports: Ports) -> Brain:
        return self.changed(neurons=max(self.neurons, len(ports.actuators)))

    def import_circuit(
        self, other: Brain, parts: Mapping[str, np.ndarray], ports: Ports
    ) -> tuple[Brain, dict[str, np.ndarray]]:
        """Return settings and genes that hold another CTRNN's circuit.

        The neurons keep their order. The ranges of weights and time constants widen to fit.
        """
        if not isinstance(other, Ctrnn):
            return super().import_circuit(other, parts, ports)
        count, gains = len(parts["biases"]), parts.get("gains", np.ones(1))
        circuits = max(len(ports.parts), 1) if self.structure == "copies" else 1
        if count % circuits:
            raise NeurolabError(f"its {count} neurons cannot be shared among {circuits} parts")
        shortest = parts["time_constants"].min()
        if self.update == "euler" and shortest < ports.time_step / 2:
            raise NeurolabError(
                f"its time constant of {shortest:g} is under half the world's step,"
                f" {ports.time_step:g}, so Euler's step would blow up. Try a smaller"
                " world.time_step, or --set brain.update=exponential."
            )
        taken = self.changed(neurons=count // circuits, time_constant=None)
        structure = taken._structure(ports)
        if len(extra := np.argwhere((structure.synapses == ABSENT) & (parts["weights"] != 0))):
            raise NeurolabError(
                f"its neuron {extra[0, 1] + 1} feeds neuron {extra[0, 0] + 1}, which a"
                f" {self.structure} brain has no synapse for. Try --set brain.structure=full."
            )
        if (gains != 1).any():
            are_sensory = structure.sensory and (gains[structure.sensory :] == 1).all()
            taken = taken.changed(gains="sensory" if are_sensory else "all")
        new = dict(parts) | {"sensor_weights": (structure.inputs == FIXED).astype(float)}
        if taken.gains != "none":
            new["gains"] = np.broadcast_to(gains, count)
        elif "gains" in new:
            del new["gains"]
        return taken._widened_for(new), new

    def _widened_for(self, parts: Mapping[str, np.ndarray]) -> "Ctrnn":
        changes = {}
        if self.weight_limit:
            largest = max(abs(parts[name]).max() for name in ("weights", "biases"))
            changes["weight_limit"] = max(self.weight_limit, float(largest))
        shortest, longest = self.shortest_time_constant, self.longest_time_constant
        if shortest and longest:
            taus = [*parts["time_constants"].tolist(), shortest, longest]
            changes |= {"shortest_time_constant": min(taus), "longest_time_constant": max(taus)}
        return self.changed(**changes)

    def _structure(self, ports: Ports) -> Structure:
        if self.structure == "copies" and self.neurons * len(ports.parts) > MAX_NEURONS:
            raise NeurolabError(
                f"brain.neurons: its copies come to more than {MAX_NEURONS} neurons"
            )
        structure = _STRUCTURES[self.structure](self.neurons, ports)
        if self.gains == "sensory" and not structure.sensory:
            raise NeurolabError("brain.gains: only the three-layer structure has sensory neurons")
        return structure.mirrored() if self.symmetric is True else structure
