"""The whole manual: its contents, its pages, and a search through them."""

import re
from typing import NamedTuple

from neurolab.core.folders import bundled_folder
from neurolab.manual.pages import CELL_SEPARATOR, Page, Passage, parse_page

HOME = "index.md"
MOST_HITS = 40


class ContentsEntry(NamedTuple):
    """An entry in the table of contents."""

    title: str
    page: str


class Manual:
    """The user manual: the parsed pages of `docs`, with a table of contents and a search.

    The table of contents comes from the lists in index.md.
    """

    def __init__(self) -> None:
        self.folder = bundled_folder("docs")
        self.contents = _contents((self.folder / HOME).read_text("utf-8"))
        self.pages: dict[str, Page] = {}
        for name in [HOME, *(entry.page for group in self.contents.values() for entry in group)]:
            self.add(name, (self.folder / name).read_text("utf-8"))
        for path in sorted(self.folder.glob("examples/*.py")):
            self.add(
                f"examples/{path.name}", f"# {path.name}\n```python\n{path.read_text('utf-8')}```"
            )

    def add(self, name: str, markdown: str) -> None:
        self.pages[name] = parse_page(name, markdown)

    @property
    def passages(self) -> list[Passage]:
        return [passage for page in self.pages.values() for passage in page.passages]

    def search(self, query: str) -> list[Passage]:
        """Return the best passage of each section that matches every word, best first.

        resources/manual/search.js ranks in the same way, in the browser.
        """
        words = words_of(query)
        scored = [(_score(passage, words), passage) for passage in self.passages]
        best: dict[tuple[str, str], Passage] = {}
        for score, passage in sorted(scored, key=lambda pair: -pair[0]):
            if score:
                best.setdefault((passage.page, passage.heading), passage)
        return list(best.values())[:MOST_HITS]


def words_of(text: str) -> list[str]:
    """Split text into lower-case words.

    Underscores also separate words, so that "mutation size" finds `mutation_size`.
    """
    return re.findall(r"[^\W_]+", text.lower())


def _score(passage: Passage, words: list[str]) -> int:
    """Score how well a passage matches the query's words.

    The score is 0 unless each word is the start of a word in the passage or its heading. The words
    score more as a phrase, and most if they make up the first cell of a table's row.
    """
    if not words or not all(word in f"{passage.heading} {passage.text}".lower() for word in words):
        return 0  # a quick test that rules out most passages
    text, heading = _spaced(passage.text), _spaced(passage.heading)
    if not all(f" {word}" in heading + text for word in words):
        return 0
    phrase = " " + " ".join(words)
    subject = _spaced(passage.text.partition(CELL_SEPARATOR)[0])  # a row's first cell
    score = sum(f" {word}" in text for word in words)
    if score and phrase in text:
        score += 2
    if score and phrase in heading:
        score += 2
    if phrase in subject and len(subject) < len(phrase) + 20:
        score += 8 if subject == phrase else 4
    return score


def _spaced(text: str) -> str:
    return " " + " ".join(words_of(text))


def _contents(markdown: str) -> dict[str, list[ContentsEntry]]:
    """Parse index.md into each section's name and the links that begin its list items."""
    sections = (section.partition("\n") for section in markdown.split("\n## ")[1:])
    return {
        name: [
            ContentsEntry(*link)
            for link in re.findall(r"^- \[(.+?)\]\((.+?)\)", body, re.MULTILINE)
        ]
        for name, _, body in sections
    }
