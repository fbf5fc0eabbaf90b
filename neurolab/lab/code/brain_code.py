"""Reloading a user's brain when its code changes. A broken edit leaves the brain as it was."""

from dataclasses import replace

from neurolab.engine.experiment import Experiment
from neurolab.files.brain_file import problems_of_brain, with_brain_code
from neurolab.files.preset import Preset
from neurolab.lab.code.source_file import SourceFile
from neurolab.lab.code.world_code import WorldCode
from neurolab.lab.part import PartState
from neurolab.usercode.carried import UserCode
from neurolab.usercode.sources import Sources


class BrainCode(WorldCode):
    """A brain's code in the Code panel, which is edited, checked and saved as a world's is.

    Unlike a world's, it can come and go within one document, as the kind of brain changes.
    """

    stored_as = "brain_code"
    noun = "brain"
    locked_by = "brain.kind"
    why_waiting = "The brain's code has changed, so the brains that it has evolved no longer fit."

    def open(self, file: SourceFile | None = None) -> None:
        super().open(file)
        self._files: dict[Sources, SourceFile] = {}  # so that Undo finds the file of a brain again
        self._followed = self._running_sources

    def restore_state(self, state: PartState) -> None:
        super().restore_state(state)
        self._followed = self._running_sources

    def show(self, file: SourceFile) -> None:
        """Show the file from which the open brain has just been made."""
        self._follow_brain()
        self.file, self.waiting, self.mistake, self.remark = file, None, "", ""
        self.alerts += 1

    def tick(self, seconds: float) -> None:
        self._follow_brain()
        super().tick(seconds)

    @property
    def _running(self) -> UserCode | None:
        brain = self._document.experiment.brain
        return brain if isinstance(brain, UserCode) else None

    @property
    def _running_sources(self) -> Sources | None:
        return self._running.source_files if self._running else None

    def _follow_brain(self) -> None:
        """Show the open brain's own code, if another brain has taken the place of the last one."""
        if (sources := self._running_sources) == self._followed:
            return
        if self._followed and self.file:
            self._files[self._followed] = self.file
        self._followed, self.waiting, self.mistake, self.remark = sources, None, "", ""
        self.file = None
        if sources:
            carried = SourceFile(sources.main, sources.file, carried=sources)
            self.file = self._files.get(sources, carried)

    def _preset_of(self, sources: Sources) -> Preset:
        return Preset("", "", with_brain_code(self._document.experiment, sources))

    def _problems_of(self, fresh: Preset) -> list[str]:
        return problems_of_brain(fresh.experiment)

    def _fits(self, fresh: Preset) -> bool:
        return fresh.experiment.brain == self._document.experiment.brain

    def _carried_over(self, fresh: Preset) -> Experiment:
        return replace(self._document.experiment, brain=fresh.experiment.brain)

    def _take(self, fresh: Preset) -> None:
        super()._take(fresh)
        self._followed = self._running_sources
