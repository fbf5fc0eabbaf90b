"""One undo history for every kind of edit: settings, points and walls, drawings, surgery, pins."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from neurolab.core.errors import NeurolabError

MAX_EDITS = 500

# "points" also covers walls, and anything else that is edited in the world's picture.
EditKind = Literal["settings", "points", "drawing", "brain", "pins"]
_State = TypeVar("_State")


@dataclass(eq=False)
class Edit(Generic[_State]):
    """One step of Undo. Undo calls `restore(before)`, and Redo calls `restore(after)`.

    The two states hold only what the edit changed. Undo therefore leaves alone whatever has
    changed outside the history, such as the code of a user's world.
    """

    kind: EditKind
    name: str  # as the Edit menu shows it after "Undo", such as "Change Gravity"
    target: object  # what was edited, such as the keys of settings, or one copy of a brain
    before: _State
    after: _State
    restore: Callable[[_State], None]

    @property
    def changes_settings(self) -> bool:
        """Whether this edit changes the experiment's settings, rather than a brain or a drawing.

        If so, `before` and `after` are arguments for `Experiment.changed`.
        """
        return self.kind in ("settings", "points")


class UndoHistory:
    """The edits to the open document, in the order in which the user made them."""

    def __init__(self) -> None:
        self.done: list[Edit[Any]] = []
        self.undone: list[Edit[Any]] = []
        self._newest: Edit[Any] | None = None  # the edit that a drag may still extend

    @property
    def next_undo(self) -> Edit[Any] | None:
        return self.done[-1] if self.done else None

    @property
    def next_redo(self) -> Edit[Any] | None:
        return self.undone[-1] if self.undone else None

    def done_of_kind(self, kind: EditKind) -> list[Edit[Any]]:
        return [edit for edit in self.done if edit.kind == kind]

    def open_edit(self, target: object) -> Edit[Any] | None:
        """Return the edit that a continuing change to `target`, such as a drag, can merge into.

        That is the newest edit, if it has this target and no Undo or Redo has followed it.
        Otherwise return None.
        """
        return self._newest if self._newest and self._newest.target == target else None

    def record(self, edit: Edit[Any], continues: bool = False) -> None:
        """Add an edit that has just been made, and discard the edits that were undone.

        With `continues`, the edit is merged into the open edit of its target, so that a whole drag
        is one step.
        """
        if continues and self.open_edit(edit.target):
            edit.before = self.done.pop().before
        self.done.append(edit)
        self.undone, self._newest = [], edit
        if len(self.done) > MAX_EDITS:
            self._drop_oldest_superseded()

    def undo(self) -> None:
        if edit := self.next_undo:
            self._restore(self.done.pop(), edit.before, "undone")
            self.undone.append(edit)

    def redo(self) -> None:
        if edit := self.next_redo:
            self._restore(self.undone.pop(), edit.after, "redone")
            self.done.append(edit)

    def clear(self, keep: EditKind | None = None) -> None:
        """Forget every edit, except those of the kind to `keep`."""
        self.done = [edit for edit in self.done if edit.kind == keep]
        self.undone, self._newest = [], None

    def _restore(self, edit: Edit[Any], state: object, participle: str) -> None:
        """Undo or redo an edit by restoring `state`, or raise an error that says it was skipped.

        An edit that cannot be restored stays out of the history, so that it blocks no others.
        """
        self._newest = None
        try:
            edit.restore(state)
        except NeurolabError as error:
            raise NeurolabError(
                f"{edit.name} can no longer be {participle}, so it was skipped. {error}"
            ) from error

    def _drop_oldest_superseded(self) -> None:
        """Forget the oldest edit whose target has been edited again since, to limit memory use.

        The last edit of each target is always kept, because it may hold unsaved work.
        """
        latest = {(edit.kind, edit.target): edit for edit in self.done}
        for edit in self.done:
            if latest[edit.kind, edit.target] is not edit:
                self.done.remove(edit)
                return
