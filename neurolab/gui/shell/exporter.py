"""Exporting figures, tables, animations and pictures of panels."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QLineEdit, QProgressDialog, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.figures.exports import all_exports, export_named
from neurolab.figures.exports.record import ExportJob, ExportSource
from neurolab.figures.exports.run import FitnessOptions
from neurolab.figures.printing.provenance import provenance
from neurolab.figures.printing.style import Style
from neurolab.files.disk import file_name, replacing
from neurolab.gui.dialogs.choices import OkCancelDialog, PathChooser, accepted
from neurolab.gui.widgets.basic import Text, capitalised, row
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.gui.widgets.forms import Form
from neurolab.lab.jobs import ProgressJob
from neurolab.lab.lab import Lab


class ExportDialog(OkCancelDialog):
    """Asks what to export, in which format and style.

    `titles` has each export's default title, and `labels` its entry in the list.
    """

    def __init__(
        self,
        parent: QWidget,
        titles: dict[str, str],
        labels: dict[str, str],
        first: str,
        look: Style,
    ) -> None:
        super().__init__(parent, "Export")
        self.look, self._titles = look, titles
        self.kind = ChoiceField({kind: capitalised(label) for kind, label in labels.items()})
        self.heading = QLineEdit(placeholderText="No title")
        self.heading.setAccessibleName("Title")
        self.format = ChoiceField({})
        self.kind.setAccessibleName("What to export")
        self.format.setAccessibleName("Format")
        self.form = Form(Style)
        self.form.edited.connect(self._change)
        self.kind.edited.connect(self._offer_formats)
        self.format.edited.connect(self._enable_style)
        self.kind.show_value(first)
        self._offer_formats(first)
        self.arrange(
            row(Text("Export"), self.kind, Text("as"), self.format, grow=self.kind, margin=0),
            row(Text("Title"), self.heading, grow=self.heading, margin=0),
            self.form,
        )
        self.setMinimumWidth(26 * self.fontMetrics().height())

    def _offer_formats(self, kind: str) -> None:
        suffixes = export_named(kind).suffixes
        self.format.offer({suffix: suffix[1:].upper() for suffix in suffixes})
        if not self.heading.isModified():
            self.heading.setText(self._titles[kind])
        self._enable_style(suffixes[0])

    def _enable_style(self, suffix: str) -> None:
        self.form.setEnabled(suffix != ".csv")
        self.heading.setEnabled(suffix != ".csv")
        self._show_style()

    def _show_style(self) -> None:
        """Show the resolution that will be used. Its default depends on the format."""
        dpi = self.look.dpi(self.format.currentData())
        self.form.show_values(self.look.changed(resolution=dpi))

    def _change(self, name: str, value: Any) -> None:
        try:
            self.look = self.look.changed(**{name: value})
            self.problem.clear()
        except NeurolabError as error:
            self.problem.setText(str(error))
        self._show_style()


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
        paths: PathChooser,
        choices: Callable[[], dict[str, Any]],
        kinds_on_show: Callable[[], list[str]],
    ) -> None:
        super().__init__(window)
        self._choices, self._kinds_on_show = choices, kinds_on_show
        self._window, self._lab, self._paths, self._look = window, lab, paths, Style()
        self.task: ProgressJob[None] = ProgressJob("export")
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
        available = [record for record in all_exports() if record.is_available(source)]
        titles = {record.name: record.default_title(source) for record in available}
        labels = {
            each.name: each.label(source) or each.name.replace("-", " ") for each in available
        }
        on_show = [kind for kind in self._kinds_on_show() if kind in titles]
        first = on_show[0] if on_show else next(iter(titles))
        dialog = ExportDialog(self._window, titles, labels, first, self._look)
        if not accepted(dialog):
            return
        self._look = dialog.look
        kind = dialog.kind.currentData()
        suffix = dialog.format.currentData()
        heading = dialog.heading.text().strip()
        name = file_name(f"{source.title} {export_named(kind).label(source) or kind}")
        if path := self._paths.to_save("Export", name, suffix):
            self.start(path, kind, source, heading)

    def source(self) -> ExportSource:
        lab, kind = self._lab, self._lab.document.experiment.world.kind
        if lab.playback.replay is None or lab.playback.replay.agent.experiment.world.kind != kind:
            raise NeurolabError("no brain is on show yet")
        overlays = lab.comparison.overlays_for(lab.document.experiment)
        history = lab.run.history.snapshot() if lab.run.history else None
        plotted = FitnessOptions(overlays, lab.scorer.pilot_fitness, lab.timeline.measure)
        return ExportSource(
            lab.document.preset.title,
            lab.playback.replay,
            lab.playback.cursor.frame,
            history,
            generation=lab.explorer.selected,
            senses=lab.analysis.senses,
            options={"fitness": plotted} | self._choices(),
        )

    def start(
        self, path: Path, kind: str, source: ExportSource, heading: str | None = None
    ) -> None:
        record, look = export_named(kind), self._look
        self.task.begin(
            lambda cancel, progress: record.write(
                source, ExportJob(path, look, cancel, progress, heading)
            )
        )
        self.progress.reset()
        self._poll.start()

    def export_panel(self, title: str, panel: QWidget) -> None:
        picture = panel.grab().toImage()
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
