"""The `neurolab analyze` command."""

import math
from typing import Annotated, Any

import typer

from neurolab.cli.arguments import AsJson, File, OwnCode
from neurolab.cli.console import compiling_shown, progress_bar, report


def analyze(
    file: File,
    episode: Annotated[int, typer.Option(min=1, help="A test episode, counted from 1.")] = 1,
    step: Annotated[int, typer.Option(help="Freeze the sensors as they are at this step.")] = 0,
    code: OwnCode = OwnCode(),
    as_json: AsJson = False,
) -> None:
    """Find a brain's equilibria and other attractors, and how it uses them."""
    from neurolab import api

    with compiling_shown(), progress_bar("Analysing") as progress:
        found = api.analyze(code.load(file), episode=episode - 1, step=step, progress=progress)
    report(as_json, found, found.get("note") or "\n".join(_lines(found)))


def _lines(found: dict[str, Any]) -> list[str]:
    from neurolab.core.systems import singular

    search = "all of state space was searched" if found["complete"] else "there may be others"
    lines = [found["update"], f"Equilibria: {len(found['equilibria'])} ({search})"]
    for each in found["equilibria"]:
        outputs = " ".join(f"{output:.3f}" for output in each["outputs"])
        real, imaginary = each["eigenvalues"][0]
        leading = f"{real:.4g} ± {abs(imaginary):.4g}i" if imaginary else f"{real:.4g}"
        if imaginary and found["time_step"]:
            leading += f", of size {abs(complex(real, imaginary)):.4g}"
        lines.append(f"  {each['kind']:<7} outputs {outputs}; leading eigenvalue {leading}")
    lines += found["summary"]
    if found["attractor_found"]:
        exponent = f"{found['lyapunov']:.3g} per {singular(found['time_unit'])}"
        if found["lyapunov"] == -math.inf:
            exponent = "minus infinity, since a nudge is wiped out altogether"
        lines.append(f"Largest Lyapunov exponent: {exponent}")
    if "timeline" in found:
        if found["phases"]:
            lines.append(f"Phases: {', '.join(found['phases'])}")
        lines += [found["timeline"]["summary"], found["held_at_attractor"]["summary"]]
    return lines
