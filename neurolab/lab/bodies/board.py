"""The drawing board, which holds a body while the user draws it."""

from functools import partial

from neurolab.brains.base import Brain
from neurolab.core.errors import NeurolabError
from neurolab.engine.experiment import Experiment
from neurolab.lab.bodies.drop import Drop
from neurolab.lab.document import Document
from neurolab.lab.part import LabPart, PartState
from neurolab.lab.undo import Edit
from neurolab.worlds.capabilities import Drawable
from neurolab.worlds.sketch import Changes, Part, Sketch, Stroke

_WATCHED_FOR = 3  # ticks after its panel last asked


class DrawingBoard(LabPart):
    """Holds the body that the user is drawing in the Draw panel, and the edits made to it.

    The edits are kept apart from the open world until the lab applies them, so a run can go on.
    """

    stored_as = "drawing"

    def __init__(self, document: Document) -> None:
        self._document = document
        self._watched = 0
        self.open()

    def open(self) -> None:
        self._base = self._document.experiment.world
        self._changes: Changes = {}
        # A brain that grew with the drawing, and the earlier brain that Undo puts in its place.
        self._restored_brains: dict[Brain, Brain] = {}
        self.selected: Part | None = None
        self.drop: Drop | None = None
        self._rebuild()

    @property
    def is_watched(self) -> bool:
        return self._watched > 0 and self.sketch is not None

    @property
    def has_unapplied_edits(self) -> bool:
        """Whether the drawing has edits that the open experiment lacks."""
        return bool(self._changes)

    @property
    def drawn(self) -> Changes:
        """The current value of every setting that has been edited on the board."""
        edits = self._document.undo_history.done_of_kind("drawing")
        names = {name for edit in edits for name in edit.after} | self._changes.keys()
        return {name: getattr(self.world, name) for name in names}

    @property
    def work_summary(self) -> str:
        is_blank = self.sketch is None or self._changes == self.sketch.blank()
        return "a drawing" if self._changes and not is_blank else ""

    def stored_state(self) -> PartState:
        return self.world.model_dump(include=set(self._changes)) if self._changes else {}

    def restore_state(self, state: PartState) -> None:
        if state:
            world = self._base.changed(**state)
            self._apply({name: getattr(world, name) for name in state})

    def experiment(self) -> Experiment:
        """Return the open experiment with the drawn body, and a brain that is large enough."""
        old = self._document.experiment
        world = old.world.changed(**self._changes)
        brain = self._restored_brains.get(old.brain, old.brain).with_room_for(world.ports)
        if assignment := self._document.assignment:
            brain = assignment.brain_for(world, brain)
        return Experiment.parse(old.tables() | {"world": world.table(), "brain": brain.table()})

    def check(self) -> None:
        if self.sketch and (notes := self.sketch.notes):
            raise NeurolabError(notes[0].text)

    def begin_blank(self) -> None:
        """Start from a blank page, without counting that as an edit to undo or to keep."""
        if self.sketch:
            self._apply(self.sketch.blank())

    def watch(self) -> None:
        """Note that the Draw panel is visible. The panel calls this at every frame."""
        self._watched = _WATCHED_FOR
        self.follow()

    def preview(self, changes: Changes) -> Sketch:
        return Drawable.require(self.world.model_copy(update=changes)).sketch()

    def stroke(self, tool: str, stroke: Stroke) -> None:
        assert self.sketch
        self.edit(f"Use {tool} Tool", self.sketch.stroked(tool, stroke))
        self.selected = self.sketch.selected_after(tool, stroke)

    def set_property(self, name: str, value: float | bool) -> None:
        """Set a property of the selected part. Consecutive changes to it are one step of Undo."""
        if self.sketch and (part := self.selected):
            label = next(each.label for each in self.sketch.properties(part) if each.name == name)
            changes = self.sketch.with_property(part, name, value)
            self.edit(f"Change {label.title()}", changes, series=(part, name))
            self.selected = part

    def edit(self, name: str, changes: Changes, series: object = None) -> None:
        """Change the drawing, as a named step of Undo. Consecutive edits of a `series` merge."""
        before = {key: getattr(self.world, key) for key in changes}
        if before == changes:
            return
        restore = partial(self._restore, self._document.experiment.brain)
        self._restored_brains = {}
        self._apply(changes)
        edit = Edit("drawing", name, (*changes, series), before, changes, restore)
        self._document.undo_history.record(edit, continues=series is not None)

    def start_drop(self) -> None:
        self.check()
        self.drop = Drop(self.sketch) if self.sketch else None

    def follow(self) -> None:
        """Update the drawing after the open world's settings have changed.

        A setting that was changed in the form overrides the drawing's, but no drawn part is lost.
        """
        old, new = self._base, self._document.experiment.world
        if new is old:
            return
        if new.kind != old.kind:
            self.open()
            return
        self._base, before = new, self.drawn
        self._changes = {
            name: value
            for name, value in self._changes.items()
            if isinstance(value, tuple) or getattr(new, name) == getattr(old, name)
        }
        self._rebuild()
        if self.drawn != before:
            self.selected = None

    def tick(self, seconds: float) -> None:
        self.follow()
        self._watched = max(self._watched - 1, 0)
        if self.drop and self.is_watched:
            self.drop.tick(seconds)

    def _restore(self, brain: Brain, changes: Changes) -> None:
        """Undo or redo an edit. `brain` holds the brain's settings from before that edit."""
        self.follow()
        self._restored_brains = {self._document.experiment.brain: brain}
        self._apply(changes)

    def _apply(self, changes: Changes) -> None:
        self._changes |= changes
        self.selected = self.drop = None
        self._rebuild()

    def _rebuild(self) -> None:
        base = self._base
        if all(getattr(base, name) == value for name, value in self._changes.items()):
            self._changes = {}
        # Unchecked, since a drawing may be unfinished or past a limit.
        self.world = base.model_copy(update=self._changes) if self._changes else base
        drawable = Drawable.of(self.world)
        self.sketch = drawable.sketch() if drawable else None
