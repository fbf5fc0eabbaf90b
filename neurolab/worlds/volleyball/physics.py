"""The kernels of slime volleyball, with the rules of David Ha's Neural Slime Volleyball.

The net is at x = 0. Each player senses the court as if it stood on the right.
"""

from neurolab.core.seeding import uniform_at
from neurolab.jit.kernels import inline, step_kernel
from neurolab.jit.lanes import WIDTH, Lanes, Mask, any_lane, maximum, minimum, splat, sqrt, where
from neurolab.jit.rows import Floats, Integers, Rows, numbers_of
from neurolab.worlds.base import State

TIME_STEP = 1 / 30  # s
GRAVITY = 29.4
HALF_COURT, FLOOR = 24.0, 1.5
PLAYER_RADIUS, BALL_RADIUS = 1.5, 0.5
NET_RADIUS, NET_HEIGHT = 0.5, 3.5  # the net is capped by a disc, whose centre is at this height
PLAYER_START = 12.0  # from the net
RUNNING_SPEED, JUMPING_SPEED, TOP_BALL_SPEED = 17.5, 13.5, 22.5
SERVE_HEIGHT, SERVE_WAIT = 12.0, 30  # the wait is in steps
PER_READING = 0.1
BLIND_SENSORS = 8  # those of a player that does not sense its opponent

_NUDGE = 0.1  # an overlapping ball is pushed out by this much at a time
_MOST_NUDGES = 24  # more than any overlap needs
_MARGIN = _NUDGE * TIME_STEP
_WALL = HALF_COURT - BALL_RADIUS  # where the ball's centre turns back
_NET_SIDE = NET_RADIUS + BALL_RADIUS
_NEAREST, _FARTHEST = NET_RADIUS + PLAYER_RADIUS, HALF_COURT - PLAYER_RADIUS  # for a player


class Constants(Rows):
    """The settings that the kernels read."""

    serve_vx_low: Lanes
    serve_vx_high: Lanes
    serve_vy_low: Lanes
    serve_vy_high: Lanes
    sees_opponent: Lanes


class Court(State):
    """The ball, the two players and the score."""

    ball_x: Lanes
    ball_y: Lanes
    ball_vx: Lanes
    ball_vy: Lanes
    left_x: Lanes
    left_y: Lanes
    left_vx: Lanes
    left_vy: Lanes
    right_x: Lanes
    right_y: Lanes
    right_vx: Lanes
    right_vy: Lanes
    left_points: Lanes
    right_points: Lanes
    waiting: Lanes  # steps until the serve is let go
    serve_wait: Lanes  # of each serve in this match
    points_to_win: Lanes
    steps_left: Lanes
    luck: Lanes  # the key from which this match's later serves are drawn
    just_scored: Lanes  # if so, the players still sense the step before, which the next rows hold
    last_ball_x: Lanes
    last_ball_y: Lanes
    last_ball_vx: Lanes
    last_ball_vy: Lanes
    last_left_x: Lanes
    last_left_y: Lanes
    last_left_vx: Lanes
    last_left_vy: Lanes
    last_right_x: Lanes
    last_right_y: Lanes
    last_right_vx: Lanes
    last_right_vy: Lanes


class Senses(Rows):
    """One player's readings, in tenths of the court's units."""

    x: Lanes
    y: Lanes
    vx: Lanes
    vy: Lanes
    ball_x: Lanes
    ball_y: Lanes
    ball_vx: Lanes
    ball_vy: Lanes
    opponent_x: Lanes
    opponent_y: Lanes
    opponent_vx: Lanes
    opponent_vy: Lanes


class Buttons(Rows):
    """One player's buttons, each of which is pressed above 0.5."""

    forward: Lanes  # towards the net
    backward: Lanes
    jump: Lanes


class Results(Rows):
    """How a match ended for one player."""

    points: Lanes  # its own, less its opponent's
    won: Lanes
    lost: Lanes


# Each body has four rows in the state: x, y, vx and vy.
X, Y, VX, VY = range(4)
_BALL, _LEFT, _RIGHT, _LAST = map(Court.names.index, ("ball_x", "left_x", "right_x", "last_ball_x"))
_BODY_ROWS = _RIGHT + 4 - _BALL
_BALL_VX, _BALL_VY, _LEFT_POINTS, _RIGHT_POINTS, _LUCK, _JUST_SCORED = (
    Court.names.index(name) * WIDTH
    for name in ("ball_vx", "ball_vy", "left_points", "right_points", "luck", "just_scored")
)
_VX_LOW, _VX_HIGH, _VY_LOW, _VY_HIGH = (row * WIDTH for row in range(4))
_ALL_SENSORS, _BUTTONS, _RESULTS = len(Senses.names), len(Buttons.names), len(Results.names)


@step_kernel
def sense(world: Constants, court: Court, senses: Rows) -> None:
    count = _ALL_SENSORS if any_lane(world.sees_opponent > 0.0) else BLIND_SENSORS
    left, right = senses, senses + count
    for row in range(4):
        mirror = -1.0 if row in (X, VX) else 1.0
        ball = _reading(court, _BALL + row)
        on_left, on_right = mirror * _reading(court, _LEFT + row), _reading(court, _RIGHT + row)
        left[row], left[4 + row] = on_left, mirror * ball
        right[row], right[4 + row] = on_right, ball
        if count == _ALL_SENSORS:
            left[8 + row], right[8 + row] = on_right, on_left


@inline
def _reading(court: Court, row: int) -> Lanes:
    return PER_READING * where(court.just_scored > 0.0, court[row + _LAST - _BALL], court[row])


@step_kernel
def advance(world: Constants, court: Court, buttons: Rows) -> None:
    for row in range(_BODY_ROWS):
        court[_LAST + row] = court[_BALL + row]
    ball, left, right = court + _BALL, court + _LEFT, court + _RIGHT
    _move_player(left, buttons, -1.0)
    _move_player(right, buttons + _BUTTONS, 1.0)
    _move_ball(ball, court.waiting <= 0.0)
    court.waiting = maximum(court.waiting - 1.0, 0.0)
    _bounce(ball, left[X], left[Y], left[VX], left[VY], PLAYER_RADIUS)
    _bounce(ball, right[X], right[Y], right[VX], right[VY], PLAYER_RADIUS)
    _bounce(ball, splat(0.0), splat(NET_HEIGHT), splat(0.0), splat(0.0), NET_RADIUS)
    _turn_back(ball, ball[X] <= -_WALL, _MARGIN - _WALL)
    _turn_back(ball, ball[X] >= _WALL, _WALL - _MARGIN)

    has_landed = ball[Y] <= FLOOR + BALL_RADIUS
    is_low, was_at = ~has_landed & (ball[Y] <= NET_HEIGHT), court.last_ball_x
    _turn_back(ball, is_low & (was_at > _NET_SIDE) & (ball[X] <= _NET_SIDE), _NET_SIDE + _MARGIN)
    _turn_back(ball, is_low & (was_at < -_NET_SIDE) & (ball[X] >= -_NET_SIDE), -_NET_SIDE - _MARGIN)
    court.just_scored = where(has_landed, 1.0, 0.0)
    if any_lane(has_landed):
        court.right_points += where(has_landed & (ball[X] <= 0.0), 1.0, 0.0)
        court.left_points += where(has_landed & (ball[X] > 0.0), 1.0, 0.0)
        ball[X], ball[Y] = where(has_landed, 0.0, ball[X]), where(has_landed, SERVE_HEIGHT, ball[Y])
        court.waiting = where(has_landed, court.serve_wait, court.waiting)
        _draw_serves(numbers_of(world), numbers_of(court))
    court.steps_left -= 1.0
    is_won = maximum(court.left_points, court.right_points) >= court.points_to_win
    court.ended = where(is_won | (court.steps_left <= 0.0), 1.0, 0.0)


@inline
def _move_player(player: Rows, buttons: Rows, side: float) -> None:
    """Run and jump. `side` is the sign of the player's x."""
    forward, backward, jump = buttons[0] > 0.5, buttons[1] > 0.5, buttons[2] > 0.5
    is_standing = player[Y] <= FLOOR + _MARGIN
    vy = where(is_standing, where(jump, JUMPING_SPEED, 0.0), player[VY] - GRAVITY * TIME_STEP)
    outwards = where(backward, RUNNING_SPEED, 0.0) - where(forward, RUNNING_SPEED, 0.0)
    distance, y = side * player[X] + TIME_STEP * outwards, player[Y] + TIME_STEP * vy
    player[Y], player[VY] = maximum(y, FLOOR), where(y <= FLOOR, 0.0, vy)
    player[X] = side * minimum(maximum(distance, _NEAREST), _FARTHEST)
    player[VX] = where((distance <= _NEAREST) | (distance >= _FARTHEST), 0.0, side * outwards)


@inline
def _move_ball(ball: Rows, is_free: Mask) -> None:
    vx, vy = ball[VX], ball[VY] - GRAVITY * TIME_STEP
    slowing = TOP_BALL_SPEED / maximum(sqrt(vx * vx + vy * vy), TOP_BALL_SPEED)
    vx, vy = slowing * vx, slowing * vy
    ball[VX], ball[VY] = where(is_free, vx, ball[VX]), where(is_free, vy, ball[VY])
    ball[X] += where(is_free, TIME_STEP * vx, 0.0)
    ball[Y] += where(is_free, TIME_STEP * vy, 0.0)


@inline
def _bounce(ball: Rows, x: Lanes, y: Lanes, vx: Lanes, vy: Lanes, radius: float) -> None:
    """Bounce the ball off a disc that it overlaps, even if the two are already parting."""
    dx, dy, reach = ball[X] - x, ball[Y] - y, radius + BALL_RADIUS
    touches = dx * dx + dy * dy < reach * reach
    if not any_lane(touches):
        return
    distance = maximum(sqrt(dx * dx + dy * dy), 1e-20)
    nx, ny = where(touches, dx / distance, 0.0), where(touches, dy / distance, 0.0)
    overlaps = touches
    for _ in range(_MOST_NUDGES):
        ball[X] += where(overlaps, _NUDGE * nx, 0.0)
        ball[Y] += where(overlaps, _NUDGE * ny, 0.0)
        dx, dy = ball[X] - x, ball[Y] - y
        overlaps = overlaps & (dx * dx + dy * dy < reach * reach)
        if not any_lane(overlaps):
            break
    kick = 2.0 * ((ball[VX] - vx) * nx + (ball[VY] - vy) * ny)
    ball[VX] = where(touches, ball[VX] - kick * nx, ball[VX])
    ball[VY] = where(touches, ball[VY] - kick * ny, ball[VY])


@inline
def _turn_back(ball: Rows, has_hit: Mask, x: float) -> None:
    ball[X], ball[VX] = where(has_hit, x, ball[X]), where(has_hit, -ball[VX], ball[VX])


@inline
def _draw_serves(world: Floats, court: Floats) -> None:
    """Draw the velocity of each new serve. Points are rare, so this can go lane by lane."""
    for lane in range(WIDTH):
        if court[_JUST_SCORED + lane] > 0:
            key = int(court[_LUCK + lane])
            draw = 2 * int(court[_LEFT_POINTS + lane] + court[_RIGHT_POINTS + lane])
            across, up = uniform_at(key, draw), uniform_at(key, draw + 1)
            court[_BALL_VX + lane] = world[_VX_LOW] + across * (world[_VX_HIGH] - world[_VX_LOW])
            court[_BALL_VY + lane] = world[_VY_LOW] + up * (world[_VY_HIGH] - world[_VY_LOW])


@step_kernel
def score(world: Constants, court: Court, results: Rows) -> None:
    _score_player(results, court.left_points - court.right_points)
    _score_player(results + _RESULTS, court.right_points - court.left_points)


@inline
def _score_player(results: Rows, lead: Lanes) -> None:
    results[0] = lead
    results[1], results[2] = where(lead > 0.0, 1.0, 0.0), where(lead < 0.0, 1.0, 0.0)


_MEETING_HEIGHT = 3.5  # of the ball's centre, where the scripted player means to meet it
_BEHIND_BALL = 0.4  # standing this far behind the ball sends it towards the net
_MAY_CROSS = 2.5  # a ball that lands this far beyond the net may still bounce over
_NEAR_ENOUGH = 0.3  # about half a step
_JUMP_LEAD = 0.13  # s before the ball arrives


@step_kernel
def pilot(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, buttons: Buttons
) -> None:
    """Run to where the ball will come down, stand a little behind it, and jump as it arrives."""
    me, ball = senses, senses + 4
    x, ball_x, ball_y = me[X] / PER_READING, ball[X] / PER_READING, ball[Y] / PER_READING
    ball_vx, ball_vy = ball[VX] / PER_READING, ball[VY] / PER_READING
    fall = maximum(ball_vy * ball_vy + 2.0 * GRAVITY * (ball_y - _MEETING_HEIGHT), 0.0)
    seconds = maximum(ball_vy + sqrt(fall), 0.0) / GRAVITY
    landing = ball_x + ball_vx * seconds
    landing = where(landing > _WALL, 2.0 * _WALL - landing, landing)
    landing = where(landing < -_WALL, -2.0 * _WALL - landing, landing)
    is_coming = landing > -_MAY_CROSS
    gap = where(is_coming, landing + _BEHIND_BALL, PLAYER_START) - x
    buttons.forward = where(gap < -_NEAR_ENOUGH, 1.0, 0.0)
    buttons.backward = where(gap > _NEAR_ENOUGH, 1.0, 0.0)
    buttons.jump = where(is_coming & (seconds < _JUMP_LEAD) & (abs(gap) < PLAYER_RADIUS), 1.0, 0.0)
