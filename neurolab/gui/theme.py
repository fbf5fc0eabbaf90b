"""The light and dark themes."""

from functools import lru_cache

import qtawesome
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from neurolab.core.palette import DARK, LIGHT, Palette
from neurolab.gui.style import style_sheet

Role = QPalette.ColorRole


class Theme(QObject):
    """Holds the window's palette, icons and font size."""

    changed = Signal()

    def __init__(self, window: QWidget, dark: bool) -> None:
        super().__init__(window)
        self._window = window
        QApplication.setStyle("Fusion")  # the only style that follows the palette on every system
        # Without this, a style sheet stops widgets from inheriting their parents' font and palette.
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_UseStyleSheetPropagationInWidgetStyles)
        self.scale = 1.0
        self.set_dark(dark)

    def set_dark(self, dark: bool) -> None:
        self.is_dark, self.palette = dark, DARK if dark else LIGHT
        QApplication.setPalette(_qt_palette(self.palette))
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
        points = QApplication.font().pointSizeF()
        self._window.setStyleSheet(style_sheet(self.palette, self.is_dark, points, self.scale))
        self.changed.emit()

    def colour(self, ink: str, opacity: float = 1.0) -> QColor:
        """Return the QColor for `ink`, which is a palette role or a colour such as #ff8800."""
        return _colour(self.palette, ink, opacity)

    def icon(self, name: str, ink: str = "text") -> QIcon:
        """Return one of the Material Design Icons, in a colour of the palette."""
        return qtawesome.icon(
            f"mdi6.{name}", color=self.colour(ink), color_disabled=self.colour("faint", 0.5)
        )


@lru_cache(512)
def _colour(palette: Palette, ink: str, opacity: float) -> QColor:
    colour = QColor(palette.ink(ink))
    colour.setAlphaF(opacity)
    return colour


def _qt_palette(colours: Palette) -> QPalette:
    palette = QPalette(QColor(colours.paper), QColor(colours.paper))
    roles = {
        colours.text: (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText),
        colours.paper: (Role.Base, Role.ToolTipBase, Role.HighlightedText),
        colours.field: (Role.AlternateBase,),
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
