"""Converting a page of Markdown to HTML with anchors, and to passages of plain text."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pygments
from markdown_it import MarkdownIt
from markdown_it.token import Token
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name

CELL_SEPARATOR = " · "
_LEXERS = {"": "text", "console": "sh"}  # the manual's commands have no prompt


class Heading(NamedTuple):
    """A heading, whose anchor is the one that GitHub gives it."""

    level: int
    text: str
    anchor: str


class Passage(NamedTuple):
    """A unit of search: a heading, a paragraph, a table's row or a block of code."""

    page: str
    heading: str  # the nearest heading above the passage
    anchor: str
    text: str


@dataclass(frozen=True)
class Page:
    """A page of the manual. Its links are as they were written, to files such as `fits.md`."""

    name: str  # the page's path, relative to `docs`
    html: str
    headings: list[Heading]
    passages: list[Passage]

    @property
    def title(self) -> str:
        return self.headings[0].text


def parse_page(name: str, markdown: str) -> Page:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(markdown)
    headings: list[Heading] = []
    passages: list[Passage] = []
    slugs: Counter[str] = Counter()
    for opening, parts in _blocks(tokens):
        text = CELL_SEPARATOR.join(filter(None, map(_plain_text, parts)))
        anchor = f"passage-{len(passages)}"
        if opening.type == "heading_open":
            slug = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
            anchor = f"{slug}-{slugs[slug]}" if slugs[slug] else slug
            slugs[slug] += 1
            headings.append(Heading(int(opening.tag[1]), text, anchor))
        _insert_anchor(parts[0], anchor)
        passages.append(Passage(name, headings[-1].text, anchor, text))
    return Page(name, parser.renderer.render(tokens, parser.options, {}), headings, passages)


def code_style(is_dark: bool) -> str:
    """Return the CSS for syntax highlighting."""
    formatter = HtmlFormatter(style="github-dark" if is_dark else "friendly")
    return "\n".join(formatter.get_token_style_defs("pre"))


def _blocks(tokens: Iterable[Token]) -> Iterator[tuple[Token, list[Token]]]:
    """Yield each passage's opening token, with the tokens that hold its text."""
    parts: list[Token] = []
    for token in tokens:
        if token.type == "fence":
            yield token, [token]
        elif token.type in ("heading_open", "paragraph_open", "tr_open"):
            opening, parts = token, []
        elif token.type == "inline":
            parts.append(token)
        elif token.type in ("heading_close", "paragraph_close", "tr_close"):
            yield opening, parts


def _plain_text(token: Token) -> str:
    leaves = [token] if token.children is None else token.children
    text = "".join(" " if leaf.type == "softbreak" else leaf.content for leaf in leaves)
    return " ".join(text.split())


def _insert_anchor(token: Token, anchor: str) -> None:
    """Insert an HTML anchor at the start of a token.

    A block of code is rendered here, because its anchor must lie inside its `pre` element.
    """
    mark = f'<a id="{html.escape(anchor)}"></a>'
    if token.children is None:
        token.type, token.content = "html_block", f"<pre>{mark}{_coloured(token)}</pre>\n"
    else:
        token.children.insert(0, Token("html_inline", "", 0, content=mark))


def _coloured(fence: Token) -> str:
    lexer = get_lexer_by_name(_LEXERS.get(fence.info, fence.info))
    return pygments.highlight(fence.content, lexer, HtmlFormatter(nowrap=True)).rstrip()
