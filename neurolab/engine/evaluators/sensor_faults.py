"""Applying sensors' faults to sixteen episodes at once, for both of the compiled loops.

Every genome meets the same noise in an episode, and drawing it takes longer than a small brain's
step. So each thread keeps the noise of the blocks of episodes that it has played most recently.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from neurolab.engine.conditions import NOISE, is_off, standard_noise
from neurolab.jit.doubles import plus_scaled
from neurolab.jit.kernels import Cube64, IndexMatrix, Indices, Matrix64, inline
from neurolab.jit.lanes import WIDTH
from neurolab.jit.rows import Rows, pointer_to, shifted

_TABLE_BYTES = 2**23  # for each thread
_MAX_SLOTS = 64  # few enough to search at the start of every episode
# A slot's label holds the key of each lane's episode, followed by these two counters.
_STEPS_DRAWN, _LAST_USED, _LABEL_SIZE = range(WIDTH, WIDTH + 3)


class NoiseTable(NamedTuple):
    """The noise that one thread has drawn.

    Each slot holds the noise of one agent in one block of episodes, with a row for each step. A
    row is drawn when an episode first reaches its step. The last row is scratch space, which is
    drawn again at every step of an episode that is longer than the slot.
    """

    normals: Cube64  # (slots, steps that are kept + 1, sensors × lanes)
    labels: IndexMatrix  # of each slot
    slots: Indices  # the one that each agent is using


NO_NOISE = NoiseTable(np.empty((0, 0, 0)), np.empty((0, 0), np.int64), np.empty(0, np.int64))


class NoiseTables:
    """A pool of noise tables that an evaluator keeps between calls. Each thread borrows one."""

    def __init__(self, steps: int, sensors: int) -> None:
        self._steps, self._sensors = steps, sensors
        self._idle: list[NoiseTable] = []

    def take(self, agents: int = 1) -> NoiseTable:
        """Return a table that no thread is using. `agents` must be the same at every call."""
        with suppress(IndexError):
            return self._idle.pop()
        rows = _TABLE_BYTES // (8 * WIDTH * self._sensors)
        # A recording senses once more after the last step, and a slot's last row is scratch space.
        rows_each = max(min(self._steps + 2, rows // agents), 1)
        slots = max(min(rows // rows_each, _MAX_SLOTS), agents)
        return NoiseTable(
            np.empty((slots, rows_each, self._sensors * WIDTH)),
            np.zeros((slots, _LABEL_SIZE), np.int64),
            np.zeros(agents, np.int64),
        )

    def put_back(self, table: NoiseTable) -> None:
        if table is not NO_NOISE:
            self._idle.append(table)


@register_jitable(forceinline=True, _nrt=False)
def is_noisy(faults: Matrix64) -> bool:
    """Return whether one brain's sensors have noise. They all have the same amount."""
    return len(faults) > 0 and faults[0, NOISE] != 0.0


@inline
def choose_noise(table: NoiseTable, keys: Indices, block: int, agent: int) -> None:
    """Give an agent the slot that has its noise for a block, or else the least recently used.

    Args:
        keys: Each episode's key. The spare lanes of the last block take the last key.
    """
    labels, found, oldest, latest_use = table.labels, -1, 0, 0
    for slot in range(len(labels)):
        lane = 0
        while lane < WIDTH and labels[slot, lane] == _key_of(keys, block, lane, agent):
            lane += 1
        if lane == WIDTH:
            found = slot
        if labels[slot, _LAST_USED] < labels[oldest, _LAST_USED]:
            oldest = slot
        latest_use = max(latest_use, labels[slot, _LAST_USED])
    if found < 0:
        found = oldest
        labels[found, _STEPS_DRAWN] = 0
        for lane in range(WIDTH):
            labels[found, lane] = _key_of(keys, block, lane, agent)
    labels[found, _LAST_USED] = latest_use + 1
    table.slots[agent] = found


@inline
def apply_faults(
    faults: Matrix64, table: NoiseTable, agent: int, step: int, readings: Rows, senses: Rows
) -> None:
    """Write what an agent senses, given the world's readings.

    With no noise, the two must be the same rows, because only dead sensors are written. With
    noise, call `choose_noise` first, and then this at every step in turn.
    """
    if is_noisy(faults):
        first = _draw_noise(table, table.slots[agent], step, len(faults))
        for sensor in range(len(faults)):
            noise = shifted(pointer_to(table.normals), first + sensor * WIDTH)
            senses[sensor] = plus_scaled(readings[sensor], faults[sensor, NOISE], noise)
    for sensor in range(len(faults)):
        if is_off(faults, sensor, step):
            senses[sensor] = 0.0


@inline
def _key_of(keys: Indices, block: int, lane: int, agent: int) -> int:
    """Return the key of an agent's noise in one lane. Each agent has noise of its own."""
    return keys[min(block * WIDTH + lane, len(keys) - 1)] ^ agent


@inline
def _draw_noise(table: NoiseTable, slot: int, step: int, sensors: int) -> int:
    """Draw a step's noise unless the slot has it, and return where in the table it begins."""
    labels, rows = table.labels, table.normals.shape[1]
    first = (slot * rows + min(step, rows - 1)) * sensors * WIDTH
    if step >= labels[slot, _STEPS_DRAWN]:
        normals = shifted(pointer_to(table.normals), first)
        for lane in range(WIDTH):
            key = labels[slot, lane]
            for sensor in range(sensors):
                normals[sensor * WIDTH + lane] = standard_noise(key, step, sensor, sensors)
        labels[slot, _STEPS_DRAWN] = min(step + 1, rows - 1)
    return first
