"""The parts of a page that are made of words and pictures. Every string is shown as plain text."""

import base64
import html
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.core.errors import NeurolabError
from neurolab.core.rounding import rounded
from neurolab.core.text import printable

_PICTURE_TYPES = {
    "png": rb"\x89PNG\r\n",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
}


def escaped(text: str) -> str:
    """Return HTML that shows `text` as it is, in an element or in a quoted attribute."""
    return html.escape(printable(text))


@dataclass(frozen=True)
class Writing:
    """What a part needs to know about the page that is being written."""

    cancel: Cancel = field(default_factory=Cancel)
    includes_rows: bool = False  # whether pictures may show the rows of a user's table
    progress: Progress = no_progress  # through the part that is being written


class Part(Protocol):
    """Anything that can go on a page."""

    def html(self, writing: Writing) -> str: ...


@dataclass(frozen=True)
class Heading:
    """A heading under the page's title. Level 2 is the largest."""

    text: str
    level: int = 2

    def html(self, writing: Writing) -> str:
        return f"<h{self.level:d}>{escaped(self.text)}</h{self.level:d}>"


@dataclass(frozen=True)
class Text:
    """Paragraphs, which blank lines separate. Other line breaks are kept."""

    text: str
    is_faint: bool = False

    def html(self, writing: Writing) -> str:
        look = "text faint" if self.is_faint else "text"
        paragraphs = filter(None, re.split(r"\n\s*\n", self.text.strip()))
        return "".join(f'<p class="{look}">{escaped(each)}</p>' for each in paragraphs)


@dataclass(frozen=True)
class Code:
    """Text in a fixed-width font, with its spacing kept."""

    text: str

    def html(self, writing: Writing) -> str:
        return f'<pre tabindex="0"><code>{escaped(self.text.expandtabs(4))}</code></pre>'


@dataclass(frozen=True)
class Folded:
    """Parts that stay hidden until the reader opens them, such as speaker's notes."""

    summary: str
    parts: Sequence[Part]

    def html(self, writing: Writing) -> str:
        inside = "".join(part.html(writing) for part in self.parts)
        return f"<details><summary>{escaped(self.summary)}</summary>{inside}</details>"


@dataclass(frozen=True)
class Picture:
    """The bytes of a PNG, JPEG, GIF or WebP file, with a description for screen readers."""

    content: bytes
    description: str = ""

    def html(self, writing: Writing) -> str:
        for kind, signature in _PICTURE_TYPES.items():
            if re.match(signature, self.content, re.DOTALL):
                source = f"data:image/{kind};base64,{base64.b64encode(self.content).decode()}"
                return f'<img class="picture" alt="{escaped(self.description)}" src="{source}">'
        raise NeurolabError("a page's picture must be a PNG, JPEG, GIF or WebP file")


@dataclass(frozen=True)
class Question:
    """A question, whose answer is revealed when the reader makes a choice or asks for it.

    Attributes:
        choices: Leave this empty for an open question.
        correct: The index of the right choice, if one is right.
        answer: The answer or the explanation, in words.
    """

    prompt: str
    choices: Sequence[str] = ()
    correct: int | None = None
    answer: str = ""

    def html(self, writing: Writing) -> str:
        buttons = "".join(
            f'<button aria-pressed="false"{" data-correct" * (index == self.correct)}>'
            f"{escaped(choice)}</button>"
            for index, choice in enumerate(self.choices)
        )
        answer = self.answer or ("" if self.correct is None else self.choices[self.correct])
        folded = Folded("Answer", [Text(answer)]).html(writing) if answer else ""
        return (
            f'<fieldset class="question card"><legend>{escaped(self.prompt)}</legend>'
            f'<div class="choices">{buttons}</div><p role="status"></p>{folded}</fieldset>'
        )


class Number(NamedTuple):
    """A table's cell that shows `text`, such as "94%", and is sorted by `value`."""

    value: float
    text: str


Cell = str | float | Number | None


@dataclass(frozen=True)
class Table:
    """Rows that the reader sorts by clicking a column's name. `None` is an empty cell."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""

    def html(self, writing: Writing) -> str:
        numeric = {
            column
            for row in self.rows
            for column, cell in enumerate(row)
            if not isinstance(cell, str | None)
        }
        names = "".join(
            f'<th scope="col"{" data-number" * (column in numeric)}>'
            f"<button>{escaped(name)}</button></th>"
            for column, name in enumerate(self.header)
        )
        rows = "".join(f"<tr>{''.join(map(_cell_html, row))}</tr>" for row in self.rows)
        caption = f"<caption>{escaped(self.caption)}</caption>" if self.caption else ""
        return (
            f'<div class="table card"><table>{caption}<thead><tr>{names}</tr></thead>'
            f"<tbody>{rows}</tbody></table></div>"
        )


def _cell_html(cell: Cell) -> str:
    if cell is None or isinstance(cell, str):
        return f"<td>{escaped(cell or '')}</td>"
    if not isinstance(cell, Number):
        cell = Number(cell, f"{cell:,}" if isinstance(cell, int) else rounded(cell))
    order = repr(float(cell.value)) if math.isfinite(cell.value) else ""
    return f'<td data-number="{order}">{escaped(cell.text)}</td>'
