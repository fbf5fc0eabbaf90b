"""The result of a run, as `evolve` and `resume` return it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab.api.notebooks import notebook_html
from neurolab.core.data_frames import frame_of_rows
from neurolab.core.elite_map import EliteMap
from neurolab.core.errors import NeurolabError
from neurolab.core.front import Front, brain_title
from neurolab.core.genes import genome_sha256
from neurolab.core.measures import with_measures
from neurolab.engine.assessment import Assessment
from neurolab.engine.front_testing import FrontScores
from neurolab.engine.history import History
from neurolab.engine.stopping import StopReason
from neurolab.files.preset import Preset
from neurolab.files.tables.writer import fitness_sheet, statistics_sheet
from neurolab.worlds.capabilities import Supervised

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False)
class Result:
    """The outcome of a run, as `evolve` and `resume` return it. A notebook shows it as a player.

    Attributes:
        champion: A preset with the genome that did best in validation.
        test: The champion's scores on unseen episodes: its `fitness`, its share of `success`,
            a dict of `measures`, and a `summary` in words.
        statistics: A record for each generation, with fields such as "best", "median" and
            "validation".
        seconds: The time spent evolving, with no start-up or compiling.
        fine_tune_steps: How many gradient steps were taken. Each has a record in `statistics` too.
        saving_failure: What went wrong with the run file, and where the run is instead.
        reached_target: Whether the run reached `target_fitness`, or solved its world.
        stopped_by: "target", "stagnation", "time" or "steps"; or else "generations" or
            "fine_tune_steps", if the run went to its planned end.
        evaluations: How many genomes were scored. A gradient step scores one.
        notice: A message from the search, such as that it reached a size limit.
        map: After MAP-Elites, each cell's `fitness` and `behaviour`, and its `coverage`.
        front: After NSGA-II, its `objectives`, each brain's scores in training as `points`, and
            the `hypervolume`.
        front_test: The same brains' `points` and `success` in test episodes.

    Example:
        result = neurolab.evolve("lander", generations=5)
        print(result.statistics["best"][-1], result.test.summary)
    """

    champion: Preset
    test: Assessment
    statistics: np.ndarray
    seconds: float
    fine_tune_steps: int
    saving_failure: str = ""
    reached_target: bool = False
    stopped_by: StopReason | None = None
    evaluations: int = 0
    notice: str = ""
    map: EliteMap | None = None
    history: History | None = field(default=None, repr=False)  # the run, for exports
    front: Front | None = None
    front_test: FrontScores | None = None

    def __repr__(self) -> str:
        generations = len(self.statistics) - self.fine_tune_steps
        return f"<Result {self.champion.title!r}: {generations:,} generations; {self.test.summary}>"

    def _repr_html_(self) -> str | None:
        return notebook_html(self.champion, self.history)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"history": None}  # a history cannot be pickled

    def to_frame(self) -> "DataFrame":
        """Return a pandas DataFrame of `statistics`, with a row for each generation."""
        sheet = fitness_sheet(self.history) if self.history else statistics_sheet(self.statistics)
        return frame_of_rows(*sheet)

    def elites(self) -> dict[tuple[int, int], Preset]:
        """Return the brain in each filled cell of a MAP-Elites run's grid, keyed by (column, row).

        Columns and rows count from 1, at the bottom left.

        Example:
            result = neurolab.evolve("lander-map", generations=5)
            for (column, row), brain in list(result.elites().items())[:3]:
                print(column, row, neurolab.replay(brain).results["touchdown_x"])
        """
        if self.map is None:
            raise NeurolabError("this run has no map. That needs optimizer.kind = map-elites.")
        brains, cells, columns = {}, self.map.filled, self.map.grid.columns
        for cell, genes in zip(cells.tolist(), self.map.genomes_of(cells), strict=True):
            column, row = cell % columns + 1, cell // columns + 1
            title = f"Cell {column}, {row} of the map"
            brains[column, row] = Preset(title, "", self.champion.experiment, genes)
        return brains

    def front_brains(self) -> list[Preset]:
        """Return the brains on an NSGA-II run's front, from the best in the first objective down.

        Example:
            result = neurolab.evolve("lander-front", generations=5, settings={"min_success": 0})
            thriftiest = result.front_brains()[0]
            print(result.front.points[0], neurolab.evaluate(thriftiest)["landed"])
        """
        if self.front is None:
            raise NeurolabError("this run has no front. That needs optimizer.kind = nsga2.")
        return [
            Preset(brain_title(index), "", self.champion.experiment, genes)
            for index, genes in enumerate(self.front.genomes)
        ]

    def figures(self) -> dict[str, Any]:
        """Return what `neurolab evolve --json` prints."""
        fit = Supervised.of(self.champion.experiment.world)
        ours = {
            "generations": len(self.statistics) - self.fine_tune_steps,
            "fine_tune_steps": self.fine_tune_steps,
            "evaluations": self.evaluations,
            "episodes": int(self.statistics["episodes"].sum()),
            "steps": int(self.statistics["steps"].sum()),
            "seconds": self.seconds,
            "stopped_by": self.stopped_by,
            "genome_sha256": genome_sha256(self.champion.genome()),
            **(fit.data_figures() if fit else {}),
            **(self.map.figures() if self.map else {}),
        }
        if self.front and self.front_test:
            ours |= self.front.figures() | self.front_test.figures(self.front)
        return with_measures(ours, self.test.figures())
