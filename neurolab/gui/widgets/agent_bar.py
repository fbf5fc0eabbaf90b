"""The row under a world of several agents, which says who plays whom and chooses one to follow."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QWidget

from neurolab.engine.replay import Agent
from neurolab.engine.viewpoints import who_plays_whom
from neurolab.gui.style import MARGIN
from neurolab.gui.widgets.basic import OneLine, Text, capitalised, row, tooltip
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.lab.viewpoint import why_not_followed


class AgentBar(QWidget):
    """Chooses the agent whose brain all the panels show. It is hidden where there is only one."""

    def __init__(self, watch: Callable[[int], object], *extras: QWidget) -> None:
        super().__init__()
        self.agent, self.players = ChoiceField({}, "Agent to follow"), OneLine(elastic=True)
        self.agent.setToolTip(tooltip("Every panel shows this agent's brain"))
        self.agent.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.agent.edited.connect(watch)
        self._labels: tuple[str, ...] = ()
        layout = row(
            Text("Follow", faint=True), self.agent, self.players, *extras, grow=self.players
        )
        layout.setContentsMargins(MARGIN, MARGIN // 2, MARGIN, 0)
        self.setLayout(layout)
        self.hide()

    def present(self, agent: Agent) -> None:
        roster = agent.experiment.roster
        labels = roster.labels if roster and agent.lineup else ()
        self.setVisible(len(labels) > 1)
        if labels != self._labels:  # filling the list again would close it under the mouse
            self._labels = labels
            self.agent.offer(dict(enumerate(labels)))
        entries = self.agent.model()
        assert isinstance(entries, QStandardItemModel)
        for number in range(len(labels)):
            reason = why_not_followed(agent, number)
            entries.item(number).setEnabled(not reason)
            entries.item(number).setToolTip(reason and tooltip(capitalised(reason)))
        self.agent.show_value(agent.watched)
        self.players.setText(who_plays_whom(agent))
