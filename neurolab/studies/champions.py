"""The champions that a study keeps, one for each run that succeeded."""

import base64

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import genome_sha256
from neurolab.files.opponents import OPPONENTS, parse_opponents
from neurolab.files.preset import Origin, Preset, format_preset
from neurolab.studies.results import Results
from neurolab.studies.trial import CHAMPION, RunResult, run_trial


def kept_champion(results: Results, cell: int, seed: int) -> Preset | None:
    """Return a run's champion, or None if the run has no undamaged one.

    Runs that failed have none. Nor do the runs of neurolab 0.2.0 and earlier.
    """
    return _champion_in(results.by_cell[cell][seed], results, cell, seed)


def evolve_champion_again(results: Results, cell: int, seed: int, cancel: Cancel) -> Preset:
    """Repeat a run whose champion was not kept, and check that it gives the same one."""
    trial = run_trial(format_preset(results.preset_to_repeat(cell, seed)), cancel)
    if "error" in trial:
        raise NeurolabError(f"its champion was not kept, and it fails now: {trial['error']}")
    if (champion := _champion_in(trial, results, cell, seed)) is None:
        raise NeurolabError(
            "its champion was not kept, and it evolves another one here. Run the study again into"
            " another folder."
        )
    return champion


def _champion_in(trial: RunResult, results: Results, cell: int, seed: int) -> Preset | None:
    """Return the champion that `trial` holds, if it is the one that the study's run scored."""
    preset, scored = results.preset_to_repeat(cell, seed), results.by_cell[cell][seed]
    try:
        stored = trial[CHAMPION]
        genes = np.frombuffer(base64.b64decode(stored["genes"]), "<f4")
        space = preset.experiment.network.space
        # Kernels check no bounds, so the genome is checked as a preset's is.
        genes = space.join(space.split(genes))
        lineups = (
            parse_opponents(stored[OPPONENTS], preset.experiment) if OPPONENTS in stored else ()
        )
        origin = Origin(
            seed=seed,
            generation=stored["generation"],
            test_fitness=scored["figures"]["fitness"],
            test_summary=stored["summary"],
        )
    except (LookupError, TypeError, ValueError, NeurolabError):
        return None
    if genome_sha256(genes) != scored["genome_sha256"]:
        return None
    title = f"{preset.title}, seed {seed} champion"
    return Preset(title, preset.description, preset.experiment.against(lineups), genes, origin)
