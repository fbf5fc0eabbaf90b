"""Choosing the brain that a new run in the window starts from."""

from dataclasses import replace
from functools import partial

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.seeding import key_for
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Agent
from neurolab.files.ancestor import as_ancestor
from neurolab.files.preset import Preset
from neurolab.lab.document import Document
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.part import LabPart
from neurolab.lab.playback import Playback
from neurolab.lab.problems import Problems
from neurolab.lab.run_control import RunControl

_EDIT_IS_LEFT_OUT = (
    "The run goes on without your edits. Brain ▸ Evolve from This Brain starts one with them."
)
_SILENCE_STAYS = " Its silenced neurons stay silent in every run, until you clear Lesion neurons."


class RunStarter(LabPart):
    """Starts a run from the opened brain, from the brain on show, or from random brains.

    `RunControl.evolve` alone starts from random brains, as the `evolve` command and lessons do.
    """

    def __init__(
        self, document: Document, run: RunControl, playback: Playback, problems: Problems
    ) -> None:
        self._document, self._run, self._playback = document, run, playback
        self._problems = problems
        self._check: BackgroundJob[str] = BackgroundJob("ancestor")

    def prepare(self, edited: Agent | None) -> None:
        """If there is no run yet, set one up that goes on from `edited` or the opened brain.

        A run that exists goes on as it is, because edits are made to a copy of one of its brains.
        """
        preset = self._document.preset
        if self._run.evolution is not None:
            if edited:
                self._problems.remark = _EDIT_IS_LEFT_OUT
        elif edited and edited.experiment.shares_genomes_with(preset.experiment):
            self._begin(replace(preset, genes=edited.genes, held=edited.held), "your edited brain")
        elif preset.genes is not None:
            self._begin(preset, "the brain that you opened")

    def evolve_from_shown(self) -> None:
        """Start a new run with the current settings, whose ancestor is the brain on show."""
        self._run.check_runnable()
        agent, preset = self._playback.agent, self._document.preset
        if agent is None or not agent.experiment.shares_genomes_with(preset.experiment):
            raise NeurolabError("the brain on show does not fit these settings")
        self._begin(replace(preset, genes=agent.genes, held=agent.held), "this brain")
        self._run.evolve()

    def evolve_from_random(self) -> None:
        """Start a new run from random brains, and put away the brain that was opened."""
        self._run.check_runnable()
        self._run.reset()
        self._document.drop_genome()
        self._run.evolve()

    def open(self) -> None:
        self._check.cancel()

    def tick(self, seconds: float) -> None:
        if remark := self._check.take():
            self._problems.remark = remark

    def close(self) -> None:
        self._check.close()

    def _begin(self, brain: Preset, words: str) -> None:
        self._run.check_runnable()
        self._document.check_ancestor(brain.genes)
        ancestor = as_ancestor(brain)
        self._document.check_rules(ancestor.experiment)
        if self._run.evolution is not None:
            self._run.reset()
        if brain.held:
            self._document.use(ancestor.experiment)
        self._run.begin_from(ancestor.genome())
        remark = partial(_remark_on, ancestor.experiment, ancestor.genome(), words)
        self._check.start(lambda cancel: remark(cancel) + (_SILENCE_STAYS if brain.held else ""))


def _remark_on(experiment: Experiment, genes: np.ndarray, words: str, cancel: Cancel) -> str:
    """Say where the run starts, and warn if its first generation leaves out the brain itself."""
    search, space = experiment.optimizer, experiment.network.space
    first = search.ask(space, search.begin(space, genes), key_for(0, "ancestor"), cancel)
    if any(np.array_equal(genome, genes) for genome in first.genomes):
        return f"Evolution goes on from {words}. The Run menu can start from random brains."
    return (
        f"{search.title} samples around {words} and does not keep that brain itself, so its first"
        " generations may score less."
    )
