"""The foods and the T-maze, against plain Python, and what their champions have learned."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import neurolab
from neurolab.core.cancel import Cancel
from neurolab.engine.replay import Replay
from neurolab.engine.tape import tape_evaluator
from neurolab.optimizers.base import Ranking
from neurolab.worlds.foods.meals import FOODS

TEN_LIVES = {"foods": {"rounds": 100}, "t-maze": {"trials": 1000}}


def played_with(name, choices, lives=8, **settings):
    """Record lives in which the action of each step is drawn from `choices(step)`."""
    experiment, random = neurolab.load(name).experiment.changed(settings), np.random.default_rng(0)
    evaluator = tape_evaluator(experiment)
    tape = [random.choice(choices(step)) for step in range(experiment.world.steps + 1)]
    return evaluator.record(np.array([tape], np.float32), evaluator.test_episodes(lives))


def poisons_of(life):
    return np.array([life[f"poison_{food}"][0] for food in FOODS])


def poked(name, frame, x, y):
    agent = neurolab.load(name).agent()
    before = Replay.of(agent, Cancel()).trajectory
    pokes = agent.experiment.world.poked(before, frame, None, x, y)
    return before, Replay.of(replace(agent, pokes=tuple(pokes)), Cancel()).trajectory


def test_each_round_offers_every_food_and_a_taste_follows_only_eating():
    lives = played_with("foods", lambda step: [0.0, 0.5, 0.51, 1.0], 64)
    orders = []
    for life in lives:
        seen, tasted, eats = life.senses[:160:2], life.senses[1::2], life.actions[:160:2, 0] > 0.5
        foods, poisons = seen[:, :8].argmax(axis=1), poisons_of(life)
        assert poisons.sum() == 4 and (seen.sum(axis=1) == 1).all()
        assert (np.sort(foods.reshape(10, 8)) == range(8)).all()
        np.testing.assert_array_equal(tasted, np.c_[seen[:, :8], eats * (1 - 2 * poisons[foods])])
        assert life.results["reward"] == pytest.approx(tasted[:, 8].sum() / 40)
        orders += foods.reshape(10, 8).tolist()
    assert len({tuple(poisons_of(life)) for life in lives}) > 30
    assert np.abs(np.mean(orders, axis=0) - 3.5).max() < 0.45  # no food favours a place


@pytest.mark.parametrize(("maze", "junctions"), [("single", [2]), ("double", [2, 4])])
def test_the_maze_agrees_with_plain_python(maze, junctions):
    def choices(step):
        return [0.5] * 6 + [0.1, 0.9, 0.3, 0.7]

    for life in played_with("t-maze", choices, maze=maze, trials=600):
        place = arm = trials = crashes = total = 0
        for frame, action in enumerate(life.actions[:-1, 0].tolist()):
            is_end, turns = place == junctions[-1] + 2, abs(2 * action - 1) > 1 / 3
            found = (1 if arm == life["reward_arm"][frame] else 0.2) * is_end
            expected = [place == 0, place in junctions, is_end, found]
            assert life.senses[frame].tolist() == np.float32(expected).tolist()
            has_crashed = not is_end and turns != (place in junctions)
            total, crashes = total + found - 0.4 * has_crashed, crashes + has_crashed
            arm = 2 * arm + (action > 0.5) if place in junctions else arm
            place += 1
            if is_end or has_crashed:
                place, arm, trials = 0, 0, trials + 1
        assert (trials, life.results["crashes"]) == (600, crashes) and crashes < 600
        assert life.results["reward"] == pytest.approx(total, abs=1e-3)


def test_the_reward_moves_to_another_arm_every_50_trials_give_or_take_15():
    delays, jumps = Counter(), Counter()
    for life in played_with("t-maze", lambda step: [1.0], 256, maze="double", trials=200):
        moves = np.flatnonzero(np.diff(life["reward_arm"])) + 1
        delays.update((life["trial"][moves] - [50, 100, 150]).tolist())
        jumps.update((np.diff(life["reward_arm"])[moves - 1] % 4).tolist())
    assert (min(delays), max(delays)) == (-15, 15)
    assert set(jumps) == {1, 2, 3} and min(jumps.values()) > 200


@pytest.mark.parametrize(
    "settings", [{}, {"trials": 50}, {"trials": 150}, {"maze": "double", "trials": 100}], ids=str
)
def test_a_maze_with_few_lives_counts_them_and_never_calls_them_unseen(settings):
    lives = played_with("t-maze", lambda step: [1.0], 400, **settings)
    different = len({life["reward_arm"].tobytes() for life in lives})
    found = neurolab.evaluate("t-maze-champion", episodes=400, settings=settings)
    assert found["different_episodes"] == different < 400
    assert not neurolab.load("t-maze").experiment.changed(settings).task.tests_are_unseen


def test_a_longer_life_in_the_maze_is_unseen():
    assert (
        "from the same 62 as in training" in neurolab.evolve("t-maze", generations=1).test.summary
    )
    longer = neurolab.evolve("t-maze", generations=1, settings={"trials": 200}).test
    assert longer.summary.endswith("1,000 unseen lives") and longer.repeats is None


def test_never_changing_arm_is_worth_60_and_everything_if_the_world_never_changes():
    def left(step):
        return [0.0 if step % 5 == 2 else 0.5]

    assert np.mean([life.fitness for life in played_with("t-maze", left)]) == pytest.approx(60)
    assert [life.fitness for life in played_with("t-maze", left, changing=False)] == [100]
    meals = played_with("foods", left, changing=False)
    assert {tuple(poisons_of(life)) for life in meals} == {(0, 1) * 4}


@pytest.mark.parametrize(("name", "least", "unlearned"), [("foods", 0.85, 0), ("t-maze", 98, 60)])
def test_a_champion_depends_on_learning_and_lasts_ten_lives(name, least, unlearned):
    def reward(**settings):
        return neurolab.evaluate(f"{name}-champion", episodes=64, settings=settings)["reward"]

    assert reward() >= least
    assert reward(learning=False) == pytest.approx(unlearned, abs=2 if unlearned else 0.05)
    assert reward(**TEN_LIVES[name]) / (10 if name == "t-maze" else 1) >= 0.9 * reward()
    check = neurolab.robustness(f"{name}-champion", episodes=64).checks[-1]
    assert (check.name, check.holds) == ("a life ten times as long", True)
    assert check.fitness == pytest.approx(reward(**TEN_LIVES[name]))


def test_the_champion_gives_up_a_food_that_a_click_has_poisoned():
    food = int(poisons_of(neurolab.replay("foods-champion")).argmin())
    before, after = poked("foods-champion", 48, 1.5 * food - 5.25, 3.8)
    tastes = [
        life["earned"][(life["food"] == food) & (life["is_tasting"] > 0)]
        for life in (before, after)
    ]
    assert tastes[0].tolist() == [1] * 10
    assert tastes[1][:4].tolist() == [1, 1, 1, -1] and not tastes[1][-3:].any()


def test_the_champion_follows_a_reward_that_a_click_has_moved():
    before, after = poked("t-maze-champion", 50, 4.0, 3.0)
    assert before["reward_arm"][50] == 0 and after["reward_arm"][50] == 1
    assert after["earned"][54:75:5].tolist() == pytest.approx([0.2, 1, 1, 1, 1])


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("foods", {"start_state": "food = 1e9, poison_pear = -3, meals = -7.5", "rounds": 1}),
        ("t-maze", {"start_state": "place = -2.5, arm = 99, reward_arm = -1e9", "trials": 5}),
        ("t-maze-double", {"trials": 5}),
    ],
)
def test_every_frame_can_be_drawn_whatever_the_state(name, settings):
    world = neurolab.load(name).experiment.changed(settings).world
    for life in played_with(name, lambda step: [0.1, 0.5, 0.5, 0.9], 2, **settings):
        assert all(world.scene(life, frame, None).shapes for frame in range(len(life)))


def test_a_tie_can_go_to_the_child():
    fitness = np.array([1, np.nan, 2, 1, 2, np.nan])
    assert Ranking.of(fitness, fitness).order.tolist() == [2, 4, 0, 3, 1, 5]
    assert Ranking.of(fitness, fitness, later_wins=True).order.tolist() == [4, 2, 3, 0, 5, 1]


def test_the_default_maze_run_learns_within_200_generations():
    assert neurolab.evolve("t-maze", generations=200, threads=1).test.fitness >= 98
