"""The Tournament panel, in which a run's champions all play each other."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from neurolab.analysis.arms_race import ArmsRace
from neurolab.core.rounding import rounded
from neurolab.core.shapes import Line, box
from neurolab.engine.experiment import Experiment
from neurolab.engine.lineups import opponents_in_words
from neurolab.engine.tournament import Tournament
from neurolab.figures.tournaments import tournament_scene
from neurolab.gui.panels.base import Panel
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.views.plots import Legend
from neurolab.gui.widgets.basic import Text, capitalised, padded, tooltip

Key = Qt.Key
_STEPS = {Key.Key_Up: (1, 0), Key.Key_Down: (-1, 0), Key.Key_Left: (0, -1), Key.Key_Right: (0, 1)}
_HINT = "Click a cell to watch that match."
_EXPLANATION = (
    "Each cell is the mean fitness of the champion at its left, against the opponent below it. An"
    " arms race is orange above the diagonal and blue below. A run that goes round in circles has"
    " stripes or checks."
)


class TournamentPanel(Panel):
    """Shows a cell for each pair of champions. A click, or an arrow key, plays their match."""

    title = "Tournament"
    about = "every champion against every other"
    export_kinds = ("tournament",)
    needs_episode = True

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return experiment.has_rivals

    def build(self) -> None:
        self.played: Tournament | None = None
        self.caption = Text(wrap=True, elastic=True)
        self.detail = Text(faint=True, wrap=True, elastic=True)
        self.plot, self.legend = PlotView(self.theme, self.title), Legend(self.theme)
        self.legend.setToolTip(tooltip(_EXPLANATION))
        self.caption.setToolTip(tooltip(_EXPLANATION))
        self.plot.clicked.connect(self._watch_clicked)
        self.setLayout(padded(self.caption, self.plot, self.legend, self.detail, grow=self.plot))

    def why_empty(self) -> str:
        if not self.suits(self.lab.document.experiment):
            return "A tournament needs a world with rivals, such as volleyball."
        if not self.lab.run.history:
            return "Evolve, and each generation's champion will play all the others here."
        return super().why_empty()

    def next_step(self) -> str:
        is_game = self.suits(self.lab.document.experiment)
        return super().next_step() if is_game else "Choose an Experiment"

    def refresh(self) -> None:
        tournament = self.lab.tournament
        self.played = played = tournament.latest()
        self.note = "Playing…" if tournament.busy else ""
        if self.is_stale("grid", played):
            scene = tournament_scene(played) if played else None
            self.plot.present(scene, "" if played else "The champions are playing…")
            self.legend.show_entries(scene.key if scene else ())
            self.caption.setText(ArmsRace.of(played.scores).describe() if played else "")
        cell = tournament.chosen_cell(played) if played else None
        if self.is_stale("cell", played, cell):
            self.plot.show_moving([_outline_of(*cell)] if cell else [])
            self.detail.setText(_describe(played, cell) if played else "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _STEPS or self.played is None:
            super().keyPressEvent(event)
            return
        row, column = self.lab.tournament.chosen_cell(self.played) or (0, 0)
        up, across = _STEPS[Key(event.key())]
        self._watch(row + up, column + across)

    def _watch_clicked(self, point: QPointF) -> None:
        x, y = self.plot.to_world(point)
        self._watch(round(y), round(x))

    def _watch(self, row: int, column: int) -> None:
        if self.played:
            last = len(self.played.scores) - 1
            cell = (min(max(each, 0), last) for each in (row, column))
            self.lab.attempt(self.lab.tournament.watch, self.played, *cell)


def _outline_of(row: int, column: int) -> Line:
    corners = box(column - 0.5, row - 0.5, column + 0.5, row + 0.5)
    return Line([*corners, corners[0]], "text", 2.0)


def _describe(played: Tournament, cell: tuple[int, int] | None) -> str:
    if cell is None:
        return _HINT
    who, whom = capitalised(played.labels[cell[0]]), opponents_in_words(played.columns[cell[1]])
    score = rounded(played.scores[cell])
    return f"{who} scores {score} against {whom}, as a mean of {played.episodes} matches."
