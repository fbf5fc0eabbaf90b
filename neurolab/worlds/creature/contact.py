"""How a joint meets the ground, within the creature's kernels."""

from neurolab.jit.kernels import inline
from neurolab.jit.lane_math import clamp
from neurolab.jit.lanes import Lanes, maximum, minimum, splat, where
from neurolab.jit.rows import Rows
from neurolab.worlds.creature.layout import Corner, JointState, corner_at

PUSH_OUT = 0.5  # m/s at most, so that a joint found under the ground is not fired out of it
_FAR = 1e9
_ROWS = len(Corner.names)


@inline
def meet_level(joint: JointState, friction: Lanes, rate: Lanes, due: Lanes) -> None:
    """Apply contact and friction to a joint, so that it does not sink through flat ground at y = 0.

    `rate` is the number of substeps in a second. Lanes in which `due` is 0 are left unchanged.
    """
    push = due * maximum(minimum(-joint.y * rate, PUSH_OUT) - joint.vy, 0.0)
    joint.vy += push
    joint.vx -= clamp(joint.vx, -friction * push, friction * push)
    joint.touch = where(push > 0.0, 1.0, joint.touch)


@inline
def meet_corner(
    joint: JointState, corner: Corner, friction: Lanes, rate: Lanes, due: Lanes
) -> None:
    """Apply contact and friction to a joint, from the two ground segments that meet at `corner`.

    In a hollow, both stretches hold the joint. On a crest, only the one under the joint does.
    """
    before, after = _gaps(joint, corner)
    is_crest = _is_crest(corner)
    is_over_before = before >= after
    before = where(is_crest & ~is_over_before, _FAR, before)
    after = where(is_crest & is_over_before, _FAR, after)
    _meet_slope(joint, corner.before_x, corner.before_y, before, friction, rate, due)
    _meet_slope(joint, corner.after_x, corner.after_y, after, friction, rate, due)


@inline
def clearance(joint: JointState, corner: Corner) -> Lanes:
    before, after = _gaps(joint, corner)
    return where(_is_crest(corner), maximum(before, after), minimum(before, after))


@inline
def find_corner(joint: JointState, corners: Rows, count: int, found: Corner) -> None:
    """Find the ground segment nearest to a joint, and copy its nearer end point into `found`.

    The first and last of `corners` only end the level ground, and are never chosen.
    """
    least, nearest = splat(_FAR), splat(1.0)
    for index in range(count - 1):
        left, right = corner_at(corners, index), corner_at(corners, index + 1)
        # Along the stretch from each of its ends, and out from it.
        past_left = (joint.x - left.x) * left.after_y - (joint.y - left.y) * left.after_x
        past_right = (joint.x - right.x) * left.after_y - (joint.y - right.y) * left.after_x
        out = (joint.x - left.x) * left.after_x + (joint.y - left.y) * left.after_y
        beyond = maximum(maximum(-past_left, past_right), 0.0)
        squared = out * out + beyond * beyond
        end = where(past_left + past_right < 0.0, index, index + 1)
        nearest, least = where(squared < least, end, nearest), minimum(squared, least)
    for row in range(_ROWS):
        value = corner_at(corners, 1)[row]
        for index in range(2, count - 1):
            value = where(nearest >= index, corner_at(corners, index)[row], value)
        found[row] = value


@inline
def _gaps(joint: JointState, corner: Corner) -> tuple[Lanes, Lanes]:
    x, y = joint.x - corner.x, joint.y - corner.y
    return x * corner.before_x + y * corner.before_y, x * corner.after_x + y * corner.after_y


@inline
def _is_crest(corner: Corner) -> Lanes:
    return corner.before_x * corner.after_y <= corner.before_y * corner.after_x


@inline
def _meet_slope(
    joint: JointState,
    up_x: Lanes,
    up_y: Lanes,
    gap: Lanes,
    friction: Lanes,
    rate: Lanes,
    due: Lanes,
) -> None:
    rising, sliding = joint.vx * up_x + joint.vy * up_y, joint.vx * up_y - joint.vy * up_x
    push = due * maximum(minimum(-gap * rate, PUSH_OUT) - rising, 0.0)
    grip = clamp(sliding, -friction * push, friction * push)
    joint.vx += push * up_x - grip * up_y
    joint.vy += push * up_y + grip * up_x
    joint.touch = where(push > 0.0, 1.0, joint.touch)
