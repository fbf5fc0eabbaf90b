"""Finding a preset by its path or by a bundled name."""

import os
from pathlib import Path

from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.folders import bundled_folder
from neurolab.files.preset import Preset, read_preset


def bundled_presets() -> dict[str, Path]:
    paths = {path.stem: path for path in bundled_folder("presets").glob("*.toml")}
    return dict(sorted(paths.items()))


def locate(source: str | Path) -> Path:
    """A file that exists comes before a bundled preset of the same name."""
    path, bundled = Path(source).expanduser(), bundled_presets()
    name = str(source).lower()
    if name in bundled and not os.path.isfile(path):
        return bundled[name]
    if not os.path.exists(path):
        is_bare = len(path.parts) == 1 and not path.suffix
        hint = f" or bundled preset. {suggestion(name, bundled)}" if is_bare else ""
        raise NeurolabError(f"{source}: no such file{hint}")
    return path


def load(source: str | Path) -> Preset:
    """Read a preset from a path, or by a bundled preset's name."""
    return read_preset(locate(source))
