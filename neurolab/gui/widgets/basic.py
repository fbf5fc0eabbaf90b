"""Small widgets and layouts that many panels use."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPalette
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

from neurolab.gui.style import MARGIN, TypeSize, styled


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


def capitalised(text: str) -> str:
    """Make the first letter upper case. Unlike `str.capitalize`, keep names such as NEAT."""
    return text[:1].upper() + text[1:]


def tooltip(text: str) -> str:
    """Escape `text` as HTML for a tooltip, so that Qt never mistakes any of it for markup."""
    return f"<p>{html.escape(text).replace(chr(10), '<br>')}</p>"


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


def padded(*items: QWidget | QLayout, grow: QWidget | None = None) -> QBoxLayout:
    """Lay out a panel's contents in a column, clear of its card's sides and bottom."""
    layout = _fill(QVBoxLayout(), items, grow, MARGIN, spacing=MARGIN // 2)
    layout.setContentsMargins(MARGIN, 0, MARGIN, 2 * MARGIN // 3)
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
    made = QSlider(Qt.Orientation.Horizontal)
    made.setAccessibleName(name)
    made.setMaximum(maximum)
    made.setPageStep(max(maximum // 10, 1))
    return made


def counter(name: str, minimum: int = 1, maximum: int = 1) -> QSpinBox:
    made = QSpinBox(minimum=minimum, maximum=maximum)
    made.setAccessibleName(name)
    made.setKeyboardTracking(False)
    return made
