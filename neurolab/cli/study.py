"""The `neurolab study` command."""

import math
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from neurolab.cli.arguments import AsJson, Force, OwnCode
from neurolab.cli.console import compiling_shown, progress_bar, report


def study(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A study file, or a bundled study's name.")
    ],
    out: Annotated[
        Path,
        typer.Option(metavar="DIR", help="The folder for the results. A stopped study resumes."),
    ],
    workers: Annotated[
        int | None, typer.Option(help="Local runs at once. Default: one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    force: Force = False,
    code: OwnCode = OwnCode(),
    as_json: AsJson = False,
) -> None:
    """Run many seeds under several settings, and compare them."""
    from neurolab import api
    from neurolab.studies.results import StudyFailedError

    def show(found: dict[str, Any]) -> None:
        lines = [*_lines(found), f"The tables and the figure are in {out}."]
        report(as_json, found, "\n".join(lines))

    try:
        with compiling_shown(), progress_bar("Runs") as update:
            found = api.study(
                file,
                out,
                workers=workers,
                scheduler=scheduler,
                force=force,
                world=code.world,
                brain=code.brain,
                trust=code.trust,
                progress=update,
                warn=lambda text: print(text, file=sys.stderr),
            )
    except StudyFailedError as error:
        show(error.summary)
        raise
    show(found)


def _lines(found: dict[str, Any]) -> list[str]:
    lines = [found["title"]]
    width = max(len(cell["label"]) for cell in found["cells"])
    for cell in found["cells"]:
        median = f"{cell['median']:.4g}" if math.isfinite(cell["median"]) else "none"
        failed = f", {cell['failed']} FAILED" if cell["failed"] else ""
        stopped = "".join(
            f", {cell['stopped_by'][reason]} stopped by {reason}"
            for reason in ("stagnation", "time", "steps")
            if reason in cell["stopped_by"]
        )
        lines.append(
            f"  {cell['label']:<{width}}  median {found['measure']} {median:<9}"
            f" {cell['successes']} of {cell['runs']} succeed{failed}{stopped}"
        )
        if 0 < cell["failed"] < cell["runs"]:
            lines.append(f"    The first that failed gave: {cell['first_error']}")
    if found["measure"] == "hypervolume" and (point := found.get("reference_point")):
        place = ", ".join(f"{name} {value:.4g}" for name, value in point.items())
        lines.append(f"Every hypervolume is of test scores, and is measured from {place}.")
    verdicts = [_claim(pair) for pair in found["comparisons"] if pair["better"]]
    if not verdicts and found["why_failed"]:
        verdicts = ["No difference is clear among the others."] if found["comparisons"] else []
    elif not verdicts and len(found["cells"]) > 1:
        verdicts = [found["why_no_verdict"] or _no_difference(found["comparisons"])]
    return [*lines, *verdicts, *filter(None, [found["why_not_unseen"], found["caveat"]])]


def _no_difference(pairs: list[dict[str, Any]]) -> str:
    """Say that no pair differs clearly, with the statistics of the pair that came nearest."""
    if not pairs:
        return "No difference is clear."
    pair = max(pairs, key=lambda each: abs(each["effect"]))
    which = "" if len(pairs) == 1 else "The largest is "
    statistics = _statistics(pair["effect"], pair["low"], pair["high"], pair["p"])
    return f"No difference is clear.\n{which}{pair['second']} against {pair['first']}: {statistics}"


def _claim(pair: dict[str, Any]) -> str:
    """Say which setting of a compared pair is better, with the effect size and the p-value."""
    if pair["effect"] > 0:
        worse, low, high = pair["first"], pair["low"], pair["high"]
    else:
        worse, low, high = pair["second"], -pair["high"], -pair["low"]
    statistics = _statistics(abs(pair["effect"]), low, high, pair["p"])
    return f"{pair['better']} beats {worse}: {statistics}"


def _statistics(effect: float, low: float, high: float, p: float) -> str:
    return f"δ = {effect:.2f} ({low:.2g} to {high:.2g}), p = {p:.2g}"
