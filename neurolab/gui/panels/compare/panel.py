"""The Compare panel, which shows up to four pinned brains side by side."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QLayout, QPushButton, QSizePolicy, QWidget

from neurolab.engine.replay import Replay
from neurolab.figures.weight_scale import WeightScale, genome_limit
from neurolab.gui.panels.base import Panel, ViewControls
from neurolab.gui.panels.compare.adding import AddMenu, Invitation, list_pins
from neurolab.gui.panels.compare.column import BrainColumn
from neurolab.gui.panels.compare.summary import Summary
from neurolab.gui.style import GAP, MARGIN, styled
from neurolab.gui.widgets.basic import Text, column, row, tooltip
from neurolab.gui.widgets.menu_button import menu_button, refilled_menu
from neurolab.gui.widgets.playback_bar import PlaybackBar
from neurolab.lab.analyses.compared_brains import ComparedBrain
from neurolab.lab.analyses.comparison import MOST_COMPARED
from neurolab.lab.analyses.comparison_export import comparison_options
from neurolab.lab.pins import Pin

# Lengths in lines of text, so that they grow on the projector.
_LEAST_COLUMN = 11  # the width below which the summary moves to a page of its own
_SUMMARY_WIDTH = 19.5
_LEAST_HEIGHT = 21  # the height below which worlds and weights are on separate pages
_EXTRA_LINES = 5  # what the words of the differences take, as do narrow columns' headings
_LEAST_BAR = 24  # the width that the playback bar needs, beside the buttons
_MANY_GENES = 10_000  # larger brains are drawn one to a frame, so that no frame stalls
_WORLD_ROW, _WEIGHTS_ROW = 2, 3
_PAGES = ("Brains", "Worlds", "Weights", "Summary")


class ComparePanel(Panel):
    """Shows each brain's world and weights in a column, beside their paths and paired scores.

    Where there is no room for everything, the parts become pages, with a button for each.
    """

    title = "Compare"
    about = "up to four brains, from the same start"
    export_kinds = ("comparison",)

    def build(self) -> None:
        lab, comparison = self.lab, self.lab.comparison
        self._page, self._limit, self._difference_limit = _PAGES[0], 1.0, 1.0
        self.columns = [BrainColumn(self.theme, self) for _ in range(MOST_COMPARED)]
        self._grid, self._brains = QGridLayout(), QWidget()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(MARGIN)
        self._grid.setVerticalSpacing(GAP // 2)
        self._brains.setLayout(self._grid)
        for place, each in enumerate(self.columns):
            each.picked.connect(partial(self._act_on, place, lab.timeline.show_pin))
            each.removed.connect(partial(self._act_on, place, lab.pins.remove))
            each.renamed.connect(partial(self._act_on, place, lab.pins.rename))
            for at, widget in enumerate(each.rows):
                self._grid.addWidget(widget, at, place)
        self.summary = Summary(self.theme, comparison)
        self.add_menu = AddMenu(self, lab, self.documents)
        self.invitation = Invitation(lab, self.add_menu)
        self._body = row(self._brains, self.summary, self.invitation, grow=self._brains, margin=0)
        self._body.setSpacing(MARGIN + GAP)
        for part in (self._brains, self.summary, self.invitation):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._build_controls()
        layout = column(self._body, self._controls)
        layout.setStretch(0, 1)
        layout.setSpacing(GAP // 2)
        layout.setContentsMargins(MARGIN, 0, MARGIN, GAP // 2)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)

    def minimumSizeHint(self) -> QSize:
        return QSize(24, 10) * self.fontMetrics().height()

    def refresh(self) -> None:
        comparison = self.lab.comparison
        comparison.watch()
        brains, shows_differences = comparison.brains, self.differences.isChecked()
        is_about_to_add = self.add.underMouse() or self.invitation.add.underMouse()
        if is_about_to_add and self.is_due("library", 1.0, always=True):
            self.add_menu.read_library()  # so that the menu opens without a wait
        self._refresh_headers()
        self._refresh_weights()
        if self.is_stale("paths", comparison.replays):
            self.summary.show_paths()
        if self.is_stale("words", brains, comparison.scores, shows_differences):
            self.summary.show_words(shows_differences)
            self.footer.setText(self.summary.paragraph)
        self._arrange()
        self._refresh_worlds()
        if len(brains) < 2:
            self.invitation.present(has_one=bool(brains))

    def export_choices(self) -> dict[str, object]:
        options = comparison_options(self.lab.comparison, self.lab.run.history)._replace(
            shows_differences=self.differences.isChecked(), path_axes=self.summary.wanted_axes
        )
        return {"comparison": options}

    def view_controls(self) -> ViewControls:
        return {"differences": self.differences, **self.pages}

    def close_down(self) -> None:
        self.add_menu.close_down()

    def _build_controls(self) -> None:
        comparison = self.lab.comparison
        self.playback_bar = PlaybackBar(self.theme, comparison.cursor, comparison.show_episode)
        self.pages = {name: styled(QPushButton(name), "segment") for name in _PAGES}
        self.differences = QPushButton("Show differences")
        self.differences.setToolTip(tooltip("Subtract the first brain's weights from the others'"))
        self.differences.clicked.connect(lambda: self._turn_to("Weights"))
        group = QButtonGroup(self)
        for name, page in self.pages.items():
            group.addButton(page)
            page.clicked.connect(partial(self._turn_to, name))
        for switch in (self.differences, *self.pages.values()):
            switch.setCheckable(True)
            switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that Space still plays
        pins = refilled_menu(self, partial(list_pins, self.lab))
        self.choose = menu_button("Choose pins", "Which pins to compare", pins)
        self.add = menu_button("Add a brain", "From the Library or a file", self.add_menu)
        self._buttons = row(*self.pages.values(), margin=0)
        for control in (self.differences, self.choose, self.add):
            self._buttons.addWidget(control)
        self.footer = Text(wrap=True, elastic=True)  # stands in for a summary that has no paths
        self._bar = row(self.playback_bar, self.footer, self._buttons, grow=self.footer, margin=0)
        self._bar.setStretch(0, 1)
        self._controls = QWidget()
        self._controls.setLayout(self._bar)

    @property
    def _shown(self) -> list[tuple[BrainColumn, ComparedBrain]]:
        return list(zip(self.columns, self.lab.comparison.brains, strict=False))

    def _pin_of(self, brain: ComparedBrain) -> Pin:
        return self.lab.pins.lettered(brain.letter) or brain.pin

    def _act_on(self, place: int, command: Callable[..., object], *arguments: object) -> None:
        """Carry out a command on the pin of a column."""
        for brain in self.lab.comparison.brains[place : place + 1]:
            self.lab.attempt(command, self._pin_of(brain), *arguments)

    def _turn_to(self, page: str, is_checked: bool = False) -> None:
        self._page = page

    def _refresh_headers(self) -> None:
        lab, comparison = self.lab, self.lab.comparison
        if self.is_stale("pins", comparison.brains, lab.pins.all, lab.playback.agent):
            on_show = lab.timeline.shown_pin
            for place, (each, brain) in enumerate(self._shown):
                pin = self._pin_of(brain)
                if self.is_stale(f"pin {place}", pin, pin is on_show):
                    each.show_pin(pin, pin is on_show)
        if self.is_stale("scores", comparison.brains, comparison.scores):
            for each, brain in self._shown:
                each.show_score(brain, comparison.scores.get(brain))

    def _refresh_weights(self) -> None:
        comparison, history = self.lab.comparison, self.lab.run.history
        brains = comparison.brains
        if self.is_stale("scale", brains) or self.is_due("scale", 1.0, always=True):
            scales = (WeightScale.of(self._pin_of(brain).agent, history) for brain in brains)
            self._limit = max((scale.limit for scale in scales), default=1.0)
        shows_differences = self.differences.isChecked() and len(brains) > 1
        differences = comparison.differences if shows_differences else {}
        if self.is_stale("limits", brains, self._limit, shows_differences):
            changed = [(brain, each.changes) for brain, each in differences.items()]
            limits = (genome_limit(b.agent.experiment, c.genome) for b, c in changed if c.largest)
            self._difference_limit = max(limits, default=1.0)
            self.note = f"Weights ±{self._limit:g}" if brains else ""
            if differences:
                self.note += f", differences ±{self._difference_limit:g}"
            elif len(brains) > 1:
                self.note += ", on one colour scale"
        for place, (each, brain) in enumerate(self._shown):
            if not self.is_stale(f"weights {place}", brains, self._limit, shows_differences):
                continue
            if brain in differences:
                each.show_difference(brain, differences[brain], self._difference_limit)
            else:
                words = f"{brain.letter}’s own weights, on a scale of ±{self._limit:g}."
                if all(other.baseline is not brain for other in differences.values()):
                    words += " No other brain here is of its kind, with its sensors and actuators."
                each.show_weights(brain, self._limit, words if shows_differences else "")
            self.redraw("arrangement")
            if len(brain.agent.genes) > _MANY_GENES:
                return

    def _refresh_worlds(self) -> None:
        comparison = self.lab.comparison
        for place, (each, brain) in enumerate(self._shown):
            recorded = comparison.replays.get(brain, brain.problem)
            replay = recorded if isinstance(recorded, Replay) else None
            frame = comparison.frame_of(replay) if replay else 0
            if self.is_stale(f"problem {place}", recorded):
                each.show_problem(recorded if isinstance(recorded, str) else "")
            if each.world.isVisible() and self.is_stale(f"world {place}", replay, frame):
                each.show_frame(replay, frame)
        self.playback_bar.refresh(comparison.clock)
        if self.summary.isVisible() and self.is_stale("clock", comparison.cursor.frame):
            self.summary.show_clock()

    def _arrange(self) -> None:
        """Show the parts that there is room for, or else those of the chosen page."""
        lab, comparison, line = self.lab, self.lab.comparison, self.fontMetrics().height()
        count, has_clock = len(comparison.brains), comparison.clock is not None
        contents = (comparison.brains, comparison.scores, lab.pins.all, has_clock)
        choices = (self._page, self.differences.isChecked())
        if not self.is_stale("arrangement", *contents, *choices, self.size(), line):
            return
        width = self.width() - 2 * MARGIN
        has_paths = count > 1 and any(brain.agent.is_animated for brain in comparison.brains)
        is_narrow = has_paths and width < (count * _LEAST_COLUMN + _SUMMARY_WIDTH + 2) * line
        extra_lines = _EXTRA_LINES * (is_narrow + self.differences.isChecked())
        is_low = self.height() < (_LEAST_HEIGHT + extra_lines) * line
        pages = ["Worlds", "Weights"] if is_low else ["Brains"]
        pages += ["Summary"] * is_narrow
        page = self._page if self._page in pages else pages[0]
        for name, control in self.pages.items():
            control.setVisible(name in pages and len(pages) > 1)
            control.setChecked(name == page)
        self._controls.setVisible(len(lab.pins) > 0)
        self.playback_bar.setVisible(has_clock)
        self.footer.setVisible(count > 1 and not has_paths)
        self.differences.setVisible(count > 1)
        self.add.setVisible(count > 1)  # the invitation has that button until then
        self.choose.setVisible(len(lab.pins) > count)
        self._buttons.invalidate()
        is_one_line = self._buttons.sizeHint().width() + _LEAST_BAR * line <= width
        directions = self._bar.Direction
        self._bar.setDirection(directions.LeftToRight if is_one_line else directions.TopToBottom)

        has_summary = has_paths and (page == "Summary" or not is_narrow)
        self._brains.setVisible(count > 0 and page != "Summary")
        self.summary.setVisible(has_summary)
        self.summary.stack(is_upright=page != "Summary" or width < 1.2 * self.height())
        self.invitation.setVisible(count < 2 and count == len(comparison.chosen))
        beside = width // 2 if count < 2 else round(_SUMMARY_WIDTH * line)
        if count < 2 or has_summary:
            width -= beside + self._body.spacing()
        for at, stretch in enumerate((width, beside, beside)):
            self._body.setStretch(at, max(stretch, 1))
        self._arrange_columns((width + MARGIN) // max(count, 1) - MARGIN, page)

    def _arrange_columns(self, width: int, page: str) -> None:
        shown = [each for each, _ in self._shown]
        line = self.fontMetrics().height()
        scores_fit = all(each.score_fits(width) for each in shown)
        for place, each in enumerate(self.columns):
            each.place_score(scores_fit)
            has_details, has_weights = bool(each.details.text()), page != "Worlds"
            has_changes = has_weights and bool(each.changes.text())
            wanted = (True, has_details, page != "Weights", has_weights, has_changes)
            for widget, is_wanted in zip(each.rows, wanted, strict=True):
                widget.setVisible(is_wanted and each in shown)
            self._grid.setColumnStretch(place, int(each in shown))
        # The weights get the height that they can use, up to a percentage. The worlds get the rest.
        useful = max((each.heatmap.height_for(width) for each in shown), default=0)
        room = self.height() - (6 + _EXTRA_LINES * self.differences.isChecked()) * line
        has_plots = self.lab.comparison.clock is None  # a fit's axes take much of its height
        most = 42 if has_plots else 62 if self.differences.isChecked() else 48
        weights = min(max(round(100 * useful / max(room, 1)), 25), most)
        self._grid.setRowStretch(_WORLD_ROW, (100 - weights) * (page != "Weights"))
        self._grid.setRowStretch(_WEIGHTS_ROW, weights * (page != "Worlds"))
