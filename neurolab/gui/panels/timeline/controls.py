"""The timeline's controls: those that run evolution, choose a generation, and pin."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.timeline.generation_box import GenerationBox
from neurolab.gui.style import styled
from neurolab.gui.widgets.basic import Text, column, row
from neurolab.gui.widgets.menu_button import MenuButton
from neurolab.worlds.capabilities import Task

_TOOLS = ("Reset", "Step", "Full Speed", "Play Best")
_MORE = (
    ("New Seed", "Start from Random Brains", "Film", "Fork Here"),
    ("Keep This Curve", "Overlay Run", "Clear Overlays"),
    ("Rename Pin", "Remove Pin"),
)


class CommandButton(QPushButton):
    """A button for one command at a time, such as Evolve and then Pause."""

    def __init__(self, panel: Panel, command: str) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._commands = panel.commands
        self.clicked.connect(lambda: self._commands[self.command].trigger())
        self.offer(command)

    def offer(self, command: str, text: str = "") -> None:
        if self.isDown():  # a click must do what the button said when it was pressed
            return
        self.command, action = command, self._commands[command]
        self.setText(text or command)
        self.setToolTip(action.toolTip())
        self.setEnabled(action.isEnabled())


class TimelineControls:
    """The widgets on either side of the timeline's plot, in the layouts `left` and `right`."""

    def __init__(self, panel: Panel) -> None:
        self._panel, self._lab, self._theme = panel, panel.lab, panel.theme
        self.evolve = styled(CommandButton(panel, "Evolve"), "primary")
        self.evolve.setProperty("type_size", "title")
        self.fine_tune = styled(CommandButton(panel, "Fine-tune"), "quiet")
        self.caption, self.total = Text(faint=True, size="small"), Text(faint=True)
        self.box = GenerationBox()
        self.box.entered.connect(partial(self._lab.attempt, self._lab.timeline.go_to))
        self.box.stepped.connect(self._lab.selection.shift)
        self.box.textEdited.connect(lambda: self.pin.offer("Pin"))
        self.earlier, self.later = map(panel.command_button, ("Earlier", "Later"))
        for arrow in (self.earlier, self.later):
            styled(arrow, "tab").setAutoRepeat(True)
        self.live = styled(CommandButton(panel, "Live"), "link")
        self.live.setProperty("type_size", "small")
        policy = self.live.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.live.setSizePolicy(policy)
        self.pin: CommandButton = CommandButton(panel, "Pin")
        self.pin.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.tools = {name: panel.command_button(name) for name in _TOOLS}
        self.more = MenuButton("More", "The seed, Film, Fork Here and more", self._fill_more)
        for each in (self.earlier, self.later, *self.tools.values()):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        stepper = _tight_row(self.earlier, self.box, self.later, self.total)
        stepper.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.left = (
            _centred(self.evolve, self.fine_tune),
            _centred(self.caption, stepper, self.live),
        )
        self.left[1].setContentsMargins(0, 8, 0, 0)  # puts the box level with Evolve
        self.right = _centred(_tight_row(self.pin, self.more), _tight_row(*self.tools.values()))
        self.right.setSpacing(6)

    def refresh(self) -> None:
        lab, panel = self._lab, self._panel
        self.evolve.offer("Pause" if lab.run.running else "Evolve")
        has_task = Task.of(lab.document.experiment.world) is not None
        if panel.is_stale("controls", self.evolve.command, has_task):
            self._restyle(has_task)
        self.fine_tune.offer("Fine-tune")
        self.fine_tune.setVisible(panel.commands["Fine-tune"].isVisible())
        self.live.offer("Live", "Back to live")
        self.live.setVisible(self.live.isEnabled())
        if lab.timeline.shown_pin and not self.box.isModified():
            self.pin.offer("Remove Pin", "Unpin")
        else:
            self.pin.offer("Pin")
        if panel.is_due("generation", 0.12) or not lab.selection.is_live:
            self._show_generation()

    def _show_generation(self) -> None:
        lab, run = self._lab, self._lab.run
        number, agent, history = lab.selection.generation, lab.playback.agent, run.history
        last = run.generations_done if run.finished else max(run.goal, run.generations_done)
        self.box.show_generation(number or run.generations_done, last)
        self.box.setEnabled(run.has_begun and not lab.why_nothing_runs)
        self.total.setText(f" of {last:,}")
        caption = "Generation"
        if history and number and history.era_of(number).fine_tuning:
            caption = history.name_of(number).capitalize()
        elif history and agent and not lab.selection.selected and agent.is_unseen:
            caption = "Champion, from" if agent.is_champion_of(history) else caption
        self.caption.setText(caption)

    def _restyle(self, has_task: bool) -> None:
        """Size the controls to the type, and leave out those that a projector can do without."""
        theme = self._theme
        is_projected, line = theme.scale > 1, self._panel.fontMetrics().height()
        ink = "window" if theme.is_dark else "paper"
        self.evolve.setIcon(theme.icon("pause" if self.evolve.command == "Pause" else "play", ink))
        self.evolve.setFixedSize(round((7 if is_projected else 8) * line), 2 * line + 16)
        self.more.setIcon(theme.icon("dots-horizontal"))
        self.evolve.setIconSize(QSize(line + 10, line + 10))
        buttons: list[QAbstractButton] = [self.earlier, self.later, self.more]
        for each in (*buttons, *self.tools.values()):
            each.setIconSize(QSize(line + 4, line + 4))
        self.pin.setMinimumWidth(self.pin.fontMetrics().horizontalAdvance("Unpin") + 2 * line)
        for label in (self.caption, self.box, self.total):
            label.setVisible(has_task)
        for name, tool in self.tools.items():
            tool.setVisible(has_task and not (is_projected and name == "Step"))
        for arrow in (self.earlier, self.later):
            arrow.setVisible(has_task and not is_projected)

    def _fill_more(self, menu: QMenu) -> None:
        commands = self._panel.commands
        menu.addAction(f"Seed {self._lab.document.experiment.run.seed}").setEnabled(False)
        for names in _MORE:
            menu.addActions([commands[name] for name in names])
            menu.addSeparator()


def _tight_row(*widgets: QWidget) -> QBoxLayout:
    layout = row(*widgets, grow=widgets[-1], margin=0)
    layout.setStretch(len(widgets) - 1, 0)
    layout.setSpacing(2)
    return layout


def _centred(*items: QWidget | QLayout) -> QBoxLayout:
    layout = column(*items)
    layout.setSpacing(2)
    layout.insertStretch(0, 1)
    layout.addStretch(1)
    return layout
