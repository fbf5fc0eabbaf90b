"""Finding a preset by its path or by a bundled name."""

import os
from collections.abc import Mapping
from pathlib import Path

from neurolab.core.errors import NeurolabError, located, suggestion
from neurolab.files import world_file
from neurolab.files.bundled import bundled_presets
from neurolab.files.disk import check_path
from neurolab.files.formats import read_any
from neurolab.files.gymnasium import agreeing_to_imports, environment_id_in
from neurolab.files.preset import Preset, bundled_preset


def locate(source: str | Path) -> Path:
    """Return the path of a preset. An existing file wins over a bundled preset of that name.

    A source of the form gymnasium:ID is not a file, and is returned unchanged.
    """
    if environment_id_in(source) is not None:
        return Path(source)
    return find_file(source, bundled_presets(), "preset")


def find_file(source: str | Path, bundled: Mapping[str, Path], kind: str) -> Path:
    """Return the path of an existing file, or else of the bundled file of that name."""
    name = str(source).lower()
    with located(source):
        check_path(Path(source))
        path = Path(os.path.expanduser(source))  # Path's own raises for an unknown ~user
        if name in bundled and not os.path.isfile(path):
            return bundled[name]
        if not os.path.exists(path):
            is_bare = len(path.parts) == 1 and not path.suffix
            hint = f" or bundled {kind}. {suggestion(name, bundled)}" if is_bare else ""
            raise NeurolabError(f"no such file{hint}")
    return path


def load(source: str | Path) -> Preset:
    """Read a preset or a brain.

    Args:
        source: A bundled preset's name, or a path: .toml, .json (ConvNetJS), .ns or .brain.
            A world's .py file is run. gymnasium:ID is that Gymnasium environment, and
            gymnasium:MODULE:ID first imports the module that registers it.

    Example:
        print(neurolab.load("lander").experiment.world.gravity)
    """
    path = locate(source)
    if environment_id_in(source) is not None:
        with agreeing_to_imports():
            return read_any(path)
    if path in bundled_presets().values():
        return bundled_preset(path.stem)
    if path.suffix.lower() == world_file.SUFFIX:
        return world_file.run_world_file(path)
    return read_any(path)


def load_without_rows(source: str | Path) -> Preset:
    """Read a preset as `load` does, but leave unread any table that it refers to."""
    path = locate(source)
    is_own_preset = path.suffix.lower() == ".toml" and path not in bundled_presets().values()
    return read_any(path, reads_rows=False) if is_own_preset else load(path)


def locate_beside(name: str, path: Path) -> Path:
    """Find a preset that the file `path` names: a bundled one, or one relative to that file."""
    beside = path.parent / name
    is_path = environment_id_in(name) is None and (os.path.isfile(beside) or beside.suffix)
    return locate(beside if is_path else name)


def load_beside(name: str, path: Path) -> Preset:
    return read_any(locate_beside(name, path))
