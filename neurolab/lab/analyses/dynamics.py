"""The dynamics of the brain on show, computed in the background on request."""

from functools import partial

import numpy as np

from neurolab.analysis.attractors import PhasePortrait, phase_portrait, search_further
from neurolab.analysis.bifurcation import Bifurcations, bifurcations
from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.fields import Field, Plane
from neurolab.analysis.orbits import released_path
from neurolab.analysis.settled_flight import SettledFlight, fly_settled, why_not_held
from neurolab.analysis.timeline import Timeline, follow_attractors
from neurolab.brains.base import Element
from neurolab.core.trajectory import Trajectory
from neurolab.engine.replay import Replay
from neurolab.lab.jobs import BackgroundValue
from neurolab.lab.part import LabPart
from neurolab.lab.playback import Playback
from neurolab.worlds.capabilities import Task

OVERLAID_EPISODES = 24
_MOST_OVERLAID_BYTES = 50_000_000
_MOST_RELEASES = 24


class DynamicsAnalysis(LabPart):
    """Analyses the displayed brain as a dynamical system: attractors, basins and bifurcations.

    The work is done in the background. Each method returns at once, with its latest result or with
    None while it computes.
    """

    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self._states: BackgroundValue[np.ndarray] = BackgroundValue("states")
        self._portrait: BackgroundValue[PhasePortrait] = BackgroundValue("portrait")
        self._full_portrait: BackgroundValue[PhasePortrait | None] = BackgroundValue(
            "further attractors"
        )
        self._field: BackgroundValue[Field] = BackgroundValue("field")
        self._basins: BackgroundValue[np.ndarray] = BackgroundValue("basins")
        self._timeline: BackgroundValue[Timeline] = BackgroundValue("timeline")
        self._flight: BackgroundValue[SettledFlight] = BackgroundValue("flight")
        self._others: BackgroundValue[list[Trajectory]] = BackgroundValue("episodes")
        self._sketch: BackgroundValue[Bifurcations] = BackgroundValue("bifurcation sketch")
        self._diagram: BackgroundValue[Bifurcations | None] = BackgroundValue("bifurcations")
        self.chosen_senses: dict[str, float] = {}  # for a world that has no episode to give them
        self._made: tuple[Replay, Dynamics | None] | None = None
        self._releases: tuple[object, tuple[np.ndarray, ...]] = (None, ())

    @property
    def dynamics(self) -> Dynamics | None:
        """The shown brain as a dynamical system. The object changes only when the brain does.

        So a brain that learns has its inherited weights here, and not those at the cursor.
        """
        replay, made = self._playback.replay, self._made
        if replay and replay.agent.experiment.brain.why_not_runnable:
            self._made = None
        elif replay and (made is None or _brain(made[0]) != _brain(replay)):
            self._made = replay, Dynamics.of(replay.agent)
        return self._made[1] if self._made else None

    @property
    def senses(self) -> np.ndarray:
        assert self._playback.replay
        agent = self._playback.replay.agent
        if agent.evaluator.why_not_runnable:
            names = agent.experiment.world.ports.sensors
            return np.array([self.chosen_senses.get(name, 0.0) for name in names])
        return self._playback.replay.trajectory.senses[self._playback.cursor.frame].astype(float)

    @property
    def weights_note(self) -> str:
        """A sentence that says which weights are analysed, if the brain learns."""
        dynamics = self.dynamics
        learns = dynamics and dynamics.experiment.network.plasticity
        return "Weights are as at the time cursor." if learns else ""

    def state(self) -> np.ndarray | None:
        """Return the brain's state at the time cursor."""
        dynamics, replay = self.dynamics, self._playback.replay
        if not (dynamics and replay):
            return None
        states = self._states.get((replay,), lambda cancel: dynamics.states(replay.trajectory))
        return None if states is None else states[self._playback.cursor.frame]

    def portrait(self) -> PhasePortrait | None:
        """Return the phase portrait with the sensors frozen at their values at the cursor.

        While the cursor moves, the portrait may lag behind. Once the sensors stop changing, the
        search for attractors continues until it is as thorough as that of `analyze`.
        """
        dynamics, state = self.dynamics, self.state()
        if dynamics is None or state is None:
            return None
        senses, now = self.senses, self._at_cursor(dynamics)
        quick = self._portrait.follow(
            (dynamics,),
            self._frozen_key(senses),
            lambda cancel: phase_portrait(now.frozen_at(senses), cancel, state[None]),
            0.004,
        )
        if quick is None or self.are_senses_moving or self._portrait.busy:
            self._full_portrait.get((), lambda cancel: None)  # drops a search that is out of date
            return quick
        return self._full_portrait.get((quick,), partial(search_further, quick)) or quick

    @property
    def is_searching(self) -> bool:
        """Whether the background search for the phase portrait's attractors is still running."""
        return self._portrait.busy or self._full_portrait.busy

    def field(self, neurons: tuple[int, int]) -> Field | None:
        if (plane := self._plane(neurons)) is None:
            return None
        return self._field.follow(
            (self.dynamics, neurons),
            self._moment(plane),
            lambda cancel: Field.on(plane),
        )

    def basins(self, neurons: tuple[int, int]) -> np.ndarray | None:
        """Return the basins of attraction in two neurons' plane, once the portrait has settled."""
        plane, portrait = self._plane(neurons), self.portrait()
        if plane is None or portrait is None or self._portrait.busy:
            return None
        return self._basins.get(
            (portrait, neurons, self._moment(plane)), partial(plane.basins, portrait.stable)
        )

    def release(self, outputs: np.ndarray) -> None:
        """Add the path that the brain follows from these outputs, with the sensors frozen."""
        if dynamics := self.dynamics:
            system = self._at_cursor(dynamics).frozen_at(self.senses)
            path = system.outputs(released_path(system, system.states_for(outputs)))
            self._releases = (
                (dynamics, self._frozen_key(self.senses)),
                (*self.releases()[-_MOST_RELEASES:], path),
            )

    def releases(self) -> tuple[np.ndarray, ...]:
        """Return the neurons' outputs along each trajectory that was started with `release`.

        The trajectories are cleared when the brain or the sensors' values change.
        """
        released_in, paths = self._releases
        return paths if released_in == (self.dynamics, self._frozen_key(self.senses)) else ()

    def timeline(self) -> Timeline | None:
        dynamics, replay = self.dynamics, self._playback.replay
        if not (dynamics and replay):
            return None
        return self._timeline.get(
            (replay,), lambda cancel: follow_attractors(dynamics, replay.trajectory, cancel)
        )

    def settled_flight(self) -> SettledFlight | None:
        dynamics = self.dynamics
        if dynamics is None or Task.of(dynamics.experiment.world) is None:
            return None
        if dynamics.experiment.world.why_not_runnable or why_not_held(dynamics):
            return None
        return self._flight.get((dynamics,), lambda cancel: fly_settled(dynamics, cancel))

    def other_episodes(self) -> list[Trajectory] | None:
        replay = self._playback.replay
        if replay is None or not replay.agent.is_animated:
            return None
        agent = replay.agent
        numbers_a_step = replay.trajectory.activity.shape[1] + 40  # with the world's, roughly
        room = _MOST_OVERLAID_BYTES // (4 * numbers_a_step * agent.experiment.world.steps)
        episodes = agent.episodes.part(slice(min(max(room, 1), OVERLAID_EPISODES)))
        return self._others.get(
            (agent.genes, agent.held, agent.episodes),
            lambda cancel: agent.evaluator.record(agent.genes[None], episodes, cancel, agent.held),
        )

    def bifurcations(self, parameter: Element, low: float, high: float) -> Bifurcations | None:
        """Return the bifurcation diagram, or a sketch while it computes or the sensors change."""
        if (dynamics := self.dynamics) is None:
            return None
        senses = self.senses
        if parameter.kind == "sensor":
            # The diagram sweeps this sensor, so a change in its value needs no new diagram.
            senses[parameter.index] = 0
        sources = (dynamics, (parameter, low, high))
        work = partial(bifurcations, self._at_cursor(dynamics), senses, parameter, low, high)
        frozen = self._frozen_key(senses)
        sketch = self._sketch.follow(sources, frozen, partial(work, is_sketch=True))
        if self.are_senses_moving:
            self._diagram.get((), lambda cancel: None)  # drops a diagram that is out of date
            return sketch
        return self._diagram.get((*sources, frozen), work) or sketch

    @property
    def is_following_branches(self) -> bool:
        return self._diagram.busy

    @property
    def are_senses_moving(self) -> bool:
        agent = self._playback.agent
        has_task = agent and agent.is_animated and Task.of(agent.experiment.world)
        return bool(has_task) and self._playback.cursor.playing

    def close(self) -> None:
        for worker in vars(self).values():
            if isinstance(worker, BackgroundValue):
                worker.close()

    def _plane(self, neurons: tuple[int, int]) -> Plane | None:
        dynamics, state = self.dynamics, self.state()
        return (
            Plane(self._at_cursor(dynamics).frozen_at(self.senses), state, neurons)
            if dynamics and state is not None
            else None
        )

    def _moment(self, plane: Plane) -> bytes:
        others = b"" if plane.is_exact else plane.state.round(3).tobytes()
        return self._frozen_key(self.senses) + others

    def _at_cursor(self, dynamics: Dynamics) -> Dynamics:
        assert self._playback.replay
        return dynamics.in_frame(self._playback.replay.trajectory, self._playback.cursor.frame)

    def _frozen_key(self, senses: np.ndarray) -> bytes:
        """Return a key that changes with the sensors, and with any weights that are learned."""
        assert self._playback.replay
        weights = self._playback.replay.trajectory.channels.get("weights")
        learned = weights.at(self._playback.cursor.frame).tobytes() if weights else b""
        return senses.tobytes() + learned


def _brain(replay: Replay) -> tuple[object, ...]:
    agent = replay.agent
    return id(agent.genes), agent.held, agent.evaluator
