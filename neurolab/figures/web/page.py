"""A page, and the file that holds it with its style sheet, its script and its data."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from neurolab import __version__
from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.core.folders import bundled_folder
from neurolab.core.palette import DARK, LIGHT, Palette
from neurolab.figures.web.parts import Part, Text, Writing, escaped
from neurolab.files.disk import write_bytes

_TICKS = 100  # of progress, for each part
_SCRIPTS = (
    "page.js",
    "scene.js",
    "cards.js",
    "player.js",
)  # in resources/web, joined in this order


@dataclass(frozen=True, eq=False)
class Page:
    """A title over a column of parts.

    Attributes:
        includes_rows: Whether pictures may show the rows of a user's table. Only the user's own
            choice should set it.

    Example:
        Page("Landers", [Text("Press play."), Player([Clip(replay)])]).write(Path("page.html"))
    """

    title: str
    parts: Sequence[Part]
    subtitle: str = ""
    includes_rows: bool = False

    def html(self, cancel: Cancel | None = None, progress: Progress = no_progress) -> str:
        """Return the whole file. Its policy lets a browser run its one script, and load nothing."""
        body: list[str] = []

        def advance(done: int, total: int) -> None:
            progress(_TICKS * len(body) + _TICKS * done // total, _TICKS * len(self.parts))

        writing = Writing(cancel or Cancel(), self.includes_rows, advance)
        for part in self.parts:
            writing.cancel.check()
            body.append(part.html(writing))
            advance(0, 1)
        style, script = _style_sheet(), "\n".join(map(_resource, _SCRIPTS))
        policy = (
            f"default-src 'none'; script-src {_hashed(script)}; style-src {_hashed(style)};"
            " img-src data:; base-uri 'none'; form-action 'none'"
        )
        title = f"<h1>{escaped(self.title)}</h1>" if self.title else ""
        return "\n".join(
            [
                '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
                f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
                '<meta name="viewport" content="width=device-width, initial-scale=1">',
                f'<meta name="generator" content="neurolab {__version__}">',
                '<link rel="icon" href="data:,">',
                f"<title>{escaped(self.title or 'neurolab')}</title>",
                f"<style>{style}</style>\n</head>\n<body>",
                f"<header><div>{title}{Text(self.subtitle, is_faint=True).html(writing)}</div>",
                '<button id="theme" hidden></button></header>',
                "<main>",
                *body,
                "</main>",
                f'<script type="module">{script}</script>\n</body>\n</html>\n',
            ]
        )

    def write(
        self, path: Path, cancel: Cancel | None = None, progress: Progress = no_progress
    ) -> None:
        """Write the file, in place of any that is there. The caller asks before replacing one."""
        write_bytes(path, self.html(cancel, progress).encode())


def _resource(name: str) -> str:
    return (bundled_folder("resources") / "web" / name).read_text("utf-8")


def _hashed(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _style_sheet() -> str:
    """Return the style sheet, with the window's colours as variables for each theme."""
    light, dark = _variables(LIGHT, "light"), _variables(DARK, "dark")
    return (
        f":root {{ {light} }}\n"
        f"@media (prefers-color-scheme: dark) {{ :root:not([data-theme]) {{ {dark} }} }}\n"
        f':root[data-theme="dark"] {{ {dark} }}\n{_resource("page.css")}'
    )


def _variables(palette: Palette, scheme: str) -> str:
    colours = {each.name: getattr(palette, each.name) for each in fields(palette)}
    named = [f"--{name}: {colour};" for name, colour in colours.items() if isinstance(colour, str)]
    return " ".join([f"color-scheme: {scheme};", *named])
