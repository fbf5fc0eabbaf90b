"""The ways into a comparison: the menus that add and choose brains, and the empty panel's offer."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.figures.lineup import early_middle_and_latest
from neurolab.files import user_library, world_file
from neurolab.files.formats import read_any
from neurolab.files.preset import Preset
from neurolab.files.user_library import LibraryEntry
from neurolab.gui.shell.documents import BRAINS, Documents
from neurolab.gui.style import GAP, MARGIN, styled
from neurolab.gui.widgets.basic import Text, column, literal, shortened
from neurolab.gui.widgets.menu_button import add_choice, menu_button
from neurolab.lab.jobs import BackgroundValue
from neurolab.lab.lab import Lab

_SECONDS_TO_WAIT_FOR_LIBRARY = 3.0
_LONGEST_TITLE = 60


class AddMenu(QMenu):
    """Offers the brain on show, the Library's brains and any file. The chosen one becomes a pin."""

    def __init__(self, parent: QWidget, lab: Lab, documents: Documents) -> None:
        super().__init__(parent)
        self._lab, self._documents = lab, documents
        self._library: BackgroundValue[list[LibraryEntry]] = BackgroundValue("library-brains")
        self._elsewhere = QMenu("From Other Worlds", self)
        self.aboutToShow.connect(self._fill)

    def read_library(self, patience: float = 0.0) -> list[LibraryEntry]:
        """Return the Library's entries, or none until they have been read in the background."""
        stamps = tuple(user_library.stamps())
        return self._library.get((stamps,), lambda _: user_library.entries(), patience) or []

    def close_down(self) -> None:
        self._library.close()

    def _fill(self) -> None:
        self.clear()
        self._elsewhere.clear()
        attempt, kind = self._lab.attempt, self._lab.document.experiment.world.kind
        self.addAction("The Brain on Show", partial(attempt, self._add_shown))
        self.addAction("From a Preset or a Run…", partial(attempt, self._ask_for_file))
        self.addSeparator()
        for entry in self.read_library(_SECONDS_TO_WAIT_FOR_LIBRARY):
            if entry.preset and entry.preset.genes is not None:
                menu = self if entry.preset.experiment.world.kind == kind else self._elsewhere
                title = literal(shortened(entry.title, _LONGEST_TITLE))
                menu.addAction(title, partial(attempt, self._add_file, entry.path))
        if not self._elsewhere.isEmpty():
            self.addMenu(self._elsewhere)

    def _add_shown(self) -> None:
        self._lab.timeline.pin_shown()
        if pin := self._lab.timeline.shown_pin:
            self._lab.comparison.choose(pin)

    def _ask_for_file(self) -> None:
        if path := self._documents.paths.to_open("Add a brain", BRAINS):
            self._add_file(path)

    def _add_file(self, path: Path) -> None:
        if path.suffix.lower() == world_file.SUFFIX:  # reading it would run it
            raise NeurolabError(
                f"{path.name} is a world's code, and holds no brain. Choose a preset or a run."
            )
        preset = read_any(path)
        preset.genome()  # raises an error if there is none
        # A run's champion has its experiment's title, which would not tell two runs apart.
        name = preset.title if path.suffix.lower() == ".toml" else path.stem
        self._documents.worlds.when_compiled(preset.experiment, partial(self._pin, preset, name))
        if preset.notice:
            self._documents.messages.show_error(NeurolabError(preset.notice))

    def _pin(self, preset: Preset, name: str) -> None:
        self._lab.comparison.choose(self._lab.pins.add(replace(preset.agent(), label=name)))


def list_pins(lab: Lab, menu: QMenu) -> None:
    """Add an entry for every pin, with a tick on those that are being compared."""
    for pin in lab.pins:
        is_chosen = pin in lab.comparison.chosen
        choose = partial(lab.comparison.choose, pin, not is_chosen)
        add_choice(menu, f"{pin.letter}: {pin.name}", is_chosen, choose)
    menu.addSeparator()
    menu.addAction("Up to four are shown. A fifth replaces the oldest.").setEnabled(False)


class Invitation(QWidget):
    """Says how to begin a comparison, with a button that begins one."""

    def __init__(self, lab: Lab, add_menu: AddMenu) -> None:
        super().__init__()
        self._lab = lab
        self.heading = Text(wrap=True, size="title")
        self.advice = Text(faint=True, wrap=True)
        self.begin = styled(QPushButton("Compare early, middle and latest"), "primary")
        self.begin.clicked.connect(lambda: lab.attempt(self._begin))
        self.add = menu_button("Add a brain", "From the Library or a file", add_menu)
        self.add.setAccessibleName("Add a brain to begin")
        layout = column(margin=MARGIN)
        layout.setSpacing(GAP)
        layout.addStretch(1)
        for label in (self.heading, self.advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(label)
        layout.addSpacing(GAP)
        for control in (self.begin, self.add):
            layout.addWidget(control, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch(1)
        self.setLayout(layout)

    def present(self, has_one: bool) -> None:
        run = self._lab.run
        self.heading.setText("Add another brain" if has_one else "See brains side by side")
        has_generations = run.generations_done > 1
        if has_generations:
            advice = "Go to a generation on the timeline below, and press Pin."
        elif run.can_evolve:
            advice = "Press Evolve below to compare generations, or add brains from the Library."
        else:
            advice = "Add brains from the Library or from files."
        promise = "Up to four brains play from the same start, and show how their weights differ."
        self.advice.setText(advice if has_one else f"{advice}\n{promise}")
        self.begin.setVisible(has_generations)

    def _begin(self) -> None:
        lab, numbers = self._lab, early_middle_and_latest(self._lab.run.generations_done)
        for number in numbers:
            lab.pins.add_generation(number)
        for pin in lab.pins:
            if pin.generation in numbers:
                lab.comparison.choose(pin)
