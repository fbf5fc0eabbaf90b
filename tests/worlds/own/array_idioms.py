"""Idioms that test the compiler's shortcuts for arrays: updates in place, and known shapes."""

import numpy as np


def an_array_is_updated_from_itself(x):
    row, table = np.array([x, 2.0, 5.0]), np.array([[x, 1.0], [3.0, 4.0]])
    row += row[::-1]
    row[1:] *= row[:-1]
    table -= table[0]
    table += table.T
    return row[0], row[1], row[2], table[0, 0], table[0, 1], table[1, 0], table[1, 1]


def arrays_of_several_shapes_share_a_place(x):
    row = np.array([x, 2.0, 5.0, 7.0])
    chosen = row[1::2] if x > 0.5 else row
    rows, grown = [row, np.ones(2), row[::-1]], np.zeros(1)
    for turn in range(int(x * 5)):
        grown = np.append(grown, turn) + x
    picked = rows[int(x * 3)]
    return len(chosen), chosen[1], len(picked), picked[0], len(grown), grown.sum()
