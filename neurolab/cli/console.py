"""What commands print: progress on stderr, and results on stdout."""

import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from neurolab.jit.kernels import Kernel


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


def report(as_json: bool, figures: dict[str, Any], text: str, written: Path | None = None) -> None:
    """Print a command's result on stdout, as JSON or as text, and name any file that it wrote."""
    if written:
        figures = figures | {"written": str(written)}
        text = f"{text}\nSaved as {written}.".removeprefix("\n")
    print(json.dumps(_finite(figures)) if as_json else text)


def _finite(value: Any) -> Any:
    """Replace every NaN and infinity with None, because JSON has neither."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
