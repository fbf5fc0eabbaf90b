"""What noisy sensors and a dead sensor cost a lander, on one core. `conditions [SEEDS]`

Default runs with and without each condition take turns, a generation at a time. They evolve
different flights, so their processor time is compared for each step that they simulate.
"""

import sys
import time
from collections import Counter

import neurolab
from benchmarks._measure import describe_machine, keep_to_one_core
from neurolab.engine.evolution import Evolution

CONDITIONS = {
    "clean": {},
    "sensor noise": {"sensor_noise": 0.05},
    "a sensor off": {"sensors_off": "fuel"},
}
MOST_RATIO = {"sensor noise": 1.25, "a sensor off": 1.05}


def main(seeds: str = "5") -> None:
    describe_machine()
    keep_to_one_core()
    lander = neurolab.load("lander").experiment
    Evolution.start(lander, threads=1).step()  # which loads the kernels
    seconds, steps = Counter(), Counter()
    for seed in range(1, int(seeds) + 1):
        runs = {
            name: Evolution.start(lander.changed(settings | {"run.seed": seed}), threads=1)
            for name, settings in CONDITIONS.items()
        }
        for _ in range(lander.run.generations):
            for name, run in runs.items():
                began = time.process_time()
                run.step()
                seconds[name] += time.process_time() - began
        steps.update({name: run.steps for name, run in runs.items()})
    print(f"clean: {seconds['clean']:.2f} s for {steps['clean']:,} steps")
    is_met = True
    for name, most in MOST_RATIO.items():
        whole = seconds[name] / seconds["clean"]
        ratio = whole * steps["clean"] / steps[name]
        is_met &= ratio <= most
        print(f"{name}: {ratio:.3f}× a step (at most {most}×), and {whole:.3f}× the whole run")
    sys.exit(0 if is_met else 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
