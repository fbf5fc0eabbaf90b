"""Wiring by clicking: changing the brain's settings, while the brain on show keeps its genes."""

import secrets
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from neurolab.brains.base import HAND_WIRING, Element
from neurolab.brains.wiring.edits import Changes, Rewiring
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import STEP
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Agent
from neurolab.engine.shaping import rewiring_of, shape_of
from neurolab.lab.document import Document
from neurolab.lab.editing import is_simplified
from neurolab.lab.part import LabPart
from neurolab.lab.playback import Playback
from neurolab.lab.problems import Problems
from neurolab.lab.setting_edits import changes_between
from neurolab.lab.undo import Edit

_FIRST_WEIGHT = 0.1  # of a new synapse, in mutation steps: enough to be drawn, and to do little


class WiringEditor(LabPart):
    """Adds, removes, fixes, bounds and ties the parts of the brain, each as one step of Undo.

    Surgery changes one copy of a brain. These edits change the experiment, so they bind every
    later generation, and they end the run.
    """

    def __init__(
        self,
        document: Document,
        playback: Playback,
        problems: Problems,
        use: Callable[[Experiment, Agent | None], None],
    ) -> None:
        """`use` switches to other settings, and shows the given brain under them."""
        self._document, self._playback, self._problems = document, playback, problems
        self._use = use
        self.open()

    def open(self) -> None:
        self._tying: tuple[Element, int] | None = None  # a gene that awaits its partner, and a sign

    @property
    def is_available(self) -> bool:
        """Whether the brain on show belongs to the open settings, and they may be wired."""
        agent, experiment = self._playback.agent, self._document.experiment
        if agent is None or self._document.is_locked("brain.wiring"):
            return False
        return experiment.can_be_wired and agent.experiment.shares_genomes_with(experiment)

    @property
    def rewiring(self) -> Rewiring:
        return rewiring_of(self._agent.experiment)

    @property
    def is_tying(self) -> bool:
        """Whether the next part that is picked will be tied to the selected gene."""
        return self._tying is not None and self._tying[0] == self._playback.selected_part

    def pick(self, element: Element | None) -> None:
        """Select a part that the user clicked, or finish a tie with it."""
        tying, self._tying = self._tying if self.is_tying else None, None
        if tying and element and element.kind == "gene" and element != tying[0]:
            self._tie(tying[0].index, element.index, tying[1])
        else:
            self._playback.select(element)

    def begin_tie(self, gene: int, sign: int) -> None:
        self._tying = Element("gene", gene), sign

    def add(self, target: int, source: int) -> None:
        """Add the synapse from a node to a neuron, numbered as `Names` numbers them."""
        rewiring = self.rewiring
        name = _shown(rewiring.names.of_synapse(target, source))
        self._edit(f"Add {name}", f"{name} added", rewiring.add(target, source))

    def remove(self, gene: int) -> None:
        name = self._name(gene)
        self._edit(f"Remove {name}", f"{name} removed", self.rewiring.remove([gene]))

    def fix(self, gene: int) -> None:
        """Fix a gene at the value that it has in the brain on show."""
        name, value = self._name(gene), float(self._agent.genes[gene])
        changes = self.rewiring.limit(gene, "=", value)
        self._edit(f"Fix {name}", f"{name} fixed at {value:.4g}", changes)

    def keep_sign(self, gene: int, sign: int) -> None:
        """Bound a gene at 0. If it has the other sign in the brain on show, that is reversed."""
        name, word = self._name(gene), "positive" if sign > 0 else "negative"
        changes = self.rewiring.limit(gene, ">" if sign > 0 else "<", 0.0)
        value = sign * abs(float(self._agent.genes[gene]))
        self._edit(f"Keep {name} {word.title()}", f"{name} kept {word}", changes, {gene: value})

    def free(self, gene: int) -> None:
        name = self._name(gene)
        self._edit(f"Free {name}", f"{name} freed", self.rewiring.free(gene))

    def pair(self, node: int, image: int) -> None:
        rewiring = self.rewiring
        both = " and ".join(map(rewiring.names.of_node, (node, image)))
        self._edit(f"Mirror {both}", f"{both} mirrored", rewiring.pair(node, image))

    def rename(self, neuron: int, name: str) -> None:
        experiment = self._document.experiment
        neurons, changes = experiment.network.wiring.neurons, self.rewiring.rename(neuron, name)
        if neuron in (silenced := experiment.conditions.silenced(neurons)):
            names = [name if each == neuron else neurons[each] for each in silenced]
            changes["conditions.lesion_neurons"] = names
        self._edit(f"Rename {neurons[neuron]}", f"{neurons[neuron]} renamed {name}", changes)

    def keep_shape(self) -> None:
        """Remove every synapse that the brain on show does not use, so that none grows back."""
        changes = shape_of(self._agent.experiment, self._agent.genes)
        if not self._edit("Remove Unused Synapses", "unused synapses removed", changes):
            self._problems.remark = "This brain uses every synapse. Cut some, or Simplify it."

    def keep_simplified_shape(self) -> None:
        """Before a run begins from a simplified brain, make its shape the experiment's wiring."""
        if self.is_available and is_simplified(self._agent) and not self._document.assignment:
            self.keep_shape()

    @property
    def _agent(self) -> Agent:
        if self._playback.agent is None or not self.is_available:
            raise NeurolabError("the brain on show cannot be wired by hand under these settings")
        return self._playback.agent

    def _name(self, gene: int) -> str:
        return _shown(self.rewiring.names.of_gene(gene))

    def _tie(self, gene: int, other: int, sign: int) -> None:
        name, changes = self._name(gene), self.rewiring.tie(gene, other, sign)
        words = f"{name} tied to {'minus ' * (sign < 0)}{self._name(other)}"
        self._edit(f"Tie {name}", words, changes, {other: float(self._agent.genes[other])})

    def _edit(
        self, name: str, words: str, changes: Changes, values: dict[int, float] | None = None
    ) -> bool:
        """Change the settings and the brain on show, and return whether anything changed.

        `name` labels the step in the Edit menu. `values` are given to genes and their partners.
        """
        old, shown = self._document.experiment, self._agent
        if (new := old.changed(changes)) == old:
            return False
        genes = _rewired_genes(shown, new, values or {})
        was = _carried(shown, old, shown.genes, shown.edits or ("wiring restored",))
        now = _carried(shown, new, genes, (*shown.edits, words))
        if now and not shown.edits:
            now = replace(now, label=f"{shown.label}, edited")
        self._use(new, now)
        before, after = _settings_of(old, new), _settings_of(new, old)

        def restore(settings: Changes) -> None:
            self._use(
                self._document.experiment.changed(settings), was if settings is before else now
            )

        self._document.undo_history.record(Edit("settings", name, object(), before, after, restore))
        self._problems.remark = f"Wiring changed: {words}. Evolve begins a new run with it."
        return True


def _settings_of(experiment: Experiment, other: Experiment) -> Changes:
    """Return the changes that lead from `other` to `experiment`, with all of its wiring."""
    wiring = {f"brain.{name}": getattr(experiment.brain, name) for name in HAND_WIRING}
    return changes_between(other, experiment) | wiring


def _rewired_genes(shown: Agent, new: Experiment, values: dict[int, float]) -> np.ndarray:
    """Return a brain's genome, changed as little as the new wiring allows."""
    space, genes = new.network.space, shown.genes.copy()
    added = np.setdiff1d(
        new.network.wiring.connections, shown.experiment.network.wiring.connections
    )
    signs = np.where(space.bounds(added)[1] > 0, 1, -1)
    steps = space.rules[added, STEP]  # a weight that never mutates has only its usual value
    genes[added] = np.where(steps, _FIRST_WEIGHT * signs * steps, space.centre[added])
    for gene, value in values.items():
        for tied, sign in space.tied_to(gene).items():
            genes[tied] = sign * value
    return np.asarray(space.complete(genes[None])[0])


def _carried(
    shown: Agent, experiment: Experiment, genes: np.ndarray, edits: tuple[str, ...]
) -> Agent | None:
    """Return the brain on show under other wiring, or None if it is only a random brain."""
    if shown.is_placeholder:
        return None
    exists = set(experiment.network.wiring.connections.tolist())
    return replace(
        Agent.unseen(shown.label, evaluator_for(experiment), genes),
        held=shown.held,
        cut={gene: was for gene, was in shown.cut.items() if gene in exists and not genes[gene]},
        edits=edits,
        lineage=secrets.token_hex(8),
    )


def _shown(name: str) -> str:
    return name.replace("->", "→")
