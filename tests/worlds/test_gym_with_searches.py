"""A Gymnasium environment under other searches than its default, and in stages."""

import tomllib

import pytest

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.studies.design import load_study


def changed(source, changes):
    return neurolab.load(source).experiment.changed(changes)


def test_the_default_objectives_never_set_the_fitness_against_itself():
    search = {"optimizer.kind": "nsga2"}
    objectives = changed("gymnasium:FrozenLake-v1", search).search_measures
    assert [each.name for each in objectives] == ["fitness", "prob"]
    for source in ("gymnasium:CartPole-v1", "curve-fit"):  # their one measure is their fitness
        with pytest.raises(NeurolabError, match="has only its fitness"):
            changed(source, search)


def test_a_change_of_search_keeps_the_target_unless_that_search_explores():
    def target(experiment, kind, **changes):
        return experiment.changed({"optimizer.kind": kind, **changes}).optimizer.target_fitness

    pole = neurolab.load("gymnasium:CartPole-v1").experiment
    assert 475 < target(pole, "es") == target(pole, "neat") == pole.optimizer.target_fitness
    assert target(pole, "es", target_fitness=None) is None
    assert target(pole.changed({"target_fitness": 30}), "elite") == 30
    assert target(pole, "map-elites") is None
    assert target(pole.changed({"optimizer.kind": "map-elites"}), "es") == target(pole, "es")
    assert target(changed("lander", {"target_fitness": 1}), "es") is None


def test_a_stage_can_set_one_of_the_environments_arguments():
    def evolved(arguments):
        stage = {"set": arguments, "until": {"generations": 1}}
        small = {"population_size": 4, "validation_episodes": 1, "world.episodes": 1}
        settings = small | {"world.arguments.g": 9.0, "world.steps": 5, "stages": [stage]}
        return neurolab.evolve("gymnasium:Pendulum-v1", generations=2, settings=settings, threads=1)

    eras = evolved(tomllib.loads("world.arguments.g = 1.6")).history.eras
    assert [era.experiment.world.make().unwrapped.g for era in eras] == [1.6, 9.0]
    with pytest.raises(NeurolabError, match=r"stage 1.*no argument 'gravity'"):
        evolved({"world.arguments.gravity": 1.6})


def test_a_studys_file_can_vary_one_argument_and_set_another(tmp_path):
    (path := tmp_path / "study.toml").write_text(
        'format = 1\npreset = "gymnasium:FrozenLake-v1"\n[set]\nworld.arguments.map_name = "8x8"\n'
        "[vary]\nworld.arguments.is_slippery = [true, false]\n"
    )
    arguments = [cell.experiment.world.arguments for cell in load_study(path).cells]
    assert arguments == [f'map_name = "8x8", is_slippery = {each}' for each in ("true", "false")]
