"""Stages: other settings that a run begins with, each until a condition is met.

An experiment's own settings come after its last stage. They are the task, so a champion is always
tested and saved under them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from neurolab.core.errors import NeurolabError, check_keys, located
from neurolab.core.settings import MAX_GENERATIONS, Settings, as_table, setting, wholly_flat_table
from neurolab.worlds.base import World
from neurolab.worlds.capabilities import Task

STAGE_TABLE = "stage"  # a file lists its stages as [[stage]]
STAGES = "stages"  # the key that stands for the whole list, in a change of settings
FINAL_STAGE = "Final stage"  # the name of the part of a run that has the experiment's own settings
MOST_STAGES = 50
LONGEST_NAME = 60  # characters


class Until(Settings):
    """The conditions for leaving a stage. The first one to be met ends it."""

    fitness: float | None = setting(
        None,
        "Move on once a generation's best scores this much in validation, in this stage.",
        -1e9,
        1e9,
        label="Fitness reaches",
    )
    success: float | None = setting(
        None,
        "Move on once a generation's best succeeds in this share of its training episodes.",
        0,
        1,
        label="Success reaches",
    )
    stagnation: int | None = setting(
        None,
        "Move on after this many generations with no new champion.",
        1,
        MAX_GENERATIONS,
        label="Stuck for",
    )
    generations: int | None = setting(
        None, "Move on after this many generations in this stage.", 1, MAX_GENERATIONS
    )

    @property
    def in_words(self) -> str:
        """The conditions as the rest of a sentence that starts "until"."""
        phrases = {
            "fitness": "fitness reaches {:g}",
            "success": "success reaches {:g}",
            "stagnation": "it is stuck for {:,} generations",
            "generations": "{:,} generations have passed",
        }
        return ", or ".join(phrases[name].format(value) for name, value in self.table().items())

    def check(self, world: World) -> None:
        """Raise NeurolabError if one of the conditions can never be met in this world."""
        task = Task.require(world)
        if self.fitness is not None and self.fitness > 0 and task.fitness_is_error:
            raise NeurolabError(
                f"until.fitness: can never reach {self.fitness:g}, because fitness in this world is"
                f" minus the error. For an error of {self.fitness:g}, write {-self.fitness:g}."
            )
        if self.success is not None and (reason := task.why_no_success):
            raise NeurolabError(
                f"until.success: can never be met, because {reason}. Use until.fitness."
            )


@dataclass(frozen=True)
class Stage:
    """Changes to an experiment's own settings, and the conditions that end them."""

    name: str
    changes: dict[str, Any] = field(hash=False)
    until: Until

    def table(self) -> dict[str, Any]:
        """Return the stage as a preset stores it."""
        return {"name": self.name, "set": dict(self.changes), "until": self.until.table()}


def parse_stages(tables: Any) -> tuple[Stage, ...]:
    """Read a preset's [[stage]] tables. `Experiment` then checks that their settings fit it."""
    if not isinstance(tables, list | tuple):
        raise NeurolabError("stage: begin each with [[stage]], in double brackets")
    if len(tables) > MOST_STAGES:
        raise NeurolabError(f"stage: there are {len(tables):,}, and the limit is {MOST_STAGES}")
    stages: list[Stage] = []
    for number, table in enumerate(tables, 1):
        values = as_table(table, f"stage {number}")
        with located(f"stage {number}"):
            stage = _parse_stage(values, f"Stage {number}")
            if stage.name in (FINAL_STAGE, *(each.name for each in stages)):
                raise NeurolabError(f"name: another stage is called {stage.name!r}")
        stages.append(stage)
    return tuple(stages)


def stage_tables(stages: Sequence[Stage]) -> list[dict[str, Any]]:
    return [stage.table() for stage in stages]


def _parse_stage(table: Mapping[str, Any], default_name: str) -> Stage:
    advice = " Settings go in set = { gravity = 2 }, and conditions in until = { fitness = 0.8 }."
    check_keys(table, ("name", "set", "until"), "key", advice)
    name = table.get("name", default_name)
    if not (isinstance(name, str) and name.isprintable() and 0 < len(name.strip()) <= LONGEST_NAME):
        raise NeurolabError(
            f"name: must be one line of 1 to {LONGEST_NAME} characters, not {name!r:.40}"
        )
    changes = wholly_flat_table(table.get("set", {}), "set")
    for key, value in changes.items():
        if isinstance(value, list | tuple) and all(isinstance(each, str) for each in value):
            changes[key] = ", ".join(value)  # names, as `--set` takes them
        elif not isinstance(value, bool | int | float | str):
            raise NeurolabError(f"set.{key}: must be one number or word, not {value!r:.40}")
    until = Until.parse(table.get("until", {}), "until")
    if not until.table():
        raise NeurolabError(
            "can never end, because it has no condition. Add one, such as until = { generations ="
            " 50 }. The last part of a run needs no stage, since it has the preset's own settings."
        )
    return Stage(name.strip(), changes, until)
