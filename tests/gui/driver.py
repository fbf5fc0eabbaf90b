"""Driving the real window: waiting, finding things by name, clicking and typing."""

from itertools import count
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QWidget,
)

from neurolab.gui.dialogs.preset_name import PresetNameDialog
from neurolab.gui.window import MainWindow

LEFT = Qt.MouseButton.LeftButton


class WindowDriver:
    """Clicks and types in a real window."""

    def __init__(self, qtbot, folder):
        self.qtbot = qtbot
        self._new_paths = (folder / f"file-{number}" for number in count())
        self.launch()

    # Starting, stopping and waiting

    def launch(self):
        self.window = MainWindow()
        self._lab = self.window.lab
        self.window.resize(1366, 740)
        self.window.show()
        self.window.activateWindow()
        self.settle()

    def quit(self):
        assert self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def kill(self):
        """End the window as a crash would: nothing that is not being written yet is written."""
        self.window.frames.stop()
        self._lab.work._start_write = lambda *arguments, **options: None
        self.quit()

    def until(self, condition, seconds=30):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=seconds * 1000)

    def settle(self):
        """Wait until the panels show what was last asked for."""
        lab = self._lab
        self.window.tick()
        self.until(lambda: lab.playback.replay and not (lab.playback.busy or lab.selection.busy))
        self.window.tick()

    def until_finished(self):
        self.until(lambda: self._lab.run.finished)
        self.settle()

    def until_scored(self):
        """Wait for the test score of the open brain, whether or not the window shows it."""
        self.until(self._lab.scorer.shown)
        self.window.tick()

    def until_code_runs(self, source):
        """Wait until the open world has been rebuilt from this source."""
        self.until(lambda: self._lab.document.experiment.world.source == source)
        self.settle()

    def until_generation_is_recorded(self):
        """Wait until the Generation panel has caught up with the run."""
        lab = self._lab
        self.window.tick()
        self.until(lambda: lab.grid.board and not (lab.grid.busy or lab.run.running))
        self.window.tick()

    def stop_clock(self):
        """Keep drawing frames, but move episodes and films only in `play_for` and `play_until`."""
        window = self.window
        window.frames.timeout.disconnect()
        window.tick = lambda: window.advance(0.0)
        window.frames.timeout.connect(window.tick)

    def play_for(self, seconds):
        for _ in range(round(4 * seconds)):
            self.window.advance(0.25)

    def play_until(self, condition, seconds=0.25):
        """Advance the stopped clock by `seconds` at a time, and miss no frame."""
        self.settle()
        for _ in range(1000):
            if condition():
                return
            self.window.advance(seconds)
            self.until(lambda: self.window.tick() or not self._lab.playback.busy)
        raise AssertionError("it played for 1000 frames")

    # Finding things by name

    @property
    def panel_titles(self):
        return list(self.window.docks.panels)

    def panel(self, title):
        """Bring a panel to the front, and return it."""
        self.window.docks.open_here(title)
        QApplication.processEvents()
        self.window.tick()
        return self.window.docks.panels[title]

    def go_to(self, workspace):
        self.click(self.window.header.workspaces[workspace])
        QApplication.processEvents()
        self.window.tick()

    def choose_tab(self, title):
        """Click a panel's tab, in whichever header shows it."""
        headers = [dock.header for dock in self.window.docks.widgets.values() if dock.header]
        (header,) = [h for h in headers if title in h.tabs and not h.visibleRegion().isEmpty()]
        self.click(header.tabs[title])
        QApplication.processEvents()
        self.window.tick()

    def find_command(self, words):
        """Choose the first result of the command search."""
        self.press("Find a Command")
        self.qtbot.keyClicks(self.window.search.query, words)
        self.qtbot.keyClick(self.window.search.query, Qt.Key.Key_Return)
        self.window.activateWindow()  # with no window manager, a pop-up keeps the focus
        QApplication.processEvents()
        self.window.tick()

    def is_showing(self, title):
        return self.window.docks.widgets[title].isVisible()

    def find(self, name, panel):
        """Return the control, table or view of a panel that has this accessible name."""
        return named_in(name, self.panel(panel))

    def button(self, text, panel):
        """Return the button of a panel that shows this text, or None."""
        buttons = self.window.docks.panels[panel].findChildren(QAbstractButton)
        return next((each for each in buttons if each.isVisible() and each.text() == text), None)

    def menu_entry(self, path):
        """Return the action at a path such as "File ▸ Export", or None."""
        menu = self.window.menuBar()
        if path.startswith("Share ▸ "):
            menu, path = self.window.header.share.menu(), path.removeprefix("Share ▸ ")
        for name in path.split(" ▸ "):
            named = {each.text().replace("&", "").rstrip("…"): each for each in menu.actions()}
            if (action := named.get(name)) is None:
                return None
            if menu := self.window.commands.menus.get(name):
                menu.aboutToShow.emit()
        return action

    # The mouse and the keyboard

    def click(self, widget, position=None, button=LEFT):
        self.qtbot.mouseClick(widget, button, pos=position or widget.rect().center())
        self.window.tick()

    def pixel(self, view, place):
        """Return the pixel at which a view draws a place of its scene."""
        view.grab()  # painting fits the scene to the view
        return QPoint(*view.to_pixels(place).round().astype(int).tolist())

    def click_at(self, view, place, button=LEFT):
        surface = view.viewport() if hasattr(view, "viewport") else view
        self.click(surface, self.pixel(view, place), button)

    def drag(self, view, start, end, button=LEFT):
        """Drag between two places of a view's scene."""
        first, last = self.pixel(view, start), self.pixel(view, end)
        self.qtbot.mousePress(view, button, pos=first)
        self.qtbot.mouseMove(view, last)
        self.qtbot.mouseRelease(view, button, pos=last)
        self.window.tick()

    def press(self, command):
        """Choose a command from its menu."""
        action = self.window.commands[command]
        self.until(action.isEnabled, seconds=5)  # commands are enabled a frame late
        action.trigger()
        self.window.tick()

    def open_menu(self, name):
        """Click one of the timeline's menu buttons, and return its menu."""
        self.click(button := self.find(name, "Fitness"))
        return button.entries

    def pick(self, name, entry):
        """Click an entry, given by its text or index, in one of the timeline's menus."""
        menu = self.open_menu(name)
        texts = [each.text().replace("&", "") for each in menu.actions()]
        action = menu.actions()[entry if isinstance(entry, int) else texts.index(entry)]
        self.click(menu, menu.actionGeometry(action).center())
        self.window.activateWindow()  # with no window manager, a menu does not hand the focus back

    def push(self, text, panel):
        """Click the button or check box of a panel that shows this text, once it is there."""
        self.panel(panel)
        self.until(lambda: self.button(text, panel))
        button = self.button(text, panel)
        self.click(button, QPoint(8, 8) if isinstance(button, QCheckBox) else None)

    def undo(self):
        self.press("Undo Edit")

    def redo(self):
        self.press("Redo Edit")

    def type(self, field, text):
        field.selectAll()
        self.qtbot.keyClicks(field, str(text))
        self.qtbot.keyClick(field, Qt.Key.Key_Return)
        self.window.tick()

    def choose(self, combo, value):
        assert combo.findData(value) >= 0
        combo.setCurrentIndex(combo.findData(value))
        combo.activated.emit(combo.currentIndex())
        self.settle()

    def will_answer(self, *answers):
        """Answer the next dialogs in turn, each with a button's name, a path or a function.

        The dialog that names a preset takes a name, or a path by way of its "Save as a file".
        """

        def answer():
            dialog = QApplication.activeModalWidget()
            is_naming = isinstance(dialog, PresetNameDialog)
            # A path must wait while the dialog before it is still being filled in.
            takes_a_path = is_naming or isinstance(dialog, QFileDialog)
            if dialog is None or (isinstance(answers[0], Path) and not takes_a_path):
                QTimer.singleShot(10, self.window, answer)
                return
            if is_naming and isinstance(answers[0], Path):
                self.will_answer(*answers)
                dialog.file_button.click()
                return
            if answers[1:]:
                self.will_answer(*answers[1:])
            if callable(answers[0]):
                answers[0](dialog)
            elif is_naming:
                self.qtbot.keyClicks(dialog.name, answers[0])
                self.qtbot.keyClick(dialog.name, Qt.Key.Key_Return)
            elif isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answers[0]))
                dialog.accept()
            else:
                dialog.button(QMessageBox.StandardButton[answers[0]]).click()

        QTimer.singleShot(10, self.window, answer)


def named_in(name, panel):
    return next(each for each in panel.findChildren(QWidget) if each.accessibleName() == name)
