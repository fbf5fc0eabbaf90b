"""A lesson step's picture, and the window that shows its speaker's notes."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QKeyEvent, QMouseEvent, QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QPlainTextEdit, QToolButton, QWidget

from neurolab.gui.style import MARGIN, styled
from neurolab.gui.widgets.basic import button, column, tooltip

_KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio


class StepPicture(QToolButton):
    """A small copy of a picture, which a click enlarges. It hides while it has no picture."""

    def __init__(self) -> None:
        super().__init__(autoRaise=True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._content, self._pixels = b"", QPixmap()
        self.clicked.connect(self._enlarge)
        self.present(b"", "")

    def present(self, content: bytes, description: str) -> None:
        if content != self._content:
            self._content, self._pixels = content, QPixmap()
            self._pixels.loadFromData(content)
        self.setAccessibleName(description or "Picture")
        self.setToolTip(tooltip(f"{description}\nClick to enlarge".strip()))
        self.setHidden(self._pixels.isNull())

    def fit_into(self, width: int, height: int) -> QSize:
        """Scale the picture to fit this room, and return the size that the button needs."""
        if self._pixels.isNull():
            return QSize(0, 0)
        size = self._pixels.size().scaled(width, height, _KEEP_SHAPE).expandedTo(QSize(1, 1))
        self.setIcon(QIcon(self._scaled(size)))
        self.setIconSize(size)
        return self.sizeHint()

    def _scaled(self, room: QSize) -> QPixmap:
        ratio, smooth = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
        scaled = self._pixels.scaled(room * ratio, _KEEP_SHAPE, smooth)
        scaled.setDevicePixelRatio(ratio)
        return scaled

    def _enlarge(self) -> None:
        """Show the picture over the window, until the next click or key."""
        window = self.window()
        large = _Enlargement(window, Qt.WindowType.Popup)
        large.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        large.setAccessibleName(self.accessibleName())
        large.setPixmap(self._scaled(window.size() * 0.85))
        large.adjustSize()
        large.move(window.geometry().center() - large.rect().center())
        large.show()


class _Enlargement(QLabel):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.close()


class SpeakersNotes(QDialog):
    """The notes of the step on show, in a window of their own that the projector never shows."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Speaker’s Notes")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)  # the clicker keeps working
        self.text = QPlainTextEdit(readOnly=True, placeholderText="This step has no notes.")
        self.text.setAccessibleName("Speaker’s notes")
        self.setLayout(column(self.text, margin=MARGIN))
        self.resize(QSize(26, 14) * self.fontMetrics().height())
        tip = "The speaker’s notes. Drag them to another screen to keep them while you present."
        self.button = styled(button("Notes", tip, self.show), "quiet")
        self.button.hide()
        self._notes = ""

    def refresh(self, notes: str | None, is_projected: bool) -> None:
        """Show a step's notes. They are None when there is no lesson."""
        self.button.setVisible(bool(notes) and not is_projected)
        if notes is None or (is_projected and shares_screen_with_parent(self)):
            self.hide()
        if (notes or "") != self._notes:
            self._notes = notes or ""
            self.text.setPlainText(self._notes)


def shares_screen_with_parent(dialog: QWidget) -> bool:
    parent = dialog.parentWidget()
    return parent is None or dialog.screen() == parent.window().screen()
