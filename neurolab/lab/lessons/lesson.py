"""Lessons as data files. Nothing in one is ever run as code."""

import operator
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from neurolab.brains.base import Element
from neurolab.core.errors import NeurolabError, located, suggestion
from neurolab.core.folders import bundled_folder
from neurolab.core.settings import MAX_GENERATIONS, Settings, as_table, flat_table, setting
from neurolab.figures.charts import FITNESS_CURVES
from neurolab.files.disk import check_format, read_text
from neurolab.files.library import load_beside
from neurolab.files.preset import Preset, parse_toml
from neurolab.files.world_file import template_preset
from neurolab.lab.highlight import Highlight
from neurolab.lab.lessons.readings import reading_names
from neurolab.worlds.capabilities import Programmed, Task

FORMAT = 1
_CLAIM = re.compile(r"\s*(\w+)\s*(<=|>=|<|>|=)\s*(-?\d+\.?\d*(?:e-?\d+)?)\s*")
_PLACEHOLDER = re.compile(r"\{(\w+)(?::(,?\.\d[fg%]))?\}")
_RELATIONS = {
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "=": operator.eq,
}
Words = Annotated[list[str], Field(default_factory=list)]


class StepScript(Settings):
    """One step of a lesson, as it is written in the lesson's file."""

    title: str
    text: str
    preset: str = ""
    template: str = ""  # in place of a preset: a bundled world in Python
    panels: list[str]  # the first is pointed at
    then_panels: Words  # shown once the step runs, so as not to give the answer away
    question: str
    choices: Words
    answer: int | None = None  # counted from 1
    evolve: int = setting(0, "", 0, MAX_GENERATIONS)
    fine_tune: int = setting(0, "", 0, MAX_GENERATIONS)
    seconds: float = setting(15.0, "", 1, 600)
    stage: str = ""  # at which to leave the Generation panel, in the last generation that bred
    remove: Words
    lesions: bool = False
    then_remove: Words  # parts to remove once the intact brain's lesions are ranked
    crowd: bool = False  # show a whole generation in World, and not one brain alone
    result: str
    claims: Words


class _Pointers(Settings):
    """What a lesson step highlights: a part of the brain, a fitness curve, or a line of code.

    This is the step's `highlight` table, as it is written in the lesson's file.
    """

    part: str = ""
    curve: str = ""
    code: str = ""


@dataclass(frozen=True, eq=False)
class LessonStep:
    """One validated step of a lesson, with the preset it opens and its edits to the brain."""

    script: StepScript
    preset: Preset
    removals: list[Element]
    later_removals: list[Element]
    edits: dict[int, float]  # by gene
    part: Element | None  # to be selected
    highlight: Highlight

    def result(self, readings: Mapping[str, float]) -> str:
        return _PLACEHOLDER.sub(
            lambda match: format(readings[match[1]], match[2] or ",.4g"), self.script.result
        )

    def broken_claims(self, readings: Mapping[str, float]) -> list[str]:
        return [claim for claim in self.script.claims if not _holds(claim, readings)]

    @property
    def readings_used(self) -> set[str]:
        named = [match[1] for match in _PLACEHOLDER.finditer(self.script.result)]
        return {*named, *(_parse_claim(claim)[0] for claim in self.script.claims)}


@dataclass(frozen=True, eq=False)
class Lesson:
    """A title, and steps to be taken in order."""

    title: str
    steps: list[LessonStep]


class _Heading(Settings):
    title: str


@cache
def bundled_lessons() -> dict[str, Path]:
    """Return the paths of the bundled lessons by their titles, in teaching order."""
    found = (bundled_folder("resources") / "lessons").glob("*.toml")
    paths = sorted(found, key=lambda path: (int(path.stem.partition("-")[0]), path.stem))
    return {parse_toml(read_text(path))["title"]: path for path in paths}


def read_lesson(path: Path, panels: Collection[str]) -> Lesson:
    """Read a lesson and check every step, so that none fails in front of a class."""
    with located(path):
        table = as_table(parse_toml(read_text(path)), "")
        steps = table.pop("step", None)
        if not (isinstance(steps, list) and steps):
            raise NeurolabError("is not a lesson: it has no [[step]]")
        check_format(table.pop("format", None), FORMAT)
        return Lesson(
            _Heading.parse(table).title.strip() or path.stem,
            [_read_step(step, number, path, panels) for number, step in enumerate(steps, 1)],
        )


def _read_step(values: Any, number: int, path: Path, panels: Collection[str]) -> LessonStep:
    table = as_table(values, f"step {number}")
    place = f"step {number}"
    if "title" in table:
        place += f" ({table['title']!s:.60})"
    with located(place):
        changes = flat_table(table.pop("set", {}), "set")
        edits = table.pop("edit", {})
        pointers = _Pointers.parse(table.pop("highlight", {}), "highlight")
        script = StepScript.parse(table)
        preset = _read_preset(script, path)
        preset = preset.with_experiment(preset.experiment.changed(changes))
        script = script.changed(
            panels=_panels(script.panels, panels),
            then_panels=_panels(script.then_panels or script.panels, panels),
        )
        _check_plan(script, preset)
        experiment = preset.experiment
        find = partial(experiment.network.wiring.find, sensors=experiment.world.ports.sensors)
        removals = [find(name) for name in script.remove]
        later_removals = [find(name) for name in script.then_remove]
        with located("highlight"):
            part = find(pointers.part) if pointers.part else None
            highlight = _read_highlight(pointers, preset)
        genes = _read_edits(edits, preset, find)
        step = LessonStep(script, preset, removals, later_removals, genes, part, highlight)
        known = reading_names(experiment)
        if unknown := step.readings_used - set(known):
            name = min(unknown)
            raise NeurolabError(f"there is no reading called {name}. {suggestion(name, known)}")
        return step


def _read_preset(script: StepScript, path: Path) -> Preset:
    if bool(script.preset) == bool(script.template):
        raise NeurolabError("preset: name either a preset or a template")
    if script.template:
        with located("template"):
            return template_preset(script.template)
    with located("preset"):
        return load_beside(script.preset, path)


def _read_highlight(pointers: _Pointers, preset: Preset) -> Highlight:
    curve, code = pointers.curve, pointers.code
    if curve and curve not in FITNESS_CURVES:
        raise NeurolabError(f"there is no curve {curve!r:.60}. {suggestion(curve, FITNESS_CURVES)}")
    curve = FITNESS_CURVES.get(curve, "")
    if not code:
        return Highlight(curve)
    world = Programmed.of(preset.experiment.world)
    if world is None or code not in world.source:
        raise NeurolabError(f"this world has no code that reads {code!r:.60}")
    return Highlight(curve, world.source.partition(code)[0].count("\n") + 1)


def _panels(names: list[str], panels: Collection[str]) -> list[str]:
    known = {title.lower(): title for title in panels}
    for name in names:
        if name.lower() not in known:
            raise NeurolabError(f"panels: there is no {name!r}. {suggestion(name, panels)}")
    if not 1 <= len({name.lower() for name in names}) == len(names) <= 4:
        raise NeurolabError("panels: name one to four different ones")
    return [known[name.lower()] for name in names]


def _check_plan(script: StepScript, preset: Preset) -> None:
    if script.choices and not 1 <= (script.answer or 0) <= len(script.choices):
        raise NeurolabError(
            f"answer: must be the number of a choice, from 1 to {len(script.choices)}"
        )
    if script.stage:
        titles = [step.title for step in preset.experiment.optimizer.describe_steps("")]
        if script.stage not in titles or script.evolve < 2:
            raise NeurolabError(f"stage: needs evolve = 2 or more, and one of {', '.join(titles)}")
    if script.fine_tune:
        preset.experiment.check_fine_tunable()
    if script.evolve:
        with located("evolve"):
            Task.require(preset.experiment.world)
    else:
        preset.genome()


def _read_edits(table: Any, preset: Preset, find: Callable[[str], Element]) -> dict[int, float]:
    edits = {}
    for name, value in as_table(table, "edit").items():
        element = find(name)
        if element.kind != "gene":
            raise NeurolabError(f"edit.{name}: is not a weight, a bias or a time constant")
        low, high = preset.experiment.network.space.bounds(element.index)
        if type(value) not in (int, float) or not low <= value <= high:
            raise NeurolabError(f"edit.{name}: must be a number from {low:g} to {high:g}")
        edits[element.index] = float(value)
    return edits


def _parse_claim(claim: str) -> tuple[str, str, float]:
    if (match := _CLAIM.fullmatch(claim)) is None:
        raise NeurolabError(f"claims: {claim!r:.60} is not like: landed > 0.9")
    return match[1], match[2], float(match[3])


def _holds(claim: str, readings: Mapping[str, float]) -> bool:
    name, relation, number = _parse_claim(claim)
    return bool(_RELATIONS[relation](readings[name], number))
