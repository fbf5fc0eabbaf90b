"""The default settings for fitting a user's table. docs/fits.md gives their results."""

from typing import Any

from neurolab.engine.experiment import Experiment
from neurolab.files.preset import bundled_preset
from neurolab.worlds.curve import Dataset, world_for

_FOR_TABLES: dict[str, dict[str, Any]] = {
    "brain": {"layers": "16 relu, 8 relu", "initial_weights": "small"},
    "optimizer": {"population_size": 50, "target_fitness": None},
    "fine_tune": {"automatic": True, "steps": 3000, "weight_decay": 3.0, "averaging": 0.98},
    "run": {"generations": 100},
}


def experiment_with(experiment: Experiment, data: Dataset, keeps_brain: bool) -> Experiment:
    """Switch an experiment to the defaults for a table, but keep settings that the user changed."""
    world, tables = world_for(data), experiment.tables()
    tables.pop("conditions", None)  # they are about another world's sensors
    tables["world"] = {"kind": world.kind, "data": data, "held_out": tables["world"]["held_out"]}
    if not {"split", "link"} & experiment.world.table().keys():
        # a table fit has had its defaults already
        classic = bundled_preset("curve-fit").experiment
        for section, settings in _FOR_TABLES.items():
            ours, theirs = getattr(experiment, section), getattr(classic, section)
            is_kept = keeps_brain and section == "brain"
            if type(ours) is type(theirs) and section in tables and not is_kept:
                tables[section] |= {
                    name: value
                    for name, value in settings.items()
                    if getattr(ours, name) == getattr(theirs, name)
                }
    return Experiment.parse(tables)
