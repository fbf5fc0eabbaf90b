"""Changing the open experiment's settings, or the points in its picture, as steps of Undo."""

from collections.abc import Callable, Mapping
from typing import Any

from neurolab.engine.experiment import Experiment
from neurolab.lab.document import Document
from neurolab.lab.playback import Playback
from neurolab.lab.setting_edits import changes_between, name_of_change
from neurolab.lab.shown_individual import ShownIndividual
from neurolab.lab.undo import Edit, EditKind
from neurolab.worlds.capabilities import Editable


class SettingsEditor:
    """Applies each change of settings, and records how to undo it."""

    def __init__(
        self,
        document: Document,
        playback: Playback,
        selection: ShownIndividual,
        use: Callable[[Experiment], None],
    ) -> None:
        """`use` switches the lab to other settings."""
        self._document, self._playback, self._selection = document, playback, selection
        self._use = use

    def change(self, changes: Mapping[str, Any]) -> None:
        new = self._document.experiment.changed(changes)
        self._use_and_record("settings", name_of_change(new, changes), new)

    def edit_point(
        self, handle: int | None, place: tuple[float, float] | None, brush: int = 0
    ) -> None:
        """Add, move or delete one of the points that the user can drag in the world's picture.

        `handle` is the point's index, or None to add a point. `place` is its new position, or None
        to delete it.
        """
        verb = "Add" if handle is None else "Delete" if place is None else "Move"
        self._edit_world(verb, lambda world: world.edited(handle, place, brush))

    def draw_line(
        self, start: tuple[float, float], end: tuple[float, float], brush: int = 0
    ) -> None:
        self._edit_world("Draw", lambda world: world.with_line(start, end, brush))

    def restore(self, changes: dict[str, Any]) -> None:
        """Change settings by key, with no step of Undo."""
        self._use(self._document.experiment.changed(changes))

    def _edit_world(self, verb: str, edit: Callable[[Editable], dict[str, Any]]) -> None:
        """Apply an edit made in the world's picture, unless that shows an earlier world."""
        replay, old = self._playback.replay, self._document.experiment
        if replay and replay.agent.experiment.world == old.world:
            world = Editable.require(old.world)
            changes = edit(world)
            new = old.changed({f"world.{name}": value for name, value in changes.items()})
            self._use_and_record("points", f"{verb} {world.name_edited_part(changes)}", new)
        self._selection.go_live()

    def _use_and_record(self, kind: EditKind, name: str, new: Experiment) -> None:
        old = self._document.experiment
        self._use(new)
        if new != old and new.world.kind == old.world.kind:  # another world starts a new history
            before, after = changes_between(new, old), changes_between(old, new)
            restore = self._restore_points if kind == "points" else self.restore
            self._document.undo_history.record(
                Edit(kind, name, tuple(after), before, after, restore)
            )

    def _restore_points(self, changes: dict[str, Any]) -> None:
        self.restore(changes)
        self._selection.go_live()
