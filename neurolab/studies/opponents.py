"""The common opponents against which a study scores all of its runs, in a world with rivals.

A run's own rivals may be weak or strong, so a score against them says nothing of the run. The
common opponents are the scripted player or, where there is none, the champions of one more run.
"""

import hashlib
from pathlib import Path

from neurolab.core.cancel import Cancel
from neurolab.core.errors import located
from neurolab.engine.evolution import Evolution
from neurolab.engine.experiment import Experiment
from neurolab.engine.lineups import Lineup
from neurolab.files.champion import champion_preset
from neurolab.files.disk import read_text, write_bytes
from neurolab.files.preset import Preset, format_preset, parse_preset
from neurolab.studies.design import Study

_SEED = 0  # a study's own runs have the seeds from 1


class CommonOpponents:
    """Finds a study's common opponents, and keeps those that it evolves in the study's folder."""

    def __init__(self, study: Study, folder: Path) -> None:
        self._study, self._folder = study, folder
        self._found: dict[int, tuple[Lineup, ...]] = {}

    def preset_for(self, cell: int, seed: int, cancel: Cancel) -> Preset:
        """Return a run's settings, with the opponents that are to test its champion."""
        preset = self._study.preset_for(cell, seed)
        experiment = preset.experiment
        if not experiment.has_rivals:
            return preset
        lineups = () if experiment.world.pilot else self._lineups_for(experiment, cancel)
        return Preset(preset.title, preset.description, experiment.against(lineups))

    def _lineups_for(self, experiment: Experiment, cancel: Cancel) -> tuple[Lineup, ...]:
        """Return the opponents of the first combination of settings that plays the same game."""
        index, first = next(
            (index, cell.experiment)
            for index, cell in enumerate(self._study.cells)
            if cell.experiment.has_agents_like(experiment)
            and cell.experiment.followed_name == experiment.followed_name
        )
        if index not in self._found:
            self._found[index] = first.lineups or self._evolved(first, cancel).experiment.lineups
        return self._found[index]

    def _evolved(self, experiment: Experiment, cancel: Cancel) -> Preset:
        """Return the champion of the further run, which a study that is resumed reads back."""
        source = Preset("Common opponents", "", experiment.changed({"run.seed": _SEED}))
        digest = hashlib.sha256(format_preset(source).encode()).hexdigest()[:16]
        path = self._folder / "settings" / f"opponents-{digest}.toml"
        if not path.exists():
            evolution = Evolution.start(source.experiment)
            evolution.finish(cancel)
            with located(self._folder):
                path.parent.mkdir(exist_ok=True)
            champion = champion_preset(source, evolution.history, None)
            write_bytes(path, format_preset(champion).encode())
        with located(path):
            return parse_preset(read_text(path))
