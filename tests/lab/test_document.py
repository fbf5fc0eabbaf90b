import subprocess
import sys
from pathlib import Path

import numpy as np

import neurolab
from neurolab.lab.document import Document


def test_the_model_loads_without_qt():
    code = (
        "import sys, neurolab.lab.lessons.player, neurolab.lab.manual_control;"
        "sys.exit('PySide6' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_opened_genome_is_back_whenever_it_fits(champion):
    document = Document(champion)
    document.use(champion.experiment.changed({"brain.neurons": 17}))
    assert document.preset.genes is None
    document.use(champion.experiment)
    np.testing.assert_array_equal(document.preset.genes, champion.genes)


def test_another_kind_of_world_keeps_nothing_that_was_about_the_old_one(lab, driver):
    driver.open("curve-fit", Path("mine.toml"))
    lab.settings.edit_point(None, (1.0, 2.0))
    document = lab.document
    assert document.preset.description
    lab.change({"world.kind": "seeker"})
    assert document.preset.title == document.experiment.world.title
    assert (document.preset.description, document.path) == ("", None)
    assert not document.edited_points


def test_opening_forgets_what_was_saved(lab, driver, tmp_path):
    driver.open("lander-champion")
    lab.saver.save(lab.saver.draft(), tmp_path / "mine.toml")
    lab.open(neurolab.load("lander-champion"))
    assert (lab.document.saved_files, lab.document.path) == ({}, None)
