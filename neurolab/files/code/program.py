"""What an exported brain computes, whatever the language."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import accumulate
from textwrap import fill
from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.listing import Adapter, Assignment, Listing, zeros
from neurolab.engine.stepper import BrainStepper
from neurolab.files.code.categories import category_codes
from neurolab.files.preset import Preset
from neurolab.worlds.capabilities import HasSpaces
from neurolab.worlds.curve import TableWorld
from neurolab.worlds.curve.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Program:
    """A brain described for export as source code, in a form that suits any language.

    It holds the steps that compute `results` from `inputs`. Its title and the names of its inputs
    and outputs come from users, so generated code must quote them.
    """

    title: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    guide: tuple[str, ...]  # lines for the opening comment
    listing: Listing
    time_step: float = 0.0  # 0 where there is no time, or the environment keeps its own
    # For an input's place, each of its categories and the number that stands for it.
    categories: dict[int, dict[str, float]] = field(default_factory=dict)
    adapter: Adapter | None = None  # where it takes observations and gives actions

    @classmethod
    def of(cls, preset: Preset, env: Any = None) -> "Program":
        """Describe a preset's brain. `env` is its Gymnasium environment, if no ID names that."""
        world, brain = preset.experiment.world, _brain(preset)
        if env is not None or HasSpaces.of(world):
            return cls._of_policy(preset.title, HasSpaces.require(world).code_adapter(env), brain)
        if isinstance(world, TableWorld):
            return cls._of_fit(preset.title, world.data, brain)
        ports = world.ports
        if ports.actuators:
            outputs, source = ports.actuators, "actions"
            gives = "and gives the actuators named in OUTPUTS."
        elif brain.activity:
            outputs, source = preset.experiment.network.wiring.neurons, brain.activity
            gives = "and gives each neuron's output. On the bench, the first sensor always reads 1."
        else:
            raise NeurolabError("this brain has no actuators, so its code would give nothing")
        guide = (
            "Reset it before an episode, and then step it once every TIME_STEP seconds.",
            "It takes the sensors named in INPUTS, scaled as the laboratory's traces show them,",
            gives,
        )
        reading = Listing(steps=[Assignment("senses[i] = inputs[i]", (len(ports.sensors),))])
        acting = Listing(steps=[Assignment(f"results[i] = {source}[i]", (len(outputs),))])
        listing = reading + brain + acting
        return cls(preset.title, ports.sensors, outputs, guide, listing, ports.time_step)

    @classmethod
    def _of_policy(cls, title: str, adapter: Adapter, brain: Listing) -> "Program":
        guide = (
            "Reset it before an episode, and then step it once for each step of the environment.",
            "It takes the observation just as the environment gives it, and gives the action just",
            "as the environment takes it. In C, each of them is flattened to an array of numbers.",
        )
        listing = adapter.reading + brain + adapter.acting
        return cls(title, adapter.inputs, adapter.outputs, guide, listing, adapter=adapter)

    @classmethod
    def _of_fit(cls, title: str, data: Dataset, brain: Listing) -> "Program":
        variables = data.input_variables
        gives = "the chance of each class" if data.classes else "its prediction of each column"
        guide = (
            f"It takes the columns named in INPUTS, and gives {gives} in OUTPUTS.",
            "Numbers are in the table's own units, so 12% is 12. A category that is a number is",
            "given as that number, and a word has the code that is listed with it below.",
            "A date is in years: 1970 + days since 1970 / 365.2425.",
        )
        categories = {
            place: dict(zip(each.categories, category_codes(each.categories), strict=True))
            for place, each in enumerate(variables)
            if each.categories
        }
        return cls(
            title,
            tuple(each.name for each in variables),
            data.classes or data.columns[data.inputs :],
            guide,
            _scaling(data, categories) + brain + _unscaling(data),
            categories=categories,
        )


def array_items(values: np.ndarray, indent: int, row_text: Callable[[np.ndarray, int], str]) -> str:
    """Write what stands between an array's brackets. `row_text` writes each row of a matrix."""
    outer, inner = " " * indent, " " * (indent + 4)
    if values.ndim == 2:
        rows = "".join(f"{inner}{row_text(row, indent + 4)},\n" for row in values)
        return f"\n{rows}{outer}"
    numbers = ", ".join(_number_texts(values))
    if len(numbers) <= 60:
        return numbers
    return f"\n{fill(numbers, 100, initial_indent=inner, subsequent_indent=inner)}\n{outer}"


def _number_texts(vector: np.ndarray) -> list[str]:
    """Write each number in the fewest digits that read back to the same bits."""
    if not np.isfinite(vector).all():
        raise NeurolabError("this brain has a number that is not finite")
    short = vector.astype(str)
    is_same = short.astype(np.float64).astype(vector.dtype) == vector
    return list(np.where(is_same, short, vector.astype(np.float64).astype(str)))


def _brain(preset: Preset) -> Listing:
    """Return the steps that compute a brain's `actions` array from its `senses` array.

    They include any neurons that are clamped at a fixed value, and any lesions.
    """
    experiment, genes = preset.experiment, preset.genome().astype(np.float32)
    network, ports, conditions = experiment.network, experiment.world.ports, experiment.conditions
    if network.guard:
        raise NeurolabError(
            "a brain of your own cannot be written as code that needs no library, since its neuron"
            " is a class that neurolab runs. Save it as a preset, and use neurolab.policy."
        )
    if network.listing is None:
        raise NeurolabError("this kind of brain cannot be written as code. Save it as a preset.")
    parts, memory = network.space.split(genes), BrainStepper(network, ports, genes).memory
    ends = Listing(
        memory={"senses": zeros(len(ports.sensors)), "actions": zeros(len(ports.actuators))},
        steps=_zeroing(conditions.switched_off(ports), "This sensor is switched off."),
    )
    whole = network.listing(parts, preset.held, memory)
    silenced, cut = conditions.silenced(network.wiring.neurons), conditions.cut(ports)
    if not (silenced or cut):
        return ends + whole
    lesioned = Listing(steps=_zeroing(cut, "The timed lesion cuts this sensor."))
    lesioned += network.listing(parts, preset.held | silenced, memory)
    step = conditions.lesion_step(ports)
    clock = Listing(memory={"steps_done": np.zeros(1)}, steps=[Assignment("steps_done[0] += 1")])
    outside, inside = f"steps_done[0] < {step}", f"steps_done[0] >= {step}"
    if conditions.lesion_duration is not None:
        # This is negative just during the lesion, and is written alike in Python and C.
        end = conditions.recovery_step(ports)
        product = f"(steps_done[0] + 0.5 - {step}) * (steps_done[0] + 0.5 - {end})"
        outside, inside = f"{product} > 0", f"{product} < 0"
    return ends + _only_if(outside, whole) + _only_if(inside, lesioned) + clock


def _zeroing(sensors: list[int], comment: str) -> list[Assignment]:
    return [Assignment(f"senses[{sensor}] = 0", comment=comment) for sensor in sensors]


def _only_if(comparison: str, listing: Listing) -> Listing:
    return replace(listing, steps=[replace(step, only_if=comparison) for step in listing.steps])


def codes_name(place: int) -> str:
    """Return the name of the array that holds the codes of an input's categories."""
    return f"CODES_OF_INPUT_{place}"


def _scaling(data: Dataset, categories: dict[int, dict[str, float]]) -> Listing:
    variables, steps = data.input_variables, []
    firsts = accumulate((len(each.columns) for each in variables), initial=0)
    for place, (variable, first) in enumerate(zip(variables, firsts, strict=False)):
        if count := len(variable.categories):
            text = f"columns[{first} + i] = (inputs[{place}] == {codes_name(place)}[i])"
            steps.append(Assignment(text, (count,)))
        else:
            steps.append(Assignment(f"columns[{first}] = inputs[{place}]"))
    text = "senses[i] = (columns[i] - CENTRES[i]) / SCALES[i]"
    steps.append(Assignment(text, (data.inputs,), "Scale the columns, as in training."))
    constants = {"CENTRES": data.centres[: data.inputs], "SCALES": data.scales[: data.inputs]}
    for place, codes in categories.items():
        constants[codes_name(place)] = np.array(list(codes.values()))
    return Listing(constants, {"columns": np.zeros(data.inputs)}, steps)


def _unscaling(data: Dataset) -> Listing:
    each = (data.targets,)
    if data.classes:
        steps = [
            Assignment("shares[0] = 0", comment="The chances are shares of the outputs' sum."),
            Assignment("shares[0] += fmax(actions[i], 1e-30)", each),
            Assignment("results[i] = fmax(actions[i], 1e-30) / shares[0]", each),
        ]
        return Listing(memory={"shares": np.zeros(1)}, steps=steps)
    constants = {
        "OUTPUT_CENTRES": data.centres[data.inputs :],
        "OUTPUT_SCALES": data.scales[data.inputs :],
    }
    text = "results[i] = actions[i] * OUTPUT_SCALES[i] + OUTPUT_CENTRES[i]"
    return Listing(constants, steps=[Assignment(text, each, "Back to the table's units.")])
