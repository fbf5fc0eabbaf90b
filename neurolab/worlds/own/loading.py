"""Runs a world's code once for each version of its files. The user must have agreed to that."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from neurolab.usercode.data_files import holds_data, note_folder
from neurolab.usercode.sources import Sources
from neurolab.worlds.own.episode import Episode
from neurolab.worlds.own.listed_trials import trials_of
from neurolab.worlds.own.outline import Outline
from neurolab.worlds.own.script import WorldError, WorldScript

Loaded = tuple[WorldScript, Outline]
_MOST_LEVELS = 50  # a whole number with few values may be the number of a level, or of a map
_lock = threading.RLock()


def read(sources: Sources) -> Loaded:
    """Load a user's world by running its code, and return its script and outline. This is cached.

    `sources` must already list the world's data files, as they do in a preset.
    """
    with _lock:
        slot = _slot(sources, None)
        if not slot:
            slot.append(_run(sources))
        return slot[0]


def read_afresh(sources: Sources) -> Loaded:
    """Run a world to find which data files it reads now. The script's `sources` list them."""
    sources = replace(sources, data=())
    with _lock:
        folder = sources.folder or Path.cwd()
        slot = _slot(sources, folder)
        if not (slot and holds_data(folder, slot[0][0].sources)):
            script, outline = _run(sources)
            _try_other_settings(script, outline)
            script.sources = replace(sources, data=script.data_files.found)
            slot[:] = [(script, outline)]
        found = slot[0][0].sources
        if found.folder or found.data:
            note_folder(found, folder)
        _slot(found, None)[:] = slot
        return slot[0]


def _try_other_settings(script: WorldScript, outline: Outline) -> None:
    """Start an episode with each trial and each choice of a setting, which may name a data file."""
    if not script.data_files.places:
        return
    defaults = {each.name: each.default for each in outline.settings}
    for seed in range(len(trials.dicts) if (trials := trials_of(script)) else 0):
        Episode(script, defaults, seed)
    for each in outline.settings:
        values: Sequence[object] = each.choices or ((False, True) if each.type == "bool" else ())
        if each.type == "int" and each.high - each.low < _MOST_LEVELS:
            values = range(int(each.low), int(each.high) + 1)
        for value in values:
            with suppress(WorldError):  # it is reported if the user chooses that value
                Episode(script, defaults | {each.name: value}, seed=1)


def _run(sources: Sources) -> Loaded:
    script = WorldScript(sources)
    return script, Outline.of(script)


@lru_cache(16)
def _slot(sources: Sources, folder: Path | None) -> list[Loaded]:
    """Return the cache entry for these sources: a list that is empty until the world is loaded."""
    return []
