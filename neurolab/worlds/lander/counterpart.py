"""Flying a lander's brain in Gymnasium's continuous LunarLander."""

import numpy as np

from neurolab.worlds.capabilities import Controller
from neurolab.worlds.lander import physics

# Factors for the first six observations: x, y, vx, vy, angle and spin.
_TO_SI = np.array([10, 20 / 3, 5, 7.5, 1, 2.5])
_TO_SENSES = np.array(
    [
        physics.PER_METRE_ACROSS,
        physics.PER_METRE_UP,
        physics.PER_SPEED,
        physics.PER_SPEED,
        physics.PER_RADIAN,
        1,
    ]
)


class LunarLanderAdapter:
    """Adapts a brain to LunarLander for one flight, and tracks the fuel that Gymnasium lacks."""

    def __init__(self, brain: Controller, fuel_seconds: float, on_off_engine: bool) -> None:
        self._brain, self._fuel_seconds, self._on_off_engine = brain, fuel_seconds, on_off_engine
        self._fuel, self._has_touched = 1.0, False
        self._owed_burn = self._owed_steer = 0.0

    def __call__(self, observation: np.ndarray) -> np.ndarray:
        left_leg, right_leg = observation[6:8]
        self._has_touched |= bool(left_leg and right_leg)  # on one leg, it still needs its engines
        if self._has_touched:
            return np.array([-1, 0], np.float32)
        senses = np.r_[observation[:6] * _TO_SI * _TO_SENSES, self._fuel - 0.5]
        main, left, right = self._brain(senses)
        burn = min(max((main - physics.IDLE) / (1 - physics.IDLE), 0), 1)
        steer = min(max(left - right, -1), 1)
        if self._on_off_engine:
            burn = float(burn > 0.5)
        power = burn + physics.SIDE_FUEL_USE * abs(steer)
        self._fuel = max(self._fuel - power * physics.TIME_STEP / self._fuel_seconds, 0.0)
        burn, self._owed_burn = _pulse(self._owed_burn + burn)
        steer, self._owed_steer = _pulse(self._owed_steer + steer)
        return np.array([2 * burn - 1, steer], np.float32)


def _pulse(owed: float) -> tuple[float, float]:
    """Split the engine power that is demanded into what to fire now, and what to carry over.

    Gymnasium's engines have no setting under half power, so smaller demands are saved up.
    """
    given = min(max(owed, -1.0), 1.0) if abs(owed) > 0.5001 else 0.0
    return given, owed - given
