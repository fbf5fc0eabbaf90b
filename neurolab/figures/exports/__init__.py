"""The registry of exports, from which the window, the command and the API make their lists.

Each export is one `Export` record. A record's module is imported when the record is first used, so
that `neurolab export --help` can list the names without loading the engine.
"""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from neurolab.core.errors import NeurolabError, suggestion

if TYPE_CHECKING:
    from neurolab.figures.exports.record import Export

# Each record, or its place in this package, in the order in which the exports are offered.
EXPORTS: "dict[str, Export | str]" = {
    "fitness": "run:FITNESS",
    "weights": "brain:WEIGHTS",
    "traces": "brain:TRACES",
    "learning": "learning:LEARNING",
    "world": "brain:WORLD",
    "dynamics": "dynamics:DYNAMICS",
    "network": "brain:NETWORK",
    "state-space": "dynamics:STATE_SPACE",
    "bifurcation": "dynamics:BIFURCATION",
    "probe": "brain:PROBE",
    "diversity": "run:DIVERSITY",
    "residuals": "brain:RESIDUALS",
    "confusion": "brain:CONFUSION",
    "family": "run:FAMILY",
    "population": "run:POPULATION",
    "species": "search:SPECIES",
    "explored": "search:EXPLORED",
    "map": "search:MAP",
    "coverage": "search:COVERAGE",
    "front": "front:FRONT",
    "hypervolume": "front:HYPERVOLUME",
    "search": "search:PICTURE",
    "page": "page:PAGE",
    "lesions": "lesions:LESIONS",
    "comparison": "comparison:COMPARISON",
    "film": "film:FILM",
    "trials": "trials:TRIALS",
    "information": "trials:INFORMATION",
    "tournament": "tournament:TOURNAMENT",
}


def register_export(record: "Export") -> None:
    """Add an export that is defined outside neurolab, in place of any earlier one of its name."""
    if isinstance(EXPORTS.get(record.name), str):
        raise NeurolabError(f"there is a built-in export called {record.name!r}. Rename yours.")
    EXPORTS[record.name] = record


def export_named(name: str) -> "Export":
    if name not in EXPORTS and name not in _all_names():
        hint = suggestion(name, EXPORTS)
        raise NeurolabError(f"there is nothing called {name!r} to export. {hint}")
    found = EXPORTS[name]
    return resolve_name(f"{__name__}.{found}") if isinstance(found, str) else found


def all_exports() -> "list[Export]":
    return [export_named(name) for name in _all_names()]


def _all_names() -> list[str]:
    """Return the exports' names, with those that the files in NEUROLAB_PLUGINS register."""
    from neurolab.core.registry import import_listed_files  # too slow to import for `--help`

    import_listed_files()
    return list(EXPORTS)


def choose_export(path: Path, name: str | None, has_run: bool = True) -> "Export":
    """Return the named export, or else the first one that can be written in the path's format."""
    if name is None:
        offered = [record for record in all_exports() if has_run or not record.needs_run]
    else:
        offered = [export_named(name)]
    suffix = path.suffix.lower()
    for record in offered:
        if suffix in record.suffixes:
            return record
    endings = dict.fromkeys(ending for record in offered for ending in record.suffixes)
    hint = ". To export the brain as code, use convert." if suffix in (".py", ".c") else ""
    raise NeurolabError(f"{path}: the name must end in one of {', '.join(endings)}{hint}")
