import numpy as np
import pytest

from neurolab.engine.simulator import Simulator
from tests import models


@pytest.mark.parametrize("time_constant", [1e-9, 1e-4, 0.02, 500.0])
def test_any_time_constant_is_stable_and_right(lander, time_constant):
    simulator = Simulator(lander)
    space = simulator.network.space
    (genes,) = space.sample(4, 1)
    genes[space.indices["time_constants"]] = time_constant
    (track,) = simulator.record(genes[None], simulator.test_episodes(1))
    model = models.Ctrnn(space.split(genes))
    np.testing.assert_allclose(
        track.activity, [model(senses) for senses in track.senses], atol=1e-5
    )
