import pytest

from neurolab.analysis.probe import Sweep
from neurolab.lab.probing.ranges import usual_sweeps


def test_a_replayed_point_has_the_episodes_that_were_scored(lab, driver):
    driver.open("lander-champion")
    probed, usual = lab.playback.agent, usual_sweeps(lab.playback.replay)
    lab.prober.probe([Sweep.of(s.quantity, s.values[0], s.values[-1], 3) for s in usual])
    driver.until(lambda: lab.prober.result)
    lab.prober.replay_nearest((8, 17))
    driver.until(lab.playback.outcomes)
    replayed = lab.playback.outcomes().fitness.mean(dtype=float)
    assert replayed == pytest.approx(lab.prober.result.scores["fitness"][7], rel=1e-5)
    lab.prober.leave_point()
    assert lab.playback.agent.identity == probed.identity
