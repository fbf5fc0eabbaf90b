"""The open preset: its settings as they are now, where it came from, and where it was saved."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.engine.evolution import check_memory
from neurolab.engine.experiment import Experiment
from neurolab.files.assignment import DESIGN, Assignment
from neurolab.files.disk import file_name
from neurolab.files.preset import Preset
from neurolab.lab.part import PartState, StoredPart
from neurolab.lab.setting_edits import label_of
from neurolab.lab.stored_brains import preset_from, state_of_preset
from neurolab.lab.undo import UndoHistory


@dataclass(frozen=True, eq=False)
class Draft:
    """The preset that the Save command would write now, and what it is a version of."""

    preset: Preset
    # Identifies what the draft is a version of: an improving champion, a brain that is being
    # edited, or only itself. Save offers to replace a file only if the sources are equal.
    source: object


@dataclass(frozen=True, eq=False)
class SavedFile:
    """A record of one save: what was written, and a stamp to detect later changes to the file."""

    draft: Draft
    stamp: tuple[int, int]


class Document(StoredPart):
    """The open preset, with the user's changes to its settings."""

    stored_as = "document"

    def __init__(self, preset: Preset) -> None:
        self.openings = 0  # how many presets and runs have been opened
        self.undo_history = UndoHistory()
        self._compared: tuple[Preset | None, bool] = None, True  # and whether it is as opened
        self.open(preset)

    @property
    def experiment(self) -> Experiment:
        return self.preset.experiment

    @property
    def default_name(self) -> str:
        """The preset's title, or the name of the user's file if that says something else."""
        title, path = self.preset.title, self.path
        return path.stem if path and not path.stem.startswith(file_name(title)) else title

    @property
    def work_summary(self) -> str:
        if self._compared[0] is not self.preset:  # a large table is too slow to compare each frame
            self._compared = self.preset, self.experiment == self.opened.experiment
        if self._compared[1]:
            return ""
        return "edited world" if self.edited_points else "changed settings"

    @property
    def edited_points(self) -> dict[str, Any]:
        """The world's settings that the user changed by editing points or walls in its picture.

        Each setting's key, which begins with "world.", is mapped to its current value.
        """
        world = self.experiment.world
        keys = {key for edit in self.undo_history.done_of_kind("points") for key in edit.after}
        return {key: getattr(world, key.removeprefix("world.")) for key in keys}

    def open(self, preset: Preset, path: Path | None = None) -> None:
        """Open a preset, with a new undo history. `path` is the user's file that it came from."""
        self.preset = self.opened = preset
        self.path = path
        self.assignment: Assignment | None = None  # whose rules every change must keep
        self.openings += 1
        self.saved_files: dict[Path, SavedFile] = {}
        self.undo_history.clear()

    def stored_state(self) -> PartState:
        return {"preset": state_of_preset(self.preset), "opened": state_of_preset(self.opened)}

    @staticmethod
    def preset_in(state: PartState) -> Preset:
        """Return the preset that must be opened before `restore_state` is given this state."""
        return preset_from(state["preset"])

    def restore_state(self, state: PartState) -> None:
        self.opened = preset_from(state["opened"])
        self._compared = None, True

    def drop_genome(self) -> None:
        """Keep the settings, and put away the brain that was opened with them."""
        experiment, opened = self.experiment, self.opened
        if opened.genes is not None:
            heading = opened.heading_without_brain()
            self.opened = Preset(*heading, opened.experiment, sliders=opened.sliders)
            self.preset = self.opened.with_experiment(experiment)

    def branch(self, preset: Preset) -> None:
        """Continue as a new, untitled document, which keeps the undo history."""
        self.preset = self.opened = preset
        self.path = None

    def rebase(self, preset: Preset) -> None:
        """Replace the opened preset after its file has changed, and keep the user's settings."""
        self.opened = preset
        self.preset = preset.with_experiment(self.experiment)

    def accepts(self, changes: Mapping[str, Any]) -> bool:
        """Return whether these changes to the settings are valid."""
        try:
            self.experiment.changed(changes)
        except NeurolabError:
            return False
        return True

    def is_locked(self, key: str) -> bool:
        """Return whether the assignment locks a setting such as "world.gravity", or `DESIGN`."""
        return self.assignment is not None and not self.assignment.allows(key)

    def check_rules(self, experiment: Experiment) -> None:
        """Refuse settings that the open assignment does not allow.

        `use` calls this, so no change can get round it. Call it earlier too, if a refusal must
        come before something that cannot be taken back.
        """
        if self.assignment and (breaks := self.assignment.broken_rules(experiment)):
            key, start = breaks[0].key, self.assignment.experiment
            what = "the design of this world" if key == DESIGN else f"“{label_of(start, key)}”"
            raise NeurolabError(
                f"The assignment locks {what}. The Assignment panel lists what you may change."
            )

    def check_usable(self, experiment: Experiment) -> None:
        """Refuse settings that break the assignment's rules, or that need too much memory."""
        self.check_rules(experiment)
        check_memory(experiment)

    def check_ancestor(self, genes: np.ndarray | None) -> None:
        """Refuse to begin a run from a brain that the open assignment did not give."""
        if self.assignment and not self.assignment.allows_ancestor(genes):
            raise NeurolabError(
                "In an assignment, a run cannot begin from a brain that you have edited, evolved"
                " or loaded. Choose Run ▸ Start from Random Brains."
            )

    def use(self, experiment: Experiment) -> None:
        """Switch to other settings. The opened genome is kept, or restored, if it fits them."""
        self.check_rules(experiment)
        if experiment.world.kind != self.experiment.world.kind:
            # The file and the edits belong to the other world. Edited brains are kept.
            self.path = None
            self.undo_history.clear(keep="brain")
        self.preset = self.opened.with_experiment(experiment)
