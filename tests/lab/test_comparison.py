import numpy as np

import neurolab


def test_two_pinned_brains_start_in_the_same_state(lab, driver, champion):
    young = neurolab.evolve("lander", generations=3).champion
    for side, preset in enumerate((champion, young)):
        lab.comparison.pin(side, preset.agent())
    driver.until(lab.comparison.replays)
    first, second = lab.comparison.replays()
    np.testing.assert_array_equal(first.trajectory.states[0], second.trajectory.states[0])
