"""Small widgets and layouts that many panels use."""

import html
from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from neurolab.gui.style import GAP, MARGIN, TypeSize, styled
from neurolab.gui.widgets.jump_slider import JumpSlider


class Text(QLabel):
    """A label that always shows plain text. If `elastic`, it never widens its panel."""

    def __init__(
        self,
        text: str = "",
        faint: bool = False,
        wrap: bool = False,
        elastic: bool = False,
        bold: bool = False,
        size: TypeSize | None = None,
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        self.setProperty("type_size", size)
        if bold:
            font = QFont()  # a font with no size set follows the application's size
            font.setBold(True)
            self.setFont(font)
        if faint:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        if elastic:
            self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)


class OneLine(Text):
    """A label that ends in an ellipsis where it has no room. Its tooltip has the whole text."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(tooltip(self.text()) if self.sizeHint().width() > self.width() else "")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), int(self.alignment()), text)


def capitalised(text: str) -> str:
    """Make the first letter upper case. Unlike `str.capitalize`, keep names such as NEAT."""
    return text[:1].upper() + text[1:]


def tooltip(text: str) -> str:
    """Escape `text` as HTML for a tooltip, so that Qt never mistakes any of it for markup."""
    return f"<p>{html.escape(text).replace(chr(10), '<br>')}</p>"


def shortened(text: str, longest: int) -> str:
    """Return `text`, cut short with an ellipsis if it has more than `longest` characters."""
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def literal(text: str) -> str:
    """Escape `text` for a button or a menu, where & marks an access key and a tab a shortcut."""
    return " ".join(text.split()).replace("&", "&&")


def button(text: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setText(text)
    made.setToolTip(tooltip(tip))
    made.setAccessibleName(text)
    made.setIconSize(QSize(18, 18))
    made.clicked.connect(lambda: clicked())
    return made


def link(text: str, tip: str, clicked: Callable[[], object]) -> QPushButton:
    """Return a button that looks like a link, and lines up with the labels around it."""
    made = styled(QPushButton(text), "link")
    made.setToolTip(tooltip(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: clicked())
    return made


def row(*items: QWidget | QLayout, grow: QWidget | None = None, margin: int = 4) -> QBoxLayout:
    """Lay items out in a row. Spare width goes to `grow`, or else to the end of the row."""
    layout = _fill(QHBoxLayout(), items, grow, margin, spacing=6)
    if grow is None:
        layout.addStretch(1)
    return layout


def column(*items: QWidget | QLayout, grow: QWidget | None = None, margin: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, grow, margin, spacing=margin)


def padded(
    *items: QWidget | QLayout, grow: QWidget | None = None, spacing: int = MARGIN // 2
) -> QBoxLayout:
    """Lay out a panel's contents in a column, clear of its card's edges."""
    layout = _fill(QVBoxLayout(), items, grow, MARGIN, spacing)
    layout.setContentsMargins(MARGIN, 2, MARGIN, GAP // 2)
    return layout


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidgetResizable(True)
    area.setWidget(content)
    return area


def _fill(
    layout: QBoxLayout,
    items: tuple[QWidget | QLayout, ...],
    grow: QWidget | None,
    margin: int,
    spacing: int,
) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item, stretch=int(item is grow))
    return layout


def slider(name: str, maximum: int = 0) -> QSlider:
    made = JumpSlider()
    made.setAccessibleName(name)
    made.setMaximum(maximum)
    made.setPageStep(max(maximum // 10, 1))
    return made


def counter(name: str, minimum: int = 1, maximum: int = 1) -> QSpinBox:
    made = QSpinBox(minimum=minimum, maximum=maximum)
    made.setAccessibleName(name)
    made.setKeyboardTracking(False)
    return made
