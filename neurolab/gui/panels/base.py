"""What every panel shares. A panel reads the lab and sends it commands; it knows no other panel."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from neurolab.gui.panels.study.session import StudySession
from neurolab.gui.shell.documents import Documents
from neurolab.gui.theme import Theme
from neurolab.gui.widgets.notice import Notice
from neurolab.lab.lab import Lab


@dataclass(frozen=True)
class Context:
    """What every panel is given."""

    lab: Lab
    theme: Theme
    documents: Documents
    study: StudySession
    run_command: Callable[[str], None]  # by its name in the menus


class Panel(QWidget):
    """The contents of one dock. A subclass has a `title`, `build` and `refresh`."""

    title: ClassVar[str]
    about: ClassVar[str] = ""  # a few everyday words, to follow the title
    export_kinds: ClassVar[tuple[str, ...]] = ()  # those of File ▸ Export that print what it shows
    needs_episode: ClassVar[bool] = False  # it has nothing to show of a world that cannot be run
    needs_kernels: ClassVar[bool] = True  # it has nothing to show while they compile
    needs_world: ClassVar[bool] = True  # it has nothing to show beside a file that did not open
    needs_body: ClassVar[bool] = True  # it has nothing to show until a drawing is finished

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.lab, self.theme, self.documents = context.lab, context.theme, context.documents
        self.study = context.study
        self._drawn_from: dict[str, tuple[object, ...]] = {}
        self._filled_from: dict[str, tuple[object, ...]] = {}
        self._due: dict[str, float] = {}
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click takes the keys back from a field
        self.setAccessibleName(self.title)
        self._frame = QFrame(
            self, frameShape=QFrame.Shape.Box, frameShadow=QFrame.Shadow.Plain, lineWidth=3
        )
        self._frame.setForegroundRole(QPalette.ColorRole.Highlight)
        self._frame.hide()
        self.build()
        self.notice = Notice(self, context.run_command)

    def build(self) -> None:
        """Make the widgets."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Catch up with the lab. Called at every frame, while the panel can be seen."""
        raise NotImplementedError

    def why_empty(self) -> str:
        """Why there is nothing to show, if there is not."""
        replay = self.lab.playback.replay
        reason = replay.agent.evaluator.why_not_runnable if replay and self.needs_episode else ""
        return reason and f"There is no episode to show: {reason}"

    def next_step(self) -> str:
        """The command that an empty panel offers, by its name in the menus, if there is one."""
        run = self.lab.run
        if run.has_begun or run.running:
            return ""
        return "Evolve" if run.can_evolve else "Choose an Experiment"

    def catch_up(self) -> None:
        """Refresh, or else say why there is nothing to show."""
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
        """Draw everything again at the next frame."""
        self._drawn_from.clear()

    def point_at(self, is_pointed_at: bool) -> None:
        """A frame in the accent colour."""
        margin = 3 if is_pointed_at else 0
        self.setContentsMargins(margin, margin, margin, margin)
        self._frame.setVisible(is_pointed_at)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._frame.setGeometry(self.rect())
        self.notice.setGeometry(self.rect())

    def export_choices(self) -> dict[str, object]:
        """Return the options, by export name, that make an export match this panel."""
        return {}

    def close_down(self) -> None:
        """Stop any thread of its own."""

    def is_due(self, part: str, seconds: float, always: bool = False) -> bool:
        """While a run goes on, or `always`, this is true only once in `seconds`."""
        if (always or self.lab.run.running) and time.monotonic() < self._due.get(part, 0.0):
            return False
        self._due[part] = time.monotonic() + seconds
        return True

    def is_stale(self, part: str, *sources: object, survives_restyle: bool = False) -> bool:
        """Whether `part` was last drawn from anything but `sources`. It then counts as drawn."""
        record = self._filled_from if survives_restyle else self._drawn_from
        if record.get(part) == sources:
            return False
        record[part] = sources
        return True

    def redraw(self, part: str) -> None:
        self._drawn_from.pop(part, None)
