"""One brain's column of the Compare panel."""

import math
from typing import cast

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from neurolab.analysis.damage import Damage
from neurolab.analysis.weight_changes import WeightChange
from neurolab.brains.base import NO_GENE, Element
from neurolab.core.rounding import rounded
from neurolab.engine.replay import Replay
from neurolab.figures.shown_weights import learns
from neurolab.gui.style import styled
from neurolab.gui.theme import Theme
from neurolab.gui.views.heatmap import Heatmap
from neurolab.gui.views.scene_view import SceneView
from neurolab.gui.widgets.basic import Text, button, capitalised, column, row, tooltip
from neurolab.gui.widgets.fields import TextField
from neurolab.gui.widgets.pin_disc import draw_pin_disc
from neurolab.lab.analyses.compared_brains import ComparedBrain, UnseenScore
from neurolab.lab.analyses.comparison import Difference
from neurolab.lab.pins import LONGEST_NAME, Pin

_SHOW_TIP = "Click to put this brain on show in the other panels."
_LONGEST_NAME_KEPT = "Generation 000"  # a longer name is cut short before the score moves down


class LetterButton(QAbstractButton):
    """A pin's letter on a disc of its colour. A ring marks the brain on show."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self.ink, self.is_on_show = theme, "faint", False
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        side = round(1.5 * self.fontMetrics().height())
        return QSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        colour, box = self._theme.colour, QRectF(self.rect())
        rim = box.height() / 8
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.is_on_show or self.hasFocus():
                painter.setPen(QPen(colour("accent" if self.hasFocus() else self.ink), 1.2))
                painter.drawEllipse(box.adjusted(0.7, 0.7, -0.7, -0.7))
            painter.setPen(Qt.PenStyle.NoPen)
            box.adjust(rim, rim, -rim, -rim)
            draw_pin_disc(painter, self._theme, box, self.text(), self.ink)


class NameField(TextField):
    """A pin's name, which ends in an ellipsis if it is too long, until the user edits it."""

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        box = self.rect().adjusted(metrics.height() // 2, 0, -metrics.height() // 3, 0)
        if self.hasFocus() or metrics.horizontalAdvance(self.text()) <= box.width():
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            text = metrics.elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)


class BrainColumn(QObject):
    """The widgets that show one brain. The panel puts them in a grid, so that the rows line up."""

    picked = Signal()
    renamed = Signal(object)  # the name that was typed
    removed = Signal()

    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._theme, self._note, self._score = theme, "", ""
        self.letter = LetterButton(theme)
        self.letter.clicked.connect(self.picked)
        self.name = styled(NameField(), "quiet")
        self.letter.setAccessibleName("Show this brain")  # until the column has a pin
        self.name.setAccessibleName("Name of this brain")
        self.name.setMaxLength(LONGEST_NAME)
        self.name.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.name.edited.connect(self.renamed)
        self.name.returnPressed.connect(parent.setFocus)  # so that Space plays again
        bold = QFont()
        bold.setBold(True)
        self.name.setFont(bold)
        self.score = Text(faint=True)
        self.remove = styled(button("Remove", "Remove this pin", self.removed.emit), "tab")
        self.header = QWidget()
        header = row(self.letter, self.name, self.score, self.remove, grow=self.name, margin=0)
        header.setSpacing(2)
        self.header.setLayout(header)
        self.details = Text(faint=True, wrap=True, size="small")
        self.view, self.problem = SceneView(theme), Text(faint=True, wrap=True)
        self.view.setMinimumSize(40, 40)
        self.view.waiting_note = "Getting ready…"
        self.view.setCursor(Qt.CursorShape.PointingHandCursor)
        self.problem.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.problem.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.problem.hide()
        self.world = QWidget()
        self.world.setLayout(column(self.view, self.problem))
        self.heatmap = Heatmap(theme, compact=True)
        self.heatmap.setMinimumSize(40, 40)
        self.changes = Text(wrap=True, size="small")
        for label in (self.details, self.changes):
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
        for widget in self.rows:  # the columns share the width equally
            policy = widget.sizePolicy()
            policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
            widget.setSizePolicy(policy)
        for widget in (self.view, self.heatmap):
            widget.installEventFilter(self)

    @property
    def rows(self) -> tuple[QWidget, ...]:
        return self.header, self.details, self.world, self.heatmap, self.changes

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress
        if is_press and cast(QMouseEvent, event).button() == Qt.MouseButton.LeftButton:
            self.picked.emit()
        return False

    def show_pin(self, pin: Pin, is_on_show: bool) -> None:
        letter = self.letter
        is_being_renamed = self.name.isModified() and letter.text() == pin.letter
        letter.ink, letter.is_on_show = pin.ink, is_on_show
        letter.setText(pin.letter)
        letter.setToolTip(tooltip("The other panels show this brain." if is_on_show else _SHOW_TIP))
        letter.update()
        if not is_being_renamed:
            self.name.show_value(pin.name)
        self.name.setToolTip(tooltip(f"{pin.name}\nType to rename it."))
        self.remove.setIcon(self._theme.icon("close", "faint"))
        self.remove.setIconSize(QSize(1, 1) * round(14 * self._theme.scale))
        for widget, name in (
            (letter, "Show"),
            (self.name, "Name of"),
            (self.remove, "Remove"),
            (self.view, "World of"),
            (self.heatmap, "Weights of"),
        ):
            widget.setAccessibleName(f"{name} {pin.letter}")

    def show_score(self, brain: ComparedBrain, score: UnseenScore | str | None) -> None:
        """Put a brain's score into words, which `place_score` shows in or under the header."""
        self._note, self._score, tip = brain.note, "Testing…" if brain.can_be_scored else "", ""
        if isinstance(score, str):
            self._score, tip = "No score", capitalised(score)
        elif score and (headline := score.overall.headline):
            self._score, tip = headline.score, f"{headline.score} {headline.basis}."
        self.score.setText(self._score)
        for label in (self.score, self.details):
            label.setToolTip(tip and tooltip(tip))

    def score_fits(self, width: int) -> bool:
        """Return whether a header of this width has room for both the name and the score."""
        width_of = self.name.fontMetrics().horizontalAdvance
        name = min(width_of(self.name.text()), width_of(_LONGEST_NAME_KEPT))
        others = sum(each.sizeHint().width() for each in (self.letter, self.score, self.remove))
        return name + others + 1.3 * self.name.fontMetrics().height() <= width

    def place_score(self, is_in_header: bool) -> None:
        self.score.setVisible(is_in_header)
        lines = ("" if is_in_header else self._score, self._note)
        self.details.setText("\n".join(filter(None, lines)))

    def show_problem(self, problem: str) -> None:
        self.problem.setText(problem and f"It cannot be played here: {problem}")
        self.problem.setToolTip(problem and tooltip(capitalised(problem)))
        self.problem.setVisible(bool(problem))
        self.view.setVisible(not problem)

    def show_frame(self, replay: Replay | None, frame: int) -> None:
        self.view.show_replay(replay, frame, "", is_small=True)
        self.view.detail = ""  # the header has the score

    def show_weights(self, brain: ComparedBrain, limit: float, words: str = "") -> None:
        agent = brain.agent
        self.heatmap.present(agent.experiment, agent.genes, limit, damage=Damage.of(agent))
        self._describe_weights(brain, words)

    def show_difference(self, brain: ComparedBrain, difference: Difference, limit: float) -> None:
        changes, baseline = difference.changes, difference.baseline.letter
        greatest = Element("gene", changes.largest[0].gene) if changes.largest else None
        outlined = greatest if greatest and greatest.index != NO_GENE else None
        self.heatmap.present(brain.agent.experiment, changes.genome, limit, outlined)
        if not changes.largest:
            self._describe_weights(brain, f"{brain.letter} has the same weights as {baseline}.")
            return
        lines = [f"{brain.letter} − {baseline}, on a scale of ±{limit:g}. Changed most:"]
        lines += map(_describe_change, changes.largest)
        if changes.added or changes.removed:
            lines.append(f"Connections: {changes.added:,} new, {changes.removed:,} gone.")
        self._describe_weights(brain, *lines)

    def _describe_weights(self, brain: ComparedBrain, *lines: str) -> None:
        moment = "Weights at birth, before any learning." if learns(brain.agent.experiment) else ""
        self.changes.setText("\n".join(filter(None, (moment, *lines))))


def _describe_change(change: WeightChange) -> str:
    before, after = (
        rounded(each, 2).replace("-", "−", each < 0) for each in (change.before, change.after)
    )
    if math.isnan(change.before):
        return f"{change.name}: new, at {after}"
    if math.isnan(change.after):
        return f"{change.name}: gone, and was {before}"
    return f"{change.name}: from {before} to {after}"
