"""Randall Beer's .ns files: N; N time constants, biases and gains; weights with row = from."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from neurolab.brains.ctrnn import Ctrnn
from neurolab.core.errors import NeurolabError
from neurolab.core.settings import MAX_NEURONS
from neurolab.engine.experiment import Experiment
from neurolab.files.disk import read_text
from neurolab.files.preset import Origin, Preset
from neurolab.worlds.bench import Bench

_LARGEST_FILE = 50 * MAX_NEURONS**2  # bytes; Beer writes 32 digits a number


def read(path: Path) -> Preset:
    """Read a circuit. Like Beer's own reader, ignore whatever follows the weights."""
    first, *words = read_text(path).split() or [""]
    if not (first.isdecimal() and len(first) < 9 and 1 <= (count := int(first)) <= MAX_NEURONS):
        raise NeurolabError(
            f"must begin with a number of neurons from 1 to {MAX_NEURONS}, not {first!r:.40}"
        )
    if len(words) < count * (count + 3):
        raise NeurolabError(
            f"has {len(words):,} numbers after the first, but {count} neurons need"
            f" {count * (count + 3):,}"
        )
    words, rest = words[: count * (count + 3)], words[count * (count + 3) :]
    numbers = np.reshape(
        [_number(word, place) for place, word in enumerate(words, 2)], (count + 3, count)
    )
    time_constants, biases, gains = numbers[:3]
    parts = {
        "weights": numbers[3:].T,
        "sensor_weights": np.zeros((count, 1)),
        "biases": biases,
        "time_constants": time_constants,
    }
    brain = {"kind": Ctrnn.kind, "neurons": count}
    if (gains != 1).any():
        parts["gains"], brain["gains"] = gains, "all"
    experiment = Experiment.parse({"world": {"kind": Bench.kind}, "brain": brain})
    ignored = f"ignored what follows the last weight: {' '.join(rest)!r:.60}"
    return Preset(
        path.stem,
        "A circuit from a .ns file.",
        experiment,
        experiment.network.space.join(parts),
        Origin(note=f"Read from {path.name}."),
        notice=f"{path.name}: {ignored}" if rest else "",
    )


def is_circuit(path: Path) -> bool:
    """Return whether a file has .ns in its name, or holds exactly one circuit's numbers."""
    if ".ns" in (suffix.lower() for suffix in path.suffixes):
        return True
    with path.open("rb") as file:
        content = file.read(_LARGEST_FILE)
    if not re.fullmatch(rb"\s*[1-9]\d{0,3}\s[-+.\deE\s]+", content):
        return False
    count, *numbers = content.split()
    return len(numbers) == int(count) * (int(count) + 3)


def encode(preset: Preset) -> bytes:
    """Return the circuit as a .ns file, which has no place for sensor weights."""
    if not isinstance(preset.experiment.brain, Ctrnn):
        raise NeurolabError("a .ns file holds only a CTRNN")
    parts = preset.experiment.network.space.split(preset.genome())
    count = len(parts["biases"])
    blocks = (
        [[count]],
        [parts["time_constants"]],
        [parts["biases"]],
        [parts.get("gains", [1] * count)],
        parts["weights"].T,
    )
    return "\n".join(
        "".join(" ".join(map(str, row)) + "\n" for row in block) for block in blocks
    ).encode()


def left_out(preset: Preset) -> list[str]:
    """Name the parts of a brain that the format has no place for."""
    weights = preset.experiment.network.space.split(preset.genome())["sensor_weights"]
    count = np.count_nonzero(weights)
    lost = [f"its {count:,} sensor weight{'s' if count > 1 else ''}"] if count else []
    return lost + preset.experiment.conditions.brain_handicaps


def _number(word: str, place: int) -> float:
    with suppress(ValueError):
        if np.isfinite(number := float(word)):
            return number
    raise NeurolabError(f"number {place:,} is {word!r:.40}, which is not a finite number")
