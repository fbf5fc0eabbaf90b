"""The Export dialog, which previews what it would write."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.figures.exports import all_exports
from neurolab.figures.exports.preview import Preview, preview_of
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.figures.printing.style import ANIMATIONS, FIGURES, Style
from neurolab.gui.dialogs.choices import OkCancelDialog
from neurolab.gui.dialogs.export_preview import PreviewPane
from neurolab.gui.style import GAP, MARGIN
from neurolab.gui.theme import Theme
from neurolab.gui.widgets.basic import Text, capitalised, column, row
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.gui.widgets.forms import Form
from neurolab.lab.jobs import ProgressJob

_POLL_MS = 80
_FORMAT_NAMES = {
    ".png": "PNG picture",
    ".svg": "SVG drawing",
    ".pdf": "PDF drawing",
    ".csv": "CSV table",
    ".mp4": "MP4 video",
    ".gif": "GIF animation",
}


class ExportDialog(OkCancelDialog):
    """Asks what to export, in which format and style, beside a preview of the result.

    Args:
        preferred: The kinds of export to offer first, if they are available.
        previews: The thread that makes previews. It outlives the dialog, so closing never waits.
    """

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        source: ExportSource,
        preferred: list[str],
        look: Style,
        previews: ProgressJob[Preview],
    ) -> None:
        super().__init__(parent, "Export")
        self.look, self._source, self._previews = look, source, previews
        offered = (each for each in all_exports() if each.suffixes != (".html",))  # see Web Page
        self._records = {each.name: each for each in offered if each.is_available(source)}
        self._previewed: tuple[object, ...] = ()  # the choices of the latest preview that was begun
        labels = {
            name: capitalised(record.label(source) or name.replace("-", " "))
            for name, record in self._records.items()
        }
        self.kind, self.format = ChoiceField(labels, "What to export"), ChoiceField({}, "Format")
        self.kind.setMaxVisibleItems(len(labels))
        self.heading = QLineEdit(placeholderText="No title")
        self.heading.setAccessibleName("Title")
        self.form, self.preview = Form(Style), PreviewPane(theme)
        self._lay_out()
        self.form.edited.connect(self._change)
        self.kind.edited.connect(self._offer_formats)
        self.format.edited.connect(self._enable_style)
        self.kind.show_value(next(kind for kind in (*preferred, *labels) if kind in labels))
        self._offer_formats()
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._follow_choices)
        self._poll.start()

    @property
    def record(self) -> Export:
        return self._records[self.kind.currentData()]

    def done(self, result: int) -> None:
        self._poll.stop()
        self._previews.cancel()
        super().done(result)

    def _lay_out(self) -> None:
        line, choices, fields = self.fontMetrics().height(), QWidget(), column()
        fields.setSpacing(GAP // 2)
        for name, field in (("Export", self.kind), ("As", self.format), ("Title", self.heading)):
            fields.addWidget(Text(name, faint=True, size="small"))
            fields.addWidget(field)
            fields.addSpacing(GAP)
        fields.addWidget(self.form)
        fields.addStretch(1)
        choices.setLayout(fields)
        choices.setFixedWidth(15 * line)
        self.preview.setMinimumSize(20 * line, 14 * line)
        body = row(choices, self.preview, grow=self.preview, margin=0)
        body.setSpacing(MARGIN + GAP)
        self.arrange(body)
        layout, buttons = self.layout(), self.findChild(QDialogButtonBox)
        assert layout and buttons
        layout.setContentsMargins(*[MARGIN + GAP // 2] * 4)
        buttons.button(buttons.StandardButton.Ok).setText("Export…")
        self.problem.hide()
        room = self.screen().availableSize()
        self.resize(min(56 * line, room.width()), min(31 * line, room.height() - 2 * line))

    def _offer_formats(self) -> None:
        chosen, suffixes = self.format.currentData(), self.record.suffixes
        self.format.offer({each: _FORMAT_NAMES.get(each, each[1:].upper()) for each in suffixes})
        if chosen in suffixes:
            self.format.show_value(chosen)
        if not self.heading.isModified():
            self.heading.setText(self.record.default_title(self._source))
            self.heading.setCursorPosition(0)
        self._enable_style()

    def _enable_style(self) -> None:
        """Enable what the format uses, and show its resolution, whose default depends on it."""
        suffix = self.format.currentData()
        self.form.setEnabled(suffix in (*FIGURES, *ANIMATIONS))
        self.heading.setEnabled(suffix != ".csv")
        self.form.show_values(self.look.changed(resolution=self.look.dpi(suffix)))

    def _change(self, name: str, value: Any) -> None:
        try:
            self.look = self.look.changed(**{name: value})
            self.problem.clear()
        except NeurolabError as error:
            self.problem.setText(str(error))
        self.problem.setVisible(bool(self.problem.text()))
        self._enable_style()

    def _follow_choices(self) -> None:
        """Show a preview that has finished, and begin another if the choices have changed."""
        previews, record, suffix = self._previews, self.record, self.format.currentData()
        heading, width = self.heading.text().strip(), self.preview.pixels_wanted
        choices = (record, suffix, heading, self.look, width)
        # A preview of the same export is left to finish, because the next one reuses its results.
        if record not in self._previewed[:1]:
            previews.cancel()
        try:
            if preview := previews.take():
                self.preview.show_preview(preview)
        except NeurolabError as error:
            self.preview.show_message(capitalised(str(error)))
        if choices != self._previewed and not previews.busy:
            self._previewed, source, look = choices, self._source, self.look
            path = Path(f"preview{suffix}")
            previews.begin(
                lambda cancel, progress: preview_of(
                    record, source, ExportJob(path, look, cancel, progress, heading), width
                )
            )
        if previews.busy:
            self.preview.show_waiting(*previews.progress)
