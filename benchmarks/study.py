"""A study of 5 values × 20 seeds in the window, beside the engine alone on two threads."""

import time

import numpy as np
import psutil

import neurolab
from benchmarks._measure import describe_machine
from benchmarks._window import frame_gaps, open_window
from neurolab.studies.design import Study, load_study


def engine_rate(study: Study) -> float:
    """Steps a second, on the same runs of two seeds."""
    results = [neurolab.evolve(study.preset_for(*run), threads=2) for run in study.runs[:10]]
    return sum(result.figures()["steps"] for result in results) / sum(
        result.seconds for result in results
    )


def main() -> None:
    describe_machine()
    study, gaps, memory = load_study("mutation-size"), [], []
    with open_window() as window:
        window.docks.bring_forward("Study")
        before, began = engine_rate(study), time.perf_counter()
        window.study.show(study)
        window.study.start()
        while window.study.task.busy:
            gaps += frame_gaps(window, 0.25)
            memory.append(psutil.Process().memory_info().rss / 1e6)
        seconds, after = time.perf_counter() - began, engine_rate(study)
        assert window.study.folder
        rate = sum(trial["steps"] for trial in window.study.folder.trials.values()) / seconds
    print(
        f"100 runs in {seconds:.0f} s: {2 * rate / (before + after):.0%} of the engine's"
        " two-thread throughput"
    )
    print(f"{1 / np.mean(gaps):.1f} frames/s, longest gap {1000 * max(gaps):.0f} ms")
    print(
        f"memory: {memory[len(memory) // 4]:.0f} MB a quarter of the way, {max(memory):.0f} MB at"
        " most"
    )


if __name__ == "__main__":
    main()
