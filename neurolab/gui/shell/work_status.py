"""Showing the open work's name and whether it is saved, and keeping its workspace with it."""

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QMainWindow

from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.header import Header
from neurolab.gui.shell.workspaces import WORKSPACES
from neurolab.gui.widgets.basic import tooltip
from neurolab.lab.lab import Lab
from neurolab.lab.work import LONGEST_NAME

_MS_TO_READ_A_LETTER = 60
_SAVED = "neurolab keeps this work by itself. File ▸ Continue brings it back."


class WorkStatus:
    """Connects the open work to the header's name and label, the title and the workspace."""

    def __init__(self, window: QMainWindow, lab: Lab, header: Header, docks: Docks) -> None:
        self._window, self._lab, self._header, self._docks = window, lab, header, docks
        header.name.setMaxLength(LONGEST_NAME)
        header.name.setToolTip(tooltip("Click to rename this work"))
        header.name.textEdited.connect(lab.work.rename)
        header.name.returnPressed.connect(header.name.clearFocus)

    def follow_workspace(self) -> None:
        """Go to the workspace of work that was just continued, or else note the current one."""
        view = self._lab.view
        if view.is_restored and view.workspace in WORKSPACES and self._lab.code.is_of_open_world:
            self._docks.go_to(view.workspace)
        view.workspace, view.is_restored = self._docks.workspace, False

    def refresh(self) -> None:
        lab, work, header = self._lab, self._lab.work, self._header
        broken = None if lab.code.is_of_open_world else lab.code.file
        name = broken.name if broken else work.name
        title = "Welcome" if header.isHidden() else name.replace("[*]", "[*][*]")
        self._window.setWindowTitle(f"{title}[*] – neurolab")
        self._window.setWindowModified(bool(work.failure))
        header.name.setReadOnly(broken is not None)
        if not header.name.hasFocus() and header.name.text() != name:
            header.name.show_value(name)
        if (label := self._label()) != header.saved.text():
            roles = QPalette.ColorRole
            header.saved.setText(label)
            header.saved.setToolTip(tooltip(work.failure or _SAVED))
            header.saved.setForegroundRole(
                roles.BrightText if work.failure else roles.PlaceholderText
            )
        if remark := lab.problems.remark:
            lab.problems.remark = ""
            self._window.statusBar().showMessage(remark, _MS_TO_READ_A_LETTER * len(remark))

    def _label(self) -> str:
        work = self._lab.work
        if work.failure:
            return "Not saved"
        # A run is always a moment ahead of the disk, and the label should not flicker for that.
        if not (self._lab.run.running and work.folder) and work.is_behind:
            return "Saving…"
        return "Saved" if work.folder else ""
