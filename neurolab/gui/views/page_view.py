"""The view that shows one page of the manual in the window's theme."""

import re
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QRegularExpression, Qt, QUrl
from PySide6.QtGui import (
    QFontDatabase,
    QHideEvent,
    QMovie,
    QPixmap,
    QResizeEvent,
    QShowEvent,
    QTextCursor,
    QTextDocument,
    QTextOption,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from neurolab.gui.theme import Theme
from neurolab.manual.pages import Page, code_style

_MARGIN = 18
# Code blocks are wrapped in a table, because Qt pads table cells but not blocks.
_CODE_BEGINS = '<table width="100%"><tr><td class="code"><pre>'
_CODE_ENDS = "</pre></td></tr></table>"


class PageView(QTextBrowser):
    """Shows a page at an anchor, marks words in it, and plays its animations."""

    def __init__(self, folder: Path, theme: Theme) -> None:
        super().__init__()
        self.page: Page | None = None
        self._folder, self._theme = folder, theme
        self._marked: Sequence[str] = ()
        self._movies: list[QMovie] = []
        self.setAccessibleName("Help")
        self.setOpenLinks(False)
        self.setWordWrapMode(QTextOption.WrapMode.WordWrap)  # otherwise tables break names in two
        self.document().setDocumentMargin(_MARGIN)
        theme.changed.connect(self._restyle)

    def show_page(self, page: Page, anchor: str = "", marked: Sequence[str] = ()) -> None:
        """Show a page with `marked` words highlighted, and scroll the anchor to near the top."""
        is_new = page is not self.page
        self.page, self._marked = page, marked
        if is_new:
            self._render()
        self._mark_words()
        self._go_to(self._position_of(anchor))

    def select_paragraph(self) -> None:
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        for movie in self._movies:
            movie.start()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        for movie in self._movies:
            movie.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_pictures()
        super().resizeEvent(event)  # lays the page out again

    def _restyle(self) -> None:
        position = self.cursorForPosition(self.viewport().rect().topLeft()).position()
        self._render()
        self._mark_words()
        self._go_to(position)

    def _render(self) -> None:
        if self.page is None:
            return
        self.document().setDefaultStyleSheet(self._style_sheet())
        self.setHtml(self.page.html.replace("<pre>", _CODE_BEGINS).replace("</pre>", _CODE_ENDS))
        self._fit_pictures()
        self.document().markContentsDirty(0, self.document().characterCount())
        for movie in self._movies:
            movie.stop()
            movie.deleteLater()
        self._movies = [self._play(name) for name in self._pictures if name.endswith(".gif")]

    @property
    def _pictures(self) -> list[str]:
        return re.findall(r'<img src="(.*?)"', self.page.html) if self.page else []

    def _fit_pictures(self) -> None:
        for name in self._pictures:
            self._set_picture(name, QPixmap(self._folder / name))

    def _set_picture(self, name: str, picture: QPixmap) -> None:
        """Scale a picture to fit the page's width, and add it to the document.

        Qt's own scaling would make small text unreadable.
        """
        width = min(picture.width(), self.viewport().width() - 2 * _MARGIN - 2)
        ratio, smoothly = self.devicePixelRatio(), Qt.TransformationMode.SmoothTransformation
        fitted = picture.scaledToWidth(int(width * ratio), smoothly)
        fitted.setDevicePixelRatio(ratio)
        self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), fitted)

    def _style_sheet(self) -> str:
        colours = self._theme.palette
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        return f"""
            a {{ color: {colours.accent}; text-decoration: none; }}
            li {{ margin-bottom: 4px; }}
            h2, h3 {{ margin-top: 22px; }}
            table {{ border-collapse: collapse; margin-top: 6px; margin-bottom: 6px; }}
            th, td {{ padding: 5px 8px; border-bottom: 1px solid {colours.rule}; }}
            th {{ text-align: left; }}
            td.code {{ padding: 10px; border-bottom: none; background: {colours.window}; }}
            code, pre {{ font-family: "{fixed}", monospace; }}
            pre {{ white-space: pre-wrap; margin: 0; }}
            {code_style(self._theme.is_dark)}
        """

    def _position_of(self, anchor: str) -> int:
        block = self.document().begin()
        while anchor and block.isValid():
            if any(anchor in part.format.anchorNames() for part in block.textFormats()):
                return block.position()
            block = block.next()
        return 0

    def _go_to(self, position: int) -> None:
        cursor = QTextCursor(self.document())
        cursor.setPosition(position)
        self.setTextCursor(cursor)
        self.document().size()  # forces the layout, which Qt otherwise does lazily
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self.cursorRect().top() - 3 * self.fontMetrics().height())

    def _mark_words(self) -> None:
        marks = []
        if self._marked:
            pattern = QRegularExpression(rf"(?<![\p{{L}}\p{{N}}])({'|'.join(self._marked)})")
            found = self.document().find(pattern)
            while not found.isNull():
                mark = QTextEdit.ExtraSelection()
                mark.cursor = found
                mark.format.setBackground(self._theme.colour("flame", 0.35))
                marks.append(mark)
                found = self.document().find(pattern, found)
        self.setExtraSelections(marks)

    def _play(self, name: str) -> QMovie:
        movie = QMovie(str(self._folder / name), parent=self)

        def show_frame() -> None:
            self._set_picture(name, movie.currentPixmap())
            self.viewport().update()

        movie.frameChanged.connect(show_frame)
        if self.isVisible():
            movie.start()
        return movie
