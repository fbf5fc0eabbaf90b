"""Bringing back the rows of a saved fit, from the table that it refers to."""

import hashlib
from dataclasses import replace
from pathlib import Path

from neurolab.core.errors import NeurolabError
from neurolab.files.disk import read_bytes
from neurolab.files.preset import Preset
from neurolab.files.tables.reader import ReadOptions, read_table
from neurolab.files.tables.rows import WholeRows
from neurolab.worlds.curve import Dataset, TableWorld
from neurolab.worlds.curve.table_link import TableLink
from neurolab.worlds.curve.variables import encode


def with_linked_table(preset: Preset, folder: Path, reads_rows: bool = True) -> Preset:
    """Return a preset that was read from `folder`, with its rows if its table is unchanged."""
    world = preset.experiment.world
    if not isinstance(world, TableWorld) or (link := world.data.link) is None:
        return preset
    # A preset never leads to another drive or another computer, which an absolute path could name.
    relative = Path(link.path.name) if link.path.anchor else link.path
    places = [folder.resolve() / each for each in (relative, relative.name)]
    found = next((path for path in places if reads_rows and _is_the_table(path, link)), None)
    data = replace(world.data, link=link.changed(path=found or places[0]))
    if found and data.lacks_linked_rows:
        data = _with_rows_read(data) or data
    return with_rows_of(preset, data)


def with_rows_of(preset: Preset, data: Dataset) -> Preset:
    """Put other rows into a preset and keep its genome, which the caller knows to suit them."""
    world = preset.experiment.world.changed(data=data)
    return replace(preset, experiment=replace(preset.experiment, world=world))


def options_for(path: Path, link: TableLink | None, given: ReadOptions) -> ReadOptions:
    """Return the options for reading the table at `path`, given a preset's link to its table.

    If the file has the name or the content of the linked table, the options stored in `link` fill
    in those not `given`. Otherwise `given` is returned unchanged.
    """
    if link is None or not (path.name == link.path.name or _is_the_table(path, link)):
        return given
    stored = ReadOptions.parse(link.reading)
    if given.date_order:  # two options state the order, and the user's replaces both
        stored = stored.with_date_order(None)
    return ReadOptions.parse(stored.stated() | given.stated())


def _is_the_table(path: Path, link: TableLink) -> bool:
    try:
        return hashlib.sha256(read_bytes(path)).hexdigest() == link.sha256
    except (NeurolabError, OSError):
        return False


def _with_rows_read(data: Dataset) -> Dataset | None:
    assert data.link
    columns = [number - 1 for number in data.link.columns]
    try:
        table = read_table(data.link.path, options=ReadOptions.parse(data.link.reading))
        if len(columns) != len(data.variables) or not set(columns) <= set(range(len(table.names))):
            return None
        rows = WholeRows.read(table, columns, data.variables, trusted=columns)
    except NeurolabError:
        return None  # the fit still opens, and `evaluate --data` says what is wrong with the table
    return data.with_linked_rows(encode(data.variables, rows.values))
