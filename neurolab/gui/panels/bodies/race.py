"""The Race panel: the entrants, their lanes, and the finishing order."""

from collections.abc import Callable
from functools import partial
from textwrap import indent

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from neurolab.core.cancel import Cancel
from neurolab.engine.experiment import Experiment
from neurolab.engine.race import MOST_LANES, Finisher, Race, Standing
from neurolab.figures.printing.style import Style
from neurolab.gui.panels.base import Panel
from neurolab.gui.style import GAP, styled
from neurolab.gui.views.scene_view import SceneView
from neurolab.gui.widgets.basic import Text, button, column, padded, row
from neurolab.gui.widgets.playback_bar import TimeBar
from neurolab.lab.jobs import ProgressJob
from neurolab.worlds.capabilities import Raceable
from neurolab.worlds.plain_scenes import notice

_INVITATION = "Enter some creatures with the buttons above."
_SECONDS_BETWEEN_STANDINGS = 0.25  # so that they can be read, and clicked
_SECONDS_IN_LANE = 2.0  # of the race, before the lanes go to the latest leaders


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
        self._listed: list[Finisher] = []  # in the order of the list's rows
        commands = {
            "Champion": ("Enter the champion of this run", lab.enter_champion),
            "Generations": ("Enter the best of five generations of this run", self._add_run),
            "Bundled": ("Enter the champions that come with neurolab", line_up.add_bundled),
            "Presets…": ("Enter some saved champions", self._add_files),
            "Folder…": ("Enter every preset that a class has handed in", self._add_folder),
            "Clear": ("Take every entry out. No file is changed.", line_up.clear),
            "Save GIF…": ("Save the selected lanes, or the best, as an animation", self._save),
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
        self.order.setSpacing(GAP // 2)
        self.order_heading = Text(bold=True, elastic=True)
        self.time_bar, self.status = (
            TimeBar(self.theme, line_up.cursor),
            Text(faint=True, elastic=True),
        )
        self.footnote = Text(faint=True, wrap=True, elastic=True, size="small")
        *entering, clear, save = self.buttons.values()
        entries = (Text("Enter", faint=True), *entering, styled(clear, "quiet"))
        halves = row(
            column(self.view, self.time_bar, grow=self.view),
            column(self.order_heading, self.order, self.footnote, grow=self.order),
            grow=self.view,
            margin=0,
        )
        halves.setStretch(0, 3)
        halves.setStretch(1, 1)
        halves.setSpacing(2 * GAP)
        layout = padded(row(*entries, self.status, save, grow=self.status, margin=0), halves)
        layout.setStretch(1, 1)
        self.setLayout(layout)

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
        step = lab.document.experiment.world.ports.time_step
        frames = (cursor.frame, cursor.last_frame) if has_runners else (0, 0)
        self.time_bar.show_time(*(f"{frame * step:.1f} s" for frame in frames))
        self.time_bar.setEnabled(has_runners)
        is_new = self.is_stale("entries", race)
        is_moving = cursor.playing and cursor.frame < cursor.last_frame
        is_due = (
            is_new or not is_moving or self.is_due("order", _SECONDS_BETWEEN_STANDINGS, always=True)
        )
        if is_new:
            self._list(race)
        if race and is_due and self.is_stale("order", race, cursor.frame):
            self._show_standings(race.standings(cursor.frame))
            is_over = cursor.frame == race.frames - 1
            self.order_heading.setText(race.verdict if is_over else "Order so far")
        if self.is_stale("picture", race, cursor.frame, self._chosen(), lab.line_up.busy):
            self._show(race if has_runners else None, cursor.frame)
        lab.attempt(self._show_progress)

    def close_down(self) -> None:
        self.filming.close()

    def _chosen(self) -> list[Finisher]:
        rows = {index.row() for index in self.order.selectedIndexes()}
        return [each for at, each in enumerate(self._listed) if at in rows]

    def _list(self, race: Race | None) -> None:
        """Make a blank row for each runner, and list the entries that could not run."""
        self.order.clear()
        self.order_heading.clear()
        self._listed = list(race.finishers) if race else []
        self.note = race.world.race_rules if race else ""
        self.footnote.setText(race.lanes_note if race and race.finishers else "")
        if race is None:
            return
        self.order.addItems([""] * len(race.finishers))
        for name, reason in race.refusals:
            item = QListWidgetItem(f"Did not run: {name}: {reason}", self.order)
            item.setForeground(self.theme.colour("bad"))
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)

    def _show_standings(self, standings: list[Standing]) -> None:
        """Rewrite the runners' rows. A selected runner stays selected as it changes places."""
        chosen, self._listed = self._chosen(), [each.finisher for each in standings]
        for at, (finisher, place, words) in enumerate(standings):
            item, number = self.order.item(at), f"{place}.  " if place else ""
            item.setText(
                f"{number}{finisher.entry.name}\n{indent(words, ' ' * 5 if place else '')}"
            )
            item.setSelected(finisher in chosen)

    def _show(self, race: Race | None, frame: int) -> None:
        view = self.view
        view.update()
        if race is None:
            view.scene = notice("Lining up…" if self.lab.line_up.busy else _INVITATION)
        else:
            view.scene = race.scene(frame, self._chosen() or _leaders(race, frame))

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


def _leaders(race: Race, frame: int) -> list[Finisher]:
    """Return the runners in their recent order. Lanes given to the winners would give them away."""
    if len(race.finishers) <= MOST_LANES or frame >= race.frames - 1:
        return list(race.finishers)
    spell = max(round(_SECONDS_IN_LANE / race.finishers[0].world.ports.time_step), 1)
    return [each.finisher for each in race.standings(frame - frame % spell)]
