"""Pins, and what the timeline plots."""

import numpy as np
import pytest

import neurolab
from neurolab.analysis import measure_curves
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine import history
from neurolab.engine.evolution import Evolution
from neurolab.lab.timeline import parse_generations


def evolved(generations):
    evolution = Evolution.start(neurolab.load("lander").experiment)
    evolution.run(generations)
    return evolution.history


def places(lab):
    return {pin.letter: pin.generation for pin in lab.pins}


@pytest.mark.parametrize(
    ("text", "last", "numbers"),
    [
        ("5, 50, 200", 200, [5, 50, 200]),
        ("5,50,200", 200, [5, 50, 200]),
        (" 5 50;", 200, [5, 50]),
        ("100,200", 200, [100, 200]),
        ("100,200", 200_000, [100_200]),
        ("1,000", 200, [1000]),
        ("5, 1,500", 2000, [5, 1500]),
        (", ", 200, []),
    ],
)
def test_commas_separate_generations_or_mark_thousands(text, last, numbers):
    assert parse_generations(text, last) == numbers


def test_a_brain_is_pinned_once_and_each_change_can_be_undone(lab, driver):
    driver.evolve(6)
    lab.timeline.go_to("2, 5, 2")
    driver.settle()
    lab.timeline.pin_shown()
    lab.pins.add(lab.playback.agent)
    assert places(lab) == {"A": 2, "B": 5}
    with pytest.raises(NeurolabError, match="generation 7 cannot be pinned"):
        lab.timeline.go_to("3, 7")
    first, second = lab.pins
    lab.pins.rename(second, " Nearly\nthere ")
    lab.pins.remove(first)
    lab.pins.add_generation(6)
    assert [pin.name for pin in lab.pins] == ["Generation 6", "Nearly there"]
    for _ in range(3):
        lab.undo_history.undo()
    assert [pin.name for pin in lab.pins] == ["Generation 2", "Generation 5"]


def test_a_pin_has_a_place_only_in_a_run_that_contains_its_generation(lab, driver):
    driver.evolve(6)
    lab.timeline.go_to("2, 5")
    driver.fork(3)
    assert places(lab) == {"A": 2, "B": None}
    assert lab.pins.lettered("B").name == "Generation 5 (earlier run)"
    lab.run.reset()
    driver.evolve(6)
    assert places(lab) == {"A": 2, "B": 5}
    lab.new_seed()
    driver.evolve(6)
    assert places(lab) == {"A": None, "B": None}
    lab.timeline.shift_pin(-1)
    assert lab.timeline.shown_pin.letter == "B"
    lab.timeline.shift_pin(1)
    assert lab.timeline.shown_pin.letter == "A"
    assert lab.playback.agent.label == "Best of generation 2 (earlier run)"
    driver.open("seeker")
    assert not lab.pins


def test_a_generation_that_was_not_stored_is_recalled_to_be_pinned(lab, driver, monkeypatch):
    expected = evolved(3).stored_best(3)
    monkeypatch.setattr(history, "BESTS_BYTES", 2000)
    driver.evolve(12)
    assert lab.run.history.stored_best(3) is None
    lab.timeline.go_to("3, 8")
    driver.until(lambda: len(lab.pins) == 2)
    assert places(lab) == {"A": 3, "B": 8}
    assert np.array_equal(lab.pins.lettered("A").agent.genes, expected)


def test_measures_are_scored_on_the_episodes_that_validated_each_generation(monkeypatch):
    monkeypatch.setattr(measure_curves, "MOST_SCORED", 4)
    run = evolved(11)
    scores = measure_curves.BestBrainScores(run)
    assert scores.score_more(Cancel())
    assert sorted(scores.scores) == [1, 4, 8, 11]
    for number, each in scores.scores.items():
        assert each.fitness[0] == run.statistics["validation"][number - 1]
