"""The open preset: its settings as they are now, where it came from, and where it was saved."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neurolab.engine.experiment import Experiment
from neurolab.files.preset import Preset
from neurolab.lab.undo import UndoHistory


@dataclass(frozen=True, eq=False)
class Draft:
    """What Save would write now."""

    preset: Preset
    # What it is a version of: a champion that improves, a brain that is being edited, or just
    # itself. Save replaces a file unasked only with a draft of an equal source.
    source: object


@dataclass(frozen=True, eq=False)
class SavedFile:
    """What was written to a file, and the stamp by which a change to that file is noticed."""

    draft: Draft
    stamp: tuple[int, int]
    is_copy: bool


class Document:
    """The open preset, with the user's changes to its settings."""

    def __init__(self, preset: Preset) -> None:
        self.openings = 0  # how many presets and runs have been opened
        self.undo_history = UndoHistory()
        self.open(preset)

    @property
    def experiment(self) -> Experiment:
        return self.preset.experiment

    @property
    def has_edited_points(self) -> bool:
        return bool(self.undo_history.done_of_kind("points"))

    @property
    def edited_points(self) -> dict[str, Any]:
        """The settings that drawing points has changed, as they are now."""
        world = self.experiment.world
        keys = {key for edit in self.undo_history.done_of_kind("points") for key in edit.after}
        return {key: getattr(world, key.removeprefix("world.")) for key in keys}

    def open(self, preset: Preset, path: Path | None = None) -> None:
        """`path` is the user's own file that it came from."""
        self.preset = self.opened = preset
        self.path = path
        self.openings += 1
        self.saved_files: dict[Path, SavedFile] = {}
        self.undo_history.clear()

    def branch(self, preset: Preset) -> None:
        """Go on as a new, untitled document, which keeps the undo history."""
        self.preset = self.opened = preset
        self.path = None

    def rebase(self, preset: Preset) -> None:
        """The file that was opened now holds this. The user's changes to its settings stay."""
        self.opened = preset
        self.preset = preset.with_experiment(self.experiment)

    def use(self, experiment: Experiment) -> None:
        """The genome that was opened is back whenever it fits the settings."""
        if experiment.world.kind != self.experiment.world.kind:
            # The file and the edits belong to the other world. Edited brains may be unsaved work.
            self.path = None
            self.undo_history.clear(keep="brain")
        self.preset = self.opened.with_experiment(experiment)
