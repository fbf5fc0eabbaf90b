import json
import re
import webbrowser
from urllib.parse import urlsplit

import pytest

from neurolab.cli import main
from neurolab.manual.book import Manual
from neurolab.manual.pages import parse_page
from neurolab.manual.site import site_name
from tests.manuals import DOCS


@pytest.fixture(scope="module")
def manual():
    return Manual()


def command(*words):
    with pytest.raises(SystemExit) as ending:
        main(["manual", *map(str, words)])
    return ending.value.code


def test_the_contents_list_every_page_once(manual):
    listed = [entry.page for group in manual.contents.values() for entry in group]
    assert sorted([*listed, "index.md"]) == sorted(path.name for path in DOCS.glob("*.md"))


def test_anchors_are_those_of_github_and_markup_stays_text():
    page = parse_page("a.md", "# What `analyze` reports?\n## Twice\n## Twice\n<b>a</b> &lt;i>")
    assert [each.anchor for each in page.headings] == ["what-analyze-reports", "twice", "twice-1"]
    assert "&lt;b&gt;a&lt;/b&gt; &lt;i&gt;" in page.html


@pytest.mark.parametrize(
    ("query", "page", "beginning"),
    [
        ("LESION", "glossary.md", "Lesion · Removing"),
        ("timed les", "probes.md", "Timed lesions"),
        ("with_world", "reference.md", "with_world"),
        ("mutation size", "settings.md", "optimizer.mutation_size"),
        ("neumann benettin (", None, ""),
        ("benettin (", "dynamics.md", "Chaotic"),
        ("*", None, ""),
    ],
)
def test_the_first_hit_is_the_passage_about_it(manual, query, page, beginning):
    hits = manual.search(query)
    assert (hits[0].page if hits else None) == page
    assert all(hit.text.startswith(beginning) for hit in hits[:1])


def test_no_two_pages_of_the_site_share_a_file(manual):
    names = {*manual.pages, "relational.md", "examples/index.py"}
    assert len(set(map(site_name, names))) == len(names)


def test_the_site_has_no_broken_link_and_loads_nothing_from_outside(home, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    assert not command()
    site = home / "manual"
    assert opened == [(site / "index.html").resolve().as_uri()]
    pages = {path.name: path.read_text("utf-8") for path in site.glob("*.html")}
    anchors = {name: set(re.findall(r' id="(.*?)"', text)) for name, text in pages.items()}
    assert len(pages) > 20
    for name, text in pages.items():
        for tag, address in re.findall(r'<(\w+) [^>]*?(?:href|src)="(.*?)"', text):
            link = urlsplit(address)
            if tag != "a" or not link.scheme:
                assert not link.netloc and (site / (link.path or name)).is_file(), (name, address)
                assert not link.fragment or link.fragment in anchors[link.path or name]
    passages = (site / "passages.js").read_text("utf-8").partition("PASSAGES = ")[2].rstrip(";\n")
    assert all(anchor in anchors[page] for page, _, anchor, _ in json.loads(passages))


def test_a_file_of_the_users_is_replaced_only_by_force(tmp_path):
    (mine := tmp_path / "style.css").write_text("mine")
    assert "--force" in command("--out", tmp_path)
    assert (list(tmp_path.iterdir()), mine.read_text()) == ([mine], "mine")
    assert not command("--out", tmp_path, "--force")
    assert mine.read_text("utf-8") != "mine"


def test_a_folder_in_the_way_is_refused_before_anything_is_written(tmp_path):
    (mine := tmp_path / "style.css").mkdir()
    assert "is a folder" in command("--out", tmp_path, "--force")
    assert list(tmp_path.iterdir()) == [mine]
