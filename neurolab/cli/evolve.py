"""`neurolab evolve`"""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from neurolab.cli.console import AsJson, File, compile_kernels, progress_bar, report
from neurolab.core.errors import NeurolabError

Threads = Annotated[
    int | None, typer.Option(help="Default: one a core. It never changes a result.")
]
ChampionPath = Annotated[
    Path | None, typer.Option(metavar="PRESET", help="Save the champion here.")
]


def evolve(
    file: File,
    seed: Annotated[int | None, typer.Option(help="Default: the preset's.")] = None,
    generations: Annotated[int | None, typer.Option(help="Default: the preset's.")] = None,
    threads: Threads = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, as in world.gravity=5."),
    ] = None,
    champion: ChampionPath = None,
    as_json: AsJson = False,
) -> None:
    """Evolve a preset's experiment, and test the champion on unseen episodes."""
    from neurolab import api
    from neurolab.engine.evolution import check_memory
    from neurolab.files.disk import check_writable

    preset = api.load(file)
    changes = dict(map(parse_assignment, settings or []))
    changes |= {
        f"run.{k}": v
        for k, v in {"seed": seed, "generations": generations}.items()
        if v is not None
    }
    preset = replace(preset, experiment=preset.experiment.changed(changes))
    check_memory(preset.experiment)
    if champion:
        check_writable(champion)
    compile_kernels()
    with progress_bar("Evolving") as update:
        result = api.evolve(
            preset,
            threads=threads,
            progress=lambda done, total, best: update(done, total, f"best {best:.4g}"),
        )
    if champion:
        api.save(result.champion, champion)
    figures = result.figures()
    report(
        as_json,
        figures,
        f"{figures['generations']:,} generations in {result.seconds:.2f} s"
        f" ({figures['steps'] / result.seconds / 1e6:.1f} M steps/s).\n"
        f"The champion {result.test.summary}, with fitness {result.test.fitness:.4g}."
        + (f"\nSaved as {champion}." if champion else ""),
    )


def parse_assignment(assignment: str) -> tuple[str, Any]:
    """KEY=VALUE, where the value is a number, TOML, `none`, or else a bare word."""
    key, equals, text = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise NeurolabError(f"--set {assignment}: write KEY=VALUE, as in world.gravity=5")
    words = {"none": None, "true": True, "false": False}
    if text.lower() in words:
        return key, words[text.lower()]
    for read in (int, float, lambda value: tomllib.loads(f"value = {value}")["value"]):
        try:
            return key, read(text)
        except ValueError:
            continue
    return key, text
