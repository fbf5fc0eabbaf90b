from dataclasses import replace

import numpy as np
import pytest

import neurolab
from neurolab.core.errors import NeurolabError


def test_edits_change_a_copy_and_can_be_undone_and_redone(lab, driver):
    driver.evolve(2)
    original = lab.run.champion.genes.copy()
    lab.editor.set_gene(0, 0.5)
    lab.editor.set_gene(0, 0.75, continues=True)
    lab.editor.hold(1, 0.0)
    np.testing.assert_array_equal(lab.run.champion.genes, original)
    lab.undo_history.undo()
    assert (lab.playback.agent.genes[0], lab.playback.agent.held) == (0.75, {})
    lab.undo_history.undo()  # the drag was one edit
    np.testing.assert_array_equal(lab.playback.agent.genes, original)
    lab.undo_history.redo()
    assert lab.playback.agent.genes[0] == 0.75


@pytest.mark.parametrize("value", ["much", None, float("nan"), 1e30])
def test_a_bad_value_is_refused(lab, driver, value):
    with pytest.raises(NeurolabError, match="must be a number from"):
        lab.editor.set_gene(0, value)
    assert not lab.editor.edits


def test_an_edited_brain_tells_when_it_no_longer_fits(lab, driver):
    lab.editor.set_gene(0, 0.5)
    lab.change({"brain.neurons": 17})
    driver.settle()
    assert lab.shown_brain_fits
    lab.editor.show_latest_edit()
    assert not lab.shown_brain_fits


def test_a_simplify_that_removes_nothing_is_no_edit_and_says_so_each_time(lab, driver):
    walker = neurolab.load("walker-champion")
    genes = walker.genes.copy()
    genes[walker.experiment.network.wiring.connections] = 0
    lab.open(replace(walker, genes=genes))
    driver.settle()
    for _ in range(2):
        lab.editor.simplify()
        driver.until(lambda: lab.editor.simplify_progress is None)
        (problem,) = lab.problems.take()
        assert "can spare no neuron or synapse" in str(problem)
    assert not lab.editor.edits
