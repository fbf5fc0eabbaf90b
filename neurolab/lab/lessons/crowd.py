"""Showing a whole generation in the world, for a lesson that speaks of one."""

from dataclasses import replace

from neurolab.core.seeding import key_for
from neurolab.engine.generation import Generation
from neurolab.engine.replay import Agent

_LARGEST_CROWD = 100


def among_random_brains(agent: Agent) -> Agent:
    """Return a random brain with other random brains as its ghosts, up to a generation's size."""
    experiment = agent.experiment
    count = min(experiment.optimizer.generation_size, _LARGEST_CROWD)
    ghosts = experiment.network.space.sample(key_for(experiment.run.seed, "crowd"), count - 1)
    return replace(agent, label=f"{count} random brains", ghosts=ghosts)


def among_generation(agent: Agent, generation: Generation) -> Agent:
    """Return the agent with all but the best of a generation as its ghosts.

    A very large generation is sampled evenly, from best to worst.
    """
    others = generation.ranking.order[1:]
    stride = len(others) // _LARGEST_CROWD + 1
    return replace(agent, ghosts=generation.population.genomes[others[::stride]])
