"""The numbers that a lesson may quote, measured on the brain that a step ends with."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from neurolab.analysis.arms_race import ArmsRace, tournament_of_run
from neurolab.analysis.attractors import phase_portrait
from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.lineage import Lineage
from neurolab.analysis.settled_flight import fly_settled
from neurolab.analysis.timeline import follow_attractors
from neurolab.core.cancel import Cancel
from neurolab.core.front import HYPERVOLUME, Front
from neurolab.core.measures import with_measures
from neurolab.engine.evaluators.base import LENGTH
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import History
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Agent, Replay
from neurolab.figures.species import species_of
from neurolab.worlds.capabilities import Task

_OF_A_BRAIN = ("fitness", "steps", "hidden_neurons")
_OF_A_RUN = ("generations", "random_generations", "families", "diversity", "species")
_OF_A_TOURNAMENT = ("later_wins", "earlier_wins", "late_margin")
_OF_A_PORTRAIT = ("stable", "equilibria", "cycles")
_OF_A_TIMELINE = ("switches", "most_attractors")
_OF_A_FLIGHT = ("held_success",)


def reading_names(experiment: Experiment) -> list[str]:
    results = dict.fromkeys(experiment.world.result_names, 0.0)
    return [*_OF_A_BRAIN, *_with_measures(experiment, results), *_analysis_names(experiment)]


def _analysis_names(experiment: Experiment) -> list[str]:
    """Return the names of the numbers that a lesson may quote about a run or about dynamics."""
    of_dynamics = (*_OF_A_PORTRAIT, *_OF_A_TIMELINE, *_OF_A_FLIGHT)
    of_front = _front_readings(experiment, None)
    of_run = (*_OF_A_RUN, *of_front, *(_OF_A_TOURNAMENT if experiment.has_rivals else ()))
    return [*of_run, *(of_dynamics if Dynamics.exists_for(experiment) else ())]


def _front_readings(experiment: Experiment, front: Front | None) -> dict[str, float]:
    """Return a front's size and hypervolume, and the range of each objective along it."""
    if Front not in experiment.optimizer.view_types:
        return {}
    points = front.by_name(front.points) if front else []
    readings = {"front_size": len(points), HYPERVOLUME.name: front.hypervolume if front else np.nan}
    for name in (each.name for each in experiment.search_measures):
        values = [point[name] for point in points if name in point] or [np.nan]
        readings |= {f"front_least_{name}": min(values), f"front_most_{name}": max(values)}
    return readings


def take_readings(
    agent: Agent, history: History | None, wanted: Collection[str], cancel: Cancel
) -> dict[str, float]:
    """Measure the numbers that a lesson can quote.

    Scores are means over the test episodes. Readings of dynamics come from the first episode.
    """
    evaluator, episodes = agent.evaluator, agent.evaluator.test_episodes()
    scores = evaluator.score(agent.genes[None], episodes, cancel, agent.held)
    readings = _with_measures(agent.experiment, scores.results(0))
    readings |= {"fitness": float(scores.fitness[0]), "steps": float(scores.values[0, LENGTH])}
    stages = history.stages if history else []
    readings["generations"] = history.evolved if history else 0
    readings["random_generations"] = stages[1][0] - 1 if len(stages) > 1 else np.nan
    readings["diversity"] = history.statistics["diversity"][-1] if history else np.nan
    species = species_of(history) if history else None
    readings["species"] = species.members[:, 1].max() if species else np.nan
    wiring, actuators = agent.experiment.network.wiring, agent.experiment.world.ports.actuators
    readings["hidden_neurons"] = max(len(wiring.neurons) - len(wiring.sensory) - len(actuators), 0)
    if set(wanted) & set(_front_readings(agent.experiment, None)):
        front = PastGenerations(history).last_view(Front, cancel) if history else None
        readings |= _front_readings(agent.experiment, front)
    if agent.experiment.has_rivals and set(wanted) & set(_OF_A_TOURNAMENT):
        race = ArmsRace.of(tournament_of_run(history, None, cancel).scores) if history else None
        readings |= {name: getattr(race, name, np.nan) for name in _OF_A_TOURNAMENT}
    if "families" in wanted:
        last = Lineage.whole(history, cancel)[-1].founders if history else ()
        readings["families"] = len(np.unique(last))
    if (dynamics := Dynamics.of(agent)) is None:
        return readings
    trajectory = Replay.of(replace(agent, episodes=episodes, episode=0), cancel).trajectory
    if set(wanted) & set(_OF_A_PORTRAIT):
        portrait = phase_portrait(
            dynamics.frozen_at(trajectory.senses[0].astype(float)), cancel, thorough=True
        )
        kinds = [each.kind for each in portrait.equilibria]
        readings |= {
            "stable": kinds.count("stable"),
            "equilibria": len(kinds),
            "cycles": len(portrait.cycles),
        }
    if set(wanted) & set(_OF_A_TIMELINE):
        timeline = follow_attractors(dynamics, trajectory, cancel)
        readings |= {"switches": timeline.switches, "most_attractors": max(timeline.counts)}
    if set(wanted) & set(_OF_A_FLIGHT):
        readings["held_success"] = fly_settled(dynamics, cancel).settled.success
    return readings


def _with_measures(experiment: Experiment, results: dict[str, float]) -> dict[str, float]:
    """Return a world's episode results and the task's measures that are derived from them.

    Their names are kept distinct from those of the other numbers that a lesson may quote.
    """
    task = Task.of(experiment.world)
    measured = results | task.measured(results) if task else dict(results)
    measured.pop("fitness", None)  # a user's world lists it among its results
    return with_measures({}, measured, reserved=[*_OF_A_BRAIN, *_analysis_names(experiment)])
