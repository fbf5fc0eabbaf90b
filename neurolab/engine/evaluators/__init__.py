"""The two ways to score genomes and record episodes: by kernels, or by stepping Python objects."""

from collections.abc import Mapping

import numpy as np

from neurolab.brains.base import Network
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evaluators.compiled import CompiledEvaluator
from neurolab.engine.evaluators.stepped import SteppedEvaluator
from neurolab.engine.experiment import Experiment
from neurolab.worlds.environment import Environment


def evaluator_for(
    experiment: Experiment,
    threads: int = 1,
    network: Network | None = None,
    environment: Environment | None = None,
) -> Evaluator:
    """Return a compiled evaluator if the world allows one, or else a stepped evaluator.

    If given, `network` replaces the experiment's brain, and `environment` replaces the world's own.
    """
    is_compiled = experiment.world.is_compiled and not experiment.why_not_runnable
    if experiment.roster:  # few commands need these modules
        from neurolab.engine.evaluators.compiled_matches import CompiledMatches
        from neurolab.engine.evaluators.stepped_matches import SteppedMatches

        if is_compiled:
            return CompiledMatches(experiment, threads, network)
        return SteppedMatches(experiment, threads, network, environment)
    if is_compiled:
        return CompiledEvaluator(experiment, threads, network)
    return SteppedEvaluator(experiment, threads, network, environment)


def evaluator_under(evaluator: Evaluator, settings: Mapping[str, object]) -> Evaluator:
    """Return an evaluator for the same experiment with some settings changed, by key."""
    if not settings:
        return evaluator
    return evaluator_for(evaluator.experiment.changed(settings), evaluator.threads)


def pilot_evaluator(experiment: Experiment) -> Evaluator | None:
    """Return an evaluator for the world's scripted controller, if any. Its genomes are empty."""
    if (pilot := experiment.world.pilot) and not experiment.brain.why_not_runnable:
        return evaluator_for(experiment, network=Network.scripted(pilot, 0, np.zeros(1)))
    return None
