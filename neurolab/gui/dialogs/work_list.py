"""The dialog that lists all of the user's work."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QLineEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from neurolab.core.errors import NeurolabError
from neurolab.files.work import records
from neurolab.files.work.records import WorkRecord
from neurolab.gui.dialogs.choices import ask_text
from neurolab.gui.dialogs.messages import Button, Messages
from neurolab.gui.dialogs.waiting import wait_for
from neurolab.gui.style import MARGIN
from neurolab.gui.widgets.basic import Text, column, row, tooltip
from neurolab.lab.work import LONGEST_NAME, Work

_RECORD = Qt.ItemDataRole.UserRole
_NOTHING = "Nothing yet. Whatever you evolve, edit or draw is saved by itself, and listed here."


class WorkListDialog(QDialog):
    """Lists each piece of work above its earlier runs, to open, rename, duplicate or delete."""

    def __init__(self, parent: QWidget, work: Work, messages: Messages) -> None:
        super().__init__(parent)
        self.setWindowTitle("Your Work")
        self._work, self._messages = work, messages
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search your work")
        self.search.textChanged.connect(self._keep_matching)
        self.list = QTreeWidget()
        self.list.setExpandsOnDoubleClick(False)
        self.list.setUniformRowHeights(True)  # otherwise Qt measures every row
        self.list.setObjectName("work_list")
        self.list.setAccessibleName("Your work")
        self.list.setHeaderLabels(["Name", "What it holds", "Changed"])
        header, line = self.list.header(), self.fontMetrics().height()
        header.setStretchLastSection(False)
        header.resizeSection(0, 16 * line)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(2, QHeaderView.ResizeMode.ResizeToContents)
        self.list.currentItemChanged.connect(self._offer_commands)
        self.list.itemDoubleClicked.connect(self.accept)
        self.remark = Text(faint=True, wrap=True, elastic=True)
        self.rename = self._button("Rename…", self._rename)
        self.duplicate = self._button("Duplicate", self._duplicate)
        self.delete = self._button("Delete…", self._delete)
        self.open_button, close = QPushButton("Open", default=True), QPushButton("Close")
        self.open_button.clicked.connect(self.accept)
        close.clicked.connect(self.reject)
        others = self.rename, self.duplicate, self.delete
        buttons = row(*others, close, self.open_button, grow=self, margin=0)
        buttons.insertStretch(len(others), 1)
        parts = self.search, self.list, self.remark, buttons
        self.setLayout(column(*parts, grow=self.list, margin=MARGIN))
        self.resize(min(60 * line, parent.width()), min(28 * line, parent.height()))
        self._fill()
        self.list.setFocus()

    @property
    def chosen(self) -> WorkRecord | None:
        item = self.list.currentItem()
        return item.data(0, _RECORD) if item and not item.isHidden() else None

    def _is_open(self, record: WorkRecord) -> bool:
        return record.path.parent == self._work.folder and not record.is_earlier_run

    def _fill(self) -> None:
        chosen = self.chosen
        self._work.flush()
        found: list[WorkRecord] = []
        wait_for(lambda: found.extend(records.list_work()))  # there may be hundreds to read
        self.list.clear()
        for record in found:
            name = f"{record.name} (open)" if self._is_open(record) else record.name
            self.list.addTopLevelItem(item := _item_for(record, name))
            earlier = records.earlier_runs(record.path.parent) if record.earlier_run_count else []
            item.addChildren([_item_for(each, "Earlier run") for each in earlier])
            item.setExpanded(self._is_open(record))
            if self.list.topLevelItemCount() == 1 or (chosen and chosen.path == record.path):
                self.list.setCurrentItem(item)
        self._keep_matching()

    def _keep_matching(self) -> None:
        words, matching = self.search.text().casefold().split(), []
        for index in range(self.list.topLevelItemCount()):
            item = self.list.topLevelItem(index)
            assert item
            text = f"{item.text(0)} {item.text(1)}".casefold()
            item.setHidden(not all(word in text for word in words))
            matching += [] if item.isHidden() else [item]
        if matching and self.chosen is None:
            self.list.setCurrentItem(matching[0])
        self._offer_commands()

    def _offer_commands(self) -> None:
        record = self.chosen
        is_work = record is not None and not (record.is_autosave or record.problem)
        self.open_button.setEnabled(record is not None)
        self.rename.setEnabled(bool(record and is_work and not record.is_earlier_run))
        self.duplicate.setEnabled(is_work)
        self.delete.setEnabled(record is not None and not self._is_open(record))
        problem = record.problem if record else ""
        self._say(problem or ("" if self.list.topLevelItemCount() else _NOTHING), bool(problem))

    def _say(self, text: str, is_problem: bool) -> None:
        roles = QPalette.ColorRole
        self.remark.setForegroundRole(roles.BrightText if is_problem else roles.PlaceholderText)
        self.remark.setText(text)
        self.remark.setVisible(bool(text))

    def _button(self, text: str, command: Callable[[WorkRecord], None]) -> QPushButton:
        def run() -> None:
            try:
                if record := self.chosen:
                    command(record)
                self._fill()
            except NeurolabError as error:
                self._say(str(error), is_problem=True)

        made = QPushButton(text, autoDefault=False)
        made.clicked.connect(run)
        return made

    def _rename(self, record: WorkRecord) -> None:
        if not (name := ask_text(self, "New name", record.name)):
            return
        if self._is_open(record):
            self._work.rename(name)
        else:
            records.rename(record, name[:LONGEST_NAME])

    def _duplicate(self, record: WorkRecord) -> None:
        wait_for(partial(records.duplicate, record))

    def _delete(self, record: WorkRecord) -> None:
        item = self.list.currentItem()
        assert item
        what = f"this earlier run of “{record.name}”" if item.parent() else f"“{record.name}”"
        question = f"Delete {what}{', with its earlier runs,' * bool(item.childCount())} for good?"
        if self._messages.ask(question, Button.Yes | Button.Cancel, Button.Cancel) == Button.Yes:
            records.delete(record)


def _item_for(record: WorkRecord, name: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem([name, record.summary, record.when])
    item.setData(0, _RECORD, record)
    for index in (0, 1):
        item.setToolTip(index, tooltip(f"{record.name}\n{record.summary}"))
    return item
