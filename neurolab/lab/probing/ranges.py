"""The default sweeps that the Probe panel offers."""

import numpy as np

from neurolab.analysis.probe import Quantity, Sweep, quantities, weight_quantities
from neurolab.brains.base import Element
from neurolab.engine.conditions import LESION_TIMING
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Replay

_COUNT = 21
_MOST_WEIGHTS = 300  # in a drop-down list
_LESION_TIME = Quantity("conditions", "lesion_time")
_NOISE = Quantity("conditions", "sensor_noise")


def offered_quantities(experiment: Experiment, selected: Element | None) -> list[Quantity]:
    """Return what the Probe panel lists. Of a large brain's weights, it has the selected one."""
    weights = weight_quantities(experiment)
    if len(weights) > _MOST_WEIGHTS:
        weights = [each for each in weights if Element("gene", each.gene) == selected]
    return quantities(experiment) + weights


def usual_sweeps(replay: Replay) -> list[Sweep]:
    """Return the quantities that a probe of this brain varies by default, with their values.

    They vary the time of a timed lesion, if there is one. Otherwise they are the world's own
    choice, or else sensor noise. A fit varies its first quantity.
    """
    experiment = replay.agent.experiment
    if experiment.conditions.has_lesion:
        return [usual_sweep(_LESION_TIME, replay)]
    if not experiment.world.ports.has_time:
        return [usual_sweep(each, replay) for each in quantities(experiment)[:1]]
    own = [Sweep.parse(text, experiment) for text in experiment.world.usual_probe]
    return own or [usual_sweep(_NOISE, replay)]


def usual_sweep(quantity: Quantity, replay: Replay) -> Sweep:
    experiment = replay.agent.experiment
    for text in experiment.world.usual_probe:
        if (sweep := Sweep.parse(text, experiment)).quantity == quantity:
            return sweep
    low, high = (float(f"{end:.3g}") for end in _usual_range(quantity, replay))
    count = min(_COUNT, int(high - low) + 1) if quantity.is_whole else _COUNT
    return Sweep.of(quantity, low, high, count if high > low else 1)


def _usual_range(quantity: Quantity, replay: Replay) -> tuple[float, float]:
    experiment, trajectory = replay.agent.experiment, replay.trajectory
    if quantity.section == "conditions" and quantity.name in LESION_TIMING:
        # Short of the end, where a lesion would come too late to be made.
        return 0.0, 0.98 * (len(trajectory) - 1) * experiment.world.ports.time_step
    if quantity == _NOISE:
        return 0.0, 0.5
    if quantity.section == "start":
        values = np.nan_to_num(trajectory[quantity.name])
        first, reach = float(values[0]), float(np.ptp(values)) or 1.0
        return first - reach, first + reach
    if quantity.section == "genome":  # through zero, to as far on the other side
        low, high = experiment.network.space.bounds(quantity.gene)
        reach = float(np.ceil(max(2 * abs(replay.agent.genes[quantity.gene]), 2.0)))
        return max(-reach, float(low)), min(reach, float(high))
    settings = getattr(experiment, quantity.section)
    allowed = next(each for each in settings.describe() if each.name == quantity.name)
    if (value := getattr(settings, quantity.name)) is None:
        return allowed.low, allowed.high
    reach = abs(value) / 2 or 2.0
    return max(value - reach, allowed.low), min(value + reach, allowed.high)
