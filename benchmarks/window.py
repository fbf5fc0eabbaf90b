"""The window's frame rate.

`window [PRESET [ROWS [COLUMNS]]]` measures it while evolving at full speed, and `window compare`
while comparing four landers and then four creatures.
"""

import sys
import time

import numpy as np
import psutil

from benchmarks._measure import describe_machine, seconds_of
from benchmarks._window import frame_gaps, open_window, spin_until
from neurolab.engine.evolution import Evolution
from neurolab.engine.experiment import Experiment
from neurolab.files.library import load
from neurolab.files.tables.fitting import with_dataset
from neurolab.worlds.curve import Dataset, Variable

SECONDS = 5.0
ROUNDS = 4
COMPARED = {
    "landers": ("lander", "lander-attractors", "lander-two-phase"),
    "creatures": ("creature", "creature-runner", "creature-star", "creature-worm"),
}


def headless_rate(experiment: Experiment) -> float:
    evolution, began = Evolution.start(experiment), time.perf_counter()
    while time.perf_counter() < began + SECONDS:
        evolution.step()
    return evolution.steps / (time.perf_counter() - began)


def table(rows: int, columns: int) -> Dataset:
    """The last column is the sum of x·sin x over the others."""
    x = np.random.default_rng(0).uniform(-5, 5, (rows, columns - 1))
    names = [f"x{at}" for at in range(1, columns)]
    return Dataset.of_variables(
        [*map(Variable, [*names, "y"])], np.c_[x, (x * np.sin(x)).sum(axis=1)]
    )


def compare_four(title: str, presets: tuple[str, ...]) -> None:
    """Play bundled champions side by side, with an early generation if there are only three.

    The gaps include those while the brains are first drawn and tested, and between episodes.
    """
    with open_window() as window:
        lab = window.lab
        preset = load(presets[0])
        lab.open(preset.with_experiment(preset.experiment.changed({"generations": 2})))
        lab.run.runner.full_speed = True
        spin_until(lambda: lab.playback.replay and not lab.playback.is_outdated)
        window.commands["Evolve"].trigger()
        spin_until(lambda: lab.run.finished)
        window.docks.bring_forward("Compare")
        lab.pins.add_generation(1)
        for name in presets:
            lab.pins.add(load(f"{name}-champion").agent())
        began = time.thread_time()
        gaps = frame_gaps(window, 3 * SECONDS)
        cost = (time.thread_time() - began) / len(gaps)
        assert len(lab.comparison.replays) == len(lab.comparison.scores) == 4
    print(
        f"Comparing four {title}: {1 / np.mean(gaps):.1f} frames/s; longest gap"
        f" {1000 * max(gaps):.0f} ms; {1000 * cost:.1f} ms of processor time a frame"
    )


def main(name: str = "lander", rows: str = "", columns: str = "2") -> None:
    describe_machine()
    if name == "compare":
        for title, presets in COMPARED.items():
            compare_four(title, presets)
        return
    preset = load(name)
    if rows:
        preset = with_dataset(preset, table(int(rows), int(columns)), "Rows")
    experiment = preset.experiment.changed({"generations": 1_000_000, "target_fitness": None})
    shares, gaps, pauses = [], [], []
    with open_window() as window:
        lab = window.lab
        lab.run.runner.full_speed = True
        for _ in range(ROUNDS):
            alone = headless_rate(experiment)
            lab.open(preset.with_experiment(experiment))
            began = time.perf_counter()
            window.commands["Evolve"].trigger()
            gaps += frame_gaps(window, SECONDS)
            pauses.append(seconds_of(window.commands["Pause"].trigger))
            assert lab.run.evolution and not lab.run.running
            shares.append(lab.run.evolution.steps / (time.perf_counter() - began) / alone)
        memory = psutil.Process().memory_info().rss
    print(f"{1 / np.mean(gaps):.1f} frames/s; longest gap {1000 * max(gaps):.0f} ms")
    print(
        f"share of headless throughput: median {np.median(shares):.0%} of",
        *(f"{s:.0%}" for s in shares),
    )
    print(f"slowest Pause {1000 * max(pauses):.0f} ms; memory {memory / 1e6:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
