"""What keeping a run costs, and how quickly a long one can be explored: `history [GENERATIONS]`."""

import itertools
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import psutil

import neurolab
from benchmarks._measure import describe_machine, seconds_of
from benchmarks._window import open_window, spin, spin_until
from neurolab.files.library import load
from neurolab.gui.window import MainWindow


def cost_of_saving(folder: Path) -> None:
    """The time outside generations holds all of the saving, and is free of the engine's noise."""
    names = (folder / f"{number}.nlrun" for number in itertools.count())
    for preset, generations in (("lander", 1500), ("curve-fit", 20_000)):
        shares = []
        for out in (None, next(names), None, next(names)):
            results: list[neurolab.Result] = []
            evolve = partial(
                neurolab.evolve,
                preset,
                generations=generations,
                settings={"target_fitness": None},
                out=out,
            )
            seconds = seconds_of(lambda evolve=evolve, results=results: results.append(evolve()))
            shares.append(results[0].seconds / seconds)
        print(
            f"{preset}: saving costs {1 - np.mean(shares[1::2]) / np.mean(shares[::2]):.1%} of"
            " throughput"
        )


def make_long_run(path: Path, generations: int) -> None:
    command = [
        "-m",
        "neurolab",
        "evolve",
        "lander",
        "--generations",
        str(generations),
        "--out",
        str(path),
    ]
    with subprocess.Popen(
        [sys.executable, *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        watched, state, disk = psutil.Process(process.pid), 0, 0
        while process.poll() is None:
            state, disk = (
                max(state, watched.memory_info().rss),
                max(disk, path.stat().st_size if path.exists() else 0),
            )
            time.sleep(0.5)
    print(
        f"{generations:,} generations: at most {disk / 1e6:.0f} MB on disk and {state / 1e6:.0f}"
        " MB in memory"
    )


def explore(window: MainWindow, path: Path) -> None:
    lab, view = window.lab, window.docks.panels["World"].view
    seconds = seconds_of(lambda: window.documents.open(path)) + spin_until(
        lambda: view.caption.startswith("Champion")
    )
    print(
        f"opens in {seconds:.2f} s; the window then holds"
        f" {psutil.Process().memory_info().rss / 1e6:.0f} MB"
    )
    champions, populations = [], []
    for number in np.random.default_rng(0).integers(1, lab.run.generations_done, 30).tolist():
        spin(0.1)
        lab.selection.select(number)
        champions.append(spin_until(lambda number=number: view.caption.endswith(f" {number:,}")))
        populations.append(champions[-1] + spin_until(lambda: lab.selection.shown_generation))
    print(f"a selected generation's best shows in {_milliseconds(champions)}")
    print(f"and its whole population in {_milliseconds(populations)}")


def operate(window: MainWindow) -> None:
    lab = window.lab
    lab.open(load("lander-champion"))
    window.docks.bring_forward("Surgery")
    spin(0.5)
    waits = []
    for edit in range(30):
        lab.editor.set_gene(67, -0.5 - edit / 10)
        waits.append(spin_until(lab.scorer.shown))
        spin(0.1)
    print(f"an edit's new score shows in {_milliseconds(waits)}")
    lab.editor.test_lesions()
    print(f"all lesions take {spin_until(lambda: lab.editor.lesions):.2f} s")


def _milliseconds(seconds: list[float]) -> str:
    return f"{1000 * np.median(seconds):.0f} ms (median), {1000 * max(seconds):.0f} ms at most"


def main(generations: str = "100000") -> None:
    describe_machine()
    with tempfile.TemporaryDirectory() as folder:
        make_long_run(path := Path(folder) / "long.nlrun", int(generations))
        with open_window() as window:
            explore(window, path)
            operate(window)
        cost_of_saving(Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
