"""The Draw panel: its tools, its canvas, and the selected part's properties."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QMenu, QToolButton, QWidget

from neurolab.engine.experiment import Experiment
from neurolab.files.assignment import DESIGN
from neurolab.files.bundled import bundled_of_kind
from neurolab.files.library import load
from neurolab.gui.panels.base import Panel
from neurolab.gui.style import styled
from neurolab.gui.views.sketch_view import SketchView
from neurolab.gui.widgets.basic import Text, button, padded, row
from neurolab.gui.widgets.fields import SwitchField
from neurolab.worlds.capabilities import Drawable
from neurolab.worlds.sketch import Property, Sketch, Tool

_DROP = Tool(
    "Drop",
    "arrow-collapse-down",
    "Press on a muscle to shorten it, or with the right button to lengthen it.",
)


class DrawPanel(Panel):
    """Lets the user draw the body of any world that is `Drawable`."""

    title = "Draw"
    needs_kernels = False
    needs_body = False
    about = "a body of your own"

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Drawable.of(experiment.world) is not None

    def build(self) -> None:
        self.board = self.lab.drawing
        self.view = SketchView(self.theme, self.board)
        self.buttons: dict[str, QToolButton] = {}
        self.fields: dict[str, QCheckBox | QDoubleSpinBox] = {}
        self.hint, self.part = Text(wrap=True, elastic=True), Text(bold=True)
        self.summary = Text(faint=True, elastic=True)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.starts = QMenu(self)
        self.starts.aboutToShow.connect(self._list_starts)
        self._tools, self._edits, self._properties = (row(margin=0) for _ in range(3))
        self._property_widgets: list[QWidget] = []
        foot = QWidget()
        foot.setLayout(row(self.part, self._properties, self.summary, grow=self.summary, margin=0))
        foot.setMinimumHeight(2 * self.fontMetrics().height() + 4)  # keeps the canvas from jumping
        self.setLayout(padded(self._tools, self._edits, self.view, self.hint, foot, grow=self.view))

    def why_empty(self) -> str:
        if self.board.sketch and self.lab.document.is_locked(DESIGN):
            return "The assignment locks this body, so it cannot be redrawn."
        self.board.watch()
        return "" if self.board.sketch else "This world has no body to draw."

    def next_step(self) -> str:
        return "" if self.board.sketch else "Draw a Creature"

    def refresh(self) -> None:
        board, view, sketch = self.board, self.view, self.board.sketch
        assert sketch
        if not self.buttons:
            self._make_buttons(sketch)
        if self.is_stale("opened", self.lab.document.openings, survives_restyle=True):
            self._choose(sketch.tools[0].name)
        tools = {tool.name: tool for tool in (*sketch.tools, _DROP)}
        current = _DROP.name if board.drop else view.tool
        for name in tools:
            self.buttons[name].setChecked(name == current)
        if self.is_stale("icons"):
            icons = {name: tool.icon for name, tool in tools.items()}
            for name, icon in (icons | {"Undo": "undo", "Redo": "redo"}).items():
                self.buttons[name].setIcon(self.theme.icon(icon))
        self.buttons["Undo"].setEnabled(bool(self.lab.undo_history.done))
        self.buttons["Redo"].setEnabled(bool(self.lab.undo_history.undone))
        self.hint.setText(view.refusal or tools[current].hint)
        if board.drop or self.is_stale("picture", sketch, board.selected, current):
            view.catch_up()
            self._show_part(sketch)
        if board.drop:
            self.redraw("picture")
        is_due = board.has_unapplied_edits or not self.lab.run.has_begun
        ready = ". Ready: press Evolve" if is_due and not sketch.notes else ""
        self.summary.setText(sketch.summary + ready)

    def _make_buttons(self, sketch: Sketch) -> None:
        for name, _, hint, _ in (*sketch.tools, _DROP):
            made = self.buttons[name] = button(name, hint, partial(self._choose, name))
            made.setCheckable(True)
            self._tools.insertWidget(self._tools.count() - 1, made)
        edits = [
            button("Start from", "A blank page, or a bundled body", lambda: None),
            *(
                button(name, tip, partial(self._operate, name))
                for name, tip in sketch.operations.items()
            ),
            button("Undo", "Undo the last edit", lambda: self.lab.attempt(self.documents.undo)),
            button(
                "Redo",
                "Redo the edit that was last undone",
                lambda: self.lab.attempt(self.documents.redo),
            ),
        ]
        edits[0].setMenu(self.starts)
        edits[0].setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        for made in edits:
            self.buttons[made.text()] = styled(made, "quiet")
            self._edits.insertWidget(self._edits.count() - 1, made)
        for made in self.buttons.values():
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _choose(self, tool: str) -> None:
        self.view.refusal, self.board.selected, self.board.drop = "", None, None
        if tool != _DROP.name:
            self.view.tool = tool
        elif self.board.sketch and (notes := self.board.sketch.notes):
            self.view.refusal = f"It cannot be dropped yet. {notes[0].text}"
        elif not self.lab.is_ready:
            self.view.refusal = "Press Drop again when neurolab has finished compiling."
        else:
            self.lab.attempt(self.board.start_drop)

    def _operate(self, operation: str) -> None:
        if self.board.sketch:
            self.board.edit(operation, self.board.sketch.operated(operation))

    def _list_starts(self) -> None:
        self.starts.clear()
        self.starts.addAction("A blank page", partial(self._start_from, None))
        for title, path in bundled_of_kind(self.board.world.kind).items():
            self.starts.addAction(title, partial(self._start_from, path))

    def _start_from(self, path: Path | None) -> None:
        if path:
            body = Drawable.require(load(path).experiment.world).sketch().body()
            self.board.edit("Replace Body", body)
        elif self.board.sketch:
            self.board.edit("Clear Drawing", self.board.sketch.blank())

    def _show_part(self, sketch: Sketch) -> None:
        part = self.board.selected
        properties = sketch.properties(part) if part else []
        self.part.setText(part.name if part else "")
        if self.is_stale("fields", part, survives_restyle=True):
            while self._property_widgets:
                self._property_widgets[-1].hide()
                self._property_widgets.pop().deleteLater()
            self.fields = {each.name: self._make_field(each) for each in properties}
        for each in properties:
            with QSignalBlocker(field := self.fields[each.name]):
                if isinstance(field, QCheckBox):
                    field.setChecked(bool(each.value))
                else:
                    field.setValue(each.value)

    def _make_field(self, described: Property) -> QCheckBox | QDoubleSpinBox:
        field: QCheckBox | QDoubleSpinBox
        change = partial(self.board.set_property, described.name)
        if isinstance(described.value, bool):
            field = SwitchField(described.label)
            field.toggled.connect(change)
        else:
            field = QDoubleSpinBox(
                prefix=f"{described.label} ", suffix=f" {described.unit}", decimals=1
            )
            field.setRange(*described.limits)
            field.setSingleStep(described.step)
            field.setKeyboardTracking(False)
            field.valueChanged.connect(change)
        field.setAccessibleName(described.label)
        self._properties.insertWidget(self._properties.count() - 1, field)
        self._property_widgets.append(field)
        return field
