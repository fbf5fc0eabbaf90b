"""Surgery: editing a copy of the brain on show. The run's own genomes never change."""

import secrets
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
from neurolab.engine.lesioning import cuts_after, genes_of, with_lesion
from neurolab.engine.replay import Agent
from neurolab.lab.jobs import ProgressJob
from neurolab.lab.part import LabPart, PartState
from neurolab.lab.playback import Playback
from neurolab.lab.shown_individual import ShownIndividual
from neurolab.lab.stored_brains import state_of_agent
from neurolab.lab.undo import Edit, UndoHistory

RESTORED = "restored"  # the only edit that is listed for a brain that is again as it was
_SIMPLIFIED = "simplified to "


class BrainEditor(LabPart):
    """Changes genes, clamps neurons, ranks lesions and simplifies the brain on show."""

    reports_every_refusal = True
    stored_as, stores_brains = "edits", True

    def __init__(
        self, playback: Playback, selection: ShownIndividual, undo_history: UndoHistory
    ) -> None:
        self._undo_history = undo_history
        self._playback, self._selection = playback, selection
        self._lesion_test: ProgressJob[list[Lesion]] = ProgressJob("lesions")
        self._simplifying: ProgressJob[tuple[Agent, Simplification]] = ProgressJob("simplify")
        self._run = 0  # counts runs, to tell whether an edit was made in the open one
        self.leave_run()
        self.open()

    def leave_run(self) -> None:
        """Detach the edits from the run that is being dropped. The edited brains are kept."""
        self._run += 1
        self._edited_in_run: set[object] = set()  # the lineages of the open run's edited brains
        self._simplifying.cancel()

    def open(self) -> None:
        self.lesions: list[Lesion] = []
        self.lesioned: Agent | None = None  # the brain that `lesions` is about
        # The lesion that was last tried from the ranking, and the brain before and after it.
        self._tried: tuple[Element, Agent, Agent] | None = None
        self._lesion_test.cancel()
        self._simplifying.cancel()

    @property
    def tried_lesion(self) -> Element | None:
        """The part that `try_lesion` removed, for as long as that brain is on show."""
        if self._tried is None or (shown := self._playback.agent) is None:
            return None
        element, _, after = self._tried
        return (
            element if (shown.lineage, shown.identity) == (after.lineage, after.identity) else None
        )

    @property
    def edits(self) -> list[Edit[Agent]]:
        """The edits to brains that have not been undone, oldest first."""
        return self._undo_history.done_of_kind("brain")

    @property
    def edited_brains(self) -> list[Agent]:
        """The latest version of each brain that has been edited."""
        return list({edit.after.lineage: edit.after for edit in self.edits}.values())

    @property
    def work_summary(self) -> str:
        count = len(self.edited_brains)
        return f"{count} edited brains" if count > 1 else "an edited brain" * count

    def stored_state(self) -> PartState:
        return {
            "brains": [
                {"brain": state_of_agent(each), "is_of_run": each.lineage in self._edited_in_run}
                for each in self.edited_brains
            ]
        }

    def restore_state(self, state: PartState) -> None:
        """Bring back each edited brain as one step of Undo, which leads to the original brain."""
        for each in state["brains"]:
            after = self._selection.restored_agent(each["brain"], each["is_of_run"])
            self._record("Edit Brain", after.unedited or after, after)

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
        space = self._agent.experiment.network.space
        low, high = space.bounds(gene)
        if space.unconstrained and low == high:
            raise NeurolabError(f"{name} is fixed at {low:.4g}. Choose Wire ▸ Free to change it.")
        for tied, sign in space.tied_to(gene).items():
            genes[tied] = sign * _checked(name, value, low, high)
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
        """Silence a neuron, or cut a synapse or all of a sensor's synapses."""
        wiring = self._agent.experiment.network.wiring
        if element.kind == "gene" and element.index not in wiring.connections:
            self.set_gene(element.index, 0.0)
        else:
            name, words, changes = self._lesion_of(self._agent, element)
            self._edit(name, words, **changes)

    def try_lesion(self, element: Element) -> None:
        """Make a lesion in place of the last one that was tried, select it, and replay."""
        base = self._tried[1] if self._tried and self.tried_lesion else self._agent
        name, words, changes = self._lesion_of(base, element)
        kept: dict[str, Any] = {"genes": base.genes, "held": base.held, "cut": base.cut}
        self._edit(name, words, earlier=base.edits, **(kept | changes))
        self._tried = element, base, self._agent
        self._playback.select(element)
        self._playback.show(self._agent)
        self._playback.cursor.playing = True

    def restore(self, element: Element) -> None:
        """Free a neuron, or give a cut synapse or a cut sensor's synapses their weights again."""
        if element.kind == "neuron":
            self.hold(element.index, None)
            return
        agent, name = self._agent, self.name_of(element)
        genes = agent.genes.copy()
        for gene in agent.cut.keys() & genes_of(agent, element):
            genes[gene] = agent.cut[gene]
        self._edit(f"Restore {name}", f"{name} restored", genes=genes)

    def restore_all(self) -> None:
        """Take back every edit to the brain on show, as one more step of Undo."""
        if original := self._agent.unedited:
            kept = ("genes", "held", "cut", "evaluator", "own_settings")
            changes = {name: getattr(original, name) for name in kept}
            self._edit("Restore Brain", RESTORED, **changes)

    def lesion_from_cursor(self, kind: str, what: str, duration: float | None = None) -> None:
        """Add a lesion that begins at the time cursor, in place of any earlier timed lesion.

        `kind` is one of `LESIONS`, and `what` is the value of that condition. With no `duration`
        the lesion lasts to the end of the episode.
        """
        agent, frame = self._agent, self._playback.cursor.frame
        world = agent.experiment.world
        time = round(frame * world.ports.time_step, 9)
        values = dict.fromkeys(LESIONS, "") | {
            kind: what,
            "lesion_time": time,
            "lesion_duration": duration,
        }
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

    def freeze_learning(self, frame: int | None) -> None:
        """Stop the weights from changing from a frame on, or with None let them learn."""
        agent = self._agent
        original, ports = agent.unedited or agent, agent.experiment.world.ports
        if frame == agent.experiment.conditions.freeze_step(ports):
            return
        time = round(frame * ports.time_step, 9) if frame else None
        own, usual = dict(agent.own_settings), original.experiment.conditions
        for name, value in {"learning": frame != 0, "freeze_time": time}.items():
            key = f"conditions.{name}"
            own[key] = value
            if value == getattr(usual, name) and key not in original.own_settings:
                del own[key]
        if frame is None:
            name, words = "Resume Learning", "learning resumed"
        else:
            moment = f"time {time:g}" if time else "birth"
            name, words = "Freeze Learning", f"learning frozen from {moment}"
        evaluator = evaluator_under(original.evaluator, own)
        self._edit(name, words, evaluator=evaluator, own_settings=own, ghosts=np.empty((0, 0)))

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
        words = _SIMPLIFIED + result.describe_size()
        # What Simplify removes is left out of the pictures, and not marked as cut.
        self._edit("Simplify", words, genes=result.simplified.genome, cut={})

    @property
    def _agent(self) -> Agent:
        if self._playback.agent is None:
            raise NeurolabError("no brain is on show yet")
        return self._playback.agent

    def _lesion_of(self, agent: Agent, element: Element) -> tuple[str, str, dict[str, Any]]:
        """Return the name and the description of a lesion, and the fields that it changes."""
        name, after = self.name_of(element), with_lesion(agent, element)
        if element.kind == "neuron":
            return f"Silence {name}", f"{name} silenced", {"held": after.held}
        words = f"sensor {name} cut" if element.kind == "sensor" else f"{name} cut"
        return f"Cut {name}", words, {"genes": after.genes, "cut": after.cut}

    def _edit(
        self,
        name: str,
        words: str,
        continues: bool = False,
        earlier: tuple[str, ...] | None = None,
        **changes: Any,
    ) -> None:
        """Display an edited copy of the brain, and record the edit as a step of Undo.

        `name` labels the step in the Edit menu, and `words` describes it in the Surgery panel.
        `earlier` replaces the descriptions of the edits before it.
        """
        shown, history = self._agent, self._undo_history
        dragged = history.open_edit(shown.lineage) if continues else None
        before = dragged.before if dragged else shown
        original = shown.unedited or shown
        earlier = before.edits if earlier is None else earlier
        if "genes" in changes and "cut" not in changes:
            changes["cut"] = cuts_after(before, changes["genes"])
        after = replace(
            shown,
            label=f"{original.label}, edited",
            unedited=original,
            edits=(*(each for each in earlier if each != RESTORED), words),
            lineage=shown.lineage or secrets.token_hex(8),
            is_placeholder=False,
            **changes,
        )
        if after.identity == original.identity:
            after = replace(after, label=original.label, edits=(RESTORED,))
        self._record(name, before, after, continues)
        self._selection.show_brain(after, rewind=False)

    def _record(self, name: str, before: Agent, after: Agent, continues: bool = False) -> None:
        edit = Edit("brain", name, after.lineage, before, after, partial(self._restore, self._run))
        self._undo_history.record(edit, continues)
        self._edited_in_run.add(after.lineage)

    def _restore(self, run: int, agent: Agent) -> None:
        shown = self._agent
        if run != self._run:
            agent = replace(agent, generation=None)
        if shown.episodes is agent.episodes:  # stay in the episode that is playing
            agent = replace(agent, episode=shown.episode, pokes=shown.pokes)
        self._selection.show_brain(agent, rewind=shown.episodes is not agent.episodes)


def is_simplified(agent: Agent) -> bool:
    return any(edit.startswith(_SIMPLIFIED) for edit in agent.edits)


def is_lesioned(agent: Agent, element: Element) -> bool:
    """Return whether `BrainEditor.restore` has anything to put back for this part."""
    if element.kind == "neuron":
        return element.index in agent.held
    genes = genes_of(agent, element)
    return bool(agent.cut.keys() & genes) and not agent.genes[genes].any()


def _checked(name: str, value: object, low: float, high: float) -> float:
    if not (isinstance(value, int | float) and low <= value <= high):
        raise NeurolabError(f"{name}: must be a number from {low:g} to {high:g}, not {value!r:.40}")
    return float(value)
