"""The Family tree, Founders and Spread panels, which chart a run's lineage."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QProgressBar, QWidget

from neurolab.analysis.family import Ancestor, GeneChange, has_parents, why_no_parents
from neurolab.brains.base import Element
from neurolab.core.shapes import Dots, Scene
from neurolab.figures import families
from neurolab.gui.panels.base import Panel
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.views.plots import Legend
from neurolab.gui.widgets.basic import Text, button, capitalised, padded, row
from neurolab.gui.widgets.tables import DataColumn, DataTable
from neurolab.lab.generations.ancestry import Traced

_FAR_BEHIND = 30  # generations; nearer to a live run than this, no progress is shown


class _TracedPanel(Panel):
    """A base for panels that chart the lineage while it is traced in the background."""

    def chart(self, traced: Traced) -> tuple[Scene, str]:
        """Return the panel's chart, and a one-sentence caption."""
        raise NotImplementedError

    def build(self) -> None:
        self._arrange()

    def why_empty(self) -> str:
        ancestry = self.lab.ancestry
        ancestry.watch()
        if not self.lab.run.has_begun:
            return "This fills in as a run goes on. Press Evolve."
        if ancestry.traced is None:
            return self._why_untraced()
        return ""

    def refresh(self) -> None:
        ancestry, run = self.lab.ancestry, self.lab.run
        traced, done = ancestry.traced, ancestry.generations_traced
        assert traced
        if self.is_stale("chart", traced, ancestry.problem):
            scene, words = self.chart(traced)
            self.plot.present(scene)
            self.legend.show_entries(scene.key)
            stop = f"Traced to generation {done:,} only: {ancestry.problem}"
            self.caption.setText(stop if ancestry.problem else words)
        is_behind = run.generations_done - done > (_FAR_BEHIND if run.running else 0)
        self.progress.setVisible(is_behind and not ancestry.problem)
        # limit the updates, because each one repaints the bar immediately
        if is_behind and self.is_due("progress", 0.25, always=True):
            self.progress.setMaximum(run.generations_done)
            self.progress.setValue(done)

    def _arrange(self, *below: QWidget) -> None:
        self.caption, self.legend = Text(wrap=True, elastic=True), Legend(self.theme)
        self.plot = PlotView(self.theme, self.title)
        self.plot.setMinimumHeight(90)
        self.progress = QProgressBar(format="Tracing generation %v of %m")
        self.progress.setAccessibleName("Generations traced")
        self.progress.hide()
        self.setLayout(
            padded(self.caption, self.plot, self.legend, self.progress, *below, grow=self.plot)
        )

    def _why_untraced(self) -> str:
        return capitalised(self.lab.ancestry.problem) or "Going through the generations…"

    def _why_no_family(self) -> str:
        traced, history = self.lab.ancestry.traced, self.lab.run.history
        if traced is None or history is None or len(traced.family.line) > 1:
            return ""
        number, champion = traced.family.line[-1].generation, self.lab.run.champion
        if champion and champion.generation > number and has_parents(history, number):
            return self._why_untraced()
        return why_no_parents(history, number)


class FamilyPanel(_TracedPanel):
    """Shows the champion's ancestors. A click plays one, and lists its changed genes."""

    title = "Family tree"
    about = "the champion's ancestors"
    export_kinds = ("family",)

    def build(self) -> None:
        self.detail = Text(wrap=True, elastic=True)
        self.older = button("◂", "The ancestor before", lambda: self._shift(-1))
        self.younger = button("▸", "The ancestor after", lambda: self._shift(1))
        self.older.setAccessibleName("Earlier ancestor")
        self.younger.setAccessibleName("Later ancestor")
        self.genes = DataTable("Genes that changed")
        self.genes.chosen.connect(self._select_gene)
        self._bar = QWidget()
        self._bar.setLayout(row(self.older, self.younger, self.detail, grow=self.detail, margin=0))
        self._arrange(self._bar, self.genes)
        self.plot.clicked.connect(self._choose_near)

    def why_empty(self) -> str:
        return super().why_empty() or self._why_no_family()

    def chart(self, traced: Traced) -> tuple[Scene, str]:
        line, champion = traced.family.line, self.lab.run.champion
        is_champion = champion and champion.generation == line[-1].generation
        whose = "The champion" if is_champion else f"The best of generation {line[-1].generation:,}"
        start = f"#{line[0].rank + 1} of generation {line[0].generation:,}"
        return traced.tree, f"{whose} descends from {start}."

    def refresh(self) -> None:
        super().refresh()
        chosen, changes = self.lab.ancestry.chosen, self.lab.ancestry.changes
        if self.is_stale("ancestor", chosen, changes is None):
            self.detail.setText(
                _describe(chosen, changes) if chosen else "Click an ancestor to play it."
            )
            self.genes.setVisible(bool(changes))
            self.genes.setFixedHeight(4 * (self.fontMetrics().height() + 6))
            self.genes.present(_columns(changes or []))
            ring = [Dots(self._places([chosen]), "text", 18.0, symbol="ring")] if chosen else []
            self.plot.show_moving(ring)

    @property
    def _births(self) -> list[Ancestor]:
        traced = self.lab.ancestry.traced
        return traced.family.births if traced else []

    def _places(self, ancestors: list[Ancestor]) -> np.ndarray:
        return families.places(ancestors, self.lab.document.experiment.task)

    def _choose_near(self, point: QPointF) -> None:
        if births := self._births:
            offsets = self.plot.to_pixels(self._places(births)) - (point.x(), point.y())
            distances = np.nan_to_num(np.hypot(*offsets.T), nan=np.inf)
            self.lab.ancestry.choose(births[distances.argmin()])

    def _shift(self, direction: int) -> None:
        chosen, births = self.lab.ancestry.chosen, self._births[::direction]
        beyond = [
            b for b in births if not chosen or (b.generation - chosen.generation) * direction > 0
        ]
        if beyond:
            self.lab.ancestry.choose(beyond[0])

    def _select_gene(self, record: int) -> None:
        if changes := self.lab.ancestry.changes:
            self.lab.playback.select(Element("gene", changes[record].gene))


class FoundersPanel(_TracedPanel):
    """Shows how much of each generation descends from each brain of the first generation."""

    title = "Founders"
    about = "whose family is taking over"
    export_kinds = ("family",)

    def why_empty(self) -> str:
        traced = self.lab.ancestry.traced
        has_families = traced is not None and traced.shares.founders
        return super().why_empty() or ("" if has_families else self._why_no_family())

    def chart(self, traced: Traced) -> tuple[Scene, str]:
        founders, takeover = traced.censuses[-1].founders, traced.shares.takeover
        if takeover:
            name = families.founder_name(founders[0])
            return (
                traced.founders,
                f"By generation {takeover:,}, founder {name}'s family is everyone.",
            )
        return traced.founders, f"{len(set(founders.tolist())):,} founders' families are left."


class SpreadPanel(_TracedPanel):
    """Shows the spread of fitness in each generation. A click selects that generation."""

    title = "Spread"
    about = "fitness, from worst to best"
    export_kinds = ("population",)

    def build(self) -> None:
        self._arrange()
        self.plot.clicked.connect(
            lambda point: self.lab.selection.select(round(self.plot.to_world(point)[0]))
        )

    def chart(self, traced: Traced) -> tuple[Scene, str]:
        return traced.spread, "From worst to best, with a sample of individuals."


def _describe(ancestor: Ancestor, changes: list[GeneChange] | None) -> str:
    name = f"#{ancestor.rank + 1} of generation {ancestor.generation:,}"
    if changes is None:
        return f"{name}…"
    if not changes:
        return f"{name}: no genes differ from a parent's."
    gain = f", {ancestor.gain:+.3g} on its better parent" if np.isfinite(ancestor.gain) else ""
    return f"{name}: {ancestor.mutations:,} mutated{gain}."


def _columns(changes: list[GeneChange]) -> list[DataColumn]:
    causes = ["mutation" if each.is_mutation else "other parent" for each in changes]
    return [
        DataColumn("Gene", np.arange(len(changes)), lambda at: changes[at].name),
        DataColumn("Was", np.array([each.before for each in changes])),
        DataColumn("Is", np.array([each.after for each in changes])),
        DataColumn("From", np.array(causes)),
    ]
