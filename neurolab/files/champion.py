"""A run's champion as a preset that says where it came from."""

import math
from dataclasses import replace

from neurolab.core.settings import MAX_GENERATIONS
from neurolab.engine.assessment import Assessment
from neurolab.engine.history import History
from neurolab.files.preset import Origin, Preset


def champion_preset(source: Preset, history: History, test: Assessment | None) -> Preset:
    """`source` has the run's latest settings."""
    champion, notes = history.champion, []
    assert champion is not None
    eras = [era for era in history.eras if era.first <= champion.generation]
    if eras[0].ancestor is not None:
        notes.append("The run began from another genome.")
    if any(era.fine_tuning for era in eras):
        notes.append("Fine-tuned by gradient descent.")
    if not all(era.experiment.breeds_like(source.experiment) for era in eras):
        notes.append("Settings changed during the run; these are the latest.")
    origin = Origin(
        seed=source.experiment.run.seed, generation=champion.generation, note=" ".join(notes)
    )
    if test and math.isfinite(test.fitness):
        origin = origin.changed(test_fitness=test.fitness, test_summary=test.summary)
    title = f"{source.title.removesuffix(' champion')} champion"
    experiment, evolved = source.experiment, len(history) - history.fine_tuning_steps
    if evolved > experiment.run.generations:  # so that evolving the preset gives this genome again
        experiment = experiment.changed({"run.generations": min(evolved, MAX_GENERATIONS)})
    return replace(source, title=title, experiment=experiment, genes=champion.genes, origin=origin)
