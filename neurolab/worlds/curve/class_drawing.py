"""The picture of a classifier.

Two numeric inputs give each class's region, and one gives each class's chance as a curve. Any
other table shows the chance that each row's own class is given.
"""

import numpy as np

from neurolab.core.shapes import Dots, Line, Raster, Scene, Shape, ramp, series
from neurolab.core.trajectory import Axis, Trajectory
from neurolab.worlds.curve import marks
from neurolab.worlds.curve.dataset import Dataset
from neurolab.worlds.curve.marks import Ruler, padded

_GRID = 64  # the network is asked at this many places along each side
_FINE_GRID = 400  # and its answers are interpolated to this many
_CURVE_POINTS = 161
_SURE = 9.0  # a region is stronger where its class is this many times as likely as any other
_COLOURS = 8
_CHANCES = (-0.05, 1.05)
_FAINT = ("faint", "faint", "faint")


class ClassPlot:
    """Plots a classifier's rows of data by class, and crosses out those that it gets wrong.

    A row's marker shows whether it is for training, validation or testing.

    A frame is a row. They are in order of class, so a neuron's trace shows which class it is for.
    """

    def __init__(self, data: Dataset, uses: np.ndarray) -> None:
        inputs, count = data.input_variables, data.targets
        numbers = 0 if any(each.categories for each in inputs) else len(inputs)
        self._data, self.is_map, self._is_curve = data, numbers == 2, numbers == 1
        self._inks = tuple(
            series(at) if count <= _COLOURS else ramp(at / (count - 1)) for at in range(count)
        )
        shown = marks.sample(len(data.rows))
        classes = data.rows[shown, data.inputs :].argmax(axis=1)
        order = classes.argsort(kind="stable")
        self.shown, self._classes = shown[order], classes[order]
        self._uses = uses[self.shown]
        rows = data.rows
        if not len(rows):  # a network with no data is shown around its centre
            rows = data.centres + np.linspace(-3, 3, _CURVE_POINTS)[:, None] * data.scales
        self.sweep = rows[self.shown] if len(self.shown) else rows
        self.axis = Axis("row", "", np.arange(1, len(self.sweep) + 1))

        self.grid: np.ndarray | None = None  # inputs, besides the rows, that the picture needs
        self._x, self._across = Ruler(f"actual {data.variables[-1].name}"), (-0.5, count - 0.5)
        self._y, self._up = Ruler("chance given to the actual class"), _CHANCES
        if self.is_map or self._is_curve:
            self._x = Ruler.of(inputs[0], rows[:, 0])
            self._across = padded(self._x.place(rows[:, 0]), 0.08)
        if self._is_curve:
            self._y = Ruler("chance of each class")
            self.grid = self._x.value(np.linspace(*self._across, _CURVE_POINTS))[:, None]
        if self.is_map:
            self._y = Ruler.of(inputs[1], rows[:, 1])
            self._up = padded(self._y.place(rows[:, 1]), 0.08)
            xs, ys = np.meshgrid(np.linspace(*self._across, _GRID), np.linspace(*self._up, _GRID))
            self.grid = np.c_[self._x.value(xs.ravel()), self._y.value(ys.ravel())]
        self._view = (self._across[0], self._up[0], self._across[1], self._up[1])

    def scene(self, trajectory: Trajectory, frame: int) -> Scene:
        outputs, names = trajectory.actions[: len(self.shown)], self._data.classes
        points, size = self._points(_chances(outputs)), marks.dot_size(len(self.shown))
        shapes = [] if trajectory.survey is None else self._backdrop(_chances(trajectory.survey))
        for at, ink in enumerate(self._inks):
            is_its = self._classes == at
            shapes += marks.marks_by_use(points[is_its], self._uses[is_its], (ink, ink, ink), size)
        is_wrong = outputs.argmax(axis=1) != self._classes
        shapes.append(Dots(points[is_wrong], "text", 6.0, 0.75, "cross"))
        shapes.append(Dots(points[frame : frame + 1], "flame", size + 11, 1.0, "ring"))
        has_classes_across = self.grid is None
        class_key = tuple(("▆", ink, name) for ink, name in zip(self._inks, names, strict=True))
        return Scene(
            self._view,
            shapes,
            axes=(self._x.label, self._y.label),
            ticks=(names if has_classes_across else (), ()),
            key=(
                *(() if has_classes_across else class_key),
                *marks.key_to_uses(self._uses, _FAINT),
                ("×", "text", "wrong"),
            ),
            handles=points if self.is_map else None,
        )

    def values_at(self, place: tuple[float, float]) -> tuple[float, float]:
        return self._x.value(place[0]), self._y.value(place[1])

    def _points(self, chances: np.ndarray) -> np.ndarray:
        rows = self._data.rows[self.shown]
        if self.is_map:
            return np.c_[self._x.place(rows[:, 0]), self._y.place(rows[:, 1])]
        across = self._x.place(rows[:, 0]) if self._is_curve else marks.spread_out(self._classes)
        return np.c_[across, chances[np.arange(len(rows)), self._classes]]

    def _backdrop(self, chances: np.ndarray) -> list[Shape]:
        if self._is_curve:
            across = np.linspace(*self._across, _CURVE_POINTS)
            return [Line(np.c_[across, chances[:, at]], ink) for at, ink in enumerate(self._inks)]
        chosen = np.zeros((_FINE_GRID, _FINE_GRID), int)
        highest = np.full(chosen.shape, -np.inf, np.float32)
        second = highest.copy()
        for at in np.unique(chances.argsort(axis=1)[:, -2:]):
            # Logarithms of chances are nearly straight across a border, so they interpolate well.
            fine = _refined(_refined(np.log(chances[:, at]).reshape(_GRID, _GRID)).T).T
            chosen[fine > highest] = at
            second = np.maximum(second, np.minimum(highest, fine))
            highest = np.maximum(highest, fine)
        sure = np.where(highest - second > np.log(_SURE), chosen, -1)
        return [Raster(cells, self._inks, 0.17, self._view) for cells in (chosen, sure)]


def _chances(outputs: np.ndarray) -> np.ndarray:
    """Normalise each row of outputs to sum to 1, as scoring does."""
    shares = np.nan_to_num(outputs).clip(1e-30, 1e6)
    return shares / shares.sum(axis=1, keepdims=True)


def _refined(coarse: np.ndarray) -> np.ndarray:
    """Interpolate the coarse grid's rows to the middles of the fine grid's cells."""
    places = (np.arange(_FINE_GRID) + 0.5) * (_GRID - 1) / _FINE_GRID
    below = places.astype(int)
    shares = (places - below).astype(np.float32)[:, None]
    return coarse[below] * (1 - shares) + coarse[below + 1] * shares
