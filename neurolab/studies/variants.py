"""Named variants, such as "mine" against the default."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from neurolab.core.errors import NeurolabError, check_keys, located
from neurolab.core.settings import as_table, flat_table
from neurolab.engine.experiment import Experiment
from neurolab.files import world_file
from neurolab.files.formats import read_any
from neurolab.files.library import locate_beside
from neurolab.files.preset import Preset

_KEYS = ("name", "preset", "set")


@dataclass(frozen=True)
class Variant:
    """A named set of changes to a study's preset, or to another experiment given as `start`."""

    name: str
    changes: dict[str, Any] = field(default_factory=dict)
    start: Experiment | None = None
    path: Path | None = field(default=None, compare=False)  # that `start` was read from

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise NeurolabError("variant: each needs a name")
        with located(f"variant {self.name!r:.40}"):
            for key, value in self.changes.items():
                if key.rpartition(".")[2] == "seed":
                    raise NeurolabError(f"{key}: seeds are set by `seeds`")
                if value is None:
                    raise NeurolabError(f"{key}: none cannot be its value")

    @property
    def has_own_search(self) -> bool:
        """Whether the variant starts from a whole preset, with its own brain and search."""
        is_world_file = self.path is not None and self.path.suffix.lower() == world_file.SUFFIX
        return self.start is not None and not is_world_file

    def applied_to(self, base: Experiment) -> Experiment:
        with located(f"variant {self.name!r:.40}"):
            return self.start_beside(base).changed(self.changes)

    def start_beside(self, base: Experiment) -> Experiment:
        """Return the experiment that the variant's changes apply to: its own, or else `base`.

        A .py file supplies only its world, so that both worlds meet the same brain and search.
        """
        if self.start and not self.has_own_search:
            return replace(base, world=self.start.world, fitness=self.start.fitness)
        return self.start or base

    def table(self, preset_name: str) -> dict[str, Any]:
        """Return the variant as a study file has it, with `start` saved as `preset_name`."""
        table = {"name": self.name, "preset": self.start and preset_name, "set": self.changes}
        return {key: value for key, value in table.items() if value}


def starting_preset(start: str | Preset, study_path: Path | None) -> tuple[Preset, Path | None]:
    """Return the preset that a study names, and its file. A study with no file looks in `.`."""
    if isinstance(start, Preset):
        return start, None
    path = locate_beside(start, study_path or Path("study"))
    return read_any(path), path


def parse_variants(
    tables: Any, study_path: Path | None, shared: Mapping[str, Any]
) -> tuple[Variant, ...]:
    """Read a study's [[variant]] tables. No code is run that the user has not agreed to.

    `shared` holds the study's [set], which also applies to a variant's own preset.
    """
    if not isinstance(tables, list):
        raise NeurolabError("variant: begin each with [[variant]], in double brackets")
    return tuple(_parse(as_table(table, "variant"), study_path, shared) for table in tables)


def _parse(table: dict[str, Any], study_path: Path | None, shared: Mapping[str, Any]) -> Variant:
    name, preset = table.get("name"), table.get("preset")
    if not isinstance(name, str):
        raise NeurolabError('variant: each needs a name, such as name = "mine"')
    start = path = None
    with located(f"variant {name!r:.40}"):
        check_keys(table, _KEYS, "key", " Settings go in set = { gravity = 5 }.")
        if preset is not None:
            if not isinstance(preset, str | Preset):
                raise NeurolabError("preset: must be the name or path of one")
            found, path = starting_preset(preset, study_path)
            start = found.experiment.changed(shared)
        changes = flat_table(table.get("set", {}), "set")
    return Variant(name, changes, start, path)
