"""The manual as a static site, which needs no server and no network."""

import json
import re
from html import escape
from pathlib import Path
from string import Template

from neurolab import __version__
from neurolab.core.errors import located
from neurolab.core.folders import bundled_folder, data_folder
from neurolab.core.palette import DARK, LIGHT
from neurolab.files.disk import check_destination
from neurolab.manual.book import HOME, Manual
from neurolab.manual.pages import Page, code_style

_COLOURS = ("window", "paper", "rule", "text", "faint", "accent", "flame")


def build_site(folder: Path, force: bool = False) -> Path:
    """Write the site to `folder`, and return the path of its home page.

    Existing files are replaced only with `force`.
    """
    files = _site_files(Manual())
    for name in files:
        if (folder / name).exists():
            check_destination(folder / name, force)
    with located(folder):
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    return folder / site_name(HOME)


def build_own_site() -> Path:
    """Build the site in the user's data folder, and return the path of its home page.

    The site is rebuilt every time, so that it always matches this version of neurolab.
    """
    return build_site(data_folder() / "manual", force=True)


def site_name(page: str) -> str:
    """Return a page's HTML file name. All pages go in one folder, to share relative links.

    An example keeps its own ending, as in `relational.py.html`, since a page may have its name.
    """
    return f"{Path(page).name.removesuffix('.md')}.html"


def _site_files(manual: Manual) -> dict[str, bytes]:
    resources = bundled_folder("resources")
    template = Template((resources / "manual" / "page.html").read_text("utf-8"))
    passages = [passage._replace(page=site_name(passage.page)) for passage in manual.passages]
    titles = {site_name(name): page.title for name, page in manual.pages.items()}
    texts = {
        site_name(name): template.substitute(
            title=escape(page.title),
            version=__version__,
            navigation=_navigation(manual, page),
            body=_body(manual, page),
            outline=_outline(page),
        )
        for name, page in manual.pages.items()
    }
    texts["colours.css"] = _theme(is_dark=False) + _theme(is_dark=True)
    # The index is a script, because a page that was opened as a file may not fetch JSON.
    texts["passages.js"] = (
        f"const TITLES = {json.dumps(titles)};\nconst PASSAGES = {json.dumps(passages)};\n"
    )
    copies = {name: resources / "manual" / name for name in ("style.css", "theme.js", "search.js")}
    copies["icon.svg"] = resources / "icon.svg"
    copies |= {f"images/{path.name}": path for path in manual.folder.glob("images/*")}
    files = {name: text.encode() for name, text in texts.items()}
    return files | {name: path.read_bytes() for name, path in copies.items()}


def _body(manual: Manual, page: Page) -> str:
    def relink(link: re.Match[str]) -> str:
        target, fragment, words = link.groups()
        if target in manual.pages:
            return f'<a href="{site_name(target)}{fragment}">{words}</a>'
        # the site has no files from outside `docs`
        return words if target.startswith("../") else link[0]

    body = re.sub(r'<a href="([^"#]*)([^"]*)">(.*?)</a>', relink, page.html, flags=re.DOTALL)
    body = re.sub(
        r'<a id="([^"]+)"></a>(.*)(</h[23]>)',
        r'<a id="\1"></a>\2 <a class="permalink" href="#\1" aria-label="Link here">#</a>\3',
        body,
    )
    body = body.replace("<table>", '<div class="wide"><table>')
    return body.replace("</table>", "</table></div>")


def _navigation(manual: Manual, page: Page) -> str:
    lines = []
    for group, entries in manual.contents.items():
        lines.append(f"<h2>{escape(group)}</h2>")
        for title, name in entries:
            current = ' aria-current="page"' if name == page.name else ""
            lines.append(f'<a href="{site_name(name)}"{current}>{escape(title)}</a>')
    return "\n".join(lines)


def _outline(page: Page) -> str:
    return "\n".join(
        f'<a class="level-{level}" href="#{anchor}">{escape(text)}</a>'
        for level, text, anchor in page.headings
        if level in (2, 3)
    )


def _theme(is_dark: bool) -> str:
    """Return the CSS that gives the site the window's dark or light colours."""
    name, palette = ("dark", DARK) if is_dark else ("light", LIGHT)
    scope = '[data-theme="dark"]' if is_dark else ':root:not([data-theme="dark"])'
    colours = "".join(f"--{role}: {getattr(palette, role)}; " for role in _COLOURS)
    code = code_style(is_dark).replace("pre .", f"{scope} pre .")
    return f"{scope} {{ color-scheme: {name}; {colours}}}\n{code}\n"
