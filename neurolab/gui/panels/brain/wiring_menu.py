"""The menus with which a brain is wired by hand."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from neurolab.brains.base import Element
from neurolab.core.rounding import rounded
from neurolab.gui.dialogs.choices import ask_text
from neurolab.gui.widgets.basic import literal
from neurolab.gui.widgets.menu_button import MenuButton
from neurolab.lab.lab import Lab

# Runs a command that ends the run, once the open work is safe.
LeaveRun = Callable[[Callable[[], None]], None]


class WireButton(MenuButton):
    """Opens the ways to wire the selected part. Unlike surgery, they bind evolution too."""

    def __init__(self, lab: Lab, leave_run: LeaveRun, after_choice: Callable[[], None]) -> None:
        tip = "Change the circuit itself, for every generation of a new run"
        super().__init__("Wire", tip, self._fill_for_selection)
        self._lab, self._leave_run, self._after_choice = lab, leave_run, after_choice
        self.show_choice("Wire")

    def pick(self, element: Element | None) -> None:
        """Select a part that was clicked in a picture, or tie the selected gene to it."""
        wiring = self._lab.wiring
        if wiring.is_tying:
            self._run(wiring.pick, element)
        else:
            wiring.pick(element)
        self._after_choice()

    def offer_synapse(self, target: int, source: Element) -> None:
        """Offer, at the mouse, to add a synapse that the wiring leaves out."""
        wiring = self._lab.wiring
        if not wiring.is_available:
            return
        rewiring = wiring.rewiring
        node = source.index + (rewiring.names.first_neuron if source.kind == "neuron" else 0)
        if rewiring.is_possible[target, node]:
            name = rewiring.names.of_synapse(target, node).replace("->", "→")
            self.entries.clear()
            self._add(self.entries, f"Add Synapse {name}", wiring.add, target, node)
            self.entries.popup(QCursor.pos())

    def _fill_for_selection(self, menu: QMenu) -> None:
        element = self._lab.playback.selected_part
        if element and self._lab.wiring.is_available:
            (self._fill_for_gene if element.kind == "gene" else self._fill_for_node)(menu, element)

    def _fill_for_gene(self, menu: QMenu, element: Element) -> None:
        wiring, gene, agent = self._lab.wiring, element.index, self._lab.playback.agent
        assert agent
        space = agent.experiment.network.space
        low, high = (space.unconstrained or space).bounds(gene)
        if gene in agent.experiment.network.wiring.connections:
            self._add(menu, "Remove Synapse", wiring.remove, gene)
        self._add(menu, f"Fix at {rounded(agent.genes[gene])}", wiring.fix, gene)
        if low < 0 < high:
            self._add(menu, "Keep Positive", wiring.keep_sign, gene, 1)
            self._add(menu, "Keep Negative", wiring.keep_sign, gene, -1)
        menu.addAction("Tie to Another…", partial(self._begin_tie, gene, 1))
        if low < 0:
            menu.addAction("Tie to Minus Another…", partial(self._begin_tie, gene, -1))
        if wiring.rewiring.is_constrained(gene):
            self._add(menu, "Free", wiring.free, gene)

    def _fill_for_node(self, menu: QMenu, element: Element) -> None:
        wiring, rewiring = self._lab.wiring, self._lab.wiring.rewiring
        names, is_neuron = rewiring.names, element.kind == "neuron"
        first, can_add = names.first_neuron, rewiring.is_possible & ~rewiring.exists
        if not is_neuron and element.index >= first:
            menu.addAction("This sensor is wired through its neurons").setEnabled(False)
            return
        node = element.index + first * is_neuron
        if is_neuron and rewiring.can_rename(element.index):
            menu.addAction("Rename…", partial(self._rename, element.index, names.of_node(node)))
        targets = np.flatnonzero(can_add[:, node]).tolist()
        lists = {"Connect To": {first + at: partial(wiring.add, at, node) for at in targets}}
        if is_neuron:
            sources = np.flatnonzero(can_add[element.index]).tolist()
            lists["Connect From"] = {at: partial(wiring.add, element.index, at) for at in sources}
        alike = range(first, can_add.shape[1]) if is_neuron else range(first)
        lists["Mirror With"] = {at: partial(wiring.pair, node, at) for at in alike if at != node}
        for title, commands in lists.items():
            submenu = menu.addMenu(title)
            submenu.setEnabled(bool(commands))
            for other, command in commands.items():
                self._add(submenu, names.of_node(other), command)

    def _add(self, menu: QMenu, text: str, command: Callable[..., None], *arguments: int) -> None:
        menu.addAction(literal(text), lambda: self._run(command, *arguments))

    def _run(self, command: Callable[..., None], *arguments: object) -> None:
        self._lab.attempt(self._leave_run, partial(command, *arguments))

    def _begin_tie(self, gene: int, sign: int) -> None:
        self._lab.wiring.begin_tie(gene, sign)
        self._after_choice()

    def _rename(self, neuron: int, old: str) -> None:

        if name := ask_text(self.window(), "The neuron's name", old):
            self._run(self._lab.wiring.rename, neuron, name)
