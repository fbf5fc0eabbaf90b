"""The nearly empty experiments from which a user draws a creature, a maze or a set of points."""

from dataclasses import replace
from typing import Any

import numpy as np

from neurolab.files.bundled import bundled_presets
from neurolab.files.library import load
from neurolab.files.preset import Preset
from neurolab.files.tables.fitting import curve_world

_OUTER_WALLS = [[0, 0, 300, 0], [300, 0, 300, 180], [300, 180, 0, 180], [0, 180, 0, 0]]
_FIRST_POINTS = [(-5.0, -3.0), (-2.0, 3.0), (2.0, -3.0), (5.0, 3.0)]


def blank_creature() -> Preset:
    """Return the preset for a new creature. The drawing board is to be cleared once it is open."""
    return _adapted("creature", "My creature", "Drawn by hand.", {})


def blank_maze() -> Preset:
    """Return an empty room, with the start at one end and the goal at the other."""
    places = {"start_x": 35, "start_y": 90, "goal_x": 265, "goal_y": 90}
    advice = "Drag in the world to draw a wall, or to move the start or the goal. Then evolve."
    return _adapted("maze-medium", "My maze", advice, {"walls": _OUTER_WALLS, **places})


def blank_fit() -> Preset:
    """Return a curve fit with just enough points to span its plot."""
    data = curve_world(load(bundled_presets()["curve-fit"])).data
    advice = "Click in the plot to add a point, or drag one to move it. Then evolve."
    points = replace(data, rows=np.array(_FIRST_POINTS))
    return _adapted("curve-fit", "My fit", advice, {"data": points})


def _adapted(name: str, title: str, description: str, world: dict[str, Any]) -> Preset:
    preset = load(bundled_presets()[name])
    experiment = preset.experiment.changed({f"world.{key}": value for key, value in world.items()})
    return replace(preset, title=title, description=description, experiment=experiment)
