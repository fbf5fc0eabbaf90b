"""The commands that begin a creature, a maze, a world or a fit of the user's own."""

from functools import partial

from PySide6.QtWidgets import QMenu

from neurolab.files.preset import Preset
from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.documents import Documents
from neurolab.lab.blanks import blank_creature, blank_fit, blank_maze
from neurolab.lab.lab import Lab


class Maker:
    """Opens a nearly empty experiment, and shows the panel in which it is drawn."""

    def __init__(self, lab: Lab, documents: Documents, docks: Docks) -> None:
        self._lab, self._documents, self._docks = lab, documents, docks

    def creature(self) -> None:
        if self._begin(blank_creature(), "Draw"):
            self._lab.drawing.begin_blank()

    def maze(self) -> None:
        self._begin(blank_maze(), "World")

    def points(self) -> None:
        self._begin(blank_fit(), "World")

    def list_worlds(self, menu: QMenu) -> None:
        menu.addAction("Start from the Python of:").setEnabled(False)
        self._documents.worlds.list_templates(menu)

    def list_fits(self, menu: QMenu) -> None:
        attempt = self._lab.attempt
        menu.addAction("Fit My Own Table…", partial(attempt, self._documents.ask_and_open_table))
        menu.addAction("Draw Points to Fit", partial(attempt, self.points))

    def _begin(self, preset: Preset, panel: str) -> bool:
        """Open the preset, and return False if the user chose to keep what was open."""
        if not self._documents.may_drop_work():
            return False
        self._lab.open(preset)
        self._docks.begin_experiment()
        self._docks.bring_forward(panel)
        return True
