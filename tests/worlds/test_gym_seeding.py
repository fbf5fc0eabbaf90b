"""Keeping the state that a seed gives changes no episode."""

import gymnasium
import numpy as np
import pytest

import neurolab
from neurolab.worlds.gym import GymEnvironment


@pytest.mark.parametrize("name", ["CartPole-v1", "Pendulum-v1", "FrozenLake-v1", "Blackjack-v1"])
def test_a_seed_that_is_met_again_gives_the_episode_that_gymnasium_gives(name):
    world = neurolab.load(f"gymnasium:{name}").experiment.world
    reused, actions = world.environment(), np.linspace(0, 1, world.actuators)
    for seed in (5, 2**31 - 1, 5, 5):
        fresh, seen = GymEnvironment(gymnasium.make(name), world), []
        for each in (reused, fresh):
            each.reset(np.array([float(seed)]), np.empty(0))
            seen.append([list(each.sense())])
            while len(seen[-1]) < 10 and not each.step(actions):
                seen[-1].append(list(each.sense()))
        assert seen[0] == seen[1]
