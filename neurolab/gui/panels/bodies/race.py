"""The Race panel: the entrants, their lanes, and the finishing order."""

from collections.abc import Callable
from functools import partial
from textwrap import indent

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSplitter

from neurolab.core.cancel import Cancel
from neurolab.engine.experiment import Experiment
from neurolab.engine.race import MOST_LANES, Finisher, Race
from neurolab.figures.printing.style import Style
from neurolab.gui.panels.base import Panel
from neurolab.gui.views.scene_view import SceneView
from neurolab.gui.widgets.basic import Text, button, column, row, slider
from neurolab.lab.jobs import ProgressJob
from neurolab.worlds.capabilities import Raceable
from neurolab.worlds.plain_scenes import notice

_INVITATION = "Enter some creatures with the buttons above."


class RacePanel(Panel):
    """Races the entered creatures under the rules of the open experiment."""

    title = "Race"
    about = "champions on the same ground"
    needs_body = False

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Raceable.of(experiment.world) is not None

    def build(self) -> None:
        lab, line_up = self.lab, self.lab.line_up
        self.race: Race | None = None
        self.filming: ProgressJob[str] = ProgressJob("film")
        self._saved = ""
        commands = {
            "Champion": ("Enter the champion of this run", lab.enter_champion),
            "Generations": ("Enter the best of five generations of this run", self._add_run),
            "Bundled": ("Enter the champions that come with neurolab", line_up.add_bundled),
            "Presets…": ("Enter some saved champions", self._add_files),
            "Folder…": ("Enter every preset that a class has handed in", self._add_folder),
            "Clear": ("Take every entry out. No file is changed.", line_up.clear),
            "Save GIF…": ("Save the visible lanes as an animation", self._save),
        }
        self.buttons = {
            name: button(name, tip, partial(lab.attempt, command))
            for name, (tip, command) in commands.items()
        }
        self.view, self.order = SceneView(self.theme), QListWidget()
        self.view.setAccessibleName("Lanes")
        self.order.setAccessibleName("Finishing order")
        self.order.setToolTip(f"Select up to {MOST_LANES} to see their lanes")
        self.order.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.order.setWordWrap(True)
        self.order.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.play = button("Play", "Play or pause the race", line_up.cursor.toggle)
        self.slider, self.status = slider("Time"), Text(faint=True, elastic=True)
        self.slider.valueChanged.connect(line_up.cursor.seek)
        halves = QSplitter(childrenCollapsible=False)
        halves.addWidget(self.view)
        halves.addWidget(self.order)
        halves.setSizes([3000, 1000])
        top = row(Text("Enter:"), *self.buttons.values(), self.status, grow=self.status)
        self.footnote = Text(faint=True, elastic=True)
        self.footnote.setMargin(4)
        controls = row(self.play, self.slider, grow=self.slider)
        self.setLayout(column(top, halves, self.footnote, controls, grow=halves))

    def why_empty(self) -> str:
        return "" if Raceable.of(self.lab.document.experiment.world) else "This world has no races."

    def next_step(self) -> str:
        return "Draw a Creature"

    def refresh(self) -> None:
        lab, cursor = self.lab, self.lab.line_up.cursor
        race = self.race = lab.line_up.race() if lab.is_ready else None
        has_runners = bool(race and race.finishers)
        has_brain = lab.run.champion is not None or lab.document.preset.genes is not None
        self.buttons["Champion"].setEnabled(has_brain)
        self.buttons["Generations"].setEnabled(lab.run.has_begun)
        self.buttons["Save GIF…"].setEnabled(has_runners and not self.filming.busy)
        if self.is_stale("play", cursor.playing):
            self.play.setIcon(self.theme.icon("pause" if cursor.playing else "play"))
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(cursor.last_frame)
            self.slider.setValue(cursor.frame)
        if self.is_stale("order", race):
            self._list(race)
        if self.is_stale("picture", race, cursor.frame, self._chosen(), lab.line_up.busy):
            self._show(race if has_runners else None, cursor.frame)
        lab.attempt(self._show_progress)

    def close_down(self) -> None:
        self.filming.close()

    def _chosen(self) -> list[Finisher]:
        rows = {index.row() for index in self.order.selectedIndexes()}
        finishers = self.race.finishers if self.race else []
        return [each for at, each in enumerate(finishers) if at in rows]

    def _list(self, race: Race | None) -> None:
        self.order.clear()
        self.footnote.setText(race.lanes_note if race and race.finishers else "")
        if race is None:
            return
        for each in race.finishers:
            self.order.addItem(
                f"{each.place}.  {each.entry.name}\n{indent(race.result_of(each), ' ' * 5)}"
            )
        for name, reason in race.refusals:
            item = QListWidgetItem(f"Did not run: {name}: {reason}", self.order)
            item.setForeground(self.theme.colour("bad"))
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)

    def _show(self, race: Race | None, frame: int) -> None:
        view = self.view
        view.update()
        if race is None:
            words = "Lining up…" if self.lab.line_up.busy else _INVITATION
            view.scene, view.caption = notice(words), ""
            return
        view.scene, view.caption = race.scene(frame, self._chosen()), race.world.race_rules
        if frame == race.frames - 1:
            view.caption += f": {race.verdict}"

    def _show_progress(self) -> None:
        self._saved = self.filming.take() or self._saved
        done, total = self.filming.progress
        self.status.setText(f"Filming: {done} of {total}" if self.filming.busy else self._saved)

    def _add_run(self) -> None:
        if history := self.lab.run.history:
            self.lab.line_up.add_generations(history)

    def _add_files(self) -> None:
        self.lab.line_up.add_files(
            self.documents.paths.several_to_open("Enter", "Presets (*.toml)")
        )

    def _add_folder(self) -> None:
        if folder := self.documents.paths.folder_to_open("Enter a folder of presets"):
            self.lab.line_up.add_files([folder])

    def _save(self) -> None:
        race, chosen = self.race, self._chosen()
        if race is None or not (path := self.documents.paths.to_save("Save", "race", ".gif")):
            return

        def film(cancel: Cancel, progress: Callable[[int, int], None]) -> str:
            from neurolab.figures.printing.animation import write_race  # matplotlib is slow to load

            write_race(path, race, Style(), cancel, progress, chosen)
            return f"Saved as {path.name}"

        self._saved = ""
        self.filming.begin(film)
