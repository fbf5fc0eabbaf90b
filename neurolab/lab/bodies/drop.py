"""Dropping a drawn body, with no brain, and twitching its muscles by hand."""

import numpy as np

from neurolab.core.shapes import Scene
from neurolab.engine.episodes import Episodes
from neurolab.engine.experiment import Experiment
from neurolab.engine.tape import tape_evaluator
from neurolab.worlds.sketch import Sketch

_STEPS = 16  # simulated in each call, which is more than one frame of the window needs


class Drop:
    """Simulates a falling body for as long as it is watched, with the physics of evolution."""

    def __init__(self, sketch: Sketch) -> None:
        self._sketch = sketch
        world, self._state = sketch.dropped()
        self._speed = world.replay_speed
        count = len(world.ports.actuators)
        tables = {"world": world.table() | {"steps": _STEPS}, "brain": {"kind": "layered"}}
        self._evaluator = tape_evaluator(Experiment.parse(tables))
        self.actions = np.full(count, sketch.resting_action, np.float32)
        self._steps_due = 0.0
        self.scene: Scene
        self.tick(0.0)

    def twitch(self, actuator: int, action: float) -> None:
        """Hold an actuator at this action until `relax` is called."""
        self.actions[actuator] = action

    def relax(self) -> None:
        self.actions[:] = self._sketch.resting_action

    def tick(self, seconds: float) -> None:
        steps, self._steps_due = divmod(self._steps_due + seconds * self._speed, 1)
        tape = np.tile(self.actions, (1, _STEPS + 1))
        (trajectory,) = self._evaluator.record(tape, Episodes(self._state), with_brain=False)
        frame = min(int(steps), len(trajectory) - 1)
        self._state = trajectory.states[[frame]]
        self.scene = self._sketch.dropped_scene(trajectory, frame)
