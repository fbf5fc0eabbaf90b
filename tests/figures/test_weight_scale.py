"""The one colour scale of a run."""

from dataclasses import replace

import numpy as np

import neurolab
from neurolab.engine.history import Era, History, Statistics
from neurolab.figures.weight_scale import WeightScale, run_limit

CHAMPION = neurolab.load("lander-champion")


def grow(history, generations, weight_in):
    for _ in range(generations):
        genes = CHAMPION.genes * 0
        genes[0], genes[-1] = weight_in(len(history) + 1), 500  # the last is a time constant
        history.append(Statistics(*[0] * 10), genes, {}, "")


def test_the_limit_covers_every_generation_and_never_falls():
    history, limits = History([Era(1, CHAMPION.experiment)]), []
    for _ in range(60):
        grow(history, 1, lambda number: -0.1 * min(number, 87 - number))
        limits.append(run_limit(history))
    assert limits == sorted(limits)
    assert limits[-1] == run_limit(history.snapshot()) == 5
    assert len(set(limits)) < 16


def test_a_long_run_is_sampled(monkeypatch):
    history, read = History([Era(1, CHAMPION.experiment)]), []
    grow(history, 20_000, lambda number: number / 1100)
    stored = history.stored_best
    monkeypatch.setattr(history, "stored_best", lambda number: read.append(0) or stored(number))
    assert run_limit(history) == run_limit(history) == 20
    assert len(read) < 1200


def test_a_brain_from_outside_the_run_has_its_own_scale_whatever_is_edited():
    agent, history = CHAMPION.agent(), History([Era(1, CHAMPION.experiment)])
    grow(history, 1, lambda number: 37)
    edited = replace(agent, genes=np.full_like(agent.genes, 99), unedited=agent)
    assert WeightScale.of(edited, history).describe() == "±6"
    of_run = WeightScale.of(replace(edited, generation=1), history)
    assert of_run.describe() == "±40, the same for the whole run"
