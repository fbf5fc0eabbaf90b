"""A brain's scores as one or two numbers are varied, in the same test episodes at every point."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from neurolab.brains.base import NO_GENE, Element
from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.core.data_frames import frame_of_rows
from neurolab.core.errors import NeurolabError, located, suggestion
from neurolab.core.measures import FITNESS, Measure, measure_keys, with_measures
from neurolab.core.settings import Settings
from neurolab.engine.assessment import Assessment, assess
from neurolab.engine.conditions import LESION_TIMING
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.threads import default_threads
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Agent
from neurolab.worlds.capabilities import HasTrials

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_POINTS = 2_500
MAX_EPISODES_IN_ALL = 5_000_000
_MAP_SHARE = 10  # a map has many points, so by default each gets a tenth of a test's episodes
Section = Literal["world", "conditions", "start", "genome"]


@dataclass(frozen=True)
class Quantity:
    """A number that a parameter sweep can vary: a setting, an initial value or a weight."""

    section: Section
    name: str
    unit: str = ""
    is_whole: bool = False
    gene: int = -1  # the place in the genome of a weight, or of a gene of a neuron

    @property
    def key(self) -> str:
        return f"{self.section}.{self.name}"

    @property
    def label(self) -> str:
        if self.section == "genome":
            return f"weight {self.name}" if "→" in self.name else self.name
        words = self.name.replace("_", " ")
        return f"{words} at the start" if self.section == "start" else words

    @property
    def axis_label(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label


def quantities(experiment: Experiment) -> list[Quantity]:
    """Return the numeric settings and initial state variables that a parameter sweep can vary.

    If a setting and a state variable have the same name, the setting comes first.
    """

    def numbers_of(section: Section, settings: Settings) -> list[Quantity]:
        return [
            Quantity(section, each.name, each.unit, each.type is int)
            for each in settings.describe()
            if each.type in (int, float) and each.name != "episodes"  # of training alone
        ]

    world = experiment.world
    found = numbers_of("world", world)
    if world.ports.has_time:
        found += numbers_of("conditions", experiment.conditions)
        found += [Quantity("start", name) for name in world.changeable_state]
    return found


def weight_quantities(experiment: Experiment) -> list[Quantity]:
    """Return the weights and biases of a brain, each of which a parameter sweep can vary alone."""
    wiring = experiment.network.wiring
    names = wiring.names(experiment.world.ports.sensors)
    genes = [*wiring.connections.tolist(), *map(int, wiring.properties.get("bias", ()))]
    low, high = experiment.network.space.bounds(slice(None))
    is_free = np.broadcast_to(low < high, experiment.network.space.size)
    return [
        Quantity("genome", names[Element("gene", gene)], gene=gene)
        for gene in dict.fromkeys(genes)
        if gene != NO_GENE and is_free[gene]
    ]


@dataclass(frozen=True)
class Sweep:
    """One axis of a parameter sweep: the setting or state variable to vary, and its values."""

    quantity: Quantity
    values: tuple[float, ...]

    @classmethod
    def parse(cls, text: str, experiment: Experiment) -> "Sweep":
        """Read a sweep from text of the form NAME=LOW:HIGH:COUNT."""
        name, _, numbers = text.partition("=")
        try:
            low, high, count = map(float, numbers.split(":"))
        except ValueError:
            raise NeurolabError(
                f"vary: write NAME=LOW:HIGH:COUNT, such as sensor_noise=0:0.5:11, not {text!r:.60}"
            ) from None
        return cls.of(_quantity_called(name.strip(), experiment), low, high, count)

    @classmethod
    def of(cls, quantity: Quantity, low: float, high: float, count: float) -> "Sweep":
        name = quantity.name
        if not (1 <= count <= MAX_POINTS and count == int(count)):
            raise NeurolabError(
                f"{name}: a probe takes a whole number of points, from 1 to the limit of"
                f" {MAX_POINTS:,}, not {count:,.10g}"
            )
        if not (math.isfinite(high - low) and (low != high or count == 1)):
            raise NeurolabError(f"{name}: needs two different numbers, not {low:g} and {high:g}")
        spaced = np.linspace(low, high, int(count)).tolist()
        values = [round(each) if quantity.is_whole else float(f"{each:.12g}") for each in spaced]
        if len(set(values)) < count:
            raise NeurolabError(
                f"{name}: takes only {len(set(values)):,} values from {low:g} to {high:g}, not"
                f" {count:,.0f}"
            )
        return cls(quantity, tuple(values))


@dataclass(frozen=True, eq=False)
class Probe:
    """A parameter sweep: one brain, to be scored at each value of one or two varied quantities.

    A point is one combination of values. With two quantities, the second changes fastest.
    """

    agent: Agent
    sweeps: tuple[Sweep, ...]
    episodes: int  # at each point
    seed: int = 0

    @classmethod
    def of(
        cls, agent: Agent, sweeps: Sequence[Sweep], episodes: int | None = None, seed: int = 0
    ) -> "Probe":
        """Plan a parameter sweep of a brain, without playing any episode.

        Raise NeurolabError if it cannot be run, as when it is too large or would change the
        sensors.
        """
        experiment, keys = agent.experiment, [sweep.quantity.key for sweep in sweeps]
        if len(keys) not in (1, 2) or len(set(keys)) < len(keys):
            raise NeurolabError("a probe varies one quantity, or two different ones")
        usual = experiment.task.test_episodes
        episodes = episodes or (usual if len(sweeps) == 1 else max(usual // _MAP_SHARE, 1))
        points = math.prod(len(sweep.values) for sweep in sweeps)
        played = episodes
        if trials := HasTrials.of(experiment.world):  # every trial is played, however few are asked
            played = max(episodes, len(trials.trial_plan.test_numbers))
        if points > MAX_POINTS or points * played > MAX_EPISODES_IN_ALL:
            raise NeurolabError(
                f"this probe has {points:,} points of {played:,} episodes. The limit is"
                f" {MAX_POINTS:,} points, and {MAX_EPISODES_IN_ALL:,} episodes in all."
            )
        timing = [name for name in LESION_TIMING if f"conditions.{name}" in keys]
        if timing and not experiment.conditions.has_lesion:
            raise NeurolabError(
                f"{timing[0]}: there is no timed lesion to move. Make one in the Surgery panel, or"
                " set lesion_neurons, lesion_sensors or lesion_state."
            )
        for sweep in sweeps:
            for value in (sweep.values[0], sweep.values[-1]):
                _genes_for(agent, {sweep.quantity: value})
                varied = experiment.changed(_settings_for(experiment, {sweep.quantity: value}))
                if not varied.shares_genomes_with(experiment):
                    raise NeurolabError(
                        f"{sweep.quantity.name}: changes the sensors or actuators, so the brain"
                        " would not fit"
                    )
                varied.conditions.state_changes(experiment.world)
        return cls(agent, tuple(sweeps), episodes, seed)

    @property
    def points(self) -> list[tuple[float, ...]]:
        return list(product(*(sweep.values for sweep in self.sweeps)))

    @property
    def measures(self) -> dict[str, Measure]:
        """The fitness and the world's measures, by name. Any of them can be plotted."""
        return {each.name: each for each in (FITNESS, *self.agent.experiment.task.measures)}

    def measure(self, name: str | None = None) -> Measure:
        """Return the measure to plot for this sweep: the one named, or else the world's default."""
        task, measures = self.agent.experiment.task, self.measures
        if name is None:
            is_usual = self.sweeps[0].quantity.name in [
                text.partition("=")[0] for text in task.usual_probe
            ]
            choices = (task.usual_probe_measure if is_usual else "", task.success, FITNESS.name)
            name = next(each for each in choices if each in measures)
        if name not in measures:
            raise NeurolabError(f"there is no measure {name!r:.40}. {suggestion(name, measures)}")
        return measures[name]

    def describe(self, point: Sequence[float]) -> str:
        pairs = zip(self.sweeps, point, strict=True)
        return ", ".join(f"{sweep.quantity.label} {value:.4g}" for sweep, value in pairs)

    def agent_at(self, point: Sequence[float]) -> Agent:
        """Return the brain under the settings at one point of the sweep, in its test episodes."""
        agent, place = self.agent, self.describe(point)
        values = {sweep.quantity: value for sweep, value in zip(self.sweeps, point, strict=True)}
        settings = _settings_for(agent.experiment, values)
        evaluator = evaluator_for(agent.experiment.changed(settings), default_threads())
        varied_genes = {each.gene for each in values}
        return Agent(
            f"{agent.label}, with {place}",
            evaluator,
            _genes_for(agent, values),
            evaluator.test_episodes(self.episodes, self.seed),
            held=agent.held,
            cut={gene: old for gene, old in agent.cut.items() if gene not in varied_genes},
            is_unseen=True,
            own_settings={**agent.own_settings, **settings},
            is_placeholder=agent.is_placeholder,
        )

    def run(self, cancel: Cancel, progress: Progress = no_progress) -> "ProbeResult":
        points = self.points
        tests: list[Assessment] = []
        for point in points:
            progress(len(tests), len(points))
            with located(f"with {self.describe(point)}"):
                agent = self.agent_at(point)
                test = assess(
                    agent.evaluator, agent.genes, self.episodes, self.seed, cancel, agent.held
                )
            tests.append(test)
        progress(len(points), len(points))
        rows = [test.scores() | test.unreported for test in tests]
        scores = {
            name: np.array([row.get(name, np.nan) for row in rows], float) for name in rows[0]
        }
        repeated = sum(test.repeats is not None for test in tests)
        return ProbeResult(self, scores, max(test.episodes for test in tests), repeated)


@dataclass(frozen=True, eq=False)
class ProbeResult:
    """A brain's scores at each point of a probe, as `probe` returns them.

    Attributes:
        scores: (points,) for the fitness and for each measure, in the order of `values`.
        episodes: How many were played at each point.
        repeated_points: At how many points the episodes were not unseen, but repeated training's.

    Example:
        found = neurolab.probe("lander-champion", "wind=0:2:3", episodes=100)
        print(found.values, found.scores["landed"])
    """

    probe: Probe
    scores: dict[str, np.ndarray]
    episodes: int
    repeated_points: int = 0

    def __repr__(self) -> str:
        varied = " and ".join(sweep.quantity.key for sweep in self.probe.sweeps)
        return f"<ProbeResult: {', '.join(self.scores)} at {len(self.values):,} values of {varied}>"

    def to_frame(self) -> "DataFrame":
        """Return a pandas DataFrame with a row for each point: what was varied, and its scores."""
        return frame_of_rows(*self.sheet())

    def sheet(self) -> tuple[list[str], list[tuple[float, ...]]]:
        varied = [sweep.quantity.key for sweep in self.probe.sweeps]
        header = [*varied, *measure_keys(self.scores, varied)]
        rows = zip(
            self.probe.points, np.transpose(list(self.scores.values())).tolist(), strict=True
        )
        return header, [(*point, *scores) for point, scores in rows]

    @property
    def values(self) -> np.ndarray:
        """The varied values at each point, shaped (points,), or (points, 2) if two are varied."""
        points = np.array(self.probe.points)
        return points[:, 0] if len(self.probe.sweeps) == 1 else points

    @property
    def note(self) -> str:
        """A sentence that says which episodes each point is the mean of."""
        experiment = self.probe.agent.experiment
        name = experiment.task.episodes_name("test")
        scored = "One trial" if self.episodes == 1 else f"The same {self.episodes:,} {name}"
        lesion = experiment.conditions.describe_lesion()
        note = f"{scored} at each point" + (f", with {lesion}" if lesion else "")
        if not self.repeated_points or (self.episodes > 1 and not experiment.task.tests_are_unseen):
            return note  # in the second case, their name already says that they are for training
        is_everywhere = self.repeated_points == len(self.probe.points)
        where = "" if is_everywhere else f" at {self.repeated_points:,} of the points"
        return f"{note} (the test repeats training episodes{where})"

    def figures(self) -> dict[str, Any]:
        """Return the values that `neurolab probe --json` prints."""
        ours = {
            "varied": [sweep.quantity.key for sweep in self.probe.sweeps],
            "values": self.values.tolist(),
            "episodes": self.episodes,
            **({"repeated_points": self.repeated_points} if self.repeated_points else {}),
        }
        lists = {name: scores.tolist() for name, scores in self.scores.items()}
        return with_measures(ours, lists, reserved=("written",))


def _quantity_called(name: str, experiment: Experiment) -> Quantity:
    offered = quantities(experiment)
    for each in offered:
        if name in (each.name, each.key):
            return each
    if any(mark in name for mark in ("->", "→", " of ")):
        wiring, sensors = experiment.network.wiring, experiment.world.ports.sensors
        element = wiring.find(name.removeprefix("genome."), sensors)
        if element.kind == "gene" and np.less(*experiment.network.space.bounds(element.index)):
            return Quantity("genome", wiring.names(sensors)[element], gene=element.index)
        raise NeurolabError(f"{name}: is absent or fixed in this brain, so it cannot be varied")
    if (trials := HasTrials.of(experiment.world)) and name in trials.trial_plan.variables:
        raise NeurolabError(
            f"{name}: is a variable of the trials, so every test varies it already. `trials` gives"
            " the score at each of its values. For other values, list them in test_trials."
        )
    names = list(dict.fromkeys(each.name for each in offered))
    listed = ", ".join(names[:40]) + (", …" if len(names) > 40 else "")
    raise NeurolabError(
        f"there is no number called {name!r:.40} to vary. Choose from {listed}. A weight is"
        ' written as "FROM -> TO".'
    )


def _genes_for(agent: Agent, values: Mapping[Quantity, float]) -> np.ndarray:
    """Return the brain's genes with any varied ones set. As in Surgery, no tied gene follows."""
    genes = agent.genes.copy()
    for quantity, value in values.items():
        if quantity.section == "genome":
            low, high = agent.experiment.network.space.bounds(quantity.gene)
            # A bound such as 0.05 is kept as a float32, which may lie just inside it.
            if not low - 1e-7 * abs(low) <= value <= high + 1e-7 * abs(high):
                raise NeurolabError(
                    f"{quantity.name}: this brain allows {low:g} to {high:g}, not {value:g}"
                )
            genes[quantity.gene] = value
    return genes


def _settings_for(experiment: Experiment, values: Mapping[Quantity, float]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    starts = [experiment.conditions.start_state]
    for quantity, value in values.items():
        if quantity.section == "start":
            starts.append(f"{quantity.name} = {value!r}")
            changes["conditions.start_state"] = ", ".join(filter(None, starts))
        elif quantity.section != "genome":
            changes[quantity.key] = value
    return changes
