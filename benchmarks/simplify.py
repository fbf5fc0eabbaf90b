"""What Simplify leaves of a brain, and what that costs.

simplify [SEEDS]         the default lander's champions
simplify large [ROUNDS]  two brains of 32 neurons, beside scoring each cut alone for so many rounds
"""

import sys
import time
from itertools import islice

import neurolab
from benchmarks._measure import describe_machine, keep_to_one_core
from benchmarks._simplify_peer import rounds_of_single_cuts


def compare_with_single_cuts(name: str, champion: neurolab.Preset, rounds: int | None) -> None:
    neurolab.evaluate(champion, episodes=32)  # which loads the kernels
    began = time.process_time()
    left = neurolab.simplify(champion).figures
    ours = time.process_time() - began
    print(f"{name}: {left['synapses']} of {left['before']['synapses']} synapses in {ours:.1f} s")
    began = time.process_time()
    for number, circuit in enumerate(islice(rounds_of_single_cuts(champion.agent()), rounds), 1):
        seconds = time.process_time() - began
        print(
            f"  single cuts, round {number}: {circuit.synapse_count} synapses in {seconds:.1f} s,"
            f" which is {seconds / ours:.1f}× as long",
            flush=True,
        )


def large_brains(rounds: str = "") -> None:
    keep_to_one_core()
    champions = {
        "seeker-champion": neurolab.load("seeker-champion"),
        "a lander": neurolab.evolve("lander", seed=1, settings={"neurons": 32}).champion,
    }
    for name, champion in champions.items():
        compare_with_single_cuts(name, champion, int(rounds) if rounds else None)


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
