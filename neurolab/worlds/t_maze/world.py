"""A T-maze whose reward moves to another arm now and then, after Soltoggio and others (2008)."""

from typing import Literal

import numpy as np

from neurolab.core.measures import Measure
from neurolab.core.ports import Ports
from neurolab.core.seeding import uniform
from neurolab.core.settings import setting
from neurolab.core.shapes import Scene
from neurolab.core.trajectory import Ghosts, Poke, Trajectory
from neurolab.worlds.base import Mechanics, Purpose, World, episodes_setting
from neurolab.worlds.lives import TIME_UNIT, LearningTask, draws_of, seeds_of_lives
from neurolab.worlds.t_maze import drawing
from neurolab.worlds.t_maze.trials import (
    NEVER,
    Constants,
    Life,
    Results,
    Senses,
    advance,
    score,
    sense,
)

_MOST_TRIALS = 14_000  # so that a life in the double maze is within the longest episode


class TMaze(LearningTask):
    """Run a maze again and again, and keep finding the arm with the big reward as it moves."""

    kind = "t-maze"
    title = "T-maze"
    version = 1
    mechanics = Mechanics(Constants, Life, Results, sense, advance, score)
    measures = (
        Measure("reward", "reward"),
        Measure("solved", "share of lives that followed the reward"),
        Measure("crashes", "crashes", is_lower_better=True),
    )
    fitness_grows_with_time = True
    reward_format = "z.1f"
    replay_speed = 10.0
    default_plot_sensors = (1, 3)
    poking_hint = "Click an arm to move the cheese there."
    named_changes = {"Move the reward": "reward_arm = 1 - reward_arm"}

    episodes: int = episodes_setting(2)
    maze: Literal["single", "double"] = setting(
        "single", "One junction and two arms, or two junctions in a row and four arms."
    )
    trials: int = setting(100, "The length of a life, in runs through the maze.", 1, _MOST_TRIALS)
    move_every: int = setting(
        50,
        "The reward moves after each multiple of this many trials, give or take 30% of it.",
        2,
        _MOST_TRIALS,
        label="Reward moves every",
    )
    changing: bool = setting(
        True,
        "Whether the reward starts in any arm, and moves. If not, it is always in the first arm, so"
        " a brain can be born knowing.",
        label="World changes",
    )

    @property
    def arms(self) -> int:
        return 2 if self.maze == "single" else 4

    @property
    def last_place(self) -> int:
        return 4 if self.maze == "single" else 6

    @property
    def move_spread(self) -> int:
        return 3 * self.move_every // 10

    @property  # type: ignore[misc]  # the length follows from other settings
    def steps(self) -> int:  # type: ignore[override]
        return (self.last_place + 1) * self.trials

    @property
    def ports(self) -> Ports:
        return Ports(Senses.names, ("turn",), 1.0, unsigned=Senses.names, time_unit=TIME_UNIT)

    @property
    def validates_on_training(self) -> bool:
        return not self.changing

    @property
    def possible_lives(self) -> int:
        if not self.changing:
            return 1
        return int(self.arms * self._choices_of_move**self._moves)

    @property
    def _moves(self) -> int:
        return (self.trials - 1) // self.move_every

    @property
    def _choices_of_move(self) -> int:
        """The number of ways in which the reward can move once: to which arm, and when."""
        return (self.arms - 1) * (2 * self.move_spread + 1)

    def count_different(self, starts: np.ndarray) -> int:
        """Count lives by where and when the reward moves, since many seeds give the same moves."""
        if self.tests_are_unseen or not self.changing:
            return super().count_different(starts)
        # Each draw chooses one move's arm and the next one's time. The last move has no next one.
        choices = np.full(self._moves, self._choices_of_move)
        choices[-1:] = self.arms - 1
        columns = [Life.names.index(name) for name in ("reward_arm", "next_move", "seed")]
        lives = [
            (arm, first_move, *np.floor(choices * draws_of(seed, self._moves)))
            for arm, first_move, seed in starts[:, columns].tolist()
        ]
        return len(set(lives))

    def starts(self, key: int, count: int) -> np.ndarray:
        """Draw lives in groups that differ only in the first arm, so that no arm is lucky."""
        if not self.changing:
            return self.new_states(count, next_move=NEVER)
        groups, arms = np.divmod(np.arange(count), self.arms)
        delays = np.floor(uniform(~key, count) * (2 * self.move_spread + 1)) - self.move_spread
        moves = self.move_every + delays[groups] if self.move_every < self.trials else NEVER
        seeds = seeds_of_lives(key, count)[groups]
        return self.new_states(count, reward_arm=arms, next_move=moves, seed=seeds)

    def fixed_starts(self, purpose: Purpose) -> np.ndarray | None:
        return None if self.changing else self.starts(0, 1)

    def lengthened(self, factor: int) -> World:
        return self.changed().model_copy(update={"trials": factor * self.trials})

    def poked(
        self, trajectory: Trajectory, frame: int, handle: int | None, x: float, y: float
    ) -> list[Poke]:
        arm = drawing.nearest_arm(self.arms, x, y)
        is_there = arm == trajectory.at(frame)["reward_arm"] % self.arms
        return [] if is_there else [Poke(frame, "reward_arm", float(arm))]

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        return drawing.scene(trajectory, frame, self.arms, self.trials)
