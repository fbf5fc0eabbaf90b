"""Every command of the window, as one table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QMenu

from neurolab import __version__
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
    return {
        "&File": [
            Command("&Open…", "Ctrl+O", "Open a preset", documents.ask_and_open),
            Command(
                "Open &Table…", "Ctrl+T", "Fit a curve to a CSV file", documents.ask_and_open_table
            ),
            None,
            Command("&Save Preset", "Ctrl+S", "Save the settings and champion", documents.save),
            Command("Save Preset &As…", "Ctrl+Shift+S", "Save to a new file", documents.save_as),
            Command("Export &Brain…", "", "For OpenBrain or ConvNetJS", documents.export_brain),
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
                lambda: not lab.running,
            ),
            Command("&Pause", "F6", "Pause evolution", lab.pause, "pause", lambda: lab.running),
            Command("&Step", "F7", "Evolve one generation", lab.step, "skip-next"),
            Command(
                "Fine-&tune",
                "F9",
                "Go on from the champion by gradient descent",
                lab.fine_tune,
                "trending-down",
                lambda: lab.can_fine_tune,
            ),
            Command(
                "Play &Best",
                "Ctrl+B",
                "Show the champion in unseen episodes",
                lab.director.play_best,
                "trophy",
                lambda: lab.champion is not None,
            ),
            Command(
                "L&ive",
                "End",
                "Follow the newest generation again",
                lab.director.go_live,
                "access-point",
                lambda: not lab.director.is_live,
            ),
            Command("&Reset", "Ctrl+R", "Start again with the same seed", lab.reset, "restore"),
            Command(
                "&New Seed", "Ctrl+Shift+R", "Start again with another seed", lab.new_seed, "dice-5"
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
