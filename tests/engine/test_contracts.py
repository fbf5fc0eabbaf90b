"""What must hold for every bundled preset, and so for every world, brain and optimizer."""

from dataclasses import replace

import numpy as np
import pytest

import neurolab
from neurolab.core.cancel import Cancel
from neurolab.core.trajectory import Ghosts
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evolution import Evolution
from neurolab.engine.experiment import REGISTRIES
from neurolab.engine.replay import Agent, Replay
from neurolab.worlds.capabilities import Miniature, Task

PRESETS = {name: neurolab.load(name) for name in neurolab.presets()}
TASKS = {name: preset for name, preset in PRESETS.items() if Task.of(preset.experiment.world)}
# A champion has its starter's settings, so only the tests of champions need it.
STARTERS = {name: preset for name, preset in TASKS.items() if not name.endswith("-champion")}
every_preset = pytest.mark.parametrize("preset", STARTERS.values(), ids=STARTERS)
CHAMPIONS = {name: preset for name, preset in TASKS.items() if preset.origin}


def test_every_world_has_a_preset():
    offered = {name for name, kind in REGISTRIES["world"].items() if kind.is_offered}
    assert {p.experiment.world.kind for p in PRESETS.values()} == offered


@pytest.mark.parametrize("kind", [k for registry in REGISTRIES.values() for k in registry.values()])
def test_every_setting_has_help_and_bounds(kind):
    for described in kind.describe():
        assert described.help.endswith(".")
        if described.type in (int, float):
            assert described.low < described.high
            assert described.default is None or described.low <= described.default <= described.high


@every_preset
def test_threads_do_not_change_a_run(preset):
    runs = [neurolab.evolve(preset, generations=6, threads=threads) for threads in (1, 2, 5)]
    assert len({run.statistics.tobytes() for run in runs}) == 1
    assert len({run.figures()["genome_sha256"] for run in runs}) == 1


@every_preset
def test_replays_score_exactly_what_was_scored(preset):
    evolution = Evolution.start(preset.experiment)
    evolution.run(3)
    evaluator, generation = evolution.latest.evaluator, evolution.latest  # a stage has its own
    episodes, genomes = generation.episodes, generation.population.genomes[:4]
    each = evaluator.score_each(genomes, episodes).fitness
    np.testing.assert_array_equal(
        evaluator.score(genomes, episodes).fitness, generation.scores.fitness[:4]
    )
    for episode in {0, len(episodes) - 1}:
        trajectories = evaluator.record(genomes, episodes.only(episode))
        assert [trajectory.fitness for trajectory in trajectories] == each[:, episode].tolist()


@every_preset
def test_scenes_can_be_drawn_at_both_ends(preset):
    evaluator = evaluator_for(preset.experiment)
    genes, *others = evaluator.network.space.sample(0, 3)
    agent = replace(Agent.unseen("", evaluator, genes), ghosts=np.array(others))
    replay = Replay.of(agent, Cancel())
    trajectory = replay.trajectory
    for frame in (0, len(trajectory) - 1):
        scene = evaluator.world.scene(trajectory, frame, replay.ghosts)
        left, bottom, right, top = scene.view
        assert left < right
        assert bottom < top
        assert scene.shapes
    assert evaluator.world.outcome(trajectory.results).text


@pytest.mark.parametrize("preset", CHAMPIONS.values(), ids=CHAMPIONS)
def test_a_bundled_champion_has_the_score_that_it_claims(preset):
    assert neurolab.evaluate(preset)["fitness"] == preset.origin.test_fitness


def test_the_bundled_lander_really_evolves_from_its_settings(champion):
    """This also shows that today's processor gives the bits of the one that made the preset."""
    assert neurolab.evolve(champion).champion.genes.tobytes() == champion.genes.tobytes()


@every_preset
def test_a_miniature_has_a_copy_for_each_individual(preset):
    if world := Miniature.of(preset.experiment.world):
        evaluator = evaluator_for(preset.experiment)
        genomes = evaluator.network.space.sample(0, 3)
        everyone = Ghosts(evaluator.record(genomes, evaluator.test_episodes(1).only(0)))
        left, bottom, right, top = world.miniature_scenery().view
        assert left < right and bottom < top
        assert {len(shape.points) for shape in world.miniatures(everyone, 5)} == {3}
