"""The side of the Compare panel: the brains' paths in one state space, and their paired scores."""

from collections import Counter

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from neurolab.analysis.pairing import PairedScore
from neurolab.core.shapes import Dots, Ink, Shape
from neurolab.engine.replay import Replay
from neurolab.figures.shared_paths import SharedAxes, paths_scene
from neurolab.gui.style import GAP
from neurolab.gui.theme import Theme
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.widgets.basic import Text, column, row, scrolling, tooltip
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.lab.analyses.compared_brains import ComparedBrain
from neurolab.lab.analyses.comparison import Comparison
from neurolab.worlds.capabilities import Task

_AXIS_TIP = "A neuron, a sensor or time. Components are the mixes of neurons that vary most."


class Summary(QWidget):
    """Draws the paths together, with a dot on each at the clock, above a few sentences."""

    def __init__(self, theme: Theme, comparison: Comparison) -> None:
        super().__init__()
        self._comparison = comparison
        self._axes: SharedAxes | None = None
        self._drawn: list[tuple[Replay, Ink]] = []
        self._paths: list[np.ndarray] = []
        self.wanted_axes: tuple[str, str] | None = None  # those that the user chose
        self.plot = PlotView(theme, "Paths in state space")
        self.plot.setMinimumSize(80, 80)
        self.across, self.up = ChoiceField({}, "Across"), ChoiceField({}, "Up")
        for field in (self.across, self.up):
            field.setToolTip(tooltip(f"{field.accessibleName()}: {_AXIS_TIP}"))
            field.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            field.edited.connect(self._choose_axes)
        heading = row(
            Text("State space", bold=True), self.up, Text("vs", faint=True), margin=0, grow=self.up
        )
        heading.addWidget(self.across, 1)
        self._state_space = QWidget()
        self._state_space.setLayout(column(heading, self.plot, grow=self.plot))
        self.legend = Text(faint=True, wrap=True, elastic=True)
        self.verdict = Text(wrap=True, elastic=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words, lines = QWidget(), column(self.legend, self.verdict)
        lines.setSpacing(GAP)
        lines.addStretch(1)
        words.setLayout(lines)
        self._words = scrolling(words)
        self._words.setMinimumHeight(2 * GAP)
        self._layout = column()
        self._layout.setSpacing(GAP)
        self._layout.addWidget(self._state_space, 3)
        self._layout.addWidget(self._words, 2)
        self.setLayout(self._layout)

    def stack(self, is_upright: bool) -> None:
        """Put the sentences under the plot, or else beside it."""
        directions = self._layout.Direction
        self._layout.setDirection(directions.TopToBottom if is_upright else directions.LeftToRight)

    def show_paths(self) -> None:
        """Draw the episode's paths, for the largest group of brains that share a world."""
        replays = self._comparison.replays
        moving = {b: r for b, r in replays.items() if isinstance(r, Replay) and r.agent.is_animated}
        hosts = Counter(brain.host.letter for brain in moving).most_common(1)
        self._drawn = [(r, b.pin.ink) for b, r in moving.items() if b.host.letter == hosts[0][0]]
        self._state_space.setVisible(bool(self._drawn))
        self._axes = SharedAxes([replay for replay, _ in self._drawn]) if self._drawn else None
        names = self._axes.names if self._axes else []
        for field in (self.across, self.up):
            if names != [field.itemData(at) for at in range(field.count())]:
                field.offer({name: name for name in names})
        self._draw_paths()

    def show_clock(self) -> None:
        dots: list[Shape] = []
        for (replay, ink), path in zip(self._drawn, self._paths, strict=True):
            place = path[[self._comparison.frame_of(replay)]]
            dots += [Dots(place, "paper", 12.0), Dots(place, ink, 9.0)]
        self.plot.show_moving(dots)

    def show_words(self, shows_differences: bool) -> None:
        brains = self._comparison.brains
        legend = [_describe_setting(brains)]
        if shows_differences and (differences := self._comparison.differences):
            legend.append("In the differences, orange weights rose and blue ones fell.")
            if not all(_are_relatives(brain, each.baseline) for brain, each in differences.items()):
                legend.append("Neurons are matched by name, but may not have the same roles.")
        self.legend.setText(" ".join(filter(None, legend)))
        self.legend.setVisible(bool(self.legend.text()))
        self.verdict.setText(self._verdicts())

    @property
    def paragraph(self) -> str:
        """All the sentences run together, for a comparison that has no paths to draw."""
        return " ".join(f"{self.verdict.text()} {self.legend.text()}".split())

    def _verdicts(self) -> str:
        comparison = self._comparison
        if not any(brain.can_be_scored for brain in comparison.brains):
            return "These brains cannot be scored here."
        groups: dict[str, list[tuple[ComparedBrain, PairedScore]]] = {}
        for brain in comparison.brains:
            task = Task.of(brain.agent.experiment.world)
            if task and (score := comparison.paired_score(brain)):
                episodes = score.describe_episodes(task.episodes_name("test"))
                groups.setdefault(episodes, []).append((brain, score))
        lines = []
        for episodes, pairs in groups.items():
            has_intervals = any(score.has_interval for _, score in pairs)
            lines.append(f"Fitness on {episodes}{', with 95% intervals' * has_intervals}:")
            lines += (score.describe(brain.host.letter, brain.letter) for brain, score in pairs)
        return "\n".join(lines)

    def _choose_axes(self) -> None:
        self.wanted_axes = self.across.currentData(), self.up.currentData()
        self._draw_paths()

    def _draw_paths(self) -> None:
        if (axes := self._axes) is None:
            self._paths = []
            return
        wanted = self.wanted_axes
        names = wanted if wanted and set(wanted) <= set(axes.names) else axes.first_choice
        self.across.show_value(names[0])
        self.up.show_value(names[1])
        self._paths = axes.paths(*names)
        self.plot.present(paths_scene(self._paths, [ink for _, ink in self._drawn], names))
        self.show_clock()


def _describe_setting(brains: tuple[ComparedBrain, ...]) -> str:
    """Say which brains play from the same start."""
    groups: dict[str, list[str]] = {}
    for brain in brains:
        if brain.agent.is_animated:
            groups.setdefault(brain.host.letter, []).append(brain.letter)
    shared = [letters for letters in groups.values() if len(letters) > 1]
    if len(shared) == 1 and len(shared[0]) == len(brains):
        return f"{'Both' if len(brains) == 2 else 'All'} play from the same start, on one clock."
    if not shared and len(groups) > 1:
        return "These brains have different tasks, so their scores cannot be compared."
    return " ".join(
        f"{', '.join(others)} and {last} play from the same start." for *others, last in shared
    )


def _are_relatives(first: ComparedBrain, second: ComparedBrain) -> bool:
    """Return whether two brains are surely from one run or one brain, with the same neurons."""
    originals = [each.pin.agent.unedited or each.pin.agent for each in (first, second)]
    if originals[0].identity == originals[1].identity:
        return True
    neurons = {agent.experiment.network.wiring.neurons for agent in originals}
    return len(neurons) == 1 and all(agent.generation for agent in originals)
