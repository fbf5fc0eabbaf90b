"""Fitting data: each row is an episode of one step, and fitness is minus the mean squared error."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from pydantic import Field, InstanceOf

from neurolab.core.errors import NeurolabError
from neurolab.core.kernels import step_kernel
from neurolab.core.lanes import Lanes, splat, where
from neurolab.core.ports import Ports
from neurolab.core.rows import Rows, numbers_of
from neurolab.core.seeding import key_for, uniform
from neurolab.core.settings import Settings, as_table, setting
from neurolab.core.shapes import Outcome, Scene
from neurolab.core.track import Axis, Crowd, Track
from neurolab.worlds.base import Mechanics, Purpose, State, World
from neurolab.worlds.curve import dataset, drawing
from neurolab.worlds.curve.dataset import Dataset

_CLOSE = 0.03  # a scaled squared error that counts as a hit


class Counts(Rows):
    inputs: Lanes
    targets: Lanes


class Example(State):
    squared_error: Lanes
    # Then a row for each input, and for each target.


class Results(Rows):
    error: Lanes
    close: Lanes


_VALUES = len(Example.names)


@step_kernel
def sense(counts: Counts, example: Example, senses: Rows) -> None:
    for i in range(int(numbers_of(counts)[0])):
        senses[i] = example[_VALUES + i]


@step_kernel
def advance(counts: Counts, example: Example, guesses: Rows) -> None:
    targets, total = example + (_VALUES + int(numbers_of(counts)[0])), splat(0.0)
    for i in range(int(numbers_of(counts + 1)[0])):
        total += (guesses[i] - targets[i]) * (guesses[i] - targets[i])
    example.squared_error = total / counts.targets


@step_kernel
def score(counts: Counts, example: Example, results: Results) -> None:
    results.error = -example.squared_error
    results.close = where(example.squared_error < _CLOSE, 1.0, 0.0)


class CurveWeights(Settings):
    error: float = setting(1.0, "Penalty for the mean squared error, in scaled units.", 0.001, 100)


class CurveFit(World):
    """Predict the last column of a table from the others."""

    kind = "curve"
    title = "Curve fit"
    version = 1
    mechanics = Mechanics(Counts, Example, Results, sense, advance, score)
    fitness_weights = CurveWeights
    success = "close"
    fitness_is_error = True
    poking_hint = "Click to add a point, drag to move one, right-click to delete."

    steps: ClassVar[int] = 1  # type: ignore[misc]
    episodes: ClassVar[int] = 0  # type: ignore[misc]  # none are drawn
    data: InstanceOf[Dataset] = Field(default_factory=Dataset.x_sin_x, exclude=True)
    held_out: float = setting(
        0.0, "The share of rows that is never trained on, and chooses the champion.", 0, 0.9
    )

    @property
    def ports(self) -> Ports:
        columns, inputs = self.data.columns, self.data.inputs
        return Ports(columns[:inputs], columns[inputs:], time_step=0.0)

    @property
    def state_rows(self) -> int:
        return _VALUES + len(self.data.columns)

    @property
    def validates_on_training(self) -> bool:
        return self._held_out_count == 0

    @property
    def lacks_episodes(self) -> bool:
        return not len(self.data.rows)

    def constants(self) -> np.ndarray:
        return Counts.filled({"inputs": self.data.inputs, "targets": self.data.targets})

    def starts(self, key: int, count: int) -> np.ndarray:
        raise NotImplementedError("every episode is a fixed row")

    def fixed_starts(self, purpose: Purpose) -> np.ndarray:
        return self.states_of(self.examples(purpose))

    def examples(self, purpose: Purpose) -> np.ndarray:
        """Scaled rows. The split is the same for every seed; the test is on all the rows."""
        rows = self.data.rows
        if self._held_out_count and purpose != "test":
            is_held = (
                uniform(key_for(0, "held out"), len(rows)).argsort().argsort()
                < self._held_out_count
            )
            rows = rows[is_held == (purpose == "validation")]
        return self.data.scale(rows)

    def states_of(self, scaled: np.ndarray) -> np.ndarray:
        """For whole rows, or their inputs alone."""
        states = np.zeros((len(scaled), self.state_rows), np.float32)
        states[:, _VALUES : _VALUES + scaled.shape[1]] = scaled.clip(-1e30, 1e30)
        return states

    def sweep(self) -> np.ndarray:
        return self.states_of(self.data.scale(self._plot.sweep))

    def reported(self, means: Mapping[str, float]) -> dict[str, float]:
        return {"mse": -means["error"] * float(np.mean(self.data.scales[self.data.inputs :] ** 2))}

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        return f"has a mean squared error of {measures['mse']:.4g} on all {episodes:,} rows"

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        if self.lacks_episodes:
            return Outcome("No data: open a table", good=False)
        return Outcome(
            f"Mean squared error {self.reported(results)['mse']:.4g}", -results["error"] < _CLOSE
        )

    def timeline(self, track: Track) -> Axis:
        return self._plot.axis

    def scene(self, track: Track, frame: int, ghosts: Crowd) -> Scene:
        return self._plot.scene(track, frame, ghosts)

    def reads_like(self, other: World) -> bool:
        if not (isinstance(other, CurveFit) and self.data.inputs == other.data.inputs):
            return False
        ours, theirs = self.data, other.data
        return np.array_equal((ours.centres, ours.scales), (theirs.centres, theirs.scales))

    def with_point(self, handle: int | None, place: tuple[float, float] | None) -> Dataset:
        """The data after one of the scene's points is added, moved or deleted."""
        return self.data.with_row(None if handle is None else self._plot.shown[handle], place)

    def table(self) -> dict[str, Any]:
        return super().table() | self.data.table()

    @classmethod
    def parse(cls, values: Any, section: str = "world") -> Any:
        values = as_table(values, section)
        given = {key: values.pop(key) for key in dataset.KEYS if key in values}
        if given and "data" not in values:
            try:
                values["data"] = Dataset.parse(given)
            except NeurolabError as error:
                raise NeurolabError(f"{section}.{error}") from None
        return super().parse(values, section)

    @property
    def _held_out_count(self) -> int:
        return max(min(round(self.held_out * len(self.data.rows)), len(self.data.rows) - 1), 0)

    @cached_property
    def _plot(self) -> drawing.DataPlot:
        return drawing.DataPlot(self.data)
