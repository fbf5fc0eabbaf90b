"""The maze robot of Lehman and Stanley (2011). Angles are in degrees, and speeds are per step."""

import math

from neurolab.jit.kernels import inline, step_kernel
from neurolab.jit.lane_math import clamp, sin_cos
from neurolab.jit.lanes import Lanes, maximum, minimum, splat, sqrt, where
from neurolab.jit.rows import Rows, numbers_of
from neurolab.worlds.base import Mechanics, State

RADIUS = 8.0
GOAL_RADIUS = 5.0
SIGHT = 100.0  # the reach of a rangefinder
TOP_SPEED = TOP_TURN = 3.0
BEST_FITNESS, WORST_FITNESS = 300.0, 0.1
BEARINGS = (-90, -45, 0, 45, 90, 180)  # of the rangefinders, anticlockwise from straight ahead
_DIAGONAL = math.sqrt(0.5)


class Constants(Rows):
    """The settings that the kernels read.

    Four rows follow for each wall: x and y of one end, and of the vector to the other.
    """

    wall_count: Lanes
    goal_x: Lanes
    goal_y: Lanes
    step_share: Lanes  # the time step, as a share of the paper's step


class Robot(State):
    """Where the robot is, and how it is moving."""

    x: Lanes
    y: Lanes
    heading: Lanes
    speed: Lanes
    turn: Lanes


class Senses(Rows):
    """Six rangefinders, as shares of their reach, and a 1 for the quadrant that holds the goal."""

    right: Lanes
    front_right: Lanes
    front: Lanes
    front_left: Lanes
    left: Lanes
    back: Lanes
    goal_ahead: Lanes
    goal_left: Lanes
    goal_behind: Lanes
    goal_right: Lanes


class Motors(Rows):
    """Accelerations, each from 0 to 1. A value of 0.5 leaves the motion unchanged."""

    turn: Lanes
    speed: Lanes


class Results(Rows):
    """Where the robot ended up."""

    nearness: Lanes
    solved: Lanes
    distance: Lanes
    end_x: Lanes
    end_y: Lanes


_FIRST_WALL = len(Constants.names)
Wall = tuple[Lanes, Lanes, Lanes, Lanes]  # one end as seen from a point, and the way to the other


@inline
def _wall_count(world: Constants) -> int:
    return int(numbers_of(world)[0])


@inline
def _wall_from(world: Constants, index: int, x: Lanes, y: Lanes) -> Wall:
    wall = world + (_FIRST_WALL + 4 * index)
    return wall[0] - x, wall[1] - y, wall[2], wall[3]


@inline
def _sighted(wall: Wall, dx: Lanes, dy: Lanes, ahead: Lanes, behind: Lanes) -> tuple[Lanes, Lanes]:
    """Shorten the clear distances ahead and behind on a line of sight, if it meets the wall."""
    x, y, across, up = wall
    scale = 1.0 / (dx * up - dy * across)  # infinite along a parallel wall, which is then missed
    distance, share = (x * up - y * across) * scale, (x * dy - y * dx) * scale
    meets = (share >= 0.0) & (share <= 1.0)
    return (
        where(meets & (distance >= 0.0), minimum(distance, ahead), ahead),
        where(meets & (distance <= 0.0), minimum(-distance, behind), behind),
    )


@inline
def _squared_distance(wall: Wall) -> Lanes:
    x, y, across, up = wall
    share = clamp(-(x * across + y * up) / (across * across + up * up), 0.0, 1.0)
    x, y = x + share * across, y + share * up
    return x * x + y * y


@inline
def _distance_to_goal(world: Constants, robot: Robot) -> Lanes:
    x, y = world.goal_x - robot.x, world.goal_y - robot.y
    return sqrt(x * x + y * y)


@step_kernel
def sense(world: Constants, robot: Robot, senses: Senses) -> None:
    sin, cos = sin_cos(robot.heading * (math.pi / 180))
    slant_cos, slant_sin = (cos - sin) * _DIAGONAL, (cos + sin) * _DIAGONAL  # 45° to the left
    front = back = left = right = front_left = front_right = far = splat(SIGHT)
    for index in range(_wall_count(world)):
        wall = _wall_from(world, index, robot.x, robot.y)
        front, back = _sighted(wall, cos, sin, front, back)
        left, right = _sighted(wall, -sin, cos, left, right)
        front_left = _sighted(wall, slant_cos, slant_sin, front_left, far)[0]
        front_right = _sighted(wall, slant_sin, -slant_cos, front_right, far)[0]
    senses.front, senses.back = front / SIGHT, back / SIGHT
    senses.left, senses.right = left / SIGHT, right / SIGHT
    senses.front_left, senses.front_right = front_left / SIGHT, front_right / SIGHT

    x, y = world.goal_x - robot.x, world.goal_y - robot.y
    forward, leftward = x * cos + y * sin, y * cos - x * sin
    is_in_line = abs(forward) >= abs(leftward)
    senses.goal_ahead = where(is_in_line & (forward >= 0.0), 1.0, 0.0)
    senses.goal_behind = where(is_in_line & (forward < 0.0), 1.0, 0.0)
    senses.goal_left = where(~is_in_line & (leftward > 0.0), 1.0, 0.0)
    senses.goal_right = where(~is_in_line & (leftward < 0.0), 1.0, 0.0)


@step_kernel
def advance(world: Constants, robot: Robot, motors: Motors) -> None:
    share = world.step_share
    turning, pushing = clamp(motors.turn, 0.0, 1.0) - 0.5, clamp(motors.speed, 0.0, 1.0) - 0.5
    robot.turn = clamp(robot.turn + share * turning, -TOP_TURN, TOP_TURN)
    robot.speed = clamp(robot.speed + share * pushing, -TOP_SPEED, TOP_SPEED)
    sin, cos = sin_cos(robot.heading * (math.pi / 180))
    x, y = robot.x + share * robot.speed * cos, robot.y + share * robot.speed * sin
    heading = robot.heading + share * robot.turn
    robot.heading = heading + where(heading > 180.0, -360.0, where(heading < -180.0, 360.0, 0.0))

    nearest = splat(RADIUS * RADIUS)
    for index in range(_wall_count(world)):
        nearest = minimum(_squared_distance(_wall_from(world, index, x, y)), nearest)
    is_blocked = nearest < RADIUS * RADIUS  # a blocked robot keeps its speed, and does not slide
    robot.x, robot.y = where(is_blocked, robot.x, x), where(is_blocked, robot.y, y)
    robot.ended = where(_distance_to_goal(world, robot) < GOAL_RADIUS, 1.0, 0.0)


@step_kernel
def score(world: Constants, robot: Robot, results: Results) -> None:
    distance = _distance_to_goal(world, robot)
    results.nearness = maximum(BEST_FITNESS - distance, WORST_FITNESS)
    results.solved = where(distance < GOAL_RADIUS, 1.0, 0.0)
    results.distance = distance
    results.end_x, results.end_y = robot.x, robot.y


MECHANICS = Mechanics(Constants, Robot, Results, sense, advance, score)
