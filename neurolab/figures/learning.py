"""Charts of a brain that learns: its weights over an episode, and the rewards that it earns."""

from dataclasses import dataclass, replace

import numpy as np

from neurolab.brains.base import Element
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Line, Scene, Shape, series
from neurolab.core.thinning import extremes
from neurolab.core.trajectory import Channel
from neurolab.engine.replay import Replay
from neurolab.figures.axes import chart
from neurolab.files.tables.writer import Sheet
from neurolab.worlds.capabilities import Rewarded

DOES_NOT_LEARN = "this brain does not learn, so its weights never change. Choose a plastic brain."
MOST_LINES = 400
_MOST_NAMED = 8
_BINS = 300


@dataclass(frozen=True, eq=False)
class WeightHistory:
    """The weights of a brain's synapses over one episode.

    Attributes:
        places: The row and column of each synapse in the channel. Those that change most are first.
        spans: For each synapse, the distance from its lowest weight to its highest.
    """

    replay: Replay
    channel: Channel
    places: np.ndarray
    spans: np.ndarray

    @classmethod
    def of(cls, replay: Replay) -> "WeightHistory":
        if (channel := replay.trajectory.channels.get("weights")) is None:
            raise NeurolabError(DOES_NOT_LEARN)
        places = np.argwhere(channel.values.any(axis=0))
        spans = np.ptp(channel.values, axis=0)[*places.T]
        order = np.argsort(-spans, kind="stable")
        return cls(replay, channel, places[order], spans[order])

    def describe(self) -> str:
        count, changing = len(self.places), np.count_nonzero(self.spans)
        shown = f", and {MOST_LINES} are drawn" if count > MOST_LINES else ""
        return f"{changing:,} of {count:,} weights change{shown}"

    def scene(self, selection: Element | None = None) -> Scene:
        """Plot the weights against time, and name the synapses that change most.

        If a synapse, a neuron or a sensor is selected, only its own synapses are named.
        """
        chosen = self._synapses_of(selection)
        named = (chosen or np.flatnonzero(self.spans).tolist())[:_MOST_NAMED]
        others = [at for at in range(min(len(self.places), MOST_LINES)) if at not in named]
        shapes: list[Shape] = [Line(self._points(at), "faint", 1.0, 0.35) for at in others]
        for rank, at in enumerate(named):
            ink, width = ("text", 2.5) if len(chosen) == 1 else (series(rank), 1.6)
            shapes.append(Line(self._points(at), ink, width, name=self._name(at)))
        scene = _over_time(self.replay, shapes, "weight")
        _, bottom, _, top = scene.view
        for words, (ink, frames) in self._interventions().items():
            times = self.replay.axis.values[frames]
            shapes += [Line([(at, bottom), (at, top)], ink, 1.4, is_dashed=True) for at in times]
            scene = replace(scene, key=(*scene.key, ("┆", ink, words)))
        return replace(scene, shapes=shapes)

    def sheet(self) -> Sheet:
        """Tabulate every weight at each recorded frame, with what was earned since the last one."""
        frames, rewards = self.channel.frames, _rewards(self.replay)
        columns = {self.replay.axis.label: self.replay.axis.values[frames]}
        if rewards is not None:
            columns["reward"] = np.add.reduceat(rewards, np.r_[0, frames[:-1] + 1])
        order = np.lexsort(self.places.T[::-1]).tolist()
        weights = [self.channel.values[:, *self.places[at]] for at in order]
        return [*columns, *map(self._name, order)], zip(*columns.values(), *weights, strict=True)

    def _synapses_of(self, part: Element | None) -> list[int]:
        """Return the indices in `places` of a synapse, or of a neuron's or sensor's synapses."""
        if part is None:
            return []
        wiring = self.replay.agent.experiment.network.wiring
        genes = wiring.weights[*self.places.T]
        if part.kind == "gene":
            matches = genes == part.index
        elif part.kind == "sensor":
            matches = np.isin(genes, wiring.genes_of_sensor(part.index))
        else:
            matches = self.places[:, 0] == part.index
        return list(np.flatnonzero(matches).tolist())

    def _name(self, synapse: int) -> str:
        experiment = self.replay.agent.experiment
        wiring, (to, source) = experiment.network.wiring, self.places[synapse]
        sources = (*experiment.world.ports.sensors[: wiring.inputs.shape[1]], *wiring.labels)
        return f"{sources[source]} → {wiring.labels[to]}"

    def _points(self, synapse: int) -> np.ndarray:
        weights = self.channel.values[:, *self.places[synapse]]
        kept = extremes(weights, _BINS) if self.spans[synapse] else [0, -1]
        return np.c_[self.replay.axis.values[self.channel.frames[kept]], weights[kept]]

    def _interventions(self) -> dict[str, tuple[str, list[int]]]:
        """Return the ink and the frames of each kind of thing that the user did in the episode."""
        agent, length = self.replay.agent, len(self.replay.trajectory)
        frozen = agent.experiment.conditions.freeze_step(agent.experiment.world.ports)
        found = {}
        if poked := sorted({poke.frame for poke in agent.pokes if poke.frame < length}):
            found["you changed the world"] = "bad", poked
        if frozen is not None and frozen < length:
            found["learning is frozen"] = "accent", [frozen]
        return found


def reward_scene(replay: Replay) -> Scene | None:
    """Plot a stroke for each reward and punishment, or return None if the world gives none."""
    if (rewards := _rewards(replay)) is None:
        return None
    times = replay.axis.values
    shapes: list[Shape] = [Line([(times[0], 0), (times[-1], 0)], "faint", 1.0, 0.5)]
    strokes = np.stack([np.c_[times, np.zeros(len(times))], np.c_[times, rewards]], axis=1)
    for ink, is_of_kind in (("good", rewards > 0), ("bad", rewards < 0)):
        if is_of_kind.any():
            shapes.append(Line(strokes[is_of_kind], ink, 1.6))
    return _over_time(replay, shapes, "reward")


def _rewards(replay: Replay) -> np.ndarray | None:
    world = Rewarded.of(replay.agent.experiment.world)
    return world.rewards(replay.trajectory) if world else None


def _over_time(replay: Replay, shapes: list[Shape], quantity: str) -> Scene:
    axis = replay.axis
    span = float(axis.values[0]), float(axis.values[-1])
    return chart(shapes, (axis.label, quantity), span, is_whole_across=axis.is_whole)
