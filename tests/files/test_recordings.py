"""The recordings on the welcome screen are true to the bundled champions."""

import numpy as np
import pytest

from neurolab.files.bundled import starters
from neurolab.files.library import load
from neurolab.files.recordings import PRECISION, read_recording
from scripts.record_champions import first_test_episode

_ADVICE = "Run scripts/record_champions.py"


@pytest.mark.parametrize("champion", [each.champion for each in starters()], ids=lambda p: p.stem)
def test_a_recording_is_the_champions_own_episode(champion):
    recording, played = read_recording(champion), first_test_episode(champion)
    stored = recording.trajectory
    assert recording.world.design_sha256 == load(champion).experiment.world.design_sha256
    for old, new in zip((stored, *stored.showcase), (played, *played.showcase), strict=True):
        assert (old.state_names, old.fitness) == (new.state_names, new.fitness), _ADVICE
        np.testing.assert_equal(old.results, new.results, _ADVICE)
        for name in ("states", "actions", "senses", "survey"):
            if (values := getattr(new, name)) is not None:
                np.testing.assert_allclose(getattr(old, name), values, 0, PRECISION, True, _ADVICE)
    assert recording.scene(0).shapes
    assert recording.scene(len(stored) - 1).shapes
