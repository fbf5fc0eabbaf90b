"""The rows that a creature's kernels work on. Units are metres, kilograms and seconds.

A body is a table in the constants, so one kernel serves them all:

    constants: Constants, a JointPlan a joint, a BonePlan a bone, a MusclePlan a muscle, the Corners
    state:     CreatureState, a JointState a joint, and each muscle's activation
    scratch:   the Corner that is nearest to each joint, before the state
"""

from neurolab.jit.kernels import inline
from neurolab.jit.lanes import Lanes
from neurolab.jit.rows import Rows, numbers_of
from neurolab.jit.tables import records_of
from neurolab.worlds.base import State


class Constants(Rows):
    """The settings of the whole body. The counts come first, because `counts` reads them there."""

    joints: Lanes
    bones: Lanes
    muscles: Lanes
    corners: Lanes  # none, where the ground is level
    substeps: Lanes
    gravity: Lanes
    friction: Lanes
    clock: Lanes  # Hz; 0 for none
    jumps: Lanes  # 1 if height is the aim, and 0 if distance is
    mark: Lanes  # the progress that counts as a success


class JointPlan(Rows):
    """The constants of one joint in the physics kernels, such as its mass and drawn position."""

    lightness: Lanes  # 1 / mass
    share: Lanes  # of the body's mass
    x: Lanes  # from the centre of mass
    y: Lanes
    fragile: Lanes


class BonePlan(Rows):
    """The constants of one bone in the physics kernels: its two joints, length and reduced mass.

    The joints' indices must be the first rows, because `number` reads them by position.
    """

    first: Lanes
    second: Lanes
    length: Lanes
    reduced_mass: Lanes  # what resists a change in its length


class MusclePlan(Rows):
    """The constants of one muscle in the physics kernels.

    The muscle runs from the bone between joints a and b to the bone between joints c and d.
    """

    a: Lanes
    b: Lanes
    c: Lanes
    d: Lanes
    length: Lanes
    strength: Lanes
    stiffness: Lanes  # N/m
    damping: Lanes  # N s/m


class Corner(Rows):
    """A vertex of the ground's outline, and the upward normals of the segments on either side."""

    x: Lanes
    y: Lanes
    before_x: Lanes
    before_y: Lanes
    after_x: Lanes
    after_y: Lanes


class CreatureState(State):
    """The state of the creature as a whole."""

    frames: Lanes
    x: Lanes  # of the centre of mass, which starts at 0
    y: Lanes
    height: Lanes  # the most that its lowest joint has cleared the ground by
    energy: Lanes  # the work that its muscles have done, whether driving or braking
    air_frames: Lanes
    landed: Lanes  # 1 once it has touched the ground, so that the drop at the start earns nothing


class JointState(Rows):
    """Where a joint is, and how it is moving."""

    x: Lanes
    y: Lanes
    vx: Lanes
    vy: Lanes
    touch: Lanes  # 1 if the ground pushed on it in the last frame


class BodySenses(Rows):
    """The senses of the whole body.

    After them come each muscle's stretch, each joint's touch, and the clock if there is one.
    """

    tilt: Lanes  # the sine of its turn from the drawn pose, anticlockwise
    upright: Lanes  # the cosine
    speed_x: Lanes
    speed_y: Lanes


class Results(Rows):
    """The fitness terms and measures of one trial."""

    progress: Lanes
    thrift: Lanes
    distance: Lanes
    height: Lanes
    energy: Lanes
    air_time: Lanes
    fell: Lanes
    succeeded: Lanes


_CONSTANTS, _TRIAL = len(Constants.names), len(CreatureState.names)
_JOINT, _BONE, _MUSCLE = len(JointPlan.names), len(BonePlan.names), len(MusclePlan.names)
_JOINT_STATE, _CORNER = len(JointState.names), len(Corner.names)

joint_plan, bone_plan = records_of(JointPlan), records_of(BonePlan)
muscle_plan, corner_at = records_of(MusclePlan), records_of(Corner)
body_senses, _joint_state = records_of(BodySenses), records_of(JointState)


@inline
def number(rows: Rows, row: int) -> int:
    """Read one row of a kernel's constants as an integer, such as a count or an index.

    A row has a value for each of the episodes that run together. Here they are all the same.
    """
    return int(numbers_of(rows + row)[0])


@inline
def counts(world: Constants) -> tuple[int, int, int, int, int]:
    """Return the numbers of joints, bones, muscles, corners and substeps."""
    return number(world, 0), number(world, 1), number(world, 2), number(world, 3), number(world, 4)


@inline
def tables(world: Constants) -> tuple[Rows, Rows, Rows, Rows]:
    """Return where the data of the joints, bones, muscles and ground begin in the constants."""
    joints = world + _CONSTANTS
    bones = joints + _JOINT * number(world, 0)
    muscles = bones + _BONE * number(world, 1)
    return joints, bones, muscles, muscles + _MUSCLE * number(world, 2)


@inline
def joint_of(trial: CreatureState, index: int) -> JointState:
    return _joint_state(trial + _TRIAL, index)


@inline
def activations_of(trial: CreatureState, joints: int) -> Rows:
    return trial + (_TRIAL + _JOINT_STATE * joints)


@inline
def corner_near(trial: CreatureState, joint: int) -> Corner:
    return corner_at(trial, -1 - joint)


def scratch_rows(joints: int) -> int:
    return _CORNER * joints


def state_names(joints: int, muscles: int) -> tuple[str, ...]:
    of_joints = [f"{name}_{at + 1}" for at in range(joints) for name in JointState.names]
    return *CreatureState.names, *of_joints, *(f"activation_{at + 1}" for at in range(muscles))
