"""Divides an episode into phases of coasting and burning, from the thrust alone."""

from itertools import groupby

import numpy as np

PHASES = ("coast", "burn", "cut")
COAST, BURN, CUT = range(3)
_SMOOTHING = 11  # steps, so that an engine that pulses counts by its average
_LIGHTS, _DIES = 0.4, 0.2  # shares of full thrust; between them, the phase stays as it was


def phases_of(thrust: np.ndarray) -> np.ndarray:
    """Label each frame as COAST, BURN or CUT, from the engines' smoothed thrust.

    CUT is the time after the last burn, when the engines stay off.
    """
    smooth = (
        np.convolve(np.pad(thrust, _SMOOTHING // 2, "edge"), np.ones(_SMOOTHING), "valid")
        / _SMOOTHING
    )
    decided = np.flatnonzero((smooth > _LIGHTS) | (smooth < _DIES))
    if not len(decided):
        return np.full(len(thrust), COAST)
    latest = decided[(np.searchsorted(decided, np.arange(len(thrust)), "right") - 1).clip(0)]
    phases = np.where(smooth[latest] > _LIGHTS, BURN, COAST)
    if (phases == BURN).any():
        phases[np.flatnonzero(phases == BURN)[-1] + 1 :] = CUT
    return phases


def is_two_phase(phases: np.ndarray, shortest: int = 10) -> bool:
    """Return whether there are exactly two burns with a coast between, all `shortest` or longer."""
    runs = [(phase, len(list(frames))) for phase, frames in groupby(phases)]
    burns = [index for index, (phase, _) in enumerate(runs) if phase == BURN]
    return len(burns) == 2 and all(
        length >= shortest for _, length in runs[burns[0] : burns[1] + 1]
    )
