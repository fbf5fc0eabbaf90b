"""The table of a class's marks, and the words about the row that is selected."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QPalette, QTextCharFormat
from PySide6.QtWidgets import QPlainTextEdit, QStyledItemDelegate, QStyleOptionViewItem

from neurolab.core.measures import measure_text
from neurolab.core.rounding import rounded
from neurolab.files.hand_in import HandIn
from neurolab.gui.style import GAP
from neurolab.gui.theme import Theme
from neurolab.gui.widgets.basic import capitalised, shortened
from neurolab.gui.widgets.tables import DataColumn, DataTable, Index
from neurolab.marking.results import ClassMarks, Mark, Unmarked
from neurolab.worlds.capabilities import Task

_LONGEST_NAME = 32  # characters
_LEAGUE_COLUMNS = {"points": "Points", "won": "Wins", "drawn": "Draws", "lost": "Losses"}
_LAST = "\U0010ffff"  # sorts after any text, so that flagged rows come first


class MarksTable(DataTable):
    """A row for each entry, followed by one for each file that was refused."""

    def __init__(self, theme: Theme) -> None:
        super().__init__("Marks")
        self.setWordWrap(False)
        self.setMinimumSize(120, 50)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self._warnings, self._flags_column = _Warnings(self, theme), 0

    def show_marks(self, marks: ClassMarks) -> None:
        entries, refused = marks.marks, len(marks.refused)

        def numbers(title: str, values: Sequence[float], texts: Sequence[str]) -> DataColumn:
            padded = [*texts, *[""] * refused]
            return DataColumn(title, np.array([*values, *[np.nan] * refused]), padded.__getitem__)

        def words(title: str, texts: Sequence[str]) -> DataColumn:
            order = np.array([each.casefold() or _LAST for each in texts], object)
            return DataColumn(title, order, texts.__getitem__)

        task = Task.of(marks.rules.experiment.world)
        names = [*(each.entry.name for each in entries), *(each.name for each in marks.refused)]
        fitness = [each.test.fitness for each in entries]
        successes = [each.test.success for each in entries]
        places = [each.place or np.inf for each in entries]
        checks = [each.run_check.verdict if each.run_check else "" for each in entries]
        columns = [
            numbers("Place", places, [str(each.place or "") for each in entries]),
            words("Name", [shortened(name, _LONGEST_NAME) for name in names]),
            numbers("Score", _ranks(successes, fitness), [each.score for each in entries]),
            numbers("Fitness", fitness, [rounded(each, 4) if task else "" for each in fitness]),
            words("Flags", [*(each.labels for each in entries), *["Refused"] * refused]),
            words("Run", [*map(capitalised, checks), *[""] * refused]),
        ]
        if marks.league:  # a game's score is the league's
            standings = [marks.standing(each) for each in entries]
            columns[2:3] = [
                numbers(
                    title,
                    [getattr(each, name, np.nan) for each in standings],
                    [str(getattr(each, name, "")) for each in standings],
                )
                for name, title in _LEAGUE_COLUMNS.items()
            ]
        self.setItemDelegateForColumn(self._flags_column, self.itemDelegate())
        self._flags_column = [each.title for each in columns].index("Flags")
        self.setItemDelegateForColumn(self._flags_column, self._warnings)
        for measure in task.reported_measures if task else ():
            values = [each.test.measures[measure.name] for each in entries]
            texts = [measure_text(each) for each in values]
            columns.append(numbers(capitalised(measure.axis_label), values, texts))
        self.present(columns)
        self.horizontalHeader().setResizeContentsPrecision(500)  # any row may have the long flag
        self.resizeColumnsToContents()
        for index in range(len(columns) - 1):
            needed = self.sizeHintForColumn(index) + GAP
            self.setColumnWidth(index, max(self.columnWidth(index), needed))


def _ranks(successes: Sequence[float], fitness: Sequence[float]) -> list[float]:
    """Return numbers that order the entries by their share of successes, and then by fitness."""
    return np.lexsort((fitness, successes)).argsort().astype(float).tolist()


class _Warnings(QStyledItemDelegate):
    """Writes a column in the theme's colour for bad news."""

    def __init__(self, table: DataTable, theme: Theme) -> None:
        super().__init__(table)
        self._theme = theme

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.palette.setColor(QPalette.ColorRole.Text, self._theme.colour("bad"))


class EntryDetails(QPlainTextEdit):
    """The selected entry's flags and answers, as plain text that can be copied."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self._theme = theme
        self.setAccessibleName("Flags and answers")
        self.setMinimumSize(80, 40)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_entry(self, shown: Mark | Unmarked | None) -> None:
        self.clear()
        if isinstance(shown, Unmarked):
            self._add("Refused. ", f"{shown.file}: {shown.reason}", "bad")
            self._add_answers(shown.work)
        elif shown:
            for flag in shown.flags:
                self._add(f"{flag.label}. ", flag.text, "bad")
            if shown.run_check and shown.run_check.verdict == "confirmed":
                self._add("Run confirmed. ", shown.run_check.text, "good")
            self._add_answers(shown.entry.work)
            self._add("File: ", shown.entry.file, "faint")
        self.moveCursor(self.textCursor().MoveOperation.Start)

    def _add_answers(self, work: HandIn | None) -> None:
        pairs = zip(work.questions, work.answers, strict=True) if work else ()
        for number, (question, answer) in enumerate(pairs, 1):
            self._add(f"{number}. {question}\n", answer.strip() or "(No answer)", "text")

    def _add(self, heading: str, text: str, ink: str) -> None:
        cursor, bold = self.textCursor(), QTextCharFormat()
        cursor.movePosition(cursor.MoveOperation.End)
        bold.setFontWeight(QFont.Weight.Bold)
        bold.setForeground(self._theme.colour(ink))
        cursor.insertText(f"\n{heading}" if cursor.position() else heading, bold)
        cursor.insertText(text, QTextCharFormat())
