import numpy as np
import pytest

from neurolab.worlds.creature.anatomy import anatomy_of, body_shapes, silhouette, skeleton
from neurolab.worlds.creature.body import DEFAULT, Body, Bone, Joint, Muscle


def test_the_default_body_has_a_filled_trunk_and_its_face_in_front():
    anatomy = anatomy_of(DEFAULT)
    assert anatomy.head == 2
    patches = [set(map(tuple, patch)) for patch in anatomy.skin(DEFAULT.points).tolist()]
    assert set(map(tuple, DEFAULT.points[:3].tolist())) in patches


@pytest.mark.filterwarnings("error")
def test_any_tangle_can_be_drawn_even_with_loose_or_coinciding_parts():
    random = np.random.default_rng(0)
    for _ in range(60):
        joints, bones = random.integers(1, 9), random.integers(0, 12)
        body = Body(
            tuple(
                Joint(x, y, fragile=y > 1) for x, y in random.integers(3, size=(joints, 2)).tolist()
            ),
            tuple(Bone(*ends) for ends in random.integers(joints, size=(bones, 2)).tolist()),
            tuple(Muscle(*ends) for ends in random.integers(bones or 1, size=(bones // 2, 2))),
        )
        shapes = body_shapes(body, body.points, touches=np.ones(joints)) + skeleton(body)
        for shape in shapes + silhouette(body, body.points, "faint"):
            numbers = shape.points if hasattr(shape, "points") else (shape.x, shape.y, shape.radius)
            assert np.isfinite(numbers).all()
