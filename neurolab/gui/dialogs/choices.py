"""Dialogs that ask for a path, a line of text, or settings."""

from pathlib import Path
from typing import Any, TypeVar

import qtawesome
from PySide6.QtCore import QSettings
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QLayout,
    QToolButton,
    QWidget,
)

from neurolab.core.errors import NeurolabError
from neurolab.gui.widgets.basic import Text, column

Buttons = QDialogButtonBox.StandardButton
_Dialog = TypeVar("_Dialog", bound=QDialog)
# Where the system has no file chooser, Qt's own has black icons, which a dark theme would hide.
_CHOOSER_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus-outline",
    "listModeButton": "view-grid-outline",
    "detailModeButton": "format-list-bulleted",
}


class OkCancelDialog(QDialog):
    """A base for dialogs that have OK and Cancel buttons under some widgets.

    OK calls `commit`. If that raises a `NeurolabError`, the dialog stays open and shows it.
    """

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.problem = Text(wrap=True)
        self.problem.setForegroundRole(QPalette.ColorRole.BrightText)

    def arrange(self, *items: QWidget | QLayout) -> None:
        buttons = QDialogButtonBox(Buttons.Ok | Buttons.Cancel, parent=self)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(*items, self.problem, buttons, margin=10))

    def commit(self) -> None:
        pass

    def accept(self) -> None:
        try:
            self.commit()
        except NeurolabError as error:
            self.problem.setText(str(error))
        else:
            super().accept()


def accepted(dialog: _Dialog) -> _Dialog | None:
    """Show a modal dialog, and return it if the user accepts it, or else None.

    The dialog is deleted when the event loop next runs, so read its values before then.
    """
    is_accepted = dialog.exec()
    dialog.deleteLater()
    return dialog if is_accepted else None


def ask_text(parent: QWidget, title: str, text: str) -> str | None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(f"{title}:")
    dialog.setTextValue(text)
    return dialog.textValue().strip() or None if accepted(dialog) else None


class PathChooser:
    """Shows file dialogs, which start in the folder that was last used."""

    def __init__(self, window: QWidget, preferences: QSettings) -> None:
        self._window, self._preferences = window, preferences

    def to_open(self, title: str, kinds: str, folder: Path | None = None) -> Path | None:
        """Ask for a file to open. If `folder` is given, start there but do not remember it."""
        dialog = self._dialog(title, kinds)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        if folder is None:
            return self._ask(dialog)
        dialog.setDirectory(str(folder))
        return Path(dialog.selectedFiles()[0]) if accepted(dialog) else None

    def several_to_open(self, title: str, kinds: str) -> list[Path]:
        dialog = self._dialog(title, kinds)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        return [Path(name) for name in dialog.selectedFiles()] if self._ask(dialog) else []

    def folder_to_open(self, title: str) -> Path | None:
        dialog = self._dialog(title, "")
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        return self._ask(dialog)

    def to_save(self, title: str, name: str, suffix: str) -> Path | None:
        dialog = self._dialog(title, f"{suffix[1:].upper()} files (*{suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(name + suffix)
        return self._ask(dialog)

    def _dialog(self, title: str, kinds: str) -> QFileDialog:
        folder: Any = self._preferences.value("folder", str(Path.home()), str)
        dialog = QFileDialog(self._window, title, folder, kinds)
        colour = self._window.palette().text().color()
        for name, icon in _CHOOSER_ICONS.items():
            if control := dialog.findChild(QToolButton, name):
                control.setIcon(qtawesome.icon(f"mdi6.{icon}", color=colour))
        return dialog

    def _ask(self, dialog: QFileDialog) -> Path | None:
        if not accepted(dialog):
            return None
        path = Path(dialog.selectedFiles()[0])
        self._preferences.setValue("folder", str(path.parent))
        return path
