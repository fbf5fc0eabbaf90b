"""Brains in plain Python beside the built-in CTRNN: their speed, and what the templates evolve."""

import time
from dataclasses import replace

import numpy as np

import neurolab
from benchmarks._measure import describe_machine, keep_to_one_core
from neurolab.engine.evaluators import evaluator_for
from neurolab.files.brain_file import with_brain_code
from neurolab.usercode.siblings import sources_in

CTRNN = """\
import math

from neurolab import Brain, evolved, sigmoid


class Leaky(Brain):
    bias = evolved(-100, 100)
    tau = evolved(1e-6, 100, "s", log=True)
    state = {"potential": 0.0}

    def start(self):
        self.leak = 1 - math.exp(-self.time_step / self.tau)

    def step(self, drive):
        self.potential += self.leak * (drive - self.potential)

    def output(self):
        return sigmoid(self.potential + self.bias)
"""
WITH_EXP = CTRNN.replace(
    "sigmoid(self.potential + self.bias)", "1 / (1 + math.exp(-self.potential - self.bias))"
)


def in_python(champion: neurolab.Preset, source: str) -> neurolab.Preset:
    """Return a CTRNN's preset with its genome in a user's brain, whose genes lie in that order."""
    experiment = with_brain_code(champion.experiment, sources_in(None, "leaky.py", source))
    return replace(champion, experiment=experiment)


def report_speeds() -> None:
    """Score copies of the lander's champion, so that every brain flies the same episodes."""
    champion = neurolab.load("lander-champion")
    rivals = {
        "built-in": (champion, 100),
        "own, with sigmoid": (in_python(champion, CTRNN), 100),
        "own, with math.exp": (in_python(champion, WITH_EXP), 100),
        "own, not compiled": (in_python(champion, f"{CTRNN}\nLeaky.compiled = False\n"), 1),
    }
    evaluators = {name: evaluator_for(each.experiment) for name, (each, _) in rivals.items()}
    episodes, rates = evaluators["built-in"].training_episodes(1), dict.fromkeys(rivals, 0.0)
    for _ in range(9):  # they take turns, so that a slow spell meets them all
        for name, (preset, copies) in rivals.items():
            genomes, began = np.tile(preset.genome(), (copies, 1)), time.process_time()
            steps = evaluators[name].score(genomes, episodes).steps
            rates[name] = max(rates[name], steps / (time.process_time() - began))
    for name, rate in rates.items():
        print(f"{name:<19} {rate / 1e6:7.3f} M steps/s, {rate / rates['built-in']:.2g}× built-in")


def report_templates() -> None:
    for template in ("tiring", "spiking"):
        runs = (neurolab.evolve("lander", brain=template, seed=s, threads=1) for s in (1, 2, 3))
        print(template, "lands", ", ".join(f"{run.test.success:.1%}" for run in runs))


if __name__ == "__main__":
    describe_machine()
    keep_to_one_core()
    report_speeds()
    report_templates()
