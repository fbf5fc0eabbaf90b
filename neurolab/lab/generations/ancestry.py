"""The open run's family tree, traced in the background a little at a time."""

import time
from dataclasses import dataclass
from functools import partial

from neurolab.analysis.family import Ancestor, Family, FounderShares, GeneChange, gene_changes
from neurolab.analysis.lineage import Census, Lineage
from neurolab.core.cancel import Cancel
from neurolab.core.errors import CancelledError, NeurolabError
from neurolab.core.shapes import Scene
from neurolab.engine.evolution import Evolution
from neurolab.engine.generation import Generation
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Agent
from neurolab.figures import families
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.part import LabPart
from neurolab.lab.playback import Playback
from neurolab.lab.run_control import RunControl
from neurolab.lab.shown_individual import ShownIndividual

# Seconds of tracing before the charts are drawn again: at first or during a run, and otherwise.
_SHORT_TURN, _LONG_TURN = 0.25, 1.0
_REST = 1.0  # seconds between turns, so that a run keeps most of the processor


@dataclass(frozen=True, eq=False)
class Traced:
    """The part of a run's family tree that has been worked out so far, with its charts."""

    censuses: list[Census]
    family: Family  # of the champion; until the tracing reaches it, of the latest best
    shares: FounderShares
    tree: Scene
    founders: Scene
    spread: Scene


class Ancestry(LabPart):
    """Traces the run's family tree, but only while a panel keeps calling `watch`."""

    traced: Traced | None
    problem: str  # why the tracing has stopped short
    chosen: Ancestor | None
    changes: list[GeneChange] | None  # the chosen ancestor's gene changes, once they are known
    _lineage: Lineage | None
    _past: PastGenerations | None
    _waited: float  # seconds since the tracer last finished

    def __init__(self, run: RunControl, selection: ShownIndividual, playback: Playback) -> None:
        self._run, self._selection, self._playback = run, selection, playback
        self._tracer: BackgroundJob[tuple[Traced | None, str]] = BackgroundJob("lineage")
        self._recall: BackgroundJob[tuple[Generation, list[GeneChange]]] = BackgroundJob("ancestor")
        self._is_watched = False
        self._begin(None)

    @property
    def generations_traced(self) -> int:
        return len(self.traced.censuses) if self.traced else 0

    def watch(self) -> None:
        self._is_watched = True

    def choose(self, ancestor: Ancestor) -> None:
        """Select an individual in the run's family tree, and start loading it in the background.

        Once it has loaded, its episode plays, and `changes` lists the genes in which it differs
        from its parent.
        """
        assert self._past
        self.chosen, self.changes = ancestor, None
        self._recall.start(partial(gene_changes, self._past, ancestor.generation, ancestor.rank))

    def tick(self, seconds: float) -> None:
        if self._run.evolution is not self._evolution:
            self._begin(self._run.evolution)
        if found := self._tracer.take():
            self.traced, self.problem = found
            self._waited = 0.0
        self._waited += seconds
        is_behind = self.generations_traced < self._run.generations_done and not self.problem
        is_due = self._waited >= _REST or not self._run.running or self.traced is None
        if self._lineage and self._is_watched and is_behind and is_due and not self._tracer.busy:
            turn = _SHORT_TURN if self._run.running or self.traced is None else _LONG_TURN
            self._tracer.start(partial(_trace, self._lineage, turn))
        self._is_watched = False
        if (recalled := self._recall.take()) and self.chosen:
            generation, self.changes = recalled
            self._selection.shown_generation = generation
            self._selection.show_brain(Agent.of_individual(generation, self.chosen.rank))
            self._playback.cursor.playing = True

    def close(self) -> None:
        self._tracer.close()
        self._recall.close()

    def _begin(self, evolution: Evolution | None) -> None:
        self._tracer.cancel()
        self._recall.cancel()
        self._evolution, self._waited = evolution, 0.0
        self._lineage = Lineage(evolution.history) if evolution else None
        self._past = PastGenerations(evolution.history) if evolution else None
        self.traced, self.problem = None, ""
        self.chosen = self.changes = None


def _trace(lineage: Lineage, seconds: float, cancel: Cancel) -> tuple[Traced | None, str]:
    history, problem = lineage.history, ""
    deadline = time.monotonic() + seconds
    try:
        lineage.extend(cancel)
        while len(lineage.censuses) < len(history) and time.monotonic() < deadline:
            lineage.extend(cancel)
    except CancelledError:
        raise
    except NeurolabError as error:
        problem = str(error)
    if not (censuses := list(lineage.censuses)) or history.champion is None:
        return None, problem
    family = Family.of(censuses, min(history.champion.generation, len(censuses)))
    shares, task = FounderShares.of(censuses), history.eras[-1].experiment.task
    tree, spread = families.tree(family, censuses, task), families.spread(censuses, task)
    return Traced(censuses, family, shares, tree, families.founders(shares), spread), problem
