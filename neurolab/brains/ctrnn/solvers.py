"""Kernels that integrate a CTRNN and find its equilibria, in float64, for analysis.

A circuit is one array with a row for each neuron: its incoming weights, its bias, its input, and
its step factor dt/τ. A neuron's "pull" is τ dy/dt.
"""

import math

import numpy as np

from neurolab.jit.kernels import Matrix64, Vector64, allocating_kernel, inline

BIAS, INPUT, SHARE = -3, -2, -1
_AT_REST = 1e-11
_SMALLEST_BOX = 0.01


@inline
def _sigmoid(x: float) -> float:
    return 1.0 / (1.0 + math.exp(min(-x, 700.0)))


@inline
def _pull(circuit: Matrix64, state: Vector64, outputs: Vector64, pull: Vector64) -> float:
    """Fill `pull` with W σ(y + θ) + I - y, and return its largest absolute value."""
    count, largest = len(circuit), 0.0
    for i in range(count):
        outputs[i] = _sigmoid(state[i] + circuit[i, BIAS])
    for i in range(count):
        total = circuit[i, INPUT] - state[i]
        for j in range(count):
            total += circuit[i, j] * outputs[j]
        pull[i], largest = total, max(largest, abs(total))
    return largest


@inline
def _advance(circuit: Matrix64, is_stepped: bool, state: Vector64, work: Matrix64) -> float:
    """Advance `state` in place by one Euler step if `is_stepped`, or else one Runge-Kutta step.

    Returns the largest pull before the step. `work` is scratch space with four rows.
    """
    outputs, pull, trial, total = work[0], work[1], work[2], work[3]
    largest = _pull(circuit, state, outputs, pull)
    if is_stepped:
        for i in range(len(state)):
            state[i] += circuit[i, SHARE] * pull[i]
        return largest
    total.fill(0.0)
    for weight, reach in ((1.0, 0.5), (2.0, 0.5), (2.0, 1.0)):
        for i in range(len(state)):
            total[i] += weight * pull[i]
            trial[i] = state[i] + reach * circuit[i, SHARE] * pull[i]
        _pull(circuit, trial, outputs, pull)
    for i in range(len(state)):
        state[i] += circuit[i, SHARE] * (total[i] + pull[i]) / 6.0
    return largest


@allocating_kernel
def trace(circuit: Matrix64, is_stepped: bool, path: Matrix64) -> None:
    """Fill `path` with successive states, starting from the state in its first row."""
    work = np.empty((4, len(circuit)))
    for moment in range(1, len(path)):
        for i in range(len(circuit)):
            path[moment, i] = path[moment - 1, i]
        _advance(circuit, is_stepped, path[moment], work)


@allocating_kernel
def relax(
    circuit: Matrix64, is_stepped: bool, most_steps: int, states: Matrix64, pulls: Vector64
) -> None:
    """Integrate each state until it is nearly still, and put its largest |τ dy/dt| in `pulls`."""
    work = np.empty((4, len(circuit)))
    for index in range(len(states)):
        for _ in range(most_steps):
            pulls[index] = _advance(circuit, is_stepped, states[index], work)
            if pulls[index] < 3e-4:
                break


@inline
def _gap(pair: Matrix64) -> float:
    squares = 0.0
    for i in range(pair.shape[1]):
        squares += (pair[1, i] - pair[0, i]) ** 2
    return math.sqrt(squares)


@allocating_kernel
def stretch(circuit: Matrix64, is_stepped: bool, steps: int, pair: Matrix64) -> float:
    """Advance two close states, and return the log of their divergence, by Benettin's method."""
    work, gap, total = np.empty((4, len(circuit))), _gap(pair), 0.0
    for _ in range(steps):
        for which in range(2):
            _advance(circuit, is_stepped, pair[which], work)
        growth = _gap(pair) / gap
        if growth == 0.0:
            return -math.inf
        total += math.log(growth)
        for i in range(len(circuit)):
            pair[1, i] = pair[0, i] + (pair[1, i] - pair[0, i]) / growth
    return total


@inline
def _solve(matrix: Matrix64, vector: Vector64) -> None:
    """Solve a linear system by Gaussian elimination with pivoting. `vector` gets the solution."""
    count = len(vector)
    for column in range(count):
        pivot = column
        for row in range(column + 1, count):
            if abs(matrix[row, column]) > abs(matrix[pivot, column]):
                pivot = row
        for j in range(column, count):
            matrix[column, j], matrix[pivot, j] = matrix[pivot, j], matrix[column, j]
        vector[column], vector[pivot] = vector[pivot], vector[column]
        for row in range(column + 1, count):
            factor = matrix[row, column] / matrix[column, column]
            vector[row] -= factor * vector[column]
            upper, lower = matrix[column, column:], matrix[row, column:]
            for j in range(len(upper)):
                lower[j] -= factor * upper[j]
    for row in range(count - 1, -1, -1):
        for j in range(row + 1, count):
            vector[row] -= matrix[row, j] * vector[j]
        vector[row] /= matrix[row, row]


@allocating_kernel
def newton(circuit: Matrix64, states: Matrix64, pulls: Vector64) -> None:
    """Move each state towards an equilibrium by Newton's method, and put residuals in `pulls`."""
    count = len(circuit)
    jacobian, work = np.empty((count, count)), np.empty((4, count))
    outputs, pull, move, trial = work[0], work[1], work[2], work[3]
    for index in range(len(states)):
        state = states[index]
        pulls[index] = _pull(circuit, state, outputs, pull)
        for _ in range(40):
            if pulls[index] < _AT_REST:
                break
            for i in range(count):
                move[i] = -pull[i]
                for j in range(count):
                    jacobian[i, j] = circuit[i, j] * outputs[j] * (1.0 - outputs[j]) - (i == j)
            _solve(jacobian, move)
            share, residual = 2.0, math.inf
            while share > 0.01 and not residual < pulls[index]:  # halve the move until it helps
                share /= 2.0
                for i in range(count):
                    trial[i] = state[i] + share * move[i]
                residual = (
                    _pull(circuit, trial, outputs, pull) if math.isfinite(move[0]) else math.inf
                )
            if not residual < pulls[index]:
                break
            pulls[index] = residual
            for i in range(count):
                state[i] = trial[i]


@inline
def _may_hold_a_root(circuit: Matrix64, low: Vector64, high: Vector64, work: Matrix64) -> bool:
    """Return whether the box from `low` to `high` may contain an equilibrium.

    Each term of a pull depends on one variable, so its range over the box is known exactly.
    """
    count = len(circuit)
    for i in range(count):
        work[0, i] = _sigmoid(low[i] + circuit[i, BIAS])
        work[1, i] = _sigmoid(high[i] + circuit[i, BIAS])
    for i in range(count):
        own = circuit[i, i]
        ends = own * work[0, i] - low[i], own * work[1, i] - high[i]
        least, most = min(ends[0], ends[1]), max(ends[0], ends[1])
        if own > 4.0:  # then w σ(y + θ) - y has a dip and a peak
            for side in (-0.5, 0.5):
                output = 0.5 + side * math.sqrt(1.0 - 4.0 / own)
                turn = math.log(output / (1.0 - output)) - circuit[i, BIAS]
                if low[i] < turn < high[i]:
                    least, most = min(least, own * output - turn), max(most, own * output - turn)
        for j in range(count):
            if j != i:
                ends = circuit[i, j] * work[0, j], circuit[i, j] * work[1, j]
                least, most = least + min(ends[0], ends[1]), most + max(ends[0], ends[1])
        if least + circuit[i, INPUT] > 1e-9 or most + circuit[i, INPUT] < -1e-9:
            return False
    return True


@allocating_kernel
def enclose(circuit: Matrix64, bounds: Matrix64, most_boxes: int, centres: Matrix64) -> int:
    """Bisect `bounds` repeatedly, discarding the boxes that cannot contain an equilibrium.

    Fills `centres` with the centres of the smallest remaining boxes. Returns their number, or -1 if
    the search ran out of room or of boxes.
    """
    count, found, depth = len(circuit), 0, 1
    stack, work = np.empty((64 * count + 2, 2, count)), np.empty((2, count))
    for i in range(count):
        stack[0, 0, i], stack[0, 1, i] = bounds[0, i], bounds[1, i]
    for _ in range(most_boxes):
        if depth == 0:
            return found
        depth -= 1
        if not _may_hold_a_root(circuit, stack[depth, 0], stack[depth, 1], work):
            continue
        widest, width = 0, 0.0
        for i in range(count):
            if stack[depth, 1, i] - stack[depth, 0, i] > width:
                widest, width = i, stack[depth, 1, i] - stack[depth, 0, i]
        if found == len(centres) or depth + 2 > len(stack):
            return -1
        for i in range(count):
            stack[depth + 1, 0, i], stack[depth + 1, 1, i] = stack[depth, 0, i], stack[depth, 1, i]
            centres[found, i] = (stack[depth, 0, i] + stack[depth, 1, i]) / 2.0
        if width < _SMALLEST_BOX:
            found += 1
        else:
            stack[depth, 1, widest] = stack[depth + 1, 0, widest] = centres[found, widest]
            depth += 2
    return -1
