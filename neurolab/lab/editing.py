"""Surgery: editing a copy of the brain on show. The run's own genomes never change."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from neurolab.analysis.lesions import Lesion, rank_lesions
from neurolab.analysis.simplify import Simplification, simplify
from neurolab.brains.base import MOST_HELD, Element
from neurolab.core.errors import NeurolabError
from neurolab.engine.conditions import LESIONS
from neurolab.engine.evaluators import evaluator_under
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.replay import Agent
from neurolab.lab.jobs import ProgressJob
from neurolab.lab.part import LabPart
from neurolab.lab.playback import Playback
from neurolab.lab.shown_individual import ShownIndividual
from neurolab.lab.undo import Edit, UndoHistory


class BrainEditor(LabPart):
    """Changes genes, clamps neurons, ranks lesions and simplifies the brain on show."""

    reports_every_refusal = True

    def __init__(
        self, playback: Playback, selection: ShownIndividual, undo_history: UndoHistory
    ) -> None:
        self._undo_history = undo_history
        self._playback, self._selection = playback, selection
        self._lesion_test: ProgressJob[list[Lesion]] = ProgressJob("lesions")
        self._simplifying: ProgressJob[tuple[Agent, Simplification]] = ProgressJob("simplify")
        self._run = 0  # counts runs, to tell whether an edit was made in the open one
        self.open()

    def leave_run(self) -> None:
        """Detach the edits from the run that is being dropped. The edited brains are kept."""
        self._run += 1
        self._simplifying.cancel()

    def open(self) -> None:
        self.lesions: list[Lesion] = []
        self.lesioned: Agent | None = None  # the brain that `lesions` is about
        self._lesion_test.cancel()
        self._simplifying.cancel()

    @property
    def edits(self) -> list[Edit[Agent]]:
        """The edits to brains that have not been undone, oldest first."""
        return self._undo_history.done_of_kind("brain")

    @property
    def edited_brains(self) -> list[Agent]:
        """The latest version of each brain that has been edited."""
        return list({edit.after.lineage: edit.after for edit in self.edits}.values())

    @property
    def lesion_progress(self) -> tuple[int, int] | None:
        return self._lesion_test.progress if self._lesion_test.busy else None

    @property
    def simplify_progress(self) -> tuple[int, int] | None:
        return self._simplifying.progress if self._simplifying.busy else None

    def name_of(self, element: Element) -> str:
        experiment = self._agent.experiment
        return experiment.network.wiring.names(experiment.world.ports.sensors)[element]

    def set_gene(self, gene: int, value: object, continues: bool = False) -> None:
        """Set one gene. With `continues`, merge this into the last edit, as during a drag."""
        name, genes = self.name_of(Element("gene", gene)), self._agent.genes.copy()
        genes[gene] = _checked(name, value, *self._agent.experiment.network.space.bounds(gene))
        self._edit(f"Change {name}", f"{name} = {genes[gene]:.4g}", continues, genes=genes)

    def hold(self, neuron: int, output: object) -> None:
        """Clamp a neuron's output. An output of 0 silences the neuron, and None frees it."""
        name, held = self.name_of(Element("neuron", neuron)), dict(self._agent.held)
        if output is None:
            if held.pop(neuron, None) is not None:
                self._edit(f"Free {name}", f"{name} freed", held=held)
            return
        held[neuron] = _checked(name, output, -MOST_HELD, MOST_HELD)
        if output:
            self._edit(f"Clamp {name}", f"{name} clamped at {output:g}", held=held)
        else:
            self._edit(f"Silence {name}", f"{name} silenced", held=held)

    def lesion(self, element: Element) -> None:
        if element.kind == "neuron":
            self.hold(element.index, 0.0)
        elif element.kind == "gene":
            self.set_gene(element.index, 0.0)
        else:
            genes = self._agent.genes.copy()
            genes[self._agent.experiment.network.wiring.genes_of_sensor(element.index)] = 0
            name = self.name_of(element)
            self._edit(f"Cut {name}", f"sensor {name} cut", genes=genes)

    def lesion_from_cursor(self, kind: str, what: str) -> None:
        """Add a lesion that begins at the time cursor, in place of any earlier timed lesion.

        `kind` is one of `LESIONS`, and `what` is the value of that condition.
        """
        agent, frame = self._agent, self._playback.cursor.frame
        world = agent.experiment.world
        time = round(frame * world.ports.time_step, 9)
        values = dict.fromkeys(LESIONS, "") | {kind: what, "lesion_time": time}
        lesion = {f"conditions.{name}": value for name, value in values.items()}
        evaluator = evaluator_under(agent.evaluator, lesion)
        conditions = evaluator.experiment.conditions
        conditions.state_changes(world)  # refuses a name that the state lacks
        if not conditions.has_lesion:
            raise NeurolabError("write the change to make, such as: x = x + 1")
        words = f"{conditions.describe_lesion()} at time {time:g}"
        own = {**agent.own_settings, **lesion}
        self._edit(
            "Timed Lesion", words, evaluator=evaluator, own_settings=own, ghosts=np.empty((0, 0))
        )

    def show_latest_edit(self) -> None:
        self.show(self.edits[-1].after)

    def show(self, edited: Agent) -> None:
        """Show one of `edited_brains` again."""
        next(edit for edit in self.edits if edit.after is edited).restore(edited)

    def move_to(self, evaluator: Evaluator, anew: bool = False) -> None:
        """Move the brains in the undo history to a new evaluator, after a change of settings."""
        for edit in (*self._undo_history.done, *self._undo_history.undone):
            if edit.kind == "brain":
                edit.before = edit.before.under(evaluator, anew)
                edit.after = edit.after.under(evaluator, anew)

    def test_lesions(self) -> None:
        """Start ranking lesions, or cancel the ranking if it is running."""
        if self._lesion_test.busy:
            self._lesion_test.cancel()
            return
        agent = self._agent
        self.lesions, self.lesioned = [], agent
        self._selection.hold_still()
        self._lesion_test.begin(lambda cancel, progress: rank_lesions(agent, cancel, progress))

    def simplify(self) -> None:
        """Start removing every part that the brain can spare, or cancel that if it is running."""
        if self._simplifying.busy:
            self._simplifying.cancel()
            return
        agent = self._agent
        if agent.is_placeholder:
            raise NeurolabError(
                "this brain is random, so it can spare everything. Evolve it first."
            )
        self._selection.hold_still()
        self._simplifying.begin(lambda cancel, progress: (agent, simplify(agent, cancel, progress)))

    def tick(self, seconds: float) -> None:
        self.lesions = self._lesion_test.take() or self.lesions
        if done := self._simplifying.take():
            self._show_simplified(*done)

    def close(self) -> None:
        self._lesion_test.close()
        self._simplifying.close()

    def _show_simplified(self, agent: Agent, result: Simplification) -> None:
        shown = self._agent
        if (shown.identity, shown.experiment.rules) != (agent.identity, agent.experiment.rules):
            raise NeurolabError(
                "another brain or world came on show while Simplify worked, so nothing was changed."
                " Simplify again."
            )
        if np.array_equal(result.simplified.genome, agent.genes):
            raise NeurolabError("This brain can spare no neuron or synapse. Nothing was changed.")
        self._playback.select(None)
        self._edit(
            "Simplify", f"simplified to {result.describe_size()}", genes=result.simplified.genome
        )

    @property
    def _agent(self) -> Agent:
        if self._playback.agent is None:
            raise NeurolabError("no brain is on show yet")
        return self._playback.agent

    def _edit(self, name: str, words: str, continues: bool = False, **changes: Any) -> None:
        """Display an edited copy of the brain, and record the edit as a step of Undo.

        `name` labels the step in the Edit menu, and `words` describes it in the Surgery panel.
        """
        shown, history = self._agent, self._undo_history
        dragged = history.open_edit(shown.lineage) if continues else None
        before = dragged.before if dragged else shown
        original = shown.unedited or shown
        after = replace(
            shown,
            label=f"{original.label}, edited",
            unedited=original,
            edits=(*before.edits, words),
            lineage=shown.lineage or object(),
            is_placeholder=False,
            **changes,
        )
        restore = partial(self._restore, self._run)
        history.record(Edit("brain", name, after.lineage, before, after, restore), continues)
        self._selection.pin(after, rewind=False)

    def _restore(self, run: int, agent: Agent) -> None:
        shown = self._agent
        if run != self._run:
            agent = replace(agent, generation=None)
        if shown.episodes is agent.episodes:  # stay in the episode that is playing
            agent = replace(agent, episode=shown.episode, pokes=shown.pokes)
        self._selection.pin(agent, rewind=shown.episodes is not agent.episodes)


def _checked(name: str, value: object, low: float, high: float) -> float:
    if not (isinstance(value, int | float) and low <= value <= high):
        raise NeurolabError(f"{name}: must be a number from {low:g} to {high:g}, not {value!r:.40}")
    return float(value)
