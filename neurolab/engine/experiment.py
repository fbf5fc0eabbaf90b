"""An experiment: all the settings that determine how a run turns out."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from neurolab.brains.base import Brain, Network
from neurolab.core.errors import NeurolabError, check_keys, located
from neurolab.core.measures import Measure
from neurolab.core.registry import MissingPart
from neurolab.core.settings import Settings, as_table, flat_table
from neurolab.engine.conditions import Conditions
from neurolab.engine.descent import Descent
from neurolab.engine.lineups import Lineup, Rivals
from neurolab.engine.networks import network_of
from neurolab.engine.parts import REGISTRIES as REGISTRIES
from neurolab.engine.parts import key_with_section, parse_part
from neurolab.engine.run_settings import RunSettings
from neurolab.engine.stages import STAGE_TABLE, STAGES, Stage, parse_stages, stage_tables
from neurolab.optimizers.base import Optimizer
from neurolab.usercode.carried import Consented, UserCode
from neurolab.worlds import WORLDS
from neurolab.worlds.base import World
from neurolab.worlds.capabilities import MultiAgent, Programmed, Roster, Supervised, Task

SECTIONS = ("world", "fitness", "conditions", "brain", "optimizer", "rivals", "fine_tune", "run")
TABLES = (*SECTIONS, STAGE_TABLE)  # all that a file holds of an experiment
_STAGED_SECTIONS = ("world", "fitness", "conditions", "optimizer", "rivals")


@dataclass(frozen=True)
class Experiment:
    """A world, a brain and a search, with all of their settings."""

    world: World
    fitness: Settings
    brain: Brain
    optimizer: Optimizer
    fine_tune: Descent
    run: RunSettings
    conditions: Conditions = field(default_factory=Conditions)
    stages: tuple[Stage, ...] = ()  # a run goes through these first, and then has the above
    rivals: Rivals = field(default_factory=Rivals)
    # Who a genome meets in tests and replays. They are not settings, and a run makes its own.
    lineups: tuple[Lineup, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        """Raise NeurolabError if the parts do not fit together."""
        self.world.check()
        if not WORLDS.is_built_in(self.world.kind) and (task := Task.of(self.world)):
            used = [task.success, *(each.name for each in task.measures), *self.fitness.table()]
            if unknown := [name for name in used if name not in self.world.result_names]:
                raise NeurolabError(
                    f"world {self.world.kind!r}: {unknown[0]!r} is named as its success, a measure"
                    " or a fitness weight, so add it to the world's results"
                )
        self.conditions.check(self.world.ports, self.network.wiring.neurons)
        if not Programmed.of(self.world):  # only running its code tells what its state is
            self.conditions.state_changes(self.world)
        if self.has_rivals:  # first, since no setting of a search can mend this refusal
            self.rivals.check(MultiAgent.require(self.world).agent_roster, self.optimizer)
        else:
            object.__setattr__(self, "rivals", Rivals())
        self.optimizer.check(self.network.space)
        _ = self.search_measures
        if not self.can_fine_tune:
            # A file leaves these settings out, and an experiment must equal what its file gives.
            object.__setattr__(self, "fine_tune", Descent())

    @cached_property
    def search_measures(self) -> tuple[Measure, ...]:
        """The measures of behaviour that the optimizer is given in addition to fitness."""
        task = Task.of(self.world)
        return self.optimizer.choose_measures(task.offered_measures) if task else ()

    @cached_property
    def network(self) -> Network:
        return network_of(self.brain, self.world.ports, self.conditions)

    @cached_property
    def roster(self) -> Roster | None:
        """The agents of a world that has several, or else None."""
        world = MultiAgent.of(self.world)
        return world.agent_roster if world else None

    @property
    def has_rivals(self) -> bool:
        return self.roster is not None and self.roster.has_rivals

    @property
    def followed_name(self) -> int | None:
        """The number of the name that a run's champion plays. With self-play it is None."""
        return self.rivals.followed_name(self.roster) if self.roster else 0

    def against(self, lineups: Sequence[Lineup]) -> "Experiment":
        """Return an equal experiment whose tests use those of these line-ups that fit its world."""
        fitting = tuple(each for each in lineups if self.roster and each.fits(self.roster))
        if fitting == self.lineups:
            return self
        other = copy(self)
        vars(other)["lineups"] = fitting
        vars(other).pop("staged", None)
        return other

    @property
    def can_be_wired(self) -> bool:
        """Whether the user can list this brain's synapses and constrain its genes."""
        has_one_shape = self.brain.can_be_wired and self.network.of_genome is None
        return has_one_shape and not isinstance(self.brain, MissingPart)

    @cached_property
    def staged(self) -> tuple["Experiment", ...]:
        """The settings in force during each stage. Raises NeurolabError if a stage cannot run."""
        if not self.stages:
            return ()
        own, found = replace(self, stages=()), []
        for number, stage in enumerate(self.stages, 1):
            with located(f"stage {number}"):
                found.append(own._changed_by(stage))
        return tuple(found)

    def in_stage(self, index: int | None) -> "Experiment":
        """Return the settings in force during one stage, or with None, after the last one."""
        return self if index is None else self.staged[index]

    def _changed_by(self, stage: Stage) -> "Experiment":
        experiment = self.changed(stage.changes)
        for key in map(experiment.full_key, stage.changes):
            section, _, name = key.partition(".")
            if section not in _STAGED_SECTIONS or key in ("world.kind", "optimizer.target_fitness"):
                raise NeurolabError(
                    f"{key}: holds for the whole run. A stage can change the world's settings, the"
                    " fitness, the conditions and the search, and it ends by its `until`."
                )
            if name.partition(".")[0] not in (  # such as one of an environment's arguments
                "kind",
                *(each.name for each in getattr(experiment, section).describe()),
            ):
                raise NeurolabError(f"{key}: is part of the world's design, which a stage keeps")
        if not experiment.can_follow(self):
            raise NeurolabError(
                "needs another brain, or other sensors or actuators, so the run could not go on"
                " from it"
            )
        stage.until.check(experiment.world)
        return experiment

    def for_genome(self, genome: np.ndarray) -> "Experiment":
        """Return an equal experiment whose network has only this genome's neurons and links."""
        network = self.network.of_genome(genome) if self.network.of_genome else self.network
        if network is self.network:
            return self
        shaped = copy(self)
        vars(shaped)["network"] = network
        return shaped

    @cached_property
    def task(self) -> Task:
        """The world as a task that can be scored. Raises NeurolabError if it is not one."""
        return Task.require(self.world)

    @property
    def parts(self) -> tuple[World, Brain, Optimizer]:
        return self.world, self.brain, self.optimizer

    @property
    def user_code(self) -> tuple[UserCode, ...]:
        """The parts that are a user's own Python, which runs only with the user's consent."""
        return tuple(part for part in self.parts if isinstance(part, UserCode))

    @property
    def needing_consent(self) -> tuple[Consented, ...]:
        """The parts that run outside code: a user's own, or a module that a file names."""
        return tuple(part for part in self.parts if isinstance(part, Consented))

    @property
    def scores_exactly(self) -> bool:
        """Whether a genome gets the same score, to the bit, on every computer."""
        return self.world.is_exact and self.brain.is_exact

    @property
    def missing_plugins(self) -> str:
        """A message on each plug-in that this experiment needs but cannot load, or else ""."""
        messages: dict[str, str] = {}
        for part in self.parts:
            if isinstance(part, MissingPart):  # one package may provide several of the parts
                messages.setdefault(part.source or part.why_missing, part.why_missing)
        return " Also, ".join(messages.values())

    @property
    def why_not_runnable(self) -> str:
        """The reason that this brain cannot play episodes on this machine, or "" if it can.

        The brain's plug-in may be missing, or its code or the world's may not be trusted. Or the
        world's body may be faulty, or its Gymnasium environment may not be installed.
        """
        if isinstance(self.brain, MissingPart):
            return self.missing_plugins
        return self.world.why_not_runnable or self.brain.why_not_runnable

    @property
    def why_not_evolvable(self) -> str:
        """The reason that this experiment cannot be evolved on this machine, or "" if it can.

        A plug-in for its world, brain or optimizer may be missing, or the world may be unable to
        run, as when its code is not trusted.
        """
        if self.network.space.unconstrained and not len(self.network.space.variable):
            return "brain.constraints: every gene is fixed, so nothing can evolve. Free one."
        reasons = (each.missing_plugins or each.why_not_runnable for each in (self, *self.staged))
        return next(filter(None, reasons), "")

    @classmethod
    def parse(cls, tables: Mapping[str, Any]) -> "Experiment":
        """Build an experiment from a table for each section.

        Missing settings take their defaults.
        """
        check_keys(tables, TABLES, "section")
        world = parse_part("world", tables.get("world", {}))
        optimizer = parse_part("optimizer", tables.get("optimizer", {}))
        needed = {"kind": optimizer.needs_brain} if optimizer.needs_brain else {}
        experiment = cls(
            world,
            world.fitness_weights.parse(tables.get("fitness", {}), "fitness"),
            parse_part("brain", needed | as_table(tables.get("brain", {}), "brain")),
            optimizer,
            Descent.parse(tables.get("fine_tune", {}), "fine_tune"),
            RunSettings.parse(tables.get("run", {}), "run"),
            Conditions.parse(tables.get("conditions", {}), "conditions"),
            parse_stages(tables.get(STAGE_TABLE, ())),
            Rivals.parse(tables.get("rivals", {}), "rivals"),
        )
        _ = experiment.staged
        return experiment

    def sections(self) -> dict[str, Settings]:
        """Return the sections of settings that apply to this experiment, by name."""
        applies = {"fine_tune": self.can_fine_tune, "conditions": self.world.ports.has_time}
        applies["rivals"] = self.has_rivals
        return {name: getattr(self, name) for name in SECTIONS if applies.get(name, True)}

    def tables(self) -> dict[str, Any]:
        """Return a table for each section, and a list of tables for any stages."""
        tables: dict[str, Any] = {
            name: section.table() for name, section in self.sections().items()
        }
        if not self.conditions.are_on:
            tables.pop("conditions", None)
        if self.stages:
            tables[STAGE_TABLE] = stage_tables(self.stages)
        return tables

    def changed(self, changes: Mapping[str, Any]) -> "Experiment":
        """Return a copy with settings changed by key: `world.gravity`, or `gravity` if unambiguous.

        A new `kind` resets its section to that kind's defaults, except that a brain keeps its
        wiring by hand. A search that needs one kind of brain also changes the brain. The key
        `stages` takes a list, which replaces all the stages.
        """
        if not (changes := flat_table(changes, "changes")):
            return self
        tables = self.tables()
        chooses_brain = "brain.kind" in changes or "brain" in changes
        for section in REGISTRIES:
            kind = changes.pop(f"{section}.kind", changes.pop(section, tables[section]["kind"]))
            is_new_code = section == "brain" and "brain.source" in changes
            if is_new_code or str(kind).lower() != tables[section]["kind"]:
                tables[section] = {"kind": kind}
                if section == "world":
                    tables["fitness"], tables["conditions"], tables[STAGE_TABLE] = {}, {}, []
                    tables.pop("rivals", None)
        if STAGES in changes and self.full_key(STAGES) == STAGES:
            tables[STAGE_TABLE] = changes.pop(STAGES)
        needed = parse_part("optimizer", tables["optimizer"]).needs_brain
        if needed and needed != tables["brain"]["kind"] and not chooses_brain:
            tables["brain"] = {"kind": needed}
        for key, value in changes.items():
            section, _, name = (key if "." in key else key_with_section(key, tables)).partition(".")
            tables.setdefault(section, {})[name] = value
        experiment = self.parse(tables)
        if experiment.brain.kind != self.brain.kind and "source" not in tables["brain"]:
            experiment = experiment._with_wiring_of(self.brain, given=tables["brain"])
        is_new_search = experiment.optimizer.kind != self.optimizer.kind
        if is_new_search and "target_fitness" not in tables["optimizer"]:
            experiment = experiment._with_target_of(self)
        asked = [key for key in changes if key.startswith("rivals.")]
        if asked and Rivals.parse(tables["rivals"]) != experiment.rivals:
            raise NeurolabError(f"{asked[0]}: this world has no rivals")
        keeps_lineups = self.lineups and self.has_agents_like(experiment)
        return experiment.against(self.lineups) if keeps_lineups else experiment

    def _with_wiring_of(self, before: Brain, given: Mapping[str, Any]) -> "Experiment":
        """Keep wiring by hand through a change of brain, apart from the settings in `given`."""
        kept = {f"brain.{k}": value for k, value in before.hand_wiring.items() if k not in given}
        try:
            return self.changed(kept)
        except NeurolabError as error:
            raise NeurolabError(
                f"brain.kind: the wiring by hand does not fit a {self.brain.kind} brain"
                f" ({str(error).rstrip('.')}). Change or empty {' and '.join(kept)} first."
            ) from None

    def _with_target_of(self, before: "Experiment") -> "Experiment":
        """Keep a task's own target through a change of search.

        A search that explores measures of behaviour gets none, since one good brain is not its aim.
        """
        task = Task.of(self.world)
        if task is None or task.usual_target is None or self.search_measures:
            return self
        target = task.usual_target if before.search_measures else before.optimizer.target_fitness
        return replace(self, optimizer=self.optimizer.changed(target_fitness=target))

    def full_key(self, key: str) -> str:
        """Return a setting's name with its section, such as `world.gravity` for `gravity`."""
        if key in REGISTRIES:
            return f"{key}.kind"
        # A user's world may have a setting of its own that is called stages.
        if "." in key or (key == STAGES and key not in type(self.world).model_fields):
            return key
        # A fit has settings for fine-tuning, even while its present brain cannot use them.
        unused: dict[str, Any] = {"fine_tune": {}} if Supervised.of(self.world) else {}
        return key_with_section(key, unused | self.tables())

    @property
    def can_fine_tune(self) -> bool:
        return self.network.gradient is not None and Supervised.of(self.world) is not None

    def check_fine_tunable(self) -> None:
        if not self.can_fine_tune:
            raise NeurolabError(
                "fine-tuning needs gradients, which only a layered brain on data has"
            )

    def can_follow(self, other: "Experiment") -> bool:
        """Return whether a run of `other` can continue with these settings."""
        is_alike = self.shares_genomes_with(other) and self.followed_name == other.followed_name
        return is_alike and self.run.seed == other.run.seed

    def shares_genomes_with(self, other: "Experiment") -> bool:
        return self.brain == other.brain and self.has_agents_like(other)

    def has_agents_like(self, other: "Experiment") -> bool:
        """Return whether both worlds have the same ports, and the same names for their agents."""
        ours, theirs = (each.roster and each.roster.names for each in (self, other))
        return ours == theirs and self.world.reads_like(other.world)

    def breeds_like(self, other: "Experiment") -> bool:
        """Return whether the two experiments differ only in when they stop."""
        return self._breeding() == other._breeding()

    def _breeding(self) -> tuple[object, ...]:
        endless = (
            self.optimizer.changed(target_fitness=None),
            self.fine_tune.changed(steps=1, patience=0, automatic=False),
        )
        run = self.run
        choosing = run.validate_every, run.validate_first, run.confirming_episodes, run.step_cost
        return *self._scoring(), *endless, *choosing, self.stages, self.rivals

    def scores_like(self, other: "Experiment") -> bool:
        """Return whether a genome's validation score means the same in both experiments."""
        return self._scoring() == other._scoring()

    @property
    def rules(self) -> tuple[World, Settings, Conditions]:
        """The settings that a brain's test score depends on: the world, fitness and conditions."""
        return self.world, self.fitness, self.conditions

    def under_rules_of(self, other: "Experiment") -> "Experiment":
        """Return this experiment with the world, fitness, conditions and opponents of another."""
        ruled = replace(self, world=other.world, fitness=other.fitness, conditions=other.conditions)
        return ruled.against(other.lineups)

    def _scoring(self) -> tuple[object, ...]:
        return *self.rules, self.brain, self.run.seed, self.run.validation_episodes
