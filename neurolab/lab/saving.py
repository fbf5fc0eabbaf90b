"""Saving the brain on show, and knowing what is not saved yet."""

from dataclasses import replace
from pathlib import Path

from neurolab.core.errors import NeurolabError
from neurolab.engine.history import History
from neurolab.engine.replay import Agent, identity_of
from neurolab.files.champion import champion_preset
from neurolab.files.disk import stamp_of
from neurolab.files.formats import PRESET, check_preset_name, write_as
from neurolab.files.preset import Origin, Preset
from neurolab.lab.bodies.board import DrawingBoard
from neurolab.lab.document import Document, Draft, SavedFile
from neurolab.lab.editing import BrainEditor
from neurolab.lab.playback import Playback
from neurolab.lab.run_control import RunControl
from neurolab.lab.scoring import TestScorer

_SECONDS_TO_WAIT_FOR_A_TEST = 2.0


class Saver:
    """Writes presets and runs, and reports which work is unsaved."""

    def __init__(
        self,
        document: Document,
        run: RunControl,
        playback: Playback,
        editor: BrainEditor,
        scorer: TestScorer,
        drawing: DrawingBoard,
    ) -> None:
        self._document, self._run, self._playback = document, run, playback
        self._editor, self._scorer, self._drawing = editor, scorer, drawing

    @property
    def has_unsaved_champion(self) -> bool:
        """Whether the run's champion is in none of the user's files. Autosaves do not count."""
        champion = self._run.champion
        if champion is None or self._has_run_file:
            return False
        return identity_of(champion.genes, {}) not in self._saved_brains

    @property
    def unsaved_edits(self) -> list[Agent]:
        """The latest version of each edited brain that has not been saved."""
        return [each for each in self._editor.edited_brains if not self._is_saved(each)]

    @property
    def has_unsaved_points(self) -> bool:
        if self._are_settings_in_run_file or not self._document.has_edited_points:
            return False
        world = self._document.experiment.world
        return all(preset.experiment.world != world for preset in self._saved_presets)

    @property
    def has_unsaved_drawing(self) -> bool:
        drawn = self._drawing.drawn
        sketch = self._drawing.sketch
        if not (drawn and sketch) or drawn == sketch.blank():
            return False
        if self._are_settings_in_run_file and not self._drawing.has_unapplied_edits:
            return False
        return not any(
            all(getattr(preset.experiment.world, name, None) == drawn[name] for name in drawn)
            for preset in (self._document.opened, *self._saved_presets)
        )

    @property
    def has_unsaved_settings(self) -> bool:
        """Whether there are changes to the settings that the user should be asked to save.

        Points or walls that were edited in the world's picture always count. Other changes count
        only if the preset or run is kept in a file of the user's own.
        """
        document = self._document
        if self.has_unsaved_points:
            return True
        if self._are_settings_in_run_file or not (document.path or self._has_run_file):
            return False
        kept = [preset.experiment for preset in (document.opened, *self._saved_presets)]
        return document.experiment not in kept

    def draft(self) -> Draft:
        """Return what Save would write: the drawing if the user is working on it, or the brain."""
        agent = self._playback.agent
        has_brain = self._run.has_begun or not (agent is None or agent.is_placeholder)
        is_drawing = self._drawing.has_unapplied_edits and (
            self._drawing.is_watched or not has_brain
        )
        return self.drawing_draft() if is_drawing else self.brain_draft()

    def brain_draft(self) -> Draft:
        """Return the preset that saving the displayed brain would write, with that brain's world.

        The other settings are those of the document.
        """
        agent, settings = self._playback.agent, self._document.experiment
        if agent is None or self._playback.is_outdated or agent.is_placeholder:
            return self.settings_draft()
        experiment = agent.experiment
        if experiment.shares_genomes_with(settings):
            experiment = settings.under_rules_of(experiment)
        preset = self._document.preset.with_experiment(experiment)
        test = self._scorer.shown(_SECONDS_TO_WAIT_FOR_A_TEST)
        history = self._run.history.snapshot() if self._run.history else None
        if history and agent.is_champion_of(history):
            contest = self._run.history, _scoring_began(history)
            return Draft(champion_preset(preset, history, test), contest)
        if preset.genes is not None and agent.identity == identity_of(preset.genes, preset.held):
            return Draft(preset, agent.identity)
        origin = Origin(seed=experiment.run.seed, generation=agent.generation)
        origin = origin.changed(note="; ".join((agent.label, *agent.edits[-20:])))
        saved = Preset(
            agent.titled(preset.title),
            preset.heading_without_brain()[1],
            experiment,
            agent.genes,
            origin.with_test(test) if test else origin,
            agent.held,
        )
        return Draft(saved, agent.lineage if agent.edits else agent.identity)

    def settings_draft(self) -> Draft:
        """Return the preset that saving only the current settings would write.

        It includes the genome of the opened preset, if that genome still fits the settings.
        """
        preset = self._document.preset
        if preset.genes is None:
            return Draft(preset, (self._document.opened, preset.experiment.world.kind))
        return Draft(preset, identity_of(preset.genes, preset.held))

    def drawing_draft(self) -> Draft:
        """Return a draft of the body on the drawing board, finished or not, with no brain."""
        preset, experiment = self._document.preset, self._drawing.experiment()
        drawn = Preset(*preset.heading_without_brain(experiment.world), experiment)
        return Draft(drawn, (self._document.opened, experiment.world.kind))

    def path_for(self, draft: Draft) -> Path | None:
        """Return the file that holds an earlier version of this draft, or None if there is none.

        A file that another program has changed since does not count.
        """
        for path, saved in reversed(self._document.saved_files.items()):
            is_same = saved.draft.source == draft.source and not saved.is_copy
            if is_same and path.is_file() and saved.stamp == stamp_of(path):
                return path
        return None

    def save(self, draft: Draft, path: Path, is_copy: bool = False) -> None:
        """Write a draft as a preset. With `is_copy`, a later Save never replaces that file."""
        check_preset_name(path)
        write_as(path, draft.preset, PRESET)
        self._document.saved_files.pop(path.resolve(), None)
        self._document.saved_files[path.resolve()] = SavedFile(draft, stamp_of(path), is_copy)
        if not is_copy:
            self._document.path = path

    def save_run(self, path: Path) -> None:
        if self._run.autosaver is None:
            raise NeurolabError("there is no run to save yet")
        self._run.autosaver.save_as(path)

    def shown_agent(self) -> Agent:
        """Return the brain on show, with the experiment's title added to its label."""
        agent, title = self._playback.agent, self._document.preset.title
        if agent is None:
            raise NeurolabError("no brain is on show yet")
        return replace(agent, label=agent.titled(title))

    @property
    def _saved_presets(self) -> list[Preset]:
        return [each.draft.preset for each in self._document.saved_files.values()]

    @property
    def _saved_brains(self) -> set[bytes]:
        presets = self._saved_presets
        return {identity_of(each.genes, each.held) for each in presets if each.genes is not None}

    def _is_saved(self, agent: Agent) -> bool:
        """Return whether a saved preset holds this brain.

        A timed lesion is stored in a preset's conditions, so those are compared too.
        """
        return any(
            preset.genes is not None
            and identity_of(preset.genes, preset.held) == identity_of(agent.genes, agent.held)
            and (not agent.own_settings or preset.experiment.rules == agent.experiment.rules)
            for preset in self._saved_presets
        )

    @property
    def _has_run_file(self) -> bool:
        return bool(self._run.autosaver and self._run.autosaver.saved_path)

    @property
    def _are_settings_in_run_file(self) -> bool:
        """Whether the run is saved in a file of the user's own that holds the current settings.

        Changed settings reach that file only after a generation has been evolved with them.
        """
        history = self._run.history
        return self._has_run_file and history is not None and not history.has_unrun_settings


def _scoring_began(history: History) -> int:
    """Return the first generation that was scored by the same rules as the champion.

    A champion under another world or fitness is not a better version of this one.
    """
    assert history.champion
    born = history.champion.generation
    return max(era.first for era in history.eras if era.rescores and era.first <= born)
