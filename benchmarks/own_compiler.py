"""Worlds with classes and growing lists: how long they take to compile, and how fast they then run.

The compiled speed is that of the whole engine, brains included. CPython runs the bare class, with
the same brains' recorded actions and no brain at all.
"""

import os
import runpy
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

import psutil

import neurolab
from benchmarks._measure import describe_machine, keep_to_one_core, least_seconds
from neurolab.engine.evolution import Evolution
from neurolab.worlds.own.compiling.compiler import compile_world
from neurolab.worlds.own.environment import seed_of

WORLDS = Path(__file__).parents[1] / "tests" / "worlds" / "own"
FILES = [WORLDS / "examples" / f"{name}.py" for name in ("bird", "car", "snake", "forager")]
FILES += sorted((WORLDS / "beginners").glob("*.py"))
EPISODES_FOR_MEMORY = 1_000_000


def seconds_to_compile(preset: neurolab.Preset) -> tuple[float, float]:
    """Return the seconds that compiling takes with an empty cache, and on a second launch."""
    program, times = preset.experiment.world.program, []
    with tempfile.TemporaryDirectory() as folder:
        before, os.environ["NEUROLAB_CACHE"] = os.environ.get("NEUROLAB_CACHE", ""), folder
        for is_second in (False, True):
            began = time.process_time()
            compiled = compile_world.__wrapped__(program.script, program.layout, program.outline)
            times.append(time.process_time() - began)
            assert compiled.code.was_cached == is_second
        os.environ["NEUROLAB_CACHE"] = before
    return times[0], times[1]


def steps_a_second(path: Path, evolution: Evolution) -> tuple[float, float]:
    """Return the engine's rate for a run's latest population, and CPython's for some of it."""
    evaluator, latest = evolution.evaluator, evolution.latest
    genomes, episodes = latest.population.genomes, latest.episodes
    world_class = runpy.run_path(str(path))[evaluator.world.outline.name]
    recorded = evaluator.record(genomes[::10], episodes.only(0))
    plays = [(seed_of(each.states[0]), each.actions[:-1].tolist()) for each in recorded]

    def play_bare() -> int:
        steps = 0
        for seed, actions in plays:
            world = world_class.__new__(world_class)
            neurolab.World.__init__(world, seed)
            world.__init__() if world_class.__init__ is not neurolab.World.__init__ else None
            world.start()
            for row in actions:
                world.sense()
                world.step(*row)
                steps += 1
                if world.done:
                    break
            world.score()
        return steps

    def score() -> int:
        return evaluator.score(genomes, episodes).steps

    return score() / least_seconds(score, 5), play_bare() / least_seconds(play_bare, 5)


def memory_over_many_episodes(path: Path) -> list[int]:
    """Return the process's megabytes after each fifth of a million episodes."""
    evolution = Evolution.start(neurolab.load(path).experiment, threads=1)
    evolution.run(20)
    evaluator, genomes, sizes = evolution.evaluator, evolution.latest.population.genomes, []
    for part in range(5):
        evaluator.score(
            genomes, evaluator.test_episodes(EPISODES_FOR_MEMORY // 5 // len(genomes), part)
        )
        sizes.append(psutil.Process().memory_info().rss >> 20)
    return sizes


if __name__ == "__main__":
    describe_machine()
    keep_to_one_core()
    for path in FILES:
        name, preset = f"{path.parent.name}/{path.name}", neurolab.load(path)
        if not preset.experiment.world.is_compiled:
            print(f"{name:<22} runs as Python")
            continue
        first, second = seconds_to_compile(preset)
        evolution = Evolution.start(preset.experiment, threads=1)
        evolution.run(20)
        with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
            ours, cpython = steps_a_second(path, evolution)
        print(
            f"{name:<22} compiles in {first:.2f} s, or {second:.2f} s at a second launch;"
            f" {ours / 1e6:5.2f} M steps/s, {ours / cpython:.0f}× CPython"
        )
    print("The snake's megabytes over a million episodes:", *memory_over_many_episodes(FILES[2]))
