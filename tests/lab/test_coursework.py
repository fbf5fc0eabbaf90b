"""An assignment's locks and budget hold against every way of changing an experiment in the lab."""

import pytest

from neurolab.core.errors import NeurolabError
from neurolab.files.assignment import Assignment
from neurolab.files.library import load
from neurolab.files.world_file import template_preset
from neurolab.worlds.creature import Bone, Joint, Muscle


def begin(lab, preset, *may_change, budget=None):
    lab.open(preset)
    lab.coursework.begin(Assignment(preset, "Do it.", may_change=may_change, budget=budget))


def chain(muscles):
    return {
        "joints": tuple(Joint(at / 5, at % 2 / 5) for at in range(muscles + 2)),
        "bones": tuple(Bone(at, at + 1) for at in range(muscles + 1)),
        "muscles": tuple(Muscle(at, at + 1) for at in range(muscles)),
    }


def test_locked_settings_and_points_are_refused_and_the_run_is_kept(lab, driver):
    begin(lab, load("curve-fit"), "mutation_size")
    driver.evolve(2)
    lab.change({"mutation_size": 0.5})
    before = lab.document.experiment
    with pytest.raises(NeurolabError, match="locks “Seed”"):
        lab.new_seed()
    with pytest.raises(NeurolabError, match="locks the design"):
        lab.settings.edit_point(None, (0.0, 1.0))
    with pytest.raises(NeurolabError, match="cannot begin from a brain"):
        lab.starter.evolve_from_shown()
    assert (lab.document.experiment, lab.run.generations_done) == (before, 2)
    lab.undo_history.undo()
    assert lab.document.experiment.optimizer.mutation_size == 0.02
    driver.fork(1)
    with pytest.raises(NeurolabError, match="locks"):
        lab.change({"population_size": 7})
    driver.open("curve-fit")
    lab.change({"population_size": 7})


def test_a_locked_brain_follows_a_free_body_and_a_locked_body_stays(lab, driver):
    begin(lab, load("creature"), "design")
    for muscles in (10, 9):
        lab.drawing.edit("Replace Body", chain(muscles))
        lab.apply_drawing()
        assert lab.document.experiment.brain.neurons == muscles
    begin(lab, load("creature"))
    lab.drawing.edit("Replace Body", chain(3))
    with pytest.raises(NeurolabError, match="locks the design"):
        lab.apply_drawing()


def test_locked_code_is_not_taken_up(lab, driver):
    begin(lab, preset := template_preset("Phototaxis"))
    driver.settle()
    lab.code.file.text += "\nEASED = True\n"
    lab.code.apply()
    driver.until(lambda: lab.code.mistake)
    assert "locks the design" in lab.code.mistake
    assert lab.document.experiment.world.source == preset.experiment.world.source


def test_a_run_stops_before_the_generation_that_would_pass_the_budget(lab, driver):
    begin(lab, load("lander"), "population_size", budget=4000)
    driver.evolve(50)
    assert lab.run.generations_done == 2  # of 100 × 16 episodes
    for command in (lab.evolve, lab.step):
        with pytest.raises(NeurolabError, match=r"used 3,200 of the assignment's 4,000 .* 1,600"):
            command()
    lab.change({"population_size": 20})
    driver.evolve(50)
    assert lab.coursework.hand_in().episodes == 3200 + 2 * 320
