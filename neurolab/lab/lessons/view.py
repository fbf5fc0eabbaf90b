"""A recorded view: what the lab had on show at one moment, so that a lesson can show it again."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from neurolab.brains.base import Element
from neurolab.core.errors import NeurolabError
from neurolab.core.trajectory import Poke
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Agent
from neurolab.engine.viewpoints import seen_by
from neurolab.files.preset import Preset
from neurolab.files.run.schema import Run
from neurolab.lab.lab import Lab
from neurolab.lab.part import PartState
from neurolab.lab.pins import Pin
from neurolab.lab.stored_brains import agent_from, preset_from, state_of_agent

# Each column has its share of the width, and its panels with their shares of the height.
Arrangement = tuple[tuple[float, tuple[tuple[float, str], ...]], ...]


@dataclass(frozen=True, eq=False)
class RecordedView:
    """The brain on show, its episode and its run. Holding one runs no code of its world.

    Attributes:
        brain: As `state_of_agent` gives it, with its edits and its cuts.
        is_selected: Whether the brain's generation was selected on the timeline.
        ranked: The brain whose lesions the Surgery panel had ranked, if any.
        pins, compared, timeline: What those parts of the lab store.
        compared_moment: The episode and the frame of the Compare panel, if it was on show.
        followed: The agent that the user chose to follow, in a world of several.
        controls: The choices that were made inside each panel, by the panel's title.
    """

    brain: PartState
    ghosts: np.ndarray
    episode: int
    pokes: tuple[tuple[int, str, float], ...]
    frame: int
    is_selected: bool
    part: tuple[Any, int] | None
    ranked: PartState | None
    pins: PartState
    compared: PartState
    compared_moment: tuple[int, int] | None
    timeline: PartState
    controls: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    arrangement: Arrangement = ()
    run: Run | None = None
    followed: int | None = None

    @classmethod
    def of(cls, lab: Lab, shows_ranking: bool = False) -> "RecordedView":
        """Record what the lab has on show. A run that is going is recorded as far as it is."""
        playback, comparison, run = lab.playback, lab.comparison, lab.run.contents
        if (agent := playback.agent) is None or playback.is_outdated:
            raise NeurolabError("no brain is on show yet")
        viewpoint = lab.selection.viewpoint
        followed = None if viewpoint.chosen is None else agent.watched
        if (home := viewpoint.home_of(agent)).episode == agent.episode:
            agent = replace(home, pokes=agent.pokes)  # it has the place in the run
        ranked = lab.editor.lesioned if shows_ranking and lab.editor.lesions else None
        part, is_compared = playback.selected_part, comparison.is_watched
        episode = comparison.clock.agent.episode if comparison.clock else 0
        return cls(
            brain=state_of_agent(agent),
            ghosts=agent.ghosts,
            episode=agent.episode,
            pokes=agent.pokes,
            frame=playback.cursor.frame,
            is_selected=lab.selection.selected == (agent.generation or 0),
            part=(part.kind, part.index) if part else None,
            ranked=state_of_agent(ranked) if ranked else None,
            pins=lab.pins.stored_state() if is_compared else {"pins": ()},
            compared=comparison.stored_state(),
            compared_moment=(episode, comparison.cursor.frame) if is_compared else None,
            timeline=lab.timeline.stored_state(),
            run=_copy_of(run) if run and lab.run.has_begun else None,
            followed=followed,
        )

    @property
    def state(self) -> PartState:
        """Everything but the run, in the form that a piece of work stores."""
        return {name: value for name, value in vars(self).items() if name != "run"}

    @property
    def experiments(self) -> list[Experiment]:
        found = [era.chosen for era in self.run.history.eras] if self.run else []
        _mapped(self.state, found.append)
        return found

    def with_experiments(self, change: Callable[[Experiment], Experiment]) -> "RecordedView":
        """Return a copy in which every experiment, also in the run, has gone through `change`."""
        run = self.run and _copy_of(self.run)
        if run:
            eras = run.history.eras
            run.history.eras = [era.under(change(era.chosen), era.stage) for era in eras]
        return RecordedView(**_mapped(self.state, change), run=run)

    def check(self, preset: Preset) -> None:
        """Raise unless a view that came from a file is safe for kernels, which check nothing."""
        with explaining_damage():
            pinned = [each["agent"] for each in self.pins["pins"]]
            for brain in filter(None, (self.brain, self.ranked, *pinned)):
                _check_brain(brain)
            for ghost in self.ghosts:
                _check_brain(self.brain | {"genes": ghost, "held": (), "unedited": None})
            numbers = (self.episode, self.frame, self.followed or 0, *(self.compared_moment or ()))
            if not all(type(number) is int and number >= 0 for number in numbers):
                raise ValueError
            for width, panels in self.arrangement:
                if not all(
                    0 < width <= 1 and 0 < height <= 1 and title.strip() for height, title in panels
                ):
                    raise ValueError
            if not all(isinstance(each, dict) for each in self.controls.values()):
                raise ValueError
        if self.run and not preset.experiment.can_follow(self.run.preset.experiment):
            raise NeurolabError("its run is not of this step's preset")

    def agent(self) -> Agent:
        """Return the brain in its episode. This compiles its world, if the user trusts that."""
        agent = self._stored_agent()
        return agent if self.followed is None else seen_by(agent, self.followed)

    def _stored_agent(self) -> Agent:
        with explaining_damage():
            agent = agent_from(self.brain, self._generations)
            pokes = tuple(Poke(int(at), str(name), float(value)) for at, name, value in self.pokes)
        episode = self.episode % max(len(agent.episodes), 1)
        return replace(agent, episode=episode, pokes=pokes, ghosts=self.ghosts)

    def compared_pins(self) -> list[Pin]:
        """Return the pins that the Compare panel showed, with no place in any run."""
        with explaining_damage():
            return [
                Pin(
                    each["letter"],
                    agent_from(each["agent"], 0),
                    each["given_name"] or each["default_name"],
                )
                for each in self.pins["pins"]
                if each["letter"] in self.compared["letters"]
            ]

    def open_in(self, lab: Lab, preset: Preset) -> None:
        """Open the view's settings and its run. `show_in` then does what needs kernels."""
        lab.open(preset)
        if self.run:
            run = _copy_of(self.run)  # the user may evolve it further
            lab.run.open_run(run)
            lab.run.restore_state({"goal": run.history.goal})
            lab.consent.open(run.history)

    def show_in(self, lab: Lab) -> Iterator[None]:
        """Bring the view back, paused. Yield whenever the lab needs more frames."""
        playback, comparison = lab.playback, lab.comparison
        while playback.is_outdated:
            yield
        agent = self._stored_agent()
        with explaining_damage():
            lab.pins.restore_state(self.pins)
            comparison.restore_state(self.compared)
            lab.timeline.restore_state(self.timeline)
            ranked = self.ranked and agent_from(self.ranked, self._generations)
        if self.compared_moment:
            comparison.show_episode(self.compared_moment[0])
        if ranked and not ranked.evaluator.why_not_runnable:
            lab.selection.show_brain(ranked)
            lab.editor.test_lesions()
        lab.selection.show_brain(agent)
        if self.is_selected and agent.generation:
            lab.selection.select(agent.generation)
            playback.show(agent)
        if not agent.pokes:
            playback.show_episode(agent.episode)  # so that playing repeats this one
        if self.followed is not None:
            lab.selection.watch(self.followed)
        playback.cursor.playing = False
        while playback.busy:
            yield
        playback.cursor.seek(self.frame)
        playback.select(self._part_of(playback.agent or agent))
        if self.compared_moment:
            yield  # the Compare panel may have been waiting for a first replay
            while comparison.is_watched and comparison.chosen and not comparison.replays:
                yield
            comparison.cursor.seek(self.compared_moment[1])

    @property
    def _generations(self) -> int:
        return len(self.run.history) if self.run else 0

    def _part_of(self, agent: Agent) -> Element | None:
        experiment = agent.experiment
        parts = experiment.network.wiring.names(experiment.world.ports.sensors)
        return next((each for each in parts if (each.kind, each.index) == self.part), None)


@contextmanager
def explaining_damage() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, EOFError, RecursionError):
        raise NeurolabError("the recorded view is damaged") from None


def _copy_of(run: Run) -> Run:
    return replace(run, history=run.history.snapshot())


def _check_brain(state: PartState) -> None:
    brain = preset_from({**state, "title": "", "description": "", "origin": None})
    space = brain.experiment.network.space
    space.join(space.split(brain.genome()))
    if state["unedited"]:
        _check_brain(state["unedited"])


def _mapped(value: Any, change: Callable[[Experiment], Any]) -> Any:
    if isinstance(value, Experiment):
        return change(value)
    if isinstance(value, dict):
        return {key: _mapped(each, change) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return tuple(_mapped(each, change) for each in value)
    return value
