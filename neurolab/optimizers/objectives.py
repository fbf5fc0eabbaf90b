"""Reading the objectives of a search, and its reference point, as a user types them."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from neurolab.core.errors import NeurolabError
from neurolab.core.measures import FITNESS, Measure
from neurolab.optimizers.behaviour import measure_called

_DIRECTION = re.compile(r"(?:(min|max)(?:imi[sz]e)?\s+|([-+])\s*)(.+)", re.IGNORECASE)


def parse_objectives(text: str, offered: Sequence[Measure]) -> tuple[Measure, ...]:
    """Return the measures that text such as "speed, min energy" names, with their directions."""
    words = [word.strip() for word in text.split(",") if word.strip()]
    if not words:
        return _default_objectives(offered)
    objectives = tuple(_objective(word, offered) for word in words[:4])
    if not 2 <= len(words) <= 3:
        raise NeurolabError(
            f"optimizer.objectives: needs two or three measures with commas between them, not"
            f" {len(words):,}. Set it to ? for a list of this world's measures."
        )
    names = [each.name for each in objectives]
    if twice := [name for name in names if names.count(name) > 1]:
        raise NeurolabError(f"optimizer.objectives: has {twice[0]!r:.40} twice")
    return objectives


def parse_reference(text: str, objectives: Sequence[Measure]) -> dict[str, float]:
    """Return the values, by measure, in text such as "fuel = 0, distance = 8".

    Bare numbers, as in "0, 8", are taken in the order of the objectives.
    """
    names = [each.name for each in objectives]
    entries = [word.rpartition("=") for word in text.split(",") if word.strip()]
    keys = [name.strip() for name, _, _ in entries]
    if len(keys) == len(names) and not any(keys):
        keys = names
    with suppress(ValueError):
        values = [float(number) for _, _, number in entries]
        if all(keys) and len(set(keys)) == len(keys) and all(map(math.isfinite, values)):
            return dict(zip(keys, values, strict=True))
    example = ", ".join(f"{name} = 0" for name in names)
    raise NeurolabError(
        f"optimizer.reference: must give each measure one number, as in {example!r}, not"
        f" {text!r:.40}"
    )


def _objective(word: str, offered: Sequence[Measure]) -> Measure:
    match = _DIRECTION.fullmatch(word)
    if match is None or any(each.name == word for each in offered):
        return measure_called(word, offered, "objectives")
    is_minimised = (match[1] or match[2]).lower() in ("min", "-")
    return replace(measure_called(match[3], offered, "objectives"), is_lower_better=is_minimised)


def _default_objectives(offered: Sequence[Measure]) -> tuple[Measure, ...]:
    """Return the fitness and the world's first cost, or else its first other measure."""
    # A measure with a range to explore says what a brain did, and not how well it did it.
    others = [each for each in offered if each.name != FITNESS.name and each.low is None]
    others = [each for each in others if not each.repeats_fitness]  # its front is a single point
    if not others:
        raise NeurolabError(
            "optimizer.kind: a front needs two measures, and this world has only its fitness."
            " Choose another search. Or add a measure: a world of your own can return it from"
            " `score`, and a Gymnasium environment can put it in `info`."
        )
    return FITNESS, min(others, key=lambda each: each.direction)
