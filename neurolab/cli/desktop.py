"""The `neurolab desktop` command."""

import sys
import sysconfig
from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.arguments import AsJson
from neurolab.cli.console import report
from neurolab.core.errors import NeurolabError


def desktop(
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove neurolab from the menu.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace or remove entries that others wrote, too.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Add neurolab to your menu, and open .nlrun files with it."""
    from neurolab.files import desktop

    name = "neurolab-window.exe" if sys.platform == "win32" else "neurolab-window"
    launcher = _find_program(name)
    if remove:
        removed, kept = desktop.remove(desktop.entries(launcher), force)
        figures = {"removed": removed, "kept": kept}
        lines = [f"Removed {name}" for name in removed]
        lines += [f"Kept {name}, which is not as neurolab wrote it." for name in kept]
    else:
        _check_launcher(launcher)
        figures = {"written": desktop.add(desktop.entries(launcher), force)}
        lines = [f"Wrote {name}" for name in figures["written"]]
        lines.append("neurolab is in your menu. `neurolab desktop --remove` undoes this.")
    if lines:
        desktop.refresh()
    report(as_json, figures, "\n".join(lines) or "neurolab was not in your menu.")


def _find_program(name: str) -> Path:
    """Find a program in this Python's environment, or else where `pip install --user` puts it."""
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    paths = [Path(sysconfig.get_path("scripts", scheme), name) for scheme in schemes]
    return next(filter(Path.exists, paths), paths[0])


def _check_launcher(launcher: Path) -> None:
    """Refuse a launcher that is missing, or that is in a cache which may be cleared."""
    advice = "Install neurolab with `uv tool install`, as docs/install.md says, and try again."
    if not launcher.exists():
        raise NeurolabError(f"there is no {launcher} for the menu to start. {advice}")
    # uvx runs from a folder that is tagged as a cache. A tag on the environment itself is harmless.
    if any((folder / "CACHEDIR.TAG").exists() for folder in launcher.parents[2:]):
        raise NeurolabError(f"this copy is in a cache, which may be cleared. {advice}")
