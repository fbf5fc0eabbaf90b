"""What Simplify leaves of a brain, and what that costs.

simplify [SEEDS]         the default lander's champions
simplify large [COMMIT]  brains of 32 neurons, beside an earlier commit's Simplify
"""

import json
import sys
import time
from collections.abc import Iterable
from statistics import geometric_mean

import neurolab
from benchmarks._measure import describe_machine, keep_to_one_core
from benchmarks._released import Version, released_and_present

# Each version makes the brain for itself, and both get the same genes.
# A greedy search's result is a matter of luck for any one brain, so there are several of a kind.
# Seed 1 and the seeker were used to tune the search, and the others were not.
EVOLVED = "neurolab.evolve({}, seed={}, settings=dict(neurons=32)).champion"
LARGE_BRAINS = {
    "Landers": [EVOLVED.format('"lander"', seed) for seed in (1, *range(21, 29))],
    "The sparse seeker": ['neurolab.load("seeker-champion")'],
    "Creatures": [EVOLVED.format('"creature", generations=30', seed) for seed in (1, 21, 22, 23)],
}
MEASURE = """
import json, time, neurolab
champion = {brain}
neurolab.evaluate(champion, episodes=32)  # which loads the kernels
began = time.process_time()
figures = neurolab.simplify(champion).figures
print(json.dumps(figures | dict(seconds=time.process_time() - began)))
"""


def large_brains(commit: str = "f2820c5") -> None:
    keep_to_one_core()
    with released_and_present(commit) as versions:
        for name, brains in LARGE_BRAINS.items():
            print(f"{name}:")
            sizes, speeds = zip(*(compare(versions, brain) for brain in brains), strict=True)
            print(
                f"  geometric means: {geometric_mean(sizes):.2f} of {commit}'s synapses,"
                f" {geometric_mean(speeds):.1f}× as fast"
            )


def compare(versions: Iterable[Version], brain: str) -> tuple[float, float]:
    """Simplify a brain with both versions. Return the ratios of their sizes and of their speeds."""
    old, new = (json.loads(each.run("-c", MEASURE.format(brain=brain))) for each in versions)
    whole = new["before"]
    assert old["before"]["fitness"] == whole["fitness"], "the brains differ"
    before, now = (
        f"{left['synapses']} with fitness {left['fitness']:.2f} in {left['seconds']:.1f} s"
        for left in (old, new)
    )
    speed = old["seconds"] / new["seconds"]
    print(
        f"  of {whole['synapses']} synapses with fitness {whole['fitness']:.2f}, it left {before},"
        f" and now leaves {now}: {speed:.1f}×",
        flush=True,
    )
    return new["synapses"] / old["synapses"], speed


def default_landers(seeds: str = "10") -> None:
    passed = 0
    for seed in range(1, int(seeds) + 1):
        champion = neurolab.evolve("lander", seed=seed).champion
        began, began_working = time.perf_counter(), time.process_time()
        left = neurolab.simplify(champion).figures
        seconds, working = time.perf_counter() - began, time.process_time() - began_working
        whole = left["before"]
        points_lost = round(100 * (whole["landed"] - left["landed"]), 6)
        passed += 2 * left["synapses"] <= whole["synapses"] and points_lost <= 2 and working < 10
        print(
            f"seed {seed}: {left['synapses']} of {whole['synapses']} synapses and"
            f" {left['neurons']} of {whole['neurons']} neurons are left;"
            f" lands {left['landed']:.1%} (was {whole['landed']:.1%});"
            f" fitness {left['fitness']:.2f} (was {whole['fitness']:.2f});"
            f" {working:.1f} s of processor time, {seconds:.1f} s by the clock",
            flush=True,
        )
    print(
        f"{passed} of {seeds} lose half or more of their synapses, and at most two points of"
        " landing rate, in under 10 s of processor time"
    )


def main(*words: str) -> None:
    describe_machine()
    if words[:1] == ("large",):
        large_brains(*words[1:])
    else:
        default_landers(*words)


if __name__ == "__main__":
    main(*sys.argv[1:])
