"""Catch circles and avoid diamonds, as in Beer (2003)."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from neurolab.core.measures import Measure
from neurolab.core.ports import UNITLESS, Ports
from neurolab.core.rounding import percent
from neurolab.core.seeding import uniform
from neurolab.core.settings import Settings, setting
from neurolab.core.shapes import Dots, Line, Outcome, Polygon, Scene
from neurolab.core.trajectory import Ghosts, Poke, Trajectory
from neurolab.worlds.base import CompiledWorld, Mechanics, episodes_setting, steps_setting
from neurolab.worlds.capabilities import Headline, Miniature, Pokable, Task
from neurolab.worlds.categoriser import drawing
from neurolab.worlds.categoriser.physics import (
    HALF_WIDTH,
    RADIUS,
    START_HEIGHT,
    CategoriserState,
    Constants,
    Motors,
    Results,
    advance,
    score,
    sense,
)

_RAYS = tuple(f"ray{number}" for number in range(1, 8))
_BANDS = 8


class CategoriserWeights(Settings):
    """The terms of a categoriser's fitness."""

    accuracy: float = setting(
        1.0, "Reward for ending under a circle, and 45 or more from the other shape.", -100, 100
    )


class Categoriser(CompiledWorld, Task, Pokable, Miniature):
    """Slide left and right to catch falling circles and avoid another shape, seen by seven rays."""

    kind = "categoriser"
    title = "Categoriser"
    version = 1
    mechanics = Mechanics(Constants, CategoriserState, Results, sense, advance, score)
    fitness_weights = CategoriserWeights
    measures = (
        Measure("correct", "share correct"),
        Measure("caught", "share caught"),
        Measure("gap", "final gap", is_reported=False),
    )
    success = "correct"
    replay_speed = 200.0
    default_plot_sensors = (2, 4)
    poking_hint = "Drag the object, or the slider to blend it. Click elsewhere to swap it."
    usual_probe = ("blend=0:1:21",)  # the psychometric curve
    usual_probe_measure = "caught"
    named_changes = {"Swap the object": "blend = 1 - blend"}

    episodes: int = episodes_setting(16)
    steps: int = steps_setting(4000)
    time_step: float = setting(0.1, "Of Euler's method, for body and brain.", 0.025, 1, rare=True)
    avoid: Literal["diamond", "line"] = setting("diamond", "The shape that is not to be caught.")
    spread: float = setting(50.0, "Objects fall up to this far to either side.", 0, 150)
    offset: float | None = setting(
        None, "Every object falls this far to the right. None draws offsets.", -150, 150
    )
    blend: float | None = setting(
        None,
        "Every object has this shape: 0 is a circle, and 1 the shape to avoid. Those below 0.5 are"
        " to be caught. None takes 0 and 1 in turn.",
        0,
        1,
    )

    @property
    def ports(self) -> Ports:
        return Ports(_RAYS, Motors.names, self.time_step, unsigned=_RAYS, time_unit=UNITLESS)

    @property
    def avoids_lines(self) -> bool:
        return self.avoid == "line"

    @property
    def tests_are_unseen(self) -> bool:
        return self.offset is None and self.spread > 0

    def starts(self, key: int, count: int) -> np.ndarray:
        """Draw uniform offsets. Any sixteen in a row try both shapes in eight bands of distance."""
        draws = uniform(key, count, 3)
        bands = (3 * (np.arange(count) // 2) + np.floor(_BANDS * draws[0, 2])) % _BANDS
        sides = np.where(draws[:, 1] < 0.5, -1, 1)
        offsets = sides * self.spread * (bands + draws[:, 0]) / _BANDS
        return self._trials(offsets if self.offset is None else np.full(count, self.offset))

    def showcase(self) -> np.ndarray | None:
        """Return starts for both shapes at twelve evenly spaced offsets."""
        return self._trials(np.linspace(-self.spread, self.spread, 12).repeat(2))

    def _trials(self, offsets: np.ndarray) -> np.ndarray:
        blends = np.arange(len(offsets)) % 2 if self.blend is None else self.blend
        return self.new_states(len(offsets), object_x=offsets, object_y=START_HEIGHT, blend=blends)

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        shape = "circle" if results["caught"] == results["correct"] else self.avoid
        verb = "Caught" if results["caught"] else "Avoided" if results["correct"] else "Missed"
        return Outcome(f"{verb} the {shape}", results["correct"] > 0)

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        score = f"Chooses rightly in {percent(scores['correct'])}"
        return Headline(score, self.tested_in(episodes, "trial", "of"))

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        where = "at unseen offsets" if self.tests_are_unseen else "at the one training offset"
        return f"chooses rightly in {measures['correct']:.1%} of {episodes:,} trials {where}"

    def poked(
        self, trajectory: Trajectory, frame: int, handle: int | None, x: float, y: float
    ) -> list[Poke]:
        if handle is None:
            return [Poke(frame, "blend", float(trajectory.at(frame)["blend"] < 0.5))]
        if handle == drawing.SLIDER_HANDLE:
            return [Poke(frame, "blend", drawing.blend_at(x))]
        return [
            Poke(frame, "object_x", min(max(x, -HALF_WIDTH), HALF_WIDTH)),
            Poke(frame, "object_y", min(max(y, RADIUS), START_HEIGHT)),
        ]

    def miniature_scenery(self) -> Scene:
        return drawing.miniature_scenery()

    def miniatures(self, everyone: Ghosts, frame: int) -> list[Line | Polygon | Dots]:
        return drawing.miniatures(everyone.at(frame), self.avoid)

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        return drawing.scene(trajectory, frame, ghosts, self.avoid)
