"""A Gymnasium environment under other searches than its default, and in stages."""

import pytest

import neurolab
from neurolab.core.errors import NeurolabError


def changed(source, changes):
    return neurolab.load(source).experiment.changed(changes)


def test_the_default_objectives_never_set_the_fitness_against_itself():
    search = {"optimizer.kind": "nsga2"}
    objectives = changed("gymnasium:FrozenLake-v1", search).search_measures
    assert [each.name for each in objectives] == ["fitness", "prob"]
    for source in ("gymnasium:CartPole-v1", "curve-fit"):  # their one measure is their fitness
        with pytest.raises(NeurolabError, match="has only its fitness"):
            changed(source, search)
