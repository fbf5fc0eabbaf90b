"""Evolve, switch experiments, scrub and export for long, watching the memory: `[MINUTES]`."""

import itertools
import random
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy as np
import psutil

import neurolab
from benchmarks._window import open_window, spin, spin_until
from neurolab.files.brain_file import brain_templates
from neurolab.files.world_file import templates
from neurolab.gui.shell.workspaces import WORKSPACES
from neurolab.gui.window import MainWindow
from neurolab.worlds.capabilities import Task

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
# Opening a world's own file agrees to its code, which its preset then needs.
WORKED_EXAMPLES = ("klinotaxis.py", "klinotaxis.toml", "relational.py", "relational.toml")
MOST_GROWTH = 1.03
EXPORTS = [
    ("fitness", ".png"),
    ("weights", ".svg"),
    ("traces", ".csv"),
    ("world", ".pdf"),
    ("traces", ".png"),
]


def experiments(folder: Path) -> list[neurolab.Preset]:
    """List the presets, templates and worked examples, a table, an environment and two searches."""
    rows = np.random.default_rng(0).normal(size=(2000, 4))
    table = folder / "table.csv"
    np.savetxt(table, np.c_[rows, np.sin(rows).sum(1)], delimiter=",")
    lander = neurolab.load("lander")
    return [
        *map(neurolab.load, [*neurolab.presets(), *templates().values(), "gymnasium:CartPole-v1"]),
        *(neurolab.with_brain(lander, path) for path in brain_templates().values()),
        *(neurolab.load(EXAMPLES / name) for name in WORKED_EXAMPLES),
        neurolab.with_data("curve-fit", table),
        *(
            lander.with_experiment(lander.experiment.changed({"optimizer.kind": kind}))
            for kind in ("cma", "es")
        ),
    ]


def one_round(
    window: MainWindow, preset: neurolab.Preset, rng: random.Random, folder: Path
) -> None:
    lab = window.lab
    lab.open(preset)
    spin(0.2)
    window.docks.go_to(rng.choice(list(WORKSPACES)))
    if Task.of(lab.document.experiment.world):
        lab.run.runner.full_speed = rng.random() < 0.5
        lab.run.evolve()
        spin_until(lambda: lab.run.generations_done)
    for _ in range(12):
        spin(0.15)
        lab.selection.select(rng.randint(1, max(lab.run.generations_done, 1)))
        lab.playback.cursor.seek(rng.randint(0, lab.playback.cursor.last_frame))
    # Each jump cancels the replay before it, so the last experiment's may still be on show.
    spin_until(lambda: window.exporter.replay)
    kind, suffix = rng.choice(EXPORTS if lab.run.history else EXPORTS[1:])
    window.exporter.start(folder / f"out{suffix}", kind, window.exporter.source())
    spin_until(lambda: not window.exporter.task.busy)


def main(minutes: str = "30") -> None:
    rng, samples, errors = random.Random(0), [], []
    with (
        open_window() as window,
        tempfile.TemporaryDirectory() as folder,
        mock.patch("sys.excepthook", lambda kind, error, trace: errors.append(error)),
    ):
        window.messages.show_error = errors.append
        began = time.monotonic()
        for preset in itertools.cycle(experiments(Path(folder))):
            one_round(window, preset, rng, Path(folder))
            samples.append(psutil.Process().memory_info().rss / 1e6)
            if time.monotonic() > began + 60 * float(minutes):
                break
    print(
        f"{len(samples)} rounds in {minutes} minutes, with {len(errors)} errors",
        *set(map(repr, errors)),
    )
    sixths = [np.median(part) for part in np.array_split(samples, 6)]
    print("median MB in each sixth:", *(f"{each:.0f}" for each in sixths))
    assert not errors
    # Panels, libraries and caches are still being loaded for the first quarter of an hour.
    if float(minutes) >= 30:
        assert sixths[-1] <= MOST_GROWTH * sixths[3], "memory grew in the second half"


if __name__ == "__main__":
    main(*sys.argv[1:])
