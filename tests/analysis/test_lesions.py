from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import neurolab
from neurolab.analysis.lesions import rank_lesions
from neurolab.analysis.pairing import PairedScore
from neurolab.core.cancel import Cancel
from neurolab.files.preset import format_preset, parse_preset


def test_every_part_is_ranked_by_what_is_lost_without_it(champion):
    lesions = rank_lesions(champion.agent(), Cancel())
    losses = {(lesion.element.kind, lesion.name): lesion.loss for lesion in lesions}
    assert len(losses) == 8 + 7 + 64 + 56
    assert list(losses.values()) == sorted(losses.values(), reverse=True)
    whole, genes = neurolab.evaluate(champion)["fitness"], champion.genes.copy()
    champion.experiment.network.space.split(genes)["sensor_weights"][0, 3] = 0
    assert (
        losses["gene", "vy → main"]
        == whole - neurolab.evaluate(replace(champion, genes=genes))["fitness"]
    )
    assert losses["neuron", "main"] > 10


@pytest.mark.parametrize("name", ["lander", "seeker", "curve-fit"])
def test_a_held_neuron_keeps_its_output_and_is_saved(name):
    preset = replace(neurolab.evolve(name, generations=2).champion, held={1: 0.25, 4: 0.0})
    reopened = parse_preset(format_preset(preset))
    assert (neurolab.replay(reopened).activity[:, [1, 4]] == (0.25, 0)).all()


def test_the_paired_interval_agrees_with_scipy():
    first = np.random.default_rng(0).normal(size=30)
    second = first + np.random.default_rng(1).normal(0.3, 0.5, 30)
    score = PairedScore.of(first, second)
    assert (score.low, score.high) == pytest.approx(
        stats.ttest_rel(second, first).confidence_interval()
    )
    assert score.describe().startswith("B is better")
    assert PairedScore.of(first, first).describe().startswith("No clear difference")
    once = PairedScore.of(np.array([1.0]), np.array([9.0]))
    assert once.describe() == "In the one episode, B − A is 8."
