"""Brains that learn: what the default runs reach, what learning costs, and what a recording takes.

Name parts to run only those: seeds, fixed, cost, released, memory, double.
"""

import sys
import time
import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np

import neurolab
from benchmarks._measure import describe_machine, least_seconds
from benchmarks._released import released_and_present
from neurolab.engine.evaluators import evaluator_for

SEEDS = range(
    11, 21
)  # the presets were tuned on seeds from 101, and the champions are from below 11
BEFORE_LEARNING = "f2820c5"
TEN_LIVES = {"foods": ({"rounds": 100}, 1), "t-maze": ({"trials": 1000}, 10)}
# Time constants in steps, so that a neuron can hold something over several meals or trials.
CTRNN = {"brain.kind": "ctrnn", "shortest_time_constant": 0.5, "longest_time_constant": 20.0}
TIMED_LANDER = """
import sys, time, neurolab
for line in sys.stdin:
    began = time.process_time()
    neurolab.evolve("lander", generations=40, threads=1)
    print(time.process_time() - began, flush=True)
"""


def reward(source: object, episodes: int | None = None, **settings: object) -> float:
    return neurolab.evaluate(source, episodes=episodes, settings=settings)["reward"]


def spread(values: list[float]) -> str:
    return f"median {np.median(values):.3f}, from {min(values):.3f} to {max(values):.3f}"


def report_seeds() -> None:
    for name, least in (("t-maze", 98), ("foods", 0.85)):
        neurolab.evolve(name, generations=2)
        began = time.process_time()
        runs = [neurolab.evolve(name, seed=seed, threads=1) for seed in SEEDS]
        seconds = (time.process_time() - began) / len(runs)
        rewards, (longer, growth) = [run.test.fitness for run in runs], TEN_LIVES[name]
        kept = [reward(run, 128, **longer) / growth / run.test.fitness for run in runs]
        print(f"{name}: {spread(rewards)}; {sum(each >= least for each in rewards)} reach {least}")
        print(f"  {seconds:.1f} s of processor time for each run")
        print(f"  with learning off: {spread([reward(run, learning=False) for run in runs])}")
        print(f"  {sum(each >= 0.9 for each in kept)} keep 90% in a life ten times as long")
        usual, long = reward(f"{name}-champion"), reward(f"{name}-champion", **longer) / growth
        print(f"  the bundled champion: {usual:.3f}, and {long:.3f} in ten times", flush=True)


def report_fixed() -> None:
    """Give other brains the same search, and as many lives."""
    for name in TEN_LIVES:
        rivals = {
            "CTRNN of 8": CTRNN,
            "CTRNN of 8, unchanging world": CTRNN | {"changing": False},
            "no modulator": {"modulated": False},
            "random birth weights": {"birth_weights": "random"},
        }
        for label, settings in rivals.items():
            seeds = SEEDS if (name, label) == ("foods", "CTRNN of 8") else SEEDS[:5]
            runs = (
                neurolab.evolve(name, seed=each, settings=settings, threads=1) for each in seeds
            )
            print(f"{name}, {label}: {spread([run.test.fitness for run in runs])}", flush=True)


def report_cost() -> None:
    """Time a step of each kind of brain in its world. The modulator counts as a neuron."""
    for name, sizes in (("foods", (2, 8)), ("t-maze", (3, 8)), ("lander", (8, 16, 32, 128))):
        for size in sizes:
            jobs = []
            for kind, neurons in (("ctrnn", size), ("plastic", size - 1)):
                changes = {"brain.kind": kind, "neurons": neurons}
                evaluator = evaluator_for(neurolab.load(name).experiment.changed(changes))
                genomes = evaluator.network.space.sample(0, 128 if size < 100 else 8)
                jobs.append(partial(evaluator.score, genomes, evaluator.training_episodes(1)))
            times = [[least_seconds(job, 1) for job in jobs] for _ in range(15)]
            fixed, plastic = np.min(times, axis=0) / [job().steps for job in jobs]
            print(f"{name}, {size} neurons: {plastic / fixed:.1f}× a CTRNN", flush=True)


def report_released() -> None:
    with released_and_present(BEFORE_LEARNING) as versions:
        children, times = [each.start("-c", TIMED_LANDER) for each in versions], []
        for child in children * 12:
            assert child.stdin and child.stdout
            print(file=child.stdin, flush=True)
            times.append(float(child.stdout.readline()))
        for child in children:
            child.communicate()
    print(f"The lander's CTRNN takes {min(times[1::2]) / min(times[::2]):.2f}× its former time")


def report_memory() -> None:
    """Record the largest brain in the longest life."""
    preset = neurolab.load("foods")
    experiment = preset.experiment.changed({"neurons": 255, "rounds": 6250})
    preset = replace(preset, experiment=experiment, genes=experiment.network.space.sample(0, 1)[0])
    neurolab.replay("foods-champion")
    tracemalloc.start()
    played = neurolab.replay(preset)
    peak, weights = tracemalloc.get_traced_memory()[1], played.channels["weights"]
    tracemalloc.stop()
    print(
        f"{len(played):,} frames of {played.activity.shape[1]} neurons: {len(weights.frames)}"
        f" samples take {weights.values.nbytes / 1e6:.0f} MB, and all of it {peak / 1e6:.0f} MB"
    )


def report_double() -> None:
    began = time.process_time()
    rewards = [neurolab.evolve("t-maze-double", seed=s, threads=1).test.fitness for s in SEEDS[:5]]
    seconds = (time.process_time() - began) / len(rewards)
    print(f"double maze: {np.round(rewards, 1).tolist()} of 194, in {seconds:.0f} s each")


if __name__ == "__main__":
    describe_machine()
    for part in sys.argv[1:] or ("seeds", "fixed", "cost", "released", "memory", "double"):
        globals()[f"report_{part}"]()
