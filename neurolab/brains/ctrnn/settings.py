"""The settings of a CTRNN."""

from typing import Literal

from neurolab.brains.base import Brain
from neurolab.core.settings import MAX_NEURONS, setting
from neurolab.core.text_lists import Pairs


class CtrnnSettings(Brain):
    """The settings from which a CTRNN's structure and genome are built."""

    added_later = (
        "structure",
        "symmetric",
        "gains",
        "update",
        "weight_limit",
        "shortest_time_constant",
        "longest_time_constant",
    )

    neurons: int = setting(
        8,
        "How many neurons. Each actuator needs one of its own.",
        1,
        MAX_NEURONS,
    )

    self_weight: float = setting(
        0.0,
        "The mean first weight of a neuron on itself. Above 4, it can be a switch.",
        -20,
        20,
        rare=True,
    )

    weight_scale: float = setting(
        1.0, "Scales how weights between neurons are drawn and mutated.", 0.01, 100, rare=True
    )
    sensor_scale: float = setting(
        1.0, "Scales how weights from sensors are drawn and mutated.", 0.01, 100, rare=True
    )
    time_constant: float | None = setting(
        None, "The same for every neuron. None evolves each.", 1e-6, 1000, "s", rare=True
    )
    biases: Literal["evolved", "centred", "centred at first"] = setting(
        "evolved",
        "Centred biases follow from the weights, and keep each neuron where it is most sensitive."
        " A search may just start from such centre-crossing circuits.",
        rare=True,
        label="Biases are",
    )
    structure: Literal["full", "three-layer", "copies"] = setting(
        "full",
        "All joined to all; or sensory, inter- and motor neurons; or coupled copies of one circuit,"
        " with that many neurons for each leg.",
        rare=True,
        label="Wiring",
    )
    symmetric: Pairs = setting(
        False,
        "Pairs that mirror each other and share genes, as in: left <-> right, x <-> -x. With true,"
        " sensors, actuators and hidden neurons are each paired from the outside in.",
        rare=True,
        label="Left mirrors right",
    )
    gains: Literal["none", "sensory", "all"] = setting(
        "none",
        "Which neurons evolve a gain, which steepens their sigmoid.",
        rare=True,
        label="Evolved steepness",
    )
    update: Literal["exponential", "euler"] = setting(
        "exponential",
        "Euler's step is Beer's. It overshoots where a time constant is shorter than the step.",
        rare=True,
        label="Stepping method",
    )
    weight_limit: float | None = setting(
        None,
        "Weights and biases stay within ± this, and start anywhere there.",
        0.01,
        1e6,
        rare=True,
        label="Largest weight",
    )
    shortest_time_constant: float | None = setting(
        None,
        "With the longest, their range, in the world's unit of time.",
        1e-9,
        1e6,
        rare=True,
        label="Fastest neuron",
    )
    longest_time_constant: float | None = setting(
        None,
        "With the shortest, their range, in the world's unit of time.",
        1e-9,
        1e6,
        rare=True,
        label="Slowest neuron",
    )
