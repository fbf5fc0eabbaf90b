"""Two poles on one cart, as in Gomez, Schmidhuber and Miikkulainen (2008). SI units."""

import math
from collections.abc import Mapping

import numpy as np

from neurolab.core.measures import Measure
from neurolab.core.ports import Ports
from neurolab.core.rounding import percent
from neurolab.core.seeding import uniform
from neurolab.core.settings import Settings, setting
from neurolab.core.shapes import (
    Disc,
    Dots,
    Gauge,
    Line,
    Outcome,
    Polygon,
    Scene,
    Shape,
    box,
    placed,
)
from neurolab.core.trajectory import Ghosts, Poke, Trajectory
from neurolab.jit.kernels import inline, step_kernel
from neurolab.jit.lane_math import clamp, upright_sin_cos
from neurolab.jit.lanes import Lanes, any_lane, maximum, minimum, where
from neurolab.jit.rows import Rows
from neurolab.worlds.base import (
    CompiledWorld,
    Mechanics,
    Purpose,
    State,
    episodes_setting,
    steps_setting,
    time_step_setting,
)
from neurolab.worlds.capabilities import Headline, Miniature, Pokable, Task

TIME_STEP = 0.02  # of the controller; the physics takes two half steps in each
GRAVITY = -9.8
CART_MASS, CART_FRICTION, HINGE_FRICTION = 1.0, 0.0005, 0.000002
LONG_MASS, LONG_HALF_LENGTH = 0.1, 0.5
SHORT_MASS, SHORT_HALF_LENGTH = 0.01, 0.05
MOST_FORCE, LEAST_FORCE = 10.0, 10 / 256
TRACK_HALF_LENGTH, FALLEN = 2.4, math.radians(36)
FIRST_TILT = math.radians(4)

Motion = tuple[Lanes, Lanes, Lanes, Lanes, Lanes, Lanes]  # x, long, short, and their rates
_CART = [(-0.27, -0.17), (0.27, -0.17), (0.27, -0.05), (0.22, 0), (-0.22, 0), (-0.27, -0.05)]


class Constants(Rows):
    """The settings that the kernels read."""

    steps: Lanes
    velocities: Lanes
    time_step: Lanes
    twelfth_step: Lanes


class Cart(State):
    """The cart and its two poles."""

    x: Lanes
    long: Lanes  # each pole's angle from upright, towards +x
    short: Lanes
    vx: Lanes
    long_spin: Lanes
    short_spin: Lanes
    force: Lanes
    balanced: Lanes  # steps so far


class Results(Rows):
    """How long the poles stayed up."""

    time: Lanes
    solved: Lanes
    balanced_steps: Lanes


@inline
def _pole(
    angle: Lanes, spin: Lanes, mass: float, half_length: float
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Return a pole's effective force, effective mass, cos θ, and pull from gravity and hinge."""
    sin, cos = upright_sin_cos(angle)
    pull = spin * (HINGE_FRICTION / (mass * half_length)) + GRAVITY * sin
    force = (mass * half_length) * spin * spin * sin + (0.75 * mass) * cos * pull
    return force, mass * (1.0 - 0.75 * cos * cos), cos, pull


@inline
def _rates(motion: Motion, force: Lanes) -> Motion:
    _, long, short, vx, long_spin, short_spin = motion
    long_force, long_mass, long_cos, long_pull = _pole(long, long_spin, LONG_MASS, LONG_HALF_LENGTH)
    short_force, short_mass, short_cos, short_pull = _pole(
        short, short_spin, SHORT_MASS, SHORT_HALF_LENGTH
    )
    friction = where(vx > 0.0, CART_FRICTION, where(vx < 0.0, -CART_FRICTION, 0.0))
    push = (force - friction + long_force + short_force) / (CART_MASS + long_mass + short_mass)
    long_turn = (-0.75 / LONG_HALF_LENGTH) * (push * long_cos + long_pull)
    short_turn = (-0.75 / SHORT_HALF_LENGTH) * (push * short_cos + short_pull)
    return vx, long_spin, short_spin, push, long_turn, short_turn


@inline
def _moved(motion: Motion, rates: Motion, time: Lanes | float) -> Motion:
    a, b, c, d, e, f = motion
    return (
        a + time * rates[0],
        b + time * rates[1],
        c + time * rates[2],
        d + time * rates[3],
        e + time * rates[4],
        f + time * rates[5],
    )


@step_kernel
def sense(world: Constants, cart: Cart, senses: Rows) -> None:
    senses[0], senses[1], senses[2] = 0.4 * cart.x, 5.0 * cart.long, 5.0 * cart.short
    if any_lane(world.velocities > 0.0):
        senses[3], senses[4], senses[5] = 0.4 * cart.vx, cart.long_spin, 0.3 * cart.short_spin


@step_kernel
def advance(world: Constants, cart: Cart, actions: Rows) -> None:
    force = (2.0 * clamp(actions[0], 0.0, 1.0) - 1.0) * MOST_FORCE
    force = where(force < 0.0, minimum(force, -LEAST_FORCE), maximum(force, LEAST_FORCE))
    motion = (cart.x, cart.long, cart.short, cart.vx, cart.long_spin, cart.short_spin)
    time, sixth = 0.5 * world.time_step, world.twelfth_step
    for _ in range(2):  # fourth-order Runge-Kutta
        first = _rates(motion, force)
        second = _rates(_moved(motion, first, 0.5 * time), force)
        third = _rates(_moved(motion, second, 0.5 * time), force)
        fourth = _rates(_moved(motion, third, time), force)
        motion = _moved(
            motion, _moved(_moved(first, fourth, 1.0), _moved(second, third, 1.0), 2.0), sixth
        )
    cart.x, cart.long, cart.short, cart.vx, cart.long_spin, cart.short_spin = motion
    is_up = (
        (abs(cart.x) <= TRACK_HALF_LENGTH)
        & (abs(cart.long) <= FALLEN)
        & (abs(cart.short) <= FALLEN)
    )
    cart.force, cart.ended = force, where(is_up, 0.0, 1.0)
    cart.balanced += 1.0 - cart.ended


@step_kernel
def score(world: Constants, cart: Cart, results: Results) -> None:
    results.time = cart.balanced / world.steps
    results.solved = where(cart.balanced >= world.steps, 1.0, 0.0)
    results.balanced_steps = cart.balanced


class PoleWeights(Settings):
    """The terms of a pole balancer's fitness."""

    time: float = setting(
        1.0,
        "Reward for the share of the steps that the poles stay up.",
        0.001,
        100,
        label="Time upright",
    )


class DoublePole(CompiledWorld, Task, Pokable, Miniature):
    """Keep two poles upright on a cart, by pushing it to and fro."""

    kind = "double-pole"
    title = "Double pole"
    version = 1
    added_later = ("time_step",)
    mechanics = Mechanics(Constants, Cart, Results, sense, advance, score)
    fitness_weights = PoleWeights
    measures = (Measure("solved", "share solved"), Measure("balanced_steps", "steps balanced"))
    success = "solved"
    first_success = "Solved"
    ends_on_success = True
    longest_replay = 1000
    default_plot_sensors = (1, 2)
    poking_hint = "Click to shove the cart that way."

    episodes: int = episodes_setting(1)
    steps: int = steps_setting(100_000)
    velocities: bool = setting(
        True, "Whether the brain senses speeds. Without, it needs memory.", label="Senses speeds"
    )
    start_spread: float = setting(
        0.0,
        "0 is the one classic start. 1 draws starts within ±1 m and ±4°, with the short pole"
        " upright.",
        0,
        2,
        label="Variety of starts",
    )
    time_step: float = time_step_setting(TIME_STEP)

    @property
    def twelfth_step(self) -> float:
        return self.time_step / 12

    @property
    def ports(self) -> Ports:
        return Ports(Cart.names[1 : 7 if self.velocities else 4], ("push",), self.time_step)

    @property
    def validates_on_training(self) -> bool:
        return not self.start_spread

    def starts(self, key: int, count: int) -> np.ndarray:
        x, long = (self.start_spread * (2 * uniform(key, count, 2) - 1)).T
        return self.new_states(count, x=x, long=FIRST_TILT * long)

    def fixed_starts(self, purpose: Purpose) -> np.ndarray | None:
        return None if self.start_spread else self.new_states(1, long=FIRST_TILT)

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        steps = int(results["balanced_steps"])
        return Outcome(
            f"{'Balanced for all' if results['solved'] else 'Lost after'} {steps:,} steps",
            results["solved"] > 0,
        )

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        if self.start_spread:
            score = f"Balances {percent(scores['solved'])}"
            return Headline(score, self.tested_in(episodes, "start", "of"))
        score = f"Balances for {scores['balanced_steps']:,.0f} steps"
        return Headline(score, f"of {self.steps:,}, {self.tested_in(1, 'start', 'from')}")

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        if self.start_spread:
            return (
                f"balances to the end from {measures['solved']:.1%} of {episodes:,} unseen starts"
            )
        steps = measures["balanced_steps"]
        return f"balances for {steps:,.0f} of {self.steps:,} steps from the one training start"

    def poked(
        self, trajectory: Trajectory, frame: int, handle: int | None, x: float, y: float
    ) -> list[Poke]:
        cart = trajectory.at(frame)
        return [Poke(frame, "vx", cart["vx"] + math.copysign(0.3, x - cart["x"]))]

    def miniature_scenery(self) -> Scene:
        end = TRACK_HALF_LENGTH + 0.25
        return Scene((-end, -0.6, end, 2.4), [Polygon(box(-99, -99, 99, -0.3), "ground")])

    def miniatures(self, everyone: Ghosts, frame: int) -> list[Line | Polygon | Dots]:
        """Draw each cart, with its poles longer than life so that they can be seen."""
        carts = everyone.at(frame)
        x = carts["x"]
        return [
            Polygon(placed(box(-0.45, -0.3, 0.45, 0), x, 0.0, 0 * x), "body"),
            Line(placed([(0, 0), (0, 2.0)], x - 0.15, 0.0, -carts["long"]), "accent", 2.0),
            Line(placed([(0, 0), (0, 0.6)], x + 0.2, 0.0, -carts["short"]), "flame", 2.0),
        ]

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        cart, end = trajectory.at(frame), TRACK_HALF_LENGTH + 0.25
        shapes: list[Shape] = [Polygon(box(-99, -99, 99, -0.25), "ground")]
        shapes += [
            Polygon(box(side * end, -0.25, side * (end + 0.06), 0.0), "bad") for side in (-1, 1)
        ]
        if ghosts:
            others = ghosts.at(frame)
            shapes.append(
                Line(
                    placed([(0, 0), (0, 2 * LONG_HALF_LENGTH)], others["x"], 0.0, -others["long"]),
                    "faint",
                    3.0,
                    0.18,
                )
            )
        shapes += [
            Polygon(placed(_CART, cart["x"], 0.0), "body"),
            *(Disc(cart["x"] + side * 0.15, -0.18, 0.07, "faint") for side in (-1, 1)),
            *(Disc(cart["x"] + side * 0.15, -0.18, 0.025, "sky") for side in (-1, 1)),
            Line(
                placed([(0, 0), (0, 2 * LONG_HALF_LENGTH)], cart["x"] - 0.08, 0.0, -cart["long"]),
                "accent",
                4.0,
            ),
            Line(
                placed([(0, 0), (0, 2 * SHORT_HALF_LENGTH)], cart["x"] + 0.12, 0.0, -cart["short"]),
                "flame",
                4.0,
            ),
            Disc(cart["x"] - 0.08, 0.0, 0.035, "accent"),
            Disc(cart["x"] + 0.12, 0.0, 0.035, "flame"),
            Line(
                [(cart["x"], -0.36), (cart["x"] + cart["force"] / MOST_FORCE, -0.36)], "flame", 4.0
            ),
        ]
        gauges = (
            Gauge("Long", f"{math.degrees(cart['long']):+z.1f}°", abs(cart["long"]) / FALLEN),
            Gauge(
                "Short",
                f"{math.degrees(cart['short']):+z.1f}°",
                abs(cart["short"]) / FALLEN,
                "flame",
            ),
            Gauge("Force", f"{cart['force']:+z.1f} N", abs(cart["force"]) / MOST_FORCE, "good"),
        )
        view = (-end - 0.2, -0.55, end + 0.2, 1.9)
        return Scene(view, shapes, gauges, handles=np.empty((0, 2)), has_horizon=True)
