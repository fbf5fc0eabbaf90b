"""A brain's own kernel, one step at a time, for a body that lives outside the engine."""

import struct
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from neurolab.brains.base import SEED_MASK, Network, pack_held
from neurolab.core.ports import Ports
from neurolab.jit.kernels import Indices, Matrix32, Vector32, kernel
from neurolab.jit.rows import aligned_rows, call, pointer_to, rows_of

_DOUBLE = np.dtype(float)


@kernel
def _wake(
    address: int, genes: Vector32, sizes: Indices, time_step: float, memory: Matrix32
) -> None:
    call(address, (pointer_to(genes), pointer_to(sizes), time_step, rows_of(memory)))


@kernel
def _think(
    address: int,
    genes: Vector32,
    sizes: Indices,
    held: Vector32,
    senses: Matrix32,
    memory: Matrix32,
    actions: Matrix32,
) -> None:
    rows = rows_of(senses), rows_of(memory), rows_of(actions)
    call(
        address, (pointer_to(genes), pointer_to(sizes), pointer_to(held), rows[0], rows[1], rows[2])
    )


def _checked(think: Callable[[], None], network: Network, sizes: np.ndarray) -> None:
    """Take a step, and raise any error that a user's code met in it or on waking."""
    think()
    network.check(sizes)


class BrainStepper:
    """Runs a brain one step at a time: call it with the senses to get the actions.

    `reset` begins a new episode.
    """

    def __init__(
        self,
        network: Network,
        ports: Ports,
        genes: np.ndarray,
        held: Mapping[int, float] | None = None,
    ) -> None:
        self._network, self._ports = network, ports
        self._sizes = network.sizes_for_one_call()
        self._genes = np.array(genes, np.float32).reshape(network.space.size)
        self._senses = aligned_rows(len(ports.sensors))
        self._memory = aligned_rows(network.memory_rows)
        self._actions = aligned_rows(len(ports.actuators))
        # Looked up once, since that would cost as much as the step itself.
        self._first_senses, self._first_actions = self._senses[:, 0], self._actions[:, 0]
        row = f"f{self._senses.strides[0] - self._senses.itemsize}x"  # the first lane, then a gap
        self._pack_senses = partial(
            struct.Struct(row * len(ports.sensors)).pack_into, self._senses.data.cast("B"), 0
        )
        self.hold(held)
        waking = network.wake.address, self._genes, self._sizes, ports.time_step, self._memory
        self._memory.fill(0.0)
        _wake(*waking)
        self._wake = partial(_wake.unchecked, *waking)

    @staticmethod
    def compile(network: Network) -> None:
        """Compile and cache the kernels that stepping this network needs."""
        for each in (_wake, _think, network.wake, network.think):
            _ = each.compiled

    @property
    def outputs(self) -> np.ndarray:
        """The current output of each neuron."""
        return self._memory[: len(self._network.wiring.neurons), 0]

    @property
    def memory(self) -> np.ndarray:
        """All that the brain keeps between steps."""
        return self._memory[:, 0]

    def hold(self, held: Mapping[int, float] | None) -> None:
        """Fix these neurons' outputs at the given values from the next step, and free the rest."""
        network, rows = self._network, (self._senses, self._memory, self._actions)
        pairs = pack_held(held, network)
        # Checking the arrays' types would take most of a step. `__init__` checks the network's own.
        arguments = network.think.address, self._genes, self._sizes, pairs, *rows
        self._think: Callable[[], None] = partial(_think.unchecked, *arguments)
        if network.guard:
            self._think = partial(_checked, self._think, network, self._sizes)

    def load(self, genes: np.ndarray) -> None:
        """Take another genome of the same network. Call `reset` before the next step."""
        self._genes[:] = genes

    def reset(self, key: int = 0) -> None:
        """Begin an episode. Its `key` matters only to a brain that is born with random weights."""
        self._memory.fill(0.0)
        if self._network.seed_row is not None:
            self._memory[self._network.seed_row] = key & SEED_MASK
        self._wake()

    def __call__(self, senses: np.ndarray | Sequence[float]) -> np.ndarray:
        if isinstance(senses, np.ndarray):
            self._first_senses[:] = senses
        else:
            self._pack_senses(*senses)  # NumPy takes several times as long to read a tuple
        self._think()
        return self._first_actions.astype(_DOUBLE)
