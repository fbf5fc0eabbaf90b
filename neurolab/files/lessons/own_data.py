"""A user's own data in a lesson: the rows of a fit, and the files that a world's code reads."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from neurolab.core.errors import NeurolabError, located
from neurolab.core.folders import data_folder
from neurolab.engine.experiment import Experiment
from neurolab.files.disk import read_bytes, write_bytes
from neurolab.files.headings import is_bundled_design
from neurolab.files.lessons.archive import attach
from neurolab.files.preset import Preset
from neurolab.files.tables.linked import with_linked_table
from neurolab.usercode.data_files import folder_of, note_folder, sha256_of_file
from neurolab.usercode.sources import Sources
from neurolab.worlds.capabilities import Programmed
from neurolab.worlds.curve import Dataset, TableWorld

_DATA = ".data"
_MOST_FOLDERS_UP = 8


def has_own_rows(experiment: Experiment) -> bool:
    """Return whether an experiment holds rows of data that did not come with neurolab."""
    world = experiment.world
    if not (isinstance(world, TableWorld) and len(world.data.rows)):
        return False
    return not is_bundled_design(world)


def own_data_of(experiment: Experiment) -> list[str]:
    """Describe each piece of the user's data that an experiment holds or reads."""
    world = experiment.world
    if isinstance(world, TableWorld) and has_own_rows(experiment):
        link, count = world.data.link, len(world.data.rows)
        return [f"{count:,} rows of {link.path.name if link else 'a fit'}"]
    code = Programmed.of(world)
    return [f"the file {name}" for name, _ in code.source_files.data] if code else []


def for_handing_out(experiment: Experiment, includes_rows: bool) -> Experiment:
    """Return the experiment with no path to the user's table, and with its rows only if wanted."""
    world = experiment.world
    if not isinstance(world, TableWorld):
        return experiment
    data = world.data
    if not includes_rows and has_own_rows(experiment):
        data = data.without_linked_rows()
        if len(data.rows):  # no table can bring them back
            data = replace(data, rows=data.rows[:0], split=None, holdout=None, link=None)
    link = data.link if data.lacks_linked_rows else None
    return _with_data(experiment, replace(data, link=link and link.changed(path=link.path.name)))


def attach_data_files(experiment: Experiment, folder: Path) -> None:
    """Put the files that a world reads in a lesson's folder, if they can be found."""
    world = Programmed.of(experiment.world)
    if world and world.source_files.data and (home := _home_of(world.source_files)):
        for name, _ in world.source_files.data:
            with located(name):
                attach(folder, read_bytes(home / name), _DATA)


def _data_file_names(experiment: Experiment) -> list[str]:
    """Return the names that a world's data files have in a lesson's folder."""
    world = Programmed.of(experiment.world)
    return [digest[:20] + _DATA for _, digest in world.source_files.data] if world else []


def with_data_found(experiment: Experiment, attachments: Path, beside: Path) -> Experiment:
    """Give an experiment its data, from a lesson's attachments or from the folder `beside`."""
    world = experiment.world
    if isinstance(world, TableWorld) and world.data.lacks_linked_rows:
        return with_linked_table(Preset("", "", experiment), beside).experiment
    if (code := Programmed.of(world)) and code.source_files.data:
        note_folder(code.source_files, beside.resolve())
        if _home_of(code.source_files) is None:
            _install(
                code.source_files, [attachments / each for each in _data_file_names(experiment)]
            )
    return experiment


def _install(sources: Sources, attached: list[Path]) -> None:
    """Copy a world's data out of a lesson, under the names by which its code opens them."""
    if [sha256_of_file(path) for path in attached] != [digest for _, digest in sources.data]:
        return  # the world says which file is missing, if it is run
    names = [name for name, _ in sources.data]
    root = data_folder().absolute() / "world_data" / sources.sha256[:20]
    depth = min(max(name.split("/").count("..") for name in names), _MOST_FOLDERS_UP)
    home = root.joinpath(*["world"] * depth)  # deep enough for a name such as ../table.csv
    targets = [Path(os.path.normpath(home / name)) for name in names]
    for name, target in zip(names, targets, strict=True):
        is_plain = ":" not in name and PureWindowsPath(name).suffix.lower() not in (".py", ".pyc")
        if not (is_plain and Path(os.path.normpath(root)) in target.parents):
            raise NeurolabError(f"{name!r:.60} cannot be the name of a world's data file")
    with located(root):
        home.mkdir(parents=True, exist_ok=True)
        for source, target in zip(attached, targets, strict=True):
            target.parent.mkdir(parents=True, exist_ok=True)
            write_bytes(target, read_bytes(source))
    note_folder(sources, home)


def _home_of(sources: Sources) -> Path | None:
    with suppress(NeurolabError):
        return folder_of(sources)
    return None


def _with_data(experiment: Experiment, data: Dataset) -> Experiment:
    return replace(experiment, world=experiment.world.changed(data=data))
