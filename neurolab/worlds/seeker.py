"""A creature with four jets chases a target, with no gravity and no drag. Time is in steps.

The rules are those of Vegard Nossum's OpenBrain.
"""

import math
from collections.abc import Mapping

import numpy as np

from neurolab.core.keyboard import Keyboard
from neurolab.core.measures import Measure
from neurolab.core.ports import Ports
from neurolab.core.seeding import uniform, uniform_at
from neurolab.core.settings import Settings, setting
from neurolab.core.shapes import Disc, Dots, Gauge, Line, Outcome, Polygon, Scene, Shape, placed
from neurolab.core.trajectory import Axis, Ghosts, Poke, Trajectory
from neurolab.jit.kernels import inline, step_kernel
from neurolab.jit.lane_math import clamp
from neurolab.jit.lanes import WIDTH, Lanes, any_lane, minimum, where
from neurolab.jit.rows import Floats, Integers, Rows, numbers_of
from neurolab.worlds.base import (
    CompiledWorld,
    Mechanics,
    State,
    episodes_setting,
    shove,
    steps_setting,
    time_step_setting,
)
from neurolab.worlds.capabilities import Flyable, Headline, Miniature, Pokable, Powered, Task

TIME_STEP = 0.02  # s; speeds are in distance per step of this length
PER_DISTANCE = 1 / 1000
PER_SPEED = 1 / 100
_LUCK_VALUES = 2**24  # a float32 holds every whole number below this


class Constants(Rows):
    """The settings that the kernels read."""

    field: Lanes
    reach: Lanes
    jet_power: Lanes
    step_share: Lanes


class SeekerState(State):
    """The creature's position and motion, and its targets."""

    x: Lanes
    y: Lanes
    vx: Lanes
    vy: Lanes
    target_x: Lanes
    target_y: Lanes
    touches: Lanes
    luck: Lanes  # the key from which this episode's later targets are drawn
    gap_squared: Lanes


class Senses(Rows):
    """Where the target is, and how the creature moves."""

    dx: Lanes
    dy: Lanes
    vx: Lanes
    vy: Lanes


class Jets(Rows):
    """The four jets that the brain controls."""

    left: Lanes  # each is named for the way that it pushes
    right: Lanes
    up: Lanes
    down: Lanes


class Results(Rows):
    """How many targets were touched."""

    targets: Lanes
    touched: Lanes


_TARGET_X, _TARGET_Y, _TOUCHES, _LUCK, _GAP_SQUARED = (
    SeekerState.names.index(name) * WIDTH
    for name in ("target_x", "target_y", "touches", "luck", "gap_squared")
)


@step_kernel
def sense(world: Constants, me: SeekerState, senses: Senses) -> None:
    senses.dx = clamp((me.x - me.target_x) * PER_DISTANCE, -1.0, 1.0)
    senses.dy = clamp((me.y - me.target_y) * PER_DISTANCE, -1.0, 1.0)
    senses.vx = clamp(me.vx * PER_SPEED, -1.0, 1.0)
    senses.vy = clamp(me.vy * PER_SPEED, -1.0, 1.0)


@step_kernel
def advance(world: Constants, me: SeekerState, jets: Jets) -> None:
    me.x += world.step_share * me.vx
    me.y += world.step_share * me.vy
    power = world.step_share * world.jet_power
    me.vx += power * (clamp(jets.right, 0.0, 1.0) - clamp(jets.left, 0.0, 1.0))
    me.vy += power * (clamp(jets.up, 0.0, 1.0) - clamp(jets.down, 0.0, 1.0))
    dx, dy = me.x - me.target_x, me.y - me.target_y
    me.gap_squared = dx * dx + dy * dy
    if any_lane(me.gap_squared < world.reach * world.reach):
        _move_touched_targets(numbers_of(me), numbers_of(world)[0], numbers_of(world)[WIDTH])


@inline
def _move_touched_targets(me: Floats, field: float, reach: float) -> None:
    """Count each touch and draw a new target. Touches are rare, so this can go lane by lane."""
    for lane in range(WIDTH):
        if me[_GAP_SQUARED + lane] < reach * reach:
            me[_TOUCHES + lane] += 1
            key, draw = int(me[_LUCK + lane]), 2 * int(me[_TOUCHES + lane])
            me[_TARGET_X + lane] = field * (2 * uniform_at(key, draw) - 1)
            me[_TARGET_Y + lane] = field * (2 * uniform_at(key, draw + 1) - 1)


@step_kernel
def score(world: Constants, me: SeekerState, results: Results) -> None:
    results.targets = me.touches
    results.touched = minimum(me.touches, 1.0)


@step_kernel
def pilot(
    genes: Floats, sizes: Integers, held: Floats, senses: Senses, memory: Rows, jets: Jets
) -> None:
    """Push towards the target on each axis, until it is time to brake."""
    push_x = where(senses.dx + 5.0 * senses.vx * abs(senses.vx) < 0.0, 1.0, -1.0)
    push_y = where(senses.dy + 5.0 * senses.vy * abs(senses.vy) < 0.0, 1.0, -1.0)
    jets.left, jets.right, jets.up, jets.down = -push_x, push_x, push_y, -push_y


class SeekerWeights(Settings):
    """The terms of a seeker's fitness."""

    targets: float = setting(1.0, "Reward for each target touched.", -100, 100)


class Seeker(CompiledWorld, Task, Flyable, Pokable, Powered, Miniature):
    """Touch as many targets as possible, with four jets and nothing to slow you down."""

    kind = "seeker"
    title = "Jet-pack seeker"
    version = 1
    added_later = ("time_step",)
    fitness_grows_with_time = True
    mechanics = Mechanics(Constants, SeekerState, Results, sense, advance, score, pilot)
    fitness_weights = SeekerWeights
    measures = (Measure("targets", "targets touched"),)
    success = "touched"
    poking_hint = "Drag the target, or click to shove the creature that way."
    default_plot_sensors = (2, 0)  # vx and dx
    first_success = "First target"
    replay_speed = 100.0

    episodes: int = episodes_setting(16)
    steps: int = steps_setting(2000)
    field: float = setting(
        1000.0,
        "Targets appear up to this far from the centre.",
        10,
        100_000,
        label="Size of the field",
    )
    reach: float = setting(
        100.0,
        "A target counts as touched within this distance.",
        1,
        10_000,
        label="Touching distance",
    )
    jet_power: float = setting(1.0, "The speed that a full jet adds in a step.", 0, 100)
    time_step: float = time_step_setting(TIME_STEP)

    @property
    def keyboard_controls(self) -> Keyboard:
        return Keyboard("The arrow keys fire the four jets.", {name: name for name in Jets.names})

    @property
    def step_share(self) -> float:
        return self.time_step / TIME_STEP

    @property
    def ports(self) -> Ports:
        return Ports(Senses.names, Jets.names, self.time_step)

    def starts(self, key: int, count: int) -> np.ndarray:
        draws = uniform(key, count, 5)
        x, y, target_x, target_y = (self.field * (2 * draws[:, :4] - 1)).T
        luck = np.floor(draws[:, 4] * _LUCK_VALUES)
        return self.new_states(count, x=x, y=y, target_x=target_x, target_y=target_y, luck=luck)

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        count = int(results["targets"])
        targets = "1 target" if count == 1 else f"{count or 'no'} targets"
        return Outcome(f"Touched {targets}", good=count > 0)

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        score = f"Touches {scores['targets']:.1f} targets"
        return Headline(score, self.tested_in(episodes, link="on average, in"))

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        return (
            f"touches {measures['targets']:.1f} targets on average in {episodes:,} unseen episodes"
        )

    def timeline(self, trajectory: Trajectory) -> Axis:
        return Axis("step", "", np.arange(len(trajectory)))

    def effort(self, trajectory: Trajectory) -> np.ndarray:
        left, right, up, down = trajectory.actions.clip(0, 1).T
        return np.maximum(abs(right - left), abs(up - down))

    def poked(
        self, trajectory: Trajectory, frame: int, handle: int | None, x: float, y: float
    ) -> list[Poke]:
        if handle is None:
            return shove(trajectory.at(frame), frame, x, y, speed=20.0)
        return [Poke(frame, "target_x", x), Poke(frame, "target_y", y)]

    def miniature_scenery(self) -> Scene:
        """Draw the current target in the middle of the tile."""
        return Scene((-1, -1, 1, 1), [Disc(0, 0, 0.1, "good")])

    def miniatures(self, everyone: Ghosts, frame: int) -> list[Line | Polygon | Dots]:
        """Draw each path relative to its target, with far distances shrunk to stay on the tile."""
        recent = np.linspace(max(frame - 300, 0), frame, 24)
        targets = everyone.trails("target_x", "target_y", recent[-1:])
        paths = everyone.trails("x", "y", recent) - targets
        paths *= 0.9 / (self.field + np.linalg.norm(paths, axis=-1, keepdims=True))
        return [Line(paths, "accent", 1.0), Dots(paths[:, -1], "body", 9.0)]

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        me, path = trajectory.at(frame), trajectory.path("x", "y")[: frame + 1]
        # The camera trails the creature a little, and backs off to keep the target in sight.
        recent = slice(max(frame - 40, 0), frame + 1)
        centre = path[recent][-10:].mean(0)
        gaps = np.abs(trajectory.path("target_x", "target_y")[recent] - path[recent]).max(1)
        half = float(np.clip(1.15 * gaps, 1.3 * self.field, 6 * self.field).mean())
        size = max(0.45 * self.reach, half / 22)

        shapes = self._backdrop(centre, half)
        if ghosts:
            others = ghosts.at(frame)
            shapes.append(Dots(np.c_[others["x"], others["y"]], "faint", 9.0, 0.3))
        shapes += [
            Line(path[-500:-99:2], "accent", 1.0, 0.35),
            Line(path[-102:], "accent", 2.0, 0.9),
            Disc(me["target_x"], me["target_y"], max(1.7 * self.reach, half / 16), "good", 0.1),
            Disc(me["target_x"], me["target_y"], self.reach, "good", 0.3),
            Disc(me["target_x"], me["target_y"], max(self.reach / 3, half / 60), "good"),
        ]
        for power, heading in zip(trajectory.actions[frame].clip(0, 1), (2, 0, 1, 3), strict=True):
            flame = size * np.array([(-0.8, -0.45), (-0.8, 0.45), (-0.8 - 2.8 * power, 0)])
            shapes.append(Polygon(placed(flame, me["x"], me["y"], heading * math.pi / 2), "flame"))
        bearing = math.atan2(me["target_y"] - me["y"], me["target_x"] - me["x"])
        eye_x, eye_y = placed([(0.3 * size, 0)], me["x"], me["y"], bearing)[0]
        shapes += [
            Disc(me["x"], me["y"], size, "body"),
            Disc(eye_x, eye_y, 0.55 * size, "accent"),  # an eye, which looks at the target
            Disc(eye_x, eye_y, 0.25 * size, "sky"),
        ]

        speed = math.hypot(me["vx"], me["vy"])
        gap = math.hypot(me["x"] - me["target_x"], me["y"] - me["target_y"])
        gauges = (
            Gauge("Targets", f"{me['touches']:.0f}", me["touches"] / 40, "good"),
            Gauge("Speed", f"{speed:.0f}", speed * PER_SPEED),
            Gauge("Distance", f"{gap:,.0f}", gap / (3 * self.field), "flame"),
        )
        target = np.array([(me["target_x"], me["target_y"])])
        return Scene((*(centre - half), *(centre + half)), shapes, gauges, handles=target)

    def _backdrop(self, centre: np.ndarray, half: float) -> list[Shape]:
        """Draw a lattice of dots that shows motion, and the square in which targets appear."""
        spacing = self.field / 2 if half < 3 * self.field else self.field
        across, up = np.meshgrid(
            *(
                np.arange(-reach, reach + 1)
                for reach in (int(2.2 * half / spacing), int(1.4 * half / spacing))
            )
        )
        lattice = spacing * (np.c_[across.ravel(), up.ravel()] + np.round(centre / spacing))
        square = self.field * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
        return [Dots(lattice, "faint", 2.0, 0.5), Line(square, "faint", 1.0, 0.4)]
