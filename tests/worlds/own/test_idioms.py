"""Everyday idioms give the answers that Python itself gives, with the safety net off."""

import inspect
from pathlib import Path

import numpy as np
import pytest

from neurolab.engine.evaluators import evaluator_for
from neurolab.files.world_file import preset_of_source
from neurolab.worlds.own.program import WorldProgram
from tests.worlds.own import array_idioms, idioms

IDIOMS = [
    function
    for module in (idioms, array_idioms)
    for _, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__
]
WORLD = """
from neurolab import World


class Tester(World):
    sensors, actuators, steps = ("x",), ("unused",), 2

    def start(self):
        self.x = self.random.randint(1, 63) / 64 + 1 / 256  # which float32 holds exactly

    def sense(self):
        return self.x

    def step(self, unused):
        pass

    def score(self):
        a, b, c, d, e, f, g, h = (*{name}(self.x), 0, 0, 0, 0, 0, 0, 0, 0)[:8]
        return dict(fitness=self.x, a=a, b=b, c=c, d=d, e=e, f=f, g=g, h=h)
"""


@pytest.mark.filterwarnings("ignore::neurolab.core.errors.NeurolabWarning")
@pytest.mark.parametrize("idiom", IDIOMS, ids=lambda idiom: idiom.__name__)
def test_an_idiom_means_what_it_does_in_python(idiom, monkeypatch):
    monkeypatch.setattr(WorldProgram, "compare", lambda self, plays: None)
    source = Path(inspect.getfile(idiom)).read_text("utf-8") + WORLD.format(name=idiom.__name__)
    experiment = preset_of_source(source, "idiom.py").experiment
    evaluator = evaluator_for(experiment)
    genomes = evaluator.network.space.sample(1, 1)
    scores = evaluator.score_each(genomes, evaluator.test_episodes(24))
    found = np.array([scores[name][0] for name in "abcdefgh"]).T
    assert len(set(scores.fitness[0])) > 10
    for x, numbers in zip(scores.fitness[0].tolist(), found, strict=True):
        expected = idiom(x)
        assert numbers[: len(expected)].tolist() == np.array(expected, np.float32).tolist()
    assert bool(experiment.world.compiling_notice) == (idiom in idioms.BEYOND_THE_COMPILER)
