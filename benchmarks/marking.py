"""Marking classes of 200 and 2,000 landers with the command, and refusing zips that are too big."""

import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

import neurolab
from benchmarks._measure import describe_machine, seconds_of
from neurolab.engine.evolution import Evolution
from neurolab.files.assignment import Assignment
from neurolab.files.hand_in import HandIn, format_hand_in

_CLASS, _GENERATIONS = 200, 20


def evolved_class() -> list[HandIn]:
    """Evolve a lander for each student, from a seed of their own."""
    assignment, work = Assignment.of_preset(neurolab.load("lander")), []
    for seed in range(2, _CLASS + 2):
        evolution = Evolution.start(assignment.experiment.changed({"run.seed": seed}))
        evolution.run(_GENERATIONS)
        work.append(HandIn.of_work(assignment, f"Student {seed}", (), evolution.history))
    return work


def write_download(path: Path, work: list[HandIn], copies: int) -> None:
    """Write a zip as Moodle does, with each brain and `copies` - 1 slightly changed copies."""
    random = np.random.default_rng(1)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, each in enumerate(work * copies):
            genes, space = each.preset.genome(), each.preset.experiment.network.space
            if number >= len(work):
                genes = space.displaced(genes, random.normal(0, 0.02, (1, len(space.variable))))[0]
            text = format_hand_in(replace(each, preset=replace(each.preset, genes=genes)))
            archive.writestr(f"Student {number}_{number}_assignsubmission_file/lander.toml", text)


def mark_with_command(path: Path) -> tuple[float, float, int]:
    """Return the command's seconds, its processor time, and how many entries it finds alike."""
    command = [sys.executable, "-m", "neurolab", "mark", "lander", str(path), "--json"]
    began, used = time.perf_counter(), processor_time_of_children()
    entries = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))["entries"]
    alike = sum(bool(each["same_as"]) for each in entries)
    return time.perf_counter() - began, processor_time_of_children() - used, alike


def processor_time_of_children() -> float:
    """Return the seconds that finished child processes have used. Windows always gives 0."""
    times = os.times()
    return times.children_user + times.children_system


def seconds_to_refuse(path: Path) -> float:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("large.toml", "w") as file,
    ):
        for _ in range(600):
            file.write(bytes(10**6))

    def refuse() -> None:
        with suppress(neurolab.NeurolabError):
            neurolab.mark("lander", path)

    return seconds_of(refuse)


def main() -> None:
    describe_machine()
    work, times = evolved_class(), []
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 10):
            write_download(path := Path(folder, f"{copies}.zip"), work, copies)
            seconds, used, alike = mark_with_command(path)
            times.append(used or seconds)
            print(
                f"{copies * _CLASS:,} landers: {seconds:.1f} s, with {used:.1f} s of processor"
                f" time; {alike:,} are like another"
            )
        print(f"ten times the class costs {times[1] / times[0]:.1f} times as much")
        print(f"a zip of 600 MB is refused in {seconds_to_refuse(Path(folder, 'large.zip')):.2f} s")


if __name__ == "__main__":
    main()
