"""`neurolab analyze`"""

from typing import Annotated, Any

import typer

from neurolab.cli.console import AsJson, File, compiling_shown, report


def analyze(
    file: File,
    episode: Annotated[int, typer.Option(min=1, help="A test episode, counted from 1.")] = 1,
    step: Annotated[int, typer.Option(help="The sensors are frozen as they are then.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Find a brain's equilibria and cycles, and how it uses them."""
    from neurolab import api

    with compiling_shown():
        found = api.analyze(file, episode=episode - 1, step=step)
    report(as_json, found, found.get("note") or "\n".join(_lines(found)))


def _lines(found: dict[str, Any]) -> list[str]:
    search = "all of state space was searched" if found["complete"] else "there may be others"
    lines = [f"Equilibria: {len(found['equilibria'])} ({search})"]
    for each in found["equilibria"]:
        real, imaginary = each["eigenvalues"][0]
        lines.append(
            f"  {each['kind']:<7} outputs"
            f" {' '.join(f'{output:.3f}' for output in each['outputs'])};"
            f" leading eigenvalue {real:.4g}{f' ± {abs(imaginary):.4g}i' if imaginary else ''}"
        )
    lines += [
        f"A cycle of period {each['period']:.5g} {found['time_unit']}" for each in found["cycles"]
    ]
    lines.append(f"Largest Lyapunov exponent: {found['lyapunov']:.3g}")
    if "timeline" in found:
        lines += [f"Phases: {', '.join(found['phases'])}"] * bool(found["phases"])
        lines += [found["timeline"]["summary"], found["held_at_attractor"]["summary"]]
    return lines
