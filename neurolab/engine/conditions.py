"""Conditions: what is done to a brain, its sensors and its world's state during an episode."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import field_validator

from neurolab.core.errors import NeurolabError, located, suggestion
from neurolab.core.ports import Ports
from neurolab.core.seeding import normal_at, uniform_at
from neurolab.core.settings import Settings, setting
from neurolab.core.state_changes import StateChange, parse_changes
from neurolab.jit.kernels import Matrix64, Vector64, inline, kernel
from neurolab.worlds.base import World

LESIONS = ("lesion_neurons", "lesion_sensors", "lesion_state")
LESION_TIMING = ("lesion_time", "lesion_duration")
FREEZING = ("learning", "freeze_time")
_OFF_FROM, _OFF_UNTIL, NOISE, FAULT_COLUMNS = range(4)
NEVER = 2**62  # a step that no episode reaches


class Conditions(Settings):
    """Settings that disturb an episode: dead or noisy sensors, another start, a timed lesion.

    They apply to any world that runs over time. All are off by default.
    """

    added_later = (
        "sensors_off",
        "sensor_noise",
        "start_state",
        *LESIONS,
        *LESION_TIMING,
        *FREEZING,
    )

    sensors_off: str = setting("", "Sensors that always read 0, by name, with commas between.")
    sensor_noise: float = setting(
        0.0, "The standard deviation of the noise that each reading gets at each step.", 0, 100
    )
    start_state: str = setting(
        "", "Changes to every episode's first state, such as: x = 2, y = 5.", rare=True
    )
    lesion_neurons: str = setting(
        "", "Neurons that fall silent at the lesion time, by name.", rare=True
    )
    lesion_sensors: str = setting(
        "", "Sensors that read 0 from the lesion time, by name.", rare=True
    )
    lesion_state: str = setting(
        "", "Changes to the state at the lesion time, such as: vx = vx + 2.", rare=True
    )
    lesion_time: float = setting(
        0.0, "When the lesions are made, in the world's own time.", 0, 1e9, rare=True
    )
    lesion_duration: float | None = setting(
        None,
        "How long the neurons stay silent and the sensors stay cut. By default, to the end.",
        0,
        1e9,
        rare=True,
    )
    learning: bool = setting(
        True,
        "Whether a plastic brain's weights may change. If not, they are frozen from birth, or from"
        " the freeze time if there is one.",
        rare=True,
    )
    freeze_time: float | None = setting(
        None, "When a plastic brain stops learning, in the world's own time.", 0, 1e9, rare=True
    )

    @field_validator("sensors_off", "lesion_neurons", "lesion_sensors", mode="before")
    @classmethod
    def _tidy(cls, names: Any) -> Any:
        if isinstance(names, str | None):
            names = (names or "").split(",")
        if isinstance(names, list | tuple) and all(isinstance(name, str) for name in names):
            return ", ".join(dict.fromkeys(name.strip() for name in names if name.strip()))
        return names

    @property
    def are_on(self) -> bool:
        return bool(self.table())

    @property
    def has_lesion(self) -> bool:
        return any(getattr(self, name) for name in LESIONS)

    @property
    def brain_handicaps(self) -> list[str]:
        """Phrases that name the handicaps set on the brain: sensors off, and a timed lesion."""
        handicaps = ["which sensors are switched off"] if self.sensors_off else []
        if self.lesion_neurons or self.lesion_sensors:
            handicaps.append("its timed lesion")
        return handicaps

    def with_brain_lesion_of(self, other: "Conditions") -> "Conditions":
        """Return these conditions with the timed lesion of neurons and sensors from `other`.

        There is only one lesion time, so two different lesions raise NeurolabError.
        """
        if not (other.lesion_neurons or other.lesion_sensors):
            return self
        names = {"lesion_neurons", "lesion_sensors", *LESION_TIMING}
        both = self.model_copy(update=other.model_dump(include=names))
        if self.has_lesion and both != self:
            raise NeurolabError("has a timed lesion of its own, and the rules have another")
        return both

    def describe_lesion(self) -> str:
        """Describe the lesion without its moment, as in "n2 silenced"."""
        lasting = "" if self.lesion_duration is None else f" for a time of {self.lesion_duration:g}"
        parts = (
            self.lesion_neurons and f"{self.lesion_neurons} silenced{lasting}",
            self.lesion_sensors and f"{self.lesion_sensors} cut{lasting}",
            self.lesion_state,
        )
        return " and ".join(filter(None, parts))

    def check(self, ports: Ports, neurons: Sequence[str]) -> None:
        if self.are_on and not ports.has_time:
            raise NeurolabError(
                "conditions: a table has no sensors to disturb. Choose its columns with --input."
            )
        self.faults(ports)
        self.silenced(neurons)

    def switched_off(self, ports: Ports) -> list[int]:
        """Return the indices of the sensors that always read 0."""
        return self._places("sensors_off", "sensor", ports.sensors)

    def cut(self, ports: Ports) -> list[int]:
        """Return the indices of the sensors that the timed lesion disables, so that they read 0."""
        return self._places("lesion_sensors", "sensor", ports.sensors)

    def silenced(self, neurons: Sequence[str]) -> dict[int, float]:
        """Return the neurons that the lesion silences, each mapped to its held output of 0."""
        return dict.fromkeys(self._places("lesion_neurons", "neuron", neurons), 0.0)

    def lesion_step(self, ports: Ports) -> int:
        return round(self.lesion_time / ports.time_step) if self.lesion_time else 0

    def recovery_step(self, ports: Ports) -> int:
        """Return the step from which lesioned neurons and sensors work again, or NEVER."""
        if self.lesion_duration is None:
            return NEVER
        return min(self.lesion_step(ports) + round(self.lesion_duration / ports.time_step), NEVER)

    def freeze_step(self, ports: Ports) -> int | None:
        """Return the step from which a plastic brain's weights stay as they are, or None."""
        if self.freeze_time is None:
            return None if self.learning else 0
        return round(self.freeze_time / ports.time_step)

    def state_changes(self, world: World) -> list[tuple[int, StateChange]]:
        """Return each change to the world's state, with the step before which it is made."""
        found = []
        for key, step in (("start_state", 0), ("lesion_state", self.lesion_step(world.ports))):
            with located(f"conditions.{key}"):
                changes = parse_changes(getattr(self, key))
                for change in changes:
                    world.check_changeable(change.name)
            found += [(step, change) for change in changes]
        return found

    def faults(self, ports: Ports) -> np.ndarray:
        """Return a row for each sensor: the steps between which it reads 0, and its noise.

        There are no rows if no sensor is switched off, lesioned or noisy.
        """
        if not (self.sensors_off or self.sensor_noise or self.lesion_sensors):
            return np.zeros((0, FAULT_COLUMNS))
        faults = np.tile([np.inf, np.inf, self.sensor_noise], (len(ports.sensors), 1))
        faults[self.cut(ports), _OFF_FROM] = self.lesion_step(ports)
        faults[self.cut(ports), _OFF_UNTIL] = self.recovery_step(ports)
        faults[self.switched_off(ports), :NOISE] = 0.0, np.inf
        return faults

    def _places(self, key: str, noun: str, names: Sequence[str]) -> list[int]:
        """Return the indices of the names in setting `key`.

        "all" means all, unless it is a name.
        """
        places = {"all": list(range(len(names)))}
        places |= {name.lower(): [place] for place, name in enumerate(names)}
        places |= {name: [place] for place, name in enumerate(names)}
        found = []
        for name in filter(None, getattr(self, key).split(", ")):
            if (some := places.get(name, places.get(name.lower()))) is None:
                raise NeurolabError(
                    f"conditions.{key}: there is no {noun} {name!r:.40}. {suggestion(name, names)}"
                )
            found += some
        return found


@inline
def is_off(faults: Matrix64, sensor: int, step: int) -> bool:
    return faults[sensor, _OFF_FROM] <= step < faults[sensor, _OFF_UNTIL]


@inline
def standard_noise(key: int, step: int, sensor: int, sensors: int) -> float:
    """Return one reading's noise, for a standard deviation of 1, given its episode's key."""
    return normal_at(uniform_at(key, step * sensors + sensor))


@kernel
def _disturb(readings: Vector64, faults: Matrix64, key: int, step: int) -> None:
    for sensor in range(len(faults)):
        if is_off(faults, sensor, step):
            readings[sensor] = 0.0
        elif faults[sensor, NOISE]:
            noise = standard_noise(key, step, sensor, len(faults))
            readings[sensor] += faults[sensor, NOISE] * noise


def disturbed(readings: ArrayLike, faults: np.ndarray, key: int, step: int) -> np.ndarray:
    """Apply the sensors' faults to one step's readings, for a world that is stepped from Python."""
    senses = np.array(readings, np.float64).reshape(len(faults))
    _disturb(senses, faults, key, step)
    return senses
