"""Sharp pictures of panels, and copying them to the clipboard."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QWidget

from neurolab.gui.shell.dock import Dock
from neurolab.gui.shell.docks import Docks

_SCALE = 3  # pixels of the picture to each of a plain screen, so that a panel can fill a slide
_MOST_PIXELS = 4096  # along either side, unless the screen itself has more
_DOTS_PER_METRE = 96 / 0.0254  # of a plain screen
_MESSAGE_MS = 3000


def sharp_picture(panel: QWidget) -> QImage:
    """Draw a panel afresh at several times the screen's resolution."""
    longest = max(panel.width(), panel.height(), 1)
    scale = max(min(_SCALE, _MOST_PIXELS // longest), panel.devicePixelRatioF())
    picture = QImage(panel.size() * scale, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(scale)
    picture.fill(panel.palette().window().color())
    panel.render(picture)
    picture.setDevicePixelRatio(1)
    # Other programs then paste it at the size that it has on the screen.
    picture.setDotsPerMeterX(round(scale * _DOTS_PER_METRE))
    picture.setDotsPerMeterY(round(scale * _DOTS_PER_METRE))
    return picture


class PanelCopier(QObject):
    """Copies panels to the clipboard, and adds that to each panel's right-click menu."""

    def __init__(self, window: QMainWindow, docks: Docks) -> None:
        super().__init__(window)
        self._window, self._docks = window, docks
        for dock in docks.widgets.values():
            action = QAction("Copy as a Picture", dock)
            action.triggered.connect(lambda _=False, title=dock.title: self.copy(title))
            if dock.header:
                dock.header.insertAction(dock.header.actions()[0], action)
            body = dock.widget()
            body.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            body.customContextMenuRequested.connect(partial(self._show_menu, dock, action))

    @property
    def current(self) -> str:
        """The title of the panel that has the keyboard, or else of the largest one on show."""
        docks, focused = self._docks.widgets, self._docks.focused()
        if focused and not docks[focused].visibleRegion().isEmpty():
            return focused

        def area(title: str) -> int:
            box = docks[title].visibleRegion().boundingRect()
            return box.width() * box.height()

        return max(docks, key=area)

    def copy(self, title: str = "") -> None:
        title = title or self.current
        QApplication.clipboard().setImage(sharp_picture(self._docks.panels[title]))
        self._window.statusBar().showMessage(f"Copied {title} as a picture.", _MESSAGE_MS)

    def _show_menu(self, dock: Dock, copy: QAction, place: QPoint) -> None:
        menu = QMenu(dock)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(dock.header.actions() if dock.header else [copy])
        menu.popup(dock.widget().mapToGlobal(place))
