"""A plastic network's step as statements, from which code that learns is exported."""

from collections.abc import Mapping

import numpy as np

from neurolab.brains.base import holding
from neurolab.brains.plastic import steps
from neurolab.brains.plastic.steps import LARGEST_SENSE, LARGEST_WEIGHT, layout_of
from neurolab.core.listing import Assignment, Listing, zeros


def listing(
    sizes: np.ndarray,
    parts: Mapping[str, np.ndarray],
    held: Mapping[int, float],
    memory: np.ndarray,
) -> Listing:
    """Describe one step, with the same operations in the same order as the kernel."""
    neurons, sensors, actuators, learners = sizes[: steps.LEARNERS + 1].tolist()
    at, senders = layout_of.py_func(sizes), sensors + learners  # type: ignore[attr-defined]
    hidden, plasticities = learners - actuators, parts["plasticities"]
    rates = np.where(parts["weights"][:learners], plasticities * plasticities * plasticities, 0)
    statements = [
        *holding(held, "outputs"),
        Assignment(f"signals[{sensors} + i] = outputs[i]", (learners,)),
        *_learning(neurons, learners, senders, int(sizes[steps.FREEZE_STEP])),
        Assignment(
            f"signals[i] = fmin(fmax(senses[i], {-LARGEST_SENSE}), {LARGEST_SENSE})", (sensors,)
        ),
    ]
    groups = (
        ("hidden neurons", 0, hidden),
        ("actuators' neurons", hidden, learners),
        ("modulator", learners, neurons),
    )
    for name, first, end in groups:
        if end > first:
            statements += [*_updating(name, first, end - first, senders), *holding(held, "outputs")]
            statements.append(Assignment(f"signals[{sensors} + i] = outputs[i]", (learners,)))
    statements.append(
        Assignment(f"actions[i] = fused(outputs[{hidden} + i], 0.5, 0.5)", (actuators,))
    )
    working = ("outputs", "drives", "squares", "slopes", "offsets")
    return Listing(
        {"RATES": rates, "RULES": parts["rules"], "BIASES": parts["biases"]},
        {
            "weights": memory[at.weights : at.rates].copy(),
            "signals": zeros(senders),
            **{name: zeros(neurons) for name in working},
            "modulation": zeros(1),
            "age": np.zeros(1),
        },
        statements,
        activity="outputs",
    )


def _learning(neurons: int, learners: int, senders: int, freeze_step: int) -> list[Assignment]:
    modulator = f"outputs[{learners}]" if neurons > learners else "1"
    each, weight = (learners,), f"weights[{senders} * i + j]"
    changed = f"fused(RATES[i][j], fused(slopes[i], signals[j], offsets[i]), {weight})"
    return [
        Assignment(
            f"modulation[0] = {modulator} * (age[0] > 0) * (age[0] <= {freeze_step}.0)",
            comment="Learn from the last step: m * rate * (A*pre*post + B*pre + C*post + D).",
        ),
        Assignment("age[0] += 1"),
        Assignment("slopes[i] = modulation[0] * fused(RULES[i][0], outputs[i], RULES[i][1])", each),
        Assignment(
            "offsets[i] = modulation[0] * fused(RULES[i][2], outputs[i], RULES[i][3])", each
        ),
        Assignment(
            f"{weight} = fmin(fmax({changed}, {-LARGEST_WEIGHT}), {LARGEST_WEIGHT})",
            (learners, senders),
        ),
    ]


def _updating(name: str, first: int, count: int, senders: int) -> list[Assignment]:
    each, weight = (count,), f"weights[{senders} * ({first} + i) + j]"
    return [
        Assignment(f"drives[i] = BIASES[{first} + i]", each, f"Update the {name}."),
        Assignment(f"drives[i] = fused({weight}, signals[j], drives[i])", (count, senders)),
        Assignment("drives[i] = fmin(fmax(drives[i], -3), 3)", each),
        Assignment("squares[i] = drives[i] * drives[i]", each),
        Assignment("drives[i] = drives[i] * fused(squares[i], 1, 27)", each),
        Assignment(f"outputs[{first} + i] = drives[i] / fused(squares[i], 9, 27)", each),
    ]
