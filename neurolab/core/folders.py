"""Where bundled files are, and where a user's files go."""

import os
from pathlib import Path

import platformdirs


def bundled_folder(name: str) -> Path:
    """Return the folder `presets`, `resources` or `docs`, in an installation or a checkout."""
    package = Path(__file__).parents[1]
    installed = package / "_bundled" / name
    return installed if installed.is_dir() else package.parent / name


def data_folder() -> Path:
    home = os.environ.get("NEUROLAB_HOME")
    return Path(home) if home else platformdirs.user_data_path("neurolab", appauthor=False)
