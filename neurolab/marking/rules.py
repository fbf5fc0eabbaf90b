"""The teacher's rules, and how a student's brain is put under them."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from neurolab.core.errors import NeurolabError
from neurolab.engine.conditions import FREEZING, LESION_TIMING
from neurolab.engine.experiment import Experiment
from neurolab.files.assignment import (
    DESIGN,
    Assignment,
    RuleBreak,
    bundled_assignments,
    is_assignment_file,
    read_assignment,
)
from neurolab.files.bundled import bundled_presets
from neurolab.files.formats import read_any
from neurolab.files.gymnasium import environment_id_in
from neurolab.files.hand_in import HandIn
from neurolab.files.library import find_file, locate
from neurolab.files.preset import Preset
from neurolab.worlds.base import World
from neurolab.worlds.capabilities import Raceable, Task

# These conditions are done to the brain, and a brain that evolved with them depends on them.
_BRAIN_CONDITIONS = ("sensors_off", "lesion_neurons", "lesion_sensors", *LESION_TIMING, *FREEZING)


@dataclass(frozen=True, eq=False)
class Rules:
    """What a class is marked by: an assignment, or a preset's world, fitness and conditions."""

    assignment: Assignment
    is_plain_preset: bool = False

    @classmethod
    def of(cls, source: Assignment | Preset) -> "Rules":
        if isinstance(source, Assignment):
            return cls(source)
        return cls(Assignment.of_preset(replace(source, genes=None)), is_plain_preset=True)

    @property
    def title(self) -> str:
        return self.assignment.title

    @property
    def experiment(self) -> Experiment:
        return self.assignment.experiment

    def check(self) -> None:
        """Raise NeurolabError if no brain could be scored under these rules."""
        world = self.experiment.world
        # An assignment with no task, such as one about a circuit, still has answers to collect.
        task = Task.require(world) if self.is_plain_preset else Task.of(world)
        lacks_episodes = task is not None and task.lacks_episodes
        if reason := world.why_not_runnable or (lacks_episodes and world.why_no_episodes):
            raise NeurolabError(f"the rules cannot be used: {reason}")

    def check_same_world(self, table: dict[str, Any]) -> None:
        """Raise NeurolabError if a preset's table for its world names another world than ours."""
        ours = self.experiment.world
        for key in ("kind", *ours.public_fields):
            wanted = getattr(ours, key)
            if str(found := table.get(key, wanted)).lower() != str(wanted).lower():
                raise NeurolabError(
                    f"is for another world: its world.{key} is {found!r:.60}, not {wanted!r}"
                )

    def with_own_world(self, experiment: Experiment) -> Experiment:
        """Return an entry's experiment with the teacher's own copy of the world, if they are equal.

        That copy is compiled already, and has the rows that a saved fit only refers to.
        """
        ours, theirs = self.experiment.world, experiment.world
        is_equal = ours == theirs or ours.for_sharing() == theirs.for_sharing()
        return replace(experiment, world=ours) if is_equal and ours is not theirs else experiment

    def broken_by(self, work: HandIn) -> list[RuleBreak]:
        """List the rules that an entry has changed, now or during its run."""
        if not self.is_plain_preset:
            return work.broken_rules(self.assignment)
        assignment, own = self.assignment, work.preset.experiment
        if Raceable.of(own.world):  # as in a race, the body is the student's to choose
            assignment = Assignment.of_preset(Preset(self.title, "", self.applied_to(own)))
        return [each for each in work.broken_rules(assignment) if each.key != "ancestor"]

    def choices_not_scored(self, own: Experiment, scored: Experiment) -> list[RuleBreak]:
        """List a student's allowed changes to the task that the scoring has undone.

        The fitness and the number of training episodes are left out. They guide the search, but
        do not change what the brain meets in an episode.
        """
        return [
            each
            for each in _rule_differences(scored, own)
            if self.assignment.allows(each.key)
            and not (each.key.startswith("fitness.") or each.key == "world.episodes")
        ]

    def conditions_kept(self, scored: Experiment) -> list[RuleBreak]:
        """List the conditions in which an entry was scored that are not the teacher's."""
        differences = _rule_differences(self.experiment, scored)
        return [each for each in differences if each.key.startswith("conditions.")]

    def applied_to(self, experiment: Experiment) -> Experiment:
        """Return the experiment in which an entry's brain is scored. Its world is the teacher's."""
        kept = {
            name: getattr(experiment.conditions, name)
            for name in _BRAIN_CONDITIONS
            if self.assignment.allows(f"conditions.{name}")
        }
        conditions = self.experiment.conditions
        return replace(
            experiment,
            world=self._world_for(experiment.world),
            fitness=self.experiment.fitness,
            conditions=conditions.changed(**kept) if kept else conditions,
            stages=(),
            lineups=self.experiment.lineups,  # never the opponents that the entry brings
        )

    def _world_for(self, theirs: World) -> World:
        """Return the teacher's world, with whatever the student may choose and the brain needs."""
        ours = self.experiment.world
        if theirs is ours:
            return ours
        names = [each.name for each in ours.describe() if each.name in type(theirs).model_fields]
        free = [name for name in names if self.assignment.allows(f"world.{name}")]
        if (course := Raceable.of(ours)) and isinstance(theirs, type(course)):
            entered = course.with_runner(theirs)
            if self.is_plain_preset:
                return entered
            if self.assignment.allows(DESIGN) or entered.design_sha256 == ours.design_sha256:
                ours = entered.changed(**{n: getattr(ours, n) for n in names if n not in free})
        if free and not ours.reads_like(theirs):  # a free setting has changed the sensors
            ours = _with_needed_settings(ours, theirs, free)
        if not ours.reads_like(theirs):
            raise NeurolabError(
                "has a brain that does not fit the rules' world, since it was made for other"
                " sensors, actuators or data"
            )
        return ours


def read_rules(source: str | Path) -> Rules:
    """Read an assignment, a preset or a run, by its path or its bundled name. No code is run."""
    path = locate_rules(source)
    return Rules.of(read_assignment(path) if is_assignment_file(path) else read_any(path))


def locate_rules(source: str | Path) -> Path:
    if environment_id_in(source) is not None:
        return locate(source)
    return find_file(source, {**bundled_assignments(), **bundled_presets()}, "assignment or preset")


def _rule_differences(wanted: Experiment, found: Experiment) -> list[RuleBreak]:
    """List how the world, the fitness and the conditions of `found` differ from `wanted`."""
    rules = Assignment.of_preset(Preset("", "", wanted))
    return rules.broken_rules(replace(found, stages=()))  # stages play no part in scoring


def _with_needed_settings(ours: World, theirs: World, free: list[str]) -> World:
    """Return our world with as few of a student's free settings as make the brain fit it."""
    world = ours.changed(**{name: getattr(theirs, name) for name in free})
    for name in free:
        reverted = world.changed(**{name: getattr(ours, name)})
        if reverted.reads_like(theirs):
            world = reverted
    return world
