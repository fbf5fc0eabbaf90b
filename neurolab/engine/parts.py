"""Finding the world, brain and search that an experiment's tables name, and their settings."""

from collections.abc import Mapping
from typing import Any

from neurolab.brains import BRAINS
from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.registry import PLUGIN_KEY, BrokenPluginError, UnknownKindError
from neurolab.engine.conditions import Conditions
from neurolab.engine.descent import Descent
from neurolab.engine.lineups import Rivals
from neurolab.engine.run_settings import RunSettings
from neurolab.optimizers import OPTIMIZERS
from neurolab.worlds import WORLDS
from neurolab.worlds.capabilities import MultiAgent

REGISTRIES: dict[str, Any] = {"world": WORLDS, "brain": BRAINS, "optimizer": OPTIMIZERS}


def parse_part(section: str, table: Any) -> Any:
    """Return the world, brain or optimizer that a table describes.

    If its plug-in cannot be loaded and the table has the part's outline, return a stand-in.
    """
    try:
        return REGISTRIES[section].parse(table)
    except (UnknownKindError, BrokenPluginError) as error:
        if PLUGIN_KEY not in table:
            raise
        from neurolab.engine.missing_parts import stand_in  # few commands need it

        return stand_in(section, table, str(error) if isinstance(error, BrokenPluginError) else "")


def key_with_section(name: str, tables: Mapping[str, Mapping[str, Any]]) -> str:
    """Return the whole key of the one setting that has this name in an experiment's tables."""
    kinds = {key: type(parse_part(key, tables[key])) for key in REGISTRIES}
    kinds |= {"fitness": kinds["world"].fitness_weights, "run": RunSettings}
    kinds["conditions"] = Conditions
    if "fine_tune" in tables:
        kinds["fine_tune"] = Descent
    if "rivals" in tables or issubclass(kinds["world"], MultiAgent):
        kinds["rivals"] = Rivals
    keys = [f"{section}.{each}" for section, kind in kinds.items() for each in kind.model_fields]
    matches = [key for key in keys if key.endswith(f".{name}")]
    if len(matches) > 1:
        raise NeurolabError(f"{name}: could be {' or '.join(matches)}. Give the whole key.")
    if not matches:
        names = [key.partition(".")[2] for key in keys]
        raise NeurolabError(f"{name}: no such setting. {suggestion(name, names)}")
    return matches[0]
