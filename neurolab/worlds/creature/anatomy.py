"""The look of any creature: flesh on its bones, muscles that swell, and a face.

None of this is physics. Only a creature's joints have mass, and only they meet the ground.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from neurolab.core.outlines import as_complex, as_points, capsules, circles
from neurolab.core.shapes import Disc, Ink, Line, Polygon, Shape, mixed, series
from neurolab.worlds.creature.body import STRENGTHS, Body, lengths

SKIN = series(6)
PULLING, PUSHING = "flame", "accent"
_WHITE, _PUPIL = "#ffffff", "#161a21"  # an eye is the same in every theme
_LONGEST_LOOP = 6  # bones; a longer ring is left hollow
_HUB_BONES = 4  # a joint in the middle of a body, with this many bones, is where the face goes
_ALONG = np.r_[np.linspace(0, 1, 7), np.linspace(1, 0, 7)[1:-1]]
_BELLY = 4 * _ALONG * (1 - _ALONG) * np.where(np.arange(len(_ALONG)) < 7, 1, -1)
# A face's parts, from the middle of a head of radius 1 that looks to the right.
_EYE = 0.28 + 0.24j
_SMILE = np.array([0.1 - 0.36j, 0.36 - 0.47j, 0.62 - 0.44j, 0.82 - 0.32j])


@dataclass(frozen=True, eq=False)
class Anatomy:
    """What is worked out once for a body, in order to draw it in any pose."""

    bones: np.ndarray  # (bones, 2), of joints
    radii: np.ndarray  # of the flesh at each joint
    # (patches, corners, joints): the weights that give each corner of a patch of skin
    patches: np.ndarray
    head: int  # a joint
    neck: int  # a joint beside it, with which the face turns
    head_radius: float

    def limbs(self, points: np.ndarray) -> np.ndarray:
        """Return each bone's outline, given the joints' `points` as (..., joints, 2)."""
        return capsules(points[..., self.bones, :], self.radii[self.bones])

    def skin(self, points: np.ndarray) -> np.ndarray:
        """Return each patch's outline, given the joints' `points` as (..., joints, 2)."""
        return self.patches @ points[..., None, :, :]


@lru_cache(64)
def anatomy_of(body: Body) -> Anatomy:
    """Work out the anatomy of a body that has at least one joint. It may be unfinished."""
    bones = np.array(body.bones, int).reshape(-1, 2)
    neighbours: list[set[int]] = [set() for _ in body.joints]
    for first, second in body.bones:
        neighbours[first].add(second)
        neighbours[second].add(first)
    typical = float(np.median(lengths(body.points[bones]))) if len(bones) else 0.4
    girth = min(max(0.105 * typical, 0.028), 0.075)
    counts = np.array([len(each) for each in neighbours])
    radii = girth * (0.5 + 0.25 * counts.clip(1, 3)) * np.cbrt(abs(body.masses)).clip(0.7, 1.7)
    head = _head_of(body, counts)
    patches = _patches(body, neighbours)
    neck = min(neighbours[head], default=head)
    return Anatomy(bones, radii, patches, head, neck, max(2.9 * girth, 1.3 * radii[head]))


def body_shapes(
    body: Body,
    points: np.ndarray,
    activations: np.ndarray | None = None,
    touches: np.ndarray | None = None,
    skin: Ink = SKIN,
) -> list[Shape]:
    """Draw a body with its joints at `points`. A muscle swells and changes colour as it pulls."""
    if not body.joints:
        return []
    anatomy, points = anatomy_of(body), np.asarray(points, float)
    efforts = np.zeros(len(body.muscles)) if activations is None else activations
    shapes: list[Shape] = [
        Polygon(anatomy.skin(points), mixed("horizon", skin, 0.8)),
        Polygon(anatomy.limbs(points), skin),
        *_muscles(body, points, np.asarray(efforts, float)),
    ]
    fragile = [at for at, joint in enumerate(body.joints) if joint.fragile and at != anatomy.head]
    shapes.append(Polygon(circles(points[fragile], 0.5 * anatomy.radii[fragile]), "bad"))
    if touches is not None:
        down = np.flatnonzero(touches)
        shapes.append(Polygon(circles(points[down], 1.1 * anatomy.radii[down]), "good"))
    return shapes + _face(body, anatomy, points, skin)


def skeleton(body: Body) -> list[Shape]:
    """Draw the bones and joints of a body as it is drawn, so that they can be picked."""
    if not body.joints:
        return []
    radii = anatomy_of(body).radii
    shapes: list[Shape] = [Line(body.bone_ends(body.points), "body", 1.5, 0.7)]
    for joint, radius in zip(body.joints, radii.tolist(), strict=True):
        shapes.append(Disc(joint.x, joint.y, 0.6 * radius, "bad" if joint.fragile else "body"))
    return shapes


def silhouette(body: Body, points: np.ndarray, ink: Ink) -> list[Shape]:
    """Draw a body in one flat colour, without muscles or a face."""
    anatomy = anatomy_of(body)
    x, y = points[anatomy.head].tolist()
    return [
        Polygon(anatomy.skin(points), ink),
        Polygon(anatomy.limbs(points), ink),
        Disc(x, y, anatomy.head_radius, ink),
    ]


def _muscles(body: Body, points: np.ndarray, efforts: np.ndarray) -> list[Shape]:
    first, second = as_complex(body.muscle_ends(points)).T
    strengths = np.abs([muscle.strength for muscle in body.muscles])
    girths = 0.065 * np.sqrt(strengths / STRENGTHS[1]) * (1 + 0.4 * efforts)
    out = 1j * girths * np.exp(1j * np.angle(second - first))
    bellies = first[:, None] + (second - first)[:, None] * _ALONG + out[:, None] * _BELLY
    return [
        Polygon(belly, _ink_of(round(effort, 1)))
        for belly, effort in zip(as_points(bellies), efforts.clip(-1, 1).tolist(), strict=True)
    ]


@lru_cache(32)
def _ink_of(effort: float) -> Ink:
    return mixed("body", PULLING if effort >= 0 else PUSHING, abs(effort) ** 0.5)


def _face(body: Body, anatomy: Anatomy, points: np.ndarray, skin: Ink) -> list[Shape]:
    """Draw a head that turns with its neck. Its pupil always looks forwards."""
    ends, radius = [anatomy.head, anatomy.neck], anatomy.head_radius
    (head, neck), (drawn_head, drawn_neck) = as_complex([points[ends], body.points[ends]])
    turn = radius * np.exp(1j * np.angle((head - neck) * np.conj(drawn_head - drawn_neck)))
    eye = head + turn * _EYE
    shapes: list[Shape] = [
        Disc(head.real, head.imag, radius, skin),
        Disc(eye.real, eye.imag, 0.42 * radius, _WHITE),
        Disc(eye.real + 0.14 * radius, eye.imag, 0.22 * radius, _PUPIL),
        Line(as_points(head + turn * _SMILE), _PUPIL, 1.0, 0.8),
    ]
    if body.joints[anatomy.head].fragile:  # marked as a cheek, so that it does not hide the eye
        cheek = head + turn * (-0.35 - 0.25j)
        shapes.append(Disc(cheek.real, cheek.imag, 0.22 * radius, "bad"))
    return shapes


def _head_of(body: Body, bone_counts: np.ndarray) -> int:
    """Choose the joint for the face: a hub in the middle, or else one that is high and forward."""
    off_centre = np.hypot(*(body.points - body.points.mean(0)).T)
    hub = int(off_centre.argmin())
    if bone_counts[hub] >= _HUB_BONES and off_centre[hub] < 0.1 * body.size:
        return hub
    return int((body.points @ (1.0, 0.9)).argmax())


def _patches(body: Body, neighbours: list[set[int]]) -> np.ndarray:
    """Return the patches of skin: inside each small loop of bones, and under each muscle."""
    joint = np.eye(len(body.joints))
    loops = {frozenset(loop): loop for bone in body.bones if (loop := _loop(neighbours, *bone))}
    patches = [list(joint[loop]) for loop in loops.values()]
    for muscle in body.muscles:
        first, second = body.bones[muscle.first], body.bones[muscle.second]
        for shared in set(first) & set(second):
            patches.append([joint[shared], joint[list(first)].mean(0), joint[list(second)].mean(0)])
    corners = max(map(len, patches), default=3)
    padded = [patch + patch[-1:] * (corners - len(patch)) for patch in patches]
    return np.reshape(padded, (len(patches), corners, len(joint)))


def _loop(neighbours: list[set[int]], first: int, second: int) -> list[int]:
    """Return the joints of the shortest loop through a bone, or none if there is no short one."""
    paths, seen = [[first]], {first}
    for path in paths:
        for joint in sorted(neighbours[path[-1]] - seen):
            if joint == second:
                if len(path) > 1:
                    return [*path, joint]
            elif len(path) + 1 < _LONGEST_LOOP:
                seen.add(joint)
                paths.append([*path, joint])
    return []
