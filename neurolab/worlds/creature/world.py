"""A creature's settings, tasks and measures."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal, Self, cast

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.measures import Measure
from neurolab.core.ports import Ports
from neurolab.core.settings import MAX_EPISODES, Settings, setting
from neurolab.core.shapes import Dots, Line, Outcome, Polygon, Scene
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.worlds.base import CompiledWorld, World
from neurolab.worlds.capabilities import Drawable, Headline, Miniature, Raceable, RaceLane
from neurolab.worlds.creature import drawing, layout, packing, physics, racing
from neurolab.worlds.creature.body import DEFAULT, Body, lengths
from neurolab.worlds.creature.fields import Bones, Joints, Muscles, Points
from neurolab.worlds.creature.ground import COURSE, Ground, fault_in
from neurolab.worlds.creature.physics import FRAME_RATE, REACH
from neurolab.worlds.creature.sketch import CreatureSketch
from neurolab.worlds.plain_scenes import notice

_LONGEST_TRIAL = 3600  # frames. Float32 places grow coarse after some hundreds of metres.
_LENGTHS_TO_RUN = 3  # body lengths that count as a success
_LENGTHS_TO_JUMP = 0.25
_BRISK = 2.0  # Hz: whole strokes of every muscle at this rate are the top of the range of energy


class CreatureWeights(Settings):
    """The terms of a creature's fitness."""

    progress: float = setting(
        1.0, "Reward for each metre to the right or, in a jump, of height.", -100, 100
    )
    thrift: float = setting(0.0, "Penalty for each kilojoule of the muscles' work.", -100, 100)
    air_time: float = setting(0.0, "Reward for each second in the air.", -100, 100)


class Creature(CompiledWorld, Raceable, Drawable, Miniature):
    """A drawn body of joints, bones and muscles learns to run, jump, or cross drawn ground."""

    kind = "creature"
    title = "Creature"
    version = 1
    mechanics = physics.MECHANICS
    fitness_weights = CreatureWeights
    measures = (
        Measure("distance", "distance", "m"),
        Measure("height", "highest jump", "m"),
        Measure("energy", "energy", "J", is_lower_better=True),
        Measure("air_time", "time in the air", "s"),
        Measure("fell", "share of falls", is_lower_better=True),
        Measure("succeeded", "share past the mark"),
    )
    success = "succeeded"
    first_success = "Passes the mark"
    replay_speed = FRAME_RATE
    test_episodes = 100
    default_plot_sensors = (0, 2)  # tilt and speed

    task: Literal["run", "jump", "cross"] = setting(
        "run", "Run far or jump high on level ground, or cross the ground that is drawn."
    )
    episodes: int = setting(
        3, "Fresh starts that each individual meets in a generation.", 1, MAX_EPISODES
    )
    steps: int = setting(600, "The length of a trial, at 60 steps a second.", 1, _LONGEST_TRIAL)
    clock: float = setting(1.5, "A rhythm that the brain can sense. 0 gives it none.", 0, 10, "Hz")
    gravity: float = setting(9.81, "0 is outer space.", 0, 30, "m/s²")
    friction: float = setting(0.9, "Of the ground. 0 is ice.", 0, 2)
    wobble: float = setting(
        1.0,
        "How much starts differ, in tilt, height and tension. At 0 all are alike.",
        0,
        2,
        rare=True,
    )
    substeps: int = setting(8, "Steps of physics in each step of the brain.", 4, 64, rare=True)
    joints: Joints = DEFAULT.joints
    bones: Bones = DEFAULT.bones
    muscles: Muscles = DEFAULT.muscles
    ground: Points = COURSE  # for the task "cross"

    @property
    def body(self) -> Body:
        return _body_of(self.joints, self.bones, self.muscles)

    @property
    def terrain(self) -> Ground:
        """The ground on which the task is played."""
        return self.ground if self.task == "cross" else ()

    @property
    def mark(self) -> float:
        """The distance, or in a jump the height, that counts as a success."""
        if self.task == "jump":
            return _LENGTHS_TO_JUMP * self.body.size
        return max([_LENGTHS_TO_RUN * self.body.size, *(point.x for point in self.terrain)])

    @property
    def ports(self) -> Ports:
        muscles, joints = range(1, len(self.muscles) + 1), range(1, len(self.joints) + 1)
        touches = tuple(f"touch_{number}" for number in joints)
        senses = (
            *layout.BodySenses.names,
            *(f"stretch_{number}" for number in muscles),
            *touches,
            *(("clock_sin", "clock_cos") if np.float32(self.clock) else ()),
        )
        actuators = tuple(f"muscle_{number}" for number in muscles)
        return Ports(senses, actuators, 1 / FRAME_RATE, unsigned=touches)

    @property
    def state_names(self) -> tuple[str, ...]:
        return layout.state_names(len(self.joints), len(self.muscles))

    @property
    def scratch_rows(self) -> int:
        return layout.scratch_rows(len(self.joints))

    @property
    def why_not_runnable(self) -> str:
        return " ".join(fault.text for fault in self.body.faults[:3])

    @property
    def fitness_grows_with_time(self) -> bool:  # type: ignore[override]
        return self.task != "jump"

    @property
    def validates_on_training(self) -> bool:
        return not self.wobble

    @property
    def behaviour_measures(self) -> tuple[Measure, ...]:
        """The axes of a map of gaits: from shuffling to leaping, and from gentle to frantic."""
        seconds, body = self.steps / FRAME_RATE, self.body
        strokes = [] if body.faults else 2 * REACH * lengths(body.muscle_ends(body.points))
        work = math.fsum(m.strength * way for m, way in zip(body.muscles, strokes, strict=False))
        most_energy = float(f"{max(work * _BRISK * seconds, 1):.2g}")
        return (
            Measure("air_time", "time in the air", "s", low=0, high=0.8 * seconds),
            Measure("energy", "energy", "J", is_lower_better=True, low=0, high=most_energy),
        )

    def check(self) -> None:
        if fault := fault_in(self.ground):
            raise NeurolabError(f"world.ground: {fault}")
        if any(fault.is_past_limit for fault in self.body.faults):
            raise NeurolabError(f"world: {self.why_not_runnable}")
        super().check()

    def constants(self) -> np.ndarray:
        if self.why_not_runnable:  # the kernels check no indices
            raise NeurolabError(self.why_not_runnable)
        return packing.constants(
            self.body,
            self.terrain,
            substeps=self.substeps,
            gravity=self.gravity,
            friction=self.friction,
            clock=self.clock,
            jumps=self.task == "jump",
            mark=self.mark,
        )

    def starts(self, key: int, count: int) -> np.ndarray:
        if self.why_not_runnable:
            return np.zeros((count, self.state_rows), np.float32)
        return packing.starts(self.body, self.terrain, self.wobble, key, count)

    def at_half_step(self) -> World:
        """Return the world with twice the physics substeps. The brain's step stays the same."""
        return self.model_copy(update={"substeps": 2 * self.substeps})

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        if self.task == "jump":
            text = f"Jumped {results['height']:.2f} m"
        else:
            text = f"Went {results['distance']:z.1f} m"
        return Outcome(f"{text}, and fell" if results["fell"] else text, bool(results["succeeded"]))

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        if self.task == "jump":
            score = f"Jumps {scores['height']:.2f} m"
        else:
            score = f"Goes {scores['distance']:z.1f} m in {self.steps / FRAME_RATE:.3g} s"
        if not self.tests_are_unseen:
            return Headline(score, self.tested_in(1, "start", "from"))
        return Headline(score, self.tested_in(episodes, "start", "on average, from"))

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        if self.task == "jump":
            feat = f"jumps {measures['height']:.2f} m"
        else:
            feat = f"goes {measures['distance']:z.1f} m in {self.steps / FRAME_RATE:.3g} s"
        if not self.tests_are_unseen:
            return f"{feat}{', and falls' if measures['fell'] else ''}, from the one training start"
        falls = f", and falls in {measures['fell']:.0%} of them" if measures["fell"] else ""
        return f"{feat}, on average over {episodes:,} unseen starts{falls}"

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        if self.why_not_runnable:
            return notice(self.why_not_runnable)
        jumps = self.task == "jump"
        return drawing.scene(self.body, self.terrain, trajectory, frame, ghosts, jumps)

    def actuator_lines(self, trajectory: Trajectory, frame: int) -> np.ndarray:
        return self.body.muscle_ends(packing.pose(trajectory.at(frame), self.body))

    def sketch(self) -> CreatureSketch:
        return CreatureSketch(self, self.body, self.ground)

    @property
    def race_measure(self) -> Measure:
        name = "height" if self.task == "jump" else "distance"
        return next(measure for measure in self.measures if measure.name == name)

    @property
    def race_rules(self) -> str:
        aim = {"run": "Furthest", "jump": "Highest jump", "cross": "Furthest over the drawn ground"}
        return f"{aim[self.task]} in {self.steps / FRAME_RATE:.3g} s"

    def with_runner(self, entry: Self) -> Self:
        """Return this world with the body and the clock sensor's frequency of the world `entry`."""
        return self.changed(**entry.body.settings(), clock=entry.clock)

    def race_progress(self, trajectory: Trajectory, frame: int) -> float:
        return trajectory.at(frame)[self._raced_state]

    @property
    def _raced_state(self) -> str:
        return "height" if self.task == "jump" else "x"

    def race_scene(self, lanes: Sequence[RaceLane], frame: int) -> Scene:
        bodies = [cast(Creature, lane.world).body for lane in lanes]
        return racing.scene(lanes, bodies, self.terrain, frame, self._raced_state)

    def miniature_scenery(self) -> Scene:
        return Scene(drawing.miniature_view(self.body), [], has_horizon=True)

    def miniatures(self, everyone: Ghosts, frame: int) -> list[Line | Polygon | Dots]:
        return drawing.miniatures(self.body, self.terrain, everyone, frame)


_body_of = lru_cache(64)(Body)  # cached, so that a body's faults are found only once
