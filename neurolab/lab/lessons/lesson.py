"""Reading a lesson, with every one of its faults. Reading runs no code that is in the lesson."""

import operator
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError

from neurolab.brains.base import Element
from neurolab.core.errors import NeurolabError, located, suggestion
from neurolab.core.folders import bundled_folder
from neurolab.core.settings import MAX_GENERATIONS, Settings, as_table, flat_table, setting
from neurolab.engine.experiment import Experiment
from neurolab.figures.charts import FITNESS_CURVES
from neurolab.files.disk import check_format, read_text
from neurolab.files.lessons.archive import is_packed, unpacked
from neurolab.files.preset import Preset, parse_toml
from neurolab.files.world_file import template_preset
from neurolab.lab.highlight import Highlight
from neurolab.lab.lessons.folder import FolderReader
from neurolab.lab.lessons.readings import reading_names
from neurolab.lab.lessons.view import RecordedView
from neurolab.worlds.capabilities import Programmed, Task

FORMAT = 1
MOST_STEPS = 200
MOST_PANELS = 6
_MOST_FAULTS_LISTED = 30
# These keys set a step's scene by describing it, which a recorded view has done already.
_SCRIPTED = ("set", "evolve", "fine_tune", "stage", "edit", "remove", "then_remove", "lesions")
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
    text: str = ""
    picture: str = ""
    picture_text: str = ""  # describes the picture, for a reader who cannot see it
    notes: str = ""  # for the presenter alone
    preset: str = ""
    template: str = ""  # in place of a preset: a bundled world in Python
    view: str = ""  # what was on show when the step was recorded in the window
    play: bool = False  # whether that view's episode plays, once any question is answered
    panels: list[str]  # the first is pointed at
    then_panels: Words  # shown once the step runs, so as not to give the answer away
    question: str = ""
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
    result: str = ""
    claims: Words

    @property
    def has_question(self) -> bool:
        return bool(self.question or self.choices)

    @classmethod
    def with_faults(cls, table: dict[str, Any]) -> tuple[Self, dict[str, list[str]]]:
        """Return a step's faults by key, and its script with a default for each faulty key."""
        faults: dict[str, list[str]] = {}
        try:
            return cls.model_validate(table), faults
        except ValidationError as error:
            for each in error.errors():
                faults.setdefault(str(each["loc"][0]), []).append(cls._explain(each, ""))
        sound = {key: value for key, value in table.items() if key not in faults}
        return cls.parse({"title": "", "panels": ["World"]} | sound), faults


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
    table: dict[str, Any]  # as its file holds it
    picture: bytes = b""  # a PNG or a JPEG
    view: RecordedView | None = None

    @property
    def experiments(self) -> list[Experiment]:
        """Every set of settings that the step holds: its preset's, its brains' and its run's."""
        return [self.preset.experiment, *(self.view.experiments if self.view else ())]

    @property
    def preset_to_run(self) -> Preset:
        """The step's preset, with as many generations and gradient steps as the step asks for."""
        lengths = {"run.generations": self.script.evolve, "fine_tune.steps": self.script.fine_tune}
        changes = {key: length for key, length in lengths.items() if length}
        return self.preset.with_experiment(self.preset.experiment.changed(changes))

    def result(self, readings: Mapping[str, float]) -> str:
        return _PLACEHOLDER.sub(
            lambda match: format(readings[match[1]], match[2] or ",.4g"), self.script.result
        )

    def verdict(self, readings: Mapping[str, float], choice: int | None = None) -> str:
        """Return the step's answer, for a class that made this choice, counted from 1."""
        script, words = self.script, [self.result(readings)]
        if script.choices and script.answer:
            opening = "Right" if choice == script.answer else "The answer"
            words.insert(0, f"{opening}: {script.choices[script.answer - 1].rstrip('.')}.")
        if broken := self.broken_claims(readings):
            words.append(f"But this run does not bear out: {', '.join(broken)}.")
        return " ".join(filter(None, words))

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


def read_lesson(path: Path, panels: Collection[str] | None = None) -> Lesson:
    """Read a lesson and check every step, so that none fails in front of a class.

    Args:
        panels: The titles of the window's panels, or None where there is no window.
    """
    packed = path if is_packed(path) else None
    with located(path), unpacked(path) if packed else nullcontext(path) as script:
        table = as_table(parse_toml(read_text(script)), "")
        steps = table.pop("step", None)
        if not (isinstance(steps, list) and steps):
            raise NeurolabError("is not a lesson: it has no [[step]]")
        if len(steps) > MOST_STEPS:
            raise NeurolabError(f"has {len(steps):,} steps, and the limit is {MOST_STEPS}")
        faults, title, version = _Faults(), "", table.pop("format", None)
        # A later format may give its keys other meanings, so its faults would only mislead.
        with nullcontext() if type(version) is int else faults.noting():
            check_format(version, FORMAT)
        with faults.noting():
            title = _Heading.parse(table).title.strip()
        files = FolderReader(script, packed)
        read = read_steps(dict(enumerate(steps, 1)), files, panels, faults)
        return Lesson(title or path.stem, read)


def read_steps(
    tables: Mapping[int, Any],
    files: FolderReader,
    panels: Collection[str] | None,
    earlier_faults: Collection[str] = (),
) -> list[LessonStep]:
    """Read steps, which are given by their numbers. Raise one error that lists every fault."""
    steps, found = [], list(earlier_faults)
    for number, values in tables.items():
        faults, place = _Faults(), f"step {number}"
        with faults.noting():
            table = as_table(values, "")
            if table.get("title"):
                place += f" ({table['title']!s:.60})"
            if step := _read_step(table, files, panels, faults):
                steps.append(step)
        found += [f"{place}: {fault.removeprefix(': ')}" for fault in faults]
    if len(found) > 1:
        unlisted = len(found) - _MOST_FAULTS_LISTED
        lines = [*found[:_MOST_FAULTS_LISTED], *[f"and {unlisted:,} more"] * (unlisted > 0)]
        raise NeurolabError("\n".join([f"has {len(found):,} faults:", *lines]))
    if found:
        raise NeurolabError(found[0])
    return steps


class _Faults(list[str]):
    """The faults that have been found so far."""

    @contextmanager
    def noting(self, key: str = "") -> Iterator[None]:
        """Record an error that is raised inside, and go on after the block."""
        try:
            with located(key) if key else nullcontext():
                yield
        except NeurolabError as error:
            self.append(str(error))


def _read_step(
    table: dict[str, Any], files: FolderReader, panels: Collection[str] | None, faults: _Faults
) -> LessonStep | None:
    """Return a step, which may be used only if nothing has been added to `faults`."""
    keys = {key: each for key, each in table.items() if key not in ("set", "edit", "highlight")}
    script, faulty = StepScript.with_faults(keys)
    faults += [fault for each in faulty.values() for fault in each]
    script = script.changed(
        panels=(first := _panels(script.panels, panels, faults)),
        then_panels=_panels(script.then_panels, panels, faults) if script.then_panels else first,
    )
    count = len(script.choices)
    if count and "answer" not in faulty and not 1 <= (script.answer or 0) <= count:
        is_recorded = script.view and script.answer is None
        advice = (
            "pick the right choice"
            if is_recorded
            else f"must be the number of a choice, from 1 to {count}"
        )
        faults.append(f"answer: {advice}")
    readings = [match[1] for match in _PLACEHOLDER.finditer(script.result)]
    for claim in script.claims:
        with faults.noting():
            readings.append(_parse_claim(claim)[0])
    picture, view, preset, pointers = b"", None, None, _Pointers()
    with faults.noting("picture"):
        picture = files.picture(script.picture) if script.picture else b""
    with faults.noting():
        pointers = _Pointers.parse(table.get("highlight", {}), "highlight")
    if not faulty.keys() & {"preset", "template"}:
        with faults.noting():
            preset = _read_preset(script, files)
    if preset is None:
        return None
    preset = _with_changes(preset, table.get("set", {}), faults)
    if script.view:
        faults += [f"{key}: cannot go with a recorded view" for key in _SCRIPTED if table.get(key)]
        with faults.noting("view"):
            view = files.view(script.view)
            view.check(preset)
    elif not faulty.keys() & {"evolve", "view"}:
        _check_plan(script, preset, faults)
    experiment = preset.experiment
    known = reading_names(experiment)
    for name in sorted(set(readings) - set(known)):
        faults.append(f"there is no reading called {name}. {suggestion(name, known)}")
    find = partial(experiment.network.wiring.find, sensors=experiment.world.ports.sensors)
    removals, later = (_parts(each, find, faults) for each in (script.remove, script.then_remove))
    part, highlight, edits = None, Highlight(), dict[int, float]()
    with faults.noting("highlight"):
        part = find(pointers.part) if pointers.part else None
    with faults.noting("highlight"):
        highlight = _read_highlight(pointers, preset)
    with faults.noting():
        for name, value in as_table(table.get("edit", {}), "edit").items():
            with faults.noting():
                edits |= _read_edit(name, value, preset, find)
    return LessonStep(script, preset, removals, later, edits, part, highlight, table, picture, view)


def _read_preset(script: StepScript, files: FolderReader) -> Preset:
    if bool(script.preset) == bool(script.template):
        raise NeurolabError("preset: name either a preset or a template")
    if script.template:
        with located("template"):
            return template_preset(script.template)
    with located("preset"):
        return files.preset(script.preset)


def _with_changes(preset: Preset, table: Any, faults: _Faults) -> Preset:
    """Return a preset with a step's `set`. If that fails, find every setting that is at fault."""
    changed = preset
    with faults.noting():
        changes = flat_table(table, "set")
        with suppress(NeurolabError):
            return preset.with_experiment(preset.experiment.changed(changes))
        for key in sorted(changes, key=lambda key: not key.endswith("kind")):
            with faults.noting():
                changed = changed.with_experiment(changed.experiment.changed({key: changes[key]}))
        if not faults:  # each setting is allowed alone, but not all of them together
            preset.experiment.changed(changes)
    return changed


def _parts(names: list[str], find: Callable[[str], Element], faults: _Faults) -> list[Element]:
    found = []
    for name in names:
        with faults.noting():
            found.append(find(name))
    return found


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


def _panels(names: list[str], panels: Collection[str] | None, faults: _Faults) -> list[str]:
    known = {title.lower(): title for title in (names if panels is None else panels)}
    for name in names:
        if name.lower() not in known:
            faults.append(f"panels: there is no {name!r:.60}. {suggestion(name, known.values())}")
    if not 1 <= len({name.lower() for name in names}) == len(names) <= MOST_PANELS:
        faults.append(f"panels: name from 1 to {MOST_PANELS} different ones")
    return [known.get(name.lower(), name) for name in names]


def _check_plan(script: StepScript, preset: Preset, faults: _Faults) -> None:
    if script.stage:
        titles = [step.title for step in preset.experiment.optimizer.describe_steps("")]
        if script.stage not in titles or script.evolve < 2:
            faults.append(f"stage: needs evolve = 2 or more, and one of {', '.join(titles)}")
    if script.fine_tune:
        with faults.noting():
            preset.experiment.check_fine_tunable()
    with faults.noting("evolve" if script.evolve else ""):
        if script.evolve:
            Task.require(preset.experiment.world)
        else:
            preset.genome()


def _read_edit(
    name: str, value: Any, preset: Preset, find: Callable[[str], Element]
) -> dict[int, float]:
    element = find(name)
    if element.kind != "gene":
        raise NeurolabError(f"edit.{name}: is not a weight, a bias or a time constant")
    low, high = preset.experiment.network.space.bounds(element.index)
    if type(value) not in (int, float) or not low <= value <= high:
        raise NeurolabError(f"edit.{name}: must be a number from {low:g} to {high:g}")
    return {element.index: float(value)}


def _parse_claim(claim: str) -> tuple[str, str, float]:
    if (match := _CLAIM.fullmatch(claim)) is None:
        raise NeurolabError(f"claims: {claim!r:.60} is not like: landed > 0.9")
    return match[1], match[2], float(match[3])


def _holds(claim: str, readings: Mapping[str, float]) -> bool:
    name, relation, number = _parse_claim(claim)
    return bool(_RELATIONS[relation](readings[name], number))
