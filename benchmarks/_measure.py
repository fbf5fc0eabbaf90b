"""Timing that a noisy machine does not fool."""

import platform
import re
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from neurolab.jit.cache import CPU_FEATURES


def describe_machine() -> None:
    listing = Path("/proc/cpuinfo")
    found = listing.exists() and re.search(r"model name\s*: (.*)", listing.read_text())
    vectors = [name for name in ("avx512f", "avx2", "neon") if f"+{name}" in CPU_FEATURES]
    name = found[1] if found else platform.processor()
    print(f"{name}, {psutil.cpu_count()} cores, {(vectors or ['narrow vectors'])[0]}")


def keep_to_one_core() -> None:
    """Call before a peer starts its threads. macOS has no such control."""
    process = psutil.Process()
    if hasattr(process, "cpu_affinity"):
        process.cpu_affinity(process.cpu_affinity()[:1])


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def race(rivals: dict[str, Callable[[], object]], rounds: int = 9) -> dict[str, float]:
    """Each rival's best time. They take turns, so that a slow spell meets them all."""
    for work in rivals.values():
        work()
    times = [[seconds_of(work) for work in rivals.values()] for _ in range(rounds)]
    return dict(zip(rivals, map(min, zip(*times, strict=True)), strict=True))


def least_seconds(work: Callable[[], object], rounds: int = 15) -> float:
    """Of the processor's time, which other programs do not add to."""
    times = []
    for _ in range(rounds):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def processor_race(*rivals: Callable[[], object], rounds: int = 5) -> list[float]:
    """Return each rival's least processor time. They take turns, as in `race`."""
    times = [[least_seconds(work, 1) for work in rivals] for _ in range(rounds)]
    return list(map(min, zip(*times, strict=True)))
