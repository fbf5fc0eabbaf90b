"""The `neurolab [FILE]` command."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.interrupts import raise_if_pressed
from neurolab.core.errors import NeurolabError


def open_window(
    file: Annotated[str | None, typer.Argument(metavar="FILE", help="What to open.")] = None,
) -> None:
    """Open the window. The word `open` may be left out."""
    from neurolab.files.library import locate

    path = locate(file) if file else None
    if sys.platform == "linux":
        _check_linux_desktop()
    from neurolab.gui.app import run

    raise_if_pressed()
    raise typer.Exit(run(path))


def _check_linux_desktop() -> None:
    """Raise a readable error if the screen or a library is missing, where Qt would abort."""
    from neurolab.gui import qt_libraries

    if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise NeurolabError(
            "there is no screen for a window. `neurolab --help` lists the other commands."
        )
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    for_x11 = (os.environ.get("QT_QPA_PLATFORM") or usual) == "xcb"
    missing = qt_libraries.missing_libraries(for_x11)
    if missing and (qt := find_spec("PySide6")) and qt.origin:
        # A Qt from conda or Nix has libraries of its own, so test whether its plugin loads.
        name = "libqxcb.so" if for_x11 else "libqoffscreen.so"
        plugin = Path(qt.origin).parent / "Qt" / "plugins" / "platforms" / name
        if plugin.exists() and not qt_libraries.loads(str(plugin)):
            raise NeurolabError(qt_libraries.how_to_install(missing))
