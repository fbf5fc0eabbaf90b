"""pyqtgraph plots in the theme's colours."""

import html

import pyqtgraph as pg
from PySide6.QtWidgets import QLabel

from neurolab.gui.theme import Theme

pg.setConfigOptions(imageAxisOrder="row-major", antialias=True)


class Plot(pg.PlotWidget):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(enableMenu=False)  # its exporters fail
        self.theme = theme
        self.setAccessibleName(name)
        self.setMinimumSize(220, 110)
        self.getPlotItem().layout.setContentsMargins(2, 8, 12, 2)
        for side in ("left", "bottom"):
            self.getAxis(side).enableAutoSIPrefix(False)

    def name_axes(self, across: str, up: str) -> None:
        for side, text in (("bottom", across), ("left", up)):
            self.setLabel(side, html.escape(text), color=self.theme.palette.faint)

    def restyle(self) -> None:
        self.setBackground(self.theme.colour("paper"))
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setPen(self.theme.colour("faint"))
            axis.setTextPen(self.theme.colour("faint"))
            axis.setStyle(maxTickLevel=1, tickFont=self.font())


class Legend(QLabel):
    """A key under a plot, where it hides no data."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(wordWrap=True)
        self._theme = theme

    def show_entries(self, entries: list[tuple[str, str, str]]) -> None:
        """Each is a mark, its ink, and what it stands for."""
        self.setText(" &nbsp; ".join(self._markup(*entry) for entry in entries))

    def _markup(self, mark: str, ink: str, name: str) -> str:
        words = html.escape(f" {name[:40]}").replace(" ", "&nbsp;")
        return f"<span style='color:{self._theme.colour(ink).name()}'>{mark}</span>{words}"
