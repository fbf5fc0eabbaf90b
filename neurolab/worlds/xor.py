"""Exclusive or: the smallest task that needs a hidden neuron."""

from collections.abc import Mapping
from itertools import permutations
from typing import ClassVar

import numpy as np

from neurolab.core.measures import Measure
from neurolab.core.ports import Ports
from neurolab.core.settings import Settings, setting
from neurolab.core.shapes import Disc, Label, Line, Outcome, Polygon, Scene, Shape, box
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.jit.kernels import step_kernel
from neurolab.jit.lane_math import clamp
from neurolab.jit.lanes import Lanes, where
from neurolab.jit.rows import Rows
from neurolab.worlds.base import CompiledWorld, Mechanics, Purpose, State
from neurolab.worlds.capabilities import Headline, Task

# A question is a + 2b. Each episode asks all four, and every order is an episode, so that a brain
# with memory cannot learn the answers as a sequence.
_ORDERS = np.array(list(permutations(range(4))))
_ANSWERS = ("answer_00", "answer_10", "answer_01", "answer_11")
_WANTED = (0, 1, 1, 0)


class Quiz(State):
    """The state of an XOR episode: the input pairs still to be shown, and the brain's answers."""

    question: Lanes
    second: Lanes
    third: Lanes
    fourth: Lanes
    answer_00: Lanes  # -1 until it is given
    answer_10: Lanes
    answer_01: Lanes
    answer_11: Lanes


class Results(Rows):
    """The scores of the four answers."""

    closeness: Lanes
    solved: Lanes
    right: Lanes


@step_kernel
def sense(world: Rows, quiz: Quiz, senses: Rows) -> None:
    senses[1] = where(quiz.question >= 2.0, 1.0, 0.0)
    senses[0] = quiz.question - 2.0 * senses[1]


@step_kernel
def advance(world: Rows, quiz: Quiz, actions: Rows) -> None:
    answer, asked = clamp(actions[0], 0.0, 1.0), quiz.question
    quiz.answer_00 = where(asked < 0.5, answer, quiz.answer_00)
    quiz.answer_10 = where(abs(asked - 1.0) < 0.5, answer, quiz.answer_10)
    quiz.answer_01 = where(abs(asked - 2.0) < 0.5, answer, quiz.answer_01)
    quiz.answer_11 = where(asked > 2.5, answer, quiz.answer_11)
    quiz.question, quiz.second, quiz.third = quiz.second, quiz.third, quiz.fourth


@step_kernel
def score(world: Rows, quiz: Quiz, results: Results) -> None:
    error = quiz.answer_00 + (1.0 - quiz.answer_10) + (1.0 - quiz.answer_01) + quiz.answer_11
    results.closeness = (4.0 - error) * (4.0 - error)
    results.right = (
        where(quiz.answer_00 < 0.5, 1.0, 0.0)
        + where(quiz.answer_10 > 0.5, 1.0, 0.0)
        + where(quiz.answer_01 > 0.5, 1.0, 0.0)
        + where(quiz.answer_11 < 0.5, 1.0, 0.0)
    )
    results.solved = where(results.right >= 4.0, 1.0, 0.0)


class XorWeights(Settings):
    """The terms of the fitness for exclusive or."""

    closeness: float = setting(1.0, "Reward for (4 − the sum of the errors)², up to 16.", 0, 100)
    solved: float = setting(
        16.0, "Reward for four right answers, so that a solution always ranks first.", 0, 100
    )


class Xor(CompiledWorld, Task):
    """Answer 1 where exactly one of two inputs is 1, and else 0."""

    kind = "xor"
    title = "XOR"
    version = 1
    mechanics = Mechanics(Rows, Quiz, Results, sense, advance, score)
    fitness_weights = XorWeights
    measures = (Measure("solved", "share solved"), Measure("right", "right answers"))
    success = "solved"
    first_success = "Solved"
    ends_on_success = True
    replay_speed = 2.0
    shows_ghosts = False
    episodes: ClassVar[int] = len(_ORDERS)  # type: ignore[misc]
    steps: ClassVar[int] = 4  # type: ignore[misc]

    @property
    def ports(self) -> Ports:
        return Ports(("a", "b"), ("answer",), 1.0, unsigned=("a", "b"))

    @property
    def validates_on_training(self) -> bool:
        return True

    def starts(self, key: int, count: int) -> np.ndarray:
        orders = _ORDERS.take(np.arange(count), axis=0, mode="wrap")
        questions = dict(zip(Quiz.names[1:5], orders.T, strict=True))
        return self.new_states(count, **questions, **dict.fromkeys(_ANSWERS, -1.0))

    def fixed_starts(self, purpose: Purpose) -> np.ndarray:
        return self.starts(0, len(_ORDERS))

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        return Outcome(f"{results['right']:.0f} of 4 right", results["solved"] > 0)

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        if scores["solved"] == 1:
            return Headline("Solves XOR", "with all 4 training answers right, in any order")
        return Headline(f"Gets {scores['right']:.3g} of 4 right", "of XOR's training answers")

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        if measures["solved"] == 1:
            return "solves XOR: all 4 training answers are right, in any order"
        return f"gets {measures['right']:.3g} of XOR's 4 training answers right"

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        """Draw the truth table as lamps, with a bar for each of the brain's answers."""
        quiz, last = trajectory.at(frame), trajectory.at(len(trajectory) - 1)
        headings = {-3.0: "a", -2.2: "b", -1.0: "wanted", 2.0: "answer"}
        shapes: list[Shape] = [Label(x, 3.8, text, "faint") for x, text in headings.items()]
        for question, (name, wanted) in enumerate(zip(_ANSWERS, _WANTED, strict=True)):
            y, is_asked = 3 - question, quiz["question"] == question and quiz[name] < 0
            if is_asked:
                shapes.append(Polygon(box(-3.5, y - 0.45, 5.3, y + 0.45), "accent", 0.15))
            values = (question % 2, question // 2, wanted)
            for x, value, lit in zip(headings, values, ("accent", "accent", "flame"), strict=False):
                shapes.append(Disc(x, y, 0.36, lit if value else "ground"))
                shapes.append(Label(x, y, str(value), "paper" if value else "text"))
            shapes.append(Polygon(box(0, y - 0.25, 4, y + 0.25), "ground", 0.5))
            if is_asked or quiz[name] >= 0:
                answer = last[name]
                ink = "good" if (answer > 0.5 if wanted else answer < 0.5) else "bad"
                shapes.append(Polygon(box(0, y - 0.25, max(4 * answer, 0.04), y + 0.25), ink))
                shapes.append(Label(4.65, y, f"{answer:.2f}", ink))
        shapes.append(Line([(2, -0.45), (2, 3.45)], "faint", is_dashed=True))
        shapes += [Label(4 * each, -0.7, f"{each:g}", "faint") for each in (0, 0.5, 1)]
        return Scene((-3.9, -1.1, 5.7, 4.4), shapes)
