"""A world that is not compiled gets a smaller default run, by a fixed rule."""

import pytest

import neurolab
from neurolab.files.world_file import templates

CART_POLE = templates()["Cart and pole"].read_text("utf-8")


@pytest.fixture
def write(tmp_path):
    def write(lines):
        (tmp_path / "pole.py").write_text(CART_POLE.replace("steps = 500", lines), "utf-8")
        return tmp_path / "pole.py"

    return write


@pytest.mark.parametrize(
    ("lines", "episodes"),
    [
        ("steps = 5000", 2),
        ("steps = 200", 3),
        ("steps = 10", 8),
        ("steps = 200; episodes = 16", 16),
        ('steps = 200; episodes = setting(5, "How many.", 1, 9)', 5),
        ('steps = 200; episodes = setting(5, "How many.", 4, 9)', 5),
    ],
)
def test_the_episodes_follow_the_steps_unless_the_class_states_them(write, lines, episodes):
    experiment = neurolab.load(write(f"compiled = False; {lines}")).experiment
    assert (experiment.world.episodes, experiment.optimizer.population_size) == (episodes, 30)


def test_a_compiled_world_keeps_the_usual_run(write):
    experiment = neurolab.load(write("steps = 500")).experiment
    assert (experiment.world.episodes, experiment.optimizer.population_size) == (16, 100)


def test_episodes_that_an_edit_states_replace_the_rules_but_not_the_users(write):
    preset = neurolab.load(write("compiled = False; steps = 200"))
    chosen = preset.with_experiment(preset.experiment.changed({"episodes": 7}))
    edited = write("compiled = False; steps = 200; episodes = 12")
    assert neurolab.with_world(preset, edited).experiment.world.episodes == 12
    assert neurolab.with_world(chosen, edited).experiment.world.episodes == 7


def test_the_small_run_learns(write):
    result = neurolab.evolve(write("compiled = False; steps = 200"), threads=1)
    assert result.statistics["median"][0] < 1  # seconds, of the 4 that an episode may last
    assert result.test.fitness > 3.5
