"""Assignments: a starting preset with a brief, questions and the rules that students must keep."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from neurolab.brains.base import Brain
from neurolab.core.errors import NeurolabError, check_keys, located, suggestion
from neurolab.core.folders import bundled_folder
from neurolab.core.settings import Settings
from neurolab.engine.experiment import SECTIONS, TABLES, Experiment
from neurolab.engine.stages import STAGES
from neurolab.files import world_file
from neurolab.files.bundled import bundled_presets
from neurolab.files.disk import check_format, read_text
from neurolab.files.preset import (
    ASSIGNMENT_KEY,
    FORMAT,
    Preset,
    format_preset,
    parse_tables,
    preset_of_tables,
)
from neurolab.usercode.carried import UserCode
from neurolab.worlds.base import World

DESIGN = "design"  # in `may_change`: the world's body, walls, rows or code
# These only say when a run stops, and Evolve can always go on. The budget limits a run's length.
ALWAYS_FREE = (
    "run.generations",
    "run.stagnation",
    "run.max_seconds",
    "run.max_steps",
    "fine_tune.steps",
)
MOST_QUESTIONS = 50
LONGEST_TEXT = 20_000  # characters, of a brief, a question or an answer
LARGEST_BUDGET = 10**15
_SUFFIXES = (".toml", ".txt")  # some editors add the second
_OWN_KEYS = (ASSIGNMENT_KEY, "questions", "may_change", "budget", "preset", "set")
_HEADING_KEYS = ("format", "title", "description", "sliders")
_PRESET_SECTIONS = (*TABLES, "origin", "held", "genome", "opponents")
_BRIEF_LINE = re.compile(rf"""^\s*["']?{ASSIGNMENT_KEY}["']?\s*=""", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class RuleBreak:
    """One way in which a student's work breaks an assignment's rules."""

    key: str  # a setting such as "world.gravity", or else "design", "budget" or "ancestor"
    text: str  # such as "world.gravity is 1.6, not 9.8"

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class Assignment:
    """What a teacher sets. Its title is that of its starting preset.

    Attributes:
        may_change: Whole keys such as "world.gravity", sections such as "fitness", `DESIGN` and
            `STAGES`. A key may be given without its section, which is then filled in.
        budget: The most training episodes that the run which is handed in may use, or None.
    """

    preset: Preset
    brief: str = ""
    questions: tuple[str, ...] = ()
    may_change: tuple[str, ...] = ()
    budget: int | None = None

    def __post_init__(self) -> None:
        check_texts(self.questions, "questions")
        check_texts([self.brief], ASSIGNMENT_KEY)
        if self.budget is not None and not (
            type(self.budget) is int and 1 <= self.budget <= LARGEST_BUDGET
        ):
            raise NeurolabError(
                f"budget: must be a whole number of episodes, from 1 to {LARGEST_BUDGET:,}, not"
                f" {self.budget!r:.40}. Leave it out for no limit."
            )
        with located("may_change"):
            keys = [_permission(name, self.experiment) for name in self.may_change]
        object.__setattr__(self, "may_change", tuple(dict.fromkeys(keys)))

    @classmethod
    def of_preset(cls, preset: Preset) -> "Assignment":
        """Return the rules that a plain preset stands for: its world, fitness and conditions."""
        return cls(preset, may_change=("brain", "optimizer", "fine_tune", "run", STAGES))

    @property
    def title(self) -> str:
        return self.preset.title

    @property
    def experiment(self) -> Experiment:
        return self.preset.experiment

    def allows(self, key: str) -> bool:
        """Return whether students may change `DESIGN`, or the setting with this whole key."""
        section, _, name = key.partition(".")
        if key == "world.kind":
            return False
        is_part_of_design = section == "world" and name in self.experiment.world.design_settings
        permissions = {key, section, DESIGN} if is_part_of_design else {key, section}
        return key in ALWAYS_FREE or not permissions.isdisjoint(self.may_change)

    def broken_rules(self, experiment: Experiment) -> list[RuleBreak]:
        """List the locked settings that an experiment has changed. No code of its world is run."""
        ours, theirs = self.experiment.world, experiment.world
        for name in ("kind", *ours.public_fields):
            if (found := getattr(theirs, name)) != (wanted := getattr(ours, name)):
                return [_changed_setting(f"world.{name}", found, wanted)]
        breaks = [each for each in self._differences(experiment) if not self.allows(each.key)]
        if not self.allows(DESIGN) and ours != theirs and not _have_same_design(ours, theirs):
            text = "the world's design (its body, walls, rows or code) is not the assignment's"
            breaks.insert(0, RuleBreak(DESIGN, text))
        return breaks + self._broken_by_stages(experiment)

    def allows_ancestor(self, genes: np.ndarray | None) -> bool:
        """Return whether a run may begin from this genome: none, or the assignment's own."""
        own = self.preset.genes
        return genes is None or (own is not None and genes.tobytes() == own.tobytes())

    def brain_for(self, world: World, brain: Brain) -> Brain:
        """Return a student's brain settings, with the locked ones as a drawn body needs them."""
        if not self.allows("brain.kind"):
            free = [name for name in _setting_names(brain) if self.allows(f"brain.{name}")]
            brain = self.experiment.brain.changed(**{name: getattr(brain, name) for name in free})
        return brain.with_room_for(world.ports)

    def _broken_by_stages(self, experiment: Experiment) -> list[RuleBreak]:
        """List how a student's stages break the rules. They are no way round a lock.

        A stage may give a locked setting only a value that it has in one of the teacher's stages.
        """
        ours = self.experiment
        if experiment.stages == ours.stages:
            return []
        if not self.allows(STAGES):
            return [RuleBreak(STAGES, "the stages are not the assignment's")]
        given = {each for staged in ours.staged for each in self._differences(staged)}
        given |= set(self._differences(experiment))  # these are reported already
        return [
            RuleBreak(each.key, f"in the stage {stage.name!r}, {each}")
            for stage, staged in zip(experiment.stages, experiment.staged, strict=True)
            for each in self._differences(staged)
            if not (self.allows(each.key) or each in given)
        ]

    def _differences(self, experiment: Experiment) -> Iterator[RuleBreak]:
        sections = experiment.sections()
        for section, ours in self.experiment.sections().items():
            # A brain with no gradients has no settings for fine-tuning to compare.
            theirs = sections.get(section, ours)
            if isinstance(ours, Brain):  # a drawn body may need more neurons than the first one
                ours = ours.with_room_for(experiment.world.ports)
            if (kind := getattr(theirs, "kind", "")) != (wanted := getattr(ours, "kind", "")):
                yield _changed_setting(f"{section}.kind", kind, wanted)
                continue
            if section == "brain" and _code_of(ours) != _code_of(theirs):
                yield RuleBreak("brain.kind", "the brain's code was changed")
            for name in _setting_names(ours):
                wanted = getattr(ours, name)
                # A world's new code may have dropped a setting, which is a change of design.
                if (found := getattr(theirs, name, wanted)) != wanted:
                    yield _changed_setting(f"{section}.{name}", found, wanted)


def _code_of(part: object) -> str:
    return part.source_files.code if isinstance(part, UserCode) else ""


def design_of(world: World) -> dict[str, Any]:
    """Return what a world's table holds beside its form's settings. It is empty for most worlds."""
    public = {*world.public_table(), "link"}  # where a table is kept is no part of a design
    return {key: value for key, value in world.table().items() if key not in public}


def bundled_assignments() -> dict[str, Path]:
    """Return the paths of the course's ready assignments, in order, by name."""
    paths = sorted((bundled_folder("resources") / "assignments").glob("*.toml"))
    return {path.stem: path for path in paths}


def is_assignment_file(path: Path) -> bool:
    """Return whether a file is an assignment. Faults are left for its reader to report."""
    if path.suffix.lower() in _SUFFIXES and os.path.isfile(path):
        with suppress(NeurolabError, OSError):
            text = read_text(path)
            return bool(_BRIEF_LINE.search(text)) and ASSIGNMENT_KEY in parse_tables(text)
    return False


def read_assignment(path: Path) -> Assignment:
    """Read an assignment's file. No code in it is run."""
    with located(path):
        assignment = parse_assignment(read_text(path), path.stem)
    world_file.look_for_data_beside(path, [assignment.experiment])
    return assignment


def parse_assignment(text: str, default_title: str = "") -> Assignment:
    tables = parse_tables(text)
    check_format(tables.get("format"), FORMAT)
    check_keys(tables, (*_OWN_KEYS, *_HEADING_KEYS, *_PRESET_SECTIONS), "key or section")
    if ASSIGNMENT_KEY not in tables:
        raise NeurolabError(f'{ASSIGNMENT_KEY}: is missing. Add: brief = "What to do."')
    own = {key: tables.pop(key) for key in _OWN_KEYS if key in tables}
    if "preset" in own:
        tables = _bundled_tables(own["preset"], tables) | {"title": default_title} | tables
    preset = preset_of_tables(tables, default_title)
    if "set" in own:
        with located("set"):
            changed = preset.with_experiment(preset.experiment.changed(own["set"]))
        preset = replace(changed, title=preset.title)
    return Assignment(
        preset,
        own[ASSIGNMENT_KEY],
        check_texts(own.get("questions", []), "questions"),
        check_texts(own.get("may_change", []), "may_change", most=1000),
        own.get("budget"),
    )


def format_assignment(assignment: Assignment) -> str:
    """Write an assignment as TOML that needs no table beside it, since it holds a fit's rows."""
    keys: dict[str, Any] = {
        ASSIGNMENT_KEY: assignment.brief,
        "questions": assignment.questions,
        "may_change": assignment.may_change,
    }
    if assignment.budget is not None:
        keys["budget"] = assignment.budget
    preset = replace(assignment.preset, experiment=without_link(assignment.experiment))
    return format_preset(preset, more_heading=tomli_w.dumps(keys, multiline_strings=True))


def without_link(experiment: Experiment) -> Experiment:
    """Return an experiment whose fit no longer refers to a table's file, but keeps its rows."""
    tables = experiment.tables()
    if tables["world"].pop("link", None) is None:
        return experiment
    if experiment.task.lacks_episodes:
        raise NeurolabError(experiment.world.why_no_episodes)
    return Experiment.parse(tables)


def check_texts(texts: Any, key: str, most: int = MOST_QUESTIONS) -> tuple[str, ...]:
    """Return a list of texts as a tuple, or raise an error that names `key`."""
    if not isinstance(texts, list | tuple):
        raise NeurolabError(f'{key}: must be a list, as in ["first", "second"], not {texts!r:.40}')
    if len(texts) > most:
        raise NeurolabError(f"{key}: has {len(texts):,} entries, and the limit is {most:,}")
    for text in texts:
        if not isinstance(text, str):
            raise NeurolabError(f"{key}: must be text in quotes, not {text!r:.40}")
        if len(text) > LONGEST_TEXT:
            raise NeurolabError(
                f"{key}: has a text of {len(text):,} characters, and the limit is {LONGEST_TEXT:,}"
            )
    return tuple(texts)


def _bundled_tables(name: Any, own_keys: Iterable[str]) -> dict[str, Any]:
    if sections := [key for key in own_keys if key in _PRESET_SECTIONS]:
        raise NeurolabError(
            f"{sections[0]}: cannot stand beside `preset`. Change that preset with `set`, as in:"
            " set = { seed = 3 }"
        )
    presets, name = bundled_presets(), str(name).lower()
    if name not in presets:
        raise NeurolabError(
            f"preset: no bundled preset is called {name!r:.60}. {suggestion(name[:60], presets, 0)}"
            " To start from a preset of your own, add the assignment's keys to the top of its file."
        )
    return parse_tables(presets[name].read_text("utf-8"))


def _permission(name: str, experiment: Experiment) -> str:
    """Return an entry of `may_change` as a section, a whole key or `DESIGN`."""
    name = name.strip().lower()
    if name in SECTIONS or name == STAGES:
        return name
    if name == DESIGN:
        if not design_of(experiment.world):
            raise NeurolabError("design: this world has no body, walls, rows or code to change")
        return name
    key = experiment.full_key(name)
    if key in ("brain.kind", "optimizer.kind"):  # a new kind resets its whole section
        return key.removesuffix(".kind")
    if key == "world.kind":
        raise NeurolabError("world.kind: the kind of world cannot change in an assignment")
    known = [
        f"{part}.{each}" for part in SECTIONS for each in _setting_names(getattr(experiment, part))
    ]
    if key not in known and key.removeprefix("world.") in type(experiment.world).model_fields:
        raise NeurolabError(f'{name}: is part of the design of the world. Write "{DESIGN}".')
    check_keys([key], known, "setting")
    return key


def _setting_names(settings: Settings) -> list[str]:
    if isinstance(settings, World):  # its other fields are its design
        return [each.name for each in settings.describe()]
    return list(type(settings).model_fields)


def _have_same_design(one: World, other: World) -> bool:
    ours, theirs = design_of(one), design_of(other)
    return ours.keys() == theirs.keys() and all(
        np.array_equal(value, theirs[key])
        if isinstance(value, np.ndarray)
        else value == theirs[key]
        for key, value in ours.items()
    )


def _changed_setting(key: str, found: Any, wanted: Any) -> RuleBreak:
    def written(value: Any) -> str:
        return "unset" if value in (None, "") else f"{value!r:.60}"

    return RuleBreak(key, f"{key} is {written(found)}, not {written(wanted)}")
