"""The grid of 100 landers while evolving, and the family tree of a long run.

`selection [GENERATIONS [PRESET]]`
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks._measure import describe_machine
from benchmarks._window import frame_gaps, open_window, spin, spin_until
from neurolab.engine.evolution import Evolution
from neurolab.files.library import load
from neurolab.files.preset import Preset
from neurolab.files.run.file import RunFile
from neurolab.files.run.schema import Run
from neurolab.gui.window import MainWindow

SECONDS = 10.0


def play(window: MainWindow, preset: Preset, panel: str, full_speed: bool) -> None:
    lab = window.lab
    lab.open(preset)
    window.docks.bring_forward(panel)
    lab.run.runner.full_speed = full_speed
    lab.run.evolve()
    spin_until(lambda: lab.grid.board if panel == "Generation" else lab.run.has_begun)
    began = time.thread_time()
    gaps = frame_gaps(window, SECONDS)
    work = (time.thread_time() - began) / len(gaps)
    print(
        f"{panel}, {'full speed' if full_speed else 'usual pace'}:"
        f" {1 / np.mean(gaps):.1f} frames/s; longest gap {1000 * max(gaps):.0f} ms;"
        f" {1000 * work:.1f} ms of the window's CPU time a frame"
    )
    lab.run.pause()


def open_tree(window: MainWindow, preset: Preset, generations: int) -> None:
    evolution, ancestry = Evolution.start(preset.experiment), window.lab.ancestry
    evolution.run(generations)
    window.docks.bring_forward("World")
    spin(0.5)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "long.nlrun"
        RunFile.create(path, Run("Long", "", evolution.history)).release()
        window.lab.open_run(RunFile.open(path).run)
    spin(0.5)
    began, gaps = time.perf_counter(), []
    window.docks.bring_forward("Generation")
    first = spin_until(lambda: ancestry.traced)
    while ancestry.generations_traced < len(evolution.history) and not ancestry.problem:
        gaps += frame_gaps(window, 1.0)
    whole = time.perf_counter() - began
    print(
        f"tree of {ancestry.generations_traced:,} generations: begins to show after {first:.2f} s,"
        f" and is whole after {whole:.0f} s, {whole / evolution.seconds:.1f} times as long as"
        f" evolving them; longest gap {1000 * max(gaps, default=0):.0f} ms"
    )


def main(generations: str = "4000", name: str = "lander") -> None:
    describe_machine()
    preset = load(name)
    endless = {"generations": 1_000_000, "target_fitness": None}
    with open_window() as window:
        spin_until(lambda: window.lab.is_ready)
        fast = preset.with_experiment(preset.experiment.changed(endless))
        play(window, preset, "World", full_speed=False)
        play(window, preset, "Generation", full_speed=False)
        play(window, fast, "Generation", full_speed=True)
        open_tree(window, fast, int(generations))


if __name__ == "__main__":
    main(*sys.argv[1:])
