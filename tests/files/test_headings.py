"""A bundled preset's words stay only on what they describe."""

from dataclasses import replace

import pytest

import neurolab

BOX = [[0, 0, 200, 0], [200, 0, 200, 200], [200, 200, 0, 200], [0, 200, 0, 0]]


def champion_of(source, **settings):
    return neurolab.evolve(source, generations=1, settings=settings).champion


@pytest.mark.parametrize("source", ["maze-hard", "maze-hard-champion"])
@pytest.mark.parametrize("change", [{"walls": BOX}, {"goal_x": 150}])
def test_a_maze_of_the_users_own_is_not_named_after_the_bundled_one(source, change):
    champion = champion_of(source, population_size=10, **change)
    assert champion.title == "My maze champion"
    assert champion.description == "Adapted from “Maze, hard”."


def test_a_maze_that_is_changed_during_a_run_is_renamed_too(tmp_path):
    run = tmp_path / "run.nlrun"
    neurolab.evolve("maze-hard", generations=1, settings={"population_size": 10}, out=run)
    neurolab.resume(run, generations=2, settings={"walls": BOX})
    assert neurolab.load(run).title == "My maze champion"


def test_edited_points_are_not_called_x_sin_x():
    fit = neurolab.load("curve-fit")
    changes = fit.experiment.world.edited(None, (1.0, 3.0))
    champion = champion_of(fit, **{f"world.{name}": value for name, value in changes.items()})
    assert champion.title.startswith("My ") and "sin" not in champion.description


def test_the_users_own_words_are_kept():
    maze = neurolab.load("maze-hard")
    named = champion_of(replace(maze, title="Ada's"), walls=BOX, population_size=10)
    assert named.title == "Ada's champion"
    described = champion_of(replace(maze, description="Mine."), walls=BOX, population_size=10)
    assert described.description == "Mine."


def test_a_new_brain_does_not_inherit_the_description_of_a_bundled_gait():
    champion = champion_of("creature-worm-champion", population_size=4, gravity=5)
    assert champion.title == "Worm champion"
    assert champion.description == neurolab.load("creature-worm").description
