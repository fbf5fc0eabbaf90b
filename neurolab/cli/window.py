"""`neurolab [FILE]`"""

import os
import sys
from typing import Annotated

import typer

from neurolab.core.errors import NeurolabError


def open_window(
    file: Annotated[str | None, typer.Argument(metavar="FILE", help="What to open.")] = None,
) -> None:
    """Open the window. The word `open` may be left out."""
    from neurolab.files.library import locate

    path = locate(file) if file else None
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise NeurolabError(
            "there is no screen for a window. `neurolab --help` lists the other commands."
        )
    from neurolab.gui.app import run

    raise typer.Exit(run(path))
