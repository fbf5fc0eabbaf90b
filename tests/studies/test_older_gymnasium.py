"""A released neurolab's study of `gymnasium:ID` goes on with the defaults that it began with."""

import shutil
from pathlib import Path

import pytest

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.studies.folder import StudyFolder
from neurolab.studies.older_studies import open_study

SAMPLE = Path(__file__).parents[1] / "samples" / "f2820c5" / "study-gymnasium-id"
TEXT = SAMPLE.with_suffix(".toml").read_text("utf-8")


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(SAMPLE, tmp_path / "results"))


def study_file(folder, text):
    (path := folder.with_name("mine.toml")).write_text(text, "utf-8")
    return path


def test_its_own_file_adds_a_seed_and_keeps_the_stored_runs(folder):
    before = {path: path.read_bytes() for path in (folder / "runs").iterdir()}
    path, said = study_file(folder, TEXT.replace("seeds = 2", "seeds = 3")), []
    neurolab.study(path, folder, workers=1, warn=said.append)
    assert len(list((folder / "runs").iterdir())) == 6
    assert before == {path: path.read_bytes() for path in before}
    assert any("keeps the brain and search" in each for each in said)


def test_a_variant_that_names_the_environment_keeps_its_preset_too(folder):
    shutil.copy(folder / "base.toml", folder / "variant-2.toml")
    variants = (
        '[[variant]]\nname = "a"\n[[variant]]\nname = "b"\npreset = "gymnasium:CartPole-v1"\n'
    )
    study = open_study(study_file(folder, TEXT + variants), folder)
    assert [each.optimizer.kind for each in study.bases] == ["elite", "elite"]


def test_another_environment_or_folder_gets_the_present_defaults(folder):
    text = TEXT.replace("mutation_size", "population_size").replace("[0.1, 0.6]", "[4, 8]")
    fresh = open_study(study_file(folder, text), folder.with_name("new"))
    assert (fresh.base.experiment.brain.kind, fresh.caveat) == ("shortcut", "")
    other = open_study(study_file(folder, text.replace("CartPole-v1", "Acrobot-v1")), folder)
    with pytest.raises(NeurolabError, match="holds another study"):
        StudyFolder(folder, other)
