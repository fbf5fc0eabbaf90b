"""`neurolab study`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from neurolab.cli.console import AsJson, compiling_shown, progress_bar, report


def study(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A study file, or a bundled study's name.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="For the results. A stopped study goes on.")
    ],
    workers: Annotated[
        int | None, typer.Option(help="Local runs at once. Default: one a core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run many seeds under several settings, and compare them."""
    from neurolab import api

    with compiling_shown(), progress_bar("Runs") as update:
        found = api.study(file, out, workers=workers, scheduler=scheduler, progress=update)
    report(as_json, found, "\n".join([*_lines(found), f"The tables and the figure are in {out}."]))


def _lines(found: dict[str, Any]) -> list[str]:
    lines, width = [found["title"]], max(len(cell["label"]) for cell in found["cells"])
    for cell in found["cells"]:
        failed = f", {cell['failed']} FAILED" if cell["failed"] else ""
        successes = f"{cell['successes']} of {cell['runs']} succeed{failed}"
        lines.append(
            f"  {cell['label']:<{width}}  median {found['measure']} {cell['median']:<9.4g}"
            f" {successes}"
        )
    claims = [each for each in found["comparisons"] if each["better"]]
    for each in claims:
        worse, (low, high) = (
            each["first" if each["effect"] > 0 else "second"],
            sorted(v if each["effect"] > 0 else -v for v in (each["low"], each["high"])),
        )
        lines.append(
            f"{each['better']} beats {worse}: δ = {abs(each['effect']):.2f} ({low:.2f} to"
            f" {high:.2f}), p = {each['p']:.2g}"
        )
    return lines + ["No difference is clear."] * (not claims)
