"""The few settings that the Experiment panel shows as sliders, and the values that they offer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from neurolab.core.settings import Description
from neurolab.engine.experiment import Experiment
from neurolab.files.bundled import sliders_of_world
from neurolab.files.preset import MOST_SLIDERS, Preset

_ROUND_NUMBERS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)  # ten steps to a factor of ten
# These settings only say how long scoring takes, so they are the last resort for a slider.
_LENGTHS = ("world.episodes", "world.steps")


@dataclass(frozen=True)
class Slider:
    """A numeric setting, and the round values at which its slider stops."""

    key: str  # such as "world.gravity"
    described: Description
    value: float
    stops: tuple[float, ...]  # in rising order; `value` is one of them


def sliders_for(preset: Preset, opened: Experiment, first: Sequence[str] = ()) -> list[Slider]:
    """Return the sliders that a preset names, or else the usual ones for its world.

    A name that no longer applies, as after a change of search, gives way to another setting. The
    stops are spread around the values in `opened`, so that they stay put while a slider is used.
    The settings in `first`, which an assignment frees, come before the preset's.
    """
    experiment = preset.experiment
    numbers, first_numbers = _numbers_of(experiment), _numbers_of(opened)
    common = [key for key, (described, _) in numbers.items() if not described.rare]
    search = [key for key in common if key.startswith("optimizer.")]
    world = [key for key in common if key.startswith("world.") and key not in _LENGTHS]
    named = preset.sliders or sliders_of_world(experiment.world.kind)
    keys = dict.fromkeys(
        [
            *(key for key in first if key != "run.seed"),
            *named,
            *search[:1],
            *world,
            *search,
            *_LENGTHS,
        ]
    )
    sliders = []
    for key in [key for key in keys if key in numbers][:MOST_SLIDERS]:
        described, value = numbers[key]
        centre = first_numbers.get(key, numbers[key])[1]
        stops = {value, centre, *_stops_around(centre, described)}
        sliders.append(Slider(key, described, value, tuple(sorted(stops))))
    return sliders


def _numbers_of(experiment: Experiment) -> dict[str, tuple[Description, float]]:
    """Return each setting that holds a number, under its key."""
    return {
        f"{section}.{described.name}": (described, value)
        for section, settings in experiment.sections().items()
        for described in settings.describe()
        if described.type in (int, float)
        and (value := getattr(settings, described.name)) is not None
    }


def _stops_around(centre: float, described: Description) -> set[float]:
    """Return evenly spaced stops, or ones in equal ratios if the bounds are far from `centre`."""
    reach = 10 * (abs(centre) or 1)
    low = -reach if described.low is None else described.low
    high = reach if described.high is None else described.high
    if centre > 0 and (high > reach or described.high is None):
        power = math.floor(math.log10(centre))
        stops = [each * 10.0**at for at in range(power - 1, power + 2) for each in _ROUND_NUMBERS]
        low, high = max(low, centre / 10), reach
    else:
        if high - low > 20 * reach:
            low, high = max(low, -reach), min(high, reach)
        step = 10.0 ** math.floor(math.log10((high - low) / 15)) if high > low else 1.0
        stops = [step * at for at in range(math.ceil(low / step), math.floor(high / step) + 1)]
    rounded = {round(stop) if described.type is int else float(f"{stop:.6g}") for stop in stops}
    return {stop for stop in rounded if low <= stop <= high}
