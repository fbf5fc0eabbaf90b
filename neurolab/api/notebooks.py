"""Results and replays in a notebook: the player of exported pages, and a replay's table."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab.brains.base import NO_GENE, Element
from neurolab.core.data_frames import frame_of_columns
from neurolab.core.errors import NeurolabError
from neurolab.core.measures import measure_keys
from neurolab.core.trajectory import Axis, Trajectory
from neurolab.engine.channels import neuron_states
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.history import History
from neurolab.engine.replay import Agent
from neurolab.files.preset import Preset
from neurolab.worlds.capabilities import Supervised
from neurolab.worlds.gym.given import given_env

if TYPE_CHECKING:
    from pandas import DataFrame

_HEIGHT, _TIMELINE_HEIGHT = 540, 110  # pixels


def notebook_html(
    preset: Preset, history: History | None = None, episode: int = 0, seed: int = 0
) -> str | None:
    """Return a frame with a player in it, or None so that the notebook falls back to plain text.

    The frame's sandbox keeps the page and the notebook apart. Lesions are left out, for speed.
    """
    # These are imported here, since no command needs them.
    from neurolab.figures.web.page import Page
    from neurolab.figures.web.parts import escaped
    from neurolab.figures.web.run_page import RunPlayer

    if preset.experiment.why_not_runnable:
        return None
    try:
        evaluator = evaluator_for(preset.experiment)
        episodes = evaluator.test_episodes(episode + 1, seed)
        agent = Agent(preset.title, evaluator, preset.genome(), episodes, episode, held=preset.held)
        page = Page("", [RunPlayer(agent, history, has_lesions=False)]).html()
    except NeurolabError:
        return None
    return (
        f'<iframe sandbox="allow-scripts" title="{escaped(preset.title)}" srcdoc="{escaped(page)}"'
        f' style="width: 100%; height: {_HEIGHT + _TIMELINE_HEIGHT * bool(history)}px; border: 0">'
        "</iframe>"
    )


@dataclass(frozen=True, eq=False, repr=False)
class PlayableTrajectory(Trajectory):
    """A trajectory that knows which episode it is, so that a notebook can play it."""

    _origin: tuple[Preset, int, int] | None = None  # with the episode's number and seed
    _can_replay: bool = True  # not if it was played in an environment object

    @classmethod
    def of(
        cls, trajectory: Trajectory, preset: Preset, episode: int, seed: int
    ) -> "PlayableTrajectory":
        return cls(
            **vars(trajectory), _origin=(preset, episode, seed), _can_replay=given_env() is None
        )

    def to_frame(self) -> "DataFrame":
        """Return a pandas DataFrame with a row for each frame.

        Its columns are the time, each part of the world's state, and then such as "sensor vy",
        "neuron n4" and "actuator main". A brain that learns also has such as "weight vy → main",
        if its weights were recorded in every frame. Your own brain has such as "fatigue of n4".
        """
        if self._origin is None:
            raise NeurolabError("only a trajectory that `replay` returned knows its columns' names")
        experiment = self._origin[0].experiment
        ports, axis = experiment.world.ports, experiment.world.timeline(self)
        if Supervised.of(experiment.world):  # its own axis runs along the rows of its table
            axis = Axis("step", "", np.arange(len(self)))
        neurons = experiment.network.wiring.neurons
        groups = (
            ("sensor", ports.sensors, self.senses),
            ("neuron", neurons, self.activity),
            ("actuator", ports.actuators, self.actions),
            *((f"{name} of", neurons, values) for name, values in neuron_states(self).items()),
        )
        signals = {
            f"{group} {name}": values[:, index]
            for group, names, values in groups
            for index, name in enumerate(names)
        }
        weights = self.channels.get("weights")
        if weights and len(weights.frames) == len(self):  # or the table could take gigabytes
            wiring = experiment.network.wiring
            names = wiring.names(ports.sensors)
            for place in np.argwhere(wiring.weights != NO_GENE):
                name = names[Element("gene", int(wiring.weights[*place]))]
                signals[f"weight {name}"] = weights.values[:, *place]
        keys = measure_keys(self.state_names, {axis.name, *signals})
        states = dict(zip(keys, self.states.T, strict=False))  # further rows hold the seed
        # A name that begins with a space is the engine's own, and is no part of a user's world.
        states = {name: values for name, values in states.items() if not name.startswith(" ")}
        return frame_of_columns({axis.name: axis.values.round(12)} | states | signals)

    def _repr_html_(self) -> str | None:
        if self._origin is None or not self._can_replay:
            return None
        preset, episode, seed = self._origin
        return notebook_html(preset, None, episode, seed)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the numbers alone, as a plain trajectory."""
        return Trajectory, tuple(getattr(self, each.name) for each in fields(Trajectory))
