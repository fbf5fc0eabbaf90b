"""The main window, which only wires the parts together."""

import time
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
    QKeySequence,
    QShortcut,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from neurolab.core.folders import bundled_folder, data_folder
from neurolab.files.bundled import bundled_presets
from neurolab.files.library import load
from neurolab.gui.dialogs.help import Help
from neurolab.gui.dialogs.messages import Messages
from neurolab.gui.panels.base import Context
from neurolab.gui.panels.study.session import StudySession
from neurolab.gui.shell.actions import CommandActions
from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.documents import Documents
from neurolab.gui.shell.exporter import Exporter
from neurolab.gui.shell.layout_tabs import LayoutTabs
from neurolab.gui.shell.layouts import LAYOUTS, layout_for
from neurolab.gui.shell.lesson_bar import LessonBar
from neurolab.gui.shell.menus import command_table
from neurolab.gui.shell.menus.parts import WindowParts
from neurolab.gui.shell.projector import Projector
from neurolab.gui.shell.status import Status
from neurolab.gui.shell.toolbar import RunBar
from neurolab.gui.shell.welcome.screen import Welcome
from neurolab.gui.shell.worker import EvolutionThread
from neurolab.gui.theme import Theme
from neurolab.lab.lab import Lab
from neurolab.lab.lessons.player import LessonPlayer
from neurolab.lab.precompile import Precompilation

_FRAME_MS = 32
_FRAMES_BETWEEN_LABELS = 4  # while evolving; labels could not be read any faster
_FRAMES_BEFORE_KERNELS = 2  # so that the window is painted first
_LONGEST_TICK = 0.25  # seconds; after a longer stall the replay resumes from where it was


class MainWindow(QMainWindow):
    """Creates the lab, panels and bars, and updates them at every frame."""

    def __init__(self) -> None:
        super().__init__()
        self.preferences = QSettings(
            str(data_folder() / "window.ini"), QSettings.Format.IniFormat, self
        )
        self.lab = Lab(load(bundled_presets()["lander"]))
        self._first_experiment = self.lab.document.experiment
        self._precompilation = Precompilation(self._first_experiment)
        self.theme = Theme(self, bool(self.preferences.value("dark", True, bool)))
        self.messages = Messages(self)
        self.lesson_player = LessonPlayer(self.lab)
        self.documents = Documents(
            self, self.lab, self.messages, self.preferences, self.lesson_player
        )
        self.study = StudySession()
        self.docks = Docks(
            self, Context(self.lab, self.theme, self.documents, self.study, self._run_command)
        )
        self.exporter = Exporter(
            self, self.lab, self.documents.paths, self.docks.export_choices, self.docks.export_kinds
        )
        self.lessons = LessonBar(self.lesson_player, self.documents, self.docks)
        self.welcome = Welcome(
            self, self.lab, self.theme, self.documents, self.docks, self.lessons.open
        )
        self.help = Help(self, self.theme, lambda: self.commands.shortcuts_page())
        self.projector = Projector(self, self.theme, self.docks, self.lesson_player)
        parts = WindowParts(
            window=self,
            lab=self.lab,
            theme=self.theme,
            messages=self.messages,
            documents=self.documents,
            docks=self.docks,
            study=self.study,
            exporter=self.exporter,
            lesson_player=self.lesson_player,
            lessons=self.lessons,
            welcome=self.welcome,
            help=self.help,
            projector=self.projector,
        )
        self.commands: CommandActions = CommandActions(
            self, command_table(parts), self.theme, self.lab.attempt
        )
        self.toolbar = RunBar(self.lab, self.commands, self.documents)
        self.layout_tabs = LayoutTabs(self.docks)
        self.projector.toggled.connect(self.toolbar.set_simple)
        self.status = Status(self.lab)
        self._stack_bars()
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(bundled_folder("resources") / "icon.svg")))
        self.docks.arranged.connect(self.welcome.hide)
        QShortcut(QKeySequence("Esc"), self, self._escape)
        self._restore_layout()
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._follow_focus)
        self.theme.changed.connect(self._restyle)
        self._restyle()

        self._suited_layout = "Watch"
        self._openings, self._code_alerts = self.lab.document.openings, self.lab.code.alerts
        self._has_kernels = False  # whether the open experiment's kernels are compiled
        self._thread = EvolutionThread(self, self.lab.run.runner)
        self._thread.start()

        # Poll the lab on a timer, because signals from a fast run would flood the event queue.
        self.frames = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self.frames.timeout.connect(self.tick)
        self.frames.start()
        self._last_tick, self._frames_drawn = time.monotonic(), 0
        self._refresh()

    def tick(self) -> None:
        now = time.monotonic()
        seconds, self._last_tick = min(now - self._last_tick, _LONGEST_TICK), now
        self.advance(seconds)

    def advance(self, seconds: float) -> None:
        """Advance the lab by `seconds`, and draw one frame."""
        progress = self._precompilation.progress_of(self.lab.document.experiment)
        self._has_kernels = progress is None
        if progress:
            self.lab.is_ready = False
            self.status.show_compiling(*progress)
        elif self._frames_drawn >= _FRAMES_BEFORE_KERNELS:
            self.lab.tick(seconds)
            self.lab.attempt(self.lesson_player.tick)
        self.lab.attempt(self.study.task.take)
        for problem in self.lab.problems.take():
            if self.lab.code.note_problem(problem):
                self.messages.show_error(problem)
        self._refresh()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.frames.isActive() and not self.documents.may_drop_work():
            event.ignore()
            return
        self.projector.leave()
        if self.lesson_player.lesson:
            self.lessons.end()
        self.preferences.setValue("geometry", self.saveGeometry())
        self.preferences.setValue(
            "layout", self.saveState() if self._is_worth_remembering else QByteArray()
        )
        self.preferences.setValue("layout name", self.docks.layout)
        self.preferences.setValue("dark", self.theme.is_dark)
        self.preferences.sync()
        self.frames.stop()
        self._precompilation.close()
        self.exporter.close()
        self.study.close()
        self.lesson_player.close()
        self.welcome.close_down()
        self.help.close()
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
        if self._has_kernels and self.lab.consent.is_changing:
            self.status.refresh()
            self._frames_drawn += 1
            return
        self.commands.refresh()
        self._follow_experiment()
        self._follow_code()
        self.lessons.refresh()
        self.layout_tabs.setVisible(self.lesson_player.lesson is None)
        self.layout_tabs.refresh(self.lab.document.experiment)
        if self.welcome.isVisible():
            lowest_bar = self.lessons if self.lessons.isVisible() else self.toolbar
            top = lowest_bar.geometry().bottom() + 1
            self.welcome.setGeometry(0, top, self.width(), self.status.y() - top)
            self.welcome.raise_()
            self.welcome.refresh()
        self.docks.refresh(self.lab.problems)
        self._frames_drawn += 1
        if not self.lab.run.running or self._frames_drawn % _FRAMES_BETWEEN_LABELS == 0:
            self._refresh_labels()

    def _follow_experiment(self) -> None:
        """Switch to the experiment's usual layout when a different kind of experiment opens."""
        experiment = self.lab.document.experiment
        suited = layout_for(experiment)
        if suited == self._suited_layout:
            return
        self._suited_layout = suited
        layout = LAYOUTS[self.docks.layout]
        if self.lesson_player.lesson:
            self.docks.layout = suited  # takes effect when the lesson ends
        elif not (layout.stays_open and layout.is_offered(experiment)):
            self.docks.use_layout(suited)

    def _follow_code(self) -> None:
        """Show the Code panel when it needs attention, and leave it when its world closes."""
        lab = self.lab
        is_opened = self._openings != lab.document.openings
        is_alerted = self._code_alerts != lab.code.alerts
        self._openings, self._code_alerts = lab.document.openings, lab.code.alerts
        is_free = self.lesson_player.lesson is None
        if is_alerted or (is_opened and lab.consent.withheld):
            if is_free and self.docks.widgets["Code"].isHidden():
                self.docks.use_layout("Code")
            self.welcome.hide()
            self.docks.bring_forward("Code")
        elif is_opened and is_free and lab.code.file is None and self.docks.layout == "Code":
            self.docks.use_layout("Watch")

    def _refresh_labels(self) -> None:
        self.setWindowTitle(f"{self.documents.name.replace('[*]', '[*][*]')}[*] – neurolab")
        self.setWindowModified(self.documents.is_modified)
        self.toolbar.refresh()
        if self._has_kernels:
            is_brain_visible = not self.welcome.isVisible()
            awaits_kernel = self._precompilation.is_awaited
            self.lab.problems.guard(self.status.refresh, is_brain_visible, awaits_kernel)

    @property
    def _is_worth_remembering(self) -> bool:
        """Whether to save the layout for the next launch, which opens the default experiment."""
        layout = LAYOUTS[self.docks.layout]
        return layout.is_restored and layout.is_offered(self._first_experiment)

    def _run_command(self, name: str) -> None:
        self.commands[name].trigger()

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        self.commands.lend_plain_keys(new)

    def _escape(self) -> None:
        if self.welcome.isVisible():
            self.welcome.hide()
        else:
            self.projector.leave()

    def _restyle(self) -> None:
        self.commands.restyle()
        self.docks.restyle()
        self.toolbar.restyle()
        self.welcome.restyle()

    def _restore_layout(self) -> None:
        geometry: Any = self.preferences.value("geometry", QByteArray(), QByteArray)
        layout: Any = self.preferences.value("layout", QByteArray(), QByteArray)
        if not self.restoreGeometry(geometry):
            room = self.screen().availableSize()
            self.resize(min(room.width(), 1600), min(room.height() - 30, 950))
        name = self.preferences.value("layout name")
        self.docks.use_layout(str(name) if name in LAYOUTS and not layout.isEmpty() else "Watch")
        if not layout.isEmpty():
            self.docks.restore(layout)
            self._stack_bars()  # the saved arrangement may predate one of the bars

    def _stack_bars(self) -> None:
        for bar in (self.toolbar, self.layout_tabs, self.lessons):
            self.removeToolBar(bar)
            self.addToolBar(bar)
            self.insertToolBarBreak(bar)
        self.toolbar.show()

    def showEvent(self, event: QShowEvent) -> None:
        # Restored floating docks are shown first, and so would lie behind this window.
        QTimer.singleShot(100, self, self.docks.raise_floating)
