"""A page's file, as a parser of HTML reads it."""

from html.parser import HTMLParser

import pytest

from neurolab.core.errors import NeurolabError
from neurolab.figures.web.page import Page
from neurolab.figures.web.parts import Code, Folded, Heading, Number, Picture, Question, Table, Text

MARKUP = "</script><marquee>\"a\" & 'b'</marquee><!--"


class Reading(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.words = [], []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.words += [value for name, value in attributes if name == "alt"]

    def handle_data(self, data):
        self.words.append(data)


def test_text_stays_text_in_every_part():
    parts = [
        Heading(MARKUP),
        Folded(MARKUP, [Text(MARKUP), Code(MARKUP)]),
        Picture(b"GIF89a", MARKUP),
        Question(MARKUP, [MARKUP], 0, MARKUP),
        Table([MARKUP, "score"], [[MARKUP, Number(1, MARKUP)]], MARKUP),
    ]
    read = Reading(Page(MARKUP, parts, MARKUP).html())
    assert "marquee" not in read.tags
    assert read.tags.count("script") == 1
    assert read.words.count(MARKUP) == 15


def test_a_picture_that_could_hold_a_script_is_refused():
    with pytest.raises(NeurolabError, match="PNG, JPEG, GIF or WebP"):
        Page("", [Picture(b"<svg></svg>")]).html()
