"""The picture of a fit to numbers.

One input gives a curve, or a level for each category. Several give predicted against actual.
"""

import numpy as np

from neurolab.core.shapes import Dots, Line, Scene, Shape
from neurolab.core.trajectory import Axis, Ghosts, Trajectory
from neurolab.worlds.curve import marks
from neurolab.worlds.curve.dataset import Dataset
from neurolab.worlds.curve.marks import Ruler, padded

_SWEEP_POINTS = 161
_INKS = ("text", "faint", "good")


class DataPlot:
    """Plots a table's training, validation and test rows, with a network's predictions."""

    def __init__(self, data: Dataset, uses: np.ndarray) -> None:
        inputs, rows = data.input_variables, data.rows
        if not len(rows):  # a network with no data is shown around its centre
            rows = data.centres + np.linspace(-3, 3, _SWEEP_POINTS)[:, None] * data.scales
        self._data = data
        self._categories = inputs[0].categories if len(inputs) == 1 else ()
        self._is_curve = len(inputs) == 1 and not self._categories
        self.shown = marks.sample(len(data.rows))
        self.shown = self.shown[data.rows[self.shown, data.inputs].argsort(kind="stable")]
        self._uses, drawn = uses[self.shown], data.rows[self.shown]
        self._y = Ruler.of(data.variables[len(inputs)], rows[:, data.inputs])
        self._up = padded(self._y.place(rows[:, data.inputs]), 0.15)
        heights = self._y.place(drawn[:, data.inputs])
        if self._categories:
            self._x, self._across = Ruler(inputs[0].name), (-0.5, data.inputs - 0.5)
            self.sweep, self._places = np.eye(data.inputs), np.arange(data.inputs, dtype=float)
            self.axis = Axis("category", "", self._places + 1)
            self._dots = np.c_[marks.spread_out(inputs[0].decode(drawn[:, : data.inputs])), heights]
        elif self._is_curve:
            self._x = Ruler.of(inputs[0], rows[:, 0])
            self._across = padded(self._x.place(rows[:, 0]), 0.06)
            self._places = np.linspace(*self._across, _SWEEP_POINTS)
            self.sweep = self._x.value(self._places)[:, None]
            self.axis = Axis(self._x.label, "", self._places)
            self._dots = np.c_[self._x.place(drawn[:, 0]), heights]
        else:
            self._x, self._across = Ruler(f"actual {self._y.label}"), self._up
            self.sweep = drawn if len(drawn) else rows
            self._places = self._y.place(self.sweep[:, data.inputs])
            self.axis = Axis("rank", "", np.arange(1, len(self.sweep) + 1))

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        best, up = self._points(trajectory), self._y.label
        shapes: list[Shape] = []
        if self._categories:
            levels = best[:, None] + np.array([(-0.4, 0), (0.4, 0)])
            shapes += [*self._marks(self._dots), Line(levels, "accent", 2.5)]
        elif self._is_curve:
            if ghosts:
                curves = np.stack([self._points(ghost)[::2] for ghost in ghosts.trajectories])
                shapes.append(Line(curves, "faint", 1.0, 0.3))
            shapes += [*self._marks(self._dots), Line(best, "accent", 2.5)]
        else:
            shapes.append(Line(np.c_[self._up, self._up], "faint"))
            shapes += self._marks(best, "accent")
            up = f"predicted {up}"
        shapes.append(Dots(best[[frame]], "flame", 9.0))
        return Scene(
            (self._across[0], self._up[0], self._across[1], self._up[1]),
            shapes,
            axes=(self._x.label, up),
            ticks=(self._categories, ()),
            key=marks.key_to_uses(self._uses, _INKS),
            handles=self._dots if self._is_curve and self._data.targets == 1 else None,
        )

    def values_at(self, place: tuple[float, float]) -> tuple[float, float]:
        return self._x.value(place[0]), self._y.value(place[1])

    def _marks(self, points: np.ndarray, plain_ink: str = "text") -> list[Dots]:
        size = marks.dot_size(len(self.shown))
        if not self._uses.any():
            return [Dots(points, plain_ink, size, 0.85)]
        return marks.marks_by_use(points, self._uses, _INKS, size)

    def _points(self, trajectory: Trajectory) -> np.ndarray:
        low, high = self._up
        predicted = np.nan_to_num(self._data.unscale_targets(trajectory.actions)[:, 0])
        return np.c_[self._places, self._y.place(predicted).clip(2 * low - high, 2 * high - low)]
