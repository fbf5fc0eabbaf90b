"""What Simplify leaves of a brain, and what that costs.

simplify [SEEDS]         the default lander's champions
simplify large [COMMIT]  three brains of 32 neurons, beside an earlier commit's Simplify
"""

import json
import sys
import time

import neurolab
from benchmarks._measure import describe_machine, keep_to_one_core
from benchmarks._released import released_and_present

# Each version makes the brain for itself, and both get the same genes.
LARGE_BRAINS = {
    "A lander": 'neurolab.evolve("lander", seed=1, settings={"neurons": 32}).champion',
    "The sparse seeker": 'neurolab.load("seeker-champion")',
    "A creature": 'neurolab.evolve("creature", generations=30, settings={"neurons": 32}).champion',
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
        for name, brain in LARGE_BRAINS.items():
            old, new = (
                json.loads(each.run("-c", MEASURE.format(brain=brain))) for each in versions
            )
            assert old["before"]["fitness"] == new["before"]["fitness"], "the brains differ"
            print(f"{name}, with {new['before']['synapses']} synapses:")
            for version, left in ((commit, old), ("this checkout", new)):
                print(
                    f"  {version} leaves {left['synapses']} in {left['seconds']:.1f} s, and the"
                    f" fitness goes from {left['before']['fitness']:.3f} to {left['fitness']:.3f}"
                )
            print(f"  which is {old['seconds'] / new['seconds']:.1f}× as fast", flush=True)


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
