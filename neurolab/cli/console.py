"""What the commands share: arguments, progress on stderr, and results on stdout."""

import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from neurolab.core.errors import NeurolabError

if TYPE_CHECKING:
    from neurolab.api import Preset
    from neurolab.jit.kernels import Kernel

File = Annotated[
    str,
    typer.Argument(
        metavar="FILE", help="A preset, run, brain or world's .py; a bundled name; or gymnasium:ID."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object on stdout.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that exists.")]
WorldFile = Annotated[
    Path | None,
    typer.Option("--world", metavar="FILE.py", help="Run this source as the file's own world."),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, as in world.gravity=5."),
]
Trust = Annotated[
    bool, typer.Option("--trust", help="Agree to run the Python code that the file carries.")
]


def load_preset(file: str | Path, world: Path | None, trust: bool) -> "Preset":
    """Load the preset that FILE, --world and --trust describe together."""
    from neurolab import api

    if trust:
        api.trust(file)
    return api.with_world(file, world) if world else api.load(file)


def parse_assignments(assignments: Sequence[str] | None) -> dict[str, Any]:
    """Turn each KEY=VALUE of --set into an entry of a dict of settings."""
    from neurolab.core.settings import parse_value

    changes = {}
    for assignment in assignments or ():
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise NeurolabError(f"--set {assignment}: write KEY=VALUE, as in world.gravity=5")
        changes[key] = parse_value(text)
    return changes


def inputs_of(file: str | Path, *others: Path | None) -> list[Path]:
    """Return the files that a command reads, and so must never replace."""
    from neurolab.api.experiments import files_of

    return [*files_of(file), *filter(None, others)]


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[..., None]]:
    """Yield `update(done, total, note)`, which shows a progress bar from its first call."""
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        TextColumn,
        TimeRemainingColumn,
    )

    bar = Progress(
        TextColumn(label),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        TextColumn("{task.fields[note]}", markup=False),
        console=Console(stderr=True),
        redirect_stdout=False,
        refresh_per_second=5,
    )
    task = bar.add_task(label, total=None, note="")

    def update(done: int, total: int | None, note: str = "") -> None:
        bar.update(task, completed=done, total=total, note=note)
        if not bar.live.is_started:
            bar.start()

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()


@contextmanager
def compiling_shown(needed: "Sequence[Kernel]" = ()) -> Iterator[None]:
    """Print a notice if any kernel has to be compiled inside this block.

    Child processes on the other cores help to compile the kernels that are `needed`.
    """
    from neurolab.engine.evaluators.threads import default_threads
    from neurolab.jit.kernels import on_cache_miss
    from neurolab.jit.precompiler import Precompiler

    say = cache(lambda: print("Compiling for this computer, once.", file=sys.stderr))
    other_cores = default_threads() - 1
    with (
        on_cache_miss(lambda _: say()),
        closing(Precompiler(needed, other_cores, takes_part=True)),
    ):
        yield


def report(as_json: bool, figures: dict[str, Any], text: str) -> None:
    """Print a command's result on stdout, either as JSON or as text."""
    print(json.dumps(_finite(figures)) if as_json else text)


def _finite(value: Any) -> Any:
    """Replace every NaN and infinity with None, because JSON has neither."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
