"""A small Python editor with line numbers, highlighting, indentation, and a marker for errors."""

from collections import defaultdict
from functools import lru_cache

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFontDatabase,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QTextEdit, QWidget

from neurolab.gui.theme import Theme

Key, Modifier, Move = Qt.Key, Qt.KeyboardModifier, QTextCursor.MoveOperation
_KEEP = QTextCursor.MoveMode.KeepAnchor
_INDENT = "    "
_MOST_COLOURED = 30_000  # characters; the whole text is lexed again at each key press
_INKS = (
    (Comment, "faint"),
    (String, "good"),
    (Number, "flame"),
    (Keyword, "accent"),
    (Operator.Word, "accent"),
    (Name.Function, "flame"),
    (Name.Class, "flame"),
)


class CodeEditor(QPlainTextEdit):
    """A Python editor. While it has the focus, editing keys override the window's shortcuts."""

    save_pressed = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self._numbers = _LineNumbers(self)
        self._highlighter = _Highlighter(self.document(), theme)
        self.setAccessibleName("Code")
        self.blockCountChanged.connect(self._place_numbers)
        self.updateRequest.connect(lambda *_: self._numbers.update())

    @property
    def marked_line(self) -> int | None:
        marks = self.extraSelections()
        return marks[0].cursor.blockNumber() + 1 if marks else None

    def restyle(self) -> None:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(QApplication.font().pointSizeF())
        self.setFont(font)
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance(_INDENT))
        self._highlighter.rehighlight()
        self._place_numbers()

    def replace_text(self, text: str) -> None:
        """Replace the whole text as one undo step, keeping the cursor and scroll positions."""
        position, scroll = self.textCursor().position(), self.verticalScrollBar().value()
        cursor = self.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(text)
        cursor.setPosition(min(position, cursor.position()))
        self.setTextCursor(cursor)
        self.verticalScrollBar().setValue(scroll)

    def mark_line(self, line: int | None, ink: str = "bad") -> None:
        """Highlight a line and scroll it into view, without moving the cursor. None clears it."""
        block = self.document().findBlockByNumber((line or 0) - 1)
        if not block.isValid():
            self.setExtraSelections([])
            return
        mark = QTextEdit.ExtraSelection()
        mark.cursor = QTextCursor(block)
        mark.format.setBackground(self.theme.colour(ink, 0.3))
        mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.setExtraSelections([mark])
        bar = self.verticalScrollBar()
        if not bar.value() <= block.firstLineNumber() < bar.value() + bar.pageStep() - 1:
            bar.setValue(block.firstLineNumber() - bar.pageStep() // 2)

    def event(self, event: QEvent) -> bool:
        is_offer = event.type() == QEvent.Type.ShortcutOverride
        if is_offer and isinstance(event, QKeyEvent) and _is_for_editor(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cursor = event.key(), self.textCursor()
        start = QTextCursor(cursor)
        start.setPosition(cursor.selectionStart())
        start.movePosition(Move.StartOfBlock, _KEEP)
        before = start.selectedText()
        is_in_indent = bool(before) and not before.strip(" ") and not cursor.hasSelection()
        if event.matches(QKeySequence.StandardKey.Save):
            self.save_pressed.emit()
        elif self.isReadOnly():
            super().keyPressEvent(event)
        elif key in (Key.Key_Return, Key.Key_Enter):
            indent = before[: len(before) - len(before.lstrip())]
            opens_block = before.partition("#")[0].rstrip().endswith(":")
            self.insertPlainText(f"\n{indent}{_INDENT if opens_block else ''}")
        elif key == Key.Key_Tab and not cursor.hasSelection():
            self.insertPlainText(_INDENT[len(before) % len(_INDENT) :])
        elif key in (Key.Key_Tab, Key.Key_Backtab):
            self._shift_lines(is_outward=key == Key.Key_Backtab)
        elif key == Key.Key_Backspace and is_in_indent:
            cursor.movePosition(Move.Left, _KEEP, (len(before) - 1) % len(_INDENT) + 1)
            cursor.removeSelectedText()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_numbers()

    def _shift_lines(self, is_outward: bool) -> None:
        cursor = self.textCursor()
        block = self.document().findBlock(cursor.selectionStart())
        last = self.document().findBlock(max(cursor.selectionEnd() - 1, cursor.selectionStart()))
        cursor.beginEditBlock()
        while block.isValid() and block.blockNumber() <= last.blockNumber():
            line, start = QTextCursor(block), block.text()[: len(_INDENT)]
            if is_outward:
                line.movePosition(Move.Right, _KEEP, len(start) - len(start.lstrip(" ")))
                line.removeSelectedText()
            elif start:
                line.insertText(_INDENT)
            block = block.next()
        cursor.endEditBlock()

    def _place_numbers(self) -> None:
        width = self.fontMetrics().horizontalAdvance(f"0{max(self.blockCount(), 10)}0")
        if width != self.viewportMargins().left():
            self.setViewportMargins(width, 0, 0, 0)
        room = self.contentsRect()
        self._numbers.setGeometry(room.left(), room.top(), width, self.viewport().height())


class _LineNumbers(QWidget):
    def __init__(self, editor: CodeEditor) -> None:
        super().__init__(editor)
        self._editor = editor

    def paintEvent(self, event: QPaintEvent) -> None:
        editor, block = self._editor, self._editor.firstVisibleBlock()
        marked, width = editor.marked_line, self.width() - editor.fontMetrics().averageCharWidth()
        with QPainter(self) as painter:
            painter.setFont(editor.font())
            while block.isValid():
                box = editor.blockBoundingGeometry(block).translated(editor.contentOffset())
                if box.top() > self.height():
                    break
                line, place = block.blockNumber() + 1, QRectF(0, box.top(), width, box.height())
                painter.setPen(editor.theme.colour("bad" if line == marked else "faint"))
                painter.drawText(place, Qt.AlignmentFlag.AlignRight, str(line))
                block = block.next()


class _Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument, theme: Theme) -> None:
        super().__init__(document)
        self._theme = theme

    def highlightBlock(self, text: str) -> None:
        if not 1 < self.document().characterCount() <= _MOST_COLOURED:
            return
        lines, number = _spans(self.document().toPlainText()), self.currentBlock().blockNumber()
        for start, length, ink in lines.get(number, ()):
            self.setFormat(start, length, self._theme.colour(ink))
        # Qt highlights the next line again whenever this state changes, such as when a string is
        # opened.
        self.setCurrentBlockState(hash(tuple(lines.get(number + 1, ()))) % 2**30)


@lru_cache(1)
def _spans(source: str) -> dict[int, list[tuple[int, int, str]]]:
    """Return the (start, length, ink) of each coloured span, by line, in Qt's UTF-16 units."""
    lines, number, column = defaultdict(list), 0, 0
    for _, token, text in PythonLexer().get_tokens_unprocessed(source):
        ink = next((ink for kind, ink in _INKS if token in kind), "")
        for index, part in enumerate(text.split("\n")):
            if index:
                number, column = number + 1, 0
            length = len(part.encode("utf-16-le", "replace")) // 2
            if ink:
                lines[number].append((column, length, ink))
            column += length
    return lines


def _is_for_editor(event: QKeyEvent) -> bool:
    key = event.key()
    if event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier):
        return event.matches(QKeySequence.StandardKey.Save) or key in (Key.Key_Home, Key.Key_End)
    return not (Key.Key_F1 <= key <= Key.Key_F35 or key == Key.Key_Escape)
