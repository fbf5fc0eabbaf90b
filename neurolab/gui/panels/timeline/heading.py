"""The line above the timeline's plot, which says what is plotted and how fast evolution goes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSizePolicy

from neurolab.core.measures import FITNESS, Measure
from neurolab.core.shapes import Key
from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.timeline.generation_box import HINT
from neurolab.gui.panels.timeline.pin_button import PinButton
from neurolab.gui.style import MARGIN, styled
from neurolab.gui.views.plots import Legend
from neurolab.gui.widgets.basic import Text, button, capitalised, row, shortened
from neurolab.gui.widgets.menu_button import MenuButton, add_choice
from neurolab.lab.runner import PACES, seconds_for_run
from neurolab.worlds.capabilities import Task

_LONGEST_CHOICE = 32  # characters of a measure's name, which a user's world may make long


class TimelineHeading:
    """The choice of what to plot, the legend, the pace, and pins with no place on the plot."""

    def __init__(self, panel: Panel) -> None:
        self._panel, self._lab = panel, panel.lab
        self.measure = MenuButton("What to plot", "Choose what to plot", self._list_measures)
        self.pace = MenuButton("Pace", "How long a whole run takes to watch", self._list_paces)
        self.legend, self.hint = Legend(panel.theme), Text(HINT, faint=True, elastic=True)
        self.legend.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.legend.setForegroundRole(self.hint.foregroundRole())
        self.state = Text(faint=True)
        self.compare = button("Compare", "See the pinned brains side by side", self.show_compare)
        self.compare.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._key: Key = ()
        self._pin_row = row(margin=0, grow=self.legend)
        self._pin_row.setSpacing(2)
        small = (self.measure, self.legend, self.hint, self.compare, self.state, self.pace)
        for each in small:
            each.setProperty("type_size", "small")
        styled(self.pace, "quiet")
        styled(self.compare, "link")
        self.layout = row(*small[:3], self._pin_row, *small[3:], grow=self.legend, margin=0)
        self.layout.setStretchFactor(self.hint, 1)
        self.layout.setSpacing(MARGIN)

    def show_compare(self) -> None:
        self._panel.show_panel("Compare")

    def show_key(self, key: Key) -> None:
        self._key = key

    def hold(self, buttons: Sequence[PinButton]) -> None:
        """Show the pins that have no place on the plot."""
        for each in buttons:
            self._pin_row.removeWidget(each)
            self._pin_row.addWidget(each)
            each.show()

    def refresh(self, is_tall: bool, is_typing: bool) -> None:
        lab, runner = self._lab, self._lab.run.runner
        has_task = Task.of(lab.document.experiment.world) is not None
        name = self._name_of(lab.timeline.measure)
        self.measure.show_choice(shortened(name, _LONGEST_CHOICE))
        self.measure.setVisible(has_task)
        pace = "Full speed" if runner.full_speed else f"Pace: {self._duration(runner.pace)}"
        self.pace.show_choice(pace)
        state = self._state() if has_task else ""
        self.state.setText(state)
        self.state.setVisible(bool(state))
        is_projected = self._panel.theme.scale > 1
        self.pace.setVisible(has_task and not (state or is_projected))
        self.compare.setText(f"Compare {len(lab.pins)} pins ›")
        self.compare.setVisible(len(lab.pins) > 1 and not lab.comparison.is_watched)
        self.hint.setVisible(is_typing)
        for each in (self.measure, self.compare, self.pace):  # the plot needs all the height
            each.setFixedHeight(
                self.hint.fontMetrics().height() + round(7 * self._panel.theme.scale) - 1
            )
        self.legend.setVisible(not is_typing)
        if self._panel.is_stale("legend", self._key, is_tall, self.legend.width()):
            self._fit_legend(is_tall)

    def _fit_legend(self, is_tall: bool) -> None:
        """Show the whole legend if it may wrap, and otherwise as much as fits on one line."""
        legend, key = self.legend, self._key
        legend.setWordWrap(is_tall)
        legend.show_entries(key)
        legend.setToolTip(legend.text())
        while key and not is_tall and legend.sizeHint().width() > legend.width():
            legend.show_entries(key := key[:-1])

    def _state(self) -> str:
        """Return the reason that the pace does not apply to this run, or ""."""
        if self._lab.run.is_following:
            return "Following another program"
        return "Cannot evolve here" if self._lab.document.experiment.why_not_evolvable else ""

    def _name_of(self, measure: Measure) -> str:
        task = Task.of(self._lab.document.experiment.world)
        is_fitness = task and measure == FITNESS
        return capitalised(task.fitness_label if task and is_fitness else measure.axis_label)

    def _duration(self, pace: float) -> str:
        seconds = seconds_for_run(self._lab.document.experiment, pace)
        amount, unit = (seconds / 60, "min") if seconds >= 60 else (seconds, "s")
        return f"{amount:.{1 if amount < 1 else 2}g} {unit} a run"

    def _list_measures(self, menu: QMenu) -> None:
        timeline = self._lab.timeline
        for each in timeline.offered_measures:
            choose = partial(timeline.plot, each.name)
            add_choice(menu, self._name_of(each), each == timeline.measure, choose)

    def _list_paces(self, menu: QMenu) -> None:
        runner = self._lab.run.runner
        for notch, pace in enumerate(PACES):
            choose = partial(runner.shift_pace, notch - PACES.index(runner.pace))
            is_chosen = pace == runner.pace and not runner.full_speed
            add_choice(menu, self._duration(pace), is_chosen, choose)
        menu.addAction(self._panel.commands["Full Speed"])
