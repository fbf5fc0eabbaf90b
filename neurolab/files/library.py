"""Finding a preset by its path or by a bundled name."""

import os
from pathlib import Path

from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.folders import bundled_folder
from neurolab.files.formats import read_any
from neurolab.files.preset import Preset

_FIRST = ("lander", "seeker", "curve", "double")


def bundled_presets() -> dict[str, Path]:
    paths = {path.stem: path for path in bundled_folder("presets").glob("*.toml")}
    return dict(
        sorted(
            paths.items(),
            key=lambda item: (
                next(
                    (i for i, first in enumerate(_FIRST) if item[0].startswith(first)), len(_FIRST)
                ),
                item[0],
            ),
        )
    )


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
    """Read a preset or a brain from a path, or a bundled preset by its name."""
    return read_any(locate(source))


def starter_for(world: str) -> Path | None:
    """The first bundled preset of a kind of world."""
    return next(
        (path for path in bundled_presets().values() if load(path).experiment.world.kind == world),
        None,
    )


def load_beside(name: str, path: Path) -> Preset:
    """A preset that another file names: a bundled one, or a path from that file's folder."""
    beside = path.parent / name
    return load(beside if os.path.isfile(beside) or beside.suffix else name)
