"""The Export dialog's preview: a picture, the first rows of a table, or a message."""

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QStackedLayout, QWidget

from neurolab.figures.exports.preview import Preview
from neurolab.gui.style import MARGIN, RADIUS
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import Canvas
from neurolab.gui.widgets.basic import OneLine, column
from neurolab.gui.widgets.tables import DataColumn, DataTable

_WRAPPED = int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextWordWrap)


class PreviewPicture(Canvas):
    """Shows a picture as large as it fits, or else a message."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Preview")
        self.image, self.message = QImage(), ""
        self.is_outdated = False  # a picture fades while the next one is being made

    def present(self, pixels: np.ndarray | None, message: str = "") -> None:
        self.image, self.message, self.is_outdated = QImage(), message, False
        if pixels is not None:
            height, width, _ = pixels.shape
            content = pixels.tobytes()
            self.image = QImage(
                content, width, height, 3 * width, QImage.Format.Format_RGB888
            ).copy()
        self.setAccessibleDescription(message)
        self.update()

    def draw(self, painter: QPainter) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.theme.colour("window"))
        painter.drawRoundedRect(self.rect(), RADIUS, RADIUS)
        room = QRectF(self.rect()).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        if self.image.isNull():
            painter.setPen(self.theme.colour("faint"))
            painter.drawText(room, _WRAPPED, self.message)
            return
        size = QSizeF(self.image.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        box = QRectF(room.topLeft(), size)
        box.moveCenter(room.center())
        painter.setOpacity(0.5 if self.is_outdated else 1.0)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box.toRect(), self.image)


class PreviewPane(QWidget):
    """Shows a `Preview`, with its summary underneath."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.picture, self.table = PreviewPicture(theme), DataTable("Preview of the table")
        self.table.horizontalHeader().setSectionsClickable(False)
        self.table.horizontalHeader().setSortIndicatorShown(False)
        self.summary = OneLine(faint=True, elastic=True, size="small")
        self._pages = QStackedLayout()
        self._pages.addWidget(self.picture)
        self._pages.addWidget(self.table)
        layout = column(self._pages, self.summary)
        layout.setStretch(0, 1)
        layout.setSpacing(MARGIN // 2)
        self.setLayout(layout)

    @property
    def pixels_wanted(self) -> int:
        """The width of picture to ask for. It is larger than its place, so that it stays sharp."""
        return round((self.width() - 2 * MARGIN) * max(self.devicePixelRatioF(), 1.5))

    def show_waiting(self, done: int, total: int) -> None:
        self.summary.setText("Preparing the preview…" + (f" {done / total:.0%}" if total else ""))
        if not self.picture.is_outdated:
            self.picture.is_outdated = True
            self.picture.update()

    def show_message(self, message: str) -> None:
        self.picture.present(None, message)
        self.summary.clear()
        self._pages.setCurrentWidget(self.picture)

    def show_preview(self, preview: Preview) -> None:
        if preview.pixels is None and not preview.header:
            self.show_message(preview.summary)
            return
        self.summary.setText(preview.summary)
        self.picture.present(preview.pixels)
        self._pages.setCurrentWidget(self.table if preview.header else self.picture)
        order = np.arange(len(preview.rows))
        self.table.present(
            [
                DataColumn(name, order, [row[at] for row in preview.rows].__getitem__)
                for at, name in enumerate(preview.header)
            ]
        )
