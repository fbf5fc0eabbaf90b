"""Landscapes of several brains: one neuron's output over a plane of two sensors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from neurolab.analysis.brain_dynamics import NO_DYNAMICS, Dynamics
from neurolab.analysis.fields import Landscape, landscape
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine.evolution import Evolution
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import History
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Agent, Replay
from neurolab.engine.rivalry import roster_of
from neurolab.engine.viewpoints import seen_by, why_not_seen_by
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.part import LabPart

COUNT = 6
Agents = Callable[[Cancel], Iterator[Agent]]


@dataclass(frozen=True, eq=False)
class Survey:
    """The neuron, the two sensors and the sensor ranges for which landscapes are computed.

    A landscape is a map of one neuron's steady output against two sensors. The other sensors are
    held at their mean over an episode.
    """

    sensors: tuple[int, int]
    neuron: int
    senses: np.ndarray
    ranges: np.ndarray
    names: tuple[str, str, str]  # of the two sensors and the neuron

    @classmethod
    def around(cls, replay: Replay, sensors: tuple[int, int], neuron: int) -> "Survey":
        if sensors[0] == sensors[1]:
            raise NeurolabError("a landscape needs two different sensors")
        senses, experiment = replay.trajectory.senses.astype(float), replay.agent.experiment
        low, high = senses[:, sensors].min(0), senses[:, sensors].max(0)
        margin, names = 0.15 * (high - low) + 0.1, experiment.world.ports.sensors
        labels = (names[sensors[0]], names[sensors[1]], experiment.network.wiring.neurons[neuron])
        return cls(sensors, neuron, senses.mean(0), np.c_[low - margin, high + margin], labels)

    def landscape_of(self, dynamics: Dynamics, cancel: Cancel) -> Landscape:
        return landscape(dynamics, self.senses, self.sensors, self.ranges, self.neuron, cancel)


class Landscapes(LabPart):
    """Maps one neuron's steady output against two sensors, for each of several brains.

    The maps are computed in the background, one brain after another.
    """

    reports_every_refusal = True

    def __init__(self) -> None:
        self.survey: Survey | None = None
        self.found: list[tuple[str, Landscape]] = []  # grows as the landscapes are computed
        self._work: BackgroundJob[None] = BackgroundJob("landscapes")

    @property
    def busy(self) -> bool:
        return self._work.busy

    def start(self, survey: Survey, agents: Agents) -> None:
        found: list[tuple[str, Landscape]] = []
        self.survey, self.found = survey, found

        def work(cancel: Cancel) -> None:
            for agent in agents(cancel):
                if (dynamics := Dynamics.of(agent)) is None:
                    raise NeurolabError(NO_DYNAMICS)
                if survey.neuron >= len(agent.experiment.network.wiring.neurons):
                    continue  # this brain has not grown that neuron
                found.append((agent.label, survey.landscape_of(dynamics, cancel)))

        self._work.start(work)

    def stop(self) -> None:
        self._work.cancel()

    def open(self) -> None:
        self.stop()
        self.survey, self.found = None, []

    def tick(self, seconds: float) -> None:
        self._work.take()

    def close(self) -> None:
        self._work.close()


def generations_of(history: History | None) -> Agents:
    """Return a function that yields the best brain of up to `COUNT` generations of a run.

    The generations are spaced geometrically, because most is learnt early.
    """
    if not history:
        raise NeurolabError(
            "there is no run yet: press Evolve, or draw other seeds' champions with Seeds"
        )
    numbers = np.unique(np.geomspace(1, len(history), COUNT).round().astype(int)).tolist()
    past = PastGenerations(history)
    return lambda cancel: (
        replace(past.agent(n, past.best(n, cancel)), label=f"Generation {n:,}") for n in numbers
    )


def as_name(agents: Agents, name: str | None) -> Agents:
    """Put in each champion's place that of the population called `name`, which was bred with it."""

    def contemporaries(cancel: Cancel) -> Iterator[Agent]:
        for agent in agents(cancel):
            tested = Agent.unseen(agent.label, agent.evaluator, agent.genes)
            number = roster_of(agent.experiment).agents.index(name or "")
            if not why_not_seen_by(tested, number):
                yield replace(seen_by(tested, number), label=agent.label)

    return contemporaries if name else agents


def seeds_of(experiment: Experiment) -> Agents:
    def champions(cancel: Cancel) -> Iterator[Agent]:
        for seed in range(1, COUNT + 1):
            evolution = Evolution.start(experiment.changed({"run.seed": seed}))
            evolution.run(experiment.run.generations, cancel)
            assert evolution.history.champion
            yield Agent.unseen(
                f"Seed {seed}", evolution.evaluator, evolution.history.champion.genes
            )

    return champions
