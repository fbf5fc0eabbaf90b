"""The Web Page command, which writes the open run, a comparison or a race as one file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from neurolab.core.cancel import Cancel, Progress
from neurolab.engine.race import Race
from neurolab.figures.exports.page import PageOptions
from neurolab.figures.web.privacy import has_private_rows
from neurolab.figures.web.race_page import race_page
from neurolab.figures.weight_scale import WeightScale
from neurolab.files.disk import file_name, watching
from neurolab.gui.dialogs.choices import OkCancelDialog, PathChooser, accepted
from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.exporter import Exporter
from neurolab.gui.widgets.basic import Text, row
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.lab.analyses.comparison_page import comparison_page
from neurolab.lab.lab import Lab
from neurolab.worlds.base import World
from neurolab.worlds.capabilities import Programmed, Raceable

_SUBJECTS = {  # each one's name in the list, and what its page holds
    "run": (
        "This run",
        "Readers slide through its milestones and your pins, and remove the champion's neurons.",
    ),
    "brain": ("This brain", "Readers watch it, and remove its neurons and sensors."),
    "comparison": ("The comparison", "The brains of the Compare panel play side by side."),
    "race": ("The race", "The best six run in lanes, above the finishing order."),
}
_PANELS = {"race": "Race", "comparison": "Compare"}  # while one is seen, its subject comes first


class PageDialog(OkCancelDialog):
    """Asks what a page is to show. `worlds` has the worlds of each subject that is on offer."""

    def __init__(
        self, parent: QWidget, worlds: Mapping[str, Sequence[World]], first: str, title: str
    ) -> None:
        super().__init__(parent, "Web Page")
        self._worlds = worlds
        self.subject = ChoiceField({name: _SUBJECTS[name][0] for name in worlds}, "What to show")
        self.heading = QLineEdit(title, placeholderText="No title")
        self.heading.setAccessibleName("Title")
        self.about = Text(faint=True, wrap=True)
        self.code = QCheckBox("Include the world's source code")
        self.rows = QCheckBox("Include the table's rows")
        names = Text("Show"), Text("Title")
        for name in names:
            name.setMinimumWidth(3 * self.fontMetrics().height())
        self.arrange(
            row(names[0], self.subject, grow=self.subject, margin=0),
            row(names[1], self.heading, grow=self.heading, margin=0),
            self.about,
            self.code,
            self.rows,
        )
        self.setMinimumWidth(28 * self.fontMetrics().height())
        self.subject.edited.connect(self._describe)
        self.subject.show_value(first)
        self._describe(first)

    def _describe(self, subject: str) -> None:
        worlds = self._worlds[subject]
        self.about.setText(f"{_SUBJECTS[subject][1]} The page is one file, and needs no network.")
        self.code.setVisible(any(map(Programmed.of, worlds)))
        self.rows.setVisible(any(map(has_private_rows, worlds)))


def ask_and_export_page(
    window: QWidget, lab: Lab, paths: PathChooser, exporter: Exporter, docks: Docks
) -> None:
    """Ask what to show and where, then write what was on show before the dialogs opened."""
    source, rules = exporter.source(), lab.document.experiment
    agent, compared, entries = source.replay.agent, lab.comparison.chosen, lab.line_up.entries
    worlds = {"run" if source.history and not agent.edits else "brain": [agent.experiment.world]}
    if len(compared) > 1:
        worlds["comparison"] = [pin.agent.experiment.world for pin in compared]
    if entries and Raceable.of(rules.world):
        worlds["race"] = []
    seen = (name for name in _PANELS if name in worlds and docks.widgets[_PANELS[name]].isVisible())
    dialog = PageDialog(window, worlds, next(seen, next(iter(worlds))), source.title)
    if not accepted(dialog):
        return
    subject, title = dialog.subject.currentData(), dialog.heading.text().strip()
    has_code, has_rows = dialog.code.isChecked(), dialog.rows.isChecked()
    name = file_name(f"{title or source.title} {subject if subject in _PANELS else ''}")
    if not (path := paths.to_save("Web Page", name, ".html")):
        return
    if subject not in _PANELS:
        options = {"page": PageOptions(has_code, has_rows, source.options["page"].pins)}
        exporter.start(path, "page", replace(source, options=options), title)
        return

    def write(cancel: Cancel, progress: Progress) -> None:
        with watching(path):
            if subject == "race":
                page = race_page(Race.run(rules, entries, cancel), title)
            else:
                limit = max(WeightScale.of(pin.agent, source.history).limit for pin in compared)
                page = comparison_page(compared, title, cancel, limit, has_code)
            replace(page, includes_rows=has_rows).write(path, cancel, progress)

    exporter.in_background(write)
