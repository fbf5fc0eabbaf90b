"""The lander's kernels, in metres, seconds and radians. A positive angle leans to the left."""

import math

from neurolab.jit.kernels import step_kernel
from neurolab.jit.lane_math import clamp, upright_sin_cos
from neurolab.jit.lanes import Lanes, any_lane, maximum, sqrt, where
from neurolab.jit.rows import Floats, Integers, Rows
from neurolab.worlds.base import Mechanics, State

TIME_STEP = 0.02
FIELD_HALF_WIDTH = 10.0
SIDE_PUSH = 2.4  # m/s²
SIDE_TURN = 4.9  # rad/s²
SIDE_FUEL_USE = 0.1  # as a share of the main engine's
IDLE = 0.1  # a sigmoid never reaches zero, so the main engine stays off below this
DROPOUT_PERIOD = 1.0  # s
TIPPED_OVER = math.pi / 2

# Sensors are scaled to stay near ±1.
PER_METRE_ACROSS = 0.3
PER_METRE_UP = 0.15
PER_SPEED = 0.3
PER_RADIAN = 2.0

# How an episode ended.
LANDED, TOO_FAST, TILTED, MISSED_PAD, FLEW_AWAY, TUMBLED, OUT_OF_TIME = range(7)


class Constants(Rows):
    """The settings that the kernels read."""

    gravity: Lanes
    thrust: Lanes
    fuel_per_step: Lanes  # at full power
    pad_half_width: Lanes
    safe_speed: Lanes
    safe_angle: Lanes
    gate_height: Lanes
    speed_limit: Lanes
    on_off_engine: Lanes
    dropout: Lanes
    wind: Lanes
    time_step: Lanes
    turn_per_step: Lanes


class Ship(State):
    """The lander's position, motion and fuel."""

    x: Lanes
    y: Lanes
    vx: Lanes
    vy: Lanes
    angle: Lanes
    spin: Lanes
    fuel: Lanes  # the share that is left
    burn: Lanes  # the main engine's power in the last step, 0 to 1
    steer: Lanes  # the side engines' net power, -1 to 1
    clock: Lanes  # from 0 to 1 and round again; the sensors are out while it is under `dropout`
    overspeed: Lanes  # m/s by which the ship broke the speed limit at the gate


class Senses(Rows):
    """The brain's inputs, scaled to about ±1."""

    x: Lanes
    height: Lanes
    vx: Lanes
    vy: Lanes
    angle: Lanes
    spin: Lanes
    fuel: Lanes


class Engines(Rows):
    """The brain's outputs, each from 0 to 1."""

    main: Lanes
    left: Lanes  # on the left side: pushes right, and turns clockwise
    right: Lanes


class Results(Rows):
    """How a flight ended."""

    landed: Lanes
    speed: Lanes
    angle: Lanes
    spin: Lanes
    fuel: Lanes
    distance: Lanes
    overspeed: Lanes
    ending: Lanes
    touched_down: Lanes
    touchdown_x: Lanes
    touchdown_vy: Lanes


_SENSORS = len(Senses.names)


@step_kernel
def sense(world: Constants, ship: Ship, senses: Senses) -> None:
    senses.x = ship.x * PER_METRE_ACROSS
    senses.height = ship.y * PER_METRE_UP
    senses.vx = ship.vx * PER_SPEED
    senses.vy = ship.vy * PER_SPEED
    senses.angle = ship.angle * PER_RADIAN
    senses.spin = ship.spin
    senses.fuel = ship.fuel - 0.5
    is_out = ship.clock < world.dropout
    if any_lane(is_out):
        for sensor in range(_SENSORS):
            senses[sensor] = where(is_out, 0.0, senses[sensor])


@step_kernel
def advance(world: Constants, ship: Ship, engines: Engines) -> None:
    time, fuelled = world.time_step, ship.fuel > 0.0
    burn = where(fuelled, clamp((engines.main - IDLE) * (1 / (1 - IDLE)), 0.0, 1.0), 0.0)
    burn = where(world.on_off_engine > 0.0, where(burn > 0.5, 1.0, 0.0), burn)
    steer = where(fuelled, clamp(engines.left - engines.right, -1.0, 1.0), 0.0)
    sin, cos = upright_sin_cos(ship.angle)  # past a right angle, the flight has ended
    up, sideways = burn * world.thrust, steer * SIDE_PUSH

    vx = ship.vx + time * (sideways * cos + world.wind - up * sin)
    vy = ship.vy + time * (sideways * sin + up * cos - world.gravity)
    spin = ship.spin - steer * world.turn_per_step
    x, y, angle = ship.x + time * vx, ship.y + time * vy, ship.angle + time * spin
    used = (burn + SIDE_FUEL_USE * abs(steer)) * world.fuel_per_step

    passes_gate = (ship.y >= world.gate_height) & (y < world.gate_height)
    ship.overspeed = maximum(where(passes_gate, -vy - world.speed_limit, 0.0), ship.overspeed)
    clock = ship.clock + time / DROPOUT_PERIOD
    ship.clock = where(clock < 1.0, clock, clock - 1.0)

    ship.x, ship.y, ship.vx, ship.vy, ship.angle, ship.spin = x, y, vx, vy, angle, spin
    ship.fuel, ship.burn, ship.steer = maximum(ship.fuel - used, 0.0), burn, steer
    lost = (abs(x) > FIELD_HALF_WIDTH) | (abs(angle) > TIPPED_OVER)
    ship.ended = where((y <= 0.0) | lost, 1.0, 0.0)


@step_kernel
def score(world: Constants, ship: Ship, results: Results) -> None:
    speed = sqrt(ship.vx * ship.vx + ship.vy * ship.vy)
    height = maximum(ship.y, 0.0)

    on_ground = where(abs(ship.x) > world.pad_half_width, MISSED_PAD, LANDED)
    on_ground = where(abs(ship.angle) > world.safe_angle, TILTED, on_ground)
    on_ground = where(speed > world.safe_speed, TOO_FAST, on_ground)
    in_air = where(abs(ship.x) > FIELD_HALF_WIDTH, FLEW_AWAY, OUT_OF_TIME)
    in_air = where(abs(ship.angle) > TIPPED_OVER, TUMBLED, in_air)
    results.ending = where(ship.y <= 0.0, on_ground, in_air)

    results.landed = where(results.ending <= LANDED, 1.0, 0.0)
    results.speed = -speed
    results.angle = -abs(ship.angle)
    results.spin = -abs(ship.spin)
    results.fuel = ship.fuel
    results.overspeed = -ship.overspeed
    results.distance = -sqrt(ship.x * ship.x + height * height)
    results.touched_down = where(ship.y <= 0.0, 1.0, 0.0)
    results.touchdown_x, results.touchdown_vy = ship.x, ship.vy


@step_kernel
def pilot(
    genes: Floats, sizes: Integers, held: Floats, senses: Senses, memory: Rows, engines: Engines
) -> None:
    """Lean towards the pad, and sink more slowly near the ground or while off centre."""
    x, height = senses.x / PER_METRE_ACROSS, senses.height / PER_METRE_UP
    vx, vy = senses.vx / PER_SPEED, senses.vy / PER_SPEED
    most_lean = clamp(0.08 + 0.25 * height, 0.0, 0.5)
    lean = clamp(0.06 * x + 0.14 * vx, -most_lean, most_lean)
    steer = clamp(7.0 * (senses.angle / PER_RADIAN - lean) + 2.2 * senses.spin, -1.0, 1.0)
    sink = 0.7 + height * 1.1 / (1.0 + 0.2 * abs(x + vx))
    engines.main = clamp(0.66 - 0.6 * (vy + sink), 0.0, 1.0)
    engines.left, engines.right = maximum(steer, 0.0), maximum(-steer, 0.0)


MECHANICS = Mechanics(Constants, Ship, Results, sense, advance, score, pilot)
