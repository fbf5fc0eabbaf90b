"""The parts of the window that commands act on, and the conditions that disable commands."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QMainWindow

from neurolab.gui.dialogs.help import Help
from neurolab.gui.dialogs.messages import Messages
from neurolab.gui.panels.study.session import StudySession
from neurolab.gui.shell.command import Command, Rows
from neurolab.gui.shell.command_search import CommandSearch
from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.documents import Documents
from neurolab.gui.shell.exporter import Exporter
from neurolab.gui.shell.lesson_bar import LessonBar
from neurolab.gui.shell.lesson_editor.commands import LessonMaking
from neurolab.gui.shell.making import Maker
from neurolab.gui.shell.projector import Projector
from neurolab.gui.shell.welcome.screen import Welcome
from neurolab.gui.theme import Theme
from neurolab.lab.lab import Lab
from neurolab.lab.lessons.player import LessonPlayer


@dataclass(frozen=True)
class WindowParts:
    """The parts of the window that commands act on."""

    window: QMainWindow
    lab: Lab
    theme: Theme
    messages: Messages
    documents: Documents
    docks: Docks
    study: StudySession
    exporter: Exporter
    lesson_player: LessonPlayer
    lessons: LessonBar
    lesson_making: LessonMaking
    maker: Maker
    welcome: Welcome
    help: Help
    search: CommandSearch
    projector: Projector


def is_broken(lab: Lab) -> bool:
    return bool(lab.code.why_not_open)


def nothing_runs(lab: Lab) -> bool:
    return bool(lab.why_nothing_runs)


def off_while(is_off: Callable[[], bool], rows: Rows, but: Collection[str] = ()) -> Rows:
    """Return the rows with each command disabled while `is_off()`, except those in `but`."""

    def guarded(command: Command) -> Command:
        return replace(command, enabled=lambda: not is_off() and command.enabled())

    return [
        guarded(row) if isinstance(row, Command) and row.text not in but else row for row in rows
    ]
