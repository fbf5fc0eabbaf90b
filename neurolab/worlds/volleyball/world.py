"""Slime volleyball as a world: its settings, its matches and how they are described."""

from collections.abc import Mapping

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.keyboard import Keyboard
from neurolab.core.measures import Measure
from neurolab.core.ports import Ports
from neurolab.core.seeding import uniform
from neurolab.core.settings import MAX_EPISODES, MAX_STEPS, Settings, setting
from neurolab.core.shapes import Outcome, Scene
from neurolab.core.trajectory import Ghosts, Poke, Trajectory
from neurolab.worlds.base import CompiledWorld, Mechanics, steps_setting
from neurolab.worlds.capabilities import Flyable, Headline, MultiAgent, Pokable, Roster
from neurolab.worlds.volleyball import physics
from neurolab.worlds.volleyball.drawing import SIDES, match_scene
from neurolab.worlds.volleyball.physics import Buttons, Constants, Court, Results, Senses

_LUCK_VALUES = 2**24  # a float32 holds every whole number below this
_UNLIMITED = 1e9
_ROSTER = Roster(SIDES, self_play=True)


class VolleyballWeights(Settings):
    """The terms of a player's fitness."""

    points: float = setting(1.0, "For each point won, and against each point lost.", -100, 100)


class Volleyball(CompiledWorld, MultiAgent, Flyable, Pokable):
    """Two slimes head a ball over a net, and each tries to make it land on the other's side."""

    kind = "volleyball"
    title = "Slime volleyball"
    version = 1
    mechanics = Mechanics(
        Constants, Court, Results, physics.sense, physics.advance, physics.score, physics.pilot
    )
    fitness_weights = VolleyballWeights
    measures = (
        Measure("points", "lead in points"),
        Measure("won", "share of matches won"),
        Measure("lost", "share of matches lost", is_lower_better=True),
    )
    success = "won"
    poking_hint = "Click to drop the ball there."
    default_plot_sensors = (4, 0)  # ball_x and x
    replay_speed = 40.0
    shows_ghosts = False

    episodes: int = setting(
        4, "Practice matches that each individual plays in a generation.", 1, MAX_EPISODES
    )
    steps: int = steps_setting(3000)
    practice_steps: int | None = setting(
        300,
        "The length of a practice match, which has no wait before a serve and no limit on points."
        " None breeds on real matches.",
        1,
        MAX_STEPS,
    )
    points_to_win: int = setting(5, "A real match ends when a side has this many points.", 1, 1000)
    sees_opponent: bool = setting(
        False, "Add four sensors for the opponent's position and velocity."
    )
    serve_vx_low: float = setting(-20.0, "A serve's least speed to the right.", -50, 50, rare=True)
    serve_vx_high: float = setting(20.0, "A serve's most speed to the right.", -50, 50, rare=True)
    serve_vy_low: float = setting(10.0, "A serve's least speed upwards.", -50, 50, rare=True)
    serve_vy_high: float = setting(25.0, "A serve's most speed upwards.", -50, 50, rare=True)

    @property
    def agent_roster(self) -> Roster:
        return _ROSTER

    @property
    def ports(self) -> Ports:
        sensors = Senses.names if self.sees_opponent else Senses.names[: physics.BLIND_SENSORS]
        heights = tuple(name for name in sensors if name in ("y", "ball_y", "opponent_y"))
        return Ports(sensors, Buttons.names, physics.TIME_STEP, unsigned=("x", *heights))

    @property
    def changeable_state(self) -> tuple[str, ...]:
        return Court.names[1 : Court.names.index("serve_wait")]

    @property
    def keyboard_controls(self) -> Keyboard:
        keys = {"right": "forward", "left": "backward", "up": "jump"}
        return Keyboard("You are the slime on the left. ← and → run, and ↑ jumps.", keys)

    def check(self) -> None:
        super().check()
        for axis in ("vx", "vy"):
            if getattr(self, f"serve_{axis}_low") > getattr(self, f"serve_{axis}_high"):
                raise NeurolabError(f"world.serve_{axis}_low: must not exceed serve_{axis}_high")

    def starts(self, key: int, count: int) -> np.ndarray:
        return self._matches(key, count, physics.SERVE_WAIT, self.points_to_win, _UNLIMITED)

    def training_starts(self, key: int, count: int) -> np.ndarray:
        if self.practice_steps is None:
            return self.starts(key, count)
        return self._matches(key, count, 0, _UNLIMITED, self.practice_steps)

    def _matches(self, key: int, count: int, wait: int, points: float, steps: float) -> np.ndarray:
        across, up, luck = uniform(key, count, 3).T
        return self.new_states(
            count,
            ball_y=physics.SERVE_HEIGHT,
            ball_vx=self.serve_vx_low + across * (self.serve_vx_high - self.serve_vx_low),
            ball_vy=self.serve_vy_low + up * (self.serve_vy_high - self.serve_vy_low),
            left_x=-physics.PLAYER_START,
            left_y=physics.FLOOR,
            right_x=physics.PLAYER_START,
            right_y=physics.FLOOR,
            waiting=wait,
            serve_wait=wait,
            points_to_win=points,
            steps_left=steps,
            luck=np.floor(luck * _LUCK_VALUES),
        )

    def poked(
        self, trajectory: Trajectory, frame: int, handle: int | None, x: float, y: float
    ) -> list[Poke]:
        wall = physics.HALF_COURT - 2 * physics.BALL_RADIUS
        place = {"ball_x": min(max(x, -wall), wall), "ball_y": max(y, 2 * physics.NET_HEIGHT)}
        at_rest = {"ball_vx": 0.0, "ball_vy": 0.0, "waiting": 0.0}
        return [Poke(frame, name, value) for name, value in (place | at_rest).items()]

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        lead = round(results["points"])
        if not lead:
            return Outcome("A draw", good=None)
        points = "1 point" if abs(lead) == 1 else f"{abs(lead)} points"
        return Outcome(f"{'Won' if lead > 0 else 'Lost'} by {points}", good=lead > 0)

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        won, lost = scores["won"], scores["lost"]
        score = f"Wins {won:.0%}, draws {abs(1 - won - lost):.0%}, loses {lost:.0%}"
        return Headline(score, f"of {episodes:,} new {_matches(episodes)}")

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        return (
            f"scores {measures['points']:+.2f} points a match, winning {measures['won']:.0%} and"
            f" losing {measures['lost']:.0%} of {episodes:,} unseen {_matches(episodes)}"
        )

    def agent_lines(self, trajectory: Trajectory, frame: int) -> np.ndarray:
        now = trajectory.at(frame)
        places = np.array([(now[f"{side}_x"], now[f"{side}_y"]) for side in SIDES])
        return places[:, None] + physics.PLAYER_RADIUS * np.array([(-0.6, 0.45), (0.6, 0.45)])

    def score_so_far(self, trajectory: Trajectory, frame: int) -> str:
        now = trajectory.at(frame)
        return " : ".join(f"{now[f'{side}_points']:.0f}" for side in SIDES)

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        return match_scene(trajectory, frame)


def _matches(count: int) -> str:
    return "match" if count == 1 else "matches"
