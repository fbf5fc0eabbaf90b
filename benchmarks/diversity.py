"""Novelty search and MAP-Elites. Name the parts to run, or run all. Times are of the processor."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

import neurolab
from benchmarks._measure import describe_machine, least_seconds
from neurolab.core.cancel import Cancel
from neurolab.core.elite_map import EliteMap
from neurolab.engine.evolution import Evolution
from neurolab.engine.generation import Breeder
from neurolab.engine.past_generations import PastGenerations
from neurolab.files.run.file import RunFile
from neurolab.optimizers.base import RECORD

SEEDS = range(1, 41)


def evolved(name: str, generations: int, **changes: object) -> Evolution:
    evolution = Evolution.start(neurolab.load(name).experiment.changed(changes), threads=1)
    evolution.run(generations)
    return evolution


def _report_maze(name: str, title: str, settings: dict[str, object]) -> None:
    runs = (neurolab.evolve(name, seed=seed, settings=settings, threads=1) for seed in SEEDS)
    counts = [run.evaluations for run in runs if run.figures()["solved"]]
    spent = f", in a mean of {np.mean(counts):,.0f} (most {max(counts):,})" if counts else ""
    print(f"{name}, {title}: {len(counts)} of {len(SEEDS)} solved{spent}", flush=True)


def novelty() -> None:
    """Evaluations to solve each maze, with a budget of 250,000."""
    for name in ("maze-hard", "maze-medium"):
        _report_maze(name, "novelty", {})


def fitness() -> None:
    """The same breeding and budget, selected by fitness."""
    rival = neurolab.load("maze-hard").experiment.optimizer.by_fitness()
    _report_maze("maze-hard", "fitness", {"optimizer": rival.table()})


def coverage() -> None:
    evolved("lander-map", 2)
    for seed in range(1, 6):
        began, evolution = time.process_time(), evolved("lander-map", 1, seed=seed)
        past, reached = PastGenerations(evolution.history), "never 95%"
        while len(evolution.history) < evolution.history.goal:
            evolution.step()
            elites = past.view_after(EliteMap, len(evolution.history))
            if elites.coverage >= 0.95 and reached.startswith("never"):
                reached = f"95% in {time.process_time() - began:.2f} s"
        genomes, evaluator = elites.genomes_of(elites.filled), evolution.evaluator
        episodes, grid = evaluator.test_episodes(), elites.grid
        flights = [evaluator.record(genes[None], episodes)[0] for genes in genomes]
        ends = np.array([(flight["x"][-1], flight["vy"][-1]) for flight in flights], float)
        same = (grid.cells_of(ends) == elites.filled).sum()
        print(
            f"lander-map, seed {seed}: {reached}; {elites.coverage:.2%} in"
            f" {time.process_time() - began:.2f} s. {same:,}"
            f" of {len(ends):,} brains replay into their cells."
        )


def own_cost() -> None:
    """`ask` and `tell` alone, on a full 50×50 map, with the same genes, batch and variation."""
    from ribs.archives import GridArchive
    from ribs.emitters import IsoLineEmitter
    from ribs.schedulers import Scheduler

    evolution = evolved("lander-map", 300)
    search, space = evolution.experiment.optimizer, evolution.experiment.network.space
    state, ranking = evolution.history.checkpoint.state, evolution.latest.ranking
    elites, size = (
        PastGenerations(evolution.history).view_after(EliteMap, 300),
        search.generation_size,
    )
    past = GridArchive(
        solution_dim=space.size, dims=(50, 50), ranges=elites.grid.ranges.tolist(), dtype=np.float32
    )
    filled = elites.filled
    past.add(elites.genomes_of(filled), elites.fitness[filled], elites.behaviour[filled])
    emitter = IsoLineEmitter(past, x0=space.centre, iso_sigma=0.3, batch_size=size)
    scheduler = Scheduler(past, [emitter])
    behaviour, random = np.nan_to_num(ranking.behaviour), np.random.default_rng(1)
    ranking.behaviour = behaviour

    def ours() -> None:
        nonlocal state
        ranking.fitness = ranking.fitness + random.uniform(0, 0.01, size)  # so that cells change
        state = search.tell(state, search.ask(space, state, 1, Cancel()), ranking)

    def theirs() -> None:
        scheduler.ask()
        scheduler.tell(ranking.fitness + random.uniform(0, 0.01, size), behaviour)

    times = np.array([[least_seconds(work, 1) for work in (ours, theirs)] for _ in range(101)])
    mine, peer = np.median(times, axis=0) / size * 1e6
    print(
        f"MAP-Elites, each evaluation: {mine:.2f} µs, and pyribs {peer:.2f} µs: {peer / mine:.1f}×"
    )


def scaling() -> None:
    """A whole generation, with the archive or the map as it is and ten times as large."""

    def generation(evolution: Evolution, state: dict[str, np.ndarray]) -> float:
        breeder = Breeder(evolution.era, threads=1)
        return least_seconds(lambda: breeder.breed(10**6, state, Cancel()))

    unsolvable = {"goal_x": -50.0, "archive_rate": 1.0}
    evolution = evolved("maze-hard", 400, **unsolvable)
    state = evolution.history.checkpoint.state
    sizes = {len(state[RECORD][::step]): state[RECORD][::step].copy() for step in (100, 10, 1)}
    for size, past in sizes.items():
        seconds = generation(evolution, state | {RECORD: past})
        print(f"novelty, an archive of {size:,}: {seconds * 1e3:.2f} ms a generation")
    for columns in (10, 100):
        evolution = evolved("lander-map", 300, columns=columns, rows=100)
        seconds = generation(evolution, evolution.history.checkpoint.state)
        print(f"MAP-Elites, {100 * columns:,} cells: {seconds * 1e3:.2f} ms a generation")


def size() -> None:
    """250,000 evaluations by the command: killed part-way and resumed, and then unbroken."""
    cases = {
        "maze-hard": (1000, {"world.goal_x": -50.0}),  # out of reach, so that it goes on
        "lander-map": (500, {}),
    }
    for name, (generations, settings) in cases.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "run.nlrun"
            options = [f"--set={key}={value}" for key, value in settings.items()]
            process = _launch("evolve", name, "--out", str(path), *options)
            while not (path.exists() and len(RunFile.open(path).run.history)):
                time.sleep(0.05)
            process.kill()
            process.wait()
            killed_at = len(RunFile.open(path).run.history)
            process, peak = _launch("resume", str(path)), 0
            while process.poll() is None:
                peak = max(peak, process.memory_info().rss)
                time.sleep(0.02)
            history, whole = RunFile.open(path).run.history, evolved(name, generations, **settings)
            is_same = history.statistics.tobytes() == whole.history.statistics.tobytes()
            PastGenerations(history).generation(generations // 3)  # raises unless it is the same
            print(
                f"{name}: {history.evaluations:,} evaluations, killed at generation {killed_at},"
                f" {'the same' if is_same else 'OTHER'} bits; {path.stat().st_size / 1e6:.1f} MB on"
                f" disk, {peak / 1e6:.0f} MB in memory"
            )


def _launch(*arguments: str) -> psutil.Popen:
    command = [sys.executable, "-m", "neurolab", *arguments, "--threads", "1"]
    return psutil.Popen(command, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    describe_machine()
    parts = {part.__name__: part for part in (novelty, coverage, own_cost, scaling, size, fitness)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
