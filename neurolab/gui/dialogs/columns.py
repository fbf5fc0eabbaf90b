"""The dialog that chooses how a table is read, and how each of its columns is used."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from neurolab.core.errors import NeurolabError
from neurolab.files.preset import Preset
from neurolab.files.tables import plan as planning
from neurolab.files.tables.column import without_flags
from neurolab.files.tables.dates import Order
from neurolab.files.tables.fitting import choices_of_fit, options_of_fit
from neurolab.files.tables.reader import ReadOptions, Table, read_table
from neurolab.files.tables.structure import SplitKind
from neurolab.files.tables.workbook import sheet_names
from neurolab.gui.dialogs.choices import OkCancelDialog
from neurolab.gui.widgets.basic import Text, capitalised, row, tooltip
from neurolab.gui.widgets.fields import ChoiceField, SwitchField

_Result = TypeVar("_Result")
_PREVIEW_ROWS = 20
_USES = {"input": "Input", "category": "Input, as categories", "number": "Input, every number kept"}
_LEFT_OUT, _TARGET = "left out", "target"
_SPLITS = {"random": "rows at random", "time": "the latest rows", "group": "whole subjects"}
_ROW_ORDER = -1
# Error messages suggest a command-line option. These patterns replace each option with the dialog's
# control that does the same.
_CONTROLS = {
    r" \(--category (['\"]).*?\1\)": f" (set its Use to “{_USES['category']}”)",
    r" \(--number (['\"]).*?\1\)": " (choose “every number kept” as its Use)",
    r" \(--missing (\S+)\)": r" (type \1 beside Missing)",
}


class ColumnsDialog(OkCancelDialog):
    """A dialog that previews a table, and lets the user choose the use of each column.

    After it is accepted, `plan` has the uses, and `fit_data` has the rows and how they were read.
    If the table is for a `fit` that exists already, the dialog begins with that fit's choices.
    """

    def __init__(self, parent: QWidget, path: Path, fit: Preset | None = None) -> None:
        sheets = sheet_names(path)
        super().__init__(parent, "Choose the columns")
        self._path, self._fit = path, fit
        self._options = options_of_fit(fit, path, ReadOptions()) if fit else ReadOptions()
        self._table: Table | None = None
        self._target: int | None = None
        self._changed: dict[int, str] = {}  # the uses that the user chose
        self._split: dict[str, Any] = {}  # the user's choices of how to split the rows
        self.uses: list[ChoiceField] = []

        self.heading = Text(path.name, elastic=True, bold=True)
        self.sheet = self._option("sheet", "Sheet", {name: f"Sheet: {name}" for name in sheets})
        self.sheet.setHidden(len(sheets) < 2)
        self.header = self._option(
            "header", "Header", {None: "Find the header", True: "Has a header", False: "No header"}
        )
        orders = {"day": "Day first", "month": "Month first", "year": "Year first"}
        self.date_order = ChoiceField({None: "Find date order"} | orders, "Order of dates")
        self.date_order.edited.connect(self._take_date_order)
        self.decimal = self._option(
            "decimal",
            "Decimal mark",
            {None: "Find decimal mark", ".": "Decimal point", ",": "Decimal comma"},
        )
        self.missing = QLineEdit(placeholderText="such as -999")
        self.missing.setAccessibleName("Marks of a missing value")
        self.missing.editingFinished.connect(self._take_missing)
        self.encoding = QLineEdit(placeholderText="Encoding, such as cp949")
        self.encoding.setAccessibleName("Encoding")
        self.encoding.editingFinished.connect(self._take_encoding)
        hint_width = self.fontMetrics().horizontalAdvance(self.encoding.placeholderText() + "MM")
        self.encoding.setMinimumWidth(hint_width)
        self.preview = _grid("The first rows")
        self.columns = _grid("The use of each column")
        self.columns.verticalHeader().hide()
        self.columns.horizontalHeader().setStretchLastSection(True)
        self.target = ChoiceField({}, "Target")
        self.target.edited.connect(self._choose_target)
        self.classify = SwitchField("as classes")
        self.classify.clicked.connect(self._show_plan)
        self.split = ChoiceField(_SPLITS, "Rows to hold out")
        self.split.edited.connect(self._choose_split)
        self.split_column = ChoiceField({}, "Column to split by")
        self.split_column.edited.connect(self._choose_split_column)
        self.all_rows = SwitchField("Train on every row, keeping none unseen to test the fit")
        self.all_rows.clicked.connect(self._show_plan)
        self.summary = Text(wrap=True)
        reading = (self.header, self.date_order, self.decimal, Text("Missing:"), self.missing)
        self.arrange(
            row(self.heading, self.encoding, self.sheet, grow=self.heading, margin=0),
            row(*reading, grow=self.missing, margin=0),
            self.preview,
            row(Text("Predict"), self.target, self.classify, margin=0),
            self.columns,
            row(Text("Test on"), self.split, self.split_column, margin=0),
            self.all_rows,
            self.summary,
        )
        self.preview.setMaximumHeight(10 * self.fontMetrics().height())
        self.resize(760, 640)
        self._show_options()
        self._read()

    def commit(self) -> None:
        self._take_missing()
        self._take_encoding()
        if self.problem.text():
            raise NeurolabError(self.problem.text())

    def _option(self, key: str, name: str, choices: dict[Any, str]) -> ChoiceField:
        field = ChoiceField(choices, name)
        field.edited.connect(lambda value: self._set_options(**{key: value}))
        return field

    def _show_options(self) -> None:
        options = self._options
        self.header.show_value(options.header)
        self.date_order.show_value(options.date_order)
        self.decimal.show_value(options.decimal)
        self.missing.setText(" ".join(options.missing))
        self.encoding.setText(options.encoding or "")
        # the field also appears when a file turns out not to be Unicode
        self.encoding.setVisible(bool(options.encoding))

    def _take_choices_of_fit(self) -> None:
        choices = self._table and self._fit and choices_of_fit(self._fit, self._table)
        if not (self._table and choices and choices.inputs):
            return
        self._target = choices.target
        others = [at for at in range(len(self._table.names)) if at != choices.target]
        self._changed = dict.fromkeys(others, _LEFT_OUT) | dict.fromkeys(choices.inputs, "input")
        self._changed |= dict.fromkeys(choices.categories, "category")
        self._split = {"split": choices.split, "split_column": choices.split_column}
        self.classify.setChecked(choices.classify)

    def _take_missing(self) -> None:
        self._set_options(missing=tuple(self.missing.text().split()))

    def _take_encoding(self) -> None:
        self._set_options(encoding=self.encoding.text().strip() or None)

    def _take_date_order(self, order: Order | None) -> None:
        self._options = self._options.with_date_order(order)
        self._read()

    def _set_options(self, **values: Any) -> None:
        if (options := replace(self._options, **values)) != self._options:
            self._options = options
            self._read()

    def _read(self) -> None:
        former = self._table
        try:
            self._table = _wait_for(partial(read_table, self._path, options=self._options))
        except NeurolabError as error:
            self._table = None
            self._show_problem(error)
        if not (former and self._table and former.names == self._table.names):
            self._target, self._changed, self._split = None, {}, {}
            self.classify.setChecked(False)
            self._take_choices_of_fit()
        self._show_table()
        self._show_plan()

    def _show_table(self) -> None:
        names = self._table.names if self._table else []
        rows = self._table.rows[:_PREVIEW_ROWS] if self._table else []
        if self._table:
            self.sheet.show_value(self._table.grid.sheet)
            if self._table.grid.is_encoding_guessed:
                self.encoding.show()
        self.preview.clear()
        self.preview.setRowCount(len(rows))
        self.preview.setColumnCount(len(names))
        self.preview.setHorizontalHeaderLabels(names)
        self.preview.setVerticalHeaderLabels([str(line) for line, _ in rows])
        for at, (_, cells) in enumerate(rows):
            for index, cell in enumerate(cells):
                self.preview.setItem(at, index, QTableWidgetItem(cell[:80]))
        self.target.offer(dict(enumerate(names)))
        self.columns.setRowCount(0)
        self.columns.setRowCount(len(names))
        self.columns.setColumnCount(3)
        self.columns.setHorizontalHeaderLabels(["Column", "Use", "How it is read"])
        self.uses = [ChoiceField(_USES, f"Use of {name}") for name in names]
        for at, field in enumerate(self.uses):
            field.edited.connect(partial(self._choose_use, at))
            self.columns.setItem(at, 0, QTableWidgetItem(names[at][:40]))
            self.columns.setCellWidget(at, 1, field)
        self.columns.resizeColumnsToContents()

    def _choose_target(self, at: int) -> None:
        self._target = at
        self._changed.pop(at, None)
        if self._split.get("split_column") == at:
            self._split = {}
        self.classify.setChecked(False)
        self._show_plan()

    def _choose_use(self, at: int, use: str) -> None:
        # fix the target, so that this choice cannot change it
        self._target = self.target.currentData()
        self._changed[at] = use
        self._show_plan()

    def _choose_split(self, kind: SplitKind) -> None:
        self._target = self.target.currentData()
        self._split = {"split": kind}
        self._show_plan()

    def _choose_split_column(self, at: int) -> None:
        self._target = self.target.currentData()
        column = None if at == _ROW_ORDER else at
        self._split = {"split": self.split.currentData(), "split_column": column}
        self._show_plan()

    def _plan(self, table: Table, classify: bool) -> planning.Plan:
        choices = planning.Choices(
            target=self._target,
            categories=[at for at, use in self._changed.items() if use == "category"],
            numbers=[at for at, use in self._changed.items() if use == "number"],
            **self._split,
        )
        usual = planning.Plan(table, choices)
        if not (self._changed or classify):
            return usual
        uses = dict.fromkeys(usual.inputs, "input") | self._changed
        inputs = sorted(at for at, use in uses.items() if use != _LEFT_OUT and at != usual.target)
        return planning.Plan(
            table,
            replace(choices, inputs=inputs, target=usual.target, classify=classify),
        )

    def _show_plan(self) -> None:
        if self._table is None:
            return
        self._show_split(self._split.get("split") or "random", self._split.get("split_column"))
        try:
            self.plan = _wait_for(partial(self._plan, self._table, self.classify.isChecked()))
            self._show_uses(self.plan)
            self._show_split(self.plan.split, self.plan.split_column)
            self.fit_data = _wait_for(partial(self.plan.dataset, self.all_rows.isChecked()))
        except NeurolabError as error:
            self._show_problem(error)
            return
        self.problem.clear()
        data, account, slips = self.fit_data
        skipped = account.splitlines()[-1] if data.skipped_rows else ""
        sentences = [f"{len(data.rows):,} rows will be used.", skipped, slips, *self._table.notes]
        self.summary.setText(without_flags(" ".join(filter(None, sentences))))

    def _show_split(self, kind: SplitKind, at: int | None) -> None:
        assert self._table
        columns = {place: f"by {name}" for place, name in enumerate(self._table.names)}
        unchosen = "in the table's order" if kind == "time" else "Choose their column"
        self.split.show_value(kind)
        self.split_column.offer(({_ROW_ORDER: unchosen} if at is None else {}) | columns)
        self.split_column.show_value(_ROW_ORDER if at is None else at)
        self.split_column.setHidden(kind == "random")
        for field in (self.split, self.split_column):
            field.setDisabled(self.all_rows.isChecked())

    def _show_uses(self, planned: planning.Plan) -> None:
        self.target.show_value(planned.target)
        has_words = planned.table.columns[planned.target].holds == "words"
        self.classify.setVisible(not has_words)
        for at, (field, use) in enumerate(zip(self.uses, planned.uses, strict=True)):
            if use.role == _TARGET:
                field.offer({_TARGET: "Target", "number": "Target, every number kept"})
            else:
                field.offer(_USES | {_LEFT_OUT: "Left out"})
            field.show_value(self._changed.get(at, use.role))
            remark = f"Left out, {use.remark}" if use.role == _LEFT_OUT else use.remark
            item = QTableWidgetItem(capitalised(remark))
            item.setToolTip(tooltip(item.text()))
            self.columns.setItem(at, 2, item)
        self.columns.setColumnWidth(1, max(field.sizeHint().width() for field in self.uses))

    def _show_problem(self, error: NeurolabError) -> None:
        self.summary.clear()
        text = str(error).replace(str(self._path), self._path.name)
        for option, control in _CONTROLS.items():
            text = re.sub(option, control, text)
        self.problem.setText(without_flags(text))


def _wait_for(work: Callable[[], _Result]) -> _Result:
    """Run `work` in a thread and return its result.

    Meanwhile the window keeps painting, but takes no input.
    """
    QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    try:
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(work)
            while not wait([future], timeout=0.05).done:
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        return future.result()
    finally:
        QApplication.restoreOverrideCursor()


def _grid(name: str) -> QTableWidget:
    grid = QTableWidget()
    grid.setAccessibleName(name)
    grid.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    grid.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
    grid.setTabKeyNavigation(False)
    grid.setWordWrap(False)
    grid.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    return grid
