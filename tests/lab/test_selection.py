import threading

import numpy as np
import pytest

import neurolab
from neurolab.engine.past_generations import PastGenerations


def test_a_picked_generation_stays_on_show_until_live(lab, driver):
    driver.evolve(6)
    lab.selection.select(1)
    driver.evolve(9)
    first = neurolab.evolve("lander", generations=1)
    np.testing.assert_array_equal(lab.playback.agent.genes, first.champion.genes)
    assert lab.selection.shown_generation.number == 1
    lab.selection.go_live()
    driver.settle()
    assert lab.playback.agent.is_champion_of(lab.run.history)


def test_the_timeline_stops_at_both_ends(lab, driver):
    driver.evolve(4)
    lab.selection.shift(99)
    assert lab.selection.generation == 4
    lab.selection.shift(-99)
    assert lab.selection.generation == 1


def test_scrubbing_and_the_film_keep_the_same_start(lab, driver):
    def start():
        driver.settle()
        return lab.playback.replay.trajectory.states[0].tolist()

    driver.evolve(6)
    lab.playback.show_episode(7)
    first = start()
    for number in (1, 4, 4, 6):
        lab.selection.select(number)
        assert start() == first
        agent = lab.playback.agent
        assert (agent.label, agent.is_unseen) == (f"Best of generation {number}", True)
        assert len(agent.ghosts)
    lab.playback.cursor.playing = True
    lab.tick(1000)  # the episode ends, and is played again
    assert start() == first
    lab.selection.select_rank(0)
    assert start() != first
    assert lab.playback.agent.episodes is lab.selection.shown_generation.episodes
    lab.selection.toggle_film()
    lab.tick(0.2)
    assert start() == first
    assert lab.playback.agent.generation == 2


def test_a_selected_generation_stays_in_its_own_world(lab, driver):
    driver.evolve(3)
    lab.selection.select(2)
    gravity = lab.document.experiment.world.gravity
    lab.change({"world.gravity": 5})
    driver.settle()
    assert lab.playback.agent.experiment.world.gravity == gravity


def test_a_rank_shows_the_individual_with_that_place(lab, driver):
    driver.evolve(2)
    lab.selection.select(2)
    driver.settle()
    lab.selection.select_rank(5)
    agent, generation = lab.playback.agent, lab.selection.shown_generation
    fitness = agent.evaluator.score(generation.population.genomes, agent.episodes).fitness
    own = agent.evaluator.score(agent.genes[None], agent.episodes).fitness[0]
    assert (fitness > own).sum() == 5


@pytest.mark.parametrize("goes_on_to", ["a film", "a brain of no generation"])
def test_a_generation_that_is_no_longer_wanted_is_not_waited_for(
    lab, driver, monkeypatch, goes_on_to
):
    driver.evolve(4)
    release = threading.Event()
    monkeypatch.setattr(PastGenerations, "generation", lambda *_: release.wait(30) and None)
    lab.selection.select(2)
    lab.tick(0)
    assert lab.selection.busy
    if goes_on_to == "a film":
        lab.selection.toggle_film()
    else:
        lab.selection.show_brain(neurolab.load("lander-champion").agent())
    lab.tick(0)
    release.set()
    assert not lab.selection.busy
