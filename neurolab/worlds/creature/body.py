"""A creature's body as plain data, and the checks of whether it can run.

Parts refer to each other by index, from 0. Files and messages count from 1.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

MAX_JOINTS, MAX_BONES, MAX_MUSCLES = 40, 80, 40
MAX_SIZE = 5.0  # m, across or up
SHORTEST_BONE, SHORTEST_MUSCLE = 0.1, 0.05  # m
MASSES = (0.5, 5.0)  # kg
STRENGTHS = (10.0, 500.0)  # N

PartKind = Literal["joint", "bone", "muscle", "body"]


class Joint(NamedTuple):
    """A point with mass, about which bones turn freely. Only joints meet the ground."""

    x: float  # m
    y: float
    mass: float = 1.0  # kg
    fragile: bool = False  # it must not touch the ground: that ends the trial


class Bone(NamedTuple):
    """A rigid link that holds two joints as far apart as they are drawn."""

    first: int
    second: int


class Muscle(NamedTuple):
    """An actuator that pulls the middles of two bones together, or pushes them apart."""

    first: int
    second: int
    strength: float = 200.0  # N, its greatest force


class Fault(NamedTuple):
    """A reason why a creature's body cannot be simulated, and the part to highlight for it."""

    text: str
    part: PartKind
    at: int = 0  # the part's index
    is_past_limit: bool = False  # there are too many parts


@dataclass(frozen=True)
class Body:
    """Joints, bones and muscles. It may be unfinished: it can run once it has no `faults`."""

    joints: tuple[Joint, ...] = ()
    bones: tuple[Bone, ...] = ()
    muscles: tuple[Muscle, ...] = ()

    def settings(self) -> dict[str, Any]:
        """Return the changes that give a creature world this body."""
        return {"joints": self.joints, "bones": self.bones, "muscles": self.muscles}

    @cached_property
    def points(self) -> np.ndarray:
        """The joints' positions as drawn, shaped (joints, 2)."""
        return np.array([joint[:2] for joint in self.joints], float).reshape(-1, 2)

    @cached_property
    def masses(self) -> np.ndarray:
        return np.array([joint.mass for joint in self.joints], float)

    @cached_property
    def centre(self) -> np.ndarray:
        """The centre of mass of the body as drawn."""
        moments = self.points.T * self.masses
        return np.array([math.fsum(each) for each in moments]) / math.fsum(self.masses)

    @property
    def size(self) -> float:
        """The body's width or height, whichever is greater."""
        return float(np.ptp(self.points, axis=0).max()) if self.joints else 0.0

    def bone_ends(self, points: np.ndarray) -> np.ndarray:
        """Return the bones' ends as (..., bones, 2 ends, 2), given `points` as (..., joints, 2)."""
        return points[..., np.array(self.bones, int).reshape(-1, 2), :]

    def muscle_ends(self, points: np.ndarray) -> np.ndarray:
        """Return the muscles' ends as (..., muscles, 2 ends, 2), given the joints' `points`."""
        bones = np.array([muscle[:2] for muscle in self.muscles], int).reshape(-1, 2)
        return self.bone_ends(points).mean(-2)[..., bones, :]

    @cached_property
    def faults(self) -> list[Fault]:
        """The faults that stop the body from running.

        Later checks run only if earlier ones pass.
        """
        return (
            list(self._surplus_parts())
            or list(self._missing_ends())
            or [*self._joint_faults(), *self._bone_faults(), *self._muscle_faults()]
        )

    def _surplus_parts(self) -> Iterator[Fault]:
        limits: dict[PartKind, int] = {
            "joint": MAX_JOINTS,
            "bone": MAX_BONES,
            "muscle": MAX_MUSCLES,
        }
        for part, most in limits.items():
            if (count := len(getattr(self, f"{part}s"))) > most:
                text = f"{part.capitalize()} {most + 1} is past the limit of {most} {part}s."
                yield Fault(f"{text} Delete {count - most:,}.", part, most, is_past_limit=True)

    def _missing_ends(self) -> Iterator[Fault]:
        for at, bone in enumerate(self.bones):
            for end in bone:
                if not 0 <= end < len(self.joints):
                    text = f"Bone {at + 1} ends at joint {end + 1}, and there is no such joint."
                    yield Fault(text, "bone", at)
        for at, muscle in enumerate(self.muscles):
            for end in (muscle.first, muscle.second):
                if not 0 <= end < len(self.bones):
                    text = f"Muscle {at + 1} ends at bone {end + 1}, and there is no such bone."
                    yield Fault(text, "muscle", at)

    def _joint_faults(self) -> Iterator[Fault]:
        if not self.joints:
            yield Fault("The body has no joints. Place some, and join them with bones.", "body")
            return
        pieces = self._pieces()
        largest = max(pieces, key=len)
        for piece in pieces:
            at = min(piece)
            if len(piece) == 1:
                text = f"Joint {at + 1} is loose. Join it to the body with a bone, or delete it."
                yield Fault(text, "joint", at)
            elif piece is not largest:
                text = f"Joint {at + 1} is on a loose piece. Join that to the rest with a bone."
                yield Fault(text, "joint", at)
        for at, joint in enumerate(self.joints):
            if not MASSES[0] <= joint.mass <= MASSES[1]:
                text = f"Joint {at + 1} has a mass of {joint.mass:g} kg."
                yield Fault(f"{text} It must be from {MASSES[0]:g} to {MASSES[1]:g}.", "joint", at)
            if joint.fragile and joint.y == self.points[:, 1].min():
                text = f"Joint {at + 1} must not touch the ground, but the body stands on it."
                yield Fault(text, "joint", at)
        if self.size > MAX_SIZE:
            at = int(abs(self.points - np.median(self.points, axis=0)).max(1).argmax())
            text = f"Joint {at + 1} makes the body {self.size:.3g} m across."
            yield Fault(f"{text} The limit is {MAX_SIZE:g} m.", "joint", at)

    def _pieces(self) -> list[set[int]]:
        """Return the connected sets of joints."""
        pieces = [{at} for at in range(len(self.joints))]
        for bone in self.bones:
            joined = [piece for piece in pieces if piece & set(bone)]
            pieces = [piece for piece in pieces if piece not in joined] + [set().union(*joined)]
        return sorted(pieces, key=min)

    def _bone_faults(self) -> Iterator[Fault]:
        pairs = [set(bone) for bone in self.bones]
        for at, length in enumerate(lengths(self.bone_ends(self.points))):
            if round(length, 6) < SHORTEST_BONE:
                found = f"is only {length:.2g} m long" if length else "has no length"
                text = f"Bone {at + 1} {found}. Move its joints at least {SHORTEST_BONE:g} m apart."
                yield Fault(text, "bone", at)
            elif (twin := pairs.index(pairs[at])) < at:
                text = f"Bone {at + 1} joins the same joints as bone {twin + 1}. Delete it."
                yield Fault(text, "bone", at)

    def _muscle_faults(self) -> Iterator[Fault]:
        if not self.muscles:
            yield Fault(
                "The body has no muscle, so it cannot move. Join two bones with one.", "body"
            )
        for at, length in enumerate(lengths(self.muscle_ends(self.points))):
            if round(length, 6) < SHORTEST_MUSCLE:
                text = (
                    f"Muscle {at + 1} is too short. It needs two bones whose middles are at least"
                )
                yield Fault(f"{text} {SHORTEST_MUSCLE:g} m apart.", "muscle", at)
            if not STRENGTHS[0] <= (strength := self.muscles[at].strength) <= STRENGTHS[1]:
                text = f"Muscle {at + 1} has a strength of {strength:g} N. It must be from"
                yield Fault(f"{text} {STRENGTHS[0]:g} to {STRENGTHS[1]:g}.", "muscle", at)


def lengths(ends: np.ndarray) -> np.ndarray:
    """Return the lengths of line segments that are shaped (..., 2 ends, 2).

    Unlike `hypot`, this gives the same bits on every machine.
    """
    way = ends[..., 1, :] - ends[..., 0, :]
    return np.sqrt(way[..., 0] * way[..., 0] + way[..., 1] * way[..., 1])


# A back with a head, on two legs with knees.
DEFAULT = Body(
    joints=(
        Joint(-0.5, 0.6, fragile=True),
        Joint(0.4, 0.6, fragile=True),
        Joint(0.7, 0.95, fragile=True),
        Joint(-0.25, 0.3),
        Joint(-0.6, 0.0),
        Joint(0.15, 0.3),
        Joint(0.5, 0.0),
    ),
    bones=(Bone(0, 1), Bone(1, 2), Bone(0, 2), Bone(0, 3), Bone(3, 4), Bone(1, 5), Bone(5, 6)),
    muscles=(Muscle(0, 3), Muscle(3, 4), Muscle(0, 5), Muscle(5, 6)),
)
