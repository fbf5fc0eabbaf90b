import time

import numpy as np

import neurolab


def test_a_run_in_pieces_ends_as_the_unbroken_one(lab, driver):
    lab.run.step()
    driver.until(lambda: lab.run.has_begun and not lab.run.running)
    assert lab.run.generations_done == 1
    driver.evolve(8)
    driver.fork(4)
    assert lab.run.generations_done == 4
    driver.evolve(8)
    whole = neurolab.evolve("lander", generations=8)
    np.testing.assert_array_equal(lab.run.champion.genes, whole.champion.genes)


def test_a_run_outlives_only_the_changes_that_it_can_follow(lab, driver):
    driver.evolve(2)
    lab.change({"world.gravity": 3})
    assert lab.run.generations_done == 2
    assert lab.restarts({"run.seed": 9})
    lab.change({"run.seed": 9})
    assert lab.run.evolution is None


def test_a_fork_before_points_were_drawn_keeps_them_and_their_undo(lab, driver):
    driver.open("curve-fit")
    driver.evolve(3)
    before = lab.document.experiment.world
    lab.settings.edit_point(None, (1.0, 2.0))
    drawn = lab.document.experiment.world
    assert drawn != before
    driver.evolve(6)
    driver.fork(2)
    assert lab.document.experiment.world == lab.run.evolution.experiment.world == drawn
    assert lab.document.edited_points
    for _ in range(2):  # the number of generations, and then the point
        lab.undo_history.undo()
    assert lab.document.experiment.world == before
    assert not lab.document.edited_points


def test_pause_between_evolution_and_gradients_holds(lab, driver):
    driver.open("curve-fit")
    lab.change({"run.generations": 5, "fine_tune.automatic": True})
    lab.run.evolve()
    lab.run.tick(0)
    while lab.run.runner.running:  # with no tick, which would begin the fine-tuning
        time.sleep(0.001)
    assert lab.run.running  # fine-tuning is due
    lab.run.pause()
    for _ in range(5):
        lab.tick(0)
    assert (lab.run.running, lab.run.generations_done) == (False, 5)
