"""A world with no body and no task, in which a circuit runs by itself."""

import numpy as np

from neurolab.core.ports import Ports
from neurolab.core.settings import setting
from neurolab.core.shapes import Disc, Label, Scene, Shape, series
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.jit.kernels import step_kernel
from neurolab.jit.lanes import Lanes
from neurolab.jit.rows import Rows
from neurolab.worlds.base import CompiledWorld, Mechanics, State, episodes_setting, steps_setting


class Results(Rows):
    """A placeholder, since the bench has nothing to score."""

    nothing: Lanes


@step_kernel
def sense(constants: Rows, state: State, senses: Rows) -> None:
    senses[0] = 1.0  # so each neuron's weight from this sensor is its input


@step_kernel
def advance(constants: Rows, state: State, actions: Rows) -> None:
    pass


@step_kernel
def score(constants: Rows, state: State, results: Results) -> None:
    results.nothing = 0.0


class Bench(CompiledWorld):
    """A circuit with constant inputs, and no task."""

    kind = "bench"
    title = "Circuit bench"
    version = 1
    mechanics = Mechanics(Rows, State, Results, sense, advance, score)
    replay_speed = 400.0

    episodes: int = episodes_setting(1)
    steps: int = steps_setting(6000)
    time_step: float = setting(
        0.02, "Of the traces, and of a brain with actuators.", 0.0001, 1, "s"
    )
    sensors: int = setting(1, "The first reads 1, and any others 0.", 1, 1024)
    actuators: int = setting(0, "For a brain whose body is in another program.", 0, 256)

    @property
    def ports(self) -> Ports:
        sensors = (
            ("input",) if self.sensors == 1 else tuple(f"s{i + 1}" for i in range(self.sensors))
        )
        actuators = tuple(f"a{i + 1}" for i in range(self.actuators))
        # A brain with actuators is stepped by its body, in another program.
        return Ports(sensors, actuators, self.time_step, is_continuous=not actuators)

    def starts(self, key: int, count: int) -> np.ndarray:
        return self.new_states(1)

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        """Draw each neuron as a disc, filled in proportion to its output."""
        outputs = trajectory.activity[frame].clip(0, 1)
        columns = int(np.ceil(np.sqrt(3 * len(outputs))))
        shapes: list[Shape] = []
        for neuron, output in enumerate(outputs.tolist()):
            y, x = divmod(neuron, columns)
            shapes += [
                Disc(x, -y, 0.36, "faint", 0.2),
                Disc(x, -y, 0.36 * output**0.5, series(neuron)),
            ]
            if len(outputs) <= 12:
                shapes.append(Label(x, -y - 0.5, f"n{neuron + 1}: {output:.2f}", "text"))
        return Scene(
            (-0.8, -((len(outputs) - 1) // columns) - 0.9, min(columns, len(outputs)) - 0.2, 1.0),
            shapes,
        )
