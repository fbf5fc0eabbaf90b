"""Every command of the window, as one table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QMenu,
    QTabBar,
    QWidget,
)

from neurolab import __version__
from neurolab.gui.docks import LAYOUTS
from neurolab.gui.messages import Button
from neurolab.gui.widgets import tooltip

if TYPE_CHECKING:
    from neurolab.gui.window import MainWindow


@dataclass(frozen=True)
class Command:
    text: str
    keys: str
    tip: str
    run: Callable[[], object]
    icon: str = ""
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None


def _menus(window: "MainWindow") -> dict[str, list[Command | None]]:
    """None is a separator."""
    lab, documents, theme, player = (
        window.lab,
        window.documents,
        window.theme,
        window.lab.stage.player,
    )
    about = f"neurolab {__version__}\nWatch small neural networks evolve. MIT licence."
    director, surgeon = lab.director, lab.surgeon

    def test_lesions() -> None:
        window.docks.bring_forward("Surgery")
        surgeon.test_lesions()

    def pin(side: int) -> None:
        lab.comparison.pin(side, subject := documents.saver.shown_subject())
        window.status.showMessage(f"Pinned as {'AB'[side]}: {subject.label}", 3000)
        if lab.comparison.pair:
            window.docks.bring_forward("Compare")

    def has_run() -> bool:
        return lab.generations_done > 0

    def may_evolve() -> bool:
        return lab.experiment.world.has_task and not lab.is_following

    return {
        "&File": [
            Command("&Open…", "Ctrl+O", "Open a preset, a run or a brain", documents.ask_and_open),
            Command(
                "Open &Table…", "Ctrl+T", "Fit a curve to a CSV file", documents.ask_and_open_table
            ),
            None,
            Command("&Save Preset", "Ctrl+S", "Save the settings and champion", documents.save),
            Command("Save Preset &As…", "Ctrl+Shift+S", "Save to a new file", documents.save_as),
            Command(
                "Save Ru&n As…",
                "Ctrl+Alt+S",
                "Keep the whole history, from now on too",
                documents.save_run,
                enabled=has_run,
            ),
            None,
            Command(
                "&Export…",
                "Ctrl+E",
                "A figure, a table or an animation",
                window.exporter.ask_and_export,
            ),
            Command("Export &Brain…", "", "For another program", documents.export_brain),
            None,
            Command("&Quit", "Ctrl+Q", "Close neurolab", window.close),
        ],
        "&Run": [
            Command(
                "&Evolve",
                "F5",
                "Start evolving, or go on",
                lab.evolve,
                "dna",
                lambda: may_evolve() and not lab.running,
            ),
            Command("&Pause", "F6", "Pause evolution", lab.pause, "pause", lambda: lab.running),
            Command("&Step", "F7", "Evolve one generation", lab.step, "skip-next", may_evolve),
            Command(
                "Fine-&tune",
                "F9",
                "Go on from the champion by gradient descent",
                lab.fine_tune,
                "trending-down",
                lambda: lab.can_fine_tune,
            ),
            Command(
                "&Reset",
                "Ctrl+R",
                "Start again with the same seed. This run stays under File.",
                lab.reset,
                "restore",
            ),
            Command(
                "&New Seed",
                "Ctrl+Shift+R",
                "Start again with another seed. This run stays under File.",
                lab.new_seed,
                "dice-5",
            ),
            None,
            Command(
                "&Full Speed",
                "F8",
                "Evolve as fast as this computer can",
                lab.runner.toggle_full_speed,
                "fast-forward",
                checked=lambda: lab.runner.full_speed,
            ),
            Command("S&lower", "Ctrl+[", "Evolve more slowly", lambda: lab.runner.shift_pace(-1)),
            Command("F&aster", "Ctrl+]", "Evolve faster", lambda: lab.runner.shift_pace(1)),
        ],
        "&Timeline": [
            Command(
                "&Live",
                "End",
                "Follow the newest generation again",
                director.go_live,
                "access-point",
                lambda: has_run() and not director.is_live,
            ),
            Command(
                "Play &Best",
                "Ctrl+B",
                "Show the champion in unseen episodes",
                director.play_best,
                "trophy",
                has_run,
            ),
            Command(
                "&Earlier",
                "Left",
                "The generation before",
                lambda: director.shift(-1),
                enabled=has_run,
            ),
            Command(
                "L&ater",
                "Right",
                "The generation after",
                lambda: director.shift(1),
                enabled=has_run,
            ),
            Command(
                "Previous &Milestone",
                "Shift+Left",
                "The milestone before",
                lambda: director.jump(-1),
                enabled=has_run,
            ),
            Command(
                "&Next Milestone",
                "Shift+Right",
                "The milestone after",
                lambda: director.jump(1),
                enabled=has_run,
            ),
            Command(
                "&Film",
                "Ctrl+M",
                "Play through the generations",
                director.toggle_film,
                enabled=has_run,
                checked=lambda: director.is_filming,
            ),
            None,
            Command(
                "For&k Here",
                "Ctrl+K",
                "Go on from this generation as a new run",
                lab.fork,
                enabled=has_run,
            ),
            None,
            Command(
                "Keep This &Curve",
                "",
                "Leave it on the plot, beside later runs",
                lab.overlay_run,
                enabled=has_run,
            ),
            Command("&Overlay Run…", "", "Add a saved run's curve", documents.overlay_run_file),
            Command(
                "Clea&r Overlays",
                "",
                "Remove other runs' curves",
                lab.comparison.clear_overlays,
                enabled=lambda: bool(lab.comparison.overlays),
            ),
        ],
        "&Brain": [
            Command(
                "&Undo Edit",
                "Ctrl+Z",
                "Take back the last edit",
                lab.undo,
                enabled=lambda: bool(surgeon.edits) or lab.has_edited_points,
            ),
            Command(
                "&Redo Edit",
                "Ctrl+Shift+Z",
                "Make it again",
                surgeon.redo,
                enabled=lambda: surgeon.can_redo,
            ),
            Command(
                "Test Every &Lesion",
                "Ctrl+L",
                "Rank parts by the score lost without them",
                test_lesions,
            ),
            Command(
                "&Worst Episode",
                "Ctrl+W",
                "Play this brain's worst episode",
                lab.stage.show_worst_episode,
            ),
            None,
            Command(
                "Pin as &A",
                "Ctrl+1",
                "For Compare",
                partial(pin, 0),
            ),
            Command(
                "Pin as &B",
                "Ctrl+2",
                "For Compare",
                partial(pin, 1),
            ),
            None,
            Command(
                "&Evolve from This Brain",
                "",
                "Start a new run from the brain on show",
                lab.evolve_from_shown,
            ),
            Command(
                "&Save This Brain As…",
                "",
                "The brain on show, with its edits, as a preset",
                documents.save_shown,
            ),
        ],
        "&View": [
            Command(
                "&Play Episode",
                "Space",
                "Play or hold the episode",
                player.toggle,
                checked=lambda: player.playing,
            ),
            Command("Frame &Back", ",", "One step back", lambda: player.seek(player.frame - 1)),
            Command("Frame &Forward", ".", "One step on", lambda: player.seek(player.frame + 1)),
            None,
            Command(
                "&Dark Theme",
                "Ctrl+D",
                "Dark or light",
                lambda: theme.set_dark(not theme.is_dark),
                checked=lambda: theme.is_dark,
            ),
            None,
            *(
                Command(
                    f"{name} Layout",
                    f"Alt+{number}",
                    "Arrange the panels",
                    partial(window.docks.use_layout, name),
                )
                for number, name in enumerate(LAYOUTS, 1)
            ),
            Command("&Reset Layout", "", "Put the panels back", window.docks.reset),
            None,
        ],
        "&Help": [
            Command(
                "&About",
                "",
                "Version and licence",
                lambda: window.messages.ask(about, Button.Ok, Button.Ok),
            ),
        ],
    }


class Actions:
    """The table as menus. `actions["Evolve"]` is a command's QAction."""

    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._commands: dict[QAction, Command] = {}
        self.menus: dict[str, QMenu] = {}
        for title, commands in _menus(window).items():
            menu = self.menus[_plain(title)] = window.menuBar().addMenu(title)
            for command in commands:
                if command:
                    menu.addAction(self._make(command))
                else:
                    menu.addSeparator()

    def lend_plain_keys(self, focused: QWidget | None) -> None:
        """A control that was reached by keyboard keeps Space and the arrows for itself."""
        is_control = isinstance(focused, QAbstractButton | QAbstractSlider | QComboBox | QTabBar)
        lends = is_control and not QApplication.mouseButtons()
        for action, command in self._commands.items():
            if command.keys in ("Space", "Left", "Right"):
                action.setShortcut(QKeySequence("" if lends else command.keys))

    def __getitem__(self, name: str) -> QAction:
        return next(action for action in self._commands if _plain(action.text()) == name)

    def refresh(self) -> None:
        for action, command in self._commands.items():
            action.setEnabled(command.enabled())
            if command.checked:
                action.setChecked(command.checked())

    def restyle(self) -> None:
        for action, command in self._commands.items():
            if command.icon:
                action.setIcon(self._window.theme.icon(command.icon))

    def _make(self, command: Command) -> QAction:
        action = QAction(command.text, self._window)
        action.setCheckable(command.checked is not None)
        action.setShortcut(QKeySequence(command.keys))
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(tooltip(f"{command.tip} ({keys})" if keys else command.tip))
        action.triggered.connect(lambda: self._run(command))
        self._window.addAction(action)  # shortcuts work even where the menu bar is hidden
        self._commands[action] = command
        return action

    def _run(self, command: Command) -> None:
        # A value that was typed but not yet entered counts before the command does.
        if isinstance(field := QApplication.focusWidget(), QAbstractSpinBox | QLineEdit):
            field.clearFocus()
        self._window.lab.attempt(command.run)
        self.refresh()


def _plain(text: str) -> str:
    return text.replace("&", "").rstrip("…")
