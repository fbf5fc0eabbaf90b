"""The light and dark themes."""

from functools import lru_cache

import qtawesome
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from neurolab.core.palette import DARK, LIGHT, Palette

Role = QPalette.ColorRole


class Theme(QObject):
    """Holds the window's palette, icons and font size."""

    changed = Signal()

    def __init__(self, window: QWidget, dark: bool) -> None:
        super().__init__(window)
        self._window = window
        QApplication.setStyle("Fusion")  # the only style that follows the palette on every system
        self.scale = 1.0
        self.set_dark(dark)

    def set_dark(self, dark: bool) -> None:
        self.is_dark, self.palette = dark, DARK if dark else LIGHT
        palette = _qt_palette(self.palette)
        QApplication.setPalette(palette)
        # A list such as Presets shows only its placeholder, and would look disabled if faint.
        palette.setColor(Role.PlaceholderText, self.colour("text"))
        QApplication.setPalette(palette, "QComboBox")  # type: ignore[arg-type]
        self._announce()

    def set_scale(self, scale: float) -> None:
        """Set the factor by which fonts, lines and dots are enlarged."""
        font = QApplication.font()
        font.setPointSizeF(font.pointSizeF() * scale / self.scale)
        self.scale = scale
        QApplication.setFont(font)
        self._window.setFont(font)
        self._announce()

    def _announce(self) -> None:
        # A widget with a style sheet keeps its old palette and font until the sheet is set again.
        for widget in self._window.findChildren(QWidget):
            if sheet := widget.styleSheet():
                widget.setStyleSheet("")
                widget.setStyleSheet(sheet)
        self.changed.emit()

    def colour(self, ink: str, opacity: float = 1.0) -> QColor:
        """Return the QColor for `ink`, which is a palette role or a colour such as #ff8800."""
        return _colour(self.palette, ink, opacity)

    def icon(self, name: str) -> QIcon:
        return qtawesome.icon(
            f"mdi6.{name}", color=self.palette.text, color_disabled=self.colour("faint", 0.5)
        )


@lru_cache(512)
def _colour(palette: Palette, ink: str, opacity: float) -> QColor:
    colour = QColor(palette.ink(ink))
    colour.setAlphaF(opacity)
    return colour


def _qt_palette(colours: Palette) -> QPalette:
    palette = QPalette(QColor(colours.window), QColor(colours.window))
    roles = {
        colours.text: (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText),
        colours.paper: (Role.Base, Role.ToolTipBase, Role.HighlightedText),
        colours.window: (Role.AlternateBase,),
        colours.accent: (Role.Highlight, Role.Link, Role.Accent),
        colours.faint: (Role.PlaceholderText,),
        colours.bad: (Role.BrightText,),
        colours.rule: (Role.Mid,),
    }
    for colour, painted in roles.items():
        for role in painted:
            palette.setColor(role, QColor(colour))
    dimmed = QColor(colours.faint)
    dimmed.setAlphaF(0.6)
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, dimmed)
    return palette
