"""The `neurolab manual` command."""

from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.arguments import AsJson, Force
from neurolab.cli.console import report


def manual(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the site here, and open nothing.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Open the manual in the browser, as a site that needs no network."""
    import webbrowser

    from neurolab.manual.site import build_own_site, build_site

    home = build_site(out, force) if out else build_own_site()
    report(as_json, {"written": str(home)}, f"The manual begins at {home}")
    if not out:
        webbrowser.open(home.resolve().as_uri())
