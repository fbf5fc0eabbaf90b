"""Random numbers as a pure function of (seed, purpose, generation).

Saved runs are recomputed from their seeds, and NumPy does not promise its streams from one release
to the next, so the generator (SplitMix64) lives here.
"""

import hashlib
from statistics import NormalDist
from typing import Any

import numpy as np
from numba.extending import register_jitable

from neurolab.jit.kernels import SignedBytes, Vector32, Vector64, inline, kernel
from neurolab.jit.rows import Integers, two_integers

MAX_SEED = 2**31 - 1
_TABLE_BITS = 12  # the tables of quantiles have 2**12 spans
_FRACTION_BITS = 53 - _TABLE_BITS  # the remaining bits of a uniform number
# Rounding to float32 hides the last bits, in which systems differ.
_EXPONENTIAL_QUANTILES = (-np.log1p(-np.arange(4097) / 4096.5)).astype(np.float32)
NORMAL_QUANTILES = np.array(
    [NormalDist().inv_cdf((i + 0.5) / 4097) for i in range(4097)], np.float32
)
Stream = Integers  # a key and a position, which each draw moves on


def key_for(seed: int, purpose: str, generation: int = 0) -> int:
    digest = hashlib.blake2b(f"{seed} {purpose} {generation}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)


@inline
def uniform_at(key: int, position: int) -> float:
    """Return the random number in [0, 1) at `position` in the sequence that `key` seeds."""
    return float(np.int64(_bits_at(key, position) >> np.uint64(11))) * 2.0**-53


@inline
def _bits_at(key: int, position: int) -> np.uint64:
    bits = np.uint64(key) + np.uint64(position + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def uniform_at_python(key: int, position: int) -> float:
    """Return the same number as `uniform_at`, for code that is not compiled."""
    mask = 2**64 - 1
    bits = (key + (position + 1) * 0x9E3779B97F4A7C15) & mask
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & mask
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & mask
    return ((bits ^ (bits >> 31)) >> 11) * 2.0**-53


@register_jitable
def normal_at(share: float) -> float:
    """Return the standard normal quantile of a probability, cut off at ±3.7."""
    place = share * (len(NORMAL_QUANTILES) - 1)
    index = np.uint32(place)
    return _between(NORMAL_QUANTILES, index, place - index)


@register_jitable(forceinline=True, _nrt=False)
def _between(table: Vector32, index: np.unsignedinteger, fraction: float) -> float:
    """Interpolate between two entries of a table of quantiles.

    A table is ten times as quick as an exact method, and needs no log. The index is unsigned, so
    that indexing need not allow for a count from the end.
    """
    below, above = np.float64(table[index]), np.float64(table[index + np.uint32(1)])
    return float(below + fraction * (above - below))


@register_jitable(inline="always")  # the stream must live on the caller's stack
def open_stream(key: int, branch: int) -> Stream:
    """Start a stream of random numbers. Each branch of a key gives a separate stream."""
    stream = two_integers()
    stream[0], stream[1] = key, branch << 40
    return stream


@inline
def next_uniform(stream: Stream) -> float:
    stream[1] += 1
    return uniform_at(stream[0], stream[1])


@inline
def next_below(stream: Stream, count: int) -> int:
    return int(next_uniform(stream) * count)


@inline
def next_normal(stream: Stream) -> float:
    """Draw a standard normal number, cut off at ±3.7."""
    return _next_quantile(NORMAL_QUANTILES, stream)


@inline
def next_geometric(stream: Stream, scale: float, known: SignedBytes) -> Any:
    """Draw the whole part of an exponential variable, cut off at 9 times its scale.

    The result is unsigned, and so quicker to index by. `known` is `known_whole_parts(scale)`.
    """
    whole = known[_bits_at(stream[0], stream[1] + 1) >> np.uint64(64 - _TABLE_BITS)]
    if whole < 0:
        return np.uint64(int(scale * _next_quantile(_EXPONENTIAL_QUANTILES, stream)))
    stream[1] += 1
    return np.uint64(whole)


def known_whole_parts(scale: float) -> np.ndarray:
    """Return a lookup table that gives most draws of `next_geometric` without interpolating.

    It has an entry for each interval between two tabulated quantiles. The entry is -1 if the draw
    varies within that interval, or is too large for int8.
    """
    whole = np.floor(scale * _EXPONENTIAL_QUANTILES.astype(float))
    is_known = (whole[:-1] == whole[1:]) & (whole[1:] < 128)
    return np.where(is_known, whole[1:], -1).astype(np.int8)


@inline
def _next_quantile(table: Vector32, stream: Stream) -> float:
    """Draw from the distribution whose quantiles are in `table`.

    The top bits of a uniform number choose a span of the table, and the rest a place in that span.
    """
    stream[1] += 1
    bits = _bits_at(stream[0], stream[1])
    rest = bits << np.uint64(_TABLE_BITS) >> np.uint64(64 - _FRACTION_BITS)
    fraction = np.int64(rest) / 2**_FRACTION_BITS
    return _between(table, bits >> np.uint64(64 - _TABLE_BITS), fraction)


@kernel
def _fill_uniform(key: int, out: Vector64) -> None:
    for position in range(len(out)):
        out[position] = uniform_at(key, position)


def uniform(key: int, *shape: int) -> np.ndarray:
    """Return random numbers in [0, 1). Asking for more rows leaves the earlier rows the same."""
    out = np.empty(shape)
    _fill_uniform(key, out.reshape(-1))
    return out


@kernel
def _fill_normal(key: int, out: Vector64) -> None:
    stream = open_stream(key, 0)
    for position in range(len(out)):
        out[position] = next_normal(stream)


def normal(key: int, *shape: int) -> np.ndarray:
    out = np.empty(shape)
    _fill_normal(key, out.reshape(-1))
    return out
