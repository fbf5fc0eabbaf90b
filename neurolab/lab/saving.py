"""Saving what is in the lab, and knowing what is not saved yet."""

from dataclasses import replace
from pathlib import Path

from neurolab.core.errors import NeurolabError
from neurolab.engine.history import Champion, History
from neurolab.engine.replay import Subject
from neurolab.files.champion import champion_preset
from neurolab.files.formats import PRESET, check_preset_name, write_as
from neurolab.files.preset import Origin, Preset
from neurolab.lab.lab import Lab
from neurolab.worlds import World

_SECONDS_TO_WAIT_FOR_A_TEST = 2.0


class Saver:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._champion: Champion | None = None
        self._world: World | None = None
        self._target: tuple[History, Path] | None = None

    @property
    def has_unsaved_champion(self) -> bool:
        """Autosaves do not count, as the oldest are deleted."""
        lab = self._lab
        return lab.champion not in (None, self._champion) and not (
            lab.keeper and lab.keeper.saved_path
        )

    @property
    def has_unsaved_points(self) -> bool:
        lab = self._lab
        is_kept = lab.experiment.world == self._world or (lab.keeper and lab.keeper.saved_path)
        return lab.has_edited_points and not is_kept

    @property
    def champion_path(self) -> Path | None:
        """Where this very run's champion was last saved: the one file to replace without asking."""
        return self._target[1] if self._target and self._target[0] is self._lab.history else None

    def save_preset(self, path: Path) -> None:
        """The settings, with the champion if there is one."""
        check_preset_name(path)
        lab = self._lab
        with lab.at_rest():
            preset, champion = lab.preset, lab.champion
            if lab.evolution and champion:
                test = lab.examiner.assessment_of(
                    lab.evolution.simulator, champion.genes, _SECONDS_TO_WAIT_FOR_A_TEST
                )
                preset = champion_preset(preset, lab.evolution.history, test)
        write_as(path, preset, PRESET)
        self._world = preset.experiment.world
        self._champion, self._target = champion, (lab.history, path) if lab.history else None

    def save_shown(self, path: Path) -> None:
        check_preset_name(path)
        write_as(path, preset := self.shown_preset(), PRESET)
        edits = self._lab.surgeon.edits
        if edits and edits[-1].after.genes is preset.genes and edits[-1].after.held is preset.held:
            self._lab.surgeon.saved = edits[-1]

    def save_run(self, path: Path) -> None:
        if self._lab.keeper is None:
            raise NeurolabError("there is no run to save yet")
        with self._lab.at_rest():
            self._lab.keeper.save_as(path)

    def shown_preset(self) -> Preset:
        lab, subject = self._lab, self.shown_subject()
        origin = Origin(
            seed=subject.experiment.run.seed, generation=subject.generation, note=subject.label
        )
        if test := lab.surgeon.scores(_SECONDS_TO_WAIT_FOR_A_TEST)[1]:
            origin = origin.with_test(test)
        return Preset(
            subject.label,
            lab.preset.description,
            subject.experiment,
            subject.genes,
            origin,
            subject.held,
        )

    def shown_subject(self) -> Subject:
        """With a label that says which experiment it is from."""
        subject, title = self._lab.stage.subject, self._lab.preset.title
        if subject is None:
            raise NeurolabError("no brain is on show yet")
        return replace(subject, label=subject.titled(title))
