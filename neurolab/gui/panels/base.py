"""The base class of panels. A panel talks only to the lab, and never to another panel."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Protocol

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QToolButton, QWidget

from neurolab.engine.experiment import Experiment
from neurolab.gui.panels.study.session import StudySession
from neurolab.gui.shell.documents import Documents
from neurolab.gui.theme import Theme
from neurolab.gui.widgets.notice import Notice
from neurolab.lab.lab import Lab

ViewControls = dict[str, QComboBox | QAbstractButton]


class Commands(Protocol):
    """The window's commands, each under its name in the menus."""

    def __getitem__(self, name: str) -> QAction: ...


@dataclass(frozen=True)
class Context:
    """The shared objects that every panel is given."""

    lab: Lab
    theme: Theme
    documents: Documents
    study: StudySession
    commands: Commands
    show_panel: Callable[[str], object]  # brings a panel forward, given its title


class Panel(QWidget):
    """The contents of one dock. A subclass defines `title`, `build` and `refresh`."""

    title: ClassVar[str]
    about: ClassVar[str] = ""  # a short description, for the tab's tooltip and the command search
    export_kinds: ClassVar[tuple[str, ...]] = ()  # names of the exports that match this panel
    # The panel shows a notice in place of its contents if it needs something that is missing: a
    # world that can be run, compiled kernels, a world file that opened, or a finished drawing.
    runs_brain: ClassVar[bool] = False  # it steps the neurons, even where it shows no episode
    needs_episode: ClassVar[bool] = False
    needs_kernels: ClassVar[bool] = True
    needs_world: ClassVar[bool] = True
    needs_body: ClassVar[bool] = True
    needs_assignment: ClassVar[bool] = False  # if so, workspaces offer it only in an assignment
    has_details: ClassVar[bool] = False  # whether the panel overrides `show_details`

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.lab, self.theme, self.documents = context.lab, context.theme, context.documents
        self.study, self.commands = context.study, context.commands
        self.show_panel = context.show_panel
        self.note = ""  # a few words about what is shown, for the right of the panel's header
        self._drawn_from: dict[str, tuple[object, ...]] = {}
        self._filled_from: dict[str, tuple[object, ...]] = {}
        self._due: dict[str, float] = {}
        # a click takes the keyboard focus away from any field
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName(self.title)
        self.build()
        self.notice = Notice(self, lambda name: self.commands[name].trigger())

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        """Return whether the workspaces should offer this panel for an experiment."""
        return True

    @classmethod
    def leads(cls, experiment: Experiment) -> bool:
        """Return whether this panel matters so much to an experiment that its tab goes first."""
        return False

    def build(self) -> None:
        """Create the panel's widgets."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Update the widgets from the lab. Called at every frame while the panel is visible."""
        raise NotImplementedError

    def why_empty(self) -> str:
        """Return the reason that the panel has nothing to show, or "" if it has something."""
        replay = self.lab.playback.replay
        if (
            replay
            and self.runs_brain
            and (reason := replay.agent.experiment.brain.why_not_runnable)
        ):
            return f"There is nothing to show: {reason}"
        reason = replay.agent.evaluator.why_not_runnable if replay and self.needs_episode else ""
        return reason and f"There is no episode to show: {reason}"

    def next_step(self) -> str:
        """Return the name of the menu command that the empty panel offers, or "" for none."""
        run = self.lab.run
        if run.has_begun or run.running:
            return ""
        return "Evolve" if run.can_evolve else "Choose an Experiment"

    def catch_up(self) -> None:
        """Refresh the panel, or cover it with a notice that says why it is empty."""
        playback = self.lab.playback
        is_coming = not self.lab.is_ready or (playback.replay is None and playback.busy)
        no_world = self.lab.code.why_not_open if self.needs_world else ""
        if reason := no_world or (self.lab.why_no_body if self.needs_body else ""):
            self.notice.present(reason, "")
        elif self.needs_kernels and is_coming:
            self.notice.present("Getting ready…", "")
        elif reason := self.why_empty():
            self.notice.present(reason, self.next_step())
        else:
            self.notice.hide()
            self.refresh()

    def restyle(self) -> None:
        """Mark every part as stale, so that the next frame redraws it in the current theme."""
        self._drawn_from.clear()

    def show_details(self, is_detailed: bool) -> None:
        """Show or hide the parts that the panel otherwise keeps one click away."""

    def command_button(self, name: str) -> QToolButton:
        """Return a button that runs a command, and follows its icon, tooltip and state."""
        made = QToolButton(autoRaise=True)
        made.setDefaultAction(self.commands[name])
        made.setAccessibleName(name)
        return made

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notice.setGeometry(self.rect())

    def has_requested_result(self) -> bool:
        """Return whether the panel shows a result that the user asked it to work out."""
        return False

    def export_choices(self) -> dict[str, object]:
        """Return the options that make each exported figure match what this panel shows.

        The keys are the names of the exports.
        """
        return {}

    def view_controls(self) -> ViewControls:
        """Return the controls that only choose what the panel draws. A lesson's step records them.

        Lessons store the keys, so those must not change.
        """
        return {}

    def close_down(self) -> None:
        """Stop the panel's background jobs, if it has any."""

    def is_due(self, part: str, seconds: float, always: bool = False) -> bool:
        """Return whether the named part of the panel may be updated now, to limit its update rate.

        Returning True restarts the part's timer.

        During a run, or with `always`, this is true at most once in `seconds`. Otherwise it is true
        at every call.
        """
        if (always or self.lab.run.running) and time.monotonic() < self._due.get(part, 0.0):
            return False
        self._due[part] = time.monotonic() + seconds
        return True

    def is_stale(self, part: str, *sources: object, survives_restyle: bool = False) -> bool:
        """Return whether the named part of the panel must be redrawn because its inputs changed.

        `sources` are the inputs. They are recorded, to be compared at the next call for this part.

        A change of theme also makes the part stale, unless `survives_restyle` is set.
        """
        record = self._filled_from if survives_restyle else self._drawn_from
        if record.get(part) == sources:
            return False
        record[part] = sources
        return True

    def redraw(self, part: str) -> None:
        self._drawn_from.pop(part, None)
