"""A run's champion as a preset that says where it came from."""

import math
from dataclasses import replace

from neurolab.engine.assessment import Assessment
from neurolab.engine.history import Champion
from neurolab.files.preset import Origin, Preset


def champion_preset(source: Preset, champion: Champion, test: Assessment | None) -> Preset:
    """`source` has the settings that the champion was evolved with."""
    origin = Origin(seed=source.experiment.run.seed, generation=champion.generation)
    if test and math.isfinite(test.fitness):
        origin = origin.changed(test_fitness=test.fitness, test_summary=test.summary)
    title = f"{source.title.removesuffix(' champion')} champion"
    return replace(source, title=title, genes=champion.genes, origin=origin)
