"""The sensors and actuators through which a brain meets a world."""

from dataclasses import dataclass

UNITLESS = "time units"  # for a model whose time has no physical unit, as in Beer's


@dataclass(frozen=True)
class Ports:
    """The names and properties of a world's sensors and actuators, and its time step."""

    sensors: tuple[str, ...]
    actuators: tuple[str, ...]
    time_step: float  # in `time_unit`
    unsigned: tuple[str, ...] = ()  # sensors that are never negative
    is_continuous: bool = False  # no body takes steps: `time_step` only samples the traces
    has_time: bool = True  # False where every episode is a single question, as with data
    are_classes: bool = False  # the actuators are the chances of classes, which sum to 1
    # For a body of like parts, such as legs, among which the ports are shared out in order.
    parts: tuple[str, ...] = ()
    links: tuple[tuple[int, int, str], ...] = ()  # from a part, to a neighbour, in a direction
    time_unit: str = "s"


def numbered(letter: str, count: int) -> tuple[str, ...]:
    """Return names such as x1, x2 and x3, or just x if there is only one."""
    return (letter,) if count == 1 else tuple(f"{letter}{i + 1}" for i in range(count))
