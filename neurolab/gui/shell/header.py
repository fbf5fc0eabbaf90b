"""The bar at the top of the window: the work's name, the workspaces, and ways to share."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFocusEvent, QMouseEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QSizePolicy, QToolBar, QWidget

from neurolab.gui.shell.actions import CommandActions
from neurolab.gui.shell.workspaces import WORKSPACES
from neurolab.gui.style import GAP, styled
from neurolab.gui.theme import Theme
from neurolab.gui.widgets.basic import Text, button, row
from neurolab.gui.widgets.fields import TextField
from neurolab.gui.widgets.menu_button import menu_button


class Header(QToolBar):
    """Shows the open work's name and whether it is saved, and has a button for each workspace."""

    def __init__(self, commands: CommandActions, theme: Theme) -> None:
        super().__init__("Header", movable=False)
        self.setObjectName("header")
        self.toggleViewAction().setVisible(False)
        self._commands, self._theme = commands, theme
        home = commands["Choose an Experiment"]
        self.home = styled(button("Home", "Go to the welcome screen", home.trigger), "quiet")
        self.name = styled(_NameField(), "quiet")
        self.name.setProperty("type_size", "title")
        self.name.setAccessibleName("Name of this work")
        self.name.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.name.textChanged.connect(self._fit_name)
        self.saved = Text(faint=True)
        self.workspaces = {
            name: styled(self._button(name, f"{name} Workspace"), "segment") for name in WORKSPACES
        }
        for each in self.workspaces.values():
            each.setCheckable(True)
            each.setProperty("is_wide", True)
        switch = styled(QWidget(), "card")
        switch.setLayout(buttons := row(*self.workspaces.values(), margin=3))
        buttons.setSpacing(0)
        self.search = self._button("Find a command", "Find a Command")
        self.search.setProperty("is_faint", True)
        self.share = menu_button("Share", "Export a figure or a brain", menu := QMenu(self))
        menu.addActions([action for action, each in commands.rows.items() if each.is_for_sharing])
        self.present = self._button("Present", "Projector")

        left = row(self.home, self.name, self.saved, margin=0)
        left.setSpacing(2)
        right = row(self.search, self.share, self.present, margin=0)
        right.insertStretch(0, 1000)
        content = QWidget()
        content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        grid = QGridLayout(content)
        grid.setContentsMargins(GAP, 2, GAP, GAP - 2)
        grid.addLayout(left, 0, 0)
        grid.addWidget(switch, 0, 1)
        grid.addLayout(right, 0, 2)
        for side in (0, 2):  # equal sides keep the workspaces in the middle
            grid.setColumnStretch(side, 1)
        self.addWidget(content)
        self.set_projected(False)

    def set_projected(self, is_projected: bool) -> None:
        """Show only what an audience needs while the window is on the projector."""
        for each in (self.saved, self.search, self.share):
            each.setVisible(not is_projected)
        self.present.setText("Leave" if is_projected else "Present")

    def refresh(self) -> None:
        for name, each in self.workspaces.items():
            action = self._commands[f"{name} Workspace"]
            each.setEnabled(action.isEnabled())
            each.setChecked(action.isChecked())

    def restyle(self) -> None:
        side = round(18 * self._theme.scale)
        self.home.setIcon(self._theme.icon("home-outline", "faint"))
        self.home.setIconSize(QSize(side, side))
        keys = self._commands["Find a Command"].shortcut()
        self.search.setText(f"Find a command    {keys.toString(keys.SequenceFormat.NativeText)}")
        self._fit_name()

    def _button(self, text: str, command: str) -> QPushButton:
        made, action = QPushButton(text), self._commands[command]
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.setToolTip(action.toolTip())
        made.clicked.connect(partial(self._trigger, command))
        return made

    def _trigger(self, command: str, is_checked: bool = False) -> None:
        self._commands[command].trigger()
        self.refresh()

    def _fit_name(self) -> None:
        """Make the name's field as wide as the name, so that "Saved" follows it closely."""
        self.name.ensurePolished()
        metrics = self.name.fontMetrics()
        width = metrics.horizontalAdvance(self.name.text()) + round(20 * self._theme.scale)
        self.name.wanted_width = max(width, 3 * metrics.height())
        self.name.updateGeometry()


class _NameField(TextField):
    """A field that takes the width that it is told to, or less if the window is narrow."""

    wanted_width = 0
    _is_entered_by_click = False

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._is_entered_by_click = event.reason() == Qt.FocusReason.MouseFocusReason

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Select the whole name at the first click, so that typing replaces it."""
        super().mouseReleaseEvent(event)
        if self._is_entered_by_click and not self.hasSelectedText():
            self.selectAll()
        self._is_entered_by_click = False

    def sizeHint(self) -> QSize:
        return QSize(self.wanted_width, super().sizeHint().height())
