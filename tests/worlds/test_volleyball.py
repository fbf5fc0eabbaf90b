"""Slime volleyball against the original's check values, and against a model in plain Python."""

import numpy as np
import pytest

import neurolab
from benchmarks._volleyball_peer import Game
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.lineups import Player, lineups_against

BALL = ("ball_x", "ball_y", "ball_vx", "ball_vy")
IDLE = (0, 0, 0)


def match(serve, left, right, **changes):
    """Record a match with one serve throughout. A player is a genome, or buttons held down."""
    serves = {
        f"serve_v{a}_{end}": v for a, v in zip("xy", serve, strict=True) for end in ("low", "high")
    }
    experiment = neurolab.load("volleyball").experiment.changed(serves | changes)
    size = experiment.network.space.size
    left, right = (
        np.r_[np.zeros(size - 3), 2.0 * np.array(each) - 1] if len(each) == 3 else each
        for each in (left, right)
    )
    lineups = lineups_against(experiment.roster, [Player.of("", experiment, right)], 0)
    evaluator = evaluator_for(experiment.against(lineups))
    return evaluator.record(left[None], evaluator.test_episodes(1))[0]


@pytest.mark.parametrize(
    ("serve", "left", "right", "step", "ball"),
    [
        ((8.0, 15.0), IDLE, IDLE, 31, (0.266666667, 12.467333333, 8, 14.02)),
        ((8.0, 15.0), IDLE, IDLE, 90, (4.733373650, 9.339800735, -11.418589297, 2.727259179)),
        ((0.3, 10.0), IDLE, IDLE, 80, (10.596982420, 4.552795844, -2.432135054, 20.408163069)),
        (
            (-20.0, 25.0),
            (0, 1, 1),
            (1, 0, 1),
            90,
            (-13.389627067, 6.221489883, 16.494963830, -6.049922702),
        ),
    ],
)
def test_the_ball_is_where_the_original_game_has_it(serve, left, right, step, ball):
    state = match(serve, left, right).at(step)
    assert [state[name] for name in BALL] == pytest.approx(ball, abs=2e-3)
    if left != IDLE:
        players = [state[f"{side}_{axis}"] for side in ("left", "right") for axis in "xy"]
        assert players == pytest.approx([-22.5, 2.752, 2, 2.752], abs=1e-4)


def test_the_first_point_comes_when_it_does_in_the_original_and_five_end_the_match():
    played = match((8.0, 15.0), IDLE, IDLE)
    assert np.flatnonzero(played["right_points"])[0] == 114
    assert len(played) == 5 * 114 + 1
    assert played.results == {"points": -5, "won": 0, "lost": 1}
    assert (played.senses[114] == played.senses[113]).all()  # a point does not refresh them


@pytest.mark.parametrize("seed", range(3))
def test_each_step_of_a_lively_match_follows_the_rules(seed):
    champion, random = neurolab.load("volleyball-champion"), np.random.default_rng(seed)
    serve = float(random.uniform(-20, 20)), float(random.uniform(10, 25))
    # The champion meets a damaged copy of itself, and is given four more sensors that it ignores.
    weights, rest = np.split(champion.genes, [80])
    genes = np.r_[np.pad(weights.reshape(10, 8), [(0, 0), (0, 4)]).ravel(), rest]
    rival = genes + random.normal(0, 0.5, len(genes))
    played = match(serve, genes, rival, steps=600, sees_opponent=True)
    game = Game(lambda: serve)
    bodies = [(body, axis) for body in ("ball", "left", "right") for axis in ("x", "y", "vx", "vy")]
    for step in range(len(played) - 1):
        # Rallies are chaotic, so the model sets out from the recorded state at each step.
        before, after = played.at(step), played.at(step + 1)
        for body, axis in bodies:
            setattr(getattr(game, body), axis, before[f"{body}_{axis}"])
        game.step(*(played.all_actions[step] > 0.5))
        for player, side in ((game.left, "left"), (game.right, "right")):
            # Whether a step that ends exactly at a limit stops there is a matter of rounding.
            if 0 < min(abs(player.x) - 2, 22.5 - abs(player.x)) < 1e-5:
                player.vx = after[f"{side}_vx"]
                game.look()
        found = [after[f"{body}_{axis}"] for body, axis in bodies]
        expected = [getattr(getattr(game, body), axis) for body, axis in bodies]
        assert found == pytest.approx(expected, abs=1e-3)
        assert played.senses[step + 1] == pytest.approx(game.readings[0], abs=1e-4)
        assert [after["left_points"], after["right_points"]] == game.points


def test_practice_matches_are_short_and_serves_are_spread_over_their_range():
    experiment = neurolab.load("volleyball").experiment
    evaluator, idle = evaluator_for(experiment), np.zeros((1, 123), np.float32)
    (practice,) = evaluator.record(idle, evaluator.training_episodes(1).only(0))
    assert len(practice) == 301 and practice["ball_y"][1] != 12
    matches = evaluator.record(idle, evaluator.test_episodes(32))
    serves = np.concatenate(
        [each.path("ball_vx", "ball_vy")[each["waiting"] == 30] for each in matches]
    )
    assert len(np.unique(serves, axis=0)) == len(serves) > 150
    assert serves.min(0) == pytest.approx([-20, 10], abs=1.5)
    assert serves.max(0) == pytest.approx([20, 25], abs=1.5)


def test_the_champion_beats_the_scripted_player():
    scores = neurolab.evaluate("volleyball-champion", episodes=256)
    assert scores["won"] > scores["lost"] and scores["points"] > 0
