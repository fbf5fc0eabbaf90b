"""Saving the brain on show as a preset, and the run as a file of the user's own."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from neurolab.core.errors import NeurolabError
from neurolab.engine.history import History
from neurolab.engine.replay import Agent, identity_of
from neurolab.engine.shaping import in_own_shape, without_leftovers
from neurolab.files import user_library
from neurolab.files.champion import ANCESTOR_NOTE, champion_preset
from neurolab.files.disk import stamp_of
from neurolab.files.formats import PRESET, check_preset_name, write_as
from neurolab.files.preset import Origin, Preset
from neurolab.files.run.file import RunFile, check_run_name
from neurolab.lab.bodies.board import DrawingBoard
from neurolab.lab.document import Document, Draft, SavedFile
from neurolab.lab.editing import is_simplified
from neurolab.lab.playback import Playback
from neurolab.lab.run_control import RunControl
from neurolab.lab.scoring import TestScorer

_SECONDS_TO_WAIT_FOR_A_TEST = 2.0


class Saver:
    """Writes presets and runs to the user's own files. Nothing else in the lab changes those."""

    def __init__(
        self,
        document: Document,
        run: RunControl,
        playback: Playback,
        scorer: TestScorer,
        drawing: DrawingBoard,
    ) -> None:
        self._document, self._run, self._playback = document, run, playback
        self._scorer, self._drawing = scorer, drawing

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
        # A stage's rules must not replace the final ones, so its score does not hold for the file.
        is_in_stage = experiment.rules != settings.rules and any(
            each.rules == experiment.rules for each in settings.staged
        )
        if experiment.shares_genomes_with(settings):
            experiment = settings if is_in_stage else settings.under_rules_of(experiment)
        preset = self._document.preset.with_experiment(experiment)
        test = None if is_in_stage else self._scorer.shown(_SECONDS_TO_WAIT_FOR_A_TEST)
        history = self._run.history.snapshot() if self._run.history else None
        if history and agent.is_champion_of(history):
            contest = self._run.history, _scoring_began(history)
            return Draft(champion_preset(preset, history, test), contest)
        if preset.genes is not None and agent.identity == identity_of(preset.genes, preset.held):
            return Draft(preset, agent.identity)
        genes = agent.genes
        if is_simplified(agent) and not self._document.assignment:
            genes = without_leftovers(experiment, genes)
            experiment = in_own_shape(experiment, genes)
        note = "; ".join((agent.label, *agent.edits[-20:]))
        if history and agent.generation and history.eras[0].ancestor is not None:
            note += f". {ANCESTOR_NOTE}"
        origin = Origin(seed=experiment.run.seed, generation=agent.generation, note=note)
        saved = Preset(
            agent.titled(preset.title),
            preset.heading_without_brain()[1],
            experiment,
            genes,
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

    def earlier_save(self, draft: Draft) -> tuple[Path, str] | None:
        """Return the path and the title of the file where this draft's last version was saved.

        A file that another program has changed since does not count.
        """
        for path, saved in reversed(self._document.saved_files.items()):
            if saved.draft.source == draft.source:
                is_unchanged = path.is_file() and saved.stamp == stamp_of(path)
                return (path, saved.draft.preset.title) if is_unchanged else None
        return None

    def save(self, draft: Draft, path: Path, title: str = "") -> None:
        """Write a draft as a preset, under `title` if one is given, and list it in the Library."""
        check_preset_name(path)
        draft = replace(draft, preset=replace(draft.preset, title=title or draft.preset.title))
        write_as(path, draft.preset, PRESET)
        self._document.saved_files.pop(path.resolve(), None)
        self._document.saved_files[path.resolve()] = SavedFile(draft, stamp_of(path))
        user_library.remember(path)

    def run_writer(self, path: Path, title: str = "") -> Callable[[], None]:
        """Return a function that writes the run as it is now to `path`. Any thread may call it."""
        check_run_name(path)
        run = self._run.contents
        if run is None or not run.history:
            raise NeurolabError("there is no run to save yet")
        history = run.history.snapshot()
        copy = replace(run, title=title or run.title, history=history, is_autosave=False)
        return lambda: RunFile.create(path, copy, overwrite=True).release()

    def shown_agent(self) -> Agent:
        """Return the brain on show, with the experiment's title added to its label."""
        agent, title = self._playback.agent, self._document.preset.title
        if agent is None:
            raise NeurolabError("no brain is on show yet")
        return replace(agent, label=agent.titled(title))


def _scoring_began(history: History) -> int:
    """Return the first generation that was scored by the same rules as the champion.

    A champion under another world or fitness is not a better version of this one.
    """
    assert history.champion
    born = history.champion.generation
    return max(era.first for era in history.eras if era.rescores and era.first <= born)
