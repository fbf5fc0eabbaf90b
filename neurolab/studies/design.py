"""A study's design: a preset, settings to vary or variants to compare, and a number of seeds."""

import itertools
import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import tomli_w

from neurolab.core.errors import NeurolabError, located, suggestion
from neurolab.core.front import HYPERVOLUME
from neurolab.core.measures import Measure
from neurolab.core.settings import Settings, as_table, flat_table, setting, wholly_flat_table
from neurolab.engine.evolution import check_memory
from neurolab.engine.experiment import Experiment
from neurolab.files.bundled import bundled_studies
from neurolab.files.disk import check_format, read_text
from neurolab.files.library import find_file
from neurolab.files.preset import Preset, parse_toml
from neurolab.studies.carried_settings import lost_settings, with_full_keys, with_settings_restored
from neurolab.studies.cells import COSTS, Cell, axis_label, measures_of, word_for, world_identity
from neurolab.studies.fronts import why_not_comparable
from neurolab.studies.statistics import fewest_seeds
from neurolab.studies.variants import Variant, parse_variants, starting_preset
from neurolab.worlds.capabilities import Task

FORMAT = 1
MAX_CELLS = 100
_ONLY_VARIANT = "all runs"  # of a study that compares nothing, and evolves an ensemble


class StudyOptions(Settings):
    """How a study is counted and judged. None of these changes a run."""

    added_later = ("lower_is_better",)

    title: str = ""
    seeds: int = setting(20, "Each combination is run with seeds 1 to this.", 1, 1000)
    measure: str = "fitness"
    lower_is_better: bool = setting(False, "For a measure of a world of your own, such as a cost.")
    success_share: float = setting(
        0.95,
        "A run with no target succeeds if its champion does in this share of test episodes.",
        0,
        1,
    )


@dataclass(frozen=True, eq=False)
class Study:
    """A preset, the variants and settings to compare, and how to judge the runs."""

    base: Preset
    vary: dict[str, list[Any]]
    terms: StudyOptions
    inputs: tuple[Path, ...] = ()  # the files that it was read from
    variants: tuple[Variant, ...] = ()
    shared: dict[str, Any] = field(default_factory=dict)  # `[set]`, which `base` already has
    drops_settings: bool = False  # as version 0.2.0 did, for a study that it stored
    caveat: str = ""  # what a reader should know about a stored study's figures

    def __post_init__(self) -> None:
        """Every combination is checked before any work starts."""
        with located("preset"):
            Task.require(self.base.experiment.world)
        if self.variants and len(self.vary) > 1:
            raise NeurolabError(f"vary: takes one setting beside variants, not {len(self.vary)}")
        if not self.variants and not 1 <= len(self.vary) <= 2:
            raise NeurolabError(f"vary: needs one or two settings, not {len(self.vary)}")
        if len({variant.name for variant in self.variants}) < len(self.variants):
            raise NeurolabError("variant: two have the same name")
        for key, values in self.vary.items():
            if not (isinstance(values, list) and values):
                raise NeurolabError(f"vary.{key}: must be a list of values")
            if None in values:
                raise NeurolabError(f"vary.{key}: none cannot be one of the values")
            if any(value in values[:index] for index, value in enumerate(values)):
                raise NeurolabError(f"vary.{key}: has a value twice")
            if key.rpartition(".")[2] == "seed" or key in ("world", "world.kind"):
                raise NeurolabError(
                    f"vary.{key}: cannot be varied. Seeds are set by `seeds`, and worlds score"
                    " differently."
                )
        if (count := math.prod(map(len, self.axes.values()))) > MAX_CELLS:
            raise NeurolabError(f"vary: makes {count:,} combinations, and the limit is {MAX_CELLS}")
        for cell in self.cells:
            with located(cell.label):
                task = Task.require(cell.experiment.world)
            if task.lacks_episodes:
                raise NeurolabError(f"preset: {cell.experiment.world.why_no_episodes}")
            check_memory(cell.experiment)
            if len(with_full_keys(self.vary, cell.experiment)) < len(self.vary):
                raise NeurolabError(f"vary: {' and '.join(self.vary)} are the same setting")
        self._check_measure()

    def _check_measure(self) -> None:
        name = self.terms.measure
        if name not in self.measures:
            having = [cell for cell in self.cells if name in measures_of(cell.experiment)]
            if name == HYPERVOLUME.name and len(having) == len(self.cells):
                raise NeurolabError(f"measure: {self._why_fronts_differ}")
            where = " in every variant" if having else ""
            raise NeurolabError(
                f"measure: there is no {name!r:.40}{where}. {suggestion(name, self.measures)}"
            )
        if name == "fitness" and self.terms.lower_is_better:
            raise NeurolabError("lower_is_better: a higher fitness is always better")
        if name == "fitness" and len(self.fitness_groups) > 1:
            across = "different worlds" if self._has_several_worlds else "its own weights"
            raise NeurolabError(
                f"measure: fitness cannot be compared across {across}. Choose"
                f" {list(self.measures)[1]}."
            )

    @property
    def axes(self) -> dict[str, list[Any]]:
        """The study's factors and their levels: the variants' names, and each varied setting's."""
        if not self.variants:
            return self.vary
        # A world of the user's own may have a setting that is called variant.
        varied = {
            "world.variant" if key == "variant" else key: values
            for key, values in self.vary.items()
        }
        return {"variant": [variant.name for variant in self.variants]} | varied

    @property
    def axis_labels(self) -> list[str]:
        """A label for each axis, as the window's forms name its setting."""
        return [axis_label(key, self.cells[0].experiment) for key in self.axes]

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """The measures, by name, that all of the study's combinations of settings report.

        Lower values count as better if the world of any combination says so.
        """
        each_cell = [measures_of(cell.experiment) for cell in self.cells]
        return {
            name: min((each[name] for each in each_cell), key=lambda measure: measure.direction)
            for name in each_cell[0]
            if all(name in each for each in each_cell)
            and not (each_cell[0][name] is HYPERVOLUME and self._why_fronts_differ)
        }

    @property
    def _why_fronts_differ(self) -> str:
        return why_not_comparable([cell.experiment for cell in self.cells])

    @property
    def measure(self) -> Measure:
        measure = self.measures[self.terms.measure]
        return replace(measure, is_lower_better=True) if self.terms.lower_is_better else measure

    @cached_property
    def bases(self) -> list[Experiment]:
        """The experiments to which the varied settings are applied, one for each variant.

        A study with no variants has only its preset's experiment.
        """
        base = self.base.experiment
        return [variant.applied_to(base) for variant in self.variants] or [base]

    @cached_property
    def cells(self) -> list[Cell]:
        variants: tuple[Variant | None, ...] = self.variants or (None,)
        cells = []
        for variant, base in zip(variants, self.bases, strict=True):
            asked = self._asked_of(variant, base)
            for values in itertools.product(*self.vary.values()):
                changes = dict(zip(self.vary, values, strict=True))
                with located("vary"):
                    experiment = base.changed(changes)
                cell = Cell(
                    (variant.name, *values) if variant else values, base, changes, experiment
                )
                cells.append(self._with_settings_kept(cell, asked))
        return cells

    def _asked_of(self, variant: Variant | None, base: Experiment) -> dict[str, Any]:
        """Return the settings that a variant's runs must have, by full key.

        They are those of the study file's `[set]` table, overridden by the variant's own.
        """
        start = variant.start_beside(self.base.experiment) if variant else base
        with located("set"):
            asked = with_full_keys(self.shared, start)
            if "run.seed" in asked and not self.drops_settings:
                raise NeurolabError("seed: cannot be set. Each run has its own, from 1 to `seeds`.")
        asked.pop("run.seed", None)
        return asked | with_full_keys(variant.changes if variant else {}, base)

    def _with_settings_kept(self, cell: Cell, asked: dict[str, Any]) -> Cell:
        varied = with_full_keys(cell.changes, cell.experiment)
        unvaried = {key: value for key, value in asked.items() if key not in varied}
        lost = lost_settings(unvaried, cell.experiment)
        if self.drops_settings or not lost:
            return replace(cell, lost=lost)
        experiment = with_settings_restored(cell.experiment, lost, cell.label)
        return replace(cell, changes=lost | cell.changes, experiment=experiment, lost=lost)

    @property
    def restored_settings(self) -> dict[str, Any]:
        """The study's shared settings (`[set]`) that must be applied again in some combination.

        Changing the kind of brain or optimizer resets them.
        """
        lost = set() if self.drops_settings else {key for cell in self.cells for key in cell.lost}
        names = lost | {key.partition(".")[2] for key in lost}
        return {key: value for key, value in self.shared.items() if key in names}

    @cached_property
    def _worlds(self) -> list[str]:
        return [world_identity(cell.base.world) if self.variants else "" for cell in self.cells]

    @property
    def _has_several_worlds(self) -> bool:
        return len(set(self._worlds)) > 1

    @cached_property
    def fitness_groups(self) -> dict[str, list[int]]:
        """The indices of the study's combinations of settings, grouped by fitness function.

        A group's key is a label: the fitness weights that set it apart or, if the study has several
        worlds, the names of its combinations.
        """
        groups: dict[tuple[str, Settings], list[int]] = {}
        for index, cell in enumerate(self.cells):
            groups.setdefault((self._worlds[index], cell.experiment.fitness), []).append(index)
        if self._has_several_worlds:
            return {
                "; ".join(self.cells[index].label for index in group): group
                for group in groups.values()
            }
        weights = [fitness.model_dump() for _, fitness in groups]
        varied = [name for name in weights[0] if len({each[name] for each in weights}) > 1]
        return {
            ", ".join(f"{name} weight {word_for(each[name])}" for name in varied): group
            for each, group in zip(weights, groups.values(), strict=True)
        }

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """The pairs of the study's combinations of settings (cells) to compare, by index.

        Costs of reaching a target fitness are compared only between cells with one fitness
        function.
        """

        def goal(cell: int) -> tuple[str, Settings] | None:
            experiment = self.cells[cell].experiment
            if self.measure in COSTS and experiment.optimizer.target_fitness is not None:
                return self._worlds[cell], experiment.fitness
            return None

        every_pair = itertools.combinations(range(len(self.cells)), 2)
        return [(first, second) for first, second in every_pair if goal(first) == goal(second)]

    @property
    def why_no_verdict(self) -> str:
        """The reason that the study could not find a significant difference, or "" if it could.

        It may have too few seeds, or its combinations' target fitnesses may not be comparable.
        """
        if len(self.cells) > 1 and not self.pairs:
            return (
                "No verdict is possible: the target fitness is another goal under each set of"
                f" weights. Compare by {list(self.measures)[1]}."
            )
        seeds, needed = self.terms.seeds, fewest_seeds(len(self.pairs))
        if seeds < needed:
            ties_could_tell = seeds >= fewest_seeds(len(self.pairs), with_ties=True)
            verdict = "a verdict, unless many scores tie" if ties_could_tell else "any verdict"
            return (
                f"Too few seeds for {verdict}: comparing {len(self.cells)} combinations needs at"
                f" least {needed}, and this study has {seeds}."
            )
        return ""

    @property
    def why_not_repeatable(self) -> str:
        """A warning that results will not repeat exactly if runs have a time limit, or else ""."""
        if any(cell.experiment.run.max_seconds for cell in self.cells):
            return (
                "Runs stop at run.max_seconds, so these results depend on the machine and its load,"
                " and will not repeat exactly."
            )
        return ""

    @property
    def why_not_runnable(self) -> str:
        """The reason that some of the study's runs cannot be done on this machine, or else "".

        For example, a world's code is not trusted, or a plug-in is missing.
        """
        return next(filter(None, (cell.experiment.why_not_evolvable for cell in self.cells)), "")

    def has_runs_of(self, other: "Study") -> bool:
        """Return whether both studies run the same experiments, so that their runs can be shared.

        Their numbers of seeds may differ.
        """
        is_varied_alike = list(self.axes.items()) == list(other.axes.items())
        return is_varied_alike and all(
            ours.experiment == theirs.experiment
            for ours, theirs in zip(self.cells, other.cells, strict=True)
        )

    @property
    def title(self) -> str:
        compared = self.axis_labels
        if self.variants:
            compared[0] = " against ".join(variant.name for variant in self.variants)
        return self.terms.title or f"{self.base.title}: {' and '.join(compared)}"

    @property
    def runs(self) -> list[tuple[int, int]]:
        """Every run of the study, as the index of its combination of settings and its seed.

        They are ordered by seed, so that all combinations gain results at the same pace.
        """
        seeds, cells = range(1, self.terms.seeds + 1), range(len(self.cells))
        return [(cell, seed) for seed in seeds for cell in cells]

    def preset_for(self, cell: int, seed: int) -> Preset:
        title = f"{self.base.title}, {self.cells[cell].label}"
        return Preset(
            title, self.base.description, self.cells[cell].experiment.changed({"run.seed": seed})
        )

    def as_toml(self, preset_name: str) -> str:
        table = {"format": FORMAT, "preset": preset_name, **self.terms.table()}
        if self.restored_settings:
            table["set"] = self.restored_settings
        table["vary"] = self.vary
        variants = [
            each.table(variant_file_name(index)) for index, each in enumerate(self.variants)
        ]
        return tomli_w.dumps(table | ({"variant": variants} if variants else {}))

    def variant_presets(self) -> dict[str, Preset]:
        """Return, by file name, the presets of the variants that start from their own preset."""
        return {
            variant_file_name(index): Preset(
                variant.name, "", variant.start_beside(self.base.experiment)
            )
            for index, variant in enumerate(self.variants)
            if variant.start
        }


def variant_file_name(index: int) -> str:
    return f"variant-{index + 1}.toml"


def load_study(source: str | Path, drops_settings: bool = False) -> Study:
    """Read a study from a path, or by a bundled study's name."""
    table, path = read_study_table(source)
    with located(path):
        return study_of_table(table, path, drops_settings)


def read_study_table(source: str | Path) -> tuple[dict[str, Any], Path]:
    """Return the keys of a study's file, and its path."""
    path = find_file(source, bundled_studies(), "study")
    with located(path):
        table = as_table(parse_toml(read_text(path)), "")
        if "step" in table:
            raise NeurolabError("is a lesson. Open it from the Learn menu.")
        check_format(table.pop("format", None), FORMAT)
    return table, path


def study_of_table(table: dict[str, Any], path: Path | None, drops_settings: bool = False) -> Study:
    """Build a study from the keys of its file at `path`. Its presets may also be `Preset`s."""
    if not isinstance(start := table.pop("preset", None), str | Preset):
        raise NeurolabError("preset: a study needs the name or path of one")
    with located("preset"):
        base, preset_path = starting_preset(start, path)
    with located("set"):
        shared = flat_table(table.pop("set", {}), "set")
        base = Preset(base.title, base.description, base.experiment.changed(shared))
    vary = wholly_flat_table(table.pop("vary", {}), "vary")
    variants = parse_variants(table.pop("variant", []), path, shared)
    if not (vary or variants):
        variants = (Variant(_ONLY_VARIANT),)
    inputs = tuple(filter(None, (path, preset_path, *(each.path for each in variants))))
    return Study(base, vary, StudyOptions.parse(table), inputs, variants, shared, drops_settings)
