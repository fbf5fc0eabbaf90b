"""The open run's behaviour: where its search has been, and its map or its front."""

import time
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.elite_map import EliteMap, Grid
from neurolab.core.errors import CancelledError, NeurolabError
from neurolab.core.front import Front
from neurolab.engine.exploration import Exploration, first_comparable
from neurolab.engine.front_testing import FrontScores, assess_front
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Agent
from neurolab.figures.behaviour import Explored, explored
from neurolab.lab.jobs import BackgroundValue
from neurolab.lab.part import LabPart
from neurolab.lab.playback import Playback
from neurolab.lab.run_control import RunControl
from neurolab.lab.shown_individual import ShownIndividual
from neurolab.optimizers.views import Picture, ViewType

_SECONDS = 0.2  # of recomputing, before the pictures are drawn again


@dataclass(frozen=True, eq=False)
class Pictures:
    """Plots of the behaviours that the run's search had found by one generation.

    There is one plot for the run's own search, and one for any search that it is compared with.
    """

    generation: int
    searches: list[Explored]
    problem: str = ""  # why the pictures end before the wanted generation


@dataclass(frozen=True, eq=False)
class ShownView(Generic[ViewType]):
    """A search algorithm's map of elites, its front, or its own charts, at one generation.

    `view` is None if the algorithm does not provide that kind of view.
    """

    generation: int
    view: ViewType | None
    problem: str = ""


@dataclass(frozen=True, eq=False)
class _Choice:
    """The cell of a map, or the point of a front, that the user clicked, and its brain."""

    agent: Agent
    among: Grid | Front
    index: int  # of the cell or the point
    selected: int | None  # the past generation that was on show


class Explorer(LabPart):
    """Computes plots of the run's search: behaviours found, map or front, and its own charts.

    Each is computed in the background, and only when a panel asks for it.
    """

    def __init__(self, run: RunControl, selection: ShownIndividual, playback: Playback) -> None:
        self._run, self._selection, self._playback = run, selection, playback
        self._pictures: BackgroundValue[Pictures] = BackgroundValue("explored")
        self._views: dict[type, BackgroundValue[ShownView[Any]]] = {
            EliteMap: BackgroundValue("map"),
            Front: BackgroundValue("front"),
            Picture: BackgroundValue("picture"),
        }
        self._point_test: BackgroundValue[FrontScores] = BackgroundValue("point")
        self._past: PastGenerations | None = None
        self._exploration: Exploration | None = None
        self._explored_of: tuple[object, ...] = ()
        self._traced = 0  # the generation of the latest pictures
        self._chosen: _Choice | None = None

    @property
    def selected(self) -> int | None:
        """The past generation on show. It stays selected while a brain of its view is played."""
        playing = self._playing
        return playing.selected if playing else self._selection.selected

    def chosen_cell(self, grid: Grid) -> int | None:
        """Return the cell of the MAP-Elites map whose brain is displayed, or None if there is none.

        An edited copy of the cell's brain counts too.
        """
        playing = self._playing
        if playing and isinstance(playing.among, Grid) and grid.has_cells_of(playing.among):
            return playing.index
        return None

    def chosen_point(self, front: Front) -> int | None:
        """Return the index on this front of the brain that was clicked, while it is on show.

        Return None if it has been edited, has left the front, or has been scored anew since.
        """
        playing, shown = self._playing, self._playback.agent
        if not (playing and shown and isinstance(playing.among, Front)) or shown.edits:
            return None
        if front.objectives != playing.among.objectives:
            return None
        found = np.flatnonzero((front.points == playing.among.points[playing.index]).all(1))
        is_same = len(found) and np.array_equal(front.genomes[found[0]], playing.agent.genes)
        return int(found[0]) if is_same else None

    def chosen_point_test(self) -> FrontScores | None:
        """Return the test scores of the front's brain that was clicked, once they are ready."""
        playing = self._playing
        if not (playing and isinstance(playing.among, Front)):
            return None
        if (evaluator := playing.agent.evaluator).why_not_runnable:
            return None
        work = partial(assess_front, evaluator, playing.among, only=playing.index)
        return self._point_test.get((playing,), work)

    def pictures(self) -> Pictures | None:
        history, number = self._run.history, self._generation
        if history is None or not number:
            return None
        source = history, first_comparable(history, number)
        if self._exploration is None or source != self._explored_of:
            self._exploration, self._explored_of = Exploration(*source), source
        exploration = self._exploration
        work = partial(_trace, exploration, number)
        found = self._pictures.follow((exploration,), (number, self._traced), work)
        self._traced = found.generation if found else 0
        return found

    def view(self, wanted: type[ViewType]) -> ShownView[ViewType] | None:
        """Return the search's map, its front or its own charts, for the selected generation.

        `wanted` is `EliteMap`, `Front` or `Picture`. Return None until the result is ready.
        """
        history, number = self._run.history, self._generation
        if history is None or not number:
            return None
        if self._past is None or self._past.history is not history:
            self._past, self._chosen = PastGenerations(history), None
        work = partial(_recall, wanted, self._past, self.selected)
        return self._views[wanted].follow((self._past,), number, work)

    def play_cell(self, shown: ShownView[EliteMap], x: float, y: float) -> None:
        """Play the elite in the map's cell at (x, y), unless that cell is empty."""
        assert self._past and shown.view
        cell = int(shown.view.grid.cells_of(np.array([(x, y)]))[0])
        if cell in shown.view.filled:
            agent = self._past.elite(shown.generation, shown.view, cell)
            self._play(_Choice(agent, shown.view.grid, cell, self.selected), shown.generation)

    def play_point(self, shown: ShownView[Front], index: int) -> None:
        """Play one brain of a front, in the training episodes that gave it its point."""
        assert self._past and shown.view
        agent = self._past.front_brain(shown.generation, shown.view, index)
        self._play(_Choice(agent, shown.view, index, self.selected), shown.generation)

    def close(self) -> None:
        self._pictures.close()
        for view in self._views.values():
            view.close()
        self._point_test.close()

    def _play(self, choice: _Choice, generation: int) -> None:
        self._chosen = choice
        self._selection.show_found_brain(choice.agent, generation)

    @property
    def _playing(self) -> _Choice | None:
        shown, chosen = self._playback.agent, self._chosen
        if chosen and shown and (shown.unedited or shown).genes is chosen.agent.genes:
            return chosen
        return None

    @property
    def _generation(self) -> int:
        history, done = self._run.history, self._run.generations_done
        return history.last_evolved(min(self.selected or done, done)) if history and done else 0


def _trace(exploration: Exploration, number: int, cancel: Cancel) -> Pictures:
    deadline, problem = time.monotonic() + _SECONDS, ""
    try:
        while exploration.last < number:
            exploration.extend(cancel)
            if time.monotonic() > deadline:
                break
    except CancelledError:
        raise
    except NeurolabError as error:
        problem = str(error)
    last = min(number, exploration.last)
    return Pictures(last, explored(exploration, last) if last >= exploration.first else [], problem)


def _recall(
    wanted: type[ViewType], past: PastGenerations, selected: int | None, cancel: Cancel
) -> ShownView[ViewType]:
    if selected is None:  # a run that is going on would leave any one number behind
        past = PastGenerations(past.history.snapshot())
    history = past.history
    number = history.last_evolved(min(selected or len(history), len(history)))
    try:
        return ShownView(number, past.view_after(wanted, number, cancel))
    except CancelledError:
        raise
    except NeurolabError as error:
        return ShownView(number, None, str(error))
