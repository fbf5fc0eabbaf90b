"""The Compare panel, which shows two pinned brains side by side."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout

from neurolab.core.errors import NeurolabError
from neurolab.files.formats import read_any
from neurolab.gui.panels.base import Panel
from neurolab.gui.shell.documents import BRAINS
from neurolab.gui.views.heatmap import Heatmap
from neurolab.gui.views.scene_view import SceneView
from neurolab.gui.widgets.basic import Text, button, column, row, tooltip
from neurolab.gui.widgets.playback_bar import PlaybackBar
from neurolab.worlds.capabilities import Task

_HINT = "Pin two brains, from any generation, run or preset, to see them meet the same starts."


class ComparePanel(Panel):
    """Shows two brains' episodes, their paired score, and the difference of their weights."""

    title = "Compare"
    about = "two brains, from the same starts"

    def build(self) -> None:
        comparison, sides = self.lab.comparison, QHBoxLayout()
        sides.setSpacing(3)
        self.views, self.pin_buttons, self.file_buttons, self.names = [], [], [], []
        for side, letter in enumerate("AB"):
            self.views.append(SceneView(self.theme))
            self.views[side].setMinimumSize(140, 110)
            self.names.append(Text(elastic=True))
            self.pin_buttons.append(
                button(
                    f"Pin {letter}",
                    "The brain on show",
                    partial(self.lab.attempt, self._pin_shown, side),
                )
            )
            self.file_buttons.append(
                button(
                    "File…",
                    f"A preset's or run's brain as {letter}",
                    partial(self.lab.attempt, self._pin_file, side),
                )
            )
            controls = row(
                self.pin_buttons[side],
                self.file_buttons[side],
                self.names[side],
                grow=self.names[side],
            )
            sides.addLayout(column(controls, self.views[side], grow=self.views[side]), 1)
        self.playback_bar = PlaybackBar(self.theme, comparison.cursor, comparison.show_episode)
        self.verdict, self.reading = Text(wrap=True, elastic=True), Text(faint=True, elastic=True)
        self.heatmap = Heatmap(self.theme)
        self.heatmap.setMinimumHeight(120)
        layout = column(
            sides,
            self.playback_bar,
            row(self.verdict, grow=self.verdict),
            row(self.reading, grow=self.reading),
            self.heatmap,
        )
        layout.setStretch(0, 2)
        layout.setStretch(4, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        comparison = self.lab.comparison
        pair, replays, score = comparison.pair, comparison.replays(), comparison.score()
        if self.is_stale("pins", *comparison.pins):
            for name, pin in zip(self.names, comparison.pins, strict=True):
                name.setText(pin.label.rpartition(": ")[2] if pin else "")
                name.setToolTip(tooltip(pin.label) if pin else "")
            difference = pair.difference if pair else None
            self.heatmap.setVisible(difference is not None)
            self.reading.setText(
                "The two brains are laid out differently, so their weights cannot be subtracted."
                if pair
                else ""
            )
            if pair and difference is not None:
                self.heatmap.present(pair.first.experiment, difference)
        if score and pair:
            task = Task.of(pair.first.experiment.world)
            self.verdict.setText(score.describe(task.episodes_name("test")) if task else "")
        elif pair and pair.first.evaluator.why_not_runnable:
            self.verdict.setText("These brains cannot be scored here.")
        else:
            self.verdict.setText("Testing…" if pair else _HINT)
        longest = max(replays, key=lambda replay: len(replay.trajectory)) if replays else None
        self.playback_bar.setVisible(longest is not None)
        self.playback_bar.refresh(longest)
        if self.is_stale("views", replays, comparison.cursor.frame):
            for side, view in enumerate(self.views):
                view.show_replay(
                    replays[side] if replays else None,
                    comparison.cursor.frame,
                    "AB"[side],
                    is_small=True,
                )

    def _pin_shown(self, side: int) -> None:
        self.lab.comparison.pin(side, self.lab.saver.shown_agent())

    def _pin_file(self, side: int) -> None:
        if path := self.documents.paths.to_open("Pin a brain", BRAINS):
            preset = read_any(path)
            self.documents.worlds.when_compiled(
                preset.experiment, lambda: self.lab.comparison.pin(side, preset.agent())
            )
            if preset.notice:
                self.documents.messages.show_error(NeurolabError(preset.notice))
