"""Small worlds of several agents, each both compiled and stepped, whose outcomes are easy to model.

Every agent stands on a line, senses its own place and that of agent 0, and moves by its action.
Agent 0 hunts: its score is minus its mean distance to the others, and theirs is their distance.
"""

import numpy as np

from neurolab.core.measures import Measure
from neurolab.core.ports import Ports
from neurolab.core.seeding import uniform
from neurolab.core.settings import Settings, setting
from neurolab.core.shapes import Dots, Outcome, Scene
from neurolab.jit.kernels import step_kernel
from neurolab.jit.lanes import Lanes, splat
from neurolab.jit.rows import Rows, numbers_of
from neurolab.worlds.base import CompiledWorld, Mechanics, State, SteppedWorld
from neurolab.worlds.capabilities import MultiAgent, Roster
from neurolab.worlds.environment import Environment

MOST = 64
Line = type("Line", (State,), {"__annotations__": {f"x{at}": Lanes for at in range(MOST)}})


class Constants(Rows):
    count: Lanes


class Results(Rows):
    gap: Lanes


@step_kernel
def sense(world: Constants, line: State, senses: Rows) -> None:
    count = int(numbers_of(world)[0])
    for agent in range(count):
        senses[2 * agent] = line[1 + agent]
        senses[2 * agent + 1] = line[1 if agent else count]


@step_kernel
def advance(world: Constants, line: State, actions: Rows) -> None:
    for agent in range(int(numbers_of(world)[0])):
        line[1 + agent] += 0.25 * (actions[agent] - 0.5)


@step_kernel
def score(world: Constants, line: State, results: Rows) -> None:
    count, total = int(numbers_of(world)[0]), splat(0.0)
    for agent in range(1, count):
        results[agent] = abs(line[1 + agent] - line[1])
        total += results[agent]
    results[0] = -total / (count - 1)


class Weights(Settings):
    gap: float = setting(1.0, "", -10, 10)


class _Chase(MultiAgent):
    version = 1
    fitness_weights = Weights
    measures = (Measure("gap", "gap"),)
    success = "gap"
    test_episodes = 36

    episodes: int = setting(4, "", 1, 100)
    steps: int = setting(6, "", 1, 1000)
    names: str = setting("hunter prey prey", "")
    self_play: bool = setting(False, "")

    @property
    def agent_roster(self):
        return Roster(tuple(self.names.split()), self.self_play)

    @property
    def count(self):
        return len(self.names.split())

    @property
    def ports(self):
        return Ports(("x", "other"), ("move",), 0.1)

    def starts(self, key, count):
        return np.c_[np.zeros(count), 2 * uniform(key, count, MOST) - 1].astype(np.float32)

    def outcome(self, results):
        return Outcome("Over", None)

    def summary(self, measures, episodes):
        return f"keeps a gap of {measures['gap']:.2f} in {episodes} unseen episodes"

    def scene(self, trajectory, frame, ghosts):
        places = trajectory.states[frame, 1 : 1 + self.count]
        return Scene((-3, -1, 3, 1), [Dots(np.c_[places, 0 * places], "body")])


class Chase(CompiledWorld, _Chase):
    kind = "chase"
    title = "Chase"
    mechanics = Mechanics(Constants, Line, Results, sense, advance, score)


class _Simulation(Environment):
    def __init__(self, count):
        self.count = count

    def reset(self, start, genes):
        self.line = start.astype(float)
        self.x = self.line[1 : 1 + self.count]

    def sense(self):
        return [(x, self.x[0 if agent else -1]) for agent, x in enumerate(self.x)]

    def step(self, actions):
        self.x += 0.25 * (actions[:, 0] - 0.5)
        return False

    def score(self):
        raise AssertionError("each agent has its own score")

    def score_agents(self):
        gaps = abs(self.x[1:] - self.x[0])
        return [{"gap": gap} for gap in (-gaps.mean(), *gaps)]

    def state(self):
        return self.line


def _nothing():
    pass


class SteppedChase(SteppedWorld, _Chase):
    kind = "stepped-chase"
    title = "Stepped chase"
    test_episodes = 36

    in_workers: bool = setting(False, "")

    @property
    def result_names(self):
        return Results.names

    @property
    def state_names(self):
        return Line.names

    def environment(self):
        return _Simulation(self.count)

    def worker_setup(self):
        return _nothing if self.in_workers else None
