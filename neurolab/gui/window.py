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
    QPainter,
    QPaintEvent,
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
from neurolab.gui.shell.command_search import CommandSearch
from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.documents import Documents
from neurolab.gui.shell.exporter import Exporter
from neurolab.gui.shell.finished_lessons import FinishedLessons
from neurolab.gui.shell.header import Header
from neurolab.gui.shell.lesson_bar import LessonBar
from neurolab.gui.shell.lesson_editor.commands import LessonMaking
from neurolab.gui.shell.making import Maker
from neurolab.gui.shell.menus import command_table
from neurolab.gui.shell.menus.parts import WindowParts
from neurolab.gui.shell.projector import Projector
from neurolab.gui.shell.status import Status
from neurolab.gui.shell.welcome.screen import Welcome
from neurolab.gui.shell.work_status import WorkStatus
from neurolab.gui.shell.worker import EvolutionThread
from neurolab.gui.style import GAP
from neurolab.gui.theme import Theme
from neurolab.gui.widgets.basic import column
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
        self._precompilation = Precompilation(self.lab.document.experiment)
        self.theme = Theme(self, bool(self.preferences.value("dark", True, bool)))
        self.messages = Messages(self)
        self.lesson_player = LessonPlayer(self.lab)
        self.documents = Documents(
            self, self.lab, self.messages, self.preferences, self.lesson_player
        )
        self.study = StudySession()
        self.commands = CommandActions(self, self.theme, self.lab.attempt)
        self.docks: Docks = Docks(
            Context(
                self.lab,
                self.theme,
                self.documents,
                self.study,
                self.commands,
                show_panel=lambda title: self.docks.bring_forward(title),
            )
        )
        self._centre = centre = QWidget()
        self.setCentralWidget(centre)
        centre.setLayout(column(self.docks))
        centre.setContentsMargins(GAP, 0, GAP, 0)
        self.exporter = Exporter(
            self,
            self.lab,
            self.theme,
            self.documents.paths,
            self.docks.export_choices,
            self.docks.export_kinds,
        )
        self.lessons = LessonBar(
            self.lesson_player, self.documents, self.docks, FinishedLessons(self.preferences)
        )
        self.lesson_making = LessonMaking(self, self.lab, self.docks, self.documents, self.lessons)
        maker = Maker(self.lab, self.documents, self.docks)
        self.welcome = Welcome(
            self, self.lab, self.theme, self.documents, self.docks, self.lessons, maker
        )
        self.help = Help(self, self.theme, self.commands.shortcuts_page)
        self.search = CommandSearch(self, self.lab, self.commands, self.docks, self.documents)
        self.projector = Projector(self, self.theme, self.docks)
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
            lesson_making=self.lesson_making,
            maker=maker,
            welcome=self.welcome,
            help=self.help,
            search=self.search,
            projector=self.projector,
        )
        self.commands.add_menus(command_table(parts))
        self.header = Header(self.commands, self.theme)
        self.projector.toggled.connect(self.header.set_projected)
        self._work_status = WorkStatus(self, self.lab, self.header, self.docks)
        self.status = Status(self.lab)
        for bar in (self.header, self.lessons):
            self.addToolBar(bar)
            self.insertToolBarBreak(bar)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(bundled_folder("resources") / "icon.svg")))
        self.docks.requested.connect(self.welcome.hide)
        self.welcome.toggled.connect(self._make_way_for_welcome)
        QShortcut(QKeySequence("Esc"), self, self._escape)
        self._restore_geometry()
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._follow_focus)
        self.theme.changed.connect(self._restyle)
        self._restyle()

        self._openings = self.lab.document.openings
        self._code_alerts = self.lab.code.alerts, self.lab.brain_code.alerts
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
            self.lab.wait_for_kernels()
            self.status.show_compiling(*progress)
            self.lab.problems.guard(self.lab.work.save_if_due)
        elif self._frames_drawn >= _FRAMES_BEFORE_KERNELS:
            self.lab.tick(seconds)
            self.lab.attempt(self.lesson_player.tick)
        self.lab.attempt(self.study.task.take)
        for problem in self.lab.problems.take():
            if self.lab.code.note_problem(problem) and self.lab.brain_code.note_problem(problem):
                self.messages.show_error(problem)
        self._refresh()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.frames.isActive() and not (
            self.lesson_making.may_close() and self.documents.may_drop_work()
        ):
            event.ignore()
            return
        self.lab.work.leave()  # before the lesson ends, which changes the pace
        self.projector.leave()
        if self.lesson_player.lesson:
            self.lessons.end()
        self.preferences.setValue("geometry", self.saveGeometry())
        self.docks.remember_arrangement()
        self.preferences.setValue("arrangements", self.docks.arrangements)
        self.preferences.setValue("dark", self.theme.is_dark)
        self.preferences.sync()
        self.frames.stop()
        self._precompilation.close()
        self.exporter.close()
        self.study.close()
        self.lesson_player.close()
        self.lesson_making.close()
        self.help.close()
        self.docks.close_down()
        self.lab.close()
        self._thread.wait()

    def paintEvent(self, event: QPaintEvent) -> None:
        # A background from the style sheet would be inherited by the panels, which are paper.
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), self.theme.colour("window"))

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
        self._work_status.follow_workspace()
        self._follow_code()
        if self.welcome.isVisible():
            self.welcome.refresh()
        self.lessons.refresh(is_covered=self.welcome.isVisible())
        self.lesson_making.refresh()
        self.header.refresh()
        self.docks.catch_up()
        self._frames_drawn += 1
        if not self.lab.run.running or self._frames_drawn % _FRAMES_BETWEEN_LABELS == 0:
            self._refresh_labels()

    def _make_way_for_welcome(self, is_shown: bool) -> None:
        for part in (self.header, self._centre, self.status):
            part.setHidden(is_shown)
        self.layout().activate()  # type: ignore[union-attr]  # the panels are arranged next

    def _follow_code(self) -> None:
        """Show the Code panel when it needs attention, and an assignment when it is opened."""
        lab = self.lab
        is_opened = self._openings != lab.document.openings
        alerts = lab.code.alerts, lab.brain_code.alerts
        if is_alerted := self._code_alerts != alerts:
            lab.prefers_brain_code = self._code_alerts[1] != alerts[1]
        self._openings, self._code_alerts = lab.document.openings, alerts
        if is_alerted or (is_opened and lab.consent.withheld):
            self.welcome.hide()
            self.docks.bring_forward("Code")
        elif is_opened and lab.document.assignment:
            self.welcome.hide()
            self.docks.bring_forward("Assignment")
        if is_opened and lab.consent.modules:
            self.documents.worlds.ask_about_imports_later()

    def _refresh_labels(self) -> None:
        self.lab.problems.guard(self._work_status.refresh)
        if self._has_kernels:
            is_brain_visible = not self.welcome.isVisible()
            awaits_kernel = self._precompilation.is_awaited
            self.lab.problems.guard(self.status.refresh, is_brain_visible, awaits_kernel)

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        self.commands.lend_plain_keys(new)

    def _escape(self) -> None:
        if self.welcome.isVisible():
            self.welcome.hide()
        elif self.docks.is_maximised:
            self.docks.toggle_maximised()
        else:
            self.projector.leave()

    def _restyle(self) -> None:
        self.commands.restyle()
        self.docks.restyle()
        self.header.restyle()
        self.welcome.restyle()

    def _restore_geometry(self) -> None:
        geometry: Any = self.preferences.value("geometry", QByteArray(), QByteArray)
        if not self.restoreGeometry(geometry):
            room = self.screen().availableSize()
            self.resize(min(room.width(), 1600), min(room.height() - 30, 950))
        arrangements: Any = self.preferences.value("arrangements")
        self.docks.arrangements = arrangements if isinstance(arrangements, dict) else {}

    def showEvent(self, event: QShowEvent) -> None:
        # Restored floating docks are shown first, and so would lie behind this window.
        QTimer.singleShot(100, self, self.docks.raise_floating)
