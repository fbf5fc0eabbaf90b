"""The manual's worked example of klinotaxis. `benchmarks/klinotaxis.py` runs its whole study."""

import numpy as np
import pytest

import neurolab
from neurolab.core.errors import NeurolabWarning
from neurolab.engine.evolution import Evolution
from neurolab.studies.design import load_study
from tests.manuals import DOCS

EXAMPLES = DOCS / "examples"


@pytest.fixture
def preset():
    neurolab.load(EXAMPLES / "klinotaxis.py")  # which is agreeing to run the preset's code
    return neurolab.load(EXAMPLES / "klinotaxis.toml")


def test_the_preset_has_the_worlds_code_and_five_genes(preset):
    source = (EXAMPLES / "klinotaxis.py").read_text("utf-8")
    assert preset.experiment.world.source_files.main == source
    assert len(source.splitlines()) < 90
    assert len(preset.experiment.network.space.variable) == 5
    assert len(load_study(EXAMPLES / "klinotaxis-study.toml").cells) == 3


def test_a_short_run_climbs_the_gradient_with_a_symmetric_circuit(preset):
    stages = [{"set": {"distance": 1.0, "steps": 1000}, "until": {"generations": 3}}]
    result = neurolab.evolve(preset, generations=5, settings={"stages": stages, "episodes": 8})
    assert neurolab.evaluate(result, episodes=32)["fitness"] > 0.5
    parts = preset.experiment.network.space.split(result.champion.genes)
    dorsal, ventral = parts["sensor_weights"]
    assert np.array_equal(dorsal, ventral * [1, 1, -1])
    assert parts["weights"][0, 1] == parts["weights"][1, 0] == 0


def test_symmetry_without_named_pairs_says_what_it_assumes(preset):
    with pytest.warns(NeurolabWarning, match="on with sweep"):
        Evolution.start(preset.experiment.changed({"symmetric": True}))
