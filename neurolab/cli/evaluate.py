"""`neurolab evaluate`"""

from typing import Annotated

import typer

from neurolab.cli.console import AsJson, File, compiling_shown, progress_bar, report


def evaluate(
    file: File,
    episodes: Annotated[int, typer.Option(help="How many unseen episodes.")] = 1000,
    seed: Annotated[int, typer.Option(help="Chooses the episodes.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Score a preset's genome on episodes that no run has met."""
    from neurolab.api.experiments import assessment
    from neurolab.core.genes import genome_sha256
    from neurolab.files.library import load

    preset = load(file)
    identity = {"genome_sha256": genome_sha256(preset.genome())}
    with compiling_shown(), progress_bar("Evaluating") as update:
        update(0, None)
        test = assessment(preset, episodes, seed)
        update(test.episodes, test.episodes)
    text = f"{preset.title} {test.summary}, with fitness {test.fitness:.4g}."
    report(as_json, test.figures() | identity | {"episodes": test.episodes}, text)
