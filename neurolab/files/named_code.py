"""A hand-written preset that names the .py file of its world or its brain."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurolab.core.errors import NeurolabError, located
from neurolab.core.settings import as_table
from neurolab.files.brain_file import (
    brain_of_sources,
    brain_templates,
    check_trusted,
    defines_brain,
    locate_brain,
    sources_of,
)
from neurolab.usercode.sources import Sources

if TYPE_CHECKING:  # it brings the compiler of users' worlds, which most commands do not need
    from neurolab.worlds.own.world import OwnWorld


def with_named_code(tables: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Return a preset's tables with the code of a world or a brain that they name by `file` alone.

    A file is run only if it is a template, or the user has agreed to it before.
    """
    for section, read in (("world", _world_table), ("brain", _brain_table)):
        if table := _table_naming_code(tables, section):
            with located(f"{section}.file"):
                carried = read(table.pop("file"), folder)
            tables = tables | {section: carried | table}
    return tables


def check_code_is_carried(tables: dict[str, Any]) -> None:
    """Refuse tables that only name their code, as an assignment or a hand-in may not."""
    for section in ("world", "brain"):
        if _table_naming_code(tables, section):
            raise NeurolabError(
                f"{section}.file: only a preset that is opened from its own folder can name a .py"
                " file. This one must carry the code, so begin with a preset that neurolab saved."
            )


def world_of_sources(sources: Sources) -> "OwnWorld":
    """Run a world's code. Call this only for code that the user has chosen, which is consent."""
    from neurolab.worlds.own.world import OwnWorld

    if defines_brain(sources):
        raise NeurolabError(
            f"{sources.file}: is a brain, not a world. Give it beside a preset or a world, with"
            " --brain, or in Python with brain=."
        )
    return OwnWorld.of_sources(sources)


def _table_naming_code(tables: dict[str, Any], section: str) -> dict[str, Any] | None:
    table = tables.get(section)
    table = as_table(table, section) if isinstance(table, dict) else {}
    is_python = str(table.get("kind", "python")).lower() == "python"
    is_named = isinstance(table.get("file"), str) and "source" not in table
    return table if is_python and is_named else None


def _world_table(name: str, folder: Path) -> dict[str, Any]:
    if Path(name).suffix.lower() != ".py":
        raise NeurolabError(
            f"{name!r:.60} is not a .py file. For a built-in world, set world.kind."
        )
    path = folder / Path(name).expanduser()
    check_trusted(sources := sources_of(path), path)
    return world_of_sources(sources).table()


def _brain_table(name: str, folder: Path) -> dict[str, Any]:
    sources = sources_of(path := locate_brain(name, folder))
    if path not in brain_templates().values():
        check_trusted(sources, path)
    return brain_of_sources(sources).table()
