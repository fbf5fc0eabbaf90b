"""Exporting figures, tables, animations and pictures of panels."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from neurolab.core.cancel import Cancel, Progress
from neurolab.core.errors import NeurolabError
from neurolab.engine.replay import Replay
from neurolab.figures.exports import export_named
from neurolab.figures.exports.page import PageOptions
from neurolab.figures.exports.preview import Preview
from neurolab.figures.exports.record import ExportJob, ExportSource
from neurolab.figures.exports.run import FitnessOptions
from neurolab.figures.printing.provenance import provenance
from neurolab.figures.printing.style import Style
from neurolab.figures.web.run_page import Stop
from neurolab.files.disk import file_name, replacing
from neurolab.gui.dialogs.choices import PathChooser, accepted
from neurolab.gui.dialogs.export import ExportDialog
from neurolab.gui.shell.panel_pictures import sharp_picture
from neurolab.gui.theme import Theme
from neurolab.lab.analyses.comparison_export import comparison_options
from neurolab.lab.jobs import ProgressJob
from neurolab.lab.lab import Lab


class Exporter(QObject):
    """Writes an export in the background, with a progress dialog.

    Args:
        choices: Gives what the user has chosen in the panels, as `ExportSource.options`.
        kinds_on_show: Gives the kinds of export that can be seen, the one to offer first.
    """

    def __init__(
        self,
        window: QWidget,
        lab: Lab,
        theme: Theme,
        paths: PathChooser,
        choices: Callable[[], dict[str, Any]],
        kinds_on_show: Callable[[], list[str]],
    ) -> None:
        super().__init__(window)
        self._choices, self._kinds_on_show = choices, kinds_on_show
        self._window, self._lab, self._paths, self._look = window, lab, paths, Style()
        self.task: ProgressJob[None] = ProgressJob("export")
        self._theme = theme
        self._previews: ProgressJob[Preview] = ProgressJob("preview")
        self.progress = QProgressDialog("Exporting…", "Cancel", 0, 0, window)
        self.progress.setWindowTitle("neurolab")
        self.progress.setAutoReset(False)
        self.progress.reset()  # otherwise the dialog shows itself after a delay
        self.progress.canceled.connect(self.task.cancel)
        self._poll = QTimer(self, interval=100)
        self._poll.timeout.connect(lambda: lab.attempt(self._show_progress))

    def ask_and_export(self) -> None:
        """Ask what to export and where, then export what was shown before the dialogs opened."""
        source = self.source()
        dialog = ExportDialog(
            self._window, self._theme, source, self._kinds_on_show(), self._look, self._previews
        )
        if not accepted(dialog):
            return
        self._look = dialog.look
        kind = dialog.kind.currentData()
        suffix = dialog.format.currentData()
        heading = dialog.heading.text().strip()
        name = file_name(f"{source.title} {export_named(kind).label(source) or kind}")
        if path := self._paths.to_save("Export", name, suffix):
            self.start(path, kind, source, heading)

    @property
    def replay(self) -> Replay | None:
        """The replay on show, or None if it is left over from another kind of world."""
        replay, kind = self._lab.playback.replay, self._lab.document.experiment.world.kind
        return replay if replay and replay.agent.experiment.world.kind == kind else None

    def source(self) -> ExportSource:
        lab, replay = self._lab, self.replay
        if replay is None:
            raise NeurolabError("no brain is on show yet")
        overlays = lab.comparison.overlays_for(lab.document.experiment)
        history = lab.run.history.snapshot() if lab.run.history else None
        plotted = FitnessOptions(overlays, lab.scorer.pilot_fitness, lab.timeline.measure)
        stops = [Stop(pin.agent, pin.given_name, pin.letter, pin.ink) for pin in lab.pins]
        options = {
            "page": PageOptions(pins=stops),
            "fitness": plotted,
            "comparison": comparison_options(lab.comparison, lab.run.history),
            "film": [pin.generation for pin in lab.pins if pin.origin and pin.generation],
        }
        return ExportSource(
            lab.document.preset.title,
            replay,
            lab.playback.cursor.frame,
            history,
            generation=lab.explorer.selected,
            senses=lab.analysis.senses,
            options=options | self._choices(),
        )

    def start(
        self, path: Path, kind: str, source: ExportSource, heading: str | None = None
    ) -> None:
        record, look = export_named(kind), self._look
        self.in_background(
            lambda cancel, progress: record.write(
                source, ExportJob(path, look, cancel, progress, heading)
            )
        )

    def in_background(self, write: Callable[[Cancel, Progress], None]) -> None:
        """Start writing a file, behind a dialog that shows the progress and can cancel it."""
        self.task.begin(write)
        self.progress.reset()
        self._poll.start()

    def export_panel(self, title: str, panel: QWidget) -> None:
        picture = sharp_picture(panel)
        replay = self._lab.playback.replay
        experiment = replay.agent.experiment if replay else self._lab.document.experiment
        picture.setText("Description", provenance(experiment))
        if path := self._paths.to_save(f"Export {title}", file_name(title), ".png"):
            with replacing(path) as temporary:
                if not picture.save(str(temporary)):
                    raise NeurolabError(
                        "the picture could not be written. Does the name end in .png?"
                    )

    def close(self) -> None:
        self._poll.stop()
        self.progress.reset()
        self.task.close()
        self._previews.close()

    def _show_progress(self) -> None:
        try:
            self.task.take()
        finally:
            if self.task.busy:
                self.progress.setMaximum(self.task.progress[1])
                self.progress.setValue(self.task.progress[0])
                self.progress.show()
            else:
                self._poll.stop()
                self.progress.reset()
