"""Mirrored sampling, in which each random step is also tried in the opposite direction."""

import numpy as np

from neurolab.core.seeding import normal


def mirrored_normal(key: int, rows: int, columns: int) -> np.ndarray:
    """Return standard normal numbers in which row 2i + 1 is the negative of row 2i.

    If the number of rows is odd, the last has no partner.
    """
    noise = np.empty((rows, columns))
    noise[0::2] = normal(key, (rows + 1) // 2, columns)
    np.negative(noise[0 : rows - 1 : 2], out=noise[1::2])
    return noise
