"""The main window, which only wires the parts together."""

import time
from functools import partial
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QWidget

from neurolab.core.folders import data_folder
from neurolab.files.autosaves import autosaves
from neurolab.files.library import bundled_presets, load
from neurolab.gui.actions import Actions
from neurolab.gui.docks import LAYOUTS, Docks
from neurolab.gui.documents import Documents
from neurolab.gui.exporter import Exporter
from neurolab.gui.messages import Messages
from neurolab.gui.panels.base import Context
from neurolab.gui.status import Status
from neurolab.gui.study_session import StudySession
from neurolab.gui.theme import Theme
from neurolab.gui.toolbar import RunBar
from neurolab.gui.worker import Compiler, EvolutionThread
from neurolab.lab.lab import Lab

_FRAME_MS = 32
_FRAMES_BETWEEN_WORDS = 4  # while evolving; they could not be read any faster
_LONGEST_TICK = 0.25  # seconds; after a longer hold-up the replay goes on from where it was


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.memory = QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat, self)
        self.lab = Lab(load(bundled_presets()["lander"]))
        self.theme = Theme(self, bool(self.memory.value("dark", True, bool)))
        self.messages = Messages(self)
        self.documents = Documents(self, self.lab, self.messages, self.memory)
        self.study = StudySession()
        self.docks = Docks(self, Context(self.lab, self.theme, self.documents, self.study))
        self.exporter = Exporter(self, self.lab, self.documents.paths)
        self.commands = Actions(self)
        self.toolbar = RunBar(self.lab, self.commands, self.documents, self.docks)
        self.status = Status(self.lab)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self._add_submenus()
        self._restore_layout()
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._follow_focus)
        self.theme.changed.connect(self._restyle)
        self._restyle()

        self._had_task = True
        self.is_ready = False  # until kernels can run
        self._thread = EvolutionThread(self, self.lab.runner)
        self._thread.start()
        self._compiler = Compiler(self)
        self._compiler.progressed.connect(self.status.show_compiling)
        self._compiler.done.connect(self._become_ready)
        self._compiler.begin()
        if not self.is_ready:
            self.status.show_compiling()

        # Polled, never signalled: a fast run would flood the event queue.
        self.frames = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self.frames.timeout.connect(self.tick)
        self.frames.start()
        self._last_tick, self._frames_drawn = time.monotonic(), 0
        self._refresh()

    def tick(self) -> None:
        now = time.monotonic()
        seconds, self._last_tick = min(now - self._last_tick, _LONGEST_TICK), now
        if self.is_ready:
            self.lab.attempt(self.lab.tick, seconds)
        self.lab.attempt(self.study.task.take)
        while self.lab.problems:
            self.messages.show_error(self.lab.problems.popleft())
        self._refresh()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.frames.isActive() and not self.documents.may_drop_work():
            event.ignore()
            return
        self.memory.setValue("geometry", self.saveGeometry())
        self.memory.setValue("layout", self.saveState() if self._had_task else QByteArray())
        self.memory.setValue("layout name", self.docks.layout)
        self.memory.setValue("dark", self.theme.is_dark)
        self.memory.sync()
        self.frames.stop()
        self._compiler.abandon()
        self.exporter.close()
        self.study.close()
        self.docks.close_down()
        self.lab.close()
        self._thread.wait()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        QTimer.singleShot(0, self, lambda: self.documents.open(path))  # let the drag end first

    def _refresh(self) -> None:
        self.commands.refresh()
        if (has_task := self.lab.experiment.world.has_task) != self._had_task:
            self._had_task = has_task
            self.docks.use_layout("Watch" if has_task else "Bench")
        self.lab.attempt(self.docks.refresh)
        self._frames_drawn += 1
        if not self.lab.running or self._frames_drawn % _FRAMES_BETWEEN_WORDS == 0:
            self._refresh_words()

    def _refresh_words(self) -> None:
        self.setWindowTitle(f"{self.documents.name.replace('[*]', '[*][*]')}[*] – neurolab")
        self.setWindowModified(self.documents.is_modified)
        self.toolbar.refresh()
        if self.is_ready:
            self.status.refresh()

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        self.commands.lend_plain_keys(new)

    def _become_ready(self) -> None:
        self.is_ready = True

    def _restyle(self) -> None:
        self.commands.restyle()
        self.docks.restyle()

    def _add_submenus(self) -> None:
        file_menu, documents = self.commands.menus["File"], self.documents
        self.recent_menu, self.autosaves_menu = (
            QMenu("Open &Recent", self),
            QMenu("Open Autosa&ved Run", self),
        )
        self.recent_menu.aboutToShow.connect(
            lambda: documents.fill_menu(self.recent_menu, documents.recent, str)
        )
        self.autosaves_menu.aboutToShow.connect(
            lambda: documents.fill_menu(
                self.autosaves_menu, autosaves(), lambda path: path.stem[:-5]
            )
        )
        for menu in (self.recent_menu, self.autosaves_menu):
            file_menu.insertMenu(self.commands["Open Table"], menu)
        self.panel_menu = QMenu("Export &Panel as PNG", self)
        file_menu.insertMenu(self.commands["Export Brain"], self.panel_menu)
        panels = self.commands.menus["View"].addMenu("Pa&nels")
        for title, dock in self.docks.widgets.items():
            panels.addAction(dock.toggleViewAction())
            dock.toggleViewAction().triggered.connect(dock.raise_)
            self.panel_menu.addAction(title, partial(self.lab.attempt, self._export_panel, title))

    def _export_panel(self, title: str) -> None:
        self.exporter.export_panel(title, self.docks.bring_forward(title))

    def _restore_layout(self) -> None:
        geometry: Any = self.memory.value("geometry", QByteArray(), QByteArray)
        layout: Any = self.memory.value("layout", QByteArray(), QByteArray)
        if not self.restoreGeometry(geometry):
            room = self.screen().availableSize()
            self.resize(min(room.width(), 1600), min(room.height() - 30, 950))
        name = self.memory.value("layout name")
        self.docks.use_layout(str(name) if name in LAYOUTS and not layout.isEmpty() else "Watch")
        self.restoreState(layout)

    def showEvent(self, event: QShowEvent) -> None:
        # Restored floating docks are shown first, and so would lie behind this window.
        QTimer.singleShot(100, self, self.docks.raise_floating)
