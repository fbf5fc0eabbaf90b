"""A run's champion as a preset that says where it came from."""

from dataclasses import replace

from neurolab.core.settings import MAX_GENERATIONS
from neurolab.engine.assessment import Assessment
from neurolab.engine.history import History
from neurolab.files.preset import Origin, Preset
from neurolab.files.run.schema import Run

ANCESTOR_NOTE = "The run began from another genome."


def champion_preset(source: Preset, history: History, test: Assessment | None) -> Preset:
    """Return a history's champion as a preset. `source` has the run's latest settings."""
    champion, notes = history.champion, []
    assert champion is not None
    eras = [era for era in history.eras if era.first <= champion.generation]
    if eras[0].ancestor is not None:
        notes.append(ANCESTOR_NOTE)
    if any(era.fine_tuning for era in eras):
        notes.append("Fine-tuned by gradient descent.")
    if not all(era.chosen.breeds_like(source.experiment) for era in eras):
        notes.append("Settings changed during the run; these are the latest.")
    if eras[-1].stage is not None:
        notes.append(f"Bred in the stage {eras[-1].stage_name!r}, before the final settings.")
    if history.libraries:
        used = " and ".join(history.libraries)
        notes.append(f"Evolved with {used}, so another processor may evolve another genome.")
    origin = Origin(
        seed=source.experiment.run.seed, generation=champion.generation, note=" ".join(notes)
    )
    origin = origin.with_test(test) if test else origin
    title, description = source.heading_without_brain()
    experiment, evolved = source.experiment, history.evolved
    if evolved > experiment.run.generations:  # so that evolving the preset gives this genome again
        experiment = experiment.changed({"run.generations": min(evolved, MAX_GENERATIONS)})
    return replace(
        source,
        title=f"{title} champion",
        description=description,
        experiment=experiment.against(history.lineups_of(champion.generation)),
        genes=champion.genes,
        held={},
        origin=origin,
    )


def run_as_preset(run: Run) -> Preset:
    """Return the champion so far, if there is one, with the settings of the last generation."""
    history = run.history
    if history.champion is None:
        return run.preset
    if not history.has_unrun_settings:
        return champion_preset(run.preset, history, None)
    ran = replace(run.preset, experiment=history.era_of(len(history)).chosen)
    notice = (
        "this run also holds settings that no generation ran under. They are left out here, and"
        " apply only if it is resumed."
    )
    return replace(champion_preset(ran, history, None), notice=notice)
