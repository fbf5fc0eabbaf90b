"""What the commands share: arguments, progress on stderr, and results on stdout."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

File = Annotated[str, typer.Argument(metavar="FILE", help="A path, or a bundled preset's name.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object on stdout.")]


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[..., None]]:
    """Yields `update(done, total, note)`. The bar appears at the first update."""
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


def compile_kernels() -> None:
    """Show the wait, the first time that there is one."""
    from neurolab.core import kernels

    if not kernels.all_compiled():
        with progress_bar("Compiling, once") as update:
            kernels.compile_all(update)


def report(as_json: bool, figures: dict[str, Any], text: str) -> None:
    print(json.dumps(_finite(figures)) if as_json else text)


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity; they become null."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
